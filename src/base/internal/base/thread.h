/// Threads that Assay starts inside someone else's program.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/// Starts a thread that takes no signal, since those are the program's business. A `stack_size` of
/// 0 is the process's default. False if the system refuses.
bool assay_thread_start(pthread_t *thread, size_t stack_size, void *(*run)(void *user), void *user);

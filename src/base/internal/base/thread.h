/// Threads that Assay starts inside someone else's program.
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/// What debuggers call them, and how they are told from the program's.
#define ASSAY_THREAD_NAME "assay-worker"

/// Starts a thread that takes no signal, since those are the program's business. A `stack_size` of
/// 0 is the process's default. False if the system refuses.
bool assay_thread_start(pthread_t *thread, size_t stack_size, void *(*run)(void *user), void *user);

/// Whether the program has any thread of its own besides the calling one. True if that is unknown.
bool assay_program_has_other_threads(void);

/// Whether the program is at rest, which is when virtual time may move.
#pragma once

#include <stdbool.h>

/// The name of the driver's own threads.
#define CLOCK_DRIVER_THREAD_NAME "assay-worker"

/// Whether every other thread of this process is blocked, and so are the processes that may be
/// working for it: its descendants, and the far ends of its Unix sockets, such as an X server.
/// Threads that never rest are waited for once, and then no longer.
bool clock_program_is_at_rest(void);

/// Whether this process has called the driver. One that has not may be a script.
bool clock_has_used_driver(void);

/// Whether the calling thread is in a call to the driver.
bool clock_is_in_driver(void);

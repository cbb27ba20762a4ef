/// A pool of threads that run numbered jobs beside the caller.
#pragma once

#include "base/common.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    RASTER_MAX_THREADS = 64
};

/// Runs one job. `thread` is 0 on the calling thread, and no two jobs run on one at the same time.
typedef void raster_job_function(void *user, uint32_t job, uint32_t thread);

/// The run of jobs that one thread starts on. It fills a cache line.
typedef struct raster_job_share {
    atomic_uint next;
    uint32_t end;
    uint32_t padding[14];
} raster_job_share;

/// The pool. It must not move.
typedef struct raster_workers {
    uint32_t thread_count; ///< The caller's included.
    uint32_t started;      ///< Threads of our own; they start when there is first work for them.
    uint32_t numbered;
    pid_t process; ///< The one that has those threads.
    pthread_t threads[RASTER_MAX_THREADS - 1];
    pthread_mutex_t lock;
    pthread_cond_t opened, emptied;
    bool open; ///< Threads may join the current round.
    bool quitting;
    raster_job_function *function;
    void *user;
    uint32_t share_count;
    atomic_uint round, active;
    raster_job_share shares[RASTER_MAX_THREADS];
} raster_workers;

/// Starts no thread yet.
void raster_workers_init(raster_workers *workers, uint32_t thread_count);

/// Stops the threads.
void raster_workers_finish(raster_workers *workers);

/// Runs jobs 0 to `job_count - 1`, and returns when all are done. If the system refuses a thread,
/// the others do its share.
void raster_workers_run(raster_workers *workers, uint32_t job_count, raster_job_function *function,
                        void *user);

/// The worker pool. The caller never waits for a thread to wake, only for jobs that have begun.
#include "context/workers.h"

#include "base/float_state.h"
#include "base/thread.h"

#include <sched.h>
#include <unistd.h>

/// Rounds follow each other closely within a frame, and sleeping costs tens of microseconds. So a
/// thread first looks this many times, giving way to any other that wants its processor.
enum {
    POLLS_BEFORE_SLEEP = 256
};

/// A thread does its own share first, and then helps with the others. So it meets the same tiles
/// round after round, and finds them in its own cache.
static void take_jobs(raster_workers *workers, uint32_t thread) {
    for (uint32_t turn = 0; turn < workers->share_count; turn++) {
        raster_job_share *share = &workers->shares[(thread + turn) % workers->share_count];
        uint32_t job;
        while ((job = atomic_fetch_add_explicit(&share->next, 1, memory_order_relaxed)) <
               share->end)
            workers->function(workers->user, job, thread);
    }
}

/// Waits, with the lock held before and after, for an open round other than `seen`.
static void await_round(raster_workers *workers, uint32_t seen) {
    pthread_mutex_unlock(&workers->lock);
    for (int poll = 0; poll < POLLS_BEFORE_SLEEP && workers->round == seen; poll++)
        sched_yield();
    pthread_mutex_lock(&workers->lock);
    while (!workers->quitting && (!workers->open || workers->round == seen))
        pthread_cond_wait(&workers->opened, &workers->lock);
}

static void *work(void *user) {
    raster_workers *workers = user;
    assay_float_state_enter();
    pthread_mutex_lock(&workers->lock);
    const uint32_t thread = ++workers->numbered;
    for (uint32_t seen = 0;;) {
        await_round(workers, seen);
        if (workers->quitting)
            break;
        seen = workers->round;
        workers->active++;
        pthread_mutex_unlock(&workers->lock);
        take_jobs(workers, thread);
        pthread_mutex_lock(&workers->lock);
        if (--workers->active == 0)
            pthread_cond_signal(&workers->emptied);
    }
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

static void start_threads(raster_workers *workers, uint32_t wanted) {
    while (workers->started < wanted &&
           assay_thread_start(&workers->threads[workers->started], 0, work, workers))
        workers->started++;
    if (workers->started < wanted)
        workers->thread_count = workers->started + 1;
}

void raster_workers_init(raster_workers *workers, uint32_t thread_count) {
    *workers = (raster_workers){
        .thread_count = thread_count,
        .process = getpid(),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .opened = PTHREAD_COND_INITIALIZER,
        .emptied = PTHREAD_COND_INITIALIZER,
    };
}

/// The child of a fork has none of the threads, and a lock that one of them may have held.
static void start_over_after_fork(raster_workers *workers) {
    if (workers->process != getpid())
        raster_workers_init(workers, workers->thread_count);
}

void raster_workers_finish(raster_workers *workers) {
    start_over_after_fork(workers);
    pthread_mutex_lock(&workers->lock);
    workers->quitting = true;
    workers->round++;
    pthread_cond_broadcast(&workers->opened);
    pthread_mutex_unlock(&workers->lock);
    for (uint32_t i = 0; i < workers->started; i++)
        pthread_join(workers->threads[i], NULL);
}

void raster_workers_run(raster_workers *workers, uint32_t job_count, raster_job_function *function,
                        void *user) {
    const uint32_t useful = ASSAY_MIN(workers->thread_count, job_count);
    if (useful <= 1) {
        for (uint32_t job = 0; job < job_count; job++)
            function(user, job, 0);
        return;
    }
    start_over_after_fork(workers);
    if (workers->started + 1 < useful)
        start_threads(workers, useful - 1);

    pthread_mutex_lock(&workers->lock);
    workers->function = function;
    workers->user = user;
    workers->share_count = useful;
    for (uint32_t i = 0; i < useful; i++) {
        workers->shares[i].next = job_count * i / useful;
        workers->shares[i].end = job_count * (i + 1) / useful;
    }
    workers->open = true;
    workers->round++;
    pthread_mutex_unlock(&workers->lock);
    pthread_cond_broadcast(&workers->opened);

    take_jobs(workers, 0);

    for (int poll = 0; poll < POLLS_BEFORE_SLEEP && workers->active > 0; poll++)
        sched_yield();
    pthread_mutex_lock(&workers->lock);
    workers->open = false;
    while (workers->active > 0)
        pthread_cond_wait(&workers->emptied, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
}

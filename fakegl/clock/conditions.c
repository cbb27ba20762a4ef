// Timed waits on condition variables. The real wait cannot be cut into slices: a signal between two
// would be lost. So each such wait is on a semaphore of its own, which signals are passed on to.
#include "interpose.h"
#include "schedule.h"

#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

/// No function gives a condition variable's attributes back. The C library keeps them in these
/// bits.
enum {
    IS_SHARED_BIT = 1,
    IS_MONOTONIC_BIT = 2
};

typedef struct waiter {
    struct waiter *_Atomic next;
    const pthread_cond_t *condition;
    pthread_mutex_t *mutex;
    sem_t signalled;
    int result;
} waiter;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static waiter *_Atomic waiters; ///< The longest waiting is first.

static void forget_other_threads(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    waiters = NULL;
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(NULL, NULL, forget_other_threads);
}

static bool has_attribute(const pthread_cond_t *condition, unsigned bit) {
    return __atomic_load_n(&condition->__data.__wrefs, __ATOMIC_RELAXED) & bit;
}

/// The link that points to a waiter, or the one at the end of the list.
static waiter *_Atomic *link_to(const waiter *wanted) {
    waiter *_Atomic *link = &waiters;
    while (*link && *link != wanted)
        link = &(*link)->next;
    return link;
}

static void enlist(waiter *self) {
    sem_init(&self->signalled, false, 0);
    pthread_mutex_lock(&lock);
    *link_to(NULL) = self;
    pthread_mutex_unlock(&lock);
}

/// Takes a waiter off the list. False if a signal has done so already.
static bool delist(waiter *self) {
    pthread_mutex_lock(&lock);
    waiter *_Atomic *link = link_to(self);
    const bool was_listed = *link;
    if (was_listed)
        *link = self->next;
    pthread_mutex_unlock(&lock);
    return was_listed;
}

/// Wakes the first of the timed waiters, or all, and tells whether there was one.
static bool wake(const pthread_cond_t *condition, bool all) {
    if (!waiters)
        return false;
    bool has_woken = false;
    pthread_mutex_lock(&lock);
    for (waiter *_Atomic *link = &waiters, *each; (each = *link) && (all || !has_woken);) {
        if (each->condition != condition) {
            link = &each->next;
            continue;
        }
        *link = each->next;
        sem_post(&each->signalled);
        has_woken = true;
    }
    pthread_mutex_unlock(&lock);
    return has_woken;
}

/// A thread that is cancelled must get its mutex back too.
static void finish_waiting(void *user) {
    waiter *self = user;
    const bool has_timed_out = delist(self);
    const int error = REAL(pthread_mutex_lock)(self->mutex);
    self->result = error ? error : has_timed_out ? ETIMEDOUT : 0;
}

static void await_signal(waiter *self, clock_time deadline) {
    const int error = errno;
    CLOCK_WAIT wait = clock_wait_begin(CLOCK_WAIT_THREADS, deadline);
    while (clock_wait_next(&wait) && REAL(sem_timedwait)(&self->signalled, &wait.slice_end) != 0)
        continue;
    errno = error;
}

/// Another process's signals do not come through here, so this wait is real, and in one piece.
static int wait_on_shared(pthread_cond_t *condition, pthread_mutex_t *mutex, clock_time deadline) {
    const struct timespec rest = clock_until(deadline);
    const struct timespec end =
        clock_timespec_of(clock_real(CLOCK_MONOTONIC) + clock_time_of(&rest));
    const int error = REAL(pthread_cond_clockwait)(condition, mutex, CLOCK_MONOTONIC, &end);
    if (error == ETIMEDOUT)
        clock_pace(deadline);
    return error;
}

static int virtual_pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                          clockid_t clock, const struct timespec *time) {
    if (!clock_is_valid(time) || (clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC))
        return EINVAL;
    if (has_attribute(condition, IS_SHARED_BIT))
        return wait_on_shared(condition, mutex, clock_instant(clock, time));
    waiter self = {.condition = condition, .mutex = mutex};
    enlist(&self);
    const int error = REAL(pthread_mutex_unlock)(mutex);
    if (error) {
        delist(&self);
        return error;
    }
    pthread_cleanup_push(finish_waiting, &self);
    await_signal(&self, clock_instant(clock, time));
    pthread_cleanup_pop(true);
    return self.result;
}

static int virtual_pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                          const struct timespec *time) {
    const bool is_monotonic = has_attribute(condition, IS_MONOTONIC_BIT);
    return virtual_pthread_cond_clockwait(condition, mutex,
                                          is_monotonic ? CLOCK_MONOTONIC : CLOCK_REALTIME, time);
}

static int virtual_pthread_cond_signal(pthread_cond_t *condition) {
    return wake(condition, false) ? 0 : REAL(pthread_cond_signal)(condition);
}

static int virtual_pthread_cond_broadcast(pthread_cond_t *condition) {
    wake(condition, true);
    return REAL(pthread_cond_broadcast)(condition);
}

// C11's are the same objects, but the C library does not go through the functions above.

static int c11_result(int error) {
    return error == 0 ? thrd_success : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

static int virtual_cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *time) {
    return c11_result(virtual_pthread_cond_timedwait((pthread_cond_t *)condition,
                                                     (pthread_mutex_t *)mutex, time));
}

static int virtual_cnd_signal(cnd_t *condition) {
    return c11_result(virtual_pthread_cond_signal((pthread_cond_t *)condition));
}

static int virtual_cnd_broadcast(cnd_t *condition) {
    return c11_result(virtual_pthread_cond_broadcast((pthread_cond_t *)condition));
}

INTERPOSE(pthread_cond_clockwait);
INTERPOSE(pthread_cond_timedwait);
INTERPOSE(pthread_cond_signal);
INTERPOSE(pthread_cond_broadcast);
INTERPOSE(cnd_timedwait);
INTERPOSE(cnd_signal);
INTERPOSE(cnd_broadcast);

// Timed waits for locks, semaphores, threads, signals and messages. None of them loses anything by
// timing out and starting again.
#include "interpose.h"
#include "schedule.h"

#include <mqueue.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/sem.h>
#include <threads.h>

/// The body of a function that waits until `time` on `clock`, and returns 0 or an errno. `attempt`
/// is the real wait, until the date `end`.
#define WAIT_UNTIL(clock, time, attempt)                                                           \
    if (!(time) || !clock_is_valid(time)) {                                                        \
        const struct timespec *end = (time);                                                       \
        return (attempt);                                                                          \
    }                                                                                              \
    if ((clock) != CLOCK_REALTIME && (clock) != CLOCK_MONOTONIC)                                   \
        return EINVAL;                                                                             \
    CLOCK_WAIT wait = clock_wait_begin(CLOCK_WAIT_THREADS, clock_instant(clock, time));            \
    const struct timespec *end = &wait.slice_end;                                                  \
    int error = ETIMEDOUT;                                                                         \
    while (error == ETIMEDOUT && clock_wait_next(&wait))                                           \
        error = (attempt);                                                                         \
    return error

/// The errno of a call that returns -1 when it fails, or 0.
static int error_of(ssize_t result) {
    return result < 0 ? errno : 0;
}

static int virtual_pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock,
                                           const struct timespec *time) {
    WAIT_UNTIL(clock, time, REAL(pthread_mutex_timedlock)(mutex, end));
}

static int virtual_pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *time) {
    return virtual_pthread_mutex_clocklock(mutex, CLOCK_REALTIME, time);
}

static int virtual_mtx_timedlock(mtx_t *mutex, const struct timespec *time) {
    const int error = virtual_pthread_mutex_timedlock((pthread_mutex_t *)mutex, time);
    return error == 0 ? thrd_success : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

static int virtual_pthread_rwlock_clockrdlock(pthread_rwlock_t *lock, clockid_t clock,
                                              const struct timespec *time) {
    WAIT_UNTIL(clock, time, REAL(pthread_rwlock_timedrdlock)(lock, end));
}

static int virtual_pthread_rwlock_timedrdlock(pthread_rwlock_t *lock, const struct timespec *time) {
    return virtual_pthread_rwlock_clockrdlock(lock, CLOCK_REALTIME, time);
}

static int virtual_pthread_rwlock_clockwrlock(pthread_rwlock_t *lock, clockid_t clock,
                                              const struct timespec *time) {
    WAIT_UNTIL(clock, time, REAL(pthread_rwlock_timedwrlock)(lock, end));
}

static int virtual_pthread_rwlock_timedwrlock(pthread_rwlock_t *lock, const struct timespec *time) {
    return virtual_pthread_rwlock_clockwrlock(lock, CLOCK_REALTIME, time);
}

static int virtual_pthread_clockjoin_np(pthread_t thread, void **result, clockid_t clock,
                                        const struct timespec *time) {
    WAIT_UNTIL(clock, time, REAL(pthread_timedjoin_np)(thread, result, end));
}

static int virtual_pthread_timedjoin_np(pthread_t thread, void **result,
                                        const struct timespec *time) {
    return virtual_pthread_clockjoin_np(thread, result, CLOCK_REALTIME, time);
}

static int await_semaphore(sem_t *semaphore, clockid_t clock, const struct timespec *time) {
    WAIT_UNTIL(clock, time, error_of(REAL(sem_timedwait)(semaphore, end)));
}

static int virtual_sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *time) {
    return clock_report_in_errno(await_semaphore(semaphore, clock, time));
}

static int virtual_sem_timedwait(sem_t *semaphore, const struct timespec *time) {
    return virtual_sem_clockwait(semaphore, CLOCK_REALTIME, time);
}

static int send_message(mqd_t queue, const char *message, size_t size, unsigned priority,
                        clockid_t clock, const struct timespec *time) {
    WAIT_UNTIL(clock, time, error_of(REAL(mq_timedsend)(queue, message, size, priority, end)));
}

static int virtual_mq_timedsend(mqd_t queue, const char *message, size_t size, unsigned priority,
                                const struct timespec *time) {
    return clock_report_in_errno(
        send_message(queue, message, size, priority, CLOCK_REALTIME, time));
}

static ssize_t virtual_mq_timedreceive(mqd_t queue, char *message, size_t room, unsigned *priority,
                                       const struct timespec *time) {
    if (!time || !clock_is_valid(time))
        return REAL(mq_timedreceive)(queue, message, room, priority, time);
    CLOCK_WAIT wait = clock_wait_begin(CLOCK_WAIT_THREADS, clock_instant(CLOCK_REALTIME, time));
    while (clock_wait_next(&wait)) {
        const ssize_t size = REAL(mq_timedreceive)(queue, message, room, priority, &wait.slice_end);
        if (error_of(size) != ETIMEDOUT)
            return size;
    }
    return clock_report_in_errno(ETIMEDOUT);
}

static int virtual_sigtimedwait(const sigset_t *wanted, siginfo_t *details,
                                const struct timespec *timeout) {
    if (!timeout || !clock_is_duration(timeout))
        return REAL(sigtimedwait)(wanted, details, timeout);
    CLOCK_WAIT wait = clock_wait_begin(CLOCK_WAIT_THREADS, clock_after(timeout));
    while (clock_wait_next(&wait)) {
        const int number = REAL(sigtimedwait)(wanted, details, &wait.slice);
        if (error_of(number) != EAGAIN)
            return number;
    }
    return clock_report_in_errno(EAGAIN);
}

static int virtual_semtimedop(int set, struct sembuf *steps, size_t count,
                              const struct timespec *timeout) {
    bool may_wait = false;
    for (size_t i = 0; i < count; i++)
        may_wait |= !(steps[i].sem_flg & IPC_NOWAIT);
    if (!may_wait || !timeout || !clock_is_duration(timeout))
        return REAL(semtimedop)(set, steps, count, timeout);
    CLOCK_WAIT wait = clock_wait_begin(CLOCK_WAIT_THREADS, clock_after(timeout));
    int error = EAGAIN;
    while (error == EAGAIN && clock_wait_next(&wait))
        error = error_of(REAL(semtimedop)(set, steps, count, &wait.slice));
    return clock_report_in_errno(error);
}

INTERPOSE(pthread_mutex_clocklock);
INTERPOSE(pthread_mutex_timedlock);
INTERPOSE(mtx_timedlock);
INTERPOSE(pthread_rwlock_clockrdlock);
INTERPOSE(pthread_rwlock_timedrdlock);
INTERPOSE(pthread_rwlock_clockwrlock);
INTERPOSE(pthread_rwlock_timedwrlock);
INTERPOSE(pthread_clockjoin_np);
INTERPOSE(pthread_timedjoin_np);
INTERPOSE(sem_clockwait);
INTERPOSE(sem_timedwait);
INTERPOSE(mq_timedsend);
INTERPOSE(mq_timedreceive);
INTERPOSE(sigtimedwait);
INTERPOSE(semtimedop);

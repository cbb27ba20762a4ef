// Sleeps, and waits for files: poll, select and epoll.
#include "interpose.h"
#include "schedule.h"

#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <threads.h>
#include <unistd.h>

/// The timeout that `milliseconds` stands for, or NULL for none. It lasts as long as its scope.
#define TIMEOUT_OF(milliseconds)                                                                   \
    ((milliseconds) < 0                                                                            \
         ? NULL                                                                                    \
         : &(struct timespec){(milliseconds) / 1000, (long)((milliseconds) % 1000) * MILLISECOND})

/// One real wait for files, which leaves them as ready as it finds them. NULL waits for ever.
typedef int file_check(void *files, const struct timespec *timeout, const sigset_t *signals);

static int check_until(file_check *check, void *files, clock_time deadline,
                       const sigset_t *signals) {
    if (deadline == CLOCK_NEVER)
        return check(files, NULL, signals);
    CLOCK_WAIT wait = clock_wait_begin(CLOCK_WAIT_FILES, deadline);
    int ready = 0;
    while (ready == 0 && clock_wait_next(&wait))
        ready = check(files, &wait.slice, signals ? signals : &wait.signals);
    return ready;
}

/// What an event loop finds ready must not depend on how far the others have got. So unless it
/// has waited its time out, by when they rest, it lets them finish and looks again.
static int await_files(file_check *check, void *files, clock_time deadline,
                       const sigset_t *signals) {
    const struct timespec no_time = {0};
    if (deadline <= clock_now()) {
        clock_look();
        clock_let_others_finish(false);
        return check(files, &no_time, signals);
    }
    int ready;
    do
        ready = check_until(check, files, deadline, signals);
    while (ready > 0 && clock_let_others_finish(true) &&
           (ready = check(files, &no_time, signals)) == 0);
    return ready;
}

static clock_time deadline_of(const struct timespec *timeout) {
    return timeout ? clock_after(timeout) : CLOCK_NEVER;
}

static bool is_refused(const struct timespec *timeout) {
    return timeout && !clock_is_duration(timeout);
}

// Sleeping

static int sleep_until(clock_time deadline, const sigset_t *signals) {
    CLOCK_WAIT wait = clock_wait_begin(clock_sleep_kind(), deadline);
    int result = 0;
    while (result == 0 && clock_wait_next(&wait))
        result = REAL(ppoll)(NULL, 0, &wait.slice, signals ? signals : &wait.signals);
    return result;
}

static int virtual_clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                                   struct timespec *rest) {
    if (clock_origin(clock) < 0 || !time || !clock_is_duration(time))
        return REAL(clock_nanosleep)(clock, flags, time, rest);
    const bool is_absolute = flags & TIMER_ABSTIME;
    const clock_time deadline = is_absolute ? clock_instant(clock, time) : clock_after(time);
    if (sleep_until(deadline, NULL) == 0)
        return 0;
    if (rest && !is_absolute)
        *rest = clock_until(deadline);
    return EINTR;
}

static int virtual_nanosleep(const struct timespec *duration, struct timespec *rest) {
    return clock_report_in_errno(virtual_clock_nanosleep(CLOCK_MONOTONIC, 0, duration, rest));
}

static int virtual_thrd_sleep(const struct timespec *duration, struct timespec *rest) {
    const int error = virtual_clock_nanosleep(CLOCK_MONOTONIC, 0, duration, rest);
    return error == 0 ? 0 : error == EINTR ? -1 : -2;
}

static int virtual_usleep(useconds_t microseconds) {
    const struct timespec duration = clock_timespec_of((clock_time)microseconds * MICROSECOND);
    return virtual_nanosleep(&duration, NULL);
}

static unsigned virtual_sleep(unsigned seconds) {
    struct timespec rest = {0};
    virtual_nanosleep(&(struct timespec){seconds, 0}, &rest);
    return (unsigned)rest.tv_sec;
}

// poll

typedef struct file_list {
    struct pollfd *items;
    nfds_t count;
} file_list;

static int check_list(void *files, const struct timespec *timeout, const sigset_t *signals) {
    const file_list *list = files;
    return REAL(ppoll)(list->items, list->count, timeout, signals);
}

static int virtual_ppoll(struct pollfd *files, nfds_t count, const struct timespec *timeout,
                         const sigset_t *signals) {
    if (is_refused(timeout))
        return clock_report_in_errno(EINVAL);
    return count == 0 && timeout
               ? sleep_until(clock_after(timeout), signals)
               : await_files(check_list, &(file_list){files, count}, deadline_of(timeout), signals);
}

static int virtual_poll(struct pollfd *files, nfds_t count, int milliseconds) {
    return virtual_ppoll(files, count, TIMEOUT_OF(milliseconds), NULL);
}

// select

typedef struct file_sets {
    int count;
    fd_set *given[3];
    fd_set asked[3]; ///< What they held at first, since each check overwrites them.
} file_sets;

/// A program may allocate a set with room for `count` files and no more.
static void copy_set(fd_set *to, const fd_set *from, int count) {
    if (to && from)
        memcpy(to, from, (size_t)(count + NFDBITS - 1) / NFDBITS * sizeof(fd_mask));
}

static int check_sets(void *files, const struct timespec *timeout, const sigset_t *signals) {
    file_sets *sets = files;
    for (int i = 0; i < 3; i++)
        copy_set(sets->given[i], &sets->asked[i], sets->count);
    return REAL(pselect)(sets->count, sets->given[0], sets->given[1], sets->given[2], timeout,
                         signals);
}

static int virtual_pselect(int count, fd_set *reading, fd_set *writing, fd_set *failing,
                           const struct timespec *timeout, const sigset_t *signals) {
    if (count < 0 || is_refused(timeout))
        return clock_report_in_errno(EINVAL);
    const clock_time deadline = deadline_of(timeout);
    if (timeout && (count == 0 || !(reading || writing || failing)))
        return sleep_until(deadline, signals);
    if (count <= FD_SETSIZE) {
        file_sets sets = {count, {reading, writing, failing}};
        for (int i = 0; i < 3; i++)
            copy_set(&sets.asked[i], sets.given[i], count);
        return await_files(check_sets, &sets, deadline, signals);
    }
    // Nothing says how large these sets really are, so they cannot be kept for a second check.
    const int ready = REAL(pselect)(count, reading, writing, failing, timeout, signals);
    if (ready == 0)
        clock_pace(deadline);
    return ready;
}

static int virtual_select(int count, fd_set *reading, fd_set *writing, fd_set *failing,
                          struct timeval *timeout) {
    if (!timeout)
        return virtual_pselect(count, reading, writing, failing, NULL, NULL);
    if (timeout->tv_sec < 0 || timeout->tv_usec < 0 || timeout->tv_usec > INT_MAX)
        return clock_report_in_errno(EINVAL);
    const struct timespec duration = clock_timespec_of(
        clock_time_of(&(struct timespec){timeout->tv_sec, timeout->tv_usec * MICROSECOND}));
    const clock_time deadline = clock_after(&duration);
    const int ready = virtual_pselect(count, reading, writing, failing, &duration, NULL);
    const struct timespec rest = clock_until(deadline);
    *timeout = (struct timeval){rest.tv_sec, rest.tv_nsec / MICROSECOND};
    return ready;
}

// epoll

/// Taking an event may use it up, so the wait is for the set itself to be readable.
static int virtual_epoll_pwait2(int set, struct epoll_event *events, int most,
                                const struct timespec *timeout, const sigset_t *signals) {
    if (set < 0 || most <= 0 || is_refused(timeout))
        return clock_report_in_errno(set < 0 ? EBADF : EINVAL);
    const clock_time deadline = deadline_of(timeout);
    file_list list = {&(struct pollfd){set, POLLIN, 0}, 1};
    int ready;
    do
        ready = await_files(check_list, &list, deadline, signals);
    while (ready > 0 && (ready = REAL(epoll_pwait)(set, events, most, 0, signals)) == 0);
    return ready;
}

static int virtual_epoll_pwait(int set, struct epoll_event *events, int most, int milliseconds,
                               const sigset_t *signals) {
    return virtual_epoll_pwait2(set, events, most, TIMEOUT_OF(milliseconds), signals);
}

static int virtual_epoll_wait(int set, struct epoll_event *events, int most, int milliseconds) {
    return virtual_epoll_pwait(set, events, most, milliseconds, NULL);
}

INTERPOSE(clock_nanosleep);
INTERPOSE(nanosleep);
INTERPOSE(thrd_sleep);
INTERPOSE(usleep);
INTERPOSE(sleep);
INTERPOSE(ppoll);
INTERPOSE(poll);
INTERPOSE(pselect);
INTERPOSE(select);
INTERPOSE(epoll_pwait2);
INTERPOSE(epoll_pwait);
INTERPOSE(epoll_wait);

// What _FORTIFY_SOURCE calls instead, with the size of the array as one more argument.
INTERPOSE_AS(ppoll, __ppoll_chk);
INTERPOSE_AS(poll, __poll_chk);

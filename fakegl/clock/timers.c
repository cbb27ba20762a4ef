// Timers: timerfd, POSIX timers, setitimer and alarm. A thread of this library's waits for the
// earliest, as any other thread waits, and sets it off.
#include "interpose.h"
#include "schedule.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <sys/eventfd.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum {
    MAX_TIMERS = 4096
};

typedef struct timer_name {
    enum {
        TIMER_FILE,
        TIMER_POSIX,
        TIMER_ALARM
    } kind;
    int file;
    timer_t posix;
} timer_name;

typedef struct timer {
    timer_name name;
    clockid_t clock;
    clock_time due, interval; ///< `due` is CLOCK_NEVER while it is not armed.
} timer;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; ///< Taken with signals held.
static timer timers[MAX_TIMERS];                         ///< In the order of their making.
static size_t timer_count;
static bool has_keeper;
static sem_t changed;

static void forget_timers(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    timer_count = 0;
    has_keeper = false;
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(NULL, NULL, forget_timers);
}

/// What a thread has put aside while it holds the lock.
typedef struct holding {
    sigset_t signals;
    int cancellation;
} holding;

static holding hold_timers(void) {
    holding held = {.signals = clock_hold_signals()};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &held.cancellation);
    pthread_mutex_lock(&lock);
    return held;
}

static void release_timers(const holding *held) {
    pthread_mutex_unlock(&lock);
    pthread_setcancelstate(held->cancellation, NULL);
    clock_release_signals(&held->signals);
}

/// Holds the lock to the end of the scope.
#define HOLD_TIMERS()                                                                              \
    __attribute__((cleanup(release_timers), unused)) const holding held = hold_timers()

// A timer's file is an eventfd, which is read and polled in the same way. It is marked with a
// signal for asynchronous input, which it never sends. The mark tells the timer's clock, and tells
// the file from one that took its number after it was closed.

static int mark_for(clockid_t clock) {
    return clock_origin(clock) == clock_origin(CLOCK_REALTIME) ? SIGRTMAX : SIGRTMAX - 1;
}

/// The clock of a timer's file, or -1 for any other file.
static clockid_t clock_of_file(int file) {
    const int error = errno, mark = fcntl(file, F_GETSIG);
    errno = error;
    return mark == mark_for(CLOCK_REALTIME)    ? CLOCK_REALTIME
           : mark == mark_for(CLOCK_MONOTONIC) ? CLOCK_MONOTONIC
                                               : -1;
}

// The table

static timer *find(timer_name name) {
    for (timer *each = timers; each < timers + timer_count; each++)
        if (each->name.kind == name.kind && each->name.file == name.file &&
            each->name.posix == name.posix)
            return each;
    return NULL;
}

static timer *find_or_add(timer_name name, clockid_t clock) {
    timer *found = find(name);
    if (found || timer_count == MAX_TIMERS)
        return found;
    timers[timer_count] = (timer){name, clock, CLOCK_NEVER, 0};
    return &timers[timer_count++];
}

static void forget(timer_name name) {
    timer *found = find(name);
    if (!found)
        return;
    for (timer_count--; found < timers + timer_count; found++)
        found[0] = found[1];
}

static timer *earliest(void) {
    timer *first = NULL;
    for (timer *each = timers; each < timers + timer_count; each++)
        if (each->due < (first ? first->due : CLOCK_NEVER))
            first = each;
    return first;
}

// Going off

/// The real timer knows whom to tell, and how. It is set to a time long past.
static void set_off_posix(timer_t posix) {
    struct itimerspec setting = {.it_value.tv_nsec = 1};
    REAL(timer_settime)(posix, TIMER_ABSTIME, &setting, NULL);
    while (REAL(timer_gettime)(posix, &setting) == 0 && setting.it_value.tv_nsec != 0)
        sched_yield();
}

static void set_off(timer *self) {
    const clock_time times = self->interval ? (clock_now() - self->due) / self->interval + 1 : 1;
    self->due = self->interval ? self->due + times * self->interval : CLOCK_NEVER;
    if (self->name.kind == TIMER_ALARM)
        kill(getpid(), SIGALRM);
    else if (self->name.kind == TIMER_POSIX)
        set_off_posix(self->name.posix);
    else if (clock_of_file(self->name.file) >= 0)
        eventfd_write(self->name.file, (eventfd_t)times);
    else
        forget(self->name);
}

/// Sets off the timers that are due, if `has_waited`, and gives the time of the next.
static clock_time tend_timers(bool has_waited) {
    HOLD_TIMERS();
    timer *first;
    while ((first = earliest()) && has_waited && first->due <= clock_now())
        set_off(first);
    return first ? first->due : CLOCK_NEVER;
}

/// False if the timers changed first.
static bool await_timer(clock_time due) {
    if (due == CLOCK_NEVER) {
        sem_wait(&changed);
        return false;
    }
    CLOCK_WAIT wait = clock_wait_begin(CLOCK_WAIT_THREADS, due);
    while (clock_wait_next(&wait))
        if (REAL(sem_timedwait)(&changed, &wait.slice_end) == 0)
            return false;
    return true;
}

/// It inherits a mask that blocks all signals.
static void *keep_timers(void *unused) {
    for (bool has_waited = false;;)
        has_waited = await_timer(tend_timers(has_waited));
    return unused;
}

static int start_keeper(void) {
    pthread_t keeper;
    sem_init(&changed, false, 0);
    const int error = REAL(pthread_create)(&keeper, NULL, keep_timers, NULL);
    has_keeper = error == 0;
    return error ? error : pthread_detach(keeper);
}

// Setting

static struct itimerspec setting_of(const timer *self) {
    if (!self || self->due == CLOCK_NEVER)
        return (struct itimerspec){0};
    const clock_time rest = self->due - clock_now();
    return (struct itimerspec){clock_timespec_of(self->interval),
                               clock_timespec_of(rest > 0 ? rest : 1)};
}

static bool is_setting(const struct itimerspec *setting) {
    return setting && clock_is_duration(&setting->it_value) &&
           clock_is_duration(&setting->it_interval);
}

static int set(timer *self, bool is_absolute, struct itimerspec setting,
               struct itimerspec *former) {
    const bool is_armed = clock_time_of(&setting.it_value) > 0;
    if (!self || (is_armed && !has_keeper && start_keeper() != 0))
        return clock_report_in_errno(ENOMEM);
    if (former)
        *former = setting_of(self);
    self->interval = clock_time_of(&setting.it_interval);
    self->due = !is_armed     ? CLOCK_NEVER
                : is_absolute ? clock_instant(self->clock, &setting.it_value)
                              : clock_after(&setting.it_value);
    if (self->due <= clock_now())
        set_off(self);
    return has_keeper ? sem_post(&changed) : 0;
}

// timerfd

static int virtual_timerfd_create(clockid_t clock, int flags) {
    if (clock_origin(clock) < 0 || flags & ~(TFD_NONBLOCK | TFD_CLOEXEC))
        return REAL(timerfd_create)(clock, flags);
    const int file = eventfd(0, flags);
    if (file < 0)
        return file;
    HOLD_TIMERS();
    forget((timer_name){TIMER_FILE, file});
    fcntl(file, F_SETSIG, mark_for(clock));
    return file;
}

static int virtual_timerfd_settime(int file, int flags, const struct itimerspec *setting,
                                   struct itimerspec *former) {
    const clockid_t clock = clock_of_file(file);
    if (clock < 0 || !is_setting(setting))
        return REAL(timerfd_settime)(file, flags, setting, former);
    HOLD_TIMERS();
    eventfd_t unread;
    if (REAL(poll)(&(struct pollfd){file, POLLIN, 0}, 1, 0) > 0)
        eventfd_read(file, &unread);
    return set(find_or_add((timer_name){TIMER_FILE, file}, clock), flags & TFD_TIMER_ABSTIME,
               *setting, former);
}

static int virtual_timerfd_gettime(int file, struct itimerspec *setting) {
    if (clock_of_file(file) < 0)
        return REAL(timerfd_gettime)(file, setting);
    clock_look();
    HOLD_TIMERS();
    *setting = setting_of(find((timer_name){TIMER_FILE, file}));
    return 0;
}

// POSIX timers. One on a clock that is left alone is not in the table.

static int virtual_timer_create(clockid_t clock, struct sigevent *event, timer_t *posix) {
    if (REAL(timer_create)(clock, event, posix) != 0)
        return -1;
    HOLD_TIMERS();
    if (clock_origin(clock) < 0 || find_or_add((timer_name){TIMER_POSIX, 0, *posix}, clock))
        return 0;
    REAL(timer_delete)(*posix);
    return clock_report_in_errno(EAGAIN);
}

static int virtual_timer_delete(timer_t posix) {
    HOLD_TIMERS();
    forget((timer_name){TIMER_POSIX, 0, posix});
    return REAL(timer_delete)(posix);
}

static int virtual_timer_settime(timer_t posix, int flags, const struct itimerspec *setting,
                                 struct itimerspec *former) {
    HOLD_TIMERS();
    timer *self = find((timer_name){TIMER_POSIX, 0, posix});
    return self && is_setting(setting) ? set(self, flags & TIMER_ABSTIME, *setting, former)
                                       : REAL(timer_settime)(posix, flags, setting, former);
}

static int virtual_timer_gettime(timer_t posix, struct itimerspec *setting) {
    clock_look();
    HOLD_TIMERS();
    const timer *self = find((timer_name){TIMER_POSIX, 0, posix});
    if (!self)
        return REAL(timer_gettime)(posix, setting);
    *setting = setting_of(self);
    return 0;
}

// The alarm

static struct timespec from_timeval(struct timeval time) {
    return (struct timespec){time.tv_sec, time.tv_usec * MICROSECOND};
}

/// Rounds up, so that a timer that is armed never reads zero.
static struct timeval to_timeval(struct timespec time) {
    time = clock_timespec_of(clock_time_of(&time) + MICROSECOND - 1);
    return (struct timeval){time.tv_sec, time.tv_nsec / MICROSECOND};
}

static int virtual_getitimer(__itimer_which_t which, struct itimerval *value) {
    if (which != ITIMER_REAL)
        return REAL(getitimer)(which, value);
    HOLD_TIMERS();
    const struct itimerspec setting = setting_of(find((timer_name){TIMER_ALARM}));
    *value = (struct itimerval){to_timeval(setting.it_interval), to_timeval(setting.it_value)};
    return 0;
}

static int virtual_setitimer(__itimer_which_t which, const struct itimerval *value,
                             struct itimerval *former) {
    struct itimerspec setting = {0};
    if (value)
        setting =
            (struct itimerspec){from_timeval(value->it_interval), from_timeval(value->it_value)};
    if (which != ITIMER_REAL || !is_setting(&setting))
        return REAL(setitimer)(which, value, former);
    if (former)
        virtual_getitimer(which, former);
    HOLD_TIMERS();
    return set(find_or_add((timer_name){TIMER_ALARM}, CLOCK_MONOTONIC), false, setting, NULL);
}

static unsigned virtual_alarm(unsigned seconds) {
    struct itimerval former;
    virtual_setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = seconds}, &former);
    return (unsigned)former.it_value.tv_sec + (former.it_value.tv_usec > 0);
}

static useconds_t virtual_ualarm(useconds_t first, useconds_t interval) {
    struct itimerval former = {0};
    virtual_setitimer(ITIMER_REAL, &(struct itimerval){{0, interval}, {0, first}}, &former);
    return (useconds_t)(former.it_value.tv_sec * (SECOND / MICROSECOND) + former.it_value.tv_usec);
}

INTERPOSE(timerfd_create);
INTERPOSE(timerfd_settime);
INTERPOSE(timerfd_gettime);
INTERPOSE(timer_create);
INTERPOSE(timer_delete);
INTERPOSE(timer_settime);
INTERPOSE(timer_gettime);
INTERPOSE(getitimer);
INTERPOSE(setitimer);
INTERPOSE(alarm);
INTERPOSE(ualarm);

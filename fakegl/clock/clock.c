// The virtual clock of `assay run --fixed-time`: a library that is preloaded into the program.
//
// Time starts at a fixed date and moves only when a frame ends and when the thread that draws
// sleeps. libfaketime can freeze a clock or scale it, but cannot move it by sleeps.
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/select.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum {
    SECOND = 1000000000, ///< All times are in nanoseconds.
    MICROSECOND = 1000,
    /// A thread that reads the clock this often while it stands still is waiting for it to move...
    READS_OF_A_SPIN = 100000,
    /// ...and each further read moves it by this.
    SPIN_STEP = 10 * MICROSECOND,
};

static const int64_t date_at_start = INT64_C(1577836800) * SECOND; // 2020-01-01T00:00:00Z
static const int64_t uptime_at_start = INT64_C(1000) * SECOND;

static _Atomic int64_t elapsed;
static _Atomic uint64_t frames;
static _Atomic pid_t
    drawing_thread; ///< The one that ended the latest frame; at first the main one.
static _Thread_local uint32_t reads_without_progress;

/// The C library's function of the same name.
#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static int64_t nanoseconds_of(const struct timespec *time) {
    const int64_t most_seconds = INT64_MAX / 2 / SECOND;
    return (time->tv_sec < most_seconds ? time->tv_sec : most_seconds) * SECOND + time->tv_nsec;
}

static struct timespec timespec_of(int64_t nanoseconds) {
    return (struct timespec){nanoseconds / SECOND, nanoseconds % SECOND};
}

/// What a clock reads at the start, or -1 for one that is left alone, such as a CPU timer.
static int64_t start_of(clockid_t clock) {
    switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_TAI: return date_at_start;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME: return uptime_at_start;
    default: return -1;
    }
}

/// Other threads never move the clock: when they run is up to the scheduler.
static bool is_drawing_thread(void) {
    return gettid() == (drawing_thread ? drawing_thread : getpid());
}

static void advance(int64_t duration) {
    elapsed += duration;
    reads_without_progress = 0;
}

static int64_t read_clock(int64_t start) {
    if (reads_without_progress < READS_OF_A_SPIN)
        reads_without_progress++;
    else if (is_drawing_thread())
        elapsed += SPIN_STEP;
    return start + elapsed;
}

/// The driver calls this as each frame ends. Rounding never adds up: 60 frames at 60 Hz are 1 s.
void assay_clock_end_frame(void) {
    const char *setting = getenv("ASSAY_CLOCK_MILLIHERTZ");
    const uint64_t rate = setting ? strtoull(setting, NULL, 10) : 0;
    const unsigned __int128 period = (uint64_t)SECOND * 1000, frame = frames++;
    drawing_thread = gettid();
    advance(rate ? (int64_t)((frame + 1) * period / rate - frame * period / rate) : 0);
}

// Reading

static int virtual_clock_gettime(clockid_t clock, struct timespec *time) {
    if (start_of(clock) < 0)
        return REAL(clock_gettime)(clock, time);
    *time = timespec_of(read_clock(start_of(clock)));
    return 0;
}

static int virtual_gettimeofday(struct timeval *time, void *zone) {
    const struct timespec now = timespec_of(read_clock(date_at_start));
    *time = (struct timeval){now.tv_sec, now.tv_nsec / MICROSECOND};
    if (zone)
        *(struct timezone *)zone = (struct timezone){0};
    return 0;
}

static time_t virtual_time(time_t *out) {
    const time_t now = read_clock(date_at_start) / SECOND;
    if (out)
        *out = now;
    return now;
}

static int virtual_timespec_get(struct timespec *time, int base) {
    return base == TIME_UTC && virtual_clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}

// Sleeping

/// Returns 0 or an errno. Until the first frame a sleep also takes real time, as the process may be
/// a script that waits for a server to start.
static int sleep_for(int64_t duration, struct timespec *rest) {
    if (duration <= 0)
        return 0;
    if (is_drawing_thread()) {
        advance(duration);
        if (frames > 0)
            return 0;
    }
    const struct timespec real = timespec_of(duration);
    return REAL(clock_nanosleep)(CLOCK_MONOTONIC, 0, &real, rest);
}

static int report_in_errno(int error) {
    if (error)
        errno = error;
    return error ? -1 : 0;
}

static int virtual_clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                                   struct timespec *rest) {
    if (start_of(clock) < 0 || time->tv_sec < 0 || time->tv_nsec < 0 || time->tv_nsec >= SECOND)
        return REAL(clock_nanosleep)(clock, flags, time, rest);
    return flags & TIMER_ABSTIME ? sleep_for(nanoseconds_of(time) - start_of(clock) - elapsed, NULL)
                                 : sleep_for(nanoseconds_of(time), rest);
}

static int virtual_nanosleep(const struct timespec *duration, struct timespec *rest) {
    return report_in_errno(virtual_clock_nanosleep(CLOCK_MONOTONIC, 0, duration, rest));
}

static int virtual_usleep(useconds_t microseconds) {
    return report_in_errno(sleep_for((int64_t)microseconds * MICROSECOND, NULL));
}

static unsigned virtual_sleep(unsigned seconds) {
    struct timespec rest = {0};
    return sleep_for((int64_t)seconds * SECOND, &rest) ? (unsigned)rest.tv_sec : 0;
}

/// With no files to wait for, select() is the oldest portable sleep.
static int virtual_select(int count, fd_set *reading, fd_set *writing, fd_set *failing,
                          struct timeval *timeout) {
    if (count != 0 || !timeout)
        return REAL(select)(count, reading, writing, failing, timeout);
    return virtual_nanosleep(&(struct timespec){timeout->tv_sec, timeout->tv_usec * MICROSECOND},
                             NULL);
}

// Waiting for other threads takes real time. A deadline is as far off as the program meant it.

static struct timespec real_deadline(clockid_t clock, const struct timespec *deadline) {
    struct timespec now;
    REAL(clock_gettime)(clock, &now);
    const int64_t wait = nanoseconds_of(deadline) - start_of(clock) - elapsed;
    return timespec_of(nanoseconds_of(&now) + (wait > 0 ? wait : 0));
}

static int virtual_pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                          clockid_t clock, const struct timespec *deadline) {
    const struct timespec real = real_deadline(clock, deadline);
    return REAL(pthread_cond_clockwait)(condition, mutex, clock, &real);
}

/// A condition variable does not tell which clock it has, but the two are decades apart.
static int virtual_pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                          const struct timespec *deadline) {
    const bool is_date = nanoseconds_of(deadline) > date_at_start / 2;
    return virtual_pthread_cond_clockwait(condition, mutex,
                                          is_date ? CLOCK_REALTIME : CLOCK_MONOTONIC, deadline);
}

static int virtual_sem_clockwait(sem_t *semaphore, clockid_t clock,
                                 const struct timespec *deadline) {
    const struct timespec real = real_deadline(clock, deadline);
    return REAL(sem_clockwait)(semaphore, clock, &real);
}

static int virtual_sem_timedwait(sem_t *semaphore, const struct timespec *deadline) {
    return virtual_sem_clockwait(semaphore, CLOCK_REALTIME, deadline);
}

/// Exports `virtual_<name>` in place of the C library's function.
#define INTERPOSE(name) extern __typeof__(name)(name) __attribute__((alias("virtual_" #name)))

// NOLINTBEGIN(readability-redundant-declaration)
INTERPOSE(clock_gettime);
INTERPOSE(gettimeofday);
INTERPOSE(time);
INTERPOSE(timespec_get);
INTERPOSE(clock_nanosleep);
INTERPOSE(nanosleep);
INTERPOSE(usleep);
INTERPOSE(sleep);
INTERPOSE(select);
INTERPOSE(pthread_cond_clockwait);
INTERPOSE(pthread_cond_timedwait);
INTERPOSE(sem_clockwait);
INTERPOSE(sem_timedwait);
// NOLINTEND(readability-redundant-declaration)

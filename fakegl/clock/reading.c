// Reading the virtual clock, and turning the C library's forms of time into instants on it.
#include "interpose.h"
#include "schedule.h"

#include <sys/time.h>

static const clock_time date_at_start = INT64_C(1577836800) * SECOND; // 2020-01-01T00:00:00Z
static const clock_time uptime_at_start = INT64_C(1000) * SECOND;

clock_time clock_origin(clockid_t clock) {
    switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_REALTIME_ALARM:
    case CLOCK_TAI: return date_at_start;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME:
    case CLOCK_BOOTTIME_ALARM: return uptime_at_start;
    default: return -1;
    }
}

bool clock_is_valid(const struct timespec *time) {
    return time->tv_nsec >= 0 && time->tv_nsec < SECOND;
}

bool clock_is_duration(const struct timespec *time) {
    return clock_is_valid(time) && time->tv_sec >= 0;
}

clock_time clock_time_of(const struct timespec *time) {
    const time_t most = CLOCK_NEVER / SECOND - 1, seconds = time->tv_sec;
    return (seconds > most ? most : seconds < -most ? -most : seconds) * SECOND + time->tv_nsec;
}

struct timespec clock_timespec_of(clock_time time) {
    return (struct timespec){time / SECOND, time % SECOND};
}

clock_time clock_instant(clockid_t clock, const struct timespec *time) {
    return clock_time_of(time) - clock_origin(clock);
}

clock_time clock_after(const struct timespec *duration) {
    const clock_time instant = clock_now() + clock_time_of(duration);
    return instant < CLOCK_NEVER ? instant : CLOCK_NEVER;
}

struct timespec clock_until(clock_time deadline) {
    const clock_time rest = deadline - clock_now();
    return clock_timespec_of(rest > 0 ? rest : 0);
}

clock_time clock_real(clockid_t clock) {
    struct timespec time = {0};
    REAL(clock_gettime)(clock, &time);
    return clock_time_of(&time);
}

static int virtual_clock_gettime(clockid_t clock, struct timespec *time) {
    if (clock_origin(clock) < 0)
        return REAL(clock_gettime)(clock, time);
    *time = clock_timespec_of(clock_origin(clock) + clock_look());
    return 0;
}

static int virtual_gettimeofday(struct timeval *time, void *zone) {
    const struct timespec now = clock_timespec_of(date_at_start + clock_look());
    if (time)
        *time = (struct timeval){now.tv_sec, now.tv_nsec / MICROSECOND};
    if (zone)
        *(struct timezone *)zone = (struct timezone){0};
    return 0;
}

static time_t virtual_time(time_t *out) {
    const time_t now = (date_at_start + clock_look()) / SECOND;
    if (out)
        *out = now;
    return now;
}

static int virtual_timespec_get(struct timespec *time, int base) {
    return base == TIME_UTC && virtual_clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}

/// This is meant to be processor time, but programs animate by it and seed with it.
static clock_t virtual_clock(void) {
    return clock_look() / (SECOND / CLOCKS_PER_SEC);
}

INTERPOSE(clock_gettime);
INTERPOSE(gettimeofday);
INTERPOSE(time);
INTERPOSE(timespec_get);
INTERPOSE(clock);

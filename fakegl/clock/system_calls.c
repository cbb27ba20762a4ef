// What runtimes ask of the kernel through syscall(): C++, GLib, Qt and Rust all wait on a futex so.
#include "interpose.h"
#include "schedule.h"
#include "seeds.h"

#include <linux/futex.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MAX_ARGUMENTS = 6
};

typedef union argument {
    long number;
    void *pointer;
} argument;

/// Every slice is a FUTEX_WAIT_BITSET, which takes a date.
static long wait_on_futex(uint32_t *word, int operation, uint32_t expected, clock_time deadline,
                          uint32_t bits) {
    const int sliced = FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME | (operation & FUTEX_PRIVATE_FLAG);
    CLOCK_WAIT wait = clock_wait_begin(CLOCK_WAIT_THREADS, deadline);
    for (bool is_first = true; clock_wait_next(&wait); is_first = false) {
        const long result =
            REAL(syscall)(SYS_futex, word, sliced, expected, &wait.slice_end, NULL, bits);
        if (result == 0 || (errno == EAGAIN && !is_first))
            return 0; // A word that changes between two slices has woken this thread.
        if (errno != ETIMEDOUT)
            return result;
    }
    return clock_report_in_errno(ETIMEDOUT);
}

/// Carries out a futex call if it is a timed wait.
static bool takes_futex(const argument *given, long *result) {
    const int operation = (int)given[1].number, command = operation & FUTEX_CMD_MASK;
    const struct timespec *time = given[3].pointer;
    if ((command != FUTEX_WAIT && command != FUTEX_WAIT_BITSET) || !time ||
        !clock_is_duration(time))
        return false;
    const clockid_t clock = operation & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    const bool is_relative = command == FUTEX_WAIT;
    *result = wait_on_futex(given[0].pointer, operation, (uint32_t)given[2].number,
                            is_relative ? clock_after(time) : clock_instant(clock, time),
                            is_relative ? FUTEX_BITSET_MATCH_ANY : (uint32_t)given[5].number);
    return true;
}

static long virtual_syscall(long number, ...) {
    argument given[MAX_ARGUMENTS];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < MAX_ARGUMENTS; i++)
        given[i].number = va_arg(list, long);
    va_end(list);

    long result;
    if (number == SYS_futex && takes_futex(given, &result))
        return result;
    if (number == SYS_getrandom) {
        clock_fill_random(given[0].pointer, (size_t)given[1].number);
        return given[1].number;
    }
    return REAL(syscall)(number, given[0].number, given[1].number, given[2].number, given[3].number,
                         given[4].number, given[5].number);
}

INTERPOSE(syscall);

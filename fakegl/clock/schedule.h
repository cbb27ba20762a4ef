/// The virtual time of `assay run --fixed-time`, and the one way in which it moves.
///
/// Time stands still while any thread has work to do. Once all are waiting, it jumps to the
/// earliest deadline, and that one wait ends. So no thread sees time pass because it was slow.
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/// Nanoseconds: a duration, or an instant counted from the start of the process.
typedef int64_t clock_time;

enum {
    MICROSECOND = 1000,
    MILLISECOND = 1000 * MICROSECOND,
    SECOND = 1000 * MILLISECOND,
};

/// Later than any deadline, and safe to add to one.
#define CLOCK_NEVER (INT64_MAX / 2)

/// The virtual time.
clock_time clock_now(void);

/// The same, as the program asks for it. A thread that keeps asking is waiting for it to move.
clock_time clock_look(void);

/// The machine's own time on one of its clocks.
clock_time clock_real(clockid_t clock);

/// What a clock reads at the start, or -1 for one that is left alone, such as a CPU timer.
clock_time clock_origin(clockid_t clock);

/// Whether the nanoseconds are in range.
bool clock_is_valid(const struct timespec *time);

/// Whether they are, and the seconds are not negative.
bool clock_is_duration(const struct timespec *time);

/// A time as a number, held within some 140 years of zero.
clock_time clock_time_of(const struct timespec *time);

/// A time that is not negative, as the C library takes it.
struct timespec clock_timespec_of(clock_time time);

/// The instant at which `clock` reads `time`.
clock_time clock_instant(clockid_t clock, const struct timespec *time);

/// The instant that is `duration` from now.
clock_time clock_after(const struct timespec *duration);

/// How long it is until `deadline`, or zero.
struct timespec clock_until(clock_time deadline);

/// What else may end a wait. This decides whether it must also last its length in real time, which
/// gives whatever cannot be watched, such as a server, as long as it would have without the clock.
typedef enum clock_wait_kind {
    CLOCK_WAIT_TURN,    ///< Nothing. Its deadline is now, so it only waits for the others to rest.
    CLOCK_WAIT_PACE,    ///< A signal. It takes no real time.
    CLOCK_WAIT_SLEEP,   ///< A signal. It takes real time, unless a thread that draws is pacing.
    CLOCK_WAIT_THREADS, ///< Another thread. Likewise.
    CLOCK_WAIT_FILES,   ///< A signal or a file. It always takes real time.
} clock_wait_kind;

/// A timed wait, which is carried out as a series of real ones, called slices:
///
///     CLOCK_WAIT wait = clock_wait_begin(CLOCK_WAIT_THREADS, deadline);
///     while (clock_wait_next(&wait))
///         if (the_real_wait(&wait.slice_end) != ETIMEDOUT)
///             return ...;
///     return ETIMEDOUT;
typedef struct clock_wait {
    struct timespec slice;     ///< How long to wait this time...
    struct timespec slice_end; ///< ...or until when, on the real CLOCK_REALTIME.
    /// The thread's signal mask. Except with CLOCK_WAIT_THREADS all signals are held back, and
    /// each slice must put this in force, so that a signal cannot fall between two slices.
    sigset_t signals;

    clock_wait_kind kind;
    clock_time deadline;
    clock_time real_start, real_deadline;
    clock_time due_since; ///< The real time since which only the others' work delays it, or 0.
    enum {
        CLOCK_WAIT_NEW,
        CLOCK_WAIT_QUEUED,
        CLOCK_WAIT_LAST_LOOK, ///< All are at rest, but one may have ended this wait just before.
        CLOCK_WAIT_OVER,
    } stage;
} clock_wait;

/// Declares a wait, which ends with its scope, even if the thread is cancelled.
#define CLOCK_WAIT __attribute__((cleanup(clock_wait_end))) clock_wait

/// Starts a wait.
clock_wait clock_wait_begin(clock_wait_kind kind, clock_time deadline);

/// Plans the next slice; there is always a first. False once the deadline has come.
bool clock_wait_next(clock_wait *wait);

/// Ends a wait, and keeps `errno`.
void clock_wait_end(clock_wait *wait);

/// The kind of a plain sleep on this thread.
clock_wait_kind clock_sleep_kind(void);

/// Waits for a deadline whatever signals come, and takes no real time for it.
void clock_pace(clock_time deadline);

/// Waits until the others rest, with no time passing; `has_news` if a file has woken this thread.
/// False if it did not: in a script, and in a thread that has often looked for news in vain.
bool clock_let_others_finish(bool has_news);

/// Waits as a display would make a thread wait that has ended a frame.
void clock_pace_frame(void);

/// Blocks every signal, and gives the mask that was in force.
sigset_t clock_hold_signals(void);

/// Puts that mask back.
void clock_release_signals(const sigset_t *former);

// The queue of timed waits. The wait at its head moves the time, once the program is at rest.
#include "schedule.h"

#include "interpose.h"
#include "survey.h"

#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_QUEUED = 4096,
    /// A thread that looks at the time this often while it stands still is waiting for it...
    LOOKS_OF_A_SPIN = 100000,
    /// ...and each further look waits for this long.
    SPIN_STEP = 10 * MICROSECOND,
    MAX_TURNS_IN_VAIN = 32,
    SHORTEST_SLICE = 50 * MICROSECOND,
    LONGEST_SLICE = 250 * MILLISECOND,
    LONGEST_SLICE_WHEN_DUE = 10 * MILLISECOND,
    /// A wait that is not heard of for so long was left by a longjmp.
    ABANDONED_AFTER = LONGEST_SLICE + SECOND,
};

/// A thread's place in the queue.
typedef struct place {
    /// Its id less the process's, which orders threads by age even when ids wrap around.
    uint32_t thread;
    bool is_pacing; ///< It draws, and waits for nothing but time.
    clock_time deadline;
    uint64_t turn;       ///< 0, or which CLOCK_WAIT_TURN of this instant it is for the thread.
    clock_time heard_at; ///< In real time.
} place;

static _Atomic clock_time now;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; ///< Taken with signals held.
static place queue[MAX_QUEUED];                          ///< In no order.
static size_t queued;

static PER_THREAD uint64_t frames_ended;
static PER_THREAD struct {
    clock_time seen;
    uint32_t looks;
    bool is_alone; ///< The others were at rest at the latest step.
} spin;

static PER_THREAD struct {
    clock_time instant;
    uint64_t taken, in_vain; ///< `in_vain` counts since the latest news.
} turns;

static void forget_other_threads(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    queued = 0;
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(NULL, NULL, forget_other_threads);
}

sigset_t clock_hold_signals(void) {
    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    return former;
}

void clock_release_signals(const sigset_t *former) {
    pthread_sigmask(SIG_SETMASK, former, NULL);
}

clock_time clock_now(void) {
    return now;
}

static clock_time clamp(clock_time time, clock_time least, clock_time most) {
    return time < least ? least : time > most ? most : time;
}

// The queue

static uint32_t this_thread(void) {
    return (uint32_t)(gettid() - getpid());
}

static void leave_queue(uint32_t thread, clock_time real_now) {
    for (size_t i = queued; i-- > 0;)
        if (queue[i].thread == thread || real_now - queue[i].heard_at > ABANDONED_AFTER)
            queue[i] = queue[--queued];
}

/// Among equal deadlines the oldest thread is first, so that the order never rests on a race. Turns
/// go round, so that none starves.
static bool is_before(const place *a, const place *b) {
    return a->deadline != b->deadline ? a->deadline < b->deadline
           : a->turn != b->turn       ? a->turn < b->turn
                                      : a->thread < b->thread;
}

/// Takes or renews a wait's place, and tells whether it may end as soon as the program rests.
static bool renew_place(const clock_wait *wait, clock_time real_now) {
    const place own = {this_thread(), wait->kind == CLOCK_WAIT_PACE && frames_ended > 0,
                       wait->deadline, wait->kind == CLOCK_WAIT_TURN ? turns.taken : 0, real_now};
    leave_queue(own.thread, real_now);
    bool is_first = true, is_hurried = wait->kind == CLOCK_WAIT_PACE;
    for (size_t i = 0; i < queued; i++) {
        is_first &= is_before(&own, &queue[i]);
        is_hurried |= queue[i].is_pacing && wait->kind != CLOCK_WAIT_FILES;
    }
    if (queued < MAX_QUEUED)
        queue[queued++] = own;
    return is_first && (is_hurried || real_now >= wait->real_deadline);
}

// Waits

clock_wait clock_wait_begin(clock_wait_kind kind, clock_time deadline) {
    clock_wait wait = {.kind = kind, .deadline = clamp(deadline, 0, CLOCK_NEVER)};
    wait.real_start = clock_real(CLOCK_MONOTONIC);
    wait.real_deadline = wait.real_start + (wait.deadline - now);
    if (kind != CLOCK_WAIT_THREADS)
        wait.signals = clock_hold_signals();
    return wait;
}

static void plan_slice(clock_wait *wait, clock_time length) {
    wait->slice = clock_timespec_of(length);
    wait->slice_end = clock_timespec_of(length ? clock_real(CLOCK_REALTIME) + length : 0);
}

/// Nobody wakes a wait when its turn comes. Slices grow with the time that it has taken and has
/// left, so that it is late by a small part of either, and a long wait seldom stirs.
static clock_time slice_length(const clock_wait *wait, clock_time real_now) {
    if (wait->due_since)
        return clamp((real_now - wait->due_since) / 4, SHORTEST_SLICE, LONGEST_SLICE_WHEN_DUE);
    const clock_time length = (real_now - wait->real_start) / 8 + (wait->deadline - now) / 32;
    const clock_time real_rest = wait->real_deadline - real_now;
    return clamp(real_rest > 0 && real_rest < length ? real_rest : length, SHORTEST_SLICE,
                 LONGEST_SLICE);
}

/// False if the deadline has come.
static bool plan_next(clock_wait *wait) {
    const clock_time real_now = clock_real(CLOCK_MONOTONIC);
    pthread_mutex_lock(&lock);
    const bool is_due = renew_place(wait, real_now);
    const bool ends = wait->deadline < now || (is_due && wait->stage == CLOCK_WAIT_LAST_LOOK);
    if (ends && wait->deadline > now)
        now = wait->deadline;
    pthread_mutex_unlock(&lock);
    if (ends)
        return false;
    if (!is_due || !wait->due_since)
        wait->due_since = is_due ? real_now : 0;
    const bool is_last = is_due && clock_program_is_at_rest();
    wait->stage = is_last ? CLOCK_WAIT_LAST_LOOK : CLOCK_WAIT_QUEUED;
    plan_slice(wait, is_last ? 0 : slice_length(wait, real_now));
    return true;
}

bool clock_wait_next(clock_wait *wait) {
    if (wait->stage == CLOCK_WAIT_OVER)
        return false;
    if (wait->stage == CLOCK_WAIT_NEW && wait->deadline <= now && wait->kind != CLOCK_WAIT_TURN) {
        wait->stage = CLOCK_WAIT_OVER;
        clock_look();
        return true;
    }
    const int error = errno;
    const sigset_t signals = clock_hold_signals();
    const bool is_first = wait->stage == CLOCK_WAIT_NEW;
    if (!plan_next(wait))
        wait->stage = CLOCK_WAIT_OVER;
    clock_release_signals(&signals);
    errno = error;
    return is_first || wait->stage != CLOCK_WAIT_OVER;
}

void clock_wait_end(clock_wait *wait) {
    const sigset_t signals = clock_hold_signals();
    pthread_mutex_lock(&lock);
    leave_queue(this_thread(), 0);
    pthread_mutex_unlock(&lock);
    clock_release_signals(wait->kind == CLOCK_WAIT_THREADS ? &signals : &wait->signals);
}

/// Until the first frame a sleep takes real time, as this may be a script that waits for a server.
clock_wait_kind clock_sleep_kind(void) {
    return frames_ended > 0 ? CLOCK_WAIT_PACE : CLOCK_WAIT_SLEEP;
}

static void wait_out(clock_wait_kind kind, clock_time deadline) {
    CLOCK_WAIT wait = clock_wait_begin(kind, deadline);
    while (clock_wait_next(&wait))
        REAL(ppoll)(NULL, 0, &wait.slice, &wait.signals);
}

/// For calls that the program does not expect to wait.
static void wait_unnoticed(clock_wait_kind kind, clock_time deadline) {
    const int error = errno;
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    wait_out(kind, deadline);
    pthread_setcancelstate(cancellation, NULL);
    errno = error;
}

void clock_pace(clock_time deadline) {
    if (deadline > now)
        wait_unnoticed(CLOCK_WAIT_PACE, deadline);
}

bool clock_let_others_finish(bool has_news) {
    if (turns.instant != now)
        turns.taken = turns.in_vain = 0;
    turns.instant = now;
    turns.in_vain = has_news ? 0 : turns.in_vain + 1;
    if (!clock_has_used_driver() || turns.in_vain > MAX_TURNS_IN_VAIN)
        return false;
    turns.taken++;
    wait_unnoticed(CLOCK_WAIT_TURN, turns.instant);
    return true;
}

/// Rounding never adds up: 60 frames at 60 Hz are 1 s.
void clock_pace_frame(void) {
    const char *setting = getenv("ASSAY_CLOCK_MILLIHERTZ");
    const uint64_t rate = setting ? strtoull(setting, NULL, 10) : 0;
    const unsigned __int128 period = (uint64_t)SECOND * 1000, frame = frames_ended++;
    if (rate)
        clock_pace(now + (clock_time)((frame + 1) * period / rate - frame * period / rate));
}

// Spinning

/// A spin has many steps, so it makes sure that the others rest only when one has had a turn.
static bool step_alone(void) {
    const sigset_t signals = clock_hold_signals();
    pthread_mutex_lock(&lock);
    bool is_first = true;
    for (size_t i = 0; i < queued; i++)
        is_first &= queue[i].deadline > now + SPIN_STEP;
    if (is_first)
        now += SPIN_STEP;
    pthread_mutex_unlock(&lock);
    clock_release_signals(&signals);
    return is_first;
}

clock_time clock_look(void) {
    if (spin.seen != now) {
        spin.looks = 0;
        spin.is_alone = false;
    }
    if (spin.looks < LOOKS_OF_A_SPIN) {
        spin.looks++;
    } else if (!spin.is_alone || !step_alone()) {
        clock_pace(now + SPIN_STEP);
        spin.is_alone = true;
    }
    return spin.seen = now;
}

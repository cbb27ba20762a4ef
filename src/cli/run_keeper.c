// The keeper: a child of `assay` that starts the program, adopts its orphans, and ends them all.
// It is a process of its own so that it can still do that when `assay` has been killed outright.
#include "run_keeper.h"

#include "run_folder.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    /// From `assay` to the keeper; the kernel sends it too when `assay` dies.
    END_SIGNAL = SIGUSR1,
    LOOKS_PER_TIMEOUT = 10,
};

// In seconds.
static const double look_interval = 0.05;
static const double longest_look_interval = 1;
/// From SIGTERM to SIGKILL: time for an X server, say, to remove its lock.
static const double time_to_clean_up = 1;
/// After SIGKILL: a process that hangs in the kernel must not hold up the verdict.
static const double time_to_die = 10;
/// A process that outlives the program may be about to draw. It gets this long, asleep or at most.
static const double leftover_sleep = 1, leftover_life = 10;

/// What the keeper leaves for `assay`, in memory that they share.
typedef struct keeper_report {
    int start_failure; ///< An errno, or 0.
    cli_run_ending ending;
} keeper_report;

typedef struct keeper {
    cli_words command;
    const char *out;
    double timeout;
    sigset_t program_mask;
    keeper_report *report;
    bool is_ending;
} keeper;

double cli_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/// Collects the children that have ended. False if none is left.
static bool reap(keeper *self) {
    cli_run_ending *ending = &self->report->ending;
    int status;
    pid_t child;
    while ((child = waitpid(-1, &status, WNOHANG)) > 0) {
        if (child == ending->program && !self->is_ending) {
            ending->has_exited = true;
            ending->wait_status = status;
        }
    }
    return child == 0;
}

/// Sleeps until a child ends or `assay` asks for the end, for `seconds` at most.
static void doze(keeper *self, double seconds) {
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, END_SIGNAL);
    const time_t whole = (time_t)seconds;
    const struct timespec limit = {whole, (long)((seconds - (double)whole) * 1e9)};
    self->is_ending |= sigtimedwait(&awaited, NULL, &limit) == END_SIGNAL;
}

/// When something was last seen to happen.
typedef struct vigil {
    uint64_t frames_mark;
    double frame, drawer, activity;
} vigil;

/// With the program gone: whether the processes that are left have had their time.
static bool are_leftovers_idle(keeper *self, vigil *seen, double now) {
    const cli_tree_census census = cli_tree_signal(0);
    if (census.is_busy)
        seen->activity = now;
    if (now - seen->activity < leftover_sleep && now - seen->drawer < leftover_life)
        return false;
    self->report->ending.leftover = census;
    return true;
}

static void watch(keeper *self) {
    cli_run_ending *ending = &self->report->ending;
    const double interval =
        self->timeout > 0 ? ASSAY_MIN(self->timeout / LOOKS_PER_TIMEOUT, longest_look_interval)
                          : longest_look_interval;
    const double start = cli_seconds();
    vigil seen = {.frame = start, .drawer = start, .activity = start};
    for (bool had_exited = false; !self->is_ending && reap(self); had_exited = ending->has_exited) {
        const cli_run_progress progress = cli_run_folder_progress(self->out);
        const double now = cli_seconds();
        if (progress.frames_mark != seen.frames_mark || had_exited != ending->has_exited)
            seen.frame = now;
        seen.frames_mark = progress.frames_mark;
        if (!had_exited || progress.has_drawer)
            seen.drawer = seen.activity = now;

        const bool is_awaited = !ending->has_exited || progress.has_drawer;
        ending->has_timed_out =
            is_awaited && self->timeout > 0 && now - seen.frame >= self->timeout;
        if (ending->has_timed_out || (!is_awaited && are_leftovers_idle(self, &seen, now)))
            return;
        doze(self, ending->has_exited ? look_interval : interval);
    }
}

static void end_tree(keeper *self) {
    self->is_ending = true;
    if (!reap(self))
        return;
    cli_tree_signal(SIGTERM);
    cli_tree_signal(SIGCONT);
    for (const double limit = cli_seconds() + time_to_clean_up;
         reap(self) && cli_seconds() < limit;)
        doze(self, look_interval);
    // A process may fork between the census and its death, so this goes on until none is found.
    for (const double limit = cli_seconds() + time_to_die;
         reap(self) && cli_tree_signal(SIGKILL).count > 0 && cli_seconds() < limit;)
        doze(self, look_interval);
}

static int start_program(const keeper *self) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawnattr_setsigmask(&attributes, &self->program_mask);
    char *const *words = (char *const *)self->command.items;
    const int failure =
        posix_spawnp(&self->report->ending.program, words[0], NULL, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static _Noreturn void keep(keeper *self, pid_t assay) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    prctl(PR_SET_PDEATHSIG, END_SIGNAL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (getppid() == assay && (self->report->start_failure = start_program(self)) == 0) {
        setpgid(0, 0); // Out of reach of a SIGKILL to the group, in which the program stays.
        watch(self);
        end_tree(self);
    }
    _exit(0);
}

/// The signals that tell a command to stop, but for those that it was started to ignore.
static sigset_t cancelling_signals(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < ASSAY_COUNT(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, numbers[i]);
    }
    return set;
}

int cli_run_pending_signal(void) {
    const sigset_t cancelling = cancelling_signals();
    const int number = sigtimedwait(&cancelling, NULL, &(struct timespec){0});
    return ASSAY_MAX(number, 0);
}

/// Waits for the keeper, and passes on a request to stop. Returns the signal that made one, or 0.
static int await_keeper(pid_t child, const sigset_t *awaited, int *wait_status) {
    int cancelling = 0;
    while (waitpid(child, wait_status, WNOHANG) == 0) {
        const int number = sigwaitinfo(awaited, NULL);
        if (number > 0 && number != SIGCHLD) {
            cancelling = number;
            kill(child, END_SIGNAL);
        }
    }
    // The program may have had the same signal, and have left with status 0 before we looked.
    return cancelling ? cancelling : cli_run_pending_signal();
}

static assay_status run_keeper(keeper *self, cli_run_ending *ending, assay_error *error) {
    sigset_t awaited = cancelling_signals();
    sigaddset(&awaited, SIGCHLD);
    sigset_t blocked = awaited;
    sigaddset(&blocked, END_SIGNAL); // The keeper must not die of it in its first moment.
    sigaddset(&blocked, SIGPIPE);    // A reader that has left must not cost the reports either.
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &blocked, &self->program_mask);

    fflush(NULL);
    const char *program = self->command.items[0];
    const pid_t assay = getpid(), child = fork();
    if (child == 0)
        keep(self, assay);
    if (child < 0)
        return assay_fail(error, ASSAY_ERROR_IO, "cannot run %s: %s", program, strerror(errno));
    int wait_status = 0;
    const int cancelling = await_keeper(child, &awaited, &wait_status);
    if (self->report->start_failure)
        return assay_fail(error, ASSAY_ERROR_NOT_FOUND, "cannot run %s: %s", program,
                          strerror(self->report->start_failure));
    if (wait_status != 0)
        return assay_fail(error, ASSAY_ERROR_IO, "the process that watched over %s was killed",
                          program);
    *ending = self->report->ending;
    ending->cancelling_signal = cancelling;
    return ASSAY_OK;
}

assay_status cli_run_keep(cli_words command, const char *out, double timeout,
                          cli_run_ending *ending, assay_error *error) {
    keeper self = {.command = command, .out = out, .timeout = timeout};
    self.report =
        mmap(NULL, sizeof *self.report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (self.report == MAP_FAILED)
        return assay_fail_memory(error);
    const assay_status status = run_keeper(&self, ending, error);
    munmap(self.report, sizeof *self.report);
    return status;
}

// Asks the kernel which threads are at work. It sees every way of blocking, and a thread that only
// lacks a processor counts as working, so the answer does not depend on the machine's load.
//
// This runs inside the program's own waits, so it neither allocates nor can be cancelled.
#include "survey.h"

#include "interpose.h"
#include "record/clock_hooks.h"
#include "schedule.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_PROCESSES = 256,
    PATH_SIZE = 64,
    /// Real time tries the patience this much less than processor time does.
    REAL_TIME_DISCOUNT = 8,
    /// Of a longer gap between two surveys, most was not spent waiting for rest.
    LONGEST_GAP = 50 * MILLISECOND,
};

/// How much processor time the program may use without a pause, before time moves regardless.
static const clock_time patience = INT64_C(3) * SECOND;

/// One pass over the threads.
typedef struct census {
    uint32_t working;
    uint64_t history; ///< Changes whenever a thread comes, goes or runs.
    clock_time processor_time;
} census;

static atomic_flag is_surveying = ATOMIC_FLAG_INIT; ///< Guards `survey`.
static struct {
    pid_t processes[MAX_PROCESSES];
    size_t process_count;
    char text[8192]; ///< The file that was read last.

    clock_time strain; ///< How much of the patience has gone since the latest rest.
    clock_time processor_time, real_time; ///< At the latest survey.
    uint32_t fewest_working;              ///< In the surveys since that rest.
    uint32_t restless;                    ///< How many working threads are put up with.
    bool has_warned;
} survey;

// The driver

static _Atomic uint32_t threads_in_driver;
static _Atomic bool has_used_driver;
static PER_THREAD uint32_t driver_depth, frames_owed;

void assay_clock_enter_driver(void) {
    if (driver_depth++ == 0)
        threads_in_driver++;
    if (!has_used_driver)
        has_used_driver = true;
}

void assay_clock_end_frame(void) {
    frames_owed++;
}

void assay_clock_leave_driver(void) {
    if (--driver_depth > 0)
        return;
    threads_in_driver--;
    for (; frames_owed > 0; frames_owed--)
        clock_pace_frame();
}

bool clock_has_used_driver(void) {
    return has_used_driver;
}

bool clock_is_in_driver(void) {
    return driver_depth > 0;
}

static void forget_other_threads(void) {
    threads_in_driver = clock_is_in_driver();
    atomic_flag_clear(&is_surveying);
}

__attribute__((constructor)) static void prepare_for_forks(void) {
    pthread_atfork(NULL, NULL, forget_other_threads);
}

// Reading /proc

/// Calls `visit` with each entry of a folder whose name is a number.
static void each_number_in(const char *path, void (*visit)(int number, void *user), void *user) {
    const int folder = REAL(open)(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    _Alignas(struct dirent64) char entries[1024];
    for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (const char *at = entries; at < entries + size;) {
            const struct dirent64 *entry = (const struct dirent64 *)at;
            if (entry->d_name[0] >= '0' && entry->d_name[0] <= '9')
                visit((int)strtol(entry->d_name, NULL, 10), user);
            at += entry->d_reclen;
        }
    }
    close(folder);
}

/// Reads what the kernel says of a thread, for `field` to look in. False if the thread has gone.
static bool read_status(pid_t process, pid_t thread) {
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "/proc/%d/task/%d/status", process, thread);
    const int file = REAL(open)(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const ssize_t size = REAL(read)(file, survey.text, sizeof survey.text - 1);
    close(file);
    survey.text[size > 0 ? size : 0] = '\0';
    return size > 0;
}

static const char *field(const char *heading) {
    const char *found = strstr(survey.text, heading);
    return found ? found + strlen(heading) : "";
}

// Which processes matter

static bool is_watched(pid_t process) {
    for (size_t i = 0; i < survey.process_count; i++)
        if (survey.processes[i] == process)
            return true;
    return false;
}

static void watch(pid_t process) {
    if (process > 0 && !is_watched(process) && survey.process_count < MAX_PROCESSES)
        survey.processes[survey.process_count++] = process;
}

static void watch_if_descendant(int process, void *unused) {
    (void)unused;
    if (read_status(process, process) && is_watched((pid_t)strtol(field("\nPPid:"), NULL, 10)))
        watch(process);
}

/// Whoever reads the standard streams does not work for the program.
static void watch_if_socket(int file, void *unused) {
    (void)unused;
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (file > STDERR_FILENO && getsockopt(file, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0)
        watch(peer.pid);
}

/// A script's children are not watched: its timeouts are there to cut their work short.
static void choose_processes(void) {
    survey.process_count = 0;
    watch(getpid());
    siginfo_t child;
    if (has_used_driver && waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0)
        each_number_in("/proc", watch_if_descendant, NULL);
    each_number_in("/proc/self/fd", watch_if_socket, NULL);
}

// Counting

typedef struct counting {
    census *total;
    pid_t process, surveyor;
} counting;

static void count_thread(int thread, void *user) {
    const counting *self = user;
    if (thread == self->surveyor)
        return;
    if (!read_status(self->process, thread)) {
        self->total->history = self->total->history * 31 + 1;
        return;
    }
    // Between calls, the driver's threads look for work for a while before they block.
    if (threads_in_driver == 0 && strstr(survey.text, "Name:\t" CLOCK_DRIVER_THREAD_NAME "\n"))
        return;
    const char state = *field("\nState:\t");
    self->total->working += state == 'R' || state == 'D';
    self->total->history = (self->total->history * 31 + (uint64_t)thread) * 31 +
                           strtoull(field("\nvoluntary_ctxt_switches:"), NULL, 10);
}

static census take_census(void) {
    census total = {0};
    for (size_t i = 0; i < survey.process_count; i++) {
        counting self = {&total, survey.processes[i], gettid()};
        char path[PATH_SIZE];
        snprintf(path, sizeof path, "/proc/%d/task", self.process);
        each_number_in(path, count_thread, &self);
        clockid_t clock;
        if (clock_getcpuclockid(self.process, &clock) == 0)
            total.processor_time += clock_real(clock);
    }
    return total;
}

// Deciding

/// Drawing always ends, so it does not try the patience, however slow it is.
static void add_strain(const census *latest) {
    const clock_time real_time = clock_real(CLOCK_MONOTONIC);
    const clock_time worked = latest->processor_time - survey.processor_time;
    const clock_time waited = (real_time - survey.real_time) / REAL_TIME_DISCOUNT;
    const clock_time strain = worked > waited ? worked : waited;
    if (survey.strain == 0 || latest->working < survey.fewest_working)
        survey.fewest_working = latest->working;
    if (threads_in_driver == clock_is_in_driver())
        survey.strain += strain < LONGEST_GAP ? strain : LONGEST_GAP;
    survey.processor_time = latest->processor_time;
    survey.real_time = real_time;
}

static void give_up_on_restless_threads(void) {
    static const char warning[] = "assay: a thread or process has worked for 3 s with no pause, so "
                                  "the clock stops waiting for it, and frames may vary\n";
    survey.restless = survey.fewest_working > 0 ? survey.fewest_working : 1;
    if (!survey.has_warned)
        survey.has_warned = write(STDERR_FILENO, warning, sizeof warning - 1) > 0;
}

/// Threads are read one by one, and work may pass from one that is yet to be read to one that has
/// been. So it takes two passes, between which none has run.
static bool is_at_rest(void) {
    choose_processes();
    const census first = take_census();
    if (first.working == 0) {
        const census second = take_census();
        if (second.working == 0 && second.history == first.history) {
            survey.restless = 0;
            return true;
        }
    }
    if (survey.restless > 0 && first.working <= survey.restless &&
        threads_in_driver == clock_is_in_driver())
        return true;
    add_strain(&first);
    if (survey.strain >= patience)
        give_up_on_restless_threads();
    return survey.strain >= patience;
}

bool clock_program_is_at_rest(void) {
    if (atomic_flag_test_and_set(&is_surveying))
        return false;
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const bool rests = is_at_rest();
    if (rests)
        survey.strain = 0;
    pthread_setcancelstate(cancellation, NULL);
    atomic_flag_clear(&is_surveying);
    return rests;
}

// Runs a check in a process of its own, and turns a crash or a hang into its failure.
#include "trial.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void run_as_child(assay_status (*check)(assay_trial *trial), assay_trial *trial) {
    // A test framework's handlers would carry on with its next test in this copy of the process.
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGSYS, SIGTRAP};
    for (size_t i = 0; i < ASSAY_COUNT(fatal); i++)
        signal(fatal[i], SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);

    const assay_status status = check(trial);
    if (status != ASSAY_OK)
        assay_trial_fail(trial, "%s",
                         trial->error && trial->error->status == status
                             ? trial->error->message
                             : assay_status_name(status));
    trial->finished = true;
    _exit(0);
}

/// Whether the pipe's only writer ended in time.
static bool closes_within(int pipe_end, uint32_t timeout_ms) {
    struct pollfd watched = {.fd = pipe_end, .events = POLLIN};
    int ready;
    do
        ready = poll(&watched, 1, (int)ASSAY_MIN(timeout_ms, INT32_MAX));
    while (ready < 0 && errno == EINTR);
    return ready != 0;
}

static void judge_early_end(assay_trial *trial, bool hung, int ending) {
    // A wild write may have reached the shared memory too.
    trial->stage[sizeof trial->stage - 1] = trial->method[sizeof trial->method - 1] = '\0';
    trial->evidence[sizeof trial->evidence - 1] = trial->scene[sizeof trial->scene - 1] = '\0';
    char where[sizeof trial->method + sizeof " in the renderer's ``"] = "";
    if (*trial->method)
        snprintf(where, sizeof where, " in the renderer's `%s`", trial->method);
    if (trial->outcome != ASSAY_CHECK_FAILED)
        trial->has_verdict = false;
    if (hung)
        assay_trial_fail(trial, "it hung%s, and was stopped after %u ms", where, trial->timeout_ms);
    else if (WIFSIGNALED(ending))
        assay_trial_fail(trial, "it crashed%s: %s", where, strsignal(WTERMSIG(ending)));
    else
        assay_trial_fail(trial, "it ended the process%s, with status %d", where,
                         WEXITSTATUS(ending));
}

void *assay_share_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

assay_status assay_trial_start(assay_status (*check)(assay_trial *trial), assay_trial *trial,
                               assay_trial_process *process, assay_error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return assay_fail(error, ASSAY_ERROR_IO, "cannot start a check: %s", strerror(errno));
    fflush(NULL); // or a renderer that calls exit() would print the caller's buffers again
    const pid_t child = fork();
    const int fork_error = errno;
    if (child == 0)
        run_as_child(check, trial);
    close(ends[1]);
    *process = (assay_trial_process){child, ends[0]};
    if (child > 0)
        return ASSAY_OK;
    close(ends[0]);
    return assay_fail(error, ASSAY_ERROR_IO, "cannot start a check: %s", strerror(fork_error));
}

void assay_trial_await(assay_trial *trial, assay_trial_process process) {
    const bool hung = !closes_within(process.pipe_end, trial->timeout_ms);
    close(process.pipe_end);
    if (hung)
        kill(process.id, SIGKILL);
    int ending = 0;
    while (waitpid(process.id, &ending, 0) < 0 && errno == EINTR)
        continue;
    if (!trial->finished)
        judge_early_end(trial, hung, ending);
}

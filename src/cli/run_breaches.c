// The ways in which a run can fall short of what its command line promises, whatever it drew.
#include "run.h"

#include <inttypes.h>
#include <sys/wait.h>

static const struct {
    const char *option;
    const char *effect, *no_effect;
} fault_words[CLI_FAULT_KINDS] = {
    [CLI_LOSE_AT_CALL] = {"lose-context-at-call", "the context was lost",
                          "the context was not lost, as the program made too few calls or had no "
                          "context left to lose"},
    [CLI_LOSE_AT_FRAME] = {"lose-context-at-frame", "the context was lost",
                           "the context was not lost, as the program did not begin that frame or "
                           "had no context left to lose"},
    [CLI_FAIL_ALLOCATION] = {"fail-allocation", "an allocation failed",
                             "the program made fewer allocations"},
};

const char *cli_fault_option(cli_fault fault) {
    return fault_words[fault].option;
}

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static bool is_of_kind(const json_t *fired, cli_fault kind) {
    const char *option = json_string_value(json_object_get(fired, "option"));
    return option && strcmp(option, cli_fault_option(kind)) == 0;
}

void cli_run_note_faults(golden_case *test, const cli_run_process *process) {
    const json_t *all = json_object_get(process->report, "faults");
    for (size_t at = 0; at < json_array_size(all); at++) {
        const json_t *fired = json_array_get(all, at);
        for (cli_fault kind = 0; kind < CLI_FAULT_KINDS; kind++)
            if (is_of_kind(fired, kind))
                golden_case_report(test, GOLDEN_PASSED, "%s at call %" PRIu64 " (--%s %" PRIu64 ")",
                                   fault_words[kind].effect, cli_number_in(fired, "call"),
                                   cli_fault_option(kind), cli_number_in(fired, "at"));
    }
}

static bool has_fired(const cli_run *run, cli_fault kind, uint64_t position) {
    for (size_t process = 0; process < run->processes.count; process++) {
        const json_t *all = json_object_get(run->processes.items[process].report, "faults");
        for (size_t at = 0; at < json_array_size(all); at++)
            if (is_of_kind(json_array_get(all, at), kind) &&
                cli_number_in(json_array_get(all, at), "at") == position)
                return true;
    }
    return false;
}

static void find_unfired_faults(const cli_run *run, assay_text *breaches) {
    for (cli_fault kind = 0; kind < CLI_FAULT_KINDS; kind++) {
        const cli_integers *asked = &run->settings->faults[kind];
        for (size_t at = 0; at < asked->count; at++)
            if (!has_fired(run, kind, (uint64_t)asked->items[at]))
                assay_text_format(breaches, "--%s %" PRId64 " never fired: %s\n",
                                  cli_fault_option(kind), asked->items[at],
                                  fault_words[kind].no_effect);
    }
}

static bool was_cut_off(const cli_run *run) {
    return run->ending.has_timed_out || run->ending.cancelling_signal;
}

static void find_bad_ending(const cli_run *run, assay_text *breaches) {
    const cli_run_ending *ending = &run->ending;
    const int status = ending->wait_status;
    if (ending->cancelling_signal)
        assay_text_format(breaches, "the run was cancelled by signal %d (%s)\n",
                          ending->cancelling_signal, strsignal(ending->cancelling_signal));
    else if (ending->has_timed_out)
        assay_text_format(breaches,
                          "the program timed out: %g s passed with no frame and no exit "
                          "(--timeout), so all of its processes were ended\n",
                          run->timeout);
    if (!ending->has_exited || ending->cancelling_signal)
        return;
    if (WIFSIGNALED(status))
        assay_text_format(breaches, "the program was killed by signal %d (%s)\n", WTERMSIG(status),
                          strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) != 0)
        assay_text_format(breaches, "the program exited with status %d\n", WEXITSTATUS(status));
}

void cli_run_find_breaches(const cli_run *run, assay_text *breaches) {
    uint64_t calls = 0, frames = 0;
    bool is_all_saved = true;
    for (size_t at = 0; at < run->processes.count; at++) {
        calls += cli_number_in(run->processes.items[at].report, "calls");
        frames += run->processes.items[at].frames;
        is_all_saved &= run->processes.items[at].report != NULL;
    }
    find_bad_ending(run, breaches);
    if (!is_all_saved)
        return;
    if (run->processes.count == 0)
        assay_text_add(breaches,
                       "the program never reached Assay: it must load libEGL.so.1 by name, "
                       "not by a full path or an RPATH, and ask it for OpenGL ES\n");
    else if (calls == 0)
        assay_text_add(breaches,
                       "the program never reached Assay with a GL call, though it loaded it\n");
    else if (frames == 0)
        assay_text_add(breaches, "no frame ended; --frame-end names the call that ends one\n");
    if (calls > 0 && !was_cut_off(run))
        find_unfired_faults(run, breaches);
}

/// By exec: the next program in it has reached the driver too, and accounts for its end.
static bool was_replaced(const cli_run *run, const cli_run_process *process) {
    const cli_run_process *next = process + 1;
    return next < run->processes.items + run->processes.count &&
           cli_number_in(next->facts, "birth") == cli_number_in(process->facts, "birth");
}

/// A script or a pipe may drop the status of a process, so each tells the driver how it leaves. One
/// that has not has crashed. That of the program itself is known from waiting for it.
static void find_bad_exit(const cli_run *run, const cli_run_process *process,
                          assay_text *breaches) {
    const uint64_t id = cli_number_in(process->facts, "id");
    const json_t *status = json_object_get(process->facts, "exit");
    if (id == (uint64_t)run->ending.program || was_cut_off(run) || was_replaced(run, process) ||
        (process->was_dismissed && !status))
        return;
    if (!status)
        assay_text_format(breaches,
                          "process %" PRIu64 " crashed or was killed after %" PRIu64
                          " frame%s: it ended without calling exit or _exit\n",
                          id, process->frames, plural(process->frames));
    else if (json_integer_value(status) != 0)
        assay_text_format(breaches, "process %" PRIu64 " exited with status %lld\n", id,
                          json_integer_value(status));
}

static void find_missing_frames(const cli_run *run, const cli_run_process *process,
                                assay_text *breaches) {
    const uint64_t frames = process->frames, asked = (uint64_t)run->settings->frames;
    if (frames < asked)
        assay_text_format(breaches,
                          "the program stopped after %" PRIu64
                          " frame%s, short of --frames %" PRIu64 "\n",
                          frames, plural(frames), asked);
    else if (frames < run->kept.frames_needed)
        assay_text_format(breaches,
                          "--keep names frame %" PRIu64 ", and the program stopped after %" PRIu64
                          " frame%s\n",
                          run->kept.frames_needed - 1, frames, plural(frames));
}

static bool has_any_frame(const cli_run *run) {
    for (size_t at = 0; at < run->processes.count; at++)
        if (run->processes.items[at].frames > 0)
            return true;
    return false;
}

/// A process that only asks what the driver offers, as a browser's probe does, promises nothing.
void cli_run_find_process_breaches(const cli_run *run, const cli_run_process *process,
                                   assay_text *breaches) {
    if (cli_number_in(process->report, "calls") == 0 && process->frames == 0)
        return;
    find_bad_exit(run, process, breaches);
    const bool has_drawn = json_is_true(json_object_get(process->facts, "has_drawn"));
    if (process->frames > 0)
        find_missing_frames(run, process, breaches);
    else if (has_drawn && has_any_frame(run) && (run->settings->golden || run->settings->frames))
        assay_text_add(breaches, "this process drew, and ended no frame; --frame-end names the "
                                 "call that ends one\n");
    if (process->frames > 0 && run->settings->fixed_time > 0 &&
        !json_is_true(json_object_get(process->facts, "has_clock")))
        assay_text_add(breaches, "the clock of --fixed-time did not reach this process; whatever "
                                 "starts it must pass LD_PRELOAD on\n");
}

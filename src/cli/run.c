// `assay run`: puts an unmodified GLES program under test.
#include "run.h"

#include "base/file.h"
#include "base/text.h"
#include "fakegl/record.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <sys/wait.h>
#include <unistd.h>

typedef cli_run_settings settings;

static assay_status refuse_finding(const char *name, size_t length, assay_error *error) {
    assay_text known = {0};
    for (int kind = 0; fakegl_finding_name(kind); kind++)
        assay_text_format(&known, "%s%s", kind ? ", " : "", fakegl_finding_name(kind));
    assay_fail(error, ASSAY_ERROR_ARGUMENT, "--allow: \"%.*s\" is not a finding; they are %s",
               (int)length, name, assay_text_string(&known));
    assay_text_free(&known);
    return ASSAY_ERROR_ARGUMENT;
}

static assay_status read_allowed(cli_words lists, uint32_t *allowed, assay_error *error) {
    for (size_t i = 0; i < lists.count; i++) {
        for (const char *name = lists.items[i]; *(name += strspn(name, ", "));) {
            const size_t length = strcspn(name, ", ");
            const int kind = cli_finding_named(name, length);
            if (kind < 0)
                return refuse_finding(name, length, error);
            *allowed |= 1u << kind;
            name += length;
        }
    }
    return ASSAY_OK;
}

static bool is_result(const char *name) {
    static const char *const patterns[] = {"frame-[0-9][0-9][0-9][0-9]*.png", "counters.jsonl",
                                           "findings.json", "run.trace"};
    for (size_t i = 0; i < ASSAY_COUNT(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

/// Removes what an earlier run left in a folder, and nothing else.
static assay_status remove_results(const char *folder, assay_error *error) {
    DIR *listing = opendir(folder);
    int failure = listing ? 0 : errno;
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (is_result(entry->d_name) && unlinkat(dirfd(listing), entry->d_name, 0) != 0)
            failure = errno;
    if (listing)
        closedir(listing);
    return failure ? assay_fail(error, ASSAY_ERROR_IO, "%s: cannot remove the last run: %s", folder,
                                strerror(failure))
                   : ASSAY_OK;
}

/// The part of `folder` that belongs to a process, counted from 1. NULL if memory ran out.
static const char *folder_of(assay_arena *strings, const char *folder, unsigned process) {
    return process == 1 ? folder : assay_arena_format(strings, "%s/process-%u", folder, process);
}

static assay_status prepare_folder(assay_arena *strings, const char *out, assay_error *error) {
    ASSAY_TRY(assay_folder_create(out, error));
    for (unsigned process = 1;; process++) {
        const char *folder = folder_of(strings, out, process);
        if (!folder)
            return assay_fail_memory(error);
        if (!assay_is_folder(folder))
            return ASSAY_OK;
        ASSAY_TRY(remove_results(folder, error));
        if (process > 1)
            rmdir(folder);
    }
}

/// Finds a bad ASSAY_ISA or ASSAY_THREADS here, where it can be told as bad usage.
static assay_status check_environment(assay_error *error) {
    fakegl_driver *driver;
    ASSAY_TRY(fakegl_driver_create(&(fakegl_driver_desc){.error = error}, &driver));
    fakegl_driver_destroy(driver);
    return ASSAY_OK;
}

static void judge_exit(golden_case *test, int wait_status) {
    if (WIFSIGNALED(wait_status))
        golden_case_report(test, GOLDEN_FAILED, "the program was killed by signal %d (%s)",
                           WTERMSIG(wait_status), strsignal(WTERMSIG(wait_status)));
    else if (WEXITSTATUS(wait_status) != 0)
        golden_case_report(test, GOLDEN_FAILED, "the program exited with status %d",
                           WEXITSTATUS(wait_status));
}

static bool has_results(assay_arena *strings, const char *folder) {
    const char *path = folder ? assay_arena_format(strings, "%s/counters.jsonl", folder) : NULL;
    return path && assay_path_exists(path);
}

/// Each process of the program that reached the driver is a case. A failure of the program's keeps
/// all of them from updating their goldens.
static assay_status judge_processes(cli_run_process *process, golden_suite *suite,
                                    assay_arena *strings, const char *program, int wait_status) {
    const settings *given = process->settings;
    for (unsigned number = 1;; number++) {
        process->folder = folder_of(strings, given->out, number);
        const bool has_reached = has_results(strings, process->folder);
        if (number > 1 && !has_reached)
            return ASSAY_OK;
        const char *name = folder_of(strings, program, number);
        const char *goldens = folder_of(strings, given->golden ? given->golden : "", number);
        const char *stem = goldens ? assay_arena_format(strings, "%s/run", goldens) : NULL;
        if (!name || !stem)
            return ASSAY_ERROR_MEMORY;
        process->test = golden_case_begin(
            suite, &(golden_case_desc){name, given->golden && has_reached ? stem : NULL,
                                       fakegl_pixel_contract_version()});
        judge_exit(process->test, wait_status);
        if (has_reached)
            cli_run_judge(process);
        else
            golden_case_report(process->test, GOLDEN_FAILED,
                               "the program never reached Assay: it must load libEGL.so.1 by name, "
                               "not by a full path or an RPATH, and ask it for OpenGL ES");
        cli_print_verdict(name, golden_case_end(process->test));
    }
}

static cli_exit judge_run(cli_run_process *process, assay_arena *strings, const char *program,
                          int wait_status) {
    const settings *given = process->settings;
    golden_suite_desc desc = cli_suite_desc("assay run", &given->reports);
    desc.update = given->update ? GOLDEN_UPDATE_ALL : GOLDEN_UPDATE_NONE;
    desc.update_hint = "the same command with --update";
    if (given->golden && !desc.report_dir)
        desc.report_dir = assay_arena_format(strings, "%s/report", given->out);
    golden_suite *suite;
    assay_error error = {0};
    if (golden_suite_create(&desc, &suite, &error) != ASSAY_OK)
        return cli_fail("%s", error.message);
    const cli_exit result =
        judge_processes(process, suite, strings, assay_path_name(program), wait_status) == ASSAY_OK
            ? cli_finish_suite(suite, &desc)
            : cli_fail("out of memory");
    golden_suite_destroy(suite);
    return result;
}

static cli_exit run(const void *parsed, cli_words command) {
    const settings *given = parsed;
    if (given->update && !given->golden)
        return cli_fail("--update needs --golden DIR, to know where the goldens go");
    cli_run_process process = {.settings = given};
    assay_arena strings = {0};
    assay_error error = {0};
    int wait_status = 0;
    const bool has_run = read_allowed(given->allow, &process.allowed, &error) == ASSAY_OK &&
                         check_environment(&error) == ASSAY_OK &&
                         prepare_folder(&strings, given->out, &error) == ASSAY_OK &&
                         cli_run_program(given, command, &wait_status, &error) == ASSAY_OK;
    const cli_exit result = has_run ? judge_run(&process, &strings, command.items[0], wait_status)
                                    : cli_fail("%s", error.message);
    assay_arena_free(&strings);
    return result;
}

static const cli_option options[] = {
    {"out", 0, CLI_TEXT, offsetof(settings, out), "DIR",
     "Save the images, counters, findings and trace here. Default: assay-run."},
    {"golden", 0, CLI_TEXT, offsetof(settings, golden), "DIR",
     "Check each frame's image and counters against the goldens here."},
    {"update", 0, CLI_FLAG, offsetof(settings, update), NULL, "Write those goldens."},
    {"frames", 0, CLI_INTEGER, offsetof(settings, frames), "N", "Stop the program after N frames.",
     .minimum = 1},
    {"frame-end", 0, CLI_CHOICE, offsetof(settings, frame_end), "swap|finish|readback",
     "The call that ends a frame: eglSwapBuffers (the default), glFinish or glReadPixels."},
    {"fixed-time", 0, CLI_REAL, offsetof(settings, fixed_time), "HZ",
     "Give the program a clock that moves only by 1/HZ a frame, and by its sleeps.",
     .minimum = 0.001, .maximum = 1e6},
    {"strict", 0, CLI_FLAG, offsetof(settings, strict), NULL, "Make notes errors."},
    {"allow", 0, CLI_LIST, offsetof(settings, allow), "FINDING,...",
     "Report these findings without failing."},
    {"fence-delay", 0, CLI_INTEGER, offsetof(settings, fence_delay), "FRAMES",
     "How long the GPU's work stays in flight. Default: 2.", .maximum = FAKEGL_MAX_FENCE_DELAY},
    {"lose-context-at-call", 0, CLI_INTEGER, offsetof(settings, lose_at_call), "N",
     "Lose the context just before GL call N; they count from 1.", .minimum = 1},
    {"lose-context-at-frame", 0, CLI_INTEGER, offsetof(settings, lose_at_frame), "N",
     "Lose it as frame N begins; they count from 0."},
    {"fail-allocation", 0, CLI_INTEGER, offsetof(settings, fail_allocation), "N",
     "Make the Nth allocation of storage give GL_OUT_OF_MEMORY.", .minimum = 1},
    {"minimum-limits", 0, CLI_FLAG, offsetof(settings, minimum_limits), NULL,
     "Lower the limits to the least that OpenGL ES 3.0 allows."},
    CLI_REPORT_OPTIONS(settings),
    {0},
};

const cli_command cli_run_command = {
    .name = "run",
    .summary = "Run any OpenGL ES program on the fake GPU, and check it.",
    .description = "The program runs unmodified, on Assay's libEGL and libGLESv2, and needs no "
                   "display. The run fails if a frame differs from its golden, if there is an "
                   "error among the findings, if the program fails, or if it never reaches Assay.",
    .operands = "-- PROGRAM [ARG...]",
    .min_operands = 1,
    .max_operands = CLI_ANY_NUMBER,
    .operands_end_options = true,
    .options = options,
    .examples =
        (const cli_example[]){
            {"assay run --frames 10 -- ./game",
             "Save ten frames, and see what the game does wrong."},
            {"assay run --frames 10 --fixed-time 60 --golden goldens --update -- ./game",
             "Store them as goldens. Without --update, check them."},
            {"assay run --frames 10 --lose-context-at-frame 5 -- ./game",
             "See whether it survives a lost context."},
            {0}},
    .settings_size = sizeof(settings),
    .defaults = &(const settings){.out = "assay-run",
                                  .fence_delay = FAKEGL_DEFAULT_FENCE_DELAY,
                                  .lose_at_frame = -1},
    .run = run,
};

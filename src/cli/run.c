// `assay run`: puts an unmodified GLES program under test.
#include "run.h"

#include "base/file.h"
#include "formats/spool.h"
#include "profile.h"
#include "run_folder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

typedef cli_run_settings settings;

/// In seconds. At a terminal there is none: someone is there, perhaps in a debugger.
static const double default_timeout = 600;

/// Finds a bad ASSAY_ISA or ASSAY_THREADS here, where it can be told as bad usage.
static assay_status check_environment(assay_error *error) {
    fakegl_driver *driver;
    ASSAY_TRY(fakegl_driver_create(&(fakegl_driver_desc){.error = error}, &driver));
    fakegl_driver_destroy(driver);
    return ASSAY_OK;
}

/// The command line decides, then the goldens, and only then the environment.
static assay_status choose_profile(cli_run *run, assay_error *error) {
    const char *name = run->settings->profile;
    if (!name)
        ASSAY_TRY(cli_run_goldens_profile(&run->goldens, &name, error));
    return fakegl_profile_resolve(name ? name : getenv(FAKEGL_PROFILE_VARIABLE),
                                  run->settings->minimum_limits, &run->profile, error);
}

static assay_status read_settings(cli_run *run, assay_error *error) {
    const settings *given = run->settings;
    if (given->update && !given->golden)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "--update needs --golden DIR, to know where the goldens go");
    ASSAY_TRY(cli_run_read_allowed(run, error));
    ASSAY_TRY(cli_kept_read(given->keep, &run->kept, error));
    if (given->frames > 0 && run->kept.frames_needed > (uint64_t)given->frames)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "--keep names frame %" PRIu64 ", and the last of --frames %" PRId64
                          " is frame %" PRId64,
                          run->kept.frames_needed - 1, given->frames, given->frames - 1);
    run->timeout = given->timeout >= 0    ? given->timeout
                   : isatty(STDIN_FILENO) ? 0
                                          : default_timeout;
    ASSAY_TRY(cli_run_goldens_find(&run->strings, given->golden, &run->goldens, error));
    if (given->update)
        run->goldens.is_one_sequence = false;
    ASSAY_TRY(choose_profile(run, error));
    return check_environment(error);
}

static golden_suite_desc describe_suite(cli_run *run) {
    const settings *given = run->settings;
    golden_suite_desc desc = cli_suite_desc("assay run", &given->reports);
    desc.update = given->update ? GOLDEN_UPDATE_ALL : GOLDEN_UPDATE_NONE;
    desc.update_hint = "the same command with --update";
    if (given->golden && !desc.report_dir && run->out)
        desc.report_dir = assay_arena_format(&run->strings, "%s/report", run->out);
    return desc;
}

/// A process that has died may have left its latest frame unsaved.
static assay_status rescue_frames(cli_run *run, assay_error *error) {
    for (size_t at = 0; at < run->processes.count; at++) {
        const cli_run_process *process = &run->processes.items[at];
        for (size_t surface = 0; surface < process->surface_count; surface++)
            ASSAY_TRY(
                assay_spool_rescue(process->surfaces[surface].folder, run->goldens.twins, error));
    }
    return cli_run_folder_sweep(&run->strings, run->out, error);
}

static assay_status carry_out(cli_run *run, cli_words command, assay_error *error) {
    ASSAY_TRY(read_settings(run, error));
    ASSAY_TRY(cli_run_folder_clear(&run->strings, run->out, error));
    ASSAY_TRY(cli_run_program(run, command, error));
    run->cancelled_at = cli_seconds();
    ASSAY_TRY(cli_run_results_read(&run->strings, run->out, &run->processes, error));
    ASSAY_TRY(rescue_frames(run, error));
    if (!run->goldens.is_one_sequence)
        cli_run_results_sort(&run->processes);
    return cli_run_judge(run, error);
}

/// The suite is made whatever else goes wrong, so that no report of an earlier run stands for this.
static cli_exit give_verdict(cli_run *run, cli_words command) {
    assay_error error = {0}, suite_error = {0};
    const assay_status taken =
        cli_run_folder_take(&run->strings, run->settings->out, &run->out, &error);
    golden_suite_desc desc = describe_suite(run);
    if (golden_suite_create(&desc, &run->suite, &suite_error) != ASSAY_OK)
        return cli_fail("%s", suite_error.message);
    return taken == ASSAY_OK && carry_out(run, command, &error) == ASSAY_OK
               ? cli_finish_suite(run->suite, &desc)
               : cli_abandon_suite(run->suite, error.message);
}

static cli_exit run_command(const void *parsed, cli_words command) {
    const settings *given = parsed;
    cli_run run = {given, .name = given->name ? given->name : assay_path_name(command.items[0])};
    const cli_exit result = give_verdict(&run, command);
    golden_suite_destroy(run.suite);
    cli_run_results_free(&run.processes);
    ASSAY_ARRAY_FREE(&run.goldens.parts);
    ASSAY_ARRAY_FREE(&run.allowed);
    ASSAY_ARRAY_FREE(&run.kept.ranges);
    assay_arena_free(&run.strings);
    return result;
}

static const cli_option options[] = {
    {"name", 0, CLI_TEXT, offsetof(settings, name), "NAME",
     "The case's name in reports. Default: the program's."},
    {"out", 0, CLI_TEXT, offsetof(settings, out), "DIR",
     "Save the images, counters, findings and trace here. Default: assay-run. While another run is "
     "using it, a folder inside it is taken."},
    {"golden", 0, CLI_TEXT, offsetof(settings, golden), "DIR",
     "Check each frame's image and counters against the goldens here."},
    {"update", 0, CLI_FLAG, offsetof(settings, update), NULL, "Write those goldens."},
    {"frames", 0, CLI_INTEGER, offsetof(settings, frames), "N",
     "Stop the program after N frames of each surface. It fails if it draws fewer.", .minimum = 1},
    {"keep", 0, CLI_LIST, offsetof(settings, keep), "all|last|N,A-B",
     "The frames that are saved and checked; they count from 0. Default: all."},
    {"timeout", 0, CLI_REAL, offsetof(settings, timeout), "SECONDS",
     "Fail, and end all of the program's processes, when so long passes with no frame and no exit. "
     "0 is never. Default: 600, or never at a terminal.",
     .maximum = 1e9},
    {"frame-end", 0, CLI_CHOICE, offsetof(settings, frame_end), "swap|finish|readback",
     "The call that ends a frame: eglSwapBuffers (the default), glFinish or glReadPixels."},
    {"fixed-time", 0, CLI_REAL, offsetof(settings, fixed_time), "HZ",
     "Give the program a clock that moves only by 1/HZ a frame and while it waits, and pin its "
     "time zone and random seeds.",
     .minimum = 0.001, .maximum = 1e6},
    {"strict", 0, CLI_FLAG, offsetof(settings, strict), NULL, "Make notes errors."},
    {"allow", 0, CLI_LIST, offsetof(settings, allow), "FINDING[:FUNCTION][@LIBRARY]",
     "Report these findings without failing: all of the kind, or only those in one GL function or "
     "from one library. Give several, parted by commas."},
    {"fence-delay", 0, CLI_INTEGER, offsetof(settings, fence_delay), "FRAMES",
     "How long the GPU's work stays in flight. Default: 2.", .maximum = FAKEGL_MAX_FENCE_DELAY},
    {"lose-context-at-call", 0, CLI_INTEGERS, offsetof(settings, faults[CLI_LOSE_AT_CALL]), "N",
     "Lose the context just before GL call N; they count from 1. May be repeated.", .minimum = 1},
    {"lose-context-at-frame", 0, CLI_INTEGERS, offsetof(settings, faults[CLI_LOSE_AT_FRAME]), "N",
     "Lose it as frame N begins; they count from 0. May be repeated."},
    {"fail-allocation", 0, CLI_INTEGERS, offsetof(settings, faults[CLI_FAIL_ALLOCATION]), "N",
     "Make the Nth allocation of storage give GL_OUT_OF_MEMORY. May be repeated.", .minimum = 1},
    CLI_PROFILE_OPTION(settings, profile, "that of the goldens, or else the newest"),
    {"minimum-limits", 0, CLI_FLAG, offsetof(settings, minimum_limits), NULL,
     "Offer the profile with the lowest limits that OpenGL ES 3.0 allows."},
    CLI_REPORT_OPTIONS(settings),
    {0},
};

const cli_command cli_run_command = {
    .name = "run",
    .summary = "Run any OpenGL ES program on the fake GPU, and check it.",
    .description =
        "The program runs unmodified, on Assay's libEGL and libGLESv2, and needs no "
        "display. The run fails if a frame differs from its golden, if there is an "
        "error among the findings, if a process of the program fails or hangs, or if anything that "
        "the goldens or the options promise was not drawn: a process, a surface, a frame, a fault.",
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
                                  .timeout = -1},
    .run = run_command,
};

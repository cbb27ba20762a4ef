// Starting a program under `assay run`: its environment leads it to the drop-in libraries, and
// tells them what to do (see fakegl/driver/session).
#include "run.h"

#include "base/file.h"
#include "base/text.h"
#include "formats/json_file.h"
#include "run_folder.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#define EXIT_LIBRARY "libassay-exit.so"

/// Sets a variable to `value`, which it frees, and which is NULL if memory ran out.
static assay_status set_variable(const char *name, char *value, assay_error *error) {
    const bool is_set = value && setenv(name, value, true) == 0;
    assay_free(value);
    return is_set ? ASSAY_OK : assay_fail_memory(error);
}

/// The value of a list variable with `first` put in front.
static char *prepend(const char *name, const char *first) {
    const char *rest = getenv(name);
    return rest && *rest ? assay_format("%s:%s", first, rest) : assay_copy_string(first);
}

/// LD_PRELOAD cannot hold a path with a space. A bare name is found only for as long as the program
/// keeps LD_LIBRARY_PATH, so it is the second choice.
static assay_status preload_exit_library(const char *library_folder, assay_error *error) {
    char path[PATH_MAX + sizeof "/assay/run/" EXIT_LIBRARY];
    snprintf(path, sizeof path, "%s/assay/run/" EXIT_LIBRARY, library_folder);
    // AddressSanitizer, in a program built with it, would otherwise insist on being loaded first.
    ASSAY_TRY(
        set_variable("ASAN_OPTIONS", prepend("ASAN_OPTIONS", "verify_asan_link_order=0"), error));
    return set_variable("LD_PRELOAD",
                        prepend("LD_PRELOAD", strchr(path, ' ') ? EXIT_LIBRARY : path), error);
}

/// The drop-ins are in `assay/` beside the driver's library, wherever that has been installed.
static assay_status lead_to_drop_ins(assay_error *error) {
    Dl_info driver;
    char library[PATH_MAX], folders[2 * PATH_MAX + sizeof "/assay:/assay/run"];
    if (!dladdr((void *)fakegl_get_proc_address("glFinish"), &driver) ||
        !realpath(driver.dli_fname, library))
        return assay_fail(error, ASSAY_ERROR_NOT_FOUND, "cannot tell where Assay is installed");
    *strrchr(library, '/') = '\0';
    if (strpbrk(library, ":;"))
        return assay_fail(error, ASSAY_ERROR_UNSUPPORTED,
                          "%s: the dynamic linker cannot search a path with ':' or ';'", library);

    static const char *const needed[] = {"libEGL.so.1",           "libEGL.so",
                                         "libGLESv2.so.2",        "libGLESv2.so",
                                         "run/libassay-clock.so", ("run/" EXIT_LIBRARY)};
    for (size_t i = 0; i < ASSAY_COUNT(needed); i++) {
        snprintf(folders, sizeof folders, "%s/assay/%s", library, needed[i]);
        if (!assay_path_exists(folders))
            return assay_fail(error, ASSAY_ERROR_NOT_FOUND,
                              "%s is missing, so the program could fall back to the system's "
                              "driver; install Assay again",
                              folders);
    }
    ASSAY_TRY(preload_exit_library(library, error));
    snprintf(folders, sizeof folders, "%s/assay:%s/assay/run", library, library);
    return set_variable("LD_LIBRARY_PATH", prepend("LD_LIBRARY_PATH", folders), error);
}

static json_t *describe_kept(const cli_kept *kept) {
    json_t *ranges = json_array();
    bool is_whole = true;
    for (size_t i = 0; i < kept->ranges.count; i++)
        is_whole &= !json_array_append_new(
            ranges, json_pack("[II]", (json_int_t)kept->ranges.items[i].first,
                              (json_int_t)kept->ranges.items[i].last));
    if (is_whole)
        return json_pack("{sb sb so}", "all", kept->all, "last", kept->last, "ranges", ranges);
    json_decref(ranges);
    return NULL;
}

static json_t *describe_faults(const cli_run_settings *settings) {
    json_t *faults = json_array();
    bool is_whole = true;
    for (cli_fault kind = 0; kind < CLI_FAULT_KINDS; kind++)
        for (size_t i = 0; i < settings->faults[kind].count; i++)
            is_whole &= !json_array_append_new(
                faults, json_pack("{ss sI}", "option", cli_fault_option(kind), "at",
                                  (json_int_t)settings->faults[kind].items[i]));
    if (is_whole)
        return faults;
    json_decref(faults);
    return NULL;
}

static json_t *describe_twins(const char *const *twins) {
    json_t *list = json_array();
    for (; *twins; twins++) // One that cannot be passed on only has its frames encoded.
        json_array_append_new(list, json_string(*twins));
    return list;
}

static assay_status pass_options(const cli_run *run, assay_error *error) {
    const cli_run_settings *settings = run->settings;
    char out[PATH_MAX]; // Absolute, for a program that changes its folder.
    if (!realpath(run->out, out) || access(out, W_OK) != 0)
        return assay_fail(error, ASSAY_ERROR_IO, "%s: cannot write there: %s", run->out,
                          strerror(errno));
    ASSAY_TRY(
        set_variable("ASSAY_RUN_DISMISSALS", assay_format("%s/" CLI_RUN_DISMISSALS, out), error));
    const json_int_t delay = settings->fence_delay ? settings->fence_delay : FAKEGL_NO_FENCE_DELAY;
    json_t *options = json_pack(
        "{ss sI so so si ss si sI sb sb sI so}", "out", out, "frames", (json_int_t)settings->frames,
        "keep", describe_kept(&run->kept), "faults", describe_faults(settings), "strict",
        settings->strict, "profile", run->profile, "frame_end", settings->frame_end, "fence_delay",
        delay, "update", settings->update, "one_sequence", run->goldens.is_one_sequence, "surfaces",
        (json_int_t)run->goldens.last_surface, "twins", describe_twins(run->goldens.twins));
    if (!options)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "%s: the path is not UTF-8", out);
    char *text = json_dumps(options, JSON_COMPACT);
    json_decref(options);
    return set_variable("ASSAY_RUN", text, error);
}

static assay_status preload_clock(double hertz, assay_error *error) {
    ASSAY_TRY(set_variable("ASSAY_CLOCK_MILLIHERTZ", assay_format("%.0f", hertz * 1000), error));
    ASSAY_TRY(set_variable("TZ", assay_copy_string("UTC"), error));
    // Qt would take its seeds from the processor, which no library can stand in for.
    if (setenv("QT_HASH_SEED", "0", false) != 0 ||
        setenv("QT_NO_CPU_FEATURE", "rdrnd rdseed", false) != 0)
        return assay_fail_memory(error);
    return set_variable("LD_PRELOAD", prepend("LD_PRELOAD", "libassay-clock.so"), error);
}

assay_status cli_run_program(cli_run *run, cli_words command, assay_error *error) {
    ASSAY_TRY(lead_to_drop_ins(error));
    ASSAY_TRY(pass_options(run, error));
    // For the calls of EGL that come before there is a driver.
    ASSAY_TRY(set_variable(FAKEGL_PROFILE_VARIABLE, assay_copy_string(run->profile), error));
    if (run->settings->fixed_time > 0)
        ASSAY_TRY(preload_clock(run->settings->fixed_time, error));
    return cli_run_keep(command, run->out, run->timeout, &run->ending, error);
}

// Starting a program under `assay run`: its environment leads it to the drop-in libraries, and
// tells them what to do (see fakegl/driver/session.c).
#include "run.h"

#include "base/file.h"
#include "base/text.h"
#include "formats/json_file.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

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

    static const char *const needed[] = {"libEGL.so.1", "libEGL.so", "libGLESv2.so.2",
                                         "libGLESv2.so", "run/libassay-clock.so"};
    for (size_t i = 0; i < ASSAY_COUNT(needed); i++) {
        snprintf(folders, sizeof folders, "%s/assay/%s", library, needed[i]);
        if (!assay_path_exists(folders))
            return assay_fail(error, ASSAY_ERROR_NOT_FOUND,
                              "%s is missing, so the program could fall back to the system's "
                              "driver; install Assay again",
                              folders);
    }
    snprintf(folders, sizeof folders, "%s/assay:%s/assay/run", library, library);
    return set_variable("LD_LIBRARY_PATH", prepend("LD_LIBRARY_PATH", folders), error);
}

static assay_status pass_options(const cli_run_settings *settings, assay_error *error) {
    char out[PATH_MAX]; // Absolute, for a program that changes its folder.
    if (!realpath(settings->out, out) || access(out, W_OK) != 0)
        return assay_fail(error, ASSAY_ERROR_IO, "%s: cannot write there: %s", settings->out,
                          strerror(errno));
    const json_int_t lose_at_call = settings->lose_at_frame == 0 ? 1 : settings->lose_at_call;
    const json_int_t delay = settings->fence_delay ? settings->fence_delay : FAKEGL_NO_FENCE_DELAY;
    json_t *options = json_pack(
        "{ss sI si si si sI sI sI sI}", "out", out, "frames", (json_int_t)settings->frames,
        "strict", settings->strict, "minimum_limits", settings->minimum_limits, "frame_end",
        settings->frame_end, "fence_delay", delay, "lose_at_call", lose_at_call, "lose_at_frame",
        (json_int_t)ASSAY_MAX(settings->lose_at_frame, 0), "fail_allocation",
        (json_int_t)settings->fail_allocation);
    if (!options)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "%s: the path is not UTF-8", out);
    char *text = json_dumps(options, JSON_COMPACT);
    json_decref(options);
    return set_variable("ASSAY_RUN", text, error);
}

static assay_status preload_clock(double hertz, assay_error *error) {
    ASSAY_TRY(set_variable("ASSAY_CLOCK_MILLIHERTZ", assay_format("%.0f", hertz * 1000), error));
    // AddressSanitizer, in a program built with it, would otherwise insist on being loaded first.
    ASSAY_TRY(
        set_variable("ASAN_OPTIONS", prepend("ASAN_OPTIONS", "verify_asan_link_order=0"), error));
    return set_variable("LD_PRELOAD", prepend("LD_PRELOAD", "libassay-clock.so"), error);
}

assay_status cli_run_program(const cli_run_settings *settings, cli_words command, int *wait_status,
                             assay_error *error) {
    ASSAY_TRY(lead_to_drop_ins(error));
    ASSAY_TRY(pass_options(settings, error));
    if (settings->fixed_time > 0)
        ASSAY_TRY(preload_clock(settings->fixed_time, error));

    pid_t child;
    fflush(NULL);
    const int failure =
        posix_spawnp(&child, command.items[0], NULL, NULL, (char *const *)command.items, environ);
    if (failure)
        return assay_fail(error, ASSAY_ERROR_NOT_FOUND, "cannot run %s: %s", command.items[0],
                          strerror(failure));
    while (waitpid(child, wait_status, 0) < 0)
        if (errno != EINTR)
            return assay_fail(error, ASSAY_ERROR_IO, "cannot wait for %s: %s", command.items[0],
                              strerror(errno));
    return ASSAY_OK;
}

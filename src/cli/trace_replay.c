// `assay trace replay`: a trace's images.
#include "trace.h"

#include "base/file.h"
#include "base/text.h"
#include "formats/image.h"
#include "review.h"
#include "run_folder.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

typedef enum driver_choice {
    DRIVER_FAKE,
    DRIVER_SYSTEM
} driver_choice;

typedef struct settings {
    const char *out;
    int64_t frame; ///< -1 if it was not given.
    driver_choice driver;
} settings;

static const settings defaults = {.out = "assay-replay", .frame = -1};

typedef struct replay_run {
    const settings *given;
    assay_error error;
    uint64_t frames, images;
    uint64_t frame; ///< The one being saved.
    bool counters_differ;
} replay_run;

static void compare_counters(replay_run *run, const fakegl_frame *frame) {
    for (size_t i = 0; fakegl_counter_name(i); i++) {
        const uint64_t recorded = fakegl_counter_value(&frame->recorded, i);
        const uint64_t counted = fakegl_counter_value(&frame->counters, i);
        if (recorded != counted)
            printf("frame %" PRIu64 ": %s was %" PRIu64 " when recorded, and is %" PRIu64 "\n",
                   frame->index, fakegl_counter_name(i), recorded, counted);
        run->counters_differ |= recorded != counted;
    }
}

static assay_status save_image(void *user, const char *name, const assay_image *image,
                               assay_texels texels) {
    replay_run *run = user;
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/frame-%04" PRIu64 "%s%s.png", run->given->out, run->frame,
                 *name ? "." : "", name) >= PATH_MAX)
        return assay_fail(&run->error, ASSAY_ERROR_IO, "%s: the path is too long", run->given->out);
    ASSAY_TRY(golden_file_claim(path, GOLDEN_FILE_IMAGE, NULL, &run->error));
    assay_bytes png;
    ASSAY_TRY(assay_png_encode(image, texels, &png, &run->error));
    const assay_status status = assay_file_write(path, png.items, png.count, &run->error);
    ASSAY_ARRAY_FREE(&png);
    run->images += status == ASSAY_OK;
    return status;
}

/// An image of an earlier replay must not stand in for one that this replay lacks.
static assay_status remove_earlier_images(replay_run *run) {
    DIR *listing = opendir(run->given->out);
    if (!listing)
        return ASSAY_OK;
    const int64_t only = run->given->frame;
    assay_status status = ASSAY_OK;
    for (const struct dirent *entry; status == ASSAY_OK && (entry = readdir(listing));) {
        char path[PATH_MAX];
        if (fnmatch(CLI_RUN_FRAME_PATTERN, entry->d_name, FNM_EXTMATCH) == 0 &&
            (only < 0 || strtoll(entry->d_name + strlen("frame-"), NULL, 10) == only) &&
            snprintf(path, sizeof path, "%s/%s", run->given->out, entry->d_name) < PATH_MAX &&
            golden_file_is_ours(path, GOLDEN_FILE_IMAGE))
            status = golden_file_remove(path, GOLDEN_FILE_IMAGE, NULL, &run->error);
    }
    closedir(listing);
    return status;
}

static assay_status save_frame(void *user, const fakegl_frame *frame) {
    replay_run *run = user;
    if (run->frames++ == 0)
        ASSAY_TRY(remove_earlier_images(run));
    compare_counters(run, frame);
    run->frame = frame->index;
    return fakegl_frame_images(frame, save_image, run);
}

/// The library stays loaded: drivers do not all survive being unloaded.
static assay_status load_system_driver(fakegl_replay_desc *desc) {
    void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    desc->get_proc_address =
        library ? (fakegl_proc(*)(const char *))dlsym(library, "eglGetProcAddress") : NULL;
    return desc->get_proc_address ? ASSAY_OK
                                  : assay_fail(desc->error, ASSAY_ERROR_DEVICE,
                                               "cannot load the system's driver: %s", dlerror());
}

static assay_status replay_frames(replay_run *run, const char *path) {
    const int64_t only = run->given->frame;
    fakegl_replay_desc desc = {.error = &run->error,
                               .path = path,
                               .first_frame = (uint64_t)ASSAY_MAX(only, 0),
                               .frame_count = only >= 0,
                               .on_frame = save_frame,
                               .user = run};
    fakegl_trace *trace;
    ASSAY_TRY(cli_trace_open(path, &trace, &run->error));
    fakegl_trace_close(trace);
    if (run->given->driver == DRIVER_SYSTEM)
        ASSAY_TRY(load_system_driver(&desc));
    ASSAY_TRY(fakegl_trace_replay(&desc));
    if (run->frames == 0)
        return cli_trace_lacks_frame(path, desc.first_frame, &run->error);
    return ASSAY_OK;
}

static cli_exit replay(const void *parsed, cli_words paths) {
    replay_run run = {.given = parsed};
    const assay_status status = replay_frames(&run, paths.items[0]);
    if (run.frames > 0)
        printf("%" PRIu64 " image%s written to %s\n", run.images, run.images == 1 ? "" : "s",
               run.given->out);
    return status == ASSAY_OK && run.counters_differ ? CLI_EXIT_FINDING
                                                     : cli_trace_exit(status, &run.error);
}

const cli_command cli_trace_replay_command = {
    .name = "replay",
    .summary = "Make the calls again, and save each frame as a PNG.",
    .description = "The exit status is 1 if a frame's counters are not those that were recorded.",
    .operands = "TRACE",
    .min_operands = 1,
    .max_operands = 1,
    .options = (const cli_option[]){{"out", 'o', CLI_TEXT, offsetof(settings, out), "DIR",
                                     "Where the images go. Default: assay-replay."},
                                    {"frame", 0, CLI_INTEGER, offsetof(settings, frame), "N",
                                     "Save only this frame."},
                                    {"gl", 0, CLI_CHOICE, offsetof(settings, driver), "fake|system",
                                     "The driver that draws."},
                                    {0}},
    .examples =
        (const cli_example[]){{"assay trace replay assay-run/run.trace --gl system -o theirs",
                               "Get a second opinion from the machine's own driver."},
                              {0}},
    .settings_size = sizeof(settings),
    .defaults = &defaults,
    .run = replay,
};

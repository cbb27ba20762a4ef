// `assay trace replay` and `assay trace pixel`: a trace's images, and the history of one pixel.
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

/// Counts the whole frames of a trace, also of one that then fails to read.
static assay_status count_frames(const char *path, uint64_t *frames, assay_error *error) {
    fakegl_trace *trace;
    fakegl_trace_item item;
    assay_status status;
    ASSAY_TRY(cli_trace_open(path, &trace, error));
    do
        status = fakegl_trace_next(trace, &item);
    while (status == ASSAY_OK && item.kind != FAKEGL_TRACE_END);
    *frames = item.frame;
    fakegl_trace_close(trace);
    return status;
}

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

typedef struct pixel_run {
    uint32_t x, y;
    assay_error error;
    uint64_t latest_call; ///< 0 until the first touch.
} pixel_run;

/// As #rrggbbaa if that is exact, as it is for an 8-bit target, or else as four numbers.
static void print_color(const float color[4]) {
    uint32_t bytes = 0;
    bool is_exact = true;
    for (int channel = 0; channel < 4; channel++) {
        const float scaled = color[channel] * UINT8_MAX;
        const uint32_t byte = (uint32_t)(ASSAY_CLAMP(scaled, 0, UINT8_MAX) + 0.5f);
        const float off_by = scaled - (float)byte;
        is_exact &= off_by > -1e-3f && off_by < 1e-3f;
        bytes = bytes << 8 | byte;
    }
    if (is_exact)
        printf("#%08" PRIx32, bytes);
    else
        printf("(%g, %g, %g, %g)", color[0], color[1], color[2], color[3]);
}

static void print_touch(void *user, const fakegl_touch *touch) {
    pixel_run *run = user;
    if (touch->call != run->latest_call) {
        printf("call %" PRIu64 ": %s into %s\n", touch->call, touch->function, touch->target);
        if (*touch->groups)
            printf("    in %s\n", touch->groups);
        if (*touch->objects)
            printf("    with %s\n", touch->objects);
    }
    run->latest_call = touch->call;
    printf("    ");
    if (*touch->objects)
        printf("instance %" PRIu32 ", primitive %" PRIu32 ": ", touch->instance, touch->primitive);
    printf("%s", fakegl_outcome_name(touch->outcome));
    if (touch->written) {
        printf(", ");
        print_color(touch->before);
        printf(" -> ");
        print_color(touch->after);
    }
    printf("\n");
}

static assay_status print_result(void *user, const fakegl_frame *frame) {
    pixel_run *run = user;
    if (frame->pixels && (run->x >= frame->width || run->y >= frame->height))
        return assay_fail(&run->error, ASSAY_ERROR_ARGUMENT,
                          "pixel %u %u is outside frame %" PRIu64 ", which is %ux%u", run->x,
                          run->y, frame->index, frame->width, frame->height);
    if (!run->latest_call)
        printf("nothing touched the pixel\n");
    if (frame->pixels) {
        const uint8_t *pixel = frame->pixels + ((size_t)run->y * frame->width + run->x) * 4;
        printf("pixel %u %u ends frame %" PRIu64 " as #%02x%02x%02x%02x\n", run->x, run->y,
               frame->index, pixel[0], pixel[1], pixel[2], pixel[3]);
    }
    return ASSAY_OK;
}

static assay_status tell_history(pixel_run *run, const char *path, int64_t asked) {
    uint64_t frames = 0;
    const assay_status status = count_frames(path, &frames, &run->error);
    const uint64_t frame = asked >= 0 ? (uint64_t)asked : ASSAY_MAX(frames, 1) - 1;
    if (status != ASSAY_OK && (asked < 0 || frame >= frames))
        return status;
    if (frame >= frames)
        return cli_trace_lacks_frame(path, frame, &run->error);
    return fakegl_trace_replay(&(fakegl_replay_desc){.error = &run->error,
                                                     .path = path,
                                                     .first_frame = frame,
                                                     .frame_count = 1,
                                                     .on_frame = print_result,
                                                     .on_touch = print_touch,
                                                     .watched = {run->x, run->y, 1, 1},
                                                     .user = run});
}

static cli_exit pixel(const void *parsed, cli_words words) {
    pixel_run run = {0};
    // The trace may come first or last.
    const bool is_last = cli_read_numbers(words.items[0], '\0', &run.x, 1);
    const char **numbers = words.items + !is_last;
    if (!cli_read_numbers(numbers[0], '\0', &run.x, 1) ||
        !cli_read_numbers(numbers[1], '\0', &run.y, 1))
        return cli_fail("X and Y must be whole numbers, not \"%s\" and \"%s\"", numbers[0],
                        numbers[1]);
    const char *path = words.items[is_last ? 2 : 0];
    return cli_trace_exit(tell_history(&run, path, ((const settings *)parsed)->frame), &run.error);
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

const cli_command cli_trace_pixel_command = {
    .name = "pixel",
    .summary = "Show each draw that touched a pixel, and what came of it.",
    .description = "X and Y count from the top left of the saved image. Calls that draw to other "
                   "targets are shown too, where they touch the same position.",
    .operands = "TRACE X Y",
    .min_operands = 3,
    .max_operands = 3,
    .options = (const cli_option[]){{"frame", 0, CLI_INTEGER, offsetof(settings, frame), "N",
                                     "The frame. Default: the last."},
                                    {0}},
    .examples = (const cli_example[]){{"assay trace pixel assay-run/run.trace 120 45 --frame 3",
                                       "See why a pixel has its colour."},
                                      {0}},
    .settings_size = sizeof(settings),
    .defaults = &defaults,
    .run = pixel,
};

// `assay trace pixel`: the history of one pixel, and of the texels that it was made from. Each
// texel that is followed takes one more replay, which watches that texel.
#include "trace.h"

#include "base/memory.h"
#include "review.h"

#include <inttypes.h>

enum {
    MOST_FOLLOWED = 32,
    MOST_SHOWN_READS = 4, ///< of one texture by one fragment
    INDENT = 4,
};

typedef struct settings {
    int64_t frame; ///< -1 if it was not given.
} settings;

static const settings defaults = {.frame = -1};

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

typedef struct pixel_run {
    const char *path;
    uint32_t x, y;
    assay_error error;
    ASSAY_ARRAY(fakegl_texel_read) followed;
} pixel_run;

/// A touch, with all that it points to.
typedef ASSAY_ARRAY(fakegl_touch) touch_list;

/// What one replay has seen.
typedef struct history {
    pixel_run *run;
    touch_list touches;
    assay_arena memory;
    bool is_out_of_memory;
    fakegl_frame frame; ///< without its pixels
    uint8_t result[4];
} history;

static void *keep(history *self, const void *data, size_t size) {
    void *copy = assay_arena_allocate(&self->memory, size + 1, 1);
    self->is_out_of_memory |= !copy;
    return copy && size ? memcpy(copy, data, size) : copy;
}

static const char *keep_text(history *self, const char *text) {
    return keep(self, text, strlen(text));
}

static void keep_touch(void *user, const fakegl_touch *given) {
    history *self = user;
    fakegl_touch touch = *given;
    const char **texts[] = {&touch.groups, &touch.target, &touch.objects, &touch.caller};
    for (size_t at = 0; at < ASSAY_COUNT(texts); at++)
        *texts[at] = keep_text(self, *texts[at]);
    touch.images = keep(self, touch.images, touch.image_count * sizeof *touch.images);
    fakegl_texel_read *reads = keep(self, touch.reads, touch.read_count * sizeof *reads);
    for (size_t at = 0; reads && at < touch.read_count; at++) {
        reads[at].sampler = keep_text(self, reads[at].sampler);
        reads[at].source = keep_text(self, reads[at].source);
    }
    touch.reads = reads;
    self->is_out_of_memory |= !ASSAY_PUSH(&self->touches, touch);
}

static assay_status keep_frame(void *user, const fakegl_frame *frame) {
    history *self = user;
    const pixel_run *run = self->run;
    self->frame = *frame;
    if (frame->pixels && run->x < frame->width && run->y < frame->height)
        memcpy(self->result, frame->pixels + ((size_t)run->y * frame->width + run->x) * 4, 4);
    return ASSAY_OK;
}

/// Free the history even on failure.
static assay_status watch(history *self, uint64_t frame, uint32_t x, uint32_t y) {
    pixel_run *run = self->run;
    ASSAY_TRY(fakegl_trace_replay(&(fakegl_replay_desc){.error = &run->error,
                                                        .path = run->path,
                                                        .first_frame = frame,
                                                        .frame_count = 1,
                                                        .on_frame = keep_frame,
                                                        .on_touch = keep_touch,
                                                        .watched = {x, y, 1, 1},
                                                        .user = self,
                                                        .keep_draws = true}));
    return self->is_out_of_memory ? assay_fail_memory(&run->error) : ASSAY_OK;
}

static void free_history(history *self) {
    ASSAY_ARRAY_FREE(&self->touches);
    assay_arena_free(&self->memory);
}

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

static void print_read(const fakegl_texel_read *read, int indent) {
    printf("%*s%s%sreads texel (%u, %u) of %s", indent, "", read->sampler,
           *read->sampler ? " " : "", read->x, read->y, read->source);
    if (read->level || read->layer)
        printf(", level %u, layer %u", read->level, read->layer);
    printf(": ");
    if (read->channels == 0xf)
        print_color(read->value);
    for (int channel = 0, count = 0; channel < 4 && read->channels != 0xf; channel++)
        if (read->channels >> channel & 1)
            printf("%s%c %g", count++ ? ", " : "", "rgba"[channel], read -> value[channel]);
    printf("\n");
}

static assay_status print_touches(pixel_run *run, const touch_list *touches, uint64_t image,
                                  uint64_t last_call, int indent);

static assay_status follow(pixel_run *run, const fakegl_texel_read *read, uint64_t frame,
                           int indent) {
    bool is_known = false;
    for (size_t at = 0; at < run->followed.count; at++) {
        const fakegl_texel_read *known = &run->followed.items[at];
        is_known |= known->image == read->image && known->drawn_by == read->drawn_by &&
                    known->x == read->x && known->y == read->y;
    }
    if (is_known || run->followed.count == MOST_FOLLOWED) {
        printf("%*s%s\n", indent, "",
               is_known ? "its history is above" : "it is not followed: there are too many");
        return ASSAY_OK;
    }
    if (!ASSAY_PUSH(&run->followed, *read))
        return assay_fail_memory(&run->error);
    if (read->drawn_in != frame)
        printf("%*sin frame %" PRIu64 ":\n", indent, "", read->drawn_in);
    history texel = {run};
    assay_status status = watch(&texel, read->drawn_in, read->x, read->height - 1 - read->y);
    if (status == ASSAY_OK)
        status = print_touches(run, &texel.touches, read->image, read->drawn_by, indent);
    free_history(&texel);
    return status;
}

/// Of the reads of one image from `first` on, such as the taps of a blur: the one in the middle.
static const fakegl_texel_read *find_central(const fakegl_texel_read *first,
                                             const fakegl_texel_read *end) {
    const fakegl_texel_read *central = first;
    uint64_t least = UINT64_MAX;
    for (const fakegl_texel_read *one = first; one < end; one++) {
        uint64_t sum = 0;
        for (const fakegl_texel_read *other = first; other < end; other++)
            if (other->image == first->image)
                sum += ASSAY_MAX(one->x, other->x) - ASSAY_MIN(one->x, other->x) +
                       ASSAY_MAX(one->y, other->y) - ASSAY_MIN(one->y, other->y);
        if (one->image == first->image && sum < least) {
            central = one;
            least = sum;
        }
    }
    return central;
}

static assay_status print_reads(pixel_run *run, const fakegl_touch *touch, int indent) {
    const fakegl_texel_read *end = touch->reads + touch->read_count;
    for (const fakegl_texel_read *first = touch->reads; first < end; first++) {
        const fakegl_texel_read *earliest = touch->reads;
        while (earliest->image != first->image)
            earliest++;
        if (earliest < first)
            continue;
        const fakegl_texel_read *central = find_central(first, end);
        uint32_t others = 0;
        for (const fakegl_texel_read *read = first; read < end; read++)
            if (read->image == first->image && read != central && ++others < MOST_SHOWN_READS)
                print_read(read, indent);
        if (others >= MOST_SHOWN_READS)
            printf("%*s%u more reads of it are left out\n", indent, "",
                   others - MOST_SHOWN_READS + 1);
        print_read(central, indent);
        if (central->drawn_by && touch->written)
            ASSAY_TRY(follow(run, central, touch->frame, indent + INDENT));
    }
    return ASSAY_OK;
}

static void print_call(const fakegl_touch *touch, int indent) {
    printf("%*scall %" PRIu64 ": %s into %s\n", indent, "", touch->call, touch->function,
           touch->target);
    const char *const lines[][2] = {
        {"from", touch->caller}, {"in", touch->groups}, {"with", touch->objects}};
    for (size_t at = 0; at < ASSAY_COUNT(lines); at++)
        if (*lines[at][1])
            printf("%*s%s %s\n", indent + INDENT, "", lines[at][0], lines[at][1]);
}

static void print_outcome(const fakegl_touch *touch, bool has_colors, int indent) {
    printf("%*s", indent, "");
    if (*touch->objects)
        printf("instance %" PRIu32 ", primitive %" PRIu32 ": ", touch->instance, touch->primitive);
    printf("%s", fakegl_outcome_name(touch->outcome));
    if (touch->written && has_colors) {
        printf(", ");
        print_color(touch->before);
        printf(" -> ");
        print_color(touch->after);
    }
    printf("\n");
}

/// An image of 0 stands for all.
static bool is_in_image(const fakegl_touch *touch, uint64_t image) {
    for (size_t at = 0; at < touch->image_count; at++)
        if (touch->images[at] == image)
            return true;
    return image == 0;
}

static assay_status print_touches(pixel_run *run, const touch_list *touches, uint64_t image,
                                  uint64_t last_call, int indent) {
    uint64_t latest = 0;
    for (size_t at = 0; at < touches->count && touches->items[at].call <= last_call; at++) {
        const fakegl_touch *touch = &touches->items[at];
        if (!is_in_image(touch, image))
            continue;
        if (touch->call != latest)
            print_call(touch, indent);
        latest = touch->call;
        const bool is_copy = strncmp(touch->function, "glCopy", strlen("glCopy")) == 0;
        print_outcome(touch, !is_copy && (!image || touch->images[0] == image), indent + INDENT);
        ASSAY_TRY(print_reads(run, touch, indent + 2 * INDENT));
    }
    if (!latest)
        printf("%*snothing touched the %s\n", indent, "", indent ? "texel in that frame" : "pixel");
    return ASSAY_OK;
}

static assay_status print_history(history *pixel, uint64_t index) {
    pixel_run *run = pixel->run;
    ASSAY_TRY(watch(pixel, index, run->x, run->y));
    const fakegl_frame *frame = &pixel->frame;
    if (frame->width && (run->x >= frame->width || run->y >= frame->height))
        return assay_fail(&run->error, ASSAY_ERROR_ARGUMENT,
                          "pixel %u %u is outside frame %" PRIu64 ", which is %ux%u", run->x,
                          run->y, index, frame->width, frame->height);
    ASSAY_TRY(print_touches(run, &pixel->touches, frame->image, UINT64_MAX, 0));
    if (frame->width)
        printf("pixel %u %u ends frame %" PRIu64 " as #%02x%02x%02x%02x\n", run->x, run->y, index,
               pixel->result[0], pixel->result[1], pixel->result[2], pixel->result[3]);
    return ASSAY_OK;
}

static assay_status tell_history(pixel_run *run, int64_t asked) {
    uint64_t frames = 0;
    assay_status status = count_frames(run->path, &frames, &run->error);
    const uint64_t frame = asked >= 0 ? (uint64_t)asked : ASSAY_MAX(frames, 1) - 1;
    if (status != ASSAY_OK && (asked < 0 || frame >= frames))
        return status;
    if (frame >= frames)
        return cli_trace_lacks_frame(run->path, frame, &run->error);
    history pixel = {run};
    status = print_history(&pixel, frame);
    free_history(&pixel);
    ASSAY_ARRAY_FREE(&run->followed);
    return status;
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
    run.path = words.items[is_last ? 2 : 0];
    return cli_trace_exit(tell_history(&run, ((const settings *)parsed)->frame), &run.error);
}

const cli_command cli_trace_pixel_command = {
    .name = "pixel",
    .summary = "Show each draw that touched a pixel, and what came of it.",
    .description = "X and Y count from the top left of the saved image. Each texel that the pixel "
                   "was made from is shown too, and if that was drawn, its own history.",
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

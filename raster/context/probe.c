/// The probe: draws the primitives that touch a region one at a time, and says what each did.
///
/// The tiles mark each pixel with the stage that it reaches. Two ghosts of the draw, which only
/// mark, go first: one without culling or scissor, and one without the scissor. The highest mark
/// that a pixel ends with names the stage that stopped it.
#include "context/context.h"

/// A draw with less state, confined to the region.
typedef struct ghost {
    raster_state state;
    raster_draw_desc draw;
    raster_submission submission;
} ghost;

typedef struct probe {
    raster_context *context;
    raster_submission *real;
    ghost unculled, unscissored;
    raster_marks marks;
    raster_spy spy;
    raster_image before; ///< The region of the first colour layer, if there is one.
} probe;

/// Sample 0 of the region of the first colour layer; without texels if there is no such layer.
static raster_image colors_of(const raster_layout *layout, raster_area area) {
    for (uint32_t layer = 0; layer < RASTER_MAX_COLOR_TARGETS; layer++) {
        if (!(layout->present >> layer & 1))
            continue;
        raster_image image = raster_image_crop(
            &layout->layers[layer].image,
            (raster_box){area.x0, area.y0, 0, area.x1 - area.x0, area.y1 - area.y0, 1});
        image.samples = 1;
        return image;
    }
    return (raster_image){0};
}

static void read_color(const raster_image *image, int32_t x, int32_t y, float color[4]) {
    if (!image->texels)
        return;
    raster_scalar value[4];
    raster_format_decode_texel(image->format, raster_image_texel(image, x, y, 0), value);
    const raster_format_kind kind = raster_format_describe(image->format)->kind;
    for (int i = 0; i < 4; i++)
        color[i] = kind == RASTER_KIND_UINT   ? (float)value[i].u
                   : kind == RASTER_KIND_SINT ? (float)value[i].i
                                              : value[i].f;
}

static void report(const raster_context *context, const raster_probe_hit *hit) {
    if (context->observer.on_probe_hit)
        context->observer.on_probe_hit(context->observer.user, hit);
}

static void begin_ghost(probe *self, ghost *made, raster_cull cull, raster_outcome mark) {
    const raster_geometry *real = &self->real->geometry;
    made->state = (raster_state){
        .viewport = real->draw->state->viewport,
        .discard = real->draw->state->discard,
        .scissor_enabled = true,
        .scissor = self->context->probe,
        .front_is_clockwise = real->draw->state->front_is_clockwise,
        .cull = cull,
        .line_width = real->draw->state->line_width,
        .largest_point = real->draw->state->largest_point,
        .masked_channels = RASTER_CHANNEL_ALL,
    };
    made->draw = *real->draw;
    made->draw.state = &made->state;
    made->draw.feedback = NULL;
    made->draw.query = NULL;
    raster_submission_begin(self->context, &made->submission, &made->draw, real->source);
    made->submission.geometry.report = real->report;
    made->submission.command->draw.marks = &self->marks;
    made->submission.command->draw.only_marks = (uint8_t)mark;
}

/// Runs the first ghost over a primitive, and returns the part of the region that it may touch.
static raster_area find_reach(probe *self, uint64_t number) {
    raster_batch *batch = self->context->batch;
    raster_submission_add(self->context, &self->unculled.submission, number, number + 1);
    raster_area reach = {INT32_MAX, INT32_MAX, 0, 0};
    for (uint32_t i = batch->item_count; i-- > 0;) {
        const raster_primitive *found = (const void *)(batch->memory + batch->items[i].offset);
        if (found->command != self->unculled.submission.geometry.command)
            break;
        reach = (raster_area){ASSAY_MIN(reach.x0, found->x0), ASSAY_MIN(reach.y0, found->y0),
                              ASSAY_MAX(reach.x1, found->x1), ASSAY_MAX(reach.y1, found->y1)};
    }
    return reach;
}

/// Fills in what the marks say, and wipes them. False if no pixel has one.
static bool read_marks(const raster_marks *marks, raster_area reach, raster_probe_hit *hit) {
    bool touched = false;
    for (int32_t y = reach.y0; y < reach.y1; y++) {
        for (int32_t x = reach.x0; x < reach.x1; x++) {
            uint8_t *mark = raster_mark_at(marks, x, y);
            const bool written = *mark == RASTER_MARK_WRITTEN;
            if (*mark != RASTER_MARK_UNTOUCHED && (!touched || (written && hit->written == 0))) {
                hit->x = x;
                hit->y = y;
                hit->outcome = written ? RASTER_OUTCOME_WRITTEN : (raster_outcome)*mark;
                touched = true;
            }
            hit->written += written;
            *mark = RASTER_MARK_UNTOUCHED;
        }
    }
    return touched;
}

static void probe_primitive(probe *self, uint64_t number) {
    raster_context *context = self->context;
    const raster_area reach = find_reach(self, number);
    if (raster_area_is_empty(reach)) {
        raster_submission_add(context, self->real, number, number + 1);
        return;
    }
    raster_submission_add(context, &self->unscissored.submission, number, number + 1);
    raster_context_render(context);
    const raster_image colors = colors_of(&context->batch->layout, reach);
    raster_image before = colors;
    if (colors.texels) {
        before =
            raster_image_crop(&self->before, (raster_box){0, 0, 0, colors.width, colors.height, 1});
        raster_image_copy(&before, &colors);
    }
    self->spy.count = 0;
    raster_submission_add(context, self->real, number, number + 1);
    raster_context_render(context);

    const uint32_t per_instance = self->real->geometry.source->per_instance;
    raster_probe_hit hit = {.tag = self->real->command->tag,
                            .instance = (uint32_t)(number / per_instance),
                            .primitive = (uint32_t)(number % per_instance),
                            .lookups = self->spy.lookups,
                            .lookup_count = self->spy.count};
    if (!read_marks(&self->marks, reach, &hit))
        return;
    read_color(&before, hit.x - reach.x0, hit.y - reach.y0, hit.before);
    read_color(&colors, hit.x - reach.x0, hit.y - reach.y0, hit.after);
    report(context, &hit);
}

static void probe_primitives(probe *self) {
    const uint64_t count = self->real->geometry.source->primitive_count;
    begin_ghost(self, &self->unculled, RASTER_CULL_NONE, RASTER_OUTCOME_CULLED);
    begin_ghost(self, &self->unscissored, self->real->geometry.draw->state->cull,
                RASTER_OUTCOME_SCISSORED);
    self->real->command->draw.marks = &self->marks;
    for (uint64_t number = 0; number < count; number++)
        probe_primitive(self, number);
    raster_context_render(self->context); // the commands point at the marks
}

assay_status raster_probe_draw(raster_context *context, raster_submission *submission) {
    const raster_layout *layout = &context->batch->layout;
    const raster_area area = raster_area_crop(layout->area, context->probe);
    if (raster_area_is_empty(area)) {
        raster_submission_add(context, submission, 0, submission->geometry.source->primitive_count);
        return ASSAY_OK;
    }
    const int32_t width = area.x1 - area.x0, height = area.y1 - area.y0;
    const raster_image colors = colors_of(layout, area);
    probe self = {.context = context, .real = submission};
    self.marks = (raster_marks){area, assay_allocate((size_t)width, (size_t)height),
                                width == 1 && height == 1 ? &self.spy : NULL};
    const bool ready =
        self.marks.pixels &&
        (!colors.texels || raster_image_create(&self.before, colors.format, width, height, 1, 1));
    if (ready)
        probe_primitives(&self);
    raster_image_destroy(&self.before);
    assay_free(self.marks.pixels);
    return ready ? ASSAY_OK : assay_fail_memory(context->error);
}

void raster_probe_clear(raster_context *context, const raster_clear_desc *clear, raster_area area) {
    const raster_area touched = raster_area_crop(area, context->probe);
    if (raster_area_is_empty(touched)) {
        raster_context_add_clear(context, clear, area);
        return;
    }
    const raster_image colors = colors_of(&context->batch->layout, touched);
    raster_probe_hit hit = {
        .tag = clear->tag,
        .x = touched.x0,
        .y = touched.y0,
        .written = (uint32_t)((touched.x1 - touched.x0) * (touched.y1 - touched.y0)),
        .outcome = RASTER_OUTCOME_CLEARED,
    };
    raster_context_render(context);
    read_color(&colors, 0, 0, hit.before);
    raster_context_add_clear(context, clear, area);
    raster_context_render(context);
    read_color(&colors, 0, 0, hit.after);
    report(context, &hit);
}

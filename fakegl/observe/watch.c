// Watching a region: the rasterizer's probe, with each hit put in the program's own terms.
#include "observe/watch.h"

#include "base/text.h"
#include "gl/debug/debug.h"
#include "gl/objects/program.h"
#include "gl/objects/vertex_array.h"
#include "gl/texture/state.h"
#include "gl/texture/textures.h"
#include "observe/frames.h"
#include "observe/reads.h"
#include "record/state.h"

#include <stdio.h>

const char *fakegl_outcome_name(fakegl_outcome outcome) {
    static const char *const names[] = {
        [FAKEGL_OUTCOME_WRITTEN] = "written",
        [FAKEGL_OUTCOME_CLEARED] = "cleared",
        [FAKEGL_OUTCOME_COPIED] = "copied",
        [FAKEGL_OUTCOME_CULLED] = "culled by its facing",
        [FAKEGL_OUTCOME_SCISSORED] = "failed the scissor test",
        [FAKEGL_OUTCOME_DISCARDED] = "discarded by the shader",
        [FAKEGL_OUTCOME_COVERAGE_FAILED] = "masked by sample coverage",
        [FAKEGL_OUTCOME_STENCIL_FAILED] = "failed the stencil test",
        [FAKEGL_OUTCOME_DEPTH_FAILED] = "failed the depth test",
    };
    return (unsigned)outcome < ASSAY_COUNT(names) ? names[outcome] : NULL;
}

static void add_object(assay_text *list, const fakegl_object_record *record) {
    char name[FAKEGL_TEXT_SIZE];
    fakegl_name_object(name, record->type, record->name, record->label);
    assay_text_format(list, "%s%s", list->length ? ", " : "", name);
}

static void list_objects(const fakegl_context *context, assay_text *list) {
    add_object(list, &context->program->object.record);
    if (context->vertex_array->object.record.label)
        add_object(list, &context->vertex_array->object.record);

    const fakegl_executable *executable = &context->program->executable;
    const fakegl_object *listed[RASTER_MAX_SAMPLERS];
    size_t count = 0;
    for (uint32_t slots = executable->samplers_read; slots; slots &= slots - 1) {
        const fakegl_glsl_sampler *uniform = &executable->code->samplers[__builtin_ctz(slots)];
        const fakegl_object *texture =
            fakegl_sampled_texture(context, executable->words[uniform->word], uniform->type);
        bool is_new = texture->record.name != 0;
        for (size_t i = 0; i < count; i++)
            is_new &= listed[i] != texture;
        if (is_new) {
            listed[count++] = texture;
            add_object(list, &texture->record);
        }
    }
}

/// Completes a touch with what is known of the call in progress, and passes it on.
static void report(const fakegl_watcher *watcher, fakegl_touch touch) {
    const fakegl_recorder *recorder = watcher->recorder;
    const fakegl_context *context = recorder->entry->context;
    const fakegl_object_record *framebuffer = &context->textures->draw.framebuffer->object.record;
    char groups[FAKEGL_TEXT_SIZE], target[FAKEGL_TEXT_SIZE] = "the surface";
    assay_text objects = {0};
    fakegl_debug_group_path(context, groups);
    if (framebuffer->name)
        fakegl_name_object(target, framebuffer->type, framebuffer->name, framebuffer->label);
    if (recorder->entry->function->flags & FAKEGL_FLAG_DRAWS)
        list_objects(context, &objects);

    uint64_t images[FAKEGL_SLOT_COUNT];
    if (!touch.images) {
        touch.images = images;
        touch.image_count = fakegl_list_drawn_images(context, images);
    }
    touch.caller = fakegl_draw_log_caller(watcher->draws);
    touch.call = recorder->site.call;
    touch.frame = recorder->site.frame;
    touch.function = recorder->entry->function->name;
    touch.groups = groups;
    touch.target = touch.target ? touch.target : target;
    touch.objects = assay_text_string(&objects);
    touch.framebuffer = framebuffer->name;
    touch.surface = context->record.draw_surface;
    watcher->visit(watcher->user, &touch);
    assay_text_free(&objects);
}

static void report_hit(void *user, const raster_probe_hit *hit) {
    static const fakegl_outcome outcomes[] = {
        [RASTER_OUTCOME_WRITTEN] = FAKEGL_OUTCOME_WRITTEN,
        [RASTER_OUTCOME_CLEARED] = FAKEGL_OUTCOME_CLEARED,
        [RASTER_OUTCOME_CULLED] = FAKEGL_OUTCOME_CULLED,
        [RASTER_OUTCOME_SCISSORED] = FAKEGL_OUTCOME_SCISSORED,
        [RASTER_OUTCOME_DISCARDED] = FAKEGL_OUTCOME_DISCARDED,
        [RASTER_OUTCOME_COVERAGE_FAILED] = FAKEGL_OUTCOME_COVERAGE_FAILED,
        [RASTER_OUTCOME_STENCIL_FAILED] = FAKEGL_OUTCOME_STENCIL_FAILED,
        [RASTER_OUTCOME_DEPTH_FAILED] = FAKEGL_OUTCOME_DEPTH_FAILED,
    };
    const fakegl_watcher *watcher = user;
    fakegl_touch touch = {.instance = hit->instance,
                          .primitive = hit->primitive,
                          .written = hit->written,
                          .x = (uint32_t)hit->x,
                          .y = watcher->target_height - 1 - (uint32_t)hit->y,
                          .outcome = outcomes[hit->outcome]};
    memcpy(touch.before, hit->before, sizeof touch.before);
    memcpy(touch.after, hit->after, sizeof touch.after);
    fakegl_texel_read reads[RASTER_MOST_SPIED];
    assay_arena names = {0};
    touch.reads = reads;
    for (; touch.read_count < hit->lookup_count; touch.read_count++)
        reads[touch.read_count] = fakegl_describe_lookup(watcher->recorder->entry->context,
                                                         &hit->lookups[touch.read_count], &names);
    report(watcher, touch);
    assay_arena_free(&names);
}

/// The part of a rectangle between two corners, in either order.
static raster_rect clip(raster_rect rect, int64_t x0, int64_t y0, int64_t x1, int64_t y1) {
    const int64_t left = ASSAY_MAX(rect.x, ASSAY_MIN(x0, x1));
    const int64_t bottom = ASSAY_MAX(rect.y, ASSAY_MIN(y0, y1));
    const int64_t right = ASSAY_MIN(rect.x + rect.width, ASSAY_MAX(x0, x1));
    const int64_t top = ASSAY_MIN(rect.y + rect.height, ASSAY_MAX(y0, y1));
    if (left >= right || bottom >= top)
        return (raster_rect){0};
    return (raster_rect){(int32_t)left, (int32_t)bottom, (int32_t)(right - left),
                         (int32_t)(top - bottom)};
}

/// The watched part of a target, in GL's coordinates.
static raster_rect watched_part(const fakegl_region *region, uint32_t width, uint32_t height) {
    const int64_t top = (int64_t)height - region->y;
    return clip((raster_rect){0, 0, (int32_t)width, (int32_t)height}, region->x, top,
                (int64_t)region->x + region->width, top - region->height);
}

/// Aims the probe at the target of a call that is about to draw, clear or blit.
static void begin_call(fakegl_listener *self, const fakegl_entry *entry) {
    fakegl_context *context = entry->context;
    fakegl_watcher *watcher = (fakegl_watcher *)self;
    if (entry->id == FAKEGL_CALL_BLIT_FRAMEBUFFER)
        fakegl_snapshot(context, GL_DRAW_FRAMEBUFFER, &watcher->before, NULL);
    if (!(entry->function->flags & (FAKEGL_FLAG_DRAWS | FAKEGL_FLAG_CLEARS)))
        return;
    const fakegl_completeness size = fakegl_framebuffer_check(context, &context->textures->draw);
    if (size.reason)
        return;
    watcher->target_height = (uint32_t)size.height;
    const raster_rect part =
        watched_part(&watcher->region, (uint32_t)size.width, watcher->target_height);
    context->gpu->on_probe_hit = report_hit;
    context->gpu->probe_user = watcher;
    raster_set_probe(context->raster, part.width ? &part : NULL);
}

static void read_color(const assay_image *image, uint32_t x, uint32_t y, float color[4]) {
    const uint8_t *pixel = image->pixels + ((size_t)y * image->width + x) * 4;
    for (int channel = 0; channel < 4; channel++)
        color[channel] = (float)pixel[channel] / UINT8_MAX;
}

/// Where along one axis a blit reads for a pixel. Its two corners are every other argument.
static int64_t source_of(int32_t pixel, const fakegl_argument *to, const fakegl_argument *from) {
    const double share =
        (pixel + 0.5 - (double)to[0].integer) / (double)(to[2].integer - to[0].integer);
    const double place =
        (double)from[0].integer + share * (double)(from[2].integer - from[0].integer);
    return place < 0 ? -1 : (int64_t)place;
}

/// A blit does not pass through the rasterizer, so its target is compared before and after.
static void report_blit(const fakegl_watcher *watcher, const fakegl_entry *entry) {
    const fakegl_context *context = entry->context;
    const assay_image *before = &watcher->before;
    const fakegl_argument *to = entry->arguments + 4;
    const raster_rect touched = clip(watched_part(&watcher->region, before->width, before->height),
                                     to[0].integer, to[1].integer, to[2].integer, to[3].integer);
    assay_image after;
    if (!(entry->arguments[8].integer & GL_COLOR_BUFFER_BIT) || !touched.width ||
        fakegl_snapshot(context, GL_DRAW_FRAMEBUFFER, &after, NULL) != ASSAY_OK)
        return;
    const raster_rect box = context->state.scissor;
    const raster_rect written =
        context->state.scissor_test
            ? clip(touched, box.x, box.y, (int64_t)box.x + box.width, (int64_t)box.y + box.height)
            : touched;
    const raster_rect shown = written.width ? written : touched;
    fakegl_touch touch = {
        .written = (uint32_t)(written.width * written.height),
        .x = (uint32_t)shown.x,
        .y = before->height - 1 - (uint32_t)shown.y,
        .outcome = written.width ? FAKEGL_OUTCOME_COPIED : FAKEGL_OUTCOME_SCISSORED,
    };
    read_color(before, touch.x, touch.y, touch.before);
    read_color(&after, touch.x, touch.y, touch.after);
    assay_arena names = {0};
    const fakegl_argument *from = entry->arguments;
    const fakegl_texel_read read = fakegl_describe_copied(
        context, source_of(shown.x, to, from), source_of(shown.y, to + 1, from + 1), &names);
    touch.reads = &read;
    touch.read_count = touch.written == 1 && read.image;
    report(watcher, touch);
    assay_arena_free(&names);
    assay_image_destroy(&after);
}

static void report_copy(const fakegl_watcher *watcher, const fakegl_entry *entry, size_t offsets) {
    const fakegl_argument *offset = entry->arguments + 2, *from = offset + ASSAY_MAX(offsets, 1);
    int64_t to[3] = {0};
    for (size_t at = 0; at < offsets; at++)
        to[at] = offset[at].integer;
    const fakegl_texture_image copy = fakegl_image_named(
        entry->context, (GLenum)entry->arguments[0].integer, (GLint)entry->arguments[1].integer);
    const fakegl_found_image target = fakegl_image_of_texture(copy, (int32_t)to[2]);
    const raster_image *image = &target.plane.storage->image;
    const raster_rect part =
        clip(watched_part(&watcher->region, (uint32_t)image->width, (uint32_t)image->height), to[0],
             to[1], to[0] + from[2].integer, to[1] + from[3].integer);
    if (!part.width)
        return;
    assay_arena names = {0};
    const fakegl_texel_read read = fakegl_describe_copied(
        entry->context, part.x - to[0] + from[0].integer, part.y - to[1] + from[1].integer, &names);
    fakegl_touch touch = {.target = fakegl_name_image(target, &names),
                          .written = (uint32_t)(part.width * part.height),
                          .x = (uint32_t)part.x,
                          .y = (uint32_t)(image->height - 1 - part.y),
                          .outcome = FAKEGL_OUTCOME_COPIED,
                          .images = &target.id,
                          .image_count = 1,
                          .reads = &read,
                          .read_count = part.width * part.height == 1 && read.image};
    memcpy(touch.before, read.value, sizeof touch.before);
    memcpy(touch.after, read.value, sizeof touch.after);
    report(watcher, touch);
    assay_arena_free(&names);
}

static void end_call(fakegl_listener *self, const fakegl_entry *entry) {
    fakegl_watcher *watcher = (fakegl_watcher *)self;
    if (entry->function->flags & (FAKEGL_FLAG_DRAWS | FAKEGL_FLAG_CLEARS))
        raster_set_probe(entry->context->raster, NULL);
    if (watcher->before.pixels && !entry->error)
        report_blit(watcher, entry);
    assay_image_destroy(&watcher->before);
    if (watcher->draws && !entry->error && fakegl_copy_offsets(entry->id) >= 0)
        report_copy(watcher, entry, (size_t)fakegl_copy_offsets(entry->id));
}

void fakegl_watcher_aim(fakegl_watcher *watcher, fakegl_recorder *recorder,
                        const fakegl_draw_log *draws, const fakegl_region *region,
                        fakegl_touch_visitor visit, void *user) {
    static const fakegl_handlers handlers = {.call_begins = begin_call, .call_ended = end_call};
    fakegl_stop_listening(recorder, &watcher->listener);
    if (!region || !visit)
        return;
    *watcher = (fakegl_watcher){
        .recorder = recorder, .draws = draws, .region = *region, .visit = visit, .user = user};
    fakegl_listen(recorder, &watcher->listener, &handlers);
}

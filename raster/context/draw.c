/// Takes a draw in: counts it, finds it memory, and guards the images that it samples.
#include "base/float_state.h"
#include "context/context.h"

/// Stand-ins for the samplers of a draw that reads its own target. Tiles are written back in no
/// fixed order, so it must read a copy.
typedef struct self_reads {
    const raster_sampler *samplers[RASTER_MAX_SAMPLERS];
    assay_arena arena;
} self_reads;

static uint32_t samplers_of(const raster_draw_desc *draw) {
    return draw->pipeline->vertex_info->samplers | draw->pipeline->fragment_info->samplers;
}

/// Pending draws have no use for the contents of scratch memory, so it may move.
static bool reserve_scratch(raster_context *context, uint32_t size) {
    if (size <= context->scratch_size)
        return true;
    raster_scalar *scratch = assay_allocate_aligned(context->thread_count, size);
    if (!scratch)
        return false;
    assay_free(context->scratch);
    context->scratch = scratch;
    context->scratch_size = size;
    for (uint32_t i = 0; i < context->thread_count; i++, scratch += size / sizeof *scratch) {
        raster_thread *thread = &context->storage->threads[i];
        thread->geometry.scratch = thread->tile.scratch = scratch;
    }
    return true;
}

static bool reserve(raster_context *context, const raster_pipeline *pipeline) {
    const raster_shader *slice = pipeline->fusion.slice;
    const size_t prepared_size = pipeline->vertex_info->prepared_size +
                                 (slice ? raster_shader_get_info(slice)->prepared_size : 0);
    return ASSAY_RESERVE(&context->prepared, 1 + prepared_size / sizeof(uint32_t)) &&
           reserve_scratch(context, pipeline->scratch_size);
}

static bool is_in_target(const raster_context *context, const raster_image *image) {
    return raster_layout_overlaps(&context->batch->layout, image->texels,
                                  raster_image_extent(image));
}

/// Notes the views that a draw samples. Returns the slots whose views reach into its target.
static uint32_t note_reads(raster_context *context, const raster_draw_desc *draw) {
    uint32_t looping = 0;
    for (uint32_t left = samplers_of(draw); left != 0; left &= left - 1) {
        const int slot = __builtin_ctz(left);
        const raster_image_span view = raster_view_images(&draw->samplers[slot]->view);
        // A view from an earlier draw is not in the target, or that draw would have been finished.
        if (!raster_read_set_add(&context->reads, view) && looping == 0)
            continue;
        for (uint32_t i = 0; i < view.count; i++)
            if (is_in_target(context, &view.images[i]))
                looping |= 1u << slot;
    }
    return looping;
}

static const raster_sampler *copy_sampler(const raster_context *context, assay_arena *arena,
                                          const raster_sampler *sampler) {
    const raster_image_span view = raster_view_images(&sampler->view);
    raster_sampler *copy = ASSAY_ARENA_NEW(arena, raster_sampler, 1);
    raster_image *images = ASSAY_ARENA_NEW(arena, raster_image, view.count);
    if (!copy || !images)
        return NULL;
    for (uint32_t i = 0; i < view.count; i++) {
        images[i] = view.images[i];
        if (!is_in_target(context, &images[i]))
            continue;
        const size_t size = raster_image_extent(&images[i]);
        images[i].texels = assay_arena_take(arena, size + RASTER_IMAGE_PADDING, ASSAY_CACHE_LINE);
        if (!images[i].texels)
            return NULL;
        memcpy(images[i].texels, view.images[i].texels, size);
    }
    *copy = *sampler;
    copy->view.images = images;
    return copy;
}

static assay_status submit(raster_context *context, const raster_draw_desc *draw,
                           const raster_source *source) {
    raster_submission submission;
    raster_submission_begin(context, &submission, draw, source);
    submission.command->report.indices_missed = source->indices_missed;
    const uint64_t in_range = (uint64_t)draw->vertex_range * draw->instance_count;
    raster_work *work = &submission.command->work;
    work->vertices = in_range ? ASSAY_MIN(in_range, source->vertex_count) : source->vertex_count;
    work->primitives = source->primitive_count;
    submission.command->corners = source->primitive_count * source->corner_count;
    if (context->probing)
        return raster_probe_draw(context, &submission);
    raster_submission_add(context, &submission, 0, source->primitive_count);
    return ASSAY_OK;
}

static assay_status submit_with_copies(raster_context *context, const raster_draw_desc *draw,
                                       const raster_source *source, uint32_t looping) {
    raster_context_render(context);
    self_reads reads = {0};
    bool copied = true;
    for (uint32_t left = samplers_of(draw); left != 0 && copied; left &= left - 1) {
        const int slot = __builtin_ctz(left);
        reads.samplers[slot] = looping >> slot & 1
                                   ? copy_sampler(context, &reads.arena, draw->samplers[slot])
                                   : draw->samplers[slot];
        copied = reads.samplers[slot] != NULL;
    }
    raster_draw_desc safe = *draw;
    safe.samplers = reads.samplers;
    const assay_status status =
        copied ? submit(context, &safe, source) : assay_fail_memory(context->error);
    raster_finish(context);
    assay_arena_free(&reads.arena);
    return status;
}

assay_status raster_draw(raster_context *context, const raster_draw_desc *draw) {
    raster_source source;
    if (!raster_source_init(&source, draw, &context->indices) || !reserve(context, draw->pipeline))
        return assay_fail_memory(context->error);
    context->statistics.vertices += source.vertex_count;
    context->statistics.primitives += source.primitive_count;
    if (draw->feedback)
        draw->feedback->primitives_written += raster_feedback_capacity(draw->feedback, &source);
    if (context->mode == RASTER_MODE_COUNT_ONLY ||
        (source.primitive_count == 0 && !source.indices_missed))
        return ASSAY_OK;

    raster_context_open(context, draw->target);
    const uint32_t looping = note_reads(context, draw);
    const assay_float_state saved = assay_float_state_enter();
    const assay_status status = looping == 0 ? submit(context, draw, &source)
                                             : submit_with_copies(context, draw, &source, looping);
    assay_float_state_leave(saved);
    return status;
}

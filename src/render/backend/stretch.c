// Running a view's pass: its clips go to the coordinator, and its batches to their renderers.
#include "backend/view.h"
#include "frame/bundle.h"

/// The clips that a pass has pushed.
typedef struct clip_stack {
    assay_coordinator *coordinator;
    bool is_stencil[ASSAY_MAX_EFFECT_DEPTH];
    uint32_t depth;
} clip_stack;

static assay_status push_clip(clip_stack *stack, const assay_pixel_clip *clip) {
    stack->is_stencil[stack->depth++] = clip->points != NULL;
    return clip->points
               ? assay_coordinator_push_stencil(stack->coordinator, clip->points, clip->point_count)
               : assay_coordinator_push_scissor(stack->coordinator, clip->rect);
}

static assay_status pop_clip(clip_stack *stack) {
    return stack->is_stencil[--stack->depth] ? assay_coordinator_pop_stencil(stack->coordinator)
                                             : assay_coordinator_pop_scissor(stack->coordinator);
}

static assay_status reopen_clips(clip_stack *stack, const assay_open_clip *innermost) {
    if (!innermost)
        return ASSAY_OK;
    ASSAY_TRY(reopen_clips(stack, innermost->outer));
    return push_clip(stack, innermost->clip);
}

/// Narrows a draw to the primitives that the probe wants.
static void apply_probe(assay_probe *probe, const assay_storage *storage, assay_draw *draw) {
    const assay_renderer *renderer = storage->backend->renderers.items[draw->renderer];
    const uint32_t unit = assay_renderer_instances_per_primitive(renderer);
    const uint64_t start = probe->seen;
    probe->seen += draw->count / unit;
    const uint64_t first = ASSAY_MAX(probe->first, start), end = ASSAY_MIN(probe->end, probe->seen);
    draw->count = first < end ? (uint32_t)(end - first) * unit : 0;
    if (draw->count == 0)
        return;
    draw->first += (uint32_t)(first - start) * unit;
    draw->item.blend = ASSAY_BLEND_NORMAL;
    const uint8_t *instance = storage->lanes[draw->renderer].instances.items +
                              (size_t)draw->first * renderer->type->instance_size;
    const uint32_t row = *(const uint32_t *)instance % ASSAY_MAX_ROWS;
    if (first == probe->first && row < storage->user_data.count)
        probe->user_data = storage->user_data.items[row];
}

/// Flushes a batch, in pieces if it is more than its renderer takes at once.
static assay_status flush(assay_storage *storage, const assay_merged_draw *merged,
                          const assay_affine *group, assay_probe *probe) {
    assay_draw draw = merged->draw;
    if (probe)
        apply_probe(probe, storage, &draw);
    assay_renderer *renderer = storage->backend->renderers.items[draw.renderer];
    assay_lane *lane = &storage->lanes[draw.renderer];
    const uint32_t unit = assay_renderer_instances_per_primitive(renderer);
    const uint32_t capacity = renderer->type->batch_capacity;
    const uint32_t piece = capacity ? ASSAY_MAX(capacity - capacity % unit, unit) : draw.count;
    for (uint32_t done = 0; done < draw.count; done += piece) {
        const size_t offset = (size_t)(draw.first + done) * renderer->type->instance_size;
        const assay_batch batch = {
            .textures = merged->textures,
            .texture_count = merged->texture_count,
            .mesh = draw.item.mesh,
            .material = draw.item.material,
            .blend = draw.item.blend,
            .variant = draw.item.variant,
            .instance_count = ASSAY_MIN(piece, draw.count - done),
            .instances = lane->instances.items + offset,
            .buffer = assay_lane_consume(lane),
            .buffer_offset = offset,
            .group = assay_group_matrix(group),
            .bundle = lane->own,
            .replayed = storage->retained,
            .storage = renderer->type->skips_shared_transform ? NULL : storage,
        };
        ASSAY_TRY(assay_renderer_submit(renderer, &batch));
    }
    return ASSAY_OK;
}

static assay_status replay(assay_backend *backend, const assay_command *command,
                           assay_probe *probe) {
    assay_bundle_entry *bundle = assay_bundle_to_replay(backend, command);
    if (!bundle)
        return assay_fail(backend->error, ASSAY_ERROR_STATE,
                          "a bundle's generation changed while the frame was being drawn");
    for (size_t i = 0; i < bundle->list.batches.count; i++)
        ASSAY_TRY(flush(&bundle->storage, &bundle->list.batches.items[i], command->group, probe));
    return ASSAY_OK;
}

static assay_status run(const assay_stretch *stretch, const assay_command *command,
                        clip_stack *clips) {
    const assay_draw_list *list = stretch->list;
    switch (command->kind) {
    case ASSAY_COMMAND_BATCH:
        return flush(list->storage, &list->batches.items[command->batch], command->group,
                     stretch->probe);
    case ASSAY_COMMAND_REPLAY: return replay(list->frame->backend, command, stretch->probe);
    case ASSAY_COMMAND_PUSH_CLIP: return push_clip(clips, command->clip);
    case ASSAY_COMMAND_POP: return pop_clip(clips);
    default: return ASSAY_OK; // draws have become batches, and layers have become passes
    }
}

assay_status assay_stretch_draw(assay_graph *graph, void *stretch) {
    const assay_stretch *job = stretch;
    clip_stack clips = {assay_graph_backend(graph)->coordinator};
    ASSAY_TRY(reopen_clips(&clips, job->clips));
    if (job->composite.content.id)
        ASSAY_TRY(assay_composite_draw(graph, &job->composite));
    for (size_t i = job->first; i < job->end; i++)
        ASSAY_TRY(run(job, &job->list->commands.items[i], &clips));
    while (clips.depth)
        ASSAY_TRY(pop_clip(&clips));
    return ASSAY_OK;
}

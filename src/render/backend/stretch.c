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

assay_batches assay_command_batches(const assay_draw_list *list, size_t command) {
    const assay_command *at = &list->commands.items[command];
    if (at->kind == ASSAY_COMMAND_BATCH)
        return (assay_batches){&list->batches.items[at->batch], 1, list->storage};
    assay_bundle_entry *bundle =
        at->kind == ASSAY_COMMAND_REPLAY ? assay_bundle_to_replay(list->frame->backend, at) : NULL;
    if (!bundle)
        return (assay_batches){0};
    return (assay_batches){bundle->list.batches.items, bundle->list.batches.count,
                           &bundle->storage};
}

assay_batches assay_stretch_batches(const assay_stretch *stretch, size_t command) {
    if (command == stretch->end.command && stretch->end.batch == 0)
        return (assay_batches){0};
    assay_batches batches = assay_command_batches(stretch->list, command);
    if (command == stretch->end.command)
        batches.count = ASSAY_MIN(batches.count, stretch->end.batch);
    if (command == stretch->first.command && batches.count > 0) {
        batches.items += stretch->first.batch;
        batches.count -= stretch->first.batch;
    }
    return batches;
}

/// A stretch while it is drawn.
typedef struct running {
    assay_graph *graph;
    const assay_stretch *stretch;
    clip_stack clips;
    bool over_white;
} running;

/// The fixed-function multiply is right only on opaque colours. So a translucent surface is put
/// over white first, with its alpha kept, and the white that still shows is taken out afterwards.
/// Both steps are exact in bytes, and neither changes an opaque pixel.
static assay_status set_over_white(running *self, bool over_white) {
    if (self->over_white == over_white)
        return ASSAY_OK;
    self->over_white = over_white;
    return assay_effect_fill_white(self->graph, over_white ? ASSAY_BLEND_FUNCTION_ADD_BEHIND
                                                           : ASSAY_BLEND_FUNCTION_SUBTRACT_BEHIND);
}

static assay_status run_batches(running *self, size_t index) {
    const assay_stretch *stretch = self->stretch;
    const assay_command *command = &stretch->list->commands.items[index];
    const assay_batches batches = assay_stretch_batches(stretch, index);
    if (command->kind == ASSAY_COMMAND_REPLAY && !batches.storage)
        return assay_fail(assay_graph_backend(self->graph)->error, ASSAY_ERROR_STATE,
                          "a bundle's generation changed while the frame was being drawn");
    for (size_t i = 0; i < batches.count; i++) {
        const bool multiplies = batches.items[i].draw.item.blend == ASSAY_BLEND_MULTIPLY;
        ASSAY_TRY(set_over_white(self, multiplies && stretch->translucent));
        ASSAY_TRY(flush(batches.storage, &batches.items[i], command->group, stretch->probe));
    }
    return ASSAY_OK;
}

/// Layers have become passes, so any other command opens or closes a clip.
static assay_status run(running *self, size_t index) {
    const assay_command *command = &self->stretch->list->commands.items[index];
    if (assay_command_draws(command))
        return run_batches(self, index);
    ASSAY_TRY(set_over_white(self, false));
    return command->kind == ASSAY_COMMAND_PUSH_CLIP ? push_clip(&self->clips, command->clip)
                                                    : pop_clip(&self->clips);
}

assay_status assay_stretch_draw(assay_graph *graph, void *stretch) {
    const assay_stretch *job = stretch;
    running self = {graph, job, {assay_graph_backend(graph)->coordinator}};
    ASSAY_TRY(reopen_clips(&self.clips, job->clips));
    if (job->composite.content.id)
        ASSAY_TRY(assay_composite_draw(graph, &job->composite));
    for (size_t i = job->first.command; i < job->end.command + (job->end.batch > 0); i++)
        ASSAY_TRY(run(&self, i));
    ASSAY_TRY(set_over_white(&self, false));
    while (self.clips.depth)
        ASSAY_TRY(pop_clip(&self.clips));
    return ASSAY_OK;
}

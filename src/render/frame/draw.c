// Extraction's hot path: from drawables, through their renderers, to rows, instances and items.
#include "frame/frame.h"

#include <math.h>

enum {
    /// Nodes are taken in runs that stay in the first-level cache from one loop to the next.
    RUN_LENGTH = 256
};

assay_status assay_item_check(const assay_resources *resources, const assay_item *item) {
    const bool live = assay_texture_find(resources, item->texture) &&
                      (!item->mesh.id || assay_mesh_find(resources, item->mesh)) &&
                      (!item->material.id || assay_material_find(resources, item->material));
    return live ? ASSAY_OK : ASSAY_ERROR_HANDLE;
}

static bool same_item(const assay_item *a, const assay_item *b) {
    return a->texture.id == b->texture.id && a->material.id == b->material.id &&
           a->mesh.id == b->mesh.id && a->blend == b->blend && a->variant == b->variant;
}

/// The low half of a sort key, with the dearest change of state highest. It depends on the draw
/// alone, so every tier sorts alike, whichever other draws it has culled.
static uint32_t material_bits(const assay_draw *draw) {
    const assay_item *item = &draw->item;
    const uint32_t shape = assay_handle_index(item->mesh.id) + item->variant;
    return (draw->renderer & 0x1f) << 27 | ((uint32_t)item->blend & 0x7) << 24 |
           ((assay_handle_index(item->material.id) + !!item->material.id) & 0x7f) << 17 |
           (shape & 0x7f) << 10 | (assay_handle_index(item->texture.id) & 0x3ff);
}

/// The last command, if `draw` only continues it.
static assay_command *continued_by(assay_draw_list *list, const assay_draw *draw) {
    if (list->commands.count == 0)
        return NULL;
    assay_command *last = &list->commands.items[list->commands.count - 1];
    const bool continues = last->kind == ASSAY_COMMAND_DRAW && last->span == list->span &&
                           last->key >> 32 == list->order && last->group == list->group &&
                           last->draw.renderer == draw->renderer &&
                           last->draw.first + last->draw.count == draw->first &&
                           !last->draw.textures && !draw->textures &&
                           same_item(&last->draw.item, &draw->item);
    return continues ? last : NULL;
}

static assay_status add_draw(assay_draw_list *list, const assay_draw *draw) {
    assay_command *last = continued_by(list, draw);
    if (last) {
        last->draw.count += draw->count;
        return ASSAY_OK;
    }
    ASSAY_TRY(assay_item_check(list->frame->backend->resources, &draw->item));
    return assay_list_append(list, (assay_command){
                                       .kind = ASSAY_COMMAND_DRAW,
                                       .key = list->unordered_depth ? material_bits(draw) : 0,
                                       .group = list->group,
                                       .draw = *draw,
                                   });
}

/// In an unordered run each instance is a draw of its own, since its texture is part of its key.
static assay_status add_textured(assay_draw_list *list, assay_draw draw,
                                 const assay_texture *textures) {
    if (!list->unordered_depth) {
        draw.item.texture = textures[0];
        draw.textures =
            assay_arena_copy(&list->frame->arena, textures, draw.count * sizeof *textures);
        return draw.textures ? add_draw(list, &draw)
                             : assay_fail_memory(list->frame->backend->error);
    }
    for (uint32_t i = 0; i < draw.count; i++) {
        assay_draw one = {draw.item, draw.renderer, draw.first + i, 1};
        one.item.texture = textures[i];
        ASSAY_TRY(add_draw(list, &one));
    }
    return ASSAY_OK;
}

static assay_status emit(assay_draw_list *list, const assay_item *item,
                         const assay_texture *textures, uint32_t count, void **instances) {
    assay_error *error = list->frame->backend->error;
    const assay_renderer *renderer = list->rendering;
    if (!renderer)
        return assay_fail(error, ASSAY_ERROR_STATE, "only a renderer's render can emit instances");
    assay_lane *lane = &list->storage->lanes[renderer->index];
    if (count == 0 || count > INT32_MAX - lane->count ||
        count % assay_renderer_instances_per_primitive(renderer))
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "%u instances cannot be emitted", count);
    if (textures && assay_renderer_instances_per_primitive(renderer) > 1)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "vertices cannot each have a texture");
    const size_t size = (size_t)count * renderer->type->instance_size;
    if (!ASSAY_RESERVE(&lane->instances, lane->instances.count + size))
        return assay_fail_memory(error);

    assay_draw draw = {*item, renderer->index, lane->count, count};
    if (assay_blend_reads_backdrop(item->blend))
        draw.item.blend = ASSAY_BLEND_NORMAL; // its layer does the blending
    ASSAY_TRY(textures ? add_textured(list, draw, textures) : add_draw(list, &draw));
    *instances = lane->instances.items + lane->instances.count;
    lane->instances.count += size;
    lane->count += count;
    assay_backend_book(renderer->backend, ASSAY_WORK_EMIT, ASSAY_WEIGHT_EMISSION + size);
    return ASSAY_OK;
}

void *assay_list_emit(assay_draw_list *list, const assay_item *item, uint32_t count) {
    return assay_list_emit_textured(list, item, NULL, count);
}

void *assay_list_emit_textured(assay_draw_list *list, const assay_item *item,
                               const assay_texture *textures, uint32_t count) {
    void *instances = NULL;
    const assay_status status = emit(list, item, textures, count, &instances);
    if (ASSAY_UNLIKELY(status != ASSAY_OK))
        assay_frame_note(list->frame,
                         assay_fail_within(list->frame->backend->error, status,
                                           "view \"%s\": renderer \"%s\"", list->view.label,
                                           list->rendering ? list->rendering->type->name : ""));
    return instances;
}

assay_renderer_bundle *assay_list_renderer_bundle(assay_draw_list *list) {
    return list->rendering ? list->storage->lanes[list->rendering->index].own : NULL;
}

/// A node is booked when its first instance is written, and one that has none is not submitted.
static assay_status render(assay_draw_list *list, assay_renderer *renderer,
                           const assay_nodes *nodes) {
    const assay_renderer_type *type = renderer->type;
    assay_storage *storage = list->storage;
    if (type->render_many) {
        storage->node_count += nodes->count;
        return type->render_many(renderer, list, nodes);
    }
    const assay_lane *lane = &storage->lanes[renderer->index];
    for (uint32_t i = 0; i < nodes->count; i++) {
        const uint32_t before = lane->count;
        ASSAY_TRY(type->render(renderer, list, nodes->drawables[i], &nodes->placements[i],
                               nodes->first_row + i));
        storage->node_count += lane->count != before;
    }
    return ASSAY_OK;
}

/// A renderer that is never recorded may cull by the view. A node that it leaves out takes no row,
/// and so uploads nothing.
static assay_status render_culling(assay_draw_list *list, assay_renderer *renderer,
                                   const assay_nodes *nodes) {
    assay_storage *storage = list->storage;
    const assay_lane *lane = &storage->lanes[renderer->index];
    for (uint32_t i = 0; i < nodes->count; i++) {
        const uint32_t before = lane->count;
        assay_nodes node = {
            .drawables = &nodes->drawables[i], .placements = &nodes->placements[i], .count = 1};
        ASSAY_TRY(renderer->type->render(renderer, list, *node.drawables, node.placements,
                                         (uint32_t)storage->user_data.count));
        if (lane->count == before)
            continue;
        storage->node_count++;
        ASSAY_TRY(assay_frame_note(list->frame, assay_storage_add_rows(storage, renderer, &node)));
    }
    return ASSAY_OK;
}

static bool may_cull(const assay_draw_list *list, const assay_renderer_type *type) {
    const bool draws_live = !type->supports_retained_batches || type->admits_retained_recording;
    return !list->recording && draws_live && !type->render_many && !type->bundle;
}

static void check_recordable(assay_draw_list *list, assay_renderer *renderer,
                             const assay_nodes *nodes) {
    const assay_renderer_type *type = renderer->type;
    const bool ask_always = !type->supports_retained_batches || type->admits_retained_recording;
    for (uint32_t i = 0; i < nodes->count && !list->poison; i++) {
        const assay_drawable *drawable = nodes->drawables[i];
        if ((ask_always || drawable->material.id) && !assay_renderer_can_record(renderer, drawable))
            assay_list_poison(list, "a renderer does not record one of the drawables");
    }
}

/// Draws nodes of one class.
static assay_status draw_run(assay_draw_list *list, assay_nodes nodes) {
    assay_backend *backend = list->frame->backend;
    const assay_drawable_class *type = nodes.drawables[0]->type;
    assay_renderer *renderer = assay_backend_find_renderer(backend, type);
    if (!renderer)
        return assay_fail(backend->error, ASSAY_ERROR_NOT_FOUND,
                          "view \"%s\": no renderer draws the class \"%s\"", list->view.label,
                          type ? type->name : "(none)");
    if (list->recording)
        check_recordable(list, renderer, &nodes);
    const bool culls = may_cull(list, renderer->type);
    if (!culls)
        ASSAY_TRY(assay_storage_add_rows(list->storage, renderer, &nodes));
    list->rendering = renderer;
    const assay_status status = (culls ? render_culling : render)(list, renderer, &nodes);
    list->rendering = NULL;
    if (assay_list_status(list) != ASSAY_OK)
        return assay_list_status(list);
    return assay_fail_within(backend->error, status, "renderer \"%s\"", renderer->type->name);
}

static assay_status draw_in_layer(assay_draw_list *list, assay_nodes node) {
    const assay_drawable *drawable = node.drawables[0];
    assay_layer layer = {.label = assay_blend_name(drawable->blend), .blend = drawable->blend};
    layer.unbounded =
        !assay_drawable_bounds(drawable, list->frame->backend->resources, &layer.bounds) ||
        layer.bounds.max_x - layer.bounds.min_x == INFINITY ||
        layer.bounds.max_y - layer.bounds.min_y == INFINITY;
    layer.bounds = assay_bounds_transform(
        assay_affine_multiply(assay_group_matrix(list->group), node.placements->transform),
        layer.bounds);
    ASSAY_TRY(assay_list_push_layer(list, &layer));
    ASSAY_TRY(draw_run(list, node));
    return assay_list_pop(list);
}

/// How many nodes from the first have its class and a fixed-function blend mode.
static uint32_t run_length(const assay_drawable *const *drawables, uint32_t count) {
    const assay_drawable_class *type = drawables[0]->type;
    uint32_t length = 0;
    while (length < count && drawables[length]->type == type &&
           !assay_blend_reads_backdrop(drawables[length]->blend))
        length++;
    return length;
}

assay_status assay_list_draw_many(assay_draw_list *list, const assay_drawable *const *drawables,
                                  const assay_placement *placements, uint32_t count) {
    ASSAY_TRY(assay_list_check_open(list));
    if (list->rendering)
        return assay_frame_note(list->frame,
                                assay_fail(list->frame->backend->error, ASSAY_ERROR_STATE,
                                           "renderer \"%s\" may emit instances, not draw nodes",
                                           list->rendering->type->name));
    assay_backend_book(list->frame->backend, ASSAY_WORK_EMIT,
                       (uint64_t)count * ASSAY_WEIGHT_DRAWN_NODE);
    for (uint32_t done = 0; done < count;) {
        const uint32_t length = run_length(drawables + done, ASSAY_MIN(count - done, RUN_LENGTH));
        const assay_nodes nodes = {drawables + done, placements + done, 0, ASSAY_MAX(length, 1)};
        const assay_status status = length ? draw_run(list, nodes) : draw_in_layer(list, nodes);
        if (status != ASSAY_OK)
            return assay_frame_note(list->frame, status);
        done += nodes.count;
    }
    return ASSAY_OK;
}

assay_status assay_list_draw(assay_draw_list *list, const assay_drawable *drawable,
                             const assay_placement *placement) {
    return assay_list_draw_many(list, &drawable, placement, 1);
}

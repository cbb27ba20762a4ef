// The canvas: its state, the draws and scopes that it keeps, and their extraction.
#include "canvas.h"

assay_status assay_canvas_create(assay_resources *resources, assay_canvas **canvas) {
    assay_error *error = assay_device_error(assay_resources_device(resources));
    *canvas = ASSAY_NEW(assay_canvas);
    if (!*canvas)
        return assay_fail_memory(error);
    (*canvas)->error = error;
    assay_canvas_clear(*canvas);
    return ASSAY_OK;
}

void assay_canvas_destroy(assay_canvas *canvas) {
    if (!canvas)
        return;
    assay_canvas_clear(canvas);
    assay_arena_free(&canvas->arena);
    ASSAY_ARRAY_FREE(&canvas->drawables);
    ASSAY_ARRAY_FREE(&canvas->placements);
    ASSAY_ARRAY_FREE(&canvas->copies);
    ASSAY_ARRAY_FREE(&canvas->scopes);
    ASSAY_ARRAY_FREE(&canvas->saved);
    assay_outline_free(&canvas->outline);
    assay_outline_free(&canvas->stroke);
    assay_tessellator_free(&canvas->tessellator);
    assay_free(canvas);
}

void assay_canvas_clear(assay_canvas *canvas) {
    while (canvas->copies.count)
        assay_drawable_release(canvas->copies.items[--canvas->copies.count]);
    assay_arena_reset(&canvas->arena);
    canvas->drawables.count = canvas->placements.count = 0;
    canvas->scopes.count = canvas->saved.count = canvas->depth = 0;
    canvas->state = (assay_canvas_state){assay_placement_at(0, 0)};
}

static assay_status extract_draws(const assay_canvas *canvas, assay_draw_list *list, uint32_t first,
                                  uint32_t end) {
    return first == end ? ASSAY_OK
                        : assay_list_draw_many(list, canvas->drawables.items + first,
                                               canvas->placements.items + first, end - first);
}

/// The canvas's draws are in the list's group, and effects are in the world.
static assay_status extract_scope(const assay_canvas_scope *scope, assay_draw_list *list) {
    const assay_affine group = assay_list_group(list);
    if (scope->clip) {
        assay_clip clip = *scope->clip;
        clip.transform = assay_affine_multiply(group, clip.transform);
        // A transform that has collapsed must not be taken for the default.
        if (clip.transform.a * clip.transform.d == clip.transform.b * clip.transform.c)
            clip = (assay_clip){0};
        return assay_list_push_clip(list, &clip);
    }
    if (!scope->layer)
        return assay_list_pop(list);
    assay_layer layer = *scope->layer;
    layer.bounds = assay_bounds_transform(group, layer.bounds);
    return assay_list_push_layer(list, &layer);
}

assay_status assay_canvas_extract(const assay_canvas *canvas, assay_draw_list *list) {
    uint32_t done = 0;
    for (size_t i = 0; i < canvas->scopes.count; i++) {
        const assay_canvas_scope *scope = &canvas->scopes.items[i];
        ASSAY_TRY(extract_draws(canvas, list, done, scope->before));
        ASSAY_TRY(extract_scope(scope, list));
        done = scope->before;
    }
    ASSAY_TRY(extract_draws(canvas, list, done, (uint32_t)canvas->drawables.count));
    for (uint32_t open = canvas->depth; open > 0; open--)
        ASSAY_TRY(assay_list_pop(list));
    return ASSAY_OK;
}

assay_canvas_state *assay_canvas_current(assay_canvas *canvas) {
    return &canvas->state;
}

void assay_canvas_transform(assay_canvas *canvas, assay_affine transform) {
    assay_affine *current = &canvas->state.placement.transform;
    *current = assay_affine_multiply(*current, transform);
}

static assay_status add_scope(assay_canvas *canvas, assay_canvas_scope scope) {
    scope.before = (uint32_t)canvas->drawables.count;
    if (!ASSAY_PUSH(&canvas->scopes, scope))
        return assay_fail_memory(canvas->error);
    canvas->depth = scope.clip || scope.layer ? canvas->depth + 1 : canvas->depth - 1;
    return ASSAY_OK;
}

assay_status assay_canvas_save(assay_canvas *canvas) {
    if (ASSAY_PUSH(&canvas->saved, (assay_canvas_saved){canvas->state, canvas->depth}))
        return ASSAY_OK;
    return assay_fail_memory(canvas->error);
}

assay_status assay_canvas_restore(assay_canvas *canvas) {
    if (canvas->saved.count == 0)
        return assay_fail(canvas->error, ASSAY_ERROR_STATE,
                          "the canvas is unbalanced: no state has been saved");
    const assay_canvas_saved *saved = &canvas->saved.items[canvas->saved.count - 1];
    while (canvas->depth > saved->depth)
        ASSAY_TRY(add_scope(canvas, (assay_canvas_scope){0}));
    canvas->state = saved->state;
    canvas->saved.count--;
    return ASSAY_OK;
}

assay_status assay_canvas_clip(assay_canvas *canvas, const assay_clip *clip) {
    static const assay_affine unset;
    assay_clip *copy = assay_arena_copy(&canvas->arena, clip, sizeof *clip);
    const assay_vec2 *points =
        assay_arena_copy(&canvas->arena, clip->points, clip->point_count * sizeof *points);
    if (!copy || !points)
        return assay_fail_memory(canvas->error);
    copy->points = points;
    copy->transform = canvas->state.placement.transform;
    if (memcmp(&clip->transform, &unset, sizeof unset) != 0)
        copy->transform = assay_affine_multiply(copy->transform, clip->transform);
    return add_scope(canvas, (assay_canvas_scope){.clip = copy});
}

assay_status assay_canvas_layer(assay_canvas *canvas, const assay_layer *layer) {
    assay_layer *copy = assay_arena_copy(&canvas->arena, layer, sizeof *layer);
    if (!copy)
        return assay_fail_memory(canvas->error);
    copy->label = assay_arena_string(&canvas->arena, layer->label ? layer->label : "canvas layer");
    copy->filters = assay_arena_copy(&canvas->arena, layer->filters,
                                     layer->filter_count * sizeof *layer->filters);
    copy->bounds = assay_bounds_transform(canvas->state.placement.transform, layer->bounds);
    if (!copy->label || !copy->filters)
        return assay_fail_memory(canvas->error);
    return add_scope(canvas, (assay_canvas_scope){.layer = copy});
}

/// Adds `count` draws of a drawable in the arena, and gives their placements to be filled.
static assay_status add_draws(assay_canvas *canvas, const assay_drawable *drawable, uint32_t count,
                              assay_placement **placements) {
    const size_t first = canvas->drawables.count, end = first + count;
    if (!drawable || end > UINT32_MAX || !ASSAY_RESERVE(&canvas->drawables, end) ||
        !ASSAY_RESERVE(&canvas->placements, end))
        return assay_fail_memory(canvas->error);
    for (size_t i = first; i < end; i++)
        canvas->drawables.items[i] = drawable;
    canvas->drawables.count = canvas->placements.count = end;
    *placements = canvas->placements.items + first;
    return ASSAY_OK;
}

static assay_status add_draw(assay_canvas *canvas, const assay_drawable *drawable,
                             assay_placement placement) {
    assay_placement *added;
    ASSAY_TRY(add_draws(canvas, drawable, 1, &added));
    *added = placement;
    return ASSAY_OK;
}

static assay_status keep_copy(assay_canvas *canvas, const assay_drawable *drawable,
                              assay_drawable **copy) {
    *copy = assay_arena_allocate(&canvas->arena, 1, drawable->type ? drawable->type->size : 1);
    if (!*copy || !ASSAY_RESERVE(&canvas->copies, canvas->copies.count + 1))
        return assay_fail_memory(canvas->error);
    ASSAY_TRY(assay_drawable_copy(*copy, drawable, canvas->error));
    canvas->copies.items[canvas->copies.count++] = *copy;
    return ASSAY_OK;
}

assay_status assay_canvas_draw(assay_canvas *canvas, const assay_drawable *drawable) {
    assay_drawable *copy;
    ASSAY_TRY(keep_copy(canvas, drawable, &copy));
    return add_draw(canvas, copy, canvas->state.placement);
}

assay_status assay_canvas_draw_instances(assay_canvas *canvas, const assay_drawable *drawable,
                                         const assay_placement *placements, uint32_t count) {
    if (count == 0)
        return ASSAY_OK;
    assay_drawable *copy;
    assay_placement *added;
    ASSAY_TRY(keep_copy(canvas, drawable, &copy));
    ASSAY_TRY(add_draws(canvas, copy, count, &added));
    for (uint32_t i = 0; i < count; i++) {
        added[i] = placements[i];
        added[i].transform =
            assay_affine_multiply(canvas->state.placement.transform, placements[i].transform);
    }
    return ASSAY_OK;
}

static assay_drawable head_for(const assay_canvas *canvas, const assay_drawable_class *type) {
    return (assay_drawable){type, canvas->state.material, canvas->state.blend};
}

assay_status assay_canvas_sprite(assay_canvas *canvas, assay_texture texture, assay_rect frame,
                                 assay_vec2 position) {
    const assay_sprite sprite = {head_for(canvas, &assay_sprite_class), texture, frame};
    assay_placement placement = canvas->state.placement;
    const assay_vec2 origin = assay_affine_apply(placement.transform, position);
    placement.transform.tx = origin.x;
    placement.transform.ty = origin.y;
    return add_draw(canvas, assay_arena_copy(&canvas->arena, &sprite, sizeof sprite), placement);
}

assay_status assay_canvas_add_triangles(assay_canvas *canvas, assay_triangles triangles) {
    triangles.drawable = head_for(canvas, &assay_triangles_class);
    return add_draw(canvas, assay_arena_copy(&canvas->arena, &triangles, sizeof triangles),
                    canvas->state.placement);
}

assay_status assay_canvas_triangles(assay_canvas *canvas, assay_texture texture,
                                    const assay_vertex *vertices, uint32_t vertex_count,
                                    const uint32_t *indices, uint32_t index_count) {
    assay_triangles triangles = {.texture = texture, .vertex_count = vertex_count};
    triangles.vertices =
        assay_arena_copy(&canvas->arena, vertices, vertex_count * sizeof *vertices);
    if (indices) {
        triangles.indices =
            assay_arena_copy(&canvas->arena, indices, index_count * sizeof *indices);
        triangles.index_count = index_count;
    }
    if (!triangles.vertices || (indices && !triangles.indices))
        return assay_fail_memory(canvas->error);
    return assay_canvas_add_triangles(canvas, triangles);
}

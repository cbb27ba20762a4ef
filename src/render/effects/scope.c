// Effects at extraction: clips and layers become commands, with copies of all that they point to.
#include "effects/effects.h"

#include <math.h>

static assay_status append_fence(assay_draw_list *list, assay_command command) {
    assay_list_poison(list, "it has a clip or a layer");
    list->span++;
    const assay_status status = assay_list_append(list, command);
    list->span++;
    return status;
}

static assay_status open_scope(assay_draw_list *list, assay_command command) {
    if (list->scope_depth == ASSAY_MAX_EFFECT_DEPTH)
        return assay_fail(list->frame->backend->error, ASSAY_ERROR_LIMIT,
                          "view \"%s\" nests more than %d clips and layers", list->view.label,
                          ASSAY_MAX_EFFECT_DEPTH);
    list->scopes[list->scope_depth++] = (uint8_t)command.kind;
    return append_fence(list, command);
}

/// The clip is stored as a polygon in the view's pixels, or as the pixels that a scissor keeps.
static assay_status push_clip(assay_draw_list *list, const assay_clip *clip) {
    assay_arena *arena = &list->frame->arena;
    const assay_bounds box = assay_bounds_from_rect(clip->rect);
    const assay_vec2 corners[] = {{box.min_x, box.min_y},
                                  {box.max_x, box.min_y},
                                  {box.max_x, box.max_y},
                                  {box.min_x, box.max_y}};
    const assay_vec2 *points = clip->point_count ? clip->points : corners;
    const uint32_t count = clip->point_count ? clip->point_count : ASSAY_COUNT(corners);
    assay_pixel_clip *stored = ASSAY_ARENA_NEW(arena, assay_pixel_clip, 1);
    assay_vec2 *pixels = ASSAY_ARENA_NEW(arena, assay_vec2, count);
    if (!stored || !pixels)
        return assay_fail_memory(list->frame->backend->error);

    assay_affine t = list->view.world_to_pixels;
    if (!assay_is_zero(&clip->transform, sizeof clip->transform))
        t = assay_affine_multiply(t, clip->transform);
    assay_bounds bounds = assay_bounds_empty();
    for (uint32_t i = 0; i < count; i++) {
        const assay_vec2 pixel = pixels[i] = assay_affine_apply(t, points[i]);
        bounds = assay_bounds_union(bounds, (assay_bounds){pixel.x, pixel.y, pixel.x, pixel.y});
    }
    const bool upright = (t.b == 0 && t.c == 0) || (t.a == 0 && t.d == 0);
    if (clip->point_count || !upright)
        *stored = (assay_pixel_clip){assay_pixel_rect_around(bounds), pixels, count};
    else
        stored->rect = assay_pixel_rect_around(
            (assay_bounds){ceilf(bounds.min_x - 0.5f), ceilf(bounds.min_y - 0.5f),
                           ceilf(bounds.max_x - 0.5f), ceilf(bounds.max_y - 0.5f)});
    return open_scope(list, (assay_command){ASSAY_COMMAND_PUSH_CLIP, .clip = stored});
}

assay_status assay_list_push_clip(assay_draw_list *list, const assay_clip *clip) {
    ASSAY_TRY(assay_list_check_open(list));
    return assay_frame_note(list->frame, push_clip(list, clip));
}

static assay_status check_layer(const assay_resources *resources, const assay_layer *layer) {
    if (!assay_blend_name(layer->blend))
        return assay_fail(resources->error, ASSAY_ERROR_ARGUMENT, "unknown blend mode %d",
                          (int)layer->blend);
    if (layer->passes_through && (layer->filter_count || layer->blend != ASSAY_BLEND_NORMAL))
        return assay_fail(resources->error, ASSAY_ERROR_ARGUMENT,
                          "one that passes through takes no filters and no blend mode");
    for (uint32_t i = 0; i < layer->filter_count; i++)
        ASSAY_TRY(assay_fail_within(
            resources->error, assay_filter_check(resources, &layer->filters[i]), "filter %u", i));
    return ASSAY_OK;
}

static assay_status push_layer(assay_draw_list *list, const assay_layer *layer) {
    const assay_backend *backend = list->frame->backend;
    assay_arena *arena = &list->frame->arena;
    const char *label = layer->label ? layer->label : "layer";
    ASSAY_TRY(assay_fail_within(backend->error, check_layer(backend->resources, layer),
                                "layer \"%s\"", label));
    assay_layer *stored = assay_arena_copy(arena, layer, sizeof *layer);
    if (!stored)
        return assay_fail_memory(backend->error);
    stored->label = assay_arena_string(arena, label);
    if (layer->filter_count)
        stored->filters =
            assay_arena_copy(arena, layer->filters, layer->filter_count * sizeof *layer->filters);
    if (!stored->label || (layer->filter_count && !stored->filters))
        return assay_fail_memory(backend->error);
    return open_scope(list, (assay_command){ASSAY_COMMAND_PUSH_LAYER, .layer = stored});
}

assay_status assay_list_push_layer(assay_draw_list *list, const assay_layer *layer) {
    ASSAY_TRY(assay_list_check_open(list));
    return assay_frame_note(list->frame, push_layer(list, layer));
}

static assay_status fail_unbalanced(assay_draw_list *list, const char *cause) {
    return assay_frame_note(list->frame,
                            assay_fail(list->frame->backend->error, ASSAY_ERROR_STATE,
                                       "view \"%s\" is unbalanced: %s", list->view.label, cause));
}

assay_status assay_list_begin_mask(assay_draw_list *list) {
    ASSAY_TRY(assay_list_check_open(list));
    if (!list->scope_depth || list->scopes[list->scope_depth - 1] != ASSAY_COMMAND_PUSH_LAYER)
        return fail_unbalanced(list, "a mask belongs directly in a layer, which has only one");
    list->scopes[list->scope_depth - 1] = ASSAY_COMMAND_BEGIN_MASK;
    return append_fence(list, (assay_command){ASSAY_COMMAND_BEGIN_MASK});
}

assay_status assay_list_pop(assay_draw_list *list) {
    ASSAY_TRY(assay_list_check_open(list));
    if (!list->scope_depth)
        return fail_unbalanced(list, "no clip or layer is open");
    list->scope_depth--;
    return append_fence(list, (assay_command){ASSAY_COMMAND_POP});
}

// A node's effects, as scopes in a list: the clip outermost, then a layer, then its content.
#include "tiers/visit.h"

// A filter's taps are whole texels, at times of a smaller copy, so they reach a little further
// than its padding: by this share of it, and by this many pixels.
static const float filter_slack_share = 0.5f;
static const float filter_slack_pixels = 2;

static const assay_effects *effects_of(const scene_visit *visit) {
    return node_effects(fragment_head(visit->pass->scene, visit->fragment));
}

static assay_affine head_transform(const scene_visit *visit) {
    return transform_at(visit->fragment->source.transforms, 0);
}

// What the fragment's entries cover in the world.
static assay_bounds content_bounds(const scene_visit *visit) {
    const scene_fragment *fragment = visit->fragment;
    const float snapping = fragment->inner.flags & NODE_SNAP ? visit->pass->pixel : 0;
    return bounds_grow(bounds_map(visit->matrix, source_bounds(&fragment->source)),
                       fragment->inner.reach + snapping);
}

static assay_status push_layer(const scene_visit *visit, assay_layer layer) {
    const scene_node *head = fragment_head(visit->pass->scene, visit->fragment);
    layer.label = head->details->name;
    layer.unbounded = !bounds_are_finite(layer.bounds);
    return assay_list_push_layer(visit->pass->list, &layer);
}

// How far the head's filters carry colour, in the world.
static float filter_reach(const scene_visit *visit, const assay_effects *effects) {
    const float padding = assay_filters_padding(visit->pass->scene->resources, effects->filters,
                                                effects->filter_count);
    const float slack = (float)effects->filter_count * filter_slack_pixels * visit->pass->pixel;
    return padding * (1 + filter_slack_share) + slack;
}

// Opens a layer with the head's filters, and draws the content: what is off screen as well, as far
// as the filters carry it on screen.
static assay_status open_filtered(const scene_visit *visit, assay_layer layer) {
    const assay_effects *effects = effects_of(visit);
    layer.bounds = content_bounds(visit);
    layer.filters = effects->filters;
    layer.filter_count = effects->filter_count;
    ASSAY_TRY(push_layer(visit, layer));

    scene_visit inside = *visit;
    inside.visible = bounds_grow(visit->visible, filter_reach(visit, effects));
    return assay_visit_content(&inside);
}

assay_status assay_visit_filtered(const scene_visit *visit) {
    if (!effects_of(visit)->filter_count)
        return assay_visit_content(visit);
    ASSAY_TRY(open_filtered(visit, (assay_layer){0}));
    return assay_list_pop(visit->pass->list);
}

static assay_status draw_mask_texture(const scene_visit *visit, const assay_effects *effects) {
    const assay_scene *scene = visit->pass->scene;
    const assay_texture_info *texture =
        assay_texture_query(scene->resources, effects->mask_texture);
    if (!texture)
        return assay_scene_fail_node(scene, visit->fragment->head, ASSAY_ERROR_HANDLE,
                                     "its mask's texture was destroyed, or is another registry's");
    const assay_rect rect = effects->mask_rect;
    assay_placement placement = assay_placement_at(rect.x, rect.y);
    if (rect.width != 0 || rect.height != 0) {
        placement.transform.a = rect.width / (float)texture->desc.width;
        placement.transform.d = rect.height / (float)texture->desc.height;
    }
    placement.transform = assay_affine_multiply(head_transform(visit), placement.transform);
    return assay_submit_sprite(visit, effects->mask_texture, placement);
}

static assay_status draw_mask_node(const scene_visit *visit, assay_node mask) {
    const assay_scene *scene = visit->pass->scene;
    if (*visit->pass->masks_left == 0)
        return assay_scene_fail_node(scene, visit->fragment->head, ASSAY_ERROR_LIMIT,
                                     "masks within masks multiply to too many draws in one view");
    --*visit->pass->masks_left;
    return assay_visit_detached(visit, scene_record(scene, mask)->details->fragment);
}

static bool is_cached(const scene_visit *visit, assay_bounds *texels) {
    const assay_scene *scene = visit->pass->scene;
    scene_fragment *fragment = visit->fragment;
    if (assay_fragment_cache_region(scene, fragment, texels))
        return true;
    if (effects_of(visit)->cache && !fragment->cache.warned_of_size &&
        !fragment_mixes_blends(scene, fragment)) {
        fragment->cache.warned_of_size = true;
        assay_scene_warn(scene,
                         "'%s' is drawn live: its cached texture would exceed %d texels a side",
                         assay_scene_label(scene, fragment->head).text, ASSAY_MAX_CACHE_SIZE);
    }
    return false;
}

// A subtree that cannot be cached is tinted as the texture would have been.
static assay_status open_uncached(const scene_visit *visit, assay_layer layer) {
    const scene_fragment *fragment = visit->fragment;
    const assay_color tint = fragment_head(visit->pass->scene, fragment)->tint;
    const uint8_t channels[] = {tint.r, tint.g, tint.b, tint.a};
    assay_filter filter = {.kind = ASSAY_FILTER_COLOR_MATRIX};
    for (size_t row = 0; row < sizeof channels; row++)
        filter.matrix[row * (sizeof channels + 1) + row] = (float)channels[row] / UINT8_MAX;
    layer.bounds = bounds_everything();
    layer.filters = &filter;
    layer.filter_count = 1;
    ASSAY_TRY(push_layer(visit, layer));
    return assay_visit_filtered(visit);
}

static bool is_masked(const assay_effects *effects) {
    return effects->mask.id || effects->mask_texture.id;
}

static assay_status close_layer(const scene_visit *visit, const assay_effects *effects) {
    if (is_masked(effects)) {
        ASSAY_TRY(assay_list_begin_mask(visit->pass->list));
        ASSAY_TRY(effects->mask.id ? draw_mask_node(visit, effects->mask)
                                   : draw_mask_texture(visit, effects));
    }
    return assay_list_pop(visit->pass->list);
}

// Draws the visit's part as one picture, with the head's filters and cache, and the rest of these.
static assay_status draw_picture(const scene_visit *visit, const assay_effects *effects,
                                 assay_blend blend) {
    assay_bounds texels;
    const bool cached = is_cached(visit, &texels);
    if (!is_masked(effects) && blend == ASSAY_BLEND_NORMAL && effects->transparency == 0 &&
        cached == effects->cache)
        return cached ? assay_visit_cache(visit, texels) : assay_visit_filtered(visit);

    assay_layer layer = {.blend = blend, .transparency = effects->transparency};
    if (cached) {
        layer.bounds =
            bounds_grow(bounds_map(visit->matrix, visit->fragment->bounds), visit->pass->pixel);
        ASSAY_TRY(push_layer(visit, layer));
        ASSAY_TRY(assay_visit_cache(visit, texels));
    } else {
        ASSAY_TRY(effects->cache ? open_uncached(visit, layer) : open_filtered(visit, layer));
    }
    return close_layer(visit, effects);
}

// Filters need an image, and an image has one blend mode: so the head gets one, and the rest
// another.
static assay_status draw_in_parts(const scene_visit *visit, const assay_effects *effects,
                                  assay_blend own) {
    if (!effects->filter_count && !effects->cache)
        return assay_visit_content(visit);
    const assay_effects unfaded = {.cache = effects->cache};
    scene_visit inside = *visit;
    inside.part = PART_HEAD;
    ASSAY_TRY(draw_picture(&inside, &unfaded, own));
    inside.part = PART_REST;
    return draw_picture(&inside, &unfaded, ASSAY_BLEND_NORMAL);
}

static assay_status draw_mixed(const scene_visit *visit, const assay_effects *effects,
                               assay_blend own) {
    if (!is_masked(effects) && effects->transparency == 0)
        return draw_in_parts(visit, effects, own);
    const float reach = filter_reach(visit, effects) + visit->pass->pixel;
    ASSAY_TRY(push_layer(visit, (assay_layer){.bounds = bounds_grow(content_bounds(visit), reach),
                                              .transparency = effects->transparency,
                                              .passes_through = true}));
    ASSAY_TRY(draw_in_parts(visit, effects, own));
    return close_layer(visit, effects);
}

// The blend mode of the head's own drawable is meant for what lies behind the node, and not for the
// transparent image that an effect draws it to.
static assay_status draw_layer(const scene_visit *visit, const assay_effects *effects) {
    const assay_scene *scene = visit->pass->scene;
    const assay_blend own = blend_under_effects(fragment_head(scene, visit->fragment));
    if (own == ASSAY_BLEND_NORMAL)
        return draw_picture(visit, effects, effects->blend);
    if (fragment_mixes_blends(scene, visit->fragment))
        return draw_mixed(visit, effects, own);
    scene_visit head = *visit;
    head.part = PART_HEAD;
    return draw_picture(&head, effects, own);
}

assay_status assay_visit_effects(const scene_visit *visit) {
    const assay_effects *effects = effects_of(visit);
    if (!effects->clip)
        return draw_layer(visit, effects);

    const assay_clip clip = {
        .transform = assay_affine_multiply(visit->matrix, head_transform(visit)),
        .rect = effects->clip_rect,
        .points = effects->clip_points,
        .point_count = effects->clip_point_count,
    };
    assay_affine inverse;
    if (!assay_affine_invert(clip.transform, &inverse))
        return ASSAY_OK; // it has no area
    const assay_bounds kept = bounds_map(clip.transform, assay_effects_clip_bounds(effects));
    scene_visit inside = *visit;
    inside.visible =
        assay_bounds_intersection(visit->visible, bounds_grow(kept, visit->pass->pixel));
    ASSAY_TRY(assay_list_push_clip(visit->pass->list, &clip));
    ASSAY_TRY(draw_layer(&inside, effects));
    return assay_list_pop(visit->pass->list);
}

// Checking and storing the effects and the parallax of nodes.
#include "graph/scene.h"
#include "tiers/fragment.h"

enum {
    MIN_POLYGON_POINTS = 3
};

static bool is_sound(assay_rect rect) {
    return bounds_are_finite(assay_bounds_from_rect(rect)) && rect.width >= 0 && rect.height >= 0;
}

static bool has_any(const assay_effects *effects) {
    return effects->filter_count || effects->cache || effects->mask.id ||
           effects->mask_texture.id || effects->blend != ASSAY_BLEND_NORMAL ||
           effects->transparency != 0 || effects->clip;
}

// These return what is wrong, or NULL.
static const char *find_filter_fault(const assay_effects *effects) {
    if (effects->filter_count && !effects->filters)
        return "it has a count of filters, but no filters";
    for (uint32_t index = 0; index < effects->filter_count; index++) {
        const assay_filter *filter = &effects->filters[index];
        if ((unsigned)filter->kind > ASSAY_FILTER_SHADER)
            return "one of its filters is of no known kind";
        if (filter->kind == ASSAY_FILTER_BLUR && !(filter->sigma >= 0 && isfinite(filter->sigma)))
            return "a blur's sigma must be finite, and not negative";
    }
    return NULL;
}

static const char *find_clip_fault(const assay_effects *effects) {
    if (!is_sound(effects->clip_rect))
        return "its clip must be finite, with no negative side";
    if (effects->clip_point_count &&
        (effects->clip_point_count < MIN_POLYGON_POINTS || !effects->clip_points))
        return "its clip's polygon needs at least 3 points";
    for (uint32_t index = 0; index < effects->clip_point_count; index++)
        if (!isfinite(effects->clip_points[index].x) || !isfinite(effects->clip_points[index].y))
            return "its clip's points must be finite";
    return NULL;
}

static const char *find_fault(const assay_effects *effects) {
    if (!(effects->transparency >= 0 && effects->transparency <= 1))
        return "its transparency must lie from 0 to 1";
    if (!(effects->cache_resolution >= 0 && isfinite(effects->cache_resolution)))
        return "its cache's resolution must be finite, and not negative";
    if (!assay_blend_name(effects->blend))
        return "its blend mode is unknown";
    if (effects->mask.id && effects->mask_texture.id)
        return "it can be masked by a node or by a texture, not by both";
    if (!is_sound(effects->mask_rect))
        return "its mask's rectangle must be finite, with no negative side";
    const char *fault = find_filter_fault(effects);
    return fault ? fault : find_clip_fault(effects);
}

static assay_status check(assay_scene *scene, uint32_t slot, const assay_effects *effects,
                          const assay_effects *old) {
    const char *fault = find_fault(effects);
    if (fault)
        return assay_scene_fail_node(scene, slot, ASSAY_ERROR_ARGUMENT, "%s", fault);
    if (!effects->mask.id || (old && old->mask.id == effects->mask.id))
        return ASSAY_OK;
    uint32_t mask;
    bool cycle;
    ASSAY_TRY(scene_find(scene, effects->mask, "mask with", &mask));
    ASSAY_TRY(assay_scene_depends_on(scene, mask, slot, &cycle));
    if (cycle)
        return assay_scene_fail_node(scene, slot, ASSAY_ERROR_CONFLICT,
                                     "it cannot be masked by '%s', which contains it or is masked "
                                     "by it: that would be a cycle",
                                     assay_scene_label(scene, mask).text);
    return ASSAY_OK;
}

static scene_effects *copy_effects(const assay_effects *effects) {
    const size_t filters_size = effects->filter_count * sizeof *effects->filters;
    const size_t points_size = effects->clip_point_count * sizeof *effects->clip_points;
    scene_effects *copy = assay_allocate(1, sizeof *copy + filters_size + points_size);
    if (!copy)
        return NULL;
    uint8_t *arrays = (uint8_t *)(copy + 1);
    copy->value = *effects;
    copy->value.filters = filters_size ? memcpy(arrays, effects->filters, filters_size) : NULL;
    copy->value.clip_points =
        points_size ? memcpy(arrays + filters_size, effects->clip_points, points_size) : NULL;
    return copy;
}

static void join_mask(assay_scene *scene, uint32_t user) {
    scene_node *nodes = scene->nodes.records;
    scene_effects *effects = nodes[user].details->effects;
    scene_details *mask = nodes[(uint32_t)effects->value.mask.id].details;
    effects->next_user = mask->first_user;
    if (mask->first_user)
        nodes[mask->first_user].details->effects->previous_user = user;
    mask->first_user = user;
}

// Returns the mask that the node had, or 0.
static uint32_t leave_mask(assay_scene *scene, uint32_t user) {
    scene_node *nodes = scene->nodes.records;
    if (!(nodes[user].flags & NODE_MASKED))
        return 0;
    scene_effects *effects = nodes[user].details->effects;
    const uint32_t mask = (uint32_t)effects->value.mask.id;
    if (effects->previous_user)
        nodes[effects->previous_user].details->effects->next_user = effects->next_user;
    else
        nodes[mask].details->first_user = effects->next_user;
    if (effects->next_user)
        nodes[effects->next_user].details->effects->previous_user = effects->previous_user;
    effects->value.mask = (assay_node){0};
    node_set_flags(&nodes[user], NODE_MASKED, false);
    return mask;
}

static void retire_if_unused(assay_scene *scene, uint32_t mask) {
    const scene_node *node = &scene->nodes.records[mask];
    if (!(node->flags & NODE_MASK) || node->details->first_user)
        return;
    assay_fragment_drop_role(scene, mask, NODE_MASK);
    assay_scene_changed_role(scene, mask, ASSAY_CAUSE_EFFECT);
}

// Cannot fail: the node and its new mask have their fragments already. `effects` may be NULL.
static void install(assay_scene *scene, uint32_t slot, scene_effects *effects) {
    scene_node *node = &scene->nodes.records[slot];
    const uint32_t old_mask = leave_mask(scene, slot);
    scene->effect_count += (effects ? 1 : 0) - (node->details->effects ? 1 : 0);
    assay_free(node->details->effects);
    node->details->effects = effects;
    node_set_flags(node, NODE_CACHED, effects && effects->value.cache);
    node_set_flags(node, NODE_MASKED, effects && effects->value.mask.id);
    if (node->flags & NODE_MASKED)
        join_mask(scene, slot);
    if (!(node->flags & NODE_CACHED))
        assay_fragment_drop_cache(scene, node->details->fragment);
    if (!effects)
        assay_fragment_drop_role(scene, slot, NODE_EFFECTS);
    assay_scene_changed_role(scene, slot, ASSAY_CAUSE_EFFECT);
    retire_if_unused(scene, old_mask);
}

// Whether they differ in values alone, on which no fragment's shape or roles depend.
static bool have_same_form(const assay_effects *a, const assay_effects *b) {
    return a->cache == b->cache && a->mask.id == b->mask.id && a->blend == b->blend;
}

static bool make_same_picture(const assay_effects *a, const assay_effects *b) {
    return a->cache_resolution == b->cache_resolution && a->filter_count == b->filter_count &&
           (a->filter_count == 0 ||
            memcmp(a->filters, b->filters, a->filter_count * sizeof *a->filters) == 0);
}

static void replace_values(assay_scene *scene, uint32_t slot, scene_effects *effects) {
    scene_details *details = scene->nodes.records[slot].details;
    assay_scene_changed_parameters(scene, slot,
                                   !make_same_picture(&details->effects->value, &effects->value));
    effects->next_user = details->effects->next_user;
    effects->previous_user = details->effects->previous_user;
    assay_free(details->effects);
    details->effects = effects;
}

static assay_status add_roles(assay_scene *scene, uint32_t slot, uint32_t mask) {
    const bool new_mask = mask && !(scene->nodes.records[mask].flags & NODE_MASK);
    if (new_mask)
        ASSAY_TRY(assay_fragment_add_role(scene, mask, NODE_MASK));
    const assay_status status = assay_fragment_add_role(scene, slot, NODE_EFFECTS);
    if (new_mask && status != ASSAY_OK)
        assay_fragment_drop_role(scene, mask, NODE_MASK);
    else if (new_mask)
        assay_scene_changed_role(scene, mask, ASSAY_CAUSE_EFFECT);
    return status;
}

assay_status assay_node_set_effects(assay_scene *scene, assay_node node,
                                    const assay_effects *effects) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "set the effects of", &slot));
    const assay_effects *old = node_effects(&scene->nodes.records[slot]);
    if (effects)
        ASSAY_TRY(check(scene, slot, effects, old));
    if (!effects || !has_any(effects)) {
        if (scene->nodes.records[slot].flags & NODE_EFFECTS)
            install(scene, slot, NULL);
        return ASSAY_OK;
    }
    scene_effects *copy = copy_effects(effects);
    if (!copy)
        return assay_fail_memory(scene->error);
    if (old && have_same_form(old, effects)) {
        replace_values(scene, slot, copy);
        return ASSAY_OK;
    }
    const assay_status status = add_roles(scene, slot, (uint32_t)effects->mask.id);
    if (status == ASSAY_OK)
        install(scene, slot, copy);
    else
        assay_free(copy);
    return status;
}

void assay_scene_drop_effects(assay_scene *scene, uint32_t slot) {
    const scene_node *nodes = scene->nodes.records;
    if (nodes[slot].flags & NODE_EFFECTS)
        install(scene, slot, NULL);
    while (nodes[slot].details->first_user) {
        const uint32_t user = nodes[slot].details->first_user;
        leave_mask(scene, user);
        if (has_any(node_effects(&nodes[user])))
            assay_scene_changed_role(scene, user, ASSAY_CAUSE_EFFECT);
        else
            install(scene, user, NULL);
    }
}

const assay_effects *assay_node_effects(const assay_scene *scene, assay_node node) {
    return node_effects(scene_record(scene, node));
}

assay_bounds assay_effects_clip_bounds(const assay_effects *effects) {
    if (!effects->clip_point_count)
        return assay_bounds_from_rect(effects->clip_rect);
    assay_bounds bounds = assay_bounds_empty();
    for (uint32_t index = 0; index < effects->clip_point_count; index++) {
        const assay_vec2 point = effects->clip_points[index];
        bounds = assay_bounds_union(bounds, (assay_bounds){point.x, point.y, point.x, point.y});
    }
    return bounds;
}

assay_status assay_node_set_parallax(assay_scene *scene, assay_node node,
                                     const assay_parallax *parallax) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "set the parallax of", &slot));
    const assay_parallax *old = assay_node_parallax(scene, node);
    if (parallax && old ? memcmp(parallax, old, sizeof *old) == 0 : parallax == old)
        return ASSAY_OK;
    if (!parallax) {
        assay_fragment_drop_role(scene, slot, NODE_PARALLAX);
    } else if (isfinite(parallax->factor.x) && isfinite(parallax->factor.y) &&
               isfinite(parallax->origin.x) && isfinite(parallax->origin.y)) {
        ASSAY_TRY(assay_fragment_add_role(scene, slot, NODE_PARALLAX));
        scene->nodes.records[slot].details->parallax = *parallax;
    } else {
        return assay_scene_fail_node(scene, slot, ASSAY_ERROR_ARGUMENT,
                                     "its parallax must be finite");
    }
    if (parallax && old)
        assay_scene_changed_parameters(scene, slot, false);
    else
        assay_scene_changed_role(scene, slot, ASSAY_CAUSE_EFFECT);
    return ASSAY_OK;
}

const assay_parallax *assay_node_parallax(const assay_scene *scene, assay_node node) {
    const scene_node *record = scene_record(scene, node);
    return record->flags & NODE_PARALLAX ? &record->details->parallax : NULL;
}

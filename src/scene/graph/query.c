// Spatial queries. They read the graph itself, so they hold for nodes that were never drawn, and
// leave the tiers as they find them.
#include "base/float_state.h"
#include "graph/scene.h"
#include "scene/measure.h"

static assay_affine world_transform(const scene_nodes *nodes, uint32_t slot) {
    assay_affine transform = transform_at(nodes->locals, slot);
    for (slot = nodes->records[slot].parent; slot; slot = nodes->records[slot].parent)
        transform = assay_affine_multiply(transform_at(nodes->locals, slot), transform);
    return transform;
}

assay_affine assay_node_world_transform(const assay_scene *scene, assay_node node) {
    const assay_float_state callers = assay_float_state_enter();
    const assay_affine transform =
        world_transform(&scene->nodes, assay_nodes_find(&scene->nodes, node));
    assay_float_state_leave(callers);
    return transform;
}

// From a node's own coordinates to its space.
static assay_affine space_transform(const scene_nodes *nodes, uint32_t node) {
    assay_affine transform = assay_affine_identity();
    for (uint32_t slot = node; slot; slot = nodes->records[slot].parent) {
        if (slot != node && node_is_group(&nodes->records[slot]))
            break;
        if (nodes->records[slot].flags & NODE_EFFECTS)
            return world_transform(nodes, node);
        transform = assay_affine_multiply(transform_at(nodes->locals, slot), transform);
    }
    return transform;
}

static scene_query_step *innermost(assay_scene *scene) {
    return &scene->query_steps.items[scene->query_steps.count - 1];
}

static assay_status enter(assay_scene *scene, uint32_t slot, assay_affine transform) {
    const scene_node *node = &scene->nodes.records[slot];
    if (node->flags & NODE_UNMEASURED)
        assay_nodes_measure(&scene->nodes, slot, scene->resources);
    if (node->flags & NODE_REORDER)
        ASSAY_TRY(assay_scene_order_children(scene, slot));
    const scene_query_step step = {slot, node->first_painted, transform,
                                   place_bounds(scene->nodes.locals, slot, transform)};
    return ASSAY_PUSH(&scene->query_steps, step) ? ASSAY_OK : assay_fail_memory(scene->error);
}

/// `space_transform` or `world_transform`.
typedef assay_affine placer(const scene_nodes *nodes, uint32_t slot);

static assay_status begin(assay_scene *scene, uint32_t slot, placer *place) {
    ASSAY_TRY(assay_scene_prepare(scene));
    scene->query_steps.count = 0;
    return enter(scene, slot, place(&scene->nodes, slot));
}

// Enters the next painted child of the innermost node, if there is one.
static assay_status enter_next_child(assay_scene *scene, bool *entered) {
    const scene_node *nodes = scene->nodes.records;
    scene_query_step *step = innermost(scene);
    uint32_t child = step->next_child;
    while (nodes[child].flags & (NODE_HIDDEN | NODE_MASK))
        child = nodes[child].next_painted;
    *entered = child != 0;
    if (!child)
        return ASSAY_OK;
    step->next_child = nodes[child].next_painted;
    return enter(scene, child,
                 assay_affine_multiply(step->transform, transform_at(scene->nodes.locals, child)));
}

static assay_bounds bounds_after_effects(const assay_scene *scene, const scene_query_step *step) {
    const assay_effects *effects = node_effects(&scene->nodes.records[step->slot]);
    if (!effects)
        return step->bounds;
    const assay_affine to = step->transform;
    float padding =
        assay_filters_padding(scene->resources, effects->filters, effects->filter_count);
    if (effects->cache && padding > 0)
        padding *= ASSAY_MAX(fabsf(to.a) + fabsf(to.c), fabsf(to.b) + fabsf(to.d));
    assay_bounds bounds = bounds_grow(step->bounds, padding);
    if (effects->clip)
        bounds =
            assay_bounds_intersection(bounds, bounds_map(to, assay_effects_clip_bounds(effects)));
    return assay_bounds_is_empty(bounds) ? assay_bounds_empty() : bounds;
}

static assay_status find_bounds(assay_scene *scene, uint32_t slot, placer *place,
                                assay_bounds *bounds) {
    ASSAY_TRY(begin(scene, slot, place));
    for (;;) {
        bool entered;
        ASSAY_TRY(enter_next_child(scene, &entered));
        if (entered)
            continue;
        const assay_bounds finished = bounds_after_effects(scene, innermost(scene));
        if (--scene->query_steps.count == 0) {
            *bounds = finished;
            return ASSAY_OK;
        }
        innermost(scene)->bounds = assay_bounds_union(innermost(scene)->bounds, finished);
    }
}

static assay_status measure(assay_scene *scene, assay_node node, placer *place,
                            assay_bounds *bounds) {
    uint32_t slot;
    *bounds = assay_bounds_empty();
    ASSAY_TRY(scene_find(scene, node, "measure", &slot));
    const assay_float_state callers = assay_float_state_enter();
    const assay_status status = find_bounds(scene, slot, place, bounds);
    assay_float_state_leave(callers);
    return status;
}

assay_status assay_node_bounds(assay_scene *scene, assay_node node, assay_bounds *bounds) {
    return measure(scene, node, space_transform, bounds);
}

assay_status assay_node_world_bounds(assay_scene *scene, assay_node node, assay_bounds *bounds) {
    return measure(scene, node, world_transform, bounds);
}

static bool clip_contains(const assay_effects *effects, assay_vec2 point) {
    const uint32_t count = effects->clip_point_count;
    if (!count) {
        const assay_bounds box = assay_bounds_from_rect(effects->clip_rect);
        return point.x >= box.min_x && point.x < box.max_x && point.y >= box.min_y &&
               point.y < box.max_y;
    }
    bool inside = false;
    assay_vec2 from = effects->clip_points[count - 1];
    for (uint32_t index = 0; index < count; index++) {
        const assay_vec2 to = effects->clip_points[index];
        if ((from.y > point.y) != (to.y > point.y) &&
            point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x))
            inside = !inside;
        from = to;
    }
    return inside;
}

// Tests the node that was just entered. A point outside its clip skips its children too.
static bool is_hit(assay_scene *scene, assay_vec2 point) {
    scene_query_step *step = innermost(scene);
    const scene_node *node = &scene->nodes.records[step->slot];
    const assay_effects *effects = node_effects(node);
    const bool clipped = effects && effects->clip;
    const bool near =
        (node->flags & NODE_SHOWS) &&
        assay_bounds_overlap(step->bounds, (assay_bounds){point.x, point.y, point.x, point.y});
    if (!near && !clipped)
        return false;
    assay_affine inverse = {0};
    const bool has_area = assay_affine_invert(step->transform, &inverse);
    const assay_vec2 local = assay_affine_apply(inverse, point);
    if (!has_area || (clipped && !clip_contains(effects, local))) {
        step->next_child = 0;
        return false;
    }
    return near && assay_drawable_contains(node->drawable, scene->resources, local);
}

static assay_status find_hit(assay_scene *scene, uint32_t slot, assay_vec2 point, assay_node *hit) {
    ASSAY_TRY(begin(scene, slot, space_transform));
    bool entered = true;
    while (scene->query_steps.count > 0) {
        if (entered && is_hit(scene, point))
            *hit = assay_nodes_handle(&scene->nodes, innermost(scene)->slot);
        ASSAY_TRY(enter_next_child(scene, &entered));
        if (!entered)
            scene->query_steps.count--;
    }
    return ASSAY_OK;
}

assay_status assay_node_hit_test(assay_scene *scene, assay_node node, assay_vec2 point,
                                 assay_node *hit) {
    uint32_t slot;
    *hit = (assay_node){0};
    ASSAY_TRY(scene_find(scene, node, "hit-test", &slot));
    if (scene->nodes.records[slot].flags & NODE_HIDDEN)
        return ASSAY_OK;
    const assay_float_state callers = assay_float_state_enter();
    const assay_status status = find_hit(scene, slot, point, hit);
    assay_float_state_leave(callers);
    return status;
}

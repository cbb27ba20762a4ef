// What a patch can carry: a node's transform and its tint.
#include "base/float_state.h"
#include "graph/scene.h"
#include "tiers/fragment.h"

static const float max_skew_degrees = 90;

static bool is_finite(assay_vec2 value) {
    return isfinite(value.x) && isfinite(value.y);
}

static bool same(assay_vec2 a, assay_vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static assay_vec2 position_of(const assay_scene *scene, uint32_t slot) {
    return (assay_vec2){*column_at(scene->nodes.locals, COLUMN_TX, slot),
                        *column_at(scene->nodes.locals, COLUMN_TY, slot)};
}

static assay_vec2 skew_of(const scene_node *node) {
    return node->details ? node->details->skew : (assay_vec2){0, 0};
}

static float tangent(float degrees) {
    const assay_sin_cos angle = assay_sin_cos_degrees(degrees);
    return (float)(angle.sin / angle.cos);
}

static void compose(assay_scene *scene, uint32_t slot) {
    const assay_float_state callers = assay_float_state_enter();
    const scene_pose pose = scene->nodes.poses[slot];
    const assay_vec2 position = position_of(scene, slot);
    const assay_vec2 skew = skew_of(&scene->nodes.records[slot]);
    assay_affine local;
    if (same(skew, (assay_vec2){0, 0})) {
        local = assay_affine_compose(position, pose.rotation, pose.scale);
    } else {
        const assay_affine sheared = {pose.scale.x, tangent(skew.y) * pose.scale.x,
                                      tangent(skew.x) * pose.scale.y, pose.scale.y};
        local = assay_affine_multiply(
            assay_affine_compose(position, pose.rotation, (assay_vec2){1, 1}), sheared);
    }
    set_transform_at(scene->nodes.locals, slot, local);
    assay_float_state_leave(callers);
    scene_moved(scene, slot);
}

static assay_status refuse(const assay_scene *scene, uint32_t slot, const char *property) {
    return assay_scene_fail_node(scene, slot, ASSAY_ERROR_ARGUMENT, "its %s must be finite",
                                 property);
}

assay_status assay_node_set_position(assay_scene *scene, assay_node node, assay_vec2 position) {
    const uint32_t slot = assay_nodes_find(&scene->nodes, node);
    if (ASSAY_UNLIKELY(!slot))
        return assay_scene_fail_handle(scene, node, "move");
    if (ASSAY_UNLIKELY(!is_finite(position)))
        return refuse(scene, slot, "position");
    if (ASSAY_UNLIKELY(same(position, position_of(scene, slot))))
        return ASSAY_OK;
    const scene_columns locals = scene->nodes.locals;
    *column_at(locals, COLUMN_TX, slot) = position.x;
    *column_at(locals, COLUMN_TY, slot) = position.y;
    scene_moved(scene, slot);
    return ASSAY_OK;
}

assay_status assay_node_set_scale(assay_scene *scene, assay_node node, assay_vec2 scale) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "scale", &slot));
    if (!is_finite(scale))
        return refuse(scene, slot, "scale");
    if (same(scale, scene->nodes.poses[slot].scale))
        return ASSAY_OK;
    scene->nodes.poses[slot].scale = scale;
    compose(scene, slot);
    return ASSAY_OK;
}

assay_status assay_node_set_rotation(assay_scene *scene, assay_node node, float degrees) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "rotate", &slot));
    if (!isfinite(degrees))
        return refuse(scene, slot, "rotation");
    if (degrees == scene->nodes.poses[slot].rotation)
        return ASSAY_OK;
    scene->nodes.poses[slot].rotation = degrees;
    compose(scene, slot);
    return ASSAY_OK;
}

assay_status assay_node_set_skew(assay_scene *scene, assay_node node, assay_vec2 degrees) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "skew", &slot));
    if (!(fabsf(degrees.x) < max_skew_degrees && fabsf(degrees.y) < max_skew_degrees))
        return assay_scene_fail_node(scene, slot, ASSAY_ERROR_ARGUMENT,
                                     "its skew must lie between -90 and 90 degrees");
    if (same(degrees, skew_of(&scene->nodes.records[slot])))
        return ASSAY_OK;
    scene_details *details = assay_nodes_details(&scene->nodes, slot);
    if (!details)
        return assay_fail_memory(scene->error);
    details->skew = degrees;
    compose(scene, slot);
    return ASSAY_OK;
}

assay_status assay_node_set_tint(assay_scene *scene, assay_node node, assay_color tint) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "tint", &slot));
    scene_node *record = &scene->nodes.records[slot];
    if (memcmp(&record->tint, &tint, sizeof tint) == 0)
        return ASSAY_OK;
    record->tint = tint;
    assay_scene_tinted(scene, slot);
    return ASSAY_OK;
}

assay_vec2 assay_node_position(const assay_scene *scene, assay_node node) {
    return position_of(scene, assay_nodes_find(&scene->nodes, node));
}

assay_vec2 assay_node_scale(const assay_scene *scene, assay_node node) {
    return scene->nodes.poses[assay_nodes_find(&scene->nodes, node)].scale;
}

float assay_node_rotation(const assay_scene *scene, assay_node node) {
    return scene->nodes.poses[assay_nodes_find(&scene->nodes, node)].rotation;
}

assay_vec2 assay_node_skew(const assay_scene *scene, assay_node node) {
    return skew_of(scene_record(scene, node));
}

assay_color assay_node_tint(const assay_scene *scene, assay_node node) {
    return scene_record(scene, node)->tint;
}

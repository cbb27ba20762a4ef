// Slots for nodes, and the arrays behind them.
#include "graph/node.h"

enum {
    FIRST_CAPACITY = 64
};

static bool grow(scene_nodes *nodes) {
    const uint32_t capacity = ASSAY_MAX(nodes->capacity + nodes->capacity / 2, FIRST_CAPACITY);
    scene_node *records = assay_reallocate(nodes->records, capacity, sizeof *records);
    if (!records)
        return false;
    nodes->records = records;
    scene_pose *poses = assay_reallocate(nodes->poses, capacity, sizeof *poses);
    if (!poses)
        return false;
    nodes->poses = poses;

    const size_t stride = columns_stride(capacity);
    const scene_columns locals = {assay_reallocate(NULL, stride * LOCAL_COLUMNS, sizeof(float)),
                                  stride};
    if (!locals.values)
        return false;
    for (int column = 0; column < LOCAL_COLUMNS && nodes->used; column++)
        memcpy(column_at(locals, column, 0), column_at(nodes->locals, column, 0),
               nodes->used * sizeof(float));
    assay_free(nodes->locals.values);
    nodes->locals = locals;
    nodes->capacity = capacity;
    return true;
}

static void set_local_bounds(scene_nodes *nodes, uint32_t slot, assay_vec2 center,
                             assay_vec2 half) {
    *column_at(nodes->locals, COLUMN_CENTER_X, slot) = center.x;
    *column_at(nodes->locals, COLUMN_CENTER_Y, slot) = center.y;
    *column_at(nodes->locals, COLUMN_HALF_WIDTH, slot) = half.x;
    *column_at(nodes->locals, COLUMN_HALF_HEIGHT, slot) = half.y;
}

bool assay_nodes_init(scene_nodes *nodes) {
    if (!grow(nodes))
        return false;
    nodes->records[0] = (scene_node){0};
    nodes->poses[0] = (scene_pose){0};
    set_transform_at(nodes->locals, 0, (assay_affine){0});
    set_local_bounds(nodes, 0, (assay_vec2){0}, (assay_vec2){0});
    nodes->used = 1;
    return true;
}

assay_status assay_nodes_add(scene_nodes *nodes, uint32_t *slot, assay_error *error) {
    if (nodes->live == ASSAY_SCENE_MAX_NODES)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "a scene holds at most %d nodes",
                          ASSAY_SCENE_MAX_NODES);
    uint32_t generation = 1;
    if (nodes->first_free) {
        *slot = nodes->first_free;
        nodes->first_free = nodes->records[*slot].next;
        generation = nodes->records[*slot].generation + 1;
    } else {
        if (nodes->used == nodes->capacity && !grow(nodes))
            return assay_fail_memory(error);
        *slot = nodes->used++;
    }
    nodes->records[*slot] =
        (scene_node){.generation = generation, .flags = NODE_LIVE, .tint = {255, 255, 255, 255}};
    nodes->poses[*slot] = (scene_pose){.scale = {1, 1}};
    set_transform_at(nodes->locals, *slot, assay_affine_identity());
    set_local_bounds(nodes, *slot, (assay_vec2){0}, (assay_vec2){-1, -1});
    nodes->live++;
    return ASSAY_OK;
}

void assay_nodes_release(scene_nodes *nodes, uint32_t slot) {
    scene_node *node = &nodes->records[slot];
    if (node->drawable)
        assay_drawable_release(node->drawable);
    assay_free(node->drawable);
    if (node->details) {
        assay_free(node->details->name);
        assay_free(node->details->effects);
    }
    assay_free(node->details);
    *node = (scene_node){.generation = node->generation, .next = nodes->first_free};
    nodes->first_free = slot;
    nodes->live--;
}

void assay_nodes_free(scene_nodes *nodes) {
    for (uint32_t slot = 1; slot < nodes->used; slot++)
        if (nodes->records[slot].flags & NODE_LIVE)
            assay_nodes_release(nodes, slot);
    assay_free(nodes->records);
    assay_free(nodes->poses);
    assay_free(nodes->locals.values);
}

scene_details *assay_nodes_details(scene_nodes *nodes, uint32_t slot) {
    scene_node *node = &nodes->records[slot];
    if (!node->details)
        node->details = ASSAY_NEW(scene_details);
    return node->details;
}

void assay_nodes_measure(scene_nodes *nodes, uint32_t slot, const assay_resources *resources) {
    scene_node *node = &nodes->records[slot];
    const assay_drawable *drawable = node->drawable;
    assay_bounds bounds = assay_bounds_empty();
    // What uses a destroyed resource is never culled, so that every tier reports it alike.
    if (drawable && (assay_drawable_revision(drawable, resources).layout == UINT64_MAX ||
                     !assay_drawable_bounds(drawable, resources, &bounds)))
        bounds = bounds_everything();

    const bool shows = !assay_bounds_is_empty(bounds);
    assay_vec2 center = {0, 0}, half = {-1, -1};
    if (shows && bounds_are_finite(bounds)) {
        half = (assay_vec2){(bounds.max_x - bounds.min_x) / 2, (bounds.max_y - bounds.min_y) / 2};
        center = (assay_vec2){bounds.min_x + half.x, bounds.min_y + half.y};
    } else if (shows) {
        half = (assay_vec2){INFINITY, INFINITY};
    }
    set_local_bounds(nodes, slot, center, half);
    node_set_flags(node, NODE_UNMEASURED, false);
    node_set_flags(node, NODE_SHOWS, shows);
    node_set_flags(node, NODE_BACKDROP, drawable && assay_blend_reads_backdrop(drawable->blend));
}

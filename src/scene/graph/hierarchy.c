// Making, linking and destroying nodes.
#include "graph/scene.h"
#include "tiers/fragment.h"

// Puts an unlinked node before `sibling`, or last if that is 0.
static void link_child(assay_scene *scene, uint32_t parent, uint32_t sibling, uint32_t child) {
    scene_node *nodes = scene->nodes.records;
    const uint32_t first = nodes[parent].first_child;
    const uint32_t after = sibling ? sibling : first;
    nodes[child].parent = parent;
    nodes[child].next = sibling;
    nodes[child].previous = first ? nodes[after].previous : child;
    if (sibling == first)
        nodes[parent].first_child = child;
    else
        nodes[nodes[child].previous].next = child;
    if (first)
        nodes[after].previous = child;

    node_set_flags(&nodes[parent], NODE_REORDER, true);
    scene->engagement_stale = true;
    assay_scene_changed_within(scene, parent, ASSAY_CAUSE_ADDED, child);
}

static void unlink_child(assay_scene *scene, uint32_t child, assay_cause cause) {
    scene_node *nodes = scene->nodes.records;
    const uint32_t parent = nodes[child].parent;
    if (!parent)
        return;
    const uint32_t first = nodes[parent].first_child;
    const uint32_t next = nodes[child].next, previous = nodes[child].previous;
    nodes[next ? next : first].previous = previous;
    if (child == first)
        nodes[parent].first_child = next;
    else
        nodes[previous].next = next;
    nodes[child].parent = nodes[child].next = nodes[child].previous = 0;

    node_set_flags(&nodes[parent], NODE_REORDER, true);
    scene->engagement_stale = true;
    assay_scene_changed_within(scene, parent, cause, child);
}

static assay_status furnish(assay_scene *scene, uint32_t slot, const assay_node_desc *desc) {
    if (desc->name) {
        scene_details *details = assay_nodes_details(&scene->nodes, slot);
        if (details)
            details->name = assay_copy_string(desc->name);
        if (!details || !details->name)
            return assay_fail_memory(scene->error);
    }
    ASSAY_TRY(
        assay_node_set_position(scene, assay_nodes_handle(&scene->nodes, slot), desc->position));
    if (desc->drawable)
        ASSAY_TRY(assay_scene_store_drawable(scene, slot, desc->drawable));
    return desc->retained ? assay_fragment_add_role(scene, slot, NODE_RETAINED) : ASSAY_OK;
}

assay_status assay_node_create(assay_scene *scene, const assay_node_desc *desc, assay_node *node) {
    uint32_t parent = 0, slot;
    const assay_node parent_handle = desc->parent;
    *node = (assay_node){0};
    if (parent_handle.id)
        ASSAY_TRY(scene_find(scene, parent_handle, "add a child to", &parent));
    ASSAY_TRY(assay_nodes_add(&scene->nodes, &slot, scene->error));
    const assay_status status = furnish(scene, slot, desc);
    if (status != ASSAY_OK) {
        assay_nodes_release(&scene->nodes, slot);
        return status;
    }
    scene_book(scene, ASSAY_WORK_EDIT, 1, ASSAY_WEIGHT_NODE);
    if (parent)
        link_child(scene, parent, 0, slot);
    *node = assay_nodes_handle(&scene->nodes, slot);
    return ASSAY_OK;
}

static void destroy_leaf(assay_scene *scene, uint32_t slot) {
    scene_node *node = &scene->nodes.records[slot];
    if (node->flags & NODE_BOUNDARY) {
        scene->disengaged_count -= node->flags & NODE_DISENGAGED ? 1 : 0;
        assay_scene_drop_effects(scene, slot);
        assay_fragment_drop_role(scene, slot, NODE_BOUNDARY);
    }
    scene_book(scene, ASSAY_WORK_EDIT, 1, ASSAY_WEIGHT_NODE);
    assay_nodes_release(&scene->nodes, slot);
}

assay_status assay_node_destroy(assay_scene *scene, assay_node node) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "destroy", &slot));
    unlink_child(scene, slot, ASSAY_CAUSE_DESTROYED);
    scene->edits++;
    scene_node *nodes = scene->nodes.records;
    while (slot) {
        while (nodes[slot].first_child)
            slot = nodes[slot].first_child;
        const uint32_t parent = nodes[slot].parent;
        if (parent)
            nodes[parent].first_child = nodes[slot].next;
        destroy_leaf(scene, slot);
        slot = parent;
    }
    return ASSAY_OK;
}

static assay_status move_child(assay_scene *scene, uint32_t parent, uint32_t sibling,
                               uint32_t child) {
    const scene_node *node = &scene->nodes.records[child];
    const uint32_t old_parent = node->parent;
    if (old_parent == parent && (sibling == child || sibling == node->next))
        return ASSAY_OK;
    bool cycle = false;
    if (old_parent != parent)
        ASSAY_TRY(assay_scene_depends_on(scene, child, parent, &cycle));
    if (cycle)
        return assay_scene_fail_node(scene, child, ASSAY_ERROR_CONFLICT,
                                     "it cannot be a child of '%s', which it contains or is "
                                     "masked by: that would be a cycle",
                                     assay_scene_label(scene, parent).text);
    unlink_child(scene, child, old_parent == parent ? ASSAY_CAUSE_ORDER : ASSAY_CAUSE_REMOVED);
    link_child(scene, parent, sibling, child);
    if (old_parent != parent && (node->flags & NODE_BOUNDARY))
        assay_scene_changed_within(scene, child, ASSAY_CAUSE_ANCESTRY, child);
    return ASSAY_OK;
}

assay_status assay_node_add_child(assay_scene *scene, assay_node parent, assay_node child) {
    uint32_t parent_slot, child_slot;
    ASSAY_TRY(scene_find(scene, parent, "add a child to", &parent_slot));
    ASSAY_TRY(scene_find(scene, child, "add", &child_slot));
    return move_child(scene, parent_slot, 0, child_slot);
}

assay_status assay_node_insert_before(assay_scene *scene, assay_node sibling, assay_node child) {
    uint32_t sibling_slot, child_slot;
    ASSAY_TRY(scene_find(scene, sibling, "insert before", &sibling_slot));
    ASSAY_TRY(scene_find(scene, child, "insert", &child_slot));
    const uint32_t parent = scene->nodes.records[sibling_slot].parent;
    if (!parent)
        return assay_scene_fail_node(scene, sibling_slot, ASSAY_ERROR_ARGUMENT,
                                     "nothing can be inserted before it, as it has no parent");
    return move_child(scene, parent, sibling_slot, child_slot);
}

assay_status assay_node_remove(assay_scene *scene, assay_node node) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "remove", &slot));
    unlink_child(scene, slot, ASSAY_CAUSE_REMOVED);
    return ASSAY_OK;
}

assay_status assay_node_set_visible(assay_scene *scene, assay_node node, bool visible) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "show or hide", &slot));
    scene_node *record = &scene->nodes.records[slot];
    if (visible == !(record->flags & NODE_HIDDEN))
        return ASSAY_OK;
    node_set_flags(record, NODE_HIDDEN, !visible);
    assay_scene_changed_within(scene, record->parent, ASSAY_CAUSE_VISIBILITY, slot);
    if (record->flags & NODE_ROOT)
        assay_scene_changed_within(scene, slot, ASSAY_CAUSE_VISIBILITY, slot);
    return ASSAY_OK;
}

bool assay_node_exists(const assay_scene *scene, assay_node node) {
    return assay_nodes_find(&scene->nodes, node) != 0;
}

assay_node assay_node_parent(const assay_scene *scene, assay_node node) {
    return assay_nodes_handle(&scene->nodes, scene_record(scene, node)->parent);
}

assay_node assay_node_first_child(const assay_scene *scene, assay_node node) {
    return assay_nodes_handle(&scene->nodes, scene_record(scene, node)->first_child);
}

assay_node assay_node_next_sibling(const assay_scene *scene, assay_node node) {
    return assay_nodes_handle(&scene->nodes, scene_record(scene, node)->next);
}

bool assay_node_visible(const assay_scene *scene, assay_node node) {
    return (scene_record(scene, node)->flags & (NODE_LIVE | NODE_HIDDEN)) == NODE_LIVE;
}

bool assay_node_retained(const assay_scene *scene, assay_node node) {
    return scene_record(scene, node)->flags & NODE_RETAINED;
}

const char *assay_node_name(const assay_scene *scene, assay_node node) {
    const scene_details *details = scene_record(scene, node)->details;
    return details ? details->name : NULL;
}

assay_status assay_node_set_user(assay_scene *scene, assay_node node, void *user) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "attach a pointer to", &slot));
    scene_details *details = assay_nodes_details(&scene->nodes, slot);
    if (!details)
        return assay_fail_memory(scene->error);
    details->user = user;
    return ASSAY_OK;
}

void *assay_node_user(const assay_scene *scene, assay_node node) {
    const scene_details *details = scene_record(scene, node)->details;
    return details ? details->user : NULL;
}

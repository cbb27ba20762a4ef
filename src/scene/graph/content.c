// What no patch can carry: a node's drawable, and how it is ordered and snapped.
#include "base/float_state.h"
#include "graph/scene.h"
#include "tiers/fragment.h"

enum {
    /// A drawable up to this size is replaced in place, by way of the stack.
    SMALL_DRAWABLE_SIZE = 256
};

// The copy is made before the old drawable is released, since it may point into that.
static assay_status overwrite(assay_scene *scene, assay_drawable *held,
                              const assay_drawable *drawable) {
    union {
        assay_drawable drawable;
        max_align_t alignment;
        uint8_t bytes[SMALL_DRAWABLE_SIZE];
    } copy;
    ASSAY_TRY(assay_drawable_copy(&copy.drawable, drawable, scene->error));
    assay_drawable_release(held);
    memcpy(held, &copy, copy.drawable.type->size);
    return ASSAY_OK;
}

static assay_status replace(assay_scene *scene, scene_node *node, const assay_drawable *drawable) {
    assay_drawable *copy = NULL;
    if (drawable) {
        copy = assay_reallocate(NULL, 1, drawable->type->size);
        const assay_status status = copy ? assay_drawable_copy(copy, drawable, scene->error)
                                         : assay_fail_memory(scene->error);
        if (status != ASSAY_OK) {
            assay_free(copy);
            return status;
        }
    }
    if (node->drawable)
        assay_drawable_release(node->drawable);
    assay_free(node->drawable);
    node->drawable = copy;
    return ASSAY_OK;
}

assay_status assay_scene_store_drawable(assay_scene *scene, uint32_t slot,
                                        const assay_drawable *drawable) {
    if (drawable && (!drawable->type || drawable->type->size < sizeof *drawable))
        return assay_scene_fail_node(scene, slot, ASSAY_ERROR_ARGUMENT,
                                     "its drawable needs a class, with the size of its struct");
    scene_node *node = &scene->nodes.records[slot];
    scene_book(scene, ASSAY_WORK_EDIT, drawable != NULL, ASSAY_WEIGHT_DRAWABLE);
    const bool fits = drawable && node->drawable && drawable->type->size <= SMALL_DRAWABLE_SIZE &&
                      drawable->type->size == node->drawable->type->size;
    const assay_status status =
        fits ? overwrite(scene, node->drawable, drawable) : replace(scene, node, drawable);
    if (status != ASSAY_OK)
        return assay_fail_within(scene->error, status, "node '%s'",
                                 assay_scene_label(scene, slot).text);
    node_set_flags(node, NODE_OPTS_OUT,
                   node->drawable && assay_backend_opted_out(scene->backend, node->drawable->type));
    const assay_float_state callers = assay_float_state_enter();
    assay_nodes_measure(&scene->nodes, slot, scene->resources);
    assay_float_state_leave(callers);
    return ASSAY_OK;
}

assay_status assay_node_set_drawable(assay_scene *scene, assay_node node,
                                     const assay_drawable *drawable) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "set the drawable of", &slot));
    ASSAY_TRY(assay_scene_store_drawable(scene, slot, drawable));
    assay_scene_changed_within(scene, slot, ASSAY_CAUSE_CONTENT, slot);
    return ASSAY_OK;
}

assay_status assay_node_invalidate_content(assay_scene *scene, assay_node node) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "change the content of", &slot));
    node_set_flags(&scene->nodes.records[slot], NODE_UNMEASURED, true);
    assay_scene_changed_within(scene, slot, ASSAY_CAUSE_CONTENT, slot);
    return ASSAY_OK;
}

assay_drawable *assay_node_edit_drawable(assay_scene *scene, assay_node node) {
    if (assay_node_invalidate_content(scene, node) != ASSAY_OK)
        return NULL;
    return scene_record(scene, node)->drawable;
}

assay_status assay_node_set_z(assay_scene *scene, assay_node node, int32_t z) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "set the z of", &slot));
    scene_node *record = &scene->nodes.records[slot];
    if (record->z == z)
        return ASSAY_OK;
    record->z = z;
    if (record->parent) {
        node_set_flags(&scene->nodes.records[record->parent], NODE_REORDER, true);
        assay_scene_changed_within(scene, record->parent, ASSAY_CAUSE_ORDER, slot);
    }
    return ASSAY_OK;
}

assay_status assay_node_set_snap(assay_scene *scene, assay_node node, assay_snap snap) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "snap", &slot));
    if ((unsigned)snap > ASSAY_SNAP_GEOMETRY)
        return assay_scene_fail_node(scene, slot, ASSAY_ERROR_ARGUMENT, "%d is no snap mode", snap);
    scene_node *record = &scene->nodes.records[slot];
    if (node_snap(record) == snap)
        return ASSAY_OK;
    node_set_flags(record, NODE_SNAP, false);
    node_set_flags(record, (uint32_t)snap << NODE_SNAP_SHIFT, true);
    assay_scene_changed_within(scene, slot, ASSAY_CAUSE_CONTENT, slot);
    return ASSAY_OK;
}

assay_status assay_node_set_sort_by_material(assay_scene *scene, assay_node node, bool sort) {
    uint32_t slot;
    ASSAY_TRY(scene_find(scene, node, "sort", &slot));
    if (sort == assay_node_sorts_by_material(scene, node))
        return ASSAY_OK;
    if (sort)
        ASSAY_TRY(assay_fragment_add_role(scene, slot, NODE_SORTED));
    else
        assay_fragment_drop_role(scene, slot, NODE_SORTED);
    assay_scene_changed_role(scene, slot, ASSAY_CAUSE_ORDER);
    return ASSAY_OK;
}

const assay_drawable *assay_node_drawable(const assay_scene *scene, assay_node node) {
    return scene_record(scene, node)->drawable;
}

int32_t assay_node_z(const assay_scene *scene, assay_node node) {
    return scene_record(scene, node)->z;
}

assay_snap assay_node_snap(const assay_scene *scene, assay_node node) {
    return node_snap(scene_record(scene, node));
}

bool assay_node_sorts_by_material(const assay_scene *scene, assay_node node) {
    return scene_record(scene, node)->flags & NODE_SORTED;
}

/// The scene's state, and what the files that edit its graph share.
#pragma once

#include "assay/scene_tiers.h"
#include "base/weights.h"
#include "graph/node.h"

enum {
    /// Nodes that go to the backend in one call.
    SUBMIT_CHUNK = 256,
    /// Room for a node's name in a reason or a message.
    NODE_LABEL_SIZE = 64,
};

/// A node's name, cut to fit, or its slot if it has none.
typedef struct scene_label {
    char text[NODE_LABEL_SIZE];
} scene_label;

/// A node that a query is inside of.
typedef struct scene_query_step {
    uint32_t slot, next_child;
    assay_affine transform;
    assay_bounds bounds;
} scene_query_step;

struct assay_scene {
    assay_backend *backend;
    assay_resources *resources;
    assay_error *error;
    void (*warn)(void *user, const char *message);
    void *warn_user;
    const scene_kernels *kernels;

    scene_nodes nodes;
    /// By index. Index 0, and those in `free_fragments`, hold NULL.
    ASSAY_ARRAY(struct scene_fragment *) fragments;
    ASSAY_ARRAY(uint32_t) free_fragments;

    /// Counts the changes to any node.
    uint64_t edits;
    /// The registry's `engine_work`, and how many of the edits are in it.
    assay_work *work;
    uint64_t booked_edits;
    /// The account that work goes on at present, or NULL; and the total when that last changed.
    struct scene_account *payer;
    uint64_t paid_work;
    /// The registry's layout revision that the nodes' bounds were measured at.
    uint64_t measured_layout;
    /// How many nodes have NODE_EFFECTS, and NODE_DISENGAGED.
    uint32_t effect_count, disengaged_count;
    /// Whether the graph has changed in a way that may engage or disengage a container.
    bool engagement_stale;
    /// Whether some source may hold a node with NODE_OPTS_OUT.
    bool any_opted_out;

    /// The serial of the frame that was last extracted into, and how many frames there have been.
    uint64_t frame_serial, frame_number;
    assay_scene_counters counters;
    /// Listed when first asked for. It always has room for every fragment.
    ASSAY_ARRAY(assay_tier_report) reports;
    bool reports_listed;

    /// Scratch space, kept between calls.
    ASSAY_ARRAY(uint32_t) search;
    ASSAY_ARRAY(uint64_t) sort_keys;
    ASSAY_ARRAY(scene_query_step) query_steps;
    const assay_drawable *chunk_drawables[SUBMIT_CHUNK];
    assay_placement chunk_placements[SUBMIT_CHUNK];
};

/// Books `count` things of one weight.
ASSAY_INLINE void scene_book(const assay_scene *scene, assay_work_part part, uint64_t count,
                             uint32_t weight) {
    assay_work_add(scene->work, part, count * weight);
}

/// Reports a handle that names no live node. `action` reads as in "cannot move".
assay_status assay_scene_fail_handle(const assay_scene *scene, assay_node node, const char *action);

/// Finds a node's slot, or fails.
static inline assay_status scene_find(const assay_scene *scene, assay_node node, const char *action,
                                      uint32_t *slot) {
    *slot = assay_nodes_find(&scene->nodes, node);
    return ASSAY_LIKELY(*slot) ? ASSAY_OK : assay_scene_fail_handle(scene, node, action);
}

/// A node's record. That of slot 0, which a stale handle gives, is all zero.
static inline const scene_node *scene_record(const assay_scene *scene, assay_node node) {
    return &scene->nodes.records[assay_nodes_find(&scene->nodes, node)];
}

/// What messages call a node.
scene_label assay_scene_label(const assay_scene *scene, uint32_t slot);

/// Fails with "node 'name': " and the formatted cause.
assay_status assay_scene_fail_node(const assay_scene *scene, uint32_t slot, assay_status status,
                                   const char *format, ...) ASSAY_PRINTF(4, 5);

/// Passes a warning to the scene's listener.
void assay_scene_warn(const assay_scene *scene, const char *format, ...) ASSAY_PRINTF(2, 3);

/// Catches up with what has changed since the last extraction or query: the layout of resources,
/// and which retained containers are engaged.
assay_status assay_scene_prepare(assay_scene *scene);

/// Engages or disengages each retained container, as the depth of the effects in it demands.
assay_status assay_scene_update_engagement(assay_scene *scene);

/// Links a node's children in paint order.
assay_status assay_scene_order_children(assay_scene *scene, uint32_t parent);

/// Gives the node a copy of `drawable`, or none, and measures it. Tells no fragment.
assay_status assay_scene_store_drawable(assay_scene *scene, uint32_t slot,
                                        const assay_drawable *drawable);

/// Takes away the node's effects, and takes it away as a mask from those that it masks.
void assay_scene_drop_effects(assay_scene *scene, uint32_t slot);

/// Finds whether drawing `from` involves drawing `to`, through children and masks.
assay_status assay_scene_depends_on(assay_scene *scene, uint32_t from, uint32_t to, bool *depends);

/// Lists in `scene->search` every node that drawing `from` may involve.
assay_status assay_scene_list_dependencies(assay_scene *scene, uint32_t from);

/// Adds a node to `scene->search` unless it is there, or is slot 0. False if there is no memory.
bool assay_scene_search_add(assay_scene *scene, uint32_t slot);

/// Clears NODE_MARKED on all that `scene->search` lists. The list stays.
void assay_scene_search_unmark(assay_scene *scene);

/// The box around a clip, in its node's coordinates.
assay_bounds assay_effects_clip_bounds(const assay_effects *effects);

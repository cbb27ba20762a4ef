/// How nodes are stored. A node is a slot in parallel arrays; slot 0 is no node.
#pragma once

#include "assay/scene_effects.h"
#include "base/memory.h"
#include "source/kernels.h"

/// What is true of a node.
enum {
    NODE_LIVE = 1 << 0,
    NODE_HIDDEN = 1 << 1,
    NODE_RETAINED = 1 << 2,
    NODE_SORTED = 1 << 3,      ///< its draws may be reordered by material
    NODE_EFFECTS = 1 << 4,     ///< it bears at least one effect
    NODE_PARALLAX = 1 << 5,    ///< it follows the camera in part
    NODE_ROOT = 1 << 6,        ///< it has been drawn as the root of a view
    NODE_MASK = 1 << 7,        ///< it serves as a mask, and is not painted
    NODE_CACHED = 1 << 8,      ///< one of its effects is a cached texture
    NODE_MASKED = 1 << 9,      ///< one of its effects is a mask made of a node
    NODE_DISENGAGED = 1 << 10, ///< retained, but with an effect too deep inside
    NODE_REORDER = 1 << 11,    ///< its children's paint links are out of date
    NODE_UNMEASURED = 1 << 12, ///< its local bounds are out of date
    NODE_MARKED = 1 << 13,     ///< a search has reached it; clear between searches
    NODE_BACKDROP = 1 << 14,   ///< its drawable's blend reads the backdrop
    NODE_SHOWS = 1 << 15,      ///< its drawable covers something
    NODE_OPTS_OUT = 1 << 16,   ///< its drawable's renderer declares no recording

    /// The highest bits hold its assay_snap.
    NODE_SNAP_SHIFT = 17,
    NODE_SNAP = 3 << NODE_SNAP_SHIFT,

    /// The reasons for which a node heads a fragment of its own.
    NODE_BOUNDARY =
        NODE_RETAINED | NODE_SORTED | NODE_EFFECTS | NODE_PARALLAX | NODE_ROOT | NODE_MASK,
};

/// A node's effects, with the arrays that they point to behind them in the same block.
typedef struct scene_effects {
    assay_effects value;
    /// The neighbours among the nodes that share `value.mask`.
    uint32_t previous_user, next_user;
} scene_effects;

/// What few nodes have, made when it is first needed.
typedef struct scene_details {
    char *name;
    void *user;
    assay_vec2 skew;
    assay_parallax parallax;
    scene_effects *effects;
    /// Present exactly while the node has one of NODE_BOUNDARY.
    struct scene_fragment *fragment;
    /// The first of the nodes that this one masks.
    uint32_t first_user;
} scene_details;

/// What a walk reads of a node: one cache line.
typedef struct scene_node {
    uint32_t generation;
    uint32_t flags;
    /// Children are listed in the order of adding. The first child's `previous` is the last child.
    uint32_t parent, first_child, next, previous;
    /// The same children by z, valid unless the parent has NODE_REORDER.
    uint32_t first_painted, next_painted;
    int32_t z;
    assay_color tint;
    /// The fragment that last collected the node, and where. See fragment_holding.
    uint32_t holder, entry;
    assay_drawable *drawable;
    scene_details *details;
} scene_node;

/// The values that a node's local transform was composed from.
typedef struct scene_pose {
    assay_vec2 scale;
    float rotation;
} scene_pose;

/// All nodes of a scene.
typedef struct scene_nodes {
    scene_node *records;
    scene_pose *poses;
    /// Local transforms and local bounds, by slot: LOCAL_COLUMNS of them.
    scene_columns locals;
    /// Slots below `used` have been handed out; the free ones are chained through `next`.
    uint32_t used, capacity, first_free, live;
} scene_nodes;

/// Makes slot 0 in a zeroed store. False if there is no memory.
bool assay_nodes_init(scene_nodes *nodes);

/// Takes a slot for a visible, untransformed node with nothing to draw.
assay_status assay_nodes_add(scene_nodes *nodes, uint32_t *slot, assay_error *error);

/// Frees a slot and what its node owns. Nothing may link to it any more.
void assay_nodes_release(scene_nodes *nodes, uint32_t slot);

/// Frees every node, and the arrays.
void assay_nodes_free(scene_nodes *nodes);

/// The node's details, made if need be; NULL if they cannot be.
scene_details *assay_nodes_details(scene_nodes *nodes, uint32_t slot);

/// Writes down what the node's drawable covers, and the flags that follow from the drawable.
void assay_nodes_measure(scene_nodes *nodes, uint32_t slot, const assay_resources *resources);

/// The slot of a live node, or 0.
static inline uint32_t assay_nodes_find(const scene_nodes *nodes, assay_node node) {
    const uint32_t slot = (uint32_t)node.id;
    if (slot >= nodes->used)
        return 0;
    const scene_node *record = &nodes->records[slot];
    return record->generation == node.id >> 32 && (record->flags & NODE_LIVE) ? slot : 0;
}

/// The handle of a slot; zero for slot 0.
static inline assay_node assay_nodes_handle(const scene_nodes *nodes, uint32_t slot) {
    return (assay_node){(uint64_t)nodes->records[slot].generation << 32 | slot};
}

/// Sets or clears flags.
static inline void node_set_flags(scene_node *node, uint32_t flags, bool set) {
    node->flags = set ? node->flags | flags : node->flags & ~flags;
}

/// The node's snap mode.
static inline assay_snap node_snap(const scene_node *node) {
    return (assay_snap)(node->flags >> NODE_SNAP_SHIFT);
}

/// The node's effects, or NULL.
static inline const assay_effects *node_effects(const scene_node *node) {
    return node->flags & NODE_EFFECTS ? &node->details->effects->value : NULL;
}

/// Whether the node is a retained container that acts as one.
static inline bool node_is_group(const scene_node *node) {
    return (node->flags & (NODE_RETAINED | NODE_DISENGAGED)) == NODE_RETAINED;
}

/// Whether the node's descendants are placed in its own coordinates, and moved by one matrix.
static inline bool node_owns_space(const scene_node *node) {
    return node_is_group(node) || (node->flags & NODE_CACHED);
}

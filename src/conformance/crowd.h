/// A crowd: seeded nodes that differ in every way, of samples that were made with many textures.
#pragma once

#include "rig.h"

enum {
    ASSAY_CROWD_NODES = 40,
    /// The most textures of a crowd: more than a batch has slots.
    ASSAY_CROWD_TEXTURES = ASSAY_MAX_TEXTURE_SLOTS + 3,
};

/// In what the nodes differ, besides their samples and placements.
typedef struct assay_crowd_desc {
    uint32_t seed;
    /// How many textures they take, of several sizes and orientations. 0 is 1.
    uint32_t texture_count;
    /// Blend modes and materials change from one run of nodes to the next.
    bool many_looks;
    /// Every node has this material, unless it is zero.
    assay_material material;
    /// Only drawables that can be recorded take part, unless there are none.
    bool recordable;
} assay_crowd_desc;

/// The nodes, for a shot.
typedef struct assay_crowd {
    const assay_drawable *drawables[ASSAY_CROWD_NODES];
    assay_placement placements[ASSAY_CROWD_NODES];
    bool replays; ///< whether all of them can be recorded
} assay_crowd;

/// Makes a crowd. Its nodes overlap, unless the renderer does not honour paint order.
assay_status assay_crowd_gather(assay_rig *rig, const assay_crowd_desc *desc, assay_crowd *crowd);

/// The shot of all its nodes.
static inline assay_shot assay_crowd_shot(const assay_crowd *crowd) {
    return (assay_shot){0,
                        0,
                        ASSAY_CROWD_NODES,
                        crowd->placements,
                        crowd->drawables,
                        .view.clear_color = {70, 90, 110, 200}};
}

/// Draws a shot's nodes in a frame each, over each other. That predicts the shot.
assay_status assay_rig_draw_in_turn(assay_rig *rig, assay_shot shot, assay_picture *picture);

/// A small rig for the tests of the model core: a chain of three bones under one triangle.
#pragma once

#include "support/test.h"

#include "assay/mounts.h"

enum {
    RIG_BONES = 3,
    RIG_KEYS = 4,
    RIG_TRACKS = RIG_BONES * 3
};

/// A model's description with all that it points to, so that a test can spoil any of it.
typedef struct rig {
    assay_bone bones[RIG_BONES];
    assay_joint joints[RIG_BONES];
    assay_vec3 positions[3];
    uint16_t vertex_joints[12];
    float weights[12];
    uint32_t indices[3];
    float times[RIG_KEYS], values[RIG_TRACKS][RIG_KEYS * 12];
    assay_track tracks[RIG_TRACKS];
    assay_geometry_data geometry;
    assay_model_part part;
    assay_animation_clip clips[2]; ///< every track, and the first alone
    assay_model_desc desc;
} rig;

/// Fills a rig with seeded keys for every member of every bone.
void rig_build(rig *built, assay_interpolation interpolation, uint64_t seed);

/// The model of a rig with linear tracks.
assay_model *rig_model(void);

/// The insides of a model, and the sampling of its clips.
#pragma once

#include "base/memory.h"
#include "model/space.h"

struct assay_model {
    assay_model_desc desc; ///< each clip's tracks are in the order of their bones
    assay_arena memory;
    uint32_t holders;
    const float *durations;  ///< of each clip
    const assay_box3 *boxes; ///< for each joint: around the vertices that it moves, in their space
    float reach;
};

/// The floats of one value of a track.
static inline uint32_t assay_track_width(const assay_track *track) {
    return track->target == ASSAY_TRACK_ROTATION ? 4 : 3;
}

/// The floats of one key of a track.
static inline uint32_t assay_track_stride(const assay_track *track) {
    return assay_track_width(track) * (track->interpolation == ASSAY_INTERPOLATION_CUBIC ? 3 : 1);
}

/// Refuses a description that is not sound, saying where.
assay_status assay_model_validate(const assay_model_desc *desc, assay_error *error);

/// Works out `boxes` and `reach`. False if memory runs out.
bool assay_model_measure(assay_model *model);

/// Refuses layers that name no clip, or whose numbers are out of range.
assay_status assay_check_layers(const assay_model *model, const assay_clip_layer *layers,
                                uint32_t layer_count, assay_error *error);

/// One bone's transform in its parent's space, under the layers at `time`.
assay_trs assay_sample_bone(const assay_model *model, const assay_clip_layer *layers,
                            uint32_t layer_count, double time, uint32_t bone);

/// The matrix of a bone with that transform, after `parent`, which may be NULL.
assay_mat4 assay_bone_matrix(const assay_bone *bone, const assay_trs *transform,
                             const assay_mat4 *parent);

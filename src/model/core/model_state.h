/// The insides of a model, and the sampling of its clips.
#pragma once

#include "base/memory.h"
#include "model/geometry.h"
#include "model/space.h"

enum {
    ASSAY_TRACK_TARGETS = ASSAY_TRACK_CAMERA + 1
};

struct assay_model {
    assay_model_desc desc; ///< a clip's transform tracks come first, in the order of their bones
    assay_arena memory;
    uint32_t holders;
    const float *durations;  ///< of each clip
    const assay_box3 *boxes; ///< for each joint: around the vertices that it moves, in their space
    float reach;
    const float *visibilities;           ///< of each bone at rest, as a track would give them
    bool is_driven[ASSAY_TRACK_TARGETS]; ///< whether any track has that target
};

/// Whether a track drives a member of a bone's transform. Any other drives plain numbers.
static inline bool assay_track_is_transform(const assay_track *track) {
    return track->target <= ASSAY_TRACK_SCALE;
}

/// The list of a model whose numbers the tracks of one target drive.
typedef struct assay_driven_list {
    const void *items;
    uint32_t count;
    size_t item_size;
    size_t driven_size; ///< the bytes at the start of an item that are floats
} assay_driven_list;

/// That list, for a target after ASSAY_TRACK_SCALE. That of visibility has no `items` here.
assay_driven_list assay_driven_list_of(const assay_model_desc *desc, assay_track_target target);

/// The floats of one value of a track.
static inline uint32_t assay_track_width(const assay_track *track) {
    if (!assay_track_is_transform(track))
        return track->width;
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

/// Applies the layers' other tracks to `lists`, which has a copy of each list that they drive.
void assay_sample_numbers(const assay_model *model, const assay_clip_layer *layers,
                          uint32_t layer_count, double time,
                          void *const lists[ASSAY_TRACK_TARGETS]);

/// The matrix of a bone with that transform, after `parent`, which may be NULL.
assay_mat4 assay_bone_matrix(const assay_bone *bone, const assay_trs *transform,
                             const assay_mat4 *parent);

// glTF's animations, as clips.
#include "gltf.h"

static assay_status read_keys(assay_gltf *file, assay_value sampler, assay_track *track) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    int interpolation = ASSAY_INTERPOLATION_LINEAR;
    assay_gltf_accessor times, values;
    ASSAY_TRY(assay_gltf_choice(assay_value_member(sampler, "interpolation"), interpolations, false,
                                &interpolation));
    ASSAY_TRY(assay_gltf_unpack(file, assay_value_member(sampler, "input"),
                                (assay_gltf_shape){1, 1}, &times));
    const uint32_t width = track->target == ASSAY_TRACK_ROTATION ? 4 : 3;
    const uint32_t count = times.count * (interpolation == ASSAY_INTERPOLATION_CUBIC ? 3 : 1);
    ASSAY_TRY(assay_gltf_unpack(file, assay_value_member(sampler, "output"),
                                (assay_gltf_shape){width, width, count}, &values));
    track->interpolation = (assay_interpolation)interpolation;
    track->key_count = times.count;
    track->times = times.floats;
    track->values = values.floats;
    return ASSAY_OK;
}

static assay_status read_clip(assay_gltf *file, assay_value animation, assay_animation_clip *clip) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
    const assay_value channels = assay_value_member(animation, "channels");
    assay_track *tracks;
    ASSAY_TRY(assay_value_require(channels, ASSAY_VALUE_LIST));
    ASSAY_TRY(
        assay_gltf_allocate(file, channels, assay_value_count(channels), sizeof *tracks, &tracks));
    ASSAY_TRY(ASSAY_GLTF_OPTIONAL(animation, "name", STRING, &clip->name));
    clip->tracks = tracks;
    ASSAY_FOR_EACH_VALUE(channel, channels) {
        const assay_value target = assay_value_member(channel, "target");
        // A channel without a node belongs to an extension, and "weights" to morph targets.
        if (!assay_value_exists(assay_value_member(target, "node")))
            continue;
        int path;
        ASSAY_TRY(assay_gltf_choice(assay_value_member(target, "path"), paths, true, &path));
        if (path > ASSAY_TRACK_SCALE)
            continue;
        assay_value node, sampler;
        ASSAY_TRY(assay_gltf_follow(assay_value_member(target, "node"),
                                    assay_gltf_list(file, "nodes"), &node));
        ASSAY_TRY(assay_gltf_follow(assay_value_member(channel, "sampler"),
                                    assay_value_member(animation, "samplers"), &sampler));
        assay_track *track = &tracks[clip->track_count++];
        *track = (assay_track){file->bone_of_node[node.index], (assay_track_target)path};
        ASSAY_TRY(read_keys(file, sampler, track));
    }
    return ASSAY_OK;
}

assay_status assay_gltf_animations(assay_gltf *file) {
    ASSAY_FOR_EACH_VALUE(animation, assay_gltf_list(file, "animations")) {
        assay_animation_clip clip = {0};
        ASSAY_TRY(read_clip(file, animation, &clip));
        if (!ASSAY_PUSH(&file->clips, clip))
            return assay_fail_memory(file->source->error);
    }
    return ASSAY_OK;
}

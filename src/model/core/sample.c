// Samples clips, and blends them into a pose.
#include "model_state.h"

/// A translation, a scale or a rotation.
typedef union value {
    float floats[4];
    assay_vec3 vector;
    assay_quaternion rotation;
} value;

static value load(const assay_track *track, const float *floats) {
    value loaded = {0};
    memcpy(loaded.floats, floats, assay_track_width(track) * sizeof *floats);
    return loaded;
}

static value mix(assay_track_target target, value from, value to, float share) {
    if (target == ASSAY_TRACK_ROTATION)
        return (value){.rotation =
                           assay_quaternion_slerp(assay_quaternion_normalize(from.rotation),
                                                  assay_quaternion_normalize(to.rotation), share)};
    return (value){.vector = assay_vec3_add(assay_vec3_scale(from.vector, 1 - share),
                                            assay_vec3_scale(to.vector, share))};
}

/// A time within a track.
typedef struct moment {
    const float *from; ///< the value of the key before it
    double seconds;    ///< between that key and the next, or 0 if the value holds
    double share;      ///< of those seconds
} moment;

/// A key's value is followed by its out-tangent, the next in-tangent and the next value.
static float hermite(const assay_track *track, moment now, uint32_t component) {
    const double t = now.share;
    const double weights[4] = {(2 * t - 3) * t * t + 1, ((t - 2) * t + 1) * t * now.seconds,
                               (t - 1) * t * t * now.seconds, (3 - 2 * t) * t * t};
    double sum = 0;
    for (size_t term = 0; term < 4; term++)
        sum += weights[term] * now.from[term * assay_track_width(track) + component];
    return (float)sum;
}

/// The last key at or before `time`, or the first.
static uint32_t find_key(const assay_track *track, double time) {
    uint32_t low = 0, high = track->key_count;
    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;
        *(track->times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

static moment locate(const assay_track *track, double time) {
    const uint32_t key = find_key(track, time), stride = assay_track_stride(track);
    const bool is_cubic = track->interpolation == ASSAY_INTERPOLATION_CUBIC;
    const float *from =
        track->values + (size_t)key * stride + (is_cubic ? assay_track_width(track) : 0);
    if (track->interpolation == ASSAY_INTERPOLATION_STEP || key + 1 == track->key_count ||
        time <= track->times[key])
        return (moment){from};
    const double seconds = (double)track->times[key + 1] - track->times[key];
    return (moment){from, seconds, (time - track->times[key]) / seconds};
}

static value sample_transform(const assay_track *track, moment now) {
    const uint32_t width = assay_track_width(track);
    if (now.seconds == 0)
        return load(track, now.from);
    if (track->interpolation == ASSAY_INTERPOLATION_LINEAR)
        return mix(track->target, load(track, now.from), load(track, now.from + width),
                   (float)now.share);
    value result = {0};
    for (uint32_t component = 0; component < width; component++)
        result.floats[component] = hermite(track, now, component);
    return result;
}

static float mix_numbers(float from, float to, double share) {
    return (float)(from * (1 - share) + to * share);
}

static float sample_number(const assay_track *track, moment now, uint32_t component) {
    if (now.seconds == 0)
        return now.from[component];
    return track->interpolation == ASSAY_INTERPOLATION_CUBIC
               ? hermite(track, now, component)
               : mix_numbers(now.from[component], now.from[track->width + component], now.share);
}

static double clip_time(const assay_model *model, const assay_clip_layer *layer, double time) {
    const double own = layer->start + layer->speed * time, duration = model->durations[layer->clip];
    return layer->loops && duration > 0 ? own - duration * floor(own / duration) : own;
}

/// The first track that drives no transform of an earlier bone.
static const assay_track *find_tracks(const assay_animation_clip *clip, uint32_t bone) {
    uint32_t low = 0, high = clip->track_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (assay_track_is_transform(&clip->tracks[middle]) && clip->tracks[middle].bone < bone)
            low = middle + 1;
        else
            high = middle;
    }
    return clip->tracks + low;
}

assay_trs assay_sample_bone(const assay_model *model, const assay_clip_layer *layers,
                            uint32_t layer_count, double time, uint32_t bone) {
    const assay_trs *rest = &model->desc.bones[bone].rest;
    value members[] = {
        [ASSAY_TRACK_TRANSLATION].vector = rest->translation,
        [ASSAY_TRACK_ROTATION].rotation = rest->rotation,
        [ASSAY_TRACK_SCALE].vector = rest->scale,
    };
    for (uint32_t at = 0; at < layer_count; at++) {
        const assay_clip_layer *layer = &layers[at];
        const assay_animation_clip *clip = &model->desc.clips[layer->clip];
        if (clip->track_count == 0)
            continue;
        const assay_track *track = find_tracks(clip, bone), *end = clip->tracks + clip->track_count;
        for (; track < end && assay_track_is_transform(track) && track->bone == bone; track++) {
            const value sampled =
                sample_transform(track, locate(track, clip_time(model, layer, time)));
            value *member = &members[track->target];
            *member =
                layer->weight == 1 ? sampled : mix(track->target, *member, sampled, layer->weight);
        }
    }
    return (assay_trs){members[ASSAY_TRACK_TRANSLATION].vector,
                       assay_quaternion_normalize(members[ASSAY_TRACK_ROTATION].rotation),
                       members[ASSAY_TRACK_SCALE].vector};
}

void assay_sample_numbers(const assay_model *model, const assay_clip_layer *layers,
                          uint32_t layer_count, double time,
                          void *const lists[ASSAY_TRACK_TARGETS]) {
    for (uint32_t at = 0; at < layer_count; at++) {
        const assay_clip_layer *layer = &layers[at];
        const assay_animation_clip *clip = &model->desc.clips[layer->clip];
        if (clip->track_count == 0)
            continue;
        const assay_track *end = clip->tracks + clip->track_count;
        for (const assay_track *track = find_tracks(clip, UINT32_MAX); track < end; track++) {
            const size_t item_size = assay_driven_list_of(&model->desc, track->target).item_size;
            float *numbers = (float *)lists[track->target] +
                             (track->bone * item_size + track->member) / sizeof *numbers;
            const moment now = locate(track, clip_time(model, layer, time));
            for (uint32_t each = 0; each < track->width; each++)
                numbers[each] =
                    mix_numbers(numbers[each], sample_number(track, now, each), layer->weight);
        }
    }
}

assay_mat4 assay_bone_matrix(const assay_bone *bone, const assay_trs *transform,
                             const assay_mat4 *parent) {
    assay_mat4 matrix = assay_trs_matrix(transform);
    if (!assay_mat4_is_zero(&bone->fixed))
        matrix = assay_mat4_multiply(&bone->fixed, &matrix);
    return parent ? assay_mat4_multiply(parent, &matrix) : matrix;
}

assay_status assay_check_layers(const assay_model *model, const assay_clip_layer *layers,
                                uint32_t layer_count, assay_error *error) {
    for (uint32_t at = 0; at < layer_count; at++) {
        const assay_clip_layer *layer = &layers[at];
        if (layer->clip >= model->desc.clip_count)
            return assay_fail(error, ASSAY_ERROR_ARGUMENT, "%s: there is no clip %u among its %u",
                              model->desc.label, layer->clip, model->desc.clip_count);
        if (!(layer->weight >= 0 && layer->weight <= 1) || !isfinite(layer->start) ||
            !isfinite(layer->speed))
            return assay_fail(
                error, ASSAY_ERROR_ARGUMENT,
                "%s: layer %u needs a weight from 0 to 1, and a finite start and speed",
                model->desc.label, at);
    }
    return ASSAY_OK;
}

assay_status assay_model_pose(const assay_model *model, const assay_clip_layer *layers,
                              uint32_t layer_count, double time, assay_mat4 *bones,
                              assay_error *error) {
    ASSAY_TRY(assay_check_layers(model, layers, layer_count, error));
    if (!isfinite(time))
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "%s: the time is not finite",
                          model->desc.label);
    for (uint32_t at = 0; at < model->desc.bone_count; at++) {
        const assay_bone *bone = &model->desc.bones[at];
        const assay_trs transform = assay_sample_bone(model, layers, layer_count, time, at);
        bones[at] =
            assay_bone_matrix(bone, &transform, bone->parent < 0 ? NULL : &bones[bone->parent]);
    }
    return ASSAY_OK;
}

#include "rig.h"

#include "assay/random.h"

static void fill_track(rig *built, uint32_t at, assay_interpolation interpolation,
                       assay_random *random) {
    const assay_track_target target = (assay_track_target)(at % 3);
    const uint32_t count = RIG_KEYS * (interpolation == ASSAY_INTERPOLATION_CUBIC ? 3 : 1);
    float *value = built->values[at];
    for (uint32_t each = 0; each < count; each++) {
        const float low = target == ASSAY_TRACK_SCALE ? 0.5f : -1.5f;
        assay_vec3 vector;
        vector.x = assay_random_range(random, low, 1.5f);
        vector.y = assay_random_range(random, low, 1.5f);
        vector.z = assay_random_range(random, low, 1.5f);
        const assay_quaternion rotation = assay_quaternion_from_degrees(
            (assay_vec3){vector.x * 200, vector.y * 200, vector.z * 200});
        const size_t size = target == ASSAY_TRACK_ROTATION ? sizeof rotation : sizeof vector;
        memcpy(value, target == ASSAY_TRACK_ROTATION ? (const void *)&rotation : &vector, size);
        value += size / sizeof *value;
    }
    built->tracks[at] = (assay_track){
        RIG_BONES - 1 - at / 3, target, interpolation, RIG_KEYS, built->times, built->values[at]};
}

void rig_build(rig *built, assay_interpolation interpolation, uint64_t seed) {
    *built = (rig){
        .positions = {{0, 0, 0}, {1, 1, 0.5f}, {-1, 3, 0}},
        .vertex_joints = {0, 1, 0, 0, 0, 1, 2, 0, 2, 0, 0, 0},
        .weights = {0.75f, 0.25f, 0, 0, 0.2f, 0.5f, 0.3f, 0, 1, 0, 0, 0},
        .indices = {0, 1, 2},
        .times = {0.25f, 0.5f, 1.25f, 2},
        .part = {0, 0, RIG_BONES, {.texture = ASSAY_MODEL_NONE}},
    };
    for (uint32_t at = 0; at < RIG_BONES; at++) {
        built->bones[at] = (assay_bone){"bone", (int32_t)at - 1, assay_trs_identity()};
        built->bones[at].rest.translation.y = 1;
        built->joints[at] = (assay_joint){at, assay_mat4_identity()};
        built->joints[at].inverse_bind.m[13] = -(float)(at + 1);
    }
    assay_random random = {seed};
    for (uint32_t at = 0; at < RIG_TRACKS; at++)
        fill_track(built, at, interpolation, &random);
    built->geometry = (assay_geometry_data){
        3, 3, built->positions, .joints = built->vertex_joints, built->weights, built->indices};
    built->clips[0] = (assay_animation_clip){"all", built->tracks, RIG_TRACKS};
    built->clips[1] = (assay_animation_clip){"first", built->tracks, 1};
    built->desc = (assay_model_desc){"rig",
                                     built->bones,
                                     built->joints,
                                     &built->geometry,
                                     NULL,
                                     &built->part,
                                     built->clips,
                                     RIG_BONES,
                                     RIG_BONES,
                                     1,
                                     0,
                                     1,
                                     2};
}

assay_model *rig_model(void) {
    rig built;
    rig_build(&built, ASSAY_INTERPOLATION_LINEAR, 1);
    assay_model *model;
    assay_error error = {0};
    assert_ok(assay_model_create(&built.desc, &model, &error), &error);
    return model;
}

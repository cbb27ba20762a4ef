// Poses against a double-precision computation that uses libm and no matrices.
#include "rig.h"

#include "model/space.h"

static assay_error error;

typedef struct wide {
    double v[4];
} wide;

static wide key_value(const assay_track *track, uint32_t key, uint32_t part) {
    const uint32_t width = track->target == ASSAY_TRACK_ROTATION ? 4 : 3;
    const uint32_t index = track->interpolation == ASSAY_INTERPOLATION_CUBIC ? key * 3 + part : key;
    wide value = {0};
    for (uint32_t at = 0; at < width; at++)
        value.v[at] = track->values[index * width + at];
    return value;
}

static wide sum(wide a, double of_a, wide b, double of_b) {
    for (int at = 0; at < 4; at++)
        a.v[at] = a.v[at] * of_a + b.v[at] * of_b;
    return a;
}

static double dot(wide a, wide b) {
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2] + a.v[3] * b.v[3];
}

static wide cross(wide a, wide b) {
    return (wide){{a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2],
                   a.v[0] * b.v[1] - a.v[1] * b.v[0]}};
}

static wide sample(const assay_track *track, double time) {
    uint32_t key = 0;
    while (key + 1 < RIG_KEYS && track->times[key + 1] <= time)
        key++;
    const wide from = key_value(track, key, 1);
    if (time <= track->times[0] || key + 1 == RIG_KEYS ||
        track->interpolation == ASSAY_INTERPOLATION_STEP)
        return from;
    const wide to = key_value(track, key + 1, 1);
    const double span = track->times[key + 1] - track->times[key],
                 t = (time - track->times[key]) / span;
    if (track->interpolation == ASSAY_INTERPOLATION_CUBIC) {
        // The same curve as a Bezier, by de Casteljau's steps.
        wide points[] = {from, sum(from, 1, key_value(track, key, 2), span / 3),
                         sum(to, 1, key_value(track, key + 1, 0), -span / 3), to};
        for (int left = 3; left > 0; left--)
            for (int at = 0; at < left; at++)
                points[at] = sum(points[at], 1 - t, points[at + 1], t);
        return points[0];
    }
    if (track->target != ASSAY_TRACK_ROTATION)
        return sum(from, 1 - t, to, t);
    const double angle = acos(fabs(dot(from, to)));
    return sum(from, sin((1 - t) * angle), to, copysign(sin(t * angle), dot(from, to)));
}

static wide through_bone(const rig *built, uint32_t bone, double time, wide point) {
    const assay_track *tracks = &built->tracks[(RIG_BONES - 1 - bone) * 3];
    wide rotation = sample(&tracks[ASSAY_TRACK_ROTATION], time);
    rotation = sum(rotation, 1 / sqrt(dot(rotation, rotation)), rotation, 0);
    for (int at = 0; at < 3; at++)
        point.v[at] *= sample(&tracks[ASSAY_TRACK_SCALE], time).v[at];
    point = sum(point, 1, cross(rotation, sum(cross(rotation, point), 1, point, rotation.v[3])), 2);
    return sum(point, 1, sample(&tracks[ASSAY_TRACK_TRANSLATION], time), 1);
}

static void check_vertex(const rig *built, const assay_model *model, const assay_pose *pose,
                         uint32_t vertex, double time) {
    const assay_vec3 at_rest = built->positions[vertex];
    wide expected = {0}, actual = {0};
    for (uint32_t slot = vertex * 4; slot < vertex * 4 + 4; slot++) {
        const uint32_t joint = built->vertex_joints[slot];
        wide point = {{at_rest.x, (double)at_rest.y - (joint + 1), at_rest.z}};
        for (uint32_t bone = joint + 1; bone-- > 0;)
            point = through_bone(built, bone, time, point);
        expected = sum(expected, 1, point, built->weights[slot]);
        for (int row = 0; row < 3; row++) {
            const float *by = pose->joints[joint].rows[row];
            actual.v[row] += built->weights[slot] *
                             (by[0] * at_rest.x + by[1] * at_rest.y + by[2] * at_rest.z + by[3]);
        }
    }
    const wide miss = sum(expected, 1, actual, -1);
    if (!(sqrt(dot(miss, miss)) < 2e-5))
        fail_msg("vertex %u at %g s is off by %g", vertex, time, sqrt(dot(miss, miss)));
    assert_true(sqrt(dot(expected, expected)) <= assay_model_reach(model));
    assay_vec3 least, most;
    assay_model_box(model, pose->bones, &least, &most);
    assert_true(least.y - 1e-4 <= expected.v[1] && expected.v[1] <= most.y + 1e-4);
}

static void check_clips(assay_interpolation interpolation) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        rig built;
        rig_build(&built, interpolation, seed);
        assay_instance_desc desc = {.layers = &(assay_clip_layer){.weight = 1, .speed = 1},
                                    .layer_count = 1};
        assay_scheduler *scheduler;
        assay_model_instance instance;
        assert_ok(assay_model_create(&built.desc, &desc.model, &error), &error);
        assert_ok(assay_scheduler_create(&(assay_scheduler_desc){.error = &error}, &scheduler),
                  &error);
        assert_ok(assay_instance_create(scheduler, &desc, &instance), &error);
        for (int tick = 0; tick <= 40; tick++) {
            assay_pose pose;
            assert_ok(assay_scheduler_begin_frame(scheduler, tick / 16.0), &error);
            assert_ok(assay_instance_pose(scheduler, instance, &pose), &error);
            for (uint32_t vertex = 0; vertex < 3; vertex++)
                check_vertex(&built, desc.model, &pose, vertex, tick / 16.0);
        }
        assay_model_release(desc.model);
        assay_scheduler_destroy(scheduler);
    }
}

static void step_clips_match_double_precision(void **state) {
    (void)state;
    check_clips(ASSAY_INTERPOLATION_STEP);
}

static void linear_clips_match_double_precision(void **state) {
    (void)state;
    check_clips(ASSAY_INTERPOLATION_LINEAR);
}

static void cubic_clips_match_double_precision(void **state) {
    (void)state;
    check_clips(ASSAY_INTERPOLATION_CUBIC);
}

static assay_vec3 tip_at(const assay_model *model, assay_clip_layer layer, double time) {
    assay_mat4 bones[RIG_BONES];
    assert_ok(assay_model_pose(model, &layer, 1, time, bones, &error), &error);
    return assay_mat4_column(&bones[RIG_BONES - 1], 3);
}

static void a_layer_blends_by_its_weight_and_loops_by_its_duration(void **state) {
    (void)state;
    assay_model *model = rig_model();
    const assay_vec3 rest = tip_at(model, (assay_clip_layer){1, 0, .speed = 1}, 1);
    const assay_vec3 full = tip_at(model, (assay_clip_layer){1, 1, .speed = 1}, 1);
    const assay_vec3 quarter = tip_at(model, (assay_clip_layer){1, 0.25f, .speed = 1}, 1);
    assert_true(rest.x == 0 && rest.y == 3 && full.x != 0);
    assert_float_equal(quarter.x, full.x / 4, 1e-6);
    assert_true(tip_at(model, (assay_clip_layer){1, 1, -1, 2, true}, 4).x == full.x);
    assert_true(tip_at(model, (assay_clip_layer){1, 1, -1, 2, false}, 4).x != full.x);
    assay_model_release(model);
}

#define assert_refused(spoil, cause)                                                               \
    do {                                                                                           \
        rig built;                                                                                 \
        rig_build(&built, ASSAY_INTERPOLATION_LINEAR, 1);                                          \
        (spoil);                                                                                   \
        assay_model *model;                                                                        \
        assert_int_not_equal(assay_model_create(&built.desc, &model, &error), ASSAY_OK);           \
        assert_contains(error.message, cause);                                                     \
    } while (0)

static void a_damaged_model_is_refused_with_place_and_cause(void **state) {
    (void)state;
    assert_refused(built.vertex_joints[5] = 3,
                   "rig: part 0: vertex 1: bone index 3 is out of range");
    assert_refused(built.joints[2].bone = 9, "joint 2: bone index 9 is out of range");
    assert_refused(built.tracks[4].bone = 9, "clip 0: track 4: bone index 9");
    assert_refused(built.part.joint_count = 257, "too many bones");
    assert_refused(built.desc.bone_count = ASSAY_MODEL_MAX_BONES + 1, "too many bones");
    assert_refused(built.bones[1].parent = 1, "bone 1: its parent");
    assert_refused(built.indices[2] = 3, "vertex index 3 is out of range");
    assert_refused(built.positions[1].y = NAN, "not finite");
    assert_refused(built.times[2] = 0, "key 2 comes before key 1");
    assert_refused(built.tracks[3].bone = 2, "two tracks drive the same member of bone 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(step_clips_match_double_precision),
        cmocka_unit_test(linear_clips_match_double_precision),
        cmocka_unit_test(cubic_clips_match_double_precision),
        cmocka_unit_test(a_layer_blends_by_its_weight_and_loops_by_its_duration),
        cmocka_unit_test(a_damaged_model_is_refused_with_place_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

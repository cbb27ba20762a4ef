// Policies, gates, the pose cache and physics.
#include "rig.h"

#include "model/space.h"

static assay_error error;
static assay_scheduler *scheduler;
static assay_model *model;
static const assay_clip_layer playing = {.weight = 1, .speed = 1, .loops = true};

/// An eye at (0, 0, 10) that looks down -z over 90 degrees, from 1 to about 2000 away.
static const assay_mat4 camera = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.001f, -1, 0, 0, 8.009f, 10}};

static int set_up(void **state) {
    (void)state;
    model = rig_model();
    return (int)assay_scheduler_create(&(assay_scheduler_desc){.error = &error}, &scheduler);
}

static int tear_down(void **state) {
    (void)state;
    assay_model_release(model);
    assay_scheduler_destroy(scheduler);
    return 0;
}

static assay_mat4 at(float x, float z) {
    assay_trs place = assay_trs_identity();
    place.translation = (assay_vec3){x, 0, z};
    return assay_trs_matrix(&place);
}

static assay_model_instance add(assay_instance_desc desc) {
    assay_model_instance instance;
    desc.model = model;
    assert_ok(assay_instance_create(scheduler, &desc, &instance), &error);
    return instance;
}

static assay_gate gate(assay_model_instance instance, const char *view) {
    assay_gate result;
    assert_ok(assay_instance_gate(scheduler, instance, view, &camera, &result), &error);
    return result;
}

static void begin(double time) {
    assert_ok(assay_scheduler_begin_frame(scheduler, time), &error);
}

static assay_pose pose_of(assay_model_instance instance) {
    assay_pose pose;
    assert_ok(assay_instance_pose(scheduler, instance, &pose), &error);
    return pose;
}

static void a_mark_belongs_to_one_view_and_expires_unless_renewed(void **state) {
    (void)state;
    const assay_model_instance marked =
        add((assay_instance_desc){.schedule = ASSAY_SCHEDULE_MARKED});
    for (int frame = 0; frame < 2; frame++) {
        begin(frame);
        assert_int_equal(gate(marked, "left"), ASSAY_GATE_SCHEDULE);
        assert_ok(assay_instance_mark(scheduler, marked, "left"), &error);
        assert_int_equal(gate(marked, "left"), ASSAY_GATE_PASSED);
        assert_int_equal(gate(marked, "right"), ASSAY_GATE_SCHEDULE);
    }
}

static void the_schedule_comes_before_distance_and_distance_before_the_frustum(void **state) {
    (void)state;
    assay_instance_desc desc = {
        .schedule = ASSAY_SCHEDULE_MANUAL, .transform = at(300, -90), .max_distance = 316};
    assert_int_equal(gate(add(desc), NULL), ASSAY_GATE_SCHEDULE);
    desc.shown = true;
    assert_int_equal(gate(add(desc), NULL), ASSAY_GATE_DISTANCE);
    desc.max_distance = 317; // its distance is the root of 100,000
    assert_int_equal(gate(add(desc), NULL), ASSAY_GATE_FRUSTUM);
    desc.transform = at(100 + assay_model_reach(model), -90);
    assert_int_equal(gate(add(desc), NULL), ASSAY_GATE_PASSED);
    desc.transform = at(0, 100);
    assert_int_equal(gate(add(desc), NULL), ASSAY_GATE_FRUSTUM);
}

static void a_nan_distance_is_an_error_and_changes_nothing(void **state) {
    (void)state;
    const assay_model_instance instance = add((assay_instance_desc){.max_distance = 50});
    assay_instance_desc desc = *assay_instance_query(scheduler, instance);
    desc.max_distance = NAN;
    assert_int_equal(assay_instance_update(scheduler, instance, &desc), ASSAY_ERROR_ARGUMENT);
    assert_string_equal(error.message, "rig: max_distance is NaN");
    assay_gate result;
    assay_instance_gate(scheduler, instance, "main", &(assay_mat4){{NAN}}, &result);
    assert_string_equal(error.message, "rig: its distance from the eye of view \"main\" is NaN");
    assert_int_equal(gate(instance, NULL), ASSAY_GATE_PASSED);
}

static void a_pose_is_sampled_once_a_frame_and_a_still_one_only_once(void **state) {
    (void)state;
    const assay_model_instance moving =
        add((assay_instance_desc){.layers = &playing, .layer_count = 1});
    const assay_model_instance still = add((assay_instance_desc){0});
    for (int frame = 0; frame < 3; frame++) {
        begin(frame / 10.0);
        for (int view = 0; view < 2; view++) {
            pose_of(moving);
            pose_of(still);
        }
        assert_int_equal(assay_scheduler_frame(scheduler)->poses_sampled, frame == 0 ? 2 : 1);
    }
}

static const assay_spring_bone spring = {1, {0, 1, 0}, 30, 6, {40, 0, 0}};

static assay_vec3 tail_of(assay_model_instance instance) {
    assay_vec3 tail;
    assert_true(assay_instance_spring_tail(scheduler, instance, 0, &tail));
    return tail;
}

static void springs_move_alike_whether_or_not_the_instance_is_posed(void **state) {
    (void)state;
    const assay_instance_desc desc = {
        .layers = &playing, .layer_count = 1, .springs = &spring, .spring_count = 1};
    const assay_model_instance seen = add(desc), unseen = add(desc);
    for (int frame = 1; frame <= 30; frame++) {
        begin(frame / 30.0);
        assert_int_equal(assay_scheduler_frame(scheduler)->physics_steps, 2 * 2);
        assert_int_equal(assay_scheduler_frame(scheduler)->poses_sampled, 0);
        pose_of(seen);
        const assay_vec3 seen_tail = tail_of(seen), unseen_tail = tail_of(unseen);
        assert_memory_equal(&seen_tail, &unseen_tail, sizeof seen_tail);
    }
}

static void a_spring_settles_where_its_pull_balances_gravity(void **state) {
    (void)state;
    const assay_model_instance instance =
        add((assay_instance_desc){.springs = &spring, .spring_count = 1});
    begin(20);
    // The pull of 30 up and the gravity of 40 across make a 3-4-5 triangle, from a head at y = 2.
    const assay_vec3 tail = assay_mat4_point(&pose_of(instance).bones[1], spring.tail);
    assert_float_equal(tail.x, 0.8, 1e-3);
    assert_float_equal(tail.y, 2.6, 1e-3);
}

static assay_status count_step(void *steps, assay_model_instance instance, double time,
                               double seconds) {
    (void)instance;
    ++*(int *)steps;
    assert_true(seconds == 1.0 / 60 && time == *(int *)steps / 60.0);
    return ASSAY_OK;
}

static void a_hook_runs_at_a_fixed_step_whatever_the_frame_rate(void **state) {
    (void)state;
    int steps = 0;
    add((assay_instance_desc){.schedule = ASSAY_SCHEDULE_MANUAL, .physics = {count_step, &steps}});
    for (int frame = 0; frame <= 144; frame++)
        begin(frame / 144.0);
    assert_int_equal(steps, 60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_mark_belongs_to_one_view_and_expires_unless_renewed,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(
            the_schedule_comes_before_distance_and_distance_before_the_frustum, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_nan_distance_is_an_error_and_changes_nothing, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_pose_is_sampled_once_a_frame_and_a_still_one_only_once,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(springs_move_alike_whether_or_not_the_instance_is_posed,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_spring_settles_where_its_pull_balances_gravity, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_hook_runs_at_a_fixed_step_whatever_the_frame_rate, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

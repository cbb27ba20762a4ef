// The model renderer on the fake GPU: pixels by formula, counters, and failed replacements.
#include "engine/engine.h"

#include "assay/model_renderer.h"

#include <math.h>

static test_engine *engine;
static assay_scheduler *scheduler;
static assay_mounts *mounts;

/// An eye at (0, 0, 4) that looks down -z over 90 degrees: at z = 0 a unit is 8 pixels.
static const assay_mat4 camera = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.02f, -1, 0, 0, 2.06f, 4}};
static const assay_clip_layer playing = {.weight = 1, .speed = 1};

static int set_up(void **state) {
    (void)state;
    engine =
        test_engine_open(&(test_engine_desc){.bindings = &assay_model_binding, .binding_count = 1});
    scheduler = assay_backend_scheduler(engine->backend);
    mounts = assay_backend_mounts(engine->backend);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    test_engine_close(engine);
    return 0;
}

/// A 2x2 square that faces +z. Its top edge follows a second bone, which the clip moves 2 to the
/// right in a second. Its texture is opaque white on the left and clear white on the right.
static assay_model *square(assay_surface surface) {
    const assay_bone bones[] = {{"root", ASSAY_MODEL_NONE, assay_trs_identity()},
                                {"top", 0, assay_trs_identity()}};
    assay_joint joints[19];
    for (uint32_t at = 0; at < ASSAY_COUNT(joints); at++)
        joints[at] = (assay_joint){at == 18, assay_mat4_identity()};
    const assay_geometry_data geometry = {
        4,
        6,
        (const assay_vec3[]){{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
        .texture_coordinates = (const assay_vec2[]){{0, 0}, {1, 0}, {1, 1}, {0, 1}},
        .joints = (const uint16_t[16]){[8] = 1, [12] = 1},
        .weights = (const float[16]){[0] = 1, [4] = 1, [8] = 1, [12] = 1},
        .indices = (const uint32_t[]){0, 1, 2, 0, 2, 3}};
    const assay_model_texture texture = {2, 1,
                                         (const uint8_t[]){255, 255, 255, 255, 255, 255, 255, 0},
                                         .nearest = true, .no_mipmaps = true};
    const assay_track track = {1, ASSAY_TRACK_TRANSLATION, .key_count = 2, (const float[]){0, 1},
                               (const float[]){0, 0, 0, 2, 0, 0}};
    const assay_model_desc desc = {"square",
                                   bones,
                                   joints,
                                   &geometry,
                                   &texture,
                                   &(assay_model_part){0, 17, 2, surface},
                                   &(assay_animation_clip){"lean", &track, 1},
                                   2,
                                   ASSAY_COUNT(joints),
                                   1,
                                   1,
                                   1,
                                   1};
    assay_model *model;
    assert_ok(assay_model_create(&desc, &model, &engine->error), &engine->error);
    return model;
}

static assay_surface unlit(uint32_t rgba, assay_alpha_mode mode) {
    return (assay_surface){test_color(rgba), ASSAY_MODEL_NONE, mode, .unlit = true};
}

static assay_mat4 placed(assay_vec3 translation, assay_vec3 degrees, float scale_x) {
    return assay_trs_matrix(
        &(assay_trs){translation, assay_quaternion_from_degrees(degrees), {scale_x, 1, 1}});
}

static assay_model_instance instantiate(assay_surface surface, assay_instance_desc desc) {
    assay_model_instance instance;
    desc.model = square(surface);
    assert_ok(assay_instance_create(scheduler, &desc, &instance), &engine->error);
    assay_model_release(desc.model);
    return instance;
}

static assay_model_drawable mount(assay_surface surface, assay_instance_desc desc) {
    assay_model_drawable drawable = {{&assay_model_class}};
    assert_ok(assay_mount_create(mounts, &(assay_mount_desc){instantiate(surface, desc)},
                                 &drawable.mount),
              &engine->error);
    return drawable;
}

static void extract(const char *label, const assay_model_drawable *drawables, size_t count) {
    assay_draw_list *list;
    const assay_view_desc view = {label, .view_projection = camera, .clear = true,
                                  .clear_color = test_color(0xff), .depth = true};
    assert_ok(assay_frame_add_view(engine->frame, &view, &list), &engine->error);
    for (size_t at = 0; at < count; at++) {
        const float centre = drawables[at].space == ASSAY_MODEL_IN_2D ? 32 : 0;
        const assay_placement placement = assay_placement_at(centre, centre);
        assert_ok(assay_list_draw(list, &drawables[at].drawable, &placement), &engine->error);
    }
}

static void begin(double time) {
    assert_ok(assay_backend_recover(engine->backend), &engine->error);
    assert_ok(assay_scheduler_begin_frame(scheduler, time), &engine->error);
    assay_frame_reset(engine->frame);
}

static void draw(double time, const assay_model_drawable *drawables, size_t count) {
    begin(time);
    extract("main", drawables, count);
    test_engine_render(engine);
}

static void skinning_on_the_gpu_covers_the_pixels_that_the_formula_does(void **state) {
    (void)state;
    const assay_model_drawable model =
        mount(unlit(0xff0000ff, ASSAY_ALPHA_MODE_OPAQUE),
              (assay_instance_desc){.layers = &playing, .layer_count = 1});
    draw(0.5, &model, 1);
    for (uint32_t y = 0; y < 64; y++) {
        for (uint32_t x = 0; x < 64; x++) {
            const double up = (32 - (y + 0.5)) / 8, across = (x + 0.5 - 32) / 8 - (up + 1) / 2;
            assert_pixel(engine, x, y, fabs(up) < 1 && fabs(across) < 1 ? 0xff0000ff : 0xff);
        }
    }
}

static void light_follows_the_cosine_on_either_side(void **state) {
    (void)state;
    const assay_surface white = {test_color(0xffffffff), ASSAY_MODEL_NONE, .double_sided = true};
    static const float turns[] = {60, 240, -60};
    for (size_t at = 0; at < ASSAY_COUNT(turns) * 2; at++) {
        assay_model_drawable model =
            mount(white, (assay_instance_desc){
                             .transform = placed((assay_vec3){0}, (assay_vec3){0, turns[at / 2], 0},
                                                 at % 2 ? -2 : 2)});
        model.light = (assay_vec3){0, 0, 5};
        model.ambient = 0.2f;
        draw(0, &model, 1);
        assert_pixel(engine, 32, 32, 0x999999ff); // 0.2 + 0.8 cos 60
    }
}

static void back_faces_are_culled_and_a_mirror_image_is_not(void **state) {
    (void)state;
    for (int variant = 0; variant < 8; variant++) {
        const bool is_turned = variant & 1, is_mirrored = variant & 2;
        const assay_mat4 transform =
            placed((assay_vec3){0}, (assay_vec3){0, is_turned ? 180 : 0, 0}, is_mirrored ? -1 : 1);
        assay_model_drawable model = mount(unlit(0xff0000ff, ASSAY_ALPHA_MODE_OPAQUE),
                                           (assay_instance_desc){.transform = transform});
        model.space = variant & 4 ? ASSAY_MODEL_IN_2D : ASSAY_MODEL_IN_3D;
        draw(0, &model, 1);
        assert_pixel(engine, 32, 32, is_turned ? 0xff : 0xff0000ff);
    }
}

static void a_mask_cuts_holes_and_an_opaque_surface_ignores_alpha(void **state) {
    (void)state;
    for (assay_alpha_mode mode = ASSAY_ALPHA_MODE_OPAQUE; mode <= ASSAY_ALPHA_MODE_MASK; mode++) {
        const assay_model_drawable model =
            mount((assay_surface){test_color(0x00ff00c0), 0, mode, 0.5f, .unlit = true},
                  (assay_instance_desc){0});
        draw(0, &model, 1);
        assert_pixel(engine, 28, 32, 0x00ff00ff);
        assert_pixel(engine, 36, 32, mode == ASSAY_ALPHA_MODE_MASK ? 0xff : 0x00ff00ff);
    }
}

static assay_model_drawable pane(uint32_t rgba, assay_alpha_mode mode, float z) {
    return mount(unlit(rgba, mode), (assay_instance_desc){.transform = placed((assay_vec3){0, 0, z},
                                                                              (assay_vec3){0}, 1)});
}

static void
translucent_parts_follow_the_opaque_from_back_to_front_in_any_paint_order(void **state) {
    (void)state;
    assay_model_drawable panes[] = {pane(0xff000080, ASSAY_ALPHA_MODE_BLEND, 1),
                                    pane(0x00ff0080, ASSAY_ALPHA_MODE_BLEND, 0),
                                    pane(0x0000ffff, ASSAY_ALPHA_MODE_OPAQUE, -1),
                                    pane(0xffffff80, ASSAY_ALPHA_MODE_BLEND, -2)};
    for (size_t at = 0; at < ASSAY_COUNT(panes); at++) {
        const assay_model_drawable first = panes[0];
        panes[0] = panes[at];
        panes[at] = first;
        draw(0, panes, ASSAY_COUNT(panes));
        assert_pixel(engine, 32, 32, 0x80403fff);
    }
}

static void two_views_share_one_pose_and_a_culled_instance_costs_only_its_physics(void **state) {
    (void)state;
    const assay_spring_bone spring = {1, {0, 1, 0}, 10, 1, {5, 0, 0}};
    assay_instance_desc desc = {.layers = &playing, .layer_count = 1};
    assay_model_drawable models[2] = {mount(unlit(0xffffffff, ASSAY_ALPHA_MODE_OPAQUE), desc)};
    desc.transform = placed((assay_vec3){50, 0, 0}, (assay_vec3){0}, 1);
    desc.springs = &spring;
    desc.spring_count = 1;
    models[1] = mount(unlit(0xffffffff, ASSAY_ALPHA_MODE_OPAQUE), desc);

    uint64_t bytes[2];
    assay_vec3 previous = {0};
    for (int frame = 1; frame <= 20; frame++) {
        const fakegl_counters before = fakegl_driver_counters(engine->driver);
        const size_t count = frame <= 10 ? 1 : 2;
        begin(frame / 60.0);
        extract("left", models, count);
        extract("right", models, count);
        test_engine_render(engine);
        const fakegl_counters after = fakegl_driver_counters(engine->driver);
        bytes[count - 1] = after.upload_bytes - before.upload_bytes;
        assert_int_equal(after.draw_calls - before.draw_calls, 2);
        assert_int_equal(assay_scheduler_frame(scheduler)->poses_sampled, 1);
        assert_int_equal(assay_scheduler_frame(scheduler)->gates[ASSAY_GATE_FRUSTUM],
                         2 * (count - 1));
        assay_vec3 tail;
        assert_true(assay_instance_spring_tail(
            scheduler, assay_mount_query(mounts, models[1].mount)->instance, 0, &tail));
        assert_true(tail.x > previous.x);
        previous = tail;
    }
    assert_int_equal(bytes[1], bytes[0]);
    assert_true(bytes[0] < 512);
}

static void a_lost_context_gives_the_same_pixels_back(void **state) {
    (void)state;
    const assay_model_drawable model =
        mount((assay_surface){test_color(0x4080ffff), 0, ASSAY_ALPHA_MODE_BLEND},
              (assay_instance_desc){.layers = &playing, .layer_count = 1});
    draw(0.5, &model, 1);
    const assay_color *before = test_engine_snapshot(engine);
    fakegl_driver_lose_context(engine->driver);
    draw(0.5, &model, 1);
    assert_int_equal(test_engine_differences(engine, before, 0), 0);
}

static assay_status refuse_geometry(void *user, const assay_geometry_data *geometry,
                                    assay_geometry_sink sink, void *receiver, assay_error *error) {
    (void)user;
    ASSAY_TRY(assay_default_geometry_adapter.convert(NULL, geometry, sink, receiver, error));
    return assay_fail(error, ASSAY_ERROR_UNSUPPORTED, "not this one");
}

static assay_status fail_at_the_end(void *user, const assay_factory_request *request,
                                    void **resources) {
    ASSAY_TRY(assay_model_resources_create(user, request, resources));
    return assay_fail(request->error, ASSAY_ERROR_STATE, "second thoughts");
}

static void
failing_each_step_of_a_replacement_leaves_the_old_pixels_and_leaks_nothing(void **state) {
    (void)state;
    const assay_model_drawable model = pane(0xff0000ff, ASSAY_ALPHA_MODE_OPAQUE, 0);
    const assay_model_instance green =
        instantiate(unlit(0x00ff00ff, ASSAY_ALPHA_MODE_OPAQUE), (assay_instance_desc){0});
    for (int frame = 0; frame < 4; frame++)
        draw(0, &model, 1);
    const uint64_t objects = fakegl_driver_counters(engine->driver).live_objects;
    const assay_geometry_adapter refusing = {refuse_geometry};
    const assay_mount_desc spoiled[] = {
        {{0}}, {green, &refusing}, {green, .factory = {fail_at_the_end}}};

    size_t step = 0;
    for (;; step++) {
        const bool is_spoiled = step < ASSAY_COUNT(spoiled);
        const int64_t blocks = test_live_allocations();
        test_fail_allocation(is_spoiled ? 0 : step + 1 - ASSAY_COUNT(spoiled));
        const assay_status status = assay_mount_replace(
            mounts, model.mount, is_spoiled ? &spoiled[step] : &(assay_mount_desc){green});
        test_fail_allocation(0);
        if (status == ASSAY_OK)
            break;
        // The first real attempt may grow the registries, which keep their room.
        if (step > 2)
            assert_int_equal(test_live_allocations(), blocks);
        draw(0, &model, 1);
        assert_pixel(engine, 32, 32, 0xff0000ff);
        assert_int_equal(fakegl_driver_counters(engine->driver).live_objects, objects);
    }
    assert_true(step > 10);
    draw(0, &model, 1);
    assert_pixel(engine, 32, 32, 0x00ff00ff);
    assert_int_equal(fakegl_driver_counters(engine->driver).live_objects, objects);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(skinning_on_the_gpu_covers_the_pixels_that_the_formula_does,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(light_follows_the_cosine_on_either_side, set_up, tear_down),
        cmocka_unit_test_setup_teardown(back_faces_are_culled_and_a_mirror_image_is_not, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_mask_cuts_holes_and_an_opaque_surface_ignores_alpha,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(
            translucent_parts_follow_the_opaque_from_back_to_front_in_any_paint_order, set_up,
            tear_down),
        cmocka_unit_test_setup_teardown(
            two_views_share_one_pose_and_a_culled_instance_costs_only_its_physics, set_up,
            tear_down),
        cmocka_unit_test_setup_teardown(a_lost_context_gives_the_same_pixels_back, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(
            failing_each_step_of_a_replacement_leaves_the_old_pixels_and_leaks_nothing, set_up,
            tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

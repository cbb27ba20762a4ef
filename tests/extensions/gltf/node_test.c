// The node type "model": its keys, its tiers, and what a failed change leaves.
#include "files.h"

#include "assay/model_renderer.h"

static stage on;

#define SQUARE "'type': 'model', 'file': 'square.gltf', 'space': '2d', 'position': [8, 8]"

static void open_scene(const char *keys) {
    write_square(AS_GLTF, "{}");
    write_square(AS_GLB, "{'materials/0/pbrMetallicRoughness/baseColorFactor': [0, 1, 0, 1]}");
    stage_open(&on, keys, &assay_model_extension);
}

static assay_status edit(const char *changes) {
    return assay_scene_file_edit(on.file, json_of(changes));
}

static const assay_scheduler_counters *scheduled(void) {
    return assay_scheduler_frame(
        assay_backend_scheduler(assay_application_backend(assay_player_application(on.player))));
}

/// How far the square's top row has moved to the right.
static int lean(void) {
    uint32_t x = 0;
    while (x < 16 && !stage_pixel(&on, x, 4))
        x++;
    return (int)x - 4;
}

static void an_animated_model_moves_on_the_replay_tier_and_in_a_cached_texture(void **state) {
    (void)state;
    static const char *const holders[] = {"'type': 'container'", "'type': 'retained'",
                                          "'type': 'container', 'cache': true"};
    for (size_t at = 0; at < ASSAY_COUNT(holders); at++) {
        open_scene(test_format(
            "'frame_rate': 4, 'root': {'type': 'container', 'children': [{%s, 'children': [{" SQUARE
            "}]}]}",
            holders[at]));
        for (int frame = 0; frame < 7; frame++) {
            stage_step(&on);
            assert_int_equal(lean(), frame % 4);
            assert_true(frame == 0 || assay_played_counter(on.frame, "nodes_visited") == 0);
        }
        stage_close(&on);
    }
}

static void a_model_at_rest_stays_in_its_cached_texture(void **state) {
    (void)state;
    open_scene("'root': {'type': 'container', 'children': [{" SQUARE
               ", 'rest': true, 'cache': true}]},"
               "'frames': [{'repeat': 3, 'expect': {'cache_redraws': 0, 'draw_calls': 1}}]");
    stage_play(&on);
    assert_int_equal(stage_pixel(&on, 8, 8), 0xffffffff);
    stage_close(&on);
}

static void flat_models_keep_paint_order_whatever_their_depth_or_the_last_frames(void **state) {
    (void)state;
    open_scene("'root': {'type': 'container', 'children': [{" SQUARE
               ", 'id': 'near', 'offset': [0, 0, 50]},"
               "{'type': 'model', 'file': 'square.glb', 'space': '2d', 'position': [12, 8]}]},"
               "'view': {'viewport': [2, 3, 14, 13], 'center': [9, 9.5]}");
    stage_step(&on);
    assert_int_equal(stage_pixel(&on, 9, 8), 0x00ff00ff);
    assert_ok(edit("{'set': {'near': {'offset': [0, 0, -50], 'z': 1}}}"), &on.error);
    stage_step(&on);
    for (uint32_t at = 0; at < 8 * 8; at++)
        assert_int_equal(stage_pixel(&on, 4 + at % 8, 4 + at / 8), 0xffffffff);
    stage_close(&on);
}

static void a_clip_takes_its_start_speed_weight_and_end_from_its_keys(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        int lean;
    } clips[] = {{"'name': 'lean', 'start': 0.25", 3},
                 {"'speed': 0.5", 3},
                 {"'weight': 0.5", 1},
                 {"'loop': false", 4}};
    for (size_t at = 0; at < ASSAY_COUNT(clips); at++) {
        open_scene(test_format("'root': {" SQUARE ", 'clips': [{%s}]}, 'frames': [{'time': 1.5}]",
                               clips[at].keys));
        stage_step(&on);
        assert_int_equal(lean(), clips[at].lean);
        stage_close(&on);
    }
}

static void marks_choose_views_and_two_views_share_one_pose(void **state) {
    (void)state;
    open_scene(
        "'root': {" SQUARE ", 'id': 'it', 'schedule': 'marked', 'marks': ['left', 'right']},"
        "'views': [{'id': 'left', 'viewport': [0, 0, 8, 16], 'center': [8, 8], 'clear': '#000000'},"
        "          {'id': 'right', 'viewport': [8, 0, 8, 16], 'center': [8, 8], 'clear': "
        "'#000000'}]");
    static const char *const marks[] = {"'left', 'right'", "'right'", ""};
    for (size_t frame = 0; frame < 3 * ASSAY_COUNT(marks); frame++) {
        if (frame % 3 == 0)
            assert_ok(edit(test_format("{'set': {'it': {'marks': [%s]}}}", marks[frame / 3])),
                      &on.error);
        stage_step(&on);
        assert_int_equal(stage_pixel(&on, 4, 8), frame < 3 ? 0xffffffff : 0xff);
        assert_int_equal(stage_pixel(&on, 12, 8), frame < 6 ? 0xffffffff : 0xff);
        assert_int_equal(scheduled()->poses_sampled, frame < 6);
    }
    stage_close(&on);
}

static void a_failed_change_says_why_and_the_old_mount_keeps_drawing(void **state) {
    (void)state;
    test_write("bones.gltf", test_read(write_square(AS_GLTF, "{'skins/0/joints': [1]}")));
    test_write("cut.gltf", "{\"asset\": ");
    open_scene("'root': {" SQUARE ", 'id': 'it', 'rest': true}");
    static const char *const faults[][2] = {
        {"'file': 'bones.gltf'", "bone index 1 is out of range"},
        {"'file': 'cut.gltf'", "cut.gltf:1:"},
        {"'file': 'square.glb', 'max_distance': -1", "max_distance"},
        {"'clips': [{'name': 'leap'}]", "the model has no \"leap\"; did you mean \"lean\"?"},
        {"'springs': [{'bone': 'top', 'tail': [0, 0, 0]}]", "its tail has no length"},
    };
    for (size_t at = 0; at < ASSAY_COUNT(faults); at++) {
        assert_int_not_equal(edit(test_format("{'set': {'it': {%s}}}", faults[at][0])), ASSAY_OK);
        assert_contains(on.error.message, faults[at][1]);
        stage_step(&on);
        assert_int_equal(stage_pixel(&on, 8, 8), 0xffffffff);
    }
    assert_ok(edit("{'set': {'it': {'file': 'square.glb'}}}"), &on.error);
    stage_step(&on);
    assert_int_equal(stage_pixel(&on, 8, 8), 0x00ff00ff);
    stage_close(&on);
}

static void a_saved_model_loads_with_its_clips(void **state) {
    (void)state;
    open_scene("'root': {" SQUARE ", 'clips': [{'name': 'lean', 'start': 0.75}]}");
    assert_ok(assay_scene_file_save(on.file, test_path("saved/scene.json")), &on.error);
    stage_close(&on);
    assert_ok(try_file(&on, test_path("saved/scene.json")), &on.error);
    stage_step(&on);
    assert_int_equal(lean(), 3);
    stage_close(&on);
}

static void every_allocation_of_loading_and_drawing_may_fail(void **state) {
    (void)state;
    open_scene("'root': {'type': 'container', 'id': 'world'}");
    stage_step(&on);
    uint64_t nth = 1;
    for (bool has_failed = true; has_failed; nth++) {
        const char *changes = json_of("{'add': {'world': [{" SQUARE "}]}}");
        test_fail_allocation(nth);
        assay_status status = assay_scene_file_edit(on.file, changes);
        if (status == ASSAY_OK)
            status = assay_player_step(on.player, NULL);
        has_failed = test_allocation_failed();
        test_fail_allocation(0);
        if (!has_failed || status != ASSAY_ERROR_MEMORY)
            assert_ok(status, &on.error);
    }
    fakegl_driver_clear_findings(assay_fake_driver_gpu(&on.driver)); // its allocations failed too
    assert_true(nth > 20);
    assert_int_equal(stage_pixel(&on, 8, 8), 0xffffffff);
    stage_close(&on);
}

/// `count` copies of some text, with commas between them.
static const char *repeated(const char *text, int count) {
    return count == 1 ? text : test_format("%s, %s", text, repeated(text, count - 1));
}

static void assert_limit(const char *changes, const char *message) {
    write_square(AS_GLTF, test_format("{%s}", changes));
    stage_open(&on, "'root': {'type': 'container', 'id': 'world'}", &assay_model_extension);
    assay_status status = edit("{'add': {'world': [{" SQUARE ", 'lighting': 'physical'}]}}");
    if (status == ASSAY_OK)
        status = assay_player_step(on.player, NULL);
    assert_int_equal(status, message ? ASSAY_ERROR_LIMIT : ASSAY_OK);
    if (message)
        assert_contains(on.error.message, message);
    stage_close(&on);
}

static void morphs_lights_and_textures_are_drawn_up_to_their_limits(void **state) {
    (void)state;
    for (int past = 0; past < 2; past++) {
        assert_limit(test_format(PRIMITIVE "targets': [%s], 'nodes/0/weights': [%s]",
                                 repeated("{'POSITION': 0}", 192 + past),
                                 repeated("0.001", 192 + past)),
                     past ? "limit of 192 morph weights" : NULL);
        assert_limit(
            test_format(
                LIT ", 'scenes': null, 'animations': null, 'nodes': [{'mesh': 0}, %s], "
                    "'extensions': {'KHR_lights_punctual': {'lights': [{'type': 'point'}]}}",
                repeated("{'extensions': {'KHR_lights_punctual': {'light': 0}}}", 48 + past)),
            past ? "limit of 48 lights" : NULL);
#define MAP(name) "'" name "Texture': {'index': 0}"
        assert_limit(test_format("'materials/0': {" MAP("normal") "," MAP(
                                     "occlusion") ", 'pbrMetallicRoughness': "
                                                  "{" MAP("baseColor") "," MAP("metallicRoughness") "}, 'extensions': {'KHR_materials_specular': {" MAP("specular") "," MAP("specularColor") "}, 'KHR_materials_clearcoat': {" MAP(
                                                      "clearcoat") "," MAP("cle"
                                                                           "arc"
                                                                           "oat"
                                                                           "Rou"
                                                                           "ghn"
                                                                           "es"
                                                                           "s") "," MAP("clearcoatN"
                                                                                        "ormal") "}"
                                                                                                 ","
                                                                                                 " "
                                                                                                 "'"
                                                                                                 "K"
                                                                                                 "H"
                                                                                                 "R"
                                                                                                 "_"
                                                                                                 "m"
                                                                                                 "a"
                                                                                                 "t"
                                                                                                 "e"
                                                                                                 "r"
                                                                                                 "i"
                                                                                                 "a"
                                                                                                 "l"
                                                                                                 "s"
                                                                                                 "_"
                                                                                                 "s"
                                                                                                 "h"
                                                                                                 "e"
                                                                                                 "e"
                                                                                                 "n"
                                                                                                 "'"
                                                                                                 ":"
                                                                                                 " "
                                                                                                 "{" MAP("sheenColor") "," MAP("sheenRoughness") "}, 'KHR_materials_iridescence': {" MAP(
                                                                                                     "iridescence") "%s}}}",
                                 past ? "," MAP("iridescenceThickness") : ""),
                     past ? "12 textures beside its base colour, and the limit is 11" : NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_animated_model_moves_on_the_replay_tier_and_in_a_cached_texture),
        cmocka_unit_test(a_model_at_rest_stays_in_its_cached_texture),
        cmocka_unit_test(flat_models_keep_paint_order_whatever_their_depth_or_the_last_frames),
        cmocka_unit_test(a_clip_takes_its_start_speed_weight_and_end_from_its_keys),
        cmocka_unit_test(marks_choose_views_and_two_views_share_one_pose),
        cmocka_unit_test(a_failed_change_says_why_and_the_old_mount_keeps_drawing),
        cmocka_unit_test(a_saved_model_loads_with_its_clips),
        cmocka_unit_test(every_allocation_of_loading_and_drawing_may_fail),
        cmocka_unit_test(morphs_lights_and_textures_are_drawn_up_to_their_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

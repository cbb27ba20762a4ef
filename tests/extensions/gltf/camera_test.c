// Views that look through a model's own cameras.
#include "files.h"

static stage on;

/// From 16 away, the first shows a unit to a pixel. The second shows two.
#define CAMERAS                                                                                    \
    "'cameras': [{'type': 'perspective', 'name': 'lens', 'perspective': {'yfov': 0.9272952, "      \
    "'znear': 1}},"                                                                                \
    " {'type': 'orthographic', 'orthographic': {'xmag': 16, 'ymag': 16, 'znear': 0, 'zfar': "      \
    "20}}],"                                                                                       \
    "'nodes/3': {'camera': 1, 'name': 'plan', 'translation': [4, 0, 16]},"                         \
    "'nodes/4': {'camera': 0, 'translation': [0, 0, 16]}, 'scenes/0/nodes': [0, 1, 3, 4]"

static void look(const char *changes, const char *node_keys, const char *view_keys) {
    write_square(AS_GLTF, test_format("{" CAMERAS "%s}", changes));
    stage_open(
        &on,
        test_format("'frame_rate': 4, 'root': {'type': 'retained', 'children': [{'type': 'model', "
                    "'id': 'it', 'file': 'square.gltf'%s}]}, 'view': {'id': 'main', %s}",
                    node_keys, view_keys),
        &assay_model_extension);
    stage_step(&on);
}

static void a_camera_shows_what_its_projection_says(void **state) {
    (void)state;
#define FIRST "'camera': {'node': 'it'}"
    static const char *const cases[][4] = {
        {"....########....", "", "", FIRST},
        {"....########....", "", "", "'camera': {'node': 'it', 'name': 'lens'}"},
        {"....####........", "", "", "'camera': {'node': 'it', 'index': 1}"},
        {"....####........", "", "", "'camera': {'node': 'it', 'name': 'plan'}"},
        {"......####......", ", 'nodes/4/translation': [0, 0, 32]", "", FIRST},
        {"....########....", ", 'nodes/4/scale': [2, 3, 4]", "", FIRST},
        {"................", ", 'cameras/0/perspective/zfar': 15", "", FIRST},
        {"................", ", 'cameras/0/perspective/znear': 17", "", FIRST},
        // All of a wider frame is shown, and nothing is stretched.
        {"......####......", ", 'cameras/0/perspective/aspectRatio': 2", "", FIRST},
        {"......####......", "", "", FIRST ", 'viewport': [0, 4, 16, 8]"},
        // It goes where its model goes.
        {"....########....", "",
         ", 'turn': [20, 70, 0], 'offset': 50, 'size': 3, 'position': 9, 'rotation': 30", FIRST},
    };
    for (size_t at = 0; at < ASSAY_COUNT(cases); at++) {
        look(cases[at][1], cases[at][2], cases[at][3]);
        assert_string_equal(drawn_row(&on, 8), cases[at][0]);
        stage_close(&on);
    }
}

static void a_camera_follows_its_clip_while_the_scene_is_replayed(void **state) {
    (void)state;
    look(", " DRIVES("/nodes/4/translation", "{'VEC3': [0,0,16, 4,0,16]}"), "", FIRST);
    stage_step(&on);
    stage_step(&on);
    assert_string_equal(drawn_row(&on, 8), "..########......");
    stage_close(&on);
    look(", " DRIVES("/cameras/0/perspective/yfov", "{'SCALAR': [0.9272952, 2.2142974]}"), "",
         FIRST);
    stage_step(&on);
    stage_step(&on);
    assert_string_equal(drawn_row(&on, 8), "......####......"); // a right angle
    assert_ok(assay_scene_file_save(on.file, test_path("saved/scene.json")), &on.error);
    stage_close(&on);
    assert_ok(try_file(&on, test_path("saved/scene.json")), &on.error);
    stage_step(&on);
    assert_true(stage_pixel(&on, 8, 8) && !stage_pixel(&on, 2, 8));
    stage_close(&on);
}

static void a_camera_that_cannot_be_used_is_refused_and_the_old_one_stays(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"'camera': {'node': 'it', 'name': 'lense'}", "did you mean \"lens\"?"},
        {"'camera': {'node': 'it', 'index': 2}", "there is no camera 2 among its 2"},
        {"'camera': {'node': 'it', 'index': 1}", "camera 1: it has no size"},
        {"'camera': {'node': 'root'}", "the node \"root\" holds no camera"},
        {"'perspective': {'eye': [0, 0, 9]}", "either \"camera\" or \"perspective\""},
    };
    look(", 'cameras/1/orthographic/xmag': 0", "", FIRST);
    for (size_t at = 0; at < ASSAY_COUNT(faults); at++) {
        const char *changes = test_format("{'views': {'main': {%s}}}", faults[at][0]);
        assert_int_not_equal(assay_scene_file_edit(on.file, json_of(changes)), ASSAY_OK);
        assert_contains(on.error.message, faults[at][1]);
        stage_step(&on);
        assert_true(stage_pixel(&on, 8, 8));
    }
    assert_ok(assay_scene_file_edit(on.file, json_of("{'destroy': 'it'}")), &on.error);
    assert_int_not_equal(assay_player_step(on.player, NULL), ASSAY_OK);
    assert_contains(on.error.message, "whose camera a view looks through, has been destroyed");
    stage_close(&on);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_camera_shows_what_its_projection_says),
        cmocka_unit_test(a_camera_follows_its_clip_while_the_scene_is_replayed),
        cmocka_unit_test(a_camera_that_cannot_be_used_is_refused_and_the_old_one_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

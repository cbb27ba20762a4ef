// Every drawable on every tier, under every effect, through a lost context, a save and a lack of
// memory; and the scenarios of the tiers that are about them.
#include "board.h"

#include "assay/shape.h"

#define CORNERS                                                                                    \
    "'texture': 'map', 'vertices': [{'position': 0}, {'position': [20, 2], 'uv': [1, 0]},"         \
    " {'position': [4, 20], 'uv': [0, 1], 'color': '#ff0'}]"

static const char *const drawables[] = {
    "'type': 'nine_slice', 'texture': 'map', 'border': [2, 2, 2, 2], 'size': [22, 18], 'tiled': "
    "true",
    "'type': 'repeating_sprite', 'texture': 'map', 'size': [22, 18], 'tiling_x': 'mirror'",
    "'type': 'animated_sprite', 'sheet': 'coin.sheet.json', 'time': 0.1, 'speed': 0",
    "'type': 'video', 'images': ['whirl-0.png', 'whirl-1.png'], 'time': 0.05, 'speed': 0",
    "'type': 'triangles', " CORNERS,
    "'type': 'mesh', " CORNERS,
    "'type': 'shape', 'path': 'M0 0Q40 0 9 20Z', 'stroke': '#f80', 'fill_gradient': {'radius': 20,"
    " 'stops': [{'color': '#f0f'}, {'at': 1, 'color': '#0ff'}]}",
    "'type': 'text', 'font': 'field.fnt', 'fallbacks': 'round.ttf', 'text': 'TIer'",
    "'type': 'text', 'font': 'pixel.fnt', 'text': 'AB?\\na😀🟥\\n\\u202eOI', 'size': 6, "
    "'width': "
    "21,"
    " 'variations': 'SHFT=50', 'fallbacks': ['paints.ttf', {'file': 'strikes.ttf'}]",
};

/// All of them in three rows, as 'n0' and on, each with further keys.
static const char *all_with(const char *keys) {
    const char *nodes = "";
    for (size_t i = 0; i < ASSAY_COUNT(drawables); i++)
        nodes = test_format("%s%s{%s, 'id': 'n%zu', 'position': [%zu, %zu]%s}", nodes,
                            i ? ",\n" : "", drawables[i], i, i % 3 * 21, i / 3 * 21, keys);
    return nodes;
}

/// Plays a scene, and holds each frame against a forced Collect.
static void assert_tiers_are_invisible(const char *scene) {
    assay_player_desc desc = {ASSETS "/scene.json", scene};
    stage collecting;
    must(stage_try(&board, desc));
    desc.force_collect = true;
    assert_ok(stage_try(&collecting, desc), &collecting.error);
    while (!assay_player_finished(board.player)) {
        stage_step(&board);
        stage_step(&collecting);
        const assay_image *expected;
        assert_ok(assay_player_pixels(collecting.player, &expected), &collecting.error);
        board_assert_same((const assay_color *)expected->pixels);
        assert_true(board_ink() > 100);
    }
    stage_close(&collecting);
    stage_close(&board);
}

static const char *move_all(const char *keys) {
    const char *changes = "";
    for (size_t i = 0; i < ASSAY_COUNT(drawables); i++)
        changes = test_format("%s%s'n%zu': {%s}", changes, i ? ", " : "", i, keys);
    return test_format("'set': {%s}", changes);
}

static void each_is_one_node_on_every_tier_and_through_a_lost_context(void **state) {
    (void)state;
    const char *frames =
        test_format("'frames': [{'repeat': 3, 'expect_each': {'submitted_nodes': 9}, 'expect': "
                    "{'upload_bytes': 0}},"
                    "{%s, 'expect': {'tiers': {'root': 'patch'}, 'rows_patched': 9, "
                    "'submitted_nodes': 9, 'generation_bumps': 0}},"
                    "{'lose_context': true, 'repeat': 3, 'expect_each': {'submitted_nodes': 9}},"
                    "{%s, 'expect': {'tiers': {'root': 'patch'}}}, {%s, 'repeat': 3}],",
                    move_all("'rotation': 10, 'tint': '#ffff80c0'"), move_all("'scale': 1.25"),
                    move_all("'snap': 'geometry', 'rotation': 0"));
    assert_tiers_are_invisible(board_scene(frames, all_with("")));
}

static void each_is_selected_when_the_view_comes_to_it(void **state) {
    (void)state;
    const char *scene = board_scene(
        "'frames': [{'repeat': 3, 'expect': {'submitted_nodes': 1}}, {'view': {'center': [532, "
        "32]},"
        " 'expect': {'tiers': {'root': 'select'}, 'submitted_nodes': 9}}, {'repeat': 2}],",
        test_format("{'type': 'sprite', 'frame': [0, 0, 20, 20]}, {'type': 'container', "
                    "'position': [500, 0], 'children': [%s]}",
                    all_with("")));
    const char *retained = strstr(scene, "retained");
    assert_tiers_are_invisible(test_format("%.*scontainer%s", (int)(retained - scene), scene,
                                           retained + strlen("retained")));
}

static void each_works_under_effects_and_materials(void **state) {
    (void)state;
    static const char *const effects[] = {
        "'filters': {'type': 'blur', 'sigma': 1}",
        "'cache': true",
        "'clip': [[0, 0], [30, 0], [0, 30]]",
        "'blend': 'difference'",
        "'mask_texture': 'map', 'mask_rect': [0, 0, 18, 18]",
        "'material': 'plain'",
    };
    const char *keys =
        test_format("'materials': {'plain': {'fragment': ['#include <assay/varyings.glsl>',"
                    " 'void main() { o_color = assay_sample(v_slot, v_uv) * v_color; }']}},"
                    "'frames': [{'repeat': 2}, {%s}, {'lose_context': true}],",
                    move_all("'rotation': 10"));
    for (size_t i = 0; i < ASSAY_COUNT(effects); i++)
        assert_tiers_are_invisible(board_scene(keys, all_with(test_format(", %s", effects[i]))));
}

static void bounds_hold_all_that_each_draws(void **state) {
    (void)state;
    for (size_t i = 0; i < ASSAY_COUNT(drawables); i++) {
        board_open("", test_format("{%s, 'id': 'a', 'position': 20}", drawables[i]));
        const double ink = board_ink();
        board_edit("{'set': {'a': {'opacity': 0.9999}}}"); // a layer is cut to the bounds
        assert_near(board_ink(), ink, 0);
        stage_close(&board);
    }
}

static void nodes_that_a_program_made_are_saved(void **state) {
    (void)state;
    board_open("", "");
    const assay_text_block text = {
        {&assay_text_block_class}, board_font("round.ttf"), "\"Saved\"", 20};
    const assay_shape shape = {
        {&assay_shape_class},
        {4, 30, 40, 20},
        .stroke.gradient = {(const assay_gradient_stop[]){{0, {255, 0, 0, 255}},
                                                          {1, {0, 0, 255, 255}}},
                            2, .to.x = 50},
        .line.width = 3};
    assay_node node;
    must(assay_node_create(
        board.scene, &(assay_node_desc){"a", stage_node(&board, "root"), &text.drawable}, &node));
    must(assay_node_create(board.scene, &(assay_node_desc){"b", node, &shape.drawable}, &node));
    stage_step(&board);
    const assay_color *expected = board_snapshot();
    must(assay_scene_file_save(board.file, test_path("saved.json")));
    stage_close(&board);
    must(stage_try(&board, (assay_player_desc){test_path("saved.json")}));
    stage_step(&board);
    board_assert_same(expected);
    stage_close(&board);
}

static void any_allocation_of_a_load_may_fail(void **state) {
    (void)state;
    must(board_try("", ""));
    const assay_driver driver = board.driver;
    const char *scene = board_scene("", all_with(""));
    for (uint64_t nth = 1;; nth++) {
        const int64_t live = test_live_allocations();
        assay_player *player = NULL;
        test_fail_allocation(nth);
        const assay_status status = assay_player_open(
            &(assay_player_desc){ASSETS "/scene.json", scene, driver, .error = &board.error},
            &player);
        const bool failed = test_allocation_failed();
        test_fail_allocation(0);
        assay_player_close(player);
        if (!failed)
            break;
        if (status != ASSAY_OK && status != ASSAY_ERROR_MEMORY && status != ASSAY_ERROR_DEVICE)
            fail_msg("allocation %llu: %s", (unsigned long long)nth, board.error.message);
        assert_true(nth < 40 || test_live_allocations() == live);
    }
    stage_close(&board);
}

static void more_texts_than_a_texture_is_wide_and_more_vertices_than_16_bits_index(void **state) {
    (void)state;
    board_open("", "{'type': 'text', 'id': 't', 'font': 'pixel.fnt', 'text': '.', 'grid': "
                   "{'count': [6000, 1], 'step': 0}},"
                   "{'type': 'shape', 'rect': [0, 0, 1, 1], 'fill': '#fff', 'position': [0, 32], "
                   "'grid': {'count': [64, 32], 'step': 1}},"
                   "{'type': 'shape', 'rect': [0, 0, 4, 4], 'fill': '#fff', 'position': [0, 40], "
                   "'grid': {'count': [1500, 1], 'step': 0}}");
    stage_step(&board);
    stage_step(&board);
    board_edit("{'set': {'t.5999': {'position': [10, 10]}}}");
    assert_int_equal(board_tier(), ASSAY_TIER_PATCH);
    assert_int_equal(board_counter("draw_calls"), 2);
    assert_int_equal(board_counter("upload_bytes"), 3 * 16);
    assert_int_equal(stage_pixel(&board, 11, 15), 0xffffffff);
    assert_near(board_ink(), 2 + 64 * 32, 0);
    assert_true(board_counter("instances") > 6000 + 65536);
    stage_close(&board);
}

static void a_text_becomes_empty_and_comes_back(void **state) {
    (void)state;
    static const char *const effects[] = {"", ", 'cache': true",
                                          ", 'filters': {'type': 'blur', 'sigma': 1}"};
    for (size_t i = 0; i < ASSAY_COUNT(effects); i++) {
        board_open("",
                   test_format("{'type': 'text', 'id': 'a', 'font': 'round.ttf', 'text': 'Full'%s},"
                               "{'type': 'text', 'id': 'b', 'font': 'pixel.fnt', 'text': '.'}",
                               effects[i]));
        stage_step(&board);
        stage_step(&board);
        const assay_color *full = board_snapshot();
        board_edit("{'set': {'a': {'text': ''}}}");
        for (int frame = 0; frame < 4; frame++) {
            board_edit(test_format("{'set': {'a': {'position': %d}, 'b': {'position': %d}}}",
                                   3 - frame, 3 - frame));
            assert_near(board_ink(), 1, 0);
            assert_int_equal(stage_pixel(&board, 4 - frame, 8 - frame), 0xffffffff);
            assert_int_equal(board_counter("submitted_nodes"), 1);
        }
        board_edit("{'set': {'a': {'text': 'Full'}}}");
        board_assert_same(full);
        stage_close(&board);
    }
}

static void a_glyph_of_odd_width_does_not_disturb_the_next_upload(void **state) {
    (void)state;
    const char *nodes =
        "{'type': 'text', 'id': 'a', 'font': 'round.ttf', 'size': 14, 'text': '%s'},"
        "{'type': 'video', 'id': 'b', 'images': ['whirl-0.png', 'whirl-1.png'], 'speed': 0, "
        "'time': %s, 'position': 30}";
    board_open("", test_format(nodes, "I", "0.05"));
    const assay_color *expected = board_snapshot();
    stage_close(&board);
    board_open("", test_format(nodes, "l", "0"));
    board_edit("{'set': {'a': {'text': 'I'}}}");
    board_edit("{'set': {'b': {'time': 0.05}}}");
    board_assert_same(expected);

    for (int frame = 0; frame < 4; frame++)
        stage_step(&board);
    assert_int_equal(board_counter("upload_bytes"), 0);
    assay_text_metrics metrics;
    must(assay_text_block_measure(&(assay_text_block){.font = board_font("round.ttf"), "l", 15},
                                  &metrics, &board.error));
    stage_step(&board);
    assert_int_equal(board_counter("upload_bytes"), 5 * 14); // of one channel
    board_assert_same(expected);
    stage_close(&board);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_one_node_on_every_tier_and_through_a_lost_context),
        cmocka_unit_test(each_is_selected_when_the_view_comes_to_it),
        cmocka_unit_test(each_works_under_effects_and_materials),
        cmocka_unit_test(bounds_hold_all_that_each_draws),
        cmocka_unit_test(nodes_that_a_program_made_are_saved),
        cmocka_unit_test(any_allocation_of_a_load_may_fail),
        cmocka_unit_test(more_texts_than_a_texture_is_wide_and_more_vertices_than_16_bits_index),
        cmocka_unit_test(a_text_becomes_empty_and_comes_back),
        cmocka_unit_test(a_glyph_of_odd_width_does_not_disturb_the_next_upload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// What a scene's keys and its timeline do, and what the player says about it.
#include "stage.h"

static void require_position(const stage *on, const char *id, float x, float y) {
    const assay_vec2 position = assay_node_position(on->scene, stage_node(on, id));
    assert_float_equal(position.x, x, 0);
    assert_float_equal(position.y, y, 0);
}

/// Plays a scene whose own `expect`s are the test.
static void play(const char *keys) {
    stage on;
    stage_open(&on, keys, NULL);
    stage_play(&on);
    stage_close(&on);
}

static void a_grid_places_names_and_varies_its_cells(void **state) {
    (void)state;
    stage on;
    stage_open(&on,
               "'root': {'type': 'container', 'children': [{'type': 'container', 'id': 'cell',"
               "'position': [100, 50], 'grid': {'count': [3, 2], 'step': [10, 4], 'centered': true,"
               "'cycle': {'z': [1, 2, 3, 4]}}, 'children': [{'type': 'sprite', 'id': 'dot',"
               "'grid': {'count': [1, 2], 'step': 7}}]}]}",
               NULL);
    assert_int_equal(assay_scene_node_count(on.scene), 1 + 6 * 3);
    require_position(&on, "cell.0", 90, 48);
    require_position(&on, "cell.5", 110, 52);
    require_position(&on, "dot.4.1", 0, 7);
    assert_int_equal(assay_node_z(on.scene, stage_node(&on, "cell.5")), 2);
    stage_close(&on);
}

static void a_cell_is_masked_by_its_own_mask(void **state) {
    (void)state;
    play("'root': {'type': 'container', 'children': [{'type': 'container',"
         "'grid': {'count': [2, 1], 'step': 8}, 'children': ["
         "{'type': 'sprite', 'scale': 4, 'mask': 'hole'}, {'type': 'sprite', 'id': 'hole'}]}]},"
         "'frames': [{'expect': {'pixels': [{'at': [8, 0], 'color': '#fff'},"
         "{'at': [9, 0], 'color': '#0000'}]}}]");
}

static void patterns_have_their_documented_texels(void **state) {
    (void)state;
    play("'textures': {"
         "'c': {'pattern': 'checker', 'size': 4, 'cell': 2, 'colors': ['#f00', '#0f0', '#00f']},"
         "'g': {'pattern': 'gradient', 'size': [5, 1], 'colors': ['#000', '#fff', '#f00']},"
         "'d': {'pattern': 'disc', 'size': 2, 'colors': ['#fff', '#000']}},"
         "'root': {'type': 'container', 'children': [{'type': 'sprite',"
         "'grid': {'count': [1, 3], 'step': 4, 'cycle': {'texture': ['c', 'g', 'd']}}}]},"
         "'frames': [{'expect': {'pixels': ["
         "{'at': [1, 1], 'color': '#f00'}, {'at': [2, 1], 'color': '#0f0'},"
         "{'at': [2, 2], 'color': '#00f'}, {'at': [1, 4], 'color': '#808080'},"
         "{'at': [3, 4], 'color': '#ff8080'}, {'at': [4, 4], 'color': '#f00'},"
         // A quarter of a circle covers 13 of the 16 samples of its square.
         "{'at': [0, 8], 'color': '#cfcfcf'}]}}]");
}

static void set_changes_only_the_keys_that_it_names_and_null_is_the_default(void **state) {
    (void)state;
    play("'clear': '#000', 'root': {'type': 'sprite', 'id': 'a', 'frame': [0, 0, 4, 4], 'tint': "
         "'#f00',"
         "'clip': [0, 0, 2, 9], 'opacity': 0.2}, 'frames': ["
         "{'set': {'a': {'position': [8, 0], 'anchor': [0, 0.5]}}, 'expect': {'pixels': ["
         "{'at': [9, 1], 'color': '#330000'}, {'at': [10, 1], 'color': '#000'},"
         "{'at': [9, 2], 'color': '#000'}]}},"
         "{'set': {'a': {'opacity': null, 'tint': null}}, 'expect': {'pixels': ["
         "{'at': [9, 1], 'color': '#fff'}, {'at': [10, 1], 'color': '#000'}]}},"
         "{'set': {'a': {'clip': null}}, 'expect': {'barriers': 0, 'pixels': ["
         "{'at': [10, 1], 'color': '#fff'}]}}]");
}

static void a_blend_on_a_container_blends_its_subtree(void **state) {
    (void)state;
    play("'clear': '#ff0', 'root': {'type': 'container', 'id': 'a', 'blend': 'difference', "
         "'children': ["
         "{'type': 'sprite'}, {'type': 'sprite', 'tint': '#f00'}]}, 'frames': ["
         "{'set': {'a': {'z': 1}}, 'expect': {'pixels': [{'at': 0, 'color': '#0f0'}]}},"
         "{'set': {'a': {'blend': null}}, 'expect': {'pixels': [{'at': 0, 'color': '#f00'}]}}]");
}

static void textures_are_flipped_resized_replaced_and_made_anew(void **state) {
    (void)state;
    play(
        "'textures': {'t': {'pixels': ['r', 'g'], 'palette': {'r': '#f00', 'g': '#0f0', 'b': "
        "'#00f'}}},"
        "'root': {'type': 'sprite', 'id': 'a', 'texture': 't'}, 'frames': [{'repeat': 3},"
        "{'textures': {'t': {'flip_y': true}}, 'expect': {'pixels': [{'at': 0, 'color': '#0f0'}]}},"
        "{'textures': {'t': {'size': [3, 1]}}, 'expect': {'fragments': 3, 'pixels': ["
        "{'at': 0, 'color': '#f00'}]}},"
        "{'textures': {'t': {'pixels': ['b']}}, 'expect': {'fragments': 1, 'pixels': ["
        "{'at': 0, 'color': '#00f'}]}},"
        "{'steps': [{'textures': {'t': null}}, {'textures': {'t': {'pattern': 'checker', 'size': 2,"
        "'colors': '#ff0'}}, 'set': {'a': {'texture': 't'}}}], 'expect': {'fragments': 4}}]");
}

static void a_shader_file_may_have_any_line_ends_and_a_byte_order_mark(void **state) {
    (void)state;
    const char *const ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < ASSAY_COUNT(ends); i++) {
        test_write("my shader.FRAG",
                   test_format("\xef\xbb\xbf#include <assay/varyings.glsl>%s// swaps%s"
                               "void main() { o_color = v_color.bgra; }",
                               ends[i], ends[i]));
        play("'materials': {'m': {'fragment_file': 'my shader.FRAG'}},"
             "'root': {'type': 'sprite', 'tint': '#f00', 'material': 'm'},"
             "'frames': [{'expect': {'pixels': [{'at': 0, 'color': '#00f'}]}}]");
    }
}

static void views_come_change_and_go_and_the_screen_resizes(void **state) {
    (void)state;
    play("'clear': '#000', 'root': {'type': 'sprite', 'scale': 2}, 'frames': ["
         "{'views': {'b': {'viewport': [8, 8, 8, 8], 'clear': '#00f'}}, 'expect': "
         "{'submitted_nodes': 2,"
         "'pixels': [{'at': 9, 'color': '#fff'}, {'at': 10, 'color': '#00f'}]}},"
         "{'repeat': 2, 'pan': {'b': [-1, -1]}, 'expect': {'pixels': [{'at': 9, 'color': '#00f'},"
         "{'at': 11, 'color': '#fff'}]}},"
         "{'views': {'main': null}, 'expect': {'pixels': [{'at': 0, 'color': '#000'}]}},"
         "{'view': {'visible': false}, 'clear': '#0f0', 'size': [40, 20], 'expect': {"
         "'nodes_visited': 0, 'pixels': [{'at': [39, 19], 'color': '#0f0'}]}}]");
}

static void scatter_moves_exactly_its_share_and_is_seeded(void **state) {
    (void)state;
    float sums[3] = {0};
    for (int run = 0; run < 3; run++) {
        stage on;
        stage_open(
            &on,
            test_format("'root': {'type': 'retained', 'children': [{'type': 'sprite', 'id': 's',"
                        "'grid': {'count': [20, 10]}}]}, 'frames': [{'repeat': 2},"
                        "{'repeat': 5, 'scatter': {'root': {'share': 0.1, 'seed': %d}},"
                        "'expect_each': {'rows_patched': 20, 'tiers': {'root': 'patch'}}}]",
                        run / 2),
            NULL);
        stage_play(&on);
        for (int i = 0; i < 200; i++)
            sums[run] +=
                (float)i * assay_node_position(on.scene, stage_node(&on, test_format("s.%d", i))).x;
        stage_close(&on);
    }
    assert_float_equal(sums[0], sums[1], 0);
    assert_float_not_equal(sums[0], sums[2], 0);
}

static void a_backend_without_row_patches_can_be_asked_for(void **state) {
    (void)state;
    play("'options': {'row_patches': false}, 'root': {'type': 'retained', 'children': ["
         "{'type': 'sprite', 'id': 'a'}]}, 'frames': [{'repeat': 3}, {'move': {'a': [2, 0]},"
         "'expect': {'replayed_batches': 0, 'pixels': [{'at': [2, 0], 'color': '#fff'}]}}]");
}

static void each_unmet_expectation_is_reported_with_its_place(void **state) {
    (void)state;
    stage on;
    stage_open(
        &on,
        "'root': {'type': 'sprite'}, 'frames': [{'repeat': 2, 'expect_each': {'passes': 9},"
        "'expect': {'draw_calls': {'max': 0}, 'fragments': {'min': 2}, 'instances': {'max': 1},"
        "'tiers': {'root': 'patch', 'ghost': 'replay'}, 'skipped': true,"
        "'pixels': [{'at': 0, 'color': '#f00'}, {'at': 99, 'color': '#f00'}]}}]",
        NULL);
    const char *const expected[] = {
        "frames[0].expect_each.passes: expected 9, but frame 1 has 1",
        "expected 0, but frame 1 has 1",
        "expected at least 2, but frame 1 has 1",
        "frames[0].expect.tiers.root: expected patch, but frame 1 has replay (",
        "drew no root or retained container of this id",
        "frame 1 was drawn",
        "expected #f00, but frame 1 has #ffffffff",
        "has no such pixel",
    };
    assert_ok(assay_player_step(on.player, &on.frame), &on.error);
    assert_int_equal(on.frame->failure_count, 1);
    assert_ok(assay_player_step(on.player, &on.frame), &on.error);
    assert_int_equal(on.frame->failure_count, ASSAY_COUNT(expected));
    for (size_t i = 0; i < ASSAY_COUNT(expected); i++)
        assert_contains(on.frame->failures[i], expected[i]);
    stage_close(&on);
}

static void only_the_first_hundred_failures_cost_a_search_for_their_line(void **state) {
    (void)state;
    stage on;
    stage_open(
        &on,
        "'root': {'type': 'container'}, 'frames': [{'repeat': 101, 'expect_each': {'batches': 9}}]",
        NULL);
    for (int i = 0; i <= 100; i++) {
        assert_ok(assay_player_step(on.player, &on.frame), &on.error);
        assert_contains(on.frame->failures[0],
                        i < 100 ? "scene.json:1:"
                                : "scene.json: batches: expected 9, but frame 100 has 0");
    }
    stage_close(&on);
}

static const char *checked_frames(const char *frames) {
    stage on;
    stage_open(&on, test_format("'root': {'type': 'sprite'}, 'frames': [%s]", frames), NULL);
    const char *marks = "";
    while (!assay_player_finished(on.player)) {
        stage_step(&on);
        marks = test_format("%s%c", marks, on.frame->checked ? 'x' : '.');
    }
    stage_close(&on);
    return marks;
}

static void the_last_drawn_frame_is_checked_unless_others_ask(void **state) {
    (void)state;
    assert_string_equal(checked_frames(""), "x");
    assert_string_equal(checked_frames("{'repeat': 2}, {'skip': true}"), ".x.");
    assert_string_equal(checked_frames("{'repeat': 2, 'check': true}, {}"), ".x.");
}

static void the_clock_follows_the_frame_rate_from_the_last_time_given(void **state) {
    (void)state;
    stage on;
    const char *text = small_scene("'frame_rate': 4, 'root': {'type': 'sprite'},"
                                   "'frames': [{'repeat': 2}, {'time': 10, 'repeat': 2}]");
    assert_ok(stage_try(&on, (assay_player_desc){.text = text, .start_time = 1}), &on.error);
    const double times[] = {1, 1.25, 10, 10.25, 10.5};
    for (size_t i = 0; i < ASSAY_COUNT(times); i++) {
        stage_step(&on);
        assert_true(on.frame->time == times[i]);
    }
    stage_close(&on);
}

static void a_pixel_is_traced_to_its_node(void **state) {
    (void)state;
    stage on;
    stage_open(
        &on,
        "'root': {'type': 'container', 'children': [{'type': 'sprite', 'id': 'a', 'scale': 4},"
        "{'type': 'retained', 'id': 'g', 'children': [{'type': 'sprite',"
        "'grid': {'count': [3, 1], 'step': 1}}]}]}",
        NULL);
    stage_step(&on);
    const char *id;
    assert_ok(assay_player_pick(on.player, 2, 0, &id), &on.error);
    assert_string_equal(id, "g/2");
    assert_ok(assay_player_pick(on.player, 2, 2, &id), &on.error);
    assert_string_equal(id, "a");
    assert_ok(assay_player_pick(on.player, 9, 9, &id), &on.error);
    assert_null(id);
    stage_close(&on);
}

static void a_frame_costs_the_same_whether_or_not_the_last_was_read(void **state) {
    (void)state;
    stage read, unread;
    const assay_player_desc desc = {TEST_SOURCE_DIR "/golden/scenes/effects/mask-node.json"};
    assert_ok(stage_try(&read, desc), &read.error);
    assert_ok(stage_try(&unread, desc), &unread.error);
    for (int frame = 0; frame < 6; frame++) {
        stage_step(&read);
        stage_step(&unread);
        stage_pixel(&read, 0, 0);
        for (uint32_t i = 0; i < read.frame->counter_count; i++) {
            if (read.frame->counters[i].value != unread.frame->counters[i].value)
                fail_msg("%s differs in frame %d", read.frame->counters[i].name, frame);
        }
    }
    stage_close(&read);
    stage_close(&unread);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_places_names_and_varies_its_cells),
        cmocka_unit_test(a_cell_is_masked_by_its_own_mask),
        cmocka_unit_test(patterns_have_their_documented_texels),
        cmocka_unit_test(set_changes_only_the_keys_that_it_names_and_null_is_the_default),
        cmocka_unit_test(a_blend_on_a_container_blends_its_subtree),
        cmocka_unit_test(textures_are_flipped_resized_replaced_and_made_anew),
        cmocka_unit_test(a_shader_file_may_have_any_line_ends_and_a_byte_order_mark),
        cmocka_unit_test(views_come_change_and_go_and_the_screen_resizes),
        cmocka_unit_test(scatter_moves_exactly_its_share_and_is_seeded),
        cmocka_unit_test(a_backend_without_row_patches_can_be_asked_for),
        cmocka_unit_test(each_unmet_expectation_is_reported_with_its_place),
        cmocka_unit_test(only_the_first_hundred_failures_cost_a_search_for_their_line),
        cmocka_unit_test(the_last_drawn_frame_is_checked_unless_others_ask),
        cmocka_unit_test(the_clock_follows_the_frame_rate_from_the_last_time_given),
        cmocka_unit_test(a_pixel_is_traced_to_its_node),
        cmocka_unit_test(a_frame_costs_the_same_whether_or_not_the_last_was_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

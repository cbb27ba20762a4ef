// Shapes and meshes as they are drawn: coverage, colours, edits and hit tests.
#include "board.h"

#include "assay/mesh_sprite.h"
#include "assay/shape.h"

static void an_edge_on_the_pixel_grid_is_sharp_and_one_off_it_is_shared(void **state) {
    (void)state;
    board_open("", "{'type': 'shape', 'id': 'a', 'rect': [4, 6, 20, 10], 'fill': '#fff'}");
    assert_near(board_ink(), 200, 0);
    assert_int_equal(stage_pixel(&board, 4, 6), 0xffffffff);
    assert_int_equal(stage_pixel(&board, 23, 15), 0xffffffff);
    board_edit("{'set': {'a': {'position': [0.25, 0]}}}");
    assert_near(board_pixels()[10][4].r, 0.75 * 255, 1);
    assert_near(board_pixels()[10][24].r, 0.25 * 255, 1);
    board_edit("{'set': {'a': {'aliased': true}}}");
    assert_int_equal(stage_pixel(&board, 4, 10), 0xffffffff);
    stage_close(&board);
}

static void a_disc_is_smooth_at_the_resolution_that_it_is_made_for(void **state) {
    (void)state;
    board_open("", "{'type': 'shape', 'rect': [-3, -3, 6, 6], 'radius': 3, 'fill': '#fff',"
                   " 'position': 32, 'scale': 8, 'resolution': 8, 'rotation': 17}");
    const assay_color(*pixels)[BOARD_SIZE] = board_pixels();
    for (int y = 0; y < BOARD_SIZE; y++) {
        for (int x = 0; x < BOARD_SIZE; x++) {
            const double inside = 24.5 - hypot(x - 31.5, y - 31.5);
            assert_near(pixels[y][x].r / 255.0, ASSAY_CLAMP(inside, 0, 1), 0.06);
        }
    }
    stage_close(&board);
}

static void a_hairline_keeps_its_weight(void **state) {
    (void)state;
    board_open("",
               "{'type': 'shape', 'path': 'M-9 3L91 43', 'stroke': '#fff', 'stroke_width': 0.25}");
    assert_near(board_ink(), 0.25 * hypot(64, 0.4 * 64), 0.2);
    stage_close(&board);
}

static void a_translucent_stroke_covers_its_own_crossings_once_at_any_angle(void **state) {
    (void)state;
    board_open(
        "",
        "{'type': 'shape', 'id': 'a', 'position': 32.2, 'stroke': '#ffffff80', 'stroke_width': 120,"
        " 'join': 'round', 'cap': 'round', 'path': 'M-9 9C30-20-30-20 9 9L0-9'}");
    for (int turn = 0; turn < 360; turn += 17) {
        board_edit(test_format("{'set': {'a': {'rotation': %d}}}", turn));
        assert_near(board_ink(), 64 * 64 * 128 / 255.0, 1e-6);
    }
    stage_close(&board);
}

static double spread(double t, assay_spread mode) {
    return mode == ASSAY_SPREAD_PAD      ? ASSAY_CLAMP(t, 0, 1)
           : mode == ASSAY_SPREAD_REPEAT ? t - floor(t)
                                         : fabs(t - 2 * floor(t / 2 + 0.5));
}

/// Red until 0.2, to half-transparent green at 0.6, and blue from there.
static void assert_gradient(assay_color pixel, double t) {
    const double share = ASSAY_CLAMP((t - 0.2) / 0.4, 0, 1);
    if (fabs(t - 0.6) < 1e-3 || fabs(t - 0.5) > 0.499)
        return;
    assert_near(pixel.r, t < 0.6 ? 255 * (1 - share) : 0, 1);
    assert_near(pixel.g, t < 0.6 ? 128 * share : 0, 1);
    assert_int_equal(pixel.b, t < 0.6 ? 0 : 255);
}

static void gradients_follow_their_formulas(void **state) {
    (void)state;
    static const char *const spreads[] = {"pad", "repeat", "reflect"};
    board_open("", "{'type': 'shape', 'id': 'a', 'rect': [0, 0, 64, 64]}");
    for (int i = 0; i < 6; i++) {
        const bool radial = i >= 3;
        board_edit(
            test_format("{'set': {'a': {'fill_gradient': {'from': [20, 24], %s, 'spread': '%s', "
                        "'stops': [{'at': 0.2, 'color': '#f00'},"
                        " {'at': 0.6, 'color': '#00ff0080'}, {'at': 0.6, 'color': '#00f'}]}}}}",
                        radial ? "'radius': [30, 15]" : "'to': [44, 31]", spreads[i % 3]));
        const assay_color(*pixels)[BOARD_SIZE] = board_pixels();
        for (int y = 0; y < BOARD_SIZE; y++) {
            for (int x = 0; x < BOARD_SIZE; x++) {
                const double u = x + 0.5 - 20, v = y + 0.5 - 24;
                assert_gradient(
                    pixels[y][x],
                    spread(radial ? hypot(u / 30, v / 15) : (24 * u + 7 * v) / 625, i % 3));
            }
        }
    }
    stage_close(&board);
}

static void a_copy_owns_its_data_and_follows_edits_in_place(void **state) {
    (void)state;
    board_open("", "");
    char path[] = "M0 0H8V8H0Z";
    assay_gradient_stop stop = {0, {255, 0, 0, 255}};
    const assay_shape shape = {
        {&assay_shape_class}, .path = path, .fill.gradient = {&stop, 1, .to.x = 1}};
    assay_node node;
    must(assay_node_create(
        board.scene, &(assay_node_desc){"a", stage_node(&board, "root"), &shape.drawable}, &node));
    path[5] = '1';
    stop.color.r = 0;
    stage_step(&board);
    assert_near(board_ink(), 64, 0);

    ((assay_shape *)assay_node_edit_drawable(board.scene, node))->path = path;
    stage_step(&board);
    assert_near(board_ink(), 8, 0);
    ((assay_shape *)assay_node_edit_drawable(board.scene, node))->path = "M0 0 Q";
    must_fail(assay_player_step(board.player, NULL), ASSAY_ERROR_FORMAT, "character 7 of the path");
    stage_close(&board);
}

static const char *hit_at(float x, float y) {
    assay_node hit;
    must(assay_node_hit_test(board.scene, stage_node(&board, "root"), (assay_vec2){x, y}, &hit));
    return hit.id ? assay_node_name(board.scene, hit) : "";
}

static void a_hit_test_goes_by_the_triangles(void **state) {
    (void)state;
    const char *corners =
        "'vertices': [{'position': [0, 0]}, {'position': [9, 0]}, {'position': [0, 9]}]";
    board_open("", test_format("{'type': 'shape', 'id': 'ring', 'rect': [0, 0, 30, 30], 'path': "
                               "'M9 9v9h9v-9', 'fill': '#fff'},"
                               "{'type': 'mesh', 'id': 'mesh', 'position': [40, 0], %s},"
                               "{'type': 'triangles', 'id': 'triangles', 'position': [0, 40], %s}",
                               corners, corners));
    assert_string_equal(hit_at(5, 5), "ring");
    assert_string_equal(hit_at(14, 14), "");
    assert_string_equal(hit_at(42, 2), "mesh");
    assert_string_equal(hit_at(47, 7), "");
    assert_string_equal(hit_at(2, 42), "triangles");
    assert_string_equal(hit_at(7, 47), "");
    stage_close(&board);
}

static void vertex_colours_are_interpolated_premultiplied(void **state) {
    (void)state;
    board_open(
        "",
        "{'type': 'mesh', 'vertices': [{'position': [0, 0], 'color': '#f00'},"
        " {'position': [128, 0], 'color': '#0f0'}, {'position': [0, 128], 'color': '#0000ff80'}]}");
    const assay_color(*pixels)[BOARD_SIZE] = board_pixels();
    for (int y = 0; y < BOARD_SIZE; y++) {
        for (int x = 0; x < BOARD_SIZE; x++) {
            assert_near(pixels[y][x].r, 255 * (127 - x - y) / 128.0, 1);
            assert_near(pixels[y][x].g, 255 * (x + 0.5) / 128, 1);
            assert_near(pixels[y][x].b, y + 0.5, 1);
        }
    }
    stage_close(&board);
}

static void nodes_of_one_mesh_are_one_draw_and_follow_its_changes(void **state) {
    (void)state;
    board_open("", "");
    assay_resources *resources =
        assay_application_resources(assay_player_application(board.player));
    const assay_color white = {255, 255, 255, 255};
    assay_vertex corners[] = {
        {{0, 0}, {0}, white}, {{2, 0}, {0}, white}, {{0, 2}, {0}, white}, {{2, 2}, {0}, white}};
    const assay_mesh_desc desc =
        assay_mesh_sprite_desc(corners, 4, (const uint32_t[]){0, 1, 2, 2, 1, 3}, 6);
    assay_mesh_sprite sprite = {{&assay_mesh_sprite_class}};
    must(assay_mesh_create(resources, &desc, &sprite.mesh));
    for (int i = 0; i < 10; i++) {
        assay_node node;
        const assay_node_desc made = {
            NULL, stage_node(&board, "root"), &sprite.drawable, {4 * (float)i, 0}};
        must(assay_node_create(board.scene, &made, &node));
    }
    for (int frame = 0; frame < 3; frame++)
        stage_step(&board);
    assert_int_equal(board_counter("draw_calls"), 1);
    assert_near(board_ink(), 10 * 4, 0);
    corners[2].position.y = corners[3].position.y = 30;
    must(assay_mesh_replace(resources, sprite.mesh, &desc));
    stage_step(&board);
    assert_near(board_ink(), 10 * 60, 0);
    assay_bounds bounds;
    must(assay_node_bounds(board.scene, stage_node(&board, "root"), &bounds));
    assert_near(bounds.max_y, 30, 0);
    assay_mesh_destroy(resources, sprite.mesh);
    must_fail(assay_player_step(board.player, NULL), ASSAY_ERROR_HANDLE, "mesh");
    stage_close(&board);
}

static void mistakes_are_refused_with_their_place(void **state) {
    (void)state;
    board_refuses("{'type': 'shape', 'path': 'M0 0 L5'}",
                  "scene.json:2:", "character 8 of the path");
    board_refuses("{'type': 'shape', 'stroke_gradient': {'to': 1, 'stops': [{'at': 1, 'color': "
                  "'#fff'}, {'color': '#000'}]}}",
                  "scene.json:2:", "the stroke: stop 1 is at 0, but stops must rise");
    board_refuses("{'type': 'shape', 'fill_gradient': {'stops': {'color': '#fff'}}}", "the fill",
                  "`from` and `to` apart");
    board_refuses("{'type': 'mesh', 'vertices': {'position': 0}, 'indices': [0, 0, 1]}",
                  "indices[2]", "only 1 vertices");
    board_refuses("{'type': 'triangles', 'vertices': {'position': 0}}",
                  "scene.json:2:", "no whole triangles");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edge_on_the_pixel_grid_is_sharp_and_one_off_it_is_shared),
        cmocka_unit_test(a_disc_is_smooth_at_the_resolution_that_it_is_made_for),
        cmocka_unit_test(a_hairline_keeps_its_weight),
        cmocka_unit_test(a_translucent_stroke_covers_its_own_crossings_once_at_any_angle),
        cmocka_unit_test(gradients_follow_their_formulas),
        cmocka_unit_test(a_copy_owns_its_data_and_follows_edits_in_place),
        cmocka_unit_test(a_hit_test_goes_by_the_triangles),
        cmocka_unit_test(vertex_colours_are_interpolated_premultiplied),
        cmocka_unit_test(nodes_of_one_mesh_are_one_draw_and_follow_its_changes),
        cmocka_unit_test(mistakes_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// The canvas: against a scene, against the areas of its shapes, and from scene files.
#include "assay/canvas.h"

#include "assay/scene_view.h"
#include "render/common.h"

#include <math.h>

static const assay_canvas_paint red_fill = {.fill = {255, 0, 0, 255}};

static test_engine *open_engine(assay_canvas **canvas) {
    test_engine *engine = test_engine_open(
        &(test_engine_desc){.bindings = &assay_triangles_binding, .binding_count = 1});
    OK(assay_canvas_create(engine->resources, canvas));
    return engine;
}

static void close_engine(test_engine *engine, assay_canvas *canvas) {
    assay_canvas_destroy(canvas);
    test_engine_close(engine);
}

/// Draws the canvas on black and clears it.
static const assay_backend_counters *present(test_engine *engine, assay_canvas *canvas) {
    OK(assay_canvas_extract(canvas, begin(engine)));
    assay_canvas_clear(canvas);
    return test_engine_render(engine);
}

static double area_of(const test_engine *engine, uint32_t rgba) {
    double count = 0;
    for (uint32_t i = 0; i < 64 * 64; i++)
        count += test_engine_pixel(engine, i % 64, i / 64) == rgba;
    return count;
}

static void a_canvas_and_a_scene_of_one_picture_give_the_same_bits_with_no_gl_before(void **state) {
    (void)state;
    assay_canvas *canvas;
    test_engine *engine = open_engine(&canvas);
    assay_scene *scene;
    OK(assay_scene_create(&(assay_scene_desc){engine->backend}, &scene));
    assay_frame_reset(engine->frame);
    const fakegl_counters mark = fakegl_driver_counters(engine->driver);

    assay_sprite sprite = {{&assay_sprite_class}, .anchor = {0.5f, 0.25f}};
    const assay_color texels[] = {test_color(RED), test_color(0x00ff0080), test_color(BLUE),
                                  test_color(WHITE)};
    OK(assay_texture_create(engine->resources, &(assay_texture_desc){"", 2, 2, .pixels = texels},
                            &sprite.texture));
    assay_node root, node;
    OK(assay_node_create(scene, &(assay_node_desc){.position = {30.25f, 3}}, &root));
    OK(assay_node_set_rotation(scene, root, 35));
    assay_canvas_transform(canvas,
                           assay_affine_compose((assay_vec2){30.25f, 3}, 35, (assay_vec2){1, 1}));
    for (int i = 0; i < 12; i++) {
        const assay_vec2 position = {2.7f * (float)i, 3.1f * (float)i}, scale = {9.3f, 4.1f};
        const assay_color tint = {255, (uint8_t)(20 * i), 200, 180};
        sprite.drawable.blend = i == 5 ? ASSAY_BLEND_OVERLAY : (assay_blend)(i % 2);
        OK(assay_node_create(scene, &(assay_node_desc){NULL, root, &sprite.drawable, position},
                             &node));
        OK(assay_node_set_scale(scene, node, scale));
        OK(assay_node_set_rotation(scene, node, 17 * (float)i));
        OK(assay_node_set_tint(scene, node, tint));
        OK(assay_canvas_save(canvas));
        assay_canvas_transform(canvas, assay_affine_compose(position, 17 * (float)i, scale));
        assay_canvas_current(canvas)->placement.tint = tint;
        OK(assay_canvas_draw(canvas, &sprite.drawable));
        OK(assay_canvas_restore(canvas));
    }
    const assay_scene_view view = {.root = root, .clear = true, .clear_color = test_color(BLACK)};
    OK(assay_scene_extract(scene, &view, engine->frame, NULL));
    assay_frame *second;
    assay_draw_list *list;
    OK(assay_frame_create(engine->backend, &second));
    OK(assay_frame_add_view(second, &(assay_view_desc){0}, &list));
    OK(assay_canvas_extract(canvas, list));
    assert_int_equal(counted_since(engine, &mark).calls, 0);
    assay_frame_destroy(second);

    test_engine_render(engine);
    const assay_color *from_scene = test_engine_snapshot(engine);
    assert_int_equal(present(engine, canvas)->submitted_nodes, 12);
    assert_true(area_of(engine, BLACK) < 64 * 64 - 500);
    assert_int_equal(test_engine_differences(engine, from_scene, 0), 0);
    assay_scene_destroy(scene);
    close_engine(engine, canvas);
}

static void shapes_cover_their_areas(void **state) {
    (void)state;
    assay_canvas *canvas;
    test_engine *engine = open_engine(&canvas);
    OK(assay_canvas_rect(canvas, (assay_rect){50, 40, -40, -30}, 0, &red_fill));
    present(engine, canvas);
    assert_int_equal(area_of(engine, RED), 40 * 30);

    // Chords lie within a quarter of a pixel of their arcs.
    OK(assay_canvas_rect(canvas, (assay_rect){5, 5, 50, 40}, 15, &red_fill));
    present(engine, canvas);
    assert_true(fabs(area_of(engine, RED) - (50 * 40 - (4 - ASSAY_PI) * 225)) <
                2 * ASSAY_PI * 15 / 4);
    assay_canvas_transform(canvas, (assay_affine){10, 0, 0, 10, 32, 32});
    OK(assay_canvas_ellipse(canvas, (assay_vec2){0}, (assay_vec2){3, 2}, &red_fill));
    present(engine, canvas);
    assert_true(fabs(area_of(engine, RED) - ASSAY_PI * 30 * 20) < 2 * ASSAY_PI * 25 / 4);

    const assay_vec2 ell[] = {{10, 10}, {20, 10}, {20, 40}, {50, 40}, {50, 50}, {10, 50}};
    OK(assay_canvas_polygon(canvas, ell, 6, &red_fill));
    present(engine, canvas);
    assert_int_equal(area_of(engine, RED), 10 * 40 + 30 * 10);
    const assay_vec2 star[] = {{32, 2}, {50, 56}, {3, 22}, {61, 22}, {14, 56}};
    OK(assay_canvas_polygon(canvas, star, 5, &red_fill));
    present(engine, canvas);
    assert_pixel(engine, 32, 15, RED);
    assert_pixel(engine, 32, 32, BLACK);
    close_engine(engine, canvas);
}

static void a_translucent_stroke_is_mitred_and_covers_no_pixel_twice(void **state) {
    (void)state;
    assay_canvas *canvas;
    test_engine *engine = open_engine(&canvas);
    const assay_canvas_paint paint = {.stroke = {255, 255, 255, 128}, .stroke_width = 4};
    OK(assay_canvas_rect(canvas, (assay_rect){10, 10, 30, 20}, 0, &paint));
    OK(assay_canvas_line(canvas, (assay_vec2[]){{10, 50}, {50, 50}, {50, 50}, {50, 20}}, 4,
                         &paint));
    OK(assay_canvas_line(canvas, (assay_vec2[]){{1, 1}}, 1, &paint));
    assert_int_equal(present(engine, canvas)->batches, 1);
    assert_int_equal(area_of(engine, 0x808080ff), (34 * 24 - 26 * 16) + (40 + 30) * 4);
    close_engine(engine, canvas);
}

static void instances_and_long_geometry_each_take_one_batch(void **state) {
    (void)state;
    assay_canvas *canvas;
    test_engine *engine = open_engine(&canvas);
    assay_placement placements[64];
    for (int i = 0; i < 64; i++)
        placements[i] = assay_placement_at((float)i, 0);
    assay_canvas_transform(canvas, (assay_affine){1, 0, 0, 1, 0, 63});
    OK(assay_canvas_draw_instances(canvas, &(assay_sprite){{&assay_sprite_class}}.drawable,
                                   placements, 64));
    assay_canvas_current(canvas)->placement = assay_placement_at(0, 0);
    // 6 vertices each: more in all than a 16-bit index reaches.
    for (uint32_t i = 0; i < 3 * 64 * 63; i++) {
        const uint32_t x = i % 64, y = i / 64 % 63;
        OK(assay_canvas_rect(canvas, (assay_rect){(float)x, (float)y, 1, 1}, 0,
                             &(assay_canvas_paint){test_color(i < 2 * 64 * 63 ? RED : GREEN)}));
    }
    const assay_backend_counters *counters = present(engine, canvas);
    assert_int_equal(counters->batches, 2);
    assert_true(counters->instances > 65536);
    assert_int_equal(area_of(engine, WHITE), 64);
    assert_int_equal(area_of(engine, GREEN), 64 * 63);
    close_engine(engine, canvas);
}

static void restore_ends_clips_and_layers_and_steady_frames_allocate_nothing(void **state) {
    (void)state;
    assay_canvas *canvas;
    test_engine *engine = open_engine(&canvas);
    for (int frame = 0; frame < 3; frame++) {
        const uint64_t allocations = test_allocation_count();
        OK(assay_canvas_save(canvas));
        assay_canvas_transform(canvas, (assay_affine){1, 0, 0, 1, 10, 10});
        OK(assay_canvas_clip(canvas, &(assay_clip){.rect = {0, 0, 5, 5}}));
        OK(assay_canvas_layer(canvas,
                              &(assay_layer){.bounds = {0, 0, 9, 9}, .transparency = 0.8f}));
        OK(assay_canvas_rect(canvas, (assay_rect){0, 0, 9, 9}, 0, &red_fill));
        OK(assay_canvas_restore(canvas));
        OK(assay_canvas_clip(canvas, &(assay_clip){.rect = {0, 0, 1, 64}}));
        OK(assay_canvas_sprite(canvas, (assay_texture){0}, (assay_rect){0, 0, 3, 3},
                               (assay_vec2){0, 1}));
        present(engine, canvas);
        assert_int_equal(area_of(engine, 0x330000ff), 25);
        assert_int_equal(area_of(engine, WHITE), 3);
        assert_true(frame < 2 || test_allocation_count() == allocations);
    }
    FAILS(assay_canvas_restore(canvas), ASSAY_ERROR_STATE, "no state has been saved");
    OK(assay_canvas_triangles(canvas, (assay_texture){0}, (assay_vertex[3]){0}, 3,
                              (uint32_t[]){0, 1, 7}, 3));
    FAILS(assay_canvas_extract(canvas, begin(engine)), ASSAY_ERROR_ARGUMENT, "index 2 is 7");
    close_engine(engine, canvas);
}

static test_result render_file(const char *name, const char *body) {
    const char *text = test_format("{\"version\": 1, \"size\": [32, 32], \"textures\": {\"t\": "
                                   "{\"pattern\": \"checker\", \"size\": [8, 8], "
                                   "\"colors\": [\"#fff\", \"#f00\"]}}, %s}",
                                   body);
    return test_run(TEST_ASSAY, "render", test_write("scene.json", text), "-o", test_path(name));
}

static void a_scene_file_draws_the_same_with_steps_as_with_nodes(void **state) {
    (void)state;
    const char *sprite =
        "{\"type\": \"sprite\", \"texture\": \"t\", \"position\": [15.5, 9], "
        "\"anchor\": 0.5, \"scale\": 1.7, \"rotation\": 20, \"tint\": \"#80c0ffc0\"}";
    assert_exit(render_file("nodes.png", test_format("\"root\": %s", sprite)), 0);
    assert_exit(render_file("steps.png", test_format("\"view\": {\"canvas\": [%s]}", sprite)), 0);
    assert_exit(render_file("empty.png", "\"view\": {\"canvas\": []}"), 0);
    assert_exit(test_run(TEST_ASSAY, "diff", test_path("nodes.png"), test_path("steps.png")), 0);
    assert_exit(test_run(TEST_ASSAY, "diff", test_path("nodes.png"), test_path("empty.png")), 1);

    test_result result =
        render_file("bad.png", "\"view\": {\"canvas\": [{\"type\": \"restore\"}]}");
    assert_exit(result, 2);
    assert_contains(result.err, "canvas[0]: nothing has been saved");
    result = render_file("bad.png", "\"view\": {\"canvas\": [{\"type\": \"triangles\", "
                                    "\"vertices\": [], \"indices\": [0, 0, 0]}]}");
    assert_exit(result, 2);
    assert_contains(result.err, "indices[0]: there are only 0 vertices");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_canvas_and_a_scene_of_one_picture_give_the_same_bits_with_no_gl_before),
        cmocka_unit_test(shapes_cover_their_areas),
        cmocka_unit_test(a_translucent_stroke_is_mitred_and_covers_no_pixel_twice),
        cmocka_unit_test(instances_and_long_geometry_each_take_one_batch),
        cmocka_unit_test(restore_ends_clips_and_layers_and_steady_frames_allocate_nothing),
        cmocka_unit_test(a_scene_file_draws_the_same_with_steps_as_with_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

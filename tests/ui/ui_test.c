// The UI plugin and its overlay.
#include "assay/ui.h"

#include "assay/scene_view.h"
#include "golden/assert.h"
#include "render/common.h"

/// A toolkit that shows one texture in a 20x20 box, and counts the calls that it gets.
typedef struct toolkit {
    assay_texture texture;
    assay_pixel_rect clip;
    uint32_t base_vertex;
    int begun, ended, cancelled;
} toolkit;

static void begin_toolkit(void *user) {
    toolkit *self = user;
    assert_int_equal(self->begun++, self->ended + self->cancelled);
}

static assay_status end_toolkit(void *user, assay_ui *ui) {
    toolkit *self = user;
    self->ended++;
    const assay_color white = test_color(WHITE);
    const assay_ui_vertex vertices[] = {{{0}},
                                        {{10, 5}, {0, 0}, white},
                                        {{30, 5}, {1, 0}, white},
                                        {{10, 25}, {0, 1}, white},
                                        {{30, 25}, {1, 1}, white}};
    const assay_ui_command command = {self->clip, self->texture, 1, 6, self->base_vertex};
    return assay_ui_add_list(
        ui, &(assay_ui_list){vertices, 5, (uint16_t[]){9, 0, 1, 2, 2, 1, 3}, 7, &command, 1});
}

static void cancel_toolkit(void *user) {
    ((toolkit *)user)->cancelled++;
}

static assay_ui *open_ui(test_engine *engine, toolkit *kit) {
    *kit = (toolkit){quadrants(engine), {0, 0, 64, 64}, 1};
    assay_ui *ui;
    OK(assay_ui_create(
        &(assay_ui_desc){engine->backend, kit, begin_toolkit, end_toolkit, cancel_toolkit}, &ui));
    return ui;
}

static void lists_are_drawn_once_over_the_frame_inside_their_clips(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    toolkit kit;
    assay_ui *ui = open_ui(engine, &kit);
    kit.clip = (assay_pixel_rect){12, 6, 100, 12};
    assay_ui_begin_frame(ui);
    fill(begin(engine), 0, 0, 64, 64, 0x404040ff);
    test_engine_render(engine);
    assert_pixel(engine, 12, 6, RED);
    assert_pixel(engine, 29, 17, WHITE);
    assert_pixel(engine, 11, 6, 0x404040ff);
    assert_pixel(engine, 29, 18, 0x404040ff);
    assert_next_frame_is_right(engine);
    assert_pixel(engine, 12, 6, BLACK);
    assay_ui_destroy(ui);
    test_engine_close(engine);
}

static void only_the_targets_that_are_shown_are_sampled(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    toolkit kit;
    assay_ui *ui = open_ui(engine, &kit);
    const assay_target hidden = target_of(engine, "hidden", 2),
                       shown = target_of(engine, "shown", 2);
    begin(engine);
    view_of(engine, "a", hidden);
    OK(show(view_of(engine, "b", shown), kit.texture, 0, 0, 1));
    kit.texture = assay_target_texture(engine->resources, shown);
    assay_ui_begin_frame(ui);
    test_engine_render(engine);
    assert_pixel(engine, 10, 5, RED);
    assert_pixel(engine, 10, 24, BLUE);
    const char *dot = assay_backend_graph_dot(engine->backend);
    assert_contains(dot, "r2 [label=\"shown");
    assert_contains(dot, "label=\"4. ui\"];\n  r2 -> p3;\n  p3 -> r0;");
    assay_ui_destroy(ui);
    test_engine_close(engine);
}

static void every_frame_of_the_toolkit_is_closed_exactly_once(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    toolkit kit;
    assay_ui *ui = open_ui(engine, &kit);
    assay_ui_begin_frame(ui);
    begin(engine);
    fakegl_driver_set_faults(engine->driver, &(fakegl_faults){.fail_acquires = 1});
    OK(assay_backend_render(engine->backend, engine->frame));
    assert_int_equal(kit.cancelled, 1);

    kit.base_vertex = 2;
    assay_ui_begin_frame(ui);
    FAILS(assay_backend_render(engine->backend, engine->frame), ASSAY_ERROR_ARGUMENT,
          "feature \"ui\": UI command 0: index 6 is past the list's 5 vertices");
    assert_next_frame_is_right(engine);
    assay_ui_begin_frame(ui);
    assay_ui_destroy(ui);
    assert_int_equal(kit.ended, 1);
    assert_int_equal(kit.cancelled, 2);
    test_engine_close(engine);
}

static void the_overlay_shows_tiers_reasons_and_counters(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(&(test_engine_desc){320, 136});
    assay_ui *ui;
    assay_scene *scene;
    OK(assay_ui_create(&(assay_ui_desc){engine->backend}, &ui));
    OK(assay_scene_create(&(assay_scene_desc){engine->backend}, &scene));
    const assay_sprite sprite = {{&assay_sprite_class}, .frame = {0, 0, 40, 40}};
    assay_node world, field, hero;
    OK(assay_node_create(scene, &(assay_node_desc){"world"}, &world));
    OK(assay_node_create(scene, &(assay_node_desc){"field", world, .retained = true}, &field));
    OK(assay_node_create(scene, &(assay_node_desc){"hero", field, &sprite.drawable}, &hero));
    for (int frame = 0; frame < 4; frame++) {
        OK(assay_node_set_position(scene, hero, (assay_vec2){frame < 3 ? 0 : 270, 70}));
        assay_frame_reset(engine->frame);
        const assay_scene_view view = {
            .root = world, .clear = true, .clear_color = test_color(0x405060ff)};
        OK(assay_scene_extract(scene, &view, engine->frame, NULL));
        assay_ui_set_gpu_work(ui, 12345);
        OK(assay_ui_add_overlay(ui, scene, 4, 4));
        test_engine_render(engine);
    }
    assert_golden(TEST_SOURCE_DIR "/tests/ui/overlay.png",
                  (&(assay_image){320, 136, &engine->pixels->r}));
    assay_scene_destroy(scene);
    assay_ui_destroy(ui);
    test_engine_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_are_drawn_once_over_the_frame_inside_their_clips),
        cmocka_unit_test(only_the_targets_that_are_shown_are_sampled),
        cmocka_unit_test(every_frame_of_the_toolkit_is_closed_exactly_once),
        cmocka_unit_test(the_overlay_shows_tiers_reasons_and_counters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

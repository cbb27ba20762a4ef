// Picking by user data.
#include "common.h"

enum {
    MISS = 0
};

static uint32_t picked(test_engine *engine, assay_draw_list *view, int32_t x, int32_t y) {
    assay_pick pick;
    OK(assay_backend_pick(engine->backend, view, x, y, &pick));
    assert_int_equal(pick.hit, pick.user_data != MISS);
    return pick.user_data;
}

static void put(test_engine *engine, assay_draw_list *list, assay_texture texture, float x, float y,
                float scale, uint32_t user_data) {
    const assay_sprite sprite = sprite_of(texture);
    assay_placement placement = placed(x, y, scale);
    placement.user_data = user_data;
    OK(assay_list_draw(list, &sprite.drawable, &placement));
}

static void the_topmost_node_that_leaves_alpha_is_picked_live_or_replayed(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_color holed[] = {test_color(RED), test_color(CLEAR), test_color(RED),
                                 test_color(RED)};
    const assay_texture ring = test_engine_texture(engine, 2, 2, holed), white = {0};
    assay_draw_list *view = begin(engine), *recording;
    const assay_view_desc desc = {
        .viewport = {10, 20, 50, 40}, .clear = true, .clear_color = test_color(BLUE)};
    OK(assay_frame_add_view(engine->frame, &desc, &view));
    assay_bundle bundle;
    const char *poison;
    OK(assay_bundle_create(engine->backend, "grid", &bundle));
    OK(assay_bundle_begin(view, bundle, &recording));
    for (uint32_t i = 0; i < 400; i++) {
        const uint32_t column = i % 20, row = i / 20;
        put(engine, recording, white, (float)column, (float)row, 1, 1000 + i);
    }
    OK(assay_bundle_end(recording, &poison));
    put(engine, view, white, 0, 0, 30, 1);
    OK(assay_list_replay(view, bundle, assay_bundle_generation(engine->backend, bundle),
                         &(assay_affine){1, 0, 0, 1, 5, 5}));
    put(engine, view, ring, 10, 10, 4, 2);
    test_engine_render(engine);
    const assay_color *frame = test_engine_snapshot(engine);

    assert_int_equal(picked(engine, view, 10 + 1, 20 + 1), 1);
    assert_int_equal(picked(engine, view, 10 + 11, 20 + 11), 2);
    assert_int_equal(picked(engine, view, 10 + 15, 20 + 11),
                     1000 + 6 * 20 + 10); // through the hole
    assert_int_equal(picked(engine, view, 10 + 24, 20 + 24), 1399);
    assert_int_equal(picked(engine, view, 10 + 30, 20 + 1), MISS);
    assert_int_equal(picked(engine, view, 9, 21), MISS);
    assert_int_equal(test_engine_render(engine)->batches, 3);
    assert_int_equal(test_engine_differences(engine, frame, 0), 0);
    test_engine_close(engine);
}

static void clips_and_masks_hide_a_node_from_picking_and_filters_do_not_grow_it(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_texture white = {0};
    const assay_vec2 wedge[] = {{0, 0}, {40, 0}, {0, 40}};
    assay_draw_list *view = begin(engine);
    put(engine, view, white, 0, 0, 64, 1);
    OK(assay_list_push_clip(view, &(assay_clip){.points = wedge, .point_count = 3}));
    put(engine, view, white, 0, 0, 64, 2);
    OK(assay_list_pop(view));
    OK(assay_list_push_layer(
        view, &(assay_layer){"", {40, 40, 60, 60}, false, &(assay_filter){.sigma = 2}, 1}));
    put(engine, view, white, 40, 40, 20, 3);
    OK(assay_list_begin_mask(view));
    put(engine, view, white, 30, 30, 20, 4);
    OK(assay_list_pop(view));
    test_engine_render(engine);
    assert_int_equal(picked(engine, view, 10, 10), 2);
    assert_int_equal(picked(engine, view, 25, 25), 1);
    assert_int_equal(picked(engine, view, 45, 45), 3);
    assert_int_equal(picked(engine, view, 55, 45), 1);
    assert_int_equal(picked(engine, view, 39, 45), 1);
    test_engine_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_topmost_node_that_leaves_alpha_is_picked_live_or_replayed),
        cmocka_unit_test(clips_and_masks_hide_a_node_from_picking_and_filters_do_not_grow_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

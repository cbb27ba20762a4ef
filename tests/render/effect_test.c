// Clips, masks and filters, each against a computation of its own.
#include "common.h"

#include <math.h>

static const assay_bounds everything = {0, 0, 64, 64};

static void push_filters(test_engine *engine, assay_draw_list *list, assay_bounds bounds,
                         const assay_filter *filters, uint32_t count) {
    OK(assay_list_push_layer(list, &(assay_layer){"fx", bounds, false, filters, count}));
}

static size_t count_pixels(const test_engine *engine, uint32_t rgba) {
    size_t count = 0;
    for (uint32_t i = 0; i < engine->width * engine->height; i++)
        count += test_engine_pixel(engine, i % engine->width, i / engine->width) == rgba;
    return count;
}

static void upright_clips_nest_by_scissor_and_keep_pixel_centres(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    assay_draw_list *list = begin(engine);
    OK(assay_list_push_clip(list, &(assay_clip){.rect = {9.6f, 10.4f, 20, 20}}));
    OK(assay_list_push_clip(list, &(assay_clip){{2, 0, 0, 2, 20, 0}, {0, 0, 20, 10}}));
    fill(list, 0, 0, 64, 64, RED);
    OK(assay_list_pop(list));
    fill(list, 0, 25, 64, 64, GREEN);
    OK(assay_list_pop(list));
    fill(list, 0, 0, 1, 1, BLUE);
    const fakegl_counters mark = fakegl_driver_counters(engine->driver);
    test_engine_render(engine);
    assert_int_equal(counted_since(engine, &mark).draw_calls, 3);
    assert_int_equal(count_pixels(engine, RED), 10 * 10);
    assert_int_equal(count_pixels(engine, GREEN), 20 * 5);
    assert_pixel(engine, 20, 10, RED);
    assert_pixel(engine, 10, 29, GREEN);
    assert_pixel(engine, 0, 0, BLUE);
    test_engine_close(engine);
}

/// Whether a pixel's centre is inside, even-odd; -1 if it is too near an edge to say.
static int inside(const assay_vec2 *points, uint32_t count, uint32_t x, uint32_t y) {
    int crossings = 0;
    for (uint32_t i = 0; i < count; i++) {
        const assay_vec2 a = points[i], b = points[(i + 1) % count];
        if ((a.y > y + 0.5) == (b.y > y + 0.5))
            continue;
        const double at = a.x + (y + 0.5 - a.y) / (b.y - a.y) * (b.x - a.x);
        if (fabs(at - (x + 0.5)) < 0.1)
            return -1;
        crossings += at > x + 0.5;
    }
    return crossings % 2;
}

static void shape_clips_nest_by_stencil_and_survive_a_layer(void **state) {
    (void)state;
    assay_vec2 flower[150], star[5];
    for (int i = 0; i < 150; i++) {
        const double angle = i * 2 * ASSAY_PI / 150, radius = 22 + 7 * sin(5 * angle);
        flower[i] =
            (assay_vec2){(float)(32 + radius * cos(angle)), (float)(32.2 + radius * sin(angle))};
    }
    for (int i = 0; i < 5; i++)
        star[i] = (assay_vec2){(float)(36 + 35 * cos(i * 0.8 * ASSAY_PI + 0.1)),
                               (float)(30 + 35 * sin(i * 0.8 * ASSAY_PI + 0.1))};
    for (int variant = 0; variant < 4; variant++) {
        test_engine *engine = test_engine_open(&(test_engine_desc){.system_driver = variant / 2});
        assay_draw_list *list = begin(engine);
        if (variant % 2)
            push_filters(engine, list, everything, NULL, 0);
        OK(assay_list_push_clip(list, &(assay_clip){.points = flower, .point_count = 150}));
        OK(assay_list_push_clip(list, &(assay_clip){.points = star, .point_count = 5}));
        fill(list, 0, 0, 64, 20, RED);
        push_filters(engine, list, everything, NULL, 0);
        fill(list, 0, 20, 64, 44, RED);
        OK(assay_list_pop(list));
        OK(assay_list_pop(list));
        fill(list, 0, 0, 20, 64, GREEN);
        for (int open = 1 + variant % 2; open > 0; open--)
            OK(assay_list_pop(list));
        test_engine_render(engine);
        for (uint32_t i = 0; i < 64 * 64; i++) {
            const uint32_t x = i % 64, y = i / 64;
            const int outer = inside(flower, 150, x, y), inner = inside(star, 5, x, y);
            if (outer >= 0 && inner >= 0)
                assert_pixel(engine, x, y, !outer ? BLACK : x < 20 ? GREEN : inner ? RED : BLACK);
        }
        assert_true(count_pixels(engine, RED) > 300);
        test_engine_close(engine);
    }
}

static void a_plain_layer_changes_no_pixel_in_any_viewport(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_texture texture = quadrants(engine);
    const assay_color *direct = NULL;
    for (int depth = 0; depth < 3; depth++) {
        assay_draw_list *list = begin(engine);
        const assay_view_desc view = {.viewport = {7, -5, 50, 41},
                                      .world_to_pixels = {2, 0, 0, 2, 3, 1}};
        OK(assay_frame_add_view(engine->frame, &view, &list));
        for (int i = 0; i < depth; i++)
            push_filters(engine, list, (assay_bounds){-4, 1, 20, 25}, NULL, 0);
        OK(show(list, texture, -4, 1, 12));
        for (int i = 0; i < depth; i++)
            OK(assay_list_pop(list));
        test_engine_render(engine);
        if (direct)
            assert_int_equal(test_engine_differences(engine, direct, 0), 0);
        direct = test_engine_snapshot(engine);
    }
    assert_pixel(engine, 7, 0, RED);
    test_engine_close(engine);
}

static void a_layer_fades_as_one_and_shows_as_far_as_its_mask_is_opaque(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    assay_draw_list *list = test_engine_begin(engine, test_color(CLEAR));
    OK(assay_list_push_layer(list, &(assay_layer){.unbounded = true, .transparency = 0.4f}));
    fill(list, 0, 0, 30, 10, GREEN);
    fill(list, 0, 0, 30, 10, RED);
    OK(assay_list_begin_mask(list));
    fill(list, 0, 0, 10, 20, BLACK);
    fill(list, 10, 0, 10, 20, 0xffffff55);
    OK(assay_list_pop(list));
    test_engine_render(engine);
    assert_pixel(engine, 5, 5, 0x99000099);
    assert_pixel(engine, 15, 5, 0x33000033);
    assert_pixel(engine, 25, 5, CLEAR);
    assert_pixel(engine, 5, 15, CLEAR);
    test_engine_close(engine);
}

/// How much of a box from `low` to `high`, blurred, covers the centre of a pixel.
static double blurred(uint32_t pixel, double low, double high, double sigma) {
    return (erf((high - pixel - 0.5) / sigma / sqrt(2)) -
            erf((low - pixel - 0.5) / sigma / sqrt(2))) /
           2;
}

static void a_blur_is_gaussian_and_is_cut_neither_at_its_source_nor_by_the_view(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const float sigmas[] = {2, 5, 21};
    for (size_t i = 0; i < ASSAY_COUNT(sigmas); i++) {
        // The view doubles everything, and the box starts off screen.
        const assay_view_desc view = {.world_to_pixels = {2, 0, 0, 2, 0, 0}};
        assay_draw_list *list = begin(engine);
        OK(assay_frame_add_view(engine->frame, &view, &list));
        push_filters(engine, list, (assay_bounds){-10, 8, 15, 24},
                     &(assay_filter){ASSAY_FILTER_BLUR, sigmas[i] / 2}, 1);
        fill(list, -10, 8, 25, 16, WHITE);
        OK(assay_list_pop(list));
        test_engine_render(engine);
        assay_color expected[64 * 64];
        for (uint32_t p = 0; p < 64 * 64; p++) {
            const uint8_t level = (uint8_t)lround(255 * blurred(p % 64, -20, 30, sigmas[i]) *
                                                  blurred(p / 64, 16, 48, sigmas[i]));
            expected[p] = (assay_color){level, level, level, 255};
        }
        assert_int_equal(test_engine_differences(engine, expected, 2), 0);
    }
    assert_next_frame_is_right(engine);
    test_engine_close(engine);
}

static assay_texture inverting_lut(test_engine *engine) {
    assay_color texels[4][16];
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 16; x++)
            texels[y][x] = (assay_color){(uint8_t)(255 - x % 4 * 85), (uint8_t)(255 - y * 85),
                                         (uint8_t)(255 - x / 4 * 85), 255};
    return test_engine_texture(engine, 16, 4, texels[0]);
}

static void a_chain_applies_its_filters_in_order_to_straight_colours(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(&(test_engine_desc){2, 1});
    // Red takes green, green takes half of blue, and blue becomes 0.2. Then all are inverted.
    const assay_filter chain[] = {
        {ASSAY_FILTER_COLOR_MATRIX,
         .matrix = {0, 1, 0, 0, 0, 0, 0, 0.5f, 0, 0, 0, 0, 0, 0, 0.2f, 0, 0, 0, 1, 0}},
        {ASSAY_FILTER_LUT, .lut = inverting_lut(engine)},
    };
    assay_draw_list *list = test_engine_begin(engine, test_color(CLEAR));
    push_filters(engine, list, everything, chain, 2);
    fill(list, 0, 0, 1, 1, 0x1040c8ff);
    fill(list, 1, 0, 1, 1, 0x1040c880);
    OK(assay_list_pop(list));
    test_engine_render(engine);
    const assay_color expected[] = {{191, 155, 204, 255}, {96, 78, 102, 128}};
    assert_int_equal(test_engine_differences(engine, expected, 1), 0);
    test_engine_close(engine);
}

static void a_shader_filter_reaches_as_far_as_its_padding(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    assay_filter shadow = {ASSAY_FILTER_SHADER};
    const assay_material_desc desc = {
        "shadow",
        NULL,
        "#include <assay/filter.glsl>\nuniform vec2 u_shift;\nvoid main() {\n"
        "  vec4 shadow = vec4(0, 0, 1, 1) * assay_input_at(assay_pixel() - u_shift).a;\n"
        "  vec4 own = assay_input() * (assay_content_uv().y < 0.5 ? vec4(1) : vec4(0, 1, 0, 1));\n"
        "  o_color = own + shadow * (1.0 - own.a); }",
        {{"u_shift", {6, 4}}},
        .padding = 6};
    OK(assay_material_create(engine->resources, &desc, &shadow.material));
    assay_draw_list *list = begin(engine);
    push_filters(engine, list, (assay_bounds){10, 20, 20, 30}, &shadow, 1);
    fill(list, 10, 20, 10, 10, WHITE);
    OK(assay_list_pop(list));
    test_engine_render(engine);
    assert_pixel(engine, 19, 24, WHITE);
    assert_pixel(engine, 19, 25, GREEN);
    assert_pixel(engine, 25, 33, BLUE);
    assert_int_equal(count_pixels(engine, BLUE), 100 - 4 * 6);
    test_engine_close(engine);
}

static void ten_filters_hold_at_most_three_targets_and_steady_frames_create_none(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    assay_filter chain[10];
    for (int i = 0; i < 10; i++)
        chain[i] = i % 2 ? (assay_filter){ASSAY_FILTER_BLUR, 0.5f}
                         : (assay_filter){ASSAY_FILTER_LUT, .lut = inverting_lut(engine)};
    for (int frame = 0; frame < 8; frame++) {
        const fakegl_counters mark = fakegl_driver_counters(engine->driver);
        const uint64_t allocations = test_allocation_count();
        assay_draw_list *list = begin(engine);
        for (int sibling = 0; sibling < 2; sibling++) {
            const float x = 20 + 0.3f * (float)frame;
            push_filters(engine, list, (assay_bounds){x, 20, x + 20, 40}, chain, 10);
            fill(list, x, 20, 20, 20, RED);
            OK(assay_list_pop(list));
        }
        const assay_backend_counters *counters = test_engine_render(engine);
        assert_in_range(counters->transient_targets, 2, 3);
        assert_int_equal(counters->passes, 1 + 2 * (1 + 15 + 1));
        if (frame < 4)
            continue;
        assert_int_equal(counted_since(engine, &mark).objects_created, 1); // the frame's fence
        assert_int_equal(counted_since(engine, &mark).allocations, 0);
        assert_int_equal(test_allocation_count(), allocations);
    }
    for (int frame = 0; frame < 20; frame++)
        assert_next_frame_is_right(engine);
    assert_int_equal(assay_backend_last_frame(engine->backend)->transient_targets, 0);
    test_engine_close(engine);
}

static void a_layer_out_of_view_takes_no_target(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    assay_draw_list *list = begin(engine);
    push_filters(engine, list, (assay_bounds){100, 0, 1e30f, 10}, &(assay_filter){.sigma = 3}, 1);
    fill(list, 100, 0, 10, 10, RED);
    OK(assay_list_pop(list));
    fill(list, 0, 0, 1, 1, GREEN);
    assert_int_equal(test_engine_render(engine)->transient_targets, 0);
    assert_pixel(engine, 0, 0, GREEN);
    test_engine_close(engine);
}

static void a_stamp_lasts_as_long_as_the_content_that_it_names(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_target cache = target_of(engine, "cache", 8);
    for (int ending = 0; ending < 3; ending++) {
        assay_draw_list *list = begin(engine);
        OK(assay_frame_add_view(engine->frame, &(assay_view_desc){"cache", cache, .stamp = 7},
                                &list));
        assert_int_equal(assay_target_stamp(engine->resources, cache), 0);
        test_engine_render(engine);
        assert_next_frame_is_right(engine);
        assert_int_equal(assay_target_stamp(engine->resources, cache), 7);
        if (ending == 0)
            OK(assay_target_resize(engine->resources, cache, 9, 9));
        else
            fakegl_driver_lose_context(engine->driver);
    }
    test_engine_close(engine);
}

static void unbalanced_scopes_and_bad_filters_are_named(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    FAILS(assay_list_pop(begin(engine)), ASSAY_ERROR_STATE, "view \"main\" is unbalanced");
    FAILS(assay_list_begin_mask(begin(engine)), ASSAY_ERROR_STATE, "a mask belongs");
    FAILS(assay_list_end_unordered(begin(engine)), ASSAY_ERROR_STATE, "no unordered run");
    push_filters(engine, begin(engine), everything, NULL, 0);
    FAILS(assay_backend_render(engine->backend, engine->frame), ASSAY_ERROR_STATE, "left open");
    assert_next_frame_is_right(engine);

    assay_filter filter = {ASSAY_FILTER_BLUR, NAN};
    const assay_layer layer = {"glow", .filters = &filter, .filter_count = 1};
    FAILS(assay_list_push_layer(begin(engine), &layer), ASSAY_ERROR_ARGUMENT,
          "layer \"glow\": filter 0: a blur's sigma");
    filter = (assay_filter){ASSAY_FILTER_LUT, .lut = quadrants(engine)};
    FAILS(assay_list_push_layer(begin(engine), &layer), ASSAY_ERROR_ARGUMENT, "not N*N by N");
    assay_draw_list *list = begin(engine);
    for (int depth = 0; depth < ASSAY_MAX_EFFECT_DEPTH; depth++)
        OK(assay_list_push_clip(list, &(assay_clip){0}));
    FAILS(assay_list_push_clip(list, &(assay_clip){0}), ASSAY_ERROR_LIMIT, "nests more than 64");
    assert_next_frame_is_right(engine);
    test_engine_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(upright_clips_nest_by_scissor_and_keep_pixel_centres),
        cmocka_unit_test(shape_clips_nest_by_stencil_and_survive_a_layer),
        cmocka_unit_test(a_plain_layer_changes_no_pixel_in_any_viewport),
        cmocka_unit_test(a_layer_fades_as_one_and_shows_as_far_as_its_mask_is_opaque),
        cmocka_unit_test(a_blur_is_gaussian_and_is_cut_neither_at_its_source_nor_by_the_view),
        cmocka_unit_test(a_chain_applies_its_filters_in_order_to_straight_colours),
        cmocka_unit_test(a_shader_filter_reaches_as_far_as_its_padding),
        cmocka_unit_test(ten_filters_hold_at_most_three_targets_and_steady_frames_create_none),
        cmocka_unit_test(a_layer_out_of_view_takes_no_target),
        cmocka_unit_test(a_stamp_lasts_as_long_as_the_content_that_it_names),
        cmocka_unit_test(unbalanced_scopes_and_bad_filters_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

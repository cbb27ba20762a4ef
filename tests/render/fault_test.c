// A busy frame under every fault in turn: no crash, no leak, and the next good frame is right.
#include "common.h"

/// A frame with a bundle that is patched, a cached target, a material, and each kind of effect.
typedef struct busy {
    test_engine *engine;
    assay_sprite plain, shaded;
    assay_target cache;
    assay_bundle bundle;
    uint32_t generation;
} busy;

static busy busy_open(void) {
    test_engine *engine = test_engine_open(&(test_engine_desc){32, 32, .fake.threads = 1});
    busy b = {engine, sprite_of(quadrants(engine)), sprite_of(solid(engine, RED)),
              target_of(engine, "cache", 8)};
    const assay_material_desc desc = {"swap", NULL,
                                      "#include <assay/varyings.glsl>\nvoid main() { o_color = "
                                      "assay_sample(v_slot, v_uv).grba; }"};
    OK(assay_material_create(engine->resources, &desc, &b.shaded.drawable.material));
    OK(assay_bundle_create(engine->backend, "busy", &b.bundle));
    return b;
}

static assay_status extract_bundle(busy *b, assay_draw_list *list) {
    assay_backend *backend = b->engine->backend;
    if (!b->generation || assay_bundle_generation(backend, b->bundle) != b->generation) {
        const assay_placement placements[] = {placed(0, 0, 3), placed(30, 30, 1)};
        const assay_drawable *drawables[] = {&b->plain.drawable, &b->shaded.drawable};
        assay_draw_list *recording;
        const char *poison;
        ASSAY_TRY(assay_bundle_begin(list, b->bundle, &recording));
        ASSAY_TRY(assay_list_draw_many(recording, drawables, placements, 2));
        ASSAY_TRY(assay_bundle_end(recording, &poison));
        b->generation = assay_bundle_generation(backend, b->bundle);
    }
    for (int x = 7; x <= 8; x++) {
        const assay_placement moved = placed((float)x, 0, 4);
        assert_true(assay_bundle_patch(backend, b->bundle, 1, &moved));
    }
    return assay_list_replay(list, b->bundle, b->generation, NULL);
}

static assay_status extract_effects(busy *b, assay_draw_list *list) {
    const assay_vec2 wedge[] = {{0, 8}, {32, 12}, {8, 32}};
    const assay_filter blur = {ASSAY_FILTER_BLUR, 1};
    const assay_layer layer = {
        "fx", {4, 10, 20, 26}, false, &blur, 1, .blend = ASSAY_BLEND_LIGHTEN};
    ASSAY_TRY(assay_list_push_layer(list, &layer));
    ASSAY_TRY(assay_list_push_clip(list, &(assay_clip){.points = wedge, .point_count = 3}));
    ASSAY_TRY(show(list, assay_target_texture(b->engine->resources, b->cache), 4, 10, 2));
    ASSAY_TRY(assay_list_pop(list));
    ASSAY_TRY(assay_list_begin_mask(list));
    ASSAY_TRY(show(list, (assay_texture){0}, 0, 0, 22));
    return assay_list_pop(list);
}

static assay_status draw(busy *b) {
    test_engine *engine = b->engine;
    assay_draw_list *list, *cache;
    ASSAY_TRY(assay_backend_recover(engine->backend));
    assay_frame_reset(engine->frame);
    ASSAY_TRY(
        assay_frame_add_view(engine->frame, &(assay_view_desc){"main", .clear = true}, &list));
    if (assay_target_stamp(engine->resources, b->cache) != 1) {
        const assay_view_desc view = {"cache", b->cache, .clear = true, .stamp = 1};
        ASSAY_TRY(assay_frame_add_view(engine->frame, &view, &cache));
        ASSAY_TRY(show(cache, b->plain.texture, 0, 0, 4));
    }
    ASSAY_TRY(extract_bundle(b, list));
    ASSAY_TRY(extract_effects(b, list));
    assay_list_set_order(list, 1);
    ASSAY_TRY(show(list, b->plain.texture, 26, 0, 2));
    assay_list_set_order(list, 0);
    ASSAY_TRY(show(list, b->shaded.texture, 24, 0, 8));
    return assay_backend_render(engine->backend, engine->frame);
}

static const assay_color *draw_well(busy *b, const assay_color *expected) {
    test_engine *engine = b->engine;
    OK(draw(b));
    assert_int_equal(assay_backend_last_frame(engine->backend)->skipped, ASSAY_SKIP_NONE);
    assay_color pixels[32 * 32];
    OK(assay_device_read_pixels(engine->device, ASSAY_ALPHA_PREMULTIPLIED, &pixels->r,
                                sizeof pixels));
    if (expected)
        assert_memory_equal(pixels, expected, sizeof pixels);
    else
        test_engine_render(engine);
    return expected ? expected : test_engine_snapshot(engine);
}

/// Loses the context at every call of a frame: a steady one, or one after a loss.
static void lose_at_each_call(bool restoring) {
    busy b = busy_open();
    test_engine *engine = b.engine;
    const assay_color *expected = draw_well(&b, NULL);
    assert_pixel(engine, 9, 1, GREEN);
    assert_true(engine->pixels[15 * 32 + 9].r > 250);
    uint64_t call = 1;
    for (;; call++) {
        if (restoring)
            fakegl_driver_lose_context(engine->driver);
        const fakegl_counters mark = fakegl_driver_counters(engine->driver);
        fakegl_driver_set_faults(engine->driver, &(fakegl_faults){.lose_at_call = call});
        const assay_status status = draw(&b);
        fakegl_driver_set_faults(engine->driver, NULL);
        if (counted_since(engine, &mark).calls < call)
            break;
        // A loss that is found before extraction costs no frame.
        if (status == ASSAY_OK && !restoring && call > 1)
            assert_int_not_equal(assay_backend_last_frame(engine->backend)->skipped,
                                 ASSAY_SKIP_NONE);
        assert_true(status == ASSAY_OK || status == ASSAY_ERROR_CONTEXT_LOST);
        draw_well(&b, expected);
    }
    assert_true(call > 100);
    test_engine_close(engine);
}

static void the_context_is_lost_during_a_steady_frame(void **state) {
    (void)state;
    lose_at_each_call(false);
}

static void the_context_is_lost_again_while_all_is_being_restored(void **state) {
    (void)state;
    lose_at_each_call(true);
}

static void frames_are_skipped_for_as_long_as_the_reset_lasts(void **state) {
    (void)state;
    busy b = busy_open();
    test_engine *engine = b.engine;
    const assay_color *expected = draw_well(&b, NULL);
    fakegl_driver_set_faults(engine->driver, &(fakegl_faults){.restore_manually = true});
    fakegl_driver_lose_context(engine->driver);
    for (int frame = 0; frame < 3; frame++) {
        OK(assay_backend_render(engine->backend, engine->frame));
        assert_int_equal(assay_backend_last_frame(engine->backend)->skipped,
                         ASSAY_SKIP_CONTEXT_LOST);
    }
    fakegl_driver_restore_context(engine->driver);
    draw_well(&b, expected);
    test_engine_close(engine);
}

static void a_frame_that_counts_on_a_lost_target_is_skipped(void **state) {
    (void)state;
    busy b = busy_open();
    test_engine *engine = b.engine;
    draw_well(&b, NULL);
    OK(show(begin(engine), assay_target_texture(engine->resources, b.cache), 0, 0, 1));
    fakegl_driver_lose_context(engine->driver);
    OK(assay_backend_render(engine->backend, engine->frame));
    assert_int_equal(assay_backend_last_frame(engine->backend)->skipped, ASSAY_SKIP_CONTEXT_LOST);

    OK(show(begin(engine), b.shaded.texture, 0, 0, 1));
    fakegl_driver_lose_context(engine->driver);
    test_engine_render(engine);
    assert_pixel(engine, 0, 0, RED);
    test_engine_close(engine);
}

static void a_second_backend_follows_the_one_that_restored_the_device(void **state) {
    (void)state;
    busy first = busy_open(), second = first;
    test_engine twin = *first.engine, *engine = &twin;
    second.engine = engine;
    twin.pixels = NULL;
    OK(assay_backend_create(&(assay_backend_desc){twin.resources, &assay_sprite_binding, 1},
                            &twin.backend));
    OK(assay_frame_create(twin.backend, &twin.frame));
    OK(assay_bundle_create(twin.backend, "second", &second.bundle));
    const assay_color *expected = draw_well(&first, NULL);
    draw_well(&second, expected);
    fakegl_driver_lose_context(twin.driver);
    draw_well(&first, expected);
    draw_well(&second, expected);
    draw_well(&first, expected);
    assay_frame_destroy(twin.frame);
    assay_backend_destroy(twin.backend);
    test_engine_close(first.engine);
}

static void each_allocation_on_the_gpu_fails_in_turn(void **state) {
    (void)state;
    busy b = busy_open();
    test_engine *engine = b.engine;
    const assay_color *expected = draw_well(&b, NULL);
    uint64_t allocation = 1;
    for (;; allocation++) {
        fakegl_driver_lose_context(engine->driver);
        OK(assay_backend_recover(engine->backend));
        fakegl_driver_set_faults(engine->driver, &(fakegl_faults){.fail_allocation = allocation});
        const assay_status status = draw(&b);
        fakegl_driver_set_faults(engine->driver, NULL);
        if (status == ASSAY_OK)
            break;
        FAILS(status, ASSAY_ERROR_MEMORY, "out of GPU memory");
        draw_well(&b, expected);
    }
    assert_true(allocation > 12);
    test_engine_close(engine);
}

static void each_allocation_on_the_cpu_fails_in_turn(void **state) {
    (void)state;
    const assay_color *expected = NULL;
    uint64_t allocation = 0;
    for (bool failed = true; failed; allocation++) {
        busy b = busy_open();
        test_fail_allocation(allocation);
        const assay_status status = draw(&b);
        failed = allocation == 0 || test_allocation_failed();
        test_fail_allocation(0);
        assert_true(status == ASSAY_OK || (failed && status == ASSAY_ERROR_MEMORY));
        expected = draw_well(&b, expected);
        test_engine_close(b.engine);
    }
    assert_true(allocation > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_context_is_lost_during_a_steady_frame),
        cmocka_unit_test(the_context_is_lost_again_while_all_is_being_restored),
        cmocka_unit_test(frames_are_skipped_for_as_long_as_the_reset_lasts),
        cmocka_unit_test(a_frame_that_counts_on_a_lost_target_is_skipped),
        cmocka_unit_test(a_second_backend_follows_the_one_that_restored_the_device),
        cmocka_unit_test(each_allocation_on_the_gpu_fails_in_turn),
        cmocka_unit_test(each_allocation_on_the_cpu_fails_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

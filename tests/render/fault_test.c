// A busy frame under every fault in turn: no crash, no leak, and the next good frame is right.
#include "busy.h"

static void the_context_is_lost_during_a_steady_frame(void **state) {
    (void)state;
    busy_lose_at_each_call(false);
}

static void the_context_is_lost_again_while_all_is_being_restored(void **state) {
    (void)state;
    busy_lose_at_each_call(true);
}

static void frames_are_skipped_for_as_long_as_the_reset_lasts(void **state) {
    (void)state;
    busy b = busy_open();
    test_engine *engine = b.engine;
    const assay_color *expected = busy_draw_well(&b, NULL);
    fakegl_driver_set_faults(engine->driver, &(fakegl_faults){.restore_manually = true});
    fakegl_driver_lose_context(engine->driver);
    for (int frame = 0; frame < 3; frame++) {
        OK(assay_backend_render(engine->backend, engine->frame));
        assert_int_equal(assay_backend_last_frame(engine->backend)->skipped,
                         ASSAY_SKIP_CONTEXT_LOST);
    }
    fakegl_driver_restore_context(engine->driver);
    busy_draw_well(&b, expected);
    test_engine_close(engine);
}

static void a_frame_that_counts_on_a_lost_target_is_skipped(void **state) {
    (void)state;
    busy b = busy_open();
    test_engine *engine = b.engine;
    busy_draw_well(&b, NULL);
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
    const assay_color *expected = busy_draw_well(&first, NULL);
    busy_draw_well(&second, expected);
    fakegl_driver_lose_context(twin.driver);
    busy_draw_well(&first, expected);
    busy_draw_well(&second, expected);
    busy_draw_well(&first, expected);
    assay_frame_destroy(twin.frame);
    assay_backend_destroy(twin.backend);
    test_engine_close(first.engine);
}

static void each_allocation_on_the_gpu_fails_in_turn(void **state) {
    (void)state;
    busy b = busy_open();
    test_engine *engine = b.engine;
    const assay_color *expected = busy_draw_well(&b, NULL);
    uint64_t allocation = 1;
    for (;; allocation++) {
        fakegl_driver_lose_context(engine->driver);
        OK(assay_backend_recover(engine->backend));
        fakegl_driver_set_faults(engine->driver, &(fakegl_faults){.fail_allocation = allocation});
        const assay_status status = busy_draw(&b);
        fakegl_driver_set_faults(engine->driver, NULL);
        if (status == ASSAY_OK)
            break;
        FAILS(status, ASSAY_ERROR_MEMORY, "out of GPU memory");
        busy_draw_well(&b, expected);
    }
    assert_true(allocation > 12);
    test_engine_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_context_is_lost_during_a_steady_frame),
        cmocka_unit_test(the_context_is_lost_again_while_all_is_being_restored),
        cmocka_unit_test(frames_are_skipped_for_as_long_as_the_reset_lasts),
        cmocka_unit_test(a_frame_that_counts_on_a_lost_target_is_skipped),
        cmocka_unit_test(a_second_backend_follows_the_one_that_restored_the_device),
        cmocka_unit_test(each_allocation_on_the_gpu_fails_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

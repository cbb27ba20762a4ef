// The device: opening a driver, the frames' fences, and the state cache.
#include "device/device.h"

#include "render/common.h"

static assay_proc without_instancing(const char *name) {
    return strcmp(name, "glVertexAttribDivisor") == 0 ? NULL : fakegl_get_proc_address(name);
}

static void a_driver_or_a_surface_that_will_not_do_is_named(void **state) {
    (void)state;
    assay_error error;
    assay_device *device;
    assay_device_desc desc = {without_instancing, .width = 8, .height = 8, .error = &error};
    assert_int_equal(assay_device_create(&desc, &device), ASSAY_ERROR_DEVICE);
    assert_contains(error.message, "the driver has no glVertexAttribDivisor");
    desc.get_proc_address = fakegl_get_proc_address;
    desc.width = desc.height = 1000000;
    assert_int_not_equal(assay_device_create(&desc, &device), ASSAY_OK);
    assert_contains(error.message, "a surface of 1000000x1000000");
    assert_null(device);
}

static void a_frame_waits_only_for_a_gpu_that_lags_by_eight(void **state) {
    (void)state;
    for (int32_t delay = 5; delay <= 12; delay += 7) {
        test_engine *engine = test_engine_open(&(test_engine_desc){.fake.fence_delay = delay});
        for (int frame = 0; frame < 20; frame++) {
            fill(begin(engine), 0, 0, 1, 1, RED);
            OK(assay_backend_render(engine->backend, engine->frame));
        }
        const fakegl_counters counters = fakegl_driver_counters(engine->driver);
        assert_int_equal(counters.blocking_waits > 0, delay > 8);
        assert_int_equal(counters.implicit_stalls, 0);
        test_engine_close(engine);
    }
}

static GLsync no_fence(GLenum condition, GLbitfield flags) {
    (void)condition, (void)flags;
    return NULL;
}

static void no_frame_waits_on_a_fence_that_could_not_be_made(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    ((assay_gl *)assay_device_gl(engine->device))->FenceSync = no_fence;
    for (int frame = 0; frame < 2; frame++) {
        fill(begin(engine), 0, 0, 1, 1, RED);
        OK(assay_backend_render(engine->backend, engine->frame));
    }
    test_engine_close(engine);
}

static void the_cache_spares_a_steady_frame_every_redundant_change(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    const assay_texture texture = quadrants(engine);
    for (int frame = 0; frame < 6; frame++) {
        const fakegl_counters mark = fakegl_driver_counters(engine->driver);
        assay_draw_list *list = begin(engine);
        for (int i = 0; i < 10; i++) {
            OK(assay_list_set_group(list, &(assay_affine){1, 0, 0, 1, (float)i, 0}));
            OK(show(list, texture, 0, 0, 1));
        }
        OK(assay_backend_render(engine->backend, engine->frame));
        const fakegl_counters counters = counted_since(engine, &mark);
        assert_int_equal(counters.draw_calls, 10);
        assert_true(frame < 4 || counters.redundant_state_changes == 0);
    }
    test_engine_close(engine);
}

static void a_new_surface_reads_as_transparent(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(&(test_engine_desc){2, 2});
    uint8_t pixels[16] = {1};
    OK(assay_device_read_pixels(engine->device, ASSAY_ALPHA_STRAIGHT, pixels, sizeof pixels));
    assert_true(assay_is_zero(pixels, sizeof pixels));
    assay_device_resize(engine->device, 1, 1);
    FAILS(assay_device_read_pixels(engine->device, ASSAY_ALPHA_STRAIGHT, pixels, sizeof pixels),
          ASSAY_ERROR_STATE, "no frame of 1x1 has been drawn");
    test_engine_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_driver_or_a_surface_that_will_not_do_is_named),
        cmocka_unit_test(a_frame_waits_only_for_a_gpu_that_lags_by_eight),
        cmocka_unit_test(no_frame_waits_on_a_fence_that_could_not_be_made),
        cmocka_unit_test(the_cache_spares_a_steady_frame_every_redundant_change),
        cmocka_unit_test(a_new_surface_reads_as_transparent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

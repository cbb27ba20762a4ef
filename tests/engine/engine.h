/// A device, a registry, a backend and a frame on either driver, for tests that draw.
///
/// Every function here fails the test if the engine fails.
#pragma once

#include "assay/sprite.h"
#include "fakegl/record.h"
#include "support/test.h"

/// Describes a fixture. Zero is 64x64 on a strict fake driver, with the sprite renderer alone.
typedef struct test_engine_desc {
    uint32_t width, height;
    bool system_driver; ///< Mesa's llvmpipe
    fakegl_driver_desc fake;
    assay_upload_policy upload_policy;
    assay_backend_options options;
    const assay_renderer_binding *bindings; ///< besides the sprite's
    uint32_t binding_count;
} test_engine_desc;

/// The fixture.
typedef struct test_engine {
    assay_error error;
    fakegl_driver *driver; ///< NULL on the system's
    assay_device *device;
    assay_resources *resources;
    assay_backend *backend;
    assay_frame *frame;
    uint32_t width, height;
    assay_color *pixels; ///< the last frame that was read, premultiplied, top row first
} test_engine;

/// Opens a fixture. `desc` may be NULL.
test_engine *test_engine_open(const test_engine_desc *desc);

/// Destroys it, and asserts that the fake driver has no finding, and so saw no leak.
void test_engine_close(test_engine *engine);

/// Recovers from any loss, resets the frame, and adds a view that clears the backbuffer.
assay_draw_list *test_engine_begin(test_engine *engine, assay_color clear);

/// Draws the frame, asserts that it was not skipped, and reads it into `pixels`.
const assay_backend_counters *test_engine_render(test_engine *engine);

/// Reads the last frame into `pixels`.
void test_engine_read(test_engine *engine);

/// A copy of `pixels`, which lasts until the program ends.
const assay_color *test_engine_snapshot(const test_engine *engine);

/// How many pixels differ from `other` by more than `tolerance` in some channel.
size_t test_engine_differences(const test_engine *engine, const assay_color *other, int tolerance);

/// A texture of straight colours, sampled nearest.
assay_texture test_engine_texture(test_engine *engine, uint32_t width, uint32_t height,
                                  const assay_color *pixels);

/// Draws a plain rectangle.
void test_engine_fill(assay_draw_list *list, assay_rect rect, assay_color color);

/// The colour 0xRRGGBBAA.
static inline assay_color test_color(uint32_t rgba) {
    return (assay_color){(uint8_t)(rgba >> 24), (uint8_t)(rgba >> 16), (uint8_t)(rgba >> 8),
                         (uint8_t)rgba};
}

/// A pixel of `pixels`, as 0xRRGGBBAA.
uint32_t test_engine_pixel(const test_engine *engine, uint32_t x, uint32_t y);

/// Asserts the premultiplied colour of a pixel, given as 0xRRGGBBAA.
#define assert_pixel(engine, x, y, rgba) assert_int_equal(test_engine_pixel(engine, x, y), rgba)

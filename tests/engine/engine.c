// The fixture for tests that draw.
#include "engine/engine.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    DEFAULT_SIZE = 64,
    MAX_BINDINGS = 16,
};

test_engine *test_engine_open(const test_engine_desc *desc) {
    test_engine_desc wanted = desc ? *desc : (test_engine_desc){0};
    test_engine *engine = calloc(1, sizeof *engine);
    assert_non_null(engine);
    assay_error *error = &engine->error;
    engine->width = wanted.width ? wanted.width : DEFAULT_SIZE;
    engine->height = wanted.height ? wanted.height : DEFAULT_SIZE;
    assay_device_desc device = {.width = engine->width,
                                .height = engine->height,
                                .upload_policy = wanted.upload_policy,
                                .error = error};
    if (!wanted.system_driver && !getenv("TEST_SYSTEM_GL")) {
        wanted.fake.error = error;
        wanted.fake.strict = true;
        assert_ok(fakegl_driver_create(&wanted.fake, &engine->driver), error);
        device.get_proc_address = fakegl_get_proc_address;
        device.display = fakegl_driver_display(engine->driver);
    }
    assert_ok(assay_device_create(&device, &engine->device), error);
    assert_ok(assay_resources_create(engine->device, &engine->resources), error);

    assay_renderer_binding bindings[MAX_BINDINGS] = {assay_sprite_binding};
    assert_true(wanted.binding_count < MAX_BINDINGS);
    for (uint32_t i = 0; i < wanted.binding_count; i++)
        bindings[1 + i] = wanted.bindings[i];
    const assay_backend_desc backend = {engine->resources, bindings, 1 + wanted.binding_count,
                                        wanted.options};
    assert_ok(assay_backend_create(&backend, &engine->backend), error);
    assert_ok(assay_frame_create(engine->backend, &engine->frame), error);
    return engine;
}

void test_engine_close(test_engine *engine) {
    assay_frame_destroy(engine->frame);
    assay_backend_destroy(engine->backend);
    assay_resources_destroy(engine->resources);
    assay_device_destroy(engine->device);
    fakegl_finding finding;
    bool found = false; // The engine tells of a bad shader itself.
    for (size_t at = 0;
         engine->driver && !found && fakegl_driver_finding(engine->driver, at, &finding); at++)
        found = finding.kind != FAKEGL_FINDING_SHADER_ERROR;
    if (engine->driver)
        fakegl_driver_destroy(engine->driver);
    free(engine->pixels);
    free(engine);
    if (found)
        fail_msg("%s in %s: %s", fakegl_finding_name(finding.kind), finding.function,
                 finding.message);
}

assay_draw_list *test_engine_begin(test_engine *engine, assay_color clear) {
    assert_ok(assay_backend_recover(engine->backend), &engine->error);
    assay_frame_reset(engine->frame);
    assay_draw_list *list;
    const assay_view_desc view = {"main", .clear = true, .clear_color = clear};
    assert_ok(assay_frame_add_view(engine->frame, &view, &list), &engine->error);
    return list;
}

static size_t image_size(const test_engine *engine) {
    return (size_t)engine->width * engine->height * sizeof *engine->pixels;
}

const assay_backend_counters *test_engine_render(test_engine *engine) {
    assert_ok(assay_backend_render(engine->backend, engine->frame), &engine->error);
    const assay_backend_counters *counters = assay_backend_last_frame(engine->backend);
    assert_int_equal(counters->skipped, ASSAY_SKIP_NONE);
    test_engine_read(engine);
    return counters;
}

void test_engine_read(test_engine *engine) {
    assay_device_size(engine->device, &engine->width, &engine->height);
    free(engine->pixels);
    engine->pixels = malloc(image_size(engine));
    assert_non_null(engine->pixels);
    assert_ok(assay_device_read_pixels(engine->device, ASSAY_ALPHA_PREMULTIPLIED,
                                       &engine->pixels->r, image_size(engine)),
              &engine->error);
}

const assay_color *test_engine_snapshot(const test_engine *engine) {
    static assay_arena snapshots;
    const assay_color *copy = assay_arena_copy(&snapshots, engine->pixels, image_size(engine));
    assert_non_null(copy);
    return copy;
}

size_t test_engine_differences(const test_engine *engine, const assay_color *other, int tolerance) {
    size_t count = 0;
    for (size_t i = 0; i < (size_t)engine->width * engine->height; i++) {
        const assay_color a = engine->pixels[i], b = other[i];
        count += abs(a.r - b.r) > tolerance || abs(a.g - b.g) > tolerance ||
                 abs(a.b - b.b) > tolerance || abs(a.a - b.a) > tolerance;
    }
    return count;
}

assay_texture test_engine_texture(test_engine *engine, uint32_t width, uint32_t height,
                                  const assay_color *pixels) {
    assay_texture texture;
    const assay_texture_desc desc = {"test", width, height, .pixels = pixels,
                                     .filter = ASSAY_FILTER_NEAREST};
    assert_ok(assay_texture_create(engine->resources, &desc, &texture), &engine->error);
    return texture;
}

void test_engine_fill(assay_draw_list *list, assay_rect rect, assay_color color) {
    const assay_sprite sprite = {{&assay_sprite_class}, .frame = {0, 0, rect.width, rect.height}};
    assay_placement placement = assay_placement_at(rect.x, rect.y);
    placement.tint = color;
    assert_int_equal(assay_list_draw(list, &sprite.drawable, &placement), ASSAY_OK);
}

uint32_t test_engine_pixel(const test_engine *engine, uint32_t x, uint32_t y) {
    assert_true(x < engine->width && y < engine->height);
    const assay_color pixel = engine->pixels[(size_t)y * engine->width + x];
    return (uint32_t)pixel.r << 24 | (uint32_t)pixel.g << 16 | (uint32_t)pixel.b << 8 | pixel.a;
}

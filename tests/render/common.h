/// What the backend's tests share: colours, and short ways to draw and to check.
#pragma once

#include "assay/effect.h"
#include "assay/graph.h"
#include "engine/engine.h"

#define RED 0xff0000ffu
#define GREEN 0x00ff00ffu
#define BLUE 0x0000ffffu
#define WHITE 0xffffffffu
#define BLACK 0x000000ffu
#define CLEAR 0x00000000u

/// Asserts that a call on the fixture `engine` succeeds.
#define OK(call) assert_ok(call, &engine->error)

/// Asserts that a call fails with `status`, and a message that has `text` in it.
#define FAILS(call, status, text)                                                                  \
    do {                                                                                           \
        assert_int_equal(call, status);                                                            \
        assert_contains(engine->error.message, text);                                              \
    } while (0)

/// Begins a frame on black.
static inline assay_draw_list *begin(test_engine *engine) {
    return test_engine_begin(engine, test_color(BLACK));
}

/// Draws a rectangle of the colour 0xRRGGBBAA.
static inline void fill(assay_draw_list *list, float x, float y, float width, float height,
                        uint32_t rgba) {
    test_engine_fill(list, (assay_rect){x, y, width, height}, test_color(rgba));
}

/// A sprite of a whole texture.
static inline assay_sprite sprite_of(assay_texture texture) {
    return (assay_sprite){{&assay_sprite_class}, texture};
}

/// A placement that scales, then moves.
static inline assay_placement placed(float x, float y, float scale) {
    assay_placement placement = assay_placement_at(x, y);
    placement.transform.a = placement.transform.d = scale;
    return placement;
}

/// Draws a whole texture, scaled.
static inline assay_status show(assay_draw_list *list, assay_texture texture, float x, float y,
                                float scale) {
    const assay_sprite sprite = sprite_of(texture);
    const assay_placement placement = placed(x, y, scale);
    return assay_list_draw(list, &sprite.drawable, &placement);
}

/// A texture of one texel.
static inline assay_texture solid(test_engine *engine, uint32_t rgba) {
    const assay_color texel = test_color(rgba);
    return test_engine_texture(engine, 1, 1, &texel);
}

/// Red and green above blue and white.
static inline assay_texture quadrants(test_engine *engine) {
    const assay_color texels[] = {test_color(RED), test_color(GREEN), test_color(BLUE),
                                  test_color(WHITE)};
    return test_engine_texture(engine, 2, 2, texels);
}

/// Adds a view that clears a target to transparent.
static inline assay_draw_list *view_of(test_engine *engine, const char *label,
                                       assay_target target) {
    assay_draw_list *list;
    OK(assay_frame_add_view(engine->frame, &(assay_view_desc){label, target, .clear = true},
                            &list));
    return list;
}

/// A target that is sampled nearest.
static inline assay_target target_of(test_engine *engine, const char *label, uint32_t size) {
    assay_target target;
    const assay_target_desc desc = {label, size, size, .filter = ASSAY_FILTER_NEAREST};
    OK(assay_target_create(engine->resources, &desc, &target));
    return target;
}

/// Asserts that a simple frame comes out right, as the one after any failure must.
static inline void assert_next_frame_is_right(test_engine *engine) {
    fill(begin(engine), 2, 2, 4, 4, GREEN);
    test_engine_render(engine);
    assert_pixel(engine, 3, 3, GREEN);
    assert_pixel(engine, 1, 1, BLACK);
    assert_pixel(engine, engine->width - 1, engine->height - 1, BLACK);
}

/// What the fake driver has counted since `mark`.
static inline fakegl_counters counted_since(const test_engine *engine,
                                            const fakegl_counters *mark) {
    const fakegl_counters now = fakegl_driver_counters(engine->driver);
    return fakegl_counters_between(mark, &now);
}

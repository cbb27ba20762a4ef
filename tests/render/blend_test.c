// The backdrop blend modes, against the formulas of W3C Compositing and Blending in doubles.
#include "common.h"

#include "assay/random.h"

#include <math.h>

enum {
    SIDE = 48,
    PIXELS = SIDE * SIDE,
};

typedef struct rgb {
    double c[3];
} rgb;

static double separable(assay_blend mode, double b, double s) {
    switch (mode) {
    case ASSAY_BLEND_MULTIPLY: return b * s;
    case ASSAY_BLEND_SCREEN: return b + s - b * s;
    case ASSAY_BLEND_OVERLAY: return separable(ASSAY_BLEND_HARD_LIGHT, s, b);
    case ASSAY_BLEND_DARKEN: return fmin(b, s);
    case ASSAY_BLEND_LIGHTEN: return fmax(b, s);
    case ASSAY_BLEND_COLOR_DODGE: return b == 0 ? 0 : s == 1 ? 1 : fmin(1, b / (1 - s));
    case ASSAY_BLEND_COLOR_BURN: return b == 1 ? 1 : s == 0 ? 0 : 1 - fmin(1, (1 - b) / s);
    case ASSAY_BLEND_HARD_LIGHT:
        return s <= 0.5 ? b * 2 * s : separable(ASSAY_BLEND_SCREEN, b, 2 * s - 1);
    case ASSAY_BLEND_SOFT_LIGHT:
        if (s <= 0.5)
            return b - (1 - 2 * s) * b * (1 - b);
        return b + (2 * s - 1) * ((b <= 0.25 ? ((16 * b - 12) * b + 4) * b : sqrt(b)) - b);
    case ASSAY_BLEND_DIFFERENCE: return fabs(b - s);
    default: return b + s - 2 * b * s;
    }
}

static double lum(rgb color) {
    return 0.3 * color.c[0] + 0.59 * color.c[1] + 0.11 * color.c[2];
}

static double lowest(rgb color) {
    return fmin(color.c[0], fmin(color.c[1], color.c[2]));
}

static double sat(rgb color) {
    return fmax(color.c[0], fmax(color.c[1], color.c[2])) - lowest(color);
}

static rgb set_lum(rgb color, double l) {
    const double shift = l - lum(color), n = lowest(color) + shift, x = n + sat(color);
    for (int i = 0; i < 3; i++) {
        double *c = &color.c[i];
        *c += shift;
        *c = n < 0 ? l + (*c - l) * l / (l - n) : *c;
        *c = x > 1 ? l + (*c - l) * (1 - l) / (x - l) : *c;
    }
    return color;
}

static rgb set_sat(rgb color, double s) {
    const double low = lowest(color), range = sat(color);
    for (int i = 0; i < 3; i++)
        color.c[i] = range > 0 ? (color.c[i] - low) * s / range : 0;
    return color;
}

static rgb blend(assay_blend mode, rgb b, rgb s) {
    switch (mode) {
    case ASSAY_BLEND_HUE: return set_lum(set_sat(s, sat(b)), lum(b));
    case ASSAY_BLEND_SATURATION: return set_lum(set_sat(b, sat(s)), lum(b));
    case ASSAY_BLEND_COLOR: return set_lum(s, lum(b));
    case ASSAY_BLEND_LUMINOSITY: return set_lum(b, lum(s));
    default:
        return (rgb){{separable(mode, b.c[0], s.c[0]), separable(mode, b.c[1], s.c[1]),
                      separable(mode, b.c[2], s.c[2])}};
    }
}

static rgb straight(assay_color color) {
    const double alpha = color.a ? color.a : 1;
    return (rgb){{color.r / alpha, color.g / alpha, color.b / alpha}};
}

/// Source-over with blending. All three colours are premultiplied.
static assay_color composite(assay_blend mode, assay_color backdrop, assay_color source) {
    const double ab = backdrop.a / 255.0, as = source.a / 255.0;
    const rgb b = straight(backdrop), s = straight(source), mixed = blend(mode, b, s);
    uint8_t out[3];
    for (int i = 0; i < 3; i++)
        out[i] = (uint8_t)lround(
            255 * (as * (1 - ab) * s.c[i] + as * ab * mixed.c[i] + (1 - as) * ab * b.c[i]));
    return (assay_color){out[0], out[1], out[2], (uint8_t)lround(255 * (as + ab - as * ab))};
}

/// A quarter of all values are at an end of their range, where the formulas have special cases.
static uint8_t channel(assay_random *random, uint32_t most) {
    const uint32_t kind = assay_random_below(random, 8);
    return (uint8_t)(kind == 0 ? 0 : kind == 1 ? most : assay_random_below(random, most + 1));
}

static assay_texture noise(test_engine *engine, assay_random *random, assay_color *pixels) {
    for (int i = 0; i < PIXELS; i++) {
        pixels[i].a = channel(random, 255);
        pixels[i].r = channel(random, pixels[i].a);
        pixels[i].g = channel(random, pixels[i].a);
        pixels[i].b = channel(random, pixels[i].a);
    }
    assay_texture texture;
    const assay_texture_desc desc = {"noise",
                                     SIDE,
                                     SIDE,
                                     .pixels = pixels,
                                     .alpha = ASSAY_ALPHA_PREMULTIPLIED,
                                     .filter = ASSAY_FILTER_NEAREST};
    OK(assay_texture_create(engine->resources, &desc, &texture));
    return texture;
}

static void check_modes(bool system_driver, bool in_layer) {
    test_engine *engine = test_engine_open(&(test_engine_desc){SIDE, SIDE, system_driver});
    assay_random random = {7};
    assay_color backdrop[PIXELS], source[PIXELS], expected[PIXELS];
    const assay_texture behind = noise(engine, &random, backdrop);
    assay_sprite front = sprite_of(noise(engine, &random, source));
    const assay_placement origin = assay_placement_at(0, 0);
    for (assay_blend mode = ASSAY_BLEND_MULTIPLY; mode <= ASSAY_BLEND_LUMINOSITY; mode++) {
        assay_draw_list *list = test_engine_begin(engine, test_color(CLEAR));
        OK(show(list, behind, 0, 0, 1));
        if (in_layer)
            OK(assay_list_push_layer(list, &(assay_layer){.unbounded = true, .blend = mode}));
        front.drawable.blend = in_layer ? ASSAY_BLEND_NORMAL : mode;
        OK(assay_list_draw(list, &front.drawable, &origin));
        if (in_layer)
            OK(assay_list_pop(list));
        test_engine_render(engine);
        for (int i = 0; i < PIXELS; i++)
            expected[i] = composite(mode, backdrop[i], source[i]);
        const size_t wrong = test_engine_differences(engine, expected, 2);
        if (wrong)
            fail_msg("%s: %zu pixels are off by more than 2", assay_blend_name(mode), wrong);
    }
    test_engine_close(engine);
}

static void every_mode_is_within_two_levels_with_both_sides_translucent(void **state) {
    (void)state;
    check_modes(false, false);
    check_modes(false, true);
}

static void and_so_it_is_on_llvmpipe(void **state) {
    (void)state;
    check_modes(true, false);
}

static void the_backdrop_is_the_enclosing_layer_wherever_that_lies(void **state) {
    (void)state;
    test_engine *engine = test_engine_open(NULL);
    assay_draw_list *list = test_engine_begin(engine, test_color(GREEN));
    OK(assay_frame_add_view(engine->frame, &(assay_view_desc){.viewport = {9, 14, 50, 40}}, &list));
    OK(assay_list_push_layer(list, &(assay_layer){.bounds = {5, 6, 45, 36}}));
    OK(show(list, quadrants(engine), 5, 6, 10));
    const assay_sprite white = {{&assay_sprite_class, .blend = ASSAY_BLEND_DIFFERENCE}};
    const assay_placement placement = placed(0, 0, 20);
    OK(assay_list_set_group(list, &(assay_affine){1, 0, 0, 1, 10, 11}));
    OK(assay_list_draw(list, &white.drawable, &placement));
    OK(assay_list_pop(list));
    test_engine_render(engine);
    assert_pixel(engine, 9 + 9, 14 + 11, RED);
    assert_pixel(engine, 9 + 14, 14 + 15, 0x00ffffff);
    assert_pixel(engine, 9 + 15, 14 + 16, BLACK);
    assert_pixel(engine, 9 + 29, 14 + 30, WHITE); // the layer is empty here, whatever is under it
    assert_pixel(engine, 9 + 30, 14 + 30, GREEN);
    test_engine_close(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_is_within_two_levels_with_both_sides_translucent),
        cmocka_unit_test(and_so_it_is_on_llvmpipe),
        cmocka_unit_test(the_backdrop_is_the_enclosing_layer_wherever_that_lies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/// Interpolation, the per-sample tests, blending and clears.
#include "rig.h"
#include "support/test.h"

#include <math.h>

static const float white[4] = {1, 1, 1, 1}, black[4] = {0};

static const float *floats_at(rig *self, int32_t x, int32_t y) {
    raster_finish(self->context);
    return (const float *)raster_image_texel(&self->target.colors[0], x, y, 0);
}

static void varyings_are_perspective_correct_and_exact_where_constant(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){.colors = {RASTER_FORMAT_RGBA32F}});
    const float w[3] = {1, 3, 7}, red[3] = {0.25f, 2, -1};
    rig_vertex vertices[3] = {rig_at(self, 0, 0), rig_at(self, 64, 0), rig_at(self, 0, 64)};
    for (int i = 0; i < 3; i++) {
        for (int component = 0; component < 4; component++)
            vertices[i].position[component] *= w[i];
        memcpy(vertices[i].color, (float[]){red[i], 0.1f, 1e-40f, INFINITY},
               sizeof vertices[i].color);
    }
    rig_draw(self, RIG_COLOR, RASTER_TOPOLOGY_TRIANGLES, vertices, 3);
    for (int32_t y = 0; y < 63; y++) {
        for (int32_t x = 0; x + y < 63; x++) {
            const double b = (x + 0.5) / 64, c = (y + 0.5) / 64, a = 1 - b - c;
            const double wanted = (a * red[0] / w[0] + b * red[1] / w[1] + c * red[2] / w[2]) /
                                  (a / w[0] + b / w[1] + c / w[2]);
            assert_float_equal(floats_at(self, x, y)[0], wanted, 2e-6);
            assert_memory_equal(floats_at(self, x, y) + 1, vertices[0].color + 1,
                                3 * sizeof(float));
        }
    }
    rig_close(self);
}

static void a_fragment_knows_its_place_and_its_slopes(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){.width = 128, .colors = {RASTER_FORMAT_RGBA32F}});
    self->state.viewport.near = 0.5f;
    rig_fill(self, RIG_BUILT_INS, white, 0.5f);
    const float place[4] = {101.5f / 256, 7.5f / 256, 0.75f, 1};
    assert_memory_equal(floats_at(self, 101, 7), place, sizeof place);

    self->state.scissor_enabled = true;
    self->state.scissor = (raster_rect){65, 3, 1, 1}; // so the rest of the quad are helpers
    rig_fill(self, RIG_DERIVATIVES, white, 0.5f);
    const float slopes[4] = {1.0f / 128, 0, 0, 1.0f / 64};
    assert_memory_equal(floats_at(self, 65, 3), slopes, sizeof slopes);
    rig_close(self);
}

static double factor_of(raster_blend_factor factor, int channel, const float *source,
                        const float *target, const float *constant) {
    if (factor == RASTER_FACTOR_SOURCE_ALPHA_SATURATE)
        return channel == 3 ? 1 : fmin(source[3], 1.0 - target[3]);
    const double values[] = {
        0, source[channel], source[3], target[3], target[channel], constant[channel], constant[3]};
    return factor % 2 ? 1 - values[factor / 2] : values[factor / 2];
}

/// GL's equation. In bytes, each product is rounded before they combine.
static double blend_of(raster_blend_equation equation, int channel, const float *source,
                       const float *target, const float *constant, bool bytes) {
    double ours = source[channel] * factor_of(equation.source, channel, source, target, constant);
    double theirs = target[channel] * factor_of(equation.target, channel, source, target, constant);
    if (bytes) {
        ours = round(ours * 255) / 255;
        theirs = round(theirs * 255) / 255;
    }
    const double results[] = {ours + theirs, ours - theirs, theirs - ours,
                              fminf(source[channel], target[channel]),
                              fmaxf(source[channel], target[channel])};
    return bytes ? fmin(fmax(results[equation.op], 0), 1) : results[equation.op];
}

static void check_all_blends(rig *self, bool bytes) {
    enum {
        FACTORS = RASTER_FACTOR_SOURCE_ALPHA_SATURATE + 1
    };
    assay_random random = {3};
    raster_blend_state *blend = &self->state.blend;
    for (uint32_t i = 0; i < 5 * FACTORS * FACTORS; i++) {
        float colors[3][4];
        for (int j = 0; j < 12; j++)
            colors[j / 4][j % 4] = (float)assay_random_below(&random, 256) / 255;
        rig_blend(self, i / FACTORS / FACTORS, i % FACTORS, i / FACTORS % FACTORS);
        if (assay_random_below(&random, 3) == 0)
            blend->alpha.source = RASTER_FACTOR_ONE;
        memcpy(blend->constant, colors[2], sizeof blend->constant);
        rig_clear(self, colors[1], 1, 0);
        rig_fill(self, RIG_COLOR, colors[0], 0.5f);
        for (int channel = 0; channel < 4; channel++) {
            const double wanted = blend_of(channel == 3 ? blend->alpha : blend->color, channel,
                                           colors[0], colors[1], colors[2], bytes);
            if (bytes)
                assert_int_equal(rig_pixel(self, 1, 1) >> 8 * channel & 255, lround(wanted * 255));
            else
                assert_float_equal(floats_at(self, 1, 1)[channel], wanted, 1e-6);
        }
    }
    rig_close(self);
}

static void every_blend_follows_its_equation(void **unused) {
    (void)unused;
    for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++)
        if (assay_isa_available(isa))
            check_all_blends(rig_open((rig_desc){{isa}, .width = 2, .height = 2}), true);
    check_all_blends(
        rig_open((rig_desc){.width = 2, .height = 2, .colors = {RASTER_FORMAT_RGBA32F}}), false);
}

static void each_target_gets_its_output_in_its_format_through_the_mask(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){.width = 67,
                                    .colors = {RASTER_FORMAT_BGRA8, RASTER_FORMAT_RGBX8,
                                               RASTER_FORMAT_RG8, RASTER_FORMAT_RGB565}});
    self->state.masked_channels = RASTER_CHANNEL_GREEN;
    rig_clear(self, (const float[]){0, 1, 0, 0}, 1, 0);
    rig_fill(self, RIG_FOUR_TARGETS, (const float[]){1, 0.2f, 0.4f, 0}, 0.5f);
    const uint32_t wanted[] = {0x00ffff66, 0xff00ff33, 0xff66, 0x07e0 | 6};
    for (int i = 0; i < 4; i++) {
        assert_int_equal(rig_word(self, &self->target.colors[i], 5, 5, 0), wanted[i]);
        assert_int_equal(rig_word(self, &self->target.colors[i], 66, 63, 0), wanted[i]);
    }
    rig_close(self);
}

static void depth_tests_compare_as_named_in_every_format(void **unused) {
    (void)unused;
    const raster_format formats[] = {RASTER_FORMAT_D16, RASTER_FORMAT_D24, RASTER_FORMAT_D24_S8,
                                     RASTER_FORMAT_D32F, RASTER_FORMAT_D32F_S8};
    for (size_t i = 0; i < ASSAY_COUNT(formats); i++) {
        rig *self = rig_open((rig_desc){.width = 4, .height = 4, .depth = formats[i]});
        for (int round = 0; round < 8 * 3 * 2; round++) {
            const raster_test test = round % 8;
            const int outcome = round / 8 % 3; // less, equal, greater
            const float depth = 0.5f + 0.25f * (float)outcome, color[4] = {depth, 1, 1, 1};
            self->state.depth = (raster_depth_state){true, true, test};
            rig_clear(self, black, 0.75f, 0);
            if (round < 8 * 3)
                rig_fill(self, RIG_COLOR, color, depth);
            else
                rig_fill(self, RIG_WRITES_DEPTH, color, 0);
            const bool passed = test >> outcome & 1;
            assert_int_equal(rig_pixel(self, 3, 3) != 0, passed);
            raster_scalar stored[4];
            raster_format_decode_texel(formats[i], self->target.depth.texels, stored);
            assert_float_equal(stored[0].f, (passed ? depth : 0.75f), 1e-5);
        }
        rig_close(self);
    }
}

static void polygon_offset_moves_depth_by_units_and_by_slope(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){.depth = RASTER_FORMAT_D16});
    self->state.depth = (raster_depth_state){true, true, RASTER_TEST_ALWAYS, 3, -10};
    rig_fill(self, RIG_COLOR, white, 0.25f);
    assert_int_equal(rig_word(self, &self->target.depth, 0, 0, 0), 16384 - 10);

    rig_vertex ramp[6];
    rig_rectangle(self, ramp, 0, 0, 64, 64, white);
    for (int i = 0; i < 6; i++)
        ramp[i].position[2] = ramp[i].position[1];
    self->state.depth.offset_units = 0;
    rig_draw(self, RIG_COLOR, RASTER_TOPOLOGY_TRIANGLES, ramp, 6);
    assert_int_equal(rig_word(self, &self->target.depth, 0, 0, 0), lround(3.5 / 64 * 65535));
    rig_close(self);
}

static void each_stencil_outcome_applies_its_face_and_operation(void **unused) {
    (void)unused;
    const uint8_t starts[] = {0, 0x5a, 255}, reference = 0x33, write_mask = 0xfd;
    rig *self = rig_open((rig_desc){.width = 4, .height = 4, .depth = RASTER_FORMAT_D24_S8});
    for (int round = 0; round < 8 * 3 * 3 * 2; round++) {
        const raster_stencil_op op = round % 8;
        const int start = starts[round / 8 % 3], outcome = round / 24 % 3, back = round / 72;
        raster_stencil_face face = {outcome == 0 ? RASTER_TEST_NOT_EQUAL : RASTER_TEST_EQUAL,
                                    .reference = reference, .write_mask = write_mask};
        *(raster_stencil_op *[]){&face.on_fail, &face.on_depth_fail, &face.on_pass}[outcome] = op;
        self->state.stencil = (raster_stencil_state){.enabled = true};
        *(back ? &self->state.stencil.back : &self->state.stencil.front) = face;
        self->state.front_is_clockwise = back;
        self->state.depth = (raster_depth_state){true, false, RASTER_TEST_LESS};
        rig_clear(self, black, 0.5f, (uint8_t)start);
        rig_fill(self, RIG_COLOR, white, outcome == 1 ? 0.75f : 0.25f);

        const int results[] = {
            start,  0,         reference, ASSAY_MIN(start + 1, 255), ASSAY_MAX(start - 1, 0),
            ~start, start + 1, start - 1};
        const uint32_t stencil = (results[op] & write_mask) | (start & ~write_mask);
        assert_int_equal(rig_word(self, &self->target.depth, 1, 2, 0), 0x80000000 | stencil);
        assert_int_equal(rig_pixel(self, 1, 2) != 0, outcome == 2);
    }
    rig_close(self);
}

static void a_discarded_fragment_writes_no_depth_and_passes_no_query(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){.width = 32, .height = 32, .depth = RASTER_FORMAT_D16});
    self->state.depth = (raster_depth_state){true, true, RASTER_TEST_LESS};
    rig_clear(self, black, 1, 0);
    rig_vertex vertices[6];
    rig_rectangle(self, vertices, 0, 0, 32, 32, white);
    raster_query queries[2] = {0};
    for (int i = 0; i < 2; i++) {
        raster_draw_desc draw = rig_describe(self, i == 0 ? RIG_CUTOUT : RIG_COLOR,
                                             RASTER_TOPOLOGY_TRIANGLES, vertices, 6);
        draw.query = &queries[i];
        assert_int_equal(raster_draw(self->context, &draw), ASSAY_OK);
    }
    uint32_t kept = 0;
    for (int32_t i = 0; i < 32 * 32; i++) {
        const uint32_t texel = rig_word(self, &self->textures[0], i % 32, i / 32, 0);
        kept += texel >> 31;
        assert_int_equal(rig_pixel(self, i % 32, i / 32), texel >> 31 ? texel : UINT32_MAX);
    }
    assert_int_equal(queries[0].samples_passed, kept);
    assert_int_equal(queries[1].samples_passed, 32 * 32 - kept);
    assert_int_equal(raster_get_statistics(self->context).fragments, 2 * 32 * 32);
    rig_close(self);
}

static uint32_t samples_written(raster_coverage_state coverage, float alpha) {
    rig *self = rig_open((rig_desc){.width = 4, .height = 4, .samples = 4});
    self->state.coverage = coverage;
    rig_fill(self, RIG_COLOR, (const float[]){1, 1, 1, alpha}, 0.5f);
    uint32_t written = 0;
    for (int32_t sample = 0; sample < 4; sample++)
        written |= (rig_word(self, &self->target.colors[0], 3, 2, sample) & 1) << sample;
    rig_close(self);
    return written;
}

static void coverage_operations_keep_their_share_of_the_samples(void **unused) {
    (void)unused;
    assert_int_equal(samples_written((raster_coverage_state){0}, 0), 15);
    assert_int_equal(samples_written((raster_coverage_state){.from_alpha = true}, 0), 0);
    assert_int_equal(samples_written((raster_coverage_state){.from_alpha = true}, 0.7f), 7);
    assert_int_equal(samples_written((raster_coverage_state){false, true, false, 0.5f}, 1), 3);
    assert_int_equal(samples_written((raster_coverage_state){false, true, true, 0.5f}, 1), 12);
    assert_int_equal(samples_written((raster_coverage_state){true, true, true, 0.25f}, 0.5f), 2);
}

static void a_clear_keeps_to_its_scissor_and_its_masks(void **unused) {
    (void)unused;
    rig *self =
        rig_open((rig_desc){.width = 130,
                            .colors = {RASTER_FORMAT_RGBA8, RASTER_FORMAT_RG16F, RASTER_FORMAT_R8},
                            .depth = RASTER_FORMAT_D24_S8});
    rig_clear(self, white, 1, 0xf0);
    raster_finish(self->context);
    const raster_clear_desc clear = {.target = &self->target,
                                     .scissor = &(raster_rect){63, -1, 66, 99},
                                     .color_targets = 3,
                                     .masked_channels = RASTER_CHANNEL_RED,
                                     .stencil_write_mask = 0x3c,
                                     .stencil = 0x0f};
    assert_int_equal(raster_clear(self->context, &clear), ASSAY_OK);
    for (int32_t x = 0; x < 130; x++) {
        const bool inside = x >= 63 && x < 129;
        assert_int_equal(rig_pixel(self, x, 63), inside ? 0xff : UINT32_MAX);
        assert_int_equal(rig_word(self, &self->target.colors[1], x, 0, 0),
                         inside ? 0x3c00 : 0x3c003c00);
        assert_int_equal(rig_word(self, &self->target.colors[2], x, 0, 0), 0xff);
        assert_int_equal(rig_word(self, &self->target.depth, x, 9, 0),
                         inside ? 0xffffffcc : 0xfffffff0);
    }
    rig_close(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(varyings_are_perspective_correct_and_exact_where_constant),
        cmocka_unit_test(a_fragment_knows_its_place_and_its_slopes),
        cmocka_unit_test(every_blend_follows_its_equation),
        cmocka_unit_test(each_target_gets_its_output_in_its_format_through_the_mask),
        cmocka_unit_test(depth_tests_compare_as_named_in_every_format),
        cmocka_unit_test(polygon_offset_moves_depth_by_units_and_by_slope),
        cmocka_unit_test(each_stencil_outcome_applies_its_face_and_operation),
        cmocka_unit_test(a_discarded_fragment_writes_no_depth_and_passes_no_query),
        cmocka_unit_test(coverage_operations_keep_their_share_of_the_samples),
        cmocka_unit_test(a_clear_keeps_to_its_scissor_and_its_masks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

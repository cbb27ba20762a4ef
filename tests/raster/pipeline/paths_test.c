/// Fast paths, threads and batch limits change no bit.
#include "base/float_state.h"
#include "batch/batch.h"
#include "rig.h"
#include "support/test.h"
#include "texture/channel.h"

#include <math.h>

static const float white[4] = {1, 1, 1, 1};

static uint64_t hash_sprites(rig_desc desc, rig_shader shader, uint64_t seed,
                             raster_statistics *statistics) {
    rig *self = rig_open(desc);
    rig_draw_sprites(self, shader, seed);
    const uint64_t hash = rig_hash(self);
    *statistics = raster_get_statistics(self->context);
    rig_close(self);
    return hash;
}

static void assert_fused_equals_general(assay_isa isa, rig_shader shader, uint64_t seed) {
    rig_desc desc = {{isa, 1}, .width = 100, .height = 90, .samples = seed % 4 == 3 ? 4 : 1};
    raster_statistics fused, general;
    const uint64_t hash = hash_sprites(desc, shader, seed, &fused);
    desc.context.general_only = true;
    if (hash_sprites(desc, shader, seed, &general) != hash)
        fail_msg("%s, shader %d, seed %d", assay_isa_name(isa), shader, (int)seed);
    assert_true(fused.fragments > 0);
    assert_int_equal(fused.fused_fragments, fused.fragments);
    assert_int_equal(general.general_fragments, fused.fragments);
    assert_int_equal(fused.rectangles > 0, desc.samples == 1 && shader != RIG_POINT_SPRITE);
    assert_int_equal(general.rectangles, 0);
}

static void each_fused_form_equals_the_general_path(void **unused) {
    (void)unused;
    for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++)
        for (rig_shader shader = 0; shader < RIG_FUSED_COUNT && assay_isa_available(isa); shader++)
            for (uint64_t round = 0; round < 4; round++)
                assert_fused_equals_general(isa, shader, 100 * isa + 4 * shader + round);
}

static void a_lookup_at_clamped_coordinates_is_fused_too(void **unused) {
    (void)unused;
    for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++)
        for (uint64_t round = 0; round < 4 && assay_isa_available(isa); round++)
            assert_fused_equals_general(isa, RIG_FRAMED, 100 * (uint64_t)isa + round);
}

static void fill_with_noise(const raster_image *image, assay_random *random) {
    const raster_format_info *format = raster_format_describe(image->format);
    for (size_t at = 0; at < raster_image_size(image); at++)
        image->texels[at] =
            format->filler && at % 4 == 3 ? format->filler : (uint8_t)assay_random_next(random);
}

static uint64_t hash_sprites_from(raster_context_desc context, const raster_texture_view *view,
                                  uint64_t seed) {
    rig *self = rig_open((rig_desc){context, .width = 80, .height = 70});
    self->mipmaps = view;
    rig_draw_sprites(self, seed % 2 ? RIG_TINTED : RIG_GLYPH, seed);
    const uint64_t hash = rig_hash(self);
    assert_int_equal(raster_get_statistics(self->context).general_fragments > 0,
                     context.general_only);
    rig_close(self);
    return hash;
}

static void sprites_from_any_format_of_bytes_are_fused_with_or_without_mipmaps(void **unused) {
    (void)unused;
    assay_random random = {1};
    for (raster_format format = RASTER_FORMAT_R8; format <= RASTER_FORMAT_LA8; format++) {
        raster_image levels[2];
        for (int32_t level = 0; level < 2; level++) {
            assert_true(
                raster_image_create(&levels[level], format, 32 >> level, 32 >> level, 1, 1));
            fill_with_noise(&levels[level], &random);
        }
        for (int32_t round = 0; round < 3; round++) {
            raster_texture_view view = {.images = levels, .level_count = 1 + round % 2};
            for (int c = 0; c < 4 && round == 2; c++)
                view.swizzle[c] = assay_random_below(&random, RASTER_SWIZZLE_ONE + 1);
            const uint64_t seed = assay_random_next(&random);
            const uint64_t expected =
                hash_sprites_from((raster_context_desc){0, 1, true}, &view, seed);
            for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++)
                if (assay_isa_available(isa) &&
                    hash_sprites_from((raster_context_desc){isa, 1}, &view, seed) != expected)
                    fail_msg("%s on %s, round %d", raster_format_describe(format)->name,
                             assay_isa_name(isa), round);
        }
        raster_image_destroy(&levels[0]);
        raster_image_destroy(&levels[1]);
    }
}

/// Draws sprites, then panels from a texture that is opaque but for a row and a column.
static uint64_t hash_panels(raster_context_desc context, uint64_t seed, uint64_t *hidden) {
    rig *self = rig_open((rig_desc){context, .width = 100, .height = 90});
    assay_random random = {seed};
    raster_image panel;
    assert_true(raster_image_create(&panel, RASTER_FORMAT_RGBA8, 48, 48, 1, 1));
    fill_with_noise(&panel, &random);
    const uint64_t clear_line = seed % 3 * 47 / 2;
    for (uint32_t texel = 0; texel < 48 * 48; texel++)
        panel.texels[4 * texel + 3] =
            texel % 48 == clear_line || texel / 48 == clear_line ? 40 : 255;
    rig_draw_sprites(self, RIG_TINTED, seed);
    self->state.masked_channels = 0;
    rig_blend(self, RASTER_BLEND_ADD, RASTER_FACTOR_SOURCE_ALPHA,
              RASTER_FACTOR_ONE_MINUS_SOURCE_ALPHA);
    for (int i = 0; i < 12; i++) {
        float place[4], frame[4];
        for (int k = 0; k < 4; k++) {
            place[k] = floorf(assay_random_range(&random, 0, 60));
            frame[k] = floorf(assay_random_range(&random, -8, 56) * 2) / 96;
        }
        rig_vertex corners[6];
        rig_rectangle(self, corners, place[0], place[1], place[0] + place[2] + 16,
                      place[1] + place[3] + 16, (const float[]){1, 0.5f, 1, i % 5 ? 1 : 0.99f});
        for (rig_vertex *corner = corners; corner < corners + 6; corner++)
            for (int axis = 0; axis < 2; axis++)
                corner->uv[axis] = frame[axis + (corner->uv[axis] > 0 ? 2 : 0)];
        self->state.blend.enabled = seed % 8 != 0 || i != 6;
        rig_bind(self, 0, &panel, i % 2, i % 3);
        rig_draw(self, RIG_TINTED, RASTER_TOPOLOGY_TRIANGLES, corners, 6);
    }
    const uint64_t hash = rig_hash(self);
    *hidden = raster_get_statistics(self->context).hidden_fragments;
    rig_close(self);
    raster_image_destroy(&panel);
    return hash;
}

static void sprites_under_opaque_ones_are_not_drawn_and_nothing_else_changes(void **unused) {
    (void)unused;
    uint32_t seeds_that_hid = 0;
    for (uint64_t seed = 0; seed < 120; seed++) {
        const assay_isa isa = ASSAY_ISA_PORTABLE + seed / 3 % (ASSAY_ISA_COUNT - 1);
        uint64_t hidden;
        const uint64_t expected = hash_panels((raster_context_desc){0, 1, true}, seed, &hidden);
        assert_int_equal(hidden, 0);
        if (hash_panels((raster_context_desc){assay_isa_available(isa) ? isa : 0, 1}, seed,
                        &hidden) != expected)
            fail_msg("seed %d", (int)seed);
        seeds_that_hid += hidden > 0;
    }
    assert_true(seeds_that_hid > 60);
}

static void a_draw_of_a_few_hundred_sprites_is_the_same_on_any_number_of_threads(void **unused) {
    (void)unused;
    enum {
        SPRITES = 233
    };
    uint64_t hashes[2];
    for (uint32_t threads = 1; threads <= 5; threads++) {
        rig *self = rig_open((rig_desc){{.thread_count = threads}});
        static rig_vertex corners[SPRITES][6];
        for (int i = 0; i < SPRITES; i++) {
            const float x = (float)(i * 7 % 59), y = (float)(i * 11 % 57);
            rig_rectangle(self, corners[i], x, y, x + 9, y + 8,
                          (const float[]){x / 64, y / 64, 1, 0.5f});
        }
        rig_blend(self, RASTER_BLEND_ADD, RASTER_FACTOR_SOURCE_ALPHA,
                  RASTER_FACTOR_ONE_MINUS_SOURCE_ALPHA);
        rig_draw(self, RIG_COLOR, RASTER_TOPOLOGY_TRIANGLES, corners[0], 6 * SPRITES);
        hashes[threads > 1] = rig_hash(self);
        assert_int_equal(hashes[threads > 1], hashes[0]);
        assert_int_equal(raster_get_statistics(self->context).rectangles, SPRITES);
        rig_close(self);
    }
}

/// The floats on both sides of every step from one code to the next.
static void srgb_is_encoded_exactly_at_every_step(void **unused) {
    (void)unused;
    for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++) {
        if (!assay_isa_available(isa))
            continue;
        rig *self = rig_open(
            (rig_desc){{isa, 1}, .width = 2, .height = 2, .colors = {RASTER_FORMAT_SRGB8_A8}});
        for (uint32_t code = 0; code < UINT8_MAX; code++) {
            const float step = raster_srgb_curve[2 * code + 1];
            rig_fill(self, RIG_COLOR,
                     (const float[]){nextafterf(step, 0), step, raster_srgb_curve[2 * code], 0},
                     0.5f);
            assert_int_equal(rig_pixel(self, 1, 1), code | (code + 1) << 8 | code << 16);
        }
        rig_close(self);
    }
}

static void every_format_is_blended_as_the_reference_does(void **unused) {
    (void)unused;
    for (raster_format format = RASTER_FORMAT_R8; format < RASTER_FORMAT_D16; format++) {
        rig_desc desc = {{.thread_count = 1, .general_only = true},
                         .width = 35,
                         .height = 33,
                         .samples = format % 3 == 0 ? 4 : 1,
                         .colors = {format}};
        raster_statistics statistics;
        const uint64_t expected = hash_sprites(desc, RIG_TINTED, format, &statistics);
        for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++) {
            desc.context = (raster_context_desc){isa, 1};
            if (assay_isa_available(isa) &&
                hash_sprites(desc, RIG_TINTED, format, &statistics) != expected)
                fail_msg("%s on %s", raster_format_describe(format)->name, assay_isa_name(isa));
        }
    }
}

/// Every byte times every tint that is, or is nearly, a whole number of 255ths.
static void a_tint_in_bytes_rounds_as_it_does_in_floats(void **unused) {
    (void)unused;
    const float errors[] = {0, 0.0009f, -0.0009f, 0.002f};
    uint64_t hashes[2];
    for (int general_only = 0; general_only < 2; general_only++) {
        rig *self = rig_open((rig_desc){{.general_only = general_only}, .height = 1024});
        raster_image ramp;
        assert_true(raster_image_create(&ramp, RASTER_FORMAT_RGBA8, 64, 1, 1, 1));
        for (int i = 0; i < 256; i++)
            ramp.texels[i] = (uint8_t)i;
        rig_bind(self, 0, &ramp, RASTER_FILTER_NEAREST, RASTER_WRAP_CLAMP);
        for (int row = 0; row < 1024; row++) {
            const float tint = ((float)(row % 256) + errors[row / 256]) / 255;
            rig_vertex vertices[6];
            rig_rectangle(self, vertices, 0, (float)row, 64, (float)row + 1,
                          (const float[]){tint, tint, tint, tint});
            rig_draw(self, RIG_TINTED, RASTER_TOPOLOGY_TRIANGLES, vertices, 6);
        }
        hashes[general_only] = rig_hash(self);
        assert_int_equal(raster_get_statistics(self->context).fused_fragments,
                         general_only ? 0 : 64 * 1024);
        raster_image_destroy(&ramp);
        rig_close(self);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_primitive_that_no_form_fits_goes_the_general_way_in_its_turn(void **unused) {
    (void)unused;
    uint64_t hashes[2];
    for (int general_only = 0; general_only < 2; general_only++) {
        rig *self = rig_open((rig_desc){.context = {.general_only = general_only}});
        rig_vertex vertices[4][6];
        for (int i = 0; i < 4; i++)
            rig_rectangle(self, vertices[i], (float)i, 0, (float)i + 10, 10, white);
        vertices[1][0].color[1] = vertices[1][5].color[1] = 0.5f;
        for (int i = 0; i < 4; i++)
            vertices[2][0].position[i] = vertices[2][0].position[i] * 2;
        vertices[2][5].slot = 1; // which the shader does not read
        rig_blend(self, RASTER_BLEND_ADD, RASTER_FACTOR_ONE, RASTER_FACTOR_ONE_MINUS_SOURCE_ALPHA);
        rig_draw(self, RIG_TINTED, RASTER_TOPOLOGY_TRIANGLES, vertices[0], 24);
        hashes[general_only] = rig_hash(self);
        // All of the shaded rectangle, and the half of the next that is in perspective.
        assert_int_equal(raster_get_statistics(self->context).general_fragments,
                         general_only ? 400 : 100 + 45);
        rig_close(self);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void the_callers_floating_point_mode_changes_nothing_and_is_kept(void **unused) {
    (void)unused;
#if defined(__x86_64__)
    const uint64_t strange = ASSAY_FLOAT_CONTROL | 0x6000 | 0x8040; // toward zero, no denormals
#else
    const uint64_t strange = 0x1c00000;
#endif
    uint64_t hashes[2];
    for (int round = 0; round < 2; round++) {
        rig *self = rig_open((rig_desc){.context = {.thread_count = 3},
                                        .width = 200,
                                        .height = 200,
                                        .colors = {RASTER_FORMAT_RGBA32F},
                                        .depth = RASTER_FORMAT_D24});
        rig_vertex vertices[3] = {rig_at(self, 0.3f, 1), rig_at(self, 199, 7.7f),
                                  rig_at(self, 90, 198)};
        vertices[1].color[0] = vertices[1].position[2] = 0.3f;
        vertices[0].color[1] = vertices[1].color[1] = vertices[2].color[1] = 1e-40f;
        self->state.depth = (raster_depth_state){true, true, RASTER_TEST_LESS};
        const raster_draw_desc draw =
            rig_describe(self, RIG_COLOR, RASTER_TOPOLOGY_TRIANGLES, vertices, 3);

        const uint64_t mode = round == 0 ? ASSAY_FLOAT_CONTROL : strange;
        assay_float_control_write(mode);
        rig_clear(self, white, 0.9999999f, 0);
        const assay_status status = raster_draw(self->context, &draw);
        hashes[round] = rig_hash(self);
        const uint64_t after = assay_float_control_read();
        assay_float_control_write(ASSAY_FLOAT_CONTROL);
        assert_int_equal(status, ASSAY_OK);
        assert_int_equal(after & ~(uint64_t)ASSAY_FLOAT_STICKY_FLAGS, mode);
        rig_close(self);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

/// Small triangles in blended layers. Every other one crosses the near plane, and so splits.
static rig_vertex *make_crowd(const rig *self, uint32_t count) {
    rig_vertex *vertices = test_malloc(3 * count * sizeof *vertices);
    assay_random random = {5};
    for (uint32_t i = 0; i < count; i++) {
        const float x = assay_random_range(&random, 0, 190),
                    y = assay_random_range(&random, 0, 120);
        for (uint32_t corner = 0; corner < 3; corner++) {
            rig_vertex *vertex = &vertices[3 * i + corner];
            *vertex = rig_at(self, x + (corner == 1 ? 4.0f : 0), y + (corner == 2 ? 4.0f : 0));
            vertex->position[2] = corner == 0 && i % 2 ? -1.5f : 0;
            vertex->color[corner] = assay_random_range(&random, 0, 1);
            vertex->color[3] = 0.1f;
        }
    }
    return vertices;
}

static void a_draw_larger_than_a_batch_keeps_its_order_in_bounded_memory(void **unused) {
    (void)unused;
    enum {
        TRIANGLES = 60000,
        PIECE = 500
    };
    uint64_t hashes[2];
    for (int whole = 0; whole < 2; whole++) {
        rig *self =
            rig_open((rig_desc){{.thread_count = whole ? 5 : 1}, .width = 192, .height = 128});
        rig_vertex *vertices = make_crowd(self, TRIANGLES);
        rig_blend(self, RASTER_BLEND_ADD, RASTER_FACTOR_SOURCE_ALPHA,
                  RASTER_FACTOR_ONE_MINUS_SOURCE_ALPHA);
        const uint32_t step = 3 * (whole ? TRIANGLES : PIECE);
        for (uint32_t first = 0; first < 3 * TRIANGLES; first += step) {
            rig_draw(self, RIG_COLOR, RASTER_TOPOLOGY_TRIANGLES, vertices + first, step);
            raster_finish(self->context);
        }
        hashes[whole] = rig_hash(self);
        const raster_statistics statistics = raster_get_statistics(self->context);
        assert_true(statistics.batches > 1);
        assert_true(statistics.peak_batch_bytes <= RASTER_BATCH_LEAST_BYTES);
        test_free(vertices);
        rig_close(self);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_large_target_is_drawn_in_fewer_batches(void **unused) {
    (void)unused;
    enum {
        TRIANGLES = 60000,
        SIDE = 4096
    };
    rig *self = rig_open((rig_desc){.width = SIDE, .height = SIDE, .colors = {RASTER_FORMAT_R8}});
    rig_vertex *vertices = make_crowd(self, TRIANGLES);
    rig_draw(self, RIG_COLOR, RASTER_TOPOLOGY_TRIANGLES, vertices, 3 * TRIANGLES);
    raster_finish(self->context);
    const raster_statistics statistics = raster_get_statistics(self->context);
    assert_int_equal(statistics.batches, 1);
    assert_in_range(statistics.peak_batch_bytes, RASTER_BATCH_LEAST_BYTES + 1,
                    SIDE * SIDE * RASTER_BATCH_BYTES_PER_PIXEL);
    test_free(vertices);
    rig_close(self);
}

static void more_pairs_of_primitive_and_tile_than_the_bins_hold_are_all_drawn(void **unused) {
    (void)unused;
    enum {
        LINES = 600,
        SIDE = 2048
    }; // each line is binned into 1,024 tiles
    rig *self = rig_open((rig_desc){.width = SIDE, .height = SIDE, .colors = {RASTER_FORMAT_R8}});
    const rig_vertex ends[2] = {rig_at(self, 0.5f, 0.5f), rig_at(self, SIDE - 0.5f, SIDE - 0.5f)};
    raster_draw_desc draw = rig_describe(self, RIG_COLOR, RASTER_TOPOLOGY_LINES, ends, 2);
    draw.instance_count = LINES;
    assert_int_equal(raster_draw(self->context, &draw), ASSAY_OK);
    assert_int_equal(raster_get_statistics(self->context).fragments, LINES * (SIDE - 1));
    rig_close(self);
}

static void more_draws_than_a_batch_has_commands_are_all_drawn(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){.width = 128, .height = 64});
    for (int32_t i = 0; i < 128 * 64; i++) {
        const int32_t row = i / 128;
        const rig_vertex point = rig_at(self, (float)(i % 128) + 0.5f, (float)row + 0.5f);
        rig_draw(self, RIG_COLOR, RASTER_TOPOLOGY_POINTS, &point, 1);
    }
    for (int32_t i = 0; i < 128 * 64; i++)
        assert_int_equal(rig_pixel(self, i % 128, i / 128), UINT32_MAX);
    assert_in_range(raster_get_statistics(self->context).batches, 2, 3);
    rig_close(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fused_form_equals_the_general_path),
        cmocka_unit_test(a_lookup_at_clamped_coordinates_is_fused_too),
        cmocka_unit_test(sprites_from_any_format_of_bytes_are_fused_with_or_without_mipmaps),
        cmocka_unit_test(sprites_under_opaque_ones_are_not_drawn_and_nothing_else_changes),
        cmocka_unit_test(a_draw_of_a_few_hundred_sprites_is_the_same_on_any_number_of_threads),
        cmocka_unit_test(srgb_is_encoded_exactly_at_every_step),
        cmocka_unit_test(every_format_is_blended_as_the_reference_does),
        cmocka_unit_test(a_tint_in_bytes_rounds_as_it_does_in_floats),
        cmocka_unit_test(a_primitive_that_no_form_fits_goes_the_general_way_in_its_turn),
        cmocka_unit_test(the_callers_floating_point_mode_changes_nothing_and_is_kept),
        cmocka_unit_test(a_draw_larger_than_a_batch_keeps_its_order_in_bounded_memory),
        cmocka_unit_test(a_large_target_is_drawn_in_fewer_batches),
        cmocka_unit_test(more_pairs_of_primitive_and_tile_than_the_bins_hold_are_all_drawn),
        cmocka_unit_test(more_draws_than_a_batch_has_commands_are_all_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Sampling: known values from the reference path, and the same bits from every kernel.
#include "assay/random.h"
#include "raster/sample.h"
#include "support/test.h"

#include <math.h>

enum {
    LANES = 48
};

/// A texture with its images.
typedef struct texture {
    raster_image images[RASTER_MAX_LEVELS * RASTER_CUBE_FACES];
    raster_texture_view view;
} texture;

/// The arrays of one lookup.
typedef struct lanes {
    raster_scalar at[3][LANES], along_x[3][LANES], along_y[3][LANES];
    raster_scalar lod[LANES], reference[LANES], live[LANES], results[4][LANES];
} lanes;

static const raster_sampler_state bilinear = {
    .mag_filter = RASTER_FILTER_LINEAR, .min_filter = RASTER_FILTER_LINEAR, .max_lod = 1000};

static int32_t faces_of(const texture *made) {
    return made->view.shape == RASTER_TEXTURE_CUBE ? RASTER_CUBE_FACES : 1;
}

static void make_texture(texture *made, raster_texture_shape shape, raster_format format,
                         raster_box size, int32_t levels) {
    *made = (texture){.view = {.shape = shape, .images = made->images, .level_count = levels}};
    for (int32_t i = 0; i < levels * faces_of(made); i++) {
        const int32_t level = i / faces_of(made);
        const int32_t layers = shape == RASTER_TEXTURE_3D ? size.layers >> level : size.layers;
        assert_true(raster_image_create(&made->images[i], format, ASSAY_MAX(size.width >> level, 1),
                                        ASSAY_MAX(size.height >> level, 1), ASSAY_MAX(layers, 1),
                                        1));
    }
}

static void free_texture(texture *made) {
    for (size_t i = 0; i < ASSAY_COUNT(made->images); i++)
        raster_image_destroy(&made->images[i]);
}

static void fill_floats(const raster_image *image, float value) {
    for (size_t at = 0; at < raster_image_size(image); at += sizeof value)
        memcpy(image->texels + at, &value, sizeof value);
}

static raster_lookup lookup_of(lanes *data, size_t count, raster_lod_source source) {
    return (raster_lookup){
        .count = count,
        .lod_source = source,
        .coordinates = {data->at[0], data->at[1], data->at[2]},
        .gradient_x = {data->along_x[0], data->along_x[1], data->along_x[2]},
        .gradient_y = {data->along_y[0], data->along_y[1], data->along_y[2]},
        .lod = data->lod,
        .reference = data->reference,
        .results = {data->results[0], data->results[1], data->results[2], data->results[3]},
    };
}

static raster_sampler reference_sampler(const texture *from, const raster_sampler_state *state) {
    raster_sampler sampler;
    raster_sampler_prepare(&sampler, &from->view, state, ASSAY_ISA_PORTABLE, false);
    assert_int_equal(sampler.path, RASTER_PATH_REFERENCE);
    return sampler;
}

/// The red of lane 0.
static float sample_red(const texture *from, const raster_sampler_state *state, lanes *data,
                        raster_lod_source source) {
    const raster_sampler sampler = reference_sampler(from, state);
    const raster_lookup lookup = lookup_of(data, 4, source);
    assert_int_equal(raster_sample(&sampler, &lookup), 0);
    return data->results[0][0].f;
}

static float red_at(const texture *from, const raster_sampler_state *state, float x, float y,
                    float z) {
    lanes data = {.at = {{{x}}, {{y}}, {{z}}}};
    return sample_red(from, state, &data, RASTER_LOD_EXPLICIT);
}

static void bytes_filter_in_256ths_and_wrap_three_ways(void **unused) {
    (void)unused;
    texture row;
    make_texture(&row, RASTER_TEXTURE_2D, RASTER_FORMAT_R8, (raster_box){.width = 4}, 1);
    memcpy(row.images[0].texels, (uint8_t[]){10, 20, 100, 255}, 4);
    static const struct {
        raster_wrap wrap;
        float u;
        int expected;
    } cases[] = {
        {RASTER_WRAP_CLAMP, 0.375f, 20},   {RASTER_WRAP_CLAMP, 0.37499f, 20},
        {RASTER_WRAP_CLAMP, 0.4375f, 40},  {RASTER_WRAP_CLAMP, 0.75f, 178},
        {RASTER_WRAP_CLAMP, -7, 10},       {RASTER_WRAP_CLAMP, INFINITY, 255},
        {RASTER_WRAP_CLAMP, NAN, 10},      {RASTER_WRAP_REPEAT, 0, 133},
        {RASTER_WRAP_REPEAT, -2.625f, 20}, {RASTER_WRAP_MIRROR, 1.375f, 100},
        {RASTER_WRAP_MIRROR, -0.375f, 20}, {RASTER_WRAP_MIRROR, 1, 255},
    };
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
        raster_sampler_state state = bilinear;
        state.wrap[0] = cases[i].wrap;
        assert_int_equal(lroundf(255 * red_at(&row, &state, cases[i].u, 0, 0)), cases[i].expected);
    }
    free_texture(&row);
}

/// Each level holds its own number, so a trilinear lookup reads back its level of detail.
static void the_level_of_detail_is_log2_of_the_longer_gradient(void **unused) {
    (void)unused;
    texture chain;
    make_texture(&chain, RASTER_TEXTURE_2D, RASTER_FORMAT_R32F,
                 (raster_box){.width = 64, .height = 64}, 7);
    for (int level = 0; level < 7; level++)
        fill_floats(&chain.images[level], (float)level);
    raster_sampler_state state = bilinear;
    state.mip_filter = RASTER_MIP_LINEAR;
    for (int texels = 2; texels <= 40; texels++) {
        lanes data = {.lod = {{0.25f}}};
        data.at[0][1].f = 1.0f / 64;
        data.at[1][2].f = (float)texels / 64;
        state.max_anisotropy = 1;
        const float isotropic = sample_red(&chain, &state, &data, RASTER_LOD_IMPLICIT);
        assert_float_equal(isotropic, log2f((float)texels) + 0.25f, 0.0025f);

        state.max_anisotropy = 2;
        const float anisotropic = sample_red(&chain, &state, &data, RASTER_LOD_IMPLICIT);
        assert_float_equal(anisotropic, isotropic - 1, 0.0025f);
    }
    free_texture(&chain);
}

static void a_cube_filters_across_edges_and_corners(void **unused) {
    (void)unused;
    texture cube;
    make_texture(&cube, RASTER_TEXTURE_CUBE, RASTER_FORMAT_R32F,
                 (raster_box){.width = 2, .height = 2}, 1);
    for (int face = 0; face < RASTER_CUBE_FACES; face++)
        fill_floats(&cube.images[face], (float)(3 << face));
    for (int i = 0; i < 27; i++) {
        const int direction[3] = {i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
        float sum = 0;
        float faces = 0;
        for (int axis = 0; axis < 3; axis++) {
            sum += direction[axis] ? (float)(3 << (2 * axis + (direction[axis] < 0))) : 0;
            faces += direction[axis] != 0;
        }
        const float red =
            red_at(&cube, &bilinear, (float)direction[0], (float)direction[1], (float)direction[2]);
        if (faces > 0)
            assert_float_equal(red, sum / faces, 1e-4f);
    }
    raster_sampler_state separate = bilinear;
    separate.separate_faces = true;
    assert_float_equal(red_at(&cube, &separate, 1, 0.99f, 0), 3, 0);
    free_texture(&cube);
}

static void a_shadow_lookup_compares_before_it_filters(void **unused) {
    (void)unused;
    texture map;
    make_texture(&map, RASTER_TEXTURE_2D, RASTER_FORMAT_D32F, (raster_box){.width = 2}, 1);
    memcpy(map.images[0].texels, (float[]){0.1f, 0.6f}, 8);
    raster_sampler_state state = bilinear;
    state.compare = true;
    state.compare_set = RASTER_SHADOW_LESS | RASTER_SHADOW_EQUAL;
    lanes data = {.at = {{{0.375f}}}, .reference = {{0.6f}}};
    assert_float_equal(sample_red(&map, &state, &data, RASTER_LOD_EXPLICIT), 0.25f, 0);
    free_texture(&map);
}

static void only_live_lanes_make_notes(void **unused) {
    (void)unused;
    texture small;
    make_texture(&small, RASTER_TEXTURE_2D, RASTER_FORMAT_RGBX8, (raster_box){.width = 2}, 1);
    lanes data = {.at = {{{.i = 1}, {.i = 2}}}, .live = {{.i = -1}}};
    raster_lookup lookup = lookup_of(&data, 4, RASTER_LOD_EXPLICIT);
    lookup.live = data.live;
    raster_sampler sampler = reference_sampler(&small, &bilinear);
    assert_int_equal(raster_fetch(&sampler, &lookup), 0);
    assert_true(data.results[3][0].f == 1 && data.results[3][1].f == 0);
    data.live[1].i = -1;
    assert_int_equal(raster_fetch(&sampler, &lookup), RASTER_NOTE_OUT_OF_RANGE);

    small.view.images = NULL;
    sampler = reference_sampler(&small, &bilinear);
    assert_int_equal(raster_sample(&sampler, &lookup), RASTER_NOTE_INCOMPLETE);
    assert_true(data.results[0][1].f == 0 && data.results[3][1].f == 1);
    data.live[0].i = data.live[1].i = 0;
    assert_int_equal(raster_sample(&sampler, &lookup), 0);
    free_texture(&small);
}

static void a_size_needs_no_level_and_keeps_an_arrays_layers(void **unused) {
    (void)unused;
    texture array;
    make_texture(&array, RASTER_TEXTURE_2D_ARRAY, RASTER_FORMAT_R8, (raster_box){0, 0, 0, 13, 2, 5},
                 1);
    lanes data = {.lod = {{.i = 2}, {.i = -1}}};
    const raster_sampler sampler = reference_sampler(&array, &bilinear);
    const raster_lookup lookup = lookup_of(&data, 2, RASTER_LOD_EXPLICIT);
    raster_texture_size(&sampler, &lookup);
    for (int axis = 0; axis < 3; axis++) {
        assert_int_equal(data.results[axis][0].i, ((int[]){3, 1, 5})[axis]);
        assert_int_equal(data.results[axis][1].i, 0);
    }
    free_texture(&array);
}

// Random lookups

static int32_t below(assay_random *random, int32_t bound) {
    return (int32_t)assay_random_below(random, (uint32_t)bound);
}

static void make_random_texture(assay_random *random, texture *made) {
    static const raster_format rarer[] = {RASTER_FORMAT_D24_S8, RASTER_FORMAT_RGBA32F};
    raster_format format = (raster_format)(1 + below(random, RASTER_FORMAT_S8 - 1));
    if (below(random, 3) == 0 || format == RASTER_FORMAT_D32)
        format = below(random, 4) ? RASTER_FORMAT_RGBA8 : rarer[below(random, 2)];
    const raster_texture_shape shape =
        (raster_texture_shape)(below(random, 3) ? below(random, 4) : 0);
    raster_box size = {.width = 1 + below(random, 24), .height = 1 + below(random, 24)};
    if (shape == RASTER_TEXTURE_CUBE)
        size.height = size.width;
    else if (shape != RASTER_TEXTURE_2D)
        size.layers = 1 + below(random, 5);
    make_texture(made, shape, format, size, below(random, 3) ? 1 + below(random, 5) : 1);

    for (int32_t i = 0; i < made->view.level_count * faces_of(made); i++) {
        for (size_t at = 0; at < raster_image_size(&made->images[i]); at++) {
            const bool is_filler = format == RASTER_FORMAT_RGBX8 && at % 4 == 3;
            made->images[i].texels[at] = is_filler ? 255 : (uint8_t)assay_random_next(random);
        }
    }
    for (int c = 0; c < 4; c++)
        made->view.swizzle[c] = (raster_swizzle)(below(random, 8) ? 0 : below(random, 7));
    made->view.unwritten = below(random, 8) == 0;
}

static raster_sampler_state random_state(assay_random *random) {
    raster_sampler_state state = {.max_lod = 1000};
    state.mag_filter = (raster_filter)below(random, 2);
    state.min_filter = below(random, 2) ? state.mag_filter : (raster_filter)below(random, 2);
    state.mip_filter = (raster_mip_filter)below(random, 3);
    for (int axis = 0; axis < 3; axis++)
        state.wrap[axis] = (raster_wrap)below(random, 3);
    if (below(random, 4) == 0) {
        state.min_lod = assay_random_range(random, -1, 2);
        state.max_lod = assay_random_range(random, 0, 4);
    }
    state.max_anisotropy = below(random, 3) ? 1 : assay_random_range(random, 1, 16);
    state.rounds_probes_up = below(random, 2);
    state.magnify_up_to = below(random, 4) ? 0 : 0.5f;
    state.compare = below(random, 2);
    state.compare_set = (uint8_t)below(random, 8);
    state.separate_faces = below(random, 3) == 0;
    return state;
}

/// Mostly near `centre`; sometimes on a boundary between texels, or any bits at all.
static raster_scalar random_float(assay_random *random, float centre, float spread) {
    static const float extremes[] = {NAN, INFINITY, -INFINITY, -0.0f, -1e-9f, 1e30f};
    switch (below(random, 80)) {
    case 0: return (raster_scalar){.u = (uint32_t)assay_random_next(random)};
    case 1: return (raster_scalar){extremes[below(random, ASSAY_COUNT(extremes))]};
    case 2: return (raster_scalar){(float)(below(random, 65) - 32) / 16};
    default: return (raster_scalar){centre + assay_random_range(random, -spread, spread)};
    }
}

static void fill_lanes(assay_random *random, bool is_fetch, lanes *data) {
    const float spread = exp2f(assay_random_range(random, -7, 1));
    for (int axis = 0; axis < 3; axis++) {
        const float centre = assay_random_range(random, -1.2f, 2.2f);
        for (int i = 0; i < LANES; i++) {
            data->at[axis][i] = random_float(random, centre, spread);
            data->along_x[axis][i] = random_float(random, 0, spread);
            data->along_y[axis][i] = random_float(random, 0, spread);
            if (is_fetch && below(random, 100))
                data->at[axis][i].i = below(random, axis == 2 ? 2 : 6);
        }
    }
    for (int i = 0; i < LANES; i++) {
        data->lod[i] = random_float(random, 1, 2);
        if (is_fetch)
            data->lod[i].i = spread < 0.1f ? 0 : below(random, 4) - 1;
        data->reference[i] = random_float(random, 0.5f, 0.6f);
        data->live[i].i = below(random, 8) ? 0 : -1;
    }
}

/// Runs a random lookup, the same one for the same seed, and returns its notes.
static unsigned look_up(const raster_sampler *sampler, uint64_t seed, lanes *data) {
    assay_random random = {seed};
    const bool is_fetch = below(&random, 4) == 0;
    fill_lanes(&random, is_fetch, data);
    const size_t count = 4 * (size_t)(1 + below(&random, LANES / 4));
    raster_lookup lookup = lookup_of(data, count, (raster_lod_source)below(&random, 3));
    lookup.live = below(&random, 2) ? data->live : NULL;
    if (lookup.lod_source == RASTER_LOD_GRADIENTS || below(&random, 2))
        lookup.lod = NULL;
    for (int axis = 0; axis < 3 && sampler->view.shape != RASTER_TEXTURE_CUBE; axis++)
        lookup.offset[axis] = below(&random, 6) ? 0 : below(&random, 16) - 8;
    if (below(&random, 2))
        lookup.results[below(&random, 4)] = NULL;
    if (lookup.results[0] && below(&random, 2)) {
        memcpy(data->results[0], data->at[1], sizeof data->at[1]);
        lookup.coordinates[1] = data->results[0];
    }
    const unsigned notes = (is_fetch ? raster_fetch : raster_sample)(sampler, &lookup);
    for (int c = 0; c < 4; c++)
        memset(data->results[c] + count, 0, (LANES - count) * sizeof(raster_scalar));
    return notes;
}

static void assert_same_results(const raster_sampler *sampler, uint64_t seed, const lanes *expected,
                                const lanes *actual) {
    for (int i = 0; i < 4 * LANES; i++) {
        const raster_scalar a = expected->results[i / LANES][i % LANES];
        const raster_scalar b = actual->results[i / LANES][i % LANES];
        if (a.u != b.u && (raster_format_is_integer(sampler->format) || !isnan(a.f) || !isnan(b.f)))
            fail_msg("seed %d, %s, shape %d, channel %d, lane %d: %a, not %a", (int)seed,
                     sampler->format->name, sampler->view.shape, i / LANES, i % LANES, b.f, a.f);
    }
}

static void every_kernel_gives_the_bits_of_the_reference(void **unused) {
    (void)unused;
    int paths_run[3] = {0};
    int plain_runs = 0;
    for (uint64_t seed = 0; seed < 12000; seed++) {
        assay_random random = {~seed};
        texture made;
        make_random_texture(&random, &made);
        const raster_sampler_state state = random_state(&random);
        raster_sampler sampler = reference_sampler(&made, &state);
        lanes expected = {0};
        const unsigned notes = look_up(&sampler, seed, &expected);
        for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++) {
            if (!assay_isa_available(isa))
                continue;
            lanes actual = {0};
            raster_sampler_prepare(&sampler, &made.view, &state, isa, true);
            assert_int_equal(look_up(&sampler, seed, &actual), notes);
            assert_same_results(&sampler, seed, &expected, &actual);
            paths_run[sampler.path]++;
            plain_runs += sampler.is_rgba8 && !sampler.needs_lod;
        }
        free_texture(&made);
    }
    assert_true(paths_run[RASTER_PATH_BYTES] > 3000 && paths_run[RASTER_PATH_CHANNELS] > 3000);
    assert_true(plain_runs > 300);
}

/// Quads in a row, upright or mirrored, at about a texel a pixel: what the kernels filter without a
/// gather, and on texel centres without arithmetic.
static void fill_upright(assay_random *random, const raster_image *image, lanes *data) {
    const int32_t size[2] = {image->width, image->height};
    for (int axis = 0; axis < 2; axis++) {
        const bool on_centres = below(random, 2);
        const float start = (float)(below(random, size[axis] + 8) - 4) +
                            (on_centres ? 0.5f : assay_random_range(random, 0, 1));
        const float step = (below(random, 2) ? 1.0f : -1.0f) *
                           (on_centres ? 1 : assay_random_range(random, 0.2f, 2.4f));
        for (int i = 0; i < LANES; i++) {
            const int pixel = axis == 0 ? i / 4 * 2 + i % 2 : i / 2 % 2;
            data->at[axis][i].f = (start + (float)pixel * step) / (float)size[axis];
        }
    }
}

/// Returns whether the sampler was one that has loops of its own.
static bool compare_upright_lookup(const texture *from, uint64_t seed) {
    assay_random random = {seed};
    const assay_isa isa = (assay_isa)(1 + seed % (ASSAY_ISA_COUNT - 1));
    raster_sampler_state state = bilinear;
    state.mip_filter = (raster_mip_filter)below(&random, 3);
    for (int axis = 0; axis < 2; axis++)
        state.wrap[axis] = below(&random, 2) ? RASTER_WRAP_CLAMP : (raster_wrap)below(&random, 3);
    lanes results[2] = {0};
    fill_upright(&random, from->images, &results[0]);
    results[1] = results[0];
    raster_sampler sampler;
    for (int fast = 0; fast < 2; fast++) {
        raster_lookup lookup = lookup_of(&results[fast], LANES, RASTER_LOD_IMPLICIT);
        lookup.lod = NULL;
        raster_sampler_prepare(&sampler, &from->view, &state,
                               assay_isa_available(isa) ? isa : ASSAY_ISA_PORTABLE, fast);
        raster_sample(&sampler, &lookup);
    }
    assert_int_equal(sampler.path, RASTER_PATH_BYTES);
    assert_same_results(&sampler, seed, &results[0], &results[1]);
    return sampler.is_rgba8 && !sampler.needs_lod;
}

static void common_lookups_give_the_bits_of_the_reference(void **unused) {
    (void)unused;
    static const struct {
        raster_format format;
        int32_t levels;
        int rounds, least_common;
    } cases[] = {{RASTER_FORMAT_RGBA8, 4, 6000, 1500},
                 {RASTER_FORMAT_R8, 1, 600, 0},
                 {RASTER_FORMAT_A8, 1, 600, 0},
                 {RASTER_FORMAT_L8, 1, 600, 0}};
    assay_random random = {7};
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
        texture made;
        make_texture(&made, RASTER_TEXTURE_2D, cases[i].format,
                     (raster_box){.width = 61, .height = 7}, cases[i].levels);
        for (int level = 0; level < cases[i].levels; level++) {
            for (size_t at = 0; at < raster_image_size(&made.images[level]); at++)
                made.images[level].texels[at] = (uint8_t)assay_random_next(&random);
        }
        int common = 0;
        for (int round = 0; round < cases[i].rounds; round++)
            common += compare_upright_lookup(&made, assay_random_next(&random));
        assert_true(common >= cases[i].least_common);
        free_texture(&made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_filter_in_256ths_and_wrap_three_ways),
        cmocka_unit_test(the_level_of_detail_is_log2_of_the_longer_gradient),
        cmocka_unit_test(a_cube_filters_across_edges_and_corners),
        cmocka_unit_test(a_shadow_lookup_compares_before_it_filters),
        cmocka_unit_test(only_live_lanes_make_notes),
        cmocka_unit_test(a_size_needs_no_level_and_keeps_an_arrays_layers),
        cmocka_unit_test(every_kernel_gives_the_bits_of_the_reference),
        cmocka_unit_test(common_lookups_give_the_bits_of_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Texel formats, and the operations on whole images.
#include "assay/random.h"
#include "raster/image.h"
#include "support/test.h"
#include "texture/codec.h"

#include <math.h>

static uint32_t encode(raster_format format, float red, float green, float blue, float alpha) {
    uint32_t texel = 0;
    raster_format_encode_texel(format, (raster_scalar[]){{red}, {green}, {blue}, {alpha}}, &texel);
    return texel;
}

static raster_image image_of(raster_format format, int32_t width, int32_t height, int32_t samples,
                             const void *texels) {
    raster_image image;
    assert_true(raster_image_create(&image, format, width, height, 1, samples));
    if (texels)
        memcpy(image.texels, texels, raster_image_size(&image));
    return image;
}

static void packed_formats_put_each_channel_where_gl_does(void **unused) {
    (void)unused;
    assert_int_equal(encode(RASTER_FORMAT_RGB565, 1, 0.5f, 0, 0), 0xfc00);
    assert_int_equal(encode(RASTER_FORMAT_RGBA4, 1, 0, 0.2f, 0.4f), 0xf036);
    assert_int_equal(encode(RASTER_FORMAT_RGB5_A1, 0, 1, 0, 1), 0x07c1);
    assert_int_equal(encode(RASTER_FORMAT_RGB10_A2, 1, 0, 0, 0.7f), 0x800003ff);
    assert_int_equal(encode(RASTER_FORMAT_BGRA8, 1, 0, 0.5f, 0), 0x00ff0080);
    assert_int_equal(encode(RASTER_FORMAT_RGBX8, 2, NAN, -1, 0), 0xff0000ff);
    assert_int_equal(encode(RASTER_FORMAT_RG8_SNORM, -2, 0.5f, 0, 0), 0x4081);
    assert_int_equal(encode(RASTER_FORMAT_R11F_G11F_B10F, 1, -1, 1e9f, 0), 0x3dfU << 22 | 0x3c0);
    assert_int_equal(encode(RASTER_FORMAT_RGB9_E5, 1, 0.5f, 0, 0), 16U << 27 | 128 << 9 | 256);
    assert_int_equal(encode(RASTER_FORMAT_D24, 1, 0, 0, 0), 0xffffff00);
    assert_int_equal(encode(RASTER_FORMAT_D32F, 7, 0, 0, 0), 0x3f800000);
}

static void what_a_texel_decodes_to_encodes_to_the_same_value(void **unused) {
    (void)unused;
    assay_random random = {1};
    for (raster_format format = RASTER_FORMAT_R8; format < RASTER_FORMAT_COUNT; format++) {
        const raster_format_info *info = raster_format_describe(format);
        if (format == RASTER_FORMAT_D32 || (info->depth && info->kind == RASTER_KIND_FLOAT))
            continue; // The first has more bits than a float; the others clamp.
        for (int i = 0; i < 3000; i++) {
            uint64_t texel[2] = {assay_random_next(&random), assay_random_next(&random)};
            raster_scalar first[4];
            raster_scalar second[4];
            raster_format_decode_texel(format, texel, first);
            raster_format_encode_texel(format, first, texel);
            raster_format_decode_texel(format, texel, second);
            for (int c = 0; c < 4; c++) {
                const bool is_nan = info->kind == RASTER_KIND_FLOAT && isnan(first[c].f);
                if (is_nan ? !isnan(second[c].f) : first[c].u != second[c].u)
                    fail_msg("%s: %#x became %#x", info->name, first[c].u, second[c].u);
            }
        }
    }
}

static void halves_round_to_nearest_even(void **unused) {
    (void)unused;
    assert_true(raster_half_to_float(1) == 0x1p-24f && raster_half_to_float(0xfbff) == -65504);
    for (uint16_t half = 0; half < 0x7bff; half++) {
        const float middle = (raster_half_to_float(half) + raster_half_to_float(half + 1)) / 2;
        assert_int_equal(raster_float_to_half(middle), half + half % 2);
        assert_int_equal(raster_float_to_half(nextafterf(middle, 0)), half);
        assert_int_equal(raster_float_to_half(nextafterf(middle, INFINITY)), half + 1);
    }
    assert_int_equal(raster_float_to_half(65520), 0x7c00);
    assert_int_equal(raster_float_to_half(-NAN), 0x7e00);
}

static void srgb_follows_its_curve(void **unused) {
    (void)unused;
    for (int i = 0; i <= 4000; i++) {
        const double linear = i / 4000.0;
        const double curved =
            linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
        const uint32_t texel = encode(RASTER_FORMAT_SRGB8_A8, (float)linear, 0, 0, 0.2f);
        assert_int_equal(texel, 51U << 24 | (uint32_t)lround(curved * 255));
    }
}

static void moving_bytes_equals_decoding_and_encoding(void **unused) {
    (void)unused;
    const uint8_t from_texel[4] = {11, 22, 33, 44};
    for (raster_format from = RASTER_FORMAT_R8; from <= RASTER_FORMAT_LA8; from++) {
        for (raster_format to = RASTER_FORMAT_R8; to <= RASTER_FORMAT_LA8; to++) {
            if (from == RASTER_FORMAT_RGBX8)
                continue; // This texel's fourth byte is not 255.
            uint32_t moved = 0;
            raster_scalar value[4];
            raster_convert_with(&raster_plain_codec, to, &moved, from, from_texel, 1);
            raster_format_decode_texel(from, from_texel, value);
            assert_int_equal(moved, encode(to, value[0].f, value[1].f, value[2].f, value[3].f));
        }
    }
}

static void an_image_too_large_for_32_bit_offsets_is_refused(void **unused) {
    (void)unused;
    raster_image image;
    assert_false(raster_image_create(&image, RASTER_FORMAT_RGBA8, 8192, 8192, 8, 1));
    assert_false(raster_image_create(&image, RASTER_FORMAT_R8, -1, 1, 1, 1));
    assert_null(image.texels);
}

static void a_resolve_averages_colour_and_picks_one_integer(void **unused) {
    (void)unused;
    raster_image from = image_of(RASTER_FORMAT_R8, 1, 1, 4, (uint8_t[]){10, 0, 255, 1});
    raster_image to = image_of(RASTER_FORMAT_R8, 1, 1, 1, NULL);
    raster_image_copy(&to, &from);
    assert_int_equal(to.texels[0], 67);
    from.format = to.format = RASTER_FORMAT_R8UI;
    raster_image_copy(&to, &from);
    assert_int_equal(to.texels[0], 10);
    raster_image_destroy(&from);
    raster_image_destroy(&to);
}

static void a_blit_scales_mirrors_and_clips(void **unused) {
    (void)unused;
    static const struct {
        int32_t to[2], from[2], clip[2];
        bool linear;
        uint8_t expected[4];
    } cases[] = {
        {{0, 4}, {0, 2}, {0, 4}, false, {40, 40, 200, 200}},
        {{0, 4}, {0, 2}, {0, 4}, true, {40, 80, 160, 200}},
        {{4, 0}, {0, 2}, {1, 9}, true, {7, 160, 80, 40}},
        {{0, 4}, {-1, 3}, {0, 4}, false, {7, 40, 200, 7}},
        {{INT32_MIN, INT32_MAX}, {0, 2}, {-5, 2}, false, {200, 200, 7, 7}},
        {{0, 4}, {INT32_MAX, INT32_MIN}, {0, 4}, true, {7, 7, 7, 7}},
    };
    raster_image from = image_of(RASTER_FORMAT_R8, 2, 1, 1, (uint8_t[]){40, 200});
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
        raster_image to = image_of(RASTER_FORMAT_R8, 4, 1, 1, (uint8_t[]){7, 7, 7, 7});
        raster_blit_with(&raster_plain_codec,
                         &(raster_blit){
                             .to = &to,
                             .from = &from,
                             .to_corners = {cases[i].to[0], 0, cases[i].to[1], 1},
                             .from_corners = {cases[i].from[0], 0, cases[i].from[1], 1},
                             .clip = {cases[i].clip[0], 0, cases[i].clip[1], 1},
                             .channel_set = 1,
                             .linear = cases[i].linear,
                         });
        assert_memory_equal(to.texels, cases[i].expected, 4);
        raster_image_destroy(&to);
    }
    raster_image_destroy(&from);
}

static void a_blit_of_stencil_leaves_depth_alone(void **unused) {
    (void)unused;
    raster_image from = image_of(RASTER_FORMAT_D24_S8, 1, 1, 1, &(uint32_t){0x11111122});
    raster_image to = image_of(RASTER_FORMAT_D24_S8, 1, 1, 1, &(uint32_t){0x33333344});
    const raster_corners all = {0, 0, 1, 1};
    raster_blit_with(&raster_plain_codec,
                     &(raster_blit){&to, &from, all, all, all, 1 << RASTER_CHANNEL_STENCIL, false});
    assert_memory_equal(to.texels, &(uint32_t){0x33333322}, 4);
    raster_image_destroy(&from);
    raster_image_destroy(&to);
}

static void a_mipmap_is_centred_on_even_and_odd_sizes(void **unused) {
    (void)unused;
    raster_image even = image_of(RASTER_FORMAT_R8, 4, 2, 1, (uint8_t[]){0, 1, 9, 9, 1, 0, 9, 49});
    raster_image odd = image_of(RASTER_FORMAT_R8, 5, 1, 1, (uint8_t[]){0, 40, 80, 120, 160});
    raster_image to = image_of(RASTER_FORMAT_R8, 2, 1, 1, NULL);
    raster_downsample_with(&raster_plain_codec, &to, &even, 0, to.height);
    assert_memory_equal(to.texels, ((uint8_t[]){1, 19}), 2);
    raster_downsample_with(&raster_plain_codec, &to, &odd, 0, to.height);
    assert_memory_equal(to.texels, ((uint8_t[]){30, 130}), 2);
    raster_image_destroy(&even);
    raster_image_destroy(&odd);
    raster_image_destroy(&to);
}

static void a_compressed_block_is_cut_to_the_image(void **unused) {
    (void)unused;
    // Individual mode: red 0x88 on the left and 0x44 on the right, steps of +2 and +5.
    const uint8_t block[8] = {0x84, 0, 0, 0x04, 0, 0, 0, 0};
    raster_image to = image_of(RASTER_FORMAT_RGBX8, 3, 1, 1, NULL);
    raster_image_decompress(&to, RASTER_COMPRESSION_ETC2_RGB, block);
    assert_memory_equal(to.texels, ((uint32_t[]){0xff02028a, 0xff02028a, 0xff050549, 0}), 16);
    assert_int_equal(raster_compressed_size(RASTER_COMPRESSION_ETC2_RGBA, 5, 3, 2), 64);
    raster_image_destroy(&to);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packed_formats_put_each_channel_where_gl_does),
        cmocka_unit_test(what_a_texel_decodes_to_encodes_to_the_same_value),
        cmocka_unit_test(halves_round_to_nearest_even),
        cmocka_unit_test(srgb_follows_its_curve),
        cmocka_unit_test(moving_bytes_equals_decoding_and_encoding),
        cmocka_unit_test(an_image_too_large_for_32_bit_offsets_is_refused),
        cmocka_unit_test(a_resolve_averages_colour_and_picks_one_integer),
        cmocka_unit_test(a_blit_scales_mirrors_and_clips),
        cmocka_unit_test(a_blit_of_stencil_leaves_depth_alone),
        cmocka_unit_test(a_mipmap_is_centred_on_even_and_odd_sizes),
        cmocka_unit_test(a_compressed_block_is_cut_to_the_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

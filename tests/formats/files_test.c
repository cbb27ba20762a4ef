// Images and JSON files as people save them.
#include "support/test.h"

#include "assay/random.h"
#include "base/file.h"
#include "formats/image.h"
#include "formats/json_file.h"

#include <spng.h>
#include <stdlib.h>

static assay_error error;

/// Encodes one row with libspng, and decodes it with ours.
static assay_png through_png(struct spng_ihdr header, const void *row, size_t size,
                             struct spng_trns *transparency) {
    struct spng_plte palette = {2, {{10, 20, 30}, {40, 50, 60}}};
    spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(encoder, &header);
    if (header.color_type == SPNG_COLOR_TYPE_INDEXED)
        spng_set_plte(encoder, &palette);
    if (transparency)
        spng_set_trns(encoder, transparency);
    spng_set_gama(encoder, 0.5);
    assert_int_equal(spng_encode_image(encoder, row, size, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE), 0);
    int code;
    void *file = spng_get_png_buffer(encoder, &size, &code);
    assay_png png;
    assert_ok(assay_png_decode(file, size, true, &png, &error), &error);
    assert_int_equal(png.color_chunks, ASSAY_PNG_GAMA);
    free(file);
    spng_ctx_free(encoder);
    return png;
}

static void a_palette_with_transparency_becomes_rgba(void **state) {
    (void)state;
    const struct spng_ihdr header = {2, 1, 1, SPNG_COLOR_TYPE_INDEXED};
    const assay_png png =
        through_png(header, (uint8_t[]){0x40}, 1,
                    &(struct spng_trns){.n_type3_entries = 1, .type3_alpha = {7}});
    assert_memory_equal(png.samples, ((uint8_t[]){10, 20, 30, 7, 40, 50, 60, 255}), 8);
    assay_free(png.samples);
}

static void interlaced_16_bit_grey_keeps_its_lowest_bit(void **state) {
    (void)state;
    const struct spng_ihdr header = {2, 1, 16, SPNG_COLOR_TYPE_GRAYSCALE, .interlace_method = 1};
    const assay_png png =
        through_png(header, (uint16_t[]){0x1234, 0x1235}, 4, &(struct spng_trns){.gray = 0x1234});
    assert_int_equal(png.depth, 16);
    const uint16_t expected[] = {0x1234, 0x1234, 0x1234, 0, 0x1235, 0x1235, 0x1235, 0xffff};
    assert_memory_equal(png.samples, expected, sizeof expected);
    assay_free(png.samples);
}

static void a_saved_image_loads_unchanged_and_a_cut_one_is_refused(void **state) {
    (void)state;
    assay_image image, loaded;
    assert_ok(assay_image_create(13, 7, &image, &error), &error);
    assay_random random = {5};
    for (int at = 0; at < 13 * 7 * 4; at++)
        image.pixels[at] = (uint8_t)assay_random_next(&random);
    assert_ok(assay_image_save(test_path("a b.png"), &image, &error), &error);
    assert_ok(assay_image_load(test_path("a b.png"), &loaded, &error), &error);
    assert_memory_equal(loaded.pixels, image.pixels, (size_t)13 * 7 * 4);
    assay_image_destroy(&loaded);

    assay_bytes file;
    assert_ok(assay_png_encode(&image, (assay_texels){0}, &file, &error), &error);
    assert_int_equal(assay_image_decode(file.items, file.count / 2, &loaded, &error),
                     ASSAY_ERROR_FORMAT);
    assert_contains(error.message, "corrupt PNG");
    ASSAY_ARRAY_FREE(&file);
    assay_image_destroy(&image);
}

static void an_absurd_size_is_refused(void **state) {
    (void)state;
    assay_image image;
    assert_int_equal(assay_image_create(ASSAY_IMAGE_MAX_SIDE + 1, 1, &image, &error),
                     ASSAY_ERROR_LIMIT);
    assert_int_equal(assay_image_create(16000, 16000, &image, &error), ASSAY_ERROR_LIMIT);
    assert_int_equal(assay_image_create(0, 1, &image, &error), ASSAY_ERROR_ARGUMENT);
}

static assay_png load_suite_image(const char *path) {
    assay_bytes file;
    assay_png png;
    assert_ok(assay_file_read(path, ASSAY_IMAGE_MAX_FILE_SIZE, &file, &error), &error);
    assert_ok(assay_png_decode(file.items, file.count, true, &png, &error), &error);
    ASSAY_ARRAY_FREE(&file);
    return png;
}

static void pngsuite_loads_and_its_interlaced_twins_are_equal(void **state) {
    (void)state;
    assay_paths paths = {0};
    if (assay_folder_list(TEST_SHARED_DATA_DIR "/pngsuite", ".png", &paths, NULL) != ASSAY_OK)
        skip();
    size_t twins = 0;
    for (size_t at = 0; at < paths.count; at++) {
        const assay_png png = load_suite_image(paths.items[at]);
        char *interlace = strrchr(paths.items[at], '/') + 4; // the fourth letter of the name
        const bool is_interlaced = *interlace == 'i';
        *interlace = 'n';
        if (is_interlaced && assay_path_exists(paths.items[at])) {
            const assay_png twin = load_suite_image(paths.items[at]);
            assert_memory_equal(png.samples, twin.samples,
                                (size_t)png.width * png.height * png.depth / 2);
            assay_free(twin.samples);
            twins++;
        }
        assay_free(png.samples);
    }
    assert_true(twins >= 33);
    assay_paths_free(&paths);
}

static void json_takes_a_byte_order_mark_and_crlf(void **state) {
    (void)state;
    json_t *value;
    assert_ok(assay_json_load(test_write("bom.json", "\xef\xbb\xbf{\r\n\"a\": 1\r\n}\r\n"), &value,
                              &error),
              &error);
    assert_int_equal(json_integer_value(json_object_get(value, "a")), 1);
    json_decref(value);
}

static void bad_json_gives_file_place_and_cause(void **state) {
    (void)state;
    json_t *value;
    assay_json_load(test_write("twice.json", "{\"a\": 1,\n\"a\": 2}"), &value, &error);
    assert_contains(error.message, "twice.json:2:3: duplicate object key");
    assay_json_load(test_write("wide.json", "\xff\xfe{"), &value, &error);
    assert_contains(error.message, "save the file as UTF-8");
}

static json_t *parsed(const char *text) {
    json_t *value;
    assert_ok(assay_json_parse("text", text, strlen(text), &value, &error), &error);
    return value;
}

static void an_integer_past_64_bits_is_a_real_and_others_stay_exact(void **state) {
    (void)state;
    json_t *list = parsed("[18446744073709551615, -340282366920938463463374607431768211456,"
                          " 9223372036854775807, \"18446744073709551615\"]");
    assert_true(json_real_value(json_array_get(list, 0)) == 0x1p64);
    assert_true(json_real_value(json_array_get(list, 1)) == -0x1p128);
    assert_true(json_integer_value(json_array_get(list, 2)) == INT64_MAX);
    assert_string_equal(json_string_value(json_array_get(list, 3)), "18446744073709551615");
    json_decref(list);
}

static void a_key_that_is_repeated_with_its_value_counts_once(void **state) {
    (void)state;
    json_t *repeated = parsed("{\"a\": {\"x\": [1, {}], \"x\": [1.0,{ }]}, \"b\": \"\\\"}\","
                              " \"\\u0061\": {\"x\": [1, {}]}, \"b\": \"\\\"}\", \"c\": []}");
    json_t *plain = parsed("{\"a\": {\"x\": [1, {}]}, \"b\": \"\\\"}\", \"c\": []}");
    assert_true(json_equal(repeated, plain));
    json_decref(repeated);
    json_decref(plain);
}

static void a_key_with_two_values_is_marked_for_its_reader(void **state) {
    (void)state;
    const char text[] = "{\"a\": 1, \"b\": [1,\n2], \"a\": 2, \"c\": 3, \"b\": [1], \"a\": 1}";
    assay_text mended = {0};
    json_t *value;
    assert_ok(assay_json_parse_marking("text", text, strlen(text), &mended, &value, &error),
              &error);
    assert_true(assay_json_is_ambiguous(json_object_get(value, "a")));
    assert_true(assay_json_is_ambiguous(json_object_get(value, "b")));
    assert_int_equal(json_integer_value(json_object_get(value, "c")), 3);
    json_decref(value);
    assay_text_free(&mended);

    const char forged[] = "{\"a\": 1, \"a\": 1, \"b\": \"\\u0000\"}";
    assay_json_parse_marking("text", forged, strlen(forged), &mended, &value, &error);
    assert_contains(error.message, "a string cannot hold a NUL");
}

/// 3x1, with a background that is not to be painted. Its picture is red, transparent.
static const uint8_t gif[] = "GIF89a\3\0\1\0\x81\2\0"
                             "\xff\0\0\0\xff\0\0\0\xff\0\0\0"
                             "\x21\xf9\4\1\0\0\1\0"
                             ",\0\0\0\0\2\0\1\0\0\2\2\x44\x0a\0";

/// 1x2 at 24 bits, from the bottom up: blue, green, red and padding.
static const uint8_t bmp[] = "BM\x3e\0\0\0\0\0\0\0\x36\0\0\0"
                             "\x28\0\0\0\1\0\0\0\2\0\0\0\1\0\x18\0\0\0\0\0\x08\0\0\0"
                             "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                             "\1\2\3\0\4\5\6";

static void require_pixels(const uint8_t *file, size_t size, uint32_t width, uint32_t height,
                           const uint8_t *pixels) {
    assay_image image;
    assert_ok(assay_image_decode(file, size, &image, &error), &error);
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, height);
    assert_memory_equal(image.pixels, pixels, (size_t)width * height * 4);
    assay_image_destroy(&image);
}

static void gif_and_bmp_give_their_pixels(void **state) {
    (void)state;
    require_pixels(gif, sizeof gif, 3, 1, (uint8_t[12]){255, 0, 0, 255});
    require_pixels(bmp, sizeof bmp, 1, 2, (uint8_t[]){6, 5, 4, 255, 3, 2, 1, 255});
    enum {
        HEIGHT_OFFSET = 22
    };
    uint8_t top_down[sizeof bmp];
    memcpy(top_down, bmp, sizeof bmp);
    memcpy(top_down + HEIGHT_OFFSET, (uint8_t[]){0xfe, 0xff, 0xff, 0xff}, 4);
    require_pixels(top_down, sizeof bmp, 1, 2, (uint8_t[]){3, 2, 1, 255, 6, 5, 4, 255});
}

/// Every cut from past the signature up to `needed` bytes.
static void require_cuts_refused(const uint8_t *file, size_t needed, const char *format) {
    for (size_t size = 4; size < needed; size++) {
        assay_image image;
        assert_int_equal(assay_image_decode(file, size, &image, &error), ASSAY_ERROR_FORMAT);
        assert_string_equal(error.message,
                            test_format("corrupt %s: the file is cut short", format));
    }
}

static void an_image_that_is_cut_anywhere_says_so(void **state) {
    (void)state;
    // One grey sample: a block whose coefficients are all zero, in tables of one code each.
    uint8_t jpeg[160] = "\xff\xd8\xff\xdb\0\x43";
    static const char rest[] = "\xff\xc0\0\x0b\x08\0\1\0\1\1\1\x11\0"
                               "\xff\xc4\0\x14\x00\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                               "\xff\xc4\0\x14\x10\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                               "\xff\xda\0\x08\1\1\0\0\x3f\0\x3f\xff\xd9";
    enum {
        TABLE_START = 7,
        TABLE_SIZE = 64
    };
    memset(jpeg + TABLE_START, 1, TABLE_SIZE);
    memcpy(jpeg + TABLE_START + TABLE_SIZE, rest, sizeof rest);
    const size_t size = TABLE_START + TABLE_SIZE + sizeof rest - 1;
    require_pixels(jpeg, size, 1, 1, (uint8_t[]){128, 128, 128, 255});
    require_cuts_refused(jpeg, size, "JPEG");
    require_cuts_refused(gif, sizeof gif - 1, "GIF");
    require_cuts_refused(bmp, sizeof bmp - 1, "BMP");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_palette_with_transparency_becomes_rgba),
        cmocka_unit_test(interlaced_16_bit_grey_keeps_its_lowest_bit),
        cmocka_unit_test(a_saved_image_loads_unchanged_and_a_cut_one_is_refused),
        cmocka_unit_test(an_absurd_size_is_refused),
        cmocka_unit_test(pngsuite_loads_and_its_interlaced_twins_are_equal),
        cmocka_unit_test(json_takes_a_byte_order_mark_and_crlf),
        cmocka_unit_test(bad_json_gives_file_place_and_cause),
        cmocka_unit_test(an_integer_past_64_bits_is_a_real_and_others_stay_exact),
        cmocka_unit_test(a_key_that_is_repeated_with_its_value_counts_once),
        cmocka_unit_test(a_key_with_two_values_is_marked_for_its_reader),
        cmocka_unit_test(gif_and_bmp_give_their_pixels),
        cmocka_unit_test(an_image_that_is_cut_anywhere_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

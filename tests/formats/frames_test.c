// The quick way from a frame to a file: the encoder, digests and the spool.
#include "support/test.h"

#include "base/file.h"
#include "formats/spool.h"

#include <spng.h>
#include <stdlib.h>

static assay_error error;
static const char *const no_twins[] = {NULL};

/// Stretches of one colour, of slopes and of noise, up to `longest` pixels each.
static void paint(const assay_image *image, uint32_t longest, unsigned *seed) {
    const size_t count = (size_t)image->width * image->height;
    uint32_t pixel = 0;
    for (size_t at = 0; at < count;) {
        const int kind = rand_r(seed) % 4;
        for (uint32_t left = 1 + (uint32_t)rand_r(seed) % longest; left > 0 && at < count; left--) {
            pixel =
                kind == 0 ? (uint32_t)rand_r(seed) * 2654435761u : pixel + (kind == 1) * 0x010203;
            memcpy(image->pixels + 4 * at++, &pixel, sizeof pixel);
        }
    }
}

static void encode(const assay_image *image, assay_texels texels, assay_bytes *png) {
    const assay_image_digest digest = assay_image_digest_of(image, texels);
    assert_ok(assay_png_encode_quickly(image, texels, &digest, png, &error), &error);
}

/// With every checksum verified, which Assay's own reader does not do.
static void require_decodes_to(const assay_bytes *png, const assay_image *image) {
    const size_t size = (size_t)image->width * image->height * 4;
    uint8_t *pixels = malloc(size);
    spng_ctx *decoder = spng_ctx_new(0);
    spng_set_crc_action(decoder, SPNG_CRC_ERROR, SPNG_CRC_ERROR);
    spng_set_png_buffer(decoder, png->items, png->count);
    assert_int_equal(spng_decode_image(decoder, pixels, size, SPNG_FMT_RGBA8, 0), 0);
    assert_int_equal(spng_decode_chunks(decoder), 0);
    assert_memory_equal(pixels, image->pixels, size);
    spng_ctx_free(decoder);
    free(pixels);
}

static void any_image_survives_the_quick_encoder(void **state) {
    (void)state;
    assay_bytes png = {0};
    for (unsigned round = 0, seed = 1; round < 300; round++) {
        assay_image image;
        assert_ok(assay_image_create(1 + round, 1 + round % 9, &image, &error), &error);
        paint(&image, 1u << round % 12, &seed);
        encode(&image, (assay_texels){0}, &png);
        require_decodes_to(&png, &image);
        assert_true(assay_png_is_ours(png.items, png.count));
        assay_image_destroy(&image);
    }
    ASSAY_ARRAY_FREE(&png);
}

static void the_costliest_image_fits_and_a_flat_one_is_small(void **state) {
    (void)state;
    assay_image image;
    assay_bytes png = {0};
    assert_ok(assay_image_create(256, 256, &image, &error), &error);
    encode(&image, (assay_texels){0}, &png);
    assert_in_range(png.count, 1, 4096);
    for (size_t at = 0; at < 256 * 256 * 4; at++)
        image.pixels[at] = (uint8_t)((at / 1024 + 1) * (100 + at % 7));
    encode(&image, (assay_texels){0}, &png);
    require_decodes_to(&png, &image);
    ASSAY_ARRAY_FREE(&png);
    assay_image_destroy(&image);
}

static bool has_digest_of(const assay_bytes *png, const assay_image *image, assay_texels texels) {
    const assay_image_digest wanted = assay_image_digest_of(image, texels);
    assay_image_digest read;
    return assay_png_read_digest(png->items, png->count, &read) &&
           assay_image_digests_match(&read, &wanted);
}

static void a_digest_stands_for_one_image_in_an_untouched_file(void **state) {
    (void)state;
    uint8_t pixels[8] = {1};
    float values[8] = {2}, others[8] = {500};
    const assay_image image = {2, 1, pixels};
    const assay_texels texels = {ASSAY_TEXELS_FLOAT, values};
    assay_bytes png;
    assert_ok(assay_png_encode(&image, texels, &png, &error), &error);
    assert_true(has_digest_of(&png, &image, texels));
    assert_false(has_digest_of(&png, &(assay_image){1, 2, pixels}, texels));
    assert_false(has_digest_of(&png, &(assay_image){2, 1, (uint8_t[8]){0}}, texels));
    assert_false(has_digest_of(&png, &image, (assay_texels){ASSAY_TEXELS_FLOAT, others}));
    assert_false(has_digest_of(&png, &image, (assay_texels){ASSAY_TEXELS_INT, values}));
    for (size_t at = 0; at < png.count - 16; at++) { // All but the mark's CRC, and the IEND.
        png.items[at] ^= 1;
        assert_false(has_digest_of(&png, &image, texels));
        png.items[at] ^= 1;
    }
    ASSAY_ARRAY_FREE(&png);
}

/// A spool of a grey picture and a larger float attachment, not yet sealed.
static assay_spool fill_spool(const char *folder, uint8_t grey) {
    assay_spool spool = {assay_copy_string(test_path(folder))};
    assay_spooled_image image;
    assert_ok(assay_folder_create(spool.folder, &error), &error);
    assert_ok(assay_spool_add(&spool, "", 2, 2, ASSAY_TEXELS_NONE, &image, &error), &error);
    memset(image.picture.pixels, grey, 16);
    assert_ok(assay_spool_add(&spool, "color1", 40, 40, ASSAY_TEXELS_FLOAT, &image, &error),
              &error);
    return spool;
}

static void what_was_sealed_is_rescued_and_nothing_else(void **state) {
    (void)state;
    for (int is_sealed = 0; is_sealed < 2; is_sealed++) {
        assay_spool spool = fill_spool("dead", 99);
        if (is_sealed)
            assay_spool_seal(&spool, 7);
        assay_spool_free(&spool);
        assert_ok(assay_spool_rescue(test_path("dead"), no_twins, &error), &error);
        assert_false(assay_path_exists(test_path("dead/" ASSAY_SPOOL_FILE)));
        assert_int_equal(assay_path_exists(test_path("dead/frame-0007.color1.png")), is_sealed);
    }
    assay_image image;
    assert_ok(assay_image_load(test_path("dead/frame-0007.png"), &image, &error), &error);
    assert_int_equal(image.pixels[15], 99);
    assay_image_destroy(&image);
}

static void an_image_that_has_a_twin_is_not_encoded(void **state) {
    (void)state;
    const char *const twins[] = {test_path("none."), test_path("twin."), NULL};
    uint8_t pixels[16];
    memset(pixels, 99, sizeof pixels);
    assert_ok(assay_image_save(test_path("twin.3.png"), &(assay_image){2, 2, pixels}, &error),
              &error);
    for (uint8_t grey = 98; grey <= 99; grey++) {
        assay_spool spool = fill_spool("out", grey);
        assay_bytes scratch = {0};
        assay_spool_seal(&spool, 3);
        assert_ok(assay_spool_save(&spool, twins, &scratch, &error), &error);
        assert_int_equal(test_run("cmp", "twin.3.png", "out/frame-0003.png").status, grey != 99);
        ASSAY_ARRAY_FREE(&scratch);
        assay_spool_free(&spool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_image_survives_the_quick_encoder),
        cmocka_unit_test(the_costliest_image_fits_and_a_flat_one_is_small),
        cmocka_unit_test(a_digest_stands_for_one_image_in_an_untouched_file),
        cmocka_unit_test(what_was_sealed_is_rescued_and_nothing_else),
        cmocka_unit_test(an_image_that_has_a_twin_is_not_encoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

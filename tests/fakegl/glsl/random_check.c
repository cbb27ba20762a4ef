// Holds the images of random/main.c against each other and against llvmpipe's.
#include "random_check.h"

#include "assay/isa.h"
#include "golden/compare.h"
#include "random/grammar.h"

#include <stdio.h>

enum {
    IMAGE_BYTES = RANDOM_IMAGE_SIZE * RANDOM_IMAGE_SIZE * 4
};

static uint8_t *draw(uint32_t first, uint32_t count, bool on_assay, const char *setting) {
    const char *path = test_path("images.rgba");
    const test_result result =
        test_run("env", on_assay ? "LD_LIBRARY_PATH=" DROP_IN_DIR : "LIBGL_ALWAYS_SOFTWARE=1",
                 "GALLIVM_PERF=nopt", // Halves the time that llvmpipe takes to compile.
                 setting, RANDOM_DRAWS, test_format("%u", first), test_format("%u", count), path);
    assert_exit(result, 0);
    assert_contains(result.out, on_assay ? "Assay" : "llvmpipe");

    uint8_t *images = assay_allocate(count, IMAGE_BYTES);
    FILE *file = fopen(path, "rb");
    assert_int_equal(fread(images, IMAGE_BYTES, count, file), count);
    fclose(file);
    return images;
}

static void check_same_bits(uint32_t first, uint32_t count, const uint8_t *expected,
                            const char *setting) {
    uint8_t *images = draw(first, count, true, setting);
    for (size_t i = 0; i < count; i++)
        if (memcmp(expected + i * IMAGE_BYTES, images + i * IMAGE_BYTES, IMAGE_BYTES) != 0)
            fail_msg("seed %zu changes with %s", first + i, setting);
    assay_free(images);
}

static golden_agreement agreement(const uint8_t *a, const uint8_t *b) {
    return golden_agree(&(golden_image){RANDOM_IMAGE_SIZE, RANDOM_IMAGE_SIZE, a},
                        &(golden_image){RANDOM_IMAGE_SIZE, RANDOM_IMAGE_SIZE, b},
                        GOLDEN_CONTENT_2D);
}

void check_random_draws_against_llvmpipe(uint32_t first, uint32_t count) {
    uint8_t *ours = draw(first, count, true, "ASSAY_THREADS=1");
    uint8_t *theirs = draw(first, count, false, "ASAN_OPTIONS=detect_leaks=0");
    uint32_t disagreements = 0;
    for (size_t i = 0; i < count; i++) {
        const golden_agreement found = agreement(ours + i * IMAGE_BYTES, theirs + i * IMAGE_BYTES);
        if (!found.agrees)
            print_error(
                "seed %zu: %.2f%% of pixels are off by more than 2, %.2f%% by more than 8\n",
                first + i, 100 * found.share_over_2, 100 * found.share_over_8);
        disagreements += !found.agrees;
    }
    assert_int_equal(disagreements, 0);
    assert_false(agreement(ours, theirs + IMAGE_BYTES).agrees); // The seeds do draw something.
    assay_free(theirs);
    assay_free(ours);
}

uint64_t hash_random_draws(uint32_t first, uint32_t count) {
    uint8_t *images = draw(first, count, true, "ASSAY_THREADS=1");
    check_same_bits(first, count, images, "ASSAY_THREADS=2");
    check_same_bits(first, count, images, "ASSAY_THREADS=5");
    check_same_bits(first, count, images, "ASSAY_FAST_PATHS=0");
    for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++)
        if (assay_isa_available(isa))
            check_same_bits(first, count, images, test_format("ASSAY_ISA=%s", assay_isa_name(isa)));

    uint64_t hash = 0;
    for (size_t i = 0; i < (size_t)count * IMAGE_BYTES; i++)
        hash = assay_random_mix(hash + images[i]);
    assay_free(images);
    return hash;
}

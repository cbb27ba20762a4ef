// The lit mesh example, unmodified, on the drop-in libraries and on llvmpipe.
#include "golden/compare.h"
#include "support/test.h"

#include <stdlib.h>

enum {
    WIDTH = 480,
    HEIGHT = 320
};

static const char example[] = TEST_BUILD_DIR "/examples/lit_mesh/lit_mesh";
static const char on_assay[] = "LD_LIBRARY_PATH=" TEST_DROP_IN_DIR;

/// Runs the example under two environment settings, on a driver whose name starts with `renderer`.
static golden_image draw(const char *renderer, const char *first, const char *second) {
    const char *path = test_path("rings.ppm");
    const test_result result = test_run("env", first, second, example, path);
    assert_exit(result, 0);
    assert_memory_equal(result.out, renderer, strlen(renderer));

    const char *header = test_format("P6\n%d %d\n255\n", WIDTH, HEIGHT), *file = test_read(path);
    assert_memory_equal(file, header, strlen(header));
    uint8_t *pixels = malloc(WIDTH * HEIGHT * 4);
    assert_non_null(pixels);
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
        pixels[i] = i % 4 == 3 ? UINT8_MAX : file[strlen(header) + i / 4 * 3 + i % 4];
    return (golden_image){WIDTH, HEIGHT, pixels};
}

static double share_unlike_the_corner(const golden_image *image) {
    const uint32_t *pixels = image->samples;
    int count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        count += pixels[i] != pixels[0];
    return (double)count / (WIDTH * HEIGHT);
}

static void it_agrees_with_llvmpipe(void **state) {
    (void)state;
    const golden_image ours = draw("Assay", on_assay, "ASSAY_FAST_PATHS=1");
    const golden_image theirs =
        draw("llvmpipe", "LIBGL_ALWAYS_SOFTWARE=1", "ASAN_OPTIONS=detect_leaks=0");
    assert_true(share_unlike_the_corner(&ours) > 0.25);
    const golden_agreement agreement = golden_agree(&ours, &theirs, GOLDEN_CONTENT_MIPMAPPED_3D);
    print_message("off by more than 2: %.3f%%, by more than 8: %.3f%%\n",
                  100 * agreement.share_over_2, 100 * agreement.share_over_8);
    assert_true(agreement.agrees);
    free((void *)ours.samples);
    free((void *)theirs.samples);
}

static void settings_change_no_pixel(void **state) {
    (void)state;
    static const char *const settings[] = {"ASSAY_THREADS=5", "ASSAY_ISA=portable",
                                           "ASSAY_FAST_PATHS=0"};
    const golden_image first = draw("Assay", on_assay, "ASSAY_THREADS=1");
    for (size_t i = 0; i < ASSAY_COUNT(settings); i++) {
        const golden_image other = draw("Assay", on_assay, settings[i]);
        assert_int_equal(golden_compare(&first, &other, NULL).pixels, 0);
        free((void *)other.samples);
    }
    free((void *)first.samples);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_llvmpipe),
        cmocka_unit_test(settings_change_no_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

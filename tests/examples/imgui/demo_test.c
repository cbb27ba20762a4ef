// Dear ImGui's demo window through the UI plugin.
#include "golden/assert.h"
#include "support/test.h"

static const char example[] = TEST_BUILD_DIR "/examples/imgui/imgui_demo";
static const char golden[] = TEST_SOURCE_DIR "/tests/examples/imgui/demo.png";

/// `mode` may be NULL.
static void assert_draws_the_golden(const char *mode, const char *output) {
    const test_result result = test_run(example, test_path("demo.png"), mode);
    assert_exit(result, 0);
    assert_string_equal(result.out, output);
    assay_image image;
    assert_int_equal(assay_image_load(test_path("demo.png"), &image, NULL), ASSAY_OK);
    assert_golden(golden, &image);
    assay_image_destroy(&image);
}

static void the_demo_window_is_its_golden(void **state) {
    (void)state;
    assert_draws_the_golden(NULL, "");
}

static void it_survives_a_skipped_frame_and_a_lost_context(void **state) {
    (void)state;
    assert_draws_the_golden("faults", "frame 2 was skipped\nframe 3 was skipped\n");
}

static void the_golden_agrees_with_llvmpipe(void **state) {
    (void)state;
    assert_exit(test_run("env", "LIBGL_ALWAYS_SOFTWARE=1", "ASAN_OPTIONS=detect_leaks=0", example,
                         test_path("system.png"), "system"),
                0);
    golden_image ours, theirs;
    assert_int_equal(golden_image_load(golden, &ours, NULL), ASSAY_OK);
    assert_int_equal(golden_image_load(test_path("system.png"), &theirs, NULL), ASSAY_OK);
    assert_true(golden_agree(&ours, &theirs, GOLDEN_CONTENT_2D).agrees);
    golden_image_destroy(&ours);
    golden_image_destroy(&theirs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_demo_window_is_its_golden),
        cmocka_unit_test(it_survives_a_skipped_frame_and_a_lost_context),
        cmocka_unit_test(the_golden_agrees_with_llvmpipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

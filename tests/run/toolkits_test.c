// Real clients under `assay run`: SDL2 and GLFW.
#include "assay/image.h"
#include "support/test.h"

#define run_sdl(...)                                                                               \
    test_run("env", "SDL_VIDEODRIVER=offscreen", "SDL_RENDER_DRIVER=opengles2", TEST_ASSAY, "run", \
             __VA_ARGS__)

static const char pendulum_goldens[] = TEST_SOURCE_DIR "/examples/sdl_pendulum/goldens";

static void sdl_passes_its_own_render_tests(void **state) {
    (void)state;
#ifdef TEST_SANITIZED
    skip(); // A driver with a sanitizer does not load into a program without one.
#endif
    const test_result result =
        run_sdl("--", "/usr/libexec/installed-tests/SDL2/testautomation", "--filter", "Render");
    assert_exit(result, 0);
    assert_contains(result.err, "Suite 'Render': Passed");
    assert_contains(result.out, "frames saved");
    assert_exit(test_run(TEST_ASSAY, "trace", "replay", "assay-run/run.trace", "-o", "replayed"),
                0);
    assert_exit(test_run(TEST_ASSAY, "diff", "assay-run", "replayed"), 0);
}

static void an_animation_by_the_clock_has_stable_goldens(void **state) {
    (void)state;
    assert_exit(run_sdl("--frames", "4", "--fixed-time", "10", "--golden", pendulum_goldens,
                        "--out", "fixed", "--", TEST_PENDULUM),
                0);
    assert_exit(test_run(TEST_ASSAY, "diff", "fixed/frame-0002.png", "fixed/frame-0003.png"), 1);
    assert_exit(test_run(TEST_ASSAY, "trace", "replay", "fixed/run.trace", "--gl", "system", "-o",
                         "theirs"),
                0);
    assert_exit(test_run(TEST_ASSAY, "diff", "--agree", "2d", "fixed/frame-0003.png",
                         "theirs/frame-0003.png"),
                0);
    assert_exit(run_sdl("--frames", "4", "--fixed-time", "11", "--golden", pendulum_goldens, "--",
                        TEST_PENDULUM),
                1);
}

static void glfw_on_egl_runs_under_xvfb(void **state) {
    (void)state;
    assert_exit(test_run("xvfb-run", "-a", TEST_ASSAY, "run", "--strict", "--fixed-time", "60",
                         "--", TEST_GLFW),
                0);
    assay_image image;
    assay_error error = {0};
    assert_ok(assay_image_load(test_path("assay-run/frame-0001.png"), &image, &error), &error);
    assert_int_equal(image.width, 96);
    assert_int_equal(image.height, 64);
    assert_memory_equal(image.pixels + 7 * 4, "\xff\0\0\xff\0\xff\0\xff", 8);
    assay_image_destroy(&image);
}

static void glfw_on_glx_is_refused_by_name(void **state) {
    (void)state;
    const test_result result =
        test_run("xvfb-run", "-a", TEST_ASSAY, "run", "--", TEST_GLFW, "desktop");
    assert_exit(result, 1);
    assert_contains(result.out, "refused: glX");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sdl_passes_its_own_render_tests),
        cmocka_unit_test(an_animation_by_the_clock_has_stable_goldens),
        cmocka_unit_test(glfw_on_egl_runs_under_xvfb),
        cmocka_unit_test(glfw_on_glx_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

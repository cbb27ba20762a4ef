// What `assay run` makes of a program's mistakes, and what `--allow` excuses.
#include "runs.h"

#define careless(...) run("--keep", "last", "--", TEST_CARELESS, __VA_ARGS__)
#define allowing(what, ...) run("--allow", what, "--", TEST_CARELESS, __VA_ARGS__)

static void a_slow_leak_fails_and_so_does_one_before_quiet_frames(void **state) {
    (void)state;
    assert_verdict(careless("frames=20", "leak=2"), 1, "error: leak: buffer");
    assert_verdict(careless("frames=320", "leak", "until=300"), 1, "error: leak: buffer");
    assert_verdict(careless("frames=30", "leak", "until=12"), 0, "note: leak: buffer");
}

static void draining_errors_excuses_no_draw_and_no_clear(void **state) {
    (void)state;
    assert_verdict(careless("drain", "draw"), 1, "glDrawArrays");
    assert_verdict(careless("drain", "clear"), 1, "glClear");
    assert_verdict(careless("drain", "own"), 0, "note: gl-error");
    assert_verdict(careless("drain", "until=1", "own", "raw_exit"), 1, "error: gl-error");
}

static void a_shader_that_fails_is_reported_with_its_log(void **state) {
    (void)state;
    const test_result result = careless("shader");
    assert_verdict(result, 1, "missing_colour");
    assert_contains(result.out, "did not compile");
    assert_contains(result.out, "error: shader-error: program 1 did not link");
}

static void allow_takes_a_function_or_a_library(void **state) {
    (void)state;
    assert_verdict(careless("toolkit"), 1, "libtoolkit.so.1.2");
    static const char *const narrow[] = {"gl-error@libtoolkit", "gl-error@libtoolkit.so.1",
                                         "leak, gl-error:glEnable@toolkit",
                                         "gl-error:toolkit_begin_frame"};
    for (size_t i = 0; i < ASSAY_COUNT(narrow); i++) {
        assert_verdict(allowing(narrow[i], "toolkit"), 0, "allowed: gl-error");
        assert_verdict(allowing(narrow[i], "toolkit", "own"), 1, "error: gl-error");
    }
    assert_exit(allowing("gl-error:glEnable", "toolkit", "own"), 0);
    assert_exit(allowing("gl-error:glEnable", "own", "draw"), 1);
    assert_exit(allowing("gl-error:glDisable,gl-error@libtool,leak@libtoolkit", "toolkit"), 1);
    assert_verdict(allowing("gl-error:", "own"), 2, "FINDING[:FUNCTION][@LIBRARY]");
    assert_verdict(allowing("gl-errors@libtoolkit", "own"), 2, "is not a finding");
}

static void a_function_of_another_api_is_named_with_its_caller(void **state) {
    (void)state;
    assert_verdict(careless("polygon"), 1, "glPolygonMode, call 1, frame 0, from ask_for_other");
    assert_exit(allowing("gl-error:glPolygonMode", "polygon"), 0);
}

static void every_refusal_is_named(void **state) {
    (void)state;
    const test_result result = careless("glx", "es1", "major=3", "minor=2");
    assert_verdict(result, 0, "refused: glXA");
    assert_contains(result.out, "refused: eglCreateContext for OpenGL ES 3.2");
    assert_contains(result.out, "refused: eglChooseConfig with EGL_OPENGL_ES_BIT");
    assert_contains(careless("major=1").out, "refused: eglCreateContext for OpenGL ES 1.0");
}

#ifdef TEST_SANITIZED
#define SMALL_STACK "stack=256" // A sanitizer pads every frame.
#else
#define SMALL_STACK "stack=64"
#endif

static void a_thread_with_a_small_stack_is_enough(void **state) {
    (void)state;
    store("roomy", "--allow", "gl-error,shader-error", "--", TEST_CARELESS, "own", "shader");
    assert_verdict(check("roomy", "--allow", "gl-error,shader-error", "--fixed-time", "60", "--",
                         TEST_CARELESS, "own", "shader", SMALL_STACK),
                   0, "from make_mistakes (careless.c:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_leak_fails_and_so_does_one_before_quiet_frames),
        cmocka_unit_test(draining_errors_excuses_no_draw_and_no_clear),
        cmocka_unit_test(a_shader_that_fails_is_reported_with_its_log),
        cmocka_unit_test(allow_takes_a_function_or_a_library),
        cmocka_unit_test(a_function_of_another_api_is_named_with_its_caller),
        cmocka_unit_test(every_refusal_is_named),
        cmocka_unit_test(a_thread_with_a_small_stack_is_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

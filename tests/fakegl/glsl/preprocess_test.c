// Versions, extensions, macros and conditions, and the places that messages give.
#include "front_end.h"

#include <EGL/egl.h>

static void only_the_versions_of_the_profile_compile(void **state) {
    (void)state;
    assert_accepted("void main() {}");
    assert_accepted("/* licence */\n#version 100\nvoid main() {}");
    assert_refused(compile_fragment("#version 310 es\nvoid main() {}"),
                   "no version 310 es; it has 100, 300 es");
    assert_refused(compile_fragment("#version 330 core\nvoid main() {}"), "no version 330 core");
    assert_refused(compile_fragment("#version 300\nvoid main() {}"), "no version 300;");
    assert_refused(compile_fragment("#define A\n#version 300 es\nvoid main() {}"),
                   "#version has to come first");
}

static void only_the_extensions_of_the_profile_exist(void **state) {
    (void)state;
    static const char needs[] = "#extension GL_EXT_draw_buffers : require\nvoid main() {}";
    assert_accepted(needs);
    assert_accepted("#if defined(GL_OES_texture_3D) || !defined(GL_OES_standard_derivatives)\n"
                    "#error\n#endif\nvoid main() {}");
    assert_refused(compile_fragment("#extension GL_OES_texture_3D : require\nvoid main() {}"),
                   "GL_OES_texture_3D is not supported");
    assert_refused(compile_fragment(ES_100 "#extension all : warn\nvoid main() {}"),
                   "#extension has to come");

    const fakegl_offer *bare =
        fakegl_profile_choose(fakegl_profile_find("es3.0-bare", false), EGL_OPENGL_ES_API, 3, 0);
    assert_refused(compile_for(bare, RASTER_STAGE_FRAGMENT, needs), "is not supported");
}

static void a_file_compiles_however_it_was_saved(void **state) {
    (void)state;
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < ASSAY_COUNT(line_ends); i++) {
        const char *end = line_ends[i];
        const char *head = test_format(
            "\xef\xbb\xbf#version 300 es%s// caf\xc3\xa9%s#define A \\%s 1%s", end, end, end, end);
        assert_true(compile_fragment(test_format("%svoid main() { int a = A; }", head))->is_valid);
        assert_refused(compile_fragment(test_format("%svoid main() { /*\xc3\xa9*/ b; }", head)),
                       "0:5:21: 'b'");
    }
}

static void a_message_gives_line_column_and_cause_and_quotes_the_line(void **state) {
    (void)state;
    assert_string_equal(
        compile_fragment(ES_300 "uniform float speed;\nvoid main() {\n\tfloat x = sped;\n}")->log,
        "ERROR: 0:5:12: 'sped' is not declared; did you mean 'speed'?\n"
        "     float x = sped;\n"
        "               ^\n");
    assert_refused(compile_fragment("#line 40 7\n\nint a = b;"), "7:41:9: 'b'");
    assert_refused(compile_fragment("#define B (1 + b)\nint a = B;"), "0:2:9: 'b'");
    assert_refused(compile_fragment("#error not on this driver\n"),
                   "0:1:2: #error not on this driver");
}

/// The value of an integer expression after these lines.
static int32_t value_after(const char *lines, const char *expression) {
    return (int32_t)assay_float_from_bits(folded_red(
        test_format(ES_300 "%s\nout float o; void main() { o = float(%s); }", lines, expression)));
}

static void macros_expand_as_in_c(void **state) {
    (void)state;
    assert_int_equal(value_after("#define SQUARE(x) x * x", "SQUARE(1 + 2)"), 5);
    assert_int_equal(value_after("const int a = 4;\n#define a a + b\n#define b a", "a"), 8);
    assert_int_equal(value_after("const int f = 3;\n#define f(x) x * f", "f(f(2))"), 18);
    assert_int_equal(value_after("#define CALL(f) f(5)\n#define TWICE(x) 2 * x", "CALL(TWICE)"),
                     10);
    assert_int_equal(value_after("#define FIRST(a, b) a", "FIRST(max(1, 2),\n)"), 2);
    assert_int_equal(value_after("#define defined 2\n#define TWO defined", "TWO + defined"), 4);
    assert_int_equal(value_after("#define AGO(line) __LINE__ - line", "AGO(__LINE__\n\n)"), 2);
    assert_int_equal(value_after("#line 70", "__LINE__ + __VERSION__ + GL_ES"), 371);
}

static void conditions_choose_one_group(void **state) {
    (void)state;
    static const char *const truths[] = {"1 + 2 * 3 == 7",
                                         "-7 / 2 == -3 && -7 % 2 == -1",
                                         "~0 == -1 && 1 << 4 == 0x10 && 010 == 8",
                                         "1 || UNKNOWN",
                                         "!(0 && 1 / 0)",
                                         "defined __FILE__ && defined(__LINE__) && !defined X"};
    for (size_t i = 0; i < ASSAY_COUNT(truths); i++)
        assert_int_equal(
            value_after(test_format("#if 0\n#if ?\n#else\n#error\n#endif\n#elif %s\n"
                                    "#define A 1\n#elif 1\n#error\n#else\n#error\n#endif",
                                    truths[i]),
                        "A"),
            1);
}

static void faults_in_directives_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"#if UNKNOWN\n#endif", "the macro 'UNKNOWN' is not defined"},
        {"#if 1 / 0\n#endif", "divides by zero"},
        {"#if 1.5\n#endif", "only integers"},
        {"#if 1", "has no #endif"},
        {"#if 1\n#else\n#elif 1\n#endif", "#elif after #else"},
        {"#endif", "#endif without #if"},
        {"#define A 1\n#define A 2", "already defined as something else"},
        {"#define GL_MINE", "reserved"},
        {"#undef __LINE__", "cannot be changed"},
        {"#define F(a, a)", "two parameters"},
        {"#define F(a) a\nF(1, 2)", "takes 1 argument, not 2"},
        {"#define F(a) a\nF(1", "have no ')'"},
        {"#include <a>", "no directive #include"},
        {"/* open", "never ends"},
    };
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++)
        assert_refused(compile_fragment(cases[i][0]), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_versions_of_the_profile_compile),
        cmocka_unit_test(only_the_extensions_of_the_profile_exist),
        cmocka_unit_test(a_file_compiles_however_it_was_saved),
        cmocka_unit_test(a_message_gives_line_column_and_cause_and_quotes_the_line),
        cmocka_unit_test(macros_expand_as_in_c),
        cmocka_unit_test(conditions_choose_one_group),
        cmocka_unit_test(faults_in_directives_are_named),
    };
    return cmocka_run_group_tests(tests, front_end_setup, front_end_teardown);
}

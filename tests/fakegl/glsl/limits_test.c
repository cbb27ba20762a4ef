// Large shaders compile, and those past a limit are refused by name.
#include "front_end.h"

static const char *in_main(const char *statements) {
    return test_format(ES_300 "in float a; out float o; void main() { %s }", statements);
}

static const fakegl_glsl_program *link_fragment(const char *source) {
    return link_with(ES_300 "out float a; void main() {}", source, (fakegl_glsl_link_desc){0});
}

static void nesting_is_bounded(void **state) {
    (void)state;
    static const char *const forms[][4] = {
        {"o = a", " + a", ";", ""},
        {"o = ", "(", "a", ")"},
        {"o = ", "- ", "a", ""},
        {"o = ", "abs(", "a", ")"},
        {"o = ", "a > o ? a : ", "o", ""},
        {"", "o = ", "a", ""},
        {"", "{", "", "}"},
        {"", "if (a > o) o = a; else ", "", ""},
        {"o = gl_FragCoord", ".yx", ".x", ""},
    };
    for (size_t i = 0; i < ASSAY_COUNT(forms); i++) {
        const char *const *form = forms[i];
        for (int depth = 2000; depth <= 40000; depth *= 20) {
            const char *source = in_main(test_format("%s%s%s%s;", form[0], repeated(form[1], depth),
                                                     form[2], repeated(form[3], depth)));
            if (depth == 2000)
                assert_string_equal(link_fragment(source)->log, "");
            else
                assert_refused(compile_fragment(source), "nests more than 2048 levels");
        }
    }
}

static void long_lists_and_huge_types_are_bounded(void **state) {
    (void)state;
    assert_accepted(in_main(repeated("if (a > 0.5) o = a; else o += a;", 2000)));
    assert_accepted(in_main(test_format("o = float[](%s0.0)[7];", repeated("-1.5, ", 5000))));
    assert_refused(compile_fragment(repeated("        ", 1 << 18)), "longer than 1048576 bytes");
    assert_refused(compile_fragment(test_format("int %s;", repeated("a", 1025))),
                   "longer than 1024");
    assert_refused(compile_fragment(in_main("float x[10000000];")), "to 65536 elements");

    const char *structures = ES_300 "struct S0 { float a; };";
    for (int i = 1; i <= 40; i++) {
        structures = test_format("%s struct S%d { S%d a, b; };", structures, i, i - 1);
        if (i == 12)
            assert_accepted(test_format("%s void main() { S12 s; }", structures));
    }
    assert_refused(compile_fragment(structures), "4096 members");
}

static void macros_that_explode_are_refused(void **state) {
    (void)state;
    const char *chain = "#define M0 1,\n";
    for (int i = 1; i <= 40; i++)
        chain = test_format("%s#define M%d M%d M%d\n", chain, i, i - 1, i - 1);
    assert_accepted(test_format("%svoid main() { M5 1; }", chain));
    assert_refused(compile_fragment(test_format("%svoid main() { M40 1; }", chain)),
                   "macros expand to more");

    const char *twice = "#define TWICE(x) x + x\nvoid main() { int a = %s1%s; }";
    assert_accepted(test_format(twice, repeated("TWICE(", 5), repeated(")", 5)));
    assert_refused(compile_fragment(test_format(twice, repeated("TWICE(", 40), repeated(")", 40))),
                   "macros expand to more");
}

static void nested_loops_that_fold_are_not_unrolled_without_end(void **state) {
    (void)state;
    const char *loops = repeated("for (int i = 0; i < 99; i++) {{", 4);
    assert_true(
        link_fragment(in_main(test_format("%s o = 1.0; %s", loops, repeated("}}", 4))))->is_valid);
}

/// A shader whose function `depth` calls the one before it as `body` says.
static const char *with_calls(const char *body, int depth) {
    const char *calls = ES_300 "in float a; out float o; float f0(float x) { return x * a + 1.0; }";
    for (int i = 1; i <= depth; i++)
        calls = test_format("%s float f%d(float x) { return %s; }", calls, i,
                            test_format(body, i - 1, i - 1));
    return test_format("%s void main() { o = f%d(a); }", calls, depth);
}

static void programs_too_large_to_lower_are_refused(void **state) {
    (void)state;
    assert_refused(link_fragment(with_calls("f%d(f%d(x))", 40)), "more than 262144 instructions");
    assert_refused(link_fragment(with_calls(test_format("%sf%%d(x)", repeated("- ", 2000)), 5)),
                   "more than 8192 levels");
    assert_refused(link_fragment(in_main("vec4 big[50000]; o = big[int(a)].x;")),
                   "more than 65536 scalars in arrays");
    assert_refused(link_fragment(in_main("vec4 big[50000]; o = big[0].x;")),
                   "more than 65536 scalars in its variables");
    assert_true(link_fragment(in_main(repeated("if (a > o) return; o += a;", 2000)))->is_valid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nesting_is_bounded),
        cmocka_unit_test(long_lists_and_huge_types_are_bounded),
        cmocka_unit_test(macros_that_explode_are_refused),
        cmocka_unit_test(nested_loops_that_fold_are_not_unrolled_without_end),
        cmocka_unit_test(programs_too_large_to_lower_are_refused),
    };
    return cmocka_run_group_tests(tests, front_end_setup, front_end_teardown);
}

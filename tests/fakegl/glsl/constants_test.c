// Literals and constant expressions.
#include "front_end.h"

#include <math.h>

static uint32_t folded(const char *declarations, const char *expression) {
    return folded_red(test_format(ES_300
                                  "%s out float o; void main() { const float k = %s; o = k; }",
                                  declarations, expression));
}

static void constant_expressions_are_rounded_once(void **state) {
    (void)state;
    assert_int_equal(folded("", "sin(1.0)"), 0x3f576aa4);
    assert_int_equal(folded("", "exp(1.0)"), 0x402df854);
    assert_int_equal(folded("", "log(10.0)"), 0x40135d8e);
    assert_int_equal(folded("", "pow(2.0, 0.5)"), 0x3fb504f3);
    assert_int_equal(folded("", "atan(1.0, -1.0)"), 0x4016cbe4);
    assert_int_equal(folded("", "16777217.0 - 16777216.0"), assay_float_bits(1));
    assert_int_equal(folded("", "floor(log2(8.0)) + ceil(pow(-3.0, 2.0))"), assay_float_bits(12));
}

static void functions_fold_to_what_the_c_library_rounds_to(void **state) {
    (void)state;
    static const struct {
        const char *name;
        double (*in_c)(double);
    } functions[] = {{"sin", sin},   {"cos", cos}, {"tan", tan}, {"asin", asin}, {"acos", acos},
                     {"atan", atan}, {"exp", exp}, {"log", log}, {"exp2", exp2}, {"log2", log2}};
    for (size_t i = 0; i < ASSAY_COUNT(functions); i++) {
        for (int sixteenths = 1; sixteenths < 16; sixteenths += 2) {
            const double x = sixteenths / 16.0;
            assert_int_equal(folded("", test_format("%s(%.4f)", functions[i].name, x)),
                             assay_float_bits((float)functions[i].in_c(x)));
        }
    }
}

static void a_constant_rounds_halves_as_a_shader_does(void **state) {
    (void)state;
    assert_int_equal(folded("", "round(2.5) + 10.0 * round(3.5)"), assay_float_bits(42));
}

static void a_literal_has_the_range_of_32_bits(void **state) {
    (void)state;
    assert_int_equal(folded("", "1e39 / 1e30"), assay_float_bits(INFINITY));
    assert_int_equal(folded("", "1e-50 * 1e30"), 0);
    assert_int_equal(folded("", "float(0xffffffff) + float(4294967295u >> 31)"), 0);
    assert_refused(compile_fragment(ES_300 "uint a = 4294967296u;"), "does not fit in 32 bits");
    assert_refused(compile_fragment(ES_300 "int a = 09;"), "'09' is not a number");
}

static void every_built_in_function_can_make_a_constant(void **state) {
    (void)state;
    assert_int_equal(folded("const mat2 m = transpose(mat2(1, 2, 3, 4)), n = m * 2.0;"
                            "const float list[1] = float[1](n[0].y);",
                            "list[0]"),
                     assay_float_bits(6));
    assert_int_equal(folded("float a[int(determinant(mat2(3.0)) + cosh(0.0))],"
                            "b[packUnorm2x16(vec2(0.001, 0))];",
                            "float(a.length() * b.length())"),
                     assay_float_bits(660));
    assert_refused(compile_fragment(ES_300 "const float k = sinh(1.0); void main() { k = 1.0; }"),
                   "'k' is const");
}

static void a_sequence_of_constants_is_constant_in_version_100_only(void **state) {
    (void)state;
    assert_int_equal(
        folded_red(ES_100 "const float a = 1.0, b = max(a, (sin(a), -a, (a == a, 3.0)));"
                          "float c[(1, 2)]; void main() { c[1] = b; gl_FragColor.r = c[1]; }"),
        assay_float_bits(3));
    assert_int_equal(folded_red(ES_100 "const float a = 1.0; void main() { float a = 5.0;"
                                       "gl_FragColor.r = (a++, a += 2.0, a); }"),
                     assay_float_bits(8));
    assert_refused(compile_fragment(ES_100 "uniform float u; const float a = (u, 1.0);"),
                   "not constant");
    assert_refused(compile_fragment(ES_300 "const float a = (2.0, 1.0);"), "not constant");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constant_expressions_are_rounded_once),
        cmocka_unit_test(functions_fold_to_what_the_c_library_rounds_to),
        cmocka_unit_test(a_constant_rounds_halves_as_a_shader_does),
        cmocka_unit_test(a_literal_has_the_range_of_32_bits),
        cmocka_unit_test(every_built_in_function_can_make_a_constant),
        cmocka_unit_test(a_sequence_of_constants_is_constant_in_version_100_only),
    };
    return cmocka_run_group_tests(tests, front_end_setup, front_end_teardown);
}

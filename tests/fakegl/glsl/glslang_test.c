// What we rely on in glslang, what we correct in it, and the limits on a shader's size. Another
// version of glslang that differs in any of this has to fail here.
#include "front_end.h"

#include "base/text.h"

#include <glslang/build_info.h>

static const fakegl_glsl_shader *fragment(const char *source) {
    return compile(RASTER_STAGE_FRAGMENT, source);
}

static void assert_accepted(const char *source) {
    const fakegl_glsl_shader *shader = fragment(source);
    if (!shader->is_valid)
        fail_msg("%s", shader->log);
}

/// The bits of an expression that has to fold to a constant.
static uint32_t folded(const char *declarations, const char *expression) {
    const raster_ir *ir =
        raster_shader_get_info(
            link_valid(EMPTY_300, test_format(ES_300 "%s out float o; void main() { o = %s; }",
                                              declarations, expression))
                ->fragment)
            ->ir;
    assert_int_equal(ir->instructions[ir->outputs[0]].op, RASTER_OP_CONSTANT);
    return ir->instructions[ir->outputs[0]].immediate;
}

static void the_version_is_the_one_that_was_tried(void **state) {
    (void)state;
    assert_int_equal(GLSLANG_VERSION_MAJOR, 12);
}

/// glslang folds in double precision with the host's libm, so these are correctly rounded.
static void constant_expressions_fold_to_pinned_bits(void **state) {
    (void)state;
    assert_int_equal(folded("", "sin(1.0)"), 0x3f576aa4);
    assert_int_equal(folded("", "exp(1.0)"), 0x402df854);
    assert_int_equal(folded("", "log(10.0)"), 0x40135d8e);
    assert_int_equal(folded("", "pow(2.0, 0.5)"), 0x3fb504f3);
    assert_int_equal(folded("", "atan(1.0, -1.0)"), 0x4016cbe4);
    assert_int_equal(folded("", "16777217.0 - 16777216.0"), assay_float_bits(1));
}

static void constants_may_use_the_functions_that_glslang_does_not_fold(void **state) {
    (void)state;
    assert_int_equal(folded("const mat2 m = transpose(mat2(1, 2, 3, 4)), n = m * 2.0;"
                            "const float k[1] = float[1](n[0].y); const float last = k[0];",
                            "last"),
                     assay_float_bits(6));
}

static void only_the_two_es_versions_compile(void **state) {
    (void)state;
    assert_accepted("void main() {}");
    assert_accepted("/* licence */\n#version 100\nvoid main() {}");
    assert_refused(fragment("#version 310 es\nvoid main() {}"), "only 100 and 300 es");
    assert_refused(fragment("#version 330 core\nvoid main() {}"), "only 100 and 300 es");
    assert_refused(fragment("#version 300\nvoid main() {}"), "es");
}

static void a_file_compiles_however_it_was_saved(void **state) {
    (void)state;
    assert_accepted("\xef\xbb\xbf#version 300 es\r\n// caf\xc3\xa9\r\n#define A \\\r\n 1\r\n"
                    "void main() { int a = A; }");
}

static void errors_name_their_line(void **state) {
    (void)state;
    assert_refused(fragment(ES_300 "\n\nvoid main() { missing = 1; }"), "0:5: 'missing'");
}

static void only_our_extensions_exist(void **state) {
    (void)state;
    assert_accepted("#if defined(GL_OES_texture_3D) || !defined(GL_OES_standard_derivatives)\n"
                    "#error\n#endif\n#extension GL_EXT_draw_buffers : require\nvoid main() {}");
    assert_refused(fragment("#extension GL_OES_texture_3D : require\nvoid main() {}"),
                   "extension not supported: GL_OES_texture_3D\n");
    assert_refused(fragment(ES_100 "#extension all : warn\nvoid main() {}"),
                   "#extension must come");
}

static void names_that_other_drivers_take_are_kept(void **state) {
    (void)state;
    const fakegl_glsl_program *program =
        link_valid("uniform vec4 shared, a___b; void main() { gl_Position = shared + a___b; }",
                   "#define HAS defined(GL_ES)\n#if HAS\nvoid main() {}\n#endif\n");
    assert_string_equal(program->uniforms.items[0].name, "shared");
    assert_string_equal(program->uniforms.items[1].name, "a___b");
}

static void comments_may_come_before_the_version(void **state) {
    (void)state;
    assert_accepted("// a licence\r\n\r\n#version 300 es // and more\r\nvoid main() { uint a; }");
    assert_refused(fragment("/*\n*/\n#version 300 es\nvoid main() { x; }"), "0:4: 'x'");
    assert_refused(fragment("#define A\n#version 300 es\nvoid main() {}"), "#version");
}

static void the_built_in_macros_count_as_defined(void **state) {
    (void)state;
    assert_accepted("#ifndef __FILE__\n#error\n#endif\n"
                    "#if defined __VERSION__ && defined(__LINE__) && __VERSION__ == 100\n"
                    "void main() {}\n#else\n#error\n#endif\n");
}

static void a_macro_may_be_named_defined(void **state) {
    (void)state;
    assert_int_equal(folded("#define defined 2.0\n#define TWO defined\n#define HAS defined\n"
                            "#if HAS GL_ES && !defined(THREE)\nconst float k = TWO;\n#endif\n",
                            "k + defined"),
                     assay_float_bits(4));
}

/// The instruction that gives red in a fragment shader of version 100.
static raster_instruction red_of(const char *source) {
    const raster_ir *ir =
        raster_shader_get_info(
            link_valid("void main() {}", test_format(ES_100 "%s", source))->fragment)
            ->ir;
    return ir->instructions[ir->outputs[0]];
}

static void a_sequence_of_constants_is_constant_in_version_100_only(void **state) {
    (void)state;
    assert_int_equal(red_of("const float a = 1.0, b = max(a, (vec2(a).x, -a, (a == a, 3.0)));"
                            "float c[(1, 2)]; void main() { c[1] = b; gl_FragColor.r = c[1]; }")
                         .immediate,
                     assay_float_bits(3));
    assert_int_equal(red_of("const float a = 1.0; void main() { float a = 5.0;"
                            "gl_FragColor.r = (a++, a += 2.0, a); }")
                         .immediate,
                     assay_float_bits(8));
    assert_refused(fragment(ES_100 "uniform float u; const float a = (u, 1.0);"), "constant");
    assert_refused(fragment(ES_300 "const float a = (2.0, 1.0);"), "constant");
}

static void an_array_size_may_follow_the_type_in_version_100(void **state) {
    (void)state;
    assert_int_equal(red_of("void f(out float[1 + 2] a, float b) { a[2] = b; }"
                            "void main() { float[3]x, y; f(y, 7.0); gl_FragColor.r = y[2]; }")
                         .immediate,
                     assay_float_bits(7));
}

static void declarations_that_glslang_lets_through_are_refused(void **state) {
    (void)state;
    assert_refused(fragment("invariant gl_FragCoord, gl_FrontFacing;"), "cannot be invariant");
    assert_refused(fragment(ES_100 "float f(int); highp float f(in int a) { return 1.0; }"),
                   "precision of its result");
    assert_refused(fragment("int f(void); precision lowp int; int f();"),
                   "precision of its result");
    assert_accepted(
        ES_100
        "float f(int a[2]); mediump float f(int b[2]) { return 1.0; } lowp float f(int a[3]);"
        "highp float f(bool a); void main() {}");
    assert_refused(fragment(ES_300 "#pragma STDGL invariant(all)\n"), "vertex shaders only");
    assert_refused(fragment("void main() { gl_FragColor = gl_FragData[0] = vec4(1); }"), "both");
    assert_refused(fragment("void f() { f(); } void main() { f(); }"), "Recursion");
}

static const char *repeated(const char *text, int count) {
    assay_text whole = {0};
    for (int i = 0; i < count; i++)
        assay_text_add(&whole, text);
    const char *kept = test_format("%s", whole.data);
    assay_text_free(&whole);
    return kept;
}

static const char *in_main(const char *statements) {
    return test_format(ES_300 "in float a; out float o; void main() { %s }", statements);
}

static void text_that_would_overwhelm_glslang_is_refused(void **state) {
    (void)state;
    assert_refused(fragment(repeated("        ", 1 << 18)), "longer than 1 MiB");
    assert_accepted(in_main(test_format("o = a%s;", repeated(" + a", 500))));
    assert_accepted(in_main(repeated("if (a > 0.5) o = a; else o += a;", 2000)));
    assert_accepted(in_main(test_format("o = float[](%s0.0)[7];", repeated("-1.5, ", 5000))));
    assert_refused(fragment(in_main(test_format("o = a%s;", repeated(" + a", 50000)))), "nests");
    assert_refused(fragment(in_main(repeated("(", 50000))), "nests");
    assert_refused(fragment(in_main(repeated("if (a > 0.5) o = a; else ", 5000))), "nests");
}

static void long_lists_and_huge_types_are_refused(void **state) {
    (void)state;
    assert_refused(fragment(in_main(repeated("if (a > o) o++;", 60000))), "100,000 tokens");
    assert_refused(fragment(repeated("void f() {}", 5000)), "4096 functions");
    assert_refused(fragment(in_main("float x[10000000]; o = float(x == x);")), "65,536 elements");

    const char *structures = ES_300 "struct S0 { float a; };";
    for (int i = 1; i <= 40; i++) {
        structures = test_format("%s struct S%d { S%d a, b; };", structures, i, i - 1);
        if (i == 12)
            assert_accepted(test_format("%s void main() { S12 s; }", structures));
    }
    assert_refused(fragment(test_format("%s void main() { S40 s; }", structures)), "4096 members");
}

static void macros_that_explode_are_refused(void **state) {
    (void)state;
    const char *chain = "#define M0 1\n";
    for (int i = 1; i <= 40; i++)
        chain = test_format("%s#define M%d M%d + M%d\n", chain, i, i - 1, i - 1);
    assert_accepted(test_format("%svoid main() { int a = M5; }", chain));
    assert_refused(fragment(test_format("%svoid main() { int a = M40; }", chain)), "macros");

    assert_accepted(test_format("#define SUM(a, b) a + b\nvoid main() { int a = %s1%s; }",
                                repeated("SUM(1, ", 40), repeated(")", 40)));
    const char *twice = "#define TWICE(x) x + x\nvoid main() { int a = %s1%s; }";
    assert_accepted(test_format(twice, repeated("TWICE(", 5), repeated(")", 5)));
    assert_refused(fragment(test_format(twice, repeated("TWICE(", 40), repeated(")", 40))),
                   "macros");
}

static void programs_too_large_to_lower_are_refused(void **state) {
    (void)state;
    const char *calls = ES_300 "in float a; out float o; float f0(float x) { return x * a + 1.0; }";
    for (int i = 1; i <= 40; i++)
        calls =
            test_format("%s float f%d(float x) { return f%d(f%d(x)); }", calls, i, i - 1, i - 1);
    const char *vertex = ES_300 "out float a; void main() {}";
    const fakegl_glsl_link_desc plain = {0};
    assert_refused(link_with(vertex, test_format("%s void main() { o = f40(a); }", calls), plain),
                   "too many instructions");
    assert_refused(link_with(vertex, in_main("vec4 big[50000]; o = big[int(a)].x;"), plain),
                   "too many scalars");
    assert_refused(link_with(vertex, in_main(repeated("if (a > o) return; o += a;", 2000)), plain),
                   "too many levels");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_is_the_one_that_was_tried),
        cmocka_unit_test(constant_expressions_fold_to_pinned_bits),
        cmocka_unit_test(constants_may_use_the_functions_that_glslang_does_not_fold),
        cmocka_unit_test(only_the_two_es_versions_compile),
        cmocka_unit_test(a_file_compiles_however_it_was_saved),
        cmocka_unit_test(errors_name_their_line),
        cmocka_unit_test(only_our_extensions_exist),
        cmocka_unit_test(names_that_other_drivers_take_are_kept),
        cmocka_unit_test(comments_may_come_before_the_version),
        cmocka_unit_test(the_built_in_macros_count_as_defined),
        cmocka_unit_test(a_macro_may_be_named_defined),
        cmocka_unit_test(a_sequence_of_constants_is_constant_in_version_100_only),
        cmocka_unit_test(an_array_size_may_follow_the_type_in_version_100),
        cmocka_unit_test(declarations_that_glslang_lets_through_are_refused),
        cmocka_unit_test(text_that_would_overwhelm_glslang_is_refused),
        cmocka_unit_test(long_lists_and_huge_types_are_refused),
        cmocka_unit_test(macros_that_explode_are_refused),
        cmocka_unit_test(programs_too_large_to_lower_are_refused),
    };
    return cmocka_run_group_tests(tests, front_end_setup, front_end_teardown);
}

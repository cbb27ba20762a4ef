// What the languages accept, what they refuse and why, and what is only tolerated.
#include "front_end.h"

static void only_a_languages_own_names_are_taken(void **state) {
    (void)state;
    static const char *const free_in_both[] = {"average", "addSaturate", "textureGather",
                                               "fma",     "bitCount",    "shared",
                                               "buffer",  "precise",     "a___b"};
    static const char *const free_in_100[] = {"texture", "fwidth", "inverse", "round", "uint",
                                              "layout",  "sample", "filter",  "smooth"};
    static const char use[] = "%s float %s(float x) { return x; } void main() { %s(1.0); }";
    for (size_t i = 0; i < ASSAY_COUNT(free_in_both); i++) {
        assert_accepted(test_format(use, ES_100, free_in_both[i], free_in_both[i]));
        assert_accepted(test_format(use, ES_300, free_in_both[i], free_in_both[i]));
    }
    for (size_t i = 0; i < ASSAY_COUNT(free_in_100); i++) {
        assert_accepted(test_format(use, ES_100, free_in_100[i], free_in_100[i]));
        assert_false(
            compile_fragment(test_format(use, ES_300, free_in_100[i], free_in_100[i]))->is_valid);
    }
}

static void unusual_but_valid_code_is_accepted(void **state) {
    (void)state;
    static const char *const sources[] = {
        ES_100 "struct S { float length; }; void main() { S s; s.length = length(s.length); }",
        ES_100
        "float f(int a[2]); mediump float f(int b[2]) { return 1.0; } lowp float f(int a[3]);",
        ES_100 "float sin(int x) { return 0.0; } float f(float x) { float x = sin(1) + sin(x); "
               "return x; }",
        "int max(int a, int b) { return a; } int f() { return max(1, 2); }",
        ES_300 "void main() { switch (1) { case 0: break; default: ; } switch (2) { case 2: {} } }",
        ES_300 "void main() { int x = 1; { int x = x; } for (; bool b = x < 3; x++) b; }",
        ES_300 "float; float, a, b;",
        ES_300 "struct S { int a; } s; void main() { S S = S(1); bool b = S == s; }",
        ES_300 "vec4 texture2D(sampler2D s, vec2 at) { return texture(s, at); }",
        ES_300 "float[2] f(float[2] a) { return true ? a : float[](1.0, 2.0); }",
    };
    for (size_t i = 0; i < ASSAY_COUNT(sources); i++)
        assert_accepted(sources[i]);
}

static void what_is_tolerated_compiles_and_is_noted(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"// licence\n#version 300 es\nvoid main() {}",
         "0:2:1: GLSL ES 3.00 does not allow other lines"},
        {"#define A \\\n 1\nint a = A;", "joins two lines"},
        {"#if 0\nit's \"old\"\n#endif\nint a;", "even in skipped text"},
        {"#define HAS defined(GL_ES)\n#if HAS\nint a;\n#endif", "comes out of a macro"},
        {"#if 1u\nint a;\n#endif", "an unsigned number"},
        {"void main() {};", "a ';' that ends no declaration"},
        {ES_100 "float a = 1.0f;", "the suffix 'f'"},
        {ES_100 "float[2] a;", "size after its type"},
        {ES_300 "uniform sampler2D texture;", "the name of a built-in function"},
        {ES_300 "uniform sampler2D s; vec4 f() { return texture2D(s, vec2(0)); }", "use texture"},
        {"int a = max(1, 2);", "of integers"},
        {"void f(lowp bool b) {}", "a precision on a type that has none"},
        {"void f(lowp int a); void f(highp int a) {}", "another precision for a parameter"},
        {ES_300 "uniform Lights { vec4 Lights; };", "a block's name"},
        {ES_300 "out vec4 o[2]; void f(int i) { o[i].x = 1.0; }", "an index into fragment outputs"},
        {ES_300 "out vec4 a, b;", "unless each has a location"},
        {ES_300 "out layout(location = 0) vec4 o;", "'layout' after another qualifier"},
    };
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++) {
        const fakegl_glsl_shader *shader = compile_fragment(cases[i][0]);
        assert_string_equal(shader->log, "");
        assert_non_null(shader->nonportable);
        assert_contains(shader->nonportable, cases[i][1]);
    }
}

static void faults_in_declarations_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"float a;", "has no precision"},
        {"int a; bool a;", "'a' is already declared"},
        {"lowp bool a;", "the type bool has no precision"},
        {"int gl_mine;", "reserved"},
        {"int half;", "'half' is a reserved word in GLSL ES 1.00"},
        {"int a[0];", "from 1 to 65536 elements"},
        {"uniform int n; int a[n];", "has to be constant"},
        {"const int a;", "needs an initializer"},
        {"uniform int a = 1;", "cannot have an initializer"},
        {"varying int a;", "does not allow integers"},
        {"attribute lowp vec4 a;", "only a vertex shader"},
        {"invariant gl_FragCoord, gl_FrontFacing;", "cannot be invariant"},
        {"int f(void); precision lowp int; int f() { return 1; }", "precision of its result"},
        {"void f(in int a); void f(out int a) {}", "qualifiers of a parameter"},
        {"struct S { int a[2]; }; S f();", "an array as a value"},
        {"int f() {}", "has no return statement"},
        {"void g(); void f() { g(); } void g() { f(); }", "no recursion"},
        {"void main() { gl_FragColor = gl_FragData[0] = vec4(1); }", "both"},
        {ES_300 "uniform B { int a; } B;", "'B' is already declared"},
        {ES_300 "int[];", "needs a size"},
        {ES_300 "in int a;", "has to be flat"},
        {ES_300 "out mat2 a;", "a fragment output cannot have the type mat2"},
        {ES_300 "uniform B { sampler2D s; };", "cannot hold samplers"},
        {ES_300 "uniform sampler3D s;", "precision mediump sampler3D"},
        {ES_300 "#pragma STDGL invariant(all)\n", "in a fragment shader"},
    };
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++)
        assert_refused(compile_fragment(cases[i][0]), cases[i][1]);
}

static void faults_in_statements_are_named(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"float a = 1;", "'a' has the type float, but its initializer has the type int"},
        {"v * 2;", "'*' does not take vec3 and int: GLSL ES converts nothing"},
        {"v.xw;", "vec3 has no component 'w'"},
        {"v.xg;", "no swizzle"},
        {"v.xx = v.yz;", "repeats a component"},
        {"v[3];", "the index 3 is out of range for vec3"},
        {"u = 1.0;", "'u' is a uniform"},
        {"vec4(v);", "vec4 needs 4 components, and gets 3"},
        {"vec3(v, u);", "complete before this argument"},
        {"mix(v, u, u);", "'mix' does not take (vec3, float, float); it takes (genType, genType,"},
        {"if (u) {}", "one bool, not float"},
        {"break;", "not inside a loop or a switch"},
        {"switch (1) { case 1: case 1: ; }", "already has a case 1"},
        {"switch (1) { case 1: }", "needs a statement"},
        {"return u;", "cannot return a value"},
        {"textureOffset(s, v.xy, ivec2(8));", "from -8 to 7, not 8"},
        {"gl_FragColor;", "GLSL ES 3.00 does not have it"},
        {"gl_Position;", "a fragment shader does not have it"},
        {"v = v", "expected ';' before '}'"},
    };
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++)
        assert_refused(
            compile_fragment(test_format(ES_300 "uniform float u; uniform sampler2D s; vec3 v;"
                                                "void main() { %s }",
                                         cases[i][0])),
            cases[i][1]);
    assert_refused(compile_fragment("void main() { dFdx(1.0); }"),
                   "#extension GL_OES_standard_derivatives");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_languages_own_names_are_taken),
        cmocka_unit_test(unusual_but_valid_code_is_accepted),
        cmocka_unit_test(what_is_tolerated_compiles_and_is_noted),
        cmocka_unit_test(faults_in_declarations_are_named),
        cmocka_unit_test(faults_in_statements_are_named),
    };
    return cmocka_run_group_tests(tests, front_end_setup, front_end_teardown);
}

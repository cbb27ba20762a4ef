// Shaders compute what their source says. Most cases are at once C and GLSL, so that the C compiler
// supplies the expected values; each runs for x from 0 to 255 in the lanes of one draw.
#include "fakegl/client.h"

#include <math.h>

enum {
    PIXELS = CLIENT_SIZE * CLIENT_SIZE
};

/// Draws `f(x)` to an integer target. In the source, `one` is a uniform.
static void run_function(const char *source, int32_t results[PIXELS]) {
    const GLuint program = client_program(
        client_cover_shader,
        test_format(GLSL_300 "uniform int one;\nout int result;\n%s\nvoid main() {\n"
                             "result = f(int(gl_FragCoord.x) + %d * int(gl_FragCoord.y));\n}",
                    source, CLIENT_SIZE));
    glUniform1i(glGetUniformLocation(program, "one"), 1);

    GLuint framebuffer, storage;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_R32I, CLIENT_SIZE, CLIENT_SIZE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
    glClearBufferiv(GL_COLOR, 0, (GLint[4]){-1});
    client_cover();

    int32_t texels[PIXELS][4];
    glReadPixels(0, 0, CLIENT_SIZE, CLIENT_SIZE, GL_RGBA_INTEGER, GL_INT, texels);
    for (int x = 0; x < PIXELS; x++)
        results[x] = texels[x][0];
}

static void check_function(const char *source, int (*expected)(int)) {
    int32_t results[PIXELS];
    run_function(source, results);
    for (int x = 0; x < PIXELS; x++)
        if (results[x] != expected(x))
            fail_msg("f(%d) is %d, not %d", x, results[x], expected(x));
}

static const int one = 1;

/// In C a discarded pixel is one that keeps the clear value.
#define discard return -1 // NOLINT(bugprone-macro-parentheses)

/// A test of the function whose body follows the name.
#define BOTH_WAYS(name, ...)                                                                       \
    static int name##_in_c(int x) __VA_ARGS__ static void name(void **state) {                     \
        (void)state;                                                                               \
        check_function("int f(int x)" #__VA_ARGS__, name##_in_c);                                  \
    }

// clang-format off
BOTH_WAYS(lanes_leave_a_loop_one_by_one, {
    int steps = 0;
    for (x += one; x != 1; steps++)
        x = x % 2 == 0 ? x / 2 : 3 * x + 1;
    return steps;
})

BOTH_WAYS(jumps_reach_the_right_loop, {
    int sum = 0, i;
    for (i = 0; i < 9 * one; i++) {
        if ((x >> i & 1) == 0) continue;
        int j = 0;
        do {
            if (j == 2) continue;
            if (i + j > x % 11) break;
            if (sum > 90) return -sum;
            sum += i + j;
        } while (++j < 5);
        if (sum % 7 == 6) break;
    }
    return 100 * sum + i;
})

BOTH_WAYS(variables_that_swap_in_a_loop_change_together, {
    int a = 1, b = 2, c = 3;
    for (int i = 0; i < x % 5; i++) {
        int first = a;
        a = b; b = c; c = first;
    }
    return 100 * a + 10 * b + c;
})

BOTH_WAYS(a_switch_may_continue_or_return_from_a_loop, {
    int sum = 0;
    for (int i = 0; i < 3; i++) {
        switch ((x >> 2 * i) & 3) {
        case 1: continue;
        default: sum += 7; break;
        case 3: if (x > 200) return 5; sum *= 2; break;
        }
        sum++;
    }
    return sum;
})

BOTH_WAYS(the_right_of_a_short_circuit_runs_only_if_needed, {
    int count = 0;
    bool both = x > 50 && ++count > 0, either = x > 150 || (count += 10) > 10;
    return count + (both ? 100 : 0) + (either ? 1000 : 0);
})

BOTH_WAYS(an_array_is_written_and_read_by_a_lanes_own_index, {
    int counts[5];
    for (int i = 0; i < 5; i++) counts[i] = i;
    for (int rest = x; rest > 0; rest /= 5) counts[rest % 5] += 10;
    return counts[x % 3] * counts[4];
})

BOTH_WAYS(lanes_sort_their_own_arrays, {
    int a[40];
    for (int i = 0; i < 40; i++) a[i] = (x * 7 + i * i * (x | 1)) % 101;
    for (int i = 1; i < 20 + x % 21; i++) {
        int j = i, moved = a[i];
        for (; j > 0 && a[j - 1] > moved; j--) a[j] = a[j - 1];
        a[j] = moved;
    }
    return a[0] + 101 * a[x % 40] + 10201 * a[19];
})

BOTH_WAYS(a_lane_that_has_jumped_stores_nothing, {
    int a[300], i;
    for (i = 0; i < 300; i++) a[i] = 0;
    for (i = 0; i < 299 * one; a[++i] += 1) {
        if (i == x) break;
        if (i % 3 == x % 3) continue;
        switch (i % 4) {
        case 0: a[i] += 2; break;
        case 1: if (x > 99 && (a[i] += 4) > 0) break; a[i] += 8; break;
        default: break;
        }
    }
    return a[x] + 16 * a[x + 1] + 256 * a[x / 2] + 4096 * a[x / 3];
})

BOTH_WAYS(a_discarded_lane_leaves_an_endless_loop_and_stays_discarded, {
    if (x % 7 == 0) discard;
    for (int i = 0; ; i++) {
        if (x % 5 == 0) discard;
        if (x % 5 != 0 && i > x % 4) return i;
    }
})

BOTH_WAYS(a_loop_too_long_to_unroll_still_counts_right, {
    int sum = x;
    for (int i = 0; i < 3000; i++) sum = (sum * 3 + i) % 1009;
    return sum;
})
// clang-format on

static int with_fallthrough(int x) {
    return (const int[]){110, 1, 111, 100}[x % 4];
}

static void cases_fall_through_in_source_order(void **state) {
    (void)state;
    check_function("int f(int x) { int s = 0; switch (x % 4) {"
                   "case 2: s += 1; case 0: s += 10; default: s += 100; break; case 1: s = 1; }"
                   "return s; }",
                   with_fallthrough);
}

static int with_calls(int x) {
    return 1000 * (x % 4) + x + 2 * (x % 4);
}

static void a_callee_in_a_loop_writes_globals_and_out_parameters(void **state) {
    (void)state;
    check_function("int calls = 0;"
                   "void bump(inout ivec2 v) { calls++; if (v.y < 0) return; v.x += 2; }"
                   "int f(int x) { ivec2 v = ivec2(x, 0);"
                   "for (int i = 0; i < x % 4; i++) bump(v); return 1000 * calls + v.x; }",
                   with_calls);
}

static int with_ordered_arguments(int x) {
    return 10000 * x + 100 * (x + 1) + x + 2;
}

static void arguments_and_operands_run_from_left_to_right(void **state) {
    (void)state;
    check_function("int join(int a, int b, int c) { return 10000 * a + 100 * b + c; }"
                   "int f(int x) { return join(x, ++x, x += 1); }",
                   with_ordered_arguments);
    check_function("int f(int x) { return 10000 * x + 100 * ++x + ++x; }", with_ordered_arguments);
}

static int with_copies(int x) {
    return 111 * (x % 8) + 1;
}

/// In each of these, a callee that worked on its caller's array would give something else.
static void an_array_argument_behaves_as_a_copy(void **state) {
    (void)state;
    static const char *const bodies[] = {
        "int g(int a[8], int k) { a[k]++; return a[k]; }"
        "int h(int b[8], int k) { return g(b, k) + 110 * b[k]; }",
        "int g(int a[8], inout int c[8], int k) { c[k]++; return 110 * a[k]; }"
        "int h(int b[8], int k) { return g(b, b, k) + b[k]; }",
        "int g(int a[8], int was) { return 110 * a[was]; }"
        "int h(int b[8], int k) { return g(b, b[k]++) + b[k]; }",
        "int all[8]; int g(int a[8], int k) { all[k]++; return 110 * a[k]; }"
        "int h(int b[8], int k) { all = b; return g(all, k) + all[k]; }",
        "void g(out int a[8], int k) { a[k] += 1; }"
        "int h(int b[8], int k) { int was = b[k]; g(b, k); return 111 * was + b[k] + b[7 - k]; }",
    };
    for (size_t i = 0; i < ASSAY_COUNT(bodies); i++)
        check_function(
            test_format("%s int f(int x) { int a[8];"
                        "for (int i = 0; i < 8 * one; i++) a[i] = i; return h(a, x %% 8); }",
                        bodies[i]),
            with_copies);
}

static int with_swizzles(int x) {
    return (const int[]){1294, 9234, 1239}[x % 3];
}

static void a_swizzle_can_be_indexed_and_assigned_to(void **state) {
    (void)state;
    check_function("int f(int x) { ivec4 v = ivec4(1, 2, 3, 4); v.wzyx.ywx[x % 3] = 9;"
                   "return 1000 * v.x + 100 * v.y + 10 * v.z + v.w; }",
                   with_swizzles);
}

static int clamped_to_last(int x) {
    const int index = x - 3, of_six = index < 0 || index > 5 ? 5 : index;
    return 11 * of_six + 100 * (index < 0 || index > 2 ? 2 : index);
}

static void an_index_out_of_range_means_the_last_element(void **state) {
    (void)state;
    check_function(
        "const int table[6] = int[6](0, 1, 2, 3, 4, 5);"
        "int f(int x) { int i = x - 3; int local[6]; int guard = 0;"
        "for (int k = 0; k < 6; k++) local[k] = k * one;"
        "local[i] *= 10; return table[i] + local[i] + 100 * ivec3(0, one, 2)[i] + guard; }",
        clamped_to_last);
}

static int zero(int x) {
    (void)x;
    return 0;
}

static void what_was_never_assigned_is_zero(void **state) {
    (void)state;
    check_function("int global; int lacks_return(int x) { if (x < 0) return 1; }"
                   "int f(int x) { ivec2 local; return global | local.y | lacks_return(x); }",
                   zero);
    check_function("int f(int x) { int seen = 0; for (int i = 0; i < 3 * one; i++) {"
                   "int fresh, many[99]; seen |= fresh++ | many[x % 99]++; } return seen; }",
                   zero);
}

/// Checks a GLSL expression in `t`, from -1 to 1, against C's in double precision.
#define assert_close(glsl, in_c)                                                                   \
    do {                                                                                           \
        int32_t results[PIXELS];                                                                   \
        run_function("int f(int x) { float t = (float(x) - 127.5) / 128.0;"                        \
                     "return floatBitsToInt(" glsl "); }",                                         \
                     results);                                                                     \
        for (int x = 0; x < PIXELS; x++) {                                                         \
            const double t = (x - 127.5) / 128, want = (in_c);                                     \
            const double got = assay_float_from_bits(results[x]);                                  \
            if (!(fabs(got - want) <= 2e-6 * fmax(1, fabs(want))))                                 \
                fail_msg("%s is %.9g at %g, not %.9g", glsl, got, t, want);                        \
        }                                                                                          \
    } while (0)

static void built_in_functions_match_the_c_library(void **state) {
    (void)state;
    assert_close("tan(t) + asin(t) - acos(t)", tan(t) + asin(t) - acos(t));
    assert_close("atan(4.0 * t) + atan(t, t * t - 0.5)", atan(4 * t) + atan2(t, t * t - 0.5));
    assert_close("sinh(t) * cosh(t) + tanh(40.0 * t)", sinh(t) * cosh(t) + tanh(40 * t));
    assert_close("asinh(9.0 * t) + acosh(2.0 + t) + atanh(t)",
                 asinh(9 * t) + acosh(2 + t) + atanh(t));
    assert_close("exp(t) + log(1.0 + t) + pow(1.0 + t, 2.4)",
                 exp(t) + log(1 + t) + pow(1 + t, 2.4));
    assert_close("pow(t, 2.0) + pow(t, 3.0)", t * t + t * t * t);
    assert_close("trunc(4.0 * t) + 8.0 * ceil(4.0 * t)", trunc(4 * t) + 8 * ceil(4 * t));
    assert_close("mod(t, -0.25) + sign(t)", t + 0.25 * floor(t / -0.25) + copysign(1, t));
    assert_close("determinant(mat3(t, 1, 2, 3, t, 4, 5, 6, t))", t * t * t - 37 * t + 56);
    assert_close(
        "(inverse(mat4(3) + outerProduct(vec4(t, 1, 0, 2), vec4(0, t, 1, 1))) *"
        "(mat4(3) + outerProduct(vec4(t, 1, 0, 2), vec4(0, t, 1, 1))) * vec4(t, 1, 1, 1)).x",
        t);
    assert_close("refract(vec2(t, -sqrt(1.0 - t * t)), vec2(0, 1), 1.5).x",
                 fabs(1.5 * t) > 1 ? 0 : 1.5 * t);
    assert_close("unpackSnorm2x16(packSnorm2x16(vec2(0, t))).y", round(t * 32767) / 32767);
    assert_close("unpackHalf2x16(packHalf2x16(vec2(t, 1))).x", t);
    assert_close("dFdx(t) + 2.0 * fwidth(-t)", (1 + 2 * 17) / 128.0);
}

static void an_endless_loop_is_stopped_though_nothing_needs_it(void **state) {
    (void)state;
    client opened = client_open(3, NULL);
    client_program(client_cover_shader,
                   GLSL_300 "out vec4 o; void main() { o = vec4(1); for (;;) {} }");
    client_cover();
    glFinish();
    assert_contains(client_take_findings(&opened), "runaway-shader");
    client_close(&opened);
}

static GLuint attach_texture(GLenum attachment, GLenum format) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, CLIENT_SIZE, CLIENT_SIZE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static void draw_point_100(const char *extensions, const char *fragment) {
    client_program("void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 16.0; }",
                   test_format("%s\nprecision highp float;\n%s", extensions, fragment));
    glDrawArrays(GL_POINTS, 0, 1);
}

static void the_extensions_of_version_100_work(void **state) {
    (void)state;
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_texture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    const GLuint second = attach_texture(GL_COLOR_ATTACHMENT1, GL_RGBA8);
    attach_texture(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_ALWAYS);
    draw_point_100(
        "#extension GL_EXT_draw_buffers : require\n#extension GL_EXT_frag_depth : require\n"
        "#extension GL_OES_standard_derivatives : require",
        "void main() { gl_FragColor = vec4(dFdx(gl_FragCoord.xy), 0.2, 1);"
        "gl_FragDepthEXT = 0.25; }");

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    draw_point_100(
        "#extension GL_EXT_shadow_samplers : require",
        "uniform lowp sampler2DShadow s; void main() { gl_FragColor = vec4("
        "shadow2DEXT(s, vec3(0.2)), shadow2DProjEXT(s, vec4(0.6, 0.6, 0.6, 2)), 0, 1); }");
    assert_int_equal(client_pixel(8, 8), 0xff0000ff);
    glBindTexture(GL_TEXTURE_2D, second);
    draw_point_100(
        "#extension GL_EXT_shader_texture_lod : require",
        "uniform sampler2D s; void main() { gl_FragColor = texture2DLodEXT(s, vec2(0.5), 0.0)"
        "* texture2DGradEXT(s, vec2(0.5), vec2(0), vec2(0)).a; }");
    assert_int_equal(client_pixel(8, 8), 0xff0033ff);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        client_test(lanes_leave_a_loop_one_by_one),
        client_test(jumps_reach_the_right_loop),
        client_test(variables_that_swap_in_a_loop_change_together),
        client_test(a_switch_may_continue_or_return_from_a_loop),
        client_test(the_right_of_a_short_circuit_runs_only_if_needed),
        client_test(an_array_is_written_and_read_by_a_lanes_own_index),
        client_test(lanes_sort_their_own_arrays),
        client_test(a_lane_that_has_jumped_stores_nothing),
        client_test(a_discarded_lane_leaves_an_endless_loop_and_stays_discarded),
        client_test(a_loop_too_long_to_unroll_still_counts_right),
        client_test(cases_fall_through_in_source_order),
        client_test(a_callee_in_a_loop_writes_globals_and_out_parameters),
        client_test(arguments_and_operands_run_from_left_to_right),
        client_test(an_array_argument_behaves_as_a_copy),
        client_test(a_swizzle_can_be_indexed_and_assigned_to),
        client_test(an_index_out_of_range_means_the_last_element),
        client_test(what_was_never_assigned_is_zero),
        client_test(built_in_functions_match_the_c_library),
        client_test(the_extensions_of_version_100_work),
        cmocka_unit_test(an_endless_loop_is_stopped_though_nothing_needs_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

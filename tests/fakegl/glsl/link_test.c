// Link checks, reflection, the shape of the IR that fused paths match, and the cache.
#include "front_end.h"

static const fakegl_glsl_program *link_any(const char *vertex, const char *fragment) {
    return link_with(vertex, fragment, (fakegl_glsl_link_desc){0});
}

static void stages_that_disagree_do_not_link(void **state) {
    (void)state;
    static const struct {
        const char *vertex, *fragment, *reason;
    } cases[] = {
        {"", "in float v; out float o; void f() { o = v; }", "lacks the varying 'v'"},
        {"out vec2 v;", "in vec3 v; void f() {}", "type of the varying 'v'"},
        {"flat out vec2 v;", "in vec2 v; void f() {}", "interpolation of the varying 'v'"},
        {"out vec4 v[16];", "in vec4 v[16]; void f() { v[0]; v[1].x + 1.0; }", "15 vectors"},
        {"uniform vec2 u;", "uniform vec3 u; void f() {}", "uniform 'u' differently"},
        {"struct S { lowp float a; }; uniform S u;",
         "struct S { mediump float a; }; uniform S u; void f() {}", "precision of the uniform 'u'"},
        {"uniform B { mat2 m; };", "layout(row_major) uniform B { mat2 m; }; void f() {}", "'B'"},
        {"uniform B { vec2 v; };", "layout(row_major) uniform B { vec2 v; }; void f() {}", "'B'"},
        {"uniform B { vec4 m[1025]; };", "void f() {}", "larger than 16384 bytes"},
        {"", "uniform vec4 u[225]; out vec4 o; void f() { o = u[0]; }", "224 vectors"},
        {"", "uniform sampler2D s[17]; out vec4 o; void f() { o = texture(s[0], o.xy); }", "16 sa"},
        {"", "void f();", "it does not define 'f'"},
        {"uniform B { vec2 v; };", "uniform vec2 v; void f() {}", "'v' is in the block 'B'"},
        {"uniform B { vec2 v; };", "uniform C { vec2 v; }; void f() {}", "'v' is in the block"},
        {"uniform B { vec2 v; };", "uniform B { vec2 v; } b; void f() {}", "'B' differently"},
        {"", "out vec4 a[3], b[2]; void f() {}", "'b' does not fit in 4 draw buffers"},
        {"", "layout(location = 0) out vec4 a[2]; layout(location = 1) out vec4 b; void f() {}",
         "'b' shares a location"},
    };
    for (size_t i = 0; i < ASSAY_COUNT(cases); i++)
        assert_refused(link_any(test_format(ES_300 "%s void main() {}", cases[i].vertex),
                                test_format(ES_300 "%s void main() { f(); }", cases[i].fragment)),
                       cases[i].reason);
    assert_refused(link_any("void main() {}", EMPTY_300), "version 100");
}

static void invariance_has_to_match_in_version_100(void **state) {
    (void)state;
    const char *fragment = ES_100 "invariant varying float v; void main() {}";
    assert_refused(link_any("varying float v; void main() {}", fragment), "invariance");
    link_valid("#pragma STDGL invariant(all)\nvarying float v; void main() {}", fragment);
}

static void attributes_go_where_asked_and_the_rest_fill_the_gaps(void **state) {
    (void)state;
    const char *vertex =
        ES_300 "layout(location = 1) in vec4 a; in vec4 b, c, unused; in mat4 m;"
               "void main() { gl_Position = m * (a + b + c) * float(gl_VertexID); }";
    fakegl_glsl_binding bindings[] = {{"a", 9}, {"b", 7}, {"b", 3}};
    const fakegl_glsl_link_desc desc = {.bindings = bindings, .binding_count = 3};
    const fakegl_glsl_variables attributes = link_with(vertex, EMPTY_300, desc)->attributes;
    assert_int_equal(attributes.count, 5);
    assert_int_equal(fakegl_glsl_find_location(attributes, "a"), 1);
    assert_int_equal(fakegl_glsl_find_location(attributes, "b"), 3);
    assert_int_equal(fakegl_glsl_find_location(attributes, "m"), 4);
    assert_int_equal(fakegl_glsl_find_location(attributes, "c"), 0);
    assert_int_equal(fakegl_glsl_find_location(attributes, "unused"), -1);
    assert_int_equal(fakegl_glsl_find_location(attributes, "gl_VertexID"), -1);

    bindings[2].location = 1;
    assert_refused(link_with(vertex, EMPTY_300, desc), "shares location 1");
    bindings[2] = (fakegl_glsl_binding){"m", 13};
    assert_refused(link_with(vertex, EMPTY_300, desc), "'m' does not fit");
}

static void only_version_100_lets_attributes_share_a_location(void **state) {
    (void)state;
    const fakegl_glsl_link_desc desc = {.bindings = (fakegl_glsl_binding[]){{"a", 3}, {"m", 2}},
                                        .binding_count = 2};
    assert_refused(link_with(ES_300 "in vec2 a; in mat2 m; void main() {}", EMPTY_300, desc),
                   "shares location");
    assert_true(link_with("attribute vec2 a; attribute mat2 m;"
                          "void main() { gl_Position.xy = m * a; }",
                          "void main() {}", desc)
                    ->is_valid);
}

static void outputs_without_a_location_fill_the_gaps_as_they_are_declared(void **state) {
    (void)state;
    const fakegl_glsl_variables outputs =
        link_valid(EMPTY_300, ES_300
                   "out vec4 a, b; layout(location = 1) out vec4 c; void main() { b = a = c; }")
            ->outputs;
    assert_int_equal(fakegl_glsl_find_location(outputs, "a"), 0);
    assert_int_equal(fakegl_glsl_find_location(outputs, "b"), 2);
}

static void uniforms_are_listed_leaf_by_leaf(void **state) {
    (void)state;
    const fakegl_glsl_program *program =
        link_valid(EMPTY_300, ES_300
                   "struct S { vec3 v[2]; sampler2D s; }; uniform S u[2]; uniform int unused;"
                   "out vec4 o; void main() { o = texture(u[1].s, u[0].v[1].xy); }");
    assert_int_equal(program->uniforms.count, 4);
    assert_string_equal(program->uniforms.items[2].name, "u[1].v[0]");
    assert_int_equal(program->uniforms.items[2].first_word, 7);
    assert_int_equal(program->samplers[1].word, 13);
    assert_int_equal(raster_shader_get_info(program->fragment)->samplers, 1 << 1);

    assert_int_equal(fakegl_glsl_find_location(program->uniforms, "u[1].v"), 3);
    assert_int_equal(fakegl_glsl_find_location(program->uniforms, "u[1].v[1]"), 4);
    static const char *const absent[] = {"u", "u[1]", "u[1].v[2]", "u[1].v[01]", "u[1].s[0]", ""};
    for (size_t i = 0; i < ASSAY_COUNT(absent); i++)
        assert_int_equal(fakegl_glsl_find_location(program->uniforms, absent[i]), -1);
}

static void blocks_have_the_std140_layout(void **state) {
    (void)state;
    const fakegl_glsl_program *program =
        link_valid(EMPTY_300, ES_300
                   "struct S { bvec2 on; uint n; }; layout(std140) uniform B { float a; vec3 b;"
                   "float c; layout(row_major) mat2x3 m[2]; S s[2]; bool last; } named[2];"
                   "layout(std140) uniform C { uint count; bool flag; }; void main() {}");
    static const struct {
        const char *name;
        GLenum type;
        int32_t offset, array_stride;
    } expected[] = {
        {"B.b", GL_FLOAT_VEC3, 16},         {"B.c", GL_FLOAT, 28},
        {"B.m", GL_FLOAT_MAT2x3, 32, 48},   {"B.s[1].on", GL_BOOL_VEC2, 144},
        {"B.s[1].n", GL_UNSIGNED_INT, 152}, {"B.last", GL_BOOL, 160},
        {"count", GL_UNSIGNED_INT, 0},      {"flag", GL_BOOL, 4},
    };
    for (size_t i = 0; i < ASSAY_COUNT(expected); i++) {
        const uint32_t index = fakegl_glsl_find_uniform(program, expected[i].name);
        assert_int_not_equal(index, GL_INVALID_INDEX);
        assert_int_equal(program->uniforms.items[index].type.name, expected[i].type);
        assert_int_equal(program->uniforms.items[index].offset, expected[i].offset);
        assert_int_equal(program->uniforms.items[index].array_stride, expected[i].array_stride);
    }
    assert_int_equal(program->blocks[fakegl_glsl_find_block(program, "B[1]")].data_size, 176);
}

static void feedback_takes_whole_outputs_and_single_elements(void **state) {
    (void)state;
    const char *vertex =
        ES_300 "out vec2 v[2]; out float w; void main() { gl_Position = vec4(1); }";
    const char *names[] = {"v[1]", "gl_Position", "w"};
    const fakegl_glsl_link_desc desc = {.feedback_names = names, .feedback_count = 3};
    const fakegl_glsl_program *program = link_with(vertex, EMPTY_300, desc);
    assert_int_equal(program->feedback_slot_count, 7);
    assert_int_equal(program->feedback_slots[2], RASTER_OUTPUT_POSITION_X);
    assert_int_equal(raster_shader_get_info(program->vertex)->output_count, 7);

    names[2] = "v";
    assert_refused(link_with(vertex, EMPTY_300, desc), "'v' is captured twice");
    names[2] = "v[2]";
    assert_refused(link_with(vertex, EMPTY_300, desc), "no output 'v[2]'");
}

static uint32_t count_op(const raster_shader *shader, raster_op op) {
    const raster_ir *ir = raster_shader_get_info(shader)->ir;
    uint32_t count = 0;
    for (uint32_t i = 0; i < ir->count; i++)
        count += ir->instructions[i].op == op;
    return count;
}

static void a_varying_that_comes_to_nothing_is_not_computed(void **state) {
    (void)state;
    const fakegl_glsl_program *program =
        link_valid(ES_300 "in float a; out vec2 v; void main() { v = vec2(a, sin(a)); }",
                   ES_300 "in vec2 v; out float o; void main() { o = v.x; if (false) o = v.y; }");
    assert_int_equal(count_op(program->vertex, RASTER_OP_SIN), 0);
}

static void every_way_to_choose_among_16_samplers_is_one_lookup(void **state) {
    (void)state;
    static const char *const forms[][3] = {
        {"", "if (i == %d) c = texture(s[%d], uv); else ", "c = texture(s[15], uv);"},
        {"", "if (f < %d.5) c = texture(s[%d], uv) * tint; else ",
         "c = tint * texture(s[15], uv);"},
        {"", "if (i == %d) return texture(s[%d], uv);", "c = texture(s[15], uv);"},
        {"", "if (i == %d) c = texture(s[%d], uv);", "if (i == 15) c = texture(s[15], uv);"},
        {"switch (i) {", "case %d: c = texture(s[%d], uv); break;",
         "default: c = texture(s[15], uv); }"},
        {"switch (i) {", "case %d: return texture(s[%d], uv);",
         "case 15: return texture(s[15], uv); }"},
    };
    for (size_t form = 0; form < ASSAY_COUNT(forms); form++) {
        const char *chain = forms[form][0];
        for (int slot = 0; slot < 15; slot++)
            chain = test_format("%s%s", chain, test_format(forms[form][1], slot, slot));
        const fakegl_glsl_program *program = link_valid(
            ES_300 "flat out int i; out float f; out vec2 uv; void main() {}",
            test_format(ES_300 "flat in int i; in float f; in vec2 uv; uniform sampler2D s[16];"
                               "uniform vec4 tint; vec4 pick() { vec4 c; %s%s return c; }"
                               "out vec4 o; void main() { o = pick(); }",
                        chain, forms[form][2]));
        if (count_op(program->fragment, RASTER_OP_SAMPLE) != 1)
            fail_msg("form %zu has %u lookups", form,
                     count_op(program->fragment, RASTER_OP_SAMPLE));
        assert_int_equal(raster_shader_get_info(program->fragment)->samplers, 0xffff);
    }
}

static void a_loop_is_unrolled_if_its_rounds_are_known(void **state) {
    (void)state;
    const char *fragment =
        ES_300 "uniform int n; out float o;"
               "void main() { for (int i = 0; i < %s; i++) o = sin(o + float(n)); }";
    const raster_shader *known = link_valid(EMPTY_300, test_format(fragment, "9"))->fragment;
    assert_int_equal(count_op(known, RASTER_OP_SIN), 9);
    assert_false(raster_shader_get_info(known)->has_loops);
    const raster_shader *unknown = link_valid(EMPTY_300, test_format(fragment, "n"))->fragment;
    assert_int_equal(count_op(unknown, RASTER_OP_SIN), 1);
}

/// The instructions of a fragment shader with this text, in which N is the length of an array.
static uint32_t size_with_length(const char *text, int length) {
    const char *source =
        test_format(ES_300 "uniform int n; out float o; const int N = %d; %s", length, text);
    return raster_shader_get_info(link_valid(EMPTY_300, source)->fragment)->ir->count;
}

static void indexing_an_array_in_a_loop_costs_the_same_at_any_length(void **state) {
    (void)state;
    static const char *const texts[] = {
        "void main() { float a[N]; for (int i = 0; i < n; i++) a[i * i] += a[i] + 1.0; o = a[n]; }",
        "struct S { int top; vec2 a[N]; }; void push(inout S s) { s.a[s.top++].y = 1.0; }"
        "void main() { S s; for (int i = 0; i < n; i++) push(s); o = s.a[n].y; }",
        "uniform float u[N]; float pick(float a[N], int i) { return a[i]; }"
        "void main() { o = pick(u, int(gl_FragCoord.x)); }",
    };
    for (size_t i = 0; i < ASSAY_COUNT(texts); i++)
        assert_int_equal(size_with_length(texts[i], 24), size_with_length(texts[i], 800));
}

static void an_array_that_is_indexed_once_stays_out_of_memory(void **state) {
    (void)state;
    const fakegl_glsl_program *program =
        link_valid(EMPTY_300, ES_300
                   "uniform float u; out float o; void main() {"
                   "float a[6] = float[](u, 1., 2., 3., 4., 5.); o = a[int(gl_FragCoord.x)]; }");
    assert_int_equal(count_op(program->fragment, RASTER_OP_SCRATCH), 0);
}

static void the_same_source_is_compiled_and_linked_once(void **state) {
    (void)state;
    assert_ptr_equal(compile(RASTER_STAGE_VERTEX, EMPTY_300),
                     compile(RASTER_STAGE_VERTEX, EMPTY_300));
    assert_ptr_not_equal(compile(RASTER_STAGE_VERTEX, EMPTY_300),
                         compile(RASTER_STAGE_FRAGMENT, EMPTY_300));
    assert_ptr_equal(link_valid(EMPTY_300, EMPTY_300), link_valid(EMPTY_300, EMPTY_300));
}

static assay_status build_busy_program(void) {
    static const char vertex[] = ES_300
        "#define N 6\nin vec4 a; out vec4 v; layout(std140) uniform B { mat4 m[N]; bool b; };"
        "const float k = sinh(1.0); void main() { v = b ? m[int(a.x)] * a : a * k; }";
    static const char fragment[] = ES_300
        "in vec4 v; uniform sampler2D s; out vec4 o; void main() {"
        "for (int i = 0; i < int(v.x); i++) { if (v.y > o.x) break; switch (i) { case 1: discard; }"
        "o += texture(s, v.zw * o.x) * float[](1., 2., 3., 4., 5.)[i]; } }";
    fakegl_glsl_compiler *compiler = NULL;
    fakegl_glsl_link_desc desc = {.feedback_names = (const char *[]){"v"}, .feedback_count = 1};
    const fakegl_glsl_program *program = NULL;
    assay_status status = fakegl_glsl_compiler_create(&compiler);
    if (status == ASSAY_OK)
        status =
            fakegl_glsl_compile(compiler, test_offer(), RASTER_STAGE_VERTEX, vertex, &desc.vertex);
    if (status == ASSAY_OK)
        status = fakegl_glsl_compile(compiler, test_offer(), RASTER_STAGE_FRAGMENT, fragment,
                                     &desc.fragment);
    if (status == ASSAY_OK)
        status = fakegl_glsl_link(compiler, &desc, &program);
    assert_true(status != ASSAY_OK || program->is_valid);
    fakegl_glsl_program_release(program);
    fakegl_glsl_shader_release(desc.vertex);
    fakegl_glsl_shader_release(desc.fragment);
    fakegl_glsl_compiler_destroy(compiler);
    return status;
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    for (uint64_t nth = 1;; nth++) {
        test_fail_allocation(nth);
        const assay_status status = build_busy_program();
        const bool has_failed = test_allocation_failed();
        test_fail_allocation(0);
        assert_int_equal(status, has_failed ? ASSAY_ERROR_MEMORY : ASSAY_OK);
        if (!has_failed) {
            assert_true(nth > 30);
            return;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stages_that_disagree_do_not_link),
        cmocka_unit_test(invariance_has_to_match_in_version_100),
        cmocka_unit_test(attributes_go_where_asked_and_the_rest_fill_the_gaps),
        cmocka_unit_test(only_version_100_lets_attributes_share_a_location),
        cmocka_unit_test(outputs_without_a_location_fill_the_gaps_as_they_are_declared),
        cmocka_unit_test(uniforms_are_listed_leaf_by_leaf),
        cmocka_unit_test(blocks_have_the_std140_layout),
        cmocka_unit_test(feedback_takes_whole_outputs_and_single_elements),
        cmocka_unit_test(a_varying_that_comes_to_nothing_is_not_computed),
        cmocka_unit_test(every_way_to_choose_among_16_samplers_is_one_lookup),
        cmocka_unit_test(a_loop_is_unrolled_if_its_rounds_are_known),
        cmocka_unit_test(indexing_an_array_in_a_loop_costs_the_same_at_any_length),
        cmocka_unit_test(an_array_that_is_indexed_once_stays_out_of_memory),
        cmocka_unit_test(the_same_source_is_compiled_and_linked_once),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, front_end_setup, front_end_teardown);
}

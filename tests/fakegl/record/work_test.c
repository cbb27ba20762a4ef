// gpu_work: figures worked out by hand from the weights in docs/costs.md, on every path.
#include "../client.h"

#include "fakegl/watch.h"
#include "fakegl/work.h"

#include <stdio.h>

enum {
    PIXELS = CLIENT_SIZE * CLIENT_SIZE,
    COLUMN = CLIENT_SIZE,
    PER_PIXEL = 4,
    PER_TEXEL = 128,
    READ_X = 8, ///< Naming gl_FragCoord interpolates its four scalars.
};

static fakegl_counters since(const client *opened, const fakegl_counters *mark) {
    const fakegl_counters now = fakegl_driver_counters(opened->driver);
    return fakegl_counters_between(mark, &now);
}

static GLuint use_body(const char *body) {
    char source[1024];
    snprintf(source, sizeof source,
             GLSL_300
             "uniform float u; uniform int n; uniform sampler2D t; in vec2 uv;"
             "out vec4 color; float twice(float x) { if (x < 4.) return x; return sin(x); }"
             "void main() { float a = u; %s color = vec4(a); }",
             body);
    const GLuint program = client_program(client_cover_shader, source);
    glUniform1i(glGetUniformLocation(program, "n"), 1000);
    return program;
}

static fakegl_counters cover(const client *opened) {
    const fakegl_counters mark = fakegl_driver_counters(opened->driver);
    client_cover();
    return since(opened, &mark);
}

static void operations_are_counted_on_the_source_along_each_path(void **state) {
    static const struct {
        const char *body;
        uint64_t operations; ///< Of all pixels.
    } rows[] = {
        {"", 0},
        {"a = a * 1. + 0.;", 2 * PIXELS},
        {"float unused = sin(a) / 2.;", 12 * PIXELS},
        {"a = (mat4(a) * vec4(a)).x + 2. * 3.;", 29 * PIXELS},
        {"if (n > 0) a += 1.; else a = sin(a);", 2 * PIXELS},
        {"a = n < 0 ? a + 1. : sin(a);", 9 * PIXELS},
        {"if (n < 0 && sin(a) > 0.) a = 1.;", 2 * PIXELS},
        {"if (gl_FragCoord.x < 3.) a = sin(a);", (READ_X + 1) * PIXELS + 8 * 3 * COLUMN},
        {"a = twice(gl_FragCoord.x);", (READ_X + 1) * PIXELS + 8 * 12 * COLUMN},
        // Short arms count whichever is taken, and whether or not the condition folds.
        {"if (n > 0) a += 1.; else a *= a + 1.;", 4 * PIXELS},
        {"int k = 1; if (k > 0) a += 1.; else a *= a + 1.;", 4 * PIXELS},
        {"int k = 1; a = k > 0 ? a : a / 3.;", 5 * PIXELS},
        // The first test, then a body, a step and a test for each round; unrolled or not.
        {"for (int i = 0; i < 5; i++) a += 1.;", (1 + 3 * 5) * PIXELS},
        {"for (int i = 0; i < 1000; i++) a += 1.;", (1 + 3 * 1000) * PIXELS},
        {"for (int i = 0; i < n; i++) a += 1.;", (1 + 3 * 1000) * PIXELS},
        {"for (int i = n - 3; i < n; i++) a += 1.;", (2 + 3 * 3) * PIXELS},
        {"for (int i = n; i < n; i++) a += 1.;", PIXELS},
        {"for (int i = 0; i < n; i += 2) a += 1.;", (1 + 3 * 500) * PIXELS},
        {"int i = 5; do { if (i++ > n) break; } while (true);", 2 * 997 * PIXELS},
        {"for (int i = 0; i < 30; i++) for (int j = 0; j < n; j++) {}",
         (1 + 30 * (2 + 1 + 2 * 1000)) * PIXELS},
        {"for (int i = 0; i < 9; i++) { if (i == 2) break; a += 1.; }", (1 + 4 * 3) * PIXELS},
        {"for (int i = 0; i < n; i++) { if (i == 2) break; a += 1.; }", (1 + 4 * 3) * PIXELS},
        {"for (int i = 0; i < 9; a = sin(a)) if (i++ == 2) break;", (1 + 2 * 3 + 9 * 2) * PIXELS},
        {"for (int i = 0; i < n; a = sin(a)) if (i++ == 2) break;", (1 + 2 * 3 + 9 * 2) * PIXELS},
        {"for (int i = 0; i < n; i++) { if (i > 9) continue; a = sin(a); }",
         (1 + 3000 + 80) * PIXELS},
        // Column x takes x rounds, and 0 + 1 + ... + 15 is 120.
        {"for (int i = 0; i < int(gl_FragCoord.x); i++) a += 1.;",
         (READ_X + 1) * PIXELS + 3 * 120 * COLUMN},
        {"if (gl_FragCoord.x > 2.) discard; a = sin(a);", (READ_X + 1) * PIXELS + 8 * 2 * COLUMN},
        {"if (gl_FragCoord.x > 2.) discard; for (int i = 0; i < n; i++) {}",
         (READ_X + 1) * PIXELS + 2001 * 2 * COLUMN},
        {"for (int i = 0; i < n; i++) if (i == 1) discard; a = sin(a);", (1 + 3 + 1) * PIXELS},
        {"switch (int(gl_FragCoord.x)) { case 0: a += 1.; case 1: a += 1.; break; default: a /= u; "
         "}",
         READ_X * PIXELS + (2 + 1 + 4 * 14) * COLUMN},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        use_body(rows[i].body);
        const uint64_t counted = cover(*state).fragment_work - PER_PIXEL * PIXELS;
        if (counted != rows[i].operations)
            fail_msg("%s: %lu operations, not %lu", rows[i].body, counted, rows[i].operations);
    }
}

static void make_texture(GLenum filter) {
    static const uint32_t texels[8 * 8];
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, (GLint)filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    filter == GL_NEAREST ? GL_NEAREST : GL_LINEAR);
}

static void texels_follow_the_filter(void **state) {
    use_body("a = texture(t, uv).r + texelFetch(t, ivec2(0), 0).r;");
    const fakegl_counters mark = fakegl_driver_counters(((client *)*state)->driver);
    make_texture(GL_NEAREST);
    assert_int_equal(since(*state, &mark).texel_work, PER_TEXEL * 4 * (16 + 4 + 1));
    assert_int_equal(cover(*state).texel_work, PER_TEXEL * (1 + 1) * PIXELS);
    make_texture(GL_LINEAR);
    assert_int_equal(cover(*state).texel_work, PER_TEXEL * (4 + 1) * PIXELS);
    make_texture(GL_LINEAR_MIPMAP_LINEAR);
    assert_int_equal(cover(*state).texel_work, PER_TEXEL * (8 + 1) * PIXELS);
    use_body("vec4 unused = texture(t, uv);");
    assert_int_equal(cover(*state).texel_work, PER_TEXEL * 8 * PIXELS);
}

static void what_an_early_test_rejects_is_not_shaded(void **state) {
    const client *opened = *state;
    const fakegl_counters mark = fakegl_driver_counters(opened->driver);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    assert_int_equal(since(opened, &mark).gpu_work, 4 * 2 * PIXELS);

    glEnable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    use_body("");
    const fakegl_counters first = cover(opened), hidden = cover(opened);
    assert_int_equal(first.fragment_work, PER_PIXEL * PIXELS);
    assert_int_equal(first.sample_work, (32 + 32 + 64) * PIXELS);
    assert_int_equal(first.gpu_work, first.vertex_work + first.primitive_work +
                                         first.fragment_work + first.sample_work);
    assert_int_equal(hidden.fragment_work, 0);
    assert_int_equal(hidden.sample_work, 32 * PIXELS);
    use_body("if (n < 0) discard;");
    assert_int_equal(cover(opened).fragment_work, (PER_PIXEL + 1) * PIXELS);
}

static void a_shared_vertex_counts_once(void **state) {
    const client *opened = *state;
    client_program(GLSL_300 "void main() { gl_Position = vec4(gl_VertexID * 2); }",
                   GLSL_300 "void main() {}");
    const uint8_t indices[] = {0, 1, 2, 2, 1, 3};
    fakegl_counters mark = fakegl_driver_counters(opened->driver);
    glDrawElementsInstanced(GL_TRIANGLES, 6, GL_UNSIGNED_BYTE, indices, 10);
    assert_int_equal(since(opened, &mark).vertex_work, 4 * 10 * (16 + 1));
    mark = fakegl_driver_counters(opened->driver);
    glDrawArrays(GL_TRIANGLES, 0, 6);
    assert_int_equal(since(opened, &mark).vertex_work, 6 * (16 + 1));
}

/// Many quads, with loops of their own lengths, whose fragments choose a path by a flat value.
static void draw_crowd(const char *fragment) {
    client_program(GLSL_300
                   "out vec2 uv; flat out int kind; void main() {"
                   "  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1); kind = gl_InstanceID % 3;"
                   "  float x = float(gl_InstanceID % 7) * .2 - .9;"
                   "  for (int i = 0; i < gl_InstanceID % 5 + gl_VertexID / 4; i++) x += .03;"
                   "  gl_Position = vec4(vec2(x, x * x - .7) + uv * .6, x, 1);"
                   "  if (kind == 0) gl_Position.x += uv.y * .1; }",
                   fragment);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 600);
}

static void ignore_touch(void *user, const fakegl_touch *touch) {
    (void)user, (void)touch;
}

static fakegl_counters count_crowds(const fakegl_driver_desc *desc, bool is_watched) {
    static const char fused[] =
        GLSL_300 "uniform sampler2D t; in vec2 uv; flat in int kind; out vec4 color; void main() {"
                 "  if (kind == 0) color = vec4(.5); else color = texture(t, uv);"
                 "  if (kind == 2) color *= sqrt(vec4(kind)) * .25; }";
    static const char general[] =
        GLSL_300 "uniform sampler2D t; in vec2 uv; out vec4 color; void main() { color = vec4(0);"
                 "  for (float x = 0.; x < uv.x; x += .3) color += texture(t, uv + x); }";
    client opened = client_open(3, desc);
    if (is_watched)
        fakegl_driver_watch(opened.driver, &(fakegl_region){7, 7, 1, 1}, ignore_touch, NULL);
    make_texture(GL_LINEAR);
    for (int tests = 0; tests < 2; tests++) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        draw_crowd(fused);
        draw_crowd(general);
        glEnable(GL_DEPTH_TEST);
    }
    const fakegl_execution execution = fakegl_driver_execution(opened.driver);
    const fakegl_counters counters = fakegl_driver_counters(opened.driver);
    assert_int_equal(execution.fused_fragments > 0, !desc->no_fast_paths && !is_watched);
    client_close(&opened);
    return counters;
}

static void every_isa_thread_count_and_path_counts_the_same(void **state) {
    (void)state;
    const fakegl_counters expected =
        count_crowds(&(fakegl_driver_desc){.threads = 1, .no_fast_paths = true}, false);
    for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++) {
        for (uint32_t way = 0; way < 4 && assay_isa_available(isa); way++) {
            const fakegl_counters counted = count_crowds(
                &(fakegl_driver_desc){.isa = isa, .threads = 1 + way, .no_fast_paths = way == 2},
                way == 3);
            assert_memory_equal(&counted, &expected, sizeof expected);
        }
    }
}

static void list_share(void *list, const char *program, uint64_t work) {
    sprintf(strchr(list, '\0'), "%s=%lu ", program, work);
}

static void list_item(void *list, const fakegl_work_item *item) {
    sprintf(strchr(list, '\0'), "%s|%s|%s=%lu ", item->function, item->groups, item->program,
            item->counters.gpu_work);
}

static void work_is_told_by_program_and_by_call(void **state) {
    const client *opened = *state;
    const GLuint plain = use_body("");
    const uint64_t each = cover(opened).gpu_work;
    for (int twin = 0; twin < 2; twin++) {
        glObjectLabelKHR(GL_PROGRAM_KHR, use_body(""), -1, "twin");
        client_cover();
    }
    char list[256] = "", expected[256];
    fakegl_driver_take_program_work(opened->driver, list_share, list);
    fakegl_driver_take_program_work(opened->driver, list_share, list);
    sprintf(expected, "program %u=%lu twin=%lu ", plain, each, 2 * each);
    assert_string_equal(list, expected);

    *list = '\0';
    client_cover();
    fakegl_driver_itemize(opened->driver, list_item, list);
    glClear(GL_COLOR_BUFFER_BIT);
    glPushDebugGroupKHR(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, -1, "pass");
    client_cover();
    fakegl_driver_itemize(opened->driver, NULL, NULL);
    client_cover();
    sprintf(expected, "glClear||=%d glDrawArrays|pass|twin=%lu ", 4 * PIXELS, each);
    assert_string_equal(list, expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        client_test(operations_are_counted_on_the_source_along_each_path),
        client_test(texels_follow_the_filter),
        client_test(what_an_early_test_rejects_is_not_shaded),
        client_test(a_shared_vertex_counts_once),
        cmocka_unit_test(every_isa_thread_count_and_path_counts_the_same),
        client_test(work_is_told_by_program_and_by_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

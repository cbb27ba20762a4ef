// The causes of differences in GL programs, the pixels that `trace pixel` follows, and assertions.
#include "../fakegl/client.h"
#include "program.h"
#include "scene_edits.h"

#include "base/file.h"
#include "golden/assert.h"

#include <stdlib.h>
#include <unistd.h>

static void a_cause_names_the_first_draw_that_differs_and_both_values(void **state) {
    (void)state;
    const program original = program_original(true);
    program_store(&original);
    program edited = original;
    edited.quads[4].color[1] = 0.25f;
    const json_t *causes = program_causes(&edited);
    assert_int_equal(json_array_size(causes), 1);
    assert_contains(
        judge_changes(causes),
        "uniform color changed from (0.8, 0.2, 0.2, 1) to (0.8, 0.25, 0.2, 1) in draw 4 "
        "[glDrawArrays in \"quad 4\" into texture 4 \"scene\", from ");

    edited = original;
    edited.quads[1].shader = 1;
    assert_contains(
        judge_changes(program_causes(&edited)),
        "the source of the fragment shader changed at line 8, which now reads `result = "
        "(texture(image, uv) * color * gain).bgra;`, in a draw of an earlier frame");

    edited = original;
    edited.checker_red = 0;
    assert_string_equal(judge_member(program_causes(&edited), 0, "group"), "texture checker");

    edited = original;
    edited.quads[10].input = INPUT_SMALL;
    assert_contains(judge_changes(program_causes(&edited)),
                    "the binding of image changed from \"blurred\" to \"small\" in draw 13");
}

static void random_edits_are_their_own_first_causes(void **state) {
    (void)state;
    judge_assert(program_edits_run(0, true, 30));
    judge_assert(program_edits_run(1, false, 30));
}

static const assay_image *read_surface(void) {
    static uint8_t rows[CLIENT_SIZE][CLIENT_SIZE * 4];
    static const assay_image image = {CLIENT_SIZE, CLIENT_SIZE, rows[0]};
    for (int y = 0; y < CLIENT_SIZE; y++)
        glReadPixels(0, y, CLIENT_SIZE, 1, GL_RGBA, GL_UNSIGNED_BYTE, rows[CLIENT_SIZE - 1 - y]);
    return &image;
}

typedef void drawing(bool is_edited);

static const char *changes_of(drawing *draw) {
    const json_t *causes = NULL;
    for (int is_edited = 0; is_edited < 2; is_edited++) {
        client gl = client_open(3, &(fakegl_driver_desc){.keep_draws = true});
        draw(is_edited);
        const assay_image *image = read_surface();
        assert_int_equal(glGetError(), GL_NO_ERROR);
        if (is_edited)
            causes = judge_causes(image, fakegl_current_draw_record());
        else
            judge_store(image, fakegl_current_draw_record());
        client_close(&gl);
    }
    return judge_changes(causes);
}

static GLuint use_tinted_texture(void) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return client_program(client_cover_shader, GLSL_300
                          "uniform sampler2D image; uniform float shade; in vec2 uv;\n"
                          "out vec4 color; void main() { color = texture(image, uv) + shade; }");
}

/// The same texels, reached by other uploads.
static void draw_patched(bool is_edited) {
    const uint32_t texels[] = {1, 2, 3, 4}, stale[] = {1, 2, 9, 4};
    const GLuint shaders = use_tinted_texture();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 is_edited ? stale : texels);
    client_cover();
    eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
    if (is_edited)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, texels + 2);
    glUniform1f(glGetUniformLocation(shaders, "shade"), is_edited);
    glClear(GL_COLOR_BUFFER_BIT);
    client_cover();
}

static void a_texture_is_known_by_its_texels_however_they_came(void **state) {
    (void)state;
    const char *changes = changes_of(draw_patched);
    assert_contains(changes, "uniform shade changed from 0 to 1 in draw 2");
    assert_null(strstr(changes, "the contents"));
}

static void draw_copied(bool is_edited) {
    glClearColor(is_edited, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, 4, 4, 0);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    use_tinted_texture();
    client_cover();
}

static void draw_fed_back(bool is_edited) {
    const char *fragment = GLSL_300 "out vec4 color; void main() { color = vec4(1); }";
    const GLuint mover = client_attach(
        GLSL_300 "uniform float x; out vec4 place; void main() { place = vec4(x, 0, 0, 1); }",
        fragment);
    glTransformFeedbackVaryings(mover, 1, (const char *[]){"place"}, GL_INTERLEAVED_ATTRIBS);
    glUniform1f(glGetUniformLocation(client_link(mover), "x"), is_edited ? 0.5f : 0);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, client_buffer(GL_ARRAY_BUFFER, 16, NULL));
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 1);
    glEndTransformFeedback();
    glDisable(GL_RASTERIZER_DISCARD);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    client_program(GLSL_300 "in vec4 at; void main() { gl_Position = at; gl_PointSize = 2.0; }",
                   fragment);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 4, GL_FLOAT, false, 0, NULL);
    glDrawArrays(GL_POINTS, 0, 1);
}

static void copies_and_transform_feedback_are_followed_back(void **state) {
    (void)state;
    assert_contains(changes_of(draw_copied),
                    "the clear colour changed from (0, 0, 1, 1) to (1, 0, 1, 1) in draw 1");
    const char *changes = changes_of(draw_fed_back);
    assert_contains(changes, "uniform x changed from 0 to 0.5 in draw 1");
    assert_null(strstr(changes, "attribute"));
}

static void draw_thousands(bool is_edited) {
    const GLint shade = glGetUniformLocation(use_tinted_texture(), "shade");
    for (int at = 0; at < 6000; at++) {
        glViewport(at % 16, at / 16 % 16, 1, 1);
        glUniform1f(shade, is_edited && at == 5900 ? 1 : (float)(at * 7919 % 6007) / 9001);
        client_cover();
    }
}

static void one_draw_of_thousands_is_found_with_its_old_value(void **state) {
    (void)state;
    assert_contains(changes_of(draw_thousands),
                    "uniform shade changed from 0.6289301 to 1 in draw 5901");
    golden_image golden;
    assert_int_equal(golden_image_load(JUDGED_GOLDEN, &golden, NULL), ASSAY_OK);
    assert_contains(golden.draw_record, "\nfold");
    golden_image_destroy(&golden);
}

static void trace_pixel_follows_a_pixel_through_textures(void **state) {
    (void)state;
    program traced = program_original(true);
    traced.trace_path = test_path("passes.trace");
    program_store(&traced);
    const test_result result = test_run(TEST_ASSAY, "trace", "pixel", "passes.trace", "10", "50");
    assert_exit(result, 0);
    // (10.5, 13.5) from the bottom, in a quad that is 60.8 pixels high; then in one of 35.2 by 38.4
    // from (3.2, 3.2), over 32 texels.
    static const char *const steps[] = {"in quad 9",
                                        "image reads texel (10, 14) of texture 4 \"scene\"",
                                        "in quad 2",
                                        "image reads texel (6, 9) of texture 3 \"baked\"",
                                        "in frame 0:",
                                        "in quad 0",
                                        "image reads texel (0, 0) of texture 2 \"checker\"",
                                        "in quad 10",
                                        "image reads texel (5, 6) of texture 6 \"blurred\"",
                                        "glBlitFramebuffer into",
                                        "reads texel (11, 13) of texture 4 \"scene\"",
                                        "\npixel 10 50 ends frame 1"};
    const char *rest = result.out;
    for (size_t at = 0; at < ASSAY_COUNT(steps); at++) {
        assert_contains(rest, steps[at]);
        rest = strstr(rest, steps[at]);
    }
    assert_null(strstr(result.out, "in quad 4"));
}

static assay_error error;

static assay_status assert_scene(const char *golden, int x) {
    played_scene played;
    assert_true(
        scene_play("scene.json",
                   test_format("{\"version\": 1, \"size\": 8, \"root\": {\"type\": \"sprite\", "
                               "\"id\": \"dot\", \"position\": [%d, 0]}}",
                               x),
                   &played));
    const assay_status status = golden_check_image(golden, played.image, NULL, &error);
    assay_player_close(played.player);
    return status;
}

static assay_status assert_clear(const char *golden, float red) {
    client gl = client_open(3, &(fakegl_driver_desc){.keep_draws = true});
    glClearColor(red, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    const assay_status status = golden_check_image(golden, read_surface(), NULL, &error);
    client_close(&gl);
    return status;
}

static void assertions_share_a_report_with_causes_that_accept_takes(void **state) {
    (void)state;
    test_write("build/.keep", "");
    assert_int_equal(chdir(test_path("build")), 0);
    setenv("ASSAY_UPDATE", "1", true);
    assert_ok(assert_scene("../dot.png", 1), &error);
    assert_ok(assert_clear(test_path("red.png"), 1), &error);
    unsetenv("ASSAY_UPDATE");
    assert_false(assay_path_exists("assay-report"));

    assert_int_equal(assert_scene("../dot.png", 2), ASSAY_ERROR_CONFLICT);
    assert_contains(error.message, "cause: \"dot\" moved from (1, 0) to (2, 0)");
    assert_int_equal(assert_clear(test_path("red.png"), 0.5f), ASSAY_ERROR_CONFLICT);
    assert_contains(error.message, "cause: the clear colour changed");
    assert_contains(test_read("assay-report/results.json"), "\"failed\": 2");
    assert_contains(test_read("assay-report/index.html"), "moved from (1, 0) to (2, 0)");

    assert_exit(test_run(TEST_ASSAY, "accept", "build/assay-report"), 0);
    assert_ok(assert_scene("../dot.png", 2), &error);
    assert_contains(test_read("assay-report/results.json"), "\"failed\": 1");
    assert_ok(assert_clear(test_path("red.png"), 0.5f), &error);
    assert_false(assay_path_exists("assay-report"));
    assert_int_equal(assert_scene("../dot.png", 3), ASSAY_ERROR_CONFLICT);
    assert_contains(error.message, "moved from (2, 0) to (3, 0)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cause_names_the_first_draw_that_differs_and_both_values),
        cmocka_unit_test(random_edits_are_their_own_first_causes),
        cmocka_unit_test(a_texture_is_known_by_its_texels_however_they_came),
        cmocka_unit_test(copies_and_transform_feedback_are_followed_back),
        cmocka_unit_test(one_draw_of_thousands_is_found_with_its_old_value),
        cmocka_unit_test(trace_pixel_follows_a_pixel_through_textures),
        cmocka_unit_test(assertions_share_a_report_with_causes_that_accept_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

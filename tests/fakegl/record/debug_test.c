// KHR_debug, and watching a region, which reports in its labels and groups.
#include "../client.h"
#include "fakegl/watch.h"

static void insert(GLuint id, GLenum severity, const char *text) {
    glDebugMessageInsertKHR(GL_DEBUG_SOURCE_APPLICATION_KHR, GL_DEBUG_TYPE_MARKER_KHR, id, severity,
                            -1, text);
}

static void push(const char *name) {
    glPushDebugGroupKHR(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, -1, name);
}

/// Empties the log, and gives its texts, each followed by a semicolon.
static const char *take_log(void) {
    const char *all = "";
    char text[256];
    while (glGetDebugMessageLogKHR(1, sizeof text, NULL, NULL, NULL, NULL, NULL, text))
        all = test_format("%s%s;", all, text);
    return all;
}

static void GL_APIENTRY hear(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                             const GLchar *message, const void *user) {
    (void)source, (void)id, (void)severity;
    *(const char **)user =
        test_format("%.*s, type %X, error %X", length, message, type, glGetError());
}

static void findings_reach_a_callback_that_may_call_gl(void **state) {
    (void)state;
    const char *heard = "";
    glDebugMessageCallbackKHR(hear, &heard);
    assert_gl_error(GL_INVALID_ENUM, glEnable(GL_RGBA));
    assert_string_equal(heard, "");

    glEnable(GL_DEBUG_OUTPUT_KHR);
    glEnable(GL_RGBA);
    assert_contains(heard, "gl-error: glEnable: GL_INVALID_ENUM");
    assert_contains(heard, "type 824C, error 500");
    const GLuint buffer = client_buffer(GL_ARRAY_BUFFER, 0, NULL);
    glDeleteBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    assert_contains(heard, "use-after-delete: glBindBuffer: buffer 1 was deleted");
}

static void filters_last_as_long_as_their_group(void **state) {
    (void)state;
    glEnable(GL_DEBUG_OUTPUT_KHR);
    insert(1, GL_DEBUG_SEVERITY_LOW_KHR, "low");
    push("quiet");
    assert_int_equal(client_integer(GL_DEBUG_GROUP_STACK_DEPTH_KHR), 2);
    glDebugMessageControlKHR(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_FALSE);
    glDebugMessageControlKHR(GL_DEBUG_SOURCE_APPLICATION_KHR, GL_DEBUG_TYPE_MARKER_KHR,
                             GL_DONT_CARE, 1, (GLuint[]){3}, GL_TRUE);
    insert(2, GL_DEBUG_SEVERITY_HIGH_KHR, "muted");
    insert(3, GL_DEBUG_SEVERITY_LOW_KHR, "chosen");
    glPopDebugGroupKHR();
    insert(2, GL_DEBUG_SEVERITY_HIGH_KHR, "loud");
    assert_int_equal(client_integer(GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH_KHR), sizeof "quiet");
    assert_string_equal(take_log(), "quiet;chosen;quiet;loud;");
}

static void groups_and_the_log_have_limits(void **state) {
    (void)state;
    assert_gl_error(GL_STACK_UNDERFLOW_KHR, glPopDebugGroupKHR());
    glEnable(GL_DEBUG_OUTPUT_KHR);
    for (GLint depth = 1; depth < client_integer(GL_MAX_DEBUG_GROUP_STACK_DEPTH_KHR); depth++)
        push("deeper");
    assert_gl_error(GL_STACK_OVERFLOW_KHR, push("too deep"));
    insert(1, GL_DEBUG_SEVERITY_HIGH_KHR, "one too many");
    assert_int_equal(client_integer(GL_DEBUG_LOGGED_MESSAGES_KHR),
                     client_integer(GL_MAX_DEBUG_LOGGED_MESSAGES_KHR));
    assert_gl_error(GL_INVALID_VALUE,
                    insert(1, GL_DEBUG_SEVERITY_HIGH_KHR, test_format("%5000s", "")));
}

static void labels_are_set_read_cut_and_removed(void **state) {
    (void)state;
    const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    char label[4];
    GLsizei length;
    glObjectLabelKHR(GL_SHADER_KHR, shader, 6, "sprite.vert");
    glGetObjectLabelKHR(GL_SHADER_KHR, shader, 0, &length, NULL);
    assert_int_equal(length, 6);
    glGetObjectLabelKHR(GL_SHADER_KHR, shader, sizeof label, &length, label);
    assert_string_equal(label, "spr");
    glObjectLabelKHR(GL_SHADER_KHR, shader, 0, NULL);
    glGetObjectLabelKHR(GL_SHADER_KHR, shader, sizeof label, &length, label);
    assert_int_equal(length, 0);
    assert_gl_error(GL_INVALID_VALUE, glObjectLabelKHR(GL_PROGRAM_KHR, shader, -1, "x"));
    assert_gl_error(GL_INVALID_ENUM, glObjectLabelKHR(GL_TEXTURE_2D, shader, -1, "x"));
}

static void list_touch(void *user, const fakegl_touch *touch) {
    const char **list = user;
    *list = test_format("%s%s [%s] [%s] [%s] %s %u at %u,%u red %g>%g\n", *list, touch->function,
                        touch->groups, touch->target, touch->objects,
                        fakegl_outcome_name(touch->outcome), touch->written, touch->x, touch->y,
                        touch->before[0], touch->after[0]);
}

static GLuint use_red_program(void) {
    const GLuint program =
        client_program(client_cover_shader,
                       GLSL_300 "uniform bool drop; out vec4 color;\n"
                                "void main() { if (drop) discard; color = vec4(1, 0, 0, 1); }");
    glObjectLabelKHR(GL_PROGRAM_KHR, program, -1, "red");
    return program;
}

static void a_watch_names_the_test_that_rejected_a_pixel(void **state) {
    const client *opened = *state;
    const char *list = "";
    const GLuint program = use_red_program();
    fakegl_driver_watch(opened->driver, &(fakegl_region){3, 2, 1, 1}, list_touch, &list);
    glScissor(0, 0, CLIENT_SIZE, CLIENT_SIZE - 3);
    glCullFace(GL_FRONT);
    glStencilFunc(GL_NEVER, 0, 0);
    glDepthFunc(GL_NEVER);
    static const struct {
        GLenum test;
        const char *outcome;
    } rejections[] = {{GL_SCISSOR_TEST, "failed the scissor test 0 at 3,2"},
                      {GL_CULL_FACE, "culled"},
                      {GL_STENCIL_TEST, "failed the stencil test"},
                      {GL_DEPTH_TEST, "failed the depth test"}};
    for (size_t i = 0; i < ASSAY_COUNT(rejections); i++) {
        glEnable(rejections[i].test);
        client_cover();
        glDisable(rejections[i].test);
        assert_contains(list, rejections[i].outcome);
    }
    glUniform1i(glGetUniformLocation(program, "drop"), true);
    client_cover();
    assert_contains(list, "discarded");
    assert_null(strstr(list, "written"));
}

static void a_watch_names_what_painted_a_region(void **state) {
    const client *opened = *state;
    const char *list = "";
    GLuint framebuffer, renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, CLIENT_SIZE, CLIENT_SIZE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glObjectLabelKHR(GL_FRAMEBUFFER, framebuffer, -1, "layer");
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    use_red_program();

    fakegl_driver_watch(opened->driver, &(fakegl_region){14, 15, 100, 100}, list_touch, &list);
    glClear(GL_COLOR_BUFFER_BIT);
    push("frame");
    push("sprites");
    client_cover();
    glViewport(0, 0, 4, 4); // Elsewhere.
    client_cover();
    glPopDebugGroupKHR();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, 15, 15, 0, 0, 15, 15, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    fakegl_driver_watch(opened->driver, NULL, NULL, NULL);
    glClear(GL_COLOR_BUFFER_BIT);
    assert_string_equal(list,
                        "glClear [] [framebuffer 1 \"layer\"] [] cleared 2 at 14,15 red 0>0\n"
                        "glDrawArrays [frame / sprites] [framebuffer 1 \"layer\"] [program 1 "
                        "\"red\"] written 2 at 14,15 red 0>1\n"
                        "glBlitFramebuffer [frame] [the surface] [] copied 1 at 14,15 red 0>1\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        client_test(findings_reach_a_callback_that_may_call_gl),
        client_test(filters_last_as_long_as_their_group),
        client_test(groups_and_the_log_have_limits),
        client_test(labels_are_set_read_cut_and_removed),
        client_test(a_watch_names_the_test_that_rejected_a_pixel),
        client_test(a_watch_names_what_painted_a_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

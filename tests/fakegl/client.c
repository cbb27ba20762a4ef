// The helpers that client.h declares.
#include "client.h"

#include <stdlib.h>

const char client_cover_shader[] =
    GLSL_300 "out vec2 uv;\n"
             "void main() {\n"
             "    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;\n"
             "    gl_Position = vec4(uv * 2.0 - 1.0, 0, 1);\n"
             "}\n";

client client_open(int version, const fakegl_driver_desc *desc) {
    client opened = {0};
    fakegl_driver_desc options = desc ? *desc : (fakegl_driver_desc){0};
    options.minimum_limits |= version == 2;
    assert_int_equal(fakegl_driver_create(&options, &opened.driver), ASSAY_OK);
    opened.display = fakegl_driver_display(opened.driver);
    assert_true(eglInitialize(opened.display, NULL, NULL));
    EGLint count = 0;
    eglChooseConfig(opened.display, (EGLint[]){EGL_ALPHA_SIZE, 8, EGL_STENCIL_SIZE, 8, EGL_NONE},
                    &opened.config, 1, &count);
    assert_int_equal(count, 1);
    opened.surface = eglCreatePbufferSurface(
        opened.display, opened.config,
        (EGLint[]){EGL_WIDTH, CLIENT_SIZE, EGL_HEIGHT, CLIENT_SIZE, EGL_NONE});
    opened.context = eglCreateContext(opened.display, opened.config, EGL_NO_CONTEXT,
                                      (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, version, EGL_NONE});
    assert_true(eglMakeCurrent(opened.display, opened.surface, opened.surface, opened.context));
    return opened;
}

void client_close(client *opened) {
    fakegl_driver_destroy(opened->driver);
    *opened = (client){0};
}

int client_setup(void **state) {
    client *opened = malloc(sizeof *opened);
    assert_non_null(opened);
    *opened = client_open(3, NULL);
    *state = opened;
    return 0;
}

int client_teardown(void **state) {
    const GLenum error = glGetError();
    client_close(*state);
    free(*state);
    assert_int_equal(error, GL_NO_ERROR);
    return 0;
}

static void attach(GLuint program, GLenum type, const char *source) {
    const GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    GLint is_compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    char log[1024] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (!is_compiled)
        fail_msg("%s\n%s", log, source);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint client_attach(const char *vertex, const char *fragment) {
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex);
    attach(program, GL_FRAGMENT_SHADER, fragment);
    return program;
}

GLuint client_link(GLuint program) {
    glLinkProgram(program);
    GLint is_linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    char log[1024] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!is_linked)
        fail_msg("%s", log);
    glUseProgram(program);
    return program;
}

GLuint client_program(const char *vertex, const char *fragment) {
    return client_link(client_attach(vertex, fragment));
}

void client_cover(void) {
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

GLuint client_buffer(GLenum target, size_t size, const void *data) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
    return buffer;
}

uint32_t client_pixel(int x, int y) {
    uint32_t bytes = 0;
    glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &bytes);
    return __builtin_bswap32(bytes);
}

GLint client_integer(GLenum name) {
    GLint values[4] = {0};
    glGetIntegerv(name, values);
    return values[0];
}

const char *client_take_findings(const client *opened) {
    const char *names = "";
    fakegl_finding finding;
    const size_t count = fakegl_driver_finding_count(opened->driver);
    for (size_t i = 0; i < count && fakegl_driver_finding(opened->driver, i, &finding); i++)
        names = test_format("%s%s%s", names, i ? " " : "", fakegl_finding_name(finding.kind));
    fakegl_driver_clear_findings(opened->driver);
    return names;
}

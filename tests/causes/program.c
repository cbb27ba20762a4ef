// Draws the table.
#include "program.h"

#include "../fakegl/client.h"

program program_original(bool has_labels) {
    static const program_quad quads[] = {
        {PASS_BAKE, INPUT_CHECKER, {-1, -1, 0.6f, 0.7f}, 0, {0.9f, 0.8f, 0.3f, 1}},
        {PASS_BAKE,
         INPUT_WHITE,
         {-0.2f, -0.4f, 1, 1},
         0,
         {0.2f, 0.5f, 0.9f, 0.5f},
         .blend = GL_ONE},
        {PASS_SCENE,
         INPUT_BAKED,
         {-0.9f, -0.9f, 0.2f, 0.3f},
         0.5f,
         {1, 1, 1, 1},
         .depth_test = GL_LESS},
        {PASS_SCENE,
         INPUT_CHECKER,
         {-0.3f, -0.5f, 0.8f, 0.5f},
         0.7f,
         {0.3f, 1, 0.5f, 1},
         .depth_test = GL_LESS},
        {PASS_SCENE,
         INPUT_WHITE,
         {-0.7f, 0, 0.1f, 0.9f},
         0.2f,
         {0.8f, 0.2f, 0.2f, 1},
         .depth_test = GL_LESS},
        {PASS_SCENE,
         INPUT_WHITE,
         {-0.1f, 0.1f, 0.7f, 0.8f},
         0.1f,
         {0.1f, 0.1f, 0.5f, 0.5f},
         .blend = GL_ONE_MINUS_SRC_ALPHA},
        {PASS_SCENE,
         INPUT_WHITE,
         {-0.4f, -0.2f, 0.4f, 0.6f},
         0.1f,
         {0.4f, 0.3f, 0, 0.5f},
         .blend = GL_ONE_MINUS_SRC_ALPHA},
        {PASS_BLUR, INPUT_SMALL, {-1, -1, 1, 1}, 0, {0.5f, 0.5f, 0.5f, 0.5f}},
        {PASS_BLUR,
         INPUT_SMALL,
         {-0.9f, -1, 1.1f, 1},
         0,
         {0.5f, 0.5f, 0.5f, 0.5f},
         .blend = GL_ONE},
        {PASS_SCREEN, INPUT_SCENE, {-1, -1, 1, 0.9f}, 0, {0.7f, 0.7f, 0.7f, 1}},
        {PASS_SCREEN, INPUT_BLURRED, {-1, -1, 1, 1}, 0, {0.3f, 0.3f, 0.3f, 0}, .blend = GL_ONE},
        {PASS_SCREEN, INPUT_CHECKER, {0.5f, -0.95f, 0.95f, -0.6f}, 0, {1, 0.9f, 0.8f, 1}},
        {PASS_SCREEN, INPUT_WHITE, {0.3f, -0.8f, 0.7f, -0.5f}, 0, {0.2f, 0.9f, 0.9f, 1}},
    };
    program it = {.count = ASSAY_COUNT(quads), .checker_red = 200, .has_labels = has_labels};
    for (uint32_t at = 0; at < it.count; at++) {
        it.quads[at] = quads[at];
        it.quads[at].gain = 1;
        it.quads[at].id = at;
    }
    return it;
}

typedef struct objects {
    GLuint textures[INPUT_COUNT], framebuffers[INPUT_COUNT];
} objects;

static const char *const input_names[] = {"white", "checker", "baked", "scene", "small", "blurred"};
static const program_input targets[] = {INPUT_BAKED, INPUT_SCENE, INPUT_BLURRED, INPUT_WHITE};

static GLsizei side_of(program_input input) {
    return input == INPUT_WHITE || input == INPUT_SCENE ? PROGRAM_SIDE : PROGRAM_SIDE / 2;
}

static void make_texture(const program *it, program_input input, objects *made) {
    const uint8_t checker[] = {
        it->checker_red, 90, 90, 255, 255, 255, 255, 255, 255, 255, 255, 255, 60, 60, 160, 255};
    glGenTextures(1, &made->textures[input]);
    glBindTexture(GL_TEXTURE_2D, made->textures[input]);
    if (it->has_labels)
        glObjectLabelKHR(GL_TEXTURE, made->textures[input], -1, input_names[input]);
    if (input <= INPUT_CHECKER) {
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1 + input, 1 + input, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     input == INPUT_CHECKER ? checker : checker + 4);
        return;
    }
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, side_of(input), side_of(input));
    glGenFramebuffers(1, &made->framebuffers[input]);
    glBindFramebuffer(GL_FRAMEBUFFER, made->framebuffers[input]);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           made->textures[input], 0);
    if (input != INPUT_SCENE)
        return;
    GLuint depth;
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, PROGRAM_SIDE, PROGRAM_SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
}

static void toggle(GLenum capability, bool is_on) {
    (is_on ? glEnable : glDisable)(capability);
}

static GLuint make_shaders(uint32_t variant) {
    static const char *const endings[] = {"", ".bgra", " * 0.6", ".grba"};
    return client_program(
        GLSL_300 "layout(location = 0) in vec3 at; layout(location = 1) in vec2 place;\n"
                 "out vec2 uv;\n"
                 "void main() { uv = place; gl_Position = vec4(at, 1); }\n",
        test_format(GLSL_300 "uniform vec4 color; uniform sampler2D image;\n"
                             "uniform Light { float spare, gain; };\n"
                             "in vec2 uv; out vec4 result;\n"
                             "void main() {\n"
                             "    result = (texture(image, uv) * color * gain)%s;\n"
                             "}\n",
                    endings[variant]));
}

static void draw_quad(const program *it, const objects *made, const program_quad *quad) {
    const float *c = quad->corners, z = quad->depth;
    const float vertices[][5] = {
        {c[0], c[1], z, 0, 0}, {c[2], c[1], z, 1, 0}, {c[0], c[3], z, 0, 1}, {c[2], c[3], z, 1, 1}};
    const GLuint shaders = make_shaders(quad->shader);
    glUniform4fv(glGetUniformLocation(shaders, "color"), 1, quad->color);
    glBufferData(GL_UNIFORM_BUFFER, 4 * sizeof(float), (float[4]){0, quad->gain}, GL_STREAM_DRAW);
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STREAM_DRAW);
    glBindTexture(GL_TEXTURE_2D, made->textures[quad->input]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    quad->is_nearest ? GL_NEAREST : GL_LINEAR);
    toggle(GL_BLEND, quad->blend);
    toggle(GL_DEPTH_TEST, quad->depth_test);
    toggle(GL_SCISSOR_TEST, quad->is_scissored);
    if (quad->blend)
        glBlendFunc(GL_ONE, quad->blend);
    if (quad->depth_test)
        glDepthFunc(quad->depth_test);
    if (it->has_labels)
        glPushDebugGroupKHR(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, -1,
                            test_format("quad %u", quad->id));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    if (it->has_labels)
        glPopDebugGroupKHR();
    glDisable(GL_SCISSOR_TEST);
    glDeleteProgram(shaders);
}

static void draw_pass(const program *it, const objects *made, program_pass pass) {
    if (pass == PASS_BLUR) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, made->framebuffers[INPUT_SMALL]);
        glBlitFramebuffer(0, 0, PROGRAM_SIDE, PROGRAM_SIDE, 0, 0, PROGRAM_SIDE / 2,
                          PROGRAM_SIDE / 2, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, made->framebuffers[targets[pass]]);
    glViewport(0, 0, side_of(targets[pass]), side_of(targets[pass]));
    glClearColor(it->clear[pass], 0.125f, 0.25f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (size_t at = 0; at < it->count; at++)
        if (it->quads[at].pass == pass)
            draw_quad(it, made, &it->quads[at]);
}

static const json_t *run(const program *it, bool stores) {
    client gl = client_open(
        3, &(fakegl_driver_desc){.threads = 1, .trace_path = it->trace_path, .keep_draws = true});
    gl.surface = eglCreatePbufferSurface(
        gl.display, gl.config,
        (EGLint[]){EGL_WIDTH, PROGRAM_SIDE, EGL_HEIGHT, PROGRAM_SIDE, EGL_NONE});
    assert_true(eglMakeCurrent(gl.display, gl.surface, gl.surface, gl.context));
    objects made = {0};
    for (uint32_t spare = 0; spare < it->spare_textures; spare++)
        glGenTextures(1, &(GLuint){0});
    for (program_input input = 0; input < INPUT_COUNT; input++)
        make_texture(it, input, &made);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, client_buffer(GL_UNIFORM_BUFFER, 0, NULL));
    client_buffer(GL_ARRAY_BUFFER, 0, NULL);
    for (GLuint at = 0; at < 2; at++) {
        glEnableVertexAttribArray(at);
        glVertexAttribPointer(at, 3 - (GLint)at, GL_FLOAT, false, 5 * sizeof(float),
                              (const void *)(at * 3 * sizeof(float)));
    }
    glScissor(4, 4, 20, 20);
    for (int frame = 0; frame < 2; frame++) {
        for (program_pass pass = frame == 0 ? PASS_BAKE : PASS_SCENE; pass < PASS_COUNT; pass++)
            draw_pass(it, &made, pass);
        eglSwapBuffers(gl.display, gl.surface);
    }
    uint8_t rows[PROGRAM_SIDE][PROGRAM_SIDE * 4];
    for (int y = 0; y < PROGRAM_SIDE; y++)
        glReadPixels(0, y, PROGRAM_SIDE, 1, GL_RGBA, GL_UNSIGNED_BYTE, rows[PROGRAM_SIDE - 1 - y]);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    const assay_image image = {PROGRAM_SIDE, PROGRAM_SIDE, rows[0]};
    const char *record = fakegl_driver_draw_record(gl.driver, FAKEGL_FRAME_END_SWAP);
    if (stores)
        judge_store(&image, record);
    const json_t *causes = stores ? NULL : judge_causes(&image, record);
    client_close(&gl);
    return causes;
}

void program_store(const program *it) {
    run(it, true);
}

const json_t *program_causes(const program *it) {
    return run(it, false);
}

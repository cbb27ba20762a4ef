// The program that scenario.h declares.
#include "scenario.h"

typedef struct vertex {
    float position[2];
    uint8_t unused[4];
    uint8_t color[4];
} vertex;

typedef struct stage {
    client gl;
    uint8_t filler;
    vertex vertices[6]; ///< The quad is the last four.
    film *seen;
    fakegl_counters mark;
} stage;

static const char vertex_shader[] = GLSL_300
    "in vec4 color; in vec2 position; uniform vec2 offsets[2]; out vec4 tint; out vec2 uv;\n"
    "void main() {\n"
    "    tint = color; uv = position;\n"
    "    gl_Position = vec4(position + offsets[gl_InstanceID], 0, 1);\n"
    "}\n";
static const char fragment_shader[] =
    GLSL_300 "uniform sampler2D image; layout(std140) uniform Light { vec4 light; };\n"
             "in vec4 tint; in vec2 uv; out vec4 result;\n"
             "void main() { result = texture(image, uv) * tint * light; }\n";

static void end_frame(stage *self) {
    const size_t row_size = CLIENT_SIZE * 4, frame = self->seen->count++;
    for (GLint y = 0; y < CLIENT_SIZE; y++)
        glReadPixels(0, CLIENT_SIZE - 1 - y, CLIENT_SIZE, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     self->seen->pixels[frame] + y * row_size);
    eglSwapBuffers(self->gl.display, self->gl.surface);
    const fakegl_counters now = fakegl_driver_counters(self->gl.driver);
    self->seen->counters[frame] = fakegl_counters_between(&self->mark, &now);
    self->mark = now;
}

/// Uploads 4x4 texels from the middle of a larger picture.
static void upload_from_within(const stage *self) {
    uint8_t picture[6][7][4];
    memset(picture, self->filler, sizeof picture);
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 4; x++)
            memcpy(picture[y + 1][x + 2],
                   (uint8_t[]){(uint8_t)(80 * x), (uint8_t)(80 * y), 200, 255}, 4);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 1);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 2);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, picture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, (GLint[]){GL_NEAREST});
}

static void point_at(GLuint program, const char *vertices) {
    const GLint position = glGetAttribLocation(program, "position"),
                color = glGetAttribLocation(program, "color");
    glEnableVertexAttribArray(position);
    glEnableVertexAttribArray(color);
    glVertexAttribPointer(position, 2, GL_FLOAT, GL_FALSE, sizeof(vertex), vertices);
    glVertexAttribPointer(color, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(vertex),
                          (void *)((uintptr_t)vertices + offsetof(vertex, color)));
}

static GLuint set_up(stage *self) {
    const GLuint program = client_program(vertex_shader, fragment_shader);
    glUniform2fv(glGetUniformLocation(program, "offsets"), 1, (GLfloat[]){-1, -1});
    glUniform2f(glGetUniformLocation(program, "offsets[1]"), 0, 0);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Light"), 3);
    glBindBufferBase(GL_UNIFORM_BUFFER, 3,
                     client_buffer(GL_UNIFORM_BUFFER, 16, (GLfloat[]){1, 1, 1, 1}));
    glBindTexture(GL_TEXTURE_2D, 77);
    upload_from_within(self);
    point_at(program, (const char *)self->vertices);
    return program;
}

static void draw_quads(GLsizei instances) {
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){0, 0.2f, 0, 1});
    glDrawElementsInstanced(GL_TRIANGLE_STRIP, 4, GL_UNSIGNED_BYTE, (uint8_t[]){2, 3, 4, 5},
                            instances);
}

static void write_mapped(GLenum target, GLbitfield access, const void *bytes, GLsizeiptr size) {
    uint8_t *mapped = glMapBufferRange(target, 0, size, GL_MAP_WRITE_BIT | access);
    assert_non_null(mapped);
    memcpy(mapped, bytes, size);
    if (access & GL_MAP_FLUSH_EXPLICIT_BIT) {
        glFlushMappedBufferRange(target, 0, 4);
        glFlushMappedBufferRange(target, 4, size - 4);
    }
    glUnmapBuffer(target);
}

static void perform(stage *self) {
    GLuint program = set_up(self);
    draw_quads(2);
    end_frame(self);

    self->vertices[5].color[2] = 0; // A client-side array changes with no call.
    glPushDebugGroupKHR(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, 5, "quads and more");
    draw_quads(2);
    glPopDebugGroupKHR();
    assert_gl_error(GL_INVALID_VALUE, glBufferSubData(GL_UNIFORM_BUFFER, 0, 1 << 30, &program));
    end_frame(self);

    write_mapped(GL_UNIFORM_BUFFER, GL_MAP_FLUSH_EXPLICIT_BIT, (GLfloat[]){1, 0.5f, 1, 1}, 16);
    vertex whole[6] = {0};
    for (size_t i = 2; i < 6; i++)
        whole[i] = (vertex){{self->vertices[i].position[0], self->vertices[i].position[1]},
                            {0},
                            {255, 255, 255, 255}};
    client_buffer(GL_ARRAY_BUFFER, sizeof whole, NULL);
    write_mapped(GL_ARRAY_BUFFER, 0, whole, sizeof whole);
    point_at(program, NULL);
    draw_quads(1);
    glDeleteSync(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    eglWaitClient();
    end_frame(self);

    uint8_t grey[256];
    memset(grey, 128, sizeof grey);
    client_buffer(GL_PIXEL_UNPACK_BUFFER, sizeof grey, grey);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 1, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, (void *)16);
    draw_quads(2);
    end_frame(self);

    fakegl_driver_set_faults(self->gl.driver, &(fakegl_faults){.lose_at_call = 2});
    draw_quads(2);
    end_frame(self);

    EGLContext fresh = eglCreateContext(self->gl.display, self->gl.config, EGL_NO_CONTEXT,
                                        (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    eglMakeCurrent(self->gl.display, self->gl.surface, self->gl.surface, fresh);
    eglDestroyContext(self->gl.display, self->gl.context);
    fakegl_driver_set_faults(self->gl.driver, &(fakegl_faults){.fail_allocation = 1});
    assert_gl_error(GL_OUT_OF_MEMORY, client_buffer(GL_COPY_READ_BUFFER, sizeof grey, grey));
    set_up(self);
    draw_quads(1);
    end_frame(self);
}

const char *scenario_record(const char *name, uint8_t filler, film *seen) {
    assay_error error = {0};
    const char *path = test_path(name);
    *seen = (film){0};
    stage self = {client_open(3, &(fakegl_driver_desc){.error = &error, .trace_path = path}),
                  filler, .seen = seen};
    memset(self.vertices, filler, sizeof self.vertices);
    for (int i = 0; i < 4; i++) {
        memcpy(self.vertices[2 + i].position, (float[]){(float)(i & 1), (float)(i >> 1)}, 8);
        memset(self.vertices[2 + i].color, 255, 4);
    }
    perform(&self);
    assert_ok(fakegl_driver_close_trace(self.gl.driver), &error);
    client_close(&self.gl);
    return path;
}

static assay_status keep_frame(void *user, const fakegl_frame *frame) {
    film *seen = user;
    if (seen->count == MAX_FRAMES)
        return ASSAY_ERROR_LIMIT;
    if (frame->width == CLIENT_SIZE && frame->height == CLIENT_SIZE)
        memcpy(seen->pixels[seen->count], frame->pixels, sizeof *seen->pixels);
    seen->counters[seen->count++] = frame->counters;
    return ASSAY_OK;
}

assay_status scenario_replay(const char *path, fakegl_proc (*get_proc_address)(const char *),
                             film *seen, assay_error *error) {
    *seen = (film){0};
    return fakegl_trace_replay(&(fakegl_replay_desc){.error = error,
                                                     .path = path,
                                                     .get_proc_address = get_proc_address,
                                                     .on_frame = keep_frame,
                                                     .user = seen});
}

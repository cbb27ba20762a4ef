// Streams vertices as many 2D engines do: each draw maps the rest of a large buffer, and writes a
// few bytes. Usage: bench_stream FRAMES [flush]
#include <EGL/egl.h>
#include <GLES3/gl3.h>

#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 1280,
    HEIGHT = 720,
    BUFFER_SIZE = 16 << 20,
    COLUMNS = 10,
    DRAWS = COLUMNS * COLUMNS,
};

static void attach(GLuint program, GLenum type, const char *source) {
    const GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void start(void) {
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    EGLConfig config;
    eglInitialize(display, NULL, NULL);
    eglChooseConfig(display, (EGLint[]){EGL_ALPHA_SIZE, 8, EGL_NONE}, &config, 1, &(EGLint){0});
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE});
    eglMakeCurrent(display, surface, surface,
                   eglCreateContext(display, config, NULL,
                                    (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE}));

    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER,
           "attribute vec4 at; varying vec2 uv; void main() { gl_Position = at; uv = at.xy; }");
    attach(program, GL_FRAGMENT_SHADER,
           "varying mediump vec2 uv; void main() { gl_FragColor = vec4(abs(uv), 0, 1); }");
    glLinkProgram(program);
    glUseProgram(program);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, BUFFER_SIZE, NULL, GL_STREAM_DRAW);
    glEnableVertexAttribArray(0);
}

static void draw(int number, GLbitfield flushing) {
    const float side = 2.0f / COLUMNS, shift = (float)(number / DRAWS % 50) / 500;
    const float x = side * (float)(number % COLUMNS) - 1,
                y = side * (float)(number / COLUMNS % COLUMNS) - 1;
    const float corners[] = {x, y, x + side, y, x + shift, y + side};
    const GLintptr offset = number * (GLintptr)sizeof corners % (BUFFER_SIZE / 2);
    void *mapped = glMapBufferRange(GL_ARRAY_BUFFER, offset, BUFFER_SIZE - offset,
                                    GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT | flushing);
    if (!mapped)
        exit(EXIT_FAILURE);
    memcpy(mapped, corners, sizeof corners);
    if (flushing)
        glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, sizeof corners);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, (void *)offset);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

int main(int count, char **words) {
    const long frames = count > 1 ? strtol(words[1], NULL, 10) : 1;
    start();
    for (int frame = 0; frame < frames; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        for (int i = 0; i < DRAWS; i++)
            draw(frame * DRAWS + i, count > 2 ? GL_MAP_FLUSH_EXPLICIT_BIT : 0);
        eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
    }
    return glGetError() != GL_NO_ERROR;
}

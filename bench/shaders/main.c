// bench_shaders ROUNDS VERTEX FRAGMENT: prints the renderer, and the least processor time in
// milliseconds that it took to compile and link the two files.
#include "base/file.h"

#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    MAX_SOURCE_SIZE = 1 << 20
};

static bool open_context(void) {
    EGLDisplay display = eglGetDisplay(EGL_DEFAULT_DISPLAY);
    if (!eglInitialize(display, NULL, NULL))
        return false;
    EGLContext context = eglCreateContext(display, NULL, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    return context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
}

static double processor_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/// Each round ends the sources in another comment, so that no cache has them.
static bool build(const assay_bytes sources[2], long round) {
    char comment[32];
    snprintf(comment, sizeof comment, "\n// %ld\n", round);
    const GLuint program = glCreateProgram();
    for (int stage = 0; stage < 2; stage++) {
        const GLuint shader = glCreateShader(stage == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 2, (const char *[]){(const char *)sources[stage].items, comment},
                       NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    GLint is_linked;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glDeleteProgram(program);
    return is_linked;
}

static int fail(const char *why) {
    fprintf(stderr, "bench_shaders: %s\n", why);
    return 1;
}

int main(int count, char **words) {
    assay_bytes sources[2] = {0};
    assay_error error;
    if (count != 4)
        return fail("usage: bench_shaders ROUNDS VERTEX FRAGMENT");
    for (int stage = 0; stage < 2; stage++)
        if (assay_file_read(words[2 + stage], MAX_SOURCE_SIZE, &sources[stage], &error) != ASSAY_OK)
            return fail(error.message);
    if (!open_context())
        return fail("there is no OpenGL ES 3.0 context");

    double least = INFINITY;
    for (long round = strtol(words[1], NULL, 10); round > 0; round--) {
        const double start = processor_ms();
        if (!build(sources, round))
            return fail("the shaders do not link");
        least = fmin(least, processor_ms() - start);
    }
    printf("%s\n%.4f\n", (const char *)glGetString(GL_RENDERER), least);
    return 0;
}

// Draws seeded random shaders under seeded random states, on whatever GLES the loader finds.
//
//     random_draws FIRST COUNT FILE   writes an RGBA image a seed, and prints the renderer
//     random_draws SEED               prints that seed's shaders
#include "grammar.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SIZE = RANDOM_IMAGE_SIZE,
    DRAWS = 4,
    VERTICES = 9,
};

static GLenum one_of(assay_random *random, const GLenum *choices, size_t size) {
    return choices[assay_random_below(random, (uint32_t)(size / sizeof *choices))];
}
#define ONE_OF(random, ...) one_of(random, (GLenum[]){__VA_ARGS__}, sizeof((GLenum[]){__VA_ARGS__}))

static _Noreturn void die(const char *what, const char *detail) {
    fprintf(stderr, "%s\n%s\n", what, detail);
    exit(1);
}

static void open_context(void) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
                             EGL_ALPHA_SIZE,   8,
                             EGL_DEPTH_SIZE,   24,
                             EGL_STENCIL_SIZE, 8,
                             EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglChooseConfig(display, wanted, &config, 1, &count))
        die("no EGL display", "");
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE});
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    if (!eglMakeCurrent(display, surface, surface, context))
        die("no ES 3 context", "");
}

/// Two smooth images, on which filtering errors stay small.
static void make_textures(void) {
    for (int unit = 0; unit < 2; unit++) {
        GLubyte texels[RANDOM_TEXTURE_SIZE][RANDOM_TEXTURE_SIZE][4];
        for (int y = 0; y < RANDOM_TEXTURE_SIZE; y++)
            for (int x = 0; x < RANDOM_TEXTURE_SIZE; x++)
                for (int channel = 0; channel < 4; channel++)
                    texels[y][x][channel] = (GLubyte)(90 * unit + 4 * x * channel + 9 * y);
        GLuint texture;
        glGenTextures(1, &texture);
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, RANDOM_TEXTURE_SIZE, RANDOM_TEXTURE_SIZE, 0,
                     GL_RGBA, GL_UNSIGNED_BYTE, texels);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_MIRRORED_REPEAT);
    }
}

static GLuint make_program(assay_random *random) {
    char log[1024] = "";
    const GLuint program = glCreateProgram();
    for (int is_vertex = 1; is_vertex >= 0; is_vertex--) {
        assay_text text = {0};
        random_shader(&text, random, is_vertex);
        const GLuint shader = glCreateShader(is_vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 1, (const char *[]){assay_text_string(&text)}, NULL);
        glCompileShader(shader);
        GLint is_compiled;
        glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        if (!is_compiled)
            die(assay_text_string(&text), log);
        glAttachShader(program, shader);
        glDeleteShader(shader);
        assay_text_free(&text);
    }
    GLint is_linked;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    if (!is_linked)
        die("no link", log);
    return program;
}

static void set_uniforms(GLuint program, assay_random *random) {
    GLint numbers[4];
    GLfloat colors[8 * 4];
    for (size_t i = 0; i < ASSAY_COUNT(numbers); i++)
        numbers[i] = (GLint)assay_random_below(random, 12) - 2;
    for (size_t i = 0; i < ASSAY_COUNT(colors); i++)
        colors[i] = assay_random_range(random, -1, 1);
    glUniform4iv(glGetUniformLocation(program, "numbers"), 1, numbers);
    glUniform4fv(glGetUniformLocation(program, "colors"), 8, colors);
    glUniform1i(glGetUniformLocation(program, "images[1]"), 1);
}

static void maybe_enable(assay_random *random, GLenum capability) {
    (assay_random_below(random, 3) == 0 ? glEnable : glDisable)(capability);
}

static void set_state(assay_random *random) {
    static const GLenum capabilities[] = {GL_BLEND, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_SCISSOR_TEST,
                                          GL_CULL_FACE};
    for (size_t i = 0; i < ASSAY_COUNT(capabilities); i++)
        maybe_enable(random, capabilities[i]);
    const GLenum source = ONE_OF(random, GL_SRC_ALPHA, GL_DST_COLOR, GL_CONSTANT_COLOR);
    glBlendFunc(source, ONE_OF(random, GL_ONE_MINUS_SRC_ALPHA, GL_ONE_MINUS_SRC_COLOR, GL_ZERO));
    glBlendEquation(ONE_OF(random, GL_FUNC_ADD, GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_MAX));
    glBlendColor(0.5f, 0.25f, 0.75f, 0.5f);
    glDepthFunc(ONE_OF(random, GL_LESS, GL_GEQUAL, GL_ALWAYS));
    glStencilFunc(ONE_OF(random, GL_NOTEQUAL, GL_GREATER, GL_ALWAYS), 1, 3);
    glStencilOp(GL_KEEP, GL_DECR_WRAP, ONE_OF(random, GL_INCR, GL_INVERT, GL_REPLACE));
    glCullFace(ONE_OF(random, GL_FRONT, GL_BACK));
    glColorMask(GL_TRUE, assay_random_below(random, 4) > 0, GL_TRUE, GL_TRUE);
    glScissor((GLint)assay_random_below(random, SIZE / 2), 5, SIZE / 2, SIZE - 12);
}

/// Corners lie on quarter pixels, which every driver holds exactly, and no two depths are close.
static void draw_triangles(assay_random *random, int draw) {
    GLfloat positions[VERTICES][3], data[VERTICES][4];
    for (int vertex = 0; vertex < VERTICES; vertex++) {
        const int triangle = (draw * VERTICES + vertex) / 3;
        for (int axis = 0; axis < 2; axis++)
            positions[vertex][axis] = (float)assay_random_below(random, 4 * SIZE) / (2 * SIZE) - 1;
        positions[vertex][2] = (float)(triangle * 5 % 13) / 8 - 0.7f;
        for (int i = 0; i < 4; i++)
            data[vertex][i] = assay_random_range(random, -1, 1);
    }
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, positions);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, 0, data);
    glDrawArrays(GL_TRIANGLES, 0, VERTICES);
}

static void draw_seed(uint64_t seed, FILE *file) {
    static GLubyte pixels[SIZE * SIZE * 4];
    assay_random random = {seed};
    const GLuint program = make_program(&random);
    glUseProgram(program);
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    for (int draw = 0; draw < DRAWS; draw++) {
        set_uniforms(program, &random);
        set_state(&random);
        draw_triangles(&random, draw);
    }
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glDeleteProgram(program);
    if (glGetError() != GL_NO_ERROR || fwrite(pixels, sizeof pixels, 1, file) != 1)
        die("a GL error, or a failed write", "");
}

static void print_shaders(uint64_t seed) {
    assay_random random = {seed};
    assay_text text = {0};
    random_shader(&text, &random, true);
    random_shader(&text, &random, false);
    fputs(assay_text_string(&text), stdout);
    assay_text_free(&text);
}

int main(int count, char **words) {
    if (count != 2 && count != 4)
        die("usage: random_draws FIRST COUNT FILE", "       random_draws SEED");
    const uint64_t first = strtoull(words[1], NULL, 10);
    if (count == 2) {
        print_shaders(first);
        return 0;
    }
    FILE *file = fopen(words[3], "wb");
    if (!file)
        die("cannot write", words[3]);
    open_context();
    puts((const char *)glGetString(GL_RENDERER));
    make_textures();
    glClearColor(0.4f, 0.6f, 0.2f, 0.8f);
    glClearDepthf(0.51f);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    for (uint64_t seed = first; seed < first + strtoull(words[2], NULL, 10); seed++)
        draw_seed(seed, file);
    return fclose(file) == 0 ? 0 : 1;
}

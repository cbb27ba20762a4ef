// Draws seeded random shaders under seeded random states, on whatever GLES the loader finds.
//
//     random_draws FIRST COUNT FILE   writes an RGBA image a seed, and prints the renderer
//     random_draws SEED               prints that seed's shaders
#include "grammar.h"
#include "states.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SIZE = RANDOM_IMAGE_SIZE,
    DRAWS = 4,
};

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

static GLuint make_multisampled_framebuffer(void) {
    GLuint framebuffer, buffers[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, buffers);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, i ? GL_DEPTH24_STENCIL8 : GL_RGBA8,
                                         SIZE, SIZE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER,
                                  i ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, buffers[i]);
    }
    return framebuffer;
}

static void open_masks(void) {
    glDisable(GL_SCISSOR_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glStencilMask(UINT8_MAX);
}

static void draw_seed(uint64_t seed, GLuint multisampled, FILE *file) {
    static GLubyte pixels[SIZE * SIZE * 4];
    assay_random random = {seed};
    const GLuint program = make_program(&random);
    const GLuint target = seed % 4 == 0 ? multisampled : 0;
    glUseProgram(program);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    open_masks();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    for (int draw = 0; draw < DRAWS; draw++) {
        set_uniforms(program, &random);
        random_state(&random);
        if (target) // llvmpipe lets samples through next to the scissor box.
            glDisable(GL_SCISSOR_TEST);
        random_draw(&random);
    }
    if (target) {
        open_masks();
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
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
    const GLuint multisampled = make_multisampled_framebuffer();
    for (uint64_t seed = first; seed < first + strtoull(words[2], NULL, 10); seed++)
        draw_seed(seed, multisampled, file);
    return fclose(file) == 0 ? 0 : 1;
}

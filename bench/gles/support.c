/// Programs, buffers and textures for the workloads.
#include "bench.h"

#include "flash_discard.frag.h"
#include "if_chain.frag.h"
#include "switch_premultiply.frag.h"
#include "uniform_tint.frag.h"
#include "vertex_tint.frag.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const sprite_style sprite_styles[] = {
    {"vertex-tint", vertex_tint_frag, .instanced = true, .premultiplied_texels = true,
     .premultiplied_output = true, .texture_count = 1},
    {"uniform-tint", uniform_tint_frag, .texture_count = 1},
    {"if-chain", if_chain_frag, .premultiplied_texels = true, .premultiplied_output = true,
     .texture_count = 16},
    {"switch-premultiply", switch_premultiply_frag, .instanced = true, .premultiplied_output = true,
     .texture_count = 8},
    {"flash-discard", flash_discard_frag, .instanced = true, .texture_count = 1},
};

void die(const char *message) {
    fprintf(stderr, "bench_gles: %s\n", message);
    exit(2);
}

void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block)
        die("out of memory");
    return block;
}

rotation rotation_of(double turns) {
    const double angle = (turns - (double)(int64_t)turns) * 6.283185307179586;
    double sums[2] = {0}, term = 1;
    for (int power = 0; power < 32; power++) {
        sums[power % 2] += power % 4 < 2 ? term : -term;
        term *= angle / (power + 1);
    }
    return (rotation){(float)sums[0], (float)sums[1]};
}

static void attach(GLuint program, GLenum stage, const char *defines, const char *source) {
    const GLuint shader = glCreateShader(stage);
    const GLint version_length = (GLint)strcspn(source, "\n") + 1;
    glShaderSource(shader, 3, (const char *[]){source, defines, source + version_length},
                   (const GLint[]){version_length, -1, -1});
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint use_program(const char *vertex_source, const char *fragment_source) {
    return use_program_with(vertex_source, "", fragment_source);
}

GLuint use_program_with(const char *vertex_source, const char *defines,
                        const char *fragment_source) {
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, "", vertex_source);
    attach(program, GL_FRAGMENT_SHADER, defines, fragment_source);
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1024] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        die(log);
    }
    glUseProgram(program);
    return program;
}

GLint uniform(const char *name) {
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation((GLuint)program, name);
}

GLuint make_buffer(GLenum target, size_t size, const void *data) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, data ? GL_STATIC_DRAW : GL_STREAM_DRAW);
    return buffer;
}

void point_at_floats(GLuint location, GLint count, size_t stride, size_t offset, GLuint divisor) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, count, GL_FLOAT, GL_FALSE, (GLsizei)stride,
                          (const void *)offset);
    glVertexAttribDivisor(location, divisor);
}

void bind_unit_square(void) {
    static const float corners[] = {0, 0, 1, 0, 0, 1, 1, 1};
    make_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    point_at_floats(0, 2, 0, 0, 0);
}

void draw_screen(const settings *with, int frame) {
    (void)with;
    glUniform1f(uniform("u_time"), 0.7f + (float)(frame % 16) / 60);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static GLuint make_empty_texture(GLint filter) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

GLuint make_framebuffer(GLenum attachment, GLenum format, int width, int height, GLint filter) {
    const GLuint texture = make_empty_texture(filter);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
}

GLuint make_texture(int width, int height, GLint filter, const void *texels) {
    const GLuint texture = make_empty_texture(filter);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    return texture;
}

/// Opaque in the middle of a cell, and clear from the circle that touches its sides on.
static int disc_alpha(int x, int y, int cell) {
    const int dx = 2 * x + 1 - cell, dy = 2 * y + 1 - cell;
    const int alpha = 4 * 255 * (cell * cell - dx * dx - dy * dy) / (cell * cell);
    return alpha < 0 ? 0 : alpha > 255 ? 255 : alpha;
}

GLuint make_atlas(int size, int cells, int solid_rows, bool premultiplied, GLint filter,
                  uint32_t seed) {
    const int cell = size / cells;
    uint8_t(*texels)[4] = allocate((size_t)size * size, sizeof *texels);
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++) {
            uint32_t state = (seed * 977 + (uint32_t)(y / cell * cells + x / cell)) * 2654435761u;
            const int alpha = y / cell < solid_rows ? 255 : disc_alpha(x % cell, y % cell, cell);
            const int stripe = abs((x + y) * 8 % 128 - 64);
            for (int channel = 0; channel < 3; channel++) {
                const int value = 40 + (int)random_below(&state, 150) + stripe;
                texels[y * size + x][channel] =
                    (uint8_t)(premultiplied ? value * alpha / 255 : value);
            }
            texels[y * size + x][3] = (uint8_t)alpha;
        }
    }
    const GLuint texture = make_texture(size, size, filter, texels);
    free(texels);
    return texture;
}

void use_style(const settings *with, const char *vertex_source, bool additive) {
    static const GLint units[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const float projection[16] = {[0] = 2.0f / (float)with->width,
                                  [5] = -2.0f / (float)with->height,
                                  [10] = 1,
                                  [12] = -1,
                                  1,
                                  [15] = 1};
    use_program(vertex_source, with->style->fragment_source);
    glUniformMatrix4fv(uniform("u_projection"), 1, GL_FALSE, projection);
    glUniform1iv(uniform("u_textures"), with->style->texture_count, units);
    glUniform3f(uniform("u_tint"), 0.9f, 0.8f, 0.7f);
    glUniform1f(uniform("u_opacity"), 0.9f);
    glEnable(GL_BLEND);
    glBlendFunc(with->style->premultiplied_output ? GL_ONE : GL_SRC_ALPHA,
                additive ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
}

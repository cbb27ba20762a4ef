/// The full-screen workloads: blur and alu.
#include "bench.h"

#include "alu.frag.h"
#include "blur.frag.h"
#include "screen.vert.h"

#include <stdlib.h>

static GLuint picture, halfway, halfway_framebuffer;

static void prepare_blur(const settings *with) {
    use_program(screen_vert, blur_frag);
    bind_unit_square();
    uint32_t *texels = allocate((size_t)with->width * with->height, sizeof *texels);
    for (int y = 0; y < with->height; y++) {
        for (int x = 0; x < with->width; x++) {
            uint32_t state = (uint32_t)(y / 24 * 1000 + x / 24) * 2654435761u;
            texels[(size_t)y * with->width + x] = 0xff000000 | random_below(&state, 1 << 24);
        }
    }
    picture = make_texture(with->width, with->height, GL_LINEAR, texels);
    free(texels);
    halfway = make_texture(with->width, with->height, GL_LINEAR, NULL);
    glGenFramebuffers(1, &halfway_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, halfway_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, halfway, 0);
}

static void blur_pass(GLuint framebuffer, GLuint texture, float step_x, float step_y) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glBindTexture(GL_TEXTURE_2D, texture);
    glUniform2f(uniform("u_step"), step_x, step_y);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_blur(const settings *with, int frame) {
    const float spread = 1.3f + (float)(frame % 8) / 16;
    blur_pass(halfway_framebuffer, picture, spread / (float)with->width, 0);
    blur_pass(0, halfway, 0, spread / (float)with->height);
}

static void prepare_alu(const settings *with) {
    (void)with;
    use_program(screen_vert, alu_frag);
    bind_unit_square();
    glUniform1i(uniform("u_waves"), 4);
}

const workload blur_workload = {"blur", 1280, 720, prepare_blur, draw_blur};
const workload alu_workload = {"alu", 1280, 720, prepare_alu, draw_screen};

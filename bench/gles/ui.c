/// The ui workload: many small draws, each with its own scissor, texture and uniforms.
#include "bench.h"

#include "widget.vert.h"

enum {
    WIDGET_TEXTURES = 16
};

static GLuint textures[WIDGET_TEXTURES];
static GLint rect_location, frame_location, color_location, opacity_location;

static void prepare(const settings *with, int texture_count) {
    use_style(with, widget_vert, false);
    bind_unit_square();
    for (int i = texture_count - 1; i >= 0; i--) {
        glActiveTexture(GL_TEXTURE0 + i);
        textures[i] = make_atlas(64, 2, 1, with->style->premultiplied_texels, GL_LINEAR, i);
    }
    rect_location = uniform("u_rect");
    frame_location = uniform("u_frame");
    color_location = uniform("u_color");
    opacity_location = uniform("u_opacity");
}

static void draw(const settings *with, int frame, int count, uint32_t texture_count) {
    uint32_t state = (uint32_t)frame + 1;
    glDisable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    for (int i = 0; i < count; i++) {
        const int width = 24 + (int)random_below(&state, 40);
        const int height = 16 + (int)random_below(&state, 24);
        const int x = (int)random_below(&state, (uint32_t)(with->width - width));
        const int y = (int)random_below(&state, (uint32_t)(with->height - height));
        const float shade = 0.5f + (float)random_below(&state, 128) / 256;
        glScissor(x + 1, with->height - y - height + 1, width - 2, height - 2);
        glBindTexture(GL_TEXTURE_2D, textures[random_below(&state, texture_count)]);
        glUniform4f(rect_location, (float)x, (float)y, (float)width, (float)height);
        glUniform4f(frame_location, 0, i % 2 ? 0.5f : 0, 0.5f, 0.5f);
        glUniform4f(color_location, shade, 0.9f, 1.4f - shade, 1);
        glUniform1f(opacity_location, shade);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

static void prepare_ui(const settings *with) {
    prepare(with, WIDGET_TEXTURES);
}

static void draw_ui(const settings *with, int frame) {
    draw(with, frame, (int)(2000 * with->load), WIDGET_TEXTURES);
}

static void prepare_start(const settings *with) {
    prepare(with, with->style->texture_count);
}

static void draw_start(const settings *with, int frame) {
    draw(with, frame, 1, 1);
}

const workload ui_workload = {"ui", 1280, 720, prepare_ui, draw_ui};
const workload start_workload = {"start", 64, 64, prepare_start, draw_start};

/// The sprite workloads: field, swarm, particles and tiles, and the batcher that streams them.
#include "bench.h"

#include "field.vert.h"
#include "indexed.vert.h"
#include "instanced.vert.h"

#include <stdlib.h>

enum {
    BATCH_SPRITES = 16384,
    ATLAS_SIZE = 256,
    SPRITES_PER_TEXTURE = 8, ///< In a row, where a style has several.
    DIRECTIONS = 256,
    FIELD_COLUMNS = 96,
    FIELD_ROWS = 60,
    FIELD_SPACING = 34,
    TRANSFORM_UNIT = 16,
    TILE_SIZE = 16,
};

typedef struct sprite {
    float axes[4], origin[2], frame[4];
    uint32_t color;
    float slot;
} sprite;

typedef struct vertex {
    float position[2], uv[2];
    uint32_t color;
    float slot;
} vertex;

static struct {
    const sprite_style *style;
    int count;
    union {
        sprite instances[BATCH_SPRITES];
        vertex vertices[BATCH_SPRITES][4];
    };
} batch;

static rotation directions[DIRECTIONS];

static void point_at_color(size_t stride, size_t offset, GLuint divisor) {
    glEnableVertexAttribArray(4);
    glVertexAttribPointer(4, 4, GL_UNSIGNED_BYTE, GL_TRUE, (GLsizei)stride, (const void *)offset);
    glVertexAttribDivisor(4, divisor);
    point_at_floats(5, 1, stride, offset + sizeof(uint32_t), divisor);
}

static void bind_instances(size_t count, const sprite *sprites) {
    bind_unit_square();
    make_buffer(GL_ARRAY_BUFFER, count * sizeof(sprite), sprites);
    point_at_floats(1, 4, sizeof(sprite), offsetof(sprite, axes), 1);
    point_at_floats(2, 2, sizeof(sprite), offsetof(sprite, origin), 1);
    point_at_floats(3, 4, sizeof(sprite), offsetof(sprite, frame), 1);
    point_at_color(sizeof(sprite), offsetof(sprite, color), 1);
}

static void bind_vertices(void) {
    static const uint16_t pattern[6] = {0, 1, 2, 2, 1, 3};
    static uint16_t indices[BATCH_SPRITES * 6];
    for (size_t i = 0; i < COUNT(indices); i++)
        indices[i] = (uint16_t)(i / 6 * 4 + pattern[i % 6]);
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    make_buffer(GL_ARRAY_BUFFER, sizeof batch.vertices, NULL);
    point_at_floats(0, 2, sizeof(vertex), offsetof(vertex, position), 0);
    point_at_floats(1, 2, sizeof(vertex), offsetof(vertex, uv), 0);
    point_at_color(sizeof(vertex), offsetof(vertex, color), 0);
}

static void make_atlases(const sprite_style *style, int cells, int solid_rows, GLint filter) {
    for (int unit = 0; unit < style->texture_count; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        make_atlas(ATLAS_SIZE, cells, solid_rows, style->premultiplied_texels, filter, unit);
    }
}

static void begin_streaming(const settings *with, bool additive) {
    batch.style = with->style;
    use_style(with, batch.style->instanced ? instanced_vert : indexed_vert, additive);
    if (batch.style->instanced)
        bind_instances(BATCH_SPRITES, NULL);
    else
        bind_vertices();
}

static void flush(void) {
    if (batch.style->instanced) {
        glBufferData(GL_ARRAY_BUFFER, batch.count * sizeof(sprite), batch.instances,
                     GL_STREAM_DRAW);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, batch.count);
    } else {
        glBufferData(GL_ARRAY_BUFFER, batch.count * sizeof *batch.vertices, batch.vertices,
                     GL_STREAM_DRAW);
        glDrawElements(GL_TRIANGLES, batch.count * 6, GL_UNSIGNED_SHORT, NULL);
    }
    batch.count = 0;
}

static inline void add(sprite next) {
    if (batch.count == BATCH_SPRITES)
        flush();
    if (batch.style->instanced) {
        batch.instances[batch.count++] = next;
        return;
    }
    vertex *corners = batch.vertices[batch.count++];
    for (int corner = 0; corner < 4; corner++) {
        const int x = corner % 2, y = corner / 2;
        corners[corner] = (vertex){
            {next.origin[0] + (x ? next.axes[0] : 0) + (y ? next.axes[2] : 0),
             next.origin[1] + (x ? next.axes[1] : 0) + (y ? next.axes[3] : 0)},
            {next.frame[2 * x], next.frame[2 * y + 1]},
            next.color,
            next.slot,
        };
    }
}

/// An upright sprite that shows one cell of an atlas. Styles have a power of two of textures.
static inline sprite make_sprite(const sprite_style *style, int number, float x, float y,
                                 float size, uint32_t cell, uint32_t cells) {
    const uint32_t column = cell % cells, row = cell / cells;
    const float step = 1.0f / (float)cells, u = (float)column * step, v = (float)row * step;
    const int slot = number / SPRITES_PER_TEXTURE & (style->texture_count - 1);
    return (sprite){
        {size, 0, 0, size}, {x, y}, {u, v, u + step, v + step}, UINT32_MAX, (float)slot};
}

static inline uint32_t random_tint(uint32_t *state, uint32_t alpha) {
    return alpha << 24 | (alpha * 0x010101 & ~random_below(state, 1 << 24)) | alpha / 2 * 0x010101;
}

static inline float random_place(uint32_t *state, int size) {
    return (float)random_below(state, (uint32_t)size * 64) / 64;
}

static void prepare_field(const settings *with) {
    const int rows = (int)(FIELD_ROWS * with->load), count = FIELD_COLUMNS * rows;
    sprite *sprites = allocate(count, sizeof *sprites);
    float(*transforms)[8] = allocate(count, sizeof *transforms);
    uint32_t state = 1;
    for (int i = 0; i < count; i++) {
        const int column = i % FIELD_COLUMNS, row = i / FIELD_COLUMNS;
        sprites[i] = make_sprite(with->style, i, 0, 0, 0, random_below(&state, 16), 4);
        sprites[i].color = random_tint(&state, 255);
        transforms[i][0] = transforms[i][3] = 32;
        transforms[i][4] = (float)(column * FIELD_SPACING);
        transforms[i][5] = (float)(row * FIELD_SPACING);
    }
    use_style(with, field_vert, false);
    make_atlases(with->style, 4, 0, GL_LINEAR);
    glActiveTexture(GL_TEXTURE0 + TRANSFORM_UNIT);
    make_texture(1, 1, GL_NEAREST, NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 2 * FIELD_COLUMNS, rows, 0, GL_RGBA, GL_FLOAT,
                 transforms);
    glUniform1i(uniform("u_transforms"), TRANSFORM_UNIT);
    bind_instances(count, sprites);
    free(transforms);
    free(sprites);
}

static void draw_field(const settings *with, int frame) {
    const rotation pan = rotation_of(frame / 97.0);
    glClear(GL_COLOR_BUFFER_BIT);
    glUniform2f(uniform("u_camera"), 900.3f + 400 * pan.sine, 600.3f + 300 * pan.cosine);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, FIELD_COLUMNS * (int)(FIELD_ROWS * with->load));
}

static void prepare_swarm(const settings *with) {
    begin_streaming(with, false);
    make_atlases(with->style, 8, 0, GL_LINEAR);
    for (int i = 0; i < DIRECTIONS; i++)
        directions[i] = rotation_of((i + 0.37) / DIRECTIONS);
}

static void draw_swarm(const settings *with, int frame) {
    const float width = 26, height = 37;
    uint32_t state = (uint32_t)frame;
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0, count = (int)(50000 * with->load); i < count; i++) {
        const float x = random_place(&state, with->width), y = random_place(&state, with->height);
        const rotation turn = directions[random_below(&state, DIRECTIONS)];
        sprite next = make_sprite(with->style, i, x, y, 0, random_below(&state, 64), 8);
        next.axes[0] = turn.cosine * width;
        next.axes[1] = turn.sine * width;
        next.axes[2] = -turn.sine * height;
        next.axes[3] = turn.cosine * height;
        next.color = random_tint(&state, 255);
        add(next);
    }
    flush();
}

static void prepare_particles(const settings *with) {
    begin_streaming(with, true);
    make_atlases(with->style, 32, 0, GL_LINEAR);
}

static void draw_particles(const settings *with, int frame) {
    uint32_t state = (uint32_t)frame;
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0, count = (int)(200000 * with->load); i < count; i++) {
        const float x = random_place(&state, with->width), y = random_place(&state, with->height);
        sprite next = make_sprite(with->style, i, x, y, 4, (uint32_t)i % 4, 32);
        next.color = random_tint(&state, 127);
        add(next);
    }
    flush();
}

static void prepare_tiles(const settings *with) {
    begin_streaming(with, false);
    make_atlases(with->style, ATLAS_SIZE / TILE_SIZE, 8, GL_NEAREST);
}

/// The ground is solid, and the two layers above it are discs.
static void draw_tiles(const settings *with, int frame) {
    const uint32_t cells = ATLAS_SIZE / TILE_SIZE, half = cells * cells / 2;
    uint32_t state = 1;
    int number = 0;
    glClear(GL_COLOR_BUFFER_BIT);
    for (int layer = 0; layer < (int)(3 * with->load); layer++) {
        const int scroll = (frame + 5) * (layer + 1) % TILE_SIZE;
        for (int y = -scroll; y < with->height; y += TILE_SIZE) {
            for (int x = -scroll; x < with->width; x += TILE_SIZE) {
                const uint32_t cell = random_below(&state, half) + (layer > 0 ? half : 0);
                add(make_sprite(with->style, number++, (float)x, (float)y, TILE_SIZE, cell, cells));
            }
        }
    }
    flush();
}

const workload field_workload = {"field", 1280, 720, prepare_field, draw_field};
const workload swarm_workload = {"swarm", 1280, 720, prepare_swarm, draw_swarm};
const workload particles_workload = {"particles", 1280, 720, prepare_particles, draw_particles};
const workload tiles_workload = {"tiles", 1920, 1080, prepare_tiles, draw_tiles};

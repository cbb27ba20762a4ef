/// Which pixels and samples triangles, lines and points cover.
#include "rig.h"
#include "support/test.h"

#include <stdlib.h>

static const uint32_t once = 0x01010101;

/// A rig in which each fragment adds 1 to each channel.
static rig *open_counting(rig_desc desc) {
    rig *self = rig_open(desc);
    rig_blend(self, RASTER_BLEND_ADD, RASTER_FACTOR_CONSTANT_COLOR, RASTER_FACTOR_ONE);
    for (int i = 0; i < 4; i++)
        self->state.blend.constant[i] = 1.0f / 255;
    return self;
}

/// The corner of the target as text, a digit a pixel, with row 0 first.
static const char *picture(rig *self, int width, int height) {
    static char text[256];
    char *next = text;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++)
            *next++ = ".123456789"[rig_pixel(self, x, y) & 7];
        *next++ = y + 1 < height ? '|' : '\0';
    }
    return text;
}

static void assert_covered_once(rig *self, uint64_t seed) {
    const raster_image *image = &self->target.colors[0];
    for (int32_t sample = 0; sample < image->samples; sample++)
        for (int32_t y = 0; y < image->height; y++)
            for (int32_t x = 0; x < image->width; x++)
                if (rig_word(self, image, x, y, sample) != once)
                    fail_msg("seed %d: sample %d of (%d, %d) is %08x", (int)seed, sample, x, y,
                             rig_word(self, image, x, y, sample));
    assert_int_equal(raster_get_statistics(self->context).fragments,
                     image->width * image->height * image->samples);
}

enum {
    GRID = 12
};

/// A mesh that overhangs the target. Many vertices lie on pixel centres or on samples; the border
/// may lie beyond the guard band, and any vertex may have its own w.
static void make_grid(const rig *self, uint64_t seed, rig_vertex grid[GRID + 1][GRID + 1]) {
    assay_random random = {seed};
    const float size[2] = {(float)self->target.width, (float)self->target.height};
    const float steps = (const float[]){2, 8, 256}[seed % 3];
    for (int i = 0; i < (GRID + 1) * (GRID + 1); i++) {
        const int cell[2] = {i % (GRID + 1), i / (GRID + 1)};
        const bool border = cell[0] % GRID == 0 || cell[1] % GRID == 0;
        float at[2];
        for (int axis = 0; axis < 2; axis++) {
            const float jitter = border ? 0 : assay_random_range(&random, -0.24f, 0.24f);
            const float place = ((float)cell[axis] + jitter) / GRID - 0.5f;
            const float reach = !border ? 1 : seed % 2 ? 1.1f : 900;
            at[axis] = (float)(int)((place * reach + 0.5f) * size[axis] * steps) / steps;
            if (border && cell[axis] % GRID != 0)
                at[axis] = (place + 0.5f) * size[axis];
        }
        rig_vertex *vertex = &grid[cell[1]][cell[0]];
        *vertex = rig_at(self, at[0], at[1]);
        const float w = seed % 5 < 2 ? assay_random_range(&random, 0.5f, 8) : 1;
        for (int component = 0; component < 4; component++)
            vertex->position[component] *= w;
    }
}

static void draw_grid(rig *self, uint64_t seed) {
    static const int patterns[2][6] = {{0, 1, 2, 2, 1, 3}, {0, 3, 1, 0, 3, 2}};
    static rig_vertex grid[GRID + 1][GRID + 1], vertices[GRID * GRID * 6];
    make_grid(self, seed, grid);
    for (int i = 0; i < GRID * GRID * 6; i++) {
        const int x = i / 6 % GRID, y = i / 6 / GRID;
        // A corner cell is convex only if its diagonal ends at the far corner.
        const bool rising = (x == 0 || x == GRID - 1) && (y == 0 || y == GRID - 1)
                                ? x == y
                                : (assay_random_mix(seed + i / 6) & 1) != 0;
        const int corner = patterns[rising][i % 6];
        vertices[i] = grid[y + corner / 2][x + corner % 2];
    }
    rig_draw(self, RIG_COLOR, RASTER_TOPOLOGY_TRIANGLES, vertices, ASSAY_COUNT(vertices));
}

static void triangles_that_share_edges_cover_each_sample_once(void **unused) {
    (void)unused;
    for (assay_isa isa = ASSAY_ISA_PORTABLE; isa < ASSAY_ISA_COUNT; isa++) {
        for (uint64_t seed = 0; seed < 30 && assay_isa_available(isa); seed++) {
            rig *self = open_counting((rig_desc){.context = {isa, 2, seed % 7 == 0},
                                                 .width = 128 + (int32_t)(seed % 4) * 11,
                                                 .height = 71,
                                                 .samples = seed % 4 == 3 ? 4 : 1});
            assert_int_equal(raster_context_isa(self->context), isa);
            draw_grid(self, seed);
            assert_covered_once(self, seed);
            rig_close(self);
        }
    }
}

/// The contract's rule, written the plain way: a centre is moved a hair right, and a finer one up.
static bool contains(int32_t corners[3][2], int32_t x, int32_t y) {
    int signs = 0;
    for (int i = 0; i < 3; i++) {
        const int32_t *from = corners[i], *to = corners[(i + 1) % 3];
        const int64_t dx = to[0] - from[0], dy = to[1] - from[1];
        const int64_t exact = dx * (y * 256 + 128 - from[1]) - dy * (x * 256 + 128 - from[0]);
        const int64_t side = exact ? exact : dy ? -dy : dx;
        signs += (side > 0) - (side < 0);
    }
    return abs(signs) == 3;
}

static void a_triangle_covers_the_centres_inside_it(void **unused) {
    (void)unused;
    assay_random random = {7};
    rig *self = open_counting((rig_desc){.width = 128, .height = 128});
    for (int round = 0; round < 120; round++) {
        const int32_t unit = round % 2 ? 128 : 1, reach = round % 3 ? 160 * 256 : 4000 * 256;
        int32_t corners[3][2];
        rig_vertex vertices[3];
        for (int i = 0; i < 6; i++)
            corners[i / 2][i % 2] =
                ((int32_t)assay_random_below(&random, reach) - reach / 2 + 64 * 256) / unit * unit;
        for (int i = 0; i < 3; i++)
            vertices[i] = rig_at(self, (float)corners[i][0] / 256, (float)corners[i][1] / 256);
        rig_clear(self, (const float[4]){0}, 1, 0);
        rig_draw(self, RIG_COLOR, RASTER_TOPOLOGY_TRIANGLES, vertices, 3);
        for (int32_t i = 0; i < 128 * 128; i++)
            assert_int_equal(rig_pixel(self, i % 128, i / 128),
                             contains(corners, i % 128, i / 128) * once);
    }
    rig_close(self);
}

static void the_near_and_far_planes_cut_a_triangle(void **unused) {
    (void)unused;
    rig *self = open_counting((rig_desc){.width = 8, .height = 2});
    rig_vertex vertices[6];
    rig_rectangle(self, vertices, 0, 0, 8, 2, (const float[]){1, 1, 1, 1});
    for (int i = 0; i < 6; i++)
        vertices[i].position[2] = 2 * vertices[i].position[0];
    rig_draw(self, RIG_COLOR, RASTER_TOPOLOGY_TRIANGLES, vertices, 6);
    assert_string_equal(picture(self, 8, 2), "..1111..|..1111..");
    rig_close(self);
}

static void culling_follows_the_winding_that_is_front(void **unused) {
    (void)unused;
    for (int clockwise = 0; clockwise < 2; clockwise++) {
        for (raster_cull cull = RASTER_CULL_NONE; cull <= RASTER_CULL_ALL; cull++) {
            rig *self = rig_open((rig_desc){0});
            self->state.front_is_clockwise = clockwise;
            self->state.cull = cull;
            rig_fill(self, RIG_BUILT_INS, (const float[4]){0}, 1); // anticlockwise
            const bool culled = cull & (clockwise ? RASTER_CULL_BACK : RASTER_CULL_FRONT);
            assert_int_equal(rig_pixel(self, 9, 9) >> 16, culled ? 0 : clockwise ? 0x00ff : 0xffff);
            rig_close(self);
        }
    }
}

static void the_viewport_and_the_scissor_limit_pixels_and_fragments(void **unused) {
    (void)unused;
    rig *self = open_counting((rig_desc){.width = 8, .height = 4});
    const rig_vertex huge[3] = {{{-9, -9, 0, 1}, {1, 1, 1, 1}},
                                {{90, -9, 0, 1}, {1, 1, 1, 1}},
                                {{-9, 90, 0, 1}, {1, 1, 1, 1}}};
    self->state.viewport.rect = (raster_rect){1, -5, 5, 8};
    self->state.scissor_enabled = true;
    self->state.scissor = (raster_rect){3, 1, INT32_MAX, INT32_MAX};
    rig_draw(self, RIG_COLOR, RASTER_TOPOLOGY_TRIANGLES, huge, 3);
    assert_string_equal(picture(self, 8, 4), "........|...111..|...111..|........");
    assert_int_equal(raster_get_statistics(self->context).fragments, 6);
    rig_close(self);
}

static const char *line_picture(raster_topology topology, float width, const float (*at)[2],
                                uint32_t count) {
    rig *self = open_counting((rig_desc){.width = 8, .height = 4});
    rig_vertex vertices[4];
    for (uint32_t i = 0; i < count; i++)
        vertices[i] = rig_at(self, at[i][0], at[i][1]);
    self->state.line_width = width;
    rig_draw(self, RIG_COLOR, topology, vertices, count);
    const char *text = picture(self, 8, 4);
    rig_close(self);
    return text;
}

static void a_line_leaves_out_the_diamond_that_it_ends_in(void **unused) {
    (void)unused;
    const raster_topology lines = RASTER_TOPOLOGY_LINES;
    assert_string_equal(line_picture(lines, 1, (const float[][2]){{1.5f, 1.5f}, {5.5f, 1.5f}}, 2),
                        "........|.1111...|........|........");
    assert_string_equal(line_picture(lines, 1, (const float[][2]){{5.5f, 1.5f}, {1.5f, 1.5f}}, 2),
                        "........|..1111..|........|........");
    assert_string_equal(line_picture(lines, 1, (const float[][2]){{0.5f, 0.5f}, {6.5f, 2.5f}}, 2),
                        "11......|..111...|.....1..|........");
    assert_string_equal(line_picture(lines, 3, (const float[][2]){{3.5f, -9}, {3.5f, 2.5f}}, 2),
                        "..111...|..111...|........|........");
}

static void a_line_loop_covers_each_joint_once(void **unused) {
    (void)unused;
    const float corners[][2] = {{1.5f, 0.5f}, {6.5f, 0.5f}, {6.5f, 3.5f}, {1.5f, 3.5f}};
    assert_string_equal(line_picture(RASTER_TOPOLOGY_LINE_LOOP, 1, corners, 4),
                        ".111111.|.1....1.|.1....1.|.111111.");
    assert_string_equal(line_picture(RASTER_TOPOLOGY_LINE_STRIP, 1, corners, 4),
                        ".111111.|......1.|......1.|..11111.");
}

static void a_point_is_a_square_with_its_texture_upright(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){0});
    rig_vertex point = rig_at(self, 20, 24);
    point.point_size = 32;
    rig_draw(self, RIG_POINT_SPRITE, RASTER_TOPOLOGY_POINTS, &point, 1);
    for (int32_t i = 0; i < 32 * 32; i++)
        assert_int_equal(rig_pixel(self, 4 + i % 32, 39 - i / 32),
                         rig_word(self, &self->textures[0], i % 32, i / 32, 0));
    assert_int_equal(raster_get_statistics(self->context).fragments, 32 * 32);
    rig_close(self);
}

static void multisampled_lines_and_points_cover_their_area(void **unused) {
    (void)unused;
    rig *self = rig_open((rig_desc){.samples = 4});
    rig_vertex vertices[2] = {rig_at(self, 5, 5), rig_at(self, 35, 45)};
    self->state.line_width = 2;
    rig_draw(self, RIG_COLOR, RASTER_TOPOLOGY_LINES, vertices, 2);
    const uint64_t line = raster_get_statistics(self->context).fragments;
    assert_in_range(line, 4 * 50 * 2 - 8, 4 * 50 * 2 + 8);
    vertices[0] = rig_at(self, 50.25f, 10.5f);
    vertices[0].point_size = 3;
    rig_draw(self, RIG_COLOR, RASTER_TOPOLOGY_POINTS, vertices, 1);
    assert_int_equal(raster_get_statistics(self->context).fragments - line, 4 * 9);
    const raster_image *image = &self->target.colors[0];
    for (int32_t sample = 0; sample < 4; sample++) // only sample 1 lies right of x = 0.75
        assert_int_equal(rig_word(self, image, 48, 10, sample), sample == 1 ? UINT32_MAX : 0);
    rig_close(self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_that_share_edges_cover_each_sample_once),
        cmocka_unit_test(a_triangle_covers_the_centres_inside_it),
        cmocka_unit_test(the_near_and_far_planes_cut_a_triangle),
        cmocka_unit_test(culling_follows_the_winding_that_is_front),
        cmocka_unit_test(the_viewport_and_the_scissor_limit_pixels_and_fragments),
        cmocka_unit_test(a_line_leaves_out_the_diamond_that_it_ends_in),
        cmocka_unit_test(a_line_loop_covers_each_joint_once),
        cmocka_unit_test(a_point_is_a_square_with_its_texture_upright),
        cmocka_unit_test(multisampled_lines_and_points_cover_their_area),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

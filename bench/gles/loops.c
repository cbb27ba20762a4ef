/// The full-screen workloads whose time goes to loops and arrays.
#include "bench.h"

#include "array.frag.h"
#include "bvh.frag.h"
#include "mandelbrot.frag.h"
#include "march.frag.h"
#include "median.frag.h"
#include "noise.frag.h"
#include "screen.vert.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    LEAVES = 64,
    NODES = 2 * LEAVES - 1
};

static void prepare_plain(const settings *with) {
    use_program(screen_vert, with->variant);
    bind_unit_square();
}

static void prepare_array(const settings *with) {
    char defines[32];
    snprintf(defines, sizeof defines, "#define SIZE %d\n", *(const int *)with->variant);
    use_program_with(screen_vert, defines, array_frag);
    bind_unit_square();
}

static void prepare_median(const settings *with) {
    prepare_plain(with);
    const size_t count = (size_t)with->width * with->height;
    uint32_t *texels = allocate(count, sizeof *texels), state = 1;
    for (size_t i = 0; i < count; i++)
        texels[i] = (uint32_t)(i % with->width / 40 % 2 * 128 + random_below(&state, 128)) << 8;
    make_texture(with->width, with->height, GL_NEAREST, texels);
    free(texels);
}

/// Each level of the tree splits the scene along x, y or z in turn.
static void prepare_bvh(const settings *with) {
    static const float steps[] = {2.0f, 1.1f, 1.0f, 1.0f, 0.55f, 0.5f};
    static const float radii[] = {4.2f, 2.6f, 2.2f, 1.6f, 1.15f, 0.9f, 0.38f};
    float nodes[NODES][4] = {{0, 0, 0, radii[0]}};
    for (int node = 1, level = 0; node < NODES; node++) {
        level += node == (2 << (level + 1)) - 1;
        for (int axis = 0; axis < 3; axis++)
            nodes[node][axis] = nodes[(node - 1) / 2][axis];
        nodes[node][level % 3] += node % 2 ? -steps[level] : steps[level];
        nodes[node][3] = radii[level + 1];
    }
    prepare_plain(with);
    glUniform4fv(uniform("u_nodes"), NODES, nodes[0]);
}

const workload loop_workloads[] = {
    {"array-64", 320, 180, prepare_array, draw_screen, &(const int){64}},
    {"array-256", 320, 180, prepare_array, draw_screen, &(const int){256}},
    {"array-1024", 320, 180, prepare_array, draw_screen, &(const int){1024}},
    {"median", 640, 360, prepare_median, draw_screen, median_frag},
    {"bvh", 640, 360, prepare_bvh, draw_screen, bvh_frag},
    {"march", 640, 360, prepare_plain, draw_screen, march_frag},
    {"mandelbrot", 640, 360, prepare_plain, draw_screen, mandelbrot_frag},
    {"noise", 640, 360, prepare_plain, draw_screen, noise_frag},
};

/// The mesh workload: a lit, trilinear, depth-tested torus that fills much of the view.
#include "bench.h"

#include "mesh.frag.h"
#include "mesh.vert.h"

#include <stdlib.h>

enum {
    SIDES = 200,
    SEGMENTS = 500
};

typedef struct vertex {
    float position[3], normal[3], uv[2];
} vertex;

static int segments_of(const settings *with) {
    return (int)(SEGMENTS * with->load);
}

static void bind_torus(int segments) {
    const float ring_radius = 1.0f, tube_radius = 0.5f;
    const size_t count = (size_t)(segments + 1) * (SIDES + 1);
    vertex *vertices = allocate(count, sizeof *vertices);
    for (size_t i = 0; i < count; i++) {
        const size_t segment = i / (SIDES + 1), side = i % (SIDES + 1);
        const float u = (float)segment / (float)segments, v = (float)side / SIDES;
        const rotation ring = rotation_of(u), tube = rotation_of(v);
        const float reach = ring_radius + tube_radius * tube.cosine;
        vertices[i] = (vertex){{ring.cosine * reach, ring.sine * reach, tube_radius * tube.sine},
                               {ring.cosine * tube.cosine, ring.sine * tube.cosine, tube.sine},
                               {8 * u, 3 * v}};
    }
    make_buffer(GL_ARRAY_BUFFER, count * sizeof *vertices, vertices);
    free(vertices);
    point_at_floats(0, 3, sizeof(vertex), offsetof(vertex, position), 0);
    point_at_floats(1, 3, sizeof(vertex), offsetof(vertex, normal), 0);
    point_at_floats(2, 2, sizeof(vertex), offsetof(vertex, uv), 0);
}

static void bind_indices(int segments) {
    static const uint32_t pattern[6] = {0, SIDES + 1, 1, 1, SIDES + 1, SIDES + 2};
    const size_t count = (size_t)segments * SIDES * 6;
    uint32_t *indices = allocate(count, sizeof *indices);
    for (size_t i = 0; i < count; i++)
        indices[i] = (uint32_t)(i / 6 + i / 6 / SIDES) + pattern[i % 6];
    make_buffer(GL_ELEMENT_ARRAY_BUFFER, count * sizeof *indices, indices);
    free(indices);
}

static void prepare_mesh(const settings *with) {
    const float focal = 2.0f, near = 0.5f, far = 8.0f;
    const float projection[16] = {
        [0] = focal * (float)with->height / (float)with->width,
        [5] = focal,
        [10] = (far + near) / (near - far),
        [11] = -1,
        [14] = 2 * far * near / (near - far),
    };
    use_program(mesh_vert, mesh_frag);
    glUniformMatrix4fv(uniform("u_projection"), 1, GL_FALSE, projection);
    glUniform3f(uniform("u_light"), 0.36f, 0.48f, 0.8f);
    bind_torus(segments_of(with));
    bind_indices(segments_of(with));
    make_atlas(512, 8, 8, false, GL_LINEAR, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_REPEAT);
    glGenerateMipmap(GL_TEXTURE_2D);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
}

static void draw_mesh(const settings *with, int frame) {
    const rotation tilt = rotation_of(0.87 + 0.001 * (frame % 16));
    const float model_view[16] = {1, 0,          0,           0, 0, tilt.cosine, tilt.sine, 0,
                                  0, -tilt.sine, tilt.cosine, 0, 0, 0.2f,        -2.8f,     1};
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glUniformMatrix4fv(uniform("u_model_view"), 1, GL_FALSE, model_view);
    glDrawElements(GL_TRIANGLES, segments_of(with) * SIDES * 6, GL_UNSIGNED_INT, NULL);
}

const workload mesh_workload = {"mesh", 1280, 720, prepare_mesh, draw_mesh};

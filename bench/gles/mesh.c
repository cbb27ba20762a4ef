/// The workloads that draw a textured, depth-tested torus that fills much of the view: plainly lit,
/// skinned, or under physical lights with shadows.
#include "bench.h"

#include "bones.vert.h"
#include "depth.frag.h"
#include "mesh.frag.h"
#include "mesh.vert.h"
#include "pbr.frag.h"

#include <stdlib.h>

enum {
    SIDES = 200,
    BONES = 48,
    LIGHTS = 8,
    SHADOW_SIZE = 512,
};

typedef struct vertex {
    float position[3], normal[3], uv[2];
} vertex;

/// What sets one of the workloads apart.
typedef struct torus {
    const char *vertex_source, *fragment_source;
    int segments;
} torus;

static int segments_of(const settings *with) {
    return (int)((float)((const torus *)with->variant)->segments * with->load);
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

static GLuint lit_program, shadow_program, shadow_framebuffer;

static void prepare_mesh(const settings *with) {
    const float focal = 2.0f, near = 0.5f, far = 8.0f;
    const float projection[16] = {
        [0] = focal * (float)with->height / (float)with->width,
        [5] = focal,
        [10] = (far + near) / (near - far),
        [11] = -1,
        [14] = 2 * far * near / (near - far),
    };
    const torus *kind = with->variant;
    lit_program = use_program(kind->vertex_source, kind->fragment_source);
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

static void prepare_bones(const settings *with) {
    float bones[BONES][16] = {0};
    for (int i = 0; i < BONES; i++) {
        bones[i][0] = bones[i][5] = bones[i][10] = bones[i][15] = 1;
        bones[i][14] = 0.2f * rotation_of(4.0 * i / BONES).sine;
    }
    prepare_mesh(with);
    glUniformMatrix4fv(uniform("u_bones"), BONES, GL_FALSE, bones[0]);
}

/// All lights share one shadow map, which looks down on the view at a slant.
static void prepare_pbr(const settings *with) {
    static const float to_light[16] = {0.6f, 0,      0,      0, 0, 0.48f, -0.18f, 0,
                                       0,    -0.36f, -0.24f, 0, 0, -1.1f, -0.6f,  1};
    float to_shadow[16], lights[LIGHTS][3];
    for (int i = 0; i < 16; i++)
        to_shadow[i] = i % 4 == 3 ? to_light[i] : to_light[i] / 2 + (i >= 12 ? 0.5f : 0);
    for (int i = 0; i < LIGHTS; i++) {
        const rotation around = rotation_of((double)i / LIGHTS);
        lights[i][0] = 2 * around.cosine;
        lights[i][1] = 2 + around.sine;
        lights[i][2] = 0;
    }
    shadow_program = use_program(mesh_vert, depth_frag);
    glUniformMatrix4fv(uniform("u_projection"), 1, GL_FALSE, to_light);
    prepare_mesh(with);
    glUniformMatrix4fv(uniform("u_view_to_shadow"), 1, GL_FALSE, to_shadow);
    glUniform3fv(uniform("u_lights"), LIGHTS, lights[0]);
    glUniform1i(uniform("u_shadow"), 1);
    glActiveTexture(GL_TEXTURE1);
    shadow_framebuffer = make_framebuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, SHADOW_SIZE,
                                          SHADOW_SIZE, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

static void draw_pbr(const settings *with, int frame) {
    glBindFramebuffer(GL_FRAMEBUFFER, shadow_framebuffer);
    glViewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    glUseProgram(shadow_program);
    draw_mesh(with, frame);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, with->width, with->height);
    glUseProgram(lit_program);
    draw_mesh(with, frame);
}

const workload mesh_workload = {
    "mesh", 1280, 720, prepare_mesh, draw_mesh, &(const torus){mesh_vert, mesh_frag, 500}, true};
const workload bones_workload = {
    "bones", 640, 360, prepare_bones, draw_mesh, &(const torus){bones_vert, mesh_frag, 250}, true};
const workload pbr_workload = {
    "pbr", 640, 360, prepare_pbr, draw_pbr, &(const torus){mesh_vert, pbr_frag, 50}, true};

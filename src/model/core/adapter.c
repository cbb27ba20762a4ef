// The default geometry adapter.
#include "assay/mounts.h"

#include "base/memory.h"
#include "model/geometry.h"
#include "model/space.h"

static assay_skinned_vertex interleave(const assay_geometry_data *geometry, size_t at) {
    assay_skinned_vertex vertex = {.position = geometry->positions[at],
                                   .color = {255, 255, 255, 255},
                                   .weights = {1},
                                   .source = (uint32_t)at + 1};
    if (geometry->normals)
        vertex.normal = geometry->normals[at];
    if (geometry->texture_coordinates)
        vertex.texture_coordinate = geometry->texture_coordinates[at];
    if (geometry->colors)
        vertex.color = geometry->colors[at];
    if (!geometry->weights)
        return vertex;
    const size_t first = at * assay_influence_count(geometry);
    const float *weights = geometry->weights + first;
    const double sum = assay_weight_sum(geometry, at);
    for (size_t slot = 0; slot < ASSAY_INFLUENCES_PER_SET && sum > 0; slot++) {
        vertex.weights[slot] = (float)(weights[slot] / sum);
        vertex.joints[slot] = weights[slot] > 0 ? (uint8_t)geometry->joints[first + slot] : 0;
    }
    return vertex;
}

static void shade_flat(assay_skinned_vertex corners[3]) {
    const assay_vec3 normal =
        assay_vec3_cross(assay_vec3_subtract(corners[1].position, corners[0].position),
                         assay_vec3_subtract(corners[2].position, corners[0].position));
    corners[0].normal = corners[1].normal = corners[2].normal = assay_vec3_normalize(normal);
}

static assay_status convert(void *user, const assay_geometry_data *geometry,
                            assay_geometry_sink sink, void *receiver, assay_error *error) {
    (void)user;
    // Flat triangles share no vertex, since each has a normal of its own.
    const bool is_flat = !geometry->normals && geometry->kind == ASSAY_PRIMITIVE_TRIANGLES;
    const uint32_t count = is_flat ? geometry->index_count : geometry->vertex_count;
    assay_skinned_vertex *vertices = assay_allocate(count, sizeof *vertices);
    if (!vertices)
        return assay_fail_memory(error);
    for (uint32_t at = 0; at < count; at++)
        vertices[at] = interleave(geometry, is_flat ? geometry->indices[at] : at);
    for (uint32_t at = 0; is_flat && at < count; at += 3)
        shade_flat(&vertices[at]);
    const assay_status status =
        is_flat ? sink(receiver, vertices, count, NULL, 0)
                : sink(receiver, vertices, count, geometry->indices, geometry->index_count);
    assay_free(vertices);
    return status;
}

const assay_geometry_adapter assay_default_geometry_adapter = {convert};

// glTF's mesh primitives, as lists of triangles.
#include "gltf.h"

#include <stdio.h>

typedef enum primitive_mode {
    POINTS,
    LINES,
    LINE_LOOP,
    LINE_STRIP,
    TRIANGLES,
    TRIANGLE_STRIP,
    TRIANGLE_FAN
} primitive_mode;

/// An attribute with an element for each vertex; its data is NULL if it is absent.
static assay_status read_attribute(assay_gltf *file, assay_value attributes, const char *name,
                                   assay_gltf_shape shape, assay_gltf_accessor *accessor) {
    const assay_value index = assay_value_member(attributes, name);
    *accessor = (assay_gltf_accessor){0};
    return assay_value_exists(index) ? assay_gltf_unpack(file, index, shape, accessor) : ASSAY_OK;
}

static assay_status read_coordinates(assay_gltf *file, assay_value attributes,
                                     assay_gltf_mapping mapping, assay_geometry_data *geometry) {
    char name[32];
    snprintf(name, sizeof name, "TEXCOORD_%u", mapping.set);
    assay_gltf_accessor read;
    ASSAY_TRY(read_attribute(file, attributes, name,
                             (assay_gltf_shape){2, 2, geometry->vertex_count}, &read));
    assay_vec2 *coordinates = (assay_vec2 *)read.floats;
    for (uint32_t at = 0; at < read.count; at++)
        coordinates[at] = assay_affine_apply(mapping.transform, coordinates[at]);
    geometry->texture_coordinates = coordinates;
    return ASSAY_OK;
}

static assay_status read_colors(assay_gltf *file, assay_value attributes,
                                assay_geometry_data *geometry) {
    assay_gltf_accessor read;
    assay_color *colors = NULL;
    ASSAY_TRY(read_attribute(file, attributes, "COLOR_0",
                             (assay_gltf_shape){3, 4, geometry->vertex_count}, &read));
    if (read.floats)
        ASSAY_TRY(assay_gltf_allocate(file, attributes, read.count, sizeof *colors, &colors));
    for (size_t at = 0; colors && at < read.count; at++) {
        float linear[4] = {[3] = 1};
        colors[at] = assay_gltf_color(
            memcpy(linear, read.floats + at * read.width, read.width * sizeof *linear));
    }
    geometry->colors = colors;
    return ASSAY_OK;
}

static assay_status read_skinning(assay_gltf *file, assay_value attributes,
                                  assay_geometry_data *geometry) {
    const assay_value more = assay_value_member(attributes, "JOINTS_1");
    if (assay_value_exists(more))
        return assay_value_fail(more, ASSAY_ERROR_UNSUPPORTED,
                                "more than four joints a vertex are not supported");
    assay_gltf_accessor joints, weights;
    ASSAY_TRY(read_attribute(file, attributes, "JOINTS_0",
                             (assay_gltf_shape){4, 4, geometry->vertex_count, true}, &joints));
    ASSAY_TRY(read_attribute(file, attributes, "WEIGHTS_0",
                             (assay_gltf_shape){4, 4, geometry->vertex_count}, &weights));
    uint16_t *narrow = NULL;
    if (joints.integers)
        ASSAY_TRY(assay_gltf_allocate(file, attributes, (uint64_t)joints.count * 4, sizeof *narrow,
                                      &narrow));
    for (size_t at = 0; narrow && at < (size_t)joints.count * 4; at++)
        narrow[at] = (uint16_t)ASSAY_MIN(joints.integers[at], UINT16_MAX);
    geometry->joints = narrow;
    geometry->weights = weights.floats;
    return ASSAY_OK;
}

/// Which element of the primitive is a corner of a triangle.
static uint32_t element_of(primitive_mode mode, uint32_t triangle, uint32_t corner) {
    if (mode == TRIANGLE_FAN)
        return corner == 0 ? 0 : triangle + corner;
    if (mode == TRIANGLE_STRIP)
        return triangle + (triangle % 2 && corner > 0 ? 3 - corner : corner);
    return triangle * 3 + corner;
}

static assay_status read_triangles(assay_gltf *file, assay_value primitive,
                                   assay_geometry_data *geometry) {
    static const char *const names[] = {"points", "lines", "line loops", "line strips"};
    const assay_value mode_value = assay_value_member(primitive, "mode");
    uint32_t mode = TRIANGLES;
    ASSAY_TRY(assay_value_read(
        mode_value, &(const assay_field){.type = ASSAY_FIELD_UINT, .maximum = TRIANGLE_FAN},
        &mode));
    if (mode < TRIANGLES)
        return assay_value_fail(mode_value, ASSAY_ERROR_UNSUPPORTED,
                                "%s are not supported, only triangles", names[mode]);

    assay_gltf_accessor given;
    ASSAY_TRY(
        read_attribute(file, primitive, "indices", (assay_gltf_shape){1, 1, 0, true}, &given));
    const uint32_t count = given.integers ? given.count : geometry->vertex_count;
    const uint32_t triangles = mode == TRIANGLES ? count / 3 : ASSAY_MAX(count, 2) - 2;
    uint32_t *indices;
    ASSAY_TRY(
        assay_gltf_allocate(file, primitive, (uint64_t)triangles * 3, sizeof *indices, &indices));
    for (uint32_t at = 0; at < triangles * 3; at++) {
        const uint32_t element = element_of(mode, at / 3, at % 3);
        indices[at] = given.integers ? given.integers[element] : element;
    }
    geometry->indices = indices;
    geometry->index_count = triangles * 3;
    return ASSAY_OK;
}

assay_status assay_gltf_primitive(assay_gltf *file, assay_value primitive, bool is_skinned,
                                  assay_model_part *part, bool *has_part) {
    const assay_value attributes = assay_value_member(primitive, "attributes");
    assay_gltf_accessor positions, normals;
    assay_gltf_mapping mapping;
    *has_part = false;
    ASSAY_TRY(assay_value_require(attributes, ASSAY_VALUE_OBJECT));
    ASSAY_TRY(read_attribute(file, attributes, "POSITION", (assay_gltf_shape){3, 3}, &positions));
    if (positions.count == 0)
        return ASSAY_OK;
    ASSAY_TRY(read_attribute(file, attributes, "NORMAL", (assay_gltf_shape){3, 3, positions.count},
                             &normals));
    assay_geometry_data geometry = {.vertex_count = positions.count,
                                    .positions = (assay_vec3 *)positions.floats,
                                    .normals = (assay_vec3 *)normals.floats};
    ASSAY_TRY(assay_gltf_material(file, assay_value_member(primitive, "material"), &part->surface,
                                  &mapping));
    if (part->surface.texture != ASSAY_MODEL_NONE)
        ASSAY_TRY(read_coordinates(file, attributes, mapping, &geometry));
    ASSAY_TRY(read_colors(file, attributes, &geometry));
    if (is_skinned)
        ASSAY_TRY(read_skinning(file, attributes, &geometry));
    ASSAY_TRY(read_triangles(file, primitive, &geometry));
    if (assay_value_count(assay_value_member(primitive, "targets")) > 0)
        file->has_morph_targets = true;

    *has_part = geometry.index_count > 0;
    part->geometry = (uint32_t)file->geometries.count;
    return !*has_part || ASSAY_PUSH(&file->geometries, geometry)
               ? ASSAY_OK
               : assay_fail_memory(file->source->error);
}

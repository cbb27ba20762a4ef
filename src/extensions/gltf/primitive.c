// glTF's mesh primitives, as lists of triangles, lines or points.
#include "gltf.h"

#include "model/color.h"
#include "model/geometry.h"
#include "model/space.h"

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

enum {
    LONGEST_NAME = 32
};

/// A primitive while it is read.
typedef struct primitive_reader {
    assay_gltf *file;
    const assay_gltf_material *material;
    assay_geometry_data geometry;
} primitive_reader;

/// An attribute of `width` floats for each vertex; NULL if it is absent.
static assay_status read_floats(const primitive_reader *reader, assay_value attributes,
                                const char *name, uint32_t width, void *floats) {
    assay_gltf_accessor read;
    ASSAY_TRY(assay_gltf_attribute(reader->file, attributes, name,
                                   (assay_gltf_shape){width, width, reader->geometry.vertex_count},
                                   &read));
    memcpy(floats, &read.floats, sizeof read.floats);
    return ASSAY_OK;
}

/// The sets that the material uses. What a morph target adds is scaled and turned, but not moved.
static assay_status read_sets(const primitive_reader *reader, assay_value attributes,
                              bool are_moves,
                              const assay_vec2 *sets[ASSAY_MODEL_MAX_COORDINATE_SETS]) {
    assay_uv_transform first = reader->material->first_transform;
    first.offset = are_moves ? (assay_vec2){0} : first.offset;
    const assay_affine transform = assay_uv_matrix(&first);
    for (uint32_t set = 0; set < reader->material->set_count; set++) {
        char name[LONGEST_NAME];
        assay_vec2 *coordinates;
        snprintf(name, sizeof name, "TEXCOORD_%u", reader->material->sets[set]);
        ASSAY_TRY(read_floats(reader, attributes, name, 2, &coordinates));
        for (uint32_t at = 0; set == 0 && coordinates && at < reader->geometry.vertex_count; at++)
            coordinates[at] = assay_affine_apply(transform, coordinates[at]);
        sets[set] = coordinates;
    }
    return ASSAY_OK;
}

/// Four floats each, with `alpha` where the file has only three.
static assay_status read_colors(const primitive_reader *reader, assay_value attributes, float alpha,
                                const float **colors) {
    assay_gltf_accessor read;
    ASSAY_TRY(assay_gltf_attribute(reader->file, attributes, "COLOR_0",
                                   (assay_gltf_shape){3, 4, reader->geometry.vertex_count}, &read));
    *colors = read.floats;
    if (read.width != 3)
        return ASSAY_OK;
    float *widened;
    ASSAY_TRY(assay_gltf_allocate(reader->file, attributes, (uint64_t)read.count * 4,
                                  sizeof *widened, &widened));
    for (size_t at = 0; at < (size_t)read.count * 4; at++)
        widened[at] = at % 4 == 3 ? alpha : read.floats[at / 4 * 3 + at % 4];
    *colors = widened;
    return ASSAY_OK;
}

/// Adapters are given the colours as bytes too. Plain white needs no blending in linear light.
static assay_status settle_colors(primitive_reader *reader, assay_value attributes) {
    assay_geometry_data *geometry = &reader->geometry;
    if (!geometry->linear_colors)
        return ASSAY_OK;
    assay_color *bytes;
    ASSAY_TRY(assay_gltf_allocate(reader->file, attributes, geometry->vertex_count, sizeof *bytes,
                                  &bytes));
    geometry->colors = bytes;
    bool is_white = true;
    for (size_t at = 0; at < geometry->vertex_count; at++) {
        const float *linear = geometry->linear_colors + at * 4;
        bytes[at] = assay_color_from_linear(linear);
        is_white = is_white && linear[0] == 1 && linear[1] == 1 && linear[2] == 1 && linear[3] == 1;
    }
    for (uint32_t at = 0; at < geometry->target_count; at++)
        is_white = is_white && !geometry->targets[at].linear_colors;
    if (is_white)
        geometry->linear_colors = NULL;
    return ASSAY_OK;
}

/// Exporters leave NaN where the coordinates give no tangent; all are then found as they are drawn.
static assay_status read_tangents(primitive_reader *reader, assay_value attributes) {
    assay_geometry_data *geometry = &reader->geometry;
    if (!assay_gltf_is_physical(reader->file) || !geometry->normals)
        return ASSAY_OK;
    ASSAY_TRY(read_floats(reader, attributes, "TANGENT", 4, &geometry->tangents));
    if (geometry->tangents &&
        !assay_all_finite(geometry->tangents, (size_t)geometry->vertex_count * 4))
        geometry->tangents = NULL;
    return ASSAY_OK;
}

static assay_status read_targets(primitive_reader *reader, assay_value list) {
    assay_geometry_data *geometry = &reader->geometry;
    assay_morph_target *targets;
    if (!assay_gltf_given(list))
        return ASSAY_OK;
    ASSAY_TRY(assay_value_require(list, ASSAY_VALUE_LIST));
    ASSAY_TRY(assay_gltf_allocate(reader->file, list, assay_value_count(list), sizeof *targets,
                                  &targets));
    geometry->targets = targets;
    ASSAY_FOR_EACH_VALUE(attributes, list) {
        assay_morph_target *target = &targets[geometry->target_count++];
        ASSAY_TRY(assay_value_require(attributes, ASSAY_VALUE_OBJECT));
        ASSAY_TRY(read_floats(reader, attributes, "POSITION", 3, &target->positions));
        ASSAY_TRY(read_floats(reader, attributes, "NORMAL", 3, &target->normals));
        if (geometry->tangents)
            ASSAY_TRY(read_floats(reader, attributes, "TANGENT", 3, &target->tangents));
        ASSAY_TRY(read_colors(reader, attributes, 0, &target->linear_colors));
        ASSAY_TRY(read_sets(reader, attributes, true, target->coordinates));
    }
    return ASSAY_OK;
}

static assay_value numbered(assay_value attributes, const char *prefix, uint32_t set) {
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "%s_%u", prefix, set);
    const assay_value found = assay_value_member(attributes, name);
    return assay_gltf_given(found) ? found : (assay_value){0};
}

static assay_status read_joint_set(const primitive_reader *reader, assay_value attributes,
                                   uint32_t set, uint16_t *all_joints, float *all_weights) {
    const assay_value joint_index = numbered(attributes, "JOINTS", set),
                      weight_index = numbered(attributes, "WEIGHTS", set);
    const uint32_t count = reader->geometry.vertex_count;
    if (!assay_value_exists(joint_index) || !assay_value_exists(weight_index))
        return assay_value_fail(attributes, ASSAY_ERROR_FORMAT,
                                "joints and weights come together, but set %u has only one", set);
    assay_gltf_accessor joints, weights;
    ASSAY_TRY(assay_gltf_unpack(reader->file, joint_index, (assay_gltf_shape){4, 4, count, true},
                                &joints));
    ASSAY_TRY(
        assay_gltf_unpack(reader->file, weight_index, (assay_gltf_shape){4, 4, count}, &weights));
    for (size_t at = 0; at < (size_t)count * 4; at++) {
        const size_t slot = at / 4 * assay_influence_count(&reader->geometry) + set * 4 + at % 4;
        all_joints[slot] = (uint16_t)ASSAY_MIN(joints.integers[at], UINT16_MAX);
        all_weights[slot] = weights.floats[at];
    }
    return ASSAY_OK;
}

static assay_status read_skinning(primitive_reader *reader, assay_value attributes) {
    assay_geometry_data *geometry = &reader->geometry;
    uint32_t sets = 0;
    while (assay_value_exists(numbered(attributes, "JOINTS", sets)) ||
           assay_value_exists(numbered(attributes, "WEIGHTS", sets)))
        sets++;
    if (sets == 0)
        return ASSAY_OK;
    geometry->more_joint_sets = sets - 1;
    const uint64_t slots = (uint64_t)geometry->vertex_count * assay_influence_count(geometry);
    uint16_t *joints;
    float *weights;
    ASSAY_TRY(assay_gltf_allocate(reader->file, attributes, slots, sizeof *joints, &joints));
    ASSAY_TRY(assay_gltf_allocate(reader->file, attributes, slots, sizeof *weights, &weights));
    for (uint32_t set = 0; set < sets; set++)
        ASSAY_TRY(read_joint_set(reader, attributes, set, joints, weights));
    geometry->joints = joints;
    geometry->weights = weights;
    return ASSAY_OK;
}

/// How many triangles, lines or points so many elements make.
static uint32_t shape_count(primitive_mode mode, uint32_t elements) {
    switch (mode) {
    case POINTS: return elements;
    case LINES: return elements / 2;
    case LINE_LOOP: return elements < 2 ? 0 : elements;
    case LINE_STRIP: return ASSAY_MAX(elements, 1) - 1;
    case TRIANGLES: return elements / 3;
    default: return ASSAY_MAX(elements, 2) - 2;
    }
}

/// Which element of the primitive is a corner of one of those.
static uint32_t element_of(primitive_mode mode, uint32_t elements, uint32_t shape,
                           uint32_t corner) {
    switch (mode) {
    case LINES: return shape * 2 + corner;
    case TRIANGLES: return shape * 3 + corner;
    case TRIANGLE_STRIP: return shape + (shape % 2 && corner > 0 ? 3 - corner : corner);
    case TRIANGLE_FAN: return corner == 0 ? 0 : shape + corner;
    default: return (shape + corner) % elements;
    }
}

static assay_status read_indices(primitive_reader *reader, assay_value primitive) {
    assay_geometry_data *geometry = &reader->geometry;
    uint32_t mode = TRIANGLES;
    assay_gltf_accessor given;
    ASSAY_TRY(assay_value_read(
        assay_value_member(primitive, "mode"),
        &(const assay_field){.type = ASSAY_FIELD_UINT, .maximum = TRIANGLE_FAN}, &mode));
    ASSAY_TRY(assay_gltf_attribute(reader->file, primitive, "indices",
                                   (assay_gltf_shape){1, 1, 0, true}, &given));
    geometry->kind = mode == POINTS     ? ASSAY_PRIMITIVE_POINTS
                     : mode < TRIANGLES ? ASSAY_PRIMITIVE_LINES
                                        : ASSAY_PRIMITIVE_TRIANGLES;
    const uint32_t elements = given.integers ? given.count : geometry->vertex_count;
    const uint32_t corners = assay_primitive_corners(geometry->kind),
                   shapes = shape_count(mode, elements);
    uint32_t *indices;
    ASSAY_TRY(assay_gltf_allocate(reader->file, primitive, (uint64_t)shapes * corners,
                                  sizeof *indices, &indices));
    geometry->indices = indices;
    geometry->index_count = shapes * corners;
    for (uint32_t at = 0; at < geometry->index_count; at++) {
        const uint32_t element = element_of(mode, elements, at / corners, at % corners);
        indices[at] = given.integers ? given.integers[element] : element;
    }
    return ASSAY_OK;
}

/// The index of the material that the chosen variant gives a primitive, or else its own.
static assay_status choose_material(const assay_gltf *file, assay_value primitive,
                                    assay_value *index) {
    *index = assay_value_member(primitive, "material");
    if (file->variant == ASSAY_MODEL_NONE)
        return ASSAY_OK;
    ASSAY_FOR_EACH_VALUE(
        mapping,
        assay_value_member(assay_gltf_extension(primitive, "KHR_materials_variants"), "mappings")) {
        ASSAY_FOR_EACH_VALUE(each, assay_value_member(mapping, "variants")) {
            int32_t variant;
            ASSAY_TRY(ASSAY_READ(each, INT, &variant));
            if (variant == file->variant)
                *index = assay_value_member(mapping, "material");
        }
    }
    return ASSAY_OK;
}

static assay_status read_positions(primitive_reader *reader, assay_value primitive,
                                   assay_value attributes) {
    const assay_value index = assay_value_member(attributes, "POSITION");
    assay_value accessor;
    assay_gltf_accessor positions;
    if (!assay_gltf_given(index))
        return ASSAY_OK;
    ASSAY_TRY(assay_gltf_follow(index, assay_gltf_list(reader->file, "accessors"), &accessor));
    if (!assay_gltf_given(assay_value_member(accessor, "bufferView")) &&
        !assay_gltf_given(assay_value_member(accessor, "sparse")))
        ASSAY_TRY(assay_gltf_refuse_sole_extension(primitive, "geometry"));
    ASSAY_TRY(assay_gltf_unpack(reader->file, index, (assay_gltf_shape){3, 3}, &positions));
    reader->geometry.vertex_count = positions.count;
    reader->geometry.positions = (const assay_vec3 *)positions.floats;
    return ASSAY_OK;
}

static assay_status read_vertices(primitive_reader *reader, assay_value primitive,
                                  assay_value attributes) {
    assay_geometry_data *geometry = &reader->geometry;
    const assay_vec2 *sets[ASSAY_MODEL_MAX_COORDINATE_SETS] = {0};
    ASSAY_TRY(read_floats(reader, attributes, "NORMAL", 3, &geometry->normals));
    ASSAY_TRY(read_tangents(reader, attributes));
    ASSAY_TRY(read_sets(reader, attributes, false, sets));
    geometry->texture_coordinates = sets[0];
    memcpy(geometry->more_coordinates, sets + 1, sizeof geometry->more_coordinates);
    ASSAY_TRY(read_colors(reader, attributes, 1, &geometry->linear_colors));
    ASSAY_TRY(read_targets(reader, assay_value_member(primitive, "targets")));
    return settle_colors(reader, attributes);
}

assay_status assay_gltf_primitive(assay_gltf *file, assay_value primitive, bool is_skinned,
                                  assay_model_part *part, bool *has_part) {
    const assay_value attributes = assay_value_member(primitive, "attributes");
    primitive_reader reader = {file};
    assay_value material;
    *has_part = false;
    ASSAY_TRY(assay_value_require(attributes, ASSAY_VALUE_OBJECT));
    ASSAY_TRY(read_positions(&reader, primitive, attributes));
    if (reader.geometry.vertex_count == 0)
        return ASSAY_OK;
    ASSAY_TRY(choose_material(file, primitive, &material));
    ASSAY_TRY(assay_gltf_find_material(file, material, &reader.material));
    ASSAY_TRY(read_vertices(&reader, primitive, attributes));
    if (is_skinned)
        ASSAY_TRY(read_skinning(&reader, attributes));
    ASSAY_TRY(read_indices(&reader, primitive));

    *has_part = reader.geometry.index_count > 0;
    *part =
        (assay_model_part){(uint32_t)file->geometries.count, .surface = reader.material->surface};
    return !*has_part || ASSAY_PUSH(&file->geometries, reader.geometry)
               ? ASSAY_OK
               : assay_fail_memory(file->source->error);
}

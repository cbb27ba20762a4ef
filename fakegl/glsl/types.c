// GL's names for types, and the std140 layout.
#include "glsl/types.h"

#include "base/common.h"

#include <spirv/unified1/spirv.h>

enum {
    SCALAR_SIZE = 4,
    ROW_SIZE = 16,       ///< Arrays, matrices and structures are made of whole rows.
    TOO_LARGE = 1 << 30, ///< Sizes stop here.
};

fakegl_spirv_type fakegl_spirv_basic_type(fakegl_glsl_kind kind, uint32_t columns, uint32_t rows,
                                          const fakegl_spirv_type *element) {
    static const GLenum vectors[][4] = {
        [FAKEGL_GLSL_FLOAT] = {GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4},
        [FAKEGL_GLSL_INT] = {GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4},
        [FAKEGL_GLSL_UINT] = {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3,
                              GL_UNSIGNED_INT_VEC4},
        [FAKEGL_GLSL_BOOL] = {GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4},
    };
    static const GLenum matrices[3][3] = {
        {GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
        {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
        {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4},
    };
    const GLenum name = columns > 1 ? matrices[columns - 2][rows - 2] : vectors[kind][rows - 1];
    return (fakegl_spirv_type){
        .shape = columns > 1 ? FAKEGL_SPIRV_MATRIX
                 : rows > 1  ? FAKEGL_SPIRV_VECTOR
                             : FAKEGL_SPIRV_SCALAR,
        .basic = {name, kind, (uint8_t)columns, (uint8_t)rows},
        .scalar_count = columns * rows,
        .length = columns > 1 ? columns : rows,
        .element = element,
    };
}

fakegl_spirv_type fakegl_spirv_sampler_type(fakegl_glsl_kind kind, uint32_t dimension,
                                            bool is_shadow, bool is_array) {
    enum {
        SHADOW = FAKEGL_GLSL_UINT + 1
    };
    static const GLenum names[][4] = {
        [FAKEGL_GLSL_FLOAT] = {GL_SAMPLER_2D, GL_SAMPLER_2D_ARRAY, GL_SAMPLER_3D, GL_SAMPLER_CUBE},
        [FAKEGL_GLSL_INT] = {GL_INT_SAMPLER_2D, GL_INT_SAMPLER_2D_ARRAY, GL_INT_SAMPLER_3D,
                             GL_INT_SAMPLER_CUBE},
        [FAKEGL_GLSL_UINT] = {GL_UNSIGNED_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D_ARRAY,
                              GL_UNSIGNED_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_CUBE},
        [SHADOW] = {GL_SAMPLER_2D_SHADOW, GL_SAMPLER_2D_ARRAY_SHADOW, GL_NONE,
                    GL_SAMPLER_CUBE_SHADOW},
    };
    const raster_texture_shape shape = dimension == SpvDimCube ? RASTER_TEXTURE_CUBE
                                       : dimension == SpvDim3D ? RASTER_TEXTURE_3D
                                       : is_array              ? RASTER_TEXTURE_2D_ARRAY
                                                               : RASTER_TEXTURE_2D;
    const uint8_t axis_count = dimension == SpvDim2D ? 2 : 3;
    return (fakegl_spirv_type){
        .shape = FAKEGL_SPIRV_SCALAR,
        .basic = {names[is_shadow ? SHADOW : (int)kind][shape], FAKEGL_GLSL_SAMPLER, 1, 1},
        .scalar_count = 1,
        .axis_count = axis_count,
        .coordinate_count = shape == RASTER_TEXTURE_2D ? 2 : 3,
    };
}

const fakegl_spirv_type *fakegl_spirv_part(const fakegl_spirv_type *type, uint32_t index) {
    return type->shape == FAKEGL_SPIRV_STRUCTURE ? type->members[index].type : type->element;
}

uint32_t fakegl_spirv_first_scalar(const fakegl_spirv_type *type, uint32_t index) {
    return type->shape == FAKEGL_SPIRV_STRUCTURE ? type->members[index].first_scalar
                                                 : index * type->element->scalar_count;
}

static uint64_t size_of(const fakegl_spirv_type *type, bool is_row_major) {
    switch (type->shape) {
    case FAKEGL_SPIRV_STRUCTURE: return type->size;
    case FAKEGL_SPIRV_ARRAY:
        return (uint64_t)type->length * fakegl_spirv_stride(type, is_row_major);
    case FAKEGL_SPIRV_MATRIX:
        return ROW_SIZE * (is_row_major ? type->basic.rows : type->basic.columns);
    default: return SCALAR_SIZE * type->scalar_count;
    }
}

static size_t alignment_of(const fakegl_spirv_type *type) {
    const bool is_short = type->shape <= FAKEGL_SPIRV_VECTOR && type->scalar_count <= 2;
    return is_short ? SCALAR_SIZE * type->scalar_count : ROW_SIZE;
}

uint32_t fakegl_spirv_stride(const fakegl_spirv_type *type, bool is_row_major) {
    if (type->shape == FAKEGL_SPIRV_ARRAY)
        return (uint32_t)assay_align_up(size_of(type->element, is_row_major), ROW_SIZE);
    return (type->shape == FAKEGL_SPIRV_MATRIX) == is_row_major ? SCALAR_SIZE : ROW_SIZE;
}

void fakegl_spirv_lay_out(fakegl_spirv_type *structure) {
    uint64_t end = 0;
    for (uint32_t i = 0; i < structure->length; i++) {
        fakegl_spirv_member *member = &structure->members[i];
        member->offset = (uint32_t)assay_align_up(end, alignment_of(member->type));
        end = member->offset + size_of(member->type, member->is_row_major);
        end = ASSAY_MIN(end, TOO_LARGE);
    }
    structure->size = (uint32_t)assay_align_up(end, ROW_SIZE);
}

bool fakegl_spirv_types_match(const fakegl_spirv_type *a, const fakegl_spirv_type *b) {
    if (a->shape != b->shape || a->length != b->length || a->basic.name != b->basic.name)
        return false;
    if (a->shape == FAKEGL_SPIRV_ARRAY)
        return fakegl_spirv_types_match(a->element, b->element);
    if (a->shape != FAKEGL_SPIRV_STRUCTURE)
        return true;
    for (uint32_t i = 0; i < a->length; i++)
        if (strcmp(a->members[i].name, b->members[i].name) != 0 ||
            a->members[i].is_row_major != b->members[i].is_row_major ||
            !fakegl_spirv_types_match(a->members[i].type, b->members[i].type))
            return false;
    return a->packing == b->packing && strcmp(a->name, b->name) == 0;
}

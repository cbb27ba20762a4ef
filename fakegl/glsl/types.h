// The types of a shader, and where their parts lie.
#pragma once

#include "glsl/glsl.h"

/// No type has more scalars than this; one that would is counted as having exactly as many.
enum {
    FAKEGL_SPIRV_TOO_MANY_SCALARS = 1 << 20
};

/// How a type is made of others.
typedef enum fakegl_spirv_shape {
    FAKEGL_SPIRV_VOID,
    FAKEGL_SPIRV_SCALAR, ///< Or a sampler.
    FAKEGL_SPIRV_VECTOR,
    FAKEGL_SPIRV_MATRIX,
    FAKEGL_SPIRV_ARRAY,
    FAKEGL_SPIRV_STRUCTURE,
} fakegl_spirv_shape;

typedef struct fakegl_spirv_type fakegl_spirv_type;

/// A field of a structure or a block.
typedef struct fakegl_spirv_member {
    const char *name;
    const fakegl_spirv_type *type;
    uint32_t first_scalar;
    uint32_t offset; ///< Bytes, in a block.
    bool is_row_major;
} fakegl_spirv_member;

/// How a uniform block was declared. All are laid out as std140.
typedef enum fakegl_spirv_packing {
    FAKEGL_SPIRV_STD140,
    FAKEGL_SPIRV_SHARED,
    FAKEGL_SPIRV_PACKED,
} fakegl_spirv_packing;

/// A type. Outside blocks, its scalars simply follow each other.
struct fakegl_spirv_type {
    fakegl_spirv_shape shape;
    fakegl_glsl_type basic; ///< Of a scalar, a vector or a matrix, and of an array of them.
    uint32_t scalar_count;
    uint32_t length; ///< Components, columns, elements or members.
    const fakegl_spirv_type *element;
    fakegl_spirv_member *members;
    const char *name; ///< Of a structure.
    uint32_t size;    ///< Of a structure in a block: bytes.
    fakegl_spirv_packing packing;
    uint8_t coordinate_count; ///< Of a sampler, with the layer.
    uint8_t axis_count;       ///< Of a sampler, without it.
};

/// Fills in a scalar, a vector or a matrix; `element` is its component or its column.
fakegl_spirv_type fakegl_spirv_basic_type(fakegl_glsl_kind kind, uint32_t columns, uint32_t rows,
                                          const fakegl_spirv_type *element);

/// Fills in a sampler from the operands of an OpTypeImage.
fakegl_spirv_type fakegl_spirv_sampler_type(fakegl_glsl_kind kind, uint32_t dimension,
                                            bool is_shadow, bool is_array);

/// The type of part `index` of a composite.
const fakegl_spirv_type *fakegl_spirv_part(const fakegl_spirv_type *type, uint32_t index);

/// Where part `index` starts among a composite's scalars.
uint32_t fakegl_spirv_first_scalar(const fakegl_spirv_type *type, uint32_t index);

/// The elements of an array; any other type stands for itself.
static inline const fakegl_spirv_type *fakegl_spirv_without_array(const fakegl_spirv_type *type) {
    return type->shape == FAKEGL_SPIRV_ARRAY ? type->element : type;
}

/// The length of an array, or 1.
static inline uint32_t fakegl_spirv_element_count(const fakegl_spirv_type *type) {
    return type->shape == FAKEGL_SPIRV_ARRAY ? type->length : 1;
}

/// Bytes in a block between the parts of a vector, a matrix or an array. A column of a row-major
/// matrix counts as a row-major vector.
uint32_t fakegl_spirv_stride(const fakegl_spirv_type *type, bool is_row_major);

/// Sets the offsets and the size of a structure whose members' types are laid out.
void fakegl_spirv_lay_out(fakegl_spirv_type *structure);

/// Whether two types, from different shaders, have the same shape and the same names.
bool fakegl_spirv_types_match(const fakegl_spirv_type *a, const fakegl_spirv_type *b);

// The types of a shader, and where their parts lie.
#pragma once

#include "glsl/job.h"
#include "glsl/language.h"

enum {
    /// A type with more scalars than this is counted as having exactly as many.
    GLSL_TOO_MANY_SCALARS = 1 << 20,
    /// The most scalars in a vector or a matrix.
    GLSL_MAX_BASIC_SCALARS = 16,
};

/// How a type is made of others.
typedef enum glsl_shape {
    GLSL_VOID,
    GLSL_SCALAR,
    GLSL_VECTOR,
    GLSL_MATRIX,
    GLSL_SAMPLER,
    GLSL_ARRAY,
    GLSL_STRUCTURE,
} glsl_shape;

/// What a type is, or has somewhere inside it. The first five are `1 << fakegl_glsl_kind`.
typedef enum glsl_contents {
    GLSL_FLOATS = 1 << FAKEGL_GLSL_FLOAT,
    GLSL_INTS = 1 << FAKEGL_GLSL_INT,
    GLSL_UINTS = 1 << FAKEGL_GLSL_UINT,
    GLSL_BOOLS = 1 << FAKEGL_GLSL_BOOL,
    GLSL_SAMPLERS = 1 << FAKEGL_GLSL_SAMPLER,
    GLSL_ARRAYS = GLSL_SAMPLERS << 1,
    GLSL_STRUCTURES = GLSL_SAMPLERS << 2,

    GLSL_INTEGERS = GLSL_INTS | GLSL_UINTS,
    GLSL_NUMBERS = GLSL_FLOATS | GLSL_INTEGERS,
} glsl_contents;

/// A precision qualifier. All mean 32 bits here, but declarations have to agree on them.
typedef enum glsl_precision {
    GLSL_NO_PRECISION,
    GLSL_LOWP,
    GLSL_MEDIUMP,
    GLSL_HIGHP,
} glsl_precision;

/// How the matrices in a member of a block are stored.
typedef enum glsl_order {
    GLSL_INHERITED_ORDER, ///< As in what holds the member.
    GLSL_COLUMN_MAJOR,
    GLSL_ROW_MAJOR,
} glsl_order;

/// How a uniform block was declared. All are laid out as std140.
typedef enum glsl_packing {
    GLSL_NO_PACKING,
    GLSL_SHARED,
    GLSL_PACKED,
    GLSL_STD140,
} glsl_packing;

typedef struct glsl_type glsl_type;

/// A field of a structure or a block.
typedef struct glsl_member {
    const char *name; ///< A word's text, so equal names are equal pointers within a shader.
    const glsl_type *type;
    glsl_precision precision;
    glsl_order order;
    uint32_t first_scalar;
    uint32_t offsets[2]; ///< Bytes in a block, by whether what holds it is row-major.
} glsl_member;

/// What a sampler type looks up.
typedef struct glsl_sampling {
    raster_texture_shape shape;
    fakegl_glsl_kind texel_kind;
    bool is_shadow;
} glsl_sampling;

/// A type. Outside blocks, its scalars simply follow each other.
struct glsl_type {
    const char *name; ///< As the source spells it.
    glsl_shape shape;
    fakegl_glsl_type basic; ///< Of a scalar, a vector, a matrix or a sampler, or an array of them.
    glsl_contents contents;
    uint32_t scalar_count;
    uint32_t sampler_count;   ///< Among the scalars.
    uint32_t length;          ///< Components, columns, elements or members.
    const glsl_type *element; ///< A component, a column or an element.
    glsl_gate gate;           ///< Of a built-in type.
    glsl_sampling sampling;

    // Of a structure or a block.
    const glsl_member *members;
    uint32_t sizes[2];   ///< Bytes in a block, by whether it is row-major there.
    uint32_t leaf_count; ///< Its members, with those of inner structures in their place.
    uint32_t depth;      ///< Of structures in structures.

    /// Hashes that are equal for types of two shaders that match: of all but the precisions of
    /// members, and of those.
    uint64_t signature, precisions;
};

extern const glsl_type glsl_void;

/// The scalar, vector or matrix of this size.
const glsl_type *glsl_basic_type(fakegl_glsl_kind kind, uint32_t columns, uint32_t rows);

/// The vector of this size, or for 1 the scalar.
static inline const glsl_type *glsl_vector_type(fakegl_glsl_kind kind, uint32_t size) {
    return glsl_basic_type(kind, 1, size);
}

/// Calls `visit` for each name of a built-in type, in any language.
void glsl_visit_type_names(void (*visit)(void *user, const char *name, const glsl_type *type,
                                         glsl_gate gate),
                           void *user);

/// A new array type.
const glsl_type *glsl_array_type(glsl_job *job, const glsl_type *element, uint32_t length);

/// A new structure, or with a packing the type of a block. It keeps and lays out the members.
const glsl_type *glsl_structure_type(glsl_job *job, const char *name, glsl_member *members,
                                     uint32_t count, glsl_packing packing);

/// Whether two types of one shader are the same.
static inline bool glsl_same_type(const glsl_type *a, const glsl_type *b) {
    return a == b || (a->shape == GLSL_ARRAY && b->shape == GLSL_ARRAY && a->length == b->length &&
                      a->element == b->element);
}

/// Whether a type is a scalar, a vector or a matrix of one of these kinds.
static inline bool glsl_is_made_of(const glsl_type *type, glsl_contents kinds) {
    return type->shape >= GLSL_SCALAR && type->shape <= GLSL_MATRIX && (type->contents & kinds);
}

/// Whether a type is a scalar of one of these kinds.
static inline bool glsl_is_scalar(const glsl_type *type, glsl_contents kinds) {
    return type->shape == GLSL_SCALAR && (type->contents & kinds);
}

/// The type of part `index` of a composite.
static inline const glsl_type *glsl_part(const glsl_type *type, uint32_t index) {
    return type->members ? type->members[index].type : type->element;
}

/// Where part `index` starts among a composite's scalars.
static inline uint32_t glsl_first_scalar(const glsl_type *type, uint32_t index) {
    return type->members ? type->members[index].first_scalar : index * type->element->scalar_count;
}

/// The elements of an array; any other type stands for itself.
static inline const glsl_type *glsl_without_array(const glsl_type *type) {
    return type->shape == GLSL_ARRAY ? type->element : type;
}

/// The length of an array, or 1.
static inline uint32_t glsl_element_count(const glsl_type *type) {
    return type->shape == GLSL_ARRAY ? type->length : 1;
}

/// Bytes in a block between the parts of a vector, a matrix or an array. A column of a row-major
/// matrix counts as a row-major vector; no other vector does.
uint32_t glsl_block_stride(const glsl_type *type, bool is_row_major);

/// Bytes in a block from the start of a composite to part `index`. `is_row_major` goes from that of
/// the whole to that of the part.
uint32_t glsl_block_offset(const glsl_type *type, uint32_t index, bool *is_row_major);

/// The coordinates that a sampler takes, without the layer of an array; and with it.
static inline uint32_t glsl_axis_count(glsl_sampling sampling) {
    return sampling.shape == RASTER_TEXTURE_2D || sampling.shape == RASTER_TEXTURE_2D_ARRAY ? 2 : 3;
}
static inline uint32_t glsl_coordinate_count(glsl_sampling sampling) {
    return glsl_axis_count(sampling) + (sampling.shape == RASTER_TEXTURE_2D_ARRAY);
}

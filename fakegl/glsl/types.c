// The built-in types, the making of arrays and structures, and the std140 layout.
#include "glsl/types.h"

#include "assay/random.h"

#include <xxhash.h>

enum {
    SCALAR_SIZE = 4,
    ROW_SIZE = 16,       ///< In a block, arrays, matrices and structures are made of whole rows.
    TOO_LARGE = 1 << 30, ///< Sizes stop here.
};

const glsl_type glsl_void = {.name = "void", .shape = GLSL_VOID, .gate = GLSL_ALWAYS};

#define BASIC(text, gl_name, kind, columns, rows, since)                                           \
    .name = (text), .basic = {gl_name, FAKEGL_GLSL_##kind, columns, rows},                         \
    .contents = 1 << FAKEGL_GLSL_##kind, .scalar_count = (columns) * (rows), .gate = (since),      \
    .signature = (gl_name)

#define VECTOR(prefix, gl_name, kind, size, since)                                                 \
    {                                                                                              \
        BASIC(#prefix #size, gl_name##_VEC##size, kind, 1, size, since),                           \
            .shape = GLSL_VECTOR, .length = (size), .element = &vectors[FAKEGL_GLSL_##kind][0]     \
    }

#define VECTORS(scalar, prefix, gl_name, kind, since)                                              \
    [FAKEGL_GLSL_##kind] = {                                                                       \
        {BASIC(scalar, GL_##gl_name, kind, 1, 1, since), .shape = GLSL_SCALAR},                    \
        VECTOR(prefix, GL_##gl_name, kind, 2, since),                                              \
        VECTOR(prefix, GL_##gl_name, kind, 3, since),                                              \
        VECTOR(prefix, GL_##gl_name, kind, 4, since),                                              \
    }

static const glsl_type vectors[][4] = {
    VECTORS("float", vec, FLOAT, FLOAT, GLSL_ALWAYS),
    VECTORS("int", ivec, INT, INT, GLSL_ALWAYS),
    VECTORS("uint", uvec, UNSIGNED_INT, UINT, GLSL_SINCE_300),
    VECTORS("bool", bvec, BOOL, BOOL, GLSL_ALWAYS),
};

#define MATRIX(size, columns, rows)                                                                \
    [(columns)-2][(rows)-2] = {                                                                    \
        BASIC("mat" #size, GL_FLOAT_MAT##size, FLOAT, columns, rows,                               \
              (columns) == (rows) ? GLSL_ALWAYS : GLSL_SINCE_300),                                 \
        .shape = GLSL_MATRIX,                                                                      \
        .length = (columns),                                                                       \
        .element = &vectors[FAKEGL_GLSL_FLOAT][(rows)-1],                                          \
    }

static const glsl_type matrices[3][3] = {
    MATRIX(2, 2, 2),   MATRIX(2x3, 2, 3), MATRIX(2x4, 2, 4), MATRIX(3x2, 3, 2), MATRIX(3, 3, 3),
    MATRIX(3x4, 3, 4), MATRIX(4x2, 4, 2), MATRIX(4x3, 4, 3), MATRIX(4, 4, 4),
};

#define SAMPLER(text, gl_name, texture, texels, shadow, since)                                     \
    {                                                                                              \
        BASIC(text, GL_##gl_name, SAMPLER, 1, 1, since),                                           \
            .shape = GLSL_SAMPLER, .sampler_count = 1,                                             \
            .sampling = {RASTER_TEXTURE_##texture, FAKEGL_GLSL_##texels, shadow},                  \
    }

static const glsl_type samplers[] = {
    SAMPLER("sampler2D", SAMPLER_2D, 2D, FLOAT, false, GLSL_ALWAYS),
    SAMPLER("samplerCube", SAMPLER_CUBE, CUBE, FLOAT, false, GLSL_ALWAYS),
    SAMPLER("sampler3D", SAMPLER_3D, 3D, FLOAT, false, GLSL_SINCE_300),
    SAMPLER("sampler2DArray", SAMPLER_2D_ARRAY, 2D_ARRAY, FLOAT, false, GLSL_SINCE_300),
    SAMPLER("sampler2DShadow", SAMPLER_2D_SHADOW, 2D, FLOAT, true,
            GLSL_SINCE_300 | GLSL_EXT_SHADOW_SAMPLERS),
    SAMPLER("samplerCubeShadow", SAMPLER_CUBE_SHADOW, CUBE, FLOAT, true, GLSL_SINCE_300),
    SAMPLER("sampler2DArrayShadow", SAMPLER_2D_ARRAY_SHADOW, 2D_ARRAY, FLOAT, true, GLSL_SINCE_300),
    SAMPLER("isampler2D", INT_SAMPLER_2D, 2D, INT, false, GLSL_SINCE_300),
    SAMPLER("isamplerCube", INT_SAMPLER_CUBE, CUBE, INT, false, GLSL_SINCE_300),
    SAMPLER("isampler3D", INT_SAMPLER_3D, 3D, INT, false, GLSL_SINCE_300),
    SAMPLER("isampler2DArray", INT_SAMPLER_2D_ARRAY, 2D_ARRAY, INT, false, GLSL_SINCE_300),
    SAMPLER("usampler2D", UNSIGNED_INT_SAMPLER_2D, 2D, UINT, false, GLSL_SINCE_300),
    SAMPLER("usamplerCube", UNSIGNED_INT_SAMPLER_CUBE, CUBE, UINT, false, GLSL_SINCE_300),
    SAMPLER("usampler3D", UNSIGNED_INT_SAMPLER_3D, 3D, UINT, false, GLSL_SINCE_300),
    SAMPLER("usampler2DArray", UNSIGNED_INT_SAMPLER_2D_ARRAY, 2D_ARRAY, UINT, false,
            GLSL_SINCE_300),
};

const glsl_type *glsl_basic_type(fakegl_glsl_kind kind, uint32_t columns, uint32_t rows) {
    return columns > 1 ? &matrices[columns - 2][rows - 2] : &vectors[kind][rows - 1];
}

void glsl_visit_type_names(void (*visit)(void *user, const char *name, const glsl_type *type,
                                         glsl_gate gate),
                           void *user) {
    static const char *const square_names[] = {"mat2x2", "mat3x3", "mat4x4"};
    visit(user, glsl_void.name, &glsl_void, glsl_void.gate);
    for (size_t kind = 0; kind < ASSAY_COUNT(vectors); kind++)
        for (const glsl_type *type = vectors[kind]; type < vectors[kind] + 4; type++)
            visit(user, type->name, type, type->gate);
    for (size_t i = 0; i < ASSAY_COUNT(matrices); i++) {
        for (const glsl_type *type = matrices[i]; type < matrices[i] + 3; type++)
            visit(user, type->name, type, type->gate);
        visit(user, square_names[i], &matrices[i][i], GLSL_SINCE_300);
    }
    for (size_t i = 0; i < ASSAY_COUNT(samplers); i++)
        visit(user, samplers[i].name, &samplers[i], samplers[i].gate);
}

static uint32_t saturated(uint64_t count) {
    return (uint32_t)ASSAY_MIN(count, GLSL_TOO_MANY_SCALARS);
}

static uint64_t hash_number(uint64_t hash, uint64_t number) {
    return assay_random_mix(assay_random_mix(hash) + number);
}

static uint64_t hash_name(uint64_t hash, const char *name) {
    return XXH3_64bits_withSeed(name, strlen(name), hash);
}

const glsl_type *glsl_array_type(glsl_job *job, const glsl_type *element, uint32_t length) {
    glsl_type *type = GLSL_KEEP(job, glsl_type, 1);
    *type = (glsl_type){
        .name = GLSL_FORMAT(job, "%s[%u]", element->name, length),
        .shape = GLSL_ARRAY,
        .basic = element->basic,
        .contents = element->contents | GLSL_ARRAYS,
        .scalar_count = saturated((uint64_t)element->scalar_count * length),
        .sampler_count = saturated((uint64_t)element->sampler_count * length),
        .length = length,
        .element = element,
        .signature = hash_number(element->signature, length),
        .precisions = element->precisions,
    };
    return type;
}

static uint64_t size_of(const glsl_type *type, bool is_row_major) {
    switch (type->shape) {
    case GLSL_STRUCTURE: return type->sizes[is_row_major];
    case GLSL_ARRAY: return (uint64_t)type->length * glsl_block_stride(type, is_row_major);
    case GLSL_MATRIX: return ROW_SIZE * (is_row_major ? type->basic.rows : type->basic.columns);
    default: return SCALAR_SIZE * type->scalar_count;
    }
}

static size_t alignment_of(const glsl_type *type) {
    const bool is_short = type->shape <= GLSL_VECTOR && type->scalar_count <= 2;
    return is_short ? SCALAR_SIZE * type->scalar_count : ROW_SIZE;
}

uint32_t glsl_block_stride(const glsl_type *type, bool is_row_major) {
    if (type->shape == GLSL_ARRAY)
        return (uint32_t)assay_align_up(size_of(type->element, is_row_major), ROW_SIZE);
    return (type->shape == GLSL_MATRIX) == is_row_major ? SCALAR_SIZE : ROW_SIZE;
}

/// Whether a member is row-major, given whether what holds it is. Vectors have no order.
static bool is_member_row_major(const glsl_member *member, bool inherited) {
    const glsl_shape shape = glsl_without_array(member->type)->shape;
    return (shape == GLSL_MATRIX || shape == GLSL_STRUCTURE) &&
           (member->order == GLSL_INHERITED_ORDER ? inherited : member->order == GLSL_ROW_MAJOR);
}

uint32_t glsl_block_offset(const glsl_type *type, uint32_t index, bool *is_row_major) {
    if (!type->members)
        return index * glsl_block_stride(type, *is_row_major);
    const uint32_t offset = type->members[index].offsets[*is_row_major];
    *is_row_major = is_member_row_major(&type->members[index], *is_row_major);
    return offset;
}

/// Sets the members' offsets for one order, and gives the size.
static uint32_t lay_out(glsl_member *members, uint32_t count, bool is_row_major) {
    uint64_t end = 0;
    for (glsl_member *member = members; member < members + count; member++) {
        const size_t offset = assay_align_up(end, alignment_of(member->type));
        member->offsets[is_row_major] = (uint32_t)offset;
        end = offset + size_of(member->type, is_member_row_major(member, is_row_major));
        end = ASSAY_MIN(end, TOO_LARGE);
    }
    return (uint32_t)assay_align_up(end, ROW_SIZE);
}

static void add_member(glsl_type *type, glsl_member *member) {
    const glsl_type *part = member->type, *inner = glsl_without_array(part);
    member->first_scalar = type->scalar_count;
    type->contents |= part->contents;
    type->scalar_count = saturated(type->scalar_count + part->scalar_count);
    type->sampler_count = saturated(type->sampler_count + part->sampler_count);
    type->leaf_count = saturated(type->leaf_count + ASSAY_MAX(inner->leaf_count, 1));
    type->depth = ASSAY_MAX(type->depth, inner->depth + 1);
    type->signature = hash_name(type->signature, member->name);
    type->signature = hash_number(hash_number(type->signature, part->signature), member->order);
    type->precisions =
        hash_number(hash_number(type->precisions, part->precisions), member->precision);
}

const glsl_type *glsl_structure_type(glsl_job *job, const char *name, glsl_member *members,
                                     uint32_t count, glsl_packing packing) {
    glsl_type *type = GLSL_KEEP(job, glsl_type, 1);
    *type = (glsl_type){
        .name = name,
        .shape = GLSL_STRUCTURE,
        .contents = GLSL_STRUCTURES,
        .length = count,
        .members = members,
        .sizes = {lay_out(members, count, false), lay_out(members, count, true)},
        .signature = hash_name(packing, name),
    };
    for (uint32_t i = 0; i < count; i++)
        add_member(type, &members[i]);
    return type;
}

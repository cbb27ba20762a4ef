// The GLSL ES front end: compiles shaders, links them for the rasterizer, and describes the result.
//
// A shader or a program that is refused is still made, with `is_valid` false and the reasons in its
// log; a status other than ASSAY_OK means that memory ran out. Both are immutable and counted by
// reference, so that the cache can hand one out again. A compiler and all that comes from it belong
// to one thread at a time.
#pragma once

#include "assay/error.h"
#include "profile/profile.h"
#include "raster/shader.h"

#include <GLES3/gl3.h>

enum {
    FAKEGL_GLSL_MAX_SOURCE_SIZE = 1 << 20 ///< Bytes.
};

/// What the components of a type are.
typedef enum fakegl_glsl_kind {
    FAKEGL_GLSL_FLOAT,
    FAKEGL_GLSL_INT,
    FAKEGL_GLSL_UINT,
    FAKEGL_GLSL_BOOL,
    FAKEGL_GLSL_SAMPLER,
} fakegl_glsl_kind;

/// A type that is no array and no structure.
typedef struct fakegl_glsl_type {
    GLenum name; ///< Such as GL_FLOAT_MAT2x3 or GL_SAMPLER_CUBE.
    fakegl_glsl_kind kind;
    uint8_t columns; ///< 1 for all but a matrix.
    uint8_t rows;    ///< The components of a vector, or of a column; 1 for a sampler.
} fakegl_glsl_type;

/// An active uniform, attribute, fragment output or captured varying.
typedef struct fakegl_glsl_variable {
    const char *name; ///< As glGetActive* gives it: that of a uniform array ends in "[0]".
    fakegl_glsl_type type;
    uint32_t size; ///< Elements; 1 for what is no array.
    bool is_array;
    int32_t location; ///< Of element 0, and the others follow. -1 in a block, and for a built-in.

    /// For a uniform of the default block: its first word there. Elements and columns are tightly
    /// packed, a bool is 0 or 1, and a sampler's word is free to hold its texture unit.
    /// For a captured varying: its first entry in `feedback_slots`.
    uint32_t first_word;

    // For a uniform, as glGetActiveUniformsiv gives them.
    int32_t block_index;
    int32_t offset;
    int32_t array_stride;
    int32_t matrix_stride;
    bool is_row_major;
} fakegl_glsl_variable;

/// An array of variables.
typedef struct fakegl_glsl_variables {
    const fakegl_glsl_variable *items;
    uint32_t count;
} fakegl_glsl_variables;

/// An active uniform block. Block i is the rasterizer's block i + 1; the default one is its 0.
typedef struct fakegl_glsl_block {
    const char *name;
    uint32_t data_size;
    const uint32_t *uniform_indices;
    uint32_t uniform_count;
    bool in_vertex_shader;
    bool in_fragment_shader;
} fakegl_glsl_block;

/// What a uniform location stands for.
typedef struct fakegl_glsl_location {
    uint32_t uniform; ///< An index into `uniforms`.
    uint32_t element;
} fakegl_glsl_location;

/// What one of the rasterizer's sampler slots stands for.
typedef struct fakegl_glsl_sampler {
    GLenum type;
    uint32_t word;    ///< The word of the default block that holds its texture unit.
    uint32_t uniform; ///< An index into `uniforms`.
} fakegl_glsl_sampler;

/// The outcome of a compilation.
typedef struct fakegl_glsl_shader {
    bool is_valid;
    const char *log; ///< Never NULL.
    /// The place and cause of the first thing in it that the specification forbids, or NULL.
    const char *nonportable;
} fakegl_glsl_shader;

/// The outcome of a link. Unless it is valid, all but the log is zero.
typedef struct fakegl_glsl_program {
    bool is_valid;
    const char *log; ///< Never NULL.

    const raster_shader *vertex;
    const raster_shader *fragment;
    uint64_t centroid_varyings; ///< A bit for each input slot of the fragment shader that is one.

    fakegl_glsl_variables attributes;
    fakegl_glsl_variables uniforms;
    fakegl_glsl_variables outputs; ///< gl_FragColor and gl_FragData are among them, at location 0.
    fakegl_glsl_variables feedback_varyings;

    const fakegl_glsl_block *blocks;
    uint32_t block_count;
    const fakegl_glsl_location *locations;
    uint32_t location_count;
    const fakegl_glsl_sampler *samplers;
    uint32_t sampler_count;

    /// The vertex shader's output slot for each captured scalar, in the order of capture.
    const uint32_t *feedback_slots;
    uint32_t feedback_slot_count;

    uint32_t default_block_words; ///< They start as zero.
    int32_t depth_range_word;     ///< Where gl_DepthRange wants near, far and far - near; or -1.
} fakegl_glsl_program;

/// A call of glBindAttribLocation.
typedef struct fakegl_glsl_binding {
    const char *name;
    uint32_t location;
} fakegl_glsl_binding;

/// What to link.
typedef struct fakegl_glsl_link_desc {
    const fakegl_glsl_shader *vertex;    ///< One that is NULL or not valid fails the link.
    const fakegl_glsl_shader *fragment;  ///< Likewise.
    const fakegl_glsl_binding *bindings; ///< For one name, the last counts.
    uint32_t binding_count;
    const char *const *feedback_names;
    uint32_t feedback_count;
    bool feedback_is_separate;
} fakegl_glsl_link_desc;

/// The cache of recent shaders and programs. What it gave out may outlive it.
typedef struct fakegl_glsl_compiler fakegl_glsl_compiler;

/// Makes a compiler. It is cheap: the work starts with the first shader.
assay_status fakegl_glsl_compiler_create(fakegl_glsl_compiler **compiler);

/// Frees a compiler. Takes NULL.
void fakegl_glsl_compiler_destroy(fakegl_glsl_compiler *compiler);

/// Compiles `source`, which ends at a zero byte, with the versions, extensions and limits of
/// `offer`. The caller gets one reference.
assay_status fakegl_glsl_compile(fakegl_glsl_compiler *compiler, const fakegl_offer *offer,
                                 raster_stage stage, const char *source,
                                 const fakegl_glsl_shader **shader);

/// Drops a reference. Takes NULL.
void fakegl_glsl_shader_release(const fakegl_glsl_shader *shader);

/// Links, under the limits of the vertex shader. The caller gets one reference; the program needs
/// nothing of `desc` afterwards.
assay_status fakegl_glsl_link(fakegl_glsl_compiler *compiler, const fakegl_glsl_link_desc *desc,
                              const fakegl_glsl_program **program);

/// Drops a reference. Takes NULL.
void fakegl_glsl_program_release(const fakegl_glsl_program *program);

/// The location of "name" or "name[3]" among the variables, or -1: glGetUniformLocation,
/// glGetAttribLocation and glGetFragDataLocation.
int32_t fakegl_glsl_find_location(fakegl_glsl_variables variables, const char *name);

/// The index of a uniform, with or without its "[0]", or GL_INVALID_INDEX: glGetUniformIndices.
uint32_t fakegl_glsl_find_uniform(const fakegl_glsl_program *program, const char *name);

/// The index of a block, or GL_INVALID_INDEX: glGetUniformBlockIndex.
uint32_t fakegl_glsl_find_block(const fakegl_glsl_program *program, const char *name);

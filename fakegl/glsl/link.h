// The inside of shaders and programs, and the stages of a link.
#pragma once

#include "base/text.h"
#include "glsl/spirv.h"

/// What the cache knows a shader or a program by: a 128-bit hash of all that went into it.
typedef struct fakegl_glsl_key {
    uint64_t words[2];
} fakegl_glsl_key;

/// All of a fakegl_glsl_shader, which comes first so that each can be had from the other.
typedef struct fakegl_glsl_unit {
    fakegl_glsl_shader shader;
    uint32_t references;
    fakegl_glsl_key key;
    assay_arena arena;
    raster_stage stage;
    fakegl_glsl_options options;
    fakegl_glsl_translation translation;
    fakegl_spirv_module module;
} fakegl_glsl_unit;

/// All of a fakegl_glsl_program, likewise.
typedef struct fakegl_glsl_linked {
    fakegl_glsl_program program;
    uint32_t references;
    fakegl_glsl_key key;
    assay_arena arena;
    raster_shader *shaders[2]; ///< By raster_stage.
} fakegl_glsl_linked;

/// The place of a global that has none, since nothing outside the shader sees it.
#define FAKEGL_GLSL_NO_PLACE UINT32_MAX

/// One shader of a link.
typedef struct fakegl_glsl_stage {
    const fakegl_glsl_unit *unit;
    const fakegl_spirv_module *module;
    /// By id, for each global: its first input slot, output slot, default-block word, or block.
    uint32_t *places;
} fakegl_glsl_stage;

/// A link under way.
typedef struct fakegl_glsl_linker {
    const fakegl_glsl_link_desc *desc;
    const fakegl_glsl_options *options;
    fakegl_glsl_program *program;
    assay_arena *arena;          ///< The program's.
    assay_arena scratch;         ///< Freed when the link ends.
    fakegl_glsl_stage stages[2]; ///< By raster_stage.
    uint32_t varying_count;      ///< Output slots given out so far.
    assay_text log;
    bool is_out_of_memory;
} fakegl_glsl_linker;

/// Links into `linked`, which is zero. Fails only for want of memory.
assay_status fakegl_glsl_link_units(const fakegl_glsl_link_desc *desc, fakegl_glsl_linked *linked);

/// Adds a line to the log, and returns false.
bool fakegl_glsl_refuse(fakegl_glsl_linker *linker, const char *format, ...) ASSAY_PRINTF(2, 3);

/// Returns whether an allocation succeeded, and remembers if it did not.
bool fakegl_glsl_allocated(fakegl_glsl_linker *linker, bool succeeded);

/// The id of a stage's global with this storage and name (for a block, its type's name), or 0.
uint32_t fakegl_glsl_find_global(const fakegl_glsl_stage *stage, SpvStorageClass storage,
                                 const char *name);

/// A variable of this type that is in no block and has no location.
fakegl_glsl_variable fakegl_glsl_describe(const char *name, const fakegl_spirv_type *type);

/// Splits "name[3]" into the length of "name" and 3. Without a subscript, `element` is -1.
size_t fakegl_glsl_split_subscript(const char *name, int64_t *element);

/// The stages of a link, in order. Each returns false after it has said why.
bool fakegl_glsl_link_attributes(fakegl_glsl_linker *linker);
bool fakegl_glsl_link_varyings(fakegl_glsl_linker *linker);
bool fakegl_glsl_link_feedback(fakegl_glsl_linker *linker);
bool fakegl_glsl_link_outputs(fakegl_glsl_linker *linker);
bool fakegl_glsl_link_uniforms(fakegl_glsl_linker *linker);

/// Turns one stage into IR. Of a vertex shader's varyings, only `wanted_outputs` are kept.
bool fakegl_glsl_lower(fakegl_glsl_linker *linker, raster_stage stage,
                       const bool wanted_outputs[RASTER_OUTPUT_POSITION_X], raster_shader **shader);

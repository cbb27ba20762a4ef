// The link: matches two shaders, gives their globals places, and describes the program to GL.
#pragma once

#include "glsl/unit.h"
#include "raster/builder.h"

enum {
    GLSL_SLOTS_PER_LOCATION = 4
};

/// All of a fakegl_glsl_program, which comes first so that each can be had from the other.
typedef struct glsl_linked {
    fakegl_glsl_program program;
    uint32_t references;
    glsl_key key;
    assay_arena arena;
    raster_shader *shaders[GLSL_STAGE_COUNT];
} glsl_linked;

/// One shader of a link.
typedef struct glsl_stage {
    const glsl_unit *unit;
    /// By the index of a global: its first input slot, output slot or word of the default block, or
    /// its block. GLSL_NO_SLOT if nothing outside the shader sees it.
    uint32_t *places;
} glsl_stage;

/// A link under way.
typedef struct glsl_linker {
    glsl_job job;
    const fakegl_glsl_link_desc *desc;
    const fakegl_limits *limits;
    const glsl_language *language; ///< That of the vertex shader.
    glsl_linked *linked;
    fakegl_glsl_program program;
    glsl_stage stages[GLSL_STAGE_COUNT];
    uint32_t varying_count;  ///< Output slots given out so far.
    raster_builder *builder; ///< Of the stage being lowered. It is freed however the link ends.
} glsl_linker;

/// Visits the globals of a stage that have this storage, in the order that decides locations.
#define GLSL_FOR_EACH_GLOBAL(global, stage, wanted)                                                \
    for (const glsl_variable *const *global##_at = (stage)->unit->globals, *(global);              \
         global##_at < (stage)->unit->globals + (stage)->unit->global_count; global##_at++)        \
        if (((global) = *global##_at)->storage == (wanted))

/// Links into `linked`, which is zero. Fails only for want of memory.
assay_status glsl_link(const fakegl_glsl_link_desc *desc, glsl_linked *linked);

/// The global of a stage with this storage and name (for a block, its type's name), or NULL.
const glsl_variable *glsl_find_in_stage(const glsl_stage *stage, glsl_storage storage,
                                        const char *name);

/// A variable of this type that is in no block and has no location. The name is copied.
fakegl_glsl_variable glsl_describe(glsl_linker *linker, const char *name, const glsl_type *type);

/// Splits "name[3]" into the length of "name" and 3. Without a subscript, `element` is -1.
size_t glsl_split_subscript(const char *name, int64_t *element);

/// The steps of a link, in order.
void glsl_link_attributes(glsl_linker *linker);
void glsl_link_varyings(glsl_linker *linker);
void glsl_link_feedback(glsl_linker *linker);
void glsl_link_outputs(glsl_linker *linker);
void glsl_link_uniforms(glsl_linker *linker);

/// Turns one stage into IR. Of a vertex shader's varyings, only `wanted_outputs` are kept.
raster_shader *glsl_lower(glsl_linker *linker, raster_stage stage,
                          const bool wanted_outputs[RASTER_OUTPUT_POSITION_X]);

// From GLSL ES to SPIR-V. All that we assume about glslang is behind this header.
#pragma once

#include "base/memory.h"
#include "glsl/glsl.h"

/// What SPIR-V leaves out about a global: one letter for each part of its type that is no array
/// and no structure, in order: 'h', 'm' or 'l' for its precision, or 'b' for a bool.
typedef struct fakegl_glsl_signature {
    const char *name; ///< For a block without an instance name, that of its last member.
    const char *letters;
    const char *orders; ///< Of a block: 'r' or 'c' for each member, matrix or not, by its layout.
    const struct fakegl_glsl_signature *next;
} fakegl_glsl_signature;

/// The outcome of a translation.
typedef struct fakegl_glsl_translation {
    const char *log;
    uint32_t *words; ///< NULL if the shader is refused.
    size_t word_count;
    /// Why the shader, valid in itself, cannot be part of a program (it lacks `main`, say); or
    /// NULL.
    const char *link_log;
    const fakegl_glsl_signature *signatures;
    uint32_t version;
    bool enables_draw_buffers; ///< GL_EXT_draw_buffers
    bool is_all_invariant;     ///< #pragma STDGL invariant(all)
} fakegl_glsl_translation;

/// Translates one shader, into `arena`. Fails only for want of memory.
assay_status fakegl_glsl_translate(assay_arena *arena, const fakegl_glsl_options *options,
                                   raster_stage stage, const char *source,
                                   fakegl_glsl_translation *translation);

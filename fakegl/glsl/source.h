// What is done to the text of a shader so that glslang reads it as this driver should.
#pragma once

#include "base/text.h"
#include "glsl/tokens.h"
#include "raster/ir.h"

/// A shader as glslang is to see it. The caller frees the text.
typedef struct fakegl_glsl_source {
    assay_text text;
    const char *refusal; ///< The log, if the shader is refused already; or NULL.
    uint32_t version;
    bool enables_draw_buffers;
} fakegl_glsl_source;

/// Checks the size and the version, and disguises the names that glslang knows and we do not:
/// extensions that we lack, and keywords of later languages.
fakegl_glsl_source fakegl_glsl_adapt_source(const char *source, uint32_t highest_version);

/// Takes the disguise off the names in a log or a symbol.
void fakegl_glsl_restore_names(char *text);

/// A shader whose macros are expanded, as glslang is to parse it. The caller frees the text.
typedef struct fakegl_glsl_revision {
    assay_text text;           ///< Empty if nothing needs to change.
    const char *refusal;       ///< The log, if the shader is refused; or NULL.
    bool has_computed_globals; ///< A global's initializer is one that glslang cannot fold.
    bool is_all_invariant;     ///< #pragma STDGL invariant(all), which glslang garbles.
} fakegl_glsl_revision;

/// Checks the rules that glslang does not, and works around what it gets wrong.
fakegl_glsl_revision fakegl_glsl_revise(const char *expanded, raster_stage stage, uint32_t version);

/// The log for a shader that breaks a rule on declarations which glslang lacks, or NULL. Sets
/// `failed` for want of memory.
const char *fakegl_glsl_check_declarations(const char *expanded, raster_stage stage, bool *failed);

/// Restates what GLSL ES 1.00 allows and glslang refuses. Empty if there is nothing of the kind.
assay_text fakegl_glsl_restate_100(const char *expanded);

/// Whether expanding the macros of a shader could give more text than we are ready to hold.
/// False too if there is no memory to find out, which sets `failed`.
bool fakegl_glsl_macros_may_explode(const char *source, bool *failed);

/// The log for a shader that is too large or too deep, or NULL. Sets `failed` for want of memory.
const char *fakegl_glsl_check_size(const char *expanded, bool *failed);

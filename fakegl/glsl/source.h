// What is done to the text of a shader so that glslang reads it as this driver should.
#pragma once

#include "base/text.h"

/// A word, a number, or any other single character. At the end of the text it is empty.
typedef struct fakegl_glsl_token {
    const char *start, *end;
} fakegl_glsl_token;

/// The first token from `text` on, past white space and comments.
fakegl_glsl_token fakegl_glsl_next_token(const char *text);

/// Whether a token is among `words`, which single spaces separate.
bool fakegl_glsl_token_is_one_of(fakegl_glsl_token token, const char *words);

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

/// Looks at a shader after its macros are expanded. Gives the log if it is refused, or NULL.
const char *fakegl_glsl_check_expanded(const char *text);

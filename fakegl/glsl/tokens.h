// The tokens of a shader's text, as far as the passes around glslang need to tell them apart.
#pragma once

#include "base/common.h"

/// A word, a number, or any other single character. At the end of the text it is empty.
typedef struct fakegl_glsl_token {
    const char *start, *end;
} fakegl_glsl_token;

/// The first token from `text` on, past white space and comments.
fakegl_glsl_token fakegl_glsl_next_token(const char *text);

/// The same, past directives too. For text whose macros are expanded.
fakegl_glsl_token fakegl_glsl_next_code_token(const char *text);

/// Whether a token is among `words`, which single spaces separate.
bool fakegl_glsl_token_is_one_of(fakegl_glsl_token token, const char *words);

/// Whether a token is an identifier or a keyword.
bool fakegl_glsl_token_is_name(fakegl_glsl_token token);

/// The bytes of a token.
static inline size_t fakegl_glsl_token_size(fakegl_glsl_token token) {
    return (size_t)(token.end - token.start);
}

/// The end of the line that `text` lies within, past any that a backslash continues.
const char *fakegl_glsl_line_end(const char *text);

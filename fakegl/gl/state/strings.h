// The strings that describe a context, and the copying of strings out to the program.
#pragma once

#include "gl/context.h"

/// Copies as much of `text` as fits in `capacity` bytes with a terminator, and gives the length
/// copied unless `length` is NULL. False after GL_INVALID_VALUE, for a negative capacity.
bool fakegl_give_string(fakegl_context *context, const char *text, GLsizei capacity,
                        GLsizei *length, GLchar *out);

/// The size of `text` with its terminator, or 0 if it is NULL or empty.
GLint fakegl_string_size(const char *text);

// One piece of state on its way to a glGet*, which converts it to the type asked for.
#pragma once

#include "registry/api.h"

/// Decides how a value converts (OpenGL ES 3.0, section 6.1.2).
typedef enum fakegl_value_type {
    FAKEGL_VALUE_INTEGER, ///< Booleans and enumerants too.
    FAKEGL_VALUE_FLOAT,
    FAKEGL_VALUE_NORMALIZED, ///< A float of which 1 converts to the largest integer.
} fakegl_value_type;

/// The longest value is the list of compressed formats.
enum {
    FAKEGL_VALUE_CAPACITY = 16
};

/// Up to FAKEGL_VALUE_CAPACITY numbers of one type.
typedef struct fakegl_value {
    fakegl_value_type type;
    int count;
    union {
        GLint64 integers[FAKEGL_VALUE_CAPACITY];
        GLfloat floats[FAKEGL_VALUE_CAPACITY];
    };
} fakegl_value;

/// A value of one integer.
static inline fakegl_value fakegl_integer_value(GLint64 integer) {
    return (fakegl_value){.type = FAKEGL_VALUE_INTEGER, .count = 1, .integers = {integer}};
}

/// A value of one float.
static inline fakegl_value fakegl_float_value(GLfloat number) {
    return (fakegl_value){.type = FAKEGL_VALUE_FLOAT, .count = 1, .floats = {number}};
}

/// Writes the value as booleans.
void fakegl_value_to_booleans(const fakegl_value *value, GLboolean *out);

/// Writes the value as integers, rounded and clamped.
void fakegl_value_to_integers(const fakegl_value *value, GLint *out);

/// Writes the value as 64-bit integers, rounded and clamped.
void fakegl_value_to_integers64(const fakegl_value *value, GLint64 *out);

/// Writes the value as floats.
void fakegl_value_to_floats(const fakegl_value *value, GLfloat *out);

// The conversions of state to the type that a glGet* asks for.
#include "gl/state/value.h"

#include "base/common.h"

#include <math.h>

/// The nearest integer within [-limit - 1, limit]. NaN gives 0.
static GLint64 round_within(double number, GLint64 limit) {
    if (isnan(number))
        return 0;
    if (number >= (double)limit)
        return limit;
    return number <= (double)(-limit - 1) ? -limit - 1 : llround(number);
}

static GLint64 integer_at(const fakegl_value *value, int index, GLint64 limit) {
    switch (value->type) {
    case FAKEGL_VALUE_INTEGER: return ASSAY_CLAMP(value->integers[index], -limit - 1, limit);
    case FAKEGL_VALUE_FLOAT: return round_within(value->floats[index], limit);
    default: return round_within((double)value->floats[index] * INT32_MAX, INT32_MAX);
    }
}

void fakegl_value_to_booleans(const fakegl_value *value, GLboolean *out) {
    for (int i = 0; i < value->count; i++)
        out[i] =
            value->type == FAKEGL_VALUE_INTEGER ? value->integers[i] != 0 : value->floats[i] != 0;
}

void fakegl_value_to_integers(const fakegl_value *value, GLint *out) {
    for (int i = 0; i < value->count; i++)
        out[i] = (GLint)integer_at(value, i, INT32_MAX);
}

void fakegl_value_to_integers64(const fakegl_value *value, GLint64 *out) {
    for (int i = 0; i < value->count; i++)
        out[i] = integer_at(value, i, INT64_MAX);
}

void fakegl_value_to_floats(const fakegl_value *value, GLfloat *out) {
    for (int i = 0; i < value->count; i++)
        out[i] =
            value->type == FAKEGL_VALUE_INTEGER ? (GLfloat)value->integers[i] : value->floats[i];
}

// Calls as text.
#include "registry/format.h"

#include <GLES3/gl3.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

enum {
    MAX_SHOWN_ELEMENTS = 16,
    FLOAT_DIGITS = 9
};

static const fakegl_named_enum clear_bits[] = {
    {GL_COLOR_BUFFER_BIT, "GL_COLOR_BUFFER_BIT"},
    {GL_DEPTH_BUFFER_BIT, "GL_DEPTH_BUFFER_BIT"},
    {GL_STENCIL_BUFFER_BIT, "GL_STENCIL_BUFFER_BIT"},
    {0},
};
static const fakegl_named_enum map_bits[] = {
    {GL_MAP_READ_BIT, "GL_MAP_READ_BIT"},
    {GL_MAP_WRITE_BIT, "GL_MAP_WRITE_BIT"},
    {GL_MAP_INVALIDATE_RANGE_BIT, "GL_MAP_INVALIDATE_RANGE_BIT"},
    {GL_MAP_INVALIDATE_BUFFER_BIT, "GL_MAP_INVALIDATE_BUFFER_BIT"},
    {GL_MAP_FLUSH_EXPLICIT_BIT, "GL_MAP_FLUSH_EXPLICIT_BIT"},
    {GL_MAP_UNSYNCHRONIZED_BIT, "GL_MAP_UNSYNCHRONIZED_BIT"},
    {0},
};
static const fakegl_named_enum sync_bits[] = {
    {GL_SYNC_FLUSH_COMMANDS_BIT, "GL_SYNC_FLUSH_COMMANDS_BIT"},
    {0},
};
static const char *const primitives[] = {
    "GL_POINTS",    "GL_LINES",          "GL_LINE_LOOP",    "GL_LINE_STRIP",
    "GL_TRIANGLES", "GL_TRIANGLE_STRIP", "GL_TRIANGLE_FAN",
};

void fakegl_format_enum(assay_text *text, uint32_t value) {
    const char *name = value == GL_NONE ? "GL_NONE" : fakegl_enum_name(value);
    if (name)
        assay_text_add(text, name);
    else
        assay_text_format(text, "0x%04" PRIX32, value);
}

void fakegl_format_digest(assay_text *text, const void *bytes, uint64_t size) {
    assay_text_format(text, "<%" PRIu64 " bytes, %016" PRIx64 ">", size, XXH3_64bits(bytes, size));
}

static void format_bits(assay_text *text, const fakegl_parameter *parameter, uint32_t bits) {
    const fakegl_named_enum *known = strcmp(parameter->name, "mask") == 0     ? clear_bits
                                     : strcmp(parameter->name, "access") == 0 ? map_bits
                                                                              : sync_bits;
    const char *separator = "";
    for (; known->name; known++) {
        if (bits & known->value) {
            assay_text_format(text, "%s%s", separator, known->name);
            bits &= ~known->value;
            separator = " | ";
        }
    }
    if (bits || !*separator)
        assay_text_format(text, "%s%#" PRIx32, separator, bits);
}

/// The fewest digits, from printf's usual six, that give the same float back.
static void format_float(assay_text *text, float value) {
    char digits[32];
    for (int precision = 6; precision <= FLOAT_DIGITS; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, (double)value);
        if (strtof(digits, NULL) == value)
            break;
    }
    assay_text_add(text, digits);
}

static void format_value(assay_text *text, const fakegl_parameter *parameter,
                         fakegl_argument value) {
    const fakegl_scalar scalar = parameter->scalar;
    const uint64_t number = (uint64_t)value.integer;
    const bool is_enum =
        scalar == FAKEGL_SCALAR_ENUM || scalar == FAKEGL_SCALAR_PRIMITIVE ||
        scalar == FAKEGL_SCALAR_FACTOR ||
        (scalar == FAKEGL_SCALAR_INT_OR_ENUM && fakegl_enum_name((uint32_t)number));
    if (scalar == FAKEGL_SCALAR_FLOAT)
        format_float(text, value.real);
    else if (scalar == FAKEGL_SCALAR_BITFIELD)
        format_bits(text, parameter, (uint32_t)number);
    else if (scalar == FAKEGL_SCALAR_BOOLEAN && number <= 1)
        assay_text_add(text, number ? "GL_TRUE" : "GL_FALSE");
    else if (scalar == FAKEGL_SCALAR_FACTOR && number <= 1)
        assay_text_add(text, number ? "GL_ONE" : "GL_ZERO");
    else if (scalar == FAKEGL_SCALAR_PRIMITIVE && number < ASSAY_COUNT(primitives))
        assay_text_add(text, primitives[number]);
    else if (is_enum)
        fakegl_format_enum(text, (uint32_t)number);
    else
        assay_text_format(text, "%" PRId64, value.integer);
}

static void format_array(assay_text *text, const fakegl_parameter *parameter,
                         const fakegl_pointee *array) {
    const uint64_t count = array->size / sizeof(uint32_t);
    assay_text_add(text, "[");
    for (uint64_t i = 0; i < ASSAY_MIN(count, MAX_SHOWN_ELEMENTS); i++) {
        uint32_t bits;
        memcpy(&bits, (const uint8_t *)array->bytes + i * sizeof bits, sizeof bits);
        fakegl_argument value = {.integer = bits};
        if (parameter->scalar == FAKEGL_SCALAR_FLOAT)
            value.real = assay_float_from_bits(bits);
        else if (parameter->scalar == FAKEGL_SCALAR_INT)
            value.integer = (int32_t)bits;
        assay_text_add(text, i ? ", " : "");
        format_value(text, parameter, value);
    }
    if (count > MAX_SHOWN_ELEMENTS) {
        assay_text_add(text, ", ... ");
        fakegl_format_digest(text, array->bytes, array->size);
    }
    assay_text_add(text, "]");
}

/// A C string literal, on one line.
static void format_string(assay_text *text, const char *string, size_t length) {
    assay_text_add(text, "\"");
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)string[i];
        if (byte == '\n')
            assay_text_add(text, "\\n");
        else if (byte == '"' || byte == '\\')
            assay_text_format(text, "\\%c", byte);
        else if (byte < ' ' || byte == '\x7f')
            assay_text_format(text, "\\%03o", byte);
        else
            assay_text_append(text, string + i, 1);
    }
    assay_text_add(text, "\"");
}

static void format_strings(assay_text *text, const char *strings, size_t size) {
    assay_text_add(text, "[");
    for (size_t at = 0; at < size;) {
        const size_t length = strnlen(strings + at, size - at);
        assay_text_add(text, at ? ", " : "");
        format_string(text, strings + at, length);
        at += length + 1;
    }
    assay_text_add(text, "]");
}

static void format_pointee(assay_text *text, const fakegl_parameter *parameter,
                           const fakegl_pointee *pointee) {
    if (pointee->form == FAKEGL_POINTER_NULL)
        assay_text_add(text, "NULL");
    else if (pointee->form == FAKEGL_POINTER_OPAQUE)
        assay_text_format(text, "&%s", parameter->name);
    else if (pointee->form == FAKEGL_POINTER_OFFSET)
        assay_text_format(text, "+%" PRIu64, pointee->size);
    else if (parameter->shape == FAKEGL_SHAPE_STRING)
        format_string(text, pointee->bytes, pointee->size);
    else if (parameter->shape == FAKEGL_SHAPE_STRINGS)
        format_strings(text, pointee->bytes, pointee->size);
    else if (parameter->scalar == FAKEGL_SCALAR_BYTE)
        fakegl_format_digest(text, pointee->bytes, pointee->size);
    else
        format_array(text, parameter, pointee);
}

void fakegl_format_call(assay_text *text, const fakegl_past_call *call) {
    const fakegl_function *function = &fakegl_functions[call->id];
    assay_text_format(text, "%s(", function->name);
    for (size_t i = 0; i < function->parameter_count; i++) {
        const fakegl_parameter *parameter = &function->parameters[i];
        assay_text_add(text, i ? ", " : "");
        if (parameter->shape == FAKEGL_SHAPE_VALUE)
            format_value(text, parameter, call->arguments[i]);
        else
            format_pointee(text, parameter, &call->pointees[i]);
    }
    assay_text_add(text, ")");
    if (call->error != GL_NO_ERROR) {
        assay_text_add(text, " raised ");
        fakegl_format_enum(text, call->error);
    } else if (call->id == FAKEGL_CALL_GET_ERROR && call->result.integer == GL_NO_ERROR) {
        assay_text_add(text, " = GL_NO_ERROR");
    } else if (function->result.scalar != FAKEGL_SCALAR_NONE &&
               function->result.shape == FAKEGL_SHAPE_VALUE) {
        assay_text_add(text, " = ");
        format_value(text, &function->result, call->result);
    }
}

// Looking things up in the call table.
#include "registry/table.h"

#include "base/common.h"
#include "registry/api.h"
#include "registry/features.h"

#include <stdlib.h>

static int compare_to_function(const void *name, const void *row) {
    return strcmp(name, ((const fakegl_function *)row)->name);
}

static int compare_to_enum(const void *key, const void *row) {
    const uint32_t wanted = *(const uint32_t *)key, value = ((const fakegl_named_enum *)row)->value;
    return (wanted > value) - (wanted < value);
}

fakegl_call_id fakegl_find_function(const char *name) {
    const fakegl_function *row =
        bsearch(name, fakegl_functions, FAKEGL_CALL_COUNT, sizeof *row, compare_to_function);
    return row ? (fakegl_call_id)(row - fakegl_functions) : FAKEGL_CALL_COUNT;
}

fakegl_feature fakegl_feature_with_call(fakegl_call_id id) {
    for (fakegl_feature feature = 0; feature < FAKEGL_FEATURE_COUNT; feature++) {
        const fakegl_parts *parts = &fakegl_features[feature].parts;
        for (size_t i = 0; i < parts->call_count; i++)
            if (parts->calls[i] == id)
                return feature;
    }
    return FAKEGL_NO_FEATURE;
}

const char *fakegl_enum_name(uint32_t value) {
    const fakegl_named_enum *row =
        bsearch(&value, fakegl_enums, fakegl_enum_count, sizeof *row, compare_to_enum);
    return row ? row->name : NULL;
}

fakegl_draw_size fakegl_size_of_draw(fakegl_call_id id, const fakegl_argument *arguments) {
    const uint32_t second = (uint32_t)arguments[1].integer, third = (uint32_t)arguments[2].integer;
    switch (id) {
    case FAKEGL_CALL_DRAW_ARRAYS: return (fakegl_draw_size){second, third, 1};
    case FAKEGL_CALL_DRAW_ARRAYS_INSTANCED:
        return (fakegl_draw_size){second, third, (uint32_t)arguments[3].integer};
    case FAKEGL_CALL_DRAW_ELEMENTS_INSTANCED:
        return (fakegl_draw_size){0, second, (uint32_t)arguments[4].integer};
    case FAKEGL_CALL_DRAW_RANGE_ELEMENTS:
        return (fakegl_draw_size){0, (uint32_t)arguments[3].integer, 1};
    default: return (fakegl_draw_size){0, second, 1};
    }
}

size_t fakegl_scalar_size(fakegl_scalar scalar) {
    switch (scalar) {
    case FAKEGL_SCALAR_BYTE:
    case FAKEGL_SCALAR_BOOLEAN: return 1;
    case FAKEGL_SCALAR_INT64: return sizeof(GLint64);
    default: return sizeof(GLint);
    }
}

size_t fakegl_array_size(const fakegl_function *function, const fakegl_argument *arguments,
                         size_t position) {
    const fakegl_parameter *parameter = &function->parameters[position];
    const bool is_counted = parameter->counter >= 0;
    const int64_t count = is_counted ? arguments[parameter->counter].integer : 1;
    if (parameter->shape == FAKEGL_SHAPE_STRING && (!is_counted || count < 0))
        return strlen(arguments[position].pointer);
    if (parameter->shape == FAKEGL_SHAPE_CLEAR_VALUE && arguments[0].integer != GL_COLOR)
        return sizeof(GLint);
    return (size_t)ASSAY_MAX(count, 0) * parameter->factor * fakegl_scalar_size(parameter->scalar);
}

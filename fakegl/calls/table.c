// Looking things up in the call table.
#include "calls/table.h"

#include "base/common.h"
#include "calls/entry.h"
#include "egl_functions.h"

#include <stdlib.h>

static int compare_to_proc(const void *name, const void *row) {
    return strcmp(name, ((const fakegl_named_proc *)row)->name);
}

static int compare_to_function(const void *name, const void *row) {
    return strcmp(name, ((const fakegl_function *)row)->name);
}

static int compare_to_enum(const void *key, const void *row) {
    const uint32_t wanted = *(const uint32_t *)key, value = ((const fakegl_named_enum *)row)->value;
    return (wanted > value) - (wanted < value);
}

/// Stands in for a function of desktop GL, GLX or a later ES.
static void *refuse(const char *name) {
    fakegl_record_refusal(name);
    if (strncmp(name, "glX", strlen("glX")) == 0) // Loaders probe for GLX, and that breaks no rule.
        return NULL;
    const fakegl_argument none = {0};
    fakegl_entry entry;
    // It is recorded as a failed glFlush, the call that does least.
    if (fakegl_enter(&entry, FAKEGL_CALL_FLUSH, &none, NULL))
        fakegl_record_error(entry.context, GL_INVALID_OPERATION, "%s is not in OpenGL ES 3.0",
                            name);
    fakegl_leave(&entry);
    return NULL;
}

fakegl_proc fakegl_get_proc_address(const char *name) {
    if (!name)
        return NULL;
    if (strcmp(name, "fakegl_refuse") == 0) // For the drop-in libraries, and no promise to others.
        return (fakegl_proc)refuse;
    const fakegl_named_proc *row =
        bsearch(name, fakegl_procs, fakegl_proc_count, sizeof *row, compare_to_proc);
    return row ? row->proc : NULL;
}

__eglMustCastToProperFunctionPointerType fakegl_egl_get_proc_address(const char *procname) {
    return fakegl_get_proc_address(procname);
}

fakegl_call_id fakegl_find_function(const char *name) {
    const fakegl_function *row =
        bsearch(name, fakegl_functions, FAKEGL_CALL_COUNT, sizeof *row, compare_to_function);
    return row ? (fakegl_call_id)(row - fakegl_functions) : FAKEGL_CALL_COUNT;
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

// Finds the variables and blocks of a linked program by the names that GL calls give.
#include "glsl/link/linker.h"

#include <stdlib.h>

size_t glsl_split_subscript(const char *name, int64_t *element) {
    enum {
        MAX_DIGITS = 9
    };
    const char *bracket = strrchr(name, '[');
    const size_t digits = bracket ? strspn(bracket + 1, "0123456789") : 0;
    *element = -1;
    if (digits == 0 || digits > MAX_DIGITS || strcmp(bracket + 1 + digits, "]") != 0 ||
        (digits > 1 && bracket[1] == '0'))
        return strlen(name);
    *element = strtol(bracket + 1, NULL, 10);
    return (size_t)(bracket - name);
}

/// The index of the variable that `name` is, or is an element of; or GL_INVALID_INDEX.
static uint32_t find_variable(fakegl_glsl_variables variables, const char *name, int64_t *element) {
    const size_t length = glsl_split_subscript(name, element);
    for (uint32_t i = 0; i < variables.count; i++) {
        const fakegl_glsl_variable *variable = &variables.items[i];
        if (strncmp(variable->name, name, length) != 0)
            continue;
        const char *rest = variable->name + length;
        if ((!*rest || !strcmp(rest, "[0]")) && (variable->is_array || *element < 0))
            return *element < variable->size ? i : GL_INVALID_INDEX;
    }
    return GL_INVALID_INDEX;
}

int32_t fakegl_glsl_find_location(fakegl_glsl_variables variables, const char *name) {
    int64_t element;
    const uint32_t index = find_variable(variables, name, &element);
    if (index == GL_INVALID_INDEX || variables.items[index].location < 0 ||
        !strncmp(name, "gl_", 3))
        return -1;
    return variables.items[index].location + (int32_t)ASSAY_MAX(element, 0);
}

uint32_t fakegl_glsl_find_uniform(const fakegl_glsl_program *program, const char *name) {
    int64_t element;
    const uint32_t index = find_variable(program->uniforms, name, &element);
    return element > 0 ? GL_INVALID_INDEX : index;
}

uint32_t fakegl_glsl_find_block(const fakegl_glsl_program *program, const char *name) {
    const size_t length = strlen(name);
    for (uint32_t i = 0; i < program->block_count; i++) {
        const char *known = program->blocks[i].name;
        if (!strncmp(known, name, length) && (!known[length] || !strcmp(known + length, "[0]")))
            return i;
    }
    return GL_INVALID_INDEX;
}

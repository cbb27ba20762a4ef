// The course of a link, and the lookups by name in its result.
#include "glsl/link.h"

#include <stdlib.h>

bool fakegl_glsl_refuse(fakegl_glsl_linker *linker, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    assay_text_add(&linker->log, "ERROR: ");
    assay_text_format_list(&linker->log, format, arguments);
    assay_text_add(&linker->log, "\n");
    va_end(arguments);
    return false;
}

bool fakegl_glsl_allocated(fakegl_glsl_linker *linker, bool succeeded) {
    linker->is_out_of_memory |= !succeeded;
    return succeeded;
}

uint32_t fakegl_glsl_find_global(const fakegl_glsl_stage *stage, SpvStorageClass storage,
                                 const char *name) {
    for (uint32_t i = 0; i < stage->module->global_count; i++) {
        const fakegl_spirv_id *global = &stage->module->ids[stage->module->globals[i]];
        if (global->storage != storage)
            continue;
        const bool is_block = storage == SpvStorageClassUniform;
        if (!strcmp(name, is_block ? fakegl_spirv_without_array(global->type)->name : global->name))
            return stage->module->globals[i];
    }
    return 0;
}

fakegl_glsl_variable fakegl_glsl_describe(const char *name, const fakegl_spirv_type *type) {
    return (fakegl_glsl_variable){
        .name = name,
        .type = type->basic,
        .size = fakegl_spirv_element_count(type),
        .is_array = type->shape == FAKEGL_SPIRV_ARRAY,
        .location = -1,
        .block_index = -1,
        .offset = -1,
        .array_stride = -1,
        .matrix_stride = -1,
    };
}

static bool open_stage(fakegl_glsl_linker *linker, raster_stage stage,
                       const fakegl_glsl_shader *shader) {
    const char *name = stage == RASTER_STAGE_VERTEX ? "vertex" : "fragment";
    const fakegl_glsl_unit *unit = (const fakegl_glsl_unit *)shader;
    if (!unit || !shader->is_valid)
        return fakegl_glsl_refuse(linker, "there is no compiled %s shader", name);
    if (unit->translation.link_log)
        return fakegl_glsl_refuse(linker, "the %s shader is not complete:\n%s", name,
                                  unit->translation.link_log);

    uint32_t *places = ASSAY_ARENA_NEW(&linker->scratch, uint32_t, unit->module.id_count);
    for (uint32_t id = 0; places && id < unit->module.id_count; id++)
        places[id] = FAKEGL_GLSL_NO_PLACE;
    linker->stages[stage] = (fakegl_glsl_stage){unit, &unit->module, places};
    return fakegl_glsl_allocated(linker, places != NULL);
}

static bool open_stages(fakegl_glsl_linker *linker) {
    if (!open_stage(linker, RASTER_STAGE_VERTEX, linker->desc->vertex) ||
        !open_stage(linker, RASTER_STAGE_FRAGMENT, linker->desc->fragment))
        return false;
    const fakegl_glsl_unit *vertex = linker->stages[RASTER_STAGE_VERTEX].unit;
    const fakegl_glsl_unit *fragment = linker->stages[RASTER_STAGE_FRAGMENT].unit;
    linker->options = &vertex->options;
    return vertex->translation.version == fragment->translation.version ||
           fakegl_glsl_refuse(linker, "the vertex shader has version %u, the fragment shader %u",
                              vertex->translation.version, fragment->translation.version);
}

/// The fragment shader goes first, so that the vertex shader need not compute what it ignores.
static bool lower_stages(fakegl_glsl_linker *linker, raster_shader *shaders[2]) {
    bool wanted[RASTER_OUTPUT_POSITION_X] = {0};
    if (!fakegl_glsl_lower(linker, RASTER_STAGE_FRAGMENT, wanted, &shaders[RASTER_STAGE_FRAGMENT]))
        return false;
    const uint64_t read = raster_shader_get_info(shaders[RASTER_STAGE_FRAGMENT])->inputs_read;
    for (uint32_t slot = 0; slot < RASTER_MAX_VARYINGS; slot++)
        wanted[slot] = read >> slot & 1;
    for (uint32_t i = 0; i < linker->program->feedback_slot_count; i++)
        if (linker->program->feedback_slots[i] < RASTER_OUTPUT_POSITION_X)
            wanted[linker->program->feedback_slots[i]] = true;
    return fakegl_glsl_lower(linker, RASTER_STAGE_VERTEX, wanted, &shaders[RASTER_STAGE_VERTEX]);
}

assay_status fakegl_glsl_link_units(const fakegl_glsl_link_desc *desc, fakegl_glsl_linked *linked) {
    fakegl_glsl_program program = {.depth_range_word = -1};
    fakegl_glsl_linker linker = {.desc = desc, .program = &program, .arena = &linked->arena};
    if (open_stages(&linker) && fakegl_glsl_link_attributes(&linker) &&
        fakegl_glsl_link_varyings(&linker) && fakegl_glsl_link_feedback(&linker) &&
        fakegl_glsl_link_outputs(&linker) && fakegl_glsl_link_uniforms(&linker) &&
        lower_stages(&linker, linked->shaders)) {
        program.is_valid = true;
        program.vertex = linked->shaders[RASTER_STAGE_VERTEX];
        program.fragment = linked->shaders[RASTER_STAGE_FRAGMENT];
        linked->program = program;
    }
    linked->program.log = assay_arena_string(linker.arena, assay_text_string(&linker.log));
    const bool has_memory = linked->program.log && !linker.log.failed && !linker.is_out_of_memory;
    assay_text_free(&linker.log);
    assay_arena_free(&linker.scratch);
    return has_memory ? ASSAY_OK : ASSAY_ERROR_MEMORY;
}

size_t fakegl_glsl_split_subscript(const char *name, int64_t *element) {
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
    const size_t length = fakegl_glsl_split_subscript(name, element);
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

// Links what flows through a program: attributes, varyings, captured varyings and outputs.
#include "glsl/link.h"

/// Room for `count` variables, or NULL.
static fakegl_glsl_variable *reserve_variables(fakegl_glsl_linker *linker, uint32_t count,
                                               fakegl_glsl_variables *variables) {
    fakegl_glsl_variable *items = ASSAY_ARENA_NEW(linker->arena, fakegl_glsl_variable, count);
    variables->items = items;
    return fakegl_glsl_allocated(linker, items != NULL) ? items : NULL;
}

static bool describe(fakegl_glsl_linker *linker, const char *name, const fakegl_spirv_type *type,
                     fakegl_glsl_variable *variable) {
    *variable = fakegl_glsl_describe(assay_arena_string(linker->arena, name), type);
    return fakegl_glsl_allocated(linker, variable->name != NULL);
}

static bool is_used_as(const fakegl_spirv_id *global, SpvStorageClass storage) {
    return global->storage == storage && global->is_used;
}

/// Where the shader or the application wants an attribute, or FAKEGL_GLSL_NO_PLACE.
static uint32_t requested_location(const fakegl_glsl_linker *linker, const fakegl_spirv_id *input) {
    if (input->has_location)
        return input->location;
    for (uint32_t i = linker->desc->binding_count; i-- > 0;)
        if (!strcmp(linker->desc->bindings[i].name, input->name))
            return linker->desc->bindings[i].location;
    return FAKEGL_GLSL_NO_PLACE;
}

/// Takes the locations of an attribute: those requested, or else the first that are free.
static bool place_attribute(fakegl_glsl_linker *linker, uint32_t id, uint32_t location,
                            uint32_t *taken) {
    const fakegl_glsl_stage *stage = &linker->stages[RASTER_STAGE_VERTEX];
    const fakegl_spirv_id *input = &stage->module->ids[id];
    const uint32_t columns = input->type->basic.columns, run = (1u << columns) - 1;
    if (location == FAKEGL_GLSL_NO_PLACE)
        for (location = 0; *taken & run << location;)
            location++;
    if (location > FAKEGL_GLSL_MAX_ATTRIBUTES - columns)
        return fakegl_glsl_refuse(linker, "attribute '%s' does not fit in %d locations",
                                  input->name, FAKEGL_GLSL_MAX_ATTRIBUTES);
    *taken |= run << location;
    stage->places[id] = 4 * location;
    return true;
}

/// GLSL ES 1.00 lets attributes share a location. In 3.00 not even unused ones may.
static bool check_aliases(fakegl_glsl_linker *linker) {
    const fakegl_glsl_stage *stage = &linker->stages[RASTER_STAGE_VERTEX];
    uint32_t taken = 0;
    for (uint32_t i = 0; i < stage->module->global_count; i++) {
        const fakegl_spirv_id *input = &stage->module->ids[stage->module->globals[i]];
        const uint32_t location = requested_location(linker, input);
        if (input->storage != SpvStorageClassInput || location >= FAKEGL_GLSL_MAX_ATTRIBUTES)
            continue;
        const uint32_t run = ((1u << input->type->basic.columns) - 1) << location;
        if (taken & run && stage->unit->translation.version >= 300)
            return fakegl_glsl_refuse(linker, "attribute '%s' shares location %u with another",
                                      input->name, location);
        taken |= run;
    }
    return true;
}

static bool place_attributes(fakegl_glsl_linker *linker) {
    const fakegl_spirv_module *module = linker->stages[RASTER_STAGE_VERTEX].module;
    uint32_t taken = 0;
    // Those with a location first; then the others from the widest down, to leave no gaps.
    for (uint32_t columns = 5; columns > 0; columns--) {
        for (uint32_t i = 0; i < module->global_count; i++) {
            const fakegl_spirv_id *input = &module->ids[module->globals[i]];
            if (!is_used_as(input, SpvStorageClassInput) || fakegl_spirv_is_built_in(input))
                continue;
            const uint32_t location = requested_location(linker, input);
            const uint32_t turn = location == FAKEGL_GLSL_NO_PLACE ? input->type->basic.columns : 5;
            if (turn == columns && !place_attribute(linker, module->globals[i], location, &taken))
                return false;
        }
    }
    return true;
}

/// Lists a stage's inputs or outputs, with the locations of those that have a place.
static bool list_variables(fakegl_glsl_linker *linker, const fakegl_glsl_stage *stage,
                           SpvStorageClass storage, fakegl_glsl_variables *variables) {
    const fakegl_spirv_module *module = stage->module;
    fakegl_glsl_variable *items = reserve_variables(linker, module->global_count, variables);
    for (uint32_t i = 0; items && i < module->global_count; i++) {
        const fakegl_spirv_id *global = &module->ids[module->globals[i]];
        const uint32_t place = stage->places[module->globals[i]];
        if (global->storage != storage ||
            (place == FAKEGL_GLSL_NO_PLACE && !is_used_as(global, SpvStorageClassInput)))
            continue;
        fakegl_glsl_variable *variable = &items[variables->count++];
        if (!describe(linker, global->name, global->type, variable))
            return false;
        if (place != FAKEGL_GLSL_NO_PLACE)
            variable->location = (int32_t)place / 4;
    }
    return items != NULL;
}

bool fakegl_glsl_link_attributes(fakegl_glsl_linker *linker) {
    return check_aliases(linker) && place_attributes(linker) &&
           list_variables(linker, &linker->stages[RASTER_STAGE_VERTEX], SpvStorageClassInput,
                          &linker->program->attributes);
}

static bool is_invariant(const fakegl_glsl_stage *stage, SpvStorageClass storage,
                         const char *name) {
    return stage->module->ids[fakegl_glsl_find_global(stage, storage, name)].is_invariant;
}

/// In GLSL ES 1.00 a built-in input may be invariant only if the output behind it is.
static bool check_built_in_invariance(fakegl_glsl_linker *linker, const char *input,
                                      const char *output) {
    return !is_invariant(&linker->stages[RASTER_STAGE_FRAGMENT], SpvStorageClassInput, input) ||
           is_invariant(&linker->stages[RASTER_STAGE_VERTEX], SpvStorageClassOutput, output) ||
           fakegl_glsl_refuse(linker, "%s is invariant, but %s is not", input, output);
}

/// What the two declarations of a varying disagree about, or NULL.
static const char *find_mismatch(const fakegl_spirv_id *output, const fakegl_spirv_id *input,
                                 uint32_t version) {
    if (!fakegl_spirv_types_match(output->type, input->type))
        return "type";
    if (output->is_flat != input->is_flat)
        return "interpolation";
    return version == 100 && output->is_invariant != input->is_invariant ? "invariance" : NULL;
}

static bool link_varying(fakegl_glsl_linker *linker, uint32_t input_id) {
    const fakegl_glsl_stage *vertex = &linker->stages[RASTER_STAGE_VERTEX];
    const fakegl_glsl_stage *fragment = &linker->stages[RASTER_STAGE_FRAGMENT];
    const fakegl_spirv_id *input = &fragment->module->ids[input_id];
    const uint32_t output_id = fakegl_glsl_find_global(vertex, SpvStorageClassOutput, input->name);
    if (!output_id)
        return !input->is_used ||
               fakegl_glsl_refuse(linker, "the vertex shader lacks the varying '%s'", input->name);

    const char *mismatch =
        find_mismatch(&vertex->module->ids[output_id], input, vertex->unit->translation.version);
    if (mismatch)
        return fakegl_glsl_refuse(linker, "the shaders disagree on the %s of the varying '%s'",
                                  mismatch, input->name);
    if (!input->is_used)
        return true;
    vertex->places[output_id] = fragment->places[input_id] = linker->varying_count;
    linker->varying_count += input->type->scalar_count;
    if (linker->varying_count > 4 * linker->options->varying_vectors)
        return fakegl_glsl_refuse(linker, "the varying '%s' does not fit in %u vectors",
                                  input->name, linker->options->varying_vectors);
    for (uint32_t slot = fragment->places[input_id]; slot < linker->varying_count; slot++)
        linker->program->centroid_varyings |= (uint64_t)input->is_centroid << slot;
    return true;
}

bool fakegl_glsl_link_varyings(fakegl_glsl_linker *linker) {
    const fakegl_spirv_module *module = linker->stages[RASTER_STAGE_FRAGMENT].module;
    for (uint32_t i = 0; i < module->global_count; i++) {
        const fakegl_spirv_id *input = &module->ids[module->globals[i]];
        if (input->storage == SpvStorageClassInput && !fakegl_spirv_is_built_in(input) &&
            !link_varying(linker, module->globals[i]))
            return false;
    }
    return check_built_in_invariance(linker, "gl_FragCoord", "gl_Position") &&
           check_built_in_invariance(linker, "gl_PointCoord", "gl_PointSize");
}

/// A run of the vertex shader's output slots that transform feedback takes.
typedef struct capture {
    const fakegl_spirv_type *type;
    uint32_t id;
    uint32_t first_scalar;
} capture;

/// Follows a name such as "light.color" or "weights[2]" into the vertex shader's outputs.
static bool find_capture(fakegl_glsl_linker *linker, const char *name, capture *found) {
    const fakegl_glsl_stage *vertex = &linker->stages[RASTER_STAGE_VERTEX];
    int64_t element;
    char *path =
        assay_arena_copy(&linker->scratch, name, fakegl_glsl_split_subscript(name, &element));
    if (!fakegl_glsl_allocated(linker, path != NULL))
        return false;
    char *field = strchr(path, '.');
    if (field)
        *field++ = '\0';

    *found = (capture){.id = fakegl_glsl_find_global(vertex, SpvStorageClassOutput, path)};
    const fakegl_spirv_type *type = found->id ? vertex->module->ids[found->id].type : NULL;
    for (uint32_t i = 0; field && type && type->members && i < type->length; i++) {
        if (!strcmp(type->members[i].name, field)) {
            found->first_scalar = type->members[i].first_scalar;
            type = type->members[i].type;
            field = NULL;
        }
    }
    if (type && element >= 0) {
        const bool exists = type->shape == FAKEGL_SPIRV_ARRAY && element < type->length;
        found->first_scalar += exists ? fakegl_spirv_first_scalar(type, (uint32_t)element) : 0;
        type = exists ? type->element : NULL;
    }
    found->type = type;
    return (type && !field && type->basic.name != GL_NONE) ||
           fakegl_glsl_refuse(linker, "the vertex shader has no output '%s' to capture", name);
}

/// The first slot of a captured output, which gets slots now if no varying gave it any.
static uint32_t slot_of(fakegl_glsl_linker *linker, uint32_t id) {
    const fakegl_glsl_stage *vertex = &linker->stages[RASTER_STAGE_VERTEX];
    const fakegl_spirv_id *output = &vertex->module->ids[id];
    if (vertex->places[id] != FAKEGL_GLSL_NO_PLACE)
        return vertex->places[id];
    if (fakegl_spirv_is_built_in(output))
        return vertex->places[id] = !strcmp(output->name, "gl_Position") ? RASTER_OUTPUT_POSITION_X
                                                                         : RASTER_OUTPUT_POINT_SIZE;
    vertex->places[id] = linker->varying_count;
    linker->varying_count += output->type->scalar_count;
    return vertex->places[id];
}

static bool add_capture(fakegl_glsl_linker *linker, const char *name, uint32_t *slots,
                        fakegl_glsl_variable *variable) {
    uint32_t *count = &linker->program->feedback_slot_count;
    capture found;
    if (!find_capture(linker, name, &found) || !describe(linker, name, found.type, variable))
        return false;
    const uint32_t first = slot_of(linker, found.id) + found.first_scalar;
    const uint32_t room = linker->desc->feedback_is_separate
                              ? FAKEGL_GLSL_MAX_SEPARATE_COMPONENTS
                              : FAKEGL_GLSL_MAX_INTERLEAVED_COMPONENTS - *count;
    if (found.type->scalar_count > room || linker->varying_count > RASTER_OUTPUT_POSITION_X)
        return fakegl_glsl_refuse(linker, "capturing '%s' takes too many components", name);

    for (uint32_t i = 0; i < *count; i++)
        if (slots[i] - first < found.type->scalar_count)
            return fakegl_glsl_refuse(linker, "'%s' is captured twice", name);
    variable->first_word = *count;
    for (uint32_t i = 0; i < found.type->scalar_count; i++)
        slots[(*count)++] = first + i;
    return true;
}

bool fakegl_glsl_link_feedback(fakegl_glsl_linker *linker) {
    const fakegl_glsl_link_desc *desc = linker->desc;
    fakegl_glsl_program *program = linker->program;
    if (desc->feedback_is_separate && desc->feedback_count > FAKEGL_GLSL_MAX_SEPARATE_ATTRIBUTES)
        return fakegl_glsl_refuse(linker, "more than %d varyings are captured separately",
                                  FAKEGL_GLSL_MAX_SEPARATE_ATTRIBUTES);

    uint32_t *slots =
        ASSAY_ARENA_NEW(linker->arena, uint32_t, FAKEGL_GLSL_MAX_INTERLEAVED_COMPONENTS);
    fakegl_glsl_variable *items =
        reserve_variables(linker, desc->feedback_count, &program->feedback_varyings);
    if (!fakegl_glsl_allocated(linker, slots && items))
        return false;
    program->feedback_slots = slots;
    program->feedback_varyings.count = desc->feedback_count;
    for (uint32_t i = 0; i < desc->feedback_count; i++)
        if (!add_capture(linker, desc->feedback_names[i], slots, &items[i]))
            return false;
    return true;
}

bool fakegl_glsl_link_outputs(fakegl_glsl_linker *linker) {
    const fakegl_glsl_stage *stage = &linker->stages[RASTER_STAGE_FRAGMENT];
    for (uint32_t i = 0; i < stage->module->global_count; i++) {
        const fakegl_spirv_id *output = &stage->module->ids[stage->module->globals[i]];
        if (output->storage != SpvStorageClassOutput ||
            !strncmp(output->name, "gl_FragDepth", 12) ||
            (fakegl_spirv_is_built_in(output) && !output->is_used))
            continue;
        if ((uint64_t)output->location + fakegl_spirv_element_count(output->type) >
            FAKEGL_GLSL_MAX_DRAW_BUFFERS)
            return fakegl_glsl_refuse(linker, "output '%s' does not fit in %d draw buffers",
                                      output->name, FAKEGL_GLSL_MAX_DRAW_BUFFERS);
        stage->places[stage->module->globals[i]] = 4 * output->location;
    }
    return list_variables(linker, stage, SpvStorageClassOutput, &linker->program->outputs);
}

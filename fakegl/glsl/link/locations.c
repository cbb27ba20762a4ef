// Gives locations to what enters and leaves a program: attributes and fragment outputs.
#include "glsl/link/linker.h"

enum {
    MAX_COLUMNS = 4
};

/// A bit for each of `count` locations from `first` on.
static uint64_t run_of(uint32_t first, uint32_t count) {
    return ((1ull << count) - 1) << first;
}

/// Lists the inputs or outputs that have a place, and the built-in inputs that are active.
static fakegl_glsl_variables list_variables(glsl_linker *linker, const glsl_stage *stage,
                                            glsl_storage storage) {
    ASSAY_ARRAY(fakegl_glsl_variable) list = {0};
    GLSL_FOR_EACH_GLOBAL(global, stage, storage) {
        const uint32_t place = stage->places[global->index];
        if (place == GLSL_NO_SLOT && !(storage == GLSL_INPUT && global->is_active))
            continue;
        fakegl_glsl_variable variable = glsl_describe(linker, global->name, global->type);
        if (place != GLSL_NO_SLOT)
            variable.location = (int32_t)place / GLSL_SLOTS_PER_LOCATION;
        GLSL_PUSH(&linker->job, &list, variable);
    }
    return (fakegl_glsl_variables){GLSL_KEEP_ITEMS(&linker->job, &list), (uint32_t)list.count};
}

/// Whether the shader or the application asks for a location for an attribute, and which.
static bool find_request(glsl_linker *linker, const glsl_variable *input, uint32_t *location) {
    const fakegl_glsl_link_desc *desc = linker->desc;
    *location = input->location;
    glsl_charge(&linker->job, desc->binding_count / 8);
    for (uint32_t i = desc->binding_count; !input->has_location && i-- > 0;) {
        if (strcmp(desc->bindings[i].name, input->name) == 0) {
            *location = desc->bindings[i].location;
            return true;
        }
    }
    return input->has_location;
}

/// Where attributes cannot share a location, not even unused ones can.
static void check_aliases(glsl_linker *linker) {
    uint64_t taken = 0;
    GLSL_FOR_EACH_GLOBAL(input, &linker->stages[RASTER_STAGE_VERTEX], GLSL_INPUT) {
        uint32_t location;
        if (!find_request(linker, input, &location) ||
            location >= (uint32_t)linker->limits->vertex_attributes)
            continue;
        const uint64_t run = run_of(location, input->type->basic.columns);
        if (taken & run)
            glsl_refuse(&linker->job, "attribute '%s' shares location %u with another", input->name,
                        location);
        taken |= run;
    }
}

/// Places the active attributes that have `columns` and ask for no location, or for 0 all that ask.
static void place_attributes(glsl_linker *linker, uint32_t columns, uint64_t *taken) {
    const glsl_stage *stage = &linker->stages[RASTER_STAGE_VERTEX];
    const uint32_t limit = (uint32_t)linker->limits->vertex_attributes;
    GLSL_FOR_EACH_GLOBAL(input, stage, GLSL_INPUT) {
        const uint32_t width = input->type->basic.columns;
        uint32_t location;
        if (!input->is_active || input->is_built_in ||
            columns != (find_request(linker, input, &location) ? 0 : width))
            continue;
        while (columns > 0 && (*taken & run_of(location, width)))
            location++;
        if (location > limit - width)
            glsl_refuse(&linker->job, "attribute '%s' does not fit in %u locations", input->name,
                        limit);
        *taken |= run_of(location, width);
        stage->places[input->index] = GLSL_SLOTS_PER_LOCATION * location;
    }
}

void glsl_link_attributes(glsl_linker *linker) {
    if (!glsl_allows(linker->language, GLSL_RULE_SHARED_ATTRIBUTE_LOCATION))
        check_aliases(linker);
    // Those with a location first; then the others from the widest down, to leave no gaps.
    uint64_t taken = 0;
    place_attributes(linker, 0, &taken);
    for (uint32_t columns = MAX_COLUMNS; columns > 0; columns--)
        place_attributes(linker, columns, &taken);
    linker->program.attributes =
        list_variables(linker, &linker->stages[RASTER_STAGE_VERTEX], GLSL_INPUT);
}

/// Places a colour where it asks, or else at the first locations that are free.
static void place_color(glsl_linker *linker, const glsl_variable *color, uint64_t *taken) {
    const uint32_t count = glsl_element_count(color->type);
    const uint32_t limit = (uint32_t)linker->limits->draw_buffers;
    uint32_t location = color->location;
    while (!color->has_location && count <= limit && (*taken & run_of(location, count)))
        location++;
    if ((uint64_t)location + count > limit)
        glsl_refuse(&linker->job, "output '%s' does not fit in %u draw buffers", color->name,
                    limit);
    if (*taken & run_of(location, count))
        glsl_refuse(&linker->job, "output '%s' shares a location with another", color->name);
    *taken |= run_of(location, count);
    linker->stages[RASTER_STAGE_FRAGMENT].places[color->index] = GLSL_SLOTS_PER_LOCATION * location;
}

/// Of the declared outputs that have no place yet, the one that was declared first; or NULL.
static const glsl_variable *next_unplaced(const glsl_stage *stage) {
    const glsl_variable *first = NULL;
    GLSL_FOR_EACH_GLOBAL(output, stage, GLSL_OUTPUT) {
        if (!output->is_built_in && stage->places[output->index] == GLSL_NO_SLOT &&
            (!first || output->index < first->index))
            first = output;
    }
    return first;
}

void glsl_link_outputs(glsl_linker *linker) {
    const glsl_stage *stage = &linker->stages[RASTER_STAGE_FRAGMENT];
    uint64_t taken = 0;
    GLSL_FOR_EACH_GLOBAL(output, stage, GLSL_OUTPUT) {
        if (output->has_location)
            place_color(linker, output, &taken);
        else if (output->is_built_in && output->is_active && output->slot == GLSL_NO_SLOT)
            stage->places[output->index] = 0;
    }
    for (const glsl_variable *output; (output = next_unplaced(stage));)
        place_color(linker, output, &taken);
    linker->program.outputs = list_variables(linker, stage, GLSL_OUTPUT);
}

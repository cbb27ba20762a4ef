// Links the vertex shader's outputs: to the fragment shader, and to transform feedback.
#include "glsl/link/linker.h"

/// A built-in input that is used may be invariant only if the output behind it is.
static void check_built_in_invariance(glsl_linker *linker, const char *input, const char *output) {
    const glsl_variable *read = glsl_find_global(linker->stages[RASTER_STAGE_FRAGMENT].unit, input);
    if (read->is_active && read->is_invariant &&
        !glsl_find_global(linker->stages[RASTER_STAGE_VERTEX].unit, output)->is_invariant)
        glsl_refuse(&linker->job, "%s is invariant, but %s is not", input, output);
}

/// What the two declarations of a varying disagree about, or NULL.
static const char *find_mismatch(const glsl_linker *linker, const glsl_variable *output,
                                 const glsl_variable *input) {
    if (output->type->signature != input->type->signature)
        return "type";
    if (output->is_flat != input->is_flat)
        return "interpolation";
    const bool may_differ = glsl_allows(linker->language, GLSL_RULE_UNMATCHED_INVARIANCE);
    return output->is_invariant != input->is_invariant && !may_differ ? "invariance" : NULL;
}

/// Gives a vertex shader's output the next slots.
static uint32_t place_output(glsl_linker *linker, const glsl_variable *output) {
    const uint32_t first = linker->varying_count;
    linker->varying_count += output->type->scalar_count;
    return linker->stages[RASTER_STAGE_VERTEX].places[output->index] = first;
}

static void link_varying(glsl_linker *linker, const glsl_variable *input) {
    const glsl_variable *output =
        glsl_find_in_stage(&linker->stages[RASTER_STAGE_VERTEX], GLSL_OUTPUT, input->name);
    const char *mismatch = output ? find_mismatch(linker, output, input) : NULL;
    if (mismatch)
        glsl_refuse(&linker->job, "the shaders disagree on the %s of the varying '%s'", mismatch,
                    input->name);
    if (!input->is_active)
        return;
    if (!output)
        glsl_refuse(&linker->job, "the vertex shader lacks the varying '%s'", input->name);

    const uint32_t first = place_output(linker, output);
    if (linker->varying_count > 4 * (uint32_t)linker->limits->varying_vectors)
        glsl_refuse(&linker->job, "the varying '%s' does not fit in %d vectors", input->name,
                    linker->limits->varying_vectors);
    linker->stages[RASTER_STAGE_FRAGMENT].places[input->index] = first;
    for (uint32_t slot = first; slot < linker->varying_count; slot++)
        linker->program.centroid_varyings |= (uint64_t)input->is_centroid << slot;
}

void glsl_link_varyings(glsl_linker *linker) {
    GLSL_FOR_EACH_GLOBAL(input, &linker->stages[RASTER_STAGE_FRAGMENT], GLSL_INPUT) {
        if (!input->is_built_in)
            link_varying(linker, input);
    }
    check_built_in_invariance(linker, "gl_FragCoord", "gl_Position");
    check_built_in_invariance(linker, "gl_PointCoord", "gl_PointSize");
}

/// An output, or the part of one, that transform feedback takes.
typedef struct capture {
    const glsl_variable *output;
    const glsl_type *type; ///< NULL if there is no such part.
    uint32_t first_scalar;
} capture;

static capture part_of(capture whole, uint32_t index) {
    return (capture){whole.output, glsl_part(whole.type, index),
                     whole.first_scalar + glsl_first_scalar(whole.type, index)};
}

static capture member_of(capture whole, const char *name) {
    for (uint32_t i = 0; whole.type && whole.type->members && i < whole.type->length; i++)
        if (strcmp(whole.type->members[i].name, name) == 0)
            return part_of(whole, i);
    return (capture){0};
}

static capture element_of(capture whole, int64_t element) {
    const bool exists =
        whole.type && whole.type->shape == GLSL_ARRAY && element < whole.type->length;
    return exists ? part_of(whole, (uint32_t)element) : (capture){0};
}

/// Follows a name such as "light.color" or "weights[2]" into the vertex shader's outputs.
static capture find_capture(glsl_linker *linker, const char *name) {
    int64_t element;
    char *path =
        glsl_allocated(&linker->job, assay_arena_copy(&linker->job.scratch, name,
                                                      glsl_split_subscript(name, &element)));
    char *member = strchr(path, '.');
    if (member)
        *member++ = '\0';

    capture found = {glsl_find_in_stage(&linker->stages[RASTER_STAGE_VERTEX], GLSL_OUTPUT, path)};
    found.type = found.output ? found.output->type : NULL;
    if (member)
        found = member_of(found, member);
    if (element >= 0)
        found = element_of(found, element);
    if (!found.type || (found.type->contents & GLSL_STRUCTURES))
        glsl_refuse(&linker->job, "the vertex shader has no output '%s' to capture", name);
    return found;
}

/// The first slot of a captured output, which gets slots now if no varying gave it any.
static uint32_t slot_of(glsl_linker *linker, const glsl_variable *output) {
    uint32_t *place = &linker->stages[RASTER_STAGE_VERTEX].places[output->index];
    if (*place == GLSL_NO_SLOT)
        *place = output->is_built_in ? output->slot : place_output(linker, output);
    return *place;
}

static fakegl_glsl_variable add_capture(glsl_linker *linker, const char *name, uint32_t *slots) {
    uint32_t *count = &linker->program.feedback_slot_count;
    const capture found = find_capture(linker, name);
    const uint32_t first = slot_of(linker, found.output) + found.first_scalar;
    const uint32_t room = linker->desc->feedback_is_separate
                              ? (uint32_t)linker->limits->feedback_separate_components
                              : (uint32_t)linker->limits->feedback_interleaved_components - *count;
    if (found.type->scalar_count > room || linker->varying_count > RASTER_OUTPUT_POSITION_X)
        glsl_refuse(&linker->job, "capturing '%s' takes too many components", name);
    for (uint32_t i = 0; i < *count; i++)
        if (slots[i] - first < found.type->scalar_count)
            glsl_refuse(&linker->job, "'%s' is captured twice", name);

    fakegl_glsl_variable variable = glsl_describe(linker, name, found.type);
    variable.first_word = *count;
    for (uint32_t i = 0; i < found.type->scalar_count; i++)
        slots[(*count)++] = first + i;
    return variable;
}

void glsl_link_feedback(glsl_linker *linker) {
    const fakegl_glsl_link_desc *desc = linker->desc;
    const fakegl_limits *limits = linker->limits;
    if (desc->feedback_is_separate && desc->feedback_count > (uint32_t)limits->feedback_buffers)
        glsl_refuse(&linker->job, "more than %d varyings are captured separately",
                    limits->feedback_buffers);

    uint32_t *slots = GLSL_KEEP(&linker->job, uint32_t, limits->feedback_interleaved_components);
    fakegl_glsl_variable *items =
        GLSL_KEEP(&linker->job, fakegl_glsl_variable, desc->feedback_count);
    for (uint32_t i = 0; i < desc->feedback_count; i++)
        items[i] = add_capture(linker, desc->feedback_names[i], slots);
    linker->program.feedback_slots = slots;
    linker->program.feedback_varyings = (fakegl_glsl_variables){items, desc->feedback_count};
}

// The course of a link.
#include "glsl/link/linker.h"

const glsl_variable *glsl_find_in_stage(const glsl_stage *stage, glsl_storage storage,
                                        const char *name) {
    const glsl_variable *found = storage == GLSL_BLOCK ? glsl_find_block(stage->unit, name)
                                                       : glsl_find_global(stage->unit, name);
    return found && found->storage == storage ? found : NULL;
}

fakegl_glsl_variable glsl_describe(glsl_linker *linker, const char *name, const glsl_type *type) {
    return (fakegl_glsl_variable){
        .name = GLSL_FORMAT(&linker->job, "%s", name),
        .type = type->basic,
        .size = glsl_element_count(type),
        .is_array = type->shape == GLSL_ARRAY,
        .location = -1,
        .block_index = -1,
        .offset = -1,
        .array_stride = -1,
        .matrix_stride = -1,
    };
}

static void open_stage(glsl_linker *linker, raster_stage stage, const fakegl_glsl_shader *shader) {
    const char *name = glsl_stage_name(stage);
    const glsl_unit *unit = (const glsl_unit *)shader;
    if (!unit || !shader->is_valid)
        glsl_refuse(&linker->job, "there is no compiled %s shader", name);
    if (!unit->main || unit->missing)
        glsl_refuse(&linker->job, "the %s shader is not complete: it does not define '%s'", name,
                    unit->main ? unit->missing : "main");

    uint32_t *places = GLSL_BORROW(&linker->job, uint32_t, unit->variable_count);
    for (uint32_t i = 0; i < unit->variable_count; i++)
        places[i] = GLSL_NO_SLOT;
    linker->stages[stage] = (glsl_stage){unit, places};
}

static void open_stages(glsl_linker *linker) {
    open_stage(linker, RASTER_STAGE_VERTEX, linker->desc->vertex);
    open_stage(linker, RASTER_STAGE_FRAGMENT, linker->desc->fragment);
    const glsl_unit *vertex = linker->stages[RASTER_STAGE_VERTEX].unit;
    const glsl_unit *fragment = linker->stages[RASTER_STAGE_FRAGMENT].unit;
    linker->limits = vertex->offer->limits;
    linker->language = &vertex->language;
    if (vertex->language.version != fragment->language.version)
        glsl_refuse(&linker->job, "the vertex shader has version %u, the fragment shader %u",
                    vertex->language.version->number, fragment->language.version->number);
}

/// The fragment shader goes first, so that the vertex shader need not compute what it ignores.
static void lower_stages(glsl_linker *linker) {
    fakegl_glsl_program *program = &linker->program;
    raster_shader **shaders = linker->linked->shaders;
    bool wanted[RASTER_OUTPUT_POSITION_X] = {0};
    program->fragment = shaders[RASTER_STAGE_FRAGMENT] =
        glsl_lower(linker, RASTER_STAGE_FRAGMENT, wanted);

    const uint64_t read = raster_shader_get_info(program->fragment)->inputs_read;
    for (uint32_t slot = 0; slot < RASTER_MAX_VARYINGS; slot++)
        wanted[slot] = read >> slot & 1;
    for (uint32_t i = 0; i < program->feedback_slot_count; i++)
        if (program->feedback_slots[i] < RASTER_OUTPUT_POSITION_X)
            wanted[program->feedback_slots[i]] = true;
    program->vertex = shaders[RASTER_STAGE_VERTEX] =
        glsl_lower(linker, RASTER_STAGE_VERTEX, wanted);
}

static void run_steps(void *user) {
    glsl_linker *linker = user;
    open_stages(linker);
    glsl_link_attributes(linker);
    glsl_link_varyings(linker);
    glsl_link_feedback(linker);
    glsl_link_outputs(linker);
    glsl_link_uniforms(linker);
    lower_stages(linker);
    linker->program.is_valid = true;
    linker->linked->program = linker->program;
}

assay_status glsl_link(const fakegl_glsl_link_desc *desc, glsl_linked *linked) {
    glsl_linker linker = {
        .job.kept = &linked->arena, .desc = desc, .linked = linked, .program.depth_range_word = -1};
    const glsl_outcome outcome =
        glsl_run_job(&linker.job, run_steps, &linker, &linked->program.log);
    raster_builder_destroy(linker.builder);
    return outcome == GLSL_OUT_OF_MEMORY ? ASSAY_ERROR_MEMORY : ASSAY_OK;
}

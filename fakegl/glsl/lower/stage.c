// Lowers one stage: binds its globals to inputs, blocks and cells, runs main, and takes the
// outputs.
#include "glsl/lower/lowering.h"

enum {
    MAX_DEPTH = 8192,
    INPUT_WEIGHT = 2, ///< The operations that fetching or interpolating a scalar counts as.
};

void glsl_refuse_size(glsl_lowering *lowering, int limit, const char *what) {
    glsl_refuse(lowering->job, "the %s shader is too large: it has more than %d %s",
                glsl_stage_name(lowering->unit->language.stage), limit, what);
}

void glsl_spend(glsl_lowering *lowering, uint64_t work) {
    const assay_status status = raster_builder_status(lowering->builder);
    if (status == ASSAY_ERROR_MEMORY)
        glsl_stop(lowering->job, GLSL_OUT_OF_MEMORY);
    if (status != ASSAY_OK)
        glsl_refuse_size(lowering, RASTER_MAX_INSTRUCTIONS,
                         "instructions once its calls are inlined");
    glsl_charge(lowering->job, work);
}

void glsl_go_deeper(glsl_lowering *lowering) {
    glsl_spend(lowering, 1);
    if (++lowering->depth > MAX_DEPTH)
        glsl_refuse_size(lowering, MAX_DEPTH,
                         "levels of operators, branches, early exits and calls");
}

static const glsl_stage *stage_of(const glsl_lowering *lowering) {
    return &lowering->linker->stages[lowering->unit->language.stage];
}

static uint32_t place_of(const glsl_lowering *lowering, const glsl_variable *global) {
    const bool is_port = global->storage == GLSL_INPUT || global->storage == GLSL_OUTPUT;
    return is_port && global->is_active && global->slot != GLSL_NO_SLOT
               ? global->slot
               : stage_of(lowering)->places[global->index];
}

/// Attributes and colours take a whole location for each column or element; varyings are packed.
static uint32_t slot_of_scalar(const glsl_variable *global, uint32_t first, uint32_t scalar,
                               bool is_padded) {
    const uint32_t rows = global->type->basic.rows;
    return first + (is_padded ? scalar / rows * GLSL_SLOTS_PER_LOCATION + scalar % rows : scalar);
}

static void read_input(glsl_lowering *lowering, const glsl_variable *variable, uint32_t first) {
    const bool is_vertex = lowering->unit->language.stage == RASTER_STAGE_VERTEX;
    const raster_op op = variable->is_flat && !is_vertex ? RASTER_OP_FLAT_INPUT : RASTER_OP_INPUT;
    raster_value *scalars = glsl_push(lowering, variable->type->scalar_count);
    for (uint32_t i = 0; i < variable->type->scalar_count; i++)
        scalars[i] = raster_emit_immediate(
            lowering->builder, op, slot_of_scalar(variable, first, i, is_vertex), RASTER_NO_VALUE);
    glsl_store(lowering, &lowering->bindings[variable->index].pointer, 0);
    lowering->stack.count = 0;
    if (variable->is_active && !variable->is_flat)
        lowering->tally.operations += INPUT_WEIGHT * variable->type->scalar_count;
}

static void bind_global(glsl_lowering *lowering, const glsl_variable *global) {
    const uint32_t place = place_of(lowering, global);
    glsl_pointer *pointer = &lowering->bindings[global->index].pointer;
    if (global->storage == GLSL_UNIFORM) {
        *pointer = (glsl_pointer){global->type, GLSL_IN_DEFAULT_BLOCK, .block = 0, .offset = place};
    } else if (global->storage == GLSL_BLOCK) {
        const bool is_array = global->type->shape == GLSL_ARRAY;
        *pointer = (glsl_pointer){global->type, is_array ? GLSL_IN_BLOCK_ARRAY : GLSL_IN_BLOCK,
                                  .block = place};
    } else if (global->is_active || place != GLSL_NO_SLOT) {
        glsl_allocate(lowering, global);
        if (global->initializer)
            glsl_initialize(lowering, pointer, global->initializer);
        else if (global->storage == GLSL_INPUT)
            read_input(lowering, global, place);
        else if (global->storage == GLSL_OUTPUT && place == RASTER_OUTPUT_DEPTH)
            read_input(lowering, global, RASTER_INPUT_FRAG_Z); // For lanes that do not write it.
    }
}

static void take_output(glsl_lowering *lowering, const glsl_variable *output, const bool *wanted) {
    const glsl_language *language = &lowering->unit->language;
    const bool is_fragment = language->stage == RASTER_STAGE_FRAGMENT;
    const uint32_t first = place_of(lowering, output);
    if (first == GLSL_NO_SLOT || (is_fragment && !output->is_active))
        return;

    const bool is_broadcast =
        glsl_opens(language, GLSL_EXT_DRAW_BUFFERS) && strcmp(output->name, "gl_FragColor") == 0;
    const uint32_t copies = is_broadcast ? (uint32_t)lowering->linker->limits->draw_buffers : 1;
    lowering->stack.count = 0;
    glsl_load(lowering, &lowering->bindings[output->index].pointer);
    for (uint32_t copy = 0; copy < copies; copy++) {
        for (uint32_t i = 0; i < output->type->scalar_count; i++) {
            const uint32_t slot =
                slot_of_scalar(output, first + GLSL_SLOTS_PER_LOCATION * copy, i, is_fragment);
            if (is_fragment || slot >= RASTER_OUTPUT_POSITION_X || wanted[slot])
                raster_builder_output(lowering->builder, slot, lowering->stack.items[i]);
        }
    }
}

/// No function recurses, so one array serves a variable in every call. All are made first, where no
/// attempt at unrolling takes them back.
static void make_scratch(glsl_lowering *lowering) {
    uint64_t words = 0;
    for (uint32_t i = 0; i < lowering->unit->variable_count; i++) {
        const glsl_variable *variable = lowering->wants_scratch[i];
        if (!variable)
            continue;
        words += variable->type->scalar_count;
        if (words > RASTER_MAX_SCRATCH_WORDS)
            glsl_refuse_size(lowering, RASTER_MAX_SCRATCH_WORDS,
                             "scalars in arrays that it indexes at run time");
        lowering->bindings[i].scratch =
            raster_builder_scratch(lowering->builder, variable->type->scalar_count);
    }
}

static void run_pass(glsl_lowering *lowering, const bool *wanted) {
    static const glsl_type flags = {.scalar_count = GLSL_FLAG_COUNT};
    const glsl_unit *unit = lowering->unit;
    glsl_spend(lowering, unit->variable_count);
    make_scratch(lowering);
    lowering->lanes.running = lowering->lanes.reached = raster_emit_truth(lowering->builder, true);
    lowering->tally.counted = lowering->lanes.reached;
    glsl_new_cells(lowering, &flags);
    for (uint32_t i = 0; i < unit->global_count; i++)
        bind_global(lowering, unit->globals[i]);

    glsl_run_function(lowering, unit->main);

    GLSL_FOR_EACH_GLOBAL(output, stage_of(lowering), GLSL_OUTPUT) {
        take_output(lowering, output, wanted);
    }
    raster_builder_output(lowering->builder, RASTER_OUTPUT_DISCARD,
                          lowering->cells.items[GLSL_DISCARDED]);
    raster_value work[RASTER_METER_COUNT];
    glsl_tally_take(lowering, work);
    for (raster_meter meter = 0; meter < RASTER_METER_COUNT; meter++)
        raster_builder_output(lowering->builder, RASTER_OUTPUT_METERS + meter, work[meter]);
    glsl_spend(lowering, 0);
}

raster_shader *glsl_lower(glsl_linker *linker, raster_stage stage,
                          const bool wanted_outputs[RASTER_OUTPUT_POSITION_X]) {
    glsl_job *job = &linker->job;
    const glsl_unit *unit = linker->stages[stage].unit;
    const glsl_variable **wants_scratch =
        GLSL_BORROW(job, const glsl_variable *, unit->variable_count);
    job->work = 0;
    for (bool is_needed = true; is_needed;) {
        raster_builder_destroy(linker->builder);
        linker->builder = raster_builder_create(stage);
        glsl_lowering lowering = {
            .linker = linker,
            .job = job,
            .unit = unit,
            .builder = glsl_allocated(job, linker->builder),
            .arithmetic = &(glsl_arithmetic){job, linker->builder},
            .bindings = GLSL_BORROW(job, glsl_binding, unit->variable_count),
            .wants_scratch = wants_scratch,
            .resists_unrolling = GLSL_BORROW(job, bool, unit->loop_count),
            .visits = GLSL_BORROW(job, uint32_t, unit->function_count),
        };
        run_pass(&lowering, wanted_outputs);
        is_needed = lowering.needs_another_pass;
    }
    raster_shader *shader;
    if (raster_builder_finish(linker->builder, &shader, NULL) != ASSAY_OK)
        glsl_stop(job, GLSL_OUT_OF_MEMORY);
    return shader;
}

// Lowers one stage: binds its globals to inputs, blocks and cells, runs main, and takes the
// outputs.
#include "glsl/lower/lowering.h"

/// About a second's worth. Inlining can make a short shader exponentially long.
enum {
    MAX_WORK = 1 << 24
};

/// A variable of GLSL's own, and its first slot.
typedef struct built_in {
    const char *name;
    uint32_t slot;
} built_in;

static const built_in built_ins[] = {
    {"gl_VertexID", RASTER_INPUT_VERTEX_ID},    {"gl_InstanceID", RASTER_INPUT_INSTANCE_ID},
    {"gl_FragCoord", RASTER_INPUT_FRAG_X},      {"gl_FrontFacing", RASTER_INPUT_FRONT_FACING},
    {"gl_PointCoord", RASTER_INPUT_POINT_S},    {"gl_Position", RASTER_OUTPUT_POSITION_X},
    {"gl_PointSize", RASTER_OUTPUT_POINT_SIZE}, {"gl_FragDepth", RASTER_OUTPUT_DEPTH},
    {"gl_FragDepthEXT", RASTER_OUTPUT_DEPTH},
};

void fakegl_lower_refuse(fakegl_lowering *lowering, const char *what) {
    if (!lowering->has_failed)
        fakegl_glsl_refuse(lowering->linker, "a shader is too large: it has too many %s", what);
    lowering->has_failed = true;
}

bool fakegl_lower_allocated(fakegl_lowering *lowering, bool succeeded) {
    lowering->has_failed |= !succeeded;
    return fakegl_glsl_allocated(lowering->linker, succeeded);
}

bool fakegl_lower_charge(fakegl_lowering *lowering, uint64_t work) {
    const assay_status status = raster_builder_status(lowering->builder);
    lowering->work += work;
    if (lowering->work > MAX_WORK || status == ASSAY_ERROR_LIMIT)
        fakegl_lower_refuse(lowering, "instructions once its calls are inlined");
    fakegl_lower_allocated(lowering, status != ASSAY_ERROR_MEMORY);
    return !lowering->has_failed;
}

static uint32_t first_slot(const fakegl_glsl_stage *stage, uint32_t id) {
    const fakegl_spirv_id *global = &stage->module->ids[id];
    for (size_t i = 0; global->is_used && i < ASSAY_COUNT(built_ins); i++)
        if (!strcmp(global->name, built_ins[i].name))
            return built_ins[i].slot;
    return stage->places[id];
}

/// Attributes and colours take four slots a column or element; varyings are packed.
static uint32_t slot_of_scalar(const fakegl_spirv_id *global, uint32_t first, uint32_t scalar,
                               bool is_padded) {
    const uint32_t rows = global->type->basic.rows;
    return first + (is_padded ? scalar / rows * 4 + scalar % rows : scalar);
}

static void bind_input(fakegl_lowering *lowering, raster_stage stage, uint32_t id, uint32_t first) {
    const fakegl_spirv_id *input = &lowering->ids[id];
    const bool is_vertex = stage == RASTER_STAGE_VERTEX;
    const bool is_flat = !is_vertex && (input->is_flat || first == RASTER_INPUT_FRONT_FACING);
    for (uint32_t i = 0; i < input->type->scalar_count; i++)
        fakegl_lower_store(lowering, &lowering->meanings[id].pointer, i,
                           raster_emit_immediate(
                               lowering->builder, is_flat ? RASTER_OP_FLAT_INPUT : RASTER_OP_INPUT,
                               slot_of_scalar(input, first, i, is_vertex), RASTER_NO_VALUE));
}

static void bind_global(fakegl_lowering *lowering, raster_stage stage, uint32_t id) {
    const fakegl_spirv_id *global = &lowering->ids[id];
    const uint32_t place = first_slot(&lowering->linker->stages[stage], id);
    fakegl_pointer *pointer = &lowering->meanings[id].pointer;
    if (global->storage == SpvStorageClassUniformConstant) {
        *pointer = (fakegl_pointer){global->type, FAKEGL_SPACE_DEFAULT_BLOCK, .offset = place};
    } else if (global->storage == SpvStorageClassUniform) {
        const bool is_array = global->type->shape == FAKEGL_SPIRV_ARRAY;
        *pointer = (fakegl_pointer){
            global->type, is_array ? FAKEGL_SPACE_BLOCK_ARRAY : FAKEGL_SPACE_BLOCK, place};
    } else if (global->is_used || place != FAKEGL_GLSL_NO_PLACE) {
        *pointer = fakegl_lower_variable(lowering, global->type);
        if (global->storage == SpvStorageClassInput && place != FAKEGL_GLSL_NO_PLACE)
            bind_input(lowering, stage, id, place);
        else if (global->storage == SpvStorageClassOutput && place == RASTER_OUTPUT_DEPTH)
            bind_input(lowering, stage, id, RASTER_INPUT_FRAG_Z); // For lanes that do not write it.
    }
}

static void take_output(fakegl_lowering *lowering, raster_stage stage, uint32_t id,
                        const bool *wanted) {
    const fakegl_glsl_stage *linked = &lowering->linker->stages[stage];
    const fakegl_spirv_id *output = &lowering->ids[id];
    const uint32_t first = first_slot(linked, id);
    const bool is_fragment = stage == RASTER_STAGE_FRAGMENT;
    if (first == FAKEGL_GLSL_NO_PLACE || (is_fragment && !output->is_used))
        return;

    const bool is_broadcast =
        linked->unit->translation.enables_draw_buffers && !strcmp(output->name, "gl_FragColor");
    const raster_value *cells = lowering->cells.items + lowering->meanings[id].pointer.offset;
    for (uint32_t copy = 0; copy < (is_broadcast ? FAKEGL_GLSL_MAX_DRAW_BUFFERS : 1); copy++) {
        for (uint32_t i = 0; i < output->type->scalar_count; i++) {
            const uint32_t slot = slot_of_scalar(output, first + 4 * copy, i, is_fragment);
            if (is_fragment || slot >= RASTER_OUTPUT_POSITION_X || wanted[slot])
                raster_builder_output(lowering->builder, slot, cells[i]);
        }
    }
}

static void run_stage(fakegl_lowering *lowering, raster_stage stage, const bool *wanted) {
    static const fakegl_spirv_type flags = {.scalar_count = FAKEGL_FLAG_CELLS};
    const fakegl_spirv_module *module = lowering->module;
    lowering->reached = raster_emit_truth(lowering->builder, true);
    fakegl_lower_variable(lowering, &flags);
    for (uint32_t i = 0; i < module->global_count && !lowering->has_failed; i++)
        bind_global(lowering, stage, module->globals[i]);
    if (!lowering->has_failed)
        fakegl_lower_call(lowering, module->main, NULL, NULL);
    if (!fakegl_lower_charge(lowering, 0))
        return;

    for (uint32_t i = 0; i < module->global_count; i++)
        if (lowering->ids[module->globals[i]].storage == SpvStorageClassOutput)
            take_output(lowering, stage, module->globals[i], wanted);
    raster_builder_output(lowering->builder, RASTER_OUTPUT_DISCARD,
                          lowering->cells.items[FAKEGL_CELL_DISCARDED]);
}

bool fakegl_glsl_lower(fakegl_glsl_linker *linker, raster_stage stage,
                       const bool wanted_outputs[RASTER_OUTPUT_POSITION_X],
                       raster_shader **shader) {
    const fakegl_spirv_module *module = linker->stages[stage].module;
    fakegl_lowering lowering = {
        .linker = linker,
        .module = module,
        .ids = module->ids,
        .builder = raster_builder_create(stage),
        .meanings = ASSAY_ARENA_NEW(&linker->scratch, fakegl_meaning, module->id_count),
    };
    if (fakegl_lower_allocated(&lowering, lowering.builder && lowering.meanings))
        run_stage(&lowering, stage, wanted_outputs);
    if (!lowering.has_failed)
        fakegl_lower_allocated(&lowering,
                               raster_builder_finish(lowering.builder, shader, NULL) == ASSAY_OK);
    raster_builder_destroy(lowering.builder);
    ASSAY_ARRAY_FREE(&lowering.cells);
    ASSAY_ARRAY_FREE(&lowering.saved);
    return !lowering.has_failed;
}

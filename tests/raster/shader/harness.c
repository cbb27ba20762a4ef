// Runs hand-built shaders over arrays of lanes.
#include "harness.h"

#include "shader/steps.h"

#include <math.h>

raster_value input(raster_builder *builder, uint32_t slot) {
    return raster_emit_immediate(builder, RASTER_OP_INPUT, slot, RASTER_NO_VALUE);
}

raster_value uniform(raster_builder *builder, uint32_t index) {
    return raster_emit_immediate(builder, RASTER_OP_LOAD, 0, raster_emit_bits(builder, 4 * index));
}

raster_shader *finish(raster_builder *builder, raster_value output) {
    assay_error error;
    raster_shader *shader;
    raster_builder_output(builder, 0, output);
    assert_ok(raster_builder_finish(builder, &shader, &error), &error);
    raster_builder_destroy(builder);
    return shader;
}

assay_isa best_isa(void) {
    assay_isa best = ASSAY_ISA_PORTABLE;
    FOR_EACH_ISA(isa) {
        best = isa;
    }
    return best;
}

raster_shader *single_operation(raster_op op) {
    raster_builder *builder = raster_builder_create(RASTER_STAGE_FRAGMENT);
    raster_instruction instruction = {.op = (uint8_t)op};
    for (uint32_t i = 0; i < raster_operations[op].operand_count; i++)
        instruction.operands[i] = input(builder, i);
    return finish(builder, raster_emit(builder, instruction));
}

uint32_t awkward_bits(assay_random *random) {
    static const float special[] = {0, -0.0f, 1, -1, 0.5f, 1e-40f, 3e38f, INFINITY, -INFINITY, NAN};
    switch (assay_random_below(random, 4)) {
    case 0: return assay_float_bits(special[assay_random_below(random, ASSAY_COUNT(special))]);
    case 1: return assay_float_bits(assay_random_range(random, -130, 130));
    case 2: return assay_random_below(random, 80) - 40;
    default: return (uint32_t)assay_random_next(random);
    }
}

bool run_batch(const raster_shader *shader, batch *lanes) {
    const raster_shader_info *info = raster_shader_get_info(shader);
    raster_scalar *scratch = assay_allocate_aligned(info->scratch_size, 1);
    uint32_t *prepared = assay_allocate(info->prepared_size, 1);
    raster_shader_prepare(shader, &lanes->block, scratch, prepared);

    memset(scratch, 0x5a, info->scratch_size);
    for (uint32_t i = 0; i < info->input_count; i++)
        memcpy(scratch + info->inputs[i].offset, lanes->inputs[info->inputs[i].slot],
               sizeof lanes->inputs[0]);
    const raster_shader_batch desc = {
        .isa = lanes->isa,
        .generation = lanes->generation,
        .lane_count = lanes->lane_count ? lanes->lane_count : RASTER_LANES,
        .scratch = scratch,
        .prepared = prepared,
        .blocks = &lanes->block,
        .samplers = lanes->samplers,
        .live = lanes->live,
        .notes = lanes->notes,
    };
    const bool has_ended = raster_shader_run(shader, &desc);
    for (uint32_t i = 0; i < info->output_count; i++)
        memcpy(lanes->outputs[info->outputs[i].slot], scratch + info->outputs[i].offset,
               sizeof lanes->outputs[0]);
    assay_free(prepared);
    assay_free(scratch);
    return has_ended;
}

uint32_t count_instructions(const raster_shader *shader, raster_op op) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < shader->ir.count; i++)
        count += shader->ir.instructions[i].op == op;
    return count;
}

uint32_t count_steps(const raster_shader *shader, int op) {
    uint32_t count = 0;
    for (size_t i = 0; i < shader->body.count; i++)
        count += shader->body.items[i].op == op;
    return count;
}

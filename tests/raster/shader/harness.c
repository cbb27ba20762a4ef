// Runs hand-built shaders over arrays of lanes.
#include "harness.h"

#include "shader/steps.h"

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

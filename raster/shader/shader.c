// Makes a shader from its IR, and tells the pipeline about it.
#include "generate/generate.h"
#include "shader/optimize.h"
#include "shader/schedule.h"

/// How deep into the computation of an address or a sampler slot its range is looked for.
enum {
    MAX_RANGE_DEPTH = 2 * RASTER_MAX_SAMPLERS
};

/// A number that `value`, read as unsigned, never exceeds. `budget` bounds the search.
static uint32_t upper_bound(const raster_ir *ir, raster_value value, int *budget) {
    const raster_instruction *instruction = &ir->instructions[value];
    if (instruction->op == RASTER_OP_CONSTANT)
        return instruction->immediate;
    if (--*budget < 0)
        return UINT32_MAX;

    const raster_value *operands = instruction->operands;
    uint64_t bound = UINT32_MAX;
    if (instruction->op == RASTER_OP_UINT_MIN) {
        bound = upper_bound(ir, operands[1], budget);
    } else if (instruction->op == RASTER_OP_INT_ADD) {
        bound = upper_bound(ir, operands[0], budget);
        bound += upper_bound(ir, operands[1], budget);
    } else if (instruction->op == RASTER_OP_INT_MULTIPLY) {
        bound = upper_bound(ir, operands[0], budget);
        bound *= upper_bound(ir, operands[1], budget);
    } else if (instruction->op == RASTER_OP_SHIFT_LEFT) {
        const uint32_t shift = upper_bound(ir, operands[1], budget);
        bound = (uint64_t)upper_bound(ir, operands[0], budget) << ASSAY_MIN(shift, 31);
    }
    return (uint32_t)ASSAY_MIN(bound, UINT32_MAX);
}

static void note_load(raster_shader_info *info, const raster_instruction *load) {
    const uint32_t block = load->immediate;
    info->blocks |= 1u << block;
    if (load->rate <= RASTER_RATE_DRAW)
        return;
    int budget = MAX_RANGE_DEPTH;
    const uint64_t end = upper_bound(info->ir, load->operands[0], &budget) + sizeof(uint32_t);
    info->lane_blocks |= 1u << block;
    info->lane_block_sizes[block] =
        (uint32_t)ASSAY_CLAMP(end, info->lane_block_sizes[block], UINT32_MAX);
}

/// A sampler slot is a tree of SELECTs among constants. Each value's slots go into `slots`.
static void note_slots(const raster_instruction *instruction, raster_value value, uint32_t *slots) {
    if (instruction->op == RASTER_OP_CONSTANT && instruction->immediate < RASTER_MAX_SAMPLERS)
        slots[value] = 1u << instruction->immediate;
    else if (instruction->op == RASTER_OP_SELECT)
        slots[value] = slots[instruction->operands[1]] | slots[instruction->operands[2]];
    else if (instruction->op == RASTER_OP_PHI)
        slots[value] = slots[instruction->operands[1]];
}

static void note_instruction(raster_shader_info *info, const raster_instruction *instruction) {
    const raster_op op = instruction->op;
    const bool is_input = op == RASTER_OP_INPUT || op == RASTER_OP_FLAT_INPUT;
    if (is_input && instruction->immediate < RASTER_MAX_VARYINGS) {
        info->inputs_read |= UINT64_C(1) << instruction->immediate;
        info->flat_inputs |= (uint64_t)(op == RASTER_OP_FLAT_INPUT) << instruction->immediate;
    }
    if (op == RASTER_OP_LOAD)
        note_load(info, instruction);
    info->has_loops |= op == RASTER_OP_LOOP;
    info->uses_quads |= raster_op_uses_quads(op);
}

static bool describe(raster_shader *shader) {
    const raster_ir *ir = &shader->ir;
    uint32_t *slots = assay_allocate(ir->count, sizeof *slots);
    if (!slots)
        return false;
    shader->info.ir = ir;
    shader->info.discards = ir->outputs[RASTER_OUTPUT_DISCARD] != RASTER_NO_VALUE;
    shader->info.writes_depth = ir->outputs[RASTER_OUTPUT_DEPTH] != RASTER_NO_VALUE;
    for (raster_value value = 1; value < ir->count; value++) {
        const raster_instruction *instruction = &ir->instructions[value];
        note_instruction(&shader->info, instruction);
        note_slots(instruction, value, slots);
        if (raster_op_is_lookup(instruction->op))
            shader->info.samplers |= slots[instruction->operands[RASTER_LOOKUP_SAMPLER]];
    }
    assay_free(slots);
    return true;
}

static bool schedule_steps(raster_shader *shader) {
    static void (*const passes[])(raster_schedule *) = {
        raster_analyze, raster_emit_steps, raster_hoist_narrow_steps, raster_fuse_steps,
        raster_allocate_registers};

    raster_schedule schedule = {.shader = shader};
    raster_variable *values = ASSAY_EXTEND(&schedule.variables, shader->ir.count);
    if (!values)
        return false;
    memset(values, 0, shader->ir.count * sizeof *values);
    for (size_t i = 0; i < ASSAY_COUNT(passes) && !schedule.is_out_of_memory; i++)
        passes[i](&schedule);
    ASSAY_ARRAY_FREE(&schedule.variables);
    return !schedule.is_out_of_memory;
}

assay_status raster_shader_create(const raster_ir *source, bool keep_loops, raster_shader **shader,
                                  assay_error *error) {
    raster_shader *made = ASSAY_NEW(raster_shader);
    if (!made || raster_ir_compact(source, keep_loops, &made->ir) != ASSAY_OK || !describe(made) ||
        !schedule_steps(made)) {
        raster_shader_destroy(made);
        return assay_fail_memory(error);
    }
    *shader = made;
    return ASSAY_OK;
}

void raster_shader_destroy(raster_shader *shader) {
    if (!shader)
        return;
    for (int isa = 0; isa < ASSAY_ISA_COUNT; isa++)
        raster_generated_destroy(shader->heat.generated[isa]);
    raster_ir_free(&shader->ir);
    ASSAY_ARRAY_FREE(&shader->prologue);
    ASSAY_ARRAY_FREE(&shader->body);
    ASSAY_ARRAY_FREE(&shader->lookups);
    ASSAY_ARRAY_FREE(&shader->loops);
    ASSAY_ARRAY_FREE(&shader->carried);
    ASSAY_ARRAY_FREE(&shader->arrays);
    assay_free(shader);
}

const raster_shader_info *raster_shader_get_info(const raster_shader *shader) {
    return &shader->info;
}

assay_status raster_shader_slice(const raster_shader *shader, const raster_value *values,
                                 uint32_t count, raster_shader **slice, assay_error *error) {
    raster_ir source = shader->ir;
    for (uint32_t slot = 0; slot < RASTER_OUTPUT_COUNT; slot++)
        source.outputs[slot] = slot < count ? values[slot] : RASTER_NO_VALUE;
    return raster_shader_create(&source, false, slice, error);
}

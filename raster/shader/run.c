// Starts the interpreter on a shader, and has code generated for one that it has run for long.
#include "generate/generate.h"
#include "raster/builder.h"

enum {
    /// Interpreting a shader for this many lanes takes about as long as generating its code.
    HOT_LANES = 1 << 15,
    LANES_PER_DISPATCH = 64, ///< Starting a step takes as long as running it for these.
};

static void run_narrow(raster_machine *machine, const raster_step *steps) {
    ASSAY_KERNELS_FOR(raster_interpreter, ASSAY_ISA_PORTABLE)->run(machine, steps);
}

uint32_t raster_compute(raster_op op, const uint32_t operands[3]) {
    enum {
        A = RASTER_NARROW_SIZE,
        B = 2 * RASTER_NARROW_SIZE,
        C = 3 * RASTER_NARROW_SIZE,
    };
    _Alignas(RASTER_SCRATCH_ALIGNMENT) raster_scalar scratch[4 * RASTER_NARROW_SIZE] = {
        [A].u = operands[0], [B].u = operands[1], [C].u = operands[2]};
    const raster_step steps[] = {{.op = (uint8_t)op, .result = A, .operands = {A, B, C}},
                                 {.op = RASTER_STEP_END}};
    run_narrow(&(raster_machine){.scratch = scratch}, steps);
    return scratch[A].u;
}

void raster_shader_prepare(const raster_shader *shader, const raster_block *blocks,
                           raster_scalar *scratch, uint32_t *prepared) {
    const raster_shader_batch batch = {.blocks = blocks};
    raster_machine machine = {
        .shader = shader, .batch = &batch, .scratch = scratch, .exported = prepared};
    run_narrow(&machine, shader->prologue.items);
}

static raster_heat *heat_of(const raster_shader *shader) {
    return (raster_heat *)&shader->heat;
}

bool raster_shader_is_generated(const raster_shader *shader, assay_isa isa) {
    return heat_of(shader)->generated[isa] != NULL;
}

/// Code is tried for once, so a sandbox that refuses it costs no more than that.
static const raster_generated *find_code(const raster_shader *shader,
                                         const raster_shader_batch *batch) {
    raster_heat *heat = heat_of(shader);
    if (batch->generation == RASTER_GENERATE_NEVER)
        return NULL;
    if (!heat->is_claimed[batch->isa] &&
        (batch->generation == RASTER_GENERATE_AT_ONCE || heat->lanes >= HOT_LANES) &&
        !atomic_exchange(&heat->is_claimed[batch->isa], true))
        heat->generated[batch->isa] = raster_generate(shader, batch->isa);
    return heat->generated[batch->isa];
}

static void warm_up(const raster_machine *machine) {
    raster_heat *heat = heat_of(machine->shader);
    const uint64_t lanes = (machine->lane_count + LANES_PER_DISPATCH) * (1 + machine->all_rounds);
    if (heat->lanes < HOT_LANES)
        heat->lanes += (unsigned)ASSAY_MIN(lanes, (uint64_t)HOT_LANES);
}

/// Runs the lanes of a batch from `first` on, which lie at the start of the registers.
static bool run_part(const raster_shader *shader, const raster_shader_batch *batch,
                     uint32_t first) {
    raster_shader_batch part = *batch;
    part.lane_count = ASSAY_MIN(batch->lane_count - first, shader->lanes_at_once);
    part.live = batch->live ? batch->live + first : NULL;
    raster_machine machine = {
        .shader = shader,
        .batch = &part,
        .generated = find_code(shader, batch),
        .scratch = batch->scratch,
        .lane_count = (uint32_t)assay_align_up(part.lane_count, RASTER_LANE_GROUP),
    };
    for (size_t group = 0; group < ASSAY_COUNT(machine.groups); group++)
        machine.groups[group] = (uint8_t)group;
    const raster_steps *steps = machine.generated ? &machine.generated->steps : &shader->body;
    ASSAY_KERNELS_FOR(raster_interpreter, batch->isa)->run(&machine, steps->items);
    warm_up(&machine);
    return !machine.is_stopped;
}

/// Lists the registers of the inputs and outputs, each once.
static uint32_t list_ports(const raster_shader_info *info, raster_register *registers) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < info->input_count + info->output_count; i++) {
        registers[count] =
            (i < info->input_count ? info->inputs[i] : info->outputs[i - info->input_count]).offset;
        uint32_t same = 0;
        while (registers[same] != registers[count])
            same++;
        count += same == count;
    }
    return count;
}

/// Runs every part of a batch but the first, each for a time in the place of the first.
static bool run_later_parts(const raster_shader *shader, const raster_shader_batch *batch) {
    raster_register ports[RASTER_INPUT_COUNT + RASTER_OUTPUT_COUNT];
    const uint32_t port_count = list_ports(&shader->info, ports), lanes = shader->lanes_at_once;
    bool has_ended = true;
    for (uint32_t first = lanes; first < batch->lane_count; first += lanes) {
        raster_swap_lanes(batch->scratch, ports, port_count, 0, first, lanes);
        has_ended &= run_part(shader, batch, first);
        raster_swap_lanes(batch->scratch, ports, port_count, 0, first, lanes);
    }
    return has_ended;
}

bool raster_shader_run(const raster_shader *shader, const raster_shader_batch *batch) {
    const bool have_ended =
        batch->lane_count <= shader->lanes_at_once || run_later_parts(shader, batch);
    return run_part(shader, batch, 0) && have_ended;
}

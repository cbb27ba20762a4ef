// Writes the steps of a shader, over as many variables as it likes.
#include "shader/schedule.h"

enum {
    /// Testing a wide condition costs about one addition, and may be mispredicted.
    LEAST_COST_TO_SKIP = 6,
    MAX_LOOKAHEAD = 64, ///< Instructions.
};

/// The number of an array until its first access.
#define UNNUMBERED UINT32_MAX

/// A stretch of steps that is skipped unless its condition holds in some lane.
typedef struct skip {
    raster_literal literal;
    raster_register end;
} skip;

/// The whole shader or the body of a loop, while it is being written.
typedef struct scope {
    raster_register running; ///< The lanes that are in it.
    bool is_loop;
    bool uses_quads; ///< Only through its quad can a lane that is not in it still matter.
    uint32_t skip_count;
    skip skips[RASTER_GUARD_CAPACITY]; ///< Outermost first.
} scope;

typedef struct emitter {
    raster_schedule *schedule;
    raster_shader *shader;
    const raster_instruction *code;
    raster_steps *steps;
    uint32_t *number_of; ///< By value: an index into the shader's lookups or arrays.
    raster_register spent_rounds;
} emitter;

static bool is_wide(const emitter *out, raster_register variable) {
    return out->schedule->variables.items[variable].is_wide;
}

static raster_register add_variable(emitter *out, bool wide) {
    if (ASSAY_PUSH(&out->schedule->variables, (raster_variable){.is_wide = wide}))
        return (raster_register)out->schedule->variables.count - 1;
    out->schedule->is_out_of_memory = true;
    return 0;
}

static void add_step(emitter *out, raster_step step) {
    step.is_wide |= is_wide(out, step.result);
    if (!ASSAY_PUSH(out->steps, step))
        out->schedule->is_out_of_memory = true;
}

static void add_copy(emitter *out, raster_register to, raster_register from) {
    add_step(out, (raster_step){.op = RASTER_STEP_COPY, .result = to, .operands = {from}});
}

static void add_label(emitter *out, raster_register label) {
    add_step(out, (raster_step){.op = RASTER_STEP_LABEL, .result = label});
}

static raster_register widened(emitter *out, raster_register variable) {
    if (variable == 0 || is_wide(out, variable))
        return variable;
    const raster_register copy = add_variable(out, true);
    add_copy(out, copy, variable);
    return copy;
}

/// Splits the address of a step on memory into a variable, if it needs one, and an immediate.
static void split_address(const emitter *out, raster_step *step) {
    const raster_instruction *address = &out->code[step->operands[0]];
    step->target = (int32_t)step->immediate;
    step->immediate = 0;
    if (address->op == RASTER_OP_CONSTANT) {
        step->operands[0] = 0;
        step->immediate = address->immediate;
    } else if (address->op == RASTER_OP_INT_ADD &&
               out->code[address->operands[1]].op == RASTER_OP_CONSTANT) {
        step->operands[0] = address->operands[0];
        step->immediate = out->code[address->operands[1]].immediate;
    }
}

static raster_step plain_step(const emitter *out, raster_value value) {
    const raster_instruction *instruction = &out->code[value];
    raster_step step = {
        .op = instruction->op, .result = value, .immediate = instruction->immediate};
    memcpy(step.operands, instruction->operands, instruction->operand_count * sizeof value);
    if (step.op == RASTER_OP_LOAD || step.op == RASTER_OP_TABLE)
        split_address(out, &step);
    return step;
}

/// The lanes whose results matter, or none if all do.
static raster_register heeded_lanes(const scope *around) {
    return around->is_loop && !around->uses_quads ? around->running : 0;
}

static void add_operation(emitter *out, raster_value value, const scope *around) {
    raster_step step = plain_step(out, value);
    if ((step.op == RASTER_OP_LOAD || step.op == RASTER_OP_TABLE) && is_wide(out, value))
        step.operands[3] = heeded_lanes(around);
    add_step(out, step);
}

static void add_lookup(emitter *out, raster_value value, const scope *around) {
    const raster_instruction *instruction = &out->code[value];
    raster_lookup_step lookup = {
        .op = instruction->op,
        .has_wide_sampler = is_wide(out, instruction->operands[RASTER_LOOKUP_SAMPLER]),
        .has_wide_reached = is_wide(out, instruction->operands[RASTER_LOOKUP_REACHED]),
        .running = around->running,
    };
    for (uint32_t axis = 0; axis < 3; axis++)
        lookup.offset[axis] = raster_lookup_offset(instruction->immediate, axis);
    for (uint32_t i = 0; i < RASTER_MAX_OPERANDS; i++) {
        const raster_instruction *operand = &out->code[instruction->operands[i]];
        if (i == RASTER_LOOKUP_LOD && operand->op == RASTER_OP_CONSTANT && operand->immediate == 0)
            continue;
        const bool must_be_wide = i >= RASTER_LOOKUP_S && is_wide(out, value);
        lookup.operands[i] =
            must_be_wide ? widened(out, instruction->operands[i]) : instruction->operands[i];
    }

    out->number_of[value] = (uint32_t)out->shader->lookups.count;
    if (!ASSAY_PUSH(&out->shader->lookups, lookup))
        out->schedule->is_out_of_memory = true;
    add_step(out, (raster_step){.op = RASTER_STEP_LOOKUP,
                                .is_wide = is_wide(out, value),
                                .immediate = out->number_of[value]});
}

static void add_access(emitter *out, raster_value value, const scope *around) {
    const raster_value *operands = out->code[value].operands;
    const bool writes = raster_op_has(out->code[value].op, RASTER_WRITES);
    raster_step step = {
        .op = out->code[value].op,
        .is_wide = true,
        .result = writes ? 0 : value,
        .operands = {operands[RASTER_MEMORY_INDEX], operands[RASTER_MEMORY_VALUE],
                     operands[RASTER_MEMORY_MASK],
                     writes && around->is_loop ? around->running : heeded_lanes(around)},
        .immediate = out->number_of[operands[RASTER_MEMORY_OBJECT]],
    };
    split_address(out, &step);
    add_step(out, step);
}

/// A lane that control does not reach loads words that it never stored. Through a derivative its
/// neighbours would see what an earlier batch left there, so such a shader starts from zeros.
static void add_array(emitter *out, raster_value array, raster_value first_access) {
    raster_shader *shader = out->shader;
    const raster_array place = {shader->row_count, out->code[array].immediate};
    out->number_of[array] = (uint32_t)shader->arrays.count;
    shader->row_count += place.words;
    if (!ASSAY_PUSH(&shader->arrays, place))
        out->schedule->is_out_of_memory = true;

    if (!shader->info.uses_quads || (raster_clears_every_lane(out->code, first_access) &&
                                     !out->schedule->variables.items[first_access].loop))
        return;
    const raster_register always = add_variable(out, false);
    add_step(out,
             (raster_step){.op = RASTER_OP_CONSTANT, .result = always, .immediate = RASTER_TRUE});
    add_step(out, (raster_step){.op = RASTER_OP_SCRATCH_CLEAR,
                                .is_wide = true,
                                .operands = {[2] = always},
                                .target = (int32_t)out->number_of[array]});
}

static void add_arrays(emitter *out) {
    for (raster_value value = 1; value < out->shader->ir.count; value++) {
        const raster_instruction *instruction = &out->code[value];
        const raster_value array = instruction->operands[RASTER_MEMORY_OBJECT];
        if (instruction->op == RASTER_OP_SCRATCH)
            out->number_of[value] = UNNUMBERED;
        else if (raster_op_has(instruction->op, RASTER_ORDERED) &&
                 out->number_of[array] == UNNUMBERED)
            add_array(out, array, value);
    }
}

static bool is_in_body(const raster_instruction *instruction) {
    return instruction->rate > RASTER_RATE_DRAW && instruction->op != RASTER_OP_INPUT &&
           instruction->op != RASTER_OP_FLAT_INPUT && instruction->op != RASTER_OP_CHANNEL &&
           instruction->op != RASTER_OP_SCRATCH;
}

/// Whether the stretch from `start` on that needs `literal` costs more than the test. A lookup
/// always does, and has to: it would raise notes for operands that were skipped.
static bool is_worth_skipping(const emitter *out, raster_value start, raster_literal literal) {
    const uint32_t enough = is_wide(out, literal / 2) ? LEAST_COST_TO_SKIP : 1;
    const raster_value end = ASSAY_MIN(out->shader->ir.count, start + MAX_LOOKAHEAD);
    uint32_t cost = 0;
    for (raster_value value = start; value < end && cost < enough; value++) {
        if (!is_in_body(&out->code[value]))
            continue;
        if (!raster_guard_has(&out->schedule->variables.items[value].guard, literal))
            break;
        if (is_wide(out, value) || raster_op_is_lookup(out->code[value].op))
            cost += raster_operations[out->code[value].op].cost;
    }
    return cost >= enough;
}

/// Ends the skips that must not pass over an instruction with this guard.
static void close_skips(emitter *out, scope *around, const raster_guard *guard) {
    uint32_t kept = 0;
    while (kept < around->skip_count && raster_guard_has(guard, around->skips[kept].literal))
        kept++;
    while (around->skip_count > kept)
        add_label(out, around->skips[--around->skip_count].end);
}

static bool is_open(const scope *around, raster_literal literal) {
    for (uint32_t i = 0; i < around->skip_count; i++)
        if (around->skips[i].literal == literal)
            return true;
    return false;
}

static void guard_instruction(emitter *out, scope *around, raster_value value) {
    const raster_guard guard = out->schedule->variables.items[value].guard;
    close_skips(out, around, &guard);
    for (uint32_t i = 0; i < guard.count; i++) {
        const raster_literal literal = guard.literals[i];
        if (is_open(around, literal) || !is_worth_skipping(out, value, literal))
            continue;
        const raster_register end = add_variable(out, false);
        around->skips[around->skip_count++] = (skip){literal, end};
        const raster_register heeded = is_wide(out, literal / 2) ? heeded_lanes(around) : 0;
        add_step(out, (raster_step){.op = literal % 2 ? RASTER_STEP_SKIP_IF_ALL
                                                      : RASTER_STEP_SKIP_IF_NONE,
                                    .operands = {literal / 2, heeded},
                                    .target = end});
    }
}

static void add_instructions(emitter *out, raster_value start, scope *around);

static bool belongs_to(const emitter *out, raster_value value, raster_op op, raster_value loop) {
    return out->code[value].op == op && out->schedule->variables.items[value].loop == loop;
}

/// All PHIs change at once, so one that another takes its next value from is copied first.
static void add_next_round(emitter *out, raster_value loop, raster_value repeat) {
    const size_t first_copy = out->steps->count;
    for (raster_value value = loop; value < repeat; value++) {
        const raster_value *operands = out->code[value].operands;
        if (belongs_to(out, value, RASTER_OP_NEXT, loop) && operands[0] != operands[1] &&
            belongs_to(out, operands[1], RASTER_OP_PHI, loop))
            add_copy(out, add_variable(out, is_wide(out, operands[1])), operands[1]);
    }
    size_t copy = first_copy;
    for (raster_value value = loop; value < repeat && !out->schedule->is_out_of_memory; value++) {
        const raster_value *operands = out->code[value].operands;
        if (!belongs_to(out, value, RASTER_OP_NEXT, loop) || operands[0] == operands[1])
            continue;
        const bool was_copied = belongs_to(out, operands[1], RASTER_OP_PHI, loop);
        add_copy(out, operands[0], was_copied ? out->steps->items[copy++].result : operands[1]);
    }
}

/// Writes a whole loop, and returns its REPEAT.
static raster_value add_loop(emitter *out, raster_value loop, const scope *around) {
    const raster_register running = add_variable(out, true), leaving = add_variable(out, true);
    const raster_register state = add_variable(out, false), top = add_variable(out, false);
    const raster_register again = add_variable(out, false), end = add_variable(out, false);
    const raster_register done = add_variable(out, false);
    const raster_step round = {.op = RASTER_STEP_ROUND,
                               .operands = {state},
                               .immediate = (uint32_t)out->shader->loops.count,
                               .target = top};
    if (!ASSAY_PUSH(&out->shader->loops, (raster_loop_step){0}))
        out->schedule->is_out_of_memory = true;
    raster_value repeat = loop;
    scope body = {.running = running, .is_loop = true};
    for (; !belongs_to(out, repeat, RASTER_OP_REPEAT, loop); repeat++)
        body.uses_quads |= raster_op_uses_quads(out->code[repeat].op);

    for (raster_value value = loop; value < repeat; value++)
        if (belongs_to(out, value, RASTER_OP_RESULT, loop))
            add_step(out, (raster_step){.op = RASTER_OP_CONSTANT, .result = value});
    add_step(out, (raster_step){.op = RASTER_STEP_ENTER,
                                .result = running,
                                .operands = {out->code[loop].operands[0], around->running, state},
                                .target = end});
    for (raster_value value = loop; value < repeat; value++)
        if (belongs_to(out, value, RASTER_OP_PHI, loop))
            add_copy(out, value, out->code[value].operands[1]);

    add_step(out, round);
    add_label(out, top);
    add_instructions(out, loop + 1, &body);
    add_step(out, (raster_step){.op = RASTER_STEP_LEAVE,
                                .result = leaving,
                                .operands = {out->code[repeat].operands[1], running, state,
                                             out->spent_rounds},
                                .target = again});
    for (raster_value value = loop; value < repeat; value++)
        if (belongs_to(out, value, RASTER_OP_RESULT, loop))
            add_step(out, (raster_step){
                              .op = RASTER_STEP_CAPTURE,
                              .result = value,
                              .operands = {leaving, out->code[value].operands[1], value, state}});
    add_step(out, (raster_step){.op = RASTER_STEP_EXIT, .operands = {state}, .target = done});
    add_label(out, again);
    add_next_round(out, loop, repeat);
    add_step(out, round);
    add_label(out, done);
    add_step(out, (raster_step){.op = RASTER_STEP_REGROUP,
                                .operands = {state},
                                .immediate = round.immediate});
    add_label(out, end);
    return repeat;
}

/// Writes instructions up to the end of the scope.
static void add_instructions(emitter *out, raster_value start, scope *around) {
    const uint32_t count = out->shader->ir.count;
    for (raster_value value = start; value < count && out->code[value].op != RASTER_OP_REPEAT;
         value++) {
        const raster_instruction *instruction = &out->code[value];
        if (instruction->op == RASTER_OP_CHANNEL && !out->schedule->is_out_of_memory)
            out->shader->lookups.items[out->number_of[instruction->operands[0]]]
                .results[instruction->immediate] = value;
        if (!is_in_body(instruction))
            continue;
        guard_instruction(out, around, value);
        if (instruction->op == RASTER_OP_LOOP)
            value = add_loop(out, value, around);
        else if (raster_op_is_lookup(instruction->op))
            add_lookup(out, value, around);
        else if (raster_op_has(instruction->op, RASTER_ORDERED))
            add_access(out, value, around);
        else if (!raster_op_has(instruction->op, RASTER_STRUCTURAL))
            add_operation(out, value, around);
    }
    close_skips(out, around, &(raster_guard){0});
}

/// The body starts by setting every constant and prepared value; those that it does not use are
/// dropped with the other dead steps.
static void add_invariants(emitter *out) {
    for (raster_value value = 1; value < out->shader->ir.count; value++) {
        if (out->code[value].op == RASTER_OP_CONSTANT)
            add_step(out, plain_step(out, value));
        else if (out->code[value].rate <= RASTER_RATE_DRAW)
            add_step(out, (raster_step){.op = RASTER_STEP_IMPORT, .result = value});
    }
}

static void add_ports(emitter *out) {
    raster_shader_info *info = &out->shader->info;
    raster_value inputs[RASTER_INPUT_COUNT] = {0};
    for (raster_value value = 1; value < out->shader->ir.count; value++)
        if (out->code[value].op == RASTER_OP_INPUT || out->code[value].op == RASTER_OP_FLAT_INPUT)
            inputs[out->code[value].immediate] = value;
    for (uint32_t slot = 0; slot < RASTER_INPUT_COUNT; slot++)
        if (inputs[slot])
            info->inputs[info->input_count++] = (raster_port){slot, inputs[slot]};
    for (uint32_t slot = 0; slot < RASTER_OUTPUT_COUNT; slot++)
        if (out->shader->ir.outputs[slot])
            info->outputs[info->output_count++] =
                (raster_port){slot, widened(out, out->shader->ir.outputs[slot])};
}

static void add_body(emitter *out) {
    scope whole = {0};
    out->steps = &out->shader->body;
    add_invariants(out);
    if (out->shader->info.has_loops) {
        whole.running = add_variable(out, true);
        out->spent_rounds = add_variable(out, true);
        add_step(out, (raster_step){.op = RASTER_STEP_RUNNING, .result = whole.running});
        add_step(out, (raster_step){.op = RASTER_OP_CONSTANT, .result = out->spent_rounds});
    }
    add_arrays(out);
    add_instructions(out, 1, &whole);
    add_ports(out);
    add_step(out, (raster_step){.op = RASTER_STEP_END});
}

/// Turns into labels the steps whose results nothing reads, such as addresses that a LOAD took in.
static void drop_dead_steps(emitter *out, raster_steps *steps, bool *is_read) {
    for (size_t index = steps->count; index-- > 0;) {
        raster_step *step = &steps->items[index];
        const bool is_value = step->result != 0 && step->result < out->shader->ir.count &&
                              !raster_op_has(out->code[step->result].op, RASTER_STRUCTURAL);
        if (is_value && !is_read[step->result]) {
            *step = (raster_step){.op = RASTER_STEP_LABEL};
            continue;
        }
        const raster_mentions mentions = raster_step_mentions(out->shader, step);
        for (uint32_t i = 0; i < mentions.read_count; i++)
            is_read[*mentions.items[i]] = true;
    }
}

/// Computes and exports what the body imports.
static void add_prologue(emitter *out) {
    raster_shader *shader = out->shader;
    out->steps = &shader->prologue;
    for (raster_value value = 1; value < shader->ir.count; value++)
        if (out->code[value].rate <= RASTER_RATE_DRAW)
            add_step(out, plain_step(out, value));

    uint32_t word_count = 0;
    for (size_t index = 0; index < shader->body.count; index++) {
        raster_step *step = &shader->body.items[index];
        if (step->op != RASTER_STEP_IMPORT)
            continue;
        step->immediate = word_count++;
        add_step(out, (raster_step){.op = RASTER_STEP_EXPORT,
                                    .operands = {step->result},
                                    .immediate = step->immediate});
    }
    add_step(out, (raster_step){.op = RASTER_STEP_END});
    shader->info.prepared_size = word_count * (uint32_t)sizeof(uint32_t);
}

static void add_all_steps(emitter *out) {
    add_body(out);
    const size_t variable_count = out->schedule->variables.count;
    bool *is_read = assay_allocate(variable_count, sizeof *is_read);
    out->schedule->is_out_of_memory |= !is_read;
    if (!out->schedule->is_out_of_memory) {
        for (uint32_t i = 0; i < out->shader->info.output_count; i++)
            is_read[out->shader->info.outputs[i].offset] = true;
        drop_dead_steps(out, &out->shader->body, is_read);
        add_prologue(out);
        memset(is_read, 0, variable_count);
        drop_dead_steps(out, &out->shader->prologue, is_read);
    }
    assay_free(is_read);
}

void raster_emit_steps(raster_schedule *schedule) {
    emitter out = {
        .schedule = schedule,
        .shader = schedule->shader,
        .code = schedule->shader->ir.instructions,
        .number_of = assay_allocate(schedule->shader->ir.count, sizeof(uint32_t)),
    };
    if (out.number_of)
        add_all_steps(&out);
    else
        schedule->is_out_of_memory = true;
    assay_free(out.number_of);
}

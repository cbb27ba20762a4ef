// Gives each variable a register, by linear scan. The one freed last is taken first, so that a
// shader of any length works within the first-level cache.
#include "shader/schedule.h"

enum {
    /// The most scalars that arrays take, unless one group of lanes alone needs more.
    ARRAY_BUDGET = 1 << 18,
    /// Generated code reaches the same lanes of many registers, which must not share a cache set.
    WIDE_SIZE = RASTER_LANES + RASTER_LANE_GROUP,
};

/// The steps between which a variable is needed; for a label, `first` is where it is.
typedef struct interval {
    bool is_seen;
    uint32_t first, last;
    raster_register place;
    raster_register next_to_end; ///< The next variable with the same `last`.
} interval;

typedef struct allocation {
    raster_shader *shader;
    const raster_variable *variables;
    uint32_t variable_count;
    interval *intervals;
    raster_register *ending; ///< By step: the first variable whose `last` it is.
    raster_register *spare; ///< Free registers: narrow ones from the start, wide ones from the end.
    uint32_t spare_counts[2];
    uint32_t size; ///< Scalars.
    bool is_out_of_memory;
} allocation;

raster_mentions raster_step_mentions(raster_shader *shader, raster_step *step) {
    raster_mentions mentions = {0};
    if (step->op == RASTER_STEP_LOOKUP) {
        raster_lookup_step *lookup = &shader->lookups.items[step->immediate];
        for (int i = 0; i < RASTER_MAX_OPERANDS; i++)
            mentions.items[mentions.count++] = &lookup->operands[i];
        mentions.items[mentions.count++] = &lookup->running;
        mentions.read_count = mentions.count;
        for (int i = 0; i < 4; i++)
            mentions.items[mentions.count++] = &lookup->results[i];
    } else if (step->op != RASTER_STEP_LABEL) {
        for (int i = 0; i < RASTER_STEP_OPERANDS; i++)
            mentions.items[mentions.count++] = &step->operands[i];
        mentions.read_count = mentions.count;
        mentions.items[mentions.count++] = &step->result;
    }
    return mentions;
}

/// Removes the labels, and turns the target of each jump into a distance.
static void resolve_labels(const allocation *pass, raster_steps *steps) {
    uint32_t count = 0;
    for (size_t index = 0; index < steps->count; index++) {
        if (steps->items[index].op == RASTER_STEP_LABEL)
            pass->intervals[steps->items[index].result].first = count;
        else
            steps->items[count++] = steps->items[index];
    }
    steps->count = count;
    for (uint32_t index = 0; index < count; index++) {
        raster_step *step = &steps->items[index];
        if (raster_step_jumps(step))
            step->target = (int32_t)pass->intervals[step->target].first - (int32_t)index;
    }
}

static void extend(interval *span, uint32_t index) {
    if (!span->is_seen)
        *span = (interval){.is_seen = true, .first = index};
    span->last = index;
}

uint32_t raster_step_cost(const raster_step *step) {
    if (!step->is_wide)
        return 0;
    if (step->op == RASTER_STEP_LOOKUP)
        return raster_operations[RASTER_OP_SAMPLE].cost;
    return step->op < RASTER_OP_COUNT ? raster_operations[step->op].cost : 1;
}

/// What a loop takes from before it is needed until its last round, and is carried with its group.
static void extend_over_loop(allocation *pass, raster_steps *steps, uint32_t top, uint32_t jump) {
    raster_shader *shader = pass->shader;
    raster_loop_step *loop = &shader->loops.items[steps->items[jump].immediate];
    loop->first_carried = (uint32_t)shader->carried.count;
    for (uint32_t index = top; index < jump; index++) {
        const raster_mentions mentions = raster_step_mentions(shader, &steps->items[index]);
        loop->round_cost += raster_step_cost(&steps->items[index]);
        for (uint32_t i = 0; i < mentions.count; i++) {
            const raster_register variable = *mentions.items[i];
            if (pass->intervals[variable].first >= top || pass->intervals[variable].last == jump)
                continue;
            pass->intervals[variable].last = jump;
            if (pass->variables[variable].is_wide && !ASSAY_PUSH(&shader->carried, variable))
                pass->is_out_of_memory = true;
        }
    }
    loop->carried_count = (uint32_t)shader->carried.count - loop->first_carried;
}

static void find_intervals(allocation *pass, raster_steps *steps) {
    for (uint32_t index = 0; index < steps->count; index++) {
        raster_step *step = &steps->items[index];
        const raster_mentions mentions = raster_step_mentions(pass->shader, step);
        for (uint32_t i = 0; i < mentions.count; i++)
            extend(&pass->intervals[*mentions.items[i]], index);
        if (step->op == RASTER_STEP_ROUND && step->target < 0)
            extend_over_loop(pass, steps, index + step->target, index);
    }
}

static raster_register *spare_slot(const allocation *pass, bool is_wide, uint32_t index) {
    return &pass->spare[is_wide ? pass->variable_count - 1 - index : index];
}

/// The register of a variable, which gets one when it is first asked for.
static raster_register place_of(allocation *pass, raster_register variable) {
    interval *span = &pass->intervals[variable];
    const bool is_wide = pass->variables[variable].is_wide;
    if (variable == 0 || span->place != 0)
        return span->place;
    if (pass->spare_counts[is_wide] > 0) {
        span->place = *spare_slot(pass, is_wide, --pass->spare_counts[is_wide]);
    } else {
        span->place = pass->size;
        pass->size += is_wide ? WIDE_SIZE : RASTER_NARROW_SIZE;
    }
    return span->place;
}

static void release_ending(allocation *pass, uint32_t index) {
    for (raster_register variable = pass->ending[index]; variable != 0;
         variable = pass->intervals[variable].next_to_end) {
        const bool is_wide = pass->variables[variable].is_wide;
        if (pass->intervals[variable].place != 0)
            *spare_slot(pass, is_wide, pass->spare_counts[is_wide]++) =
                pass->intervals[variable].place;
    }
}

static void place_step(allocation *pass, raster_step *step, uint32_t index) {
    for (int i = 0; i < RASTER_STEP_OPERANDS; i++)
        step->strides[i] = pass->variables[step->operands[i]].is_wide;
    step->last_use = pass->intervals[step->result].last;

    // A step that works lane by lane may write over an operand that it is the last to read.
    const bool works_in_place = step->op != RASTER_STEP_LOOKUP && !raster_step_jumps(step);
    const raster_mentions mentions = raster_step_mentions(pass->shader, step);
    for (uint32_t i = 0; i < mentions.count; i++) {
        if (i == mentions.read_count && works_in_place)
            release_ending(pass, index);
        *mentions.items[i] = place_of(pass, *mentions.items[i]);
    }
    if (!works_in_place)
        release_ending(pass, index);
}

/// Returns the scalars of scratch memory that the steps need.
static uint32_t allocate(allocation *pass, raster_steps *steps, raster_shader_info *ports) {
    resolve_labels(pass, steps);
    memset(pass->intervals, 0, pass->variable_count * sizeof *pass->intervals);
    memset(pass->ending, 0, steps->count * sizeof *pass->ending);
    pass->spare_counts[0] = pass->spare_counts[1] = 0;
    pass->size = RASTER_NARROW_SIZE; // Offset 0 stands for no register.

    for (uint32_t i = 0; ports && i < ports->input_count; i++)
        extend(&pass->intervals[ports->inputs[i].offset], 0);
    find_intervals(pass, steps);
    for (uint32_t i = 0; ports && i < ports->output_count; i++)
        extend(&pass->intervals[ports->outputs[i].offset], (uint32_t)steps->count - 1);
    for (raster_register variable = 1; variable < pass->variable_count; variable++) {
        interval *span = &pass->intervals[variable];
        span->next_to_end = pass->ending[span->last];
        pass->ending[span->last] = variable;
    }

    for (uint32_t i = 0; ports && i < ports->input_count; i++)
        ports->inputs[i].offset = place_of(pass, ports->inputs[i].offset);
    for (uint32_t index = 0; index < steps->count; index++)
        place_step(pass, &steps->items[index], index);
    for (uint32_t i = 0; ports && i < ports->output_count; i++)
        ports->outputs[i].offset = place_of(pass, ports->outputs[i].offset);
    return pass->size;
}

/// Puts the arrays after `size` scalars of registers, and returns the scalars of both.
static uint32_t place_arrays(raster_shader *shader, uint32_t size) {
    shader->rows = size;
    shader->lanes_at_once = RASTER_LANES;
    while (shader->lanes_at_once > RASTER_LANE_GROUP &&
           shader->lanes_at_once * shader->row_count > ARRAY_BUDGET)
        shader->lanes_at_once /= 2;
    return size + shader->lanes_at_once * shader->row_count;
}

void raster_allocate_registers(raster_schedule *schedule) {
    raster_shader *shader = schedule->shader;
    const size_t count = schedule->variables.count;
    allocation pass = {
        .shader = shader,
        .variables = schedule->variables.items,
        .variable_count = (uint32_t)count,
        .intervals = assay_allocate(count, sizeof(interval)),
        .ending = assay_allocate(ASSAY_MAX(shader->prologue.count, shader->body.count),
                                 sizeof(raster_register)),
        .spare = assay_allocate(count, sizeof(raster_register)),
    };
    if (pass.intervals && pass.ending && pass.spare) {
        const uint32_t prologue_size = allocate(&pass, &shader->prologue, NULL);
        const uint32_t body_size =
            place_arrays(shader, allocate(&pass, &shader->body, &shader->info));
        for (size_t i = 0; i < shader->carried.count; i++)
            shader->carried.items[i] = pass.intervals[shader->carried.items[i]].place;
        schedule->is_out_of_memory = pass.is_out_of_memory;
        shader->info.scratch_size =
            ASSAY_MAX(prologue_size, body_size) * (uint32_t)sizeof(raster_scalar);
    } else {
        schedule->is_out_of_memory = true;
    }
    assay_free(pass.intervals);
    assay_free(pass.ending);
    assay_free(pass.spare);
}

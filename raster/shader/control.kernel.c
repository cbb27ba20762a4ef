// The steps that jump: skips and loops.
//
// A loop drops the groups in which no lane is still running. Steps walk the registers from their
// start, so a finished group at the end is dropped by lowering the machine's count of lanes, and
// one in the middle first changes places with the last. When the loop ends, all go back.
#include "shader/kernel.h"

enum {
    MAX_GROUPS = RASTER_LANES / RASTER_LANE_GROUP,
    /// Of swapping two groups of one register and swapping them back, in additions on one group.
    SWAP_COST = 3,
};

/// What a loop keeps in a narrow register while it runs.
typedef struct __attribute__((may_alias)) loop_state {
    uint32_t rounds_before;  ///< The machine's `open_rounds` when it began.
    uint32_t lanes_before;   ///< The machine's `lane_count` when it began.
    uint32_t busy_groups;    ///< A bit for each place whose group has a running lane.
    uint32_t parting_groups; ///< Likewise, for a lane that left in the latest round.
    uint32_t wasted_cost;    ///< Of the rounds that had finished groups in the middle.
    uint32_t swap_count;
    uint8_t swaps[MAX_GROUPS][2];
} loop_state;
_Static_assert(sizeof(loop_state) <= RASTER_NARROW_SIZE * sizeof(raster_scalar), "one register");

ASSAY_INLINE loop_state *state_in(const raster_machine *machine, raster_register place) {
    return (loop_state *)(machine->scratch + place);
}

/// Jumps if the first operand has these bits in every lane that counts.
ASSAY_INLINE const raster_step *skip_if(raster_machine *machine, const raster_step *step,
                                        uint32_t bits) {
    const vu32 *condition = vectors_of(machine, step->operands[0]);
    const vu32 *heeded = step->operands[1] ? vectors_of(machine, step->operands[1]) : NULL;
    const size_t count = vector_count(machine, step->strides[0]);
    vu32 differences = (condition[0] ^ bits) & (heeded ? heeded[0] : vu32_splat(RASTER_TRUE));
    if (is_any((vu32)(differences != 0)))
        return step + 1;
    for (size_t i = 1; heeded && i < count; i++)
        differences |= (condition[i] ^ bits) & heeded[i];
    for (size_t i = 1; !heeded && i < count; i++)
        differences |= condition[i] ^ bits;
    return step + (is_any((vu32)(differences != 0)) ? 1 : step->target);
}

const raster_step *ASSAY_KERNEL(raster_run_skip_if_none)(raster_machine *machine,
                                                         const raster_step *step) {
    return skip_if(machine, step, 0);
}

const raster_step *ASSAY_KERNEL(raster_run_skip_if_all)(raster_machine *machine,
                                                        const raster_step *step) {
    return skip_if(machine, step, RASTER_TRUE);
}

ASSAY_INLINE vu32 live_lanes(const raster_machine *machine, size_t vector) {
    const raster_scalar *live = machine->batch->live;
    return live ? vu32_load(live + raster_lane_at(machine, vector * ASSAY_LANES))
                : vu32_splat(RASTER_TRUE);
}

const raster_step *ASSAY_KERNEL(raster_run_running)(raster_machine *machine,
                                                    const raster_step *step) {
    vu32 *result = vectors_of(machine, step->result);
    for (size_t i = 0; i < vector_count(machine, true); i++) {
        const vu32 lanes = (vu32)vi32_iota() + (uint32_t)i * ASSAY_LANES;
        result[i] = (vu32)(lanes < machine->batch->lane_count);
        if (!machine->shader->info.uses_quads)
            result[i] &= live_lanes(machine, i);
    }
    return step + 1;
}

const raster_step *ASSAY_KERNEL(raster_run_enter)(raster_machine *machine,
                                                  const raster_step *step) {
    cursor entering = operand(machine, step, 0), around = operand(machine, step, 1);
    vu32 *running = vectors_of(machine, step->result);
    const uint32_t groups = machine->lane_count / RASTER_LANE_GROUP;
    uint32_t busy_groups = 0;
    for (uint32_t group = 0; group < groups; group++) {
        vu32 any = {0};
        RASTER_UNROLL
        for (size_t i = 0; i < GROUP_VECTORS; i++)
            any |= *running++ = take(&entering) & take(&around);
        busy_groups |= (uint32_t)is_any(any) << group;
    }
    *state_in(machine, step->operands[2]) = (loop_state){.rounds_before = machine->open_rounds,
                                                         .lanes_before = machine->lane_count,
                                                         .busy_groups = busy_groups};
    return step + (busy_groups ? 1 : step->target);
}

ASSAY_INLINE void swap_groups(raster_machine *machine, const raster_loop_step *loop,
                              const uint8_t places[2]) {
    const uint8_t first = machine->groups[places[0]];
    machine->groups[places[0]] = machine->groups[places[1]];
    machine->groups[places[1]] = first;
    raster_swap_lanes(machine->scratch, machine->shader->carried.items + loop->first_carried,
                      loop->carried_count, places[0] * RASTER_LANE_GROUP,
                      places[1] * RASTER_LANE_GROUP, RASTER_LANE_GROUP);
}

ASSAY_INLINE bool has_gap(uint32_t groups) {
    return (groups & (groups + 1)) != 0;
}

ASSAY_INLINE uint32_t last_group(uint32_t groups) {
    return 31 - (uint32_t)__builtin_clz(groups);
}

/// Closes the gaps once they have wasted as much as that costs, so a short loop never pays for it.
static void consider_gaps(raster_machine *machine, const raster_loop_step *loop,
                          loop_state *state) {
    state->wasted_cost += loop->round_cost;
    if (state->wasted_cost < SWAP_COST * loop->carried_count)
        return;
    state->wasted_cost = 0;
    while (has_gap(state->busy_groups)) {
        uint8_t *places = state->swaps[state->swap_count++];
        places[0] = (uint8_t)__builtin_ctz(~state->busy_groups);
        places[1] = (uint8_t)last_group(state->busy_groups);
        state->busy_groups ^= 1u << places[0] | 1u << places[1];
        swap_groups(machine, loop, places);
    }
}

const raster_step *ASSAY_KERNEL(raster_run_round)(raster_machine *machine,
                                                  const raster_step *step) {
    loop_state *state = state_in(machine, step->operands[0]);
    if (has_gap(state->busy_groups))
        consider_gaps(machine, &machine->shader->loops.items[step->immediate], state);
    machine->lane_count = (last_group(state->busy_groups) + 1) * RASTER_LANE_GROUP;
    return step + step->target;
}

const raster_step *ASSAY_KERNEL(raster_run_regroup)(raster_machine *machine,
                                                    const raster_step *step) {
    const loop_state *state = state_in(machine, step->operands[0]);
    for (uint32_t i = state->swap_count; i-- > 0;)
        swap_groups(machine, &machine->shader->loops.items[step->immediate], state->swaps[i]);
    machine->lane_count = state->lanes_before;
    machine->open_rounds = state->rounds_before;
    return step + 1;
}

/// A bit for each place whose group has a running lane that is not to go on.
ASSAY_INLINE uint32_t find_parting_groups(const raster_machine *machine, const raster_step *step,
                                          const loop_state *state) {
    const vu32 *continuing = vectors_of(machine, step->operands[0]);
    if (!step->strides[0])
        return continuing[0][0] == 0 ? state->busy_groups : 0;
    const vu32 *running = vectors_of(machine, step->operands[1]);
    uint32_t parting = 0;
    for (size_t group = machine->lane_count / RASTER_LANE_GROUP; group-- > 0;) {
        vu32 leaving = {0};
        RASTER_UNROLL
        for (size_t i = 0; i < GROUP_VECTORS; i++)
            leaving |= running[group * GROUP_VECTORS + i] & ~continuing[group * GROUP_VECTORS + i];
        parting = 2 * parting + is_any(leaving);
    }
    return parting;
}

/// A lane has had the rounds of the loops that it has left, and those of the loops still open.
ASSAY_INLINE void part_lanes(raster_machine *machine, const raster_step *step, loop_state *state,
                             bool may_be_over) {
    const cursor continuing = operand(machine, step, 0);
    vu32 *running = vectors_of(machine, step->operands[1]);
    vu32 *spent = vectors_of(machine, step->operands[3]);
    vu32 *leaving = vectors_of(machine, step->result), stopped = {0};
    const uint32_t rounds = machine->open_rounds, own_rounds = rounds - state->rounds_before;
    uint32_t busy_groups = state->busy_groups;
    for (uint32_t left = state->parting_groups; left != 0; left &= left - 1) {
        const size_t group = (size_t)__builtin_ctz(left);
        vu32 staying = {0};
        RASTER_UNROLL
        for (size_t in_group = 0; in_group < GROUP_VECTORS; in_group++) {
            const size_t i = group * GROUP_VECTORS + in_group;
            const vu32 ran = running[i];
            vu32 stays = ran & continuing.at[i * continuing.stride];
            if (may_be_over) {
                const vu32 is_over = (vu32)(spent[i] + rounds >= RASTER_STEP_LIMIT);
                stopped |= stays & is_over & live_lanes(machine, i);
                stays &= ~is_over;
            }
            leaving[i] = ran & ~stays;
            spent[i] += ran & ~stays & own_rounds;
            running[i] = stays;
            staying |= stays;
        }
        busy_groups ^= (uint32_t)!is_any(staying) << group;
    }
    state->busy_groups = busy_groups;
    machine->is_stopped |= is_any(stopped);
}

/// Only when the batch as a whole has passed the step limit can any one lane have done so.
const raster_step *ASSAY_KERNEL(raster_run_leave)(raster_machine *machine,
                                                  const raster_step *step) {
    loop_state *state = state_in(machine, step->operands[2]);
    machine->open_rounds++;
    if (++machine->all_rounds >= RASTER_STEP_LIMIT) {
        state->parting_groups = state->busy_groups;
        part_lanes(machine, step, state, true);
        return step + 1;
    }
    state->parting_groups = find_parting_groups(machine, step, state);
    if (state->parting_groups == 0)
        return step + step->target;
    part_lanes(machine, step, state, false);
    return step + 1;
}

const raster_step *ASSAY_KERNEL(raster_run_capture)(raster_machine *machine,
                                                    const raster_step *step) {
    const uint32_t parting = state_in(machine, step->operands[3])->parting_groups;
    const vi32 *leaving = (const vi32 *)vectors_of(machine, step->operands[0]);
    const cursor values = operand(machine, step, 1);
    vu32 *result = vectors_of(machine, step->result);
    for (uint32_t left = parting; left != 0; left &= left - 1) {
        const size_t first = (size_t)__builtin_ctz(left) * GROUP_VECTORS;
        RASTER_UNROLL
        for (size_t i = first; i < first + GROUP_VECTORS; i++)
            result[i] = vu32_select(leaving[i], values.at[i * values.stride], result[i]);
    }
    return step + 1;
}

const raster_step *ASSAY_KERNEL(raster_run_exit)(raster_machine *machine, const raster_step *step) {
    return step + (state_in(machine, step->operands[0])->busy_groups ? 1 : step->target);
}

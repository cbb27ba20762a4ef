// The wide interpreter. Each step is a short loop over the vectors of its registers, so the cost
// of finding the next step is spread over up to RASTER_LANES lanes.
#include "raster/gather.h"
#include "shader/lane_math.h"
#include "shader/steps.h"

/// Runs a step and returns the next, or NULL at the end.
typedef const raster_step *handler(raster_machine *machine, const raster_step *step);

/// A walk over the vectors of an operand.
typedef struct cursor {
    vu32 *at;
    size_t stride;
} cursor;

ASSAY_INLINE vu32 *vectors_of(const raster_machine *machine, raster_register place) {
    return (vu32 *)(machine->scratch + place);
}

ASSAY_INLINE cursor operand(const raster_machine *machine, const raster_step *step, int index) {
    return (cursor){vectors_of(machine, step->operands[index]), step->strides[index]};
}

ASSAY_INLINE vu32 take(cursor *from) {
    const vu32 lanes = *from->at;
    from->at += from->stride;
    return lanes;
}

ASSAY_INLINE size_t vector_count(const raster_machine *machine, bool is_wide) {
    return is_wide ? machine->lane_count / ASSAY_LANES : 1;
}

/// The registers of a step that works lane by lane.
typedef struct walk {
    cursor operands[RASTER_STEP_OPERANDS];
    vu32 *result;
} walk;

ASSAY_INLINE walk begin_walk(const raster_machine *machine, const raster_step *step) {
    return (walk){{operand(machine, step, 0), operand(machine, step, 1), operand(machine, step, 2),
                   operand(machine, step, 3)},
                  vectors_of(machine, step->result)};
}

ASSAY_INLINE void advance(walk *place, size_t vectors) {
    place->result += vectors;
    RASTER_UNROLL
    for (int i = 0; i < RASTER_STEP_OPERANDS; i++)
        place->operands[i].at += place->operands[i].stride * vectors;
}

ASSAY_INLINE void fill_narrow(vu32 *result, vu32 lanes) {
    RASTER_UNROLL
    for (int i = 0; i < RASTER_ROUND_VECTORS; i++)
        result[i] = lanes;
}

/// Defines the step `op`, whose result is `expression` of the operands a, b, c and d read as
/// `type`. Only one that `is_short` is worth unrolling.
#define DEFINE_STEP(op, type, expression, is_short)                                                \
    ASSAY_INLINE vu32 compute_##op(const walk *place, int i) {                                     \
        const cursor *from = place->operands;                                                      \
        __attribute__((unused)) const type a = (type)from[0].at[i], b = (type)from[1].at[i],       \
                                           c = (type)from[2].at[i], d = (type)from[3].at[i];       \
        return (vu32)(expression);                                                                 \
    }                                                                                              \
    static const raster_step *run_##op(raster_machine *machine, const raster_step *step) {         \
        walk place = begin_walk(machine, step);                                                    \
        size_t left = vector_count(machine, step->is_wide);                                        \
        for (; (is_short) && left >= RASTER_ROUND_VECTORS; left -= RASTER_ROUND_VECTORS) {         \
            RASTER_UNROLL                                                                          \
            for (int i = 0; i < RASTER_ROUND_VECTORS; i++)                                         \
                place.result[i] = compute_##op(&place, i);                                         \
            advance(&place, RASTER_ROUND_VECTORS);                                                 \
        }                                                                                          \
        for (; left > 0; left--, advance(&place, 1))                                               \
            *place.result = compute_##op(&place, 0);                                               \
        if (!step->is_wide)                                                                        \
            fill_narrow(place.result - 1, place.result[-1]);                                       \
        return step + 1;                                                                           \
    }
#define DEFINE_SHORT_STEP(op, type, expression) DEFINE_STEP(op, type, expression, true)
#define DEFINE_LONG_STEP(op, type, expression) DEFINE_STEP(op, type, expression, false)

#define ADD(a, b) ((a) + (b))
#define SUBTRACT(a, b) ((a) - (b))
#define SUBTRACT_FROM(a, b) ((b) - (a))
#define MULTIPLY(a, b) ((a) * (b))
#define MIN(a, b) vf32_min(b, a)
#define MAX(a, b) vf32_max(b, a)

// clang-format off
#define FOR_EACH_LONG_STEP(X)                                                                      \
    X(RASTER_OP_DIVIDE, vf32, a / b)                                                               \
    X(RASTER_OP_SQRT, vf32, vf32_sqrt(a))                                                          \
    X(RASTER_OP_SIN, vf32, lanes_sin(a))                                                           \
    X(RASTER_OP_COS, vf32, lanes_cos(a))                                                           \
    X(RASTER_OP_EXP2, vf32, lanes_exp2(a))                                                         \
    X(RASTER_OP_LOG2, vf32, lanes_log2(a))                                                         \
    X(RASTER_OP_ATAN2, vf32, lanes_atan2(a, b))                                                    \
    X(RASTER_OP_INT_DIVIDE, vi32, lanes_int_divide(a, b))                                          \
    X(RASTER_OP_UINT_DIVIDE, vu32, lanes_uint_divide(a, b))                                        \
    X(RASTER_OP_FLOAT_TO_INT, vf32, lanes_to_int(a))                                               \
    X(RASTER_OP_FLOAT_TO_UINT, vf32, lanes_to_uint(a))                                             \
    X(RASTER_OP_FLOAT_TO_HALF, vf32, lanes_to_half(a))                                             \
    X(RASTER_OP_HALF_TO_FLOAT, vu32, lanes_from_half(a))

#define FOR_EACH_SHORT_STEP(X)                                                                     \
    X(RASTER_OP_ADD, vf32, a + b)                                                                  \
    X(RASTER_OP_SUBTRACT, vf32, a - b)                                                             \
    X(RASTER_OP_MULTIPLY, vf32, a * b)                                                             \
    X(RASTER_OP_MIN, vf32, MIN(a, b))                                                              \
    X(RASTER_OP_MAX, vf32, MAX(a, b))                                                              \
    X(RASTER_OP_NEGATE, vf32, -a)                                                                  \
    X(RASTER_OP_ABS, vf32, vf32_abs(a))                                                            \
    X(RASTER_OP_FLOOR, vf32, vf32_floor(a))                                                        \
    X(RASTER_OP_ROUND, vf32, lanes_round(a))                                                       \
    X(RASTER_OP_EQUAL, vf32, a == b)                                                               \
    X(RASTER_OP_NOT_EQUAL, vf32, a != b)                                                           \
    X(RASTER_OP_LESS, vf32, a < b)                                                                 \
    X(RASTER_OP_LESS_EQUAL, vf32, a <= b)                                                          \
    X(RASTER_OP_FLOAT_BITS, vf32, lanes_canonical(a))                                              \
    X(RASTER_OP_INT_ADD, vu32, a + b)                                                              \
    X(RASTER_OP_INT_SUBTRACT, vu32, a - b)                                                         \
    X(RASTER_OP_INT_MULTIPLY, vu32, a * b)                                                         \
    X(RASTER_OP_INT_MIN, vi32, vi32_min(a, b))                                                     \
    X(RASTER_OP_INT_MAX, vi32, vi32_max(a, b))                                                     \
    X(RASTER_OP_UINT_MIN, vu32, vu32_select(a < b, a, b))                                          \
    X(RASTER_OP_UINT_MAX, vu32, vu32_select(a < b, b, a))                                          \
    X(RASTER_OP_SHIFT_LEFT, vu32, a << (b & 31))                                                   \
    X(RASTER_OP_INT_SHIFT_RIGHT, vi32, a >> (b & 31))                                              \
    X(RASTER_OP_UINT_SHIFT_RIGHT, vu32, a >> (b & 31))                                             \
    X(RASTER_OP_INT_EQUAL, vi32, a == b)                                                           \
    X(RASTER_OP_INT_LESS, vi32, a < b)                                                             \
    X(RASTER_OP_UINT_LESS, vu32, a < b)                                                            \
    X(RASTER_OP_AND, vu32, a & b)                                                                  \
    X(RASTER_OP_OR, vu32, a | b)                                                                   \
    X(RASTER_OP_XOR, vu32, a ^ b)                                                                  \
    X(RASTER_OP_NOT, vu32, ~a)                                                                     \
    X(RASTER_OP_SELECT, vi32, vi32_select(a, b, c))                                                \
    X(RASTER_OP_INT_TO_FLOAT, vi32, vf32_from_int(a))                                              \
    X(RASTER_OP_UINT_TO_FLOAT, vu32, lanes_from_uint(a))                                           \
    X(RASTER_OP_DERIVATIVE_X, vf32, lanes_derivative_x(a))                                         \
    X(RASTER_OP_DERIVATIVE_Y, vf32, lanes_derivative_y(a))                                         \
    X(RASTER_STEP_COPY, vu32, a)                                                                   \
    X(RASTER_STEP_FRACTION, vf32, a - vf32_floor(a))                                               \
    X(RASTER_STEP_SUM_OF_PRODUCTS, vf32, a * b + c * d)                                            \
    X(RASTER_STEP_DIFFERENCE_OF_PRODUCTS, vf32, a * b - c * d)                                     \
    X(RASTER_STEP_SELECT_IF_LESS, vf32, vf32_select(a < b, c, d))                                  \
    X(RASTER_STEP_SELECT_IF_LESS_EQUAL, vf32, vf32_select(a <= b, c, d))                           \
    X(RASTER_STEP_SELECT_IF_INT_EQUAL, vi32, vi32_select(a == b, c, d))
// clang-format on

#define DEFINE_PAIR(first, second)                                                                 \
    DEFINE_SHORT_STEP(RASTER_STEP_##first##_THEN_##second, vf32, second(first(a, b), c))

FOR_EACH_LONG_STEP(DEFINE_LONG_STEP)
FOR_EACH_SHORT_STEP(DEFINE_SHORT_STEP)
RASTER_FOR_EACH_PAIR(DEFINE_PAIR)

ASSAY_INLINE const raster_step *fill(raster_machine *machine, const raster_step *step,
                                     uint32_t bits) {
    vu32 *result = vectors_of(machine, step->result);
    const size_t count = vector_count(machine, step->is_wide);
    for (size_t i = 0; i < count; i += RASTER_ROUND_VECTORS)
        fill_narrow(result + i, vu32_splat(bits));
    return step + 1;
}

/// Constants and imports come by the dozen at the start of a body, so one call takes them all.
static const raster_step *run_invariants(raster_machine *machine, const raster_step *step) {
    const uint32_t *prepared = machine->batch->prepared;
    for (;;) {
        if (step->op == RASTER_OP_CONSTANT)
            step = fill(machine, step, step->immediate);
        else if (step->op == RASTER_STEP_IMPORT)
            step = fill(machine, step, prepared[step->immediate]);
        else
            return step;
    }
}

static const raster_step *run_exports(raster_machine *machine, const raster_step *step) {
    for (; step->op == RASTER_STEP_EXPORT; step++)
        machine->exported[step->immediate] = machine->scratch[step->operands[0]].u;
    return step;
}

/// Reads words from `block`, at addresses that count in `unit` bytes. Those outside it are zero.
ASSAY_INLINE const raster_step *gather(raster_machine *machine, const raster_step *step,
                                       raster_block block, size_t unit) {
    if (block.size < sizeof(uint32_t))
        return fill(machine, step, 0);
    const uint8_t *bytes = block.data;
    const size_t last = (block.size - sizeof(uint32_t)) / unit;
    const raster_scalar *addresses = machine->scratch + step->operands[0];
    uint32_t word = 0;
    if (!step->is_wide) {
        const uint32_t address = (step->operands[0] ? addresses->u : 0) + step->immediate;
        if (address <= last)
            memcpy(&word, bytes + address * unit, sizeof word);
        return fill(machine, step, word);
    }

    raster_scalar *result = machine->scratch + step->result;
    const uint32_t count = machine->lane_count, displacement = step->immediate;
    for (uint32_t lane = 0; lane < count; lane++) {
        const uint32_t address = addresses[lane].u + displacement;
        word = 0;
        if (ASSAY_LIKELY(address <= last))
            memcpy(&word, bytes + address * unit, sizeof word);
        result[lane].u = word;
    }
    return step + 1;
}

static const raster_step *run_load(raster_machine *machine, const raster_step *step) {
    return gather(machine, step, machine->batch->blocks[step->target], 1);
}

static const raster_step *run_table(raster_machine *machine, const raster_step *step) {
    const raster_ir *ir = &machine->shader->ir;
    return gather(machine, step, (raster_block){ir->table, ir->table_size * sizeof(uint32_t)},
                  sizeof(uint32_t));
}

static const raster_step *run_lookup(raster_machine *machine, const raster_step *step) {
    raster_run_lookup(machine, step);
    return step + 1;
}

static const raster_step *run_end(raster_machine *machine, const raster_step *step) {
    (void)machine, (void)step;
    return NULL;
}

static const raster_step *run_jump(raster_machine *machine, const raster_step *step) {
    (void)machine;
    return step + step->target;
}

ASSAY_INLINE bool is_any(vu32 lanes) {
    return vi32_mask_bits(lanes != 0) != 0;
}

/// Jumps if the operand has these bits in every lane.
ASSAY_INLINE const raster_step *skip_if(raster_machine *machine, const raster_step *step,
                                        uint32_t bits) {
    const vu32 *condition = vectors_of(machine, step->operands[0]);
    const size_t count = vector_count(machine, step->strides[0]);
    vu32 differences = condition[0] ^ bits;
    if (is_any(differences))
        return step + 1;
    for (size_t i = 1; i < count; i++)
        differences |= condition[i] ^ bits;
    return step + (is_any(differences) ? 1 : step->target);
}

static const raster_step *run_skip_if_none(raster_machine *machine, const raster_step *step) {
    return skip_if(machine, step, 0);
}

static const raster_step *run_skip_if_all(raster_machine *machine, const raster_step *step) {
    return skip_if(machine, step, RASTER_TRUE);
}

ASSAY_INLINE vu32 live_lanes(const raster_machine *machine, size_t vector) {
    const raster_scalar *live = machine->batch->live;
    return live ? vu32_load(live + vector * ASSAY_LANES) : vu32_splat(RASTER_TRUE);
}

static const raster_step *run_running(raster_machine *machine, const raster_step *step) {
    vu32 *result = vectors_of(machine, step->result);
    for (size_t i = 0; i < vector_count(machine, true); i++) {
        const vu32 lanes = (vu32)vi32_iota() + (uint32_t)i * ASSAY_LANES;
        result[i] = (vu32)(lanes < machine->batch->lane_count);
        if (!machine->shader->info.uses_quads)
            result[i] &= live_lanes(machine, i);
    }
    return step + 1;
}

static const raster_step *run_enter(raster_machine *machine, const raster_step *step) {
    cursor entering = operand(machine, step, 0), around = operand(machine, step, 1);
    vu32 *running = vectors_of(machine, step->result), any = {0};
    const size_t count = vector_count(machine, true);
    for (size_t i = 0; i < count; i++) {
        running[i] = take(&entering) & take(&around);
        any |= running[i];
    }
    machine->scratch[step->operands[2]].u = machine->open_rounds;
    return step + (is_any(any) ? 1 : step->target);
}

ASSAY_INLINE bool is_any_leaving(const raster_machine *machine, const raster_step *step) {
    cursor continuing = operand(machine, step, 0);
    if (continuing.stride == 0)
        return (*continuing.at)[0] == 0;
    const vu32 *running = vectors_of(machine, step->operands[1]);
    const size_t count = vector_count(machine, true);
    vu32 leaving = {0};
    for (size_t i = 0; i < count; i++)
        leaving |= running[i] & ~take(&continuing);
    return is_any(leaving);
}

/// A lane has had the rounds of the loops that it has left, and those of the loops still open.
/// Only when the batch as a whole has passed the limit can any one lane have done so.
static const raster_step *run_leave(raster_machine *machine, const raster_step *step) {
    machine->open_rounds++;
    const bool may_be_over = ++machine->all_rounds >= RASTER_STEP_LIMIT;
    if (!may_be_over && !is_any_leaving(machine, step))
        return step + step->target;

    cursor continuing = operand(machine, step, 0);
    vu32 *running = vectors_of(machine, step->operands[1]);
    vu32 *spent = vectors_of(machine, step->operands[3]);
    vu32 *leaving = vectors_of(machine, step->result);
    const uint32_t rounds = machine->open_rounds;
    const uint32_t rounds_before = machine->scratch[step->operands[2]].u;
    const size_t count = vector_count(machine, true);
    vu32 staying = {0}, stopped = {0};
    for (size_t i = 0; i < count; i++) {
        vu32 stays = running[i] & take(&continuing);
        if (may_be_over) {
            const vu32 is_over = (vu32)(spent[i] + rounds >= RASTER_STEP_LIMIT);
            stopped |= stays & is_over & live_lanes(machine, i);
            stays &= ~is_over;
        }
        leaving[i] = running[i] & ~stays;
        spent[i] += leaving[i] & (rounds - rounds_before);
        running[i] = stays;
        staying |= stays;
    }
    machine->is_stopped |= is_any(stopped);
    if (!is_any(staying))
        machine->open_rounds = rounds_before;
    return step + 1;
}

#define HANDLER(op, type, expression) [op] = run_##op,
#define PAIR_HANDLER(first, second) HANDLER(RASTER_STEP_##first##_THEN_##second, , )

static void run(raster_machine *machine, const raster_step *step) {
    static handler *const handlers[RASTER_STEP_COUNT] = {
        [RASTER_OP_CONSTANT] = run_invariants,
        [RASTER_OP_LOAD] = run_load,
        [RASTER_OP_TABLE] = run_table,
        [RASTER_STEP_END] = run_end,
        [RASTER_STEP_IMPORT] = run_invariants,
        [RASTER_STEP_EXPORT] = run_exports,
        [RASTER_STEP_LOOKUP] = run_lookup,
        [RASTER_STEP_JUMP] = run_jump,
        [RASTER_STEP_SKIP_IF_NONE] = run_skip_if_none,
        [RASTER_STEP_SKIP_IF_ALL] = run_skip_if_all,
        [RASTER_STEP_RUNNING] = run_running,
        [RASTER_STEP_ENTER] = run_enter,
        [RASTER_STEP_LEAVE] = run_leave,
        FOR_EACH_LONG_STEP(HANDLER) FOR_EACH_SHORT_STEP(HANDLER)
            RASTER_FOR_EACH_PAIR(PAIR_HANDLER)};

    while (step)
        step = handlers[step->op](machine, step);
}

const raster_interpreter ASSAY_KERNEL(raster_interpreter) = {run};

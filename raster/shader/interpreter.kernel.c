// The wide interpreter. Each step is a short loop over the vectors of its registers, so the cost
// of finding the next step is spread over up to RASTER_LANES lanes.
#include "generate/generate.h"
#include "shader/kernel.h"
#include "shader/lane_math.h"
#include "texture/codec_lanes.h"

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
    X(RASTER_OP_FLOAT_TO_HALF, vf32, raster_narrow_half(a))                                        \
    X(RASTER_OP_HALF_TO_FLOAT, vu32, raster_widen_half(a << HALF_BITS))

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

static const raster_step *run_lookup(raster_machine *machine, const raster_step *step) {
    raster_run_lookup(machine, step);
    return step + 1;
}

static const raster_step *run_generated(raster_machine *machine, const raster_step *step) {
    const raster_generated *generated = machine->generated;
    _Alignas(RASTER_SCRATCH_ALIGNMENT) uint8_t spills[RASTER_SPILL_SIZE];
    raster_run_function *function = (raster_run_function *)(generated->memory + step->immediate);
    function(machine->scratch, machine->batch->prepared,
             vector_count(machine, step->is_wide) * sizeof(vu32), generated->constants, spills);
    return step + 1;
}

static const raster_step *run_end(raster_machine *machine, const raster_step *step) {
    (void)machine, (void)step;
    return NULL;
}

#define HANDLER(op, type, expression) [op] = run_##op,
#define OUTSIDE_HANDLER(op, name) [op] = ASSAY_KERNEL(name),
#define PAIR_HANDLER(first, second) HANDLER(RASTER_STEP_##first##_THEN_##second, , )

static void run(raster_machine *machine, const raster_step *step) {
    static raster_handler *const handlers[RASTER_STEP_COUNT] = {
        [RASTER_OP_CONSTANT] = run_invariants,
        [RASTER_STEP_END] = run_end,
        [RASTER_STEP_IMPORT] = run_invariants,
        [RASTER_STEP_EXPORT] = run_exports,
        [RASTER_STEP_LOOKUP] = run_lookup,
        [RASTER_STEP_GENERATED] = run_generated,
        RASTER_FOR_EACH_OUTSIDE_STEP(OUTSIDE_HANDLER) FOR_EACH_LONG_STEP(HANDLER)
            FOR_EACH_SHORT_STEP(HANDLER) RASTER_FOR_EACH_PAIR(PAIR_HANDLER)};

    while (step)
        step = handlers[step->op](machine, step);
}

const raster_interpreter ASSAY_KERNEL(raster_interpreter) = {run};

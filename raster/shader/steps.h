// The form in which the interpreter runs a shader: steps over registers in scratch memory.
//
// A wide register holds RASTER_LANES lanes. A narrow one holds a value that is equal in all lanes,
// in as many vectors as one round of a step's loop reads. A step walks over its operands with a
// stride of one or of none, so that each operation is written once for all mixtures of the two.
#pragma once

#include "base/memory.h"
#include "raster/shader.h"
#include "shader/operations.h"

#include <stdatomic.h>

/// The pairs of operations that run as one step, `second(first(a, b), c)`: each saves a store and
/// a load. The second may also be SUBTRACT_FROM, which has its operands the other way round.
#define RASTER_FOR_EACH_SECOND(X, first)                                                           \
    X(first, ADD)                                                                                  \
    X(first, SUBTRACT) X(first, SUBTRACT_FROM) X(first, MULTIPLY) X(first, MIN) X(first, MAX)
#define RASTER_FOR_EACH_PAIR(X)                                                                    \
    RASTER_FOR_EACH_SECOND(X, ADD)                                                                 \
    RASTER_FOR_EACH_SECOND(X, SUBTRACT)                                                            \
    RASTER_FOR_EACH_SECOND(X, MULTIPLY)                                                            \
    RASTER_FOR_EACH_SECOND(X, MIN)                                                                 \
    RASTER_FOR_EACH_SECOND(X, MAX)
#define RASTER_PAIR_ENUMERATOR(first, second) RASTER_STEP_##first##_THEN_##second,

/// What a step does with its operands a, b, c, d. Every raster_op that works lane by lane is a
/// step too. LOAD and TABLE add the immediate to a, and LOAD takes its block from `target`. The
/// steps on a scratch array likewise take its number from `target` and add the immediate to the
/// index a; they write b in the lanes where c is true. If a step on memory has a d, only the lanes
/// where that is true count.
typedef enum raster_step_op {
    RASTER_STEP_END = RASTER_OP_COUNT,
    RASTER_STEP_LABEL,     ///< Where jumps land, or a step that is gone. None is left in the end.
    RASTER_STEP_COPY,      ///< a
    RASTER_STEP_IMPORT,    ///< The prepared word that the immediate names.
    RASTER_STEP_EXPORT,    ///< Sets that word to a.
    RASTER_STEP_LOOKUP,    ///< The raster_lookup_step that the immediate names.
    RASTER_STEP_GENERATED, ///< Calls the generated code at the offset that the immediate holds.

    RASTER_STEP_RUNNING, ///< True in the lanes of the batch that have to run loops.
    /// Follows a loop, and takes back the groups that it dropped. a is its state, and the immediate
    /// names its raster_loop_step.
    RASTER_STEP_REGROUP,
    /// Follows a LEAVE, whose result is a: b in the lanes that have left, and c, which is also the
    /// result, in the others. d is the loop's state.
    RASTER_STEP_CAPTURE,

    // The steps that jump.
    RASTER_STEP_SKIP_IF_NONE, ///< Jumps if a is zero in every lane, or in those where b is true.
    RASTER_STEP_SKIP_IF_ALL,  ///< The same, if a is all ones.
    /// Starts a loop in the lanes a & b, which is the result, and jumps if there are none.
    /// c keeps the state of the loop.
    RASTER_STEP_ENTER,
    /// Jumps to the start of a round, and drops groups in which no lane is running. a and the
    /// immediate are as for REGROUP.
    RASTER_STEP_ROUND,
    RASTER_STEP_EXIT, ///< Jumps if no lane is left in the loop whose state is a.
    /// Ends a round. Takes the lanes where a is false out of the running ones b and gives them as
    /// the result, or jumps if there are none. c is as above; d counts each lane's rounds in loops
    /// that it has left.
    RASTER_STEP_LEAVE,

    RASTER_STEP_FRACTION,               ///< a - floor(a)
    RASTER_STEP_SUM_OF_PRODUCTS,        ///< a * b + c * d
    RASTER_STEP_DIFFERENCE_OF_PRODUCTS, ///< a * b - c * d
    RASTER_STEP_SELECT_IF_LESS,         ///< a < b ? c : d
    RASTER_STEP_SELECT_IF_LESS_EQUAL,   ///< a <= b ? c : d
    RASTER_STEP_SELECT_IF_INT_EQUAL,    ///< a == b ? c : d
    RASTER_FOR_EACH_PAIR(RASTER_PAIR_ENUMERATOR)

    RASTER_STEP_COUNT,
} raster_step_op;

enum {
    RASTER_STEP_OPERANDS = 4,
    RASTER_ROUND_VECTORS = 4, ///< With fewer, stepping the operands costs more than an addition.
    RASTER_NARROW_SIZE = RASTER_ROUND_VECTORS * RASTER_LANE_GROUP, ///< In scalars.
};

/// Until registers are allocated, a variable: a raster_value, or a number past them for what the
/// scheduler adds. Afterwards, an offset in scalars into the scratch memory. Zero is none.
typedef uint32_t raster_register;

/// One step.
typedef struct raster_step {
    uint8_t op; ///< A raster_op or a raster_step_op.
    bool is_wide;
    uint8_t strides[RASTER_STEP_OPERANDS]; ///< 1 for a wide operand, 0 for a narrow one.
    raster_register result;
    raster_register operands[RASTER_STEP_OPERANDS];
    uint32_t immediate;
    uint32_t last_use; ///< Once registers are allocated: the last step that needs the result.
    int32_t
        target; ///< Of a jump: the variable in the result of a label, and in the end a distance.
} raster_step;

/// Whether a step has a `target` to jump to.
static inline bool raster_step_jumps(const raster_step *step) {
    return step->op >= RASTER_STEP_SKIP_IF_NONE && step->op <= RASTER_STEP_LEAVE;
}

/// What a step costs, roughly, in additions.
uint32_t raster_step_cost(const raster_step *step);

/// The operands and results of a lookup. All are as wide as the step, but for the first two.
typedef struct raster_lookup_step {
    raster_op op;
    int32_t offset[3];
    bool has_wide_sampler;
    bool has_wide_reached;
    raster_register operands[RASTER_MAX_OPERANDS];
    raster_register running; ///< The lanes that are in the loop around it, if there is one.
    raster_register results[4];
} raster_lookup_step;

/// What a loop needs to know to drop groups of lanes.
typedef struct raster_loop_step {
    uint32_t first_carried, carried_count; ///< Its part of the shader's `carried`.
    uint32_t round_cost;                   ///< Roughly, in additions.
} raster_loop_step;

/// Where a scratch array lies. Each word is a row of the shader's `lanes_at_once` lanes.
typedef struct raster_array {
    uint32_t first_row;
    uint32_t words;
} raster_array;

/// A sequence of steps that ends in RASTER_STEP_END.
typedef ASSAY_ARRAY(raster_step) raster_steps;

/// A body whose arithmetic is machine code; see "generate/generate.h".
typedef struct raster_generated raster_generated;

/// All of a shader that changes as it runs. The thread that finds it hot generates its code, while
/// the others go on interpreting.
typedef struct raster_heat {
    atomic_uint lanes; ///< Those interpreted so far, once for each round of a loop.
    atomic_bool is_claimed[ASSAY_ISA_COUNT];
    _Atomic(raster_generated *) generated[ASSAY_ISA_COUNT];
} raster_heat;

struct raster_shader {
    raster_ir ir;
    raster_shader_info info;
    raster_steps prologue; ///< Once a draw. All of it is narrow.
    raster_steps body;     ///< Once a batch.
    ASSAY_ARRAY(raster_lookup_step) lookups;
    ASSAY_ARRAY(raster_loop_step) loops;
    ASSAY_ARRAY(raster_register) carried; ///< By loop: the wide registers that outlast a round.
    ASSAY_ARRAY(raster_array) arrays;
    uint32_t row_count;     ///< Of all arrays.
    raster_register rows;   ///< Where they start, after the registers.
    uint32_t lanes_at_once; ///< A batch with more is run in parts, to keep large arrays small.
    raster_heat heat;
};

/// The registers that one step names.
typedef struct raster_mentions {
    uint32_t count;
    uint32_t read_count; ///< Those that it reads come first.
    raster_register *items[RASTER_MAX_OPERANDS + 5];
} raster_mentions;

/// Lists the registers of a step.
raster_mentions raster_step_mentions(raster_shader *shader, raster_step *step);

/// The state of one run.
typedef struct raster_machine {
    const raster_shader *shader;
    const raster_shader_batch *batch;
    const raster_generated *generated; ///< NULL if all is interpreted.
    raster_scalar *scratch;
    uint32_t lane_count; ///< Whole groups, without those that loops have dropped.
    /// Which group of the batch lies at each place in the registers. Arrays never move.
    uint8_t groups[RASTER_LANES / RASTER_LANE_GROUP];
    uint32_t *exported;   ///< What the prologue fills.
    uint32_t open_rounds; ///< The rounds of the loops now running, summed.
    uint64_t all_rounds;  ///< Of any loop in any lane: no lane has had more.
    bool is_stopped;      ///< A live lane has reached the step limit.
} raster_machine;

/// The lane of the batch that lies at `place` in the registers.
static inline size_t raster_lane_at(const raster_machine *machine, size_t place) {
    return (size_t)machine->groups[place / RASTER_LANE_GROUP] * RASTER_LANE_GROUP +
           place % RASTER_LANE_GROUP;
}

/// Exchanges the `lanes` lanes from `a` on with those from `b` on, in each of `count` registers.
static inline void raster_swap_lanes(raster_scalar *scratch, const raster_register *registers,
                                     uint32_t count, uint32_t a, uint32_t b, uint32_t lanes) {
    for (uint32_t i = 0; i < count; i++) {
        raster_scalar *at = scratch + registers[i], kept[RASTER_LANE_GROUP];
        for (uint32_t lane = 0; lane < lanes; lane += RASTER_LANE_GROUP) {
            memcpy(kept, at + a + lane, sizeof kept);
            memcpy(at + a + lane, at + b + lane, sizeof kept);
            memcpy(at + b + lane, kept, sizeof kept);
        }
    }
}

/// The interpreter, built for one instruction set.
typedef struct raster_interpreter {
    void (*run)(raster_machine *machine, const raster_step *steps);
} raster_interpreter;
ASSAY_DECLARE_KERNELS(const raster_interpreter, raster_interpreter);

/// Runs a RASTER_STEP_LOOKUP.
void raster_run_lookup(const raster_machine *machine, const raster_step *step);

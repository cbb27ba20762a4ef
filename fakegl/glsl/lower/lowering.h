// Lowers a checked shader to the rasterizer's IR, by running it on symbols.
//
// Every scalar of every variable is a cell that holds an IR value. A call runs the callee, so all
// are inlined. A branch runs both arms and joins their cells with selects, or one arm if its
// condition folds. A loop is run round by round for as long as its condition folds.
//
// An index that does not fold costs a select for each element. Where that adds up, the variable
// moves to scratch memory, and the shader is lowered again.
#pragma once

#include "glsl/arithmetic/arithmetic.h"
#include "glsl/link/linker.h"

/// The cells before the variables: truth values that say why a lane is not going straight on.
typedef enum glsl_flag {
    GLSL_BROKE,
    GLSL_CONTINUED,
    GLSL_RETURNED,
    GLSL_DISCARDED, ///< Such a lane does go on, as a helper, but leaves any loop.
    GLSL_FLAG_COUNT,
} glsl_flag;

/// What a pointer points into.
typedef enum glsl_space {
    GLSL_IN_CELLS,
    GLSL_IN_SCRATCH,
    GLSL_IN_STACK, ///< A value that was just computed.
    GLSL_IN_CONSTANT,
    GLSL_IN_DEFAULT_BLOCK,
    GLSL_IN_BLOCK,       ///< Addressed in bytes. All others are addressed in scalars.
    GLSL_IN_BLOCK_ARRAY, ///< Yet to be indexed, which a constant must do.
} glsl_space;

/// A variable or a value, or a part of one: what lies at `offset + displacement`.
typedef struct glsl_pointer {
    const glsl_type *type;
    glsl_space space;
    union {
        const glsl_variable *owner; ///< Of cells, or NULL.
        raster_scratch scratch;
        const glsl_scalar *constant;
        uint32_t block;
    };
    uint32_t offset;
    raster_value displacement; ///< RASTER_NO_VALUE, or a multiple of `step` of at most `reach`.
    uint32_t step, reach;
    bool is_row_major;
    glsl_swizzle swizzle;
    const glsl_type *swizzled; ///< The vector that `swizzle` picks from, or NULL.
} glsl_pointer;

/// What a variable stands for at present.
typedef struct glsl_binding {
    glsl_pointer pointer;
    raster_scratch scratch;
    uint64_t select_cost; ///< What indexing it has cost so far, in selects.
} glsl_binding;

/// An argument of a call under way.
typedef struct glsl_argument {
    glsl_pointer pointer;
    bool is_shared; ///< The parameter stands for it, and nothing is copied.
    size_t copy;    ///< Otherwise where its value lies on the stack, if it is copied in.
} glsl_argument;

/// The lanes that run the present statement. In a loop of the IR they count from its start, as the
/// interpreter knows which lanes are in the loop.
typedef struct glsl_lanes {
    raster_value running; ///< Helpers too, so stores go by this.
    raster_value reached; ///< Without those that were discarded.
} glsl_lanes;

/// The work of each lane since the start of the innermost branch or loop, by raster_meter. It is
/// `sums`, and in the lanes that are `counted` also `pending` and `operations`. Most shaders never
/// need `sums`, so their work is known once a draw. RASTER_NO_VALUE stands for zero.
typedef struct glsl_tally {
    raster_value sums[RASTER_METER_COUNT], pending[RASTER_METER_COUNT];
    uint32_t operations;
    raster_value counted; ///< False where a lane has been discarded.
} glsl_tally;

/// One pass over one stage.
typedef struct glsl_lowering {
    glsl_linker *linker;
    glsl_job *job;
    const glsl_unit *unit;
    raster_builder *builder;
    glsl_arithmetic *arithmetic;

    glsl_binding *bindings; ///< By the index of a variable.
    /// Likewise: the variable if it belongs in scratch, or NULL. This lasts from pass to pass.
    const glsl_variable **wants_scratch;
    bool needs_another_pass;
    bool *resists_unrolling; ///< By the index of a loop: an attempt has failed.
    uint32_t *visits;        ///< By the index of a function: the latest loop that looked into it.
    uint32_t visit;

    ASSAY_ARRAY(raster_value) cells;
    ASSAY_ARRAY(raster_value) saved; ///< A stack of copies of the cells.
    ASSAY_ARRAY(raster_value) stack; ///< The scalars of operands.
    ASSAY_ARRAY(glsl_argument) arguments;
    ASSAY_ARRAY(uint32_t) table_words;
    uint32_t table_size;

    glsl_pointer result; ///< Of the present function.
    glsl_lanes lanes;
    glsl_tally tally;
    uint32_t depth;      ///< Of statements and expressions, through all calls.
    uint32_t loop_depth; ///< Of loops of the IR.
} glsl_lowering;

// stage.c

/// Counts work, and ends the link if the shader has become too large.
void glsl_spend(glsl_lowering *lowering, uint64_t work);

/// Ends the link, because the shader has more than `limit` of `what`.
_Noreturn void glsl_refuse_size(glsl_lowering *lowering, int limit, const char *what);

/// Counts one more level in `depth`, which the caller takes off again.
void glsl_go_deeper(glsl_lowering *lowering);

// storage.c

/// Adds cells that are zero.
glsl_pointer glsl_new_cells(glsl_lowering *lowering, const glsl_type *type);

/// Gives a variable a place, where it starts as zero.
const glsl_pointer *glsl_allocate(glsl_lowering *lowering, const glsl_variable *variable);

/// Part `index` of a composite; part `index` of an array, a vector or a matrix; a swizzle.
glsl_pointer glsl_part_of(glsl_pointer whole, uint32_t index);
glsl_pointer glsl_element_of(glsl_lowering *lowering, glsl_pointer whole, raster_value index);
glsl_pointer glsl_swizzle_of(glsl_pointer whole, glsl_swizzle swizzle, const glsl_type *type);

/// Makes room for `count` scalars on the stack, and gives their place. Any push may move it.
raster_value *glsl_push(glsl_lowering *lowering, uint32_t count);

/// Pushes the scalars that a pointer points at.
void glsl_load(glsl_lowering *lowering, const glsl_pointer *pointer);

/// Writes the scalars that lie on the stack from `first` on.
void glsl_store(glsl_lowering *lowering, const glsl_pointer *pointer, size_t first);

/// Writes zeros.
void glsl_clear(glsl_lowering *lowering, const glsl_pointer *pointer);

// expressions.c

/// Runs an expression, and pushes its scalars.
void glsl_push_value(glsl_lowering *lowering, const glsl_expression *expression);

/// Runs an expression, and gives its one scalar.
raster_value glsl_scalar_value(glsl_lowering *lowering, const glsl_expression *expression);

/// Runs an expression, and drops its value.
void glsl_run_expression(glsl_lowering *lowering, const glsl_expression *expression);

/// Runs an expression and stores its value.
void glsl_initialize(glsl_lowering *lowering, const glsl_pointer *target,
                     const glsl_expression *value);

/// Runs the indices of an expression, and gives where its value lies. What is not in a variable or
/// a constant is pushed.
glsl_pointer glsl_locate(glsl_lowering *lowering, const glsl_expression *expression);

// calls.c

/// Runs a call of one of the shader's functions. It pushes the arguments, and then the result.
void glsl_push_call(glsl_lowering *lowering, const glsl_expression *call);

/// Runs a function whose parameters are bound, and pushes the result.
void glsl_run_function(glsl_lowering *lowering, const glsl_function *function);

// lookups.c

/// Computes a GLSL_LOOKUP. `scalars` are those of all its operands, one after another.
void glsl_compute_lookup(glsl_lowering *lowering, const glsl_expression *call,
                         const raster_value *scalars, raster_value *result);

// statements.c

/// Runs a list of statements that is a scope.
void glsl_run_scope(glsl_lowering *lowering, const glsl_statement *first);

/// Gives the variables of a declaration their places; and then their initial values.
void glsl_allocate_declared(glsl_lowering *lowering, const glsl_declaration *declaration);
void glsl_run_statement(glsl_lowering *lowering, const glsl_statement *statement);

// loop.c

void glsl_run_loop(glsl_lowering *lowering, const glsl_statement *loop);

// weights.c

/// The operations that an expression stands for, without those of its operands.
uint32_t glsl_weight_of(const glsl_expression *expression);

/// A stretch of fewer operations than this, with no call, lookup, loop, switch or discard, is
/// *short*. A GPU would not jump over it, and so it counts whether or not a lane runs it.
enum {
    GLSL_LONG = 8
};

/// All operations of an expression, which may be NULL; or of statements up to the end of their list
/// or a label. GLSL_LONG or more if that is not short.
uint32_t glsl_expression_length(const glsl_expression *expression);
uint32_t glsl_statements_length(const glsl_statement *first);

// tally.c

/// Counts a stretch of this length if it is short, and returns the tally as it is then.
glsl_tally glsl_tally_begin_stretch(glsl_lowering *lowering, uint32_t length);

/// Forgets what was counted in a short stretch as it ran.
static inline void glsl_tally_end_stretch(glsl_lowering *lowering, uint32_t length,
                                          const glsl_tally *begun) {
    if (length < GLSL_LONG)
        lowering->tally = *begun;
}

/// Counts the texels of a filtered lookup in the sampler `slot`, or with none, one texel.
void glsl_tally_texels(glsl_lowering *lowering, raster_value slot);

/// Adds a value to a meter, in every lane.
void glsl_tally_add(glsl_lowering *lowering, raster_meter meter, raster_value work);

/// Stops counting in the lanes that have been discarded.
void glsl_tally_discards(glsl_lowering *lowering);

/// Gives what the meters read, and sets them to zero.
void glsl_tally_take(glsl_lowering *lowering, raster_value totals[RASTER_METER_COUNT]);

/// The tally that each arm of a branch starts from.
glsl_tally glsl_tally_of_arm(glsl_lowering *lowering);

/// Ends a branch. The present tally is that of the arm for a false condition.
void glsl_tally_join(glsl_lowering *lowering, raster_value condition, const glsl_tally *before,
                     glsl_tally if_true);

// fork.c

/// Pushes a copy of the cells, and returns where it starts in `saved`.
size_t glsl_save_cells(glsl_lowering *lowering);

/// A branch under way.
typedef struct glsl_fork {
    raster_value condition;
    glsl_lanes before;
    glsl_tally tally_before, other_tally; ///< The latter is that of the arm that is not running.
    size_t saved;
    bool is_constant, is_true;
    bool has_effects;
    bool is_in_second_arm;
} glsl_fork;

/// Starts the arm for a true condition. Returns whether it has to be run. Without `has_effects`,
/// neither arm may change a cell.
bool glsl_fork_begin(glsl_lowering *lowering, glsl_fork *fork, raster_value condition,
                     bool has_effects);

/// Starts the other arm, which is optional. Returns whether it has to be run.
bool glsl_fork_otherwise(glsl_lowering *lowering, glsl_fork *fork);

/// Gives each lane the cells of the arm that it took.
void glsl_fork_join(glsl_lowering *lowering, glsl_fork *fork);

/// Those of `lanes` where `condition` is true.
glsl_lanes glsl_lanes_where(glsl_lowering *lowering, glsl_lanes lanes, raster_value condition);

/// Takes the lanes that have been discarded out of those that are reached.
void glsl_drop_discarded(glsl_lowering *lowering);

/// Sets a flag in all lanes.
static inline void glsl_set_flag(glsl_lowering *lowering, glsl_flag flag, bool value) {
    lowering->cells.items[flag] = raster_emit_truth(lowering->builder, value);
}

/// Whether a truth value is known to be `truth` in every lane.
static inline bool glsl_is_known(const glsl_lowering *lowering, raster_value value, bool truth) {
    uint32_t bits;
    return raster_builder_constant(lowering->builder, value, &bits) && (bits != 0) == truth;
}

// Lowers SPIR-V to the rasterizer's IR by running it on symbols.
//
// Every scalar of every variable is a cell that holds an IR value. A call runs the callee, so all
// are inlined. A branch runs both arms and joins their cells with selects, or one arm if its
// condition folds. A loop is run round by round for as long as its condition folds.
#pragma once

#include "glsl/link.h"
#include "raster/builder.h"

/// The cells before the variables: truth values that say why a lane is not going straight on.
enum {
    FAKEGL_CELL_BROKE,
    FAKEGL_CELL_CONTINUED,
    FAKEGL_CELL_RETURNED,
    FAKEGL_CELL_DISCARDED, ///< Such a lane does go on, as a helper, but leaves any loop.
    FAKEGL_FLAG_CELLS,
};

/// What a pointer points into.
typedef enum fakegl_space {
    FAKEGL_SPACE_CELLS,
    FAKEGL_SPACE_DEFAULT_BLOCK, ///< Addressed in words.
    FAKEGL_SPACE_BLOCK,         ///< Addressed in bytes.
    FAKEGL_SPACE_BLOCK_ARRAY,   ///< Yet to be indexed, which a constant must do.
} fakegl_space;

/// A pointer: it points at `offset + displacement`.
typedef struct fakegl_pointer {
    const fakegl_spirv_type *type;
    fakegl_space space;
    uint32_t block;
    uint32_t offset;
    raster_value displacement; ///< RASTER_NO_VALUE, or a multiple of `step` of at most `reach`.
    uint32_t step, reach;
    bool is_row_major;
} fakegl_pointer;

/// What an id stands for at present.
typedef struct fakegl_meaning {
    raster_value *scalars;
    fakegl_pointer pointer;
    bool resists_unrolling; ///< For the header of a loop: an attempt has failed.
} fakegl_meaning;

/// The labels that are jumps when a branch names them, and where a result goes.
typedef struct fakegl_exits {
    uint32_t break_label, continue_label;
    fakegl_pointer result;
} fakegl_exits;

/// One stage being lowered.
typedef struct fakegl_lowering {
    fakegl_glsl_linker *linker;
    const fakegl_spirv_module *module;
    const fakegl_spirv_id *ids;
    raster_builder *builder;
    fakegl_meaning *meanings; ///< By id.
    ASSAY_ARRAY(raster_value) cells;
    ASSAY_ARRAY(raster_value) saved; ///< A stack of copies of the cells.
    fakegl_exits exits;
    raster_value reached; ///< True in the lanes that get to the present instruction.
    uint32_t depth;       ///< Of nested constructs and calls.
    uint64_t work;        ///< Instructions run and scalars moved.
    bool has_failed;      ///< The linker knows why.
} fakegl_lowering;

/// Adds to the work done. Returns whether lowering may go on.
bool fakegl_lower_charge(fakegl_lowering *lowering, uint64_t work);

/// Returns whether an allocation succeeded, and ends the lowering if it did not.
bool fakegl_lower_allocated(fakegl_lowering *lowering, bool succeeded);

/// Ends the lowering because the shader has too much of `what`.
void fakegl_lower_refuse(fakegl_lowering *lowering, const char *what);

/// Room for the scalars of `id`, the same each time; NULL if the lowering has failed.
raster_value *fakegl_lower_result(fakegl_lowering *lowering, uint32_t id);

/// Scalar `index` of `id`. One that is itself a scalar stands for all components of a vector.
raster_value fakegl_lower_scalar(fakegl_lowering *lowering, uint32_t id, uint32_t index);

/// Adds cells, all zero, for a variable.
fakegl_pointer fakegl_lower_variable(fakegl_lowering *lowering, const fakegl_spirv_type *type);

/// Runs an OpAccessChain.
void fakegl_lower_access(fakegl_lowering *lowering, fakegl_spirv_instruction words);

/// Reads the scalars that a pointer points at.
void fakegl_lower_load(fakegl_lowering *lowering, const fakegl_pointer *pointer,
                       raster_value *scalars);

/// Writes scalar `index` of the cells that a pointer points at.
void fakegl_lower_store(fakegl_lowering *lowering, const fakegl_pointer *pointer, uint32_t index,
                        raster_value value);

/// Runs an instruction that only computes a result from values. False if it is none of those.
bool fakegl_lower_expression(fakegl_lowering *lowering, fakegl_spirv_instruction words,
                             raster_value *result);

/// The part of fakegl_lower_expression for texture functions.
bool fakegl_lower_lookup(fakegl_lowering *lowering, fakegl_spirv_instruction words,
                         raster_value *result);

/// The part for GLSL's other built-in functions: an OpExtInst.
bool fakegl_lower_built_in(fakegl_lowering *lowering, fakegl_spirv_instruction words,
                           raster_value *result);

/// The sum, from the first on, of `count` products of scalars a stride apart.
raster_value fakegl_lower_dot(raster_builder *builder, const raster_value *a, uint32_t a_stride,
                              const raster_value *b, uint32_t count);

/// The scalars of a vector or a matrix, column by column.
typedef struct fakegl_operand {
    raster_value scalars[16];
    uint32_t columns, rows;
} fakegl_operand;

/// Fetches a scalar, a vector or a matrix.
fakegl_operand fakegl_lower_operand(fakegl_lowering *lowering, uint32_t id);

/// Runs a function. `arguments` are ids, and `result` may be NULL if it returns nothing.
void fakegl_lower_call(fakegl_lowering *lowering, uint32_t function, const uint32_t *arguments,
                       raster_value *result);

/// The last two instructions of a basic block; `merge` is NULL unless it opens a construct.
typedef struct fakegl_block_end {
    fakegl_spirv_instruction merge, terminator;
} fakegl_block_end;

/// Finds the end of the block `label`.
fakegl_block_end fakegl_find_block_end(const fakegl_lowering *lowering, uint32_t label);

/// Runs the block `label` up to its end.
void fakegl_lower_block(fakegl_lowering *lowering, uint32_t label);

/// Runs from the block `label` until control gets to `stop`, or jumps.
void fakegl_lower_path(fakegl_lowering *lowering, uint32_t label, uint32_t stop);

/// Runs the loop whose header is `label`.
void fakegl_lower_loop(fakegl_lowering *lowering, uint32_t label, fakegl_block_end header);

/// Pushes a copy of the cells, and returns where it starts in `saved`.
size_t fakegl_lower_save(fakegl_lowering *lowering);

/// A branch under way.
typedef struct fakegl_fork {
    raster_value condition;
    raster_value reached_before;
    size_t saved;
    bool is_constant, is_true;
    bool is_in_second_arm;
} fakegl_fork;

/// Starts the arm for a true condition. Returns whether it has to be run.
bool fakegl_fork_begin(fakegl_lowering *lowering, fakegl_fork *fork, raster_value condition);

/// Starts the other arm, which is optional. Returns whether it has to be run.
bool fakegl_fork_otherwise(fakegl_lowering *lowering, fakegl_fork *fork);

/// Gives each lane the cells of the arm that it took.
void fakegl_fork_join(fakegl_lowering *lowering, fakegl_fork *fork);

// The shader IR: scalar, in SSA form, and without branches.
//
// A value is 32 bits in each lane; the operation decides what they mean. Truth is all ones and
// falsehood is zero. Every call is inlined and every branch is a SELECT, so a shader is a dataflow
// graph in which each operand precedes its user. (The interpreter finds out for itself which
// stretches it may skip.) Only a loop has structure, and its body runs at least once:
//
//     loop = LOOP(entering)
//       x = PHI(loop, initial)
//       ...
//       y = RESULT(loop, value)       the only way out of the loop for a value
//       NEXT(x, value)
//     REPEAT(loop, continuing)
//
// Memory stands outside the graph. Its operations take effect in the order in which they stand, and
// one that writes does so only in the lanes where its mask is true and that are in the present
// round of every loop around it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// The index of the instruction that defines a value.
typedef uint32_t raster_value;

/// Instruction 0 is RASTER_OP_NONE: an absent operand, or an output that is never written.
enum {
    RASTER_NO_VALUE = 0
};

/// Where a shader runs.
typedef enum raster_stage {
    RASTER_STAGE_VERTEX,
    RASTER_STAGE_FRAGMENT
} raster_stage;

/// How much a shader can address.
enum {
    RASTER_MAX_VARYINGS = 64, ///< Scalars that pass from one stage to the next.
    RASTER_MAX_SAMPLERS = 32, ///< Both stages share one numbering.
    /// Likewise: the default block, then the uniform blocks, then RASTER_TEXEL_BLOCK.
    RASTER_MAX_BLOCKS = 26,
    /// A word for each sampler slot: the texels that one lookup there is counted as filtering.
    RASTER_TEXEL_BLOCK = RASTER_MAX_BLOCKS - 1,
    RASTER_MAX_OPERANDS = 13,
    RASTER_MAX_SCRATCH_WORDS = 1 << 16, ///< In all of its scratch arrays, for one lane.
};

/// Input slots. Below the named ones: 4 * attribute + component in a vertex shader, and the
/// vertex shader's output of the same number in a fragment shader.
typedef enum raster_input {
    RASTER_INPUT_VERTEX_ID = RASTER_MAX_VARYINGS,
    RASTER_INPUT_INSTANCE_ID,
    RASTER_INPUT_FRAG_X,
    RASTER_INPUT_FRAG_Y,
    RASTER_INPUT_FRAG_Z,
    RASTER_INPUT_FRAG_W,
    RASTER_INPUT_FRONT_FACING, ///< A truth value.
    RASTER_INPUT_POINT_S,
    RASTER_INPUT_POINT_T,
    RASTER_INPUT_COUNT,
} raster_input;

/// What a shader counts of its own work, in each lane, along the path that the lane takes.
typedef enum raster_meter {
    RASTER_METER_OPERATIONS,
    RASTER_METER_TEXELS,
    RASTER_METER_COUNT,
} raster_meter;

/// Output slots. Below the named ones: varyings in a vertex shader (those that only transform
/// feedback takes come last), and 4 * draw buffer + channel in a fragment shader.
typedef enum raster_output {
    RASTER_OUTPUT_POSITION_X = 2 * RASTER_MAX_VARYINGS,
    RASTER_OUTPUT_POSITION_Y,
    RASTER_OUTPUT_POSITION_Z,
    RASTER_OUTPUT_POSITION_W,
    RASTER_OUTPUT_POINT_SIZE,
    RASTER_OUTPUT_DEPTH,
    RASTER_OUTPUT_DISCARD, ///< A truth value. A discarded lane goes on as a helper.
    RASTER_OUTPUT_METERS,  ///< An integer for each raster_meter; none stands for zero.
    RASTER_OUTPUT_COUNT = RASTER_OUTPUT_METERS + RASTER_METER_COUNT,
} raster_output;

/// What an instruction does with its operands a, b, c, d.
typedef enum raster_op {
    RASTER_OP_NONE,
    RASTER_OP_CONSTANT,   ///< The immediate.
    RASTER_OP_INPUT,      ///< The input slot that the immediate names.
    RASTER_OP_FLAT_INPUT, ///< The same, for one that is equal all over a primitive.
    RASTER_OP_LOAD,       ///< The word at byte a of the block that the immediate names, or 0.
    RASTER_OP_TABLE,      ///< Word a of the shader's own table, or 0.

    // Floats. Each result is rounded once, to nearest even.
    RASTER_OP_ADD,
    RASTER_OP_SUBTRACT,
    RASTER_OP_MULTIPLY,
    RASTER_OP_DIVIDE,
    RASTER_OP_MIN, ///< b < a ? b : a
    RASTER_OP_MAX, ///< a < b ? b : a
    RASTER_OP_NEGATE,
    RASTER_OP_ABS,
    RASTER_OP_FLOOR,
    RASTER_OP_ROUND, ///< Halves go to the even neighbour.
    RASTER_OP_SQRT,
    RASTER_OP_EQUAL,
    RASTER_OP_NOT_EQUAL,
    RASTER_OP_LESS,
    RASTER_OP_LESS_EQUAL,
    RASTER_OP_FLOAT_BITS, ///< a, with every NaN made the same one.

    // Floats, by polynomial.
    RASTER_OP_SIN,
    RASTER_OP_COS,
    RASTER_OP_EXP2,
    RASTER_OP_LOG2,
    RASTER_OP_ATAN2, ///< The angle of the point (b, a).

    // Integers. They wrap; a shift takes the low five bits of b; a division by zero gives all ones.
    RASTER_OP_INT_ADD,
    RASTER_OP_INT_SUBTRACT,
    RASTER_OP_INT_MULTIPLY,
    RASTER_OP_INT_DIVIDE,
    RASTER_OP_UINT_DIVIDE,
    RASTER_OP_INT_MIN,
    RASTER_OP_INT_MAX,
    RASTER_OP_UINT_MIN,
    RASTER_OP_UINT_MAX,
    RASTER_OP_SHIFT_LEFT,
    RASTER_OP_INT_SHIFT_RIGHT,
    RASTER_OP_UINT_SHIFT_RIGHT,
    RASTER_OP_INT_EQUAL,
    RASTER_OP_INT_LESS,
    RASTER_OP_UINT_LESS,

    // Bits, and so truth values.
    RASTER_OP_AND,
    RASTER_OP_OR,
    RASTER_OP_XOR,
    RASTER_OP_NOT,
    RASTER_OP_SELECT, ///< a ? b : c, where a is a truth value.

    // Conversions. Those to integers truncate and saturate, and take NaN to 0.
    RASTER_OP_INT_TO_FLOAT,
    RASTER_OP_UINT_TO_FLOAT,
    RASTER_OP_FLOAT_TO_INT,
    RASTER_OP_FLOAT_TO_UINT,
    RASTER_OP_FLOAT_TO_HALF,
    RASTER_OP_HALF_TO_FLOAT, ///< Of the low 16 bits.

    // Differences within the lane's own row or column of its quad.
    RASTER_OP_DERIVATIVE_X,
    RASTER_OP_DERIVATIVE_Y,

    // Lookups. See raster_lookup_operand; the immediate holds the texel offset.
    RASTER_OP_SAMPLE,          ///< Level of detail from the quad, plus LOD if it is present.
    RASTER_OP_SAMPLE_LOD,      ///< Level of detail from LOD, or 0.
    RASTER_OP_SAMPLE_GRADIENT, ///< Level of detail from the gradients.
    RASTER_OP_FETCH,
    RASTER_OP_TEXTURE_SIZE,
    RASTER_OP_CHANNEL, ///< The channel, named by the immediate, of lookup a.

    // Memory, as above. See raster_memory_operand. An index past the end means the last word.
    RASTER_OP_SCRATCH, ///< An array of as many words as the immediate says, one copy for each lane.
    RASTER_OP_SCRATCH_LOAD,
    RASTER_OP_SCRATCH_STORE,
    RASTER_OP_SCRATCH_CLEAR, ///< Stores zero in every word.

    // Loops, as above.
    RASTER_OP_LOOP,   ///< The lanes where a is true enter.
    RASTER_OP_PHI,    ///< b at first, then what its NEXT gave.
    RASTER_OP_RESULT, ///< What b was in the lane's last round; 0 in a lane that did not enter.
    RASTER_OP_NEXT,   ///< The value of PHI a in the next round is b.
    RASTER_OP_REPEAT, ///< The lanes where b is true go round again.

    RASTER_OP_COUNT,
} raster_op;

/// The operands of a lookup. Those that it does not take are RASTER_NO_VALUE.
typedef enum raster_lookup_operand {
    RASTER_LOOKUP_SAMPLER, ///< The slot. A chain of branches among samplers becomes selects here.
    RASTER_LOOKUP_REACHED, ///< True where control reaches the lookup. It bears on notes only.
    RASTER_LOOKUP_S,
    RASTER_LOOKUP_T,
    RASTER_LOOKUP_R,
    RASTER_LOOKUP_REFERENCE,
    RASTER_LOOKUP_LOD,
    RASTER_LOOKUP_GRADIENT_X,                                ///< And the next two.
    RASTER_LOOKUP_GRADIENT_Y = RASTER_LOOKUP_GRADIENT_X + 3, ///< And the next two.
} raster_lookup_operand;

/// The operands of an operation on memory. Those that it does not take are RASTER_NO_VALUE.
typedef enum raster_memory_operand {
    RASTER_MEMORY_OBJECT, ///< The instruction that declares the memory.
    RASTER_MEMORY_INDEX,
    RASTER_MEMORY_VALUE,
    RASTER_MEMORY_MASK, ///< A truth value.
    RASTER_MEMORY_OPERANDS,
} raster_memory_operand;

/// How often a value can change. An instruction's rate is at least that of each operand.
typedef enum raster_rate {
    RASTER_RATE_CONSTANT,
    RASTER_RATE_DRAW,      ///< Follows from constants and blocks.
    RASTER_RATE_PRIMITIVE, ///< Follows from those and flat inputs.
    RASTER_RATE_LANE,
} raster_rate;

/// One operation. The operands of a commutative one are in no particular order.
typedef struct raster_instruction {
    uint8_t op;   ///< A raster_op.
    uint8_t rate; ///< A raster_rate.
    uint8_t operand_count;
    bool is_truth; ///< Known to be all ones or zero.
    uint32_t immediate;
    raster_value operands[RASTER_MAX_OPERANDS];
} raster_instruction;

/// An optimized shader: no instruction is dead, is a duplicate, or could have been folded.
typedef struct raster_ir {
    raster_stage stage;
    uint32_t count;
    raster_instruction *instructions;
    uint32_t table_size; ///< In words.
    uint32_t *table;     ///< Constant arrays that are indexed at run time.
    raster_value outputs[RASTER_OUTPUT_COUNT];
} raster_ir;

/// Whether `op` takes the operands of raster_lookup_operand.
static inline bool raster_op_is_lookup(raster_op op) {
    return op >= RASTER_OP_SAMPLE && op <= RASTER_OP_TEXTURE_SIZE;
}

/// A lookup's texel offset along `axis`: the immediate holds one signed byte an axis.
static inline int32_t raster_lookup_offset(uint32_t immediate, uint32_t axis) {
    return (int32_t)(((immediate >> (8 * axis)) & 0xff) ^ 0x80) - 0x80;
}

// What the passes of the code generator share.
//
//     runs.c      finds the straight runs of arithmetic among a shader's steps
//     lower.c     turns the steps of a run into nodes, each about one instruction
//     assign.c    gives the nodes registers, and has a backend encode them
//     x86.c, neon.c
//
// The code of a run is a loop over the vectors of a batch. It reads and writes the interpreter's
// registers, but only for values that come from before the run or outlast it.
#pragma once

#include "generate/generate.h"

enum {
    /// A run ends once it has this many. From 32 up, longer ones are no faster.
    RASTER_RUN_NODES = 192,
    RASTER_MAX_STEP_NODES = 64,
    RASTER_MAX_COPIES = 2, ///< Vectors that one round of the loop works on.
    RASTER_MAX_NODES = RASTER_RUN_NODES + RASTER_MAX_STEP_NODES,
};

/// What a node does with its operands a, b, c.
typedef enum raster_node_op {
    RASTER_NODE_MEMORY, ///< What lies at its place. It is loaded when it is needed.
    RASTER_NODE_STORE,  ///< Puts a at its place.

    RASTER_NODE_MOVE,
    RASTER_NODE_SQRT,
    RASTER_NODE_FLOOR,
    RASTER_NODE_ROUND,
    RASTER_NODE_TO_FLOAT,
    RASTER_NODE_TRUNCATE,    ///< Of a value that fits.
    RASTER_NODE_LEFT_COLUMN, ///< Each lane takes the value at the left of its row of the quad.
    RASTER_NODE_RIGHT_COLUMN,
    RASTER_NODE_FIRST_ROW,
    RASTER_NODE_SECOND_ROW,

    RASTER_NODE_ADD, ///< The first with two operands, and the first that commutes.
    RASTER_NODE_MULTIPLY,
    RASTER_NODE_EQUAL,
    RASTER_NODE_INT_ADD,
    RASTER_NODE_INT_MULTIPLY,
    RASTER_NODE_INT_MIN,
    RASTER_NODE_INT_MAX,
    RASTER_NODE_UINT_MIN,
    RASTER_NODE_UINT_MAX,
    RASTER_NODE_INT_EQUAL,
    RASTER_NODE_AND,
    RASTER_NODE_OR,
    RASTER_NODE_XOR, ///< The last that commutes.
    RASTER_NODE_SUBTRACT,
    RASTER_NODE_DIVIDE,
    RASTER_NODE_MIN, ///< a < b ? a : b
    RASTER_NODE_MAX, ///< a > b ? a : b
    RASTER_NODE_LESS,
    RASTER_NODE_LESS_EQUAL,
    RASTER_NODE_INT_SUBTRACT,
    RASTER_NODE_INT_GREATER,
    RASTER_NODE_SHIFT_LEFT, ///< By less than 32, as are the next two.
    RASTER_NODE_INT_SHIFT_RIGHT,
    RASTER_NODE_UINT_SHIFT_RIGHT,
    RASTER_NODE_AND_NOT, ///< ~a & b

    RASTER_NODE_BLEND, ///< c ? b : a, where c is a truth value.
    RASTER_NODE_OP_COUNT,
} raster_node_op;

/// How many operands a node has.
static inline uint32_t raster_node_arity(raster_node_op op) {
    return (op > RASTER_NODE_MEMORY) + (op >= RASTER_NODE_ADD) + (op == RASTER_NODE_BLEND);
}

/// The memory that generated code reaches.
typedef enum raster_space {
    RASTER_SPACE_NONE,
    RASTER_SPACE_WIDE,      ///< The scratch memory, from the lanes of the present round on.
    RASTER_SPACE_NARROW,    ///< The scratch memory, from its start.
    RASTER_SPACE_PREPARED,  ///< Single words, which a load spreads over the lanes.
    RASTER_SPACE_CONSTANTS, ///< Whole vectors.
    RASTER_SPACE_SPILLS,
    RASTER_SPACE_COUNT,
} raster_space;

/// Where a vector lies.
typedef struct raster_place {
    raster_space space;
    uint32_t offset; ///< Bytes.
} raster_place;

/// The number of a node within its run.
typedef uint16_t raster_node_id;

/// One operation on vectors.
typedef struct raster_node {
    raster_node_op op;
    raster_node_id operands[3];
    raster_place place; ///< Of MEMORY and STORE.
} raster_node;

/// The nodes of a run. Each operand precedes its user.
typedef struct raster_nodes {
    uint32_t count;
    raster_node items[RASTER_MAX_NODES];
} raster_nodes;

/// A node with its registers.
typedef struct raster_assigned {
    raster_node_op op;
    uint8_t result, operands[3];
    /// If it has a space, it stands for b, or for the a of an operation that has no other.
    raster_place memory;
} raster_assigned;

typedef struct raster_backend raster_backend;

/// The machine code of a shader, while it is written.
typedef struct raster_code {
    const raster_backend *backend;
    assay_bytes bytes;
    ASSAY_ARRAY(uint32_t) constants; ///< Each will fill a vector.
    bool is_out_of_memory;
} raster_code;

/// Encodes instructions for one instruction set. A run is a raster_run_function.
struct raster_backend {
    uint32_t vector_size; ///< Bytes.
    uint32_t registers;   ///< A bit for each that nodes may have.
    uint32_t copies;      ///< The vectors that a round of the loop works on.
    bool reads_memory;    ///< An operation can take an operand from any space of whole vectors.
    void (*begin)(raster_code *code);
    void (*load)(raster_code *code, uint8_t to, raster_place from);
    void (*store)(raster_code *code, raster_place to, uint8_t from);
    void (*compute)(raster_code *code, const raster_assigned *node);
    /// Goes on to the next lanes, at the byte `top` of the code, or returns.
    void (*end)(raster_code *code, size_t top);
};

/// All are built on every machine.
extern const raster_backend raster_backend_avx2, raster_backend_avx512, raster_backend_neon;

/// Appends to the code.
static inline void raster_code_append(raster_code *code, const void *bytes, size_t size) {
    code->is_out_of_memory |= !assay_bytes_append(&code->bytes, bytes, size);
}

/// A run that is being lowered.
typedef struct raster_lowering {
    raster_code *code;
    raster_nodes nodes;
} raster_lowering;

/// Appends a node.
raster_node_id raster_add_node(raster_lowering *run, raster_node added);

/// The node of what lies at a place.
raster_node_id raster_memory_node(raster_lowering *run, raster_place place);

/// The node of a constant.
raster_node_id raster_constant_node(raster_lowering *run, uint32_t bits);

/// Whether raster_lower takes steps with this raster_op or raster_step_op.
bool raster_can_lower(uint8_t op);

/// Appends the nodes of a step whose operands are these, and returns its result.
raster_node_id raster_lower(raster_lowering *run, const raster_step *step,
                            const raster_node_id operands[RASTER_STEP_OPERANDS]);

/// Appends the function that computes `nodes` for every vector of a batch.
void raster_assemble_run(raster_code *code, const raster_nodes *nodes);

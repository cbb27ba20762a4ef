// Encodes runs for NEON.
#include "generate/code.h"

/// The general registers. The arguments arrive in X0 to X4.
enum {
    SCRATCH = 0,
    PREPARED = 1,
    END = 2,
    CONSTANTS = 3,
    SPILLS = 4,
    LANES = 5,
    ADDRESS = 6,
    ZERO = 31,
};

enum {
    VECTOR_SIZE = 16,
    COPIES = 2,
    SPARE = 31,               ///< The vector register of operations that take two instructions.
    USABLE = 0x7fff00ff,      ///< The caller expects to find V8 to V15 as it left them.
    MAX_SCALED_OFFSET = 4095, ///< In vectors.
};

static const uint8_t bases[RASTER_SPACE_COUNT] = {
    [RASTER_SPACE_WIDE] = LANES,        [RASTER_SPACE_NARROW] = SCRATCH,
    [RASTER_SPACE_PREPARED] = PREPARED, [RASTER_SPACE_CONSTANTS] = CONSTANTS,
    [RASTER_SPACE_SPILLS] = SPILLS,
};

/// How an operation's operands a and b go into the fields n and m of its instruction.
typedef enum form {
    IN_ORDER,
    REVERSED,
    ONLY_A,
    A_TWICE,
    B_NEGATED,  ///< A right shift is one to the left by a negative count.
    CHOOSING_A, ///< a if the comparison holds, and otherwise b.
    CHOOSING_A_REVERSED,
} form;

static const struct {
    uint32_t bits;
    form form;
} instructions[RASTER_NODE_OP_COUNT] = {
    [RASTER_NODE_MOVE] = {0x4ea01c00, A_TWICE},               // orr
    [RASTER_NODE_SQRT] = {0x6ea1f800, ONLY_A},                // fsqrt
    [RASTER_NODE_FLOOR] = {0x4e219800, ONLY_A},               // frintm
    [RASTER_NODE_ROUND] = {0x4e218800, ONLY_A},               // frintn
    [RASTER_NODE_TO_FLOAT] = {0x4e21d800, ONLY_A},            // scvtf
    [RASTER_NODE_TRUNCATE] = {0x4ea1b800, ONLY_A},            // fcvtzs
    [RASTER_NODE_LEFT_COLUMN] = {0x4e802800, A_TWICE},        // trn1
    [RASTER_NODE_RIGHT_COLUMN] = {0x4e806800, A_TWICE},       // trn2
    [RASTER_NODE_FIRST_ROW] = {0x4ec03800, A_TWICE},          // zip1, of 64 bits
    [RASTER_NODE_SECOND_ROW] = {0x4ec07800, A_TWICE},         // zip2, of 64 bits
    [RASTER_NODE_ADD] = {0x4e20d400},                         // fadd
    [RASTER_NODE_MULTIPLY] = {0x6e20dc00},                    // fmul
    [RASTER_NODE_SUBTRACT] = {0x4ea0d400},                    // fsub
    [RASTER_NODE_DIVIDE] = {0x6e20fc00},                      // fdiv
    [RASTER_NODE_MIN] = {0x6ea0e400, CHOOSING_A_REVERSED},    // fcmgt
    [RASTER_NODE_MAX] = {0x6ea0e400, CHOOSING_A},             // fcmgt
    [RASTER_NODE_EQUAL] = {0x4e20e400},                       // fcmeq
    [RASTER_NODE_LESS] = {0x6ea0e400, REVERSED},              // fcmgt
    [RASTER_NODE_LESS_EQUAL] = {0x6e20e400, REVERSED},        // fcmge
    [RASTER_NODE_INT_ADD] = {0x4ea08400},                     // add
    [RASTER_NODE_INT_SUBTRACT] = {0x6ea08400},                // sub
    [RASTER_NODE_INT_MULTIPLY] = {0x4ea09c00},                // mul
    [RASTER_NODE_INT_MIN] = {0x4ea06c00},                     // smin
    [RASTER_NODE_INT_MAX] = {0x4ea06400},                     // smax
    [RASTER_NODE_UINT_MIN] = {0x6ea06c00},                    // umin
    [RASTER_NODE_UINT_MAX] = {0x6ea06400},                    // umax
    [RASTER_NODE_INT_EQUAL] = {0x6ea08c00},                   // cmeq
    [RASTER_NODE_INT_GREATER] = {0x4ea03400},                 // cmgt
    [RASTER_NODE_SHIFT_LEFT] = {0x6ea04400},                  // ushl
    [RASTER_NODE_INT_SHIFT_RIGHT] = {0x4ea04400, B_NEGATED},  // sshl
    [RASTER_NODE_UINT_SHIFT_RIGHT] = {0x6ea04400, B_NEGATED}, // ushl
    [RASTER_NODE_AND] = {0x4e201c00},                         // and
    [RASTER_NODE_AND_NOT] = {0x4e601c00, REVERSED},           // bic
    [RASTER_NODE_OR] = {0x4ea01c00},                          // orr
    [RASTER_NODE_XOR] = {0x6e201c00},                         // eor
};

static const uint32_t neg = 0x6ea0b800, bsl = 0x6e601c00, bit = 0x6ea01c00, bif = 0x6ee01c00;
static const uint32_t movz = 0x52800000, movk_high = 0x72a00000, ld1r = 0x4d40c800;
static const uint32_t add = 0x8b000000, add_immediate = 0x91000000, subs = 0xeb000000;
static const uint32_t branch_if_lower = 0x54000003, ret = 0xd65f03c0;
static const uint32_t ldr = 0x3dc00000, str = 0x3d800000;

static void encode(raster_code *code, uint32_t bits, uint32_t d, uint32_t n, uint32_t m) {
    bits |= d | n << 5 | m << 16;
    raster_code_append(code, &bits, sizeof bits);
}

static void find_address(raster_code *code, raster_place place) {
    encode(code, movz | (place.offset & UINT16_MAX) << 5, ADDRESS, 0, 0);
    if (place.offset > UINT16_MAX)
        encode(code, movk_high | place.offset >> 16 << 5, ADDRESS, 0, 0);
    encode(code, add, ADDRESS, bases[place.space], ADDRESS);
}

static void transfer(raster_code *code, uint32_t bits, uint8_t vector, raster_place place) {
    if (place.offset / VECTOR_SIZE <= MAX_SCALED_OFFSET) {
        encode(code, bits | place.offset / VECTOR_SIZE << 10, vector, bases[place.space], 0);
        return;
    }
    find_address(code, place);
    encode(code, bits, vector, ADDRESS, 0);
}

static void load(raster_code *code, uint8_t to, raster_place from) {
    if (from.space != RASTER_SPACE_PREPARED) {
        transfer(code, ldr, to, from);
        return;
    }
    find_address(code, from);
    encode(code, ld1r, to, ADDRESS, 0);
}

static void store(raster_code *code, raster_place to, uint8_t from) {
    transfer(code, str, from, to);
}

/// Each of the three instructions that blend writes over another of the operands.
static void blend(raster_code *code, uint8_t to, uint8_t condition, uint8_t if_true,
                  uint8_t if_false) {
    if (to == if_false) {
        encode(code, bit, to, if_true, condition);
    } else if (to == if_true) {
        encode(code, bif, to, if_false, condition);
    } else {
        if (to != condition)
            encode(code, instructions[RASTER_NODE_MOVE].bits, to, condition, condition);
        encode(code, bsl, to, if_true, if_false);
    }
}

static void compute(raster_code *code, const raster_assigned *node) {
    const uint8_t to = node->result, a = node->operands[0], b = node->operands[1];
    const uint32_t bits = instructions[node->op].bits;
    if (node->op == RASTER_NODE_BLEND) {
        blend(code, to, node->operands[2], b, a);
        return;
    }
    switch (instructions[node->op].form) {
    case IN_ORDER: encode(code, bits, to, a, b); break;
    case REVERSED: encode(code, bits, to, b, a); break;
    case ONLY_A: encode(code, bits, to, a, 0); break;
    case A_TWICE: encode(code, bits, to, a, a); break;
    case B_NEGATED:
        encode(code, neg, SPARE, b, 0);
        encode(code, bits, to, a, SPARE);
        break;
    case CHOOSING_A:
        encode(code, bits, SPARE, a, b);
        blend(code, to, SPARE, a, b);
        break;
    case CHOOSING_A_REVERSED:
        encode(code, bits, SPARE, b, a);
        blend(code, to, SPARE, a, b);
        break;
    }
}

static void begin(raster_code *code) {
    encode(code, add, LANES, SCRATCH, ZERO);
    encode(code, add, END, END, SCRATCH);
}

static void end(raster_code *code, size_t top) {
    const uint32_t distance_mask = (1u << 19) - 1;
    encode(code, add_immediate | VECTOR_SIZE * COPIES << 10, LANES, LANES, 0);
    encode(code, subs, ZERO, LANES, END);
    const uint32_t distance = (uint32_t)((top - code->bytes.count) / sizeof(uint32_t));
    encode(code, branch_if_lower | (distance & distance_mask) << 5, 0, 0, 0);
    encode(code, ret, 0, 0, 0);
}

const raster_backend raster_backend_neon = {VECTOR_SIZE, USABLE, COPIES,  false, begin,
                                            load,        store,  compute, end};

// Encodes runs for AVX2 and AVX-512, which differ in little but the prefix of an instruction.
#include "generate/code.h"

/// The general registers. The arguments arrive in RDI, RSI, RDX, RCX and R8.
enum {
    RAX = 0,
    RCX = 1,
    RSI = 6,
    RDI = 7,
    R8 = 8
};

static const uint8_t bases[RASTER_SPACE_COUNT] = {
    [RASTER_SPACE_WIDE] = RAX,      [RASTER_SPACE_NARROW] = RDI, [RASTER_SPACE_PREPARED] = RSI,
    [RASTER_SPACE_CONSTANTS] = RCX, [RASTER_SPACE_SPILLS] = R8,
};

/// The implied prefix of an opcode, and its map.
enum {
    PLAIN = 0,
    X66 = 1,
    XF3 = 2,
    X0F = 1,
    X0F38 = 2,
    X0F3A = 3
};

typedef struct opcode {
    uint8_t prefix, map, byte;
    bool has_immediate;
    uint8_t immediate;
} opcode;

#define QUAD_ORDER(a, b, c, d) ((a) | (b) << 2 | (c) << 4 | (d) << 6)

static const opcode opcodes[RASTER_NODE_OP_COUNT] = {
    [RASTER_NODE_STORE] = {PLAIN, X0F, 0x11},               // vmovups
    [RASTER_NODE_MOVE] = {PLAIN, X0F, 0x10},                // vmovups
    [RASTER_NODE_SQRT] = {PLAIN, X0F, 0x51},                // vsqrtps
    [RASTER_NODE_FLOOR] = {X66, X0F3A, 0x08, true, 9},      // vroundps
    [RASTER_NODE_ROUND] = {X66, X0F3A, 0x08, true, 8},      // vroundps
    [RASTER_NODE_TO_FLOAT] = {PLAIN, X0F, 0x5b},            // vcvtdq2ps
    [RASTER_NODE_TRUNCATE] = {XF3, X0F, 0x5b},              // vcvttps2dq
    [RASTER_NODE_ADD] = {PLAIN, X0F, 0x58},                 // vaddps
    [RASTER_NODE_MULTIPLY] = {PLAIN, X0F, 0x59},            // vmulps
    [RASTER_NODE_SUBTRACT] = {PLAIN, X0F, 0x5c},            // vsubps
    [RASTER_NODE_DIVIDE] = {PLAIN, X0F, 0x5e},              // vdivps
    [RASTER_NODE_MIN] = {PLAIN, X0F, 0x5d},                 // vminps
    [RASTER_NODE_MAX] = {PLAIN, X0F, 0x5f},                 // vmaxps
    [RASTER_NODE_EQUAL] = {PLAIN, X0F, 0xc2, true, 0},      // vcmpps
    [RASTER_NODE_LESS] = {PLAIN, X0F, 0xc2, true, 1},       // vcmpps
    [RASTER_NODE_LESS_EQUAL] = {PLAIN, X0F, 0xc2, true, 2}, // vcmpps
    [RASTER_NODE_INT_ADD] = {X66, X0F, 0xfe},               // vpaddd
    [RASTER_NODE_INT_SUBTRACT] = {X66, X0F, 0xfa},          // vpsubd
    [RASTER_NODE_INT_MULTIPLY] = {X66, X0F38, 0x40},        // vpmulld
    [RASTER_NODE_INT_MIN] = {X66, X0F38, 0x39},             // vpminsd
    [RASTER_NODE_INT_MAX] = {X66, X0F38, 0x3d},             // vpmaxsd
    [RASTER_NODE_UINT_MIN] = {X66, X0F38, 0x3b},            // vpminud
    [RASTER_NODE_UINT_MAX] = {X66, X0F38, 0x3f},            // vpmaxud
    [RASTER_NODE_INT_EQUAL] = {X66, X0F, 0x76},             // vpcmpeqd
    [RASTER_NODE_INT_GREATER] = {X66, X0F, 0x66},           // vpcmpgtd
    [RASTER_NODE_SHIFT_LEFT] = {X66, X0F38, 0x47},          // vpsllvd
    [RASTER_NODE_INT_SHIFT_RIGHT] = {X66, X0F38, 0x46},     // vpsravd
    [RASTER_NODE_UINT_SHIFT_RIGHT] = {X66, X0F38, 0x45},    // vpsrlvd
    [RASTER_NODE_AND] = {PLAIN, X0F, 0x54},                 // vandps
    [RASTER_NODE_AND_NOT] = {PLAIN, X0F, 0x55},             // vandnps
    [RASTER_NODE_OR] = {PLAIN, X0F, 0x56},                  // vorps
    [RASTER_NODE_XOR] = {PLAIN, X0F, 0x57},                 // vxorps
    [RASTER_NODE_BLEND] = {X66, X0F3A, 0x4a, true},         // vblendvps

    // vpermilps
    [RASTER_NODE_LEFT_COLUMN] = {X66, X0F3A, 0x04, true, QUAD_ORDER(0, 0, 2, 2)},
    [RASTER_NODE_RIGHT_COLUMN] = {X66, X0F3A, 0x04, true, QUAD_ORDER(1, 1, 3, 3)},
    [RASTER_NODE_FIRST_ROW] = {X66, X0F3A, 0x04, true, QUAD_ORDER(0, 1, 0, 1)},
    [RASTER_NODE_SECOND_ROW] = {X66, X0F3A, 0x04, true, QUAD_ORDER(2, 3, 2, 3)},
};
static const opcode vbroadcastss = {X66, X0F38, 0x18}, vpmovm2d = {XF3, X0F38, 0x38};

/// The operands of an instruction, by the fields that hold them.
typedef struct fields {
    uint8_t reg, vvvv, rm;
    raster_place memory; ///< In place of `rm`, if it has a space.
} fields;

static bool is_avx512(const raster_code *code) {
    return code->backend == &raster_backend_avx512;
}

static void encode(raster_code *code, opcode op, fields with) {
    const bool has_memory = with.memory.space != RASTER_SPACE_NONE;
    const unsigned rm = has_memory ? bases[with.memory.space] : with.rm;
    // The prefixes hold the high bits of register numbers inverted.
    const unsigned not_reg = ~(unsigned)with.reg, not_vvvv = ~(unsigned)with.vvvv;
    const unsigned high_bits = (not_reg & 8) << 4 | (~rm & 16) << 2 | (~rm & 8) << 2 | op.map;
    uint8_t bytes[16], *next = bytes;
    *next++ = is_avx512(code) ? 0x62 : 0xc4;
    *next++ = (uint8_t)(high_bits | (is_avx512(code) ? not_reg & 16 : 0));
    *next++ = (uint8_t)((not_vvvv & 15) << 3 | 4 | op.prefix);
    if (is_avx512(code))
        *next++ = (uint8_t)(0x40 | (not_vvvv & 16) >> 1);
    *next++ = op.byte;
    *next++ = (uint8_t)((has_memory ? 0x80 : 0xc0) | (with.reg & 7) << 3 | (rm & 7));
    for (int i = 0; has_memory && i < 4; i++)
        *next++ = (uint8_t)(with.memory.offset >> 8 * i);
    if (op.has_immediate)
        *next++ = op.immediate;
    raster_code_append(code, bytes, (size_t)(next - bytes));
}

static void load(raster_code *code, uint8_t to, raster_place from) {
    encode(code, from.space == RASTER_SPACE_PREPARED ? vbroadcastss : opcodes[RASTER_NODE_MOVE],
           (fields){.reg = to, .memory = from});
}

static void store(raster_code *code, raster_place to, uint8_t from) {
    encode(code, opcodes[RASTER_NODE_STORE], (fields){.reg = from, .memory = to});
}

/// vpternlogd computes any function of its three operands, over the first.
static void blend_by_logic(raster_code *code, const raster_assigned *node) {
    enum {
        A = 0xf0,
        B = 0xcc,
        C = 0xaa
    };
    const uint8_t if_false = node->operands[0], if_true = node->operands[1];
    const uint8_t condition = node->operands[2], to = node->result;
    opcode vpternlogd = {X66, X0F3A, 0x25, true, (A & C) | (~A & B)};
    fields with = {to, if_false, if_true, node->memory};
    if (to == if_false) {
        vpternlogd.immediate = (B & C) | (~B & A);
        with.vvvv = condition;
    } else if (to == if_true && node->memory.space == RASTER_SPACE_NONE) {
        vpternlogd.immediate = (B & A) | (~B & C);
        with = (fields){to, condition, if_false};
    } else if (to != condition) {
        encode(code, opcodes[RASTER_NODE_MOVE], (fields){.reg = to, .rm = condition});
    }
    encode(code, vpternlogd, with);
}

static bool compares(raster_node_op op) {
    return op == RASTER_NODE_EQUAL || op == RASTER_NODE_LESS || op == RASTER_NODE_LESS_EQUAL ||
           op == RASTER_NODE_INT_EQUAL || op == RASTER_NODE_INT_GREATER;
}

static void compute(raster_code *code, const raster_assigned *node) {
    enum {
        K1 = 1
    };
    const bool is_unary = raster_node_arity(node->op) == 1;
    opcode op = opcodes[node->op];
    fields with = {node->result, is_unary ? 0 : node->operands[0], node->operands[!is_unary],
                   node->memory};
    if (is_avx512(code) && node->op == RASTER_NODE_BLEND) {
        blend_by_logic(code, node);
    } else if (is_avx512(code) && compares(node->op)) {
        with.reg = K1;
        encode(code, op, with);
        encode(code, vpmovm2d, (fields){.reg = node->result, .rm = K1});
    } else {
        if (node->op == RASTER_NODE_BLEND)
            op.immediate = (uint8_t)(node->operands[2] << 4);
        encode(code, op, with);
    }
}

static void begin(raster_code *code) {
    static const uint8_t bytes[] = {
        0xf3, 0x0f, 0x1e, 0xfa, // endbr64
        0x48, 0x89, 0xf8,       // mov rax, rdi
        0x48, 0x01, 0xfa,       // add rdx, rdi
    };
    raster_code_append(code, bytes, sizeof bytes);
}

static void end(raster_code *code, size_t top) {
    const uint8_t stride = (uint8_t)(code->backend->vector_size * code->backend->copies);
    const uint8_t step[] = {
        0x48, 0x83, 0xc0, stride, // add rax, stride
        0x48, 0x39, 0xd0,         // cmp rax, rdx
        0x0f, 0x82,               // jb top
    };
    static const uint8_t leave[] = {0xc5, 0xf8, 0x77, 0xc3}; // vzeroupper; ret
    raster_code_append(code, step, sizeof step);
    const uint32_t distance = (uint32_t)(top - code->bytes.count - sizeof distance);
    raster_code_append(code, &distance, sizeof distance);
    raster_code_append(code, leave, sizeof leave);
}

const raster_backend raster_backend_avx2 = {32, 0xffff, 2, true, begin, load, store, compute, end};
const raster_backend raster_backend_avx512 = {64,   UINT32_MAX, 1,       true, begin,
                                              load, store,      compute, end};

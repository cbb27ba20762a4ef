// Turns steps into nodes. The longer operations repeat "shader/lane_math.h", rounding for rounding.
#include "generate/code.h"
#include "shader/polynomials.h"

typedef raster_node_id node;

enum {
    MAX_LOOKBACK = 256, ///< Constants, for one that can be used again.
};

node raster_add_node(raster_lowering *run, raster_node added) {
    run->nodes.items[run->nodes.count] = added;
    return (node)run->nodes.count++;
}

node raster_memory_node(raster_lowering *run, raster_place place) {
    for (uint32_t id = 0; id < run->nodes.count; id++) {
        const raster_node *known = &run->nodes.items[id];
        if (known->op == RASTER_NODE_MEMORY && known->place.space == place.space &&
            known->place.offset == place.offset)
            return (node)id;
    }
    return raster_add_node(run, (raster_node){.op = RASTER_NODE_MEMORY, .place = place});
}

static size_t find_constant(raster_code *code, uint32_t bits) {
    const size_t count = code->constants.count;
    for (size_t i = count; i-- > 0 && count - i <= MAX_LOOKBACK;)
        if (code->constants.items[i] == bits)
            return i;
    code->is_out_of_memory |= !ASSAY_PUSH(&code->constants, bits);
    return count;
}

node raster_constant_node(raster_lowering *run, uint32_t bits) {
    const size_t offset = find_constant(run->code, bits) * run->code->backend->vector_size;
    return raster_memory_node(run, (raster_place){RASTER_SPACE_CONSTANTS, (uint32_t)offset});
}

// Formulas name their run `run`. Nested calls may add their nodes in any order.
#define NODE(name, ...) raster_add_node(run, (raster_node){RASTER_NODE_##name, {__VA_ARGS__}})
#define BITS(bits) raster_constant_node(run, bits)
#define NUMBER(value) BITS(assay_float_bits(value))
#define SELECT(condition, if_true, if_false) NODE(BLEND, if_false, if_true, condition)

#define ADD(a, b) NODE(ADD, a, b)
#define SUBTRACT(a, b) NODE(SUBTRACT, a, b)
#define SUBTRACT_FROM(a, b) NODE(SUBTRACT, b, a)
#define MULTIPLY(a, b) NODE(MULTIPLY, a, b)
#define MIN(a, b) NODE(MIN, b, a)
#define MAX(a, b) NODE(MAX, b, a)
#define ABS(a) NODE(AND, a, BITS(INT32_MAX))
#define NOT(a) NODE(XOR, a, BITS(RASTER_TRUE))

static node polynomial(raster_lowering *run, node x, const float *coefficients, int count) {
    node sum = NUMBER(coefficients[count - 1]);
    for (int i = count - 2; i >= 0; i--)
        sum = ADD(MULTIPLY(sum, x), NUMBER(coefficients[i]));
    return sum;
}
#define POLYNOMIAL(x, terms) polynomial(run, x, terms, ASSAY_COUNT(terms))

/// The low bit of `rounded` says whether the half turns are odd.
static node reduced_sine(raster_lowering *run, node x, node turns, node rounded) {
    for (size_t i = 0; i < ASSAY_COUNT(pi_parts); i++)
        x = SUBTRACT(x, MULTIPLY(turns, NUMBER(pi_parts[i])));
    const node square = MULTIPLY(x, x);
    const node sine = ADD(x, MULTIPLY(MULTIPLY(x, square), POLYNOMIAL(square, sine_terms)));
    return NODE(XOR, MAX(MIN(sine, NUMBER(1)), NUMBER(-1)), NODE(SHIFT_LEFT, rounded, BITS(31)));
}

static node sine(raster_lowering *run, node x) {
    const node rounded = ADD(MULTIPLY(x, NUMBER((float)M_1_PI)), NUMBER(ROUNDER));
    return reduced_sine(run, x, SUBTRACT(rounded, NUMBER(ROUNDER)), rounded);
}

static node cosine(raster_lowering *run, node x) {
    const node size = ABS(x), half = NUMBER(0.5f);
    const node rounded = ADD(ADD(MULTIPLY(size, NUMBER((float)M_1_PI)), half), NUMBER(ROUNDER));
    return reduced_sine(run, size, SUBTRACT(SUBTRACT(rounded, NUMBER(ROUNDER)), half), rounded);
}

static node exponential(raster_lowering *run, node x) {
    const node rounded = ADD(x, NUMBER(ROUNDER));
    const node mantissa = POLYNOMIAL(SUBTRACT(x, SUBTRACT(rounded, NUMBER(ROUNDER))), exp2_terms);
    const node power = NODE(INT_ADD, mantissa, NODE(SHIFT_LEFT, rounded, BITS(MANTISSA_BITS)));
    const node limited = SELECT(NODE(LESS, x, NUMBER(128)), power, ADD(x, NUMBER(INFINITY)));
    return NODE(AND_NOT, NODE(LESS, x, NUMBER(-126)), limited);
}

static node logarithm(raster_lowering *run, node x) {
    const node shift = BITS(MANTISSA_BITS);
    const node exponent =
        NODE(INT_SHIFT_RIGHT, NODE(INT_SUBTRACT, x, NUMBER((float)M_SQRT1_2)), shift);
    const node t = SUBTRACT(NODE(INT_SUBTRACT, x, NODE(SHIFT_LEFT, exponent, shift)), NUMBER(1));
    node result = MULTIPLY(t, POLYNOMIAL(t, log2_terms));
    result = ADD(result, NODE(TO_FLOAT, exponent));
    result = SELECT(NODE(LESS, x, NUMBER(INFINITY)), result, x);
    result = SELECT(NODE(LESS, x, NUMBER(LEAST_NORMAL)), NUMBER(-INFINITY), result);
    return NODE(OR, result, NODE(LESS, x, NUMBER(0))); // all ones is a NaN
}

static node arc_tangent(raster_lowering *run, node y, node x) {
    const node across = ABS(x), up = ABS(y), is_steep = NODE(LESS, across, up);
    const node slope = NODE(DIVIDE, SELECT(is_steep, across, up), SELECT(is_steep, up, across));
    const node t = NODE(AND_NOT, NODE(EQUAL, up, NUMBER(0)), slope), square = MULTIPLY(t, t);
    node angle = ADD(t, MULTIPLY(MULTIPLY(t, square), POLYNOMIAL(square, atan_terms)));
    angle = SELECT(is_steep, SUBTRACT(NUMBER((float)M_PI_2), angle), angle);
    angle = SELECT(NODE(LESS, x, NUMBER(0)), SUBTRACT(NUMBER((float)M_PI), angle), angle);
    return NODE(XOR, angle, NODE(AND, y, NUMBER(-0.0f)));
}

static node to_int(raster_lowering *run, node x) {
    const node fitting = NODE(MIN, NODE(MAX, x, NUMBER(-0x1p31f)), NUMBER(0x1.fffffep30f));
    const node whole =
        SELECT(NODE(LESS_EQUAL, NUMBER(0x1p31f), x), BITS(INT32_MAX), NODE(TRUNCATE, fitting));
    return NODE(AND, whole, NODE(EQUAL, x, x));
}

static node to_uint(raster_lowering *run, node x) {
    const node is_high = NODE(LESS_EQUAL, NUMBER(0x1p31f), x);
    const node low = NODE(MAX, SUBTRACT(x, NODE(AND, is_high, NUMBER(0x1p31f))), NUMBER(0));
    return NODE(OR, to_int(run, low), NODE(AND, is_high, BITS(1u << 31)));
}

static node from_uint(raster_lowering *run, node x) {
    const node high = NODE(TO_FLOAT, NODE(UINT_SHIFT_RIGHT, x, BITS(16)));
    return ADD(MULTIPLY(high, NUMBER(65536)), NODE(TO_FLOAT, NODE(AND, x, BITS(UINT16_MAX))));
}

static node shift_count(raster_lowering *run, node count) {
    const raster_node *given = &run->nodes.items[count];
    const raster_code *code = run->code;
    if (given->place.space != RASTER_SPACE_CONSTANTS || code->is_out_of_memory)
        return NODE(AND, count, BITS(31));
    return BITS(code->constants.items[given->place.offset / code->backend->vector_size] & 31);
}

// clang-format off
#define FOR_EACH_FORMULA(X)                                                                        \
    X(RASTER_OP_CONSTANT, NODE(MOVE, BITS(step->immediate)))                                       \
    X(RASTER_OP_ADD, ADD(a, b))                                                                    \
    X(RASTER_OP_SUBTRACT, SUBTRACT(a, b))                                                          \
    X(RASTER_OP_MULTIPLY, MULTIPLY(a, b))                                                          \
    X(RASTER_OP_DIVIDE, NODE(DIVIDE, a, b))                                                        \
    X(RASTER_OP_MIN, MIN(a, b))                                                                    \
    X(RASTER_OP_MAX, MAX(a, b))                                                                    \
    X(RASTER_OP_NEGATE, NODE(XOR, a, NUMBER(-0.0f)))                                               \
    X(RASTER_OP_ABS, ABS(a))                                                                       \
    X(RASTER_OP_FLOOR, NODE(FLOOR, a))                                                             \
    X(RASTER_OP_ROUND, NODE(ROUND, a))                                                             \
    X(RASTER_OP_SQRT, NODE(SQRT, a))                                                               \
    X(RASTER_OP_EQUAL, NODE(EQUAL, a, b))                                                          \
    X(RASTER_OP_NOT_EQUAL, NOT(NODE(EQUAL, a, b)))                                                 \
    X(RASTER_OP_LESS, NODE(LESS, a, b))                                                            \
    X(RASTER_OP_LESS_EQUAL, NODE(LESS_EQUAL, a, b))                                                \
    X(RASTER_OP_FLOAT_BITS, SELECT(NODE(EQUAL, a, a), a, BITS(QUIET_NAN_BITS)))                    \
    X(RASTER_OP_SIN, sine(run, a))                                                                 \
    X(RASTER_OP_COS, cosine(run, a))                                                               \
    X(RASTER_OP_EXP2, exponential(run, a))                                                         \
    X(RASTER_OP_LOG2, logarithm(run, a))                                                           \
    X(RASTER_OP_ATAN2, arc_tangent(run, a, b))                                                     \
    X(RASTER_OP_INT_ADD, NODE(INT_ADD, a, b))                                                      \
    X(RASTER_OP_INT_SUBTRACT, NODE(INT_SUBTRACT, a, b))                                            \
    X(RASTER_OP_INT_MULTIPLY, NODE(INT_MULTIPLY, a, b))                                            \
    X(RASTER_OP_INT_MIN, NODE(INT_MIN, a, b))                                                      \
    X(RASTER_OP_INT_MAX, NODE(INT_MAX, a, b))                                                      \
    X(RASTER_OP_UINT_MIN, NODE(UINT_MIN, a, b))                                                    \
    X(RASTER_OP_UINT_MAX, NODE(UINT_MAX, a, b))                                                    \
    X(RASTER_OP_SHIFT_LEFT, NODE(SHIFT_LEFT, a, shift_count(run, b)))                              \
    X(RASTER_OP_INT_SHIFT_RIGHT, NODE(INT_SHIFT_RIGHT, a, shift_count(run, b)))                    \
    X(RASTER_OP_UINT_SHIFT_RIGHT, NODE(UINT_SHIFT_RIGHT, a, shift_count(run, b)))                  \
    X(RASTER_OP_INT_EQUAL, NODE(INT_EQUAL, a, b))                                                  \
    X(RASTER_OP_INT_LESS, NODE(INT_GREATER, b, a))                                                 \
    X(RASTER_OP_UINT_LESS, NOT(NODE(INT_EQUAL, NODE(UINT_MAX, a, b), a)))                          \
    X(RASTER_OP_AND, NODE(AND, a, b))                                                              \
    X(RASTER_OP_OR, NODE(OR, a, b))                                                                \
    X(RASTER_OP_XOR, NODE(XOR, a, b))                                                              \
    X(RASTER_OP_NOT, NOT(a))                                                                       \
    X(RASTER_OP_SELECT, SELECT(a, b, c))                                                           \
    X(RASTER_OP_INT_TO_FLOAT, NODE(TO_FLOAT, a))                                                   \
    X(RASTER_OP_UINT_TO_FLOAT, from_uint(run, a))                                                  \
    X(RASTER_OP_FLOAT_TO_INT, to_int(run, a))                                                      \
    X(RASTER_OP_FLOAT_TO_UINT, to_uint(run, a))                                                    \
    X(RASTER_OP_DERIVATIVE_X, SUBTRACT(NODE(RIGHT_COLUMN, a), NODE(LEFT_COLUMN, a)))               \
    X(RASTER_OP_DERIVATIVE_Y, SUBTRACT(NODE(SECOND_ROW, a), NODE(FIRST_ROW, a)))                   \
    X(RASTER_STEP_COPY, NODE(MOVE, a))                                                             \
    X(RASTER_STEP_FRACTION, SUBTRACT(a, NODE(FLOOR, a)))                                           \
    X(RASTER_STEP_SUM_OF_PRODUCTS, ADD(MULTIPLY(a, b), MULTIPLY(c, d)))                            \
    X(RASTER_STEP_DIFFERENCE_OF_PRODUCTS, SUBTRACT(MULTIPLY(a, b), MULTIPLY(c, d)))                \
    X(RASTER_STEP_SELECT_IF_LESS, SELECT(NODE(LESS, a, b), c, d))                                  \
    X(RASTER_STEP_SELECT_IF_LESS_EQUAL, SELECT(NODE(LESS_EQUAL, a, b), c, d))                      \
    X(RASTER_STEP_SELECT_IF_INT_EQUAL, SELECT(NODE(INT_EQUAL, a, b), c, d))
// clang-format on

#define KNOWN(op, formula) [op] = true,
#define KNOWN_PAIR(first, second) KNOWN(RASTER_STEP_##first##_THEN_##second, )

bool raster_can_lower(uint8_t op) {
    static const bool is_known[RASTER_STEP_COUNT] = {FOR_EACH_FORMULA(KNOWN)
                                                         RASTER_FOR_EACH_PAIR(KNOWN_PAIR)};
    return is_known[op];
}

#define CASE(op, formula)                                                                          \
    case op:                                                                                       \
        return formula;
#define PAIR_CASE(first, second) CASE(RASTER_STEP_##first##_THEN_##second, second(first(a, b), c))

node raster_lower(raster_lowering *run, const raster_step *step,
                  const node operands[RASTER_STEP_OPERANDS]) {
    const node a = operands[0], b = operands[1], c = operands[2], d = operands[3];
    switch (step->op) {
        FOR_EACH_FORMULA(CASE)
        RASTER_FOR_EACH_PAIR(PAIR_CASE)
    default: return a;
    }
}

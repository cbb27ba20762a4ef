// Appends instructions: each is put in a normal form, simplified, and shared with its equal.
#include "assay/random.h"
#include "shader/optimize.h"

enum {
    FIRST_BUCKET_COUNT = 256,
    MAX_REWRITE_DEPTH = 48,
    MAX_LOOKBACK = 64, ///< Instructions, for a load that can be used again.
};

raster_builder *raster_builder_create(raster_stage stage) {
    raster_builder *builder = ASSAY_NEW(raster_builder);
    if (!builder || !ASSAY_PUSH(&builder->code, (raster_instruction){.op = RASTER_OP_NONE})) {
        assay_free(builder);
        return NULL;
    }
    builder->stage = stage;
    return builder;
}

void raster_builder_destroy(raster_builder *builder) {
    if (!builder)
        return;
    ASSAY_ARRAY_FREE(&builder->code);
    ASSAY_ARRAY_FREE(&builder->table);
    assay_free(builder->buckets);
    assay_free(builder);
}

assay_status raster_builder_status(const raster_builder *builder) {
    return builder->status;
}

uint32_t raster_builder_count(const raster_builder *builder) {
    return (uint32_t)builder->code.count;
}

void raster_builder_rewind(raster_builder *builder, uint32_t count) {
    for (size_t value = count; value < builder->code.count; value++)
        if (builder->code.items[value].op == RASTER_OP_SCRATCH)
            builder->scratch_words -= builder->code.items[value].immediate;
    builder->code.count = count;
}

bool raster_builder_constant(const raster_builder *builder, raster_value value, uint32_t *bits) {
    *bits = builder->code.items[value].immediate;
    return builder->code.items[value].op == RASTER_OP_CONSTANT;
}

uint32_t raster_builder_table(raster_builder *builder, const uint32_t *words, uint32_t count) {
    const size_t size = count * sizeof *words;
    for (uint32_t start = 0; start + count <= builder->table.count; start++)
        if (memcmp(builder->table.items + start, words, size) == 0)
            return start;

    uint32_t *added = ASSAY_EXTEND(&builder->table, count);
    if (!added) {
        builder->status = ASSAY_ERROR_MEMORY;
        return 0;
    }
    memcpy(added, words, size);
    return (uint32_t)(added - builder->table.items);
}

void raster_builder_output(raster_builder *builder, uint32_t slot, raster_value value) {
    builder->outputs[slot] = value;
}

assay_status raster_builder_finish(raster_builder *builder, raster_shader **shader,
                                   assay_error *error) {
    if (builder->scratch_words > RASTER_MAX_SCRATCH_WORDS)
        return assay_fail(
            error, ASSAY_ERROR_LIMIT,
            "the arrays that the shader indexes at run time have more than %d scalars",
            RASTER_MAX_SCRATCH_WORDS);
    if (builder->status == ASSAY_ERROR_LIMIT)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "the shader has more than %d instructions",
                          RASTER_MAX_INSTRUCTIONS);
    if (builder->status != ASSAY_OK)
        return assay_fail_memory(error);

    raster_ir source = {
        .stage = builder->stage,
        .count = (uint32_t)builder->code.count,
        .instructions = builder->code.items,
        .table_size = (uint32_t)builder->table.count,
        .table = builder->table.items,
    };
    memcpy(source.outputs, builder->outputs, sizeof source.outputs);
    if (raster_is_constant(builder, source.outputs[RASTER_OUTPUT_DISCARD], 0))
        source.outputs[RASTER_OUTPUT_DISCARD] = RASTER_NO_VALUE;
    return raster_shader_create(&source, true, shader, error);
}

static uint32_t hash(const raster_instruction *instruction) {
    uint64_t bits = (uint64_t)instruction->op << 32 | instruction->immediate;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        bits = assay_random_mix(bits) + instruction->operands[i];
    return (uint32_t)assay_random_mix(bits);
}

static bool are_equal(const raster_instruction *a, const raster_instruction *b) {
    return a->op == b->op && a->immediate == b->immediate &&
           memcmp(a->operands, b->operands, a->operand_count * sizeof *a->operands) == 0;
}

/// The bucket that holds an equal of `instruction`, or else the empty one where it belongs.
static raster_value *find_bucket(const raster_builder *builder,
                                 const raster_instruction *instruction) {
    for (uint32_t probe = hash(instruction);; probe++) {
        raster_value *bucket = &builder->buckets[probe & (builder->bucket_count - 1)];
        if (*bucket == RASTER_NO_VALUE || (*bucket < builder->code.count &&
                                           are_equal(&builder->code.items[*bucket], instruction)))
            return bucket;
    }
}

/// Keeps at least half of the buckets empty.
static bool reserve_bucket(raster_builder *builder) {
    if (2 * builder->buckets_used < builder->bucket_count)
        return true;
    uint32_t count = FIRST_BUCKET_COUNT;
    while (count < 4 * builder->code.count)
        count *= 2;
    raster_value *buckets = assay_allocate(count, sizeof *buckets);
    if (!buckets)
        return false;

    assay_free(builder->buckets);
    builder->buckets = buckets;
    builder->bucket_count = count;
    builder->buckets_used = (uint32_t)builder->code.count;
    for (raster_value value = 1; value < builder->code.count; value++)
        *find_bucket(builder, &builder->code.items[value]) = value;
    return true;
}

static raster_rate least_rate(raster_op op) {
    if (op == RASTER_OP_CONSTANT || raster_op_has(op, RASTER_FOLDS))
        return RASTER_RATE_CONSTANT;
    if (op == RASTER_OP_LOAD || op == RASTER_OP_TABLE)
        return RASTER_RATE_DRAW;
    return op == RASTER_OP_FLAT_INPUT ? RASTER_RATE_PRIMITIVE : RASTER_RATE_LANE;
}

static bool gives_truth(const raster_builder *builder, const raster_instruction *instruction) {
    const raster_instruction *code = builder->code.items;
    const raster_value *operands = instruction->operands;
    switch (instruction->op) {
    case RASTER_OP_CONSTANT:
        return instruction->immediate == 0 || instruction->immediate == RASTER_TRUE;
    case RASTER_OP_FLAT_INPUT: return instruction->immediate == RASTER_INPUT_FRONT_FACING;
    case RASTER_OP_NOT: return code[operands[0]].is_truth;
    case RASTER_OP_AND:
    case RASTER_OP_OR:
    case RASTER_OP_XOR: return code[operands[0]].is_truth && code[operands[1]].is_truth;
    case RASTER_OP_SELECT: return code[operands[1]].is_truth && code[operands[2]].is_truth;
    case RASTER_OP_RESULT: return code[operands[1]].is_truth;
    default: return raster_op_has(instruction->op, RASTER_COMPARES);
    }
}

static raster_value append(raster_builder *builder, raster_instruction instruction) {
    instruction.is_truth = gives_truth(builder, &instruction);
    instruction.rate = (uint8_t)least_rate(instruction.op);
    for (uint32_t i = 0; i < instruction.operand_count; i++)
        instruction.rate =
            ASSAY_MAX(instruction.rate, builder->code.items[instruction.operands[i]].rate);

    if (builder->code.count == RASTER_MAX_INSTRUCTIONS)
        builder->status = ASSAY_ERROR_LIMIT;
    else if (!ASSAY_PUSH(&builder->code, instruction))
        builder->status = ASSAY_ERROR_MEMORY;
    return builder->status == ASSAY_OK ? (raster_value)builder->code.count - 1 : RASTER_NO_VALUE;
}

static raster_value intern(raster_builder *builder, const raster_instruction *instruction) {
    if (!reserve_bucket(builder)) {
        builder->status = ASSAY_ERROR_MEMORY;
        return RASTER_NO_VALUE;
    }
    raster_value *bucket = find_bucket(builder, instruction);
    if (*bucket == RASTER_NO_VALUE) {
        *bucket = append(builder, *instruction);
        builder->buckets_used++;
    }
    return *bucket;
}

/// A constant goes second, and otherwise the later value.
static void order_operands(const raster_builder *builder, raster_value operands[2]) {
    const raster_value a = operands[0], b = operands[1];
    const bool a_is_constant = builder->code.items[a].op == RASTER_OP_CONSTANT;
    const bool b_is_constant = builder->code.items[b].op == RASTER_OP_CONSTANT;
    if (a_is_constant != b_is_constant ? a_is_constant : a > b) {
        operands[0] = b;
        operands[1] = a;
    }
}

static raster_value fold(raster_builder *builder, const raster_instruction *instruction) {
    uint32_t bits[3] = {0};
    if (!raster_op_has(instruction->op, RASTER_FOLDS))
        return RASTER_NO_VALUE;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (!raster_builder_constant(builder, instruction->operands[i], &bits[i]))
            return RASTER_NO_VALUE;
    return raster_emit_bits(builder, raster_compute(instruction->op, bits));
}

/// An equal of `load` with no write to its memory since, and no start or end of a loop.
static raster_value find_earlier_load(const raster_builder *builder,
                                      const raster_instruction *load) {
    const raster_value count = (raster_value)builder->code.count;
    for (raster_value value = count - 1; value > 0 && count - value <= MAX_LOOKBACK; value--) {
        const raster_instruction *earlier = &builder->code.items[value];
        if (are_equal(earlier, load))
            return value;
        if (earlier->op == RASTER_OP_LOOP || earlier->op == RASTER_OP_REPEAT ||
            (raster_op_has(earlier->op, RASTER_WRITES) &&
             earlier->operands[RASTER_MEMORY_OBJECT] == load->operands[RASTER_MEMORY_OBJECT]))
            break;
    }
    return RASTER_NO_VALUE;
}

static raster_value access_memory(raster_builder *builder, const raster_instruction *access) {
    if (raster_is_constant(builder, access->operands[RASTER_MEMORY_MASK], 0))
        return RASTER_NO_VALUE;
    const raster_value earlier = raster_op_has(access->op, RASTER_WRITES)
                                     ? RASTER_NO_VALUE
                                     : find_earlier_load(builder, access);
    return earlier ? earlier : append(builder, *access);
}

raster_scratch raster_builder_scratch(raster_builder *builder, uint32_t words) {
    if (builder->status != ASSAY_OK)
        return RASTER_NO_VALUE;
    words = ASSAY_MAX(words, 1);
    builder->scratch_words += words;
    if (builder->scratch_words > RASTER_MAX_SCRATCH_WORDS) {
        builder->status = ASSAY_ERROR_LIMIT;
        return RASTER_NO_VALUE;
    }
    return append(builder, (raster_instruction){.op = RASTER_OP_SCRATCH, .immediate = words});
}

raster_value raster_emit(raster_builder *builder, raster_instruction instruction) {
    if (builder->status != ASSAY_OK)
        return RASTER_NO_VALUE;
    instruction.operand_count = raster_operations[instruction.op].operand_count;
    if (raster_op_has(instruction.op, RASTER_STRUCTURAL))
        return append(builder, instruction);
    if (raster_op_has(instruction.op, RASTER_ORDERED))
        return access_memory(builder, &instruction);
    if (raster_op_has(instruction.op, RASTER_COMMUTES))
        order_operands(builder, instruction.operands);

    raster_value simpler = fold(builder, &instruction);
    if (!simpler && builder->rewrite_depth < MAX_REWRITE_DEPTH) {
        builder->rewrite_depth++;
        simpler = raster_simplify(builder, &instruction);
        builder->rewrite_depth--;
    }
    return simpler ? simpler : intern(builder, &instruction);
}

raster_value raster_emit_bits(raster_builder *builder, uint32_t bits) {
    return intern(builder, &(raster_instruction){.op = RASTER_OP_CONSTANT, .immediate = bits});
}

raster_value raster_emit_float(raster_builder *builder, float value) {
    return raster_emit_bits(builder, assay_float_bits(value));
}

raster_value raster_emit_truth(raster_builder *builder, bool value) {
    return raster_emit_bits(builder, value ? RASTER_TRUE : 0);
}

raster_value raster_emit_unary(raster_builder *builder, raster_op op, raster_value a) {
    return raster_emit(builder, (raster_instruction){.op = (uint8_t)op, .operands = {a}});
}

raster_value raster_emit_binary(raster_builder *builder, raster_op op, raster_value a,
                                raster_value b) {
    return raster_emit(builder, (raster_instruction){.op = (uint8_t)op, .operands = {a, b}});
}

raster_value raster_emit_select(raster_builder *builder, raster_value condition, raster_value a,
                                raster_value b) {
    return raster_emit(builder,
                       (raster_instruction){.op = RASTER_OP_SELECT, .operands = {condition, a, b}});
}

raster_value raster_emit_immediate(raster_builder *builder, raster_op op, uint32_t immediate,
                                   raster_value a) {
    return raster_emit(
        builder, (raster_instruction){.op = (uint8_t)op, .immediate = immediate, .operands = {a}});
}

void raster_emit_scratch_clear(raster_builder *builder, raster_scratch scratch, raster_value mask) {
    raster_emit(builder, (raster_instruction){.op = RASTER_OP_SCRATCH_CLEAR,
                                              .operands = {scratch, [RASTER_MEMORY_MASK] = mask}});
}

raster_value raster_emit_scratch_load(raster_builder *builder, raster_scratch scratch,
                                      raster_value index) {
    return raster_emit_binary(builder, RASTER_OP_SCRATCH_LOAD, scratch, index);
}

void raster_emit_scratch_store(raster_builder *builder, raster_scratch scratch, raster_value index,
                               raster_value value, raster_value mask) {
    raster_emit(builder, (raster_instruction){.op = RASTER_OP_SCRATCH_STORE,
                                              .operands = {scratch, index, value, mask}});
}

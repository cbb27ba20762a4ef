// Optimizing, skipping, fusing and generating code change no bit: random programs give what a
// plain evaluator gives, which takes each instruction as written, one lane at a time.
#include "harness.h"

#include "assay/random.h"
#include "shader/steps.h"

#include <math.h>

enum {
    PROGRAMS = 500,
    CAPACITY = 2048,
    LANES = 85,
    MAX_NESTING = 3,
    ARRAYS = 2,
    LARGE_ARRAY = 9000, ///< Words: enough for a batch to be run in parts.
};

typedef enum kind {
    FLOAT,
    INTEGER,
    TRUTH,
    KINDS
} kind;

/// Instructions as they were drawn, and by kind the values that are in scope.
typedef struct program {
    assay_random random;
    uint32_t count;
    raster_instruction code[CAPACITY];
    raster_value arrays[ARRAYS]; ///< Of floats, and of integers.
    struct pool {
        uint32_t count;
        raster_value values[CAPACITY];
    } pools[KINDS];
} program;

typedef struct form {
    raster_op op;
    kind result, operands[3];
} form;

static const form forms[] = {
    {RASTER_OP_ADD, FLOAT, {FLOAT, FLOAT}},
    {RASTER_OP_ADD, FLOAT, {FLOAT, FLOAT}},
    {RASTER_OP_SUBTRACT, FLOAT, {FLOAT, FLOAT}},
    {RASTER_OP_SUBTRACT, FLOAT, {FLOAT, FLOAT}},
    {RASTER_OP_MULTIPLY, FLOAT, {FLOAT, FLOAT}},
    {RASTER_OP_MULTIPLY, FLOAT, {FLOAT, FLOAT}},
    {RASTER_OP_DIVIDE, FLOAT, {FLOAT, FLOAT}},
    {RASTER_OP_MULTIPLY, FLOAT, {FLOAT, FLOAT}},
    {RASTER_OP_MIN, FLOAT, {FLOAT, FLOAT}},
    {RASTER_OP_MIN, FLOAT, {FLOAT, FLOAT}},
    {RASTER_OP_MAX, FLOAT, {FLOAT, FLOAT}},
    {RASTER_OP_MAX, FLOAT, {FLOAT, FLOAT}},
    {RASTER_OP_NEGATE, FLOAT, {FLOAT}},
    {RASTER_OP_ABS, FLOAT, {FLOAT}},
    {RASTER_OP_FLOOR, FLOAT, {FLOAT}},
    {RASTER_OP_SIN, FLOAT, {FLOAT}},
    {RASTER_OP_COS, FLOAT, {FLOAT}},
    {RASTER_OP_SQRT, FLOAT, {FLOAT}},
    {RASTER_OP_EXP2, FLOAT, {FLOAT}},
    {RASTER_OP_LOG2, FLOAT, {FLOAT}},
    {RASTER_OP_ATAN2, FLOAT, {FLOAT, FLOAT}},
    {RASTER_OP_UINT_TO_FLOAT, FLOAT, {INTEGER}},
    {RASTER_OP_INT_TO_FLOAT, FLOAT, {INTEGER}},
    {RASTER_OP_SELECT, FLOAT, {TRUTH, FLOAT, FLOAT}},
    {RASTER_OP_SELECT, FLOAT, {TRUTH, FLOAT, FLOAT}},
    {RASTER_OP_INT_ADD, INTEGER, {INTEGER, INTEGER}},
    {RASTER_OP_INT_SUBTRACT, INTEGER, {INTEGER, INTEGER}},
    {RASTER_OP_INT_MULTIPLY, INTEGER, {INTEGER, INTEGER}},
    {RASTER_OP_INT_DIVIDE, INTEGER, {INTEGER, INTEGER}},
    {RASTER_OP_UINT_DIVIDE, INTEGER, {INTEGER, INTEGER}},
    {RASTER_OP_SHIFT_LEFT, INTEGER, {INTEGER, INTEGER}},
    {RASTER_OP_INT_SHIFT_RIGHT, INTEGER, {INTEGER, INTEGER}},
    {RASTER_OP_UINT_MIN, INTEGER, {INTEGER, INTEGER}},
    {RASTER_OP_AND, INTEGER, {INTEGER, INTEGER}},
    {RASTER_OP_OR, INTEGER, {INTEGER, TRUTH}},
    {RASTER_OP_FLOAT_TO_INT, INTEGER, {FLOAT}},
    {RASTER_OP_SELECT, INTEGER, {TRUTH, INTEGER, INTEGER}},
    {RASTER_OP_LESS, TRUTH, {FLOAT, FLOAT}},
    {RASTER_OP_LESS_EQUAL, TRUTH, {FLOAT, FLOAT}},
    {RASTER_OP_INT_EQUAL, TRUTH, {INTEGER, INTEGER}},
    {RASTER_OP_INT_LESS, TRUTH, {INTEGER, INTEGER}},
    {RASTER_OP_AND, TRUTH, {TRUTH, TRUTH}},
    {RASTER_OP_OR, TRUTH, {TRUTH, TRUTH}},
    {RASTER_OP_NOT, TRUTH, {TRUTH}},
    {RASTER_OP_SELECT, TRUTH, {TRUTH, TRUTH, TRUTH}},
};

static uint32_t below(program *drawn, uint32_t bound) {
    return assay_random_below(&drawn->random, bound);
}

static raster_value add(program *drawn, raster_op op, uint32_t immediate, raster_value a,
                        raster_value b) {
    assert_true(drawn->count < CAPACITY);
    drawn->code[drawn->count] =
        (raster_instruction){.op = (uint8_t)op, .immediate = immediate, .operands = {a, b}};
    return drawn->count++;
}

static raster_value constant(program *drawn, uint32_t bits) {
    return add(drawn, RASTER_OP_CONSTANT, bits, 0, 0);
}

static raster_value offer(program *drawn, kind of, raster_value value) {
    return drawn->pools[of].values[drawn->pools[of].count++] = value;
}

/// Mostly a recent value, so that chains grow long enough to be skipped.
static raster_value pick(program *drawn, kind of) {
    const struct pool *pool = &drawn->pools[of];
    const uint32_t reach = below(drawn, 3) ? ASSAY_MIN(pool->count, 2) : pool->count;
    return pool->values[pool->count - 1 - below(drawn, reach)];
}

static void add_stretch(program *drawn, uint32_t length, int nesting);

static void add_write(program *drawn, raster_op op, kind of, raster_value index, raster_value value,
                      raster_value mask) {
    const raster_value write = add(drawn, op, 0, drawn->arrays[of], index);
    drawn->code[write].operands[RASTER_MEMORY_VALUE] = value;
    drawn->code[write].operands[RASTER_MEMORY_MASK] = mask;
}

/// A load, a store or, seldom, a clear. Some indices are past the end.
static void add_access(program *drawn) {
    const kind of = below(drawn, ARRAYS);
    raster_value index = pick(drawn, INTEGER);
    if (below(drawn, 4))
        index = add(drawn, RASTER_OP_AND, 0, index, constant(drawn, 3));
    if (below(drawn, 2))
        index = add(drawn, RASTER_OP_INT_ADD, 0, index, constant(drawn, 1));
    const raster_value mask = below(drawn, 2) ? pick(drawn, TRUTH) : constant(drawn, RASTER_TRUE);
    const uint32_t choice = below(drawn, 16);
    if (choice == 0)
        add_write(drawn, RASTER_OP_SCRATCH_CLEAR, of, 0, 0, mask);
    else if (choice <= 8)
        add_write(drawn, RASTER_OP_SCRATCH_STORE, of, index, pick(drawn, of), mask);
    else
        offer(drawn, of, add(drawn, RASTER_OP_SCRATCH_LOAD, 0, drawn->arrays[of], index));
}

/// A loop of at most a few rounds, which carries one value of each kind and a second float.
static void add_loop(program *drawn, int nesting) {
    static const kind carried[] = {FLOAT, FLOAT, INTEGER, TRUTH};
    raster_value phis[ASSAY_COUNT(carried)], results[ASSAY_COUNT(carried)];
    const uint32_t scopes[] = {drawn->pools[0].count, drawn->pools[1].count, drawn->pools[2].count};
    const raster_value zero = constant(drawn, 0);
    for (size_t i = 0; i < ASSAY_COUNT(carried); i++)
        phis[i] = pick(drawn, carried[i]);
    const raster_value loop = add(drawn, RASTER_OP_LOOP, 0, pick(drawn, TRUTH), 0);
    const raster_value counter = offer(drawn, INTEGER, add(drawn, RASTER_OP_PHI, 0, loop, zero));
    for (size_t i = 0; i < ASSAY_COUNT(carried); i++)
        phis[i] = offer(drawn, carried[i], add(drawn, RASTER_OP_PHI, 0, loop, phis[i]));

    add_stretch(drawn, below(drawn, 16), nesting + 1);
    const raster_value next = add(drawn, RASTER_OP_INT_ADD, 0, counter, constant(drawn, 1));
    const raster_value rounds =
        below(drawn, 2) ? constant(drawn, 4)
                        : add(drawn, RASTER_OP_AND, 0, add(drawn, RASTER_OP_INPUT, INTEGER, 0, 0),
                              constant(drawn, 7));
    raster_value again = add(drawn, RASTER_OP_INT_LESS, 0, next, rounds);
    if (below(drawn, 2))
        again = add(drawn, RASTER_OP_AND, 0, again, pick(drawn, TRUTH));
    for (size_t i = 0; i < ASSAY_COUNT(carried); i++) {
        results[i] = add(drawn, RASTER_OP_RESULT, 0, loop, pick(drawn, carried[i]));
        add(drawn, RASTER_OP_NEXT, 0, phis[i], pick(drawn, carried[i]));
    }
    add(drawn, RASTER_OP_NEXT, 0, counter, next);
    add(drawn, RASTER_OP_REPEAT, 0, loop, again);

    for (kind of = 0; of < KINDS; of++)
        drawn->pools[of].count = scopes[of];
    for (size_t i = 0; i < ASSAY_COUNT(carried); i++)
        offer(drawn, carried[i], results[i]);
}

static void add_stretch(program *drawn, uint32_t length, int nesting) {
    for (uint32_t i = 0; i < length; i++) {
        if (nesting < MAX_NESTING && below(drawn, 24) == 0) {
            add_loop(drawn, nesting);
            continue;
        }
        if (drawn->arrays[0] && below(drawn, 3) == 0) {
            add_access(drawn);
            continue;
        }
        const form *chosen = &forms[below(drawn, ASSAY_COUNT(forms))];
        const raster_value value = add(drawn, chosen->op, 0, 0, 0);
        for (uint32_t k = 0; k < raster_operations[chosen->op].operand_count; k++)
            drawn->code[value].operands[k] = pick(drawn, chosen->operands[k]);
        if (chosen->op == RASTER_OP_FLOOR && below(drawn, 2))
            offer(drawn, FLOAT,
                  add(drawn, RASTER_OP_SUBTRACT, 0, drawn->code[value].operands[0], value));
        else if (chosen->op == RASTER_OP_MULTIPLY && below(drawn, 4) == 0)
            offer(drawn, FLOAT,
                  add(drawn, RASTER_OP_ADD, 0, value,
                      add(drawn, RASTER_OP_MULTIPLY, 0, pick(drawn, FLOAT), pick(drawn, FLOAT))));
        else
            offer(drawn, chosen->result, value);
    }
}

static void draw_program(program *drawn, uint64_t seed) {
    static const float floats[] = {0, -0.0f, 1, -1, 0.25f, 3};
    static const int32_t integers[] = {0, 1, 4, 32, -1, INT32_MIN};
    *drawn = (program){.random = {seed}, .count = 1};
    for (size_t i = 0; i < ASSAY_COUNT(floats); i++) {
        offer(drawn, FLOAT, constant(drawn, assay_float_bits(floats[i])));
        offer(drawn, INTEGER, constant(drawn, integers[i]));
    }
    offer(drawn, TRUTH, constant(drawn, 0));
    offer(drawn, TRUTH, constant(drawn, RASTER_TRUE));
    for (kind of = FLOAT; of <= INTEGER; of++) {
        offer(drawn, of, add(drawn, RASTER_OP_LOAD, 0, constant(drawn, 4 * of), 0));
        offer(drawn, of, add(drawn, RASTER_OP_INPUT, of, 0, 0));
    }
    for (kind of = FLOAT; of <= INTEGER && seed % 2 == 0; of++) {
        const uint32_t words = seed % 32 == 0 && of == FLOAT ? LARGE_ARRAY : 2 + below(drawn, 5);
        drawn->arrays[of] = add(drawn, RASTER_OP_SCRATCH, words, 0, 0);
        add_write(drawn, RASTER_OP_SCRATCH_CLEAR, of, 0, 0, constant(drawn, RASTER_TRUE));
    }
    add_stretch(drawn, 20 + below(drawn, 80), 0);
}

/// All that the plain evaluator knows of one lane.
typedef struct model {
    uint32_t values[CAPACITY], nexts[CAPACITY];
    uint32_t words[ARRAYS][LARGE_ARRAY];
} model;

static uint32_t access_array(const program *drawn, const raster_instruction *access, model *state,
                             bool is_running) {
    const raster_value *operands = access->operands, array = operands[RASTER_MEMORY_OBJECT];
    const uint32_t size = drawn->code[array].immediate;
    uint32_t *words = state->words[array == drawn->arrays[INTEGER]];
    uint32_t *word = &words[ASSAY_MIN(state->values[operands[RASTER_MEMORY_INDEX]], size - 1)];
    const bool writes = is_running && state->values[operands[RASTER_MEMORY_MASK]];
    if (writes && access->op == RASTER_OP_SCRATCH_CLEAR)
        memset(words, 0, size * sizeof *words);
    else if (writes)
        *word = state->values[operands[RASTER_MEMORY_VALUE]];
    return *word;
}

/// Runs one lane from `start` to the end, or to the REPEAT of the open loop, which it returns.
static raster_value evaluate(const program *drawn, raster_value start, const batch *lanes, int lane,
                             model *state, bool is_running) {
    uint32_t *values = state->values, *nexts = state->nexts;
    raster_value at = start;
    for (; at < drawn->count && drawn->code[at].op != RASTER_OP_REPEAT; at++) {
        const raster_instruction *now = &drawn->code[at];
        const uint32_t operands[] = {values[now->operands[0]], values[now->operands[1]],
                                     values[now->operands[2]]};
        switch (now->op) {
        case RASTER_OP_CONSTANT: values[at] = now->immediate; break;
        case RASTER_OP_INPUT: values[at] = lanes->inputs[now->immediate][lane].u; break;
        case RASTER_OP_LOAD:
            values[at] = ((const uint32_t *)lanes->block.data)[operands[0] / 4];
            break;
        case RASTER_OP_SCRATCH: break;
        case RASTER_OP_SCRATCH_LOAD:
        case RASTER_OP_SCRATCH_STORE:
        case RASTER_OP_SCRATCH_CLEAR:
            values[at] = access_array(drawn, now, state, is_running);
            break;
        // A LOOP's own value counts its rounds.
        case RASTER_OP_PHI: values[at] = operands[0] == 0 ? operands[1] : nexts[at]; break;
        case RASTER_OP_NEXT: nexts[now->operands[0]] = operands[1]; break;
        case RASTER_OP_RESULT:
            values[at] = values[drawn->code[now->operands[0]].operands[0]] ? operands[1] : 0;
            break;
        case RASTER_OP_LOOP: {
            const raster_value loop = at;
            values[loop] = 0;
            do {
                at = evaluate(drawn, loop + 1, lanes, lane, state, is_running && operands[0]);
                values[loop]++;
            } while (values[drawn->code[at].operands[1]]);
            break;
        }
        default: values[at] = raster_compute(now->op, operands); break;
        }
    }
    return at;
}

static raster_shader *compile(const program *drawn, const raster_value outputs[PORTS]) {
    raster_builder *builder = raster_builder_create(RASTER_STAGE_VERTEX);
    raster_value renamed[CAPACITY] = {0};
    for (raster_value at = 1; at < drawn->count; at++) {
        raster_instruction instruction = drawn->code[at];
        for (int i = 0; i < RASTER_MEMORY_OPERANDS; i++)
            instruction.operands[i] = renamed[instruction.operands[i]];
        renamed[at] = instruction.op == RASTER_OP_SCRATCH
                          ? raster_builder_scratch(builder, instruction.immediate)
                          : raster_emit(builder, instruction);
    }
    for (uint32_t slot = 1; slot < PORTS; slot++)
        raster_builder_output(builder, slot, renamed[outputs[slot]]);
    return finish(builder, renamed[outputs[0]]);
}

static void compare(const program *drawn, const raster_shader *shader,
                    const raster_value outputs[PORTS], batch *lanes, uint64_t seed) {
    raster_scalar expected[PORTS][LANES];
    for (int lane = 0; lane < LANES; lane++) {
        static model state;
        if (lane == 0 || lanes->inputs[INTEGER][lane].u != lanes->inputs[INTEGER][lane - 1].u)
            evaluate(drawn, 1, lanes, lane, &state, true);
        for (int slot = 0; slot < PORTS; slot++)
            expected[slot][lane].u = state.values[outputs[slot]];
    }
    FOR_EACH_ISA(isa) FOR_EACH_GENERATION(generation) {
        lanes->isa = isa;
        lanes->generation = generation;
        assert_true(run_batch(shader, lanes));
        for (int i = 0; i < PORTS * LANES; i++) {
            const int slot = i / LANES, lane = i % LANES;
            const raster_scalar want = expected[slot][lane], got = lanes->outputs[slot][lane];
            if (want.u != got.u && !(slot % KINDS == FLOAT && isnan(want.f) && isnan(got.f)))
                fail_msg("seed %lu on %s, generation %d: output %d of lane %d is %#x, not %#x",
                         seed, assay_isa_name(isa), generation, slot, lane, got.u, want.u);
        }
    }
}

static void random_programs_give_the_bits_of_a_plain_evaluator(void **state) {
    (void)state;
    static program drawn;
    uint32_t step_counts[RASTER_STEP_COUNT] = {0}, run_in_parts = 0, generated = 0;
    for (uint64_t seed = 1; seed <= PROGRAMS; seed++) {
        draw_program(&drawn, seed);
        raster_value outputs[PORTS];
        for (int slot = 0; slot < PORTS; slot++)
            outputs[slot] = pick(&drawn, slot % KINDS);
        raster_shader *shader = compile(&drawn, outputs);
        for (size_t i = 0; i < shader->body.count; i++)
            step_counts[shader->body.items[i].op]++;
        run_in_parts += shader->lanes_at_once < LANES;

        // Lanes that are all alike make the skips happen, and groups that are make loops drop them.
        for (uint32_t alike = 1; alike <= RASTER_LANES; alike *= RASTER_LANE_GROUP) {
            const raster_scalar uniforms[] = {{.f = 1.5f}, {.u = below(&drawn, 5)}};
            batch lanes = {.lane_count = LANES, .block = {uniforms, sizeof uniforms}};
            for (uint32_t lane = 0; lane < RASTER_LANES; lane++) {
                const int32_t number = (int32_t)((seed + lane / alike) * 7 % 23) - 11;
                lanes.inputs[FLOAT][lane].f = (float)number / 3;
                lanes.inputs[INTEGER][lane].i = number;
            }
            compare(&drawn, shader, outputs, &lanes, seed);
        }
        generated += raster_shader_is_generated(shader, best_isa());
        raster_shader_destroy(shader);
    }
    assert_true(best_isa() == ASSAY_ISA_PORTABLE || generated > PROGRAMS * 9 / 10);

    static const int must_occur[] = {
        RASTER_STEP_SKIP_IF_NONE,    RASTER_STEP_SKIP_IF_ALL,       RASTER_STEP_LEAVE,
        RASTER_STEP_IMPORT,          RASTER_STEP_MULTIPLY_THEN_ADD, RASTER_STEP_SELECT_IF_LESS,
        RASTER_STEP_SUM_OF_PRODUCTS, RASTER_STEP_MAX_THEN_MIN,      RASTER_STEP_FRACTION,
        RASTER_OP_SCRATCH_LOAD,      RASTER_OP_SCRATCH_STORE,       RASTER_OP_SCRATCH_CLEAR};
    assert_true(run_in_parts > 0);
    for (size_t i = 0; i < ASSAY_COUNT(must_occur); i++)
        if (step_counts[must_occur[i]] == 0)
            fail_msg("no program had step %d", must_occur[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_programs_give_the_bits_of_a_plain_evaluator),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

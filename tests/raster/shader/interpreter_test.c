// What the interpreter saves, what it reports, and where it stops.
#include "harness.h"

#include "shader/steps.h"

#define BINARY(op, a, b) raster_emit_binary(builder, RASTER_OP_##op, a, b)
#define BITS(bits) raster_emit_bits(builder, bits)

static raster_builder *new_builder(void) {
    return raster_builder_create(RASTER_STAGE_FRAGMENT);
}

static void what_is_uniform_is_computed_once_a_draw(void **state) {
    (void)state;
    raster_builder *builder = new_builder();
    const raster_value ratio = BINARY(DIVIDE, uniform(builder, 0), uniform(builder, 1));
    raster_shader *shader = finish(builder, BINARY(MULTIPLY, input(builder, 0), ratio));
    assert_int_equal(count_steps(shader, RASTER_OP_DIVIDE), 0);
    assert_int_equal(shader->info.prepared_size, sizeof(float));
    assert_int_equal(shader->info.lane_blocks, 0);

    batch lanes = {.block = {(float[]){6, 4}, 8}, .inputs = {{{.f = 3}}}};
    run_batch(shader, &lanes);
    assert_true(lanes.outputs[0][0].f == 4.5f);
    raster_shader_destroy(shader);
}

static void a_long_chain_needs_few_registers(void **state) {
    (void)state;
    raster_builder *builder = new_builder();
    raster_value value = input(builder, 0);
    for (int i = 0; i < 1000; i++)
        value = BINARY(ADD, BINARY(MULTIPLY, value, value), input(builder, 1));
    raster_shader *shader = finish(builder, value);
    assert_int_equal(count_steps(shader, RASTER_STEP_MULTIPLY_THEN_ADD), 1000);
    assert_true(shader->info.scratch_size < 3 * RASTER_LANES * sizeof(float));
    raster_shader_destroy(shader);
}

static void a_load_outside_its_block_reads_zero(void **state) {
    (void)state;
    raster_builder *builder = new_builder();
    const raster_value address = BINARY(UINT_MIN, input(builder, 0), BITS(100));
    raster_shader *shader =
        finish(builder, raster_emit_immediate(builder, RASTER_OP_LOAD, 0, address));
    assert_int_equal(shader->info.lane_block_sizes[0], 104);
    FOR_EACH_ISA(isa) {
        batch lanes = {.isa = isa,
                       .block = {(uint32_t[]){7, 8}, 8},
                       .inputs = {{{.u = 4}, {.u = 5}, {.u = UINT32_MAX}}}};
        run_batch(shader, &lanes);
        assert_memory_equal(lanes.outputs[0], ((uint32_t[]){8, 0, 0, 7}), 16);
    }
    raster_shader_destroy(shader);
}

/// Counts from 1 to input 0, and then, in a second loop, on to input 1.
static raster_shader *two_counting_loops(void) {
    raster_builder *builder = new_builder();
    raster_value count = BITS(0);
    for (uint32_t slot = 0; slot < 2; slot++) {
        const raster_value loop = raster_emit_unary(builder, RASTER_OP_LOOP, BITS(RASTER_TRUE));
        const raster_value phi = BINARY(PHI, loop, count), next = BINARY(INT_ADD, phi, BITS(1));
        const raster_value again = BINARY(UINT_LESS, next, input(builder, slot));
        count = BINARY(RESULT, loop, next);
        BINARY(NEXT, phi, next);
        BINARY(REPEAT, loop, again);
    }
    return finish(builder, count);
}

static void the_step_limit_counts_each_lanes_own_rounds(void **state) {
    (void)state;
    const uint32_t limit = RASTER_STEP_LIMIT;
    raster_shader *shader = two_counting_loops();
    FOR_EACH_ISA(isa) {
        // Each lane is long in one loop, so the batch takes nearly twice the limit.
        batch lanes = {.isa = isa,
                       .lane_count = 2,
                       .inputs = {{{.u = limit - 1}, {.u = 1}}, {{.u = 0}, {.u = limit}}}};
        assert_true(run_batch(shader, &lanes));
        assert_memory_equal(lanes.outputs[0], ((uint32_t[]){limit, limit}), 8);
        lanes.inputs[1][1].u = limit + 1;
        assert_false(run_batch(shader, &lanes));
    }
    raster_shader_destroy(shader);
}

static void helpers_and_padding_do_not_report_the_step_limit(void **state) {
    (void)state;
    raster_shader *shader = two_counting_loops();
    const raster_scalar live[RASTER_LANE_GROUP] = {{.i = -1}, {.i = 0}, {.i = -1}};
    batch lanes = {.lane_count = 2, .live = live, .inputs = {{{.u = 3}, {.i = -1}, {.i = -1}}}};
    assert_true(run_batch(shader, &lanes));
    assert_int_equal(lanes.outputs[0][0].u, 4);
    raster_shader_destroy(shader);
}

/// A sampler that gives its `max_lod`, notes live lanes with a negative coordinate, and counts.
static uint32_t lanes_sampled;

static unsigned sample_stub(const raster_sampler *sampler, const raster_lookup *lookup) {
    unsigned notes = 0;
    for (size_t lane = 0; lane < lookup->count; lane++) {
        if (lookup->coordinates[0][lane].f < 0 && (!lookup->live || lookup->live[lane].u))
            notes = RASTER_NOTE_OUT_OF_RANGE;
        lookup->results[0][lane].f = sampler->state.max_lod;
    }
    lanes_sampled += (uint32_t)lookup->count;
    return notes;
}

static const raster_sampler *const stubs[] = {
    &(raster_sampler){.state.max_lod = 10, .sample = sample_stub},
    &(raster_sampler){.state.max_lod = 11, .sample = sample_stub},
};

static raster_value sample(raster_builder *builder, uint32_t slot, raster_value reached) {
    const raster_instruction lookup = {.op = RASTER_OP_SAMPLE,
                                       .operands = {BITS(slot), reached, input(builder, 1)}};
    return raster_emit_immediate(builder, RASTER_OP_CHANNEL, 0, raster_emit(builder, lookup));
}

static void an_arm_that_no_lane_takes_is_skipped(void **state) {
    (void)state;
    raster_builder *builder = new_builder();
    const raster_value is_taken = BINARY(INT_EQUAL, input(builder, 0), BITS(1));
    raster_shader *shader = finish(
        builder, raster_emit_select(builder, is_taken, sample(builder, 0, is_taken), BITS(5)));
    FOR_EACH_ISA(isa) {
        batch lanes = {.isa = isa, .samplers = stubs};
        lanes_sampled = 0;
        run_batch(shader, &lanes);
        assert_int_equal(lanes_sampled, 0);
        lanes.inputs[0][RASTER_LANES - 1].u = 1;
        run_batch(shader, &lanes);
        assert_int_equal(lanes.outputs[0][0].u, 5);
        assert_true(lanes.outputs[0][RASTER_LANES - 1].f == 10);
    }
    raster_shader_destroy(shader);
}

static void a_choice_of_samplers_samples_and_notes_each_lane_in_its_own(void **state) {
    (void)state;
    raster_builder *builder = new_builder();
    const raster_value is_second = BINARY(INT_EQUAL, input(builder, 0), BITS(1));
    const raster_value second = sample(builder, 1, is_second);
    const raster_value first =
        sample(builder, 0, raster_emit_unary(builder, RASTER_OP_NOT, is_second));
    raster_shader *shader = finish(builder, raster_emit_select(builder, is_second, second, first));
    assert_int_equal(count_instructions(shader, RASTER_OP_SAMPLE), 1);
    assert_int_equal(shader->info.samplers, 3);

    batch lanes = {.samplers = stubs};
    for (int lane = 100; lane < RASTER_LANES; lane++)
        lanes.inputs[0][lane].u = 1;
    lanes_sampled = 0;
    run_batch(shader, &lanes);
    assert_int_equal(lanes_sampled, RASTER_LANES + RASTER_LANE_GROUP);
    for (int lane = 0; lane < RASTER_LANES; lane++)
        assert_true(lanes.outputs[0][lane].f == (lane < 100 ? 10 : 11));

    lanes.inputs[1][100].f = -1;
    run_batch(shader, &lanes);
    assert_memory_equal(lanes.notes, ((uint8_t[]){0, RASTER_NOTE_OUT_OF_RANGE}), 2);
    raster_shader_destroy(shader);
}

/// Samples in each of as many rounds as input 0 says, and sums the texels.
static raster_shader *sampling_loop(void) {
    raster_builder *builder = new_builder();
    const raster_value zero = BITS(0), always = BITS(RASTER_TRUE);
    const raster_value loop = raster_emit_unary(builder, RASTER_OP_LOOP, always);
    const raster_value round = BINARY(PHI, loop, zero), sum = BINARY(PHI, loop, zero);
    const raster_instruction lookup = {
        .op = RASTER_OP_SAMPLE, .operands = {zero, always, BINARY(ADD, input(builder, 1), sum)}};
    const raster_value texel =
        raster_emit_immediate(builder, RASTER_OP_CHANNEL, 0, raster_emit(builder, lookup));
    const raster_value next = BINARY(INT_ADD, round, BITS(1)), total = BINARY(ADD, sum, texel);
    const raster_value again = BINARY(UINT_LESS, next, input(builder, 0));
    const raster_value result = BINARY(RESULT, loop, total);
    BINARY(NEXT, round, next);
    BINARY(NEXT, sum, total);
    BINARY(REPEAT, loop, again);
    return finish(builder, result);
}

static void a_loop_drops_the_groups_that_have_finished(void **state) {
    (void)state;
    enum {
        ROUNDS = 100,
        SLOW_LANE = 200
    };
    raster_shader *shader = sampling_loop();
    FOR_EACH_ISA(isa) {
        batch lanes = {.isa = isa, .samplers = stubs};
        lanes.inputs[0][SLOW_LANE].u = ROUNDS;
        lanes_sampled = 0;
        run_batch(shader, &lanes);
        assert_int_equal(lanes_sampled, RASTER_LANES + (ROUNDS - 1) * RASTER_LANE_GROUP);
        for (int lane = 0; lane < RASTER_LANES; lane++)
            assert_true(lanes.outputs[0][lane].f == (lane == SLOW_LANE ? 10 * ROUNDS : 10));
    }
    raster_shader_destroy(shader);
}

static void a_group_that_a_loop_has_moved_keeps_its_helpers(void **state) {
    (void)state;
    enum {
        SLOW_LANE = 200
    };
    raster_shader *shader = sampling_loop();
    raster_scalar live[RASTER_LANES];
    for (uint32_t is_helper = 0; is_helper < 2; is_helper++) {
        memset(live, is_helper ? 0xff : 0, sizeof live);
        live[SLOW_LANE].u = is_helper ? 0 : RASTER_TRUE;
        batch lanes = {.samplers = stubs, .live = live};
        lanes.inputs[0][SLOW_LANE].u = UINT32_MAX;
        assert_int_equal(run_batch(shader, &lanes), is_helper);
    }
    raster_shader_destroy(shader);
}

static void a_slice_computes_only_its_values(void **state) {
    (void)state;
    raster_builder *builder = new_builder();
    const raster_value sum = BINARY(INT_ADD, input(builder, 0), BITS(2));
    raster_shader *shader = finish(builder, BINARY(XOR, sum, input(builder, 1))), *slice;
    const raster_value in_shader = shader->ir.instructions[shader->ir.outputs[0]].operands[0];
    assert_int_equal(raster_shader_slice(shader, &in_shader, 1, &slice, NULL), ASSAY_OK);
    assert_int_equal(slice->info.inputs_read, 1);

    batch lanes = {.inputs = {{{.u = 5}}, {{.u = 1}}}};
    run_batch(slice, &lanes);
    assert_int_equal(lanes.outputs[0][0].u, 7);
    raster_shader_destroy(slice);
    raster_shader_destroy(shader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_uniform_is_computed_once_a_draw),
        cmocka_unit_test(a_long_chain_needs_few_registers),
        cmocka_unit_test(a_load_outside_its_block_reads_zero),
        cmocka_unit_test(the_step_limit_counts_each_lanes_own_rounds),
        cmocka_unit_test(helpers_and_padding_do_not_report_the_step_limit),
        cmocka_unit_test(an_arm_that_no_lane_takes_is_skipped),
        cmocka_unit_test(a_choice_of_samplers_samples_and_notes_each_lane_in_its_own),
        cmocka_unit_test(a_loop_drops_the_groups_that_have_finished),
        cmocka_unit_test(a_group_that_a_loop_has_moved_keeps_its_helpers),
        cmocka_unit_test(a_slice_computes_only_its_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Scratch arrays: what is dead, what is refused, and what a lane can see.
// equivalence_test.c compares their results with a plain evaluator's.
#include "harness.h"

#include "shader/steps.h"

#define BINARY(op, a, b) raster_emit_binary(builder, RASTER_OP_##op, a, b)
#define BITS(bits) raster_emit_bits(builder, bits)
#define ALWAYS BITS(RASTER_TRUE)
#define CLEAR(array, mask) raster_emit_scratch_clear(builder, array, mask)
#define LOAD(array, index) raster_emit_scratch_load(builder, array, index)
#define STORE(array, index, value) raster_emit_scratch_store(builder, array, index, value, ALWAYS)

static raster_builder *new_builder(void) {
    return raster_builder_create(RASTER_STAGE_FRAGMENT);
}

static void a_store_that_no_live_load_can_see_is_dead(void **state) {
    (void)state;
    raster_builder *builder = new_builder();
    const raster_scratch read = raster_builder_scratch(builder, 4);
    const raster_scratch unread = raster_builder_scratch(builder, 1000);
    const raster_value index = input(builder, 0);
    STORE(read, index, input(builder, 1)); // cleared
    CLEAR(read, ALWAYS);
    STORE(read, index, input(builder, 2));
    STORE(unread, index, input(builder, 1));
    LOAD(unread, index);
    const raster_value word = LOAD(read, BITS(1));
    STORE(read, index, input(builder, 3)); // too late
    raster_shader *shader = finish(builder, word);
    assert_int_equal(count_instructions(shader, RASTER_OP_SCRATCH_STORE), 1);
    assert_int_equal(shader->info.inputs_read, 1 << 0 | 1 << 2);
    assert_int_equal(shader->row_count, 4);
    raster_shader_destroy(shader);
}

static void a_load_is_shared_until_its_array_is_written(void **state) {
    (void)state;
    raster_builder *builder = new_builder();
    const raster_scratch array = raster_builder_scratch(builder, 4);
    const raster_scratch other = raster_builder_scratch(builder, 4);
    const raster_value index = input(builder, 0), first = LOAD(array, index);
    STORE(other, index, index);
    assert_int_equal(LOAD(array, index), first);
    STORE(array, BITS(2), index);
    assert_int_not_equal(LOAD(array, index), first);
    raster_builder_destroy(builder);
}

static void rewinding_undoes_arrays_and_stores(void **state) {
    (void)state;
    raster_builder *builder = new_builder();
    const raster_scratch array = raster_builder_scratch(builder, 2);
    STORE(array, BITS(0), BITS(7));
    const uint32_t count = raster_builder_count(builder);
    for (int attempt = 0; attempt < 3; attempt++) {
        assert_true(raster_builder_scratch(builder, RASTER_MAX_SCRATCH_WORDS - 2));
        STORE(array, BITS(0), BITS(8));
        CLEAR(array, ALWAYS);
        raster_builder_rewind(builder, count);
    }
    raster_shader *shader = finish(builder, LOAD(array, BITS(0)));
    batch lanes = {0};
    run_batch(shader, &lanes);
    assert_int_equal(lanes.outputs[0][RASTER_LANES - 1].u, 7);
    raster_shader_destroy(shader);
}

static void more_words_than_the_limit_are_refused(void **state) {
    (void)state;
    raster_builder *builder = new_builder();
    raster_builder_scratch(builder, 1);
    const raster_scratch array = raster_builder_scratch(builder, UINT32_MAX);
    assert_int_equal(array, 0);
    CLEAR(array, ALWAYS);
    assert_int_equal(LOAD(array, BITS(0)), RASTER_NO_VALUE);

    assay_error error;
    raster_shader *shader;
    assert_int_equal(raster_builder_finish(builder, &shader, &error), ASSAY_ERROR_LIMIT);
    assert_non_null(strstr(error.message, "65536 scalars"));
    raster_builder_destroy(builder);
}

static void the_largest_array_takes_one_group_of_lanes(void **state) {
    (void)state;
    raster_builder *builder = new_builder();
    const raster_scratch array = raster_builder_scratch(builder, RASTER_MAX_SCRATCH_WORDS);
    STORE(array, input(builder, 0), input(builder, 1));
    raster_shader *shader = finish(builder, LOAD(array, input(builder, 2)));
    assert_int_equal(shader->lanes_at_once, RASTER_LANE_GROUP);
    FOR_EACH_ISA(isa) {
        batch lanes = {.isa = isa};
        for (uint32_t lane = 0; lane < RASTER_LANES; lane++) {
            lanes.inputs[0][lane].u = lanes.inputs[2][lane].u = lane * lane * lane * 97;
            lanes.inputs[1][lane].u = lane;
        }
        run_batch(shader, &lanes);
        assert_memory_equal(lanes.outputs[0], lanes.inputs[1], sizeof lanes.outputs[0]);
    }
    raster_shader_destroy(shader);
}

static void a_derivative_never_sees_what_an_earlier_batch_left(void **state) {
    (void)state;
    raster_builder *builder = new_builder();
    const raster_scratch array = raster_builder_scratch(builder, 2);
    const raster_value is_reached = BINARY(INT_EQUAL, input(builder, 0), BITS(1));
    CLEAR(array, is_reached);
    const raster_value word = LOAD(array, input(builder, 1));
    raster_shader *shader =
        finish(builder, raster_emit_unary(builder, RASTER_OP_DERIVATIVE_X, word));
    batch lanes = {.inputs = {{{.u = 1}}}};
    run_batch(shader, &lanes);
    assert_int_equal(lanes.outputs[0][0].u, 0);
    raster_shader_destroy(shader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_store_that_no_live_load_can_see_is_dead),
        cmocka_unit_test(a_load_is_shared_until_its_array_is_written),
        cmocka_unit_test(rewinding_undoes_arrays_and_stores),
        cmocka_unit_test(more_words_than_the_limit_are_refused),
        cmocka_unit_test(the_largest_array_takes_one_group_of_lanes),
        cmocka_unit_test(a_derivative_never_sees_what_an_earlier_batch_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

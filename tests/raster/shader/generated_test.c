// Generated code: it has the interpreter's bits, and comes only when it pays and is allowed.
#include "harness.h"

#include "shader/operations.h"

#include <errno.h>
#include <math.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_sandboxed;
static int refusals;

/// Stands in for the C library's, as a sandbox that forbids executable memory would.
int mprotect(void *memory, size_t size, int protection) { // NOLINT(readability-inconsistent-*)
    if (!is_sandboxed || !(protection & PROT_EXEC))
        return (int)syscall(SYS_mprotect, memory, size, protection);
    refusals++;
    errno = EACCES;
    return -1;
}

static void assert_same_both_ways(const raster_shader *shader, batch *lanes, bool gives_floats) {
    batch interpreted = *lanes;
    interpreted.generation = RASTER_GENERATE_NEVER;
    lanes->generation = RASTER_GENERATE_AT_ONCE;
    run_batch(shader, &interpreted);
    run_batch(shader, lanes);
    for (int lane = 0; lane < RASTER_LANES; lane++) {
        const raster_scalar want = interpreted.outputs[0][lane], got = lanes->outputs[0][lane];
        if (want.u != got.u && !(gives_floats && isnan(want.f) && isnan(got.f)))
            fail_msg("%s gives %#x, not %#x, for %#x and %#x", assay_isa_name(lanes->isa), got.u,
                     want.u, lanes->inputs[0][lane].u, lanes->inputs[1][lane].u);
    }
}

static void every_operation_has_the_bits_of_the_interpreter(void **state) {
    (void)state;
    assay_random random = {1};
    for (raster_op op = RASTER_OP_ADD; op <= RASTER_OP_DERIVATIVE_Y; op++) {
        const bool gives_floats = (op <= RASTER_OP_ATAN2 && op != RASTER_OP_FLOAT_BITS &&
                                   !raster_op_has(op, RASTER_COMPARES)) ||
                                  op >= RASTER_OP_HALF_TO_FLOAT;
        const bool is_interpreted = op == RASTER_OP_INT_DIVIDE || op == RASTER_OP_UINT_DIVIDE ||
                                    op == RASTER_OP_FLOAT_TO_HALF || op == RASTER_OP_HALF_TO_FLOAT;
        raster_shader *shader = single_operation(op);
        FOR_EACH_ISA(isa) {
            for (int round = 0; round < 32; round++) {
                batch lanes = {.isa = isa};
                for (int i = 0; i < 3 * RASTER_LANES; i++)
                    lanes.inputs[i % 3][i / 3].u = awkward_bits(&random);
                for (int lane = 0; op == RASTER_OP_SELECT && lane < RASTER_LANES; lane++)
                    lanes.inputs[0][lane].u = 0 - assay_random_below(&random, 2);
                assert_same_both_ways(shader, &lanes, gives_floats);
            }
            assert_int_equal(raster_shader_is_generated(shader, isa),
                             isa != ASSAY_ISA_PORTABLE && !is_interpreted);
        }
        raster_shader_destroy(shader);
    }
}

/// Makes `count` values that are all needed at once, from constants and uniforms too.
static raster_shader *crowded_shader(uint32_t count) {
    raster_builder *builder = raster_builder_create(RASTER_STAGE_FRAGMENT);
    raster_value values[512], sum = input(builder, 0);
    for (uint32_t i = 0; i < count; i++)
        values[i] = sum = raster_emit_binary(
            builder, RASTER_OP_INT_ADD,
            raster_emit_binary(builder, RASTER_OP_INT_MULTIPLY, sum, input(builder, 1)),
            i % 2 ? raster_emit_bits(builder, i) : uniform(builder, i % 4));
    for (uint32_t i = count; i-- > 0;) {
        const raster_value other = values[i * 7 % count];
        const raster_value chosen = raster_emit_select(
            builder, raster_emit_binary(builder, RASTER_OP_UINT_LESS, sum, other), other,
            values[i]);
        sum = raster_emit_binary(builder, RASTER_OP_INT_SUBTRACT, chosen, sum);
    }
    return finish(builder, sum);
}

static void fill_randomly(batch *lanes, uint64_t seed) {
    static const uint32_t uniforms[] = {3, 5, 7, 11};
    assay_random random = {seed};
    lanes->block = (raster_block){uniforms, sizeof uniforms};
    for (int i = 0; i < 2 * RASTER_LANES; i++)
        lanes->inputs[i % 2][i / 2].u = (uint32_t)assay_random_next(&random) | 1;
}

static void more_values_than_registers_are_kept(void **state) {
    (void)state;
    for (uint32_t count = 4; count <= 512; count += 1 + count / 4) {
        raster_shader *shader = crowded_shader(count);
        FOR_EACH_ISA(isa) {
            batch lanes = {.isa = isa};
            fill_randomly(&lanes, count);
            assert_same_both_ways(shader, &lanes, false);
        }
        raster_shader_destroy(shader);
    }
}

static void code_is_generated_only_for_a_hot_shader_and_only_if_wanted(void **state) {
    (void)state;
    raster_shader *shader = crowded_shader(4);
    batch lanes = {.isa = best_isa(), .generation = RASTER_GENERATE_WHEN_HOT};
    for (int round = 0; round < 16; round++)
        run_batch(shader, &lanes);
    lanes.generation = RASTER_GENERATE_NEVER;
    for (int round = 0; round < 256; round++)
        run_batch(shader, &lanes);
    assert_false(raster_shader_is_generated(shader, lanes.isa));
    lanes.generation = RASTER_GENERATE_WHEN_HOT;
    run_batch(shader, &lanes);
    assert_int_equal(raster_shader_is_generated(shader, lanes.isa),
                     lanes.isa != ASSAY_ISA_PORTABLE);
    raster_shader_destroy(shader);
}

static void without_executable_memory_the_interpreter_goes_on(void **state) {
    (void)state;
    raster_shader *shader = crowded_shader(20);
    batch lanes = {.isa = best_isa()};
    fill_randomly(&lanes, 1);
    is_sandboxed = true;
    for (int round = 0; round < 3; round++)
        assert_same_both_ways(shader, &lanes, false);
    is_sandboxed = false;
    assert_false(raster_shader_is_generated(shader, lanes.isa));
    assert_int_equal(refusals, lanes.isa != ASSAY_ISA_PORTABLE);
    raster_shader_destroy(shader);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_has_the_bits_of_the_interpreter),
        cmocka_unit_test(more_values_than_registers_are_kept),
        cmocka_unit_test(code_is_generated_only_for_a_hot_shader_and_only_if_wanted),
        cmocka_unit_test(without_executable_memory_the_interpreter_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

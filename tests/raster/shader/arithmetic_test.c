// Each operation of the IR: its accuracy, its edge cases, and its bits on every instruction set.
#include "harness.h"

#include <math.h>

/// The largest error over a range: absolute, or in units of the last place of the exact result.
static double worst_error(raster_op op, double (*exact)(double), float low, float high,
                          bool is_absolute) {
    raster_shader *shader = single_operation(op);
    assay_random random = {op};
    batch lanes = {0};
    double worst = 0;
    for (int round = 0; round < 400; round++) {
        for (int lane = 0; lane < RASTER_LANES; lane++) {
            lanes.inputs[0][lane].f = assay_random_range(&random, low, high);
            lanes.inputs[1][lane].f = -1.0f;
        }
        run_batch(shader, &lanes);
        for (int lane = 0; lane < RASTER_LANES; lane++) {
            const double expected = exact(lanes.inputs[0][lane].f);
            const double unit = is_absolute ? 1 : ldexp(1, ilogb(expected) - 23);
            const double error = fabs(lanes.outputs[0][lane].f - expected) / unit;
            assert_false(isnan(error));
            worst = fmax(worst, error);
        }
    }
    raster_shader_destroy(shader);
    return worst;
}

static double angle_behind(double y) {
    return atan2(y, -1);
}

static void polynomials_are_as_accurate_as_documented(void **state) {
    (void)state;
    assert_true(worst_error(RASTER_OP_SIN, sin, -1000, 1000, true) < 0x1p-22);
    assert_true(worst_error(RASTER_OP_COS, cos, -1000, 1000, true) < 0x1p-22);
    assert_true(worst_error(RASTER_OP_SIN, sin, -1e-3f, 1e-3f, false) < 1);
    assert_true(worst_error(RASTER_OP_EXP2, exp2, -126, 127.9f, false) < 3);
    assert_true(worst_error(RASTER_OP_LOG2, log2, 1e-3f, 4, false) < 3);
    assert_true(worst_error(RASTER_OP_LOG2, log2, 1, 1e30f, false) < 3);
    assert_true(worst_error(RASTER_OP_ATAN2, angle_behind, -8, 8, false) < 3);
}

/// Runs one case on every instruction set, and through the constant folder.
static void check(raster_op op, raster_scalar a, raster_scalar b, raster_scalar expected) {
    raster_shader *shader = single_operation(op);
    FOR_EACH_ISA(isa) {
        batch lanes = {.isa = isa, .lane_count = 1, .inputs = {{a}, {b}}};
        run_batch(shader, &lanes);
        if (lanes.outputs[0][0].u != expected.u)
            fail_msg("op %d of %#x and %#x gives %#x on %s, not %#x", op, a.u, b.u,
                     lanes.outputs[0][0].u, assay_isa_name(isa), expected.u);
    }
    assert_int_equal(raster_compute(op, (uint32_t[]){a.u, b.u, 0}), expected.u);
    raster_shader_destroy(shader);
}

#define F(value) ((raster_scalar){.f = (value)})
#define I(value) ((raster_scalar){.i = (value)})
#define U(value) ((raster_scalar){.u = (value)})

static void polynomials_hit_the_round_values(void **state) {
    (void)state;
    check(RASTER_OP_SIN, F(0), F(0), F(0));
    check(RASTER_OP_SIN, F((float)M_PI_2), F(0), F(1));
    check(RASTER_OP_COS, F(0), F(0), F(1));
    check(RASTER_OP_COS, F((float)M_PI), F(0), F(-1));
    check(RASTER_OP_ATAN2, F(0), F(0), F(0));
    check(RASTER_OP_ATAN2, F(-1), F(0), F((float)-M_PI_2));
    for (int exponent = -126; exponent < 128; exponent += 23) {
        check(RASTER_OP_EXP2, F((float)exponent), F(0), F(ldexpf(1, exponent)));
        check(RASTER_OP_LOG2, F(ldexpf(1, exponent)), F(0), F((float)exponent));
    }
    check(RASTER_OP_EXP2, F(128), F(0), F(INFINITY));
    check(RASTER_OP_EXP2, F(-127), F(0), F(0));
    check(RASTER_OP_EXP2, F(-INFINITY), F(0), F(0));
    check(RASTER_OP_LOG2, F(0), F(0), F(-INFINITY));
    check(RASTER_OP_LOG2, F(INFINITY), F(0), F(INFINITY));
}

static void what_glsl_leaves_undefined_has_one_value(void **state) {
    (void)state;
    check(RASTER_OP_INT_DIVIDE, I(-7), I(2), I(-3));
    check(RASTER_OP_INT_DIVIDE, I(7), I(0), I(-1));
    check(RASTER_OP_INT_DIVIDE, I(INT32_MIN), I(-1), I(INT32_MIN));
    check(RASTER_OP_UINT_DIVIDE, U(UINT32_MAX), U(1), U(UINT32_MAX));
    check(RASTER_OP_UINT_DIVIDE, U(7), U(0), U(UINT32_MAX));
    check(RASTER_OP_SHIFT_LEFT, I(1), I(33), I(2));
    check(RASTER_OP_INT_SHIFT_RIGHT, I(-8), I(-31), I(-4));
    check(RASTER_OP_FLOAT_TO_INT, F(NAN), F(0), I(0));
    check(RASTER_OP_FLOAT_TO_INT, F(3e9f), F(0), I(INT32_MAX));
    check(RASTER_OP_FLOAT_TO_INT, F(-3e9f), F(0), I(INT32_MIN));
    check(RASTER_OP_FLOAT_TO_UINT, F(3e9f), F(0), U(3000000000u));
    check(RASTER_OP_FLOAT_TO_UINT, F(5e9f), F(0), U(UINT32_MAX));
    check(RASTER_OP_FLOAT_TO_UINT, F(-1), F(0), U(0));
    check(RASTER_OP_UINT_TO_FLOAT, U(0x80000081), F(0), F(2147483904.0f));
    check(RASTER_OP_MIN, F(1), F(NAN), F(1));
    check(RASTER_OP_MAX, F(-0.0f), F(0), F(-0.0f));
    check(RASTER_OP_ROUND, F(2.5f), F(0), F(2));
    check(RASTER_OP_ROUND, F(-0.25f), F(0), F(-0.0f));
    check(RASTER_OP_FLOAT_BITS, U(0xffc12345), F(0), U(0x7fc00000));
}

static uint64_t hash_of_operations(assay_isa isa) {
    assay_random random = {1};
    uint64_t hash = 0;
    for (raster_op op = RASTER_OP_ADD; op <= RASTER_OP_DERIVATIVE_Y; op++) {
        raster_shader *shader = single_operation(op);
        for (int round = 0; round < 16; round++) {
            batch lanes = {.isa = isa, .generation = RASTER_GENERATE_NEVER};
            for (int i = 0; i < 3 * RASTER_LANES; i++)
                lanes.inputs[i % 3][i / 3].u = awkward_bits(&random);
            run_batch(shader, &lanes);
            const bool gives_floats = op <= RASTER_OP_ATAN2 || op >= RASTER_OP_HALF_TO_FLOAT;
            for (int lane = 0; lane < RASTER_LANES; lane++) {
                const raster_scalar value = lanes.outputs[0][lane];
                hash = assay_random_mix(hash + (gives_floats && isnan(value.f) ? 1 : value.u));
            }
        }
        raster_shader_destroy(shader);
    }
    return hash;
}

/// A change to this hash is a change to the pixel contract.
static void every_operation_has_the_same_bits_everywhere(void **state) {
    (void)state;
    FOR_EACH_ISA(isa)
    assert_int_equal(hash_of_operations(isa), 0x46d1c3b23545f8a);
}

static void derivatives_stay_within_the_row_or_column_of_the_quad(void **state) {
    (void)state;
    raster_shader *across = single_operation(RASTER_OP_DERIVATIVE_X);
    raster_shader *up = single_operation(RASTER_OP_DERIVATIVE_Y);
    FOR_EACH_ISA(isa) {
        batch lanes = {.isa = isa};
        raster_scalar *in = lanes.inputs[0];
        for (int lane = 0; lane < RASTER_LANES; lane++)
            in[lane].f = (float)(lane * lane);
        run_batch(across, &lanes);
        for (int lane = 0; lane < RASTER_LANES; lane++)
            assert_true(lanes.outputs[0][lane].f == in[lane | 1].f - in[lane & ~1].f);
        run_batch(up, &lanes);
        for (int lane = 0; lane < RASTER_LANES; lane++)
            assert_true(lanes.outputs[0][lane].f == in[lane | 2].f - in[lane & ~2].f);
    }
    raster_shader_destroy(across);
    raster_shader_destroy(up);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polynomials_are_as_accurate_as_documented),
        cmocka_unit_test(polynomials_hit_the_round_values),
        cmocka_unit_test(what_glsl_leaves_undefined_has_one_value),
        cmocka_unit_test(every_operation_has_the_same_bits_everywhere),
        cmocka_unit_test(derivatives_stay_within_the_row_or_column_of_the_quad),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

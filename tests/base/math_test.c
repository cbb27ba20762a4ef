// Elementary functions against libm, and affine transforms.
#include "support/test.h"

#include "assay/math.h"
#include "assay/random.h"
#include "base/float_state.h"

#include <fenv.h>
#include <math.h>

static void assert_close(double ours, double theirs) {
    if (!(fabs(ours - theirs) <= 1e-13 * fmax(1, fabs(theirs))))
        fail_msg("%.17g is not %.17g", ours, theirs);
}

static void elementary_functions_agree_with_libm(void **state) {
    (void)state;
    assay_random random = {3};
    for (int at = 0; at < 20000; at++) {
        const double x = assay_random_range(&random, -30, 30),
                     y = assay_random_range(&random, -30, 30);
        assert_close(assay_sin_cos_radians(x).sin, sin(x));
        assert_close(assay_sin_cos_radians(x).cos, cos(x));
        assert_close(assay_atan2(y, x), atan2(y, x));
        assert_close(assay_exp(x), exp(x));
        assert_close(assay_log(fabs(x * y)), log(fabs(x * y)));
        assert_close(assay_pow(fabs(x), y / 8), pow(fabs(x), y / 8));
    }
    assert_true(assay_pow(0, 2) == 0 && assay_pow(0, 0) == 1 && assay_exp(-1e9) == 0);
}

static void quarter_turns_are_exact(void **state) {
    (void)state;
    static const double sines[] = {0, 1, 0, -1};
    for (int quarter = -12; quarter <= 12; quarter++) {
        const assay_sin_cos angle = assay_sin_cos_degrees(90.0 * quarter);
        assert_true(angle.sin == sines[quarter & 3] && angle.cos == sines[(quarter + 1) & 3]);
    }
}

static void rotation_is_clockwise_with_y_down(void **state) {
    (void)state;
    const assay_affine turn = assay_affine_compose((assay_vec2){10, 20}, 90, (assay_vec2){2, 3});
    const assay_vec2 point = assay_affine_apply(turn, (assay_vec2){1, 1});
    assert_true(point.x == 7 && point.y == 22);
    const assay_bounds box = assay_bounds_transform(turn, (assay_bounds){0, 0, 1, 1});
    assert_true(box.min_x == 7 && box.min_y == 20 && box.max_x == 10 && box.max_y == 22);
}

static void an_inverse_undoes_its_transform(void **state) {
    (void)state;
    const assay_affine turn = assay_affine_compose((assay_vec2){10, 20}, 33, (assay_vec2){2, 3});
    assay_affine inverse;
    assert_true(assay_affine_invert(turn, &inverse));
    const assay_vec2 back =
        assay_affine_apply(assay_affine_multiply(inverse, turn), (assay_vec2){4, 5});
    assert_float_equal(back.x, 4, 1e-5);
    assert_float_equal(back.y, 5, 1e-5);
    assert_false(assay_affine_invert((assay_affine){1, 2, 2, 4, 0, 0}, &inverse));
}

static float third(void) {
    volatile float one = 1, three = 3;
    volatile float result = one / three;
    return result;
}

static void the_callers_rounding_mode_is_set_aside_and_restored(void **state) {
    (void)state;
    const float nearest = third();
    fesetround(FE_DOWNWARD);
    const assay_float_state saved = assay_float_state_enter();
    const float inside = third();
    assay_float_state_leave(saved);
    const float after = third();
    fesetround(FE_TONEAREST);
    assert_true(inside == nearest && after < nearest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elementary_functions_agree_with_libm),
        cmocka_unit_test(quarter_turns_are_exact),
        cmocka_unit_test(rotation_is_clockwise_with_y_down),
        cmocka_unit_test(an_inverse_undoes_its_transform),
        cmocka_unit_test(the_callers_rounding_mode_is_set_aside_and_restored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

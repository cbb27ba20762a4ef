// A few random shaders and states. `random_draws SEED` prints the shaders of a seed that fails.
#include "random_check.h"

/// A change to this hash is a change to the pixel contract, or to the grammar.
static void random_draws_have_one_hash_and_agree_with_llvmpipe(void **state) {
    (void)state;
    assert_int_equal(check_random_draws(1, 8), 0xe9416cf3d23151ac);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_draws_have_one_hash_and_agree_with_llvmpipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

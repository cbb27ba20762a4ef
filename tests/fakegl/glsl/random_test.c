// A few random shaders and states. `random_draws SEED` prints the shaders of a seed that fails.
#include "random_check.h"

/// A change to this hash is a change to the pixel contract, or to the generator.
static void random_draws_have_one_hash(void **state) {
    (void)state;
    assert_int_equal(hash_random_draws(1, 8), 0x214fb3ab545c3eaa);
}

static void random_draws_agree_with_llvmpipe(void **state) {
    (void)state;
    check_random_draws_against_llvmpipe(3, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_draws_have_one_hash),
        cmocka_unit_test(random_draws_agree_with_llvmpipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

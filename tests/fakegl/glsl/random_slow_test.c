// Many random shaders and states. `random_draws SEED` prints the shaders of a seed that fails.
#include "random_check.h"

enum {
    SEEDS = 100
};

static void many_random_draws_have_one_hash(void **state) {
    (void)state;
    assert_int_equal(hash_random_draws(1, SEEDS), 0x34dabc9b639c1e8a);
}

static void many_random_draws_agree_with_llvmpipe(void **state) {
    (void)state;
    check_random_draws_against_llvmpipe(1, SEEDS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_random_draws_have_one_hash),
        cmocka_unit_test(many_random_draws_agree_with_llvmpipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

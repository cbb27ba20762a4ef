// Many random shaders and states. `random_draws SEED` prints the shaders of a seed that fails.
#include "random_check.h"

static void many_random_draws_have_the_same_bits_and_agree_with_llvmpipe(void **state) {
    (void)state;
    check_random_draws(100, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_random_draws_have_the_same_bits_and_agree_with_llvmpipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Many mutated shaders get the verdicts that other compilers give them.
#include "front_end.h"
#include "verdict_check.h"

static void every_disagreement_is_explained(void **state) {
    (void)state;
    check_verdicts(20000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_disagreement_is_explained),
    };
    return cmocka_run_group_tests(tests, front_end_setup, front_end_teardown);
}

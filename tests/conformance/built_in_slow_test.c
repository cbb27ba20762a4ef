// `assay certify` with no module.
#include "support/test.h"

static void every_built_in_renderer_is_certified(void **state) {
    (void)state;
    const test_result result = test_run(TEST_ASSAY, "certify");
    assert_exit(result, 0);
    assert_contains(result.out, "passed  sprite/context-loss");
    assert_contains(result.out, "passed  model/behind-a-mask");
    assert_contains(result.out, "passed  triangles/tiers-equal-collect");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_built_in_renderer_is_certified)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

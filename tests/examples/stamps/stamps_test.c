// The stamps example: a renderer with its own flush, bundle and child pass.
#include "support/test.h"

#define MODULE TEST_BUILD_DIR "/examples/stamps/stamps.so"

static void the_module_certifies(void **state) {
    (void)state;
    const test_result result = test_run(TEST_ASSAY, "certify", MODULE);
    assert_exit(result, 0);
    assert_contains(result.out, "passed  stamp/portrait");
    assert_contains(result.out, "passed  stamp/state-cache");
    assert_contains(result.out, "passed  stamp/generation-on-growth");
}

static void its_scene_matches_its_golden(void **state) {
    (void)state;
    assert_exit(test_run("cp", "-r", TEST_SOURCE_DIR "/examples/stamps", "source"), 0);
    assert_exit(test_run(TEST_ASSAY, "check", "source", "--extension", MODULE), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_module_certifies),
        cmocka_unit_test(its_scene_matches_its_golden),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

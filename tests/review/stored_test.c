// What version 1 stored, which every later release must open. Never regenerate tests/fixtures.
#include "cases.h"

static int copy_fixtures(void **state) {
    (void)state;
    return test_run("cp", "-r", TEST_SOURCE_DIR "/tests/fixtures/goldens-1/.", ".").status;
}

static void its_golden_image_and_counters_pass(void **state) {
    (void)state;
    const test_result result = assay("check", "scenes/kept.json");
    assert_exit(result, 0);
    assert_contains(result.out, "1 passed");
}

static void its_report_is_merged_and_accepted(void **state) {
    (void)state;
    assert_contains(assay("merge", "report", "--report", "merged").out, "1 passed, 1 failed");
    assert_exit(assay("check", "scenes/changed.json"), 1);
    assert_exit(assay("accept", "report"), 0);
    assert_exit(assay("check", "scenes/changed.json"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_golden_image_and_counters_pass),
        cmocka_unit_test(its_report_is_merged_and_accepted),
    };
    return cmocka_run_group_tests(tests, copy_fixtures, NULL);
}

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

static void a_frame_that_it_collected_may_now_be_replayed(void **state) {
    (void)state;
    const test_result result = assay("check", "scenes/faded.json");
    assert_exit(result, 0);
    assert_contains(result.out, "frame 3: tiers.w is \"replay\", improving on \"collect\"");
}

static void its_report_is_merged_and_accepted(void **state) {
    (void)state;
    assert_contains(assay("merge", "report", "--report", "merged").out, "1 passed, 1 failed");
    assert_exit(assay("check", "scenes/changed.json"), 1);
    assert_exit(assay("accept", "report"), 0);
    assert_exit(assay("check", "scenes/changed.json"), 0);
}

static void its_shards_are_merged(void **state) {
    (void)state;
    const test_result result = assay("merge", "outputs/shard-1", "outputs/shard-2");
    assert_exit(result, 0);
    assert_string_equal(result.out, "1 passed, 0 failed\n");
}

static void its_trace_replays_to_its_golden(void **state) {
    (void)state;
    assert_exit(assay("trace", "replay", "outputs/scene.trace", "--frame", "2", "-o", "film"), 0);
    assert_exit(assay("diff", "scenes/kept.expected.2.png", "film/frame-0002.png"), 0);
}

static void its_outputs_are_known_as_assays_own(void **state) {
    (void)state;
    assert_exit(test_run("cp", "-r", "outputs", "again"), 0);
    assert_exit(assay("check", "scenes/kept.json", "--report", "again/shard-1", "--junit",
                      "again/junit.xml", "--results", "again/shard-2/results.json"),
                0);
    assert_exit(assay("render", "scenes/kept.json", "-o", "again/render.png"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_golden_image_and_counters_pass),
        cmocka_unit_test(a_frame_that_it_collected_may_now_be_replayed),
        cmocka_unit_test(its_report_is_merged_and_accepted),
        cmocka_unit_test(its_shards_are_merged),
        cmocka_unit_test(its_trace_replays_to_its_golden),
        cmocka_unit_test(its_outputs_are_known_as_assays_own),
    };
    return cmocka_run_group_tests(tests, copy_fixtures, NULL);
}

// Each allocation of the engine and of the golden layer fails in turn: an error, and no leak.
#include "starve.h"

#include "base/file.h"
#include "golden/suite.h"

#include <stdio.h>

#define SEEDS TEST_SOURCE_DIR "/tests/fuzz/seeds/"

static void a_busy_scene_runs_out_of_memory(void **state) {
    (void)state;
    starve_file(TEST_SOURCE_DIR "/golden/scenes/tiers/busy.json", 1);
}

static void maps_run_out_of_memory(void **state) {
    (void)state;
    starve_file(SEEDS "orthogonal.tmx", 1);
    starve_file(SEEDS "staggered.tmj", 1);
}

static void a_model_runs_out_of_memory(void **state) {
    (void)state;
    // Its preview is large, and would take seconds to paint so many times.
    starve_file(test_write("flag.json",
                           "{\"version\": 1, \"size\": [32, 32], "
                           "\"view\": {\"perspective\": {\"eye\": [0, 0, 6]}}, "
                           "\"root\": {\"type\": \"model\", \"file\": \"" SEEDS "flag.glb\"}}"),
                1);
}

/// Where a suite keeps its files.
typedef struct review {
    const char *stem, *report, *merged, *junit;
} review;

static assay_status memory_ran_out(assay_error *error, const char *details) {
    const bool says_so = strstr(details, "out of memory") != NULL;
    return assay_fail(error, says_so ? ASSAY_ERROR_MEMORY : ASSAY_ERROR_STATE, "%s", details);
}

/// Runs one case of one frame, and adds its outcome to `outcomes` as a digit.
static assay_status judge(const review *files, golden_update update, uint8_t red,
                          uint64_t *outcomes, assay_error *error) {
    const golden_suite_desc desc = {"suite", update, files->report, files->junit};
    golden_suite *suite;
    ASSAY_TRY(golden_suite_create(&desc, &suite, error));
    uint8_t pixels[2 * 2 * 4] = {red, 0, 0, 255};
    const golden_counter counters[] = {{"calls", red, GOLDEN_CEILING},
                                       {"root", .text = "patch", .group = "tiers"}};
    golden_case *test = golden_case_begin(suite, &(golden_case_desc){"case", files->stem, 1});
    if (golden_case_frame(test, &(golden_frame){0, &(assay_image){2, 2, pixels}, counters, 2})
            .width)
        golden_case_blame(test, "a draw");
    const golden_verdict verdict = golden_case_end(test);
    golden_totals totals;
    const assay_status status = verdict.outcome == GOLDEN_BROKEN
                                    ? memory_ran_out(error, verdict.details)
                                    : golden_suite_finish(suite, &totals, error);
    golden_suite_destroy(suite);
    *outcomes = *outcomes * 10 + verdict.outcome;
    return status;
}

static assay_status merge(const review *files, uint64_t *outcomes, assay_error *error) {
    golden_suite *suite;
    golden_totals totals = {0};
    ASSAY_TRY(golden_suite_create(&(golden_suite_desc){"all", .report_dir = files->merged}, &suite,
                                  error));
    assay_status status = golden_suite_merge(suite, (const char *[]){files->report, NULL}, error);
    if (status == ASSAY_OK)
        status = golden_suite_finish(suite, &totals, error);
    golden_suite_destroy(suite);
    *outcomes = *outcomes * 10 + totals.cases[GOLDEN_FAILED];
    return status;
}

static assay_status store_fail_and_merge(const void *files, uint64_t *outcomes,
                                         assay_error *error) {
    ASSAY_TRY(judge(files, GOLDEN_UPDATE_ALL, 10, outcomes, error));
    *outcomes = 0; // Whether there was anything to update depends on the run before.
    ASSAY_TRY(judge(files, GOLDEN_UPDATE_NONE, 20, outcomes, error));
    return merge(files, outcomes, error);
}

static void the_golden_layer_runs_out_of_memory(void **state) {
    (void)state;
    const review files = {test_path("case"), test_path("report"), test_path("merged"),
                          test_path("junit.xml")};
    assert_true(test_exhaust(store_fail_and_merge, &files, 1) > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_busy_scene_runs_out_of_memory),
        cmocka_unit_test(maps_run_out_of_memory),
        cmocka_unit_test(a_model_runs_out_of_memory),
        cmocka_unit_test(the_golden_layer_runs_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

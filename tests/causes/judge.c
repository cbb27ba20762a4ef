// A suite of one case, whose results are read back.
#include "judge.h"

#include <stdio.h>
#include <unistd.h>

static const char *give(void *record) {
    return record;
}

static golden_outcome hold(const assay_image *image, const char *record, golden_update update) {
    assay_error error;
    golden_suite *suite;
    assert_int_equal(chdir(test_path(".")), 0);
    assert_ok(
        golden_suite_create(&(golden_suite_desc){.update = update, .json_file = "judged.json"},
                            &suite, &error),
        &error);
    golden_case *test = golden_case_begin(suite, &(golden_case_desc){"judged", "judged"});
    golden_case_record_draws(test, give, (void *)record);
    golden_case_frame(test, &(golden_frame){.image = image});
    const golden_outcome outcome = golden_case_end(test).outcome;
    assert_int_not_equal(outcome, GOLDEN_BROKEN);
    assert_ok(golden_suite_finish(suite, &(golden_totals){0}, &error), &error);
    golden_suite_destroy(suite);
    return outcome;
}

void judge_store(const assay_image *image, const char *record) {
    unlink(test_path(JUDGED_GOLDEN));
    assert_int_equal(hold(image, record, GOLDEN_UPDATE_ALL), GOLDEN_UPDATED);
}

const json_t *judge_causes(const assay_image *image, const char *record) {
    static json_t *causes;
    json_decref(causes);
    causes = NULL;
    if (hold(image, record, GOLDEN_UPDATE_NONE) == GOLDEN_PASSED)
        return NULL;
    assay_error error;
    json_t *results;
    assert_ok(assay_json_load("judged.json", &results, &error), &error);
    json_t *found = json_object_get(json_array_get(json_object_get(results, "cases"), 0), "causes");
    causes = found ? json_incref(found) : json_array();
    json_decref(results);
    return causes;
}

const char *judge_member(const json_t *causes, size_t index, const char *key) {
    const char *value = json_string_value(json_object_get(json_array_get(causes, index), key));
    return value ? value : "";
}

const char *judge_changes(const json_t *causes) {
    const char *lines = "";
    for (size_t at = 0; at < json_array_size(causes); at++)
        lines = test_format("%s%s\n", lines, judge_member(causes, at, "change"));
    return lines;
}

void judge_count(judge_tally *tally, bool is_right, bool is_slander, const char *edit,
                 const json_t *causes) {
    tally->edits++;
    tally->right += is_right;
    tally->slanders += is_slander;
    if (!is_right || is_slander)
        printf("%s for %s:\n%s", is_slander ? "slander" : "miss", edit, judge_changes(causes));
}

void judge_assert(judge_tally tally) {
    printf("%u edits changed pixels; %u were the first cause; %u blamed something untouched\n",
           tally.edits, tally.right, tally.slanders);
    assert_true(tally.right * 100 >= tally.edits * 98);
    assert_int_equal(tally.slanders, 0);
}

// What must succeed, and do just what was asked. The counterpart of spoil_test.c.
#include "spoil.h"

#include "support/test.h"

/// Runs a script for `sh -e` in a folder of its own, with `assay` and the functions of spoil.sh.
static test_result script(const char *text) {
    const test_result result =
        test_run("sh", "-exc",
                 test_format("PATH=\"${0%%/*}:$PATH\"; cd \"$(mktemp -d -p .)\"; windows=$1\n%s"
                             "mkdir -p s/deep; scene s/a 1; scene s/b 2; scene s/deep/d 3\n"
                             "assay check s --update >&2\n%s",
                             SPOIL_FUNCTIONS, text),
                 TEST_ASSAY, TEST_CONCURRENT);
    assert_exit(result, 0);
    return result;
}

static void shards_add_up_wherever_each_job_has_its_checkout(void **state) {
    (void)state;
    const test_result result =
        script("for n in 1 2 3 4 5 6 7 8 9; do scene s/$n $n; done; assay check s --update >&2\n"
               "for job in 1 2 3; do\n"
               "  mkdir job$job; cp -r s job$job\n"
               "  assay check \"$PWD/job$job/s\" --shard $job/3 --report folder$job >&2\n"
               "  assay check \"$PWD/job$job\"/s/*.json --shard $job/3 --report files$job >&2\n"
               "done; assay merge folder? --results all.json; assay merge files?\n"
               "grep -o '/s/.*json' all.json | sort -u | wc -l");
    assert_string_equal(result.out, "12 passed, 0 failed\n11 passed, 0 failed\n12\n");
}

static void every_filter_counts(void **state) {
    (void)state;
    assert_string_equal(script("assay check s --list --filter a.json --filter deep").out,
                        "s/a.json\ns/deep/d.json\n");
}

static void a_linked_folder_is_checked_once_even_in_a_loop(void **state) {
    (void)state;
    assert_string_equal(script("mv s/deep far; ln -s ../far s/deep; ln -s ../far s/same\n"
                               "ln -s ../s far/back; assay check s --prune")
                            .out,
                        "3 passed, 0 failed\n");
}

static void pruning_spares_runs_and_what_only_has_a_goldens_name(void **state) {
    (void)state;
    script("assay run --golden s/game --update -- \"$windows\" one\n"
           "echo '{\"answer\": 42}' > s/api.expected.json; foreign_png s/mock.expected.0.png\n"
           "cp -r s before; rm s/a.json before/a.*; assay check s --prune; diff -r before s");
}

static void an_update_puts_no_deleted_counter_back(void **state) {
    (void)state;
    script("sed -i 's/\"gl_calls\": [0-9]*, //' s/a.expected.json\n"
           "scene s/a 9 '}, {'; assay check s --update; assay check s --update-all\n"
           "scene s/a 7; assay check s --report r || assay accept r\n"
           "grep draw_calls s/a.expected.json; test $(grep -c gl_calls s/a.expected.json) = 0");
}

static void an_update_writes_through_a_linked_golden(void **state) {
    (void)state;
    script("mv s/a.expected.1.png kept.png; ln -s ../kept.png s/a.expected.1.png\n"
           "scene s/a 2; assay check s --update\n"
           "test -L s/a.expected.1.png; cmp kept.png s/b.expected.1.png");
}

static void two_runs_of_one_program_are_merged_and_accepted_apart(void **state) {
    (void)state;
    script(
        "each() { for side in 8 9; do\n"
        "  assay run --golden g$side --report r$side $1 -- \"$windows\" one side=$side $2 || $3\n"
        "done; }\n"
        "each --update '' false; each '' wrong=1 true\n"
        "assay merge r8 r9 --report all || assay accept all; each '' wrong=1 false");
}

static void tolerated_pixels_are_told_in_every_report(void **state) {
    (void)state;
    const test_result result = script(
        "scene s/a 2; sed -i 's/\"version\": 1,/& \"tolerance\": {\"pixel_budget\": 99},/' "
        "s/a.json\n"
        "assay check s --report r --junit j.xml\n"
        "for file in j.xml r/results.json r/index.html; do grep -q 'pixels tolerated' $file; done\n"
        "test -s r/a_json*/0.diff.png\n"
        "assay diff s/a.expected.1.png s/b.expected.1.png --ignore 0,0,9,9");
    assert_contains(result.out, "passed  s/a.json\n        frame 1: 16 pixels tolerated");
    assert_contains(result.out, "b.expected.1.png: 16 pixels tolerated");
}

static void a_replay_leaves_no_frame_of_a_longer_one(void **state) {
    (void)state;
    assert_string_equal(script("for frames in 3 1; do\n"
                               "  assay run -- \"$windows\" one frames=$frames\n"
                               "  assay trace replay assay-run/run.trace -o film\n"
                               "done >&2; ls film")
                            .out,
                        "frame-0000.png\n");
}

static void outputs_that_were_reformatted_are_still_replaced(void **state) {
    (void)state;
    script("write() { assay check s --report r --junit j.xml; assay schema -o schema.json; }\n"
           "write; sed -i 's/$/\\r/' j.xml r/index.html\n"
           "sed -i 's/^ *//; s/\": /\":/; s/$/\\r/' r/results.json schema.json; write");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_add_up_wherever_each_job_has_its_checkout),
        cmocka_unit_test(every_filter_counts),
        cmocka_unit_test(a_linked_folder_is_checked_once_even_in_a_loop),
        cmocka_unit_test(pruning_spares_runs_and_what_only_has_a_goldens_name),
        cmocka_unit_test(an_update_puts_no_deleted_counter_back),
        cmocka_unit_test(an_update_writes_through_a_linked_golden),
        cmocka_unit_test(two_runs_of_one_program_are_merged_and_accepted_apart),
        cmocka_unit_test(tolerated_pixels_are_told_in_every_report),
        cmocka_unit_test(a_replay_leaves_no_frame_of_a_longer_one),
        cmocka_unit_test(outputs_that_were_reformatted_are_still_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Cases against stored goldens: verdicts, updates, artifacts and reports.
#include "support/test.h"

#include "base/file.h"
#include "golden/assert.h"
#include "golden/suite.h"

#include <expat.h>
#include <stdlib.h>
#include <unistd.h>

static assay_error error;

/// What the imagined scene of a case gives. Zero is the usual picture.
typedef struct scene {
    uint8_t red;
    uint64_t draws, nodes;
    uint32_t extra_frames, contract;
    const char *tier, *finding;
} scene;

static golden_verdict play(golden_suite *suite, const char *stem, scene given) {
    uint8_t pixels[2][3][4] = {[1][2] = {given.red}};
    const golden_counter counters[] = {
        {"draw_calls", 10 + given.draws, GOLDEN_CEILING},
        {"submitted_nodes", 10 + given.nodes},
        {"root", .text = given.tier ? given.tier : "replay", .group = "tiers"},
    };
    golden_case *test =
        golden_case_begin(suite, &(golden_case_desc){stem, stem, 1 + given.contract});
    for (uint32_t index = 0; index <= given.extra_frames; index++) {
        const assay_image image = {3, 2, &pixels[0][0][0]};
        const golden_frame frame = {index, index ? NULL : &image, counters, ASSAY_COUNT(counters)};
        if (golden_case_frame(test, &frame).width)
            golden_case_blame(test, "draw %d", 7);
    }
    if (given.finding)
        golden_case_report(test, GOLDEN_FAILED, "%s", given.finding);
    return golden_case_end(test);
}

static golden_suite *open_suite(golden_suite_desc desc) {
    assert_int_equal(chdir(test_path(".")), 0);
    golden_suite *suite;
    assert_ok(golden_suite_create(&desc, &suite, &error), &error);
    return suite;
}

static golden_totals close_suite(golden_suite *suite) {
    golden_totals totals;
    assert_ok(golden_suite_finish(suite, &totals, &error), &error);
    golden_suite_destroy(suite);
    return totals;
}

/// Runs one case in a suite of its own, asserts its outcome, and returns its details.
static const char *expect(golden_outcome outcome, golden_update update, const char *stem,
                          scene given) {
    golden_suite *suite = open_suite(
        (golden_suite_desc){.update = update, .report_dir = "report", .junit_file = "junit.xml"});
    const golden_verdict verdict = play(suite, stem, given);
    const char *details = test_format("%s", verdict.details);
    close_suite(suite);
    if (verdict.outcome != outcome)
        fail_msg("%s, not %s:\n%s", golden_outcome_name(verdict.outcome),
                 golden_outcome_name(outcome), details);
    return details;
}

static const char *check(golden_outcome outcome, const char *stem, scene given) {
    return expect(outcome, GOLDEN_UPDATE_NONE, stem, given);
}

static void store(const char *stem, scene given) {
    expect(GOLDEN_UPDATED, GOLDEN_UPDATE_ALL, stem, given);
}

static void a_missing_golden_fails_and_says_how_to_create_it(void **state) {
    (void)state;
    assert_contains(check(GOLDEN_FAILED, "new", (scene){0}),
                    "new.expected.0.png is missing; create it with --update");
    assert_false(assay_path_exists("new.expected.json"));
    expect(GOLDEN_UPDATED, GOLDEN_UPDATE_MISSING, "new", (scene){0});
    assert_string_equal(check(GOLDEN_PASSED, "new", (scene){0}), "");
    assert_contains(test_read("new.expected.json"),
                    "{\"frame\": 0, \"image\": true, \"draw_calls\": 10, \"submitted_nodes\": 10, "
                    "\"tiers\": {\"root\": \"replay\"}}");
}

static void a_changed_image_is_described_blamed_and_pictured(void **state) {
    (void)state;
    store("image", (scene){0});
    const char *details = check(GOLDEN_FAILED, "image", (scene){.red = 9, .contract = 1});
    assert_contains(details, "frame 0: 1 pixel differs, largest delta 9, box 1x1 at (2, 1)");
    assert_contains(details, "painted by draw 7");
    assert_contains(details, "older pixel contract 1, and this run of 2; CHANGELOG.md");
    char *diff = test_format("%s", strstr(details, "diff     ") + strlen("diff     "));
    *strchr(diff, '\n') = '\0';
    assert_true(assay_path_exists(diff));
}

static void costs_are_ceilings_and_the_rest_is_exact(void **state) {
    (void)state;
    store("counters", (scene){.draws = 1, .nodes = 1});
    assert_contains(check(GOLDEN_PASSED, "counters", (scene){.nodes = 1}),
                    "draw_calls is 10, improving on 11");
    assert_contains(check(GOLDEN_FAILED, "counters", (scene){.draws = 2, .nodes = 1}),
                    "above the ceiling of 11");
    assert_contains(check(GOLDEN_FAILED, "counters", (scene){.draws = 1}),
                    "submitted_nodes is 10, and should be 11");
    assert_contains(check(GOLDEN_FAILED, "counters", (scene){.nodes = 1, .tier = "patch"}),
                    "tiers.root is \"patch\"");
}

static void more_or_fewer_frames_fail(void **state) {
    (void)state;
    store("frames", (scene){.extra_frames = 2});
    assert_contains(check(GOLDEN_FAILED, "frames", (scene){0}), "frames 1 to 2 are in the golden");
    assert_contains(check(GOLDEN_FAILED, "frames", (scene){.extra_frames = 3}),
                    "frame 3 is not in the golden");
}

static void each_update_mode_writes_only_its_own_kind(void **state) {
    (void)state;
    store("modes", (scene){.draws = 5});
    expect(GOLDEN_FAILED, GOLDEN_UPDATE_MISSING, "modes", (scene){.red = 1});
    expect(GOLDEN_UPDATED, GOLDEN_UPDATE_CHANGED, "modes", (scene){.red = 1});
    check(GOLDEN_FAILED, "modes", (scene){.red = 1, .draws = 5});
}

static void a_case_that_fails_otherwise_is_neither_updated_nor_accepted(void **state) {
    (void)state;
    store("unsound", (scene){0});
    expect(GOLDEN_FAILED, GOLDEN_UPDATE_ALL, "unsound", (scene){.red = 1, .finding = "leak"});
    check(GOLDEN_FAILED, "unsound", (scene){.red = 1, .finding = "leak"});
    assert_null(strstr(test_read("report/results.json"), "replacements"));
    check(GOLDEN_PASSED, "unsound", (scene){0});
}

static void a_corrupt_or_newer_golden_is_bad_input(void **state) {
    (void)state;
    store("bad", (scene){0});
    test_write("bad.expected.0.png", "text");
    assert_contains(check(GOLDEN_BROKEN, "bad", (scene){0}), "bad.expected.0.png: not a PNG");
    store("bad", (scene){0});
    test_write("bad.expected.json", "{\"version\": 3}");
    assert_contains(expect(GOLDEN_BROKEN, GOLDEN_UPDATE_ALL, "bad", (scene){0}),
                    "needs a newer Assay");
    test_write("bad.expected.json", "{\"version\": 1, \"pixel_contract\": null, \"frames\": []}");
    assert_contains(check(GOLDEN_BROKEN, "bad", (scene){0}), "json: pixel_contract: expected an");
}

static void an_unwritable_golden_is_an_error(void **state) {
    (void)state;
    test_write("file", "");
    expect(GOLDEN_BROKEN, GOLDEN_UPDATE_ALL, "file/case", (scene){0});
}

static assay_status accept(const char *folder) {
    golden_suite *suite = open_suite((golden_suite_desc){0});
    golden_acceptance acceptance = {0};
    const assay_status status =
        golden_suite_accept(suite, (const char *[]){folder, NULL}, &acceptance, &error);
    golden_suite_destroy(suite);
    assert_int_equal(acceptance.refused, 0);
    return status;
}

static void an_artifact_is_accepted_without_rendering(void **state) {
    (void)state;
    const scene changed = {.red = 3, .nodes = 1};
    store("accepted", (scene){0});
    check(GOLDEN_FAILED, "accepted", changed);
    assert_ok(accept("report"), &error);
    check(GOLDEN_PASSED, "accepted", changed);
}

static void an_artifact_writes_nothing_but_goldens_below_the_current_folder(void **state) {
    (void)state;
    static const char *const targets[] = {"../a.expected.json", "a/../../a.expected.json",
                                          "notes.json"};
    test_write("odd/a.json", "{}");
    for (size_t at = 0; at < ASSAY_COUNT(targets); at++) {
        test_write(
            "odd/results.json",
            test_format("{\"version\": 1, \"cases\": [{\"outcome\": \"failed\", \"replacements\": "
                        "[{\"from\": \"a.json\", \"to\": \"%s\"}]}]}",
                        targets[at]));
        assert_int_equal(accept("odd"), ASSAY_ERROR_FORMAT);
        assert_contains(error.message, "is not a golden below");
    }
}

static void shards_split_the_cases_and_merge_to_the_whole_run(void **state) {
    (void)state;
    enum {
        SHARDS = 3,
        CASES = 12
    };
    golden_suite *merged = open_suite((golden_suite_desc){.report_dir = "merged"});
    golden_suite *whole = open_suite((golden_suite_desc){.json_file = "whole.json"});
    const char *folders[SHARDS + 1] = {0};
    for (uint32_t shard = 0; shard < SHARDS; shard++) {
        const char *folder = folders[shard] = test_format("shard %u", shard);
        golden_suite *suite = open_suite(
            (golden_suite_desc){.report_dir = folder, .shard_index = shard, .shard_count = SHARDS});
        for (int at = 0; at < CASES; at++)
            if (golden_suite_enlist(suite, test_format("sharded/%d", at), test_format("%d", at)))
                play(suite, test_format("sharded/%d", at), (scene){0});
        assert_in_range(close_suite(suite).cases[GOLDEN_FAILED], 1, CASES - 1);
    }
    assert_ok(golden_suite_merge(merged, folders, &error), &error);
    assert_int_equal(close_suite(merged).cases[GOLDEN_FAILED], CASES);
    assert_ok(accept("merged"), &error);
    for (int at = 0; at < CASES; at++)
        play(whole, test_format("sharded/%d", at), (scene){0});
    assert_int_equal(close_suite(whole).cases[GOLDEN_PASSED], CASES);
}

static void pruning_deletes_only_unused_goldens_after_a_whole_run(void **state) {
    (void)state;
    store("prune/kept", (scene){0});
    store("prune/gone", (scene){0});
    test_write("prune/walk.1.png", "");
    golden_suite *filtered =
        open_suite((golden_suite_desc){.filters = (const char *[]){"k?pt", NULL}});
    assert_true(golden_suite_enlist(filtered, "prune/kept", "kept") &&
                !golden_suite_enlist(filtered, "prune/gone", "gone"));
    assert_int_equal(golden_suite_obsolete(filtered, "prune", true, NULL, &error),
                     ASSAY_ERROR_STATE);
    golden_suite_destroy(filtered);

    golden_suite *suite = open_suite((golden_suite_desc){0});
    play(suite, "./prune/kept", (scene){0});
    assert_ok(golden_suite_obsolete(suite, "prune", true, NULL, &error), &error);
    golden_suite_destroy(suite);
    assert_string_equal(test_run("ls", "prune").out,
                        "kept.expected.0.png\nkept.expected.json\nwalk.1.png\n");
}

static void users_text_stays_text_in_every_report(void **state) {
    (void)state;
    check(GOLDEN_FAILED, "label", (scene){.finding = "</script><b a=\"&\">\x01\xff]]>"});
    assert_null(strstr(test_read("report/index.html"), "<b a="));
    const char *xml = test_read("junit.xml");
    assert_contains(xml, "tests=\"1\" failures=\"1\"");
    XML_Parser parser = XML_ParserCreate(NULL);
    assert_int_equal(XML_Parse(parser, xml, (int)strlen(xml), true), XML_STATUS_OK);
    XML_ParserFree(parser);
}

static void no_failed_allocation_turns_a_failure_into_a_pass(void **state) {
    (void)state;
    store("memory", (scene){0});
    bool reached = true;
    for (uint64_t nth = 1; reached; nth++) {
        golden_suite *suite = open_suite((golden_suite_desc){
            .report_dir = "report", .junit_file = "junit.xml", .summary_file = "summary.md"});
        golden_totals totals;
        test_fail_allocation(nth);
        const golden_verdict verdict = play(suite, "memory", (scene){.red = 1, .nodes = 1});
        const assay_status status = golden_suite_finish(suite, &totals, &error);
        reached = test_allocation_failed();
        test_fail_allocation(0);
        assert_true(verdict.outcome >= GOLDEN_FAILED);
        assert_true(status == ASSAY_OK || reached);
        golden_suite_destroy(suite);
    }
}

static void the_one_line_assertion_creates_and_then_holds_a_golden(void **state) {
    (void)state;
    assert_int_equal(chdir(test_path(".")), 0);
    const assay_image image = {1, 1, (uint8_t[]){1, 2, 3, 4}};
    assert_int_equal(golden_check_image("line.png", &image, NULL, &error), ASSAY_ERROR_CONFLICT);
    assert_contains(error.message, "create it with ASSAY_UPDATE=1");
    setenv("ASSAY_UPDATE", "1", true);
    assert_golden("line.png", &image);
    unsetenv("ASSAY_UPDATE");
    assert_golden("line.png", &image);
    image.pixels[3]++;
    assert_int_equal(golden_check_image("line.png", &image, NULL, &error), ASSAY_ERROR_CONFLICT);
}

static void an_update_holds_no_earlier_frame_in_memory(void **state) {
    (void)state;
    enum {
        FRAMES = 100
    };
    golden_suite *suite = open_suite((golden_suite_desc){.update = GOLDEN_UPDATE_ALL});
    golden_case *test = golden_case_begin(suite, &(golden_case_desc){"film", "film", 1});
    const int64_t before = test_live_allocations();
    for (uint32_t index = 0; index < FRAMES; index++)
        golden_case_frame(
            test, &(golden_frame){index, &(assay_image){1, 1, (uint8_t[4]){(uint8_t)index}}});
    assert_in_range(test_live_allocations() - before, 0, FRAMES / 10);
    assert_int_equal(golden_case_end(test).outcome, GOLDEN_UPDATED);
    assert_true(assay_path_exists("film.expected.99.png"));
    close_suite(suite);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_golden_fails_and_says_how_to_create_it),
        cmocka_unit_test(a_changed_image_is_described_blamed_and_pictured),
        cmocka_unit_test(costs_are_ceilings_and_the_rest_is_exact),
        cmocka_unit_test(more_or_fewer_frames_fail),
        cmocka_unit_test(each_update_mode_writes_only_its_own_kind),
        cmocka_unit_test(a_case_that_fails_otherwise_is_neither_updated_nor_accepted),
        cmocka_unit_test(a_corrupt_or_newer_golden_is_bad_input),
        cmocka_unit_test(an_unwritable_golden_is_an_error),
        cmocka_unit_test(an_artifact_is_accepted_without_rendering),
        cmocka_unit_test(an_artifact_writes_nothing_but_goldens_below_the_current_folder),
        cmocka_unit_test(shards_split_the_cases_and_merge_to_the_whole_run),
        cmocka_unit_test(pruning_deletes_only_unused_goldens_after_a_whole_run),
        cmocka_unit_test(users_text_stays_text_in_every_report),
        cmocka_unit_test(no_failed_allocation_turns_a_failure_into_a_pass),
        cmocka_unit_test(the_one_line_assertion_creates_and_then_holds_a_golden),
        cmocka_unit_test(an_update_holds_no_earlier_frame_in_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

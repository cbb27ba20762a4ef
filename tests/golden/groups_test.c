// Causes in results and reports, and their grouping over a suite.
#include "support/test.h"

#include "formats/json_file.h"
#include "golden/suite.h"

static assay_error error;

static const golden_cause atlas = {"texture atlas.png changed", "hero",
                                   .group = "texture atlas.png"};
static const golden_cause moved = {"\"<b>\" moved from (0, 0) to (2, 0)", "<b>",
                                   .group = "\"<b>\" (position)"};

/// Fails a case for each character of `cases`: 'a' by the atlas, 'b' by both, '-' for no cause.
static const char *run_suite(const char *cases) {
    golden_suite *suite;
    assert_ok(golden_suite_create(&(golden_suite_desc){.json_file = test_path("results.json"),
                                                       .junit_file = test_path("junit.xml")},
                                  &suite, &error),
              &error);
    const golden_image black = {1, 1, "\0\0\0\0"}, white = {1, 1, "\xff\xff\xff\xff"};
    for (size_t at = 0; cases[at]; at++) {
        golden_case *test = golden_case_begin(suite, &(golden_case_desc){test_format("%zu", at)});
        for (int frame = 0; frame < 2; frame++) {
            golden_case_compare(test, test_format("frame %d", frame), &black, &white, NULL);
            assert_false(golden_case_has_causes(test));
            if (cases[at] == 'b')
                golden_case_cause(test, &moved);
            if (cases[at] != '-')
                golden_case_cause(test, &atlas);
        }
        golden_case_end(test);
    }
    golden_totals totals;
    assert_ok(golden_suite_finish(suite, &totals, &error), &error);
    const char *summary = test_format("%s", totals.causes);
    golden_suite_destroy(suite);
    return summary;
}

static void cases_are_grouped_by_what_changed_them(void **state) {
    (void)state;
    assert_string_equal(run_suite("aba"), "3 cases changed, all by texture atlas.png\n");
    assert_string_equal(run_suite("ba-b"), "3 of 4 cases changed by texture atlas.png\n"
                                           "2 of 4 cases changed by \"<b>\" (position)\n");
    assert_string_equal(run_suite("b"), "");
}

static void a_cause_is_listed_once_for_all_frames_and_stays_text(void **state) {
    (void)state;
    run_suite("b");
    json_t *results;
    assert_ok(assay_json_load(test_path("results.json"), &results, &error), &error);
    const char *node, *image, *group;
    assert_int_equal(json_unpack(results, "{s[{s[{ss ss}{ss}!]}]}", "cases", "causes", "node",
                                 &node, "image", &image, "group", &group),
                     0);
    assert_string_equal(node, "<b>");
    assert_string_equal(image, "frame 0");
    assert_string_equal(group, "texture atlas.png");
    json_decref(results);
    assert_contains(test_read(test_path("junit.xml")), "message=\"&#34;&#60;b&#62;&#34; moved");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_are_grouped_by_what_changed_them),
        cmocka_unit_test(a_cause_is_listed_once_for_all_frames_and_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

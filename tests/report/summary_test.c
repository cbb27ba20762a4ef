// `--summary`, read as GitHub reads it: through cmark-gfm, and with its command run by a shell.
#include "support/test.h"

#include "golden/assert.h"
#include "golden/suite.h"

#include <unistd.h>

enum {
    MOST_COMMENT_SIZE = 65536
};

static assay_error error;

/// Runs a script for `sh -e` in a folder with the passing scenes s/a.json and s/data.json.
static const char *script(const char *text) {
    const test_result result =
        test_run("sh", "-exc",
                 test_format("PATH=\"${0%%/*}:$PATH\"; cd \"$(mktemp -d -p .)\"; source=$1\n"
                             ". \"$source/tests/review/spoil.sh\"\n"
                             "accept() { grep '^assay accept' out.md | sh -e >&2; }\n"
                             "mkdir s; scene s/a 1; scene s/data 2; assay check s --update >&2\n%s",
                             text),
                 TEST_ASSAY, TEST_SOURCE_DIR);
    assert_exit(result, 0);
    return result.out;
}

static const char *as_html(const char *name) {
    const test_result result = test_run("cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink",
                                        "-e", "strikethrough", name);
    assert_exit(result, 0);
    return result.out;
}

static size_t count(const char *text, const char *part) {
    size_t found = 0;
    for (; (text = strstr(text, part)); text++)
        found++;
    return found;
}

static void a_pass_replaces_the_last_failure_and_offers_no_command(void **state) {
    (void)state;
    const char *summary = script("scene s/a 5; assay check s --summary out.md >&2 || scene s/a 1\n"
                                 "assay check s --summary out.md >&2; cat out.md");
    assert_contains(summary, "## ✅ `assay check` passed\n\n2 passed\n");
    assert_contains(summary, "No stored cost changed.");
    assert_null(strstr(summary, "accept"));
}

static void a_failure_has_its_reason_its_costs_and_a_command_that_mends_it(void **state) {
    (void)state;
    const char *summary =
        script("scene s/a 5; sed -i 's/\"draw_calls\": 1/\"draw_calls\": 4/' s/data.expected.json\n"
               "assay check s --report \"-it's here\" --summary out.md >&2 || accept\n"
               "assay check s >&2; cat out.md");
    assert_contains(summary, "## ❌ `assay check` failed\n\n1 failed, 1 passed\n");
    assert_contains(summary, "- `s/a.json`\n  - `");
    assert_contains(summary, "pixels differ");
    assert_contains(summary, "| `s/data.json` | `draw_calls` | 8 | 2 | -6 (-75.0%) |\n");
    assert_null(strstr(summary, ".png"));
}

static void the_largest_rise_of_a_cost_comes_first(void **state) {
    (void)state;
    assert_string_equal(
        script("store() { sed -i \"s/\\\"$2\\\": [0-9]*/\\\"$2\\\": $3/\" s/$1.expected.json; }\n"
               "store a draw_calls 4; store a fragments 8; store data gl_calls 1\n"
               "assay check s --summary out.md >&2 || grep '^| `' out.md | cut -d'`' -f4"),
        "gl_calls\nfragments\ndraw_calls\n");
}

static void the_command_leaves_out_what_cannot_be_accepted_whatever_the_names(void **state) {
    (void)state;
    const char *totals = script(
        "for name in \"s/it's \\$(false) *\" 's/`|\\' \"$(printf 's/two\\nlines')\" s/é; do\n"
        "  scene \"$name\" 3\n"
        "done; scene s/a 5; echo '{' > s/data.json\n"
        "assay check s --summary out.md >&2 || accept\n"
        "grep -q 'leaves 1 case' out.md; assay check s | tail -1");
    assert_string_equal(totals, "5 passed, 0 failed, 1 broken\n");
}

static void a_case_is_chosen_by_its_whole_name(void **state) {
    (void)state;
    assert_string_equal(
        script("cd s; scene a 5; scene data 5\n"
               "assay check --report ../r >&2 || assay accept ../r --case a.json >&2\n"
               "assay accept ../r --case ata.json 2>&1 || assay check | tail -1"),
        "assay: no case matches \"ata.json\"\n1 passed, 1 failed\n");
}

static void results_of_version_1_give_their_counters_by_frame(void **state) {
    (void)state;
    assert_contains(script("cp -r \"$source/tests/fixtures/goldens-1/.\" .\n"
                           "assay merge report --report r --summary out.md >&2 || accept\n"
                           "assay check scenes/changed.json >&2; cat out.md"),
                    "` in frame ");
}

static void an_assertion_in_a_build_folder_is_accepted_from_above(void **state) {
    (void)state;
    const assay_image image = {1, 1, (uint8_t[]){1, 2, 3, 4}};
    assert_exit(test_run("mkdir", "build", "pictures"), 0);
    assert_int_equal(chdir(test_path("build")), 0);
    assert_int_not_equal(golden_check_image("../pictures/a.png", &image, NULL, &error), ASSAY_OK);
    assert_contains(script("cd ..; assay merge build/assay-report --report r --summary out.md >&2 "
                           "|| accept; cat out.md"),
                    "run this in a folder above the goldens");
    assert_ok(golden_check_image("../pictures/a.png", &image, NULL, &error), &error);
}

static void every_command_with_a_report_has_a_summary(void **state) {
    (void)state;
    assert_string_equal(
        script("{ assay check s --report r; assay merge r --summary 1.md\n"
               "assay diff s/a.expected.1.png s/data.expected.1.png --summary 2.md || true\n"
               "assay certify --renderer sprite --check draws --summary 3.md\n"
               "assay run --summary 4.md -- false || true\n"
               "assay check --shrad 1/2 --summary 5.md || true; } >&2; grep -h '^## ' ?.md"),
        "## ✅ `assay merge` passed\n## ❌ `assay diff` failed\n## ✅ `assay certify` passed\n"
        "## ❌ `assay run` failed\n## ❌ `assay check` failed\n");
}

/// Summarizes failures in which `text` is the name of the suite, and part of every other text.
static const char *summarize(const char *text, size_t cases) {
    const char *folder = test_format("%zu-%zu", strlen(text), cases);
    const golden_counter rise[] = {{text, 1, GOLDEN_CEILING}, {text, 2, GOLDEN_CEILING}};
    const golden_image black = {1, 1, "\0\0\0\0"}, white = {1, 1, "\xff\xff\xff\xff"};
    for (size_t run = 0; run < ASSAY_COUNT(rise); run++) {
        golden_suite *suite;
        const golden_suite_desc desc = {text, run ? GOLDEN_UPDATE_NONE : GOLDEN_UPDATE_ALL,
                                        .summary_file = test_path("summary.md")};
        assert_ok(golden_suite_create(&desc, &suite, &error), &error);
        for (size_t at = 0; at < (run ? cases : 1); at++) {
            golden_case *test = golden_case_begin(
                suite, &(golden_case_desc){test_format("%s%zu", text, at), test_path(folder)});
            golden_case_frame(test, &(golden_frame){.counters = &rise[run], .counter_count = 1});
            if (run) {
                golden_case_compare(test, text, &black, &white, NULL);
                golden_case_cause(test, &(golden_cause){test_format("%zu%s", at / 2, text)});
            }
            golden_case_end(test);
        }
        assert_ok(golden_suite_finish(suite, &(golden_totals){0}, &error), &error);
        golden_suite_destroy(suite);
    }
    return test_read(test_path("summary.md"));
}

static void labels_stay_text(void **state) {
    (void)state;
    summarize("` <b>*x*</b> | \\| [l](u) www.example.com a@example.com `` &lt;\r# h\n\n``` ", 2);
    const char *html = as_html(test_path("summary.md"));
    assert_contains(html, "<td><code>` &lt;b&gt;*x*&lt;/b&gt; | \\| [l](u) www.example.com "
                          "a@example.com `` &amp;lt; # h  ``` 1</code></td>");
    assert_contains(html, "<li><code>2 cases changed, all by 0` &lt;b&gt;");
    assert_int_equal(count(html, "<td"), 2 * 5);
    static const char *const tags[] = {"<b>", "<em>", "<a ", "<h1>", "<pre"};
    for (size_t at = 0; at < ASSAY_COUNT(tags); at++)
        assert_int_equal(count(html, tags[at]), 0);
}

static void a_huge_failure_fits_in_a_comment_and_counts_what_it_leaves_out(void **state) {
    (void)state;
    char ticks[1000] = "";
    memset(ticks, '`', sizeof ticks - 1);
    const char *summary = summarize(ticks, 300);
    assert_in_range(strlen(summary), MOST_COMMENT_SIZE / 2, MOST_COMMENT_SIZE);
    assert_contains(summary, "\n300 failed\n");
    const size_t rows = count(as_html(test_path("summary.md")), "<td>") / 2;
    assert_contains(summary, test_format("|\n\nAnd %zu more.\n", 300 - rows));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pass_replaces_the_last_failure_and_offers_no_command),
        cmocka_unit_test(a_failure_has_its_reason_its_costs_and_a_command_that_mends_it),
        cmocka_unit_test(the_largest_rise_of_a_cost_comes_first),
        cmocka_unit_test(the_command_leaves_out_what_cannot_be_accepted_whatever_the_names),
        cmocka_unit_test(a_case_is_chosen_by_its_whole_name),
        cmocka_unit_test(results_of_version_1_give_their_counters_by_frame),
        cmocka_unit_test(an_assertion_in_a_build_folder_is_accepted_from_above),
        cmocka_unit_test(every_command_with_a_report_has_a_summary),
        cmocka_unit_test(labels_stay_text),
        cmocka_unit_test(a_huge_failure_fits_in_a_comment_and_counts_what_it_leaves_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// A golden with text records the libraries that set it.
#include "cases.h"

#include <string.h>

static void write_text_scene(const char *text) {
    test_write("text/a.json",
               test_format("{\"version\": 1, \"size\": [32, 16], \"root\": {\"type\": "
                           "\"retained\", \"id\": \"all\", \"children\": [{\"type\": \"text\", "
                           "\"font\": \"%s/golden/scenes/drawables/assets/round.ttf\", "
                           "\"text\": \"%s\"}]}}",
                           TEST_SOURCE_DIR, text));
}

/// As `assay --version` has it.
static const char *version_of(const char *library) {
    const char *line = strstr(assay("--version").out, library);
    assert_non_null(line);
    line += strlen(library) + 1;
    assert_int_equal(strspn(line, "0123456789."), strcspn(line, "\n"));
    assert_true(strcspn(line, ".") < strcspn(line, "\n"));
    return test_format("%.*s", (int)strcspn(line, "\n"), line);
}

static void a_failure_names_the_library_that_changed(void **state) {
    (void)state;
    write_text_scene("A");
    assert_exit(assay("check", "text", "--update"), 0);
    static const char *const libraries[] = {"FriBidi", "HarfBuzz", "ICU"};
    for (size_t at = 0; at < ASSAY_COUNT(libraries); at++)
        assert_contains(test_read(test_path("text/a.expected.json")),
                        test_format("\"%s\": \"%s\"", libraries[at], version_of(libraries[at])));

    assert_exit(test_run("sed", "-i", "s/\"HarfBuzz\": \"[^\"]*/\"HarfBuzz\": \"0.9.1/",
                         "text/a.expected.json"),
                0);
    assert_string_equal(assay("check", "text").out, "1 passed, 0 failed\n");
    write_text_scene("V");
    const test_result result = assay("check", "text");
    assert_exit(result, 1);
    assert_contains(result.out, test_format("HarfBuzz was 0.9.1 for the golden, and is %s now",
                                            version_of("HarfBuzz")));
    assert_null(strstr(result.out, "ICU"));
}

static void a_golden_without_text_names_no_library(void **state) {
    (void)state;
    assert_exit(assay("check", write_scene("plain/a.json", 4, ""), "--update"), 0);
    assert_null(strstr(test_read(test_path("plain/a.expected.json")), "HarfBuzz"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_names_the_library_that_changed),
        cmocka_unit_test(a_golden_without_text_names_no_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

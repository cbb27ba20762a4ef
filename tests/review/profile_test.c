// The profile that scenes are drawn under.
#include "cases.h"

/// It is too wide for the lowest limits.
static const char *write_wide_scene(const char *name) {
    test_write(name, "{\"version\": 1, \"size\": [4096, 1], \"root\": {\"type\": \"container\"}}");
    return name;
}

static void edit(const char *file, const char *script) {
    assert_exit(test_run("sed", "-i", script, file), 0);
}

static void each_case_is_offered_the_profile_of_its_goldens(void **state) {
    (void)state;
    const char *names[] = {"wide/a.json", "wide/b.json", "wide/c.json"};
    for (size_t at = 0; at < ASSAY_COUNT(names); at++)
        write_wide_scene(names[at]);
    assert_exit(assay("check", "wide", "--update"), 0);
    edit("wide/b.expected.json", "s/\"es3.0-v2\"/\"es3.0-v2-minimum\"/");

    const test_result result = assay("check", "wide", "--jobs", "1");
    assert_exit(result, 2);
    assert_contains(result.err, "the driver draws at most 2048 pixels a side");
    assert_contains(result.out, "2 passed");
    assert_exit(assay("check", "wide", "--profile", "es3.0-v2"), 0);
}

static void goldens_of_format_1_keep_the_first_profile_until_they_are_moved(void **state) {
    (void)state;
    assert_exit(test_run("cp", "-r", TEST_SOURCE_DIR "/tests/fixtures/goldens-1/scenes", "old"), 0);
    const char *record = test_path("old/kept.expected.json");
    assert_exit(assay("check", "old/kept.json", "--update-all"), 0);
    assert_contains(test_read(record), "\"profile\": \"es3.0-v1\"");
    assert_exit(assay("check", "old/kept.json", "--update-all", "--profile", "es3.0-bare"), 0);
    assert_contains(test_read(record), "\"profile\": \"es3.0-bare\"");
}

static void an_unknown_profile_is_bad_input(void **state) {
    (void)state;
    const char *scene = write_scene("later.json", 1, "");
    assert_exit(assay("check", scene, "--update", "--profile", "gl9"), 2);
    assert_false(exists("later.expected.json"));
    assert_exit(assay("check", scene, "--update"), 0);
    edit("later.expected.json", "s/es3.0-v2/gl9/");
    const test_result result = assay("check", scene);
    assert_exit(result, 2);
    assert_contains(result.err, "later.expected.json: this Assay has no profile \"gl9\"");
}

static void render_and_cost_take_a_profile(void **state) {
    (void)state;
    const char *scene = write_wide_scene("alone.json");
    assert_exit(assay("render", scene, "-o", "alone.png", "--profile", "es3.0-bare"), 0);
    assert_exit(assay("render", scene, "-o", "alone.png", "--profile", "es3.0-v2-minimum"), 2);
    assert_exit(assay("render", scene, "-o", "alone.png", "--profile", "es2.0", "--gl", "system"),
                2);
    assert_exit(assay("cost", scene, "--profile", "es3.0-bare"), 0);
    assert_exit(assay("cost", scene, "--profile", "es3.0-v2-minimum"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_is_offered_the_profile_of_its_goldens),
        cmocka_unit_test(goldens_of_format_1_keep_the_first_profile_until_they_are_moved),
        cmocka_unit_test(an_unknown_profile_is_bad_input),
        cmocka_unit_test(render_and_cost_take_a_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

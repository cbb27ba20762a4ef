// The confetti example, as its author would use it: its own project, against an installed Assay.
#include "support/test.h"

#define ASSAY "prefix/bin/assay"
#define MODULE "build/confetti.so"

static int install_and_build(void **state) {
    (void)state;
    const char *flags = *TEST_SANITIZE ? "-fsanitize=" TEST_SANITIZE : "";
    assert_exit(test_run(TEST_CMAKE, "--install", TEST_BUILD_DIR, "--prefix", test_path("prefix")),
                0);
    assert_exit(test_run("cp", "-r", TEST_SOURCE_DIR "/examples/confetti", "source"), 0);
    assert_exit(test_run(TEST_CMAKE, "-S", "source", "-B", "build",
                         test_format("-DCMAKE_C_COMPILER=%s", TEST_C_COMPILER),
                         test_format("-DCMAKE_C_FLAGS=-Wall -Wextra -Werror %s %s",
                                     "-Wno-missing-field-initializers", flags),
                         test_format("-DCMAKE_PREFIX_PATH=%s", test_path("prefix"))),
                0);
    assert_exit(test_run(TEST_CMAKE, "--build", "build"), 0);
    return 0;
}

static void the_module_certifies(void **state) {
    (void)state;
    const test_result result = test_run(ASSAY, "certify", MODULE);
    assert_exit(result, 0);
    assert_contains(result.out, "passed  confetti/tiers-equal-collect");
}

static void its_own_test_certifies_it_through_the_library(void **state) {
    (void)state;
    const test_result result = test_run("build/confetti_test");
    assert_exit(result, 0);
    assert_contains(result.out, "0 failed");
}

static void its_scene_renders_and_matches_its_golden(void **state) {
    (void)state;
    assert_exit(test_run(ASSAY, "check", "source", "--extension", MODULE), 0);
    assert_exit(
        test_run(ASSAY, "render", "source/party.json", "--extension", MODULE, "-o", "a.png"), 0);
    assert_exit(test_run(ASSAY, "diff", "a.png", "source/party.expected.5.png"), 0);
    assert_exit(test_run(ASSAY, "cost", "source/party.json", "--extension", MODULE), 0);
}

static void without_the_module_its_node_type_is_unknown(void **state) {
    (void)state;
    const test_result result = test_run(ASSAY, "render", "source/party.json", "-o", "a.png");
    assert_exit(result, 2);
    assert_contains(result.err, "unknown node type \"confetti\"");
}

static void the_schema_is_installed_and_can_learn_its_node_type(void **state) {
    (void)state;
    const char *installed = test_read(test_path("prefix/share/assay/scene.schema.json"));
    assert_contains(installed, "\"tilemap\"");
    assert_null(strstr(installed, "confetti"));
    assert_exit(test_run(ASSAY, "schema", "--extension", MODULE, "-o", "schema.json"), 0);
    assert_contains(test_read(test_path("schema.json")), "\"fallen\"");
}

static void its_install_hears_the_frames(void **state) {
    (void)state;
    test_write("skips.json", "{\"version\": 1, \"size\": 8, \"root\": {\"type\": \"container\"},"
                             "\"frames\": [{\"skip\": true, \"repeat\": 2}, {}]}");
    const test_result result = test_run(ASSAY, "cost", "skips.json", "--extension", MODULE);
    assert_contains(result.err, "confetti fell unseen in 2 frames");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_module_certifies),
        cmocka_unit_test(its_own_test_certifies_it_through_the_library),
        cmocka_unit_test(its_scene_renders_and_matches_its_golden),
        cmocka_unit_test(without_the_module_its_node_type_is_unknown),
        cmocka_unit_test(the_schema_is_installed_and_can_learn_its_node_type),
        cmocka_unit_test(its_install_hears_the_frames),
    };
    return cmocka_run_group_tests(tests, install_and_build, NULL);
}

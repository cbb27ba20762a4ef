// Which profile a run is offered, and that its goldens keep it.
#include "runs.h"

#define PROGRAM "--", TEST_SUBJECT, "state"
#define ALTERNATE(frames) "--frames", frames, "--", TEST_CONCURRENT, "alternate"

/// Asserts that a run passed, and what its trace says that the driver offered.
#define assert_offered(result, profile)                                                            \
    do {                                                                                           \
        assert_exit(result, 0);                                                                    \
        assert_contains(test_run(TEST_ASSAY, "trace", "dump", "assay-run/run.trace").out,          \
                        test_format("profile %s,", profile));                                      \
    } while (0)

static void a_check_offers_what_the_goldens_were_offered(void **state) {
    (void)state;
    store("pinned", "--profile", "es3.0-v1", "--minimum-limits", PROGRAM);
    assert_contains(test_read(test_path("pinned/run.expected.json")),
                    "\"profile\": \"es3.0-v1-minimum\"");
    assert_verdict(check("pinned", PROGRAM), 0, "limit 2048");
    assert_offered(test_run("env", "ASSAY_PROFILE=es2.0", TEST_ASSAY, "run", "--golden", "pinned",
                            "--", "env", "-u", "ASSAY_PROFILE", TEST_SUBJECT, "state"),
                   "es3.0-v1-minimum");
    assert_offered(check("pinned", "--update", PROGRAM), "es3.0-v1-minimum");
}

static void the_option_overrides_the_goldens_and_an_update_moves_them(void **state) {
    (void)state;
    store("moved", "--profile", "es3.0-v1", PROGRAM);
    assert_verdict(check("moved", "--profile", "es3.0-v2", PROGRAM, "wider"), 1,
                   "profile was es3.0-v1 for the golden, and is es3.0-v2 now");
    assert_offered(check("moved", PROGRAM), "es3.0-v1");
    store("moved", "--profile", "es3.0-v2", PROGRAM);
    assert_offered(check("moved", PROGRAM), "es3.0-v2");
}

static void without_goldens_the_environment_or_the_newest_decides(void **state) {
    (void)state;
    assert_offered(run(PROGRAM), "es3.0-v2");
    assert_offered(test_run("env", "ASSAY_PROFILE=es3.0-v1", TEST_ASSAY, "run", PROGRAM),
                   "es3.0-v1");
    assert_verdict(run("--strict", "--profile", "es3.0-bare", PROGRAM), 1, "needs GL_KHR_debug");
}

static void goldens_of_format_1_have_the_first_profile_also_after_an_update(void **state) {
    (void)state;
    assert_exit(test_run("cp", "-r", TEST_SOURCE_DIR "/tests/run/format-1/alternate", "old"), 0);
    assert_offered(check("old", ALTERNATE("4")), "es3.0-v1");
    assert_offered(check("old", "--minimum-limits", ALTERNATE("4")), "es3.0-v1-minimum");
    store("old", ALTERNATE("2"));
    assert_offered(check("old", ALTERNATE("2")), "es3.0-v1");

    assert_exit(test_run("sed", "-i", "s/es3.0-v1/es2.0/", "old/surface-2/run.expected.json"), 0);
    assert_verdict(check("old", ALTERNATE("2")), 2, "other goldens of the run are of es3.0-v1");
}

static void a_profile_that_this_release_lacks_is_refused(void **state) {
    (void)state;
    assert_verdict(run("--profile", "gl9", PROGRAM), 2, "no profile \"gl9\"; it has es3.0-v2, ");
    store("later", PROGRAM);
    assert_exit(test_run("sed", "-i", "s/es3.0-v2/gl9/", "later/run.expected.json"), 0);
    assert_verdict(check("later", PROGRAM), 2,
                   "later/run.expected.json: this Assay has no profile");
    assert_exit(check("later", "--update", PROGRAM), 2);
    assert_exit(check("later", "--profile", "es3.0-v2", PROGRAM), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_check_offers_what_the_goldens_were_offered),
        cmocka_unit_test(the_option_overrides_the_goldens_and_an_update_moves_them),
        cmocka_unit_test(without_goldens_the_environment_or_the_newest_decides),
        cmocka_unit_test(goldens_of_format_1_have_the_first_profile_also_after_an_update),
        cmocka_unit_test(a_profile_that_this_release_lacks_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

// Builds and tests examples/project in the scratch folder.
#include "consumer.h"

void consumer_passes(const char *const *options) {
    const char *configure[16] = {"cmake", "-S", "project", "-B", "build", "-G", "Ninja"};
    for (size_t count = 7; *options; options++)
        configure[count++] = *options;
    assert_exit(test_run("cp", "-r", TEST_SOURCE_DIR "/examples/project", "project"), 0);
    assert_exit(test_run_words(configure), 0);
    assert_exit(test_run("cmake", "--build", "build"), 0);
    const test_result tested = test_run("ctest", "--test-dir", "build");
    assert_exit(tested, 0);
    assert_contains(tested.out, "scenes/badge");
    assert_contains(tested.out, "0 tests failed out of 2");
}

void prefix_runs_a_program(const char *prefix) {
    const char *assay = test_format("%s/bin/assay", prefix);
    const char *program = TEST_BUILD_DIR "/examples/lit_mesh/lit_mesh";
    const test_result ran = test_run(assay, "run", "--frames", "1", "--out", "frames", "--", "env",
                                     "LD_DEBUG=libs", program);
    assert_exit(ran, 0);
    assert_contains(ran.err, test_format("calling init: %s/", test_path(prefix)));
    assert_null(strstr(ran.err, "calling init: " TEST_BUILD_DIR));
}

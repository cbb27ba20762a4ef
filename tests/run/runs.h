/// What the tests of `assay run` share.
#pragma once

#include "base/file.h"
#include "support/test.h"

#define run(...) test_run(TEST_ASSAY, "run", __VA_ARGS__)
#define store(golden, ...) assert_exit(run("--golden", golden, "--update", __VA_ARGS__), 0)
#define check(golden, ...) run("--golden", golden, __VA_ARGS__)

/// Runs a script in which "$A" is `assay`, and "$C" the program of programs/concurrent.c.
#define run_script(script)                                                                         \
    test_run("env", "A=" TEST_ASSAY, "C=" TEST_CONCURRENT, "sh", "-c", script)

/// Asserts the exit status of a run, and that it said `words`.
#define assert_verdict(result, status, words)                                                      \
    do {                                                                                           \
        const test_result assert_verdict_result = (result);                                        \
        assert_exit(assert_verdict_result, status);                                                \
        assert_contains(test_format("%s%s", assert_verdict_result.out, assert_verdict_result.err), \
                        words);                                                                    \
    } while (0)

/// Whether there is a file of this name in the scratch folder.
static inline bool exists(const char *name) {
    return assay_path_exists(test_path(name));
}

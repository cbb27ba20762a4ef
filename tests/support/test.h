/// What every test includes: cmocka, a few assertions, scratch files, commands and allocations.
#pragma once

#include "base/common.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/// Asserts that a call succeeds, and shows `error`'s message if it does not.
#define assert_ok(call, error)                                                                     \
    do {                                                                                           \
        const assay_status assert_ok_status = (call);                                              \
        if (assert_ok_status != ASSAY_OK)                                                          \
            fail_msg("%s: %s: %s", #call, assay_status_name(assert_ok_status), (error)->message);  \
    } while (0)

/// Asserts that `text` has `part` in it.
#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *const assert_contains_text = (text);                                           \
        if (!strstr(assert_contains_text, part))                                                   \
            fail_msg("\"%s\" is not in:\n%s", part, assert_contains_text);                         \
    } while (0)

/// A formatted string that lasts until the program ends.
char *test_format(const char *format, ...) ASSAY_PRINTF(1, 2);

/// A path in this program's scratch folder, which has a space in its name and is removed at exit.
const char *test_path(const char *name);

/// Writes text to a scratch file, making its folders, and returns its path.
const char *test_write(const char *name, const char *text);

/// The contents of a file, ended by NUL; they last until the program ends.
const char *test_read(const char *path);

/// How a command ended. The text lasts until the program ends.
typedef struct test_result {
    int status; ///< the exit status, or 128 plus the signal
    const char *out, *err;
} test_result;

/// Runs a program found on PATH, with no shell, in the scratch folder. `words` ends in NULL.
test_result test_run_words(const char *const *words);

/// Runs a program: `test_run(TEST_ASSAY, "diff", a, b)`, or `test_run("env", "NAME=1", ...)`.
#define test_run(...) test_run_words((const char *const[]){__VA_ARGS__, NULL})

/// Asserts a command's exit status, and shows its output if that is another.
#define assert_exit(result, expected)                                                              \
    do {                                                                                           \
        const test_result assert_exit_result = (result);                                           \
        if (assert_exit_result.status != (expected))                                               \
            fail_msg("exit status %d, not %d:\n%s%s", assert_exit_result.status, expected,         \
                     assert_exit_result.out, assert_exit_result.err);                              \
    } while (0)

/// How many allocations the layers linked statically into this program have asked for.
uint64_t test_allocation_count(void);

/// How many blocks those layers hold now; compare two readings.
int64_t test_live_allocations(void);

/// Fails the allocation `nth` from now, counting from 1, once. Zero cancels.
void test_fail_allocation(uint64_t nth);

/// Whether the allocation chosen by `test_fail_allocation` has been reached.
bool test_allocation_failed(void);

// A pass is earned, and no file is lost: every row of the tables in spoiled_*.c.
#include "spoil.h"

#include "base/memory.h"
#include "support/test.h"

static const spoiled_subject *const subjects[] = {&spoiled_suite, &spoiled_commands, &spoiled_run};

typedef struct trial {
    size_t subject;
    const spoiling *row;
} trial;

static test_result shell(const trial *it, const char *folder, const char *script) {
    return test_run("sh", "-ec",
                    test_format("PATH=\"${0%%/*}:$PATH\"; cd \"$1\"\n%s\n%s",
                                subjects[it->subject]->functions, script),
                    TEST_ASSAY, folder);
}

/// The name, kind and contents of each of the user's files.
static const char *survey(const trial *it) {
    const test_result result =
        shell(it, "copy",
              "find . \\( -name out -o -name 'assay-*' \\) -prune -o -type l -printf '%p -> %l\\n' "
              "-o -type f -exec cksum {} + | sort");
    assert_exit(result, 0);
    return result.out;
}

/// Makes a subject for its first row, and shows that it passes as it is.
static void copy_subject(const trial *it) {
    static bool is_made[ASSAY_COUNT(subjects)];
    const char *original = test_format("subject %zu", it->subject);
    if (!is_made[it->subject]) {
        assert_exit(test_run("mkdir", original), 0);
        assert_exit(shell(it, original, subjects[it->subject]->make), 0);
        assert_exit(shell(it, original, subjects[it->subject]->command), 0);
        is_made[it->subject] = true;
    }
    assert_exit(test_run("sh", "-ec", "rm -rf copy; cp -a \"$0\" copy", original), 0);
}

static void spoil_and_try(void **state) {
    const trial *it = *state;
    const spoiling *row = it->row;
    assert_int_not_equal(row->status, 0);
    copy_subject(it);
    if (row->spoil)
        assert_exit(shell(it, "copy", row->spoil), 0);
    const char *before = survey(it);
    const test_result result =
        shell(it, "copy", row->command ? row->command : subjects[it->subject]->command);
    assert_exit(result, row->status);
    assert_contains(test_format("%s%s", result.out, result.err), row->says);
    assert_string_equal(survey(it), before);
    if (row->then)
        assert_exit(shell(it, "copy", row->then), 0);
}

/// An argument is a shell pattern for the names of the rows to try.
int main(int count, char **words) {
    size_t total = 0;
    for (size_t subject = 0; subject < ASSAY_COUNT(subjects); subject++)
        total += subjects[subject]->row_count;
    struct CMUnitTest *tests = assay_allocate(total, sizeof *tests);
    trial *trials = assay_allocate(total, sizeof *trials);
    for (size_t subject = 0, next = 0; subject < ASSAY_COUNT(subjects); subject++) {
        for (size_t at = 0; at < subjects[subject]->row_count; at++, next++) {
            trials[next] = (trial){subject, &subjects[subject]->rows[at]};
            tests[next] = (struct CMUnitTest){trials[next].row->name, spoil_and_try,
                                              .initial_state = &trials[next]};
        }
    }
    if (count > 1)
        cmocka_set_test_filter(words[1]);
    const int failures = _cmocka_run_group_tests("spoilings", tests, total, NULL, NULL);
    assay_free(tests);
    assay_free(trials);
    return failures != 0;
}

// A pass is earned, and no file is lost: every row of the tables in spoiled_*.c.
#include "spoil.h"

#include "base/file.h"
#include "base/text.h"
#include "support/test.h"

#include <fnmatch.h>
#include <fts.h>
#include <inttypes.h>
#include <limits.h>
#include <unistd.h>
#include <xxhash.h>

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

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void describe_file(assay_text *list, const FTSENT *entry) {
    char target[PATH_MAX] = "";
    assay_bytes bytes = {0};
    if (entry->fts_info == FTS_F)
        assert_int_equal(assay_file_read(entry->fts_path, INT32_MAX, &bytes, NULL), ASSAY_OK);
    else
        assert_true(readlink(entry->fts_path, target, sizeof target - 1) > 0);
    assay_text_format(list, "%s %016" PRIx64 " %s\n", entry->fts_path,
                      XXH3_64bits(bytes.items, bytes.count), target);
    ASSAY_ARRAY_FREE(&bytes);
}

/// The name of each of the user's files, and a hash of its contents or where it links to.
static const char *survey(void) {
    FTS *walk =
        fts_open((char *[]){(char *)test_path("copy"), NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    assert_non_null(walk);
    assay_text list = {0};
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (!strcmp(entry->fts_name, "out") || fnmatch("assay-*", entry->fts_name, 0) == 0)
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
            describe_file(&list, entry);
    }
    fts_close(walk);
    assert_true(list.length > 0);
    const char *kept = test_format("%s", list.data);
    assay_text_free(&list);
    return kept;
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
    const char *before = survey();
    const test_result result =
        shell(it, "copy", row->command ? row->command : subjects[it->subject]->command);
    assert_exit(result, row->status);
    assert_contains(test_format("%s%s", result.out, result.err), row->says);
    assert_string_equal(survey(), before);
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

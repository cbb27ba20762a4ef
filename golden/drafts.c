// New goldens. They wait in an unnamed file until their case is known to be sound, so that a long
// run holds one frame in memory, and one that fails or is killed leaves nothing behind.
#include "state.h"

#include <errno.h>

static assay_status fail_spool(const char *path, assay_error *error) {
    return assay_fail(error, ASSAY_ERROR_IO, "%s: cannot keep its new contents in %s: %s", path,
                      P_tmpdir, strerror(errno));
}

static assay_status spool(golden_case *test, golden_draft draft, const void *contents,
                          assay_error *error) {
    ASSAY_TRY(golden_file_claim(draft.path, draft.kind, NULL, error));
    if (!test->spool)
        test->spool = tmpfile();
    if (!test->spool || fwrite(contents, 1, draft.size, test->spool) != draft.size ||
        fflush(test->spool) != 0)
        return fail_spool(draft.path, error);
    return ASSAY_PUSH(&test->drafts, draft) ? ASSAY_OK : assay_fail_memory(error);
}

void golden_case_draft(golden_case *test, const char *path, golden_file_kind kind,
                       assay_bytes contents) {
    assay_error error = {0};
    const golden_draft draft = {path, kind, contents.count};
    if (test->outcome != GOLDEN_BROKEN)
        golden_case_check(test, spool(test, draft, contents.items, &error), &error);
    ASSAY_ARRAY_FREE(&contents);
}

static assay_status write_next(FILE *spool, const golden_draft *draft, assay_error *error) {
    void *contents = assay_reallocate(NULL, draft->size, 1);
    if (!contents)
        return assay_fail_memory(error);
    const assay_status status = fread(contents, 1, draft->size, spool) == draft->size
                                    ? assay_file_write(draft->path, contents, draft->size, error)
                                    : fail_spool(draft->path, error);
    assay_free(contents);
    return status;
}

void golden_case_write_drafts(golden_case *test) {
    if (test->drafts.count == 0)
        return;
    if (test->outcome != GOLDEN_PASSED) {
        golden_case_report(test, GOLDEN_PASSED, "its goldens are left as they were");
        return;
    }
    rewind(test->spool);
    for (size_t at = 0; at < test->drafts.count; at++) {
        const golden_draft *draft = &test->drafts.items[at];
        assay_error error = {0};
        if (!golden_case_check(test, write_next(test->spool, draft, &error), &error))
            return;
        golden_case_use(test, draft->path);
        golden_case_report(test, GOLDEN_UPDATED, "wrote %s", draft->path);
    }
    if (test->suite->desc.update == GOLDEN_UPDATE_ALL)
        golden_case_drop_unused_images(test);
}

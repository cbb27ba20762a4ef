// Finds the golden files that no case used.
#include "state.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

bool golden_is_golden_file(const char *path) {
    const char *tail = NULL;
    for (const char *at = assay_path_name(path); (at = strstr(at, GOLDEN_MARK)); at++)
        tail = at + strlen(GOLDEN_MARK);
    if (!tail)
        return false;
    const size_t digits = strspn(tail, "0123456789");
    return strcmp(tail + digits, digits ? ".png" : "json") == 0;
}

bool golden_identify(const char *path, golden_file_identity *identity) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *identity = (golden_file_identity){status.st_dev, status.st_ino};
    return true;
}

void golden_case_use(golden_case *test, const char *path) {
    golden_file_identity identity;
    if (!golden_identify(path, &identity))
        return;
    golden_suite *suite = test->suite;
    pthread_mutex_lock(&suite->lock);
    suite->lost_a_result |= !assay_map_put(&suite->used, &identity, sizeof identity, 0);
    pthread_mutex_unlock(&suite->lock);
}

/// A case that stopped early, or never ran, did not name all of its goldens.
static assay_status require_whole_run(const golden_suite *suite, assay_error *error) {
    if (suite->lost_a_result)
        return assay_fail_memory(error);
    if (suite->desc.filter || suite->desc.shard_count > 1)
        return assay_fail(
            error, ASSAY_ERROR_STATE,
            "obsolete goldens are known only after a run with no filter and no shards");
    for (size_t at = 0; at < suite->results.count; at++) {
        const json_t *result = suite->results.items[at];
        const golden_outcome outcome = golden_result_outcome(result);
        if (outcome == GOLDEN_BROKEN || outcome == GOLDEN_SKIPPED)
            return assay_fail(error, ASSAY_ERROR_STATE,
                              "obsolete goldens are not known, since %s did not run to its end",
                              golden_member(result, "name"));
    }
    return ASSAY_OK;
}

assay_status golden_suite_obsolete(golden_suite *suite, const char *folder, bool prune,
                                   golden_file_visitor *visit, void *user, assay_error *error) {
    ASSAY_TRY(require_whole_run(suite, error));
    assay_paths paths = {0};
    assay_status status = assay_folder_list(folder, "", &paths, error);
    for (size_t at = 0; at < paths.count && status == ASSAY_OK; at++) {
        const char *path = paths.items[at];
        golden_file_identity identity;
        if (!golden_is_golden_file(path) || !golden_identify(path, &identity) ||
            assay_map_find(&suite->used, &identity, sizeof identity))
            continue;
        if (prune && unlink(path) != 0)
            status =
                assay_fail(error, ASSAY_ERROR_IO, "%s: cannot delete: %s", path, strerror(errno));
        else if (visit)
            visit(user, path);
    }
    assay_paths_free(&paths);
    return status;
}

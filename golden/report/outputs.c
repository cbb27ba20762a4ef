// The files that a suite reports in: clearing away the last run's, and writing its own.
#include "report.h"

#include "artifact.h"

#include <unistd.h>

/// The clearing of a report folder.
typedef struct sweep {
    const golden_suite *suite;
    golden_artifact old;
    assay_map kept; ///< the names of this run's evidence
    bool is_real;   ///< or only a search for inputs among what would go
} sweep;

static assay_status keep_evidence(void *kept, json_t *holder, const char *key, assay_error *error) {
    return assay_map_put_string(kept, golden_member(holder, key), 0) ? ASSAY_OK
                                                                     : assay_fail_memory(error);
}

static assay_status remove_evidence(void *sweeping, json_t *holder, const char *key,
                                    assay_error *error) {
    sweep *it = sweeping;
    const char *name = golden_member(holder, key);
    char *path = assay_format("%s/%s", it->old.folder, name);
    if (!path)
        return assay_fail_memory(error);
    const golden_file_kind kind = golden_evidence_kind(name);
    assay_status status = ASSAY_OK;
    if (!assay_map_find_string(&it->kept, name) && golden_file_is_ours(path, kind))
        status = (it->is_real ? golden_file_remove
                              : golden_file_claim)(path, kind, it->suite->desc.inputs, error);
    *strrchr(path, '/') = '\0';
    if (it->is_real && strchr(name, '/'))
        rmdir(path); // only if it is empty
    assay_free(path);
    return status;
}

static assay_status sweep_once(sweep *it, bool is_real, assay_error *error) {
    const char *const *inputs = it->suite->desc.inputs;
    it->is_real = is_real;
    assay_status (*act)(const char *, golden_file_kind, const char *const *, assay_error *) =
        is_real ? golden_file_remove : golden_file_claim;
    ASSAY_TRY(act(it->suite->results_file, GOLDEN_FILE_RESULTS, inputs, error));
    ASSAY_TRY(act(it->suite->page_file, GOLDEN_FILE_PAGE, inputs, error));
    for (size_t at = 0; at < json_array_size(it->old.cases); at++)
        ASSAY_TRY(
            golden_visit_evidence(json_array_get(it->old.cases, at), remove_evidence, it, error));
    return ASSAY_OK;
}

/// Removes the report that is in the suite's folder, but for files that this run wrote again.
static assay_status clear_report(const golden_suite *suite, assay_error *error) {
    sweep it = {suite, {suite->desc.report_dir}};
    assay_status status = golden_artifact_open(&it.old, NULL);
    if (status != ASSAY_OK)
        it.old.cases = NULL;
    status = status == ASSAY_ERROR_MEMORY ? assay_fail_memory(error) : ASSAY_OK;
    for (size_t at = 0; at < suite->results.count && status == ASSAY_OK; at++)
        status = golden_visit_evidence(suite->results.items[at], keep_evidence, &it.kept, error);
    if (status == ASSAY_OK)
        status = sweep_once(&it, false, error);
    if (status == ASSAY_OK)
        status = sweep_once(&it, true, error);
    golden_artifact_close(&it.old);
    assay_map_free(&it.kept);
    return status;
}

static bool name_one_file(const char *a, const char *b) {
    return a && b && !assay_is_stream(a) && (strcmp(a, b) == 0 || golden_is_same_file(a, b));
}

static assay_status require_distinct(const golden_suite *suite, assay_error *error) {
    const golden_suite_desc *desc = &suite->desc;
    // `--results` may name the results of the folder, which are the same.
    const char *json = name_one_file(desc->json_file, suite->results_file) ? NULL : desc->json_file;
    const char *const files[] = {desc->junit_file, desc->summary_file, json, suite->results_file,
                                 suite->page_file};
    for (size_t one = 0; one < ASSAY_COUNT(files); one++)
        for (size_t other = one + 1; other < ASSAY_COUNT(files); other++)
            if (name_one_file(files[one], files[other]))
                return assay_fail(error, ASSAY_ERROR_CONFLICT, "%s is named for two reports",
                                  files[one]);
    return ASSAY_OK;
}

assay_status golden_outputs_open(golden_suite *suite, assay_error *error) {
    const golden_suite_desc *desc = &suite->desc;
    ASSAY_TRY(require_distinct(suite, error));
    // One that is refused must not leave the last run's pass in the others.
    assay_status status = ASSAY_OK, next;
    if (desc->report_dir && !desc->report_only_failures)
        status = clear_report(suite, error);
    if (desc->junit_file &&
        (next = golden_file_remove(desc->junit_file, GOLDEN_FILE_JUNIT, desc->inputs, error)))
        status = next;
    if (desc->json_file &&
        (next = golden_file_remove(desc->json_file, GOLDEN_FILE_RESULTS, desc->inputs, error)))
        status = next;
    if (desc->summary_file &&
        (next = golden_file_remove(desc->summary_file, GOLDEN_FILE_SUMMARY, desc->inputs, error)))
        status = next;
    return status;
}

/// Whether the report in the folder has a failure of a case that this run judged again.
static bool supersedes_report(const golden_suite *suite) {
    golden_artifact old = {suite->desc.report_dir};
    assay_map failed = {0};
    const size_t count = golden_artifact_open(&old, NULL) ? 0 : json_array_size(old.cases);
    for (size_t at = 0; at < count; at++) {
        const json_t *result = json_array_get(old.cases, at);
        if (golden_result_outcome(result) >= GOLDEN_FAILED)
            assay_map_put_string(&failed, golden_result_subject(result), 0);
    }
    bool supersedes = false;
    for (size_t at = 0; at < suite->results.count; at++) {
        const json_t *result = suite->results.items[at];
        supersedes |= assay_map_find_string(&failed, golden_result_subject(result)) ||
                      assay_map_find_string(&failed, golden_member(result, "name"));
    }
    assay_map_free(&failed);
    golden_artifact_close(&old);
    return supersedes;
}

static assay_status write_folder(golden_suite *suite, json_t *results, bool has_failure,
                                 assay_error *error) {
    const golden_suite_desc *desc = &suite->desc;
    if (desc->report_only_failures && !has_failure) {
        if (!supersedes_report(suite))
            return ASSAY_OK;
        ASSAY_TRY(clear_report(suite, error));
        rmdir(desc->report_dir); // only if it is empty
        return ASSAY_OK;
    }
    if (desc->report_only_failures)
        ASSAY_TRY(clear_report(suite, error));
    ASSAY_TRY(golden_file_claim(suite->page_file, GOLDEN_FILE_PAGE, NULL, error));
    ASSAY_TRY(golden_file_claim(suite->results_file, GOLDEN_FILE_RESULTS, NULL, error));
    ASSAY_TRY(golden_write_html(suite->page_file, desc->report_dir, results, error));
    return assay_json_save(suite->results_file, results, error);
}

assay_status golden_outputs_write(golden_suite *suite, json_t *results, bool has_failure,
                                  assay_error *error) {
    const golden_suite_desc *desc = &suite->desc;
    // Claimed again, since the program under test, or another option, may have made them meanwhile.
    if (desc->junit_file) {
        ASSAY_TRY(golden_file_claim(desc->junit_file, GOLDEN_FILE_JUNIT, NULL, error));
        ASSAY_TRY(golden_write_junit(desc->junit_file, results, error));
    }
    if (desc->json_file) {
        ASSAY_TRY(golden_file_claim(desc->json_file, GOLDEN_FILE_RESULTS, NULL, error));
        ASSAY_TRY(assay_json_save(desc->json_file, results, error));
    }
    if (desc->report_dir)
        ASSAY_TRY(write_folder(suite, results, has_failure, error));
    if (!desc->summary_file)
        return ASSAY_OK;
    ASSAY_TRY(golden_file_claim(desc->summary_file, GOLDEN_FILE_SUMMARY, NULL, error));
    return golden_write_summary(desc->summary_file, desc->report_dir, results, error);
}

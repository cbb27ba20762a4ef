// The one-line assertion: a suite of one case, whose golden is named directly. All the assertions
// that run in one folder, in any process, share one report.
#include "golden/assert.h"

#include "artifact.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define REPORT_DIR "assay-report"

// An assertion is given a bare image. If the test has the engine or the driver, they know more.
__attribute__((weak)) ASSAY_API const char *assay_picture_draw_record(const assay_image *image);
__attribute__((weak)) ASSAY_API const char *fakegl_current_draw_record(void);

static const char *find_draw_record(void *image) {
    const char *record = assay_picture_draw_record ? assay_picture_draw_record(image) : NULL;
    return record || !fakegl_current_draw_record ? record : fakegl_current_draw_record();
}

/// A golden that is not below this folder gets a path that holds in one above it, for `accept`.
static const char *locate(golden_case *test, const char *path) {
    char folder[PATH_MAX];
    char *beside = assay_path_beside(path, ".");
    if (!golden_stays_inside(path) && beside && realpath(beside, folder))
        path = GOLDEN_CASE_STRING(test, "%s/%s", folder, assay_path_name(path));
    assay_free(beside);
    return path;
}

static golden_verdict judge(golden_suite *suite, const char *path, const assay_image *image,
                            const golden_tolerance *tolerance) {
    golden_case *test = golden_case_begin(suite, &(golden_case_desc){.name = path});
    if (test) {
        golden_case_record_draws(test, find_draw_record, (void *)image);
        if (json_object_set_new(test->result, "asserted", json_true()) != 0)
            golden_case_check(test, ASSAY_ERROR_MEMORY, NULL);
        golden_case_hold_image(test, locate(test, path), path, golden_image_of(image), tolerance);
    }
    return golden_case_end(test);
}

/// Puts the suite's one case into the report, or if it has passed takes it out. Says whether the
/// report was written.
static bool update_report(golden_suite *suite, bool has_failed) {
    golden_artifact old = {REPORT_DIR};
    const size_t count = golden_artifact_open(&old, NULL) ? 0 : json_array_size(old.cases);
    const char *name = golden_member(suite->results.items[0], "name");
    bool has_changed = has_failed;
    for (size_t at = 0; at < count; at++) {
        json_t *result = json_array_get(old.cases, at);
        if (strcmp(golden_member(result, "name"), name) == 0)
            has_changed |= golden_result_outcome(result) >= GOLDEN_FAILED;
        else
            golden_suite_add(suite, json_incref(result));
    }
    golden_artifact_close(&old);
    golden_totals totals;
    return has_changed && golden_suite_finish(suite, &totals, NULL) == ASSAY_OK &&
           totals.has_report;
}

static assay_status check(const char *path, const assay_image *image,
                          const golden_tolerance *tolerance, assay_error *error) {
    const char *update = getenv("ASSAY_UPDATE");
    golden_suite *suite;
    ASSAY_TRY(golden_suite_create(
        &(golden_suite_desc){
            .name = "assert_golden",
            .update =
                update && strcmp(update, "1") == 0 ? GOLDEN_UPDATE_CHANGED : GOLDEN_UPDATE_NONE,
            .report_dir = REPORT_DIR,
            .report_only_failures = true,
            .update_hint = "ASSAY_UPDATE=1",
        },
        &suite, error));
    const golden_verdict verdict = judge(suite, path, image, tolerance);
    const bool has_failed = verdict.outcome >= GOLDEN_FAILED;
    const bool has_report = suite->results.count > 0 && update_report(suite, has_failed);
    assay_status status = ASSAY_OK;
    if (has_failed)
        status = assay_fail(
            error, verdict.outcome == GOLDEN_FAILED ? ASSAY_ERROR_CONFLICT : ASSAY_ERROR_IO, "%s%s",
            verdict.details, has_report ? "report: " REPORT_DIR "/index.html" : "");
    golden_suite_destroy(suite);
    return status;
}

assay_status golden_check_image(const char *path, const assay_image *image,
                                const golden_tolerance *tolerance, assay_error *error) {
    const int folder = open(".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0)
        flock(folder, LOCK_EX);
    const assay_status status = check(path, image, tolerance, error);
    if (folder >= 0)
        close(folder);
    return status;
}

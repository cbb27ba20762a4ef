// The one-line assertion: a suite of one case, whose golden is named directly.
#include "golden/assert.h"

#include "state.h"

#include <stdlib.h>

assay_status golden_check_image(const char *path, const assay_image *image,
                                const golden_tolerance *tolerance, assay_error *error) {
    const char *update = getenv("ASSAY_UPDATE");
    golden_suite *suite;
    ASSAY_TRY(golden_suite_create(
        &(golden_suite_desc){
            .update =
                update && strcmp(update, "1") == 0 ? GOLDEN_UPDATE_CHANGED : GOLDEN_UPDATE_NONE,
            .report_dir = "assay-report",
            .report_only_failures = true,
            .update_hint = "ASSAY_UPDATE=1",
        },
        &suite, error));
    golden_case *test = golden_case_begin(suite, &(golden_case_desc){.name = path});
    if (test)
        golden_case_hold_image(test, path, path, golden_image_of(image), tolerance);
    const golden_verdict verdict = golden_case_end(test);
    assay_status status = ASSAY_OK;
    if (verdict.outcome >= GOLDEN_FAILED)
        status = assay_fail(
            error, verdict.outcome == GOLDEN_FAILED ? ASSAY_ERROR_CONFLICT : ASSAY_ERROR_IO, "%s",
            verdict.details);
    golden_suite_destroy(suite);
    return status;
}

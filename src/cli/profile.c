// The profile, as a fact of the goldens.
#include "profile.h"

static const char fact_name[] = "profile";

assay_status cli_stored_profile(const char *stem, const char **name, assay_error *error) {
    *name = NULL;
    golden_fact fact;
    (void)golden_stored_fact(stem, fact_name, &fact, NULL);
    const char *stored = fact.format == 1 ? FAKEGL_FIRST_PROFILE : fact.value;
    assay_error cause;
    if (!*stored || fakegl_profile_resolve(stored, false, name, &cause) == ASSAY_OK)
        return ASSAY_OK;
    return assay_fail(error, cause.status, "%s.expected.json: %s. Choose one with --profile", stem,
                      cause.message);
}

void cli_store_profile(golden_case *test, const char *name) {
    golden_case_fact(test, fact_name, name);
}

// What a case's goldens were drawn with: the pixel contract, and facts such as the versions of
// libraries. They never decide a verdict, but may explain one.
#include "state.h"

void golden_case_fact(golden_case *test, const char *name, const char *value) {
    if (test && json_object_set_new(test->facts, name, assay_json_text(value)) != 0)
        golden_case_check(test, ASSAY_ERROR_MEMORY, NULL);
}

static json_int_t stored_contract(const golden_case *test) {
    return golden_number(test->stored, "pixel_contract");
}

bool golden_origin_has_changed(const golden_case *test) {
    const json_t *facts = json_object_get(test->stored, "facts");
    return stored_contract(test) != test->pixel_contract ||
           (facts ? !json_equal(facts, test->facts) : json_object_size(test->facts) > 0);
}

void golden_origin_explain(golden_case *test) {
    if (stored_contract(test) != test->pixel_contract)
        golden_case_report(test, GOLDEN_PASSED,
                           "the golden is of the %s pixel contract %lld, and this run of %u; "
                           "CHANGELOG.md says which pictures changed",
                           stored_contract(test) < test->pixel_contract ? "older" : "newer",
                           stored_contract(test), test->pixel_contract);
    json_t *facts = json_object_get(test->stored, "facts");
    for (void *at = json_object_iter(facts); at; at = json_object_iter_next(facts, at)) {
        const char *name = json_object_iter_key(at), *was = golden_member(facts, name);
        const char *is = json_string_value(json_object_get(test->facts, name));
        if (!is || strcmp(was, is) != 0)
            golden_case_report(test, GOLDEN_PASSED, "%s was %s for the golden, and is %s now", name,
                               was, is ? is : "not used");
    }
}

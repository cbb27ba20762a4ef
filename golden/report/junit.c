// Results as JUnit XML. It has no times, so the same run gives the same file.
#include "report.h"

static json_int_t total(const json_t *results, golden_outcome outcome) {
    const json_t *totals = json_object_get(results, "totals");
    return json_integer_value(json_object_get(totals, golden_outcome_name(outcome)));
}

static void add_attribute(assay_text *xml, const char *name, const char *value, size_t length) {
    char *cut = assay_copy_bytes(value, length);
    xml->failed |= !cut;
    assay_text_format(xml, " %s=\"", name);
    assay_text_add_markup(xml, cut ? cut : "");
    assay_text_add(xml, "\"");
    assay_free(cut);
}

static void add_case(assay_text *xml, const char *suite_name, const json_t *result) {
    static const char *const elements[GOLDEN_OUTCOME_COUNT] = {
        [GOLDEN_PASSED] = "system-out", [GOLDEN_UPDATED] = "system-out",
        [GOLDEN_SKIPPED] = "skipped",   [GOLDEN_FAILED] = "failure",
        [GOLDEN_BROKEN] = "error",
    };
    const golden_outcome outcome = golden_result_outcome(result);
    const char *name = golden_member(result, "name"), *details = golden_member(result, "details");
    assay_text_add(xml, "    <testcase");
    add_attribute(xml, "classname", suite_name, strlen(suite_name));
    add_attribute(xml, "name", name, strlen(name));
    if (outcome == GOLDEN_PASSED && !*details) {
        assay_text_add(xml, "/>\n");
        return;
    }
    assay_text_format(xml, ">\n      <%s", elements[outcome]);
    const json_t *cause = json_array_get(json_object_get(result, "causes"), 0);
    const char *message = cause ? golden_member(cause, "change") : details;
    if (outcome >= GOLDEN_SKIPPED)
        add_attribute(xml, "message", message, strcspn(message, "\n"));
    assay_text_add(xml, ">");
    assay_text_add_markup(xml, details);
    assay_text_format(xml, "</%s>\n    </testcase>\n", elements[outcome]);
}

static void add_shared_causes(assay_text *xml, const json_t *groups) {
    if (!groups)
        return;
    assay_text_add(xml, "    <system-out>");
    for (size_t at = 0; at < json_array_size(groups); at++) {
        assay_text_add_markup(xml, golden_member(json_array_get(groups, at), "summary"));
        assay_text_add(xml, "\n");
    }
    assay_text_add(xml, "</system-out>\n");
}

assay_status golden_write_junit(const char *path, const json_t *results, assay_error *error) {
    const char *name = golden_member(results, "name");
    const json_t *cases = json_object_get(results, "cases");
    assay_text xml = {0};
    assay_text_add(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" GOLDEN_MARKUP_MARK
                         "<testsuites>\n  <testsuite");
    add_attribute(&xml, "name", name, strlen(name));
    assay_text_format(&xml, " tests=\"%zu\" failures=\"%lld\" errors=\"%lld\" skipped=\"%lld\">\n",
                      json_array_size(cases), total(results, GOLDEN_FAILED),
                      total(results, GOLDEN_BROKEN), total(results, GOLDEN_SKIPPED));
    for (size_t at = 0; at < json_array_size(cases); at++)
        add_case(&xml, name, json_array_get(cases, at));
    add_shared_causes(&xml, json_object_get(results, "causes"));
    assay_text_add(&xml, "  </testsuite>\n</testsuites>\n");
    return golden_write_text(path, &xml, error);
}

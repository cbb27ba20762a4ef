// The findings of a process under `assay run`, and which of them `--allow` excuses.
#include "run.h"

#include "fakegl/record.h"

#include <inttypes.h>

static int finding_named(const char *name, size_t length) {
    for (int kind = 0; fakegl_finding_name(kind); kind++)
        if (strncmp(name, fakegl_finding_name(kind), length) == 0 &&
            fakegl_finding_name(kind)[length] == '\0')
            return kind;
    return -1;
}

static assay_status refuse_finding(const char *name, size_t length, assay_error *error) {
    assay_text known = {0};
    for (int kind = 0; fakegl_finding_name(kind); kind++)
        assay_text_format(&known, "%s%s", kind ? ", " : "", fakegl_finding_name(kind));
    assay_fail(error, ASSAY_ERROR_ARGUMENT, "--allow: \"%.*s\" is not a finding; they are %s",
               (int)length, name, assay_text_string(&known));
    assay_text_free(&known);
    return ASSAY_ERROR_ARGUMENT;
}

assay_status cli_run_read_allowed(cli_words lists, uint32_t *allowed, assay_error *error) {
    for (size_t i = 0; i < lists.count; i++) {
        for (const char *name = lists.items[i]; *(name += strspn(name, ", "));) {
            const size_t length = strcspn(name, ", ");
            const int kind = finding_named(name, length);
            if (kind < 0)
                return refuse_finding(name, length, error);
            *allowed |= 1u << kind;
            name += length;
        }
    }
    return ASSAY_OK;
}

static const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void judge_finding(golden_case *test, uint32_t allowed, const json_t *finding) {
    const char *name = text_in(finding, "name"), *location = text_in(finding, "location");
    const int kind = finding_named(name, strlen(name));
    const bool is_error = json_is_true(json_object_get(finding, "error"));
    const bool is_allowed = kind >= 0 && allowed >> kind & 1;
    char repeats[sizeof ", 18446744073709551615 times"] = "";
    if (cli_number_in(finding, "count") > 1)
        snprintf(repeats, sizeof repeats, ", %" PRIu64 " times", cli_number_in(finding, "count"));
    golden_case_report(test, is_error && !is_allowed ? GOLDEN_FAILED : GOLDEN_PASSED,
                       "%s: %s: %s\n    %s, call %" PRIu64 ", frame %" PRIu64 "%s%s%s",
                       !is_error    ? "note"
                       : is_allowed ? "allowed"
                                    : "error",
                       name, text_in(finding, "message"), text_in(finding, "function"),
                       cli_number_in(finding, "call"), cli_number_in(finding, "frame"),
                       *location ? ", from " : "", location, repeats);
}

/// A program that is refused one API may go on to another, so a refusal alone fails nothing.
void cli_run_judge_findings(golden_case *test, uint32_t allowed, const json_t *report) {
    const json_t *refused = json_object_get(report, "refused");
    for (size_t i = 0; i < json_array_size(refused); i++)
        golden_case_report(test, GOLDEN_PASSED,
                           "refused: %s; Assay offers OpenGL ES 2.0 and 3.0 on EGL, not desktop "
                           "GL, GLX or a later ES",
                           json_string_value(json_array_get(refused, i)));
    const json_t *findings = json_object_get(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        judge_finding(test, allowed, json_array_get(findings, i));
}

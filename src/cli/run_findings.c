// The findings of a process under `assay run`, and which of them `--allow` excuses.
#include "run.h"

#include "base/file.h"
#include "fakegl/record.h"

#include <ctype.h>
#include <inttypes.h>

enum {
    /// Of a compiler's log; findings.json has the rest.
    MOST_LINES = 12
};

static assay_status check_finding_name(const char *name, assay_error *error) {
    assay_text known = {0};
    bool is_known = false;
    for (int kind = 0; fakegl_finding_name(kind); kind++) {
        assay_text_format(&known, "%s%s", kind ? ", " : "", fakegl_finding_name(kind));
        is_known |= strcmp(name, fakegl_finding_name(kind)) == 0;
    }
    const assay_status status = is_known
                                    ? ASSAY_OK
                                    : assay_fail(error, ASSAY_ERROR_ARGUMENT,
                                                 "--allow: \"%s\" is not a finding; they are %s",
                                                 name, assay_text_string(&known));
    assay_text_free(&known);
    return status;
}

/// Ends `text` at its first `mark`, and returns what followed that, or NULL.
static const char *split_off(char *text, char mark) {
    char *at = strchr(text, mark);
    if (at)
        *at++ = '\0';
    return at;
}

static assay_status read_allowance(cli_run *run, const char *text, int length, assay_error *error) {
    char *finding = assay_arena_format(&run->strings, "%.*s", length, text);
    if (!finding)
        return assay_fail_memory(error);
    const char *library = split_off(finding, '@'), *function = split_off(finding, ':');
    ASSAY_TRY(check_finding_name(finding, error));
    if ((function && !*function) || (library && !*assay_path_name(library)))
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "--allow: \"%.*s\" is not of the form FINDING[:FUNCTION][@LIBRARY]",
                          length, text);
    const cli_allowance read = {finding, function, library ? assay_path_name(library) : NULL};
    return ASSAY_PUSH(&run->allowed, read) ? ASSAY_OK : assay_fail_memory(error);
}

assay_status cli_run_read_allowed(cli_run *run, assay_error *error) {
    const cli_words lists = run->settings->allow;
    for (size_t i = 0; i < lists.count; i++) {
        for (const char *item = lists.items[i]; *(item += strspn(item, ", "));) {
            size_t length = strcspn(item, ", @");
            if (item[length] == '@') // A file's name may have spaces.
                length = strcspn(item, ",");
            ASSAY_TRY(read_allowance(run, item, (int)length, error));
            item += length;
        }
    }
    return ASSAY_OK;
}

static const char *text_in(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/// What follows `start` in `text`, or NULL if it does not start so.
static const char *after(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

/// The GL function, by its core name or an extension's; or the function that called it.
static bool is_in_function(const json_t *finding, const char *name) {
    const char *called = text_in(finding, "function");
    const char *suffix = after(name, called), *place = after(text_in(finding, "location"), name);
    const bool is_alias = suffix && *suffix && fakegl_get_proc_address(name) &&
                          fakegl_get_proc_address(name) == fakegl_get_proc_address(called);
    return strcmp(name, called) == 0 || is_alias || (place && after(place, " ("));
}

/// A name stands for a file with any version: "libSDL2" for libSDL2-2.0.so.0.2600.5.
static bool is_file_named(const char *file, const char *name) {
    const char *rest = file ? after(file, name) : NULL;
    return rest && (!*rest || *rest == '.' || (*rest == '-' && isdigit((unsigned char)rest[1])));
}

static bool excuses(const cli_allowance *allowance, const json_t *finding) {
    const char *file = text_in(finding, "library");
    if (strcmp(allowance->finding, text_in(finding, "name")) != 0)
        return false;
    if (json_is_true(json_object_get(finding, "from_many_places")))
        return !allowance->function && !allowance->library;
    return (!allowance->function || is_in_function(finding, allowance->function)) &&
           (!allowance->library || is_file_named(file, allowance->library) ||
            is_file_named(after(file, "lib"), allowance->library));
}

/// The message has had its first line.
static void show_rest_of_log(golden_case *test, const char *log) {
    const char *line = strchr(log, '\n');
    for (int shown = 1; line && *++line && shown < MOST_LINES; shown++, line = strchr(line, '\n'))
        golden_case_report(test, GOLDEN_PASSED, "    %.*s", (int)strcspn(line, "\n"), line);
    if (line && *line)
        golden_case_report(test, GOLDEN_PASSED, "    findings.json has the rest of the log");
}

static void judge_finding(golden_case *test, const cli_allowances *allowed, const json_t *finding) {
    const char *location = text_in(finding, "location"), *library = text_in(finding, "library");
    const bool is_error = json_is_true(json_object_get(finding, "error"));
    bool is_allowed = false;
    for (size_t i = 0; i < allowed->count; i++)
        is_allowed |= excuses(&allowed->items[i], finding);
    const golden_outcome outcome = is_error && !is_allowed ? GOLDEN_FAILED : GOLDEN_PASSED;
    golden_case_report(test, outcome, "%s: %s: %s",
                       !is_error    ? "note"
                       : is_allowed ? "allowed"
                                    : "error",
                       text_in(finding, "name"), text_in(finding, "message"));
    show_rest_of_log(test, text_in(finding, "log"));

    assay_text place = {0};
    if (*location)
        assay_text_format(&place, ", from %s", location);
    if (after(library, "lib") && !strstr(location, library))
        assay_text_format(&place, " in %s", library);
    if (cli_number_in(finding, "count") > 1)
        assay_text_format(&place, ", %" PRIu64 " times", cli_number_in(finding, "count"));
    if (json_is_true(json_object_get(finding, "from_many_places")))
        assay_text_add(&place, ", with others from elsewhere");
    golden_case_report(test, outcome, "    %s, call %" PRIu64 ", frame %" PRIu64 "%s",
                       text_in(finding, "function"), cli_number_in(finding, "call"),
                       cli_number_in(finding, "frame"), assay_text_string(&place));
    assay_text_free(&place);
}

/// A program that is refused one API may go on to another, so a refusal alone fails nothing. A
/// loader asks for GLX's functions by the dozen, and the first says it all.
static void name_refusals(golden_case *test, const json_t *refused) {
    bool has_named_glx = false;
    for (size_t i = 0; i < json_array_size(refused); i++) {
        const char *what = json_string_value(json_array_get(refused, i));
        const bool is_glx = what && after(what, "glX");
        if (what && !(is_glx && has_named_glx))
            golden_case_report(test, GOLDEN_PASSED, "refused: %s", what);
        has_named_glx |= is_glx;
    }
    if (json_array_size(refused) > 0)
        golden_case_report(test, GOLDEN_PASSED,
                           "    Assay offers OpenGL ES 2.0 and 3.0 on EGL, not desktop GL, GLX or "
                           "another ES");
}

void cli_run_judge_findings(golden_case *test, const cli_allowances *allowed,
                            const json_t *report) {
    name_refusals(test, json_object_get(report, "refused"));
    const json_t *findings = json_object_get(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        judge_finding(test, allowed, json_array_get(findings, i));
}

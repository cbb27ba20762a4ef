// Shaders that do not compile and programs that do not link. Toolkits try shaders out, so a failure
// is an error only if the program overlooks it, or goes on to use what failed.
#include "record/state.h"

/// A message has room for the start of the log, and the finding keeps the whole.
static fakegl_finding_record *add(fakegl_context *context, const fakegl_object_record *object,
                                  const char *what, const char *log) {
    fakegl_recorder *recorder = fakegl_recorder_of(context);
    const fakegl_report report = {FAKEGL_FINDING_SHADER_ERROR, recorder->site, object->type,
                                  object->name, object->label};
    fakegl_finding_record *finding = fakegl_findings_add(recorder, context, &report, "%s: %.*s",
                                                         what, (int)strcspn(log, "\n"), log);
    if (finding->finding.count == 1)
        finding->log = assay_copy_string(log);
    return finding;
}

void fakegl_record_compile(fakegl_context *context, const fakegl_object_record *shader,
                           bool is_valid, const char *log) {
    if (!is_valid)
        add(context, shader, "did not compile", log);
}

void fakegl_record_link(fakegl_context *context, fakegl_object_record *program, bool is_valid,
                        const char *log) {
    program->failed_link = 0;
    if (is_valid)
        return;
    fakegl_finding_record *finding = add(context, program, "did not link", log);
    program->failed_link = finding->identity;
    program->is_failure_known = false;
    finding->overlooked++;
}

static bool asks_for_outcome(const fakegl_entry *entry) {
    return entry->id == FAKEGL_CALL_GET_PROGRAM_INFO_LOG ||
           (entry->id == FAKEGL_CALL_GET_PROGRAMIV &&
            entry->arguments[1].integer == GL_LINK_STATUS);
}

void fakegl_follow_failed_link(const fakegl_entry *entry, fakegl_object_record *program) {
    fakegl_findings *findings = &program->recorder->findings;
    fakegl_finding_record *finding = fakegl_findings_find(findings, program->failed_link);
    if (!finding)
        return;
    if (entry->id == FAKEGL_CALL_USE_PROGRAM) {
        findings->revision += !finding->was_ignored;
        finding->was_ignored = true;
    } else if (asks_for_outcome(entry) && !program->is_failure_known && finding->overlooked > 0) {
        program->is_failure_known = true;
        finding->overlooked--;
        findings->revision += finding->finding.count == 1;
    }
}

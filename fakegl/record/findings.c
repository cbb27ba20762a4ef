// Findings and GL errors: raising them, telling notes from errors, and reading them.
#include "record/state.h"

#include <ctype.h>
#include <stdio.h>
#include <xxhash.h>

const char *fakegl_finding_name(fakegl_finding_kind kind) {
    static const char *const names[FAKEGL_FINDING_KINDS] = {
        [FAKEGL_FINDING_LEAK] = "leak",
        [FAKEGL_FINDING_USE_AFTER_DELETE] = "use-after-delete",
        [FAKEGL_FINDING_DOUBLE_DELETE] = "double-delete",
        [FAKEGL_FINDING_STALE_AFTER_LOSS] = "stale-after-loss",
        [FAKEGL_FINDING_GL_ERROR] = "gl-error",
        [FAKEGL_FINDING_FEEDBACK_LOOP] = "feedback-loop",
        [FAKEGL_FINDING_OUT_OF_RANGE_FETCH] = "out-of-range-fetch",
        [FAKEGL_FINDING_UNINITIALIZED_READ] = "uninitialized-read",
        [FAKEGL_FINDING_INCOMPLETE_TEXTURE] = "incomplete-texture",
        [FAKEGL_FINDING_WRITE_IN_FLIGHT] = "write-in-flight",
        [FAKEGL_FINDING_RUNAWAY_SHADER] = "runaway-shader",
        [FAKEGL_FINDING_SHADER_ERROR] = "shader-error",
        [FAKEGL_FINDING_NONPORTABLE_SHADER] = "nonportable-shader",
    };
    return (unsigned)kind < FAKEGL_FINDING_KINDS ? names[kind] : NULL;
}

size_t fakegl_name_object(char text[FAKEGL_TEXT_SIZE], fakegl_object_type type, GLuint name,
                          const char *label) {
    const char *noun = fakegl_object_type_name(type);
    return (size_t)(label && *label
                        ? snprintf(text, FAKEGL_TEXT_SIZE, "%s %u \"%.200s\"", noun, name, label)
                        : snprintf(text, FAKEGL_TEXT_SIZE, "%s %u", noun, name));
}

/// Writes what the message is about, and returns its length.
static size_t write_subject(char message[FAKEGL_TEXT_SIZE], const fakegl_report *report) {
    if (report->error)
        return (size_t)snprintf(message, FAKEGL_TEXT_SIZE, "%s: ", fakegl_enum_name(report->error));
    if (report->type == FAKEGL_OBJECT_NONE)
        return 0;
    const size_t length = fakegl_name_object(message, report->type, report->name, report->label);
    message[length] = ' ';
    return length + 1;
}

/// Repeats come from the same place and say the same, numbers aside.
static uint64_t identify(const fakegl_report *report, const char *message) {
    char words[FAKEGL_TEXT_SIZE];
    size_t length = 0;
    for (; *message; message++)
        if (!isdigit((unsigned char)*message))
            words[length++] = *message;
    const uint64_t place[] = {report->kind, report->site.function, (uintptr_t)report->site.caller};
    return XXH3_64bits_withSeed(words, length, XXH3_64bits(place, sizeof place));
}

fakegl_finding_record *fakegl_findings_find(fakegl_findings *findings, uint64_t identity) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].identity == identity)
            return &findings->items[i];
    return NULL;
}

/// Growth stands alone, or withdrawing it would take others along.
static fakegl_finding_record *find_earlier(fakegl_findings *findings,
                                           const fakegl_finding_record *fresh) {
    fakegl_finding_record *record = fakegl_findings_find(findings, fresh->identity);
    if (record || findings->count < FAKEGL_MAX_FINDINGS || fresh->is_growth)
        return record;
    for (size_t i = findings->count; i-- > 0;) {
        record = &findings->items[i];
        if (record->finding.kind == fresh->finding.kind && record->is_note == fresh->is_note) {
            record->is_from_many_places = true;
            return record;
        }
    }
    return NULL;
}

/// Programs find out what a driver can do by breaking rules and reading the errors. But no probe
/// needs a draw, and many programs read every error only to throw it away.
static bool is_note(const fakegl_report *report) {
    switch (report->kind) {
    case FAKEGL_FINDING_GL_ERROR: return !fakegl_call_paints(report->site.function);
    case FAKEGL_FINDING_LEAK: return !report->is_growth;
    case FAKEGL_FINDING_DOUBLE_DELETE:
    case FAKEGL_FINDING_SHADER_ERROR:
    case FAKEGL_FINDING_NONPORTABLE_SHADER: return true;
    default: return false;
    }
}

static fakegl_finding_record *add_finding(fakegl_recorder *recorder, fakegl_context *context,
                                          const fakegl_report *report, const char *format,
                                          va_list arguments) {
    const fakegl_finding_kind kind = report->kind;
    fakegl_finding_record fresh = {
        .finding = {.kind = kind,
                    .call = report->site.call,
                    .frame = report->site.frame,
                    .function = fakegl_functions[report->site.function].name,
                    .object_type = report->type,
                    .object_name = report->name,
                    .gl_error = report->error},
        .caller = report->site.caller,
        .is_growth = report->is_growth,
        .is_note = is_note(report),
    };
    char *message = fresh.finding.message;
    const size_t subject = write_subject(message, report);
    vsnprintf(message + subject, FAKEGL_TEXT_SIZE - subject, format, arguments);
    fresh.identity = identify(report, message);
    if (context)
        fakegl_record_of(context)->class->report(context, report, message);
    if (report->error)
        FAKEGL_TELL(recorder, rule_broken, message + subject);

    fakegl_findings *findings = &recorder->findings;
    fakegl_finding_record *record = find_earlier(findings, &fresh);
    if (!record) {
        record = &findings->items[findings->count++];
        *record = fresh;
        if (report->unoffered_function &&
            (record->unoffered_function = assay_copy_string(report->unoffered_function)))
            record->finding.function = record->unoffered_function;
        findings->revision++;
    }
    record->finding.count++;
    return record;
}

fakegl_finding_record *fakegl_findings_add(fakegl_recorder *recorder, fakegl_context *context,
                                           const fakegl_report *report, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fakegl_finding_record *record = add_finding(recorder, context, report, format, arguments);
    va_end(arguments);
    return record;
}

void fakegl_record_finding(fakegl_context *context, fakegl_finding_kind kind,
                           const fakegl_site *site, const fakegl_object_record *object,
                           const char *format, ...) {
    fakegl_recorder *recorder = fakegl_recorder_of(context);
    fakegl_report report = {.kind = kind, .site = site ? *site : recorder->site};
    if (object) {
        report.type = object->type;
        report.name = object->name;
        report.label = object->label;
    }
    va_list arguments;
    va_start(arguments, format);
    add_finding(recorder, context, &report, format, arguments);
    va_end(arguments);
}

void fakegl_findings_withdraw_growth(fakegl_recorder *recorder, fakegl_object_type type) {
    fakegl_findings *findings = &recorder->findings;
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++)
        if (!findings->items[i].is_growth || findings->items[i].finding.object_type != type)
            findings->items[kept++] = findings->items[i];
    findings->revision += kept != findings->count;
    findings->count = kept;
}

void fakegl_raise_fault(fakegl_context *context, GLenum error) {
    fakegl_context_record *record = fakegl_record_of(context);
    fakegl_entry *entry = record->recorder->entry;
    if (record->error == GL_NO_ERROR)
        record->error = error;
    if (entry && entry->context == context && entry->error == GL_NO_ERROR)
        entry->error = error;
}

void fakegl_record_error(fakegl_context *context, GLenum error, const char *format, ...) {
    fakegl_recorder *recorder = fakegl_recorder_of(context);
    fakegl_raise_fault(context, error);
    if (recorder->entry && recorder->entry->has_dead_name)
        return;
    const fakegl_report report = {FAKEGL_FINDING_GL_ERROR, recorder->site, .error = error};
    va_list arguments;
    va_start(arguments, format);
    fakegl_finding_record *record = add_finding(recorder, context, &report, format, arguments);
    va_end(arguments);
    record->awaiting_context = fakegl_record_of(context)->id;
}

void fakegl_record_unoffered_call(fakegl_context *context, const char *name) {
    fakegl_recorder *recorder = fakegl_recorder_of(context);
    fakegl_raise_fault(context, GL_INVALID_OPERATION);
    const fakegl_report report = {FAKEGL_FINDING_GL_ERROR, recorder->site,
                                  .error = GL_INVALID_OPERATION, .unoffered_function = name};
    fakegl_findings_add(recorder, context, &report, "%s is not in OpenGL ES 3.0", name)
        ->awaiting_context = fakegl_record_of(context)->id;
}

/// An error that the program reads may be a note. One that an earlier, other error hid is not.
GLenum fakegl_take_error(fakegl_context *context) {
    fakegl_context_record *record = fakegl_record_of(context);
    const GLenum error = record->error;
    if (error == GL_NO_ERROR)
        return error;
    record->error = GL_NO_ERROR;
    fakegl_findings *findings = &record->recorder->findings;
    for (size_t i = 0; i < findings->count; i++) {
        fakegl_finding_record *item = &findings->items[i];
        if (item->awaiting_context == record->id) {
            item->awaiting_context = 0;
            item->was_ignored |= item->finding.gl_error != error;
            findings->revision += item->finding.count == 1;
        }
    }
    return error;
}

static bool is_error(const fakegl_recorder *recorder, const fakegl_finding_record *record) {
    return recorder->options.strict || !record->is_note || record->was_ignored ||
           record->awaiting_context != 0 || record->overlooked > 0;
}

void fakegl_findings_read(fakegl_recorder *recorder, size_t index, fakegl_finding *finding) {
    fakegl_finding_record *record = &recorder->findings.items[index];
    if (!record->finding.location[0])
        fakegl_locate(recorder, record);
    *finding = record->finding;
    finding->is_error = is_error(recorder, record);
}

size_t fakegl_findings_count_errors(const fakegl_recorder *recorder) {
    size_t count = 0;
    for (size_t i = 0; i < recorder->findings.count; i++)
        count += is_error(recorder, &recorder->findings.items[i]);
    return count;
}

void fakegl_findings_clear(fakegl_recorder *recorder) {
    for (size_t i = 0; i < recorder->findings.count; i++) {
        assay_free(recorder->findings.items[i].log);
        assay_free(recorder->findings.items[i].unoffered_function);
    }
    recorder->findings.count = 0;
    recorder->findings.revision++;
}

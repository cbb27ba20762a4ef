// findings.json: all that is known of a process besides its frames.
#include "driver/session/state.h"

#include "record/clock_hooks.h"

/// Appends to a list, and frees it if that fails: the failure shows when the report is put
/// together.
static json_t *append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

static json_t *describe_finding(const fakegl_finding *finding,
                                const fakegl_finding_record *record) {
    return json_pack(
        "{ss sb sI sI sI ss so so so so* so*}", "name", fakegl_finding_name(finding->kind), "error",
        finding->is_error, "count", (json_int_t)finding->count, "call", (json_int_t)finding->call,
        "frame", (json_int_t)finding->frame, "function", finding->function, "message",
        assay_json_text(finding->message), "location", assay_json_text(finding->location),
        "library", assay_json_text(record->library), "log",
        record->log ? assay_json_text(record->log) : NULL, "from_many_places",
        record->is_from_many_places ? json_true() : NULL);
}

/// A forked child does not answer for the objects that its parent made.
static json_t *describe_findings(fakegl_session *session) {
    json_t *list = json_array();
    for (size_t i = 0; i < session->recorder->findings.count; i++) {
        fakegl_finding finding;
        fakegl_findings_read(session->recorder, i, &finding);
        if (finding.call > session->inherited_calls || session->inherited_calls == 0)
            list = append(list, describe_finding(&finding, &session->recorder->findings.items[i]));
    }
    return list;
}

static json_t *describe_process(const fakegl_session *session) {
    return json_pack("{si sI si si sb sb so*}", "id", session->process, "birth",
                     (json_int_t)session->birth, "number", (int)session->folder_number, "threads",
                     (int)session->accounts.callers, "has_drawn", session->has_drawn, "has_clock",
                     assay_clock_end_frame != NULL, "exit",
                     session->has_exited ? json_integer(session->exit_status) : NULL);
}

static json_t *describe_surfaces(const fakegl_session *session) {
    json_t *list = json_array();
    for (size_t i = 0; i < session->sequences.count; i++) {
        const fakegl_sequence *sequence = &session->sequences.items[i];
        list = append(list, json_pack("{sI sI}", "birth", (json_int_t)sequence->birth, "number",
                                      (json_int_t)sequence->number));
    }
    return list;
}

static json_t *describe_other_threads(const fakegl_session *session) {
    bool is_settled;
    const fakegl_work work = fakegl_accounts_of_other_threads(session, &is_settled);
    json_t *object = json_pack("{sb}", "is_settled", is_settled);
    for (size_t i = 0; object && fakegl_counter_name(i); i++) {
        const json_int_t value = (json_int_t)fakegl_counter_value(&work.counters, i);
        if (!fakegl_counter_is_level(i) &&
            json_object_set_new(object, fakegl_counter_name(i), json_integer(value)) != 0) {
            json_decref(object);
            object = NULL;
        }
    }
    return object;
}

assay_status fakegl_session_save_report(fakegl_session *session) {
    const fakegl_recorder *recorder = session->recorder;
    json_t *report =
        json_pack("{sI so sO sO so so so}", "calls",
                  (json_int_t)(recorder->counters.calls - session->inherited_calls), "findings",
                  describe_findings(session), "refused", session->refusals, "faults",
                  session->faults.fired, "process", describe_process(session), "surfaces",
                  describe_surfaces(session), "other_threads", describe_other_threads(session));
    char path[FAKEGL_SESSION_PATH_SIZE];
    fakegl_session_path(session, 0, "findings.json", path);
    const assay_status status = report ? assay_json_save(path, report, &session->error)
                                       : assay_fail_memory(&session->error);
    json_decref(report);
    session->saved_revision = recorder->findings.revision;
    session->saved_errors = fakegl_findings_count_errors(recorder);
    session->has_news = false;
    return status;
}

void fakegl_session_save_news(fakegl_session *session) {
    if (!session->folder_number ||
        (!session->has_news && session->saved_revision == session->recorder->findings.revision))
        return;
    fakegl_session_join(session);
    fakegl_session_require(session, fakegl_session_save_report(session));
}

void fakegl_session_note_refusal(fakegl_session *session, const char *what) {
    for (size_t at = 0; at < json_array_size(session->refusals); at++)
        if (strcmp(json_string_value(json_array_get(session->refusals, at)), what) == 0)
            return;
    fakegl_session_require_memory(
        session, json_array_append_new(session->refusals, assay_json_text(what)) == 0);
    session->has_news = true;
    fakegl_session_join(session);
    fakegl_session_save_news(session);
}

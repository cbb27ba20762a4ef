// A session from its options to its end, and what it does at each event of the driver.
#include "driver/session/state.h"

#include "record/clock_hooks.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    EXIT_BAD_INPUT = 2
};

/// A script around the program may drop its exit status, so the report is removed too, which a full
/// disk allows.
void fakegl_session_require(fakegl_session *session, assay_status status) {
    if (status == ASSAY_OK)
        return;
    session->is_closed = true;
    fprintf(stderr, "assay: %s\n", session->error.message);
    fflush(stdout);
    char report[FAKEGL_SESSION_PATH_SIZE];
    if (session->folder_number) {
        fakegl_session_path(session, 0, "findings.json", report);
        unlink(report);
    }
    _exit(EXIT_BAD_INPUT);
}

void fakegl_session_require_memory(fakegl_session *session, bool has_succeeded) {
    fakegl_session_require(session, has_succeeded ? ASSAY_OK : assay_fail_memory(&session->error));
}

static assay_status read_options(const char *text, fakegl_session_options *options,
                                 assay_error *error) {
    json_t *all;
    ASSAY_TRY(assay_json_parse("ASSAY_RUN", text, strlen(text), &all, error));
    const json_t *keep = json_object_get(all, "keep");
    *options = (fakegl_session_options){
        .all = all,
        .out = json_string_value(json_object_get(all, "out")),
        .kept_ranges = json_object_get(keep, "ranges"),
        .keeps_all = !keep || json_is_true(json_object_get(keep, "all")),
        .keeps_last = json_is_true(json_object_get(keep, "last")),
        .frame_limit = fakegl_number_in(all, "frames"),
        .expected_surfaces = fakegl_number_in(all, "surfaces"),
        .is_update = json_is_true(json_object_get(all, "update")),
        .is_one_sequence = json_is_true(json_object_get(all, "one_sequence")),
    };
    const json_t *twins = json_object_get(all, "twins");
    options->twins = assay_allocate(json_array_size(twins) + 1, sizeof *options->twins);
    if (!options->twins)
        return assay_fail_memory(error);
    for (size_t at = 0; at < json_array_size(twins); at++)
        options->twins[at] = json_string_value(json_array_get(twins, at));
    return options->out && strlen(options->out) < PATH_MAX
               ? ASSAY_OK
               : assay_fail(error, ASSAY_ERROR_FORMAT, "ASSAY_RUN names no folder");
}

fakegl_session *fakegl_session_open(fakegl_driver_desc *desc) {
    static fakegl_session session; // The default driver's, and so the process's.
    static char trace_path[FAKEGL_SESSION_PATH_SIZE];
    const char *text = getenv("ASSAY_RUN");
    if (!text)
        return NULL;
    fakegl_session_require(&session, read_options(text, &session.options, &session.error));
    fakegl_session_require(&session, fakegl_session_take_folder(&session));
    fakegl_session_path(&session, 0, "run.trace", trace_path);
    const json_t *options = session.options.all;
    *desc = (fakegl_driver_desc){
        .error = &session.error,
        .profile = json_string_value(json_object_get(options, "profile")),
        .strict = fakegl_number_in(options, "strict"),
        .frame_end = (fakegl_frame_end)fakegl_number_in(options, "frame_end"),
        .fence_delay = (int32_t)fakegl_number_in(options, "fence_delay"),
        .trace_path = trace_path,
        .trace_callers = true,
    };
    return &session;
}

static fakegl_session *session_of(fakegl_listener *self) {
    return (fakegl_session *)self;
}

static void on_call_arriving(fakegl_listener *self, const fakegl_entry *entry) {
    fakegl_session *session = session_of(self);
    // A child that only runs the clean-up of its parent, as it exits, is no part of the run.
    if (!session->folder_number && !(entry->function->flags & FAKEGL_FLAG_DELETES))
        fakegl_session_join(session);
    fakegl_accounts_open(session, entry->context);
    fakegl_session_faults_before(session, true);
}

static void on_call_ended(fakegl_listener *self, const fakegl_entry *entry) {
    fakegl_session *session = session_of(self);
    fakegl_accounts_note_call(session, entry);
    fakegl_session_faults_after_call(session);
    fakegl_session_save_news(session);
}

static bool is_complete(const fakegl_session *session, const fakegl_sequence *sequence) {
    return sequence->frames > 0 && sequence->frames == session->options.frame_limit;
}

static void on_frame(fakegl_listener *self, const fakegl_context *context, fakegl_frame_end how) {
    fakegl_session *session = session_of(self);
    fakegl_session_join(session);
    fakegl_session_faults_before(session, false);
    fakegl_accounts_open(session, context);
    fakegl_sequence *sequence = fakegl_sequence_of(session, context);
    fakegl_account work = fakegl_accounts_take_frame(session, sequence);
    if (!is_complete(session, sequence)) {
        fakegl_session_require(session,
                               fakegl_session_record_frame(session, sequence, context, how, &work));
        session->idle_naps = 0;
        session->accounts.has_thread_ended_since_frame = false;
    }
    fakegl_targets_free(&work.targets);
    if (fakegl_trace_has_failed(session->driver->trace))
        fakegl_session_require(session,
                               fakegl_trace_finish(&session->driver->trace, &session->error));
    session->has_news |= session->saved_errors != fakegl_findings_count_errors(session->recorder);
    fakegl_session_save_news(session);
    if (is_complete(session, sequence))
        fakegl_session_stop_when_done(session);
    else
        fakegl_session_faults_at_frame(session, sequence->frames);
    if (assay_clock_end_frame)
        assay_clock_end_frame();
}

static void on_context_created(fakegl_listener *self, const fakegl_context *context,
                               const fakegl_context *share, const fakegl_context_facts *facts) {
    (void)share, (void)facts;
    fakegl_sequences_note_made(session_of(self), 0, fakegl_record_of(context)->id);
}

static void on_context_destroyed(fakegl_listener *self, const fakegl_context *context) {
    fakegl_sequences_note_destroyed(session_of(self), 0, fakegl_record_of(context)->id);
    fakegl_session_save_news(session_of(self));
}

static void on_surface_created(fakegl_listener *self, uint32_t id,
                               const fakegl_surface_facts *facts) {
    (void)facts;
    fakegl_sequences_note_made(session_of(self), id, 0);
}

static void on_surface_resized(fakegl_listener *self, uint32_t former_id, uint32_t id) {
    fakegl_session *session = session_of(self);
    for (size_t i = 0; i < session->sequences.count; i++)
        if (session->sequences.items[i].surface == former_id)
            session->sequences.items[i].surface = id;
}

static void on_surface_destroyed(fakegl_listener *self, uint32_t id) {
    fakegl_sequences_note_destroyed(session_of(self), id, 0);
}

/// A program may carry on with the surfaces that it has, or make new ones and keep the old.
static void on_loss(fakegl_listener *self, const fakegl_recorder *recorder) {
    (void)recorder;
    fakegl_session *session = session_of(self);
    for (size_t i = 0; i < session->sequences.count; i++)
        session->sequences.items[i].is_closed = true;
}

static void on_refusal(fakegl_listener *self, const char *what) {
    fakegl_session_note_refusal(session_of(self), what);
}

void fakegl_session_attach(fakegl_session *session, fakegl_driver *driver) {
    static const fakegl_handlers handlers = {
        .call_arrives = on_call_arriving,
        .call_ended = on_call_ended,
        .frame_ended = on_frame,
        .context_created = on_context_created,
        .context_destroyed = on_context_destroyed,
        .surface_created = on_surface_created,
        .surface_resized = on_surface_resized,
        .surface_destroyed = on_surface_destroyed,
        .contexts_lost = on_loss,
        .refused = on_refusal,
    };
    if (!driver) {
        fakegl_session_require(session, session->error.status);
        fakegl_session_require_memory(session, false);
        return;
    }
    driver->session = session;
    session->driver = driver;
    session->refusals = json_array();
    session->recorder = &driver->recorder;
    fakegl_listen(session->recorder, &session->listener, &handlers);
    fakegl_accounts_start(session);
    fakegl_session_plan_faults(session);
    fakegl_session_follow_process(session);
    fakegl_session_require(session, fakegl_session_save_report(session));
}

void fakegl_session_close(fakegl_session *session) {
    session->is_closed = true;
    fakegl_stop_listening(session->recorder, &session->listener);
    fakegl_session_require(session, fakegl_session_save_last_frames(session));
    fakegl_session_require(session, fakegl_session_save_report(session));
}

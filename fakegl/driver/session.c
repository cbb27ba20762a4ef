// The driver's side of `assay run`. src/cli/run.c is the other.
#include "driver/session.h"

#include "base/file.h"
#include "base/text.h"
#include "driver/driver.h"
#include "formats/json_file.h"
#include "observe/frames.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    EXIT_BAD_INPUT = 2,
    MAX_REFUSALS = 8,
    FILE_NAME_SIZE = 32
};

struct fakegl_session {
    fakegl_listener listener;
    fakegl_driver *driver;
    assay_error error;
    pid_t process; ///< A child of fork() must leave the files alone.
    char folder[PATH_MAX];
    char trace_path[PATH_MAX + FILE_NAME_SIZE], findings_path[PATH_MAX + FILE_NAME_SIZE];
    int counters_file;
    uint64_t frame_limit; ///< 0 for none.
    fakegl_faults faults;
    fakegl_counters counted; ///< At the end of the latest frame.
    uint64_t saved_revision;
    const char *refusals[MAX_REFUSALS];
    void (*advance_clock)(void); ///< Of the virtual clock, if that is loaded.
};

/// A run whose results are not saved must not pass. A script around the program may drop its exit
/// status, so the findings are removed too, which a full disk allows.
static void require(fakegl_session *session, assay_status status) {
    if (status == ASSAY_OK)
        return;
    fprintf(stderr, "assay: %s\n", session->error.message);
    fflush(NULL);
    unlink(session->findings_path);
    _exit(EXIT_BAD_INPUT);
}

static assay_status fail_to_write(fakegl_session *session, const char *path) {
    return assay_fail(&session->error, ASSAY_ERROR_IO, "%s: cannot write: %s", path,
                      strerror(errno));
}

/// The first process of a run to reach the driver has the folder; later ones get one inside it.
static assay_status claim_folder(fakegl_session *session, const char *out) {
    for (unsigned process = 1;; process++) {
        char path[PATH_MAX + FILE_NAME_SIZE];
        snprintf(session->folder, sizeof session->folder, process == 1 ? "%s" : "%s/process-%u",
                 out, process);
        snprintf(path, sizeof path, "%s/counters.jsonl", session->folder);
        ASSAY_TRY(assay_folder_create(session->folder, &session->error));
        session->counters_file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (session->counters_file >= 0)
            return ASSAY_OK;
        if (errno != EEXIST)
            return fail_to_write(session, path);
    }
}

static uint64_t number_in(const json_t *options, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(options, key));
}

static assay_status configure(fakegl_session *session, const char *text, fakegl_driver_desc *desc) {
    json_t *options;
    ASSAY_TRY(assay_json_parse("ASSAY_RUN", text, strlen(text), &options, &session->error));
    const char *out = json_string_value(json_object_get(options, "out"));
    session->frame_limit = number_in(options, "frames");
    session->faults = (fakegl_faults){
        .lose_at_call = number_in(options, "lose_at_call"),
        .lose_at_frame = number_in(options, "lose_at_frame"),
        .fail_allocation = number_in(options, "fail_allocation"),
    };
    *desc = (fakegl_driver_desc){
        .error = &session->error,
        .minimum_limits = number_in(options, "minimum_limits"),
        .strict = number_in(options, "strict"),
        .frame_end = (fakegl_frame_end)number_in(options, "frame_end"),
        .fence_delay = (int32_t)number_in(options, "fence_delay"),
        .trace_path = session->trace_path,
    };
    const assay_status status =
        out ? claim_folder(session, out)
            : assay_fail(&session->error, ASSAY_ERROR_FORMAT, "ASSAY_RUN names no folder");
    json_decref(options);
    snprintf(session->trace_path, sizeof session->trace_path, "%s/run.trace", session->folder);
    if (status == ASSAY_OK)
        snprintf(session->findings_path, sizeof session->findings_path, "%s/findings.json",
                 session->folder);
    return status;
}

fakegl_session *fakegl_session_open(fakegl_driver_desc *desc) {
    static fakegl_session session; // The default driver's, and so the process's.
    const char *text = getenv("ASSAY_RUN");
    if (!text)
        return NULL;
    session.process = getpid();
    session.advance_clock = (void (*)(void))dlsym(RTLD_DEFAULT, "assay_clock_end_frame");
    require(&session, configure(&session, text, desc));
    return &session;
}

static json_t *describe_finding(const fakegl_finding *finding) {
    return json_pack("{ss sb sI sI sI ss so so}", "name", fakegl_finding_name(finding->kind),
                     "error", finding->is_error, "count", (json_int_t)finding->count, "call",
                     (json_int_t)finding->call, "frame", (json_int_t)finding->frame, "function",
                     finding->function, "message", assay_json_text(finding->message), "location",
                     assay_json_text(finding->location));
}

static assay_status save_findings(fakegl_session *session) {
    fakegl_recorder *recorder = &session->driver->recorder;
    json_t *findings = json_array(), *refused = json_array();
    bool is_whole = true;
    for (size_t i = 0; i < recorder->findings.count; i++) {
        fakegl_finding finding;
        fakegl_findings_read(recorder, i, &finding);
        is_whole &= json_array_append_new(findings, describe_finding(&finding)) == 0;
    }
    for (size_t i = 0; i < MAX_REFUSALS && session->refusals[i]; i++)
        is_whole &= json_array_append_new(refused, json_string(session->refusals[i])) == 0;
    json_t *report = json_pack("{sI so so}", "calls", (json_int_t)recorder->counters.calls,
                               "findings", findings, "refused", refused);
    const assay_status status =
        report && is_whole ? assay_json_save(session->findings_path, report, &session->error)
                           : assay_fail_memory(&session->error);
    json_decref(report);
    session->saved_revision = recorder->findings.revision;
    return status;
}

static bool is_own(const fakegl_session *session) {
    return session->process == getpid();
}

/// Saves the findings if they have changed, so that a crash loses none.
static void save_news(fakegl_session *session) {
    const fakegl_recorder *recorder = &session->driver->recorder;
    // The first call is saved too: it shows that the program reached the driver, however it ends.
    const bool has_news =
        session->saved_revision != recorder->findings.revision || recorder->counters.calls == 1;
    if (has_news && is_own(session))
        require(session, save_findings(session));
}

static void on_call(fakegl_listener *self, const fakegl_entry *entry) {
    (void)entry;
    save_news((fakegl_session *)self);
}

static void on_context_destroyed(fakegl_listener *self, const fakegl_context *context) {
    (void)context;
    save_news((fakegl_session *)self);
}

static void on_refusal(fakegl_listener *self, const char *what) {
    fakegl_session *session = (fakegl_session *)self;
    const char **refusals = session->refusals;
    size_t at = 0;
    while (at < MAX_REFUSALS && refusals[at] && strcmp(refusals[at], what) != 0)
        at++;
    if (at < MAX_REFUSALS && !refusals[at] && (refusals[at] = assay_copy_string(what)))
        require(session, save_findings(session));
}

static assay_status save_image(fakegl_session *session, uint64_t frame,
                               const fakegl_context *context, fakegl_frame_end how) {
    assay_image image;
    ASSAY_TRY(fakegl_frame_image(context, how, &image, &session->error));
    char path[PATH_MAX + FILE_NAME_SIZE];
    snprintf(path, sizeof path, "%s/frame-%04" PRIu64 ".png", session->folder, frame);
    const assay_status status =
        image.pixels ? assay_image_save(path, &image, &session->error) : ASSAY_OK;
    assay_image_destroy(&image);
    return status;
}

static assay_status save_counters(fakegl_session *session, const fakegl_counters *totals) {
    const fakegl_counters counters = fakegl_counters_between(&session->counted, totals);
    assay_text line = {0};
    assay_text_format(&line, "{\"frame\": %" PRIu64, session->counted.frames);
    for (size_t i = 0; fakegl_counter_name(i); i++)
        if (strcmp(fakegl_counter_name(i), "frames") != 0)
            assay_text_format(&line, ", \"%s\": %" PRIu64, fakegl_counter_name(i),
                              fakegl_counter_value(&counters, i));
    assay_text_add(&line, "}\n");
    session->counted = *totals;
    errno = line.failed ? ENOMEM : ENOSPC; // A short write sets none.
    const bool is_saved = !line.failed && write(session->counters_file, line.data, line.length) ==
                                              (ssize_t)line.length;
    const assay_status status = is_saved ? ASSAY_OK : fail_to_write(session, session->folder);
    assay_text_free(&line);
    return status;
}

static void on_frame(fakegl_listener *self, const fakegl_context *context, fakegl_frame_end how) {
    fakegl_session *session = (fakegl_session *)self;
    const fakegl_recorder *recorder = &session->driver->recorder;
    if (!is_own(session))
        return;
    require(session, save_image(session, session->counted.frames, context, how));
    require(session, save_counters(session, &recorder->counters));
    const bool is_last = recorder->counters.frames == session->frame_limit;
    if (is_last || fakegl_trace_has_failed(session->driver->trace))
        require(session, fakegl_trace_finish(&session->driver->trace, &session->error));
    if (is_last) {
        require(session, save_findings(session));
        fflush(NULL);
        _exit(EXIT_SUCCESS);
    }
    save_news(session);
    if (session->advance_clock)
        session->advance_clock();
}

void fakegl_session_attach(fakegl_session *session, fakegl_driver *driver) {
    static const fakegl_handlers handlers = {
        .call_ended = on_call,
        .frame_ended = on_frame,
        .context_destroyed = on_context_destroyed,
        .refused = on_refusal,
    };
    if (!driver) {
        require(session,
                session->error.status ? session->error.status : assay_fail_memory(&session->error));
        return;
    }
    driver->session = session;
    session->driver = driver;
    fakegl_listen(&driver->recorder, &session->listener, &handlers);
    fakegl_driver_set_faults(driver, &session->faults);
    require(session, save_findings(session));
}

void fakegl_session_exit(fakegl_session *session) {
    fakegl_recorder *recorder = &session->driver->recorder;
    if (!is_own(session))
        return;
    fakegl_recorder_lock(recorder);
    require(session, fakegl_trace_finish(&session->driver->trace, &session->error));
    for (fakegl_context *each = recorder->contexts; each; each = fakegl_record_of(each)->next)
        fakegl_ledger_close_context(each, true);
    require(session, save_findings(session));
    fakegl_stop_listening(recorder, &session->listener);
    fakegl_recorder_unlock(recorder);
}

// A recorder's life, its lock and its listeners.
#include "record/clock_hooks.h"
#include "record/state.h"

void fakegl_recorder_renew_lock(fakegl_recorder *recorder) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&recorder->lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
    recorder->holds = 0;
}

void fakegl_recorder_start(fakegl_recorder *recorder, const fakegl_driver_desc *options) {
    fakegl_recorder_renew_lock(recorder);
    recorder->options = *options;
    recorder->options.trace_path = NULL;
    fakegl_timeline_set_delay(recorder, options->fence_delay);
}

void fakegl_recorder_stop(fakegl_recorder *recorder) {
    fakegl_findings_clear(recorder);
    fakegl_forget_symbols(recorder);
    assay_map_free(&recorder->ledger.by_name);
    ASSAY_ARRAY_FREE(&recorder->shares);
    pthread_mutex_destroy(&recorder->lock);
}

void fakegl_recorder_lock(fakegl_recorder *recorder) {
    pthread_mutex_lock(&recorder->lock);
    recorder->holds++;
    if (assay_clock_enter_driver)
        assay_clock_enter_driver();
}

void fakegl_recorder_unlock(fakegl_recorder *recorder) {
    recorder->holds--;
    pthread_mutex_unlock(&recorder->lock);
    if (assay_clock_leave_driver)
        assay_clock_leave_driver();
}

const fakegl_driver_desc *fakegl_recorder_options(const fakegl_recorder *recorder) {
    return &recorder->options;
}

fakegl_site fakegl_current_site(const fakegl_context *context) {
    return fakegl_recorder_of(context)->site;
}

void fakegl_recorder_set_count_only(fakegl_recorder *recorder, bool count_only) {
    recorder->options.count_only = count_only;
    FAKEGL_TELL(recorder, options_changed, recorder);
}

void fakegl_recorder_settle(fakegl_recorder *recorder) {
    for (fakegl_context *each = recorder->contexts; each; each = fakegl_record_of(each)->next)
        fakegl_record_of(each)->class->flush(each);
}

void fakegl_record_refusal(fakegl_recorder *recorder, const char *what) {
    FAKEGL_TELL(recorder, refused, what);
}

/// The link that leads to a listener, or else the one at the end.
static fakegl_listener **find_link(fakegl_recorder *recorder, const fakegl_listener *listener) {
    fakegl_listener **link = &recorder->listeners;
    while (*link && *link != listener)
        link = &(*link)->next;
    return link;
}

void fakegl_listen(fakegl_recorder *recorder, fakegl_listener *listener,
                   const fakegl_handlers *handlers) {
    *listener = (fakegl_listener){.handlers = handlers};
    *find_link(recorder, NULL) = listener;
}

void fakegl_stop_listening(fakegl_recorder *recorder, const fakegl_listener *listener) {
    fakegl_listener **link = find_link(recorder, listener);
    if (*link)
        *link = (*link)->next;
}

// The faults of the command line: firing each in its turn, and telling which the program has met.
#include "driver/session/state.h"

static const uint64_t never = UINT64_MAX;

static const char *const option_names[FAKEGL_SESSION_FAULT_KINDS] = {
    [FAKEGL_LOSE_AT_CALL] = "lose-context-at-call",
    [FAKEGL_LOSE_AT_FRAME] = "lose-context-at-frame",
    [FAKEGL_FAIL_ALLOCATION] = "fail-allocation",
};

/// Makes the next fault of a kind the first that was asked for at `earliest` or later.
static void plan(fakegl_session *session, fakegl_session_fault_kind kind, uint64_t earliest) {
    const json_t *asked = json_object_get(session->options.all, "faults");
    uint64_t next = never;
    for (size_t i = 0; i < json_array_size(asked); i++) {
        const json_t *fault = json_array_get(asked, i);
        const char *option = json_string_value(json_object_get(fault, "option"));
        const uint64_t at = fakegl_number_in(fault, "at");
        if (option && strcmp(option, option_names[kind]) == 0 && at >= earliest)
            next = ASSAY_MIN(next, at);
    }
    session->faults.next[kind] = next;
    if (kind == FAKEGL_FAIL_ALLOCATION)
        session->recorder->faults.asked.fail_allocation = next == never ? 0 : next - earliest + 1;
}

void fakegl_session_plan_faults(fakegl_session *session) {
    json_decref(session->faults.fired);
    session->faults = (fakegl_session_faults){.fired = json_array()};
    plan(session, FAKEGL_LOSE_AT_CALL, session->recorder->counters.calls + 1);
    plan(session, FAKEGL_LOSE_AT_FRAME, 0);
    plan(session, FAKEGL_FAIL_ALLOCATION, 1);
}

static void note_fired(fakegl_session *session, fakegl_session_fault_kind kind, uint64_t at,
                       uint64_t call) {
    json_t *fired = json_pack("{ss sI sI}", "option", option_names[kind], "at", (json_int_t)at,
                              "call", (json_int_t)call);
    fakegl_session_require_memory(session,
                                  json_array_append_new(session->faults.fired, fired) == 0);
    session->has_news = true;
}

/// False if there was none to lose.
static bool lose_contexts(fakegl_recorder *recorder) {
    const uint64_t losses = recorder->counters.context_losses;
    fakegl_faults_lose_contexts(recorder);
    return recorder->counters.context_losses > losses;
}

void fakegl_session_faults_at_frame(fakegl_session *session, uint64_t frame) {
    fakegl_session_faults *faults = &session->faults;
    if (frame != faults->next[FAKEGL_LOSE_AT_FRAME])
        return;
    plan(session, FAKEGL_LOSE_AT_FRAME, frame + 1);
    faults->is_loss_unseen = lose_contexts(session->recorder);
    faults->unseen_frame = frame;
}

void fakegl_session_faults_before(fakegl_session *session, bool is_call) {
    fakegl_session_faults *faults = &session->faults;
    const uint64_t call = session->recorder->counters.calls + 1;
    fakegl_session_faults_at_frame(session, 0);
    if (faults->is_loss_unseen)
        note_fired(session, FAKEGL_LOSE_AT_FRAME, faults->unseen_frame, call);
    faults->is_loss_unseen = false;
    if (!is_call || call != faults->next[FAKEGL_LOSE_AT_CALL])
        return;
    plan(session, FAKEGL_LOSE_AT_CALL, call + 1);
    if (lose_contexts(session->recorder))
        note_fired(session, FAKEGL_LOSE_AT_CALL, call, call);
}

/// The recorder counts allocations down, and fails the one that reaches zero.
void fakegl_session_faults_after_call(fakegl_session *session) {
    const uint64_t allocation = session->faults.next[FAKEGL_FAIL_ALLOCATION];
    if (allocation == never || session->recorder->faults.asked.fail_allocation > 0)
        return;
    note_fired(session, FAKEGL_FAIL_ALLOCATION, allocation, session->recorder->counters.calls);
    plan(session, FAKEGL_FAIL_ALLOCATION, allocation + 1);
}

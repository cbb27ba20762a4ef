// Faults on request: lost contexts, failed allocations and failed frame acquisitions.
#include "record/state.h"

#include <inttypes.h>

/// The storage of all live objects together.
static const uint64_t max_live_bytes = UINT64_C(4) << 30;

/// `delay` steps after `now`, where a delay of zero is never.
static uint64_t after(uint64_t now, uint64_t delay) {
    return delay ? now + delay : 0;
}

void fakegl_faults_restore(fakegl_recorder *recorder) {
    fakegl_fault_plan *plan = &recorder->faults;
    plan->is_resetting = false;
    plan->restore_at_call = plan->restore_at_frame = 0;
}

static void lose_contexts(fakegl_recorder *recorder, const fakegl_context *guilty) {
    bool lost_any = false;
    for (fakegl_context *each = recorder->contexts; each; each = fakegl_record_of(each)->next) {
        fakegl_context_record *record = fakegl_record_of(each);
        if (record->lost)
            continue;
        lost_any = record->lost = true;
        record->reset_status = !guilty          ? GL_UNKNOWN_CONTEXT_RESET_KHR
                               : each == guilty ? GL_GUILTY_CONTEXT_RESET_KHR
                                                : GL_INNOCENT_CONTEXT_RESET_KHR;
        fakegl_raise_fault(each, GL_CONTEXT_LOST_KHR);
    }
    if (!lost_any)
        return;
    recorder->counters.context_losses++;
    FAKEGL_TELL(recorder, contexts_lost, recorder);
    fakegl_ledger_lose_all(recorder);

    fakegl_fault_plan *plan = &recorder->faults;
    plan->restore_at_call = after(recorder->counters.calls, plan->asked.restore_at_call);
    plan->restore_at_frame = after(recorder->counters.frames, plan->asked.restore_at_frame);
    plan->is_resetting =
        plan->restore_at_call || plan->restore_at_frame || plan->asked.restore_manually;
}

/// The work so far is finished first, so that counters do not depend on when it would have run.
void fakegl_faults_lose_contexts(fakegl_recorder *recorder) {
    fakegl_recorder_settle(recorder);
    lose_contexts(recorder, NULL);
}

void fakegl_reset_guilty(fakegl_context *context) {
    lose_contexts(fakegl_recorder_of(context), context);
}

void fakegl_faults_at_call(fakegl_recorder *recorder) {
    if (recorder->counters.calls == recorder->faults.restore_at_call)
        fakegl_faults_restore(recorder);
    if (recorder->counters.calls == recorder->faults.lose_at_call)
        fakegl_faults_lose_contexts(recorder);
}

void fakegl_faults_at_frame(fakegl_recorder *recorder) {
    if (recorder->counters.frames == recorder->faults.restore_at_frame)
        fakegl_faults_restore(recorder);
    if (recorder->counters.frames == recorder->faults.lose_at_frame)
        fakegl_faults_lose_contexts(recorder);
}

bool fakegl_is_resetting(const fakegl_recorder *recorder) {
    return recorder->faults.is_resetting;
}

GLenum fakegl_take_reset_status(fakegl_context *context) {
    fakegl_context_record *record = fakegl_record_of(context);
    const GLenum status = record->reset_status;
    if (!fakegl_is_resetting(record->recorder))
        record->reset_status = GL_NO_ERROR;
    return status;
}

bool fakegl_allow_allocation(fakegl_context *context, uint64_t bytes) {
    fakegl_recorder *recorder = fakegl_recorder_of(context);
    uint64_t *countdown = &recorder->faults.asked.fail_allocation;
    if (*countdown && --*countdown == 0) {
        fakegl_raise_fault(context, GL_OUT_OF_MEMORY);
        return false;
    }
    if (bytes > max_live_bytes - ASSAY_MIN(recorder->counters.live_bytes, max_live_bytes)) {
        fakegl_record_error(context, GL_OUT_OF_MEMORY,
                            "%" PRIu64 " more bytes would pass the GPU's %" PRIu64, bytes,
                            max_live_bytes);
        return false;
    }
    recorder->counters.allocations++;
    return true;
}

bool fakegl_allow_acquire(fakegl_recorder *recorder) {
    if (recorder->faults.asked.fail_acquires == 0)
        return true;
    recorder->faults.asked.fail_acquires--;
    return false;
}

void fakegl_faults_set(fakegl_recorder *recorder, const fakegl_faults *faults) {
    fakegl_fault_plan *plan = &recorder->faults;
    plan->asked = faults ? *faults : (fakegl_faults){0};
    plan->lose_at_call = after(recorder->counters.calls, plan->asked.lose_at_call);
    plan->lose_at_frame = after(recorder->counters.frames, plan->asked.lose_at_frame);
}

// What surrounds every GL call: the lock, faults, the profile, name checks, counting and recording.
#include "dispatch/entry.h"

#include "gl/debug/debug.h"
#include "observe/frames.h"
#include "record/state.h"

static _Thread_local fakegl_context *current_context;

fakegl_context *fakegl_current_context(void) {
    return current_context;
}

void fakegl_set_current_context(fakegl_context *context) {
    current_context = context;
}

static void count_draw(fakegl_counters *counters, const fakegl_entry *entry) {
    const fakegl_draw_size size = fakegl_size_of_draw(entry->id, entry->arguments);
    counters->draw_calls++;
    counters->instances += size.instances;
    counters->vertices += (uint64_t)size.vertices * size.instances;
}

static void count_target_change(fakegl_context_record *record, const fakegl_argument *arguments) {
    const GLuint framebuffer = (GLuint)arguments[1].integer;
    if (arguments[0].integer == GL_READ_FRAMEBUFFER || framebuffer == record->draw_framebuffer)
        return;
    record->draw_framebuffer = framebuffer;
    record->recorder->counters.target_changes++;
}

static void count_success(fakegl_context_record *record, const fakegl_entry *entry) {
    fakegl_counters *counters = &record->recorder->counters;
    const unsigned flags = entry->function->flags;
    if (flags & FAKEGL_FLAG_SETS_STATE) {
        counters->state_changes++;
        counters->redundant_state_changes += entry->is_redundant;
    }
    counters->clears += (flags & FAKEGL_FLAG_CLEARS) != 0;
    if (flags & FAKEGL_FLAG_DRAWS)
        count_draw(counters, entry);
    else if (entry->id == FAKEGL_CALL_BIND_FRAMEBUFFER)
        count_target_change(record, entry->arguments);
}

/// The results of a call that is not carried out, where zero would be a valid answer.
static void answer_refusal(fakegl_entry *entry) {
    switch (entry->id) {
    case FAKEGL_CALL_CLIENT_WAIT_SYNC: entry->result.integer = GL_WAIT_FAILED; break;
    case FAKEGL_CALL_GET_ATTRIB_LOCATION:
    case FAKEGL_CALL_GET_FRAG_DATA_LOCATION:
    case FAKEGL_CALL_GET_UNIFORM_LOCATION: entry->result.integer = -1; break;
    case FAKEGL_CALL_GET_UNIFORM_BLOCK_INDEX: entry->result.integer = GL_INVALID_INDEX; break;
    default: break;
    }
}

/// KHR_robustness: polls on a lost context succeed, so that no program waits for ever.
static void answer_after_loss(fakegl_entry *entry) {
    const fakegl_argument *arguments = entry->arguments;
    switch (entry->id) {
    case FAKEGL_CALL_GET_SYNCIV:
        if (arguments[1].integer == GL_SYNC_STATUS && arguments[2].integer > 0 &&
            arguments[4].pointer)
            *(GLint *)arguments[4].pointer = GL_SIGNALED;
        break;
    case FAKEGL_CALL_GET_QUERY_OBJECTUIV:
        if (arguments[1].integer == GL_QUERY_RESULT_AVAILABLE && arguments[2].pointer)
            *(GLuint *)arguments[2].pointer = GL_TRUE;
        break;
    case FAKEGL_CALL_CLIENT_WAIT_SYNC: entry->result.integer = GL_ALREADY_SIGNALED; break;
    case FAKEGL_CALL_CHECK_FRAMEBUFFER_STATUS:
        entry->result.integer = GL_FRAMEBUFFER_UNSUPPORTED;
        break;
    default: answer_refusal(entry); break;
    }
}

/// Raises the error for a call that no feature of the context brings, and names one that does.
static void refuse(fakegl_entry *entry) {
    const fakegl_context *context = entry->context;
    fakegl_record_error(entry->context, GL_INVALID_OPERATION,
                        "this needs %s; the context is %s, of the profile %s",
                        fakegl_features[fakegl_feature_with_call(entry->id)].name,
                        context->offer->version->name, context->gpu->profile->name);
    answer_refusal(entry);
}

static bool ends_frame(const fakegl_recorder *recorder, fakegl_call_id id) {
    switch (recorder->options.frame_end) {
    case FAKEGL_FRAME_END_FINISH: return id == FAKEGL_CALL_FINISH;
    case FAKEGL_FRAME_END_READBACK:
        return id == FAKEGL_CALL_READ_PIXELS || id == FAKEGL_CALL_READN_PIXELS;
    default: return false;
    }
}

bool fakegl_enter(fakegl_entry *entry, fakegl_call_id id, const fakegl_argument *arguments,
                  const void *caller) {
    *entry = (fakegl_entry){.context = current_context,
                            .function = &fakegl_functions[id],
                            .arguments = arguments,
                            .id = id};
    if (!entry->context)
        return false;
    const fakegl_context_record *record = fakegl_record_of(entry->context);
    fakegl_recorder *recorder = record->recorder;
    fakegl_recorder_lock(recorder);
    entry->float_state = assay_float_state_enter();

    FAKEGL_TELL(recorder, call_arrives, entry);
    const uint64_t call = ++recorder->counters.calls;
    if (call == recorder->faults.lose_at_call || call == recorder->faults.restore_at_call)
        fakegl_faults_at_call(recorder);
    recorder->site = (fakegl_site){call, recorder->counters.frames, caller, (uint16_t)id};
    recorder->entry = entry;

    if (record->lost && !(entry->function->flags & FAKEGL_FLAG_SURVIVES_LOSS)) {
        fakegl_raise_fault(entry->context, GL_CONTEXT_LOST_KHR);
        answer_after_loss(entry);
        return false;
    }
    if (!entry->context->gate.calls[id]) {
        refuse(entry);
        return false;
    }
    if (entry->function->name_arguments)
        fakegl_ledger_check_call(entry);
    FAKEGL_TELL(recorder, call_begins, entry);
    return true;
}

void fakegl_leave(fakegl_entry *entry) {
    if (!entry->context)
        return;
    fakegl_context_record *record = fakegl_record_of(entry->context);
    fakegl_recorder *recorder = record->recorder;
    if (entry->error == GL_NO_ERROR)
        count_success(record, entry);
    FAKEGL_TELL(recorder, call_ended, entry);
    recorder->latest_error = entry->error;
    recorder->entry = NULL;
    if (ends_frame(recorder, entry->id) && (entry->error == GL_NO_ERROR || record->lost))
        fakegl_end_frame(recorder, entry->context, recorder->options.frame_end);

    assay_float_state_leave(entry->float_state);
    if (entry->context->had_debug_callback)
        fakegl_debug_deliver(entry->context);
    fakegl_recorder_unlock(recorder);
}

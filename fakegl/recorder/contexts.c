// What EGL reports: contexts, surfaces, and the ends of frames.
#include "recorder/state.h"

bool fakegl_record_context_created(fakegl_recorder *recorder, fakegl_context *context,
                                   const fakegl_context *share, const fakegl_context_facts *facts) {
    fakegl_debug *debug = fakegl_debug_create(facts->debug);
    if (!debug)
        return false;
    const uint32_t id = ++recorder->contexts_made;
    *fakegl_record_of(context) = (fakegl_context_record){
        .recorder = recorder,
        .next = recorder->contexts,
        .debug = debug,
        .id = id,
        .share_group = share ? fakegl_record_of(share)->share_group : id,
        .epoch = (uint32_t)recorder->counters.context_losses,
        .lost = share && fakegl_record_of(share)->lost,
    };
    recorder->contexts = context;
    return true;
}

void fakegl_record_context_destroyed(fakegl_context *context) {
    fakegl_context_record *record = fakegl_record_of(context);
    fakegl_recorder *recorder = record->recorder;
    fakegl_context_flush(context);

    bool is_last_of_group = true;
    for (fakegl_context **link = &recorder->contexts; *link;) {
        fakegl_context_record *other = fakegl_record_of(*link);
        if (other == record) {
            *link = other->next;
        } else {
            is_last_of_group &= other->share_group != record->share_group;
            link = &other->next;
        }
    }
    fakegl_debug_destroy(record->debug);
    record->debug = NULL;
    fakegl_ledger_close_context(context, is_last_of_group);
}

uint32_t fakegl_record_surface_created(fakegl_recorder *recorder,
                                       const fakegl_surface_facts *facts) {
    (void)facts;
    return ++recorder->surfaces_made;
}

void fakegl_record_surface_destroyed(fakegl_recorder *recorder, uint32_t surface) {
    (void)recorder;
    (void)surface;
}

void fakegl_record_make_current(fakegl_context *context, uint32_t draw, uint32_t read) {
    fakegl_context_record *record = fakegl_record_of(context);
    record->draw_surface = draw;
    record->read_surface = read;
}

void fakegl_record_swap(fakegl_context *context) {
    fakegl_recorder *recorder = fakegl_recorder_of(context);
    if (recorder->options.frame_end == FAKEGL_FRAME_END_SWAP)
        fakegl_end_frame(recorder, context, FAKEGL_FRAME_END_SWAP);
    fakegl_debug_deliver(context);
}

void fakegl_recorder_settle(fakegl_recorder *recorder) {
    for (fakegl_context *each = recorder->contexts; each; each = fakegl_record_of(each)->next)
        fakegl_context_flush(each);
}

void fakegl_end_frame(fakegl_recorder *recorder, fakegl_context *context, fakegl_frame_end how) {
    (void)context;
    (void)how;
    fakegl_recorder_settle(recorder);
    fakegl_ledger_end_frame(recorder);
    recorder->counters.frames++;
    fakegl_timeline_end_frame(recorder);
    fakegl_faults_at_frame(recorder);
}

void fakegl_driver_end_frame(fakegl_driver *driver) {
    fakegl_recorder *recorder = &driver->recorder;
    fakegl_context *context = fakegl_current_context();
    if (context && fakegl_recorder_of(context) != recorder)
        context = NULL;
    const bool has_surface = context && fakegl_record_of(context)->draw_surface;
    fakegl_recorder_lock(recorder);
    fakegl_end_frame(recorder, context,
                     has_surface ? FAKEGL_FRAME_END_SWAP : FAKEGL_FRAME_END_FINISH);
    fakegl_recorder_unlock(recorder);
}

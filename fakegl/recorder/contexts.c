// What EGL reports: contexts and surfaces.
#include "recorder/session.h"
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
    FAKEGL_TRACE(recorder, FAKEGL_RECORD_CONTEXT, id, share ? fakegl_record_of(share)->id : 0,
                 facts->major_version, facts->debug, facts->notify_reset);
    return true;
}

void fakegl_record_context_destroyed(fakegl_context *context) {
    fakegl_context_record *record = fakegl_record_of(context);
    fakegl_recorder *recorder = record->recorder;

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
    FAKEGL_TRACE(recorder, FAKEGL_RECORD_CONTEXT_END, record->id);
    if (recorder->session)
        fakegl_session_save_findings(recorder);
}

uint32_t fakegl_record_surface_created(fakegl_recorder *recorder,
                                       const fakegl_surface_facts *facts) {
    const uint32_t id = ++recorder->surfaces_made;
    FAKEGL_TRACE(recorder, FAKEGL_RECORD_SURFACE, id, facts->width, facts->height, facts->red_bits,
                 facts->green_bits, facts->blue_bits, facts->alpha_bits, facts->depth_bits,
                 facts->stencil_bits, facts->samples, facts->srgb);
    return id;
}

void fakegl_record_surface_destroyed(fakegl_recorder *recorder, uint32_t surface) {
    FAKEGL_TRACE(recorder, FAKEGL_RECORD_SURFACE_END, surface);
}

void fakegl_record_make_current(fakegl_context *context, uint32_t draw, uint32_t read) {
    fakegl_context_record *record = fakegl_record_of(context);
    record->draw_surface = draw;
    record->read_surface = read;
    fakegl_trace_current(context);
}

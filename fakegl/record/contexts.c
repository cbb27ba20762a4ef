// What EGL reports: contexts and surfaces.
#include "record/state.h"

void fakegl_record_context_created(fakegl_recorder *recorder, fakegl_context *context,
                                   const fakegl_context_class *class, const fakegl_context *share,
                                   const fakegl_context_facts *facts) {
    const uint32_t id = ++recorder->contexts_made;
    *fakegl_record_of(context) = (fakegl_context_record){
        .recorder = recorder,
        .next = recorder->contexts,
        .class = class,
        .id = id,
        .share_group = share ? fakegl_record_of(share)->share_group : id,
        .epoch = (uint32_t)recorder->counters.context_losses,
        .lost = share && fakegl_record_of(share)->lost,
    };
    recorder->contexts = context;
    FAKEGL_TELL(recorder, context_created, context, share, facts);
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
    fakegl_ledger_close_context(context, is_last_of_group);
    FAKEGL_TELL(recorder, context_destroyed, context);
}

uint32_t fakegl_record_surface_created(fakegl_recorder *recorder,
                                       const fakegl_surface_facts *facts) {
    const uint32_t id = ++recorder->surfaces_made;
    FAKEGL_TELL(recorder, surface_created, id, facts);
    return id;
}

void fakegl_record_surface_resized(fakegl_recorder *recorder, uint32_t former, uint32_t surface) {
    FAKEGL_TELL(recorder, surface_resized, former, surface);
}

void fakegl_record_surface_destroyed(fakegl_recorder *recorder, uint32_t surface) {
    FAKEGL_TELL(recorder, surface_destroyed, surface);
}

void fakegl_record_make_current(fakegl_context *context, uint32_t draw, uint32_t read) {
    fakegl_context_record *record = fakegl_record_of(context);
    record->draw_surface = draw;
    record->read_surface = read;
    FAKEGL_TELL(record->recorder, made_current, context);
}

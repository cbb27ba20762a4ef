// Sorts frames by surface, so that it does not matter in which order the surfaces end them.
#include "driver/session/state.h"

#include "base/file.h"

/// A surface, or else a context that draws without one.
typedef struct source {
    uint32_t surface, context;
} source;

static source source_of(uint32_t surface, uint32_t context) {
    return (source){surface, surface ? 0 : context};
}

static bool is_from(const fakegl_sequence *sequence, source wanted) {
    const source own = source_of(sequence->surface, sequence->context);
    return own.surface == wanted.surface && own.context == wanted.context;
}

void fakegl_sequences_note_made(fakegl_session *session, uint32_t surface, uint32_t context) {
    const source made = source_of(surface, context);
    fakegl_session_require_memory(session, assay_map_put(&session->makers, &made, sizeof made,
                                                         fakegl_this_thread(session)->birth));
}

void fakegl_sequences_note_destroyed(fakegl_session *session, uint32_t surface, uint32_t context) {
    const source destroyed = source_of(surface, context);
    assay_map_remove(&session->makers, &destroyed, sizeof destroyed);
    for (size_t i = 0; i < session->sequences.count; i++)
        session->sequences.items[i].is_closed |= is_from(&session->sequences.items[i], destroyed);
}

/// A window that its thread has made again, as after a lost context, carries on the old one's
/// frames.
static fakegl_sequence *find(const fakegl_session *session, source wanted,
                             const fakegl_thread *thread) {
    fakegl_sequence *vacant = NULL;
    for (size_t i = 0; i < session->sequences.count; i++) {
        fakegl_sequence *sequence = &session->sequences.items[i];
        if (is_from(sequence, wanted) || session->options.is_one_sequence)
            return sequence;
        if (!vacant && sequence->is_closed && sequence->thread == thread)
            vacant = sequence;
    }
    return vacant;
}

/// The report lists it before it has a frame, and only once it has its counters.
static fakegl_sequence *add(fakegl_session *session, source made) {
    const size_t index = session->sequences.count;
    char path[FAKEGL_SESSION_PATH_SIZE];
    fakegl_session_path(session, index, "counters.jsonl", path);
    if (index > 0)
        fakegl_session_require(session, assay_file_write(path, "", 0, &session->error));
    const uint64_t *maker = assay_map_find(&session->makers, &made, sizeof made);
    const fakegl_sequence sequence = {
        .birth = maker ? *maker : 0,
        .number = made.surface ? made.surface : made.context,
        .spool.folder = assay_copy_bytes(path, (size_t)(strrchr(path, '/') - path))};
    fakegl_session_require_memory(session, sequence.spool.folder &&
                                               ASSAY_PUSH(&session->sequences, sequence));
    fakegl_session_require(session, fakegl_session_save_report(session));
    return &session->sequences.items[index];
}

fakegl_sequence *fakegl_sequence_of(fakegl_session *session, const fakegl_context *context) {
    const fakegl_context_record record =
        context ? *fakegl_record_of(context) : (fakegl_context_record){0};
    const source from = source_of(record.draw_surface, record.id);
    const fakegl_thread *thread = fakegl_this_thread(session);
    fakegl_sequence *sequence = find(session, from, thread);
    if (!sequence)
        sequence = add(session, from);
    sequence->surface = record.draw_surface;
    sequence->context = record.id;
    sequence->thread = thread;
    sequence->is_closed = record.lost;
    sequence->frames_waited = 0;
    return sequence;
}

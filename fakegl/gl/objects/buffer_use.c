// Which bytes of a buffer have been written, and which are in flight.
#include "gl/objects/buffer.h"

#include "gl/context.h"
#include "record/state.h"

#include <inttypes.h>

/// A program that never lets work retire has its oldest uses forgotten beyond this many. That can
/// miss a write in flight, but never invent one.
enum {
    MAX_USES = 1 << 16
};

static fakegl_span hull(fakegl_span a, fakegl_span b) {
    return (fakegl_span){ASSAY_MIN(a.begin, b.begin), ASSAY_MAX(a.end, b.end)};
}

static void forget_old_uses(const fakegl_context *context, fakegl_buffer *buffer) {
    fakegl_buffer_use *uses = buffer->uses.items;
    size_t old = buffer->uses.count >= MAX_USES ? MAX_USES / 2 : 0;
    while (old < buffer->uses.count && fakegl_timeline_is_retired(context, uses[old].call))
        old++;
    // Moving the rest for the sake of a few would make each later use cost as much as all.
    if (old == 0 || old < buffer->uses.count / 4)
        return;
    buffer->uses.count -= old;
    memmove(uses, uses + old, buffer->uses.count * sizeof *uses);
}

void fakegl_buffer_note_read(fakegl_context *context, fakegl_buffer *buffer, fakegl_span span,
                             uint64_t call) {
    if (buffer->untraced.count > 0)
        FAKEGL_TELL(context->record.recorder, buffer_read, context, &buffer->object.record,
                    span.begin, span.end);
    if (buffer->uses.count > 0) {
        fakegl_buffer_use *last = &buffer->uses.items[buffer->uses.count - 1];
        const bool touches = span.begin <= last->span.end && last->span.begin <= span.end;
        if (last->call == call ? touches : fakegl_span_contains(span, last->span)) {
            *last = (fakegl_buffer_use){hull(last->span, span), call};
            return;
        }
    }
    if (buffer->uses.count == buffer->uses.capacity)
        forget_old_uses(context, buffer);
    (void)ASSAY_PUSH(&buffer->uses, (fakegl_buffer_use){span, call});
}

void fakegl_buffer_note_written(fakegl_buffer *buffer, fakegl_span span) {
    buffer->written = buffer->written.end ? hull(buffer->written, span) : span;
}

void fakegl_buffer_note_orphaned(fakegl_buffer *buffer) {
    buffer->written = (fakegl_span){0};
    buffer->uses.count = 0;
    buffer->last_write = 0;
}

uint64_t fakegl_buffer_reader(const fakegl_context *context, const fakegl_buffer *buffer,
                              fakegl_span span) {
    for (size_t i = buffer->uses.count; i-- > 0;) {
        const fakegl_buffer_use *use = &buffer->uses.items[i];
        if (fakegl_timeline_is_retired(context, use->call))
            break;
        if (fakegl_spans_overlap(use->span, span))
            return use->call;
    }
    return 0;
}

static uint8_t *reach(fakegl_context *context, fakegl_buffer *buffer, uint64_t offset,
                      uint64_t size) {
    static uint8_t nothing;
    if (!fakegl_buffer_check_unmapped(context, buffer))
        return NULL;
    if (size == 0)
        return &nothing;
    if (offset <= (uint64_t)buffer->size && size <= buffer->size - offset)
        return buffer->data + offset;
    fakegl_error(context, GL_INVALID_OPERATION,
                 "%" PRIu64 " bytes at %" PRIu64 " run past the end of buffer %u, at %ld", size,
                 offset, fakegl_object_name(buffer), buffer->size);
    return NULL;
}

const void *fakegl_buffer_read(fakegl_context *context, fakegl_buffer *buffer, uint64_t offset,
                               uint64_t size) {
    const uint8_t *bytes = reach(context, buffer, offset, size);
    if (bytes && size > 0)
        fakegl_buffer_note_read(context, buffer, (fakegl_span){offset, offset + size},
                                fakegl_current_site(context).call);
    return bytes;
}

void *fakegl_buffer_write(fakegl_context *context, fakegl_buffer *buffer, uint64_t offset,
                          uint64_t size) {
    uint8_t *bytes = reach(context, buffer, offset, size);
    if (bytes && size > 0) {
        fakegl_buffer_note_written(buffer, (fakegl_span){offset, offset + size});
        buffer->last_write = fakegl_current_site(context).call;
    }
    return bytes;
}

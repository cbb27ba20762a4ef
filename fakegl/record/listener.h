// How the layers above the recorder hear what happens: the trace writer, the kept calls, watches
// and the session of `assay run`. The recorder knows none of them. Its lock is held throughout.
#pragma once

#include "record/entry.h"

struct raster_draw_desc;

/// One that listens. It is the first member of its owner, to which the handlers cast it.
typedef struct fakegl_listener {
    const struct fakegl_handlers *handlers;
    struct fakegl_listener *next;
} fakegl_listener;

/// What a listener is told. Any of them may be NULL.
typedef struct fakegl_handlers {
    /// A call has the lock, and is about to be counted.
    void (*call_arrives)(fakegl_listener *self, const fakegl_entry *entry);
    /// A call is about to be carried out. Not for one that is turned away.
    void (*call_begins)(fakegl_listener *self, const fakegl_entry *entry);
    /// The call in progress has broken this rule, and raises an error.
    void (*rule_broken)(fakegl_listener *self, const char *rule);
    /// The call in progress is about to read these bytes of a buffer that has been mapped.
    void (*buffer_read)(fakegl_listener *self, const fakegl_context *context,
                        fakegl_object_record *buffer, uint64_t begin, uint64_t end);
    /// The call in progress has given the rasterizer a draw.
    void (*drawn)(fakegl_listener *self, const fakegl_context *context,
                  const struct raster_draw_desc *draw);
    /// An image is being freed, in which a listener has left this note.
    void (*image_freed)(fakegl_listener *self, void *note);
    /// A call is over, and counted.
    void (*call_ended)(fakegl_listener *self, const fakegl_entry *entry);
    /// A frame is over, and counted. `context` may be NULL; `how` says which image is the frame's.
    void (*frame_ended)(fakegl_listener *self, const fakegl_context *context, fakegl_frame_end how);

    /// `share` may be NULL.
    void (*context_created)(fakegl_listener *self, const fakegl_context *context,
                            const fakegl_context *share, const fakegl_context_facts *facts);
    /// Its leaks have been reported.
    void (*context_destroyed)(fakegl_listener *self, const fakegl_context *context);
    void (*surface_created)(fakegl_listener *self, uint32_t id, const fakegl_surface_facts *facts);
    /// The surface that was just created is `former_id` at a new size. That one is destroyed next.
    void (*surface_resized)(fakegl_listener *self, uint32_t former_id, uint32_t id);
    void (*surface_destroyed)(fakegl_listener *self, uint32_t id);
    void (*made_current)(fakegl_listener *self, const fakegl_context *context);
    /// Something other than a GL call has waited for the work of `call`.
    void (*waited)(fakegl_listener *self, const fakegl_context *context, uint64_t call);
    /// The program has asked for what the driver does not offer.
    void (*refused)(fakegl_listener *self, const char *what);

    void (*contexts_lost)(fakegl_listener *self, const fakegl_recorder *recorder);
    /// Count-only mode or the fence delay has been set.
    void (*options_changed)(fakegl_listener *self, const fakegl_recorder *recorder);
} fakegl_handlers;

/// Adds a listener, which hears each thing after those that were added before it.
void fakegl_listen(fakegl_recorder *recorder, fakegl_listener *listener,
                   const fakegl_handlers *handlers);

/// Removes a listener, if it was added. A handler may remove any listener but its own.
void fakegl_stop_listening(fakegl_recorder *recorder, const fakegl_listener *listener);

/// Calls one handler of every listener that has it.
#define FAKEGL_TELL(recorder, event, ...)                                                          \
    for (fakegl_listener *told = (recorder)->listeners; told; told = told->next)                   \
    (told->handlers->event ? told->handlers->event(told, __VA_ARGS__) : (void)0)

// Reading and replaying the traces that a driver writes (see `trace_path` in fakegl/driver.h).
//
// A trace whose program crashed is read up to its last whole frame. So is one that was cut or is
// damaged, and then the reading fails with ASSAY_ERROR_FORMAT.
#pragma once

#include "assay/texels.h"
#include "fakegl/record.h"
#include "fakegl/watch.h"
#include "fakegl/work.h"

enum {
    /// The version of the format that this library writes, and the newest that it reads.
    FAKEGL_TRACE_VERSION = 2,
};

/// A trace that is being read.
typedef struct fakegl_trace fakegl_trace;

/// Opens a trace. Its later failures go to `error` too.
ASSAY_API assay_status fakegl_trace_open(const char *path, fakegl_trace **trace,
                                         assay_error *error);

/// Closes it. Accepts NULL.
ASSAY_API void fakegl_trace_close(fakegl_trace *trace);

/// Whether the program got to close the trace, which one that crashes or is killed does not.
ASSAY_API bool fakegl_trace_is_complete(const fakegl_trace *trace);

/// Whether the trace has the counter at a position, as far as it has been read. One that is older
/// than the counter reads 0 there.
ASSAY_API bool fakegl_trace_has_counter(const fakegl_trace *trace, size_t index);

/// The kinds of entry in a trace.
typedef enum fakegl_trace_item_kind {
    FAKEGL_TRACE_END,   ///< There are no more.
    FAKEGL_TRACE_CALL,  ///< A GL call.
    FAKEGL_TRACE_EVENT, ///< What no GL call says: a new surface, a write to mapped memory, a loss.
    FAKEGL_TRACE_FRAME, ///< The end of a frame.
} fakegl_trace_item_kind;

/// One entry. Its strings last until the next is read.
typedef struct fakegl_trace_item {
    fakegl_trace_item_kind kind;
    uint64_t call; ///< The index of this call, or of the latest.
    uint64_t frame;
    const char *function; ///< Of a call, or NULL.
    const char *text;     ///< One line. Entries that differ have different texts.
    /// The totals at the latest end of a frame; at the end of a complete trace, the final ones.
    const fakegl_counters *counters;
} fakegl_trace_item;

/// Reads the next entry.
ASSAY_API assay_status fakegl_trace_next(fakegl_trace *trace, fakegl_trace_item *item);

/// A frame that has been replayed. It is valid until the visitor returns.
typedef struct fakegl_frame {
    uint64_t index;
    uint32_t width, height;   ///< Zero if the frame has no image, as when its context was lost.
    const uint8_t *pixels;    ///< RGBA8 as the framebuffer holds it, from the top row down.
    fakegl_counters counters; ///< Of this frame alone, as the fake driver counted them now...
    fakegl_counters recorded; ///< ...and as the trace has them, or the same where it has none.
    uint64_t image;           ///< Which it shows, as a `fakegl_touch` tells them apart.
} fakegl_frame;

/// The draws behind the picture of a frame that `on_frame` was given, or behind all that the frame
/// drew to, as a draw record for golden/suite.h. It lasts until the next call. NULL without
/// `keep_draws`.
ASSAY_API const char *fakegl_frame_draw_record(const fakegl_frame *frame, bool of_all_targets);

/// Receives an image, which is valid until it returns. `name` is empty for a frame's own picture.
typedef assay_status (*fakegl_image_visitor)(void *user, const char *name, const assay_image *image,
                                             assay_texels texels);

/// Visits what `assay run` would save of a frame that `on_frame` was given: its attachments, each
/// at its own precision. From another driver there is only the 8-bit picture. A failure is passed
/// on.
ASSAY_API assay_status fakegl_frame_images(const fakegl_frame *frame, fakegl_image_visitor visit,
                                           void *user);

/// How to replay a trace. Zero is the default everywhere.
typedef struct fakegl_replay_desc {
    assay_error *error; ///< May be NULL.
    const char *path;
    /// Another driver's eglGetProcAddress. The images then come from that driver.
    fakegl_proc (*get_proc_address)(const char *name);
    uint64_t first_frame; ///< Earlier ones are replayed and not reported.
    uint64_t frame_count; ///< How many to report before stopping. Default: all.
    /// Receives each frame. A failure ends the replay, and is passed on. May be NULL.
    assay_status (*on_frame)(void *user, const fakegl_frame *frame);
    fakegl_touch_visitor on_touch; ///< Receives what touches `watched`. May be NULL.
    fakegl_region watched;
    void *user;
    bool keep_draws;             ///< For fakegl_frame_draw_record().
    fakegl_work_visitor on_work; ///< Receives each call's work in those frames. May be NULL.
} fakegl_replay_desc;

/// Makes the calls of a trace again, on a driver of its own.
ASSAY_API assay_status fakegl_trace_replay(const fakegl_replay_desc *desc);

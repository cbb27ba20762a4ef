// Copies of all that a frame has drawn, each attachment at its own precision. The lock is held.
#pragma once

#include "base/map.h"
#include "formats/spool.h"
#include "record/recorder.h"

/// An image of a texture or a renderbuffer, by name, since it may be deleted at any time.
typedef struct fakegl_drawn_image {
    fakegl_object_type type;
    GLuint name;
    int32_t level, face, layer;
    uint32_t slot; ///< The `fakegl_slot` at which it was attached.
} fakegl_drawn_image;

/// What a context has drawn to, in the order of the first draws. Zero is nothing.
typedef struct fakegl_targets {
    ASSAY_ARRAY(GLuint) framebuffers;
    ASSAY_ARRAY(fakegl_drawn_image) images;
    assay_map known_images;
} fakegl_targets;

/// Adds the context's draw framebuffer and its attachments, unless they are there. False if memory
/// ran out.
bool fakegl_targets_add(fakegl_targets *targets, const fakegl_context *context);

/// Frees the lists.
void fakegl_targets_free(fakegl_targets *targets);

/// Adds to `spool` the frame that `context`, which may be NULL, has just ended: the framebuffer
/// that `how` shows, with all its attachments that hold anything. The rest of `drawn` is added at a
/// glFinish, which picks out none, and when the frame has not drawn to the one that it shows.
assay_status fakegl_capture_frame(const fakegl_context *context, fakegl_frame_end how,
                                  const fakegl_targets *drawn, assay_spool *spool,
                                  assay_error *error);

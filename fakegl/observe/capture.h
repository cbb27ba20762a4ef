// Copies of all that a frame has drawn, each attachment at its own precision. The lock is held.
#pragma once

#include "assay/image.h"
#include "assay/texels.h"
#include "base/memory.h"
#include "record/recorder.h"

/// The names of the framebuffers that a context has drawn to, in the order of their first draws.
typedef ASSAY_ARRAY(GLuint) fakegl_targets;

/// Adds the context's draw framebuffer, unless it is there. False if memory ran out.
bool fakegl_targets_add(fakegl_targets *targets, const fakegl_context *context);

/// One image of a frame. It owns its memory, so it can be saved at any time and on any thread.
typedef struct fakegl_capture {
    /// Empty for the frame's own picture; otherwise such as "color1" or "target2-depth".
    char name[sizeof "target4294967295-color4294967295"];
    assay_image picture;
    assay_texels texels; ///< Only where the picture's 8 bits a channel lose something.
} fakegl_capture;

/// The images of a frame, its own picture first if it has one.
typedef ASSAY_ARRAY(fakegl_capture) fakegl_captures;

/// Captures the frame that `context`, which may be NULL, has just ended: the framebuffer that `how`
/// shows, with all its attachments that hold anything. The other framebuffers in `drawn` are added
/// at a glFinish, which picks out none, and when the frame has not drawn to the one that it shows.
assay_status fakegl_capture_frame(const fakegl_context *context, fakegl_frame_end how,
                                  const fakegl_targets *drawn, fakegl_captures *captures,
                                  assay_error *error);

/// Frees the images. The list is empty again.
void fakegl_captures_free(fakegl_captures *captures);

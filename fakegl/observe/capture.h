// Copies of all that a frame has drawn, each attachment at its own precision. The lock is held.
#pragma once

#include "formats/spool.h"
#include "record/recorder.h"

/// The names of the framebuffers that a context has drawn to, in the order of their first draws.
typedef ASSAY_ARRAY(GLuint) fakegl_targets;

/// Adds the context's draw framebuffer, unless it is there. False if memory ran out.
bool fakegl_targets_add(fakegl_targets *targets, const fakegl_context *context);

/// Adds to `spool` the frame that `context`, which may be NULL, has just ended: the framebuffer
/// that `how` shows, with all its attachments that hold anything. The other framebuffers in `drawn`
/// are added at a glFinish, which picks out none, and when the frame has not drawn to the one that
/// it shows.
assay_status fakegl_capture_frame(const fakegl_context *context, fakegl_frame_end how,
                                  const fakegl_targets *drawn, assay_spool *spool,
                                  assay_error *error);

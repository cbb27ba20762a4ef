// The end of a frame, and its image. The recorder's lock is held.
#pragma once

#include "assay/image.h"
#include "record/recorder.h"

/// Ends the frame, by a call on `context`, which may be NULL. `how` says which image is the
/// frame's.
void fakegl_end_frame(fakegl_recorder *recorder, fakegl_context *context, fakegl_frame_end how);

/// The context's draw surface, of any kind, has been swapped; also on a lost context.
void fakegl_record_swap(fakegl_context *context);

/// The image of a frame that has just ended; one with no pixels if there is none.
assay_status fakegl_frame_image(const fakegl_context *context, fakegl_frame_end how,
                                assay_image *image, assay_error *error);

/// The colour buffer of the framebuffer that is bound to `target`, likewise.
assay_status fakegl_snapshot(const fakegl_context *context, GLenum target, assay_image *image,
                             assay_error *error);

/// Turns an image upside down.
void fakegl_flip_rows(assay_image *image);

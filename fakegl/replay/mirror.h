// Repeating on another driver what replay has just done on the fake one.
//
// The fake runs every call first. So only valid calls get here, with memory of the right size, and
// the fake's state says what each name and location means.
#pragma once

#include "assay/image.h"
#include "record/recorder.h"
#include "replay/player.h"

/// Zero is a mirror that has not been opened.
typedef struct fakegl_mirror {
    fakegl_player player;
    assay_map translations; ///< From the fake's names, locations and block indices to the driver's.
} fakegl_mirror;

/// Frees the mirror and its player.
void fakegl_mirror_close(fakegl_mirror *mirror);

/// Repeats a call that has succeeded in the fake `context`.
assay_status fakegl_mirror_call(fakegl_mirror *mirror, fakegl_context *context, fakegl_call_id id,
                                const fakegl_argument *arguments, fakegl_argument result);

/// Points an attribute at the client-side array that it has in `context`.
void fakegl_mirror_client_array(fakegl_mirror *mirror, fakegl_context *context, GLuint location);

/// Writes to the mapping of the buffer that is bound to `target`.
void fakegl_mirror_write_mapped(fakegl_mirror *mirror, GLenum target, uint64_t offset,
                                const void *bytes, size_t size);

/// Writes to the buffer that has this name in `context`.
assay_status fakegl_mirror_write_buffer(fakegl_mirror *mirror, const fakegl_context *context,
                                        GLuint name, uint64_t offset, const void *bytes,
                                        size_t size);

/// Overwrites the fake's image of a frame with the driver's.
assay_status fakegl_mirror_read_frame(fakegl_mirror *mirror, fakegl_frame_end how,
                                      assay_image *image);

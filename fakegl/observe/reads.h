// Which image a call reads or writes, and which texel of it, in the program's own terms.
#pragma once

#include "base/memory.h"
#include "fakegl/watch.h"
#include "gl/texture/state.h"

/// A level and layer of a texture, a renderbuffer, or a buffer of a surface. Zero is none.
typedef struct fakegl_found_image {
    uint64_t id; ///< The same in every replay of a trace.
    fakegl_plane plane;
    const fakegl_object *object; ///< NULL for a surface.
} fakegl_found_image;

/// The texture that a valid target names, and the face.
fakegl_texture_image fakegl_image_named(const fakegl_context *context, GLenum target, GLint level);

/// One layer of such an image.
fakegl_found_image fakegl_image_of_texture(fakegl_texture_image image, int32_t layer);

/// The picture of a frame that has ended so.
fakegl_found_image fakegl_shown_image(const fakegl_context *context, fakegl_frame_end how);

/// Lists the images of the draw framebuffer, its draw buffers first, and returns their number.
uint32_t fakegl_list_drawn_images(const fakegl_context *context, uint64_t ids[FAKEGL_SLOT_COUNT]);

/// `texture 2 "atlas"`, or `the surface`.
const char *fakegl_name_image(fakegl_found_image image, assay_arena *names);

/// How many offsets a glCopyTex* function has after its target and level; -1 for other functions.
int fakegl_copy_offsets(fakegl_call_id id);

/// A lookup of the draw in progress.
fakegl_texel_read fakegl_describe_lookup(const fakegl_context *context,
                                         const raster_spied_lookup *lookup, assay_arena *names);

/// A texel of the read buffer. It is of no image if it lies outside.
fakegl_texel_read fakegl_describe_copied(const fakegl_context *context, int64_t x, int64_t y,
                                         assay_arena *names);

// The checks and the allocation that all calls which specify a texture's images share.
#pragma once

#include "gl/texture/texture.h"

/// What a call says of an image: a whole one, at the origin, or a part of one.
typedef struct fakegl_image_call {
    bool is_3d; ///< The call's name ends in 3D.
    GLenum target;
    GLint level;
    raster_box box;
    GLint border;
} fakegl_image_call;

/// Finds the image that a call names. False after an error.
bool fakegl_find_image(fakegl_context *context, const fakegl_image_call *call,
                       fakegl_texture_image *image);

/// Whether the image may be made anew with the call's size and this format. False after an error.
bool fakegl_check_new_image(fakegl_context *context, const fakegl_image_call *call,
                            fakegl_texture_image image, const fakegl_format *format);

/// The storage of an image, if it exists and holds all of `box`. NULL after an error.
fakegl_storage *fakegl_find_region(fakegl_context *context, fakegl_texture_image image,
                                   raster_box box);

/// Makes storage for a call, unless a fault or the memory forbids. False after GL_OUT_OF_MEMORY.
bool fakegl_allocate_storage(fakegl_context *context, const fakegl_format *format, raster_box box,
                             int32_t samples, fakegl_storage *storage);

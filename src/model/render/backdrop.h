/// The backdrop: a copy of what a pass has drawn so far, for parts that are seen through.
#pragma once

#include "device/device.h"

/// Zero has no copy yet.
typedef struct assay_backdrop {
    assay_gl_name texture, framebuffer;
    assay_pixel_rect area; ///< of the pass's target, with y up as in GL
} assay_backdrop;

/// Copies the open pass's viewport, and makes its mipmaps.
assay_status assay_backdrop_capture(assay_backdrop *backdrop, assay_device *device);

/// Deletes the copy. May be repeated.
void assay_backdrop_delete(assay_backdrop *backdrop, assay_device *device);

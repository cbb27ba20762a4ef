/// Which memory the pending draws read and write.
#pragma once

#include "batch/layout.h"

enum {
    RASTER_MAX_PENDING_VIEWS = 1024
};

/// The images of a texture view.
typedef struct raster_image_span {
    const raster_image *images;
    uint32_t count;
} raster_image_span;

/// The views that pending draws sample, each once. Zero is the empty set.
typedef struct raster_read_set {
    uint32_t count;
    raster_image_span views[RASTER_MAX_PENDING_VIEWS];
    uint16_t table[2 * RASTER_MAX_PENDING_VIEWS]; ///< By hash: one more than an index, or 0.
} raster_read_set;

/// The images of `view`; none if it is incomplete.
raster_image_span raster_view_images(const raster_texture_view *view);

/// Adds a view to a set that has room. False if it is there already.
bool raster_read_set_add(raster_read_set *set, raster_image_span view);

/// Empties a set.
void raster_read_set_clear(raster_read_set *set);

/// Whether a view of the set has texels among these bytes.
bool raster_read_set_overlaps(const raster_read_set *set, const void *memory, size_t size);

/// Whether a layer of the target has texels among these bytes.
bool raster_layout_overlaps(const raster_layout *layout, const void *memory, size_t size);

/// The bytes from the first texel of an image to the end of its last.
size_t raster_image_extent(const raster_image *image);

/// Whether an image has texels among these bytes.
bool raster_image_overlaps(const raster_image *image, const void *memory, size_t size);

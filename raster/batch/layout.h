/// How a target is cut into tiles, and how each of its images is held while a tile is drawn.
#pragma once

#include "batch/primitive.h"

enum {
    RASTER_TILE_BITS = 6,
    RASTER_TILE_SIZE = 1 << RASTER_TILE_BITS,
    RASTER_TILE_PIXELS = RASTER_TILE_SIZE * RASTER_TILE_SIZE,
    RASTER_MAX_TILES =
        (RASTER_MAX_TARGET_SIZE / RASTER_TILE_SIZE) * (RASTER_MAX_TARGET_SIZE / RASTER_TILE_SIZE),
};

/// A quad: the index of its first word in a plane, and in the high half, its coverage. That has
/// four bits a sample, one for each pixel.
typedef uint32_t raster_quad;

enum {
    RASTER_QUAD_PIXELS = 4, ///< (x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1).
    RASTER_QUAD_INDEX_MASK = RASTER_TILE_PIXELS - RASTER_QUAD_PIXELS,
    RASTER_COVERAGE_SHIFT = 16,
    RASTER_PIXEL_SAMPLES = 0x1111, ///< The coverage bits of the first pixel.
};

/// The layers of a target: its colour images, then these.
enum {
    RASTER_LAYER_DEPTH = RASTER_MAX_COLOR_TARGETS,
    RASTER_LAYER_STENCIL,
    RASTER_LAYER_COUNT,
};

/// One layer. If it is cached, a tile holds it as a word a sample: RGBA8, or the depth or stencil
/// value. Colour formats that do not fit in RGBA8 are drawn in place.
typedef struct raster_layer {
    raster_image image; ///< Without texels if the target lacks the layer.
    bool cached;
    bool has_kernel; ///< If not, it can be drawn in SIMD, as every format that GL draws into can.
    bool swaps_red_and_blue;
    bool is_shared; ///< Its texels hold both depth and stencil.
    uint8_t texel_size;
    uint8_t offset, size; ///< Of the bytes in a texel that hold the word.
    uint8_t shift;        ///< Of the word within those bytes.
    uint32_t mask;        ///< The bits of the word that are stored.
    uint32_t fill;        ///< What its other bits read as.
} raster_layer;

/// A target, ready to draw into.
typedef struct raster_layout {
    raster_area area;
    uint32_t columns, rows; ///< Of tiles.
    uint32_t samples;
    uint32_t present;  ///< A bit for each layer that the target has.
    uint32_t cached;   ///< Those of them that are cached.
    float depth_scale; ///< The stored value of depth 1, or 0 if depth is stored as a float.
    raster_layer layers[RASTER_LAYER_COUNT];
} raster_layout;

/// Lays out `target`.
void raster_layout_init(raster_layout *layout, const raster_target *target);

/// Whether `layout` was made from a target with the same images.
bool raster_layout_matches(const raster_layout *layout, const raster_target *target);

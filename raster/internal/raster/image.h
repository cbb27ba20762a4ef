// Images in memory, and the operations on whole rectangles of them.
#pragma once

#include "raster/format.h"

enum {
    RASTER_MAX_IMAGE_SIZE = 8192,   ///< Texels along x or y.
    RASTER_MAX_IMAGE_LAYERS = 2048, ///< Layers or slices.
    RASTER_MAX_LEVELS = 14,         ///< The mipmap chain of the largest image.
    RASTER_MULTISAMPLE_COUNT = 4,   ///< The only sample count above one.
    RASTER_IMAGE_PADDING = 64,      ///< Readable bytes after the last texel, for vector loads.
};

/// Texels, with row 0 first. The struct is a view: copying it shares the texels.
///
/// Each sample of a multisampled image is a plane of its own, so one sample of one layer is an
/// ordinary 2D image. An image that raster_image_create made has tight rows, starts on a 64-byte
/// boundary, is padded, and is under 2 GiB, so that any offset into it fits an int32_t.
typedef struct raster_image {
    uint8_t *texels;
    raster_format format;
    int32_t width;
    int32_t height;
    int32_t layers;      ///< 1 for a 2D image.
    int32_t samples;     ///< 1 or RASTER_MULTISAMPLE_COUNT.
    size_t row_pitch;    ///< Bytes from a row to the next.
    size_t layer_pitch;  ///< Bytes from a layer to the next.
    size_t sample_pitch; ///< Bytes from a sample's plane to the next.
} raster_image;

/// A box of texels: its first corner and its size.
typedef struct raster_box {
    int32_t x, y, z;
    int32_t width, height, layers;
} raster_box;

/// Allocates an image of zeros (opaque black for RGBX8). An empty one gets no texels.
/// Returns false, and leaves `image` zeroed, when it is too large or memory runs out.
bool raster_image_create(raster_image *image, raster_format format, int32_t width, int32_t height,
                         int32_t layers, int32_t samples);

/// Frees what raster_image_create allocated and zeroes `image`.
void raster_image_destroy(raster_image *image);

/// The bytes that the texels of a created image occupy.
size_t raster_image_size(const raster_image *image);

/// The address of a texel of sample 0.
uint8_t *raster_image_texel(const raster_image *image, int32_t x, int32_t y, int32_t layer);

/// A view of `box`, which must lie inside the image.
raster_image raster_image_crop(const raster_image *image, raster_box box);

/// A view of one layer, with all its samples.
raster_image raster_image_layer(const raster_image *image, int32_t layer);

/// Copies between views of one size, converting the format. A multisampled source is resolved:
/// colour is averaged; integers, depth and stencil are those of sample 0.
void raster_image_copy(const raster_image *to, const raster_image *from);

/// Two corners of a rectangle. The second may lie before the first, which mirrors.
typedef struct raster_corners {
    int32_t x0, y0, x1, y1;
} raster_corners;

/// A scaled copy between 2D views. Any corners are safe.
typedef struct raster_blit {
    const raster_image *to;
    const raster_image *from; ///< Resolved as by raster_image_copy if it is multisampled.
    raster_corners to_corners;
    raster_corners from_corners;
    raster_corners clip;  ///< Only texels of `to` inside it are written. Not mirrored.
    unsigned channel_set; ///< The channels written, as for raster_format_write_mask.
    bool linear;
} raster_blit;

/// The ETC2 and EAC encodings, all in blocks of 4x4 texels.
typedef enum raster_compression {
    RASTER_COMPRESSION_NONE,
    RASTER_COMPRESSION_ETC2_RGB,      ///< Decodes to four bytes a texel, as the next two do.
    RASTER_COMPRESSION_ETC2_RGB_A1,   ///< Punch-through alpha.
    RASTER_COMPRESSION_ETC2_RGBA,     ///< An EAC block of alpha, then an ETC2 block.
    RASTER_COMPRESSION_EAC_R,         ///< Decodes to R16.
    RASTER_COMPRESSION_EAC_R_SIGNED,  ///< Decodes to R16_SNORM.
    RASTER_COMPRESSION_EAC_RG,        ///< Decodes to RG16.
    RASTER_COMPRESSION_EAC_RG_SIGNED, ///< Decodes to RG16_SNORM.
} raster_compression;

/// The side of a compressed block, in texels.
enum {
    RASTER_BLOCK_SIDE = 4
};

/// The bytes that an image of this size takes when compressed.
uint64_t raster_compressed_size(raster_compression compression, int32_t width, int32_t height,
                                int32_t layers);

/// Fills `to` from the blocks that cover it, row by row and layer by layer.
void raster_image_decompress(const raster_image *to, raster_compression compression,
                             const uint8_t *blocks);

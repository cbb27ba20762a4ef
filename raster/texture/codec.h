// The codec that operations on whole images convert with: plain C, or a kernel with the same bits.
#pragma once

#include "base/isa.h"
#include "raster/image.h"

/// raster_format_decode and raster_format_encode.
typedef struct raster_codec {
    void (*decode)(raster_format format, const void *texels, size_t count,
                   raster_scalar *const channels[4]);
    void (*encode)(raster_format format, const raster_scalar *const channels[4], size_t count,
                   void *texels);
} raster_codec;
extern const raster_codec raster_plain_codec;
ASSAY_DECLARE_KERNELS(const raster_codec, raster_codec);

/// Converts `count` adjacent texels between formats that are both integer or both not.
void raster_convert_with(const raster_codec *codec, raster_format to_format, void *to,
                         raster_format from_format, const void *from, size_t count);

/// raster_copy and raster_copy_scaled, on one thread.
void raster_copy_with(const raster_codec *codec, const raster_image *to, const raster_image *from);
void raster_blit_with(const raster_codec *codec, const raster_blit *blit);

/// Likewise raster_downsample, for the rows of each layer from `first` up to `end`.
void raster_downsample_with(const raster_codec *codec, const raster_image *to,
                            const raster_image *from, int32_t first, int32_t end);

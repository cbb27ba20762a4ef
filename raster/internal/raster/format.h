// Texel formats: the one table that describes them, and conversion to and from lanes.
//
// The results are those of the pixel contract only in the default floating-point state.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// One channel of one lane. The format's kind says which member holds the value.
typedef union raster_scalar {
    float f;
    int32_t i;
    uint32_t u;
} raster_scalar;

/// A layout of one texel in memory. Images and clients' pixels are both described by these.
typedef enum raster_format {
    RASTER_FORMAT_NONE,

    RASTER_FORMAT_R8,
    RASTER_FORMAT_RG8,
    RASTER_FORMAT_RGB8,
    RASTER_FORMAT_RGBX8, ///< RGB in four bytes. The fourth is always 255, so it reads as RGBA8.
    RASTER_FORMAT_RGBA8,
    RASTER_FORMAT_BGRA8,
    RASTER_FORMAT_A8,
    RASTER_FORMAT_L8,
    RASTER_FORMAT_LA8,
    RASTER_FORMAT_SRGB8,
    RASTER_FORMAT_SRGB8_A8,
    RASTER_FORMAT_R16,
    RASTER_FORMAT_RG16,
    RASTER_FORMAT_RGB565,
    RASTER_FORMAT_RGBA4,
    RASTER_FORMAT_RGB5_A1,
    RASTER_FORMAT_RGB10_A2,

    RASTER_FORMAT_R8_SNORM,
    RASTER_FORMAT_RG8_SNORM,
    RASTER_FORMAT_RGB8_SNORM,
    RASTER_FORMAT_RGBA8_SNORM,
    RASTER_FORMAT_R16_SNORM,
    RASTER_FORMAT_RG16_SNORM,

    RASTER_FORMAT_R16F,
    RASTER_FORMAT_RG16F,
    RASTER_FORMAT_RGB16F,
    RASTER_FORMAT_RGBA16F,
    RASTER_FORMAT_A16F,
    RASTER_FORMAT_L16F,
    RASTER_FORMAT_LA16F,
    RASTER_FORMAT_R32F,
    RASTER_FORMAT_RG32F,
    RASTER_FORMAT_RGB32F,
    RASTER_FORMAT_RGBA32F,
    RASTER_FORMAT_A32F,
    RASTER_FORMAT_L32F,
    RASTER_FORMAT_LA32F,
    RASTER_FORMAT_R11F_G11F_B10F,
    RASTER_FORMAT_RGB9_E5,

    RASTER_FORMAT_R8UI,
    RASTER_FORMAT_RG8UI,
    RASTER_FORMAT_RGB8UI,
    RASTER_FORMAT_RGBA8UI,
    RASTER_FORMAT_R16UI,
    RASTER_FORMAT_RG16UI,
    RASTER_FORMAT_RGB16UI,
    RASTER_FORMAT_RGBA16UI,
    RASTER_FORMAT_R32UI,
    RASTER_FORMAT_RG32UI,
    RASTER_FORMAT_RGB32UI,
    RASTER_FORMAT_RGBA32UI,
    RASTER_FORMAT_RGB10_A2UI,

    RASTER_FORMAT_R8I,
    RASTER_FORMAT_RG8I,
    RASTER_FORMAT_RGB8I,
    RASTER_FORMAT_RGBA8I,
    RASTER_FORMAT_R16I,
    RASTER_FORMAT_RG16I,
    RASTER_FORMAT_RGB16I,
    RASTER_FORMAT_RGBA16I,
    RASTER_FORMAT_R32I,
    RASTER_FORMAT_RG32I,
    RASTER_FORMAT_RGB32I,
    RASTER_FORMAT_RGBA32I,

    RASTER_FORMAT_D16,     ///< One uint16_t.
    RASTER_FORMAT_D24,     ///< One uint32_t: depth << 8.
    RASTER_FORMAT_D32,     ///< One uint32_t. Clients' pixels only: never a target.
    RASTER_FORMAT_D32F,    ///< One float.
    RASTER_FORMAT_D24_S8,  ///< One uint32_t: depth << 8 | stencil.
    RASTER_FORMAT_D32F_S8, ///< A float, then a uint32_t whose low byte is the stencil.
    RASTER_FORMAT_S8,      ///< One byte.

    RASTER_FORMAT_COUNT
} raster_format;

/// What the bits of a channel mean. Stencil is an unsigned integer whatever the kind.
typedef enum raster_format_kind {
    RASTER_KIND_UNORM,           ///< Decodes to a float in [0, 1].
    RASTER_KIND_SRGB,            ///< As UNORM, with the sRGB curve on red, green and blue.
    RASTER_KIND_SNORM,           ///< Decodes to a float in [-1, 1].
    RASTER_KIND_FLOAT,           ///< A float of 32, 16, 11 or 10 bits.
    RASTER_KIND_SHARED_EXPONENT, ///< Three 9-bit mantissas under one exponent.
    RASTER_KIND_UINT,
    RASTER_KIND_SINT,
} raster_format_kind;

/// Where depth and stencil formats put their two values among the four channels.
enum {
    RASTER_CHANNEL_DEPTH = 0,
    RASTER_CHANNEL_STENCIL = 1
};

/// The size of the largest texel, in bytes.
enum {
    RASTER_MAX_TEXEL_SIZE = 16
};

/// A normalized byte decodes by multiplying with this, which takes 255 to exactly 1.
#define RASTER_BYTE_TO_UNIT (1.0f / 255.0f)

/// The place of one channel in a little-endian texel. A channel that is absent has no bits.
typedef struct raster_channel {
    uint8_t shift;
    uint8_t bits;
} raster_channel;

/// One row of the format table.
typedef struct raster_format_info {
    const char *name;
    uint8_t size; ///< Bytes a texel.
    raster_format_kind kind;
    raster_channel channels[4]; ///< Red, green, blue, alpha; or depth, stencil.
    bool luminance;             ///< Red is luminance: it decodes to green and blue as well.
    bool depth;
    bool stencil;
    uint8_t filler; ///< The value of the bytes that hold no channel.
} raster_format_info;

/// Returns the row of `format`.
const raster_format_info *raster_format_describe(raster_format format);

/// Whether texels decode to integers rather than to floats.
static inline bool raster_format_is_integer(const raster_format_info *info) {
    return info->kind == RASTER_KIND_UINT || info->kind == RASTER_KIND_SINT;
}

/// Whether every channel is one normalized, linear byte.
bool raster_format_is_bytes(const raster_format_info *info);

/// Decodes `count` adjacent texels into one array a channel; a NULL array is skipped. sRGB becomes
/// linear. Absent channels read as 0, and absent alpha as 1 (or 1.0).
void raster_format_decode(raster_format format, const void *texels, size_t count,
                          raster_scalar *const channels[4]);

/// Encodes `count` adjacent texels. Values are clamped to the format's range and rounded to nearest
/// (normalized: `value * max + 0.5`, truncated). NaN becomes 0, or the one quiet NaN in a float
/// format. Arrays of absent channels are not read.
void raster_format_encode(raster_format format, const raster_scalar *const channels[4],
                          size_t count, void *texels);

/// As raster_format_decode, for one texel.
void raster_format_decode_texel(raster_format format, const void *texel, raster_scalar value[4]);

/// As raster_format_encode, for one texel.
void raster_format_encode_texel(raster_format format, const raster_scalar value[4], void *texel);

/// Sets in `mask` the bits of a texel that hold the channels in `channel_set` (bit 0 is red or
/// depth), so that a masked write is `(old & ~mask) | (new & mask)`.
void raster_format_write_mask(raster_format format, unsigned channel_set,
                              uint8_t mask[RASTER_MAX_TEXEL_SIZE]);

/// Widens an IEEE half, exactly.
float raster_half_to_float(uint16_t half);

/// Narrows to an IEEE half, rounding to nearest even.
uint16_t raster_float_to_half(float value);

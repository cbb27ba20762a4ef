// The table of texel formats.
#include "raster/format.h"

#include <string.h>

// Channels of equal width, side by side in the order that the name spells.
#define R(bits) .size = (bits) / 8, .channels = {{0, bits}}
#define RG(bits) .size = (bits) / 4, .channels = {{0, bits}, {bits, bits}}
#define RGB(bits) .size = 3 * (bits) / 8, .channels = {{0, bits}, {bits, bits}, {2 * (bits), bits}}
#define RGBA(bits)                                                                                 \
    .size = (bits) / 2,                                                                            \
    .channels = {{0, bits}, {bits, bits}, {2 * (bits), bits}, {3 * (bits), bits}}
#define A(bits) .size = (bits) / 8, .channels = {[3] = {0, bits}}
#define L(bits) R(bits), .luminance = true
#define LA(bits) .size = (bits) / 4, .channels = {{0, bits}, [3] = {bits, bits}}, .luminance = true
// Any other layout: the size in bytes, then each channel's {shift, bits}.
#define PACKED(bytes, ...) .size = (bytes), .channels = {__VA_ARGS__}

#define ROW(format, meaning, ...)                                                                  \
    [RASTER_FORMAT_##format] = {.name = #format, .kind = RASTER_KIND_##meaning, __VA_ARGS__}

static const raster_format_info formats[RASTER_FORMAT_COUNT] = {
    ROW(NONE, UNORM, .size = 0),

    ROW(R8, UNORM, R(8)),
    ROW(RG8, UNORM, RG(8)),
    ROW(RGB8, UNORM, RGB(8)),
    ROW(RGBX8, UNORM, PACKED(4, {0, 8}, {8, 8}, {16, 8}), .filler = UINT8_MAX),
    ROW(RGBA8, UNORM, RGBA(8)),
    ROW(BGRA8, UNORM, PACKED(4, {16, 8}, {8, 8}, {0, 8}, {24, 8})),
    ROW(A8, UNORM, A(8)),
    ROW(L8, UNORM, L(8)),
    ROW(LA8, UNORM, LA(8)),
    ROW(SRGB8, SRGB, RGB(8)),
    ROW(SRGB8_A8, SRGB, RGBA(8)),
    ROW(R16, UNORM, R(16)),
    ROW(RG16, UNORM, RG(16)),
    ROW(RGB565, UNORM, PACKED(2, {11, 5}, {5, 6}, {0, 5})),
    ROW(RGBA4, UNORM, PACKED(2, {12, 4}, {8, 4}, {4, 4}, {0, 4})),
    ROW(RGB5_A1, UNORM, PACKED(2, {11, 5}, {6, 5}, {1, 5}, {0, 1})),
    ROW(RGB10_A2, UNORM, PACKED(4, {0, 10}, {10, 10}, {20, 10}, {30, 2})),

    ROW(R8_SNORM, SNORM, R(8)),
    ROW(RG8_SNORM, SNORM, RG(8)),
    ROW(RGB8_SNORM, SNORM, RGB(8)),
    ROW(RGBA8_SNORM, SNORM, RGBA(8)),
    ROW(R16_SNORM, SNORM, R(16)),
    ROW(RG16_SNORM, SNORM, RG(16)),

    ROW(R16F, FLOAT, R(16)),
    ROW(RG16F, FLOAT, RG(16)),
    ROW(RGB16F, FLOAT, RGB(16)),
    ROW(RGBA16F, FLOAT, RGBA(16)),
    ROW(A16F, FLOAT, A(16)),
    ROW(L16F, FLOAT, L(16)),
    ROW(LA16F, FLOAT, LA(16)),
    ROW(R32F, FLOAT, R(32)),
    ROW(RG32F, FLOAT, RG(32)),
    ROW(RGB32F, FLOAT, RGB(32)),
    ROW(RGBA32F, FLOAT, RGBA(32)),
    ROW(A32F, FLOAT, A(32)),
    ROW(L32F, FLOAT, L(32)),
    ROW(LA32F, FLOAT, LA(32)),
    ROW(R11F_G11F_B10F, FLOAT, PACKED(4, {0, 11}, {11, 11}, {22, 10})),
    ROW(RGB9_E5, SHARED_EXPONENT, PACKED(4, {0, 9}, {9, 9}, {18, 9})),

    ROW(R8UI, UINT, R(8)),
    ROW(RG8UI, UINT, RG(8)),
    ROW(RGB8UI, UINT, RGB(8)),
    ROW(RGBA8UI, UINT, RGBA(8)),
    ROW(R16UI, UINT, R(16)),
    ROW(RG16UI, UINT, RG(16)),
    ROW(RGB16UI, UINT, RGB(16)),
    ROW(RGBA16UI, UINT, RGBA(16)),
    ROW(R32UI, UINT, R(32)),
    ROW(RG32UI, UINT, RG(32)),
    ROW(RGB32UI, UINT, RGB(32)),
    ROW(RGBA32UI, UINT, RGBA(32)),
    ROW(RGB10_A2UI, UINT, PACKED(4, {0, 10}, {10, 10}, {20, 10}, {30, 2})),

    ROW(R8I, SINT, R(8)),
    ROW(RG8I, SINT, RG(8)),
    ROW(RGB8I, SINT, RGB(8)),
    ROW(RGBA8I, SINT, RGBA(8)),
    ROW(R16I, SINT, R(16)),
    ROW(RG16I, SINT, RG(16)),
    ROW(RGB16I, SINT, RGB(16)),
    ROW(RGBA16I, SINT, RGBA(16)),
    ROW(R32I, SINT, R(32)),
    ROW(RG32I, SINT, RG(32)),
    ROW(RGB32I, SINT, RGB(32)),
    ROW(RGBA32I, SINT, RGBA(32)),

    ROW(D16, UNORM, R(16), .depth = true),
    ROW(D24, UNORM, PACKED(4, {8, 24}), .depth = true),
    ROW(D32, UNORM, R(32), .depth = true),
    ROW(D32F, FLOAT, R(32), .depth = true),
    ROW(D24_S8, UNORM, PACKED(4, {8, 24}, {0, 8}), .depth = true, .stencil = true),
    ROW(D32F_S8, FLOAT, PACKED(8, {0, 32}, {32, 8}), .depth = true, .stencil = true),
    ROW(S8, UNORM, PACKED(1, [RASTER_CHANNEL_STENCIL] = {0, 8}), .stencil = true),
};

const raster_format_info *raster_format_describe(raster_format format) {
    return &formats[format];
}

bool raster_format_is_bytes(const raster_format_info *info) {
    for (int c = 0; c < 4; c++) {
        if (info->channels[c].bits != 0 && info->channels[c].bits != 8) {
            return false;
        }
    }
    return info->kind == RASTER_KIND_UNORM && !info->stencil;
}

void raster_format_write_mask(raster_format format, unsigned channel_set,
                              uint8_t mask[RASTER_MAX_TEXEL_SIZE]) {
    memset(mask, 0, RASTER_MAX_TEXEL_SIZE);
    for (unsigned c = 0; c < 4; c++) {
        const raster_channel channel = formats[format].channels[c];
        if (channel_set >> c & 1) {
            uint64_t bits = (((uint64_t)1 << channel.bits) - 1) << channel.shift % 8;
            for (size_t byte = channel.shift / 8; bits != 0; byte++, bits >>= 8) {
                mask[byte] |= (uint8_t)bits;
            }
        }
    }
}

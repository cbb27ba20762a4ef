/// Reading a `golden_image` whatever its depth.
#pragma once

#include "base/memory.h"
#include "golden/compare.h"

/// One 8-bit level in 16-bit units: 255 * 257 is 65535.
enum {
    GOLDEN_LEVEL = 257
};

/// A pixel at 16 bits a channel.
typedef struct golden_pixel {
    uint16_t channels[4];
} golden_pixel;

/// The pixel at (x, y), which lies inside the image.
static inline golden_pixel golden_pixel_at(const golden_image *image, uint32_t x, uint32_t y) {
    const size_t first = ((size_t)y * image->width + x) * 4;
    golden_pixel pixel;
    for (size_t channel = 0; channel < 4; channel++)
        pixel.channels[channel] =
            image->is_16_bit
                ? ((const uint16_t *)image->samples)[first + channel]
                : (uint16_t)(((const uint8_t *)image->samples)[first + channel] * GOLDEN_LEVEL);
    return pixel;
}

/// The largest difference in any channel, in 16-bit units.
static inline uint32_t golden_pixel_delta(golden_pixel a, golden_pixel b) {
    int largest = 0;
    for (size_t channel = 0; channel < 4; channel++)
        largest = ASSAY_MAX(largest, __builtin_abs(a.channels[channel] - b.channels[channel]));
    return (uint32_t)largest;
}

/// The difference of the texels at (x, y), in 16-bit units: 0 only if their bits are equal.
uint32_t golden_texel_delta(const golden_image *a, const golden_image *b, uint32_t x, uint32_t y);

/// Whether both images have texels, and of one type.
static inline bool golden_have_texels(const golden_image *a, const golden_image *b) {
    return a->texels.type != ASSAY_TEXELS_NONE && a->texels.type == b->texels.type;
}

/// The largest difference at (x, y), of the pixels or of their texels, in 16-bit units.
static inline uint32_t golden_delta_at(const golden_image *a, const golden_image *b, uint32_t x,
                                       uint32_t y) {
    const uint32_t shown = golden_pixel_delta(golden_pixel_at(a, x, y), golden_pixel_at(b, x, y));
    const uint32_t exact = golden_have_texels(a, b) ? golden_texel_delta(a, b, x, y) : 0;
    return ASSAY_MAX(shown, exact);
}

/// Whether, in each image, the pixel at (x, y) lies within `slack` of the range that the other has
/// in the 3x3 around it. Both ways, so that a thin line that one image lacks is no edge effect.
bool golden_is_edge_effect(const golden_image *a, const golden_image *b, uint32_t x, uint32_t y,
                           uint64_t slack);

/// The value of one channel of the texel at (x, y).
double golden_texel_at(const golden_image *image, uint32_t x, uint32_t y, uint32_t channel);

/// The word for a type in records and messages: "8-bit", "float", "int" or "uint".
const char *golden_texel_type_name(assay_texel_type type);

/// Encodes an 8-bit image as PNG, with its texels and its draw record. The caller frees the array.
assay_status golden_image_encode(const golden_image *image, assay_bytes *png, assay_error *error);

/// Writes any image so.
assay_status golden_image_save(const char *path, const golden_image *image, assay_error *error);

enum {
    GOLDEN_SAMPLED_PIXELS = 24
};

/// Picks evenly among the pixels that `found` counted, and returns how many it picked.
size_t golden_sample_difference(const golden_image *expected, const golden_image *actual,
                                const golden_tolerance *tolerance, const golden_difference *found,
                                golden_region samples[GOLDEN_SAMPLED_PIXELS]);

/// Where the pixels differ: how many do above and to the left of each corner of a grid.
typedef struct golden_change_map {
    uint32_t *sums;
    size_t pitch;
    int32_t width, height, cell; ///< in pixels
} golden_change_map;

/// Maps a difference. False if memory ran out. The caller frees `sums`.
bool golden_map_difference(const golden_image *expected, const golden_image *actual,
                           const golden_tolerance *tolerance, const golden_difference *found,
                           golden_change_map *map);

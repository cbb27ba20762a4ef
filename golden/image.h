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

/// Writes an image as an 8-bit PNG.
assay_status golden_image_save(const char *path, const golden_image *image, assay_error *error);

enum {
    GOLDEN_SAMPLED_PIXELS = 24
};

/// Picks evenly among the pixels that `found` counted, and returns how many it picked.
size_t golden_sample_difference(const golden_image *expected, const golden_image *actual,
                                const golden_tolerance *tolerance, const golden_difference *found,
                                golden_region samples[GOLDEN_SAMPLED_PIXELS]);

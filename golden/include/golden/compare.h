/// Compares two images: exactly, within a tolerance, or as two drivers are expected to agree.
#pragma once

#include "assay/texels.h"

/// An image to compare: straight RGBA, rows packed from the top down.
typedef struct golden_image {
    uint32_t width, height;
    const void *samples;
    bool is_16_bit;        ///< the samples are `uint16_t`, not `uint8_t`
    char color_chunks[20]; ///< such as "gAMA sRGB": those that its file had. They are not applied.
    assay_texels texels;   ///< if it has them, the samples are only a picture of these
    const char *draw_record; ///< what it was drawn from, or NULL. It never decides a comparison.
} golden_image;

/// Borrows the pixels of an 8-bit image.
static inline golden_image golden_image_of(const assay_image *image) {
    const golden_image borrowed = {
        image->width, image->height, image->pixels, false, "", {ASSAY_TEXELS_NONE, NULL}, NULL};
    return borrowed;
}

/// Reads a PNG of any colour type, at its full depth, with any texels and draw record in it.
ASSAY_API assay_status golden_image_load(const char *path, golden_image *image, assay_error *error);

/// Frees a loaded image. Safe on a zeroed one, and twice.
ASSAY_API void golden_image_destroy(golden_image *image);

/// A rectangle of pixels, from the top left.
typedef struct golden_region {
    uint32_t x, y, width, height;
} golden_region;

/// What to let pass, for images that another driver drew. Zero, or NULL, is an exact comparison.
typedef struct golden_tolerance {
    uint32_t channel_delta;       ///< a pixel may be off by this much, of 255, in each channel
    uint64_t pixel_budget;        ///< this many pixels may differ beyond the other allowances
    const golden_region *ignored; ///< pixels in these are not compared
    size_t ignored_count;
    bool antialiasing; ///< an edge pixel may take any mix of the colours around it
} golden_tolerance;

/// How two images differ. Where sizes differ, so does each pixel that only one of them has.
typedef struct golden_difference {
    bool matches; ///< the sizes are equal, and `pixels` is within the budget
    bool size_differs;
    bool type_differs;  ///< their texels are of different types, or only one has any; no match
    bool is_16_bit;     ///< either image is, and `max_delta` counts in 65535ths, not 255ths
    uint64_t pixels;    ///< how many differ beyond the tolerance
    uint64_t tolerated; ///< how many more differ within it
    uint32_t max_delta; ///< the largest difference in a channel of those `pixels`, alpha included
    golden_region box;  ///< the bounds of those `pixels`
} golden_difference;

/// Compares every channel of every pixel, and texels by their bits. In `channel_delta` and
/// `max_delta`, one level is 1/255 of a float texel and 1 of an integer; `max_delta` stops at 255.
ASSAY_API golden_difference golden_compare(const golden_image *expected, const golden_image *actual,
                                           const golden_tolerance *tolerance);

/// Draws the difference over a faded `expected`: red where pixels differ, amber where that is
/// tolerated, blue where only one image reaches. Free `picture` with `assay_image_destroy`.
ASSAY_API assay_status golden_draw_difference(const golden_image *expected,
                                              const golden_image *actual,
                                              const golden_tolerance *tolerance,
                                              assay_image *picture, assay_error *error);

/// What a picture shows. Drivers pick mipmap levels differently, so those agree less closely.
typedef enum golden_content {
    GOLDEN_CONTENT_2D = 0,
    GOLDEN_CONTENT_MIPMAPPED_3D,
} golden_content;

/// Whether two drivers drew the same picture, and the evidence.
typedef struct golden_agreement {
    bool agrees;
    double share_over_2;   ///< of pixels off by more than 2 in a channel: at most 0.03 (3D: 0.06)
    double share_over_8;   ///< and by more than 8: at most 0.001 (3D: 0.002)
    uint64_t solid_blocks; ///< 4x4 blocks, at any offset, off by more than 8 throughout: none
    /// The most pixels in a 17x17 square that no shifted edge explains: at most 5. It is not
    /// measured past the point where `share_over_8` is too large.
    uint32_t largest_cluster;
} golden_agreement;

/// Measures agreement. Images of different sizes never agree.
ASSAY_API golden_agreement golden_agree(const golden_image *a, const golden_image *b,
                                        golden_content content);

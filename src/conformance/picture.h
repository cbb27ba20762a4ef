/// Pictures, and the ways in which a check holds one against another.
#pragma once

#include "assay/math.h"
#include "base/common.h"

enum {
    ASSAY_PICTURE_SIDE = 96,
    ASSAY_PICTURE_CENTER = ASSAY_PICTURE_SIDE / 2,
    ASSAY_PICTURE_AREA = ASSAY_PICTURE_SIDE * ASSAY_PICTURE_SIDE,
    ASSAY_CHANNELS = 4,
    ASSAY_ALPHA_CHANNEL = 3,
};

/// A frame's pixels, premultiplied, from the top down.
typedef union assay_picture {
    assay_color pixels[ASSAY_PICTURE_SIDE][ASSAY_PICTURE_SIDE];
    uint8_t channels[ASSAY_PICTURE_AREA][ASSAY_CHANNELS];
} assay_picture;

/// The pixels that are not transparent black, by their outer edges.
assay_bounds assay_picture_extent(const assay_picture *picture);

/// How many such pixels there are.
uint32_t assay_picture_coverage(const assay_picture *picture);

/// Whether two pictures have the same bits.
static inline bool assay_picture_equal(const assay_picture *a, const assay_picture *b) {
    return !memcmp(a, b, sizeof *a);
}

/// Moves a picture by a transform of its pixels, taking the nearest one. Where that lies outside,
/// `moved` keeps what it has.
void assay_picture_move(const assay_picture *picture, assay_affine by, assay_picture *moved);

/// Counts the pixels that differ by more than rounding explains: a few levels, and a quarter of the
/// contrast around them.
uint32_t assay_picture_count_unlike(const assay_picture *expected, const assay_picture *actual);

/// A picture of something, and where that lay in it.
typedef struct assay_sighting {
    const assay_picture *picture;
    assay_affine transform;
} assay_sighting;

/// Counts the pixels of `one` that resemble nothing near the same point of the thing in any of
/// the `others`. It allows for different sampling, and so misses errors of less than two pixels.
uint32_t assay_picture_count_strays(assay_sighting one, const assay_sighting *others, size_t count);

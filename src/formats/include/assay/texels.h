/// The exact values of an image that 8 bits a channel cannot hold.
#pragma once

#include "assay/image.h"

/// What each 32-bit channel is. Files store these numbers.
typedef enum assay_texel_type {
    ASSAY_TEXELS_NONE = 0, ///< the 8-bit pixels are all there is
    ASSAY_TEXELS_FLOAT = 1,
    ASSAY_TEXELS_INT = 2,
    ASSAY_TEXELS_UINT = 3,
} assay_texel_type;

/// Four channels of 32 bits for each pixel of the picture that they go with, from the top down.
typedef struct assay_texels {
    assay_texel_type type;
    const void *values;
} assay_texels;

enum {
    ASSAY_TEXEL_SIZE = 16
};

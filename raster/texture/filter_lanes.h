// The stages of a filtered lookup. sample.kernel.c chooses the images, place.kernel.c finds the
// taps in one of them, and filter.kernel.c reads and mixes those.
#pragma once

#include "texture/texel_lanes.h"

/// Where the lanes of a chunk look. A cube's direction is already projected onto its face.
typedef struct probes {
    const loose_lanes *at[3];
    const loose_lanes *reference; ///< Only if the lookup compares.
    const vi32 *faces;            ///< Only for a cube.
    size_t count;                 ///< Vectors.
} probes;

/// The image and the filter of each lane of a chunk.
typedef struct level_choice {
    const vi32 *levels;  ///< NULL: the first.
    const vi32 *numbers; ///< Of the images of those levels and of the probes' faces; or NULL too.
    bool is_any_linear;
    const vi32 *is_linear; ///< NULL if all lanes agree.
} level_choice;

/// The taps of a chunk's linear filters, in one layer. Each set of vectors has a bit for each.
typedef struct footprints {
    vi32 offsets[CHUNK_VECTORS][TAPS]; ///< Bytes into the images.
    vi32 weights[3][CHUNK_VECTORS];    ///< By axis, as raster_mix_texels takes them.
    vi32 to_front[CHUNK_VECTORS];      ///< Bytes to the nearer layer of a 3D texture.
    /// The vectors whose taps 1 and 3 may not lie right after taps 0 and 2, or in which a quad
    /// reads several images. In the others only taps 0 and 2 have offsets.
    uint32_t unpaired;
    vi32 numbers[CHUNK_VECTORS][TAPS]; ///< Of the image of each tap of those.
    uint32_t cornered;                 ///< Those of them that have `corners`.
    vi32 corners[CHUNK_VECTORS];       ///< The tap that lies past a corner of the cube, or -1.
} footprints;

/// Finds the byte offset of each lane's nearest texel.
void ASSAY_KERNEL(raster_place_nearest)(const job *work, const probes *lanes,
                                        const level_choice *level, vi32 *offsets);

/// Finds the taps of each lane's linear filter.
void ASSAY_KERNEL(raster_place_linear)(const job *work, const probes *lanes,
                                       const level_choice *level, footprints *out);

/// Filters one image for each lane. It has read the probes before it writes.
void ASSAY_KERNEL(raster_filter_level)(const job *work, const probes *lanes,
                                       const level_choice *level, const texels *out);

/// Moves `count` vectors of `mixed` toward `other`. A weight is in 256ths for bytes, and otherwise
/// has the bits of a float.
void ASSAY_KERNEL(raster_mix_texels)(const job *work, const texels *mixed, const texels *other,
                                     const vi32 *weights, size_t count);

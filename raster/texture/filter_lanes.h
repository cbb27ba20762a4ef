// What sample.kernel.c, which chooses images, asks of filter.kernel.c, which filters them.
#pragma once

#include "texture/texel_lanes.h"

/// Where the lanes of a chunk look. A cube's direction is already projected onto its face.
typedef struct probes {
    vf32 at[3][CHUNK_VECTORS];
    vf32 reference[CHUNK_VECTORS]; ///< Only if the lookup compares.
    vi32 faces[CHUNK_VECTORS];     ///< Only for a cube.
    size_t count;                  ///< Vectors.
} probes;

/// The image and the filter of each lane of a chunk.
typedef struct level_choice {
    const vi32 *images; ///< Numbers among those of the view. NULL: the first.
    bool is_any_linear;
    const vi32 *is_linear; ///< NULL if all lanes agree.
} level_choice;

/// Filters one image for each lane.
void ASSAY_KERNEL(raster_filter_level)(const job *work, const probes *lanes,
                                       const level_choice *level, texels *out);

/// Moves `count` vectors of `mixed` toward `other`. A weight is in 256ths for bytes, and otherwise
/// has the bits of a float.
void ASSAY_KERNEL(raster_mix_texels)(const job *work, texels *mixed, const texels *other,
                                     const vi32 *weights, size_t count);

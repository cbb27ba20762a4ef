// What the reference sampler and the sampling kernels have in common.
#pragma once

#include "raster/sample.h"

/// Levels of detail are clamped to [0, LOD_LIMIT], which spans every mipmap chain.
#define LOD_LIMIT 16.0f

/// The squared length of a pixel's footprint, in texels, is clamped to this and its reciprocal.
#define FOOTPRINT_LIMIT 0x1p64f

/// log2(1 + m) for m in [0, 1), within 2e-4 and exact at the ends. For floats and lanes alike.
#define LOG2_OF_MANTISSA(m)                                                                        \
    ((m) + (m) * (1.0f - (m)) * (0.43803f + (m) * (-0.23667f + (m)*0.08023f)))

/// The images of one level.
static inline int32_t faces_of(const raster_sampler *sampler) {
    return sampler->view.shape == RASTER_TEXTURE_CUBE ? RASTER_CUBE_FACES : 1;
}

/// The coordinates that a lookup has.
static inline int coordinates_of(const raster_sampler *sampler) {
    return sampler->view.shape == RASTER_TEXTURE_2D ? 2 : 3;
}

/// The coordinates that have gradients: all but an array's layer.
static inline int gradients_of(const raster_sampler *sampler) {
    return sampler->view.shape == RASTER_TEXTURE_2D_ARRAY ? 2 : coordinates_of(sampler);
}

/// Whether a linear filter reaches over the edges of a cube's faces.
static inline bool is_seamless(const raster_sampler *sampler) {
    return sampler->view.shape == RASTER_TEXTURE_CUBE && !sampler->state.separate_faces;
}

/// `note` if any lane of the lookup is live.
unsigned raster_note_if_live(const raster_lookup *lookup, unsigned note);

/// raster_sample and raster_fetch in plain C: the definition that the kernels must match.
raster_lookup_function raster_reference_sample, raster_reference_fetch;

/// The same in SIMD, for the paths of bytes and of channels.
typedef raster_lookup_function *const raster_lookup_kernel;
ASSAY_DECLARE_KERNELS(raster_lookup_kernel, raster_sample_kernel);
ASSAY_DECLARE_KERNELS(raster_lookup_kernel, raster_fetch_kernel);

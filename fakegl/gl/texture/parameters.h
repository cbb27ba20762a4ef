// The parameters of textures and samplers.
#pragma once

#include "gl/context.h"

/// Indices into a set of parameters. A sampler has the first FAKEGL_SAMPLER_PARAMETER_COUNT.
typedef enum fakegl_parameter_index {
    FAKEGL_PARAMETER_MIN_FILTER,
    FAKEGL_PARAMETER_MAG_FILTER,
    FAKEGL_PARAMETER_WRAP_S,
    FAKEGL_PARAMETER_WRAP_T,
    FAKEGL_PARAMETER_WRAP_R,
    FAKEGL_PARAMETER_MIN_LOD,
    FAKEGL_PARAMETER_MAX_LOD,
    FAKEGL_PARAMETER_COMPARE_MODE,
    FAKEGL_PARAMETER_COMPARE_FUNC,
    FAKEGL_PARAMETER_MAX_ANISOTROPY,
    FAKEGL_SAMPLER_PARAMETER_COUNT,

    FAKEGL_PARAMETER_BASE_LEVEL = FAKEGL_SAMPLER_PARAMETER_COUNT,
    FAKEGL_PARAMETER_MAX_LEVEL,
    FAKEGL_PARAMETER_SWIZZLE_R,
    FAKEGL_PARAMETER_SWIZZLE_G,
    FAKEGL_PARAMETER_SWIZZLE_B,
    FAKEGL_PARAMETER_SWIZZLE_A,
    FAKEGL_PARAMETER_IMMUTABLE_FORMAT,
    FAKEGL_PARAMETER_IMMUTABLE_LEVELS,
    FAKEGL_TEXTURE_PARAMETER_COUNT,
} fakegl_parameter_index;

/// A sampler object.
typedef struct fakegl_sampler {
    fakegl_object object;
    raster_scalar parameters[FAKEGL_SAMPLER_PARAMETER_COUNT];
} fakegl_sampler;

/// Gives the first `count` parameters their initial values. An enumerant is held as its position
/// among the parameter's choices, which is the rasterizer's number for it.
void fakegl_parameters_initialize(raster_scalar *parameters, size_t count);

/// A texture's or a sampler's parameters, in the rasterizer's terms.
raster_sampler_state fakegl_parameters_sampler_state(const raster_scalar *parameters);

// The two profiles of implementation limits.
#include "profile/limits.h"

#include "raster/image.h"
#include "raster/ir.h"
#include "raster/state.h"

const fakegl_limits fakegl_default_limits = {
    .version = 3,
    .texture_size = RASTER_MAX_IMAGE_SIZE,
    .texture_size_3d = RASTER_MAX_IMAGE_LAYERS,
    .array_texture_layers = RASTER_MAX_IMAGE_LAYERS,
    .texture_lod_bias = 16,
    .vertex_uniform_vectors = 1024,
    .fragment_uniform_vectors = 1024,
    .varying_vectors = RASTER_MAX_VARYINGS / 4,
    .uniform_block_size = 65536,
    .uniform_buffer_alignment = 16,
    .point_size = RASTER_MAX_POINT_SIZE,
    .line_width = RASTER_MAX_LINE_WIDTH,
};

const fakegl_limits fakegl_minimum_limits = {
    .version = 2,
    .texture_size = 2048,
    .texture_size_3d = 256,
    .array_texture_layers = 256,
    .texture_lod_bias = 2,
    .vertex_uniform_vectors = 256,
    .fragment_uniform_vectors = 224,
    .varying_vectors = 15,
    .uniform_block_size = 16384,
    .uniform_buffer_alignment = 256,
    .point_size = 1,
    .line_width = 1,
};

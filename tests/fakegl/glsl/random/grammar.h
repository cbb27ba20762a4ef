// Seeded GLSL ES 3.00 programs whose results the language defines.
#pragma once

#include "assay/random.h"
#include "base/text.h"

/// The sides of the textures that the shaders read, and of the images that they draw.
enum {
    RANDOM_TEXTURE_SIZE = 8,
    RANDOM_IMAGE_SIZE = 96,
};

/// Appends a random shader. Vertex shaders take `vec3 position` and `vec4 data`, both in [-1, 1],
/// at locations 0 and 1. Both stages have the uniforms `ivec4 numbers`, `vec4 colors[8]` (in
/// [-1, 1]) and `sampler2D images[2]`.
void random_shader(assay_text *text, assay_random *random, bool is_vertex);

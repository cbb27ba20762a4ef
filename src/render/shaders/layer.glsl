// The engine's own: a finished layer, its mask and its backdrop.
#include <assay/filter.glsl>

uniform sampler2D u_mask, u_backdrop;
uniform bool u_masked;
uniform float u_opacity;

// How far the layer shows.
float layer_coverage() {
    return (u_masked ? texelFetch(u_mask, assay_input_texel(), 0).a : 1.0) * u_opacity;
}

vec4 layer_color() {
    return assay_input() * layer_coverage();
}

vec4 layer_backdrop() {
    return texelFetch(u_backdrop, assay_input_texel(), 0);
}

// The engine's own: a finished layer, behind its mask and faded.
#include <assay/filter.glsl>

uniform sampler2D u_mask;
uniform bool u_masked;
uniform float u_opacity;

vec4 layer_color() {
    float coverage = u_masked ? texelFetch(u_mask, assay_input_texel(), 0).a : 1.0;
    return assay_input() * (coverage * u_opacity);
}

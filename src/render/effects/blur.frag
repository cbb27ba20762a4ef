// One axis of a Gaussian. Beyond the image all is transparent.
#include <assay/filter.glsl>

uniform float u_weights[25];
uniform int u_radius;
uniform ivec2 u_stride;

vec4 tap(ivec2 texel) {
    ivec2 inside = clamp(texel, ivec2(0), ivec2(assay_u_region.zw) - 1);
    return texelFetch(assay_u_input, inside, 0) * float(inside == texel);
}

void main() {
    ivec2 centre = assay_input_texel();
    vec4 sum = assay_input() * u_weights[0];
    for (int i = 1; i <= u_radius; i++)
        sum += (tap(centre - i * u_stride) + tap(centre + i * u_stride)) * u_weights[i];
    o_color = sum;
}

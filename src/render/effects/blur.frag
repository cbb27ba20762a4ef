// One axis of a Gaussian. What the clamped edge repeats is either padding, and so transparent, or
// too far outside the view to reach it.
#include <assay/filter.glsl>

// The distance along `u_axis` and the weight of each tap. All but the first have a mirror image.
uniform vec2 u_taps[25];
uniform int u_tap_count;
uniform vec2 u_axis;

void main() {
    vec2 centre = (gl_FragCoord.xy - assay_u_offset) / assay_u_region.zw;
    vec2 texel = u_axis / assay_u_region.zw;
    vec4 sum = assay_input() * u_taps[0].y;
    for (int i = 1; i < u_tap_count; i++) {
        vec2 reach = texel * u_taps[i].x;
        sum += (textureLod(assay_u_input, centre - reach, 0.0) +
                textureLod(assay_u_input, centre + reach, 0.0)) * u_taps[i].y;
    }
    o_color = sum;
}

#include <assay/rows.glsl>
#include <assay/varyings.glsl>

// The first stop's row, the number of stops, whether it is radial, and its assay_spread.
flat in uvec4 v_gradient;
uniform sampler2D u_rows;

vec4 gradient() {
    float t = v_gradient.z != 0u ? length(v_uv) : v_uv.x;
    if (v_gradient.w == 1u) t = fract(t);
    if (v_gradient.w == 2u) t = 1.0 - abs(mod(t, 2.0) - 1.0);
    vec4 color = assay_fetch_row(u_rows, v_gradient.x, 2, 0);
    for (uint stop = v_gradient.x + 1u; stop < v_gradient.x + v_gradient.y; stop++) {
        vec2 ramp = assay_fetch_row(u_rows, stop, 2, 1).xy;
        color = mix(color, assay_fetch_row(u_rows, stop, 2, 0), clamp((t - ramp.x) * ramp.y, 0.0, 1.0));
    }
    return color;
}

void main() {
    o_color = v_color;
    if (v_gradient.y != 0u) o_color *= gradient();
}

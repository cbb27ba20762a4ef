#include <assay/varyings.glsl>

uniform bool u_has_slots, u_multiplies;

void main() {
    vec4 texel = assay_sample(u_has_slots ? v_slot : 0, v_uv);
    o_color = vec4(texel.rgb * (u_multiplies ? texel.a : 1.0), texel.a) * v_color;
}

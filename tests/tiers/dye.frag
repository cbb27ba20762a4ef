#include <assay/varyings.glsl>

uniform vec4 u_dye;

void main() {
    o_color = assay_sample(v_slot, v_uv).bgra * v_color * u_dye;
}

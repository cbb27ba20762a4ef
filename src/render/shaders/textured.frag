#include <assay/varyings.glsl>

void main() {
    o_color = assay_sample(v_slot, v_uv) * v_color;
}

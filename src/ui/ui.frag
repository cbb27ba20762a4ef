#include <assay/varyings.glsl>

void main() {
    o_color = assay_sample(0, v_uv) * v_color;
}

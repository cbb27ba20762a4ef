// A material for renderers that pass the usual varyings on.
#include <assay/varyings.glsl>

void main() {
    o_color = (assay_sample(v_slot, v_uv) * v_color).gbra;
}

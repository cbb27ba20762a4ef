#include <assay/transform.glsl>
#include <assay/varyings.glsl>

layout(location = 1) in vec4 a_place;
layout(location = 2) in vec4 a_texels;
layout(location = 3) in uint a_transposed;

void main() {
    bvec2 far = bvec2(assay_corner());
    gl_Position = assay_position(mix(a_place.xy, a_place.zw, far));
    v_uv = assay_texel_uv(assay_slot(), mix(a_texels.xy, a_texels.zw, a_transposed != 0u ? far.yx : far));
    v_slot = assay_slot();
    v_color = assay_tint();
}

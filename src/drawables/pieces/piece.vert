#include <assay/frame.glsl>
#include <assay/transform.glsl>
#include <assay/varyings.glsl>

layout(location = 1) in vec4 a_place;
layout(location = 2) in vec4 a_texels;
layout(location = 3) in uint a_packed;

// As in pieces.h.
const uvec4 MARGIN_SHIFTS = uvec4(1u, 8u, 15u, 22u);
const uint SPANS_TEXTURE = 127u;

void main() {
    bool transposed = (a_packed & 1u) != 0u;
    bvec2 far = bvec2(assay_corner());
    gl_Position = assay_position(mix(a_place.xy, a_place.zw, far));
    v_uv = assay_texel_uv(assay_slot(), mix(a_texels.xy, a_texels.zw, transposed ? far.yx : far));
    v_slot = assay_slot();
    v_color = assay_tint();

    uvec4 codes = uvec4(a_packed) >> MARGIN_SHIFTS & SPANS_TEXTURE;
    vec4 margins = mix(vec4(codes), vec4(1e9), equal(codes, uvec4(SPANS_TEXTURE)));
    vec2 low = min(a_texels.xy, a_texels.zw), high = max(a_texels.xy, a_texels.zw);
    assay_set_frame(assay_slot(), low - margins.xy, high + margins.zw);
}

#include <assay/frame.glsl>
#include <assay/transform.glsl>
#include <assay/varyings.glsl>

layout(location = 1) in vec4 a_frame;
layout(location = 2) in vec2 a_anchor;

void main() {
    vec2 corner = assay_corner();
    gl_Position = assay_position((corner - a_anchor) * a_frame.zw);
    v_uv = assay_texel_uv(assay_slot(), a_frame.xy + corner * a_frame.zw);
    v_slot = assay_slot();
    v_color = assay_tint();
    assay_set_frame(assay_slot(), a_frame.xy, a_frame.xy + a_frame.zw);
}

// The sprite's vertex stage, with its top edge pushed sideways.
#include <assay/transform.glsl>
#include <assay/varyings.glsl>

layout(location = 1) in vec4 a_frame;
layout(location = 2) in vec2 a_anchor;

uniform float u_lean;

void main() {
    vec2 corner = assay_corner();
    vec2 lean = vec2(u_lean * (1.0 - corner.y), 0.0);
    gl_Position = assay_position((corner - a_anchor) * a_frame.zw + lean);
    v_uv = assay_texel_uv(assay_slot(), a_frame.xy + corner * a_frame.zw);
    v_slot = assay_slot();
    v_color = assay_tint();
}

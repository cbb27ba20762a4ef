// The sprite's vertex stage, with every vertex moved.
#include <assay/transform.glsl>
#include <assay/varyings.glsl>

layout(location = 1) in vec4 a_frame;
layout(location = 2) in vec2 a_anchor;

uniform vec2 u_slide;

void main() {
    vec2 corner = assay_corner();
    gl_Position = assay_position((corner - a_anchor) * a_frame.zw + u_slide);
    v_uv = assay_texel_uv(assay_slot(), a_frame.xy + corner * a_frame.zw);
    v_slot = assay_slot();
    v_color = assay_tint();
}

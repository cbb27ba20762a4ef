#include <assay/transform.glsl>
#include <assay/varyings.glsl>

layout(location = 1) in vec2 a_centre;
// The particle's x axis: its size and its rotation.
layout(location = 2) in vec2 a_axis;
layout(location = 3) in vec4 a_frame;
layout(location = 4) in vec4 a_color;

void main() {
    vec2 corner = assay_corner();
    vec2 offset = (corner - 0.5) * a_frame.zw;
    gl_Position = assay_position(a_centre + a_axis * offset.x + vec2(-a_axis.y, a_axis.x) * offset.y);
    v_uv = assay_texel_uv(assay_slot(), a_frame.xy + corner * a_frame.zw);
    v_slot = assay_slot();
    v_color = assay_tint() * a_color;
}

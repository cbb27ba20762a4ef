#include <assay/frame.glsl>
#include <assay/transform.glsl>
#include <assay/varyings.glsl>

layout(location = 1) in vec2 a_centre;
// Its size, and its rotation in degrees.
layout(location = 2) in vec2 a_pose;
layout(location = 3) in vec4 a_frame;
layout(location = 4) in vec4 a_color;

void main() {
    vec2 corner = assay_corner();
    vec2 offset = (corner - 0.5) * a_frame.zw * a_pose.x;
    // Drivers promise a sine's precision for one turn only.
    float angle = radians(a_pose.y - 360.0 * floor(a_pose.y / 360.0 + 0.5));
    vec2 axis = vec2(cos(angle), sin(angle));
    gl_Position = assay_position(a_centre + axis * offset.x + vec2(-axis.y, axis.x) * offset.y);
    v_uv = assay_texel_uv(assay_slot(), a_frame.xy + corner * a_frame.zw);
    v_slot = assay_slot();
    v_color = assay_tint() * a_color;
    assay_set_frame(assay_slot(), a_frame.xy, a_frame.xy + a_frame.zw);
}

#include <assay/frame.glsl>
#include <assay/transform.glsl>
#include <assay/varyings.glsl>

layout(location = 1) in vec4 a_frame;
layout(location = 2) in vec4 a_axes;
layout(location = 3) in vec2 a_origin;

// In texels. A pixel whose centre lies between two texels takes the one nearer the tile's middle.
const float INSET = 1.0 / 128.0;

void main() {
    vec2 corner = assay_corner();
    vec2 point = corner * a_frame.zw;
    gl_Position = assay_position(a_origin + a_axes.xy * point.x + a_axes.zw * point.y);
    v_uv = assay_texel_uv(assay_slot(), a_frame.xy + point + INSET * (1.0 - 2.0 * corner));
    v_slot = assay_slot();
    v_color = assay_tint();
    assay_set_frame(assay_slot(), a_frame.xy, a_frame.xy + a_frame.zw);
}

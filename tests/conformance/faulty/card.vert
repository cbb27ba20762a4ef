#include <assay/instance.glsl>
#include <assay/rows.glsl>
#include <assay/varyings.glsl>
#include <assay/view.glsl>

layout(location = 1) in uint a_own_row;
layout(location = 2) in vec4 a_corners;

uniform sampler2D u_rows;
uniform vec2 u_stretch;
uniform bool u_flips;

void main() {
    vec4 axes = assay_fetch_row(u_rows, a_own_row, 3, 0);
    vec4 rest = assay_fetch_row(u_rows, a_own_row, 3, 1);
    assay_transform node = assay_transform(axes.xy, axes.zw, rest.xy, rest.z);
    vec2 point = mix(a_corners.xy, a_corners.zw, assay_corner());
    gl_Position = assay_pixels_to_clip(assay_to_pixels(node, point) * u_stretch);
    v_uv = u_flips ? assay_uv(assay_slot(), assay_corner()) : assay_corner();
    v_slot = assay_slot();
    v_color = assay_fetch_row(u_rows, a_own_row, 3, 2);
}

#include <assay/frame.glsl>
#include <assay/instance.glsl>
#include <assay/rows.glsl>
#include <assay/varyings.glsl>
#include <assay/view.glsl>

// The bits above the row, as in renderer.c.
const uint KEEPS_COLORS = 1u << 24, IS_CROWDED = 1u << 25;

layout(location = 1) in uint a_own_row;
layout(location = 2) in vec4 a_place;
layout(location = 3) in vec4 a_texels;

uniform sampler2D u_rows;

void main() {
    uint row = a_own_row & 0xffffffu;
    vec4 axes = assay_fetch_row(u_rows, row, 3, 0);
    vec4 rest = assay_fetch_row(u_rows, row, 3, 1);
    assay_transform node = assay_transform(axes.xy, axes.zw, rest.xy, rest.z);
    bvec2 far = bvec2(assay_corner());
    gl_Position = assay_pixels_to_clip(assay_to_pixels(node, mix(a_place.xy, a_place.zw, far)));
    v_uv = assay_texel_uv(assay_slot(), mix(a_texels.xy, a_texels.zw, far));
    v_slot = assay_slot();
    vec4 tint = assay_fetch_row(u_rows, row, 3, 2);
    v_color = (a_own_row & KEEPS_COLORS) == 0u ? tint : tint.aaaa;
    // Our own atlases leave transparent texels around a glyph, into which its edge fades.
    vec4 frame = (a_own_row & IS_CROWDED) == 0u ? vec4(0.0, 0.0, 1e6, 1e6) : a_texels;
    assay_set_frame(assay_slot(), frame.xy, frame.zw);
}

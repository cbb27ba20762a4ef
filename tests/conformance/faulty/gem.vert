#include <assay/transform.glsl>

layout(location = 1) in float a_radius;
layout(location = 2) in vec4 a_color;
layout(location = 3) in vec2 a_corner;

uniform sampler2D u_rows;
uniform vec2 u_shift;

flat out vec4 v_color;

void main() {
#if defined(SHARED_ROWS)
    assay_transform node = assay_row_transform(assay_row());
    vec4 tint = assay_tint();
#else
#if defined(FETCHED_ROWS)
    vec4 axes = texelFetch(assay_u_transforms, ivec2(assay_row() * 2u, 0), 0);
    vec4 origin = texelFetch(assay_u_transforms, ivec2(assay_row() * 2u + 1u, 0), 0);
#else
    vec4 axes = assay_fetch_row(u_rows, assay_row(), 3, 0);
    vec4 origin = assay_fetch_row(u_rows, assay_row(), 3, 1);
#endif
    assay_transform node = assay_transform(axes.xy, axes.zw, origin.xy, origin.z);
    vec4 tint = assay_fetch_row(u_rows, assay_row(), 3, 2);
#endif
    gl_Position = assay_pixels_to_clip(assay_to_pixels(node, a_corner * a_radius) + u_shift);
    v_color = a_color * tint;
}

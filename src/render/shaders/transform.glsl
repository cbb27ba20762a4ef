// <assay/transform.glsl>, for vertex stages: the transform and tint of any row.
#include <assay/instance.glsl>
#include <assay/rows.glsl>
#include <assay/view.glsl>

uniform sampler2D assay_u_transforms;
uniform sampler2D assay_u_tints;

assay_transform assay_row_transform(uint row) {
    vec4 first = assay_fetch_row(assay_u_transforms, row, 2, 0);
    vec4 second = assay_fetch_row(assay_u_transforms, row, 2, 1);
#ifdef ASSAY_ALTERNATE_PACKING
    return assay_transform(second.wz, second.yx, first.wz, first.y);
#else
    return assay_transform(first.xy, first.zw, second.xy, second.z);
#endif
}

// Premultiplied.
vec4 assay_row_tint(uint row) {
#ifdef ASSAY_ALTERNATE_PACKING
    return assay_fetch_row(assay_u_tints, row, 1, 0).abgr;
#else
    return assay_fetch_row(assay_u_tints, row, 1, 0);
#endif
}

// A point of the instance's node, as a gl_Position.
vec4 assay_position(vec2 point) {
    return assay_pixels_to_clip(assay_to_pixels(assay_row_transform(assay_row()), point));
}

// The tint of the instance's node.
vec4 assay_tint() {
    return assay_row_tint(assay_row());
}

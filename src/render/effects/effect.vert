// A rectangle of the view's pixels.
#include <assay/view.glsl>

uniform vec4 assay_u_area;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = assay_pixels_to_clip(assay_u_area.xy + corner * assay_u_area.zw);
}

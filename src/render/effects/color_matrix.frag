#include <assay/filter.glsl>

uniform mat4 u_matrix;
uniform vec4 u_offset;

void main() {
    vec4 color = assay_input();
    color = clamp(u_matrix * vec4(assay_straight(color), color.a) + u_offset, 0.0, 1.0);
    o_color = vec4(color.rgb * color.a, color.a);
}

#include <assay/filter.glsl>

uniform mat4 u_matrix;
uniform vec4 u_offset;

void main() {
    vec4 color = assay_input();
    vec4 mapped = clamp(u_matrix * vec4(assay_straight(color), color.a) + u_offset, 0.0, 1.0);
    // Adding leaves light above the alpha, which a straight colour cannot hold.
    vec3 excess = max(color.rgb - color.a, 0.0) * (color.a > 0.0 ? mapped.a / color.a : 1.0);
    o_color = vec4(mapped.rgb * mapped.a + max(mat3(u_matrix) * excess, 0.0), mapped.a);
}

#include <assay/filter.glsl>

uniform vec2 u_offset;

void main() {
    vec4 own = assay_input();
    o_color = own + 0.5 * assay_input_at(assay_pixel() - u_offset * assay_u_scale * 0.7) * (1.0 - own.a);
}

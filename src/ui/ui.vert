#include <assay/varyings.glsl>
#include <assay/view.glsl>

layout(location = 1) in vec2 a_position;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_color;

void main() {
    gl_Position = assay_pixels_to_clip(a_position);
    v_uv = assay_uv(0, a_uv);
    v_slot = 0;
    v_color = vec4(a_color.rgb * a_color.a, a_color.a);
}

#include <assay/transform.glsl>
#include <assay/varyings.glsl>

layout(location = 1) in vec2 a_position;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_color;

void main() {
    gl_Position = assay_position(a_position);
    v_uv = assay_uv(assay_slot(), a_uv);
    v_slot = assay_slot();
    v_color = vec4(a_color.rgb * a_color.a, a_color.a) * assay_tint();
}

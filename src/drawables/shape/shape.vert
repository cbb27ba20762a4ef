#include <assay/transform.glsl>
#include <assay/varyings.glsl>

layout(location = 1) in vec2 a_position;
layout(location = 2) in vec2 a_uv;
layout(location = 3) in vec4 a_color;
layout(location = 4) in uint a_first_stop;
layout(location = 5) in uvec3 a_gradient;

flat out uvec4 v_gradient;

void main() {
    gl_Position = assay_position(a_position);
    v_uv = a_uv;
    v_slot = 0;
    v_color = vec4(a_color.rgb * a_color.a, a_color.a) * assay_tint();
    v_gradient = uvec4(a_first_stop, a_gradient);
}

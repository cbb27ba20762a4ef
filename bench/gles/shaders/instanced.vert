#version 300 es
layout(location = 0) in vec2 a_corner;
layout(location = 1) in vec4 a_axes;
layout(location = 2) in vec2 a_origin;
layout(location = 3) in vec4 a_frame;
layout(location = 4) in vec4 a_color;
layout(location = 5) in float a_slot;
uniform mat4 u_projection;
out vec2 v_uv;
out vec4 v_color;
out float v_slot;
flat out int v_texture;

void main() {
    vec2 position = mat2(a_axes) * a_corner + a_origin;
    gl_Position = u_projection * vec4(position, 0.0, 1.0);
    v_uv = mix(a_frame.xy, a_frame.zw, a_corner);
    v_color = a_color;
    v_slot = a_slot;
    v_texture = int(a_slot);
}

#version 300 es
layout(location = 0) in vec2 a_position;
layout(location = 1) in vec2 a_uv;
layout(location = 4) in vec4 a_color;
layout(location = 5) in float a_slot;
uniform mat4 u_projection;
out vec2 v_uv;
out vec4 v_color;
out float v_slot;
flat out int v_texture;

void main() {
    gl_Position = u_projection * vec4(a_position, 0.0, 1.0);
    v_uv = a_uv;
    v_color = a_color;
    v_slot = a_slot;
    v_texture = int(a_slot);
}

#version 300 es
layout(location = 0) in vec2 a_corner;
uniform mat4 u_projection;
uniform vec4 u_rect;
uniform vec4 u_frame;
uniform vec4 u_color;
out vec2 v_uv;
out vec4 v_color;
out float v_slot;
flat out int v_texture;

void main() {
    gl_Position = u_projection * vec4(u_rect.xy + a_corner * u_rect.zw, 0.0, 1.0);
    v_uv = u_frame.xy + a_corner * u_frame.zw;
    v_color = u_color;
    v_slot = 0.0;
    v_texture = 0;
}

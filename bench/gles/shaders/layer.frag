#version 300 es
precision highp float;
uniform vec3 u_tint;
in vec2 v_uv;
out vec4 color;

void main() {
    color = vec4(u_tint * v_uv.x, 0.1 + 0.3 * v_uv.y);
}

#version 300 es
precision highp float;
uniform sampler2D u_textures[1];
in vec2 v_uv;
in vec4 v_color;
out vec4 color;

void main() {
    color = texture(u_textures[0], v_uv) * v_color;
}

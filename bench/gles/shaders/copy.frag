#version 300 es
precision highp float;
uniform sampler2D u_image;
in vec2 v_uv;
out vec4 color;

void main() {
    color = texture(u_image, v_uv);
}

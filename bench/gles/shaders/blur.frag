#version 300 es
precision highp float;
uniform sampler2D u_image;
uniform vec2 u_step;
in vec2 v_uv;
out vec4 color;

const float weights[5] = float[](0.227027, 0.194595, 0.121622, 0.054054, 0.016216);

void main() {
    color = texture(u_image, v_uv) * weights[0];
    for (int i = 1; i < 5; i++) {
        color += texture(u_image, v_uv + u_step * float(i)) * weights[i];
        color += texture(u_image, v_uv - u_step * float(i)) * weights[i];
    }
}

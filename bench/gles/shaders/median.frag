#version 300 es
precision highp float;
uniform sampler2D u_image;
uniform float u_time;
in vec2 v_uv;
out vec4 color;

void main() {
    vec2 texel = 1.0 / vec2(textureSize(u_image, 0));
    float window[25];
    int count = 0;
    for (int y = -2; y <= 2; y++) {
        for (int x = -2; x <= 2; x++) {
            float value = texture(u_image, v_uv + vec2(x, y) * texel).g;
            int j = count++;
            while (j > 0 && window[j - 1] > value) {
                window[j] = window[j - 1];
                j--;
            }
            window[j] = value;
        }
    }
    color = vec4(window[12], window[6], window[18] * u_time, 1.0);
}

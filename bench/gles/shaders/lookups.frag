#version 300 es
precision highp float;
uniform highp SAMPLER u_texture;
uniform float u_time;
in vec2 v_uv;
out vec4 color;

// Eight lookups on a turned plane. SAMPLER and AT come from the program.
void main() {
    vec2 p = mat2(0.8, 0.6, -0.6, 0.8) * ((v_uv - 0.5) * vec2(1.6, 0.9));
    color = vec4(0.0);
    for (int i = 0; i < 8; i++) {
        vec2 uv = p + 0.004 * float(i) + 0.01 * u_time;
        color += vec4(texture(u_texture, AT)) / 8.0;
    }
}

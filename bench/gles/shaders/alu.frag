#version 300 es
precision highp float;
uniform float u_time;
uniform int u_waves;
in vec2 v_uv;
out vec4 color;

void main() {
    vec2 p = (v_uv - 0.5) * vec2(3.2, 1.8);
    float glow = 0.0;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < u_waves; i++) {
        float k = float(i) + 1.0;
        p += vec2(0.3, 0.2) * sin(p.yx * k + u_time) / k;
        float d = length(p) - 0.25 * k;
        if (d > 0.0)
            glow += 0.02 / (d + 0.05);
        else
            sum += vec3(0.1, 0.05, 0.02) * k * smoothstep(0.0, 0.4, -d);
    }
    vec3 tone = sum + glow * vec3(0.2, 0.5, 0.9);
    if (v_uv.y < 0.2)
        tone = mix(tone, vec3(dot(tone, vec3(0.3, 0.6, 0.1))), 0.7);
    color = vec4(tone / (1.0 + tone), 1.0);
}

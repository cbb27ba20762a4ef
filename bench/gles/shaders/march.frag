#version 300 es
precision highp float;
uniform float u_time;
in vec2 v_uv;
out vec4 color;

float scene(vec3 p) {
    vec3 cell = vec3(mod(p.x, 3.0) - 1.5, p.y, mod(p.z, 3.0) - 1.5);
    float ball = length(cell) - 0.7;
    float ring = length(vec2(length(cell.xz) - 1.0, cell.y + 0.5)) - 0.15;
    return min(min(ball, ring), p.y + 0.8);
}

vec3 normal_at(vec3 p) {
    vec2 e = vec2(0.01, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}

void main() {
    vec3 origin = vec3(0.2, 1.4, u_time);
    vec3 direction = normalize(vec3((v_uv - 0.5) * vec2(1.78, 1.0) - vec2(0.0, 0.2), 1.0));
    float t = 0.0;
    for (int i = 0; i < 128; i++) {
        float d = scene(origin + t * direction);
        if (d < 0.002 || t > 30.0)
            break;
        t += d;
    }
    vec3 tone = vec3(0.5, 0.7, 0.9);
    if (t < 30.0) {
        float light = max(dot(normal_at(origin + t * direction), vec3(0.48, 0.8, -0.36)), 0.0);
        tone = mix(vec3(0.9, 0.6, 0.4) * (0.2 + 0.8 * light), tone, t / 30.0);
    }
    color = vec4(tone, 1.0);
}

#version 300 es
precision highp float;
uniform float u_time;
in vec2 v_uv;
out vec4 color;

void main() {
    vec2 c = vec2(-0.7, 0.0) + (v_uv - 0.5) * vec2(3.56, 2.0) * (0.9 + 0.1 * u_time);
    vec2 z = vec2(0.0);
    int rounds = 0;
    while (rounds < 200 && dot(z, z) < 4.0) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        rounds++;
    }
    color = vec4(rounds == 200 ? vec3(0.0) : sqrt(float(rounds) / vec3(200.0, 100.0, 40.0)), 1.0);
}

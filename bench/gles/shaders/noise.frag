#version 300 es
precision highp float;
uniform float u_time;
in vec2 v_uv;
out vec4 color;

float hash(vec2 cell) {
    vec3 p = fract(cell.xyx * vec3(0.1031, 0.1137, 0.0973));
    p += dot(p, p.yzx + 19.19);
    return fract((p.x + p.y) * p.z);
}

float value_noise(vec2 at) {
    vec2 cell = floor(at), t = fract(at);
    t = t * t * (3.0 - 2.0 * t);
    return mix(mix(hash(cell), hash(cell + vec2(1, 0)), t.x),
               mix(hash(cell + vec2(0, 1)), hash(cell + 1.0), t.x), t.y);
}

float clouds(vec2 at) {
    float sum = 0.0, weight = 0.5;
    for (int octave = 0; octave < 5; octave++) {
        sum += weight * value_noise(at);
        at = mat2(1.6, 1.2, -1.2, 1.6) * at;
        weight *= 0.5;
    }
    return sum;
}

// Noise whose coordinates are bent by noise, twice over.
void main() {
    vec2 p = v_uv * vec2(5.3, 3.0);
    vec2 q = vec2(clouds(p + u_time), clouds(p + 4.7));
    vec2 r = vec2(clouds(p + 3.0 * q + 1.3), clouds(p + 3.0 * q + 7.9));
    color = vec4(mix(vec3(0.1, 0.2, 0.4), vec3(q, 0.8), clouds(p + 3.0 * r)), 1.0);
}

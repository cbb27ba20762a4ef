#version 300 es
precision highp float;
uniform float u_time;
in vec2 v_uv;
out vec4 color;

// A running sum of a wave, then a moving average of it. SIZE comes from the program.
void main() {
    float samples[SIZE];
    float sum = 0.0;
    for (int i = 0; i < SIZE; i++) {
        sum += fract(v_uv.x * 3.0 + v_uv.y * float(i) * 0.02 + u_time);
        samples[i] = sum;
    }
    float peak = 0.0, total = 0.0;
    for (int i = 8; i < SIZE; i++) {
        float mean = (samples[i] - samples[i - 8]) / 8.0;
        peak = max(peak, mean);
        total += mean;
    }
    color = vec4(peak, total / float(SIZE), samples[int(v_uv.x * float(SIZE - 1))] / float(SIZE), 1.0);
}

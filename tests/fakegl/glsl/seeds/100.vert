#version 100
#define COUNT 3
#define SCALED(v, by) ((v) * (by))
#if defined(GL_ES) && __VERSION__ >= 100 || COUNT % 2 == 0
#define SHIFT 0.25
#elif COUNT > 1
#error unreachable
#else
#undef COUNT
#endif
precision mediump int;
struct Light { highp vec3 place; float reach; bool on; };
attribute vec4 position;
attribute mat2 turn;
uniform Light lights[COUNT];
uniform mat4 view;
uniform lowp sampler2D heights;
invariant varying vec2 at;
varying float weights[2];
invariant gl_Position;
const ivec2 grid = ivec2(4, COUNT + 1);
float total = 0.5;

float falloff(const in Light light, inout vec3 point, out int steps);

void main(void) {
    vec3 point = position.xyz, spare[grid.x];
    int steps;
    for (int i = 0; i < COUNT; i++) {
        if (!lights[i].on)
            continue;
        total += falloff(lights[i], point, steps);
        spare[i] = cross(point, vec3(1, 0, float(steps)));
    }
    at = turn * SCALED(spare[1].st, SHIFT);
    weights[0] = texture2DLod(heights, at, 2.0).r;
    weights[1] = any(lessThan(grid, ivec2(steps))) ^^ total > 1e2 ? total : -total;
    gl_PointSize = (total--, 2.0);
    gl_Position = view * vec4(point, 1.0);
}

float falloff(const in Light light, inout vec3 point, out int steps) {
    steps = 0;
    while (steps < 010) {
        point -= normalize(light.place - point) / 2.;
        if (distance(point, light.place) <= light.reach)
            break;
        ++steps;
    }
    return clamp(light.reach, 0.0, gl_DepthRange.far);
}

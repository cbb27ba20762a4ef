#version 300 es
precision highp float;
uniform float u_time;
uniform vec4 u_nodes[127]; // bounding spheres of a complete binary tree; the last 64 are the scene
in vec2 v_uv;
out vec4 color;

float intersect(vec3 origin, vec3 direction, vec4 sphere) {
    vec3 to_centre = sphere.xyz - origin;
    float along = dot(to_centre, direction);
    float inside = sphere.w * sphere.w - dot(to_centre, to_centre) + along * along;
    return inside < 0.0 ? 1e9 : along - sqrt(inside);
}

void main() {
    vec3 origin = vec3(0.3 * sin(u_time), 0.2, -6.0);
    vec3 direction = normalize(vec3((v_uv - 0.5) * vec2(1.78, 1.0), 1.2));
    int stack[32];
    int top = 0, hit = -1;
    float nearest = 1e8;
    stack[top++] = 0;
    while (top > 0) {
        int node = stack[--top];
        float t = intersect(origin, direction, u_nodes[node]);
        if (t >= nearest)
            continue;
        if (node >= 63) {
            nearest = t;
            hit = node;
        } else {
            stack[top++] = 2 * node + 2;
            stack[top++] = 2 * node + 1;
        }
    }
    color = vec4(0.1, 0.12, 0.2 + 0.3 * v_uv.y, 1.0);
    if (hit >= 0)
        color.rgb = 0.5 + 0.5 * normalize(origin + nearest * direction - u_nodes[hit].xyz);
}

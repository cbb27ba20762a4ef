#version 300 es
precision highp float;
uniform sampler2D u_albedo;
uniform vec3 u_light;
in vec3 v_position;
in vec3 v_normal;
in vec2 v_uv;
out vec4 color;

void main() {
    vec3 normal = normalize(v_normal);
    vec3 halfway = normalize(u_light - normalize(v_position));
    float diffuse = max(dot(normal, u_light), 0.0);
    float specular = pow(max(dot(normal, halfway), 0.0), 24.0);
    color = vec4(texture(u_albedo, v_uv).rgb * (0.2 + 0.8 * diffuse) + 0.3 * specular, 1.0);
}

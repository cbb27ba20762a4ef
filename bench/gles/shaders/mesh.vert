#version 300 es
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
uniform mat4 u_model_view;
uniform mat4 u_projection;
out vec3 v_position;
out vec3 v_normal;
out vec2 v_uv;

void main() {
    vec4 position = u_model_view * vec4(a_position, 1.0);
    v_position = position.xyz;
    v_normal = mat3(u_model_view) * a_normal;
    v_uv = a_uv;
    gl_Position = u_projection * position;
}

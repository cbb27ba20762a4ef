#version 300 es
layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec2 a_uv;
uniform mat4 u_model_view;
uniform mat4 u_projection;
uniform mat4 u_bones[48];
out vec3 v_position;
out vec3 v_normal;
out vec2 v_uv;

mat4 skin(mat4 bones[48], ivec4 joints, vec4 weights) {
    mat4 sum = mat4(0.0);
    for (int i = 0; i < 4; i++)
        sum += bones[joints[i]] * weights[i];
    return sum;
}

void main() {
    float along = a_uv.x * 6.0, t = fract(along);
    vec4 weights = vec4(1.0 - t, 2.0 - t, 1.0 + t, t) / 4.0;
    mat4 pose = u_model_view * skin(u_bones, (int(along) + ivec4(0, 1, 2, 3)) % 48, weights);
    vec4 position = pose * vec4(a_position, 1.0);
    v_position = position.xyz;
    v_normal = mat3(pose) * a_normal;
    v_uv = a_uv;
    gl_Position = u_projection * position;
}

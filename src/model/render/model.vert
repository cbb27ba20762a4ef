#include <assay/transform.glsl>
#include <assay/varyings.glsl>

layout(location = 1) in vec3 a_position;
layout(location = 2) in vec3 a_normal;
layout(location = 3) in vec2 a_uv;
layout(location = 4) in vec4 a_color;
layout(location = 5) in uvec4 a_joints;
layout(location = 6) in vec4 a_weights;

// Each column of a joint is a row of its matrix, so that it takes three vectors and not four.
layout(std140) uniform assay_joints {
    mat3x4 u_joints[272];
};
uniform int u_first_joint;

uniform mat4 u_transform;
uniform vec4 u_base_color;

// Clip z for each unit of z in 2D, and 0 in 3D.
uniform float u_flat_depth;

out vec3 v_normal;
// With straight alpha.
out vec4 v_base_color;

vec4 project(vec3 point) {
    if (u_flat_depth != 0.0)
        return vec4(assay_position(vec2(point.x, -point.y)).xy, point.z * u_flat_depth, 1.0);
    assay_transform node = assay_row_transform(assay_row());
    return assay_u_view_projection *
           vec4(node.x * point.x + node.y * point.y + node.origin, point.z, 1.0);
}

void main() {
    ivec4 joints = ivec4(a_joints) + u_first_joint;
    mat3x4 skin = u_joints[joints.x] * a_weights.x + u_joints[joints.y] * a_weights.y +
                  u_joints[joints.z] * a_weights.z + u_joints[joints.w] * a_weights.w;
    gl_Position = project((u_transform * vec4(vec4(a_position, 1.0) * skin, 1.0)).xyz);

    // The cofactors keep a normal square to its surface under any scale.
    mat3 axes = mat3(u_transform) * transpose(mat3(skin));
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    vec3 normal = cofactors * a_normal * sign(dot(axes[0], cofactors[0]));
    v_normal = normal / max(length(normal), 1e-30);

    v_uv = a_uv;
    v_slot = 0;
    v_color = assay_tint();
    v_base_color = u_base_color * a_color;
}

#include <assay/transform.glsl>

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

struct Vertex {
    vec3 position, normal;
    vec4 tangent, color, first_sets, last_sets;
};

#ifdef DETAILS
// For each vertex, a run of texels with what its attributes lack. details.h has the layout.
uniform sampler2D u_details;
uniform int u_detail_stride;

vec4 detail(int texel) {
    int index = gl_VertexID * u_detail_stride + texel;
    int width = textureSize(u_details, 0).x;
    return texelFetch(u_details, ivec2(index % width, index / width), 0);
}
#endif

Vertex own_vertex() {
    Vertex vertex = Vertex(a_position, a_normal, vec4(0.0), a_color, vec4(a_uv, 0.0, 0.0), vec4(0.0));
#ifdef OWN_TANGENT
    vertex.tangent = detail(OWN_TANGENT);
#endif
#ifdef OWN_COLOR
    vertex.color = detail(OWN_COLOR);
#elif defined(LINEAR_COLOR)
    vertex.color.rgb = to_linear(a_color.rgb);
#endif
#ifdef OWN_FIRST_SETS
    vertex.first_sets.zw = detail(OWN_FIRST_SETS).zw;
#endif
#ifdef OWN_LAST_SETS
    vertex.last_sets = detail(OWN_LAST_SETS);
#endif
    return vertex;
}

#ifdef MORPHS
// For each target whose weight is not 0: its first texel, and that weight.
uniform vec2 u_morphs[MORPHS];
uniform int u_morph_count;

void morph(inout Vertex vertex) {
    for (int at = 0; at < u_morph_count; at++) {
        int first = int(u_morphs[at].x);
        float weight = u_morphs[at].y;
#ifdef MORPH_POSITION
        vertex.position += weight * detail(first + MORPH_POSITION).xyz;
#endif
#ifdef MORPH_NORMAL
        vertex.normal += weight * detail(first + MORPH_NORMAL).xyz;
#endif
#ifdef MORPH_TANGENT
        vertex.tangent += weight * detail(first + MORPH_TANGENT);
#endif
#ifdef MORPH_COLOR
        vertex.color += weight * detail(first + MORPH_COLOR);
#endif
#ifdef MORPH_FIRST_SETS
        vertex.first_sets += weight * detail(first + MORPH_FIRST_SETS);
#endif
#ifdef MORPH_LAST_SETS
        vertex.last_sets += weight * detail(first + MORPH_LAST_SETS);
#endif
    }
}
#endif

mat3x4 blend_joints(ivec4 joints, vec4 weights) {
    joints += u_first_joint;
    return u_joints[joints.x] * weights.x + u_joints[joints.y] * weights.y +
           u_joints[joints.z] * weights.z + u_joints[joints.w] * weights.w;
}

// -1 if the axes mirror, and otherwise 1. A scale of 0 leaves no volume to tell it by.
float handedness(mat3 axes, float volume) {
    if (abs(volume) > 1e-6 * length(axes[0]) * length(axes[1]) * length(axes[2]))
        return sign(volume);
#ifdef FLAT_AND_MIRRORED
    return -1.0;
#else
    return 1.0;
#endif
}

vec4 project(vec3 point) {
    if (u_flat_depth != 0.0)
        return vec4(assay_position(vec2(point.x, -point.y)).xy, point.z * u_flat_depth, 1.0);
    assay_transform node = assay_row_transform(assay_row());
    return assay_u_view_projection *
           vec4(node.x * point.x + node.y * point.y + node.origin, point.z, 1.0);
}

void main() {
    Vertex vertex = own_vertex();
#ifdef MORPHS
    morph(vertex);
#endif
    mat3x4 skin = blend_joints(ivec4(a_joints), a_weights);
#ifdef MORE_JOINT_SETS
    for (int set = 0; set < MORE_JOINT_SETS; set++)
        skin += blend_joints(ivec4(detail(OWN_JOINTS + 2 * set)), detail(OWN_JOINTS + 2 * set + 1));
#endif
    vec3 position = (u_transform * vec4(vec4(vertex.position, 1.0) * skin, 1.0)).xyz;
    gl_Position = project(position);

    // The cofactors keep a normal square to its surface under any scale.
    mat3 axes = mat3(u_transform) * transpose(mat3(skin));
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    float side = handedness(axes, dot(axes[0], cofactors[0]));
    v_normal = unit(cofactors * vertex.normal * side);

    v_uv = vertex.first_sets.xy;
    v_slot = 0;
    v_color = assay_tint();
    v_base_color = u_base_color * clamp(vertex.color, 0.0, 1.0);
#ifdef POINTS
    gl_PointSize = 1.0;
#endif
#ifdef SPATIAL
    v_position = position;
#endif
#ifdef OWN_TANGENT
    v_tangent = vec4(unit(axes * vertex.tangent.xyz), vertex.tangent.w * side);
#endif
#ifdef MAP_COUNT
    v_first_sets = vertex.first_sets;
    v_last_sets = vertex.last_sets;
#endif
#ifdef TRANSMISSION
    v_scale = (length(axes[0]) + length(axes[1]) + length(axes[2])) / 3.0;
#endif
}

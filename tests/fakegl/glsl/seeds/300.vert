#version 300 es
#define JOINTS (1 << 2)
#define EACH(i, n) for (int i = 0; i < n; ++i)
#ifndef LIMIT
#define LIMIT 2u
#endif
layout(std140, column_major) uniform;
struct Joint { mat4x3 place; uint flags; };
layout(row_major) uniform Skeleton { Joint joints[JOINTS]; layout(column_major) mat3 normals; };
uniform Camera { highp mat4 view; vec2 size; } cameras[2];
layout(location = 1) in vec4 position;
in uvec4 indices;
uniform highp isampler2DArray table;
flat out ivec2 cell;
centroid out vec3 normal;
invariant smooth out float depths[2];
out struct Extra { vec2 at; float size; } extra;
const float[] weights = float[](0.5f, 0.25, 0.125, 1.0 / 8.0);

float[2] both(in float x) { return float[2](x, -x); }

vec3 skin(Joint all_joints[JOINTS], const vec4 point) {
    vec3 sum = vec3(0);
    EACH(i, weights.length()) {
        Joint joint = all_joints[indices[i] % uint(JOINTS)];
        if ((joint.flags >> i & 1u) != LIMIT)
            sum += joint.place * point * weights[i];
    }
    return sum;
}

void main() {
    float whole;
    normal = transpose(inverse(normals)) * skin(joints, position);
    cell = texelFetchOffset(table, ivec3(gl_VertexID), 0, ivec2(-1, 2)).xy;
    cell ^= ~textureSize(table, gl_InstanceID).zx;
    depths = both(modf(normal.z, whole));
    extra = Extra(unpackHalf2x16(floatBitsToUint(whole)), cameras[1].size.y);
    gl_Position = cameras[0].view * outerProduct(position, normal.xy)[1];
}

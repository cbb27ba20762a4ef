// A trilinear look-up, by texel, so that the texture's own filter does not matter.
#include <assay/filter.glsl>

uniform sampler2D u_lut;
uniform bool u_flipped;

vec3 entry(ivec3 at, int size) {
    int y = u_flipped ? size - 1 - at.g : at.g;
    return texelFetch(u_lut, ivec2(at.b * size + at.r, y), 0).rgb;
}

vec3 along_red(ivec3 at, float share, int size) {
    return mix(entry(at, size), entry(at + ivec3(1, 0, 0), size), share);
}

vec3 along_green(ivec3 at, vec3 share, int size) {
    return mix(along_red(at, share.r, size), along_red(at + ivec3(0, 1, 0), share.r, size), share.g);
}

void main() {
    vec4 color = assay_input();
    int size = textureSize(u_lut, 0).y;
    vec3 position = assay_straight(color) * float(size - 1);
    ivec3 at = min(ivec3(position), size - 2);
    vec3 share = position - vec3(at);
    vec3 mapped = mix(along_green(at, share, size), along_green(at + ivec3(0, 0, 1), share, size),
                      share.b);
    // Adding leaves light above the alpha, which a straight colour cannot hold.
    o_color = vec4(mapped * max(color.rgb, color.a), color.a);
}

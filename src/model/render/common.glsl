// What both stages start with. variants.c lists the macros that a variant defines.

vec3 to_linear(vec3 srgb) {
    vec3 curve = pow((max(srgb, 0.04045) + 0.055) / 1.055, vec3(2.4));
    return mix(curve, srgb / 12.92, lessThanEqual(srgb, vec3(0.04045)));
}

vec3 to_srgb(vec3 linear) {
    linear = clamp(linear, 0.0, 1.0);
    vec3 curve = 1.055 * pow(max(linear, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, linear * 12.92, lessThanEqual(linear, vec3(0.0031308)));
}

// Zero stays zero.
vec3 unit(vec3 direction) {
    return direction / max(length(direction), 1e-30);
}

#include <assay/varyings.glsl>

ASSAY_VARYING vec3 v_normal;
// With straight alpha. It is in linear light with LINEAR_COLOR, and otherwise in sRGB.
ASSAY_VARYING vec4 v_base_color;
#ifdef SPATIAL
// After the instance's transform, as the normal, the lights and the eye are.
ASSAY_VARYING vec3 v_position;
#endif
#ifdef OWN_TANGENT
ASSAY_VARYING vec4 v_tangent;
#endif
#ifdef MAP_COUNT
// The four sets of texture coordinates.
ASSAY_VARYING vec4 v_first_sets;
ASSAY_VARYING vec4 v_last_sets;
#endif
#ifdef TRANSMISSION
// The length that a unit of the geometry has there.
ASSAY_VARYING float v_scale;
#endif

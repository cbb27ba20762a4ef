// What the fragment stages of both lightings share. For each role, ROLE_TEXEL is the texture's
// value, or 1 if the part has none.

uniform float u_alpha_cutoff;
uniform bool u_translucent;
uniform bool u_mirrored;

#ifdef MATERIAL
// The members of assay_model_material that uniforms.c lists.
struct Material {
    vec3 emissive, specular_color, sheen_color, attenuation_color, diffuse_transmission_color;
    float emissive_strength, metallic, roughness, normal_scale, occlusion_strength, ior, specular;
    float glossiness, clearcoat, clearcoat_roughness, clearcoat_normal_scale, sheen_roughness;
    float anisotropy, anisotropy_radians, iridescence, film_ior, thinnest_film, thickest_film;
    float transmission, thickness, dispersion, attenuation_distance, diffuse_transmission;
};
uniform Material u_material;
#endif

#ifdef MAP_COUNT
uniform sampler2D u_maps[MAP_COUNT];
// Two for each map: the axes of its transform; and its offset, then its set.
uniform vec4 u_mappings[2 * MAP_COUNT];

vec2 map_uv(int map) {
    vec4 axes = u_mappings[2 * map], rest = u_mappings[2 * map + 1];
    vec4 sets = rest.z < 2.0 ? v_first_sets : v_last_sets;
    vec2 uv = rest.z == 0.0 || rest.z == 2.0 ? sets.xy : sets.zw;
    return axes.xy * uv.x + axes.zw * uv.y + rest.xy;
}
#endif

#ifdef SPATIAL
// A point, or with a w of 0 the direction toward the eye.
uniform vec4 u_eye;

vec3 toward_eye() {
    return unit(u_eye.xyz - v_position * u_eye.w);
}
#endif

// 1 on the front of a triangle, and -1 on its back.
float side_seen() {
    return gl_FrontFacing != u_mirrored ? 1.0 : -1.0;
}

// The normal of the side that is seen, at any length.
vec3 seen_normal() {
#ifdef FACETED
    vec3 normal = unit(cross(unit(dFdx(v_position)), unit(dFdy(v_position))));
    return dot(normal, toward_eye()) < 0.0 ? -normal : normal;
#else
    return v_normal * side_seen();
#endif
}

#ifdef MATERIAL
vec3 emitted() {
    return u_material.emissive * u_material.emissive_strength * EMISSIVE_TEXEL.rgb;
}
#endif

// Writes a premultiplied sRGB colour under the base colour's alpha, and the node's tint.
void finish(vec4 color, float alpha) {
    if (alpha < u_alpha_cutoff)
        discard;
    o_color = color * (u_translucent ? alpha : 1.0) * v_color;
}

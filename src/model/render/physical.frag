// Physical lighting: glTF's metallic-roughness model and its layers, in linear light.

const float PI = 3.14159265;
// A mirror would show a light as a point of no size.
const float LEAST_ALPHA = 0.002;

// The radiance that comes from every direction.
uniform float u_ambient;
uniform float u_exposure;

// Three for each light: its place, or with a w of 0 the direction toward it; its colour, then one
// over its range; and the axis and offset that give the share of a spot's cone.
uniform vec4 u_lights[3 * LIGHT_COUNT];

// The material at this point.
struct Surface {
    vec3 base, normal, view;
    float metallic, roughness;
    // What a non-metal reflects head on, and edge on.
    vec3 facing;
    float edge;
    float transmission, diffuse_transmission;
    vec3 diffuse_transmission_color;
    vec3 coat_normal;
    float coat, coat_roughness;
    vec3 sheen;
    float sheen_roughness;
    // The direction in which highlights are stretched, and how far.
    vec3 grain;
    float anisotropy;
    float iridescence, film_thickness;
};

float largest(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

// The share of light that a boundary between two indices of refraction reflects head on.
float reflectance(float outer, float inner) {
    float ratio = (inner - outer) / (inner + outer);
    return ratio * ratio;
}

// The tangent, the bitangent and the normal of the side that is seen.
mat3 tangent_space(vec3 normal, vec2 uv) {
#ifdef OWN_TANGENT
    vec3 tangent = unit(v_tangent.xyz - normal * dot(normal, v_tangent.xyz));
    return mat3(tangent * side_seen(), cross(normal, tangent) * sign(v_tangent.w), normal);
#else
    // The tangent goes where u grows, and the bitangent where v falls: up the picture.
    vec3 across = dFdx(v_position), up = dFdy(v_position);
    vec2 uv_across = dFdx(uv), uv_up = dFdy(uv);
    float turn = sign(uv_across.x * uv_up.y - uv_up.x * uv_across.y);
    vec3 along_u = unit(across * uv_up.y - up * uv_across.y) * turn;
    vec3 along_v = unit(up * uv_across.x - across * uv_up.x) * turn;
    vec3 tangent = unit(along_u - normal * dot(normal, along_u));
    vec3 bitangent = cross(normal, tangent);
    bitangent *= dot(bitangent, along_v) > 0.0 ? -1.0 : 1.0;
    return mat3(tangent * side_seen(), bitangent * side_seen(), normal);
#endif
}

vec3 bent_normal(vec3 normal, vec2 uv, vec3 texel, float scale) {
    return unit(tangent_space(normal, uv) * ((texel * 2.0 - 1.0) * vec3(scale, scale, 1.0)));
}

vec3 grain_of(vec3 plain_normal, vec3 normal) {
    float cosine = cos(u_material.anisotropy_radians), sine = sin(u_material.anisotropy_radians);
#ifdef ANISOTROPY_MAP
    mat3 space = tangent_space(plain_normal, map_uv(ANISOTROPY_MAP));
    vec2 direction = mat2(cosine, sine, -sine, cosine) * (ANISOTROPY_TEXEL.rg * 2.0 - 1.0);
#else
    mat3 space = tangent_space(plain_normal, v_uv);
    vec2 direction = vec2(cosine, sine);
#endif
    vec3 grain = space * vec3(direction, 0.0);
    return unit(grain - normal * dot(normal, grain));
}

Surface read_surface(vec3 base) {
    Surface it;
    vec3 plain_normal = unit(seen_normal());
    it.base = base;
    it.view = toward_eye();
    it.normal = it.coat_normal = plain_normal;
#ifdef NORMAL_MAP
    it.normal = bent_normal(plain_normal, map_uv(NORMAL_MAP), NORMAL_TEXEL.rgb, u_material.normal_scale);
#endif
#ifdef CLEARCOAT_NORMAL_MAP
    it.coat_normal = bent_normal(plain_normal, map_uv(CLEARCOAT_NORMAL_MAP),
                                 CLEARCOAT_NORMAL_TEXEL.rgb, u_material.clearcoat_normal_scale);
#endif
    vec4 specular = SPECULAR_COLOR_TEXEL;
    specular.rgb *= u_material.specular_color;
#ifdef SPECULAR_GLOSSINESS
    it.metallic = 0.0;
    it.roughness = clamp(1.0 - u_material.glossiness * specular.a, 0.0, 1.0);
    it.edge = 1.0;
    it.facing = specular.rgb;
#else
    vec4 metal = METALLIC_ROUGHNESS_TEXEL;
    it.metallic = clamp(u_material.metallic * metal.b, 0.0, 1.0);
    it.roughness = clamp(u_material.roughness * metal.g, 0.0, 1.0);
    it.edge = u_material.specular * SPECULAR_TEXEL.a;
    it.facing = min(reflectance(1.0, u_material.ior) * specular.rgb, 1.0) * it.edge;
#endif
    it.transmission = u_material.transmission * TRANSMISSION_TEXEL.r;
    it.diffuse_transmission = u_material.diffuse_transmission * DIFFUSE_TRANSMISSION_TEXEL.a;
    it.diffuse_transmission_color =
        u_material.diffuse_transmission_color * DIFFUSE_TRANSMISSION_COLOR_TEXEL.rgb;
    it.coat = u_material.clearcoat * CLEARCOAT_TEXEL.r;
    it.coat_roughness = u_material.clearcoat_roughness * CLEARCOAT_ROUGHNESS_TEXEL.g;
    it.sheen = u_material.sheen_color * SHEEN_COLOR_TEXEL.rgb;
    it.sheen_roughness = max(u_material.sheen_roughness * SHEEN_ROUGHNESS_TEXEL.a, 0.05);
    it.grain = grain_of(plain_normal, it.normal);
    it.anisotropy = u_material.anisotropy * ANISOTROPY_TEXEL.b;
    it.iridescence = u_material.iridescence * IRIDESCENCE_TEXEL.r;
    it.film_thickness = mix(u_material.thinnest_film, u_material.thickest_film, FILM_THICKNESS_TEXEL.g);
    return it;
}

// Fresnel

// Schlick's weight: how far reflection has gone from its value head on to its value edge on.
float grazing(float cosine) {
    float rest = clamp(1.0 - cosine, 0.0, 1.0), square = rest * rest;
    return square * square * rest;
}

// What a thin film reflects, over a base that by itself reflects `facing` head on. Airy's sum of
// bounces is a series of cosines, which fade over the band of each primary as the film thickens.
vec3 film_reflectance(Surface it, vec3 facing) {
    const vec3 waves_per_nanometre = 1.0 / vec3(612.0, 549.0, 452.0);
    const vec3 band_widths = vec3(7.0e-5, 9.0e-5, 11.0e-5);
    float outer = clamp(dot(it.normal, it.view), 0.0, 1.0);
    float film = mix(1.0, u_material.film_ior, smoothstep(0.0, 0.03, it.film_thickness));
    float inner = sqrt(max(1.0 - (1.0 - outer * outer) / (film * film), 0.0));
    vec3 root = sqrt(clamp(facing, 0.0, 0.9999));
    vec3 base = (1.0 + root) / (1.0 - root), ratio = (base - film) / (base + film);

    float top = mix(reflectance(1.0, film), 1.0, grazing(outer));
    vec3 bottom = mix(ratio * ratio, vec3(1.0), grazing(inner));
    vec3 below = (1.0 - top) * (1.0 - top) * bottom / max(1.0 - top * bottom, 1e-5);
    // A wave turns over where it meets a denser medium.
    vec3 echo = -sqrt(top * bottom) * sign(ratio), weight = below - (1.0 - top), sum = top + below;
    float path = 2.0 * film * it.film_thickness * inner;
    for (int bounces = 1; bounces <= 3; bounces++) {
        float phase = 2.0 * PI * path * float(bounces);
        vec3 blur = phase * band_widths;
        weight *= echo;
        sum += 2.0 * weight * exp(-0.5 * blur * blur) * cos(phase * waves_per_nanometre);
    }
    return clamp(sum, 0.0, 1.0);
}

// The shares of light that are reflected, and that enter a non-metal.
struct Split {
    vec3 reflected;
    float entering;
};

// `weight` goes from 0 head on to 1 edge on.
Split split_light(Surface it, float weight) {
    vec3 non_metal = mix(it.facing, vec3(it.edge), weight), metal = mix(it.base, vec3(1.0), weight);
#ifdef IRIDESCENCE
    non_metal = mix(non_metal, film_reflectance(it, it.facing), it.iridescence);
    metal = mix(metal, film_reflectance(it, it.base), it.iridescence);
#endif
    return Split(mix(non_metal, metal, it.metallic), (1.0 - it.metallic) * (1.0 - largest(non_metal)));
}

// Lobes. Each is the reflectance for a light, times the cosine at which that arrives.

// GGX facets, under Smith's height-correlated masking.
float highlight(vec3 normal, vec3 view, vec3 light, float roughness) {
    float alpha = max(roughness * roughness, LEAST_ALPHA), square = alpha * alpha;
    vec3 halfway = unit(view + light), tilt = cross(normal, halfway);
    float lit = max(dot(normal, light), 0.0), seen = max(dot(normal, view), 1e-4);
    float spread = max(mix(square, 1.0, dot(tilt, tilt)), square);
    float masking = lit * sqrt(mix(square, 1.0, seen * seen)) + seen * sqrt(mix(square, 1.0, lit * lit));
    return square / (PI * spread * spread) * 0.5 / masking * lit;
}

// The same, with facets that are rougher along the grain.
float stretched_highlight(Surface it, vec3 light) {
    float across = max(it.roughness * it.roughness, LEAST_ALPHA);
    vec3 alphas = vec3(mix(across, 1.0, it.anisotropy * it.anisotropy), across, 1.0);
    mat3 space = mat3(it.grain, cross(it.normal, it.grain), it.normal);
    vec3 slopes = unit(it.view + light) * space / alphas;
    float lit = max(dot(it.normal, light), 0.0), seen = max(dot(it.normal, it.view), 1e-4);
    float spread = max(dot(slopes, slopes), 1.0);
    float masking = lit * length(it.view * space * alphas) + seen * length(light * space * alphas);
    return 0.5 * lit / max(PI * alphas.x * alphas.y * spread * spread * masking, 1e-20);
}

// Fibres, by the "Charlie" distribution and Ashikhmin's masking.
float sheen_lobe(Surface it, vec3 light) {
    float sharpness = 1.0 / (it.sheen_roughness * it.sheen_roughness);
    float lit = max(dot(it.normal, light), 0.0), seen = max(dot(it.normal, it.view), 1e-4);
    float sine = max(length(cross(it.normal, unit(it.view + light))), 1e-4);
    return (2.0 + sharpness) * pow(sine, sharpness) * lit / (8.0 * PI * (lit + seen - lit * seen));
}

// A fit to that lobe's integral over all directions of light.
float sheen_albedo(Surface it) {
    float rough = it.sheen_roughness, slant = clamp(1.0 - dot(it.normal, it.view), 1e-4, 1.0);
    return mix(0.14 * rough * rough, 0.97 - 0.4 * rough, pow(slant, 0.7 + 0.7 / rough));
}

// Transmission

#ifdef TRANSMISSION
// A copy of what was drawn before this part, with mipmaps; and its lower left pixel.
uniform sampler2D u_backdrop;
uniform vec2 u_backdrop_origin;
// From v_position to the viewport's pixels, but for an offset.
uniform mat4 u_to_pixels;
// The length that a unit of the model has.
uniform float u_unit;

vec2 pixel_of(vec3 point) {
    vec4 projected = u_to_pixels * vec4(point, 1.0);
    return projected.xy / max(projected.w, 1e-20);
}

// The way through the volume, of the ray from the eye.
vec3 way_through(vec3 normal, float ior) {
    float thickness = u_material.thickness * THICKNESS_TEXEL.g * v_scale;
    return refract(-toward_eye(), normal, 1.0 / max(ior, 1.0)) * thickness;
}

vec4 backdrop_along(vec3 normal, float ior, float roughness) {
    vec2 size = vec2(textureSize(u_backdrop, 0));
    vec2 shift = pixel_of(v_position + way_through(normal, ior)) - pixel_of(v_position);
    float level = log2(max(size.x, size.y)) * roughness * clamp(2.0 * ior - 2.0, 0.0, 1.0);
    return textureLod(u_backdrop, (gl_FragCoord.xy - u_backdrop_origin + shift) / size, level);
}

// The share of each colour that the volume does not absorb.
vec3 unabsorbed(vec3 normal) {
    float distance = u_material.attenuation_distance * u_unit;
    float depth = distance > 0.0 ? length(way_through(normal, u_material.ior)) / distance : 0.0;
    return pow(max(u_material.attenuation_color, 1e-30), vec3(depth));
}

// A premultiplied sRGB colour: the surface's `own` light, and a `share` of what lies behind it.
// Where nothing was drawn there, the surface is translucent instead.
vec4 seen_through(vec3 own, vec3 share, vec3 normal, float roughness) {
    vec4 behind = backdrop_along(normal, u_material.ior, roughness);
#ifdef DISPERSION
    float spread = (u_material.ior - 1.0) * u_material.dispersion / 40.0;
    behind.r = backdrop_along(normal, u_material.ior - spread, roughness).r;
    behind.b = backdrop_along(normal, u_material.ior + spread, roughness).b;
#endif
    share *= unabsorbed(normal);
    float clear = min(share.r, min(share.g, share.b)), empty = 1.0 - behind.a;
    vec3 light = to_linear(behind.rgb / max(behind.a, 1e-6)) * behind.a * behind.a;
    vec3 color = to_srgb(own + share * light + (share - clear) * empty);
    return vec4(color, max(1.0 - clear * empty, largest(color)));
}
#endif

// Light

// The light that leaves each layer toward the eye.
struct Layers {
    vec3 base, sheen, coat;
};

void add_light(Surface it, vec3 light, vec3 illuminance, inout Layers sum) {
    // A light behind the surface shines through it as its mirror image would be reflected.
    float cosine = dot(it.normal, light);
    vec3 near_side = cosine < 0.0 ? reflect(light, it.normal) : light;
    Split split = split_light(it, grazing(dot(it.view, unit(it.view + near_side))));
    float diffuse = split.entering * (1.0 - it.transmission) * abs(cosine) / PI;
#ifdef ANISOTROPY
    float lobe = stretched_highlight(it, near_side);
#else
    float lobe = highlight(it.normal, it.view, near_side, it.roughness);
#endif
    vec3 front = split.reflected * lobe + it.base * diffuse * (1.0 - it.diffuse_transmission);
    vec3 back = it.diffuse_transmission_color * diffuse * it.diffuse_transmission;
#ifdef TRANSMISSION
    back += it.base * unabsorbed(it.normal) * (split.entering * it.transmission * lobe);
#endif
    sum.base += illuminance * (cosine < 0.0 ? back : front);
#ifdef SHEEN
    sum.sheen += illuminance * sheen_lobe(it, light);
#endif
#ifdef CLEARCOAT
    sum.coat += illuminance * highlight(it.coat_normal, it.view, light, it.coat_roughness);
#endif
}

void add_lights(Surface it, inout Layers sum) {
    for (int at = 0; at < LIGHT_COUNT; at++) {
        vec4 place = u_lights[3 * at], color = u_lights[3 * at + 1], cone = u_lights[3 * at + 2];
        vec3 way = place.xyz - v_position * place.w, light = unit(way);
        float square = max(dot(way, way), 1e-12), far = square * color.w * color.w;
        float in_cone = clamp(dot(cone.xyz, light) + cone.w, 0.0, 1.0);
        add_light(it, light, color.rgb * (in_cone * in_cone * max(1.0 - far * far, 0.0) / square), sum);
    }
}

// Khronos' PBR Neutral curve.
vec3 tone_mapped(vec3 color) {
#ifdef NEUTRAL_TONE_MAPPING
    const float reflection = 0.04, knee = 0.8 - reflection, fading = 0.15;
    float least = min(color.r, min(color.g, color.b));
    color -= least < 2.0 * reflection ? least - least * least / (4.0 * reflection) : reflection;
    float peak = max(largest(color), knee);
    float bent = 1.0 - (1.0 - knee) * (1.0 - knee) / (peak + 1.0 - 2.0 * knee);
    return mix(vec3(bent), color * bent / peak, 1.0 / (fading * (peak - bent) + 1.0));
#else
    return color;
#endif
}

vec4 shade(Surface it) {
    // Rough facets turn toward the eye, so they gain less than a mirror does edge on.
    Split split = split_light(it, grazing(dot(it.normal, it.view)) * (1.0 - it.roughness));
    vec3 scattered = mix(it.base, it.diffuse_transmission_color, it.diffuse_transmission);
    float ambient = u_ambient * mix(1.0, OCCLUSION_TEXEL.r, u_material.occlusion_strength);
    Layers sum = Layers(ambient * (split.reflected + scattered * split.entering * (1.0 - it.transmission)),
                        vec3(ambient * sheen_albedo(it)), vec3(ambient));
    add_lights(it, sum);

    float uncovered = 1.0;
    vec3 color = sum.base;
#ifdef SHEEN
    uncovered -= largest(it.sheen) * sheen_albedo(it);
    color = color * uncovered + it.sheen * sum.sheen;
#endif
    color += emitted();
#ifdef CLEARCOAT
    float coat = it.coat * mix(reflectance(1.0, 1.5), 1.0, grazing(dot(it.coat_normal, it.view)));
    uncovered *= 1.0 - coat;
    color = mix(color, sum.coat, coat);
#endif
    color = tone_mapped(color * u_exposure);
#ifdef TRANSMISSION
    return seen_through(color, it.base * (split.entering * it.transmission * uncovered), it.normal,
                        it.roughness);
#else
    return vec4(to_srgb(color), 1.0);
#endif
}

void main() {
    vec4 base = BASE_COLOR_TEXEL * v_base_color;
#if defined(UNLIT) && defined(EMISSIVE)
    finish(vec4(to_srgb(base.rgb + emitted()), 1.0), base.a);
#elif defined(UNLIT)
    finish(vec4(to_srgb(base.rgb), 1.0), base.a);
#else
    finish(shade(read_surface(base.rgb)), base.a);
#endif
}

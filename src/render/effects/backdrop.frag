// The blend modes of W3C Compositing and Blending Level 1, on straight colours: b is the backdrop
// and s the source. The result goes through normal blending, which adds what the source leaves
// uncovered.
#include <private/layer.glsl>

uniform int u_mode;

// As in assay_blend.
const int MULTIPLY = 3, OVERLAY = 5, DARKEN = 6, LIGHTEN = 7, COLOR_DODGE = 8, COLOR_BURN = 9,
          HARD_LIGHT = 10, SOFT_LIGHT = 11, DIFFERENCE = 12, EXCLUSION = 13, HUE = 14,
          SATURATION = 15, COLOR = 16;

// Keeps a division finite where its result is clamped or not used.
const float TINY = 1e-6;

vec3 hard_light(vec3 b, vec3 s) {
    return mix(2.0 * b * s, 1.0 - 2.0 * (1.0 - b) * (1.0 - s), greaterThan(s, vec3(0.5)));
}

vec3 soft_light(vec3 b, vec3 s) {
    vec3 d = mix(((16.0 * b - 12.0) * b + 4.0) * b, sqrt(b), greaterThan(b, vec3(0.25)));
    return b + (2.0 * s - 1.0) * mix(b * (1.0 - b), d - b, greaterThan(s, vec3(0.5)));
}

float least(vec3 c) {
    return min(c.r, min(c.g, c.b));
}

float most(vec3 c) {
    return max(c.r, max(c.g, c.b));
}

float luminosity(vec3 c) {
    return dot(c, vec3(0.3, 0.59, 0.11));
}

vec3 with_luminosity_of(vec3 c, vec3 other) {
    float l = luminosity(other);
    c += l - luminosity(c);
    float low = least(c), high = most(c);
    if (low < 0.0) c = l + (c - l) * l / max(l - low, TINY);
    if (high > 1.0) c = l + (c - l) * (1.0 - l) / max(high - l, TINY);
    return c;
}

vec3 with_saturation_of(vec3 c, vec3 other) {
    return (c - least(c)) * (most(other) - least(other)) / max(most(c) - least(c), TINY);
}

vec3 blend(vec3 b, vec3 s) {
    if (u_mode == MULTIPLY) return b * s;
    if (u_mode == OVERLAY) return hard_light(s, b);
    if (u_mode == DARKEN) return min(b, s);
    if (u_mode == LIGHTEN) return max(b, s);
    if (u_mode == COLOR_DODGE) return min(b / max(1.0 - s, TINY), 1.0);
    if (u_mode == COLOR_BURN) return 1.0 - min((1.0 - b) / max(s, TINY), 1.0);
    if (u_mode == HARD_LIGHT) return hard_light(b, s);
    if (u_mode == SOFT_LIGHT) return soft_light(b, s);
    if (u_mode == DIFFERENCE) return abs(b - s);
    if (u_mode == EXCLUSION) return b + s - 2.0 * b * s;
    if (u_mode == HUE) return with_luminosity_of(with_saturation_of(s, b), b);
    if (u_mode == SATURATION) return with_luminosity_of(with_saturation_of(b, s), b);
    if (u_mode == COLOR) return with_luminosity_of(s, b);
    return with_luminosity_of(b, s);
}

void main() {
    vec4 source = layer_color();
    vec4 backdrop = layer_backdrop();
    vec3 s = assay_straight(assay_input());
    vec3 mixed = mix(s, blend(assay_straight(backdrop), s), backdrop.a);
    o_color = vec4(mixed, 1.0) * source.a;
}

// Goes before the text shader, and before a material's, for glyphs that are distance fields. It
// makes assay_sample give their coverage.
#define ASSAY_FLAT_COLOR

#ifdef ASSAY_FRAGMENT_STAGE
#define ASSAY_DECODES_TEXELS
precision highp float;

// For each slot, the distance that a texel's values span, in texture coordinates.
uniform vec2 assay_u_field_ranges[ASSAY_TEXTURE_SLOTS];

vec4 assay_decode(vec4 texel, int slot, vec2 uv) {
    float median = max(min(texel.r, texel.g), min(max(texel.r, texel.g), texel.b));
    vec2 across = dFdx(uv), down = dFdy(uv);
    vec2 pixel = max(sqrt(across * across + down * down), 1e-9);
    // The range in pixels. Below one, even the far outside would be partly covered.
    float range = max(dot(assay_u_field_ranges[slot], 0.5 / pixel), 1.0);
    return vec4(clamp((median - 0.5) * range + 0.5, 0.0, 1.0));
}
#endif

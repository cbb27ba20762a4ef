// <assay/textures.glsl>: the textures of a batch, by slot.
#ifdef ASSAY_VERTEX_STAGE

// The size in texels, then the factor and offset that take v to where the rows really are.
uniform vec4 assay_u_texture_layouts[ASSAY_TEXTURE_SLOTS];

// What to sample at for `uv`, which has (0, 0) at the texture's top left.
vec2 assay_uv(int slot, vec2 uv) {
    vec2 flip = assay_u_texture_layouts[slot].zw;
    return vec2(uv.x, uv.y * flip.x + flip.y);
}

// The same from texels, which stay right when an atlas grows.
vec2 assay_texel_uv(int slot, vec2 texel) {
    return assay_uv(slot, texel / assay_u_texture_layouts[slot].xy);
}

#else

uniform sampler2D assay_u_textures[ASSAY_TEXTURE_SLOTS];

// A premultiplied colour. ES 3.0 indexes samplers by constants only.
vec4 assay_sample(int slot, vec2 uv) {
#if ASSAY_TEXTURE_SLOTS > 1
    if (slot == 1) return texture(assay_u_textures[1], uv);
#endif
#if ASSAY_TEXTURE_SLOTS > 2
    if (slot == 2) return texture(assay_u_textures[2], uv);
#endif
#if ASSAY_TEXTURE_SLOTS > 3
    if (slot == 3) return texture(assay_u_textures[3], uv);
#endif
#if ASSAY_TEXTURE_SLOTS > 4
    if (slot == 4) return texture(assay_u_textures[4], uv);
#endif
#if ASSAY_TEXTURE_SLOTS > 5
    if (slot == 5) return texture(assay_u_textures[5], uv);
#endif
#if ASSAY_TEXTURE_SLOTS > 6
    if (slot == 6) return texture(assay_u_textures[6], uv);
#endif
#if ASSAY_TEXTURE_SLOTS > 7
    if (slot == 7) return texture(assay_u_textures[7], uv);
#endif
#if ASSAY_TEXTURE_SLOTS > 8
    if (slot == 8) return texture(assay_u_textures[8], uv);
#endif
#if ASSAY_TEXTURE_SLOTS > 9
    if (slot == 9) return texture(assay_u_textures[9], uv);
#endif
#if ASSAY_TEXTURE_SLOTS > 10
    if (slot == 10) return texture(assay_u_textures[10], uv);
#endif
#if ASSAY_TEXTURE_SLOTS > 11
    if (slot == 11) return texture(assay_u_textures[11], uv);
#endif
#if ASSAY_TEXTURE_SLOTS > 12
    if (slot == 12) return texture(assay_u_textures[12], uv);
#endif
#if ASSAY_TEXTURE_SLOTS > 13
    if (slot == 13) return texture(assay_u_textures[13], uv);
#endif
    return texture(assay_u_textures[0], uv);
}

// For a shader whose texels are no colours: its preamble has the function that makes them so.
#ifdef ASSAY_DECODES_TEXELS
vec4 assay_sample_decoded(int slot, vec2 uv) {
    return assay_decode(assay_sample(slot, uv), slot, uv);
}
#define assay_sample assay_sample_decoded
#endif

#endif

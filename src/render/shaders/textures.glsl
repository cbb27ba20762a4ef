// <assay/textures.glsl>: the textures of a batch, by slot.
#ifdef ASSAY_VERTEX_STAGE
#define ASSAY_VARYING out
#else
#define ASSAY_VARYING in
#endif

// The engine defines ASSAY_FRAMED in both stages if the vertex stage includes <assay/frame.glsl>,
// and then ASSAY_MIPMAPPED for a batch with a frame of a texture that has mipmaps.
#ifdef ASSAY_FRAMED
const float ASSAY_NO_LIMIT = 1e30;
// The least and the greatest uv to sample at: the centres of the frame's outermost texels.
flat ASSAY_VARYING vec4 assay_v_frame;
#endif
#ifdef ASSAY_MIPMAPPED
// The size in texels, and how mipmaps are used.
flat ASSAY_VARYING vec3 assay_v_texture;
#endif

#ifdef ASSAY_VERTEX_STAGE

// The size in texels; -1 if the rows are stored from the bottom up, or else 1; how mipmaps are used.
uniform vec4 assay_u_texture_layouts[ASSAY_TEXTURE_SLOTS];

// What to sample at for `uv`, which has (0, 0) at the texture's top left.
vec2 assay_uv(int slot, vec2 uv) {
    return vec2(uv.x, assay_u_texture_layouts[slot].z < 0.0 ? 1.0 - uv.y : uv.y);
}

// The same from texels, which stay right when an atlas grows.
vec2 assay_texel_uv(int slot, vec2 texel) {
    return assay_uv(slot, texel / assay_u_texture_layouts[slot].xy);
}

#else

uniform sampler2D assay_u_textures[ASSAY_TEXTURE_SLOTS];

// ES 3.0 indexes samplers by constants only.
#ifdef ASSAY_MIPMAPPED
#define ASSAY_LOOK_UP(slot) textureGrad(assay_u_textures[slot], uv, dx, dy)
vec4 assay_look_up(int slot, vec2 uv, vec2 dx, vec2 dy) {
#else
#define ASSAY_LOOK_UP(slot) texture(assay_u_textures[slot], uv)
vec4 assay_look_up(int slot, vec2 uv) {
#endif
#if ASSAY_TEXTURE_SLOTS > 1
    if (slot == 1) return ASSAY_LOOK_UP(1);
#endif
#if ASSAY_TEXTURE_SLOTS > 2
    if (slot == 2) return ASSAY_LOOK_UP(2);
#endif
#if ASSAY_TEXTURE_SLOTS > 3
    if (slot == 3) return ASSAY_LOOK_UP(3);
#endif
#if ASSAY_TEXTURE_SLOTS > 4
    if (slot == 4) return ASSAY_LOOK_UP(4);
#endif
#if ASSAY_TEXTURE_SLOTS > 5
    if (slot == 5) return ASSAY_LOOK_UP(5);
#endif
#if ASSAY_TEXTURE_SLOTS > 6
    if (slot == 6) return ASSAY_LOOK_UP(6);
#endif
#if ASSAY_TEXTURE_SLOTS > 7
    if (slot == 7) return ASSAY_LOOK_UP(7);
#endif
#if ASSAY_TEXTURE_SLOTS > 8
    if (slot == 8) return ASSAY_LOOK_UP(8);
#endif
#if ASSAY_TEXTURE_SLOTS > 9
    if (slot == 9) return ASSAY_LOOK_UP(9);
#endif
#if ASSAY_TEXTURE_SLOTS > 10
    if (slot == 10) return ASSAY_LOOK_UP(10);
#endif
#if ASSAY_TEXTURE_SLOTS > 11
    if (slot == 11) return ASSAY_LOOK_UP(11);
#endif
#if ASSAY_TEXTURE_SLOTS > 12
    if (slot == 12) return ASSAY_LOOK_UP(12);
#endif
#if ASSAY_TEXTURE_SLOTS > 13
    if (slot == 13) return ASSAY_LOOK_UP(13);
#endif
    return ASSAY_LOOK_UP(0);
}

// assay_sample gives a premultiplied colour, from inside the frame if there is one.
#ifdef ASSAY_MIPMAPPED
#include <private/mipmaps.glsl>
#else
vec4 assay_sample(int slot, vec2 uv) {
#ifdef ASSAY_FRAMED
    uv = clamp(uv, assay_v_frame.xy, assay_v_frame.zw);
#endif
    return assay_look_up(slot, uv);
}
#endif

// For a shader whose texels are no colours: its preamble has the function that makes them so.
#ifdef ASSAY_DECODES_TEXELS
vec4 assay_sample_decoded(int slot, vec2 uv) {
    return assay_decode(assay_sample(slot, uv), slot, uv);
}
#define assay_sample assay_sample_decoded
#endif

#endif

// <assay/varyings.glsl>: what the stages of the built-in renderers pass on, and so what a
// material can rely on.
#include <assay/textures.glsl>

#ifndef ASSAY_VERTEX_STAGE
// Premultiplied.
out vec4 o_color;
#endif

ASSAY_VARYING vec2 v_uv;
flat ASSAY_VARYING int v_slot;

// Premultiplied.
#ifdef ASSAY_FLAT_COLOR
flat ASSAY_VARYING vec4 v_color;
#else
ASSAY_VARYING vec4 v_color;
#endif

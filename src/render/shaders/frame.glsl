// <assay/frame.glsl>, for vertex stages: keeps assay_sample inside a frame of the texture.
#include <assay/textures.glsl>

// Sets the frame by two opposite corners, in texels. An axis that it spans is left to the
// texture's wrap mode.
void assay_set_frame(int slot, vec2 corner, vec2 opposite) {
    vec2 size = assay_u_texture_layouts[slot].xy;
    vec2 low = floor(min(corner, opposite)), high = ceil(max(corner, opposite));
    vec2 first = assay_texel_uv(slot, low + 0.5), last = assay_texel_uv(slot, high - 0.5);
    bvec2 spans = greaterThanEqual(high - low, size);
    assay_v_frame = vec4(mix(min(first, last), vec2(-ASSAY_NO_LIMIT), spans),
                         mix(max(first, last), vec2(ASSAY_NO_LIMIT), spans));
#ifdef ASSAY_MIPMAPPED
    assay_v_texture = assay_u_texture_layouts[slot].xyw;
#endif
}

// The engine's own: a lookup that stays inside a frame at every level of a mipmap.
//
// A texel of a coarser level mixes several of the finer one. Only those that are made of the
// frame's own texels are read, and no level is used that has none.

// The values of assay_v_texture.z.
const float ASSAY_NO_MIPMAPS = 0.0, ASSAY_NEAREST_LEVEL = 1.0;

// The texels of one level that belong to the frame: from `low`, up to `high`.
struct assay_level {
    float number;
    ivec2 size, low, high;
};

bvec2 assay_frame_spans() {
    return equal(assay_v_frame.zw, vec2(ASSAY_NO_LIMIT));
}

assay_level assay_base_level() {
    vec2 size = assay_v_texture.xy;
    return assay_level(0.0, ivec2(size),
                       ivec2(mix(floor(assay_v_frame.xy * size), vec2(0.0), assay_frame_spans())),
                       ivec2(mix(ceil(assay_v_frame.zw * size), size, assay_frame_spans())));
}

// The next level, or this one if nothing of the frame is left there.
assay_level assay_coarser_level(assay_level level) {
    ivec2 size = max(level.size / 2, 1);
    ivec2 low = (level.low * size + level.size - 1) / level.size;
    ivec2 high = level.high * size / level.size;
    if (any(greaterThanEqual(low, high))) return level;
    return assay_level(level.number + 1.0, size, low, high);
}

vec2 assay_clamp_to_level(assay_level level, vec2 uv) {
    vec2 size = vec2(level.size);
    vec2 inside = clamp(uv, (vec2(level.low) + 0.5) / size, (vec2(level.high) - 0.5) / size);
    return mix(inside, uv, assay_frame_spans());
}

vec4 assay_sample_level(int slot, assay_level level, vec2 uv) {
    vec2 texel = vec2(exp2(level.number) / assay_v_texture.x, 0.0);
    return assay_look_up(slot, assay_clamp_to_level(level, uv), texel, vec2(0.0));
}

vec4 assay_sample(int slot, vec2 uv) {
    const float COARSEST = 14.0;
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    vec2 across = dx * assay_v_texture.xy, down = dy * assay_v_texture.xy;
    float detail = 0.5 * log2(max(max(dot(across, across), dot(down, down)), 1.0));
    detail = assay_v_texture.z == ASSAY_NO_MIPMAPS ? 0.0 : min(detail, COARSEST);

    assay_level fine = assay_base_level();
    for (float number = 1.0; number <= detail; number++) fine = assay_coarser_level(fine);
    assay_level coarse = assay_coarser_level(fine);
    if (coarse.number > detail && assay_clamp_to_level(coarse, uv) == uv)
        return assay_look_up(slot, uv, dx, dy);
    float share = assay_v_texture.z == ASSAY_NEAREST_LEVEL ? step(0.5, fract(detail)) : fract(detail);
    return mix(assay_sample_level(slot, fine, uv), assay_sample_level(slot, coarse, uv), share);
}

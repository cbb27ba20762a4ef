// <assay/rows.glsl>: reading an assay_row_store. How it is laid out may change; this may not.
vec4 assay_fetch_row(sampler2D store, uint row, int texels_per_row, int texel) {
    int index = int(row) * texels_per_row + texel;
    int line = index >> ASSAY_ROW_LINE_SHIFT;
    return texelFetch(store, ivec2(index - (line << ASSAY_ROW_LINE_SHIFT), line), 0);
}

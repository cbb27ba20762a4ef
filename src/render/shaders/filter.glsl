// <assay/filter.glsl>, for the fragment stage of a filter. Positions are in the view's pixels,
// with y down, and colours are premultiplied.
uniform sampler2D assay_u_input;

// The pixel at the input's top left, and its size.
uniform vec4 assay_u_region;

// Where the input's bottom left texel falls on the target, in GL's window coordinates.
uniform vec2 assay_u_offset;

// The top left and the size of what is filtered, without padding.
uniform vec4 assay_u_content;

// How many pixels a unit of the world covers.
uniform float assay_u_scale;

out vec4 o_color;

// The input's texel under this fragment.
ivec2 assay_input_texel() {
    return ivec2(gl_FragCoord.xy - assay_u_offset);
}

// The centre of this fragment.
vec2 assay_pixel() {
    vec2 at = gl_FragCoord.xy - assay_u_offset;
    return assay_u_region.xy + vec2(at.x, assay_u_region.w - at.y);
}

// The same, from (0, 0) at the content's top left to (1, 1) at its bottom right.
vec2 assay_content_uv() {
    return (assay_pixel() - assay_u_content.xy) / assay_u_content.zw;
}

// The input under this fragment.
vec4 assay_input() {
    return texelFetch(assay_u_input, assay_input_texel(), 0);
}

// The input anywhere, filtered. Beyond its edges it is transparent.
vec4 assay_input_at(vec2 pixel) {
    vec2 uv = (pixel - assay_u_region.xy) / assay_u_region.zw;
    vec4 color = textureLod(assay_u_input, vec2(uv.x, 1.0 - uv.y), 0.0);
    return uv == clamp(uv, 0.0, 1.0) ? color : vec4(0.0);
}

// The straight colour of a premultiplied one.
vec3 assay_straight(vec4 color) {
    return color.a > 0.0 ? min(color.rgb / color.a, 1.0) : vec3(0.0);
}

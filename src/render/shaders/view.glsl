// <assay/view.glsl>: from a node's space, through the group and the view, to clip space.

// The axes from group space to the view's pixels; their origin, and the pixel at the viewport's
// top left; the size of a pixel in clip space.
uniform vec4 assay_u_view[3];

// From group space to clip space, for 3D.
uniform mat4 assay_u_view_projection;

// A node's placement in group space. `snap` is an assay_snap.
struct assay_transform {
    vec2 x, y, origin;
    float snap;
};

// A direction of group space, in the view's pixels.
vec2 assay_direction_to_pixels(vec2 direction) {
    return assay_u_view[0].xy * direction.x + assay_u_view[0].zw * direction.y;
}

// A point of the node, in the view's pixels, snapped as the node asks.
vec2 assay_to_pixels(assay_transform node, vec2 point) {
    vec2 x = assay_direction_to_pixels(node.x);
    vec2 y = assay_direction_to_pixels(node.y);
    vec2 origin = assay_direction_to_pixels(node.origin) + assay_u_view[1].xy;
    origin = node.snap > 0.0 ? floor(origin + 0.5) : origin;
    vec2 pixel = origin + (x * point.x + y * point.y);
    bool upright = x.x * x.y == 0.0 && y.x * y.y == 0.0;
    return node.snap > 1.0 && upright ? floor(pixel + 0.5) : pixel;
}

// A pixel of the view, as a gl_Position.
vec4 assay_pixels_to_clip(vec2 pixel) {
    return vec4((pixel - assay_u_view[1].zw) * assay_u_view[2].xy + vec2(-1.0, 1.0), 0.0, 1.0);
}

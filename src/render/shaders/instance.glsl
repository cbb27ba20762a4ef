// <assay/instance.glsl>, for vertex stages: the first word of every instance.
layout(location = 0) in uint assay_a_node;

// The row of the instance's node.
uint assay_row() {
    return assay_a_node & 0xffffffu;
}

// Which of the batch's textures is the instance's.
int assay_slot() {
#if ASSAY_TEXTURE_SLOTS > 1
    return int(assay_a_node >> 24);
#else
    return 0;
#endif
}

// The corner of a quad, from (0, 0) to (1, 1).
vec2 assay_corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1);
}

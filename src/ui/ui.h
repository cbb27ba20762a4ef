/// The UI plugin's own data.
#pragma once

#include "assay/graph.h"
#include "assay/ring.h"
#include "assay/ui.h"
#include "base/memory.h"

/// Triangles of the joined lists.
typedef struct assay_ui_draw {
    assay_pixel_rect clip;
    assay_texture texture;
    uint32_t first_index, index_count;
} assay_ui_draw;

struct assay_ui {
    assay_ui_desc desc;
    assay_resources *resources;
    assay_error *error;
    bool frame_open;
    bool knows_gpu_work;
    uint64_t gpu_work; ///< for the overlay

    /// This frame's lists, joined. ES 3.0 has no base vertex, so the indices are widened instead.
    ASSAY_ARRAY(assay_ui_vertex) vertices;
    ASSAY_ARRAY(uint32_t) indices;
    ASSAY_ARRAY(assay_ui_draw) draws;
    ASSAY_ARRAY(assay_graph_image) shown; ///< the targets among their textures
    assay_ring *vertex_ring, *index_ring;
    assay_shader *shader;
    assay_texture font; ///< the overlay's, made on demand
};

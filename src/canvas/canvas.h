/// The canvas's own data.
#pragma once

#include "assay/canvas.h"
#include "canvas/tessellator.h"

/// A clip or a layer that begins, or with neither, the end of the innermost one.
typedef struct assay_canvas_scope {
    uint32_t before; ///< the draw that it precedes
    const assay_clip *clip;
    const assay_layer *layer;
} assay_canvas_scope;

/// A state, and how many scopes were open when it was saved.
typedef struct assay_canvas_saved {
    assay_canvas_state state;
    uint32_t depth;
} assay_canvas_saved;

struct assay_canvas {
    assay_error *error;
    assay_arena arena;
    /// In step with each other, as assay_list_draw_many takes them.
    ASSAY_ARRAY(const assay_drawable *) drawables;
    ASSAY_ARRAY(assay_placement) placements;
    ASSAY_ARRAY(assay_drawable *) copies; ///< to be released
    ASSAY_ARRAY(assay_canvas_scope) scopes;
    uint32_t depth; ///< of the scopes that are open
    assay_canvas_state state;
    ASSAY_ARRAY(assay_canvas_saved) saved;
    /// For one shape at a time.
    assay_outline outline, stroke;
    assay_tessellator tessellator;
};

/// Draws triangles whose vertices and indices are in the canvas's arena, or static.
assay_status assay_canvas_add_triangles(assay_canvas *canvas, assay_triangles triangles);

/// Confetti: a drawable that is one node and many instances.
#pragma once

#include <assay/extension.h>

/// Colours for the pieces to take in turn.
typedef struct confetti_palette {
    const assay_color *colors;
    uint32_t color_count;
} confetti_palette;

/// Pieces of paper that fall through a rectangle.
typedef struct confetti {
    assay_drawable drawable;
    const confetti_palette *palette; ///< NULL is white
    assay_vec2 size;                 ///< of the rectangle, from the origin
    uint32_t count, seed;
    float speed;  ///< in pixels a second
    float fallen; ///< how far they have come, in pixels
} confetti;

/// The class of confetti.
extern const assay_drawable_class confetti_class;

/// Binds the class to its renderer.
extern const assay_renderer_binding confetti_binding;

/// What to certify the renderer with.
extern const assay_specimen confetti_specimen;

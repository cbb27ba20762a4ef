/// The stamp: a picture on paper with a perforated edge.
#pragma once

#include <assay/extension.h>

enum {
    STAMP_MAX_HOLES = 16
};

/// A postage stamp, about its origin.
typedef struct stamp {
    assay_drawable drawable;
    assay_texture picture; ///< zero is white
    assay_vec2 size;
    uint32_t holes; ///< along each side, from 1 to STAMP_MAX_HOLES
} stamp;

/// The class of stamps.
extern const assay_drawable_class stamp_class;

/// Binds the class to its renderer.
extern const assay_renderer_binding stamp_binding;

/// What to certify the renderer with.
extern const assay_specimen stamp_specimen;

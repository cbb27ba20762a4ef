/// The stamps' own bundle: a row for each stamp, with its transform, its snap mode and its tint.
#pragma once

#include <assay/renderer.h>

/// For the renderer's type.
extern const assay_bundle_methods stamp_bundle_methods;

/// Gives the node with the engine's `row` the next row of the bundle's own.
assay_status stamp_bundle_add(assay_renderer *renderer, assay_renderer_bundle *bundle, uint32_t row,
                              const assay_placement *placement, uint32_t *own_row);

/// Binds the rows to a texture unit.
void stamp_bundle_bind(const assay_renderer_bundle *bundle, uint32_t unit);

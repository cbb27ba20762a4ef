/// A renderer's bundle that holds one store of RGBA32F rows.
#pragma once

#include "assay/rows.h"
#include "common/common.h"

/// The bundle, or the start of a larger one.
typedef struct assay_own_rows {
    assay_renderer_bundle bundle;
    assay_row_store *store; ///< NULL until the first row
} assay_own_rows;

/// Adds `count` rows for the caller to fill. `*first` is the number of the first.
assay_status assay_own_rows_append(assay_renderer *renderer, assay_own_rows *rows,
                                   const assay_row_store_desc *desc, uint32_t count,
                                   uint32_t *first, void **room);

/// For assay_batched_desc's `prepare`: binds the store as the sampler `u_rows`, on the unit below
/// the reserved ones.
assay_status assay_own_rows_prepare(assay_renderer *renderer, const assay_batch *batch,
                                    assay_program *program, assay_draw_state *state);

/// These are the assay_bundle_methods of their names. `upload` also flushes patches.
void assay_own_rows_reset(assay_renderer *renderer, assay_renderer_bundle *bundle);
assay_status assay_own_rows_upload(assay_renderer *renderer, assay_renderer_bundle *bundle);
void assay_own_rows_release(assay_renderer *renderer, assay_renderer_bundle *bundle);
void assay_own_rows_destroy(assay_renderer *renderer, assay_renderer_bundle *bundle);

/// That unit, and so the most texture slots of such a renderer.
enum {
    ASSAY_OWN_ROWS_UNIT = ASSAY_FIRST_RESERVED_UNIT - 1
};

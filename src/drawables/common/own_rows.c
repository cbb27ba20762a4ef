// A bundle of one row store, and the generation that goes with it.
#include "common/own_rows.h"

static assay_row_store *store_of(const assay_renderer_bundle *bundle) {
    return ((const assay_own_rows *)bundle)->store;
}

assay_status assay_own_rows_append(assay_renderer *renderer, assay_own_rows *rows,
                                   const assay_row_store_desc *desc, uint32_t count,
                                   uint32_t *first, void **room) {
    if (!rows->store)
        ASSAY_TRY(assay_row_store_create(assay_renderer_backend(renderer), desc, &rows->store));
    *first = assay_row_store_count(rows->store);
    *room = assay_row_store_append(rows->store, count);
    if (*room)
        return ASSAY_OK;
    return count > ASSAY_MAX_ROWS - *first ? ASSAY_ERROR_LIMIT : ASSAY_ERROR_MEMORY;
}

assay_status assay_own_rows_prepare(assay_renderer *renderer, const assay_batch *batch,
                                    assay_program *program, assay_draw_state *state) {
    (void)state;
    assay_program_set_scalar(program, "u_rows", ASSAY_OWN_ROWS_UNIT);
    const assay_row_store *store = store_of(batch->bundle);
    if (!store || assay_row_store_count(store) == 0) // no row is read, but the sampler is in use
        return assay_texture_bind(assay_renderer_resources(renderer), (assay_texture){0},
                                  ASSAY_OWN_ROWS_UNIT);
    assay_row_store_bind(store, ASSAY_OWN_ROWS_UNIT);
    return ASSAY_OK;
}

void assay_own_rows_reset(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    (void)renderer;
    assay_row_store_clear(store_of(bundle));
}

assay_status assay_own_rows_upload(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    (void)renderer;
    bool grew = false;
    const assay_status status =
        store_of(bundle) ? assay_row_store_upload(store_of(bundle), &grew) : ASSAY_OK;
    bundle->generation += grew;
    return status;
}

void assay_own_rows_release(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    (void)renderer;
    assay_row_store_release(store_of(bundle));
    bundle->generation++;
}

void assay_own_rows_destroy(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    (void)renderer;
    assay_row_store_destroy(store_of(bundle));
}

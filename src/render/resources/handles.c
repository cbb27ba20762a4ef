// Adding and removing handles, and saying what is wrong with one.
#include "resources/handles.h"

assay_status assay_handle_add(assay_pool *pool, const void *item, uint64_t *id,
                              assay_error *error) {
    if (pool->live == 1u << ASSAY_HANDLE_INDEX_BITS)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "there are %u of its kind already", pool->live);
    assay_slot slot;
    void *added = assay_pool_add(pool, &slot);
    if (!added)
        return assay_fail_memory(error);
    memcpy(added, item, pool->item_size);
    *id = assay_handle_of(pool, slot);
    return ASSAY_OK;
}

void assay_handle_remove(assay_pool *pool, uint64_t id) {
    assay_pool_remove(pool, assay_pool_slot(pool, assay_handle_index(id)));
}

assay_status assay_fail_handle(const assay_pool *pool, const char *kind, uint64_t id,
                               assay_error *error) {
    if (id == 0)
        return assay_fail(error, ASSAY_ERROR_HANDLE, "the %s handle is zero", kind);
    const bool foreign = (id ^ assay_handle_of(pool, (assay_slot){0})) >> ASSAY_HANDLE_OWNER_SHIFT;
    return assay_fail(error, ASSAY_ERROR_HANDLE, "%s %u is %s", kind, assay_handle_index(id),
                      foreign ? "foreign: it was not made here" : "stale: it has been destroyed");
}

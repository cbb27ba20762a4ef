/// Pools whose handles fit 64 bits, and also say which pool they came from.
#pragma once

#include "base/pool.h"

/// From the low bits up: the index, the generation, and the owner.
enum {
    ASSAY_HANDLE_INDEX_BITS = 22,
    ASSAY_HANDLE_GENERATION_BITS = 20,
    ASSAY_HANDLE_OWNER_SHIFT = ASSAY_HANDLE_INDEX_BITS + ASSAY_HANDLE_GENERATION_BITS,
};

/// The index of a handle. Unlike the handle itself, it is the same in every run.
static inline uint32_t assay_handle_index(uint64_t id) {
    return (uint32_t)id & ((1u << ASSAY_HANDLE_INDEX_BITS) - 1);
}

/// The handle of a slot. The owner is the pool's address, which no other live pool has.
static inline uint64_t assay_handle_of(const assay_pool *pool, assay_slot slot) {
    const uint64_t generation = slot.generation & ((1u << ASSAY_HANDLE_GENERATION_BITS) - 1);
    return (uint64_t)((uintptr_t)pool / sizeof(void *)) << ASSAY_HANDLE_OWNER_SHIFT |
           generation << ASSAY_HANDLE_INDEX_BITS | slot.index;
}

/// The item at an index below `generations.count`, or NULL if that is vacant.
static inline void *assay_handle_at(const assay_pool *pool, uint32_t index) {
    return assay_pool_get(pool, assay_pool_slot(pool, index));
}

/// The item of a handle, or NULL if that is zero, stale or foreign.
static inline void *assay_handle_get(const assay_pool *pool, uint64_t id) {
    const uint32_t index = assay_handle_index(id);
    if (index >= pool->generations.count)
        return NULL;
    const assay_slot slot = assay_pool_slot(pool, index);
    return assay_handle_of(pool, slot) == id ? assay_pool_get(pool, slot) : NULL;
}

/// Adds a copy of `item`, and writes its handle.
assay_status assay_handle_add(assay_pool *pool, const void *item, uint64_t *id, assay_error *error);

/// Removes the item of a live handle.
void assay_handle_remove(assay_pool *pool, uint64_t id);

/// Reports why a handle of `kind` has no item.
assay_status assay_fail_handle(const assay_pool *pool, const char *kind, uint64_t id,
                               assay_error *error);

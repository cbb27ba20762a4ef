/// Fixed-size items addressed by index and generation, so that a stale handle is always caught.
#pragma once

#include "base/memory.h"

/// Names one item of a pool. Zero is null: a live generation is odd.
typedef struct assay_slot {
    uint32_t index, generation;
} assay_slot;

/// Start with `(assay_pool){.item_size = sizeof(item)}`. Growth moves the items.
typedef struct assay_pool {
    size_t item_size;
    uint32_t live; ///< how many items exist
    assay_bytes items;
    ASSAY_ARRAY(uint32_t) generations; ///< one per index ever used
    ASSAY_ARRAY(uint32_t) vacant;
} assay_pool;

/// Adds a zeroed item and writes its slot. NULL if there is no room.
void *assay_pool_add(assay_pool *pool, assay_slot *slot);

/// Removes an item. False if the slot is null or stale.
bool assay_pool_remove(assay_pool *pool, assay_slot slot);

/// Frees the items. The pool is empty again.
void assay_pool_free(assay_pool *pool);

/// The item in a slot, or NULL if the slot is null or stale.
static inline void *assay_pool_get(const assay_pool *pool, assay_slot slot) {
    if (slot.index >= pool->generations.count || !(slot.generation & 1) ||
        pool->generations.items[slot.index] != slot.generation)
        return NULL;
    return pool->items.items + slot.index * pool->item_size;
}

/// The slot at an index below `generations.count`; `assay_pool_get` gives NULL if it is vacant.
static inline assay_slot assay_pool_slot(const assay_pool *pool, uint32_t index) {
    return (assay_slot){index, pool->generations.items[index]};
}

/// A slot as the id of a public handle.
static inline uint64_t assay_slot_id(assay_slot slot) {
    return (uint64_t)slot.generation << 32 | slot.index;
}

/// The slot behind such an id.
static inline assay_slot assay_slot_from_id(uint64_t id) {
    return (assay_slot){(uint32_t)id, (uint32_t)(id >> 32)};
}

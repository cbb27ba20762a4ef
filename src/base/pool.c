// Generational pools. A generation goes up on add and on remove, so it is odd while in use.
#include "base/pool.h"

/// Adds one vacant index. `vacant` gets room for every index, so that removal cannot fail.
static bool add_index(assay_pool *pool) {
    const size_t count = pool->generations.count + 1;
    if (count > UINT32_MAX || !ASSAY_RESERVE(&pool->items, count * pool->item_size) ||
        !ASSAY_RESERVE(&pool->vacant, count) || !ASSAY_PUSH(&pool->generations, 0))
        return false;
    pool->vacant.items[pool->vacant.count++] = (uint32_t)(count - 1);
    return true;
}

void *assay_pool_add(assay_pool *pool, assay_slot *slot) {
    if (pool->vacant.count == 0 && !add_index(pool))
        return NULL;
    const uint32_t index = pool->vacant.items[--pool->vacant.count];
    *slot = (assay_slot){index, ++pool->generations.items[index]};
    pool->live++;
    return memset(pool->items.items + index * pool->item_size, 0, pool->item_size);
}

bool assay_pool_remove(assay_pool *pool, assay_slot slot) {
    if (!assay_pool_get(pool, slot))
        return false;
    // An index whose generations have run out is retired, or its oldest handles would revive.
    if (++pool->generations.items[slot.index] != 0)
        pool->vacant.items[pool->vacant.count++] = slot.index;
    pool->live--;
    return true;
}

void assay_pool_free(assay_pool *pool) {
    ASSAY_ARRAY_FREE(&pool->items);
    ASSAY_ARRAY_FREE(&pool->generations);
    ASSAY_ARRAY_FREE(&pool->vacant);
    pool->live = 0;
}

/// The memory of a batch, and the snapshots that draws take into it.
#include "batch/batch.h"

static size_t aligned(size_t size) {
    return assay_align_up(size, RASTER_BATCH_ALIGNMENT);
}

/// The length of an array that has an element for each bit of `set`, which is not empty.
static size_t span_of(uint32_t set) {
    return 32 - (size_t)__builtin_clz(set);
}

static uint32_t samplers_of(const raster_pipeline *pipeline) {
    return pipeline->vertex_info->samplers | pipeline->fragment_info->samplers;
}

static size_t block_size(const raster_draw_desc *draw, int number) {
    return ASSAY_MIN(draw->blocks[number].size,
                     draw->pipeline->fragment_info->lane_block_sizes[number]);
}

/// The items follow the memory, in one block. It is not cleared: most of it may never be touched.
static bool reserve(raster_batch *batch, size_t capacity) {
    if (capacity <= batch->capacity)
        return true;
    capacity = assay_align_up(capacity, ASSAY_CACHE_LINE);
    const size_t item_capacity = capacity / RASTER_BATCH_BYTES_PER_ITEM;
    const size_t size = capacity + item_capacity * sizeof(raster_item);
    uint8_t *memory = assay_heap_aligned(ASSAY_CACHE_LINE, assay_align_up(size, ASSAY_CACHE_LINE));
    if (!memory)
        return false;
    assay_free(batch->memory);
    batch->memory = memory;
    batch->capacity = capacity;
    batch->items = (raster_item *)(memory + capacity);
    batch->item_capacity = (uint32_t)item_capacity;
    return true;
}

bool raster_batch_init(raster_batch *batch) {
    memset(batch, 0, offsetof(raster_batch, commands));
    return reserve(batch, RASTER_BATCH_LEAST_BYTES);
}

void raster_batch_free(raster_batch *batch) {
    assay_free(batch->memory);
}

void raster_batch_aim(raster_batch *batch, const raster_target *target) {
    raster_layout_init(&batch->layout, target);
    reserve(batch, (size_t)target->width * target->height * RASTER_BATCH_BYTES_PER_PIXEL);
}

void raster_batch_forget(raster_batch *batch) {
    batch->item_count = 0;
    batch->may_hide = false;
    atomic_store_explicit(&batch->used, 0, memory_order_relaxed);
    memset(batch->samplers, 0, sizeof batch->samplers);
}

size_t raster_batch_room(const raster_batch *batch) {
    const size_t used = atomic_load_explicit(&batch->used, memory_order_relaxed);
    return batch->capacity - ASSAY_MIN(used, batch->capacity);
}

void *raster_batch_take(raster_batch *batch, size_t size) {
    const size_t start =
        atomic_fetch_add_explicit(&batch->used, aligned(size), memory_order_relaxed);
    return start + size <= batch->capacity ? batch->memory + start : NULL;
}

size_t raster_batch_binding_size(const raster_draw_desc *draw) {
    const raster_shader_info *info = draw->pipeline->fragment_info;
    size_t size = aligned(info->prepared_size) + aligned(RASTER_MAX_BLOCKS * sizeof(raster_block)) +
                  RASTER_MAX_SAMPLERS * (sizeof(void *) + aligned(sizeof(raster_sampler)));
    for (uint32_t left = info->lane_blocks; left != 0; left &= left - 1)
        size += aligned(block_size(draw, __builtin_ctz(left)));
    return size;
}

static const raster_block *copy_blocks(raster_batch *batch, const raster_draw_desc *draw) {
    const uint32_t set = draw->pipeline->fragment_info->lane_blocks;
    if (set == 0)
        return NULL;
    raster_block *blocks = raster_batch_take(batch, span_of(set) * sizeof *blocks);
    for (uint32_t left = set; left != 0; left &= left - 1) {
        const int number = __builtin_ctz(left);
        const size_t size = block_size(draw, number);
        void *bytes = raster_batch_take(batch, size);
        if (size > 0)
            memcpy(bytes, draw->blocks[number].data, size);
        blocks[number] = (raster_block){bytes, size};
    }
    return blocks;
}

static const raster_sampler *copy_sampler(raster_batch *batch, const raster_draw_desc *draw,
                                          int slot) {
    raster_sampler wanted;
    memcpy(&wanted, draw->samplers[slot], sizeof wanted);
    // A view that claims to be unwritten has its lookups noted, which is all that watching takes.
    wanted.view.unwritten |= (draw->watched_samplers >> slot & 1) && !wanted.is_partly_written;
    if (!batch->samplers[slot] || memcmp(batch->samplers[slot], &wanted, sizeof wanted) != 0)
        batch->samplers[slot] =
            memcpy(raster_batch_take(batch, sizeof wanted), &wanted, sizeof wanted);
    return batch->samplers[slot];
}

static const raster_sampler *const *copy_samplers(raster_batch *batch,
                                                  const raster_draw_desc *draw) {
    const uint32_t set = samplers_of(draw->pipeline);
    if (set == 0)
        return NULL;
    const raster_sampler **samplers = raster_batch_take(batch, span_of(set) * sizeof *samplers);
    for (uint32_t left = set; left != 0; left &= left - 1)
        samplers[__builtin_ctz(left)] = copy_sampler(batch, draw, __builtin_ctz(left));
    return samplers;
}

raster_bindings raster_batch_bind(raster_batch *batch, const raster_draw_desc *draw,
                                  raster_scalar *scratch) {
    const raster_pipeline *pipeline = draw->pipeline;
    uint32_t *prepared = raster_batch_take(batch, pipeline->fragment_info->prepared_size);
    raster_shader_prepare(pipeline->fragment, draw->blocks, scratch, prepared);
    const raster_block *blocks = copy_blocks(batch, draw);
    return (raster_bindings){prepared, blocks, copy_samplers(batch, draw)};
}

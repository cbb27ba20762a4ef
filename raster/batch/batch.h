/// A batch: the pending commands and primitives of one target, in memory of a bounded size.
///
/// When the memory is full the primitives are drawn and forgotten, which nobody can observe. The
/// commands stay until the batch is completed, so that reports come at the same call whatever the
/// thread count or the paths taken.
#pragma once

#include "base/memory.h"
#include "batch/command.h"

enum {
    /// Each time that a batch is drawn its target passes through the cache, so a large target gets
    /// a large batch: this many bytes a pixel, and at least RASTER_BATCH_LEAST_BYTES.
    RASTER_BATCH_BYTES_PER_PIXEL = 2,
    RASTER_BATCH_LEAST_BYTES = 6 << 20,
    RASTER_BATCH_BYTES_PER_ITEM = 48,
    RASTER_BATCH_COMMANDS = 4096,
    RASTER_BATCH_ALIGNMENT = 16,
};

/// A primitive, and the tiles from (x0, y0) through (x1, y1) that it may touch.
typedef struct raster_item {
    uint32_t offset; ///< In the batch's memory.
    uint8_t x0, y0, x1, y1;
} raster_item;

/// Pending work. Only `raster_batch_take` may be called from several threads.
typedef struct raster_batch {
    raster_layout layout;
    uint32_t command_count;
    uint32_t item_count, item_capacity;
    bool may_hide;      ///< Some rectangle may hide what was drawn before it.
    raster_item *items; ///< In the order of submission.
    uint8_t *memory;
    size_t capacity;
    /// Bytes of `memory`; failed requests count too. All threads write it, so it starts a line.
    _Alignas(ASSAY_CACHE_LINE) atomic_size_t used;
    /// The latest copy in `memory` of each sampler slot, for later draws to share; or NULL.
    const raster_sampler *samplers[RASTER_MAX_SAMPLERS];
    raster_command commands[RASTER_BATCH_COMMANDS];
} raster_batch;

/// The item of a primitive in the batch's memory.
static inline raster_item raster_batch_item(const raster_batch *batch,
                                            const raster_primitive *primitive, raster_area area) {
    return (raster_item){
        (uint32_t)((const uint8_t *)primitive - batch->memory),
        (uint8_t)(area.x0 >> RASTER_TILE_BITS),
        (uint8_t)(area.y0 >> RASTER_TILE_BITS),
        (uint8_t)((area.x1 - 1) >> RASTER_TILE_BITS),
        (uint8_t)((area.y1 - 1) >> RASTER_TILE_BITS),
    };
}

/// Starts an empty batch with no target. Returns false if memory ran out.
bool raster_batch_init(raster_batch *batch);

/// Frees its memory.
void raster_batch_free(raster_batch *batch);

/// Gives an empty batch a target, and more memory if that is large and there is some to be had.
void raster_batch_aim(raster_batch *batch, const raster_target *target);

/// Forgets the primitives and bindings, and keeps the commands.
void raster_batch_forget(raster_batch *batch);

/// The bytes of memory that are left.
size_t raster_batch_room(const raster_batch *batch);

/// Takes `size` bytes of the memory, or gives NULL.
void *raster_batch_take(raster_batch *batch, size_t size);

/// The most memory that `raster_batch_bind` takes for a draw.
size_t raster_batch_binding_size(const raster_draw_desc *draw);

/// Copies what a draw's shaders read into the memory, which must have the room. The samplers are
/// those of both stages. `scratch` is as for a shader's run.
raster_bindings raster_batch_bind(raster_batch *batch, const raster_draw_desc *draw,
                                  raster_scalar *scratch);

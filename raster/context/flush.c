/// Decides when pending work is done, and does it.
#include "base/float_state.h"
#include "context/context.h"

enum {
    COMMANDS_PER_DRAW = 3, ///< When it is probed.
    /// Fewer pairs of primitive and tile than this are drawn sooner than another thread wakes.
    ENTRIES_WORTH_SHARING = 5,
};

static void sort_slice(void *user, uint32_t slice, uint32_t thread) {
    (void)thread;
    raster_bins_sort(user, slice);
}

static void draw_tile(void *user, uint32_t number, uint32_t thread) {
    const raster_context *context = user;
    raster_storage *storage = context->storage;
    context->tile_kernels->draw(&storage->threads[thread].tile, &storage->batch, &storage->bins,
                                number);
}

static void draw_items(raster_context *context) {
    raster_batch *batch = context->batch;
    raster_bins *bins = &context->storage->bins;
    const uint32_t tile_count = batch->layout.columns * batch->layout.rows;
    const assay_float_state saved = assay_float_state_enter();
    for (uint32_t first = 0; first < batch->item_count; first = bins->end_item) {
        raster_bins_plan(bins, batch, first, context->thread_count);
        raster_workers_run(&context->workers, bins->slice_count, sort_slice, bins);
        if (bins->entry_count >= ENTRIES_WORTH_SHARING)
            raster_workers_run(&context->workers, tile_count, draw_tile, context);
        else
            for (uint32_t number = 0; number < tile_count; number++)
                draw_tile(context, number, 0);
    }
    assay_float_state_leave(saved);
}

void raster_context_render(raster_context *context) {
    raster_batch *batch = context->batch;
    raster_statistics *statistics = &context->statistics;
    if (batch->item_count > 0) {
        const uint64_t bytes = batch->capacity - raster_batch_room(batch);
        statistics->peak_batch_bytes = ASSAY_MAX(statistics->peak_batch_bytes, bytes);
        statistics->batches++;
        draw_items(context);
    }
    raster_batch_forget(batch);
    for (uint32_t i = 0; i < context->thread_count; i++) {
        raster_geometry_worker *worker = &context->storage->threads[i].geometry;
        worker->next = worker->end = NULL;
    }
    context->epoch++;
}

void raster_finish(raster_context *context) {
    raster_batch *batch = context->batch;
    if (batch->command_count > 0)
        raster_context_render(context);
    for (uint32_t i = 0; i < batch->command_count; i++)
        raster_command_complete(&batch->commands[i], &context->observer);
    batch->command_count = 0;
    raster_read_set_clear(&context->reads);
}

void raster_context_open(raster_context *context, const raster_target *target) {
    raster_batch *batch = context->batch;
    if (batch->command_count > 0 &&
        batch->command_count <= RASTER_BATCH_COMMANDS - COMMANDS_PER_DRAW &&
        context->reads.count <= RASTER_MAX_PENDING_VIEWS - RASTER_MAX_SAMPLERS &&
        raster_layout_matches(&batch->layout, target))
        return;
    raster_finish(context);
    raster_batch_aim(batch, target);
}

void raster_prepare_read(raster_context *context, const void *memory, size_t size) {
    const raster_batch *batch = context->batch;
    if (batch->command_count > 0 && raster_layout_overlaps(&batch->layout, memory, size))
        raster_finish(context);
}

void raster_prepare_write(raster_context *context, const void *memory, size_t size) {
    raster_prepare_read(context, memory, size);
    if (raster_read_set_overlaps(&context->reads, memory, size))
        raster_finish(context);
}

void raster_pipeline_destroy(raster_context *context, raster_pipeline *pipeline) {
    if (!pipeline)
        return;
    for (uint32_t i = 0; context && i < context->batch->command_count; i++) {
        const raster_command *command = &context->batch->commands[i];
        if (!command->is_clear && command->draw.pipeline == pipeline)
            raster_finish(context);
    }
    raster_pipeline_free(pipeline);
}

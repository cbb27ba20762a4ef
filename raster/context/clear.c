/// Queues a clear: a primitive with nothing but an area, which each tile applies in its turn.
#include "base/float_state.h"
#include "context/context.h"

void raster_context_add_clear(raster_context *context, const raster_clear_desc *clear,
                              raster_area area) {
    raster_batch *batch = context->batch;
    if (batch->item_count == batch->item_capacity ||
        raster_batch_room(batch) < sizeof(raster_primitive))
        raster_context_render(context);
    const uint16_t command = (uint16_t)batch->command_count++;
    raster_command_init_clear(&batch->commands[command], &batch->layout, clear);
    batch->commands[command].work.cleared =
        (uint64_t)(area.x1 - area.x0) * (uint64_t)(area.y1 - area.y0) * batch->layout.samples *
        (uint32_t)__builtin_popcount(batch->commands[command].layers_written);
    raster_primitive *primitive = raster_batch_take(batch, sizeof *primitive);
    *primitive = (raster_primitive){(int16_t)area.x0, (int16_t)area.y0, (int16_t)area.x1,
                                    (int16_t)area.y1, .command = command};
    batch->items[batch->item_count++] = raster_batch_item(batch, primitive, area);
}

assay_status raster_clear(raster_context *context, const raster_clear_desc *clear) {
    raster_area area = {0, 0, (int32_t)clear->target->width, (int32_t)clear->target->height};
    if (clear->scissor)
        area = raster_area_crop(area, *clear->scissor);
    if (context->mode == RASTER_MODE_COUNT_ONLY || raster_area_is_empty(area))
        return ASSAY_OK;
    raster_context_open(context, clear->target);
    const assay_float_state saved = assay_float_state_enter();
    (context->probing ? raster_probe_clear : raster_context_add_clear)(context, clear, area);
    assay_float_state_leave(saved);
    return ASSAY_OK;
}

/// Records for the probe how far the fragments of a primitive got.
#include "tile/tile.h"

void raster_tile_mark(const raster_tile *tile, const raster_quad *quads, uint32_t count,
                      uint8_t mark) {
    const raster_marks *marks = tile->command->draw.marks;
    const raster_area area = marks->area;
    for (const raster_quad *quad = quads; quad < quads + count; quad++) {
        for (uint32_t pixel = 0; pixel < RASTER_QUAD_PIXELS; pixel++) {
            const int32_t x = raster_quad_x(tile, *quad, pixel);
            const int32_t y = raster_quad_y(tile, *quad, pixel);
            if ((*quad >> (RASTER_COVERAGE_SHIFT + pixel) & RASTER_PIXEL_SAMPLES) == 0 ||
                x < area.x0 || x >= area.x1 || y < area.y0 || y >= area.y1)
                continue;
            uint8_t *held = raster_mark_at(marks, x, y);
            *held = ASSAY_MAX(*held, mark);
        }
    }
}

raster_spy *raster_tile_aim_spy(const raster_tile *tile) {
    const raster_marks *marks = tile->command->draw.marks;
    for (uint32_t lane = 0; marks->spy && lane < tile->queue.quad_count * RASTER_QUAD_PIXELS;
         lane++) {
        const raster_quad quad = tile->queue.quads[lane / RASTER_QUAD_PIXELS];
        const uint32_t pixel = lane % RASTER_QUAD_PIXELS;
        if ((quad >> (RASTER_COVERAGE_SHIFT + pixel) & RASTER_PIXEL_SAMPLES) != 0 &&
            raster_quad_x(tile, quad, pixel) == marks->area.x0 &&
            raster_quad_y(tile, quad, pixel) == marks->area.y0) {
            marks->spy->lane = lane;
            return marks->spy;
        }
    }
    return NULL;
}

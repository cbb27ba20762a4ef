// The four orientations: where a cell lies, in pixels.
#include "reader.h"

#include <math.h>
#include <stdlib.h>

/// Cells along a side of a square chunk, and along a chunk that is one row high.
enum {
    SQUARE_CHUNK = 32,
    ROW_CHUNK = 64,
    MOST_CELLS_A_SIDE = 1 << 20
};

assay_status assay_tiled_read_grid(tiled_element map, tiled_grid *grid) {
    static const char *const orientations[] = {"orthogonal", "isometric", "staggered", "hexagonal",
                                               NULL};
    static const char *const orders[] = {"right-down", "right-up", "left-down", "left-up", NULL};
    int orientation = TILED_ORTHOGONAL, order = 0, axis = 0, index = 0;
    *grid = (tiled_grid){0};
    ASSAY_TRY(assay_tiled_require(map, "tilewidth"));
    ASSAY_TRY(assay_tiled_require(map, "tileheight"));
    ASSAY_TRY(assay_tiled_choice(map, "orientation", orientations, &orientation));
    ASSAY_TRY(assay_tiled_choice(map, "renderorder", orders, &order));
    ASSAY_TRY(assay_tiled_choice(map, "staggeraxis", (const char *const[]){"y", "x", NULL}, &axis));
    ASSAY_TRY(assay_tiled_choice(map, "staggerindex", (const char *const[]){"odd", "even", NULL},
                                 &index));
    ASSAY_TRY(assay_tiled_whole(map, "width", MOST_CELLS_A_SIDE, &grid->width));
    ASSAY_TRY(assay_tiled_whole(map, "height", MOST_CELLS_A_SIDE, &grid->height));
    ASSAY_TRY(assay_tiled_whole(map, "tilewidth", ASSAY_TILED_MAX_TILE_SIDE, &grid->tile_width));
    ASSAY_TRY(assay_tiled_whole(map, "tileheight", ASSAY_TILED_MAX_TILE_SIDE, &grid->tile_height));
    ASSAY_TRY(assay_tiled_flag(map, "infinite", &grid->is_infinite));
    if (orientation == TILED_HEXAGONAL)
        ASSAY_TRY(
            assay_tiled_whole(map, "hexsidelength", ASSAY_TILED_MAX_TILE_SIDE, &grid->side_length));
    if (grid->tile_width == 0 || grid->tile_height == 0)
        return assay_tiled_fail(map, NULL, ASSAY_ERROR_FORMAT, "its tiles have no size");
    grid->orientation = (tiled_orientation)orientation;
    grid->paints_upward = orientation == TILED_ORTHOGONAL && (order & 1);
    grid->paints_leftward = orientation == TILED_ORTHOGONAL && (order & 2);
    grid->staggers_x = axis;
    grid->staggers_even = index;
    return ASSAY_OK;
}

/// A staggered grid along one axis. A staggered map is a hexagonal one whose sides have no length.
typedef struct stagger {
    int64_t tile;   ///< rounded down to an even size
    int64_t pitch;  ///< from one cell to the next, where the other axis is the staggered one
    int64_t step;   ///< from one cell to the next if this is, and the shift if it is not
    int64_t corner; ///< what the last cell adds to the steps
} stagger;

static stagger stagger_of(uint32_t tile_size, uint32_t side_length) {
    const int64_t tile = tile_size & ~1u, corner = (tile - side_length) / 2;
    return (stagger){tile, tile + side_length, corner + side_length, corner};
}

static stagger stagger_x(const tiled_grid *grid) {
    return stagger_of(grid->tile_width, grid->staggers_x ? grid->side_length : 0);
}

static stagger stagger_y(const tiled_grid *grid) {
    return stagger_of(grid->tile_height, grid->staggers_x ? 0 : grid->side_length);
}

static int64_t half_down(int64_t value) {
    return (value - (value & 1)) / 2;
}

bool assay_tiled_place_cell(const tiled_grid *grid, int64_t x, int64_t y, tiled_cell *cell) {
    const int64_t width = grid->tile_width, height = grid->tile_height;
    int64_t left = x * width, bottom = (y + 1) * height;
    if (grid->orientation == TILED_ISOMETRIC) {
        left = half_down((x - y - 1 + grid->height) * width);
        bottom = half_down((x + y) * height) + height;
    } else if (grid->orientation != TILED_ORTHOGONAL) {
        const stagger across = stagger_x(grid), down = stagger_y(grid);
        const bool is_shifted = ((grid->staggers_x ? x : y) & 1) != grid->staggers_even;
        left = grid->staggers_x ? x * across.step : x * across.pitch + is_shifted * across.step;
        bottom = (grid->staggers_x ? y * down.pitch + is_shifted * down.step : y * down.step) +
                 down.tile;
    }
    cell->x = (int32_t)left;
    cell->y = (int32_t)bottom;
    return llabs(left) <= ASSAY_TILED_MAX_REACH && llabs(bottom) <= ASSAY_TILED_MAX_REACH;
}

assay_vec2 assay_tiled_place_object(const tiled_grid *grid, assay_vec2 position) {
    if (grid->orientation != TILED_ISOMETRIC)
        return position;
    // Both axes count in tile heights, along the edges of the diamonds.
    const double x = (double)position.x / grid->tile_height,
                 y = (double)position.y / grid->tile_height;
    return (assay_vec2){(float)((x - y + grid->height) * grid->tile_width / 2),
                        (float)((x + y) * grid->tile_height / 2)};
}

assay_bounds assay_tiled_area_bounds(const tiled_grid *grid, tiled_area area) {
    const int64_t x = area.x, y = area.y, columns = area.width, rows = area.height;
    const int64_t width = grid->tile_width, height = grid->tile_height;
    int64_t box[4] = {x * width, y * height, columns * width, rows * height};
    if (grid->orientation == TILED_ISOMETRIC) {
        box[0] = half_down((x - y - rows + grid->height) * width);
        box[1] = half_down((x + y) * height);
        box[2] = (columns + rows) * width / 2;
        box[3] = (columns + rows) * height / 2;
    } else if (grid->orientation != TILED_ORTHOGONAL) {
        const stagger across = stagger_x(grid), down = stagger_y(grid);
        box[0] = x * (grid->staggers_x ? across.step : across.pitch);
        box[1] = y * (grid->staggers_x ? down.pitch : down.step);
        box[2] = grid->staggers_x ? columns * across.step + across.corner
                                  : columns * across.pitch + (rows > 1) * across.step;
        box[3] = grid->staggers_x ? rows * down.pitch + (columns > 1) * down.step
                                  : rows * down.step + down.corner;
    }
    return assay_bounds_from_rect(
        (assay_rect){(float)box[0], (float)box[1], (float)box[2], (float)box[3]});
}

/// Square chunks keep Tiled's paint order only while no tile reaches into the next column.
/// Otherwise a chunk is a part of one row, which is one pixel of `y` high.
void assay_tiled_size_chunks(const tiled_grid *grid, assay_tiled_map *map) {
    bool spills_sideways = grid->orientation != TILED_ORTHOGONAL;
    for (uint32_t at = 0; at < map->tileset_count; at++) {
        const tiled_tileset *tileset = map->tilesets[at].tileset;
        const assay_vec2 size = tileset->fits_grid ? map->cell_size : tileset->largest;
        const float longest = fmaxf(size.x, size.y); // a tile may be turned on its side
        spills_sideways |= tileset->offset.x < 0 || tileset->offset.x + longest > map->cell_size.x;
        map->overhang = fmaxf(map->overhang, size.x + size.y + fabsf(tileset->offset.x) +
                                                 fabsf(tileset->offset.y));
    }
    map->chunk_width = (int32_t)grid->tile_width * (spills_sideways ? ROW_CHUNK : SQUARE_CHUNK);
    map->chunk_height = spills_sideways ? 1 : (int32_t)grid->tile_height * SQUARE_CHUNK;
    map->chunk_width *= grid->paints_leftward ? -1 : 1;
    map->chunk_height *= grid->paints_upward ? -1 : 1;
}

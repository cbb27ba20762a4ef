// The five orientations: where a cell lies, in pixels.
#include "reader.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_CELLS_A_SIDE = 1 << 20
};

assay_status assay_tiled_read_grid(tiled_element map, tiled_grid *grid) {
    static const char *const orientations[] = {"orthogonal", "isometric", "staggered",
                                               "hexagonal",  "oblique",   NULL};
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
    if (orientation == TILED_OBLIQUE)
        ASSAY_TRY(assay_tiled_pair(map, "skewx", "skewy", &grid->skew));
    if (grid->tile_width == 0 || grid->tile_height == 0)
        return assay_tiled_fail(map, NULL, ASSAY_ERROR_FORMAT, "its tiles have no size");
    grid->orientation = (tiled_orientation)orientation;
    const bool has_order = orientation == TILED_ORTHOGONAL || orientation == TILED_OBLIQUE;
    grid->paints_upward = has_order && (order & 1);
    grid->paints_leftward = has_order && (order & 2);
    grid->staggers_x = axis;
    grid->staggers_even = index;
    return ASSAY_OK;
}

/// A staggered grid along one axis. A staggered map is a hexagonal one whose sides have no length.
typedef struct stagger {
    int64_t tile;   ///< rounded down, so that both its corners are as long
    int64_t pitch;  ///< from one cell to the next, where the other axis is the staggered one
    int64_t step;   ///< from one cell to the next if this is, and the shift if it is not
    int64_t corner; ///< what the last cell adds to the steps
} stagger;

static stagger stagger_of(uint32_t tile_size, uint32_t side_length) {
    const int64_t corner = ((int64_t)tile_size - side_length) / 2, tile = 2 * corner + side_length;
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

static bool is_staggered(const tiled_grid *grid) {
    return grid->orientation == TILED_STAGGERED || grid->orientation == TILED_HEXAGONAL;
}

/// The x of an isometric map's top corner.
static int64_t apex_of(const tiled_grid *grid) {
    return (int64_t)grid->height * grid->tile_width / 2;
}

tiled_diamonds assay_tiled_diamonds(const tiled_grid *grid, assay_vec2 start) {
    const int64_t width = grid->tile_width, height = grid->tile_height;
    const int64_t half_width = width / 2, half_height = height / 2;
    const double across = (start.x - (double)apex_of(grid)) / (double)width;
    const double down = start.y / (double)height;
    const int64_t x = (int64_t)floor(down + across), y = (int64_t)floor(down - across);

    // The diamond under the start lies at its exact place, in half pixels. Every step from there to
    // another row is by the halves that were rounded down.
    int64_t column = x - y, twice_left = column * width + 2 * (apex_of(grid) - half_width);
    const bool is_high = (double)((x + y + 2) * height - 2 * half_height) > 2.0 * start.y;
    const bool is_left = 2.0 * start.x < (double)(twice_left + 2 * half_width);
    const int64_t inward = is_left ? 1 : -1;
    if (is_high) {
        column -= inward;
        twice_left -= 2 * inward * half_width;
    }
    tiled_diamonds found = {.twice_bottom = 2 * height + (is_high ? height % 2 : 0)};
    const int64_t next = is_high ? inward : -inward;
    for (int row = 0; row < 2; row++, column += next, twice_left += 2 * next * half_width)
        found.left[column & 1] = twice_left / 2 - half_down(column) * width;
    return found;
}

bool assay_tiled_place_cell(const tiled_grid *grid, const tiled_diamonds *diamonds,
                            tiled_cell *cell) {
    const int64_t x = cell->x, y = cell->y, width = grid->tile_width, height = grid->tile_height;
    int64_t left = x * width, bottom = (y + 1) * height;
    if (grid->orientation == TILED_ISOMETRIC) {
        left = diamonds->left[(x - y) & 1] + half_down(x - y) * width;
        bottom = half_down(diamonds->twice_bottom + (x + y) * height + 1);
    } else if (is_staggered(grid)) {
        const stagger across = stagger_x(grid), down = stagger_y(grid);
        const bool is_shifted = ((grid->staggers_x ? x : y) & 1) != grid->staggers_even;
        left = grid->staggers_x ? x * across.step : x * across.pitch + is_shifted * across.step;
        bottom = (grid->staggers_x ? y * down.pitch + is_shifted * down.step : y * down.step) +
                 down.tile;
    }
    cell->x = (int32_t)left;
    cell->y = (int32_t)bottom;
    const double skewed_x = (double)left + (double)(y + 1) * grid->skew.x;
    const double skewed_y = (double)bottom + (double)x * grid->skew.y;
    return llabs(left) <= ASSAY_TILED_MAX_REACH && llabs(bottom) <= ASSAY_TILED_MAX_REACH &&
           fmax(fabs(skewed_x), fabs(skewed_y)) <= ASSAY_TILED_MAX_REACH;
}

assay_affine assay_tiled_projection(const tiled_grid *grid) {
    const float width = (float)grid->tile_width, height = (float)grid->tile_height;
    if (grid->orientation != TILED_ISOMETRIC)
        return (assay_affine){1, grid->skew.y / width, grid->skew.x / height, 1};
    // Both axes count in tile heights, along the edges of the diamonds.
    const float across = width / height / 2;
    return (assay_affine){across, 0.5f, -across, 0.5f, (float)apex_of(grid)};
}

/// In doubles, so that a position on the grid gives a whole pixel.
assay_vec2 assay_tiled_place_object(const tiled_grid *grid, assay_vec2 position) {
    const double x = position.x, y = position.y;
    const double width = grid->tile_width, height = grid->tile_height;
    if (grid->orientation == TILED_ISOMETRIC)
        return (assay_vec2){(float)((x - y) * width / height / 2 + (double)apex_of(grid)),
                            (float)((x + y) / 2)};
    return (assay_vec2){(float)(x + y * grid->skew.x / height),
                        (float)(y + x * grid->skew.y / width)};
}

assay_bounds assay_tiled_area_bounds(const tiled_grid *grid, assay_bounds cells) {
    const int64_t x = (int64_t)cells.min_x, y = (int64_t)cells.min_y;
    const int64_t columns = (int64_t)cells.max_x - x, rows = (int64_t)cells.max_y - y;
    const int64_t width = grid->tile_width, height = grid->tile_height;
    int64_t box[4] = {x * width, y * height, columns * width, rows * height};
    if (grid->orientation == TILED_OBLIQUE) {
        const assay_affine to_pixels = {(float)width, grid->skew.y, grid->skew.x, (float)height};
        return assay_bounds_transform(to_pixels, cells);
    }
    if (grid->orientation == TILED_ISOMETRIC) {
        box[0] = (x - y - rows) * width / 2 + apex_of(grid);
        box[1] = (x + y) * height / 2;
        box[2] = (columns + rows) * width / 2;
        box[3] = (columns + rows) * height / 2;
    } else if (is_staggered(grid)) {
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
tiled_chunking assay_tiled_chunking(const tiled_grid *grid, bool spills, float overhang) {
    const bool is_square = grid->orientation == TILED_ORTHOGONAL && !spills;
    const int32_t width =
        (int32_t)grid->tile_width * (is_square ? TILED_SQUARE_CHUNK : TILED_ROW_CHUNK);
    const int32_t height = is_square ? (int32_t)grid->tile_height * TILED_SQUARE_CHUNK : 1;
    return (tiled_chunking){grid->paints_leftward ? -width : width,
                            grid->paints_upward ? -height : height, overhang};
}

// A tile layer: its ids are checked, placed in pixels, and sorted into chunks in paint order.
#include "reader.h"

#include <math.h>
#include <stdlib.h>

/// Tiled holds a layer in square blocks of so many cells a side, whatever chunks the file has.
enum {
    BLOCK = 16
};

/// A rectangle of cells.
typedef struct tiled_area {
    int32_t x, y;
    uint32_t width, height;
} tiled_area;

/// The cells of one layer so far, on the heap, by column and row.
typedef struct cell_list {
    tiled_cell *cells;
    size_t count, room;
    bool spills; ///< a tile reaches into a neighbouring column
    float overhang;
    assay_bounds blocks;    ///< the cells of those that hold tiles
    float longest_side;     ///< of any tile of its tilesets
    assay_vec2 most_offset; ///< of those, to the right and down
} cell_list;

/// Takes the tileset's largest tile, since an animation may show any.
static void note_reach(cell_list *list, assay_vec2 cell_size, const tiled_tileset *tileset,
                       assay_rect frame, uint32_t id) {
    const assay_vec2 size = tileset->fits_grid ? cell_size : tileset->largest;
    const assay_vec2 scale =
        tileset->fits_grid ? assay_tiled_scale(tileset, frame, size) : (assay_vec2){1, 1};
    const assay_vec2 offset = {tileset->offset.x * scale.x, tileset->offset.y * scale.y};
    const float width = id & TILED_DIAGONAL ? size.y : size.x;
    const float reach = size.x + size.y + fabsf(offset.x) + fabsf(offset.y);
    list->spills |= offset.x < 0 || offset.x + width > cell_size.x;
    list->overhang = reach > list->overhang ? reach : list->overhang;
    list->longest_side = fmaxf(list->longest_side, fmaxf(size.x, size.y));
    list->most_offset =
        (assay_vec2){fmaxf(list->most_offset.x, offset.x), fmaxf(list->most_offset.y, offset.y)};
}

static tiled_cell cell_at(tiled_area area, size_t at, uint32_t id) {
    return (tiled_cell){area.x + (int32_t)(at % area.width), area.y + (int32_t)(at / area.width),
                        id};
}

/// A layer counts towards the map's size even if it is hidden and cannot be shown.
static void note_blocks(cell_list *list, tiled_area area, const uint32_t *ids) {
    for (size_t at = 0; at < (size_t)area.width * area.height; at++) {
        if ((ids[at] & TILED_ID_BITS) == 0)
            continue;
        const tiled_cell cell = cell_at(area, at, 0);
        const float x = (float)(cell.x & -BLOCK), y = (float)(cell.y & -BLOCK);
        list->blocks = assay_bounds_union(list->blocks, (assay_bounds){x, y, x + BLOCK, y + BLOCK});
    }
}

static assay_status add_cells(const tiled_reader *reader, tiled_element holder, tiled_area area,
                              const uint32_t *ids, cell_list *list) {
    assay_error *error = holder.source->error;
    note_blocks(list, area, ids);
    for (size_t at = 0; at < (size_t)area.width * area.height; at++) {
        if ((ids[at] & TILED_ID_BITS) == 0)
            continue;
        const tiled_cell cell = cell_at(area, at, ids[at]);
        const tiled_numbering *numbering;
        tiled_image image;
        const assay_status status =
            assay_tiled_resolve(reader->map, cell.id, &numbering, &image, error);
        if (status != ASSAY_OK)
            return assay_tiled_fail(holder, NULL, status, "cell (%d, %d): %s", cell.x, cell.y,
                                    error->message);
        note_reach(list, reader->map->cell_size, numbering->tileset, image.frame, cell.id);
        list->cells[list->count++] = cell;
    }
    return ASSAY_OK;
}

/// Takes the cells to pixels. Tiled paints from as far out as a tile could reach into the blocks.
static assay_status place_cells(const tiled_grid *grid, tiled_element layer, cell_list *list) {
    const assay_bounds covered = assay_tiled_area_bounds(grid, list->blocks);
    const float spill = list->longest_side + list->most_offset.x - (float)grid->tile_width;
    const tiled_diamonds diamonds = assay_tiled_diamonds(
        grid, (assay_vec2){covered.min_x - fmaxf(spill, 0), covered.min_y - list->most_offset.y});
    for (tiled_cell *cell = list->cells; cell < list->cells + list->count; cell++) {
        const tiled_cell read = *cell;
        if (!assay_tiled_place_cell(grid, &diamonds, cell))
            return assay_tiled_fail(layer, NULL, ASSAY_ERROR_LIMIT,
                                    "cell (%d, %d) is past the limit of %d pixels from the origin",
                                    read.x, read.y, ASSAY_TILED_MAX_REACH);
    }
    return ASSAY_OK;
}

static bool reserve(cell_list *list, size_t added) {
    if (list->count + added <= list->room)
        return true;
    const size_t room = list->count * 2 + added;
    tiled_cell *cells = realloc(list->cells, room * sizeof *cells);
    if (!cells)
        return false;
    list->cells = cells;
    list->room = room;
    return true;
}

/// `sized` gives the area: the layer itself, or one of its chunks.
static assay_status read_area(tiled_reader *reader, tiled_element sized, tiled_element format,
                              tiled_element holder, cell_list *list) {
    assay_vec2 corner = {0};
    tiled_area area = {0, 0, reader->grid.width, reader->grid.height};
    ASSAY_TRY(assay_tiled_pair(sized, "x", "y", &corner));
    ASSAY_TRY(assay_tiled_whole(sized, "width", ASSAY_TILED_MAX_CELLS, &area.width));
    ASSAY_TRY(assay_tiled_whole(sized, "height", ASSAY_TILED_MAX_CELLS, &area.height));
    area.x = (int32_t)corner.x;
    area.y = (int32_t)corner.y;
    const size_t count = (size_t)area.width * area.height;
    reader->cells_declared += count;
    if (reader->cells_declared > ASSAY_TILED_MAX_CELLS)
        return assay_tiled_fail(sized, NULL, ASSAY_ERROR_LIMIT,
                                "the layers have more than the limit of %d cells",
                                ASSAY_TILED_MAX_CELLS);
    if (count == 0)
        return ASSAY_OK;

    uint32_t *ids = calloc(count, sizeof *ids);
    assay_status status = ids ? assay_tiled_decode(format, holder, ids, count)
                              : assay_fail_memory(sized.source->error);
    if (status == ASSAY_OK)
        status = reserve(list, count) ? add_cells(reader, holder, area, ids, list)
                                      : assay_fail_memory(sized.source->error);
    free(ids);
    return status;
}

static assay_status read_areas(tiled_reader *reader, tiled_element layer, cell_list *list) {
    const tiled_element data = layer.xml ? assay_tiled_child(layer, "data") : layer;
    if (!reader->grid.is_infinite && assay_tiled_count(data, "chunks", "chunk") == 0)
        return assay_tiled_exists(data) ? read_area(reader, layer, data, data, list) : ASSAY_OK;
    TILED_FOR_EACH(chunk, data, "chunks", "chunk")
        ASSAY_TRY(read_area(reader, chunk, data, chunk, list));
    return ASSAY_OK;
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int in_paint_order(const void *left, const void *right, void *layer_chunking) {
    const tiled_chunking *chunking = layer_chunking;
    const tiled_cell *a = left, *b = right;
    if (a->y != b->y)
        return chunking->height > 0 ? compare(a->y, b->y) : compare(b->y, a->y);
    if (a->x != b->x)
        return chunking->width > 0 ? compare(a->x, b->x) : compare(b->x, a->x);
    return compare(a->id, b->id);
}

/// Most layers are saved in paint order already.
static void sort(cell_list *list, tiled_chunking chunking) {
    size_t at = 1;
    while (at < list->count &&
           in_paint_order(&list->cells[at - 1], &list->cells[at], &chunking) <= 0)
        at++;
    if (at < list->count)
        qsort_r(list->cells, list->count, sizeof *list->cells, in_paint_order, &chunking);
}

/// Deals cells that are in paint order out to chunks. Without `chunks` it only counts those.
typedef struct dealer {
    tiled_chunking chunking;
    tiled_cell *cells;
    tiled_chunk *chunks;
    uint32_t cell_count, chunk_count;
} dealer;

/// What is left of one row of cells.
typedef struct cell_run {
    const tiled_cell *next, *end;
} cell_run;

// A cell belongs to the chunk that holds its bottom left pixel.

static int32_t row_of(const dealer *to, const tiled_cell *cell) {
    return assay_tiled_chunk_index(cell->y - 0.5, to->chunking.height);
}

static int32_t next_column(const dealer *to, cell_run run) {
    return run.next < run.end ? assay_tiled_chunk_index(run.next->x + 0.5, to->chunking.width)
                              : INT32_MAX;
}

/// Deals the next chunk from the front of each run. False if they are used up.
static bool deal_chunk(dealer *to, int32_t row, cell_run *runs, size_t run_count) {
    tiled_chunk chunk = {row, INT32_MAX, to->cell_count};
    for (size_t at = 0; at < run_count; at++) {
        const int32_t column = next_column(to, runs[at]);
        chunk.column = column < chunk.column ? column : chunk.column;
    }
    if (chunk.column == INT32_MAX)
        return false;
    for (cell_run *run = runs; run < runs + run_count; run++)
        while (next_column(to, *run) == chunk.column)
            to->cells[to->cell_count++] = *run->next++;
    chunk.count = to->cell_count - chunk.first;
    if (to->chunks)
        to->chunks[to->chunk_count] = chunk;
    to->chunk_count++;
    return true;
}

static void deal(dealer *to, const cell_list *list) {
    to->cell_count = to->chunk_count = 0;
    for (const tiled_cell *next = list->cells, *end = next + list->count; next < end;) {
        const int32_t row = row_of(to, next);
        cell_run runs[TILED_SQUARE_CHUNK];
        size_t run_count = 0;
        while (next < end && row_of(to, next) == row) {
            const tiled_cell *first = next;
            while (next < end && next->y == first->y)
                next++;
            runs[run_count++] = (cell_run){first, next};
        }
        while (deal_chunk(to, row, runs, run_count))
            continue;
    }
}

static assay_status make_chunks(const tiled_grid *grid, const assay_asset_source *source,
                                cell_list *list, tiled_layer *layer) {
    dealer to = {assay_tiled_chunking(grid, list->spills, list->overhang),
                 assay_asset_allocate(source, list->count, sizeof *to.cells)};
    if (!to.cells)
        return ASSAY_ERROR_MEMORY;
    sort(list, to.chunking);
    deal(&to, list);
    to.chunks = assay_asset_allocate(source, to.chunk_count, sizeof *to.chunks);
    if (!to.chunks)
        return ASSAY_ERROR_MEMORY;
    deal(&to, list);
    layer->chunking = to.chunking;
    layer->cells = to.cells;
    layer->chunks = to.chunks;
    layer->chunk_count = to.chunk_count;
    return ASSAY_OK;
}

assay_status assay_tiled_read_cells(tiled_reader *reader, tiled_element element,
                                    tiled_layer *layer) {
    cell_list list = {.blocks = assay_bounds_empty()};
    assay_status status = read_areas(reader, element, &list);
    reader->used = assay_bounds_union(reader->used, list.blocks);
    if (status == ASSAY_OK && list.count > 0)
        status = place_cells(&reader->grid, element, &list);
    if (status == ASSAY_OK && list.count > 0)
        status = make_chunks(&reader->grid, element.source, &list, layer);
    free(list.cells);
    return status;
}

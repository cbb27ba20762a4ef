// A tile layer: its ids are checked, placed in pixels, and sorted into chunks in paint order.
#include "reader.h"

#include <stdlib.h>

/// The cells of one layer so far, on the heap.
typedef struct cell_list {
    tiled_cell *cells;
    size_t count, room;
} cell_list;

static assay_status add_cells(const tiled_reader *reader, tiled_element holder, tiled_area area,
                              const uint32_t *ids, cell_list *list) {
    for (size_t at = 0; at < (size_t)area.width * area.height; at++) {
        const uint32_t id = ids[at] & TILED_ID_BITS;
        if (id == 0)
            continue;
        const long long x = area.x + (long long)(at % area.width),
                        y = area.y + (long long)(at / area.width);
        const tiled_numbering *numbering = assay_tiled_find_tileset(reader->map, id);
        tiled_image image;
        if (!numbering ||
            !assay_tiled_find_image(numbering->tileset, id - numbering->first_id, &image))
            return assay_tiled_fail(
                holder, NULL, ASSAY_ERROR_FORMAT,
                "cell (%lld, %lld): tile id %u is out of range: no tileset has it", x, y, id);
        tiled_cell *cell = &list->cells[list->count++];
        cell->id = ids[at];
        if (!assay_tiled_place_cell(&reader->grid, x, y, cell))
            return assay_tiled_fail(
                holder, NULL, ASSAY_ERROR_LIMIT,
                "cell (%lld, %lld) is past the limit of %d pixels from the origin", x, y,
                ASSAY_TILED_MAX_REACH);
    }
    return ASSAY_OK;
}

static bool reserve(cell_list *list, size_t added) {
    if (list->count + added <= list->room)
        return true;
    const size_t room = list->count * 2 + added;
    tiled_cell *cells = realloc(list->cells, room * sizeof *cells);
    if (cells)
        *list = (cell_list){cells, list->count, room};
    return cells != NULL;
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
    const size_t before = list->count;
    if (status == ASSAY_OK)
        status = reserve(list, count) ? add_cells(reader, holder, area, ids, list)
                                      : assay_fail_memory(sized.source->error);
    free(ids);
    if (list->count > before)
        reader->used = assay_bounds_union(
            reader->used, assay_bounds_from_rect((assay_rect){corner.x, corner.y, (float)area.width,
                                                              (float)area.height}));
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

static tiled_chunk chunk_of(const assay_tiled_map *map, const tiled_cell *cell) {
    return (tiled_chunk){assay_tiled_chunk_index(cell->y, map->chunk_height),
                         assay_tiled_chunk_index(cell->x, map->chunk_width)};
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int in_paint_order(const void *left, const void *right, void *loading) {
    const assay_tiled_map *map = loading;
    const tiled_cell *a = left, *b = right;
    const tiled_chunk first = chunk_of(map, a), second = chunk_of(map, b);
    if (first.row != second.row || first.column != second.column)
        return first.row != second.row ? compare(first.row, second.row)
                                       : compare(first.column, second.column);
    if (a->y != b->y)
        return map->chunk_height > 0 ? compare(a->y, b->y) : compare(b->y, a->y);
    if (a->x != b->x)
        return map->chunk_width > 0 ? compare(a->x, b->x) : compare(b->x, a->x);
    return compare(a->id, b->id);
}

static bool starts_chunk(const assay_tiled_map *map, const tiled_cell *cells, size_t at) {
    if (at == 0)
        return true;
    const tiled_chunk own = chunk_of(map, &cells[at]), previous = chunk_of(map, &cells[at - 1]);
    return own.row != previous.row || own.column != previous.column;
}

static assay_status make_chunks(assay_tiled_map *map, const assay_asset_source *source,
                                const cell_list *list, tiled_layer *layer) {
    qsort_r(list->cells, list->count, sizeof *list->cells, in_paint_order, map);
    size_t chunk_count = 0;
    for (size_t at = 0; at < list->count; at++)
        chunk_count += starts_chunk(map, list->cells, at);
    tiled_cell *cells = assay_asset_allocate(source, list->count, sizeof *cells);
    tiled_chunk *chunks = assay_asset_allocate(source, chunk_count, sizeof *chunks);
    if (!cells || !chunks)
        return ASSAY_ERROR_MEMORY;
    for (uint32_t at = 0; at < list->count; at++) {
        cells[at] = list->cells[at];
        if (starts_chunk(map, cells, at)) {
            chunks[layer->chunk_count] = chunk_of(map, &cells[at]);
            chunks[layer->chunk_count++].first = at;
        }
        chunks[layer->chunk_count - 1].count++;
    }
    layer->cells = cells;
    layer->chunks = chunks;
    return ASSAY_OK;
}

assay_status assay_tiled_read_cells(tiled_reader *reader, tiled_element element,
                                    tiled_layer *layer) {
    cell_list list = {0};
    assay_status status = read_areas(reader, element, &list);
    if (status == ASSAY_OK && list.count > 0)
        status = make_chunks(reader->map, element.source, &list, layer);
    free(list.cells);
    return status;
}

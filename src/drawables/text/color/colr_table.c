// Finds glyphs in a 'COLR' table, and applies its variations. HarfBuzz reads version 1 only from
// its release 7 on.
#include "text/color/colr_table.h"

/// Places in the header.
enum {
    BASE_COUNT = 2,
    BASE_RECORDS = 4,
    LAYER_RECORDS = 8,
    BASE_LIST = 14,
    LAYER_LIST = 18,
    CLIP_LIST = 22,
    DELTA_MAP = 26,
    DELTA_STORE = 30,
};

enum {
    BASE_RECORD_SIZE = 6,
    LAYER_RECORD_SIZE = 4,
    CLIP_RECORD_SIZE = 7,
    AXIS_REGION_SIZE = 6,
    VARIABLE_CLIP_FORMAT = 2,
    LONG_DELTAS = 0x8000,
};

#define NO_DELTAS UINT32_MAX

static size_t read_at(assay_colr *colr, size_t at, size_t size) {
    return assay_table_read(&colr->table, at, size);
}

assay_colr assay_colr_of(const assay_face *face) {
    unsigned size;
    assay_colr colr = {{(const uint8_t *)hb_blob_get_data(face->colr, &size)}};
    colr.table.size = size;
    colr.coordinates = hb_font_get_var_coords_normalized(face->font, &colr.axis_count);
    return colr;
}

// Lists

/// One of the lists that version 1 adds.
static size_t find_list(assay_colr *colr, size_t in_header) {
    return read_at(colr, 0, 2) >= 1 ? read_at(colr, in_header, 4) : 0;
}

/// Of sorted records that each start with a glyph, the last that is not past `glyph`.
static size_t search(assay_colr *colr, size_t first, size_t count, size_t size, uint32_t glyph) {
    size_t after = 0;
    while (after < count) {
        const size_t middle = (after + count) / 2;
        if (read_at(colr, first + middle * size, 2) <= glyph)
            after = middle + 1;
        else
            count = middle;
    }
    return after ? first + (after - 1) * size : 0;
}

size_t assay_colr_find_paint(assay_colr *colr, uint32_t glyph) {
    const size_t list = find_list(colr, BASE_LIST);
    const size_t record =
        list ? search(colr, list + 4, read_at(colr, list, 4), BASE_RECORD_SIZE, glyph) : 0;
    return record && read_at(colr, record, 2) == glyph ? list + read_at(colr, record + 2, 4) : 0;
}

size_t assay_colr_layer(assay_colr *colr, size_t position) {
    const size_t list = find_list(colr, LAYER_LIST);
    colr->table.damaged |= !list || position >= read_at(colr, list, 4);
    return list + read_at(colr, list + 4 + 4 * position, 4);
}

size_t assay_colr_find_layers(assay_colr *colr, uint32_t glyph, uint32_t *count) {
    const size_t record = search(colr, read_at(colr, BASE_RECORDS, 4), read_at(colr, BASE_COUNT, 2),
                                 BASE_RECORD_SIZE, glyph);
    *count =
        record && read_at(colr, record, 2) == glyph ? (uint32_t)read_at(colr, record + 4, 2) : 0;
    if (*count == 0)
        return 0;
    return read_at(colr, LAYER_RECORDS, 4) + LAYER_RECORD_SIZE * read_at(colr, record + 2, 2);
}

bool assay_colr_find_clip(assay_colr *colr, uint32_t glyph, assay_bounds *box) {
    const size_t list = find_list(colr, CLIP_LIST);
    const size_t record =
        list ? search(colr, list + 5, read_at(colr, list + 1, 4), CLIP_RECORD_SIZE, glyph) : 0;
    if (!record || glyph > read_at(colr, record + 2, 2))
        return false;
    const size_t at = list + read_at(colr, record + 4, 3);
    float edges[4];
    assay_colr_read(colr, at + 1, "ssss", read_at(colr, at, 1) == VARIABLE_CLIP_FORMAT, edges);
    *box = (assay_bounds){edges[0], edges[1], edges[2], edges[3]};
    return true;
}

bool assay_colr_has(const assay_face *face, uint32_t glyph) {
    assay_colr colr = assay_colr_of(face);
    uint32_t count;
    // Drawing the glyph reports damage, where its plain outline would hide it.
    return colr.table.size && (assay_colr_find_paint(&colr, glyph) ||
                               assay_colr_find_layers(&colr, glyph, &count) || colr.table.damaged);
}

// Variations

/// How much of a region's deltas the instance takes.
static double share_of_region(assay_colr *colr, size_t regions, size_t region) {
    const size_t axis_count = read_at(colr, regions, 2);
    double share = 1;
    colr->work += axis_count;
    for (size_t axis = 0; axis < axis_count; axis++) {
        const size_t at = regions + 4 + (region * axis_count + axis) * AXIS_REGION_SIZE;
        const int start = assay_table_read_signed(&colr->table, at, 2);
        const int peak = assay_table_read_signed(&colr->table, at + 2, 2);
        const int end = assay_table_read_signed(&colr->table, at + 4, 2);
        const int place = axis < colr->axis_count ? colr->coordinates[axis] : 0;
        if (peak == 0 || place == peak || start > peak || peak > end || (start < 0 && end > 0))
            continue;
        if (place <= start || place >= end)
            return 0;
        const int foot = place < peak ? start : end;
        share *= (double)(place - foot) / (peak - foot);
    }
    return share;
}

/// A row of deltas in the store: the number of its group in the upper 16 bits, and its own below.
static size_t find_row(assay_colr *colr, size_t index) {
    const size_t map = find_list(colr, DELTA_MAP);
    const size_t count_size = read_at(colr, map, 1) == 0 ? 2 : 4;
    const size_t count = map ? read_at(colr, map + 2, count_size) : 0;
    if (count == 0)
        return index;
    const size_t format = read_at(colr, map + 1, 1);
    const size_t size = (format >> 4 & 3) + 1, row_bits = (format & 15) + 1;
    const size_t entry =
        read_at(colr, map + 2 + count_size + size * ASSAY_MIN(index, count - 1), size);
    return entry >> row_bits << 16 | (entry & (((size_t)1 << row_bits) - 1));
}

static double delta_of(assay_colr *colr, size_t index) {
    const size_t store = find_list(colr, DELTA_STORE);
    const size_t found = find_row(colr, index), row = found & UINT16_MAX;
    if (!store || found >> 16 >= read_at(colr, store + 6, 2))
        return 0;
    const size_t regions = store + read_at(colr, store + 2, 4);
    const size_t group = store + read_at(colr, store + 8 + 4 * (found >> 16), 4);
    if (row >= read_at(colr, group, 2))
        return 0;
    // A row starts with its wide deltas, which have twice the size of the others.
    const size_t widths = read_at(colr, group + 2, 2), count = read_at(colr, group + 4, 2);
    const size_t narrow = widths & LONG_DELTAS ? 2 : 1, wide_count = widths % LONG_DELTAS;
    size_t at = group + 6 + 2 * count + row * narrow * (count + wide_count);
    double delta = 0;
    for (size_t i = 0; i < count && ++colr->work <= ASSAY_MAX_COLR_WORK; i++) {
        const size_t size = i < wide_count ? 2 * narrow : narrow;
        delta += assay_table_read_signed(&colr->table, at, size) *
                 share_of_region(colr, regions, read_at(colr, group + 6 + 2 * i, 2));
        at += size;
    }
    return delta;
}

static size_t size_of(char type) {
    return type == 'F' ? 4 : 2;
}

size_t assay_colr_read(assay_colr *colr, size_t at, const char *types, bool varies,
                       float *numbers) {
    size_t end = at;
    for (const char *type = types; *type; type++)
        end += size_of(*type);
    size_t index = varies ? read_at(colr, end, 4) : NO_DELTAS;
    const bool has_deltas = index != NO_DELTAS && colr->axis_count;
    for (const char *type = types; *type; at += size_of(*type++)) {
        double number = *type == 'u' || *type == 'i'
                            ? (double)read_at(colr, at, 2)
                            : assay_table_read_signed(&colr->table, at, size_of(*type));
        if (has_deltas && *type != 'i')
            number += delta_of(colr, index++);
        *numbers++ = (float)(number / (*type == 'f' ? 1 << 14 : *type == 'F' ? 1 << 16 : 1));
    }
    return varies ? end + 4 : end;
}

// The spatial index of a source.
#include "source/grid.h"

enum {
    CELLS_ACROSS_QUERY = 8,
    LEVEL_RATIO = 4,
    ROWS_PER_BUCKET = 4,
    /// A query that tests more than this many rows for each that it finds, and then some, wastes.
    USUAL_TESTS_PER_FIND = 4,
    USUAL_EXTRA_TESTS = 256,
};

static const uint32_t none = UINT32_MAX;

// The cells that a query covers on one level, both ends included.
typedef struct cell_range {
    uint32_t left, top, right, bottom;
} cell_range;

// Only order matters here: a larger coordinate never gets a smaller cell.
ASSAY_INLINE uint32_t cell_of(double coordinate, float cell_size) {
    const double middle = 1 << 30, cell = coordinate / cell_size + middle;
    return (uint32_t)ASSAY_CLAMP(cell, 0.0, 2 * middle);
}

ASSAY_INLINE uint32_t hash_cell(const scene_grid *grid, uint32_t level, uint32_t x, uint32_t y) {
    // The plastic number's powers keep the cells of any neighbourhood well apart.
    return (x * 0xc13fa9a9u + y * 0x91e10da5u + level * 0x9e3779b9u) >> grid->hash_shift;
}

static uint32_t oversize_bucket(const scene_grid *grid) {
    return (uint32_t)grid->heads.count - 1;
}

ASSAY_INLINE uint32_t choose_bucket(scene_grid *grid, assay_bounds bounds) {
    const float width = bounds.max_x - bounds.min_x, height = bounds.max_y - bounds.min_y;
    const float side = ASSAY_MAX(width, height);
    if (side < 0)
        return none;
    float cell_size = grid->cell_size;
    for (uint32_t level = 0; level < GRID_LEVELS; level++) {
        if (side <= cell_size) {
            grid->largest[level] = ASSAY_MAX(grid->largest[level], side);
            return hash_cell(grid, level, cell_of(bounds.min_x, cell_size),
                             cell_of(bounds.min_y, cell_size));
        }
        cell_size *= LEVEL_RATIO;
    }
    return oversize_bucket(grid);
}

ASSAY_INLINE void link_row(scene_grid *grid, uint32_t row, uint32_t bucket) {
    scene_grid_link *links = grid->links.items;
    if (bucket == none) {
        links[row].bucket = none;
        return;
    }
    const uint32_t next = grid->heads.items[bucket];
    links[row] = (scene_grid_link){bucket, none, next};
    if (next != none)
        links[next].previous = row;
    grid->heads.items[bucket] = row;
}

static void unlink_row(scene_grid *grid, uint32_t row) {
    scene_grid_link *links = grid->links.items;
    const scene_grid_link link = links[row];
    if (link.bucket == none)
        return;
    if (link.previous == none)
        grid->heads.items[link.bucket] = link.next;
    else
        links[link.previous].next = link.next;
    if (link.next != none)
        links[link.next].previous = link.previous;
}

bool assay_grid_build(scene_grid *grid, scene_columns bounds, uint32_t count, assay_bounds query) {
    uint32_t bits = 1;
    while ((uint32_t)ROWS_PER_BUCKET << bits < count)
        bits++;
    const size_t bucket_count = ((size_t)1 << bits) + 1;
    grid->built = ASSAY_RESERVE(&grid->heads, bucket_count) && ASSAY_RESERVE(&grid->links, count) &&
                  assay_marks_reset(&grid->found, count);
    if (!grid->built)
        return false;

    const float side = ASSAY_MAX(query.max_x - query.min_x, query.max_y - query.min_y);
    grid->cell_size = ASSAY_CLAMP(side / CELLS_ACROSS_QUERY, 1e-20f, 1e20f);
    grid->hash_shift = 32 - bits;
    grid->heads.count = bucket_count;
    grid->links.count = count;
    grid->waste = 0;
    memset(grid->heads.items, 0xff, bucket_count * sizeof *grid->heads.items);
    for (int level = 0; level < GRID_LEVELS; level++)
        grid->largest[level] = -1;
    for (uint32_t row = 0; row < count; row++)
        link_row(grid, row, choose_bucket(grid, bounds_at(bounds, row)));
    return true;
}

void assay_grid_move(scene_grid *grid, scene_columns bounds, const uint32_t *rows, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        const uint32_t row = rows[index], bucket = choose_bucket(grid, bounds_at(bounds, row));
        if (bucket != grid->links.items[row].bucket) {
            unlink_row(grid, row);
            link_row(grid, row, bucket);
        }
    }
}

static cell_range cells_near(const scene_grid *grid, uint32_t level, assay_bounds rect) {
    float cell_size = grid->cell_size;
    for (uint32_t below = 0; below < level; below++)
        cell_size *= LEVEL_RATIO;
    const double reach = grid->largest[level] * 1.001; // sides were rounded
    return (cell_range){cell_of(rect.min_x - reach, cell_size),
                        cell_of(rect.min_y - reach, cell_size), cell_of(rect.max_x, cell_size),
                        cell_of(rect.max_y, cell_size)};
}

bool assay_grid_suits(const scene_grid *grid, assay_bounds rect) {
    if (!grid->built || assay_bounds_is_empty(rect))
        return false;
    double cells = 0;
    for (uint32_t level = 0; level < GRID_LEVELS; level++) {
        if (grid->largest[level] < 0)
            continue;
        const cell_range range = cells_near(grid, level, rect);
        cells += (range.right - range.left + 1.0) * (range.bottom - range.top + 1.0);
    }
    return cells * 2 <= (double)grid->heads.count;
}

// Two cells may share a bucket; a row that is found twice is marked once.
ASSAY_INLINE uint32_t search_bucket(scene_grid *grid, scene_columns bounds, assay_bounds rect,
                                    uint32_t bucket) {
    const scene_grid_link *links = grid->links.items;
    uint32_t tested = 0;
    for (uint32_t row = grid->heads.items[bucket]; row != none; row = links[row].next) {
        tested++;
        if (bounds_meet(bounds_at(bounds, row), rect))
            marks_add(&grid->found, row);
    }
    return tested;
}

uint32_t assay_grid_query(scene_grid *grid, scene_columns bounds, assay_bounds rect, uint32_t *rows,
                          uint64_t *examined) {
    uint64_t tested = search_bucket(grid, bounds, rect, oversize_bucket(grid));
    for (uint32_t level = 0; level < GRID_LEVELS; level++) {
        if (grid->largest[level] < 0)
            continue;
        const cell_range range = cells_near(grid, level, rect);
        for (uint32_t y = range.top; y <= range.bottom; y++)
            for (uint32_t x = range.left; x <= range.right; x++)
                tested += search_bucket(grid, bounds, rect, hash_cell(grid, level, x, y));
    }

    uint32_t count = 0;
    scene_marks_reader found = {&grid->found};
    for (uint32_t row = marks_take(&found); row != MARKS_END; row = marks_take(&found))
        rows[count++] = row;
    const uint64_t usual = (uint64_t)count * USUAL_TESTS_PER_FIND + USUAL_EXTRA_TESTS;
    grid->waste += tested > usual ? tested - usual : 0;
    *examined += tested;
    return count;
}

void assay_grid_free(scene_grid *grid) {
    ASSAY_ARRAY_FREE(&grid->heads);
    ASSAY_ARRAY_FREE(&grid->links);
    ASSAY_ARRAY_FREE(&grid->found.words);
    grid->built = false;
}

/// The spatial index: a hashed grid with a few sizes of cell, in which a row moves in O(1).
///
/// A row is listed once: at the first level whose cells are as large as it is, in the cell of its
/// top-left corner. A query therefore reaches up and left by the largest row of each level.
#pragma once

#include "source/kernels.h"
#include "source/marks.h"

enum {
    /// Each level's cells are 4 times as wide as the last one's.
    GRID_LEVELS = 8
};

/// A row's place in the list of its bucket.
typedef struct scene_grid_link {
    uint32_t bucket, previous, next;
} scene_grid_link;

/// Zero is a grid that has not been built.
typedef struct scene_grid {
    bool built;
    /// The first row of each bucket. The last bucket takes what is too large for any level.
    ASSAY_ARRAY(uint32_t) heads;
    ASSAY_ARRAY(scene_grid_link) links;
    /// Puts a query's finds in order.
    scene_marks found;
    uint32_t hash_shift;
    float cell_size;
    /// The longest side of any row that a level has held; negative if it has held none.
    float largest[GRID_LEVELS];
    /// Rows and cells that queries went through in vain, beyond what is usual.
    uint64_t waste;
} scene_grid;

/// Indexes `count` rows for queries of about the size of `query`. False if there is no memory.
bool assay_grid_build(scene_grid *grid, scene_columns bounds, uint32_t count, assay_bounds query);

/// Follows rows to their new bounds.
void assay_grid_move(scene_grid *grid, scene_columns bounds, const uint32_t *rows, uint32_t count);

/// Whether a query would visit so few cells that it beats testing every row.
bool assay_grid_suits(const scene_grid *grid, assay_bounds rect);

/// Gives what the `cull` kernel would, and adds the rows that it tested to `*examined`.
uint32_t assay_grid_query(scene_grid *grid, scene_columns bounds, assay_bounds rect, uint32_t *rows,
                          uint64_t *examined);

/// Frees the grid's memory.
void assay_grid_free(scene_grid *grid);

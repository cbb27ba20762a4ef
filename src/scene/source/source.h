/// The source: a subtree flattened into paint order, unculled, with a transform and bounds for
/// each entry and a spatial index over them.
///
/// Entry 0 is the subtree's head. An entry's descendants follow it, up to `ends[entry]`. A node
/// that heads a fragment of its own is one entry, a barrier, with nothing below it.
#pragma once

#include "graph/node.h"
#include "source/grid.h"

enum {
    /// Enough levels of BOUNDS_BLOCK for ASSAY_SCENE_MAX_NODES, and the one row on top.
    SOURCE_MAX_LEVELS = 6
};

/// Zero is an empty source.
typedef struct scene_source {
    uint32_t count;
    uint32_t *slots, *parents, *ends;
    uint32_t link_capacity;
    scene_columns transforms;
    /// The entries' bounds. After them come the unions of their blocks, then those of the unions,
    /// up to one row. So the bounds of the whole stay exact, at a cost that follows what moved.
    scene_columns bounds;
    uint32_t column_capacity;
    uint32_t level_count, level_starts[SOURCE_MAX_LEVELS];
    /// On each level, the block whose union is still to be taken again.
    uint32_t open_blocks[SOURCE_MAX_LEVELS];
    /// The entries that are barriers, in order.
    ASSAY_ARRAY(uint32_t) barriers;
    /// How many of the other entries show something.
    uint32_t drawables;
    /// The flags that any of them has.
    uint32_t flags;
    scene_grid grid;
} scene_source;

/// Walks the subtree of `head` and tells each node that `holder` has it. Places nothing.
assay_status assay_source_collect(scene_source *source, assay_scene *scene, uint32_t head,
                                  uint32_t holder);

/// Gives the head its transform, and places every entry below it.
void assay_source_place_all(scene_source *source, const assay_scene *scene, assay_affine origin);

/// Places a run of entries, none of them the head. It holds all descendants of each.
void assay_source_place(scene_source *source, const assay_scene *scene, uint32_t begin,
                        uint32_t end);

/// Takes the unions of all bounds.
void assay_source_unite_all(scene_source *source, const scene_kernels *kernels);

/// Takes note of entries' new bounds. They come in rising order, up to assay_source_settle.
void assay_source_moved(scene_source *source, const scene_kernels *kernels, const uint32_t *entries,
                        uint32_t count);

/// Finishes the unions that moved entries have left open.
void assay_source_settle(scene_source *source, const scene_kernels *kernels);

/// Lists the entries that meet `rect`, in paint order; `entries` has room for all. With `lasting`,
/// the source is expected to serve again, so that an index is worth building.
assay_status assay_source_select(scene_source *source, assay_scene *scene, assay_bounds rect,
                                 bool lasting, uint32_t *entries, uint32_t *count);

/// Frees the source's memory.
void assay_source_free(scene_source *source);

/// The arrays by which its entries are placed.
static inline scene_placing source_placing(const scene_source *source, const scene_nodes *nodes) {
    return (scene_placing){source->slots, source->parents, nodes->locals, source->transforms,
                           source->bounds};
}

/// The union of all entries' bounds.
static inline assay_bounds source_bounds(const scene_source *source) {
    return bounds_at(source->bounds, source->level_starts[source->level_count - 1]);
}

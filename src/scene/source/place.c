// Transforms and bounds of a source's entries, the union of those bounds, and selection by them.
#include "graph/scene.h"
#include "source/source.h"

enum {
    /// Below this, testing every entry is as fast as asking an index.
    MIN_INDEXED_ENTRIES = 512,
    /// An index is built anew once its queries have wasted this many tests for each entry.
    WASTE_PER_ENTRY = 2,
    /// A kernel has nothing to do on a run shorter than the narrowest vector.
    MIN_KERNEL_RUN = 4,
};

static const uint32_t no_block = UINT32_MAX;

void assay_source_place(scene_source *source, const assay_scene *scene, uint32_t begin,
                        uint32_t end) {
    const scene_placing placing = source_placing(source, &scene->nodes);
    scene_book(scene, ASSAY_WORK_PLACE, end - begin, ASSAY_WEIGHT_PLACED_ENTRY);
    if (end - begin >= MIN_KERNEL_RUN)
        begin = scene->kernels->place(&placing, begin, end);
    for (; begin < end; begin++)
        place_entry(&placing, begin);
}

void assay_source_place_all(scene_source *source, const assay_scene *scene, assay_affine origin) {
    set_transform_at(source->transforms, 0, origin);
    set_bounds_at(source->bounds, 0, place_bounds(scene->nodes.locals, source->slots[0], origin));
    assay_source_place(source, scene, 1, source->count);
}

void assay_source_unite_all(scene_source *source, const scene_kernels *kernels) {
    uint32_t rows = source->count;
    for (uint32_t level = 0; level + 1 < source->level_count; level++) {
        const uint32_t start = source->level_starts[level], above = source->level_starts[level + 1];
        for (uint32_t padding = start + rows; padding < above; padding++)
            set_bounds_at(source->bounds, padding, assay_bounds_empty());
        rows = (above - start) / BOUNDS_BLOCK;
        for (uint32_t block = 0; block < rows; block++)
            kernels->unite(source->bounds, start + block * BOUNDS_BLOCK, above + block);
        source->open_blocks[level] = no_block;
    }
}

// Opens `block` on a level. The block that was open is united, which changes a row further up.
ASSAY_INLINE void open_block(scene_source *source, const scene_kernels *kernels, uint32_t level,
                             uint32_t block) {
    for (; level + 1 < source->level_count; level++) {
        const uint32_t closed = source->open_blocks[level];
        source->open_blocks[level] = block;
        if (closed == block || closed == no_block)
            return;
        kernels->unite(source->bounds, source->level_starts[level] + closed * BOUNDS_BLOCK,
                       source->level_starts[level + 1] + closed);
        block = closed / BOUNDS_BLOCK;
    }
}

void assay_source_moved(scene_source *source, const scene_kernels *kernels, const uint32_t *entries,
                        uint32_t count) {
    for (uint32_t index = 0; index < count; index++)
        if (entries[index] / BOUNDS_BLOCK != source->open_blocks[0])
            open_block(source, kernels, 0, entries[index] / BOUNDS_BLOCK);
    if (source->grid.built)
        assay_grid_move(&source->grid, source->bounds, entries, count);
}

void assay_source_settle(scene_source *source, const scene_kernels *kernels) {
    for (uint32_t level = 0; level + 1 < source->level_count; level++)
        open_block(source, kernels, level, no_block);
}

assay_status assay_source_select(scene_source *source, assay_scene *scene, assay_bounds rect,
                                 bool lasting, uint32_t *entries, uint32_t *count) {
    scene_grid *grid = &source->grid;
    if (assay_grid_suits(grid, rect)) {
        uint64_t examined = 0;
        *count = assay_grid_query(grid, source->bounds, rect, entries, &examined);
        scene->counters.items_examined += examined;
        scene_book(scene, ASSAY_WORK_CULL, examined, ASSAY_WEIGHT_QUERIED_ENTRY);
    } else {
        *count = scene->kernels->cull(source->bounds, source->count, rect, entries);
        scene->counters.items_examined += source->count;
        scene_book(scene, ASSAY_WORK_CULL, source->count, ASSAY_WEIGHT_SWEPT_ENTRY);
        grid->waste += *count < source->count / 2 ? source->count / 8 : 0;
    }

    // An index pays where most is culled. Its cells are sized for a view, so after a great change
    // of zoom it is built again, but only once the misfit has cost as much as that will.
    const bool wanted = grid->built ? grid->waste > (uint64_t)source->count * WASTE_PER_ENTRY
                                    : *count < source->count / 2;
    if (!wanted || !lasting || source->count < MIN_INDEXED_ENTRIES || !bounds_are_finite(rect))
        return ASSAY_OK;
    scene_book(scene, ASSAY_WORK_CULL, source->count, ASSAY_WEIGHT_INDEXED_ENTRY);
    return assay_grid_build(grid, source->bounds, source->count, rect)
               ? ASSAY_OK
               : assay_fail_memory(scene->error);
}

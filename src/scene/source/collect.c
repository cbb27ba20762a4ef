// The walk of Collect: from a tree of nodes to the entries of a source. It needs no stack.
#include "graph/scene.h"
#include "source/source.h"

enum {
    FIRST_LINK_CAPACITY = 8,
    /// What takes a node off the walk's short path.
    NODE_UNUSUAL = NODE_HIDDEN | NODE_BOUNDARY | NODE_UNMEASURED | NODE_REORDER,
};

static bool grow_links(scene_source *source) {
    const uint32_t capacity = ASSAY_MAX(2 * source->link_capacity, FIRST_LINK_CAPACITY);
    uint32_t **const arrays[] = {&source->slots, &source->parents, &source->ends};
    for (size_t index = 0; index < ASSAY_COUNT(arrays); index++) {
        uint32_t *grown = assay_reallocate(*arrays[index], capacity, sizeof *grown);
        if (!grown)
            return false;
        *arrays[index] = grown;
    }
    source->link_capacity = capacity;
    return true;
}

// Returns the rows that `count` bounds take with all their unions, and where each level starts.
static uint32_t lay_out_levels(uint32_t count, uint32_t *starts, uint32_t *level_count) {
    uint32_t rows = 0, level = 0;
    do {
        starts[level++] = rows;
        count = (count + BOUNDS_BLOCK - 1) / BOUNDS_BLOCK;
        rows += count * BOUNDS_BLOCK;
    } while (count > 1);
    starts[level++] = rows;
    *level_count = level;
    return rows + 1;
}

static bool reserve_columns(scene_source *source, uint32_t count) {
    if (count <= source->column_capacity)
        return true;
    // A source that has grown once will grow again.
    const uint32_t capacity = source->column_capacity ? count + count / 4 : count;
    uint32_t starts[SOURCE_MAX_LEVELS + 1], level_count;
    const size_t transform_stride = columns_stride(capacity);
    const size_t bounds_stride = columns_stride(lay_out_levels(capacity, starts, &level_count));
    float *values = assay_reallocate(
        NULL, TRANSFORM_COLUMNS * transform_stride + BOUNDS_COLUMNS * bounds_stride, sizeof(float));
    if (!values)
        return false;
    assay_free(source->transforms.values);
    source->transforms = (scene_columns){values, transform_stride};
    source->bounds = (scene_columns){values + TRANSFORM_COLUMNS * transform_stride, bounds_stride};
    source->column_capacity = capacity;
    return true;
}

// Brings up to date what the walk is about to read of a node that it enters.
static assay_status prepare(assay_scene *scene, uint32_t slot) {
    const uint32_t flags = scene->nodes.records[slot].flags;
    if (flags & NODE_UNMEASURED)
        assay_nodes_measure(&scene->nodes, slot, scene->resources);
    return flags & NODE_REORDER ? assay_scene_order_children(scene, slot) : ASSAY_OK;
}

static assay_status walk(scene_source *source, assay_scene *scene, uint32_t holder,
                         uint32_t *total) {
    scene_node *const nodes = scene->nodes.records;
    const scene_node *head = &nodes[source->slots[0]];
    uint32_t flags = head->flags, shows = head->flags & NODE_SHOWS ? 1 : 0;
    uint32_t count = 1, parent = 0, slot = head->first_painted;
    uint32_t *slots = source->slots, *parents = source->parents, *ends = source->ends;
    for (;;) {
        while (!slot) {
            ends[parent] = count;
            if (!parent) {
                source->drawables = shows;
                source->flags = flags;
                *total = count;
                return ASSAY_OK;
            }
            slot = nodes[slots[parent]].next_painted;
            parent = parents[parent];
        }

        scene_node *node = &nodes[slot];
        uint32_t own = node->flags, child = node->first_painted;
        if (ASSAY_UNLIKELY(own & NODE_UNUSUAL)) {
            if (own & (NODE_HIDDEN | NODE_MASK)) {
                slot = node->next_painted;
                continue;
            }
            if (own & NODE_BOUNDARY) {
                if (!ASSAY_PUSH(&source->barriers, count))
                    return assay_fail_memory(scene->error);
                own = child = 0;
            } else {
                ASSAY_TRY(prepare(scene, slot));
                own = node->flags;
                child = node->first_painted;
            }
        }
        if (ASSAY_UNLIKELY(count == source->link_capacity)) {
            if (!grow_links(source))
                return assay_fail_memory(scene->error);
            slots = source->slots, parents = source->parents, ends = source->ends;
        }

        node->holder = holder;
        node->entry = count;
        slots[count] = slot;
        parents[count] = parent;
        flags |= own;
        shows += own & NODE_SHOWS ? 1 : 0;
        if (child) {
            parent = count;
            slot = child;
        } else {
            ends[count] = count + 1;
            slot = node->next_painted;
        }
        count++;
    }
}

assay_status assay_source_collect(scene_source *source, assay_scene *scene, uint32_t head,
                                  uint32_t holder) {
    source->count = 0;
    source->barriers.count = 0;
    source->grid.built = false;
    if (!source->link_capacity && !grow_links(source))
        return assay_fail_memory(scene->error);
    ASSAY_TRY(prepare(scene, head));
    source->slots[0] = head;
    source->parents[0] = 0;

    uint32_t count = 0;
    ASSAY_TRY(walk(source, scene, holder, &count));
    assay_work_add(scene->work, ASSAY_WORK_WALK,
                   ASSAY_WEIGHT_COLLECT + (uint64_t)count * ASSAY_WEIGHT_WALKED_NODE);
    if (!reserve_columns(source, count))
        return assay_fail_memory(scene->error);
    lay_out_levels(count, source->level_starts, &source->level_count);
    source->count = count;
    return ASSAY_OK;
}

void assay_source_free(scene_source *source) {
    assay_free(source->slots);
    assay_free(source->parents);
    assay_free(source->ends);
    assay_free(source->transforms.values);
    ASSAY_ARRAY_FREE(&source->barriers);
    assay_grid_free(&source->grid);
}

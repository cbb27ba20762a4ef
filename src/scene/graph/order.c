// Paint order among siblings: by z, and otherwise as they were added.
#include "graph/scene.h"

enum {
    /// Up to this many siblings, insertion beats counting.
    MAX_INSERTION_SORT = 24,
    /// A key is z, made unsigned, above the slot.
    Z_SHIFT = 32,
};

static void insertion_sort(uint64_t *keys, size_t count) {
    for (size_t next = 1; next < count; next++) {
        const uint64_t key = keys[next];
        size_t place = next;
        for (; place > 0 && keys[place - 1] >> Z_SHIFT > key >> Z_SHIFT; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

// A stable sort, by the bytes of z that are not the same in all keys. Returns whichever of the two
// arrays holds the result.
static uint64_t *radix_sort(uint64_t *keys, uint64_t *spare, size_t count) {
    uint64_t differing = 0;
    for (size_t index = 0; index < count; index++)
        differing |= keys[index] ^ keys[0];
    for (int shift = Z_SHIFT; shift < 64; shift += 8) {
        if (!(uint8_t)(differing >> shift))
            continue;
        uint32_t starts[256 + 1] = {0};
        for (size_t index = 0; index < count; index++)
            starts[(uint8_t)(keys[index] >> shift) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t index = 0; index < count; index++)
            spare[starts[(uint8_t)(keys[index] >> shift)]++] = keys[index];
        uint64_t *const sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

static assay_status sort_children(assay_scene *scene, uint32_t parent, size_t count,
                                  int32_t lowest_z) {
    if (!ASSAY_RESERVE(&scene->sort_keys, 2 * count))
        return assay_fail_memory(scene->error);
    scene_node *nodes = scene->nodes.records;
    uint64_t *keys = scene->sort_keys.items, *key = keys;
    for (uint32_t child = nodes[parent].first_child; child; child = nodes[child].next)
        *key++ = (uint64_t)((int64_t)nodes[child].z - lowest_z) << Z_SHIFT | child;

    if (count <= MAX_INSERTION_SORT)
        insertion_sort(keys, count);
    else
        keys = radix_sort(keys, keys + count, count);

    uint32_t next = 0;
    while (count-- > 0) {
        const uint32_t child = (uint32_t)keys[count];
        nodes[child].next_painted = next;
        next = child;
    }
    nodes[parent].first_painted = next;
    return ASSAY_OK;
}

assay_status assay_scene_order_children(assay_scene *scene, uint32_t parent) {
    scene_node *nodes = scene->nodes.records;
    nodes[parent].first_painted = nodes[parent].first_child;
    size_t count = 0;
    int32_t last_z = INT32_MIN, lowest_z = nodes[nodes[parent].first_child].z;
    bool in_order = true;
    for (uint32_t child = nodes[parent].first_child; child; child = nodes[child].next) {
        const int32_t z = nodes[child].z;
        nodes[child].next_painted = nodes[child].next;
        if (ASSAY_UNLIKELY(z < last_z)) {
            in_order = false;
            lowest_z = ASSAY_MIN(lowest_z, z);
        }
        last_z = z;
        count++;
    }
    scene_book(scene, ASSAY_WORK_WALK, count,
               in_order ? ASSAY_WEIGHT_SIBLING : ASSAY_WEIGHT_SORTED_SIBLING);
    if (!in_order)
        ASSAY_TRY(sort_children(scene, parent, count, lowest_z));
    node_set_flags(&nodes[parent], NODE_REORDER, false);
    return ASSAY_OK;
}

/// Turns topologies, indices and instances into batches of distinct vertices.
#include "geometry/assemble.h"

static uint32_t corners_of(raster_topology topology) {
    if (topology == RASTER_TOPOLOGY_POINTS)
        return 1;
    return topology < RASTER_TOPOLOGY_TRIANGLES ? 2 : 3;
}

static uint32_t primitives_of(raster_topology topology, uint32_t count) {
    if (count < corners_of(topology))
        return 0;
    switch (topology) {
    case RASTER_TOPOLOGY_LINES: return count / 2;
    case RASTER_TOPOLOGY_LINE_STRIP: return count - 1;
    case RASTER_TOPOLOGY_TRIANGLES: return count / 3;
    case RASTER_TOPOLOGY_TRIANGLE_STRIP:
    case RASTER_TOPOLOGY_TRIANGLE_FAN: return count - 2;
    default: return count;
    }
}

/// Which of `count` vertices is a corner of a primitive.
ASSAY_INLINE uint32_t place_of(raster_topology topology, uint32_t count, uint32_t primitive,
                               uint32_t corner) {
    switch (topology) {
    case RASTER_TOPOLOGY_LINES: return 2 * primitive + corner;
    case RASTER_TOPOLOGY_LINE_LOOP: return primitive + corner == count ? 0 : primitive + corner;
    case RASTER_TOPOLOGY_TRIANGLES: return 3 * primitive + corner;
    case RASTER_TOPOLOGY_TRIANGLE_STRIP:
        return primitive + (corner == 2 ? 2 : corner ^ (primitive & 1));
    case RASTER_TOPOLOGY_TRIANGLE_FAN: return corner == 0 ? 0 : primitive + corner;
    default: return primitive + corner;
    }
}

ASSAY_INLINE uint32_t read_index(const void *indices, uint32_t width, size_t place) {
    uint32_t index = 0; // little-endian, as every machine that Assay runs on
    if (width == sizeof(uint32_t))
        memcpy(&index, (const uint8_t *)indices + place * sizeof(uint32_t), sizeof(uint32_t));
    else if (width == sizeof(uint16_t))
        memcpy(&index, (const uint8_t *)indices + place * sizeof(uint16_t), sizeof(uint16_t));
    else
        index = ((const uint8_t *)indices)[place];
    return index;
}

/// The place of the first restart index from `place` on, or the end.
static uint32_t find_restart(const raster_source *source, uint32_t place) {
    const uint32_t restart = UINT32_MAX >> (32 - 8 * source->index_width);
    while (place < source->count &&
           read_index(source->indices, source->index_width, place) != restart)
        place++;
    return place;
}

/// Rewrites the source as a list of separate primitives, with no restart indices.
static bool remove_restarts(raster_source *source, raster_index_list *list) {
    static const raster_topology lists[] = {RASTER_TOPOLOGY_POINTS, RASTER_TOPOLOGY_LINES,
                                            RASTER_TOPOLOGY_TRIANGLES};
    const uint64_t most = (uint64_t)source->count * source->corner_count;
    if (most > UINT32_MAX || !ASSAY_RESERVE(list, most))
        return false;
    uint32_t length = 0;
    source->vertex_count = 0;
    for (uint32_t start = 0; start < source->count;) {
        const uint32_t count = find_restart(source, start) - start;
        const uint32_t primitive_count = primitives_of(source->topology, count);
        for (uint32_t primitive = 0; primitive < primitive_count; primitive++) {
            for (uint32_t corner = 0; corner < source->corner_count; corner++) {
                const uint32_t place = start + place_of(source->topology, count, primitive, corner);
                list->items[length++] = read_index(source->indices, source->index_width, place);
            }
        }
        source->vertex_count += count;
        start += ASSAY_MIN(count + 1, source->count - start);
    }
    source->topology = lists[source->corner_count - 1];
    source->index_width = sizeof *list->items;
    source->indices = list->items;
    source->count = length;
    return true;
}

bool raster_source_init(raster_source *source, const raster_draw_desc *draw,
                        raster_index_list *list) {
    const raster_indices *indices = &draw->indices;
    *source = (raster_source){
        .topology = draw->topology,
        .corner_count = corners_of(draw->topology),
        .index_width = indices->width,
        .indices = indices->data,
        .first = draw->first,
        .count = draw->count,
    };
    if (indices->width != 0 && (uint64_t)draw->count * indices->width > indices->size) {
        source->count = (uint32_t)(indices->size / indices->width);
        source->indices_missed = draw->instance_count > 0;
    }
    source->vertex_count = source->count;
    if (indices->width != 0 && indices->restart && find_restart(source, 0) < source->count &&
        !remove_restarts(source, list))
        return false;
    source->per_instance = primitives_of(source->topology, source->count);
    source->primitive_count = (uint64_t)source->per_instance * draw->instance_count;
    source->vertex_count *= draw->instance_count;
    return true;
}

/// Adds up to `count` primitives of one instance, and returns how many. Stops only before an even
/// one, so that the halves of a rectangle stay together.
ASSAY_INLINE uint32_t add_primitives(const raster_source *shared, raster_topology topology,
                                     uint32_t index_width, uint32_t instance, uint32_t first,
                                     uint32_t count, raster_plan *plan) {
    const raster_source source = *shared;
    const uint32_t corner_count = corners_of(topology), first_lane = plan->lane_count;
    uint8_t *corners = plan->corners + plan->primitive_count * corner_count;
    uint32_t lanes = first_lane, added = 0;
    for (; added < count; added++) {
        if (lanes + corner_count * (2 - ((first + added) & 1)) > RASTER_LANES)
            break;
#pragma GCC unroll 3
        for (uint32_t corner = 0; corner < corner_count; corner++) {
            const uint32_t place = place_of(topology, source.count, first + added, corner);
            const uint32_t id =
                index_width ? read_index(source.indices, index_width, place) : source.first + place;
            uint8_t *recent = &plan->recent[id % sizeof plan->recent];
            uint32_t lane = *recent;
            if (lane - first_lane >= lanes - first_lane || plan->vertex_ids[lane] != id) {
                lane = lanes++;
                *recent = (uint8_t)lane;
                plan->vertex_ids[lane] = id;
                plan->instance_ids[lane] = instance;
            }
            *corners++ = (uint8_t)lane;
        }
    }
    plan->lane_count = lanes;
    plan->primitive_count += added;
    return added;
}

static uint32_t add_instance(const raster_source *source, uint32_t instance, uint32_t first,
                             uint32_t count, raster_plan *plan) {
    const raster_topology topology = source->topology;
    const uint32_t width = source->index_width;
    if (topology == RASTER_TOPOLOGY_TRIANGLES && width == sizeof(uint16_t))
        return add_primitives(source, topology, width, instance, first, count, plan);
    if (topology == RASTER_TOPOLOGY_TRIANGLES && width == sizeof(uint32_t))
        return add_primitives(source, topology, width, instance, first, count, plan);
    return add_primitives(source, topology, width, instance, first, count, plan);
}

/// Adds up to `copies` more instances like the one that ends the plan, from `first_lane` on.
static void repeat_instance(const raster_source *source, uint32_t first_lane, uint32_t copies,
                            raster_plan *plan) {
    const uint32_t lanes = plan->lane_count - first_lane;
    const uint32_t corner_count = source->per_instance * source->corner_count;
    const uint32_t instance = plan->instance_ids[first_lane];
    uint8_t *corners = plan->corners + plan->primitive_count * source->corner_count;
    const uint8_t *pattern = corners - corner_count;
    copies = ASSAY_MIN(copies, (RASTER_LANES - plan->lane_count) / lanes);
    for (uint32_t copy = 1; copy <= copies; copy++) {
        for (uint32_t lane = first_lane; lane < first_lane + lanes; lane++) {
            plan->vertex_ids[lane + copy * lanes] = plan->vertex_ids[lane];
            plan->instance_ids[lane + copy * lanes] = instance + copy;
        }
        for (uint32_t corner = 0; corner < corner_count; corner++)
            *corners++ = (uint8_t)(pattern[corner] + copy * lanes);
    }
    plan->lane_count += copies * lanes;
    plan->primitive_count += copies * source->per_instance;
}

void raster_assemble(const raster_source *source, uint64_t first, uint32_t count,
                     raster_plan *plan) {
    plan->lane_count = plan->primitive_count = 0;
    uint32_t instance = (uint32_t)(first / source->per_instance);
    uint32_t start = (uint32_t)(first % source->per_instance);
    for (; count > 0; instance++, start = 0) {
        const uint32_t wanted = ASSAY_MIN(source->per_instance - start, count);
        const uint32_t first_lane = plan->lane_count;
        if (add_instance(source, instance, start, wanted, plan) < wanted)
            break;
        count -= wanted;
        if (wanted == source->per_instance) {
            repeat_instance(source, first_lane, count / source->per_instance, plan);
            break;
        }
    }
    for (uint32_t lane = plan->lane_count; lane % RASTER_LANE_GROUP != 0; lane++) {
        plan->vertex_ids[lane] = plan->vertex_ids[lane - 1];
        plan->instance_ids[lane] = plan->instance_ids[lane - 1];
    }
}

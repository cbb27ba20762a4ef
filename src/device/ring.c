// The upload ring. Each slot is a buffer that holds some past snapshot, with the ranges that have
// changed since, and the last frame that read it.
#include "assay/ring.h"

#include "private.h"

#include <stdlib.h>

enum {
    SLOTS = 4
};

typedef struct slot {
    assay_gl_name buffer;
    size_t capacity;  ///< in bytes
    uint64_t version; ///< of the snapshot that it holds; 0 if that is of no use
    uint64_t read_in; ///< a frame of the device
    ASSAY_ARRAY(assay_element_range) missed; ///< sorted and apart
} slot;

struct assay_ring {
    assay_device *device;
    char *label;
    uint32_t element_size;
    uint32_t element_count; ///< of the current snapshot
    uint64_t version;
    slot *current;
    slot slots[SLOTS];
};

assay_status assay_ring_create(assay_device *device, const assay_ring_desc *desc,
                               assay_ring **ring) {
    *ring = NULL;
    const char *name = desc->label ? desc->label : "ring";
    if (desc->element_size == 0)
        return assay_fail(device->error, ASSAY_ERROR_ARGUMENT,
                          "ring \"%s\": its elements have no size", name);
    char *label = assay_copy_string(name);
    *ring = label ? ASSAY_NEW(assay_ring) : NULL;
    if (!*ring) {
        assay_free(label);
        return assay_fail_memory(device->error);
    }
    **ring = (assay_ring){.device = device, .label = label, .element_size = desc->element_size};
    return ASSAY_OK;
}

static void delete_slots(assay_ring *ring) {
    for (slot *each = ring->slots; each < ring->slots + SLOTS; each++) {
        assay_gl_name_discard(ring->device, ASSAY_GL_BUFFER, &each->buffer);
        ASSAY_ARRAY_FREE(&each->missed);
        *each = (slot){0};
    }
    ring->current = NULL;
}

void assay_ring_destroy(assay_ring *ring) {
    if (!ring)
        return;
    delete_slots(ring);
    assay_free(ring->label);
    assay_free(ring);
}

static bool orphans(const assay_ring *ring) {
    return ring->device->upload_policy == ASSAY_UPLOAD_ORPHAN;
}

/// All names are made at once, so that later frames create no object, however the fences fall.
static assay_status create_slots(assay_ring *ring) {
    delete_slots(ring);
    for (int i = 0; i < (orphans(ring) ? 1 : SLOTS); i++) {
        ring->slots[i].buffer = assay_gl_name_create(ring->device, ASSAY_GL_BUFFER, ring->label);
        if (ring->slots[i].buffer.name)
            continue;
        delete_slots(ring);
        ASSAY_TRY(assay_device_check(ring->device, ring->label));
        return assay_fail_memory(ring->device->error);
    }
    return ASSAY_OK;
}

static int compare_ranges(const void *left, const void *right) {
    const assay_element_range *a = left, *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

/// Sorts the ranges, and joins those that touch.
static void join_missed(slot *stale) {
    assay_element_range *ranges = stale->missed.items;
    qsort(ranges, stale->missed.count, sizeof *ranges, compare_ranges);
    size_t last = 0;
    for (size_t i = 1; i < stale->missed.count; i++) {
        const uint32_t end = ranges[last].first + ranges[last].count;
        if (ranges[i].first > end)
            ranges[++last] = ranges[i];
        else
            ranges[last].count =
                ASSAY_MAX(end, ranges[i].first + ranges[i].count) - ranges[last].first;
    }
    stale->missed.count = last + 1;
}

/// Adds a snapshot's changes to what a slot has missed, or gives up on the slot's content.
static void note_changes(slot *stale, const assay_snapshot *snapshot, assay_element_range added) {
    if (stale->version == 0 || !snapshot->partial ||
        !ASSAY_RESERVE(&stale->missed, stale->missed.count + snapshot->dirty_count + 1)) {
        stale->version = 0;
        return;
    }
    stale->missed.items[stale->missed.count++] = added;
    for (uint32_t i = 0; i < snapshot->dirty_count; i++)
        stale->missed.items[stale->missed.count++] = snapshot->dirty[i];
    join_missed(stale);
}

static bool in_flight(const assay_ring *ring, const slot *candidate) {
    return candidate->read_in >= ring->device->first_in_flight;
}

/// The free slot that has missed least; or, if all are in flight, the one read longest ago.
static slot *choose_slot(assay_ring *ring) {
    slot *best = ring->slots;
    for (slot *other = best + 1; !orphans(ring) && other < ring->slots + SLOTS; other++) {
        const bool better = in_flight(ring, best)
                                ? other->read_in < best->read_in
                                : !in_flight(ring, other) && other->version > best->version;
        if (better)
            best = other;
    }
    return best;
}

/// New storage is not in flight: the driver keeps the old for as long as it is read.
static assay_status replace_storage(assay_ring *ring, slot *target, size_t size) {
    size_t capacity = ASSAY_MAX(target->capacity, 256);
    while (capacity < size)
        capacity += capacity / 2;
    target->capacity = 0;
    target->version = 0;
    ring->device->gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)capacity, NULL, GL_STREAM_DRAW);
    ASSAY_TRY(assay_device_check(ring->device, ring->label));
    target->capacity = capacity;
    target->read_in = 0;
    return ASSAY_OK;
}

static assay_status write_range(assay_ring *ring, const assay_snapshot *snapshot,
                                assay_element_range range) {
    if (range.first >= snapshot->element_count || range.count == 0)
        return ASSAY_OK;
    const assay_gl *gl = &ring->device->gl;
    const size_t offset = (size_t)range.first * ring->element_size;
    const size_t size =
        (size_t)ASSAY_MIN(range.count, snapshot->element_count - range.first) * ring->element_size;
    void *mapped = gl->MapBufferRange(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)size,
                                      GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT |
                                          GL_MAP_UNSYNCHRONIZED_BIT);
    if (mapped)
        memcpy(mapped, (const uint8_t *)snapshot->elements + offset, size);
    if (mapped && gl->UnmapBuffer(GL_ARRAY_BUFFER))
        return ASSAY_OK;
    ASSAY_TRY(assay_device_check(ring->device, ring->label));
    return assay_fail(ring->device->error, ASSAY_ERROR_DEVICE, "ring \"%s\": a mapping failed",
                      ring->label);
}

static assay_status catch_up(assay_ring *ring, slot *target, const assay_snapshot *snapshot) {
    const size_t size = (size_t)snapshot->element_count * ring->element_size;
    assay_device_bind_array_buffer(ring->device, target->buffer.name);
    if (orphans(ring) || in_flight(ring, target) || size > target->capacity)
        ASSAY_TRY(replace_storage(ring, target, size));
    const bool whole = target->version == 0;
    target->version = 0;
    if (whole)
        ASSAY_TRY(write_range(ring, snapshot, (assay_element_range){0, snapshot->element_count}));
    for (size_t i = 0; !whole && i < target->missed.count; i++)
        ASSAY_TRY(write_range(ring, snapshot, target->missed.items[i]));
    target->missed.count = 0;
    target->version = ring->version;
    return ASSAY_OK;
}

static assay_status check_ranges(const assay_ring *ring, const assay_snapshot *snapshot) {
    for (uint32_t i = 0; snapshot->partial && i < snapshot->dirty_count; i++) {
        const assay_element_range range = snapshot->dirty[i];
        if ((uint64_t)range.first + range.count > snapshot->element_count)
            return assay_fail(ring->device->error, ASSAY_ERROR_ARGUMENT,
                              "ring \"%s\": %u dirty elements from %u are past its %u", ring->label,
                              range.count, range.first, snapshot->element_count);
    }
    return ASSAY_OK;
}

assay_status assay_ring_upload(assay_ring *ring, const assay_snapshot *snapshot) {
    ASSAY_TRY(check_ranges(ring, snapshot));
    if (!assay_gl_name_get(ring->device, ring->slots[0].buffer))
        ASSAY_TRY(create_slots(ring));
    const uint32_t kept = ASSAY_MIN(ring->element_count, snapshot->element_count);
    const assay_element_range added = {kept, snapshot->element_count - kept};
    ring->element_count = snapshot->element_count;
    if (ring->current && snapshot->partial && snapshot->dirty_count == 0 && added.count == 0)
        return ASSAY_OK;

    ring->version++;
    ring->current = NULL;
    for (slot *each = ring->slots; each < ring->slots + SLOTS; each++)
        note_changes(each, snapshot, added);
    slot *target = choose_slot(ring);
    ASSAY_TRY(catch_up(ring, target, snapshot));
    ring->current = target;
    return ASSAY_OK;
}

GLuint assay_ring_consume(assay_ring *ring) {
    if (!ring->current)
        return 0;
    ring->current->read_in = ring->device->frame;
    return assay_gl_name_get(ring->device, ring->current->buffer);
}

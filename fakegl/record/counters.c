// Counters: adding to them, reading them, and their names.
#include "record/state.h"

typedef struct counter {
    const char *name;
    size_t offset;
    bool is_level;
} counter;

#define TOTAL(member)                                                                              \
    { #member, offsetof(fakegl_counters, member), false }
#define LEVEL(member)                                                                              \
    { #member, offsetof(fakegl_counters, member), true }

static const counter all_counters[] = {
    TOTAL(frames),
    TOTAL(calls),
    TOTAL(draw_calls),
    TOTAL(instances),
    TOTAL(vertices),
    TOTAL(primitives),
    TOTAL(fragments),
    TOTAL(clears),
    TOTAL(target_changes),
    TOTAL(state_changes),
    TOTAL(redundant_state_changes),
    TOTAL(buffer_uploads),
    TOTAL(texture_uploads),
    TOTAL(upload_bytes),
    TOTAL(readback_bytes),
    TOTAL(allocations),
    TOTAL(blocking_waits),
    TOTAL(implicit_stalls),
    TOTAL(objects_created),
    TOTAL(objects_deleted),
    TOTAL(context_losses),
    LEVEL(live_objects),
    LEVEL(live_bytes),
    LEVEL(peak_bytes),
    TOTAL(gpu_work),
    TOTAL(vertex_work),
    TOTAL(primitive_work),
    TOTAL(fragment_work),
    TOTAL(texel_work),
    TOTAL(sample_work),
};
_Static_assert(ASSAY_COUNT(all_counters) * sizeof(uint64_t) == offsetof(fakegl_counters, reserved),
               "every counter has a name");

const char *fakegl_counter_name(size_t index) {
    return index < ASSAY_COUNT(all_counters) ? all_counters[index].name : NULL;
}

uint64_t *fakegl_counter_at(fakegl_counters *counters, size_t index) {
    return (uint64_t *)((char *)counters + all_counters[index].offset);
}

uint64_t fakegl_counter_value(const fakegl_counters *counters, size_t index) {
    return fakegl_counter_name(index) ? *fakegl_counter_at((fakegl_counters *)counters, index) : 0;
}

bool fakegl_counter_is_level(size_t index) {
    return all_counters[index].is_level;
}

void fakegl_counters_add(fakegl_counters *sum, const fakegl_counters *part) {
    for (size_t i = 0; i < ASSAY_COUNT(all_counters); i++) {
        uint64_t *value = fakegl_counter_at(sum, i);
        *value = (all_counters[i].is_level ? 0 : *value) + fakegl_counter_value(part, i);
    }
}

fakegl_counters fakegl_counters_between(const fakegl_counters *from, const fakegl_counters *to) {
    fakegl_counters between = *to;
    for (size_t i = 0; i < ASSAY_COUNT(all_counters); i++)
        if (!all_counters[i].is_level)
            *fakegl_counter_at(&between, i) -= fakegl_counter_value(from, i);
    return between;
}

fakegl_counters *fakegl_counters_of(fakegl_context *context) {
    return &fakegl_recorder_of(context)->counters;
}

fakegl_execution *fakegl_execution_of(fakegl_context *context) {
    return &fakegl_recorder_of(context)->execution;
}

void fakegl_count_upload(fakegl_context *context, fakegl_object_type destination, uint64_t bytes) {
    fakegl_counters *counters = fakegl_counters_of(context);
    counters->buffer_uploads += destination == FAKEGL_OBJECT_BUFFER;
    counters->texture_uploads += destination == FAKEGL_OBJECT_TEXTURE;
    counters->upload_bytes += bytes;
}

void fakegl_count_redundant(fakegl_context *context) {
    fakegl_entry *entry = fakegl_recorder_of(context)->entry;
    if (entry)
        entry->is_redundant = true;
}

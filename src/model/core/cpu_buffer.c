// CPU buffers.
#include "assay/cpu_buffer.h"

#include "base/memory.h"

struct assay_cpu_buffer {
    char *label;
    assay_error *error;
    size_t stride;
    uint32_t count;
    uint8_t *elements; ///< NULL once it is closed
    bool *is_dirty;
};

assay_status assay_cpu_buffer_create(const assay_cpu_buffer_desc *desc, assay_cpu_buffer **buffer) {
    *buffer = NULL;
    const char *label = desc->label ? desc->label : "buffer";
    const size_t stride = desc->stride.bytes, capacity = desc->capacity.bytes;
    if (stride == 0 || capacity % stride != 0 || capacity / stride > UINT32_MAX)
        return assay_fail(desc->error, ASSAY_ERROR_ARGUMENT,
                          "%s: a capacity of %zu bytes is no whole number of %zu-byte elements",
                          label, capacity, stride);
    assay_cpu_buffer *made = ASSAY_NEW(assay_cpu_buffer);
    if (!made)
        return assay_fail_memory(desc->error);
    const uint32_t count = (uint32_t)(capacity / stride);
    *made = (assay_cpu_buffer){assay_copy_string(label),
                               desc->error,
                               stride,
                               count,
                               assay_allocate(count, stride),
                               assay_allocate(count, sizeof(bool))};
    if (!made->label || !made->elements || !made->is_dirty) {
        assay_cpu_buffer_destroy(made);
        return assay_fail_memory(desc->error);
    }
    *buffer = made;
    return ASSAY_OK;
}

void assay_cpu_buffer_close(assay_cpu_buffer *buffer) {
    assay_free(buffer->elements);
    assay_free(buffer->is_dirty);
    *buffer = (assay_cpu_buffer){buffer->label, buffer->error};
}

void assay_cpu_buffer_destroy(assay_cpu_buffer *buffer) {
    if (!buffer)
        return;
    assay_cpu_buffer_close(buffer);
    assay_free(buffer->label);
    assay_free(buffer);
}

assay_element_span assay_cpu_buffer_extent(const assay_cpu_buffer *buffer) {
    return (assay_element_span){0, buffer->count};
}

static assay_status check_span(const assay_cpu_buffer *buffer, assay_element_span span) {
    if (!buffer->elements)
        return assay_fail(buffer->error, ASSAY_ERROR_STATE, "%s: used after it was closed",
                          buffer->label);
    if ((uint64_t)span.first + span.count > buffer->count)
        return assay_fail(buffer->error, ASSAY_ERROR_ARGUMENT,
                          "%s: %u elements from element %u do not fit its %u", buffer->label,
                          span.count, span.first, buffer->count);
    return ASSAY_OK;
}

assay_status assay_cpu_buffer_update(assay_cpu_buffer *buffer, assay_element_span span,
                                     const void *elements) {
    ASSAY_TRY(check_span(buffer, span));
    for (size_t at = 0; at < span.count; at++) {
        uint8_t *kept = buffer->elements + (span.first + at) * buffer->stride;
        const uint8_t *given = (const uint8_t *)elements + at * buffer->stride;
        if (memcmp(kept, given, buffer->stride) != 0) {
            memcpy(kept, given, buffer->stride);
            buffer->is_dirty[span.first + at] = true;
        }
    }
    return ASSAY_OK;
}

bool assay_cpu_buffer_take_dirty(assay_cpu_buffer *buffer, uint32_t from,
                                 assay_element_span *dirty) {
    const bool *first =
        from < buffer->count ? memchr(buffer->is_dirty + from, true, buffer->count - from) : NULL;
    if (!first)
        return false;
    *dirty = (assay_element_span){(uint32_t)(first - buffer->is_dirty), 0};
    for (uint32_t at = dirty->first; at < buffer->count && buffer->is_dirty[at];
         at++, dirty->count++)
        buffer->is_dirty[at] = false;
    return true;
}

assay_status assay_cpu_slice_read(assay_cpu_slice slice, const void **elements) {
    *elements = NULL;
    ASSAY_TRY(check_span(slice.buffer, slice.span));
    *elements = slice.buffer->elements + slice.span.first * slice.buffer->stride;
    return ASSAY_OK;
}

/// CPU buffers: arrays of fixed capacity that remember which elements changed.
///
/// Counts of elements and sizes in bytes have types of their own, so that one cannot be passed
/// for the other.
#pragma once

#include "assay/error.h"

/// A size in bytes.
typedef struct assay_byte_size {
    size_t bytes;
} assay_byte_size;

/// A run of elements.
typedef struct assay_element_span {
    uint32_t first, count;
} assay_element_span;

/// A buffer. Its elements start as zero.
typedef struct assay_cpu_buffer assay_cpu_buffer;

/// Describes a buffer.
typedef struct assay_cpu_buffer_desc {
    const char *label;
    assay_byte_size stride;
    assay_byte_size capacity; ///< a whole number of strides
    assay_error *error;
} assay_cpu_buffer_desc;

/// Creates a buffer.
ASSAY_API assay_status assay_cpu_buffer_create(const assay_cpu_buffer_desc *desc,
                                               assay_cpu_buffer **buffer);

/// Frees the elements; from then on the buffer and its slices refuse every use. May be repeated.
ASSAY_API void assay_cpu_buffer_close(assay_cpu_buffer *buffer);

/// Closes and frees a buffer whose slices are no longer kept. Accepts NULL.
ASSAY_API void assay_cpu_buffer_destroy(assay_cpu_buffer *buffer);

/// All of its elements; none once it is closed.
ASSAY_API assay_element_span assay_cpu_buffer_extent(const assay_cpu_buffer *buffer);

/// Overwrites a span. The other elements and the capacity stay. Those that differ become dirty.
ASSAY_API assay_status assay_cpu_buffer_update(assay_cpu_buffer *buffer, assay_element_span span,
                                               const void *elements);

/// Takes the first run of dirty elements from `from` on, which is then clean. False if there is
/// none.
ASSAY_API bool assay_cpu_buffer_take_dirty(assay_cpu_buffer *buffer, uint32_t from,
                                           assay_element_span *dirty);

/// A borrowed span of a buffer.
typedef struct assay_cpu_slice {
    const assay_cpu_buffer *buffer;
    assay_element_span span;
} assay_cpu_slice;

/// Finds a slice's elements, which are the buffer's own. An error if the buffer is closed, or the
/// span reaches past it.
ASSAY_API assay_status assay_cpu_slice_read(assay_cpu_slice slice, const void **elements);

// Which bytes of the program's own memory a call reads.
//
// A trace holds just those, without the gaps between rows or vertices: the gaps may be large, and
// may differ from run to run. Recording gathers by these rules, and replay scatters by the same.
#pragma once

#include "gl/objects/vertex_array.h"
#include "registry/table.h"

/// Images of rows of bytes, from a pointer on. A vertex is a row.
typedef struct fakegl_layout {
    uint64_t offset;
    uint64_t row_size, rows, row_stride;
    uint64_t images, image_stride;
} fakegl_layout;

/// Whether a pointer of this shape is now taken as an offset and not as an address.
bool fakegl_is_offset(fakegl_context *context, fakegl_shape shape, const void *pointer);

/// What a call reads or writes through the address at `position`. Not for a list of strings.
fakegl_layout fakegl_layout_of(const fakegl_context *context, fakegl_call_id id,
                               const fakegl_argument *arguments, size_t position);

/// What a draw reads from each client-side array. Returns a bit for each attribute that has one.
uint32_t fakegl_client_arrays(const fakegl_context *context, fakegl_call_id id,
                              const fakegl_argument *arguments,
                              fakegl_layout layouts[FAKEGL_MAX_VERTEX_ATTRIBUTES]);

/// The bytes in the rows, or UINT64_MAX if that cannot be counted.
uint64_t fakegl_layout_size(const fakegl_layout *layout);

/// The bytes from the first row to the end of the last, or UINT64_MAX likewise.
uint64_t fakegl_layout_span(const fakegl_layout *layout);

/// Whether there is nothing between the rows.
static inline bool fakegl_layout_is_tight(const fakegl_layout *layout) {
    return (layout->rows <= 1 || layout->row_stride == layout->row_size) &&
           (layout->images <= 1 || layout->image_stride == layout->rows * layout->row_size);
}

/// Copies the rows that start at `first_row` end to end.
void fakegl_gather(const fakegl_layout *layout, const uint8_t *first_row, uint8_t *tight);

/// The reverse.
void fakegl_scatter(const fakegl_layout *layout, const uint8_t *tight, uint8_t *first_row);

// Buffer objects and their binding points.
#pragma once

#include "base/memory.h"
#include "gl/objects/object.h"

/// The targets of glBindBuffer that belong to the context. The element array is the vertex array's.
typedef enum fakegl_buffer_target {
    FAKEGL_BUFFER_ARRAY,
    FAKEGL_BUFFER_COPY_READ,
    FAKEGL_BUFFER_COPY_WRITE,
    FAKEGL_BUFFER_PIXEL_PACK,
    FAKEGL_BUFFER_PIXEL_UNPACK,
    FAKEGL_BUFFER_TRANSFORM_FEEDBACK,
    FAKEGL_BUFFER_UNIFORM,
    FAKEGL_BUFFER_TARGET_COUNT,
} fakegl_buffer_target;

/// The largest buffer, in bytes.
enum {
    FAKEGL_MAX_BUFFER_SIZE = 1 << 30
};

/// The bytes from `begin` up to, not including, `end`.
typedef struct fakegl_span {
    uint64_t begin, end;
} fakegl_span;

/// Bytes that the work of a call reads, and that are in flight until the timeline retires it.
typedef struct fakegl_buffer_use {
    fakegl_span span;
    uint64_t call;
} fakegl_buffer_use;

/// The part of a buffer that the program has mapped. All zero when there is none.
typedef struct fakegl_mapping {
    GLbitfield access;
    GLintptr offset;
    GLsizeiptr length;
} fakegl_mapping;

/// Work reads and writes `data` when it is submitted; `uses` and `last_write` keep what a real GPU
/// would still have to do.
typedef struct fakegl_buffer {
    fakegl_object object;
    uint8_t *data;
    GLsizeiptr size;
    GLenum usage;
    fakegl_mapping mapping;
    fakegl_span written;                 ///< Nothing outside it was ever stored.
    ASSAY_ARRAY(fakegl_buffer_use) uses; ///< Oldest first.
    uint64_t last_write;                 ///< The latest call whose work writes to it, or 0.
    ASSAY_ARRAY(uint64_t) untraced;      ///< The trace writer's; see observe/trace/mapped.h.
} fakegl_buffer;

extern const fakegl_object_class fakegl_buffer_class;

/// An indexed binding point. A size of 0 stands for the whole buffer.
typedef struct fakegl_buffer_range {
    fakegl_buffer *buffer;
    GLintptr offset;
    GLsizeiptr size;
} fakegl_buffer_range;

/// Where the binding of `target` is kept, or NULL if that is no buffer target. Raises no error.
fakegl_buffer **fakegl_buffer_binding(fakegl_context *context, GLenum target);

/// An indexed binding point of `target`. NULL after an error.
fakegl_buffer_range *fakegl_indexed_binding(fakegl_context *context, GLenum target, GLuint index);

/// The buffer bound to `target`. NULL after GL_INVALID_ENUM or GL_INVALID_OPERATION.
fakegl_buffer *fakegl_bound_buffer(fakegl_context *context, GLenum target);

/// Whether the buffer is not mapped. If it is, raises GL_INVALID_OPERATION.
bool fakegl_buffer_check_unmapped(fakegl_context *context, const fakegl_buffer *buffer);

/// Whether `size` bytes at `offset` lie within `total`. If not, raises GL_INVALID_VALUE.
bool fakegl_check_range(fakegl_context *context, GLintptr offset, GLsizeiptr size,
                        GLsizeiptr total);

/// The bytes of a binding's buffer that the binding reaches now; none if it has no buffer.
fakegl_span fakegl_buffer_range_span(const fakegl_buffer_range *range);

/// Notes that the work of `call` reads these bytes.
void fakegl_buffer_note_read(fakegl_context *context, fakegl_buffer *buffer, fakegl_span span,
                             uint64_t call);

/// Notes that these bytes now hold what the program put there.
void fakegl_buffer_note_written(fakegl_buffer *buffer, fakegl_span span);

/// Notes that the buffer has new storage, which nothing has written and nothing in flight uses.
void fakegl_buffer_note_orphaned(fakegl_buffer *buffer);

/// The latest call still in flight whose work reads any of these bytes, or 0.
uint64_t fakegl_buffer_reader(const fakegl_context *context, const fakegl_buffer *buffer,
                              fakegl_span span);

/// `size` bytes at `offset`, for the call in progress to read. NULL after GL_INVALID_OPERATION,
/// when the buffer is mapped or too short.
const void *fakegl_buffer_read(fakegl_context *context, fakegl_buffer *buffer, uint64_t offset,
                               uint64_t size);

/// The same for it to write. Draws already issued keep the old contents.
void *fakegl_buffer_write(fakegl_context *context, fakegl_buffer *buffer, uint64_t offset,
                          uint64_t size);

/// Whether a pointer can be memory of the program's. Linux maps nothing this low, so the usual
/// mistake, an offset into a buffer that is not bound, is caught instead of followed.
static inline bool fakegl_is_client_address(const void *pointer) {
    return (uintptr_t)pointer >= 1 << 16;
}

/// Whether two spans have a byte in common.
static inline bool fakegl_spans_overlap(fakegl_span a, fakegl_span b) {
    return ASSAY_MAX(a.begin, b.begin) < ASSAY_MIN(a.end, b.end);
}

/// Whether all of `inner` lies in `outer`.
static inline bool fakegl_span_contains(fakegl_span outer, fakegl_span inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

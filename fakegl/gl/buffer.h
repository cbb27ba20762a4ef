// Buffer objects and their binding points.
#pragma once

#include "gl/object.h"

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

typedef struct fakegl_buffer fakegl_buffer;

/// An indexed binding point. A size of 0 stands for the whole buffer.
typedef struct fakegl_buffer_range {
    fakegl_buffer *buffer;
    GLintptr offset;
    GLsizeiptr size;
} fakegl_buffer_range;

/// `size` bytes at `offset`, for a pixel transfer to read. NULL after GL_INVALID_OPERATION, when the
/// buffer is mapped or too short.
const void *fakegl_buffer_read(fakegl_context *context, fakegl_buffer *buffer, uint64_t offset,
                               uint64_t size);

/// The same for a pixel transfer to write. Draws already issued keep the old contents.
void *fakegl_buffer_write(fakegl_context *context, fakegl_buffer *buffer, uint64_t offset,
                          uint64_t size);

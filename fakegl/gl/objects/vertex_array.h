// Vertex array objects, and what a draw reads through one.
#pragma once

#include "gl/context.h"

/// The array of one generic attribute.
typedef struct fakegl_attribute {
    fakegl_buffer *buffer;
    const void *pointer; ///< An offset into `buffer`, or the program's memory if `is_client`.
    GLint size;
    GLenum type;
    GLsizei stride; ///< As given: 0 for packed.
    GLuint divisor;
    uint32_t element_size; ///< Bytes.
    raster_attribute_type raster_type;
    bool is_enabled;
    bool is_normalized;
    bool is_integer;
    /// Fixed when the pointer is given, so that deleting a buffer never makes an offset an address.
    bool is_client;
} fakegl_attribute;

struct fakegl_vertex_array {
    fakegl_object object;
    fakegl_attribute attributes[FAKEGL_MAX_VERTEX_ATTRIBUTES];
    fakegl_buffer *elements;
};

extern const fakegl_object_class fakegl_vertex_array_class;

/// The bytes from one element of the array to the next.
static inline uint32_t fakegl_attribute_stride(const fakegl_attribute *attribute) {
    return attribute->stride ? (uint32_t)attribute->stride : attribute->element_size;
}

/// The bytes of an index of this type, or 0 if it is no index type.
static inline uint8_t fakegl_index_width(GLenum type) {
    return type == GL_UNSIGNED_BYTE    ? 1
           : type == GL_UNSIGNED_SHORT ? 2
           : type == GL_UNSIGNED_INT   ? 4
                                       : 0;
}

/// From the lowest of `count` indices to one past the highest. Empty if all are restarts.
fakegl_span fakegl_index_span(const raster_indices *indices, uint32_t count);

/// The bytes, from the attribute's pointer, that a draw of these vertices and instances reads.
fakegl_span fakegl_attribute_span(const fakegl_attribute *attribute, fakegl_span vertices,
                                  uint32_t instance_count);

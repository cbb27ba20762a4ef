// Mapping buffers. The program gets the storage itself; the timeline says what that would cost.
#include "gl/objects/buffer.h"

#include "gl/context.h"
#include "gl_functions.h"

#include <inttypes.h>

enum {
    INVALIDATING = GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT,
    KNOWN_ACCESS = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | INVALIDATING | GL_MAP_FLUSH_EXPLICIT_BIT |
                   GL_MAP_UNSYNCHRONIZED_BIT,
};

static bool check_access(fakegl_context *context, GLbitfield access) {
    if (access & ~KNOWN_ACCESS)
        return fakegl_error(context, GL_INVALID_VALUE, "0x%X are no access bits",
                            access & ~KNOWN_ACCESS);
    if (!(access & (GL_MAP_READ_BIT | GL_MAP_WRITE_BIT)))
        return fakegl_error(context, GL_INVALID_OPERATION, "the map neither reads nor writes");
    if (access & GL_MAP_READ_BIT && access & (INVALIDATING | GL_MAP_UNSYNCHRONIZED_BIT))
        return fakegl_error(context, GL_INVALID_OPERATION,
                            "a map that reads cannot invalidate or be unsynchronized");
    if (access & GL_MAP_FLUSH_EXPLICIT_BIT && !(access & GL_MAP_WRITE_BIT))
        return fakegl_error(context, GL_INVALID_OPERATION, "only a map that writes can be flushed");
    return true;
}

/// Whether all the mapped bytes count as written, rather than only those that are flushed.
static bool writes_whole_range(GLbitfield access) {
    return access & GL_MAP_WRITE_BIT && !(access & GL_MAP_FLUSH_EXPLICIT_BIT);
}

static fakegl_span mapped_span(const fakegl_mapping *mapping) {
    return (fakegl_span){mapping->offset, mapping->offset + mapping->length};
}

static void report_write_in_flight(fakegl_context *context, const fakegl_buffer *buffer,
                                   fakegl_span span) {
    const uint64_t reader = fakegl_buffer_reader(context, buffer, span);
    if (reader)
        fakegl_record_finding(context, FAKEGL_FINDING_WRITE_IN_FLIGHT, NULL, &buffer->object.record,
                              "has bytes %" PRIu64 " to %" PRIu64 " written unsynchronized while "
                              "call %" PRIu64 ", which reads some of them, is in flight",
                              span.begin, span.end - 1, reader);
}

static void synchronize(fakegl_context *context, fakegl_buffer *buffer) {
    const GLbitfield access = buffer->mapping.access;
    const fakegl_span span = mapped_span(&buffer->mapping);
    if (access & GL_MAP_INVALIDATE_BUFFER_BIT) {
        fakegl_buffer_note_orphaned(buffer);
    } else if (access & GL_MAP_UNSYNCHRONIZED_BIT) {
        if (writes_whole_range(access))
            report_write_in_flight(context, buffer, span);
    } else if (!(access & GL_MAP_INVALIDATE_RANGE_BIT)) {
        const uint64_t reader =
            access & GL_MAP_WRITE_BIT ? fakegl_buffer_reader(context, buffer, span) : 0;
        fakegl_timeline_stall(context, ASSAY_MAX(reader, buffer->last_write));
    }
}

static void commit(fakegl_context *context, fakegl_buffer *buffer, fakegl_span span) {
    fakegl_buffer_note_written(buffer, span);
    fakegl_count_upload(context, FAKEGL_OBJECT_BUFFER, span.end - span.begin);
}

void *fakegl_gl_map_buffer_range(fakegl_context *context, GLenum target, GLintptr offset,
                                 GLsizeiptr length, GLbitfield access) {
    fakegl_buffer *buffer = fakegl_bound_buffer(context, target);
    if (!buffer || !fakegl_check_range(context, offset, length, buffer->size) ||
        !check_access(context, access) || !fakegl_buffer_check_unmapped(context, buffer))
        return NULL;
    if (length == 0) {
        fakegl_error(context, GL_INVALID_OPERATION, "the range to map is empty");
        return NULL;
    }
    buffer->mapping = (fakegl_mapping){access, offset, length};
    synchronize(context, buffer);
    return buffer->data + offset;
}

void *fakegl_gl_map_buffer(fakegl_context *context, GLenum target, GLenum access) {
    if (access != GL_WRITE_ONLY_OES) {
        fakegl_invalid_enum(context, access, "way to map a buffer");
        return NULL;
    }
    const fakegl_buffer *buffer = fakegl_bound_buffer(context, target);
    return buffer ? fakegl_gl_map_buffer_range(context, target, 0, buffer->size, GL_MAP_WRITE_BIT)
                  : NULL;
}

void fakegl_gl_flush_mapped_buffer_range(fakegl_context *context, GLenum target, GLintptr offset,
                                         GLsizeiptr length) {
    fakegl_buffer *buffer = fakegl_bound_buffer(context, target);
    if (!buffer)
        return;
    const fakegl_mapping *mapping = &buffer->mapping;
    if (!(mapping->access & GL_MAP_FLUSH_EXPLICIT_BIT)) {
        fakegl_error(context, GL_INVALID_OPERATION,
                     "the buffer is not mapped with GL_MAP_FLUSH_EXPLICIT_BIT");
        return;
    }
    if (!fakegl_check_range(context, offset, length, mapping->length) || length == 0)
        return;
    const fakegl_span span = {mapping->offset + offset, mapping->offset + offset + length};
    if (mapping->access & GL_MAP_UNSYNCHRONIZED_BIT)
        report_write_in_flight(context, buffer, span);
    commit(context, buffer, span);
}

GLboolean fakegl_gl_unmap_buffer(fakegl_context *context, GLenum target) {
    fakegl_buffer *buffer = fakegl_bound_buffer(context, target);
    if (!buffer)
        return GL_FALSE;
    if (!buffer->mapping.access)
        return fakegl_error(context, GL_INVALID_OPERATION, "the buffer is not mapped");
    if (writes_whole_range(buffer->mapping.access))
        commit(context, buffer, mapped_span(&buffer->mapping));
    buffer->mapping = (fakegl_mapping){0};
    return GL_TRUE;
}

void fakegl_gl_get_buffer_pointerv(fakegl_context *context, GLenum target, GLenum name,
                                   void **out) {
    if (name != GL_BUFFER_MAP_POINTER) {
        fakegl_invalid_enum(context, name, "buffer pointer");
        return;
    }
    const fakegl_buffer *buffer = fakegl_bound_buffer(context, target);
    if (buffer)
        *out = buffer->mapping.access ? buffer->data + buffer->mapping.offset : NULL;
}

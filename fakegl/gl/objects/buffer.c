// Buffer objects: their bindings, their storage and their parameters.
#include "gl/objects/buffer.h"

#include "gl/objects/feedback.h"
#include "gl/objects/vertex_array.h"
#include "gl/state/value.h"
#include "gl_functions.h"

static void drop(fakegl_buffer **binding, const fakegl_buffer *buffer) {
    if (*binding == buffer)
        *binding = fakegl_object_rebind(*binding, NULL);
}

static void drop_ranges(fakegl_buffer_range *ranges, size_t count, const fakegl_buffer *buffer) {
    for (size_t i = 0; i < count; i++) {
        if (ranges[i].buffer == buffer) {
            fakegl_object_release(ranges[i].buffer);
            ranges[i] = (fakegl_buffer_range){0};
        }
    }
}

static void unbind(fakegl_context *context, fakegl_object *object) {
    fakegl_buffer *buffer = (fakegl_buffer *)object;
    buffer->mapping = (fakegl_mapping){0};
    for (size_t i = 0; i < FAKEGL_BUFFER_TARGET_COUNT; i++)
        drop(&context->buffers[i], buffer);
    for (size_t i = 0; i < FAKEGL_MAX_VERTEX_ATTRIBUTES; i++)
        drop(&context->vertex_array->attributes[i].buffer, buffer);
    drop(&context->vertex_array->elements, buffer);
    drop_ranges(context->uniform_buffers, FAKEGL_MAX_UNIFORM_BUFFER_BINDINGS, buffer);
    drop_ranges(context->feedback->ranges, FAKEGL_MAX_FEEDBACK_BUFFERS, buffer);
}

static void initialize(fakegl_object *object) {
    ((fakegl_buffer *)object)->usage = GL_STATIC_DRAW;
}

static void finalize(fakegl_object *object) {
    fakegl_buffer *buffer = (fakegl_buffer *)object;
    assay_free(buffer->data);
    ASSAY_ARRAY_FREE(&buffer->uses);
    ASSAY_ARRAY_FREE(&buffer->untraced);
}

const fakegl_object_class fakegl_buffer_class = {
    FAKEGL_OBJECT_BUFFER, sizeof(fakegl_buffer), initialize, unbind, finalize,
};

void fakegl_gl_gen_buffers(fakegl_context *context, GLsizei count, GLuint *names) {
    fakegl_objects_generate(context, &fakegl_buffer_class, count, names);
}

void fakegl_gl_delete_buffers(fakegl_context *context, GLsizei count, const GLuint *names) {
    fakegl_objects_delete(context, &fakegl_buffer_class, count, names);
}

GLboolean fakegl_gl_is_buffer(fakegl_context *context, GLuint name) {
    return fakegl_object_exists(context, &fakegl_buffer_class, name);
}

// Bindings

fakegl_buffer **fakegl_buffer_binding(fakegl_context *context, GLenum target) {
    if (target == GL_ARRAY_BUFFER)
        return &context->buffers[FAKEGL_BUFFER_ARRAY];
    if (target == GL_ELEMENT_ARRAY_BUFFER)
        return &context->vertex_array->elements;
    switch (fakegl_known(context, target)) {
    case GL_COPY_READ_BUFFER: return &context->buffers[FAKEGL_BUFFER_COPY_READ];
    case GL_COPY_WRITE_BUFFER: return &context->buffers[FAKEGL_BUFFER_COPY_WRITE];
    case GL_PIXEL_PACK_BUFFER: return &context->buffers[FAKEGL_BUFFER_PIXEL_PACK];
    case GL_PIXEL_UNPACK_BUFFER: return &context->buffers[FAKEGL_BUFFER_PIXEL_UNPACK];
    case GL_TRANSFORM_FEEDBACK_BUFFER: return &context->buffers[FAKEGL_BUFFER_TRANSFORM_FEEDBACK];
    case GL_UNIFORM_BUFFER: return &context->buffers[FAKEGL_BUFFER_UNIFORM];
    default: return NULL;
    }
}

static fakegl_buffer **find_binding(fakegl_context *context, GLenum target) {
    fakegl_buffer **binding = fakegl_buffer_binding(context, target);
    if (!binding)
        fakegl_invalid_enum(context, target, "buffer target");
    return binding;
}

fakegl_buffer *fakegl_bound_buffer(fakegl_context *context, GLenum target) {
    fakegl_buffer **binding = find_binding(context, target);
    if (binding && !*binding)
        fakegl_error(context, GL_INVALID_OPERATION, "no buffer is bound to the target");
    return binding ? *binding : NULL;
}

/// The buffer of a name that is being bound, which is NULL for 0. False after an error.
static bool find_to_bind(fakegl_context *context, GLuint name, fakegl_buffer **buffer) {
    *buffer = name ? fakegl_object_find_or_create(context, &fakegl_buffer_class, name) : NULL;
    return *buffer || !name;
}

void fakegl_gl_bind_buffer(fakegl_context *context, GLenum target, GLuint name) {
    fakegl_buffer **binding = find_binding(context, target), *buffer;
    if (binding && find_to_bind(context, name, &buffer))
        *binding = fakegl_bind(context, *binding, buffer);
}

fakegl_buffer_range *fakegl_indexed_binding(fakegl_context *context, GLenum target, GLuint index) {
    const bool is_uniform = target == GL_UNIFORM_BUFFER;
    if (!is_uniform && target != GL_TRANSFORM_FEEDBACK_BUFFER) {
        fakegl_invalid_enum(context, target, "indexed buffer target");
        return NULL;
    }
    const GLuint count =
        is_uniform ? context->limits.uniform_buffer_bindings : context->limits.feedback_buffers;
    if (!fakegl_check_index(context, index, count, "binding point"))
        return NULL;
    return is_uniform ? &context->uniform_buffers[index] : &context->feedback->ranges[index];
}

static void bind_range(fakegl_context *context, GLenum target, fakegl_buffer_range *binding,
                       GLuint name, GLintptr offset, GLsizeiptr size) {
    if (target == GL_TRANSFORM_FEEDBACK_BUFFER && context->feedback->program) {
        fakegl_error(context, GL_INVALID_OPERATION, "transform feedback is active");
        return;
    }
    fakegl_buffer **generic = fakegl_buffer_binding(context, target), *buffer;
    if (!find_to_bind(context, name, &buffer))
        return;
    if (*generic == buffer && binding->buffer == buffer && binding->offset == offset &&
        binding->size == size)
        fakegl_count_redundant(context);
    *generic = fakegl_object_rebind(*generic, buffer);
    *binding = (fakegl_buffer_range){fakegl_object_rebind(binding->buffer, buffer), offset, size};
}

void fakegl_gl_bind_buffer_base(fakegl_context *context, GLenum target, GLuint index, GLuint name) {
    fakegl_buffer_range *binding = fakegl_indexed_binding(context, target, index);
    if (binding)
        bind_range(context, target, binding, name, 0, 0);
}

static bool check_bound_range(fakegl_context *context, GLenum target, GLintptr offset,
                              GLsizeiptr size) {
    const bool is_uniform = target == GL_UNIFORM_BUFFER;
    const GLint alignment = is_uniform ? context->limits.uniform_buffer_alignment : 4;
    if (size <= 0)
        return fakegl_error(context, GL_INVALID_VALUE, "the size, %ld, is not above zero", size);
    if (offset % alignment != 0)
        return fakegl_error(context, GL_INVALID_VALUE, "the offset, %ld, is no multiple of %d",
                            offset, alignment);
    if (!is_uniform && size % 4 != 0)
        return fakegl_error(context, GL_INVALID_VALUE, "the size, %ld, is no multiple of 4", size);
    return fakegl_check_not_negative(context, offset, "the offset");
}

void fakegl_gl_bind_buffer_range(fakegl_context *context, GLenum target, GLuint index, GLuint name,
                                 GLintptr offset, GLsizeiptr size) {
    fakegl_buffer_range *binding = fakegl_indexed_binding(context, target, index);
    if (binding && !name)
        bind_range(context, target, binding, 0, 0, 0);
    else if (binding && check_bound_range(context, target, offset, size))
        bind_range(context, target, binding, name, offset, size);
}

fakegl_span fakegl_buffer_range_span(const fakegl_buffer_range *range) {
    if (!range->buffer || range->offset >= range->buffer->size)
        return (fakegl_span){0};
    const GLsizeiptr rest = range->buffer->size - range->offset;
    const GLsizeiptr size = range->size ? ASSAY_MIN(range->size, rest) : rest;
    return (fakegl_span){range->offset, range->offset + size};
}

// Storage

bool fakegl_buffer_check_unmapped(fakegl_context *context, const fakegl_buffer *buffer) {
    return !buffer->mapping.access ||
           fakegl_error(context, GL_INVALID_OPERATION, "buffer %u is mapped",
                        fakegl_object_name(buffer));
}

bool fakegl_check_range(fakegl_context *context, GLintptr offset, GLsizeiptr size,
                        GLsizeiptr total) {
    return fakegl_check_not_negative(context, offset, "the offset") &&
           fakegl_check_not_negative(context, size, "the size") &&
           (size <= total - offset ||
            fakegl_error(context, GL_INVALID_VALUE, "%ld bytes at %ld run past the end, at %ld",
                         size, offset, total));
}

static bool check_usage(fakegl_context *context, GLenum usage) {
    switch (fakegl_known(context, usage)) {
    case GL_STREAM_DRAW:
    case GL_STATIC_DRAW:
    case GL_DYNAMIC_DRAW:
    case GL_STREAM_READ:
    case GL_STREAM_COPY:
    case GL_STATIC_READ:
    case GL_STATIC_COPY:
    case GL_DYNAMIC_READ:
    case GL_DYNAMIC_COPY: return true;
    default: return fakegl_invalid_enum(context, usage, "buffer usage");
    }
}

/// Gives the buffer `size` bytes, which are zero unless the caller says that it will fill them.
static bool allocate(fakegl_context *context, fakegl_buffer *buffer, GLsizeiptr size,
                     bool will_fill) {
    if (size > FAKEGL_MAX_BUFFER_SIZE)
        return fakegl_error(context, GL_OUT_OF_MEMORY, "%ld bytes is more than the limit of %d",
                            size, FAKEGL_MAX_BUFFER_SIZE);
    if (!fakegl_allow_allocation(context, size))
        return false;
    if (buffer->data && size == buffer->size) {
        if (!will_fill)
            memset(buffer->data, 0, size);
        return true;
    }
    uint8_t *data = will_fill ? assay_reallocate(NULL, size, 1) : assay_allocate(size, 1);
    if (!data)
        return fakegl_out_of_memory(context);
    assay_free(buffer->data);
    buffer->data = data;
    buffer->size = size;
    fakegl_ledger_resize(&buffer->object.record, size);
    return true;
}

static void upload(fakegl_context *context, fakegl_buffer *buffer, GLintptr offset, GLsizeiptr size,
                   const void *data) {
    if (!data || size == 0)
        return;
    memcpy(buffer->data + offset, data, size);
    fakegl_buffer_note_written(buffer, (fakegl_span){offset, offset + size});
    fakegl_count_upload(context, FAKEGL_OBJECT_BUFFER, size);
}

void fakegl_gl_buffer_data(fakegl_context *context, GLenum target, GLsizeiptr size,
                           const void *data, GLenum usage) {
    if (!find_binding(context, target) || !check_usage(context, usage) ||
        !fakegl_check_not_negative(context, size, "the size"))
        return;
    fakegl_buffer *buffer = fakegl_bound_buffer(context, target);
    if (!buffer || !allocate(context, buffer, size, data != NULL))
        return;
    buffer->usage = usage;
    buffer->untraced.count = 0;
    buffer->mapping = (fakegl_mapping){0};
    fakegl_buffer_note_orphaned(buffer);
    upload(context, buffer, 0, size, data);
}

void fakegl_gl_buffer_sub_data(fakegl_context *context, GLenum target, GLintptr offset,
                               GLsizeiptr size, const void *data) {
    fakegl_buffer *buffer = fakegl_bound_buffer(context, target);
    if (buffer && fakegl_check_range(context, offset, size, buffer->size) &&
        fakegl_buffer_check_unmapped(context, buffer))
        upload(context, buffer, offset, size, data);
}

void fakegl_gl_copy_buffer_sub_data(fakegl_context *context, GLenum read_target,
                                    GLenum write_target, GLintptr read_offset,
                                    GLintptr write_offset, GLsizeiptr size) {
    if (!find_binding(context, write_target))
        return;
    fakegl_buffer *from = fakegl_bound_buffer(context, read_target);
    fakegl_buffer *to = from ? fakegl_bound_buffer(context, write_target) : NULL;
    if (!to || !fakegl_buffer_check_unmapped(context, from) ||
        !fakegl_buffer_check_unmapped(context, to) ||
        !fakegl_check_range(context, read_offset, size, from->size) ||
        !fakegl_check_range(context, write_offset, size, to->size) || size == 0)
        return;
    if (from == to && read_offset < write_offset + size && write_offset < read_offset + size) {
        fakegl_error(context, GL_INVALID_VALUE, "the two ranges of the one buffer overlap");
        return;
    }
    memcpy(fakegl_buffer_write(context, to, write_offset, size),
           fakegl_buffer_read(context, from, read_offset, size), size);
}

// Parameters

static fakegl_value get_parameter(fakegl_context *context, GLenum target, GLenum name) {
    static const fakegl_buffer unbound;
    fakegl_buffer **binding = find_binding(context, target);
    if (!binding)
        return (fakegl_value){0};
    const fakegl_buffer *buffer = *binding ? *binding : &unbound;
    GLint64 integer;
    switch (fakegl_known(context, name)) {
    case GL_BUFFER_SIZE: integer = buffer->size; break;
    case GL_BUFFER_USAGE: integer = buffer->usage; break;
    case GL_BUFFER_MAPPED: integer = buffer->mapping.access != 0; break;
    case GL_BUFFER_ACCESS_FLAGS: integer = buffer->mapping.access; break;
    case GL_BUFFER_ACCESS_OES: integer = GL_WRITE_ONLY_OES; break;
    case GL_BUFFER_MAP_OFFSET: integer = buffer->mapping.offset; break;
    case GL_BUFFER_MAP_LENGTH: integer = buffer->mapping.length; break;
    default: fakegl_invalid_enum(context, name, "buffer parameter"); return (fakegl_value){0};
    }
    return fakegl_bound_buffer(context, target) ? fakegl_integer_value(integer) : (fakegl_value){0};
}

void fakegl_gl_get_buffer_parameteriv(fakegl_context *context, GLenum target, GLenum name,
                                      GLint *out) {
    const fakegl_value value = get_parameter(context, target, name);
    fakegl_value_to_integers(&value, out);
}

void fakegl_gl_get_buffer_parameteri64v(fakegl_context *context, GLenum target, GLenum name,
                                        GLint64 *out) {
    const fakegl_value value = get_parameter(context, target, name);
    fakegl_value_to_integers64(&value, out);
}

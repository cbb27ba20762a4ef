// Vertex input. ES 3.0 has no base instance, so a draw has to point its attributes anew anyway,
// and one vertex array whose state is cached serves all.
#include "private.h"

static const struct {
    GLenum type;
    uint32_t size;
    bool integer;
} components[] = {
    [ASSAY_COMPONENT_FLOAT] = {GL_FLOAT, 4, false},
    [ASSAY_COMPONENT_UNORM8] = {GL_UNSIGNED_BYTE, 1, false},
    [ASSAY_COMPONENT_UNORM16] = {GL_UNSIGNED_SHORT, 2, false},
    [ASSAY_COMPONENT_UINT8] = {GL_UNSIGNED_BYTE, 1, true},
    [ASSAY_COMPONENT_UINT16] = {GL_UNSIGNED_SHORT, 2, true},
    [ASSAY_COMPONENT_UINT32] = {GL_UNSIGNED_INT, 4, true},
    [ASSAY_COMPONENT_INT16] = {GL_SHORT, 2, true},
};

static bool is_valid(const assay_attribute *attribute) {
    return attribute->location < ASSAY_ATTRIBUTE_LOCATIONS && attribute->count <= 4 &&
           (size_t)attribute->component < ASSAY_COUNT(components);
}

assay_status assay_check_attributes(const assay_attribute *attributes, uint32_t stride,
                                    assay_error *error) {
    for (int i = 0; i < ASSAY_MAX_ATTRIBUTES && attributes[i].count; i++) {
        const assay_attribute *each = &attributes[i];
        if (each->location == 0 || !is_valid(each))
            return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                              "attribute %d needs a location from 1 to %d, and 1 to 4 components",
                              i, ASSAY_ATTRIBUTE_LOCATIONS - 1);
        if ((uint64_t)each->offset + each->count * components[each->component].size > stride)
            return assay_fail(error, ASSAY_ERROR_ARGUMENT, "attribute %d ends past its %u bytes", i,
                              stride);
    }
    return ASSAY_OK;
}

void assay_vertex_input_forget(assay_vertex_input *input, GLuint buffer) {
    for (int location = 0; location < ASSAY_ATTRIBUTE_LOCATIONS; location++)
        if (input->sources[location].buffer == buffer)
            input->sources[location].buffer = ASSAY_UNKNOWN;
    if (input->index_buffer == buffer)
        input->index_buffer = ASSAY_UNKNOWN;
}

/// Brings the vertex array to a known state: nothing enabled.
static void reset(assay_device *device) {
    const assay_gl *gl = &device->gl;
    assay_vertex_input *input = &device->input;
    const bool is_new = !input->vertex_array;
    if (is_new)
        input->vertex_array = assay_device_create_object(device, ASSAY_GL_VERTEX_ARRAY, "engine");
    assay_device_bind_vertex_array(device, input->vertex_array);
    for (GLuint location = 0; location < ASSAY_ATTRIBUTE_LOCATIONS; location++) {
        gl->VertexAttrib4f(location, 1, 1, 1, 1);
        if (!is_new) {
            gl->DisableVertexAttribArray(location);
            gl->VertexAttribDivisor(location, 0);
        }
    }
    *input = (assay_vertex_input){input->vertex_array, is_new ? 0 : ASSAY_UNKNOWN};
}

static void point(assay_device *device, const assay_vertex_stream *stream,
                  const assay_attribute *attribute) {
    const assay_gl *gl = &device->gl;
    assay_vertex_input *input = &device->input;
    const GLuint location = attribute->location;
    if ((input->per_instance >> location & 1) != stream->per_instance) {
        input->per_instance ^= 1u << location;
        gl->VertexAttribDivisor(location, stream->per_instance);
    }
    const assay_attribute_source source = {stream->offset + attribute->offset, stream->buffer,
                                           stream->stride, attribute->component, attribute->count};
    if (memcmp(&input->sources[location], &source, sizeof source) == 0)
        return;
    input->sources[location] = source;
    assay_device_bind_array_buffer(device, stream->buffer);
    const GLenum type = components[attribute->component].type;
    const void *offset = (const void *)source.offset;
    if (components[attribute->component].integer)
        gl->VertexAttribIPointer(location, (GLint)source.count, type, (GLsizei)source.stride,
                                 offset);
    else
        gl->VertexAttribPointer(location, (GLint)source.count, type, type != GL_FLOAT,
                                (GLsizei)source.stride, offset);
}

void assay_device_set_vertex_input(assay_device *device, const assay_vertex_stream *streams,
                                   uint32_t count, GLuint index_buffer) {
    const assay_gl *gl = &device->gl;
    assay_vertex_input *input = &device->input;
    if (!input->vertex_array || input->disturbed)
        reset(device);
    assay_device_bind_vertex_array(device, input->vertex_array);

    uint32_t enabled = 0;
    for (uint32_t s = 0; s < count; s++) {
        const assay_attribute *attributes = streams[s].attributes;
        for (int i = 0; i < ASSAY_MAX_ATTRIBUTES && attributes[i].count; i++) {
            if (!is_valid(&attributes[i]))
                continue;
            point(device, &streams[s], &attributes[i]);
            enabled |= 1u << attributes[i].location;
        }
    }
    for (uint32_t changed = enabled ^ input->enabled; changed; changed &= changed - 1) {
        const GLuint location = (GLuint)__builtin_ctz(changed);
        (enabled >> location & 1 ? gl->EnableVertexAttribArray
                                 : gl->DisableVertexAttribArray)(location);
    }
    input->enabled = enabled;
    if (index_buffer && input->index_buffer != index_buffer) {
        input->index_buffer = index_buffer;
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer);
    }
}

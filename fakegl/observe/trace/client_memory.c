// Which bytes of the program's own memory a call reads.
#include "observe/trace/client_memory.h"

#include "gl/objects/program.h"
#include "gl/texture/textures.h"

static fakegl_layout run_of(uint64_t size) {
    return (fakegl_layout){.row_size = size, .rows = 1, .images = 1};
}

bool fakegl_is_offset(fakegl_context *context, fakegl_shape shape, const void *pointer) {
    // The driver follows no pointer that is too low to be an address; it reports it.
    const bool is_stray = pointer && !fakegl_is_client_address(pointer);
    switch (shape) {
    case FAKEGL_SHAPE_PIXELS:
    case FAKEGL_SHAPE_COMPRESSED: return context->buffers[FAKEGL_BUFFER_PIXEL_UNPACK] || is_stray;
    case FAKEGL_SHAPE_READBACK: return context->buffers[FAKEGL_BUFFER_PIXEL_PACK] || is_stray;
    case FAKEGL_SHAPE_INDICES:
        return context->vertex_array->elements || !fakegl_is_client_address(pointer);
    case FAKEGL_SHAPE_ATTRIBUTE:
        return context->buffers[FAKEGL_BUFFER_ARRAY] || !fakegl_is_client_address(pointer);
    default: return false;
    }
}

/// The value of the argument that has this name, or `otherwise`.
static int64_t argument_named(const fakegl_function *function, const fakegl_argument *arguments,
                              const char *name, int64_t otherwise) {
    for (size_t i = 0; i < function->parameter_count; i++)
        if (strcmp(function->parameters[i].name, name) == 0)
            return arguments[i].integer;
    return otherwise;
}

static fakegl_layout layout_of_pixels(const fakegl_context *context, fakegl_call_id id,
                                      const fakegl_argument *arguments, bool is_pack) {
    const fakegl_function *function = &fakegl_functions[id];
    const fakegl_pixel_request request = {
        .format = (GLenum)argument_named(function, arguments, "format", 0),
        .type = (GLenum)argument_named(function, arguments, "type", 0),
        .width = (GLsizei)argument_named(function, arguments, "width", 0),
        .height = (GLsizei)argument_named(function, arguments, "height", 0),
        .depth = (GLsizei)argument_named(function, arguments, "depth", 1),
        .is_3d = id == FAKEGL_CALL_TEX_IMAGE3D || id == FAKEGL_CALL_TEX_SUB_IMAGE3D,
        .is_pack = is_pack,
    };
    const fakegl_pixel_placement placed = fakegl_place_pixels(context, &request);
    if (placed.end == 0)
        return run_of(0);
    const uint64_t pixel_size = raster_format_describe(placed.image.format)->size;
    return (fakegl_layout){placed.first,   request.width * pixel_size,
                           request.height, placed.image.row_pitch,
                           request.depth,  placed.image.layer_pitch};
}

/// The position of a draw's indices, which come right after their type; or 0.
static size_t indices_position(fakegl_call_id id) {
    switch (id) {
    case FAKEGL_CALL_DRAW_ELEMENTS:
    case FAKEGL_CALL_DRAW_ELEMENTS_INSTANCED: return 3;
    case FAKEGL_CALL_DRAW_RANGE_ELEMENTS: return 5;
    default: return 0;
    }
}

/// Whether a draw gets as far as reading anything.
static bool reads_vertices(const fakegl_context *context, fakegl_draw_size size) {
    return context->program && size.first <= INT32_MAX && (int32_t)size.vertices > 0 &&
           (int32_t)size.instances > 0;
}

fakegl_layout fakegl_layout_of(const fakegl_context *context, fakegl_call_id id,
                               const fakegl_argument *arguments, size_t position) {
    const fakegl_shape shape = fakegl_functions[id].parameters[position].shape;
    if (shape == FAKEGL_SHAPE_PIXELS || shape == FAKEGL_SHAPE_READBACK)
        return layout_of_pixels(context, id, arguments, shape == FAKEGL_SHAPE_READBACK);
    if (shape != FAKEGL_SHAPE_INDICES)
        return run_of(fakegl_array_size(&fakegl_functions[id], arguments, position));
    const fakegl_draw_size size = fakegl_size_of_draw(id, arguments);
    const uint64_t width = fakegl_index_width((GLenum)arguments[position - 1].integer);
    return run_of(reads_vertices(context, size) ? size.vertices * width : 0);
}

static fakegl_span indexed_vertices(const fakegl_context *context, GLenum type, const void *pointer,
                                    uint32_t count) {
    const fakegl_buffer *buffer = context->vertex_array->elements;
    const uintptr_t offset = (uintptr_t)pointer;
    raster_indices indices = {fakegl_index_width(type), context->state.primitive_restart};
    if (buffer && offset < (uintptr_t)buffer->size) {
        indices.data = buffer->data + offset;
        indices.size = (size_t)buffer->size - offset;
    } else if (!buffer && fakegl_is_client_address(pointer)) {
        indices.data = pointer;
        indices.size = SIZE_MAX;
    }
    if (!indices.width)
        return (fakegl_span){0};
    return fakegl_index_span(&indices, (uint32_t)ASSAY_MIN(count, indices.size / indices.width));
}

static uint32_t client_attributes(const fakegl_context *context) {
    uint32_t found = 0;
    for (uint32_t rest = context->program->executable.attributes_read; rest; rest &= rest - 1) {
        const int location = __builtin_ctz(rest);
        const fakegl_attribute *attribute = &context->vertex_array->attributes[location];
        found |= (uint32_t)(attribute->is_enabled && attribute->is_client) << location;
    }
    return found;
}

uint32_t fakegl_client_arrays(const fakegl_context *context, fakegl_call_id id,
                              const fakegl_argument *arguments,
                              fakegl_layout layouts[FAKEGL_MAX_VERTEX_ATTRIBUTES]) {
    const fakegl_draw_size size = fakegl_size_of_draw(id, arguments);
    const uint32_t found = reads_vertices(context, size) ? client_attributes(context) : 0;
    if (!found)
        return 0;
    const size_t indices = indices_position(id);
    const fakegl_span vertices =
        indices ? indexed_vertices(context, (GLenum)arguments[indices - 1].integer,
                                   arguments[indices].pointer, size.vertices)
                : (fakegl_span){size.first, (uint64_t)size.first + size.vertices};
    if (vertices.begin == vertices.end)
        return 0;
    for (uint32_t rest = found; rest; rest &= rest - 1) {
        const int location = __builtin_ctz(rest);
        const fakegl_attribute *attribute = &context->vertex_array->attributes[location];
        const fakegl_span span = fakegl_attribute_span(attribute, vertices, size.instances);
        const uint64_t stride = fakegl_attribute_stride(attribute);
        const uint64_t rows = (span.end - span.begin - attribute->element_size) / stride + 1;
        layouts[location] = (fakegl_layout){span.begin, attribute->element_size, rows, stride, 1};
    }
    return found;
}

/// `a * b + c`, or UINT64_MAX past that.
static uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c) {
    uint64_t result;
    return __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result)
               ? UINT64_MAX
               : result;
}

uint64_t fakegl_layout_size(const fakegl_layout *layout) {
    return multiply_add(multiply_add(layout->row_size, layout->rows, 0), layout->images, 0);
}

uint64_t fakegl_layout_span(const fakegl_layout *layout) {
    const uint64_t image = multiply_add(layout->rows - 1, layout->row_stride, layout->row_size);
    return multiply_add(layout->images - 1, layout->image_stride, image);
}

static uint64_t row_offset(const fakegl_layout *layout, uint64_t image, uint64_t row) {
    return image * layout->image_stride + row * layout->row_stride;
}

void fakegl_gather(const fakegl_layout *layout, const uint8_t *first_row, uint8_t *tight) {
    for (uint64_t image = 0; image < layout->images; image++)
        for (uint64_t row = 0; row < layout->rows; row++)
            tight = mempcpy(tight, first_row + row_offset(layout, image, row), layout->row_size);
}

void fakegl_scatter(const fakegl_layout *layout, const uint8_t *tight, uint8_t *first_row) {
    for (uint64_t image = 0; image < layout->images; image++)
        for (uint64_t row = 0; row < layout->rows; row++, tight += layout->row_size)
            memcpy(first_row + row_offset(layout, image, row), tight, layout->row_size);
}

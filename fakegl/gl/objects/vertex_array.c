// Vertex array objects, attribute arrays and current attribute values.
#include "gl/objects/vertex_array.h"

#include "gl/state/value.h"
#include "gl_functions.h"

static void initialize(fakegl_object *object) {
    fakegl_vertex_array *array = (fakegl_vertex_array *)object;
    for (size_t i = 0; i < FAKEGL_MAX_VERTEX_ATTRIBUTES; i++)
        array->attributes[i] = (fakegl_attribute){.size = 4,
                                                  .type = GL_FLOAT,
                                                  .element_size = 4 * sizeof(GLfloat),
                                                  .raster_type = RASTER_ATTRIBUTE_FLOAT};
}

static void unbind(fakegl_context *context, fakegl_object *object) {
    if (&context->vertex_array->object == object)
        context->vertex_array = fakegl_object_rebind(object, context->default_vertex_array);
}

static void finalize(fakegl_object *object) {
    fakegl_vertex_array *array = (fakegl_vertex_array *)object;
    for (size_t i = 0; i < FAKEGL_MAX_VERTEX_ATTRIBUTES; i++)
        fakegl_object_release(array->attributes[i].buffer);
    fakegl_object_release(array->elements);
}

const fakegl_object_class fakegl_vertex_array_class = {
    FAKEGL_OBJECT_VERTEX_ARRAY, sizeof(fakegl_vertex_array), initialize, unbind, finalize,
};

void fakegl_gl_gen_vertex_arrays(fakegl_context *context, GLsizei count, GLuint *names) {
    fakegl_objects_generate(context, &fakegl_vertex_array_class, count, names);
}

void fakegl_gl_delete_vertex_arrays(fakegl_context *context, GLsizei count, const GLuint *names) {
    fakegl_objects_delete(context, &fakegl_vertex_array_class, count, names);
}

GLboolean fakegl_gl_is_vertex_array(fakegl_context *context, GLuint name) {
    return fakegl_object_exists(context, &fakegl_vertex_array_class, name);
}

void fakegl_gl_bind_vertex_array(fakegl_context *context, GLuint name) {
    fakegl_vertex_array *array =
        name ? fakegl_object_find_generated(context, &fakegl_vertex_array_class, name)
             : context->default_vertex_array;
    if (array)
        context->vertex_array = fakegl_bind(context, context->vertex_array, array);
}

// Arrays

typedef struct component_type {
    GLenum name;
    raster_attribute_type raster_type;
    uint8_t size;    ///< Bytes; 0 where four components share a word.
    bool is_integer; ///< glVertexAttribIPointer takes it.
} component_type;

static const component_type component_types[] = {
    {GL_FLOAT, RASTER_ATTRIBUTE_FLOAT, 4, false},
    {GL_UNSIGNED_BYTE, RASTER_ATTRIBUTE_UINT8, 1, true},
    {GL_BYTE, RASTER_ATTRIBUTE_INT8, 1, true},
    {GL_UNSIGNED_SHORT, RASTER_ATTRIBUTE_UINT16, 2, true},
    {GL_SHORT, RASTER_ATTRIBUTE_INT16, 2, true},
    {GL_UNSIGNED_INT, RASTER_ATTRIBUTE_UINT32, 4, true},
    {GL_INT, RASTER_ATTRIBUTE_INT32, 4, true},
    {GL_FIXED, RASTER_ATTRIBUTE_FIXED, 4, false},
    {GL_HALF_FLOAT, RASTER_ATTRIBUTE_HALF, 2, false},
    {GL_HALF_FLOAT_OES, RASTER_ATTRIBUTE_HALF, 2, false},
    {GL_INT_2_10_10_10_REV, RASTER_ATTRIBUTE_INT_2_10_10_10, 0, false},
    {GL_UNSIGNED_INT_2_10_10_10_REV, RASTER_ATTRIBUTE_UINT_2_10_10_10, 0, false},
};

static const component_type *find_type(fakegl_context *context, GLenum name, bool is_integer) {
    const bool is_too_wide = (name == GL_INT || name == GL_UNSIGNED_INT) &&
                             fakegl_follows(context, FAKEGL_RULE_NARROW_ATTRIBUTES);
    const bool is_offered = fakegl_knows(context, name) && !is_too_wide;
    for (size_t i = 0; is_offered && i < ASSAY_COUNT(component_types); i++) {
        const component_type *type = &component_types[i];
        if (type->name == name && (type->is_integer || !is_integer))
            return type;
    }
    fakegl_invalid_enum(context, name, is_integer ? "integer attribute type" : "attribute type");
    return NULL;
}

static fakegl_attribute *find_attribute(fakegl_context *context, GLuint index) {
    return fakegl_check_index(context, index, context->limits.vertex_attributes, "attribute")
               ? &context->vertex_array->attributes[index]
               : NULL;
}

static bool check_layout(fakegl_context *context, const fakegl_attribute *layout,
                         const component_type *type) {
    if (layout->size < 1 || layout->size > 4)
        return fakegl_error(context, GL_INVALID_VALUE, "the size, %d, is not from 1 to 4",
                            layout->size);
    if (type->size == 0 && layout->size != 4)
        return fakegl_error(context, GL_INVALID_OPERATION, "a packed type has 4 components, not %d",
                            layout->size);
    if (layout->pointer && !layout->buffer &&
        context->vertex_array != context->default_vertex_array)
        return fakegl_error(
            context, GL_INVALID_OPERATION,
            "no array buffer is bound, and only vertex array 0 takes client memory");
    return fakegl_check_not_negative(context, layout->stride, "the stride");
}

static bool same_layout(const fakegl_attribute *a, const fakegl_attribute *b) {
    return a->buffer == b->buffer && a->pointer == b->pointer && a->size == b->size &&
           a->type == b->type && a->stride == b->stride && a->is_normalized == b->is_normalized &&
           a->is_integer == b->is_integer;
}

static void set_layout(fakegl_context *context, GLuint index, fakegl_attribute layout) {
    fakegl_attribute *attribute = find_attribute(context, index);
    const component_type *type =
        attribute ? find_type(context, layout.type, layout.is_integer) : NULL;
    layout.buffer = context->buffers[FAKEGL_BUFFER_ARRAY];
    if (!type || !check_layout(context, &layout, type))
        return;
    // Whether two addresses are equal varies from run to run, and counters must not.
    if (layout.buffer && same_layout(attribute, &layout))
        fakegl_count_redundant(context);

    layout.element_size = type->size ? type->size * layout.size : (GLint)sizeof(GLuint);
    layout.raster_type = type->raster_type;
    layout.is_client = !layout.buffer && fakegl_is_client_address(layout.pointer);
    layout.is_enabled = attribute->is_enabled;
    layout.divisor = attribute->divisor;
    fakegl_object_rebind(attribute->buffer, layout.buffer);
    *attribute = layout;
}

void fakegl_gl_vertex_attrib_pointer(fakegl_context *context, GLuint index, GLint size, GLenum type,
                                     GLboolean normalized, GLsizei stride, const void *pointer) {
    set_layout(
        context, index,
        (fakegl_attribute){.pointer = pointer, size, type, stride, .is_normalized = normalized});
}

void fakegl_gl_vertex_attrib_i_pointer(fakegl_context *context, GLuint index, GLint size,
                                       GLenum type, GLsizei stride, const void *pointer) {
    set_layout(context, index,
               (fakegl_attribute){.pointer = pointer, size, type, stride, .is_integer = true});
}

static void set_enabled(fakegl_context *context, GLuint index, bool is_enabled) {
    fakegl_attribute *attribute = find_attribute(context, index);
    if (attribute)
        fakegl_set_state(context, &attribute->is_enabled, &is_enabled, sizeof is_enabled);
}

void fakegl_gl_enable_vertex_attrib_array(fakegl_context *context, GLuint index) {
    set_enabled(context, index, true);
}

void fakegl_gl_disable_vertex_attrib_array(fakegl_context *context, GLuint index) {
    set_enabled(context, index, false);
}

void fakegl_gl_vertex_attrib_divisor(fakegl_context *context, GLuint index, GLuint divisor) {
    fakegl_attribute *attribute = find_attribute(context, index);
    if (attribute)
        fakegl_set_state(context, &attribute->divisor, &divisor, sizeof divisor);
}

// What a draw reads

/// A restart has all bits set, so it is never the lowest, and plus one it wraps to the bottom.
#define DEFINE_INDEX_SCAN(name, type)                                                              \
    static fakegl_span name(const uint8_t *bytes, uint32_t count, bool restart) {                  \
        type lowest = (type)-1, highest = 0;                                                       \
        for (size_t i = 0; i < count; i++) {                                                       \
            type index;                                                                            \
            memcpy(&index, bytes + i * sizeof index, sizeof index);                                \
            const type wrapped = (type)(index + restart);                                          \
            lowest = ASSAY_MIN(lowest, index);                                                     \
            highest = ASSAY_MAX(highest, wrapped);                                                 \
        }                                                                                          \
        const uint64_t end = (uint64_t)highest + !restart;                                         \
        return lowest < end ? (fakegl_span){lowest, end} : (fakegl_span){0};                       \
    }

DEFINE_INDEX_SCAN(scan_bytes, uint8_t)
DEFINE_INDEX_SCAN(scan_shorts, uint16_t)
DEFINE_INDEX_SCAN(scan_words, uint32_t)

fakegl_span fakegl_index_span(const raster_indices *indices, uint32_t count) {
    switch (indices->width) {
    case 1: return scan_bytes(indices->data, count, indices->restart);
    case 2: return scan_shorts(indices->data, count, indices->restart);
    default: return scan_words(indices->data, count, indices->restart);
    }
}

fakegl_span fakegl_attribute_span(const fakegl_attribute *attribute, fakegl_span vertices,
                                  uint32_t instance_count) {
    if (vertices.begin == vertices.end || instance_count == 0)
        return (fakegl_span){0};
    const uint64_t first = attribute->divisor ? 0 : vertices.begin;
    const uint64_t last =
        attribute->divisor ? (instance_count - 1) / attribute->divisor : vertices.end - 1;
    const uint64_t stride = fakegl_attribute_stride(attribute);
    return (fakegl_span){first * stride, last * stride + attribute->element_size};
}

// Current values

static void set_current(fakegl_context *context, GLuint index, GLenum type, int count,
                        const void *components) {
    fakegl_current_attribute value = {type, .floats = {0, 0, 0, 1}};
    if (!find_attribute(context, index))
        return;
    memcpy(value.bits, components, count * sizeof *value.bits);
    fakegl_set_state(context, &context->attributes[index], &value, sizeof value);
}

void fakegl_gl_vertex_attrib1f(fakegl_context *context, GLuint index, GLfloat x) {
    set_current(context, index, GL_FLOAT, 1, &x);
}

void fakegl_gl_vertex_attrib2f(fakegl_context *context, GLuint index, GLfloat x, GLfloat y) {
    set_current(context, index, GL_FLOAT, 2, (GLfloat[]){x, y});
}

void fakegl_gl_vertex_attrib3f(fakegl_context *context, GLuint index, GLfloat x, GLfloat y,
                               GLfloat z) {
    set_current(context, index, GL_FLOAT, 3, (GLfloat[]){x, y, z});
}

void fakegl_gl_vertex_attrib4f(fakegl_context *context, GLuint index, GLfloat x, GLfloat y,
                               GLfloat z, GLfloat w) {
    set_current(context, index, GL_FLOAT, 4, (GLfloat[]){x, y, z, w});
}

void fakegl_gl_vertex_attrib_i4i(fakegl_context *context, GLuint index, GLint x, GLint y, GLint z,
                                 GLint w) {
    set_current(context, index, GL_INT, 4, (GLint[]){x, y, z, w});
}

void fakegl_gl_vertex_attrib_i4ui(fakegl_context *context, GLuint index, GLuint x, GLuint y,
                                  GLuint z, GLuint w) {
    set_current(context, index, GL_UNSIGNED_INT, 4, (GLuint[]){x, y, z, w});
}

#define DEFINE_VECTOR_SETTER(suffix, c_type, type, count)                                          \
    void fakegl_gl_vertex_attrib##suffix(fakegl_context *context, GLuint index,                    \
                                         const c_type *components) {                               \
        set_current(context, index, type, count, components);                                      \
    }

DEFINE_VECTOR_SETTER(1fv, GLfloat, GL_FLOAT, 1)
DEFINE_VECTOR_SETTER(2fv, GLfloat, GL_FLOAT, 2)
DEFINE_VECTOR_SETTER(3fv, GLfloat, GL_FLOAT, 3)
DEFINE_VECTOR_SETTER(4fv, GLfloat, GL_FLOAT, 4)
DEFINE_VECTOR_SETTER(_i4iv, GLint, GL_INT, 4)
DEFINE_VECTOR_SETTER(_i4uiv, GLuint, GL_UNSIGNED_INT, 4)

// Queries

static fakegl_value current_value(const fakegl_current_attribute *current) {
    fakegl_value value = {.count = 4};
    for (int i = 0; i < 4; i++) {
        if (current->type == GL_FLOAT) {
            value.type = FAKEGL_VALUE_FLOAT;
            value.floats[i] = current->floats[i];
        } else {
            value.integers[i] =
                current->type == GL_INT ? (GLint64)current->integers[i] : current->bits[i];
        }
    }
    return value;
}

static fakegl_value get_attribute(fakegl_context *context, GLuint index, GLenum name) {
    const fakegl_attribute *attribute = find_attribute(context, index);
    if (!attribute)
        return (fakegl_value){0};
    switch (name) {
    case GL_CURRENT_VERTEX_ATTRIB: return current_value(&context->attributes[index]);
    case GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING:
        return fakegl_integer_value(fakegl_object_name(attribute->buffer));
    case GL_VERTEX_ATTRIB_ARRAY_ENABLED: return fakegl_integer_value(attribute->is_enabled);
    case GL_VERTEX_ATTRIB_ARRAY_SIZE: return fakegl_integer_value(attribute->size);
    case GL_VERTEX_ATTRIB_ARRAY_STRIDE: return fakegl_integer_value(attribute->stride);
    case GL_VERTEX_ATTRIB_ARRAY_TYPE: return fakegl_integer_value(attribute->type);
    case GL_VERTEX_ATTRIB_ARRAY_NORMALIZED: return fakegl_integer_value(attribute->is_normalized);
    case GL_VERTEX_ATTRIB_ARRAY_DIVISOR: return fakegl_integer_value(attribute->divisor);
    default: break;
    }
    if (name == GL_VERTEX_ATTRIB_ARRAY_INTEGER && fakegl_knows(context, name))
        return fakegl_integer_value(attribute->is_integer);
    fakegl_invalid_enum(context, name, "attribute parameter");
    return (fakegl_value){0};
}

void fakegl_gl_get_vertex_attribfv(fakegl_context *context, GLuint index, GLenum name,
                                   GLfloat *out) {
    const fakegl_value value = get_attribute(context, index, name);
    fakegl_value_to_floats(&value, out);
}

void fakegl_gl_get_vertex_attribiv(fakegl_context *context, GLuint index, GLenum name, GLint *out) {
    const fakegl_value value = get_attribute(context, index, name);
    fakegl_value_to_integers(&value, out);
}

void fakegl_gl_get_vertex_attrib_iiv(fakegl_context *context, GLuint index, GLenum name,
                                     GLint *out) {
    if (name != GL_CURRENT_VERTEX_ATTRIB)
        fakegl_gl_get_vertex_attribiv(context, index, name, out);
    else if (find_attribute(context, index))
        memcpy(out, context->attributes[index].bits, sizeof context->attributes->bits);
}

void fakegl_gl_get_vertex_attrib_iuiv(fakegl_context *context, GLuint index, GLenum name,
                                      GLuint *out) {
    fakegl_gl_get_vertex_attrib_iiv(context, index, name, (GLint *)out);
}

void fakegl_gl_get_vertex_attrib_pointerv(fakegl_context *context, GLuint index, GLenum name,
                                          void **out) {
    const fakegl_attribute *attribute = find_attribute(context, index);
    if (attribute && name != GL_VERTEX_ATTRIB_ARRAY_POINTER)
        fakegl_invalid_enum(context, name, "attribute pointer");
    else if (attribute)
        *out = (void *)attribute->pointer;
}

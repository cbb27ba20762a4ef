// KHR_debug's object labels. They live in the ledger, where findings and reports read them.
#include "gl/debug/debug.h"
#include "gl_functions.h"
#include "record/state.h"

fakegl_object_type fakegl_type_of_identifier(GLenum identifier) {
    switch (identifier) {
    case GL_BUFFER_KHR: return FAKEGL_OBJECT_BUFFER;
    case GL_TEXTURE: return FAKEGL_OBJECT_TEXTURE;
    case GL_SAMPLER_KHR: return FAKEGL_OBJECT_SAMPLER;
    case GL_VERTEX_ARRAY_KHR: return FAKEGL_OBJECT_VERTEX_ARRAY;
    case GL_FRAMEBUFFER: return FAKEGL_OBJECT_FRAMEBUFFER;
    case GL_RENDERBUFFER: return FAKEGL_OBJECT_RENDERBUFFER;
    case GL_SHADER_KHR: return FAKEGL_OBJECT_SHADER;
    case GL_PROGRAM_KHR: return FAKEGL_OBJECT_PROGRAM;
    case GL_QUERY_KHR: return FAKEGL_OBJECT_QUERY;
    case GL_TRANSFORM_FEEDBACK: return FAKEGL_OBJECT_TRANSFORM_FEEDBACK;
    default: return FAKEGL_OBJECT_NONE;
    }
}

/// NULL after GL_INVALID_VALUE.
static fakegl_object_record *find(fakegl_context *context, fakegl_object_type type,
                                  uintptr_t name) {
    fakegl_object_record *record = fakegl_ledger_find(context, type, (GLuint)name);
    if (record && record->type == type && record->name == name)
        return record;
    fakegl_record_error(context, GL_INVALID_VALUE, "there is no %s %u",
                        fakegl_object_type_name(type), (GLuint)name);
    return NULL;
}

/// NULL after an error.
static fakegl_object_record *find_identified(fakegl_context *context, GLenum identifier,
                                             GLuint name) {
    const fakegl_object_type type = fakegl_type_of_identifier(identifier);
    if (type == FAKEGL_OBJECT_NONE) {
        fakegl_record_error(context, GL_INVALID_ENUM, "0x%04X is not a type of object", identifier);
        return NULL;
    }
    fakegl_ledger_check_name(fakegl_recorder_of(context)->entry, type, name);
    return find(context, type, name);
}

static void set_label(fakegl_context *context, fakegl_object_record *record, GLsizei length,
                      const GLchar *label) {
    if (!record ||
        (label && !fakegl_debug_measure(context, label, FAKEGL_MAX_LABEL_LENGTH, &length)))
        return;
    char *copy = label ? assay_copy_bytes(label, (size_t)length) : NULL;
    if (label && !copy) {
        fakegl_raise_fault(context, GL_OUT_OF_MEMORY);
        return;
    }
    assay_free(record->label);
    record->label = copy;
}

static void get_label(fakegl_context *context, const fakegl_object_record *record, GLsizei size,
                      GLsizei *length, GLchar *label) {
    if (!record)
        return;
    if (size < 0) {
        fakegl_record_error(context, GL_INVALID_VALUE, "the size %d is negative", size);
        return;
    }
    const char *text = record->label ? record->label : "";
    size_t written = strlen(text);
    if (label && size > 0) {
        written = ASSAY_MIN(written, (size_t)size - 1);
        memcpy(label, text, written);
        label[written] = '\0';
    }
    if (length)
        *length = (GLsizei)written;
}

void fakegl_gl_object_label(fakegl_context *context, GLenum identifier, GLuint name, GLsizei length,
                            const GLchar *label) {
    set_label(context, find_identified(context, identifier, name), length, label);
}

void fakegl_gl_object_ptr_label(fakegl_context *context, const void *ptr, GLsizei length,
                                const GLchar *label) {
    set_label(context, find(context, FAKEGL_OBJECT_SYNC, (uintptr_t)ptr), length, label);
}

void fakegl_gl_get_object_label(fakegl_context *context, GLenum identifier, GLuint name,
                                GLsizei bufSize, GLsizei *length, GLchar *label) {
    get_label(context, find_identified(context, identifier, name), bufSize, length, label);
}

void fakegl_gl_get_object_ptr_label(fakegl_context *context, const void *ptr, GLsizei bufSize,
                                    GLsizei *length, GLchar *label) {
    get_label(context, find(context, FAKEGL_OBJECT_SYNC, (uintptr_t)ptr), bufSize, length, label);
}

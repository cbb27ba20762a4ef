// glGetString, and giving strings to the program.
#include "gl/state/strings.h"

#include "gl_functions.h"

/// None of these names a release or a machine: a program may draw them, or branch on them.
static const char *find_string(const fakegl_context *context, GLenum name) {
    const fakegl_offer *offer = context->offer;
    switch (name) {
    case GL_VENDOR: return "Assay";
    case GL_RENDERER: return "Assay tile rasterizer";
    case GL_VERSION: return offer->version->string;
    case GL_SHADING_LANGUAGE_VERSION: return offer->version->glsl_string;
    case GL_EXTENSIONS: return offer->extensions->string;
    default: return NULL;
    }
}

const GLubyte *fakegl_gl_get_string(fakegl_context *context, GLenum name) {
    const char *string = find_string(context, name);
    if (!string)
        fakegl_invalid_enum(context, name, "string's name");
    return (const GLubyte *)string;
}

const GLubyte *fakegl_gl_get_stringi(fakegl_context *context, GLenum name, GLuint index) {
    const fakegl_extensions *extensions = context->offer->extensions;
    if ((name != GL_EXTENSIONS && !fakegl_invalid_enum(context, name, "list of strings")) ||
        !fakegl_check_index(context, index, extensions->count, "extension"))
        return NULL;
    return (const GLubyte *)fakegl_features[extensions->items[index]].name;
}

bool fakegl_give_string(fakegl_context *context, const char *text, GLsizei capacity,
                        GLsizei *length, GLchar *out) {
    if (!fakegl_check_not_negative(context, capacity, "the buffer's size"))
        return false;
    size_t copied = 0;
    if (out && capacity > 0) {
        copied = strnlen(text, (size_t)capacity - 1);
        memcpy(out, text, copied);
        out[copied] = '\0';
    }
    if (length)
        *length = (GLsizei)copied;
    return true;
}

GLint fakegl_string_size(const char *text) {
    return text && *text ? (GLint)strlen(text) + 1 : 0;
}

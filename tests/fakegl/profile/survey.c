// The survey that survey.h declares. It uses nothing but EGL and GL, and so builds on any release.
#include "survey.h"

#include <GLES3/gl3.h>

#include <GLES2/gl2ext.h>

enum {
    MAX_FOUND = 128,
    SIDE = 4
};

/// The enumerants that one call accepts.
typedef struct found {
    GLenum items[MAX_FOUND];
    int count;
} found;

/// The blocks in which ES has its enumerants.
static const struct {
    GLenum first, last;
} blocks[] = {{0x0B00, 0x0DFF}, {0x1400, 0x140F}, {0x1900, 0x190F},
              {0x2800, 0x280F}, {0x2A00, 0x2A00}, {0x8000, 0x93FF}};

static void enable(GLenum value) {
    glIsEnabled(value);
}

static void bind_buffer(GLenum value) {
    glBindBuffer(value, 1);
}

static void buffer_usage(GLenum value) {
    glBufferData(GL_ARRAY_BUFFER, 0, NULL, value);
}

static void buffer_parameter(GLenum value) {
    glGetBufferParameteriv(GL_ARRAY_BUFFER, value, &(GLint){0});
}

static void attribute_type(GLenum value) {
    glVertexAttribPointer(0, 4, value, GL_FALSE, 0, NULL);
}

static void attribute_parameter(GLenum value) {
    glGetVertexAttribiv(0, value, (GLint[4]){0});
}

static void program_parameter(GLenum value) {
    glGetProgramiv(1, value, &(GLint){0});
}

static void query_target(GLenum value) {
    glGetQueryiv(value, GL_CURRENT_QUERY, &(GLint){0});
}

static void bind_texture(GLenum value) {
    glBindTexture(value, 0);
}

static void texture_parameter(GLenum value) {
    glGetTexParameteriv(GL_TEXTURE_2D, value, &(GLint){0});
}

static void pixel_store(GLenum value) {
    glPixelStorei(value, value == GL_PACK_ALIGNMENT || value == GL_UNPACK_ALIGNMENT ? SIDE : 0);
}

static void renderbuffer_format(GLenum value) {
    glRenderbufferStorage(GL_RENDERBUFFER, value, SIDE, SIDE);
}

static void renderbuffer_parameter(GLenum value) {
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, value, &(GLint){0});
}

static void attachment(GLenum value) {
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, value, GL_RENDERBUFFER, 0);
}

static void attachment_parameter(GLenum value) {
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, value, &(GLint){0});
}

/// Texture 0 cannot have immutable storage, which is checked last.
static void storage_format(GLenum value) {
    glTexStorage2D(GL_TEXTURE_2D, 1, value, SIDE, SIDE);
}

static void pixel_format(GLenum value) {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, 0, value, GL_UNSIGNED_BYTE, NULL);
}

static void pixel_type(GLenum value) {
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, 0, GL_RGBA, value, NULL);
}

static found sweep(FILE *out, const char *name, void (*call)(GLenum)) {
    found accepted = {0};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        for (GLenum value = blocks[i].first; value <= blocks[i].last; value++) {
            call(value);
            const GLenum error = glGetError();
            if (error == GL_INVALID_ENUM)
                continue;
            fprintf(out, "%s %04X: %X\n", name, value, error);
            if (accepted.count < MAX_FOUND)
                accepted.items[accepted.count++] = value;
        }
    }
    return accepted;
}
#define SWEEP(call) sweep(out, #call, call)

static void survey_state(FILE *out) {
    for (GLenum name = GL_VENDOR; name <= GL_EXTENSIONS; name++)
        fprintf(out, "%s\n", glGetString(name));
    fprintf(out, "%s\n", glGetString(GL_SHADING_LANGUAGE_VERSION));
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        for (GLenum name = blocks[i].first; name <= blocks[i].last; name++) {
            GLint values[MAX_FOUND] = {0};
            glGetIntegerv(name, values);
            if (glGetError() == GL_NO_ERROR)
                fprintf(out, "get %04X: %d %d %d %d\n", name, values[0], values[1], values[2],
                        values[3]);
        }
    }
}

/// Texture 1 is the read buffer, and texture 0 takes the copies.
static void survey_reads(FILE *out, const found *internals, const found *formats,
                         const found *types) {
    for (int i = 0; i < formats->count * types->count; i++) {
        const GLenum format = formats->items[i / types->count],
                     type = types->items[i % types->count];
        glReadPixels(0, 0, 0, 0, format, type, NULL);
        if (glGetError() == GL_NO_ERROR)
            fprintf(out, " read %04X %04X", format, type);
    }
    glBindTexture(GL_TEXTURE_2D, 0);
    for (int i = 0; i < internals->count; i++) {
        glCopyTexImage2D(GL_TEXTURE_2D, 0, internals->items[i], 0, 0, SIDE, SIDE, 0);
        if (glGetError() == GL_NO_ERROR)
            fprintf(out, " copy %04X", internals->items[i]);
    }
    glBindTexture(GL_TEXTURE_2D, 1);
}

static void survey_textures(FILE *out) {
    const found formats = SWEEP(pixel_format), types = SWEEP(pixel_type);
    found internals = SWEEP(storage_format);
    for (int i = 0; i < formats.count; i++)
        internals.items[internals.count++] = formats.items[i];

    glBindTexture(GL_TEXTURE_2D, 1);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 1, 0);
    for (int i = 0; i < internals.count * formats.count * types.count; i++) {
        const GLenum internal = internals.items[i / types.count / formats.count];
        const GLenum format = formats.items[i / types.count % formats.count];
        const GLenum type = types.items[i % types.count];
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)internal, SIDE, SIDE, 0, format, type, NULL);
        if (glGetError() != GL_NO_ERROR)
            continue;
        fprintf(out, "image %04X %04X %04X:", internal, format, type);
        if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
            survey_reads(out, &internals, &formats, &types);
        glGenerateMipmap(GL_TEXTURE_2D);
        fprintf(out, " mipmaps %X\n", glGetError());
    }
}

static void survey_enumerants(FILE *out) {
    glCreateProgram();
    glBindRenderbuffer(GL_RENDERBUFFER, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    SWEEP(enable);
    SWEEP(pixel_store);
    SWEEP(bind_texture);
    SWEEP(texture_parameter);
    SWEEP(renderbuffer_format);
    SWEEP(renderbuffer_parameter);
    SWEEP(attachment);
    survey_textures(out);
    SWEEP(attachment_parameter);
    SWEEP(bind_buffer);
    SWEEP(buffer_usage);
    SWEEP(buffer_parameter);
    SWEEP(attribute_type);
    SWEEP(attribute_parameter);
    SWEEP(program_parameter);
    SWEEP(query_target);
}

static void survey_config(FILE *out, EGLDisplay display, EGLConfig config) {
    for (EGLint name = EGL_BUFFER_SIZE, value; name <= EGL_CONFORMANT; name++)
        if (eglGetConfigAttrib(display, config, name, &value))
            fprintf(out, "%04X=%d ", name, value);
    EGLSurface srgb = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB, EGL_NONE});
    fprintf(out, "sRGB=%d\n", srgb != EGL_NO_SURFACE);
}

void survey(FILE *out, EGLDisplay display, EGLint version) {
    eglInitialize(display, NULL, NULL);
    fprintf(out, "%s\n", eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS));
    const EGLint strings[] = {EGL_VENDOR, EGL_VERSION, EGL_EXTENSIONS, EGL_CLIENT_APIS};
    for (size_t i = 0; i < sizeof strings / sizeof *strings; i++)
        fprintf(out, "%s\n", eglQueryString(display, strings[i]));
    EGLConfig configs[MAX_FOUND];
    EGLint count = 0;
    eglGetConfigs(display, configs, MAX_FOUND, &count);
    for (EGLint i = 0; i < count; i++)
        survey_config(out, display, configs[i]);

    EGLContext context = eglCreateContext(display, configs[0], EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, version, EGL_NONE});
    if (context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        survey_state(out);
        survey_enumerants(out);
    }
}

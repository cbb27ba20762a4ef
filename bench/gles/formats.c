/// The workloads that each do one kind of lookup, or blend into one format.
#include "bench.h"

#include "copy.frag.h"
#include "layer.frag.h"
#include "lookups.frag.h"
#include "screen.vert.h"

#include <GLES2/gl2ext.h>
#include <stdlib.h>

enum {
    LAYERS = 16,
    CUBE_FACES = 6,
};

/// A texture, and how the shader looks into it.
typedef struct lookup_kind {
    GLenum target;
    GLenum internal_format, format, type;
    int size;
    GLint min_filter;
    const char *defines;
    int anisotropy;
} lookup_kind;

/// Slopes and stripes, with `count` channels of the type that `kind` uploads.
static void *make_pattern(const lookup_kind *kind, size_t count, int layers, int seed) {
    const size_t size = (size_t)kind->size, total = size * size * layers * count;
    float *floats = allocate(total, sizeof *floats);
    for (size_t i = 0; i < total; i++) {
        const size_t channel = i % count, x = i / count % size, y = i / count / size;
        const int wave =
            abs((int)((x * (channel + 1) + y * (3 - channel) + 40 * seed) % 256) - 128);
        const int value = 60 + wave + (int)((x / 16 + y / 16) % 2) * 20;
        if (kind->type == GL_FLOAT)
            floats[i] = (float)value / 255;
        else if (kind->type == GL_UNSIGNED_INT)
            ((uint32_t *)floats)[i] = (uint32_t)value * 0x01010101u;
        else
            ((uint8_t *)floats)[i] = (uint8_t)value;
    }
    return floats;
}

static void upload(const lookup_kind *kind) {
    const size_t channels = kind->format == GL_RGBA ? 4 : kind->format == GL_RGB ? 3 : 1;
    const bool is_cube = kind->target == GL_TEXTURE_CUBE_MAP;
    const int size = kind->size, layers = kind->target == GL_TEXTURE_3D ? size : 1;
    for (int face = 0; face < (is_cube ? CUBE_FACES : 1); face++) {
        void *texels = make_pattern(kind, channels, layers, face);
        if (layers > 1)
            glTexImage3D(kind->target, 0, (GLint)kind->internal_format, size, size, layers, 0,
                         kind->format, kind->type, texels);
        else
            glTexImage2D(is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : kind->target, 0,
                         (GLint)kind->internal_format, size, size, 0, kind->format, kind->type,
                         texels);
        free(texels);
    }
}

static void prepare_lookups(const settings *with) {
    const lookup_kind *kind = with->variant;
    use_program_with(screen_vert, kind->defines, lookups_frag);
    bind_unit_square();
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(kind->target, texture);
    upload(kind);
    glTexParameteri(kind->target, GL_TEXTURE_MIN_FILTER, kind->min_filter);
    if (kind->min_filter != GL_LINEAR)
        glGenerateMipmap(kind->target);
    if (kind->format == GL_DEPTH_COMPONENT)
        glTexParameteri(kind->target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    if (kind->anisotropy)
        glTexParameteri(kind->target, GL_TEXTURE_MAX_ANISOTROPY_EXT, kind->anisotropy);
}

static GLuint layer_program, copy_program, layers_framebuffer;

static void prepare_blending(const settings *with) {
    copy_program = use_program(screen_vert, copy_frag);
    layer_program = use_program(screen_vert, layer_frag);
    bind_unit_square();
    layers_framebuffer = make_framebuffer(GL_COLOR_ATTACHMENT0, *(const GLenum *)with->variant,
                                          with->width, with->height, GL_NEAREST);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static void draw_blending(const settings *with, int frame) {
    (void)with;
    glBindFramebuffer(GL_FRAMEBUFFER, layers_framebuffer);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(layer_program);
    glEnable(GL_BLEND);
    for (int layer = frame; layer < frame + LAYERS; layer++) {
        glUniform3f(uniform("u_tint"), (float)(layer % 3) / 2, (float)(layer % 4) / 3,
                    (float)(layer % 5) / 4);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUseProgram(copy_program);
    glDisable(GL_BLEND);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static GLuint samples_framebuffer;

/// What a renderer does for bloom or refraction: it resolves a float target, and makes its mipmaps.
static void prepare_resolve(const settings *with) {
    prepare_blending(with);
    const GLuint resolved = make_texture(1, 1, GL_LINEAR, NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, with->width, with->height, 0, GL_RGBA, GL_FLOAT,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, resolved, 0);
    GLuint samples;
    glGenRenderbuffers(1, &samples);
    glBindRenderbuffer(GL_RENDERBUFFER, samples);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, *(const GLenum *)with->variant,
                                     with->width, with->height);
    glGenFramebuffers(1, &samples_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, samples_framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, samples);
}

static void draw_resolve(const settings *with, int frame) {
    glBindFramebuffer(GL_FRAMEBUFFER, samples_framebuffer);
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(layer_program);
    glUniform3f(uniform("u_tint"), 0.9f, (float)(frame % 4) / 3, 0.3f);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, layers_framebuffer);
    glBlitFramebuffer(0, 0, with->width, with->height, 0, 0, with->width, with->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glGenerateMipmap(GL_TEXTURE_2D);
    glUseProgram(copy_program);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

#define DEFINES(sampler, at) "#define SAMPLER " #sampler "\n#define AT " #at "\n"
#define FLAT(...) GL_TEXTURE_2D, __VA_ARGS__, 512, GL_LINEAR, DEFINES(sampler2D, uv)
#define SHRUNK(...)                                                                                \
    GL_TEXTURE_2D, __VA_ARGS__, 512, GL_LINEAR_MIPMAP_LINEAR, DEFINES(sampler2D, uv *vec2(2, 1.1))
#define CUBE(...)                                                                                  \
    GL_TEXTURE_CUBE_MAP, __VA_ARGS__, 256, GL_LINEAR_MIPMAP_LINEAR,                                \
        DEFINES(samplerCube, vec3(uv, 0.3 - dot(uv, uv)))
#define LOOKUP(name, ...)                                                                          \
    {                                                                                              \
        "lookup-" name, 640, 360, prepare_lookups, draw_screen, &(const lookup_kind) {             \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#define BLEND(name, format)                                                                        \
    {                                                                                              \
        "blend-" name, 640, 360, prepare_blending, draw_blending, &(const GLenum) {                \
            format                                                                                 \
        }                                                                                          \
    }

const workload format_workloads[] = {
    LOOKUP("srgb", FLAT(GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE)),
    LOOKUP("rgba16f", FLAT(GL_RGBA16F, GL_RGBA, GL_FLOAT)),
    LOOKUP("r11f", FLAT(GL_R11F_G11F_B10F, GL_RGB, GL_FLOAT)),
    LOOKUP("rgb9e5", FLAT(GL_RGB9_E5, GL_RGB, GL_FLOAT)),
    LOOKUP("rgb565", FLAT(GL_RGB565, GL_RGB, GL_UNSIGNED_BYTE)),
    LOOKUP("r8", FLAT(GL_R8, GL_RED, GL_UNSIGNED_BYTE)),
    LOOKUP("shadow", GL_TEXTURE_2D, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, 512,
           GL_LINEAR, DEFINES(sampler2DShadow, vec3(uv, 0.5))),
    LOOKUP("trilinear-srgb", SHRUNK(GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE)),
    LOOKUP("anisotropic", SHRUNK(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE), .anisotropy = 4),
    LOOKUP("cube", CUBE(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE)),
    LOOKUP("cube-rgba16f", CUBE(GL_RGBA16F, GL_RGBA, GL_FLOAT)),
    LOOKUP("3d", GL_TEXTURE_3D, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 64, GL_LINEAR,
           DEFINES(sampler3D, vec3(uv, dot(uv, uv)))),
    BLEND("srgb", GL_SRGB8_ALPHA8),
    BLEND("rgba16f", GL_RGBA16F),
    BLEND("rgb565", GL_RGB565),
    BLEND("r11f", GL_R11F_G11F_B10F),
    BLEND("rgb10a2", GL_RGB10_A2),
    {"resolve", 640, 360, prepare_resolve, draw_resolve, &(const GLenum){GL_RGBA16F}},
};

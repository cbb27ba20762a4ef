// The table of internal formats (OpenGL ES 3.0, tables 3.2, 3.3, 3.13 and 3.19, and extensions).
#include "gl/texture/formats.h"

#include "base/common.h"
#include "registry/table.h"

// Sets of uses. Every format that is not an integer can be filtered.
enum {
    SAMPLE = FAKEGL_USE_TEXTURE,
    SAMPLE_ES2 = SAMPLE | FAKEGL_USE_ES2 | FAKEGL_USE_UNSIZED,
    RENDER = SAMPLE | FAKEGL_USE_RENDER,
    RENDER_ES2 = SAMPLE_ES2 | FAKEGL_USE_RENDER | FAKEGL_USE_RENDER_ES2,
};

#define ROW(sized, stored, used, pixels, ...)                                                      \
    { GL_##sized, RASTER_FORMAT_##stored, used, GL_##pixels, __VA_ARGS__ }
#define COMPRESSED(sized, stored, used, encoding)                                                  \
    { GL_##sized, RASTER_FORMAT_##stored, used, .compression = RASTER_COMPRESSION_##encoding }

// Of the rows with one `format` and first type, the first gives the layout of such pixels.
static const fakegl_format formats[] = {
    ROW(RGBA8, RGBA8, RENDER_ES2, RGBA, {GL_UNSIGNED_BYTE}),
    ROW(RGB8, RGBX8, RENDER_ES2, RGB, {GL_UNSIGNED_BYTE}, RASTER_FORMAT_RGB8),
    ROW(RG8, RG8, RENDER_ES2 | FAKEGL_USE_SIZED_ES2, RG, {GL_UNSIGNED_BYTE}),
    ROW(R8, R8, RENDER_ES2 | FAKEGL_USE_SIZED_ES2, RED, {GL_UNSIGNED_BYTE}),
    ROW(BGRA8_EXT, RGBA8, RENDER_ES2 | FAKEGL_USE_SIZED_ES2, BGRA_EXT, {GL_UNSIGNED_BYTE},
        RASTER_FORMAT_BGRA8),
    ROW(ALPHA8_EXT, A8, SAMPLE_ES2, ALPHA, {GL_UNSIGNED_BYTE}),
    ROW(LUMINANCE8_EXT, L8, SAMPLE_ES2, LUMINANCE, {GL_UNSIGNED_BYTE}),
    ROW(LUMINANCE8_ALPHA8_EXT, LA8, SAMPLE_ES2, LUMINANCE_ALPHA, {GL_UNSIGNED_BYTE}),
    ROW(SRGB8, SRGB8, SAMPLE, RGB, {GL_UNSIGNED_BYTE}),
    ROW(SRGB8_ALPHA8, SRGB8_A8, RENDER, RGBA, {GL_UNSIGNED_BYTE}),
    ROW(RGB565, RGB565, RENDER_ES2, RGB, {GL_UNSIGNED_SHORT_5_6_5, GL_UNSIGNED_BYTE}),
    ROW(RGBA4, RGBA4, RENDER_ES2, RGBA, {GL_UNSIGNED_SHORT_4_4_4_4, GL_UNSIGNED_BYTE}),
    ROW(RGB5_A1, RGB5_A1, RENDER_ES2, RGBA,
        {GL_UNSIGNED_SHORT_5_5_5_1, GL_UNSIGNED_BYTE, GL_UNSIGNED_INT_2_10_10_10_REV}),
    ROW(RGB10_A2, RGB10_A2, RENDER, RGBA, {GL_UNSIGNED_INT_2_10_10_10_REV}),

    ROW(R8_SNORM, R8_SNORM, SAMPLE, RED, {GL_BYTE}),
    ROW(RG8_SNORM, RG8_SNORM, SAMPLE, RG, {GL_BYTE}),
    ROW(RGB8_SNORM, RGB8_SNORM, SAMPLE, RGB, {GL_BYTE}),
    ROW(RGBA8_SNORM, RGBA8_SNORM, SAMPLE, RGBA, {GL_BYTE}),

    ROW(R16F, R16F, RENDER_ES2, RED, {GL_HALF_FLOAT, GL_FLOAT}),
    ROW(RG16F, RG16F, RENDER_ES2, RG, {GL_HALF_FLOAT, GL_FLOAT}),
    ROW(RGB16F, RGB16F, RENDER_ES2, RGB, {GL_HALF_FLOAT, GL_FLOAT}),
    ROW(RGBA16F, RGBA16F, RENDER_ES2, RGBA, {GL_HALF_FLOAT, GL_FLOAT}),
    ROW(ALPHA16F_EXT, A16F, SAMPLE_ES2, ALPHA, {GL_HALF_FLOAT}),
    ROW(LUMINANCE16F_EXT, L16F, SAMPLE_ES2, LUMINANCE, {GL_HALF_FLOAT}),
    ROW(LUMINANCE_ALPHA16F_EXT, LA16F, SAMPLE_ES2, LUMINANCE_ALPHA, {GL_HALF_FLOAT}),
    ROW(R32F, R32F, RENDER | SAMPLE_ES2, RED, {GL_FLOAT}),
    ROW(RG32F, RG32F, RENDER | SAMPLE_ES2, RG, {GL_FLOAT}),
    ROW(RGB32F, RGB32F, SAMPLE_ES2, RGB, {GL_FLOAT}),
    ROW(RGBA32F, RGBA32F, RENDER | SAMPLE_ES2, RGBA, {GL_FLOAT}),
    ROW(ALPHA32F_EXT, A32F, SAMPLE_ES2, ALPHA, {GL_FLOAT}),
    ROW(LUMINANCE32F_EXT, L32F, SAMPLE_ES2, LUMINANCE, {GL_FLOAT}),
    ROW(LUMINANCE_ALPHA32F_EXT, LA32F, SAMPLE_ES2, LUMINANCE_ALPHA, {GL_FLOAT}),
    ROW(R11F_G11F_B10F, R11F_G11F_B10F, RENDER, RGB,
        {GL_UNSIGNED_INT_10F_11F_11F_REV, GL_HALF_FLOAT, GL_FLOAT}),
    ROW(RGB9_E5, RGB9_E5, SAMPLE, RGB, {GL_UNSIGNED_INT_5_9_9_9_REV, GL_HALF_FLOAT, GL_FLOAT}),

    ROW(R8UI, R8UI, RENDER, RED_INTEGER, {GL_UNSIGNED_BYTE}),
    ROW(RG8UI, RG8UI, RENDER, RG_INTEGER, {GL_UNSIGNED_BYTE}),
    ROW(RGB8UI, RGB8UI, SAMPLE, RGB_INTEGER, {GL_UNSIGNED_BYTE}),
    ROW(RGBA8UI, RGBA8UI, RENDER, RGBA_INTEGER, {GL_UNSIGNED_BYTE}),
    ROW(R16UI, R16UI, RENDER, RED_INTEGER, {GL_UNSIGNED_SHORT}),
    ROW(RG16UI, RG16UI, RENDER, RG_INTEGER, {GL_UNSIGNED_SHORT}),
    ROW(RGB16UI, RGB16UI, SAMPLE, RGB_INTEGER, {GL_UNSIGNED_SHORT}),
    ROW(RGBA16UI, RGBA16UI, RENDER, RGBA_INTEGER, {GL_UNSIGNED_SHORT}),
    ROW(R32UI, R32UI, RENDER, RED_INTEGER, {GL_UNSIGNED_INT}),
    ROW(RG32UI, RG32UI, RENDER, RG_INTEGER, {GL_UNSIGNED_INT}),
    ROW(RGB32UI, RGB32UI, SAMPLE, RGB_INTEGER, {GL_UNSIGNED_INT}),
    ROW(RGBA32UI, RGBA32UI, RENDER, RGBA_INTEGER, {GL_UNSIGNED_INT}),
    ROW(RGB10_A2UI, RGB10_A2UI, RENDER, RGBA_INTEGER, {GL_UNSIGNED_INT_2_10_10_10_REV}),

    ROW(R8I, R8I, RENDER, RED_INTEGER, {GL_BYTE}),
    ROW(RG8I, RG8I, RENDER, RG_INTEGER, {GL_BYTE}),
    ROW(RGB8I, RGB8I, SAMPLE, RGB_INTEGER, {GL_BYTE}),
    ROW(RGBA8I, RGBA8I, RENDER, RGBA_INTEGER, {GL_BYTE}),
    ROW(R16I, R16I, RENDER, RED_INTEGER, {GL_SHORT}),
    ROW(RG16I, RG16I, RENDER, RG_INTEGER, {GL_SHORT}),
    ROW(RGB16I, RGB16I, SAMPLE, RGB_INTEGER, {GL_SHORT}),
    ROW(RGBA16I, RGBA16I, RENDER, RGBA_INTEGER, {GL_SHORT}),
    ROW(R32I, R32I, RENDER, RED_INTEGER, {GL_INT}),
    ROW(RG32I, RG32I, RENDER, RG_INTEGER, {GL_INT}),
    ROW(RGB32I, RGB32I, SAMPLE, RGB_INTEGER, {GL_INT}),
    ROW(RGBA32I, RGBA32I, RENDER, RGBA_INTEGER, {GL_INT}),

    ROW(DEPTH_COMPONENT16, D16, RENDER_ES2, DEPTH_COMPONENT, {GL_UNSIGNED_SHORT, GL_UNSIGNED_INT}),
    ROW(DEPTH_COMPONENT24, D24, RENDER_ES2, DEPTH_COMPONENT, {GL_UNSIGNED_INT}, RASTER_FORMAT_D32),
    ROW(DEPTH_COMPONENT32F, D32F, RENDER, DEPTH_COMPONENT, {GL_FLOAT}),
    ROW(DEPTH24_STENCIL8, D24_S8, RENDER_ES2, DEPTH_STENCIL, {GL_UNSIGNED_INT_24_8}),
    ROW(DEPTH32F_STENCIL8, D32F_S8, RENDER, DEPTH_STENCIL, {GL_FLOAT_32_UNSIGNED_INT_24_8_REV}),
    {GL_STENCIL_INDEX8, RASTER_FORMAT_S8,
     FAKEGL_USE_RENDER | FAKEGL_USE_RENDER_ES2 | FAKEGL_USE_ES2},

    COMPRESSED(COMPRESSED_R11_EAC, R16, SAMPLE, EAC_R),
    COMPRESSED(COMPRESSED_SIGNED_R11_EAC, R16_SNORM, SAMPLE, EAC_R_SIGNED),
    COMPRESSED(COMPRESSED_RG11_EAC, RG16, SAMPLE, EAC_RG),
    COMPRESSED(COMPRESSED_SIGNED_RG11_EAC, RG16_SNORM, SAMPLE, EAC_RG_SIGNED),
    COMPRESSED(COMPRESSED_RGB8_ETC2, RGBX8, SAMPLE, ETC2_RGB),
    COMPRESSED(COMPRESSED_SRGB8_ETC2, SRGB8, SAMPLE, ETC2_RGB),
    COMPRESSED(COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, RGBA8, SAMPLE, ETC2_RGB_A1),
    COMPRESSED(COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, SRGB8_A8, SAMPLE, ETC2_RGB_A1),
    COMPRESSED(COMPRESSED_RGBA8_ETC2_EAC, RGBA8, SAMPLE, ETC2_RGBA),
    COMPRESSED(COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, SRGB8_A8, SAMPLE, ETC2_RGBA),
    COMPRESSED(ETC1_RGB8_OES, RGBX8, SAMPLE | FAKEGL_USE_ES2, ETC2_RGB),
};

#define FOR_EACH_ROW                                                                               \
    for (const fakegl_format *row = formats; row < formats + ASSAY_COUNT(formats); row++)

static bool is_known(const fakegl_context *context, const fakegl_format *format) {
    return !context || context->version >= 3 || format->uses & FAKEGL_USE_ES2;
}

/// OES_texture_half_float has a number of its own for the same type.
static GLenum core_type(GLenum type) {
    return type == GL_HALF_FLOAT_OES ? GL_HALF_FLOAT : type;
}

const fakegl_format *fakegl_format_find(const fakegl_context *context, GLenum name) {
    FOR_EACH_ROW {
        if (row->name == name)
            return is_known(context, row) ? row : NULL;
    }
    return NULL;
}

static const fakegl_format *find_by_pixels(GLenum format, GLenum type) {
    FOR_EACH_ROW {
        if (row->format == format && row->types[0] == core_type(type) && format != GL_NONE)
            return row;
    }
    return NULL;
}

const fakegl_format *fakegl_format_find_unsized(GLenum format, GLenum type) {
    const fakegl_format *row = find_by_pixels(format, type);
    return row && row->uses & FAKEGL_USE_UNSIZED ? row : NULL;
}

bool fakegl_format_is_unsized(GLenum name) {
    FOR_EACH_ROW {
        if (row->format == name && row->uses & FAKEGL_USE_UNSIZED)
            return true;
    }
    return false;
}

GLenum fakegl_format_component_type(const fakegl_format *format) {
    static const GLenum types[] = {
        [RASTER_KIND_UNORM] = GL_UNSIGNED_NORMALIZED,
        [RASTER_KIND_SRGB] = GL_UNSIGNED_NORMALIZED,
        [RASTER_KIND_SNORM] = GL_SIGNED_NORMALIZED,
        [RASTER_KIND_FLOAT] = GL_FLOAT,
        [RASTER_KIND_SHARED_EXPONENT] = GL_FLOAT,
        [RASTER_KIND_UINT] = GL_UNSIGNED_INT,
        [RASTER_KIND_SINT] = GL_INT,
    };
    return types[fakegl_format_info(format)->kind];
}

GLint fakegl_format_bits(const fakegl_format *format, fakegl_component component) {
    const bool asks_color = component < FAKEGL_COMPONENT_DEPTH;
    if (!format || fakegl_format_is_color(format) != asks_color)
        return 0;
    const int channel = (int)component - (asks_color ? 0 : FAKEGL_COMPONENT_DEPTH);
    return fakegl_format_info(format)->channels[channel].bits;
}

bool fakegl_format_is_renderable(const fakegl_context *context, const fakegl_format *format) {
    return format->uses & (context->version >= 3 ? FAKEGL_USE_RENDER : FAKEGL_USE_RENDER_ES2);
}

static bool has_type(const fakegl_format *format, GLenum type) {
    for (size_t i = 0; i < ASSAY_COUNT(format->types) && format->types[i]; i++) {
        if (format->types[i] == core_type(type))
            return true;
    }
    return false;
}

bool fakegl_format_accepts(const fakegl_format *internal, GLenum format, GLenum type) {
    return internal->format == format && has_type(internal, type);
}

bool fakegl_check_pixel_enums(fakegl_context *context, GLenum format, GLenum type) {
    bool knows_format = false;
    bool knows_type = false;
    FOR_EACH_ROW {
        if (is_known(context, row) && row->format != GL_NONE) {
            knows_format |= row->format == format;
            knows_type |= row->types[0] == core_type(type);
        }
        if (knows_format && knows_type)
            return true;
    }
    return knows_format ? fakegl_invalid_enum(context, type, "pixel type")
                        : fakegl_invalid_enum(context, format, "pixel format");
}

raster_format fakegl_pixel_layout(GLenum format, GLenum type) {
    const fakegl_format *row = find_by_pixels(format, type);
    if (!row)
        return RASTER_FORMAT_NONE;
    return row->layout ? row->layout : row->storage;
}

int fakegl_compressed_formats(const fakegl_context *context, GLint64 *names) {
    int count = 0;
    FOR_EACH_ROW {
        if (row->compression && is_known(context, row))
            names[count++] = row->name;
    }
    return count;
}

const char *fakegl_enum_text(GLenum value) {
    const char *name = fakegl_enum_name(value);
    return name ? name : "an unknown enumerant";
}

// The table of internal formats (OpenGL ES 3.0, tables 3.2, 3.3, 3.13 and 3.19, and extensions).
#include "gl/texture/formats.h"

#include "base/common.h"
#include "registry/table.h"

#define ES2 FAKEGL_ES_VERSION_2_0
#define ES3 FAKEGL_ES_VERSION_3_0
#define HALF FAKEGL_OES_texture_half_float
#define FULL FAKEGL_OES_texture_float
#define HALF_TARGETS FAKEGL_EXT_color_buffer_half_float
#define FLOAT_TARGETS FAKEGL_EXT_color_buffer_float
#define BGRA FAKEGL_EXT_texture_format_BGRA8888
#define TEXTURE_RG FAKEGL_EXT_texture_rg
#define DEPTH_TEXTURE FAKEGL_OES_depth_texture
#define PACKED_DEPTH FAKEGL_OES_packed_depth_stencil

// Families: what gives the sized names, the unsized forms, and drawing.
static const fakegl_format_family es2_target = {{ES2}, {ES2}, {ES2}};
static const fakegl_format_family es3_target = {{ES3}, {0}, {ES3}};
static const fakegl_format_family es3_texture = {{ES3}};
static const fakegl_format_family rgb8 = {{ES3, FAKEGL_OES_rgb8_rgba8}, {ES2}, {ES2}};
static const fakegl_format_family rg8 = {
    {ES3, TEXTURE_RG}, {TEXTURE_RG}, {ES3, TEXTURE_RG}, FAKEGL_NAMED_ALWAYS};
static const fakegl_format_family bgra8 = {{BGRA}, {BGRA}, {BGRA}, FAKEGL_NAMED_ALWAYS};
static const fakegl_format_family luminance8 = {{FAKEGL_EXT_texture_storage}, {ES2}};
static const fakegl_format_family half = {{ES3, HALF}, {HALF}, {HALF_TARGETS, FLOAT_TARGETS}};
static const fakegl_format_family half_rgb = {{ES3, HALF}, {HALF}, {HALF_TARGETS}};
static const fakegl_format_family half_luminance = {{HALF}, {HALF}, {0}, FAKEGL_NAMED_NEVER};
static const fakegl_format_family full = {
    {ES3, FULL}, {FULL}, {FLOAT_TARGETS}, FAKEGL_NAMED_ALWAYS};
static const fakegl_format_family full_rgb = {{ES3, FULL}, {FULL}, {0}, FAKEGL_NAMED_ALWAYS};
static const fakegl_format_family full_luminance = {{FULL}, {FULL}, {0}, FAKEGL_NAMED_NEVER};
static const fakegl_format_family packed_float = {{ES3}, {0}, {FLOAT_TARGETS}};
static const fakegl_format_family depth16 = {{ES2}, {DEPTH_TEXTURE}, {ES2}};
static const fakegl_format_family depth24 = {{ES3, FAKEGL_OES_depth24}, {DEPTH_TEXTURE}, {ES2}};
static const fakegl_format_family depth_stencil = {{ES3, PACKED_DEPTH}, {PACKED_DEPTH}, {ES2}};
static const fakegl_format_family stencil = {{ES2}, {0}, {ES2}};
static const fakegl_format_family etc1 = {{FAKEGL_OES_compressed_ETC1_RGB8_texture}};

#define ROW(sized, stored, family, pixels, ...)                                                    \
    { GL_##sized, RASTER_FORMAT_##stored, &(family), GL_##pixels, __VA_ARGS__ }
#define COMPRESSED(sized, stored, family, encoding)                                                \
    { GL_##sized, RASTER_FORMAT_##stored, &(family), .compression = RASTER_COMPRESSION_##encoding }

// Of the rows with one `format` and first type, the first gives the layout of such pixels.
static const fakegl_format formats[] = {
    ROW(RGBA8, RGBA8, rgb8, RGBA, {GL_UNSIGNED_BYTE}),
    ROW(RGB8, RGBX8, rgb8, RGB, {GL_UNSIGNED_BYTE}, RASTER_FORMAT_RGB8),
    ROW(RG8, RG8, rg8, RG, {GL_UNSIGNED_BYTE}),
    ROW(R8, R8, rg8, RED, {GL_UNSIGNED_BYTE}),
    ROW(BGRA8_EXT, RGBA8, bgra8, BGRA_EXT, {GL_UNSIGNED_BYTE}, RASTER_FORMAT_BGRA8),
    ROW(ALPHA8_EXT, A8, luminance8, ALPHA, {GL_UNSIGNED_BYTE}),
    ROW(LUMINANCE8_EXT, L8, luminance8, LUMINANCE, {GL_UNSIGNED_BYTE}),
    ROW(LUMINANCE8_ALPHA8_EXT, LA8, luminance8, LUMINANCE_ALPHA, {GL_UNSIGNED_BYTE}),
    ROW(SRGB8, SRGB8, es3_texture, RGB, {GL_UNSIGNED_BYTE}),
    ROW(SRGB8_ALPHA8, SRGB8_A8, es3_target, RGBA, {GL_UNSIGNED_BYTE}),
    ROW(RGB565, RGB565, es2_target, RGB, {GL_UNSIGNED_SHORT_5_6_5, GL_UNSIGNED_BYTE}),
    ROW(RGBA4, RGBA4, es2_target, RGBA, {GL_UNSIGNED_SHORT_4_4_4_4, GL_UNSIGNED_BYTE}),
    ROW(RGB5_A1, RGB5_A1, es2_target, RGBA,
        {GL_UNSIGNED_SHORT_5_5_5_1, GL_UNSIGNED_BYTE, GL_UNSIGNED_INT_2_10_10_10_REV}),
    ROW(RGB10_A2, RGB10_A2, es3_target, RGBA, {GL_UNSIGNED_INT_2_10_10_10_REV}),

    ROW(R8_SNORM, R8_SNORM, es3_texture, RED, {GL_BYTE}),
    ROW(RG8_SNORM, RG8_SNORM, es3_texture, RG, {GL_BYTE}),
    ROW(RGB8_SNORM, RGB8_SNORM, es3_texture, RGB, {GL_BYTE}),
    ROW(RGBA8_SNORM, RGBA8_SNORM, es3_texture, RGBA, {GL_BYTE}),

    ROW(R16F, R16F, half, RED, {GL_HALF_FLOAT, GL_FLOAT}),
    ROW(RG16F, RG16F, half, RG, {GL_HALF_FLOAT, GL_FLOAT}),
    ROW(RGB16F, RGB16F, half_rgb, RGB, {GL_HALF_FLOAT, GL_FLOAT}),
    ROW(RGBA16F, RGBA16F, half, RGBA, {GL_HALF_FLOAT, GL_FLOAT}),
    ROW(ALPHA16F_EXT, A16F, half_luminance, ALPHA, {GL_HALF_FLOAT}),
    ROW(LUMINANCE16F_EXT, L16F, half_luminance, LUMINANCE, {GL_HALF_FLOAT}),
    ROW(LUMINANCE_ALPHA16F_EXT, LA16F, half_luminance, LUMINANCE_ALPHA, {GL_HALF_FLOAT}),
    ROW(R32F, R32F, full, RED, {GL_FLOAT}),
    ROW(RG32F, RG32F, full, RG, {GL_FLOAT}),
    ROW(RGB32F, RGB32F, full_rgb, RGB, {GL_FLOAT}),
    ROW(RGBA32F, RGBA32F, full, RGBA, {GL_FLOAT}),
    ROW(ALPHA32F_EXT, A32F, full_luminance, ALPHA, {GL_FLOAT}),
    ROW(LUMINANCE32F_EXT, L32F, full_luminance, LUMINANCE, {GL_FLOAT}),
    ROW(LUMINANCE_ALPHA32F_EXT, LA32F, full_luminance, LUMINANCE_ALPHA, {GL_FLOAT}),
    ROW(R11F_G11F_B10F, R11F_G11F_B10F, packed_float, RGB,
        {GL_UNSIGNED_INT_10F_11F_11F_REV, GL_HALF_FLOAT, GL_FLOAT}),
    ROW(RGB9_E5, RGB9_E5, es3_texture, RGB, {GL_UNSIGNED_INT_5_9_9_9_REV, GL_HALF_FLOAT, GL_FLOAT}),

    ROW(R8UI, R8UI, es3_target, RED_INTEGER, {GL_UNSIGNED_BYTE}),
    ROW(RG8UI, RG8UI, es3_target, RG_INTEGER, {GL_UNSIGNED_BYTE}),
    ROW(RGB8UI, RGB8UI, es3_texture, RGB_INTEGER, {GL_UNSIGNED_BYTE}),
    ROW(RGBA8UI, RGBA8UI, es3_target, RGBA_INTEGER, {GL_UNSIGNED_BYTE}),
    ROW(R16UI, R16UI, es3_target, RED_INTEGER, {GL_UNSIGNED_SHORT}),
    ROW(RG16UI, RG16UI, es3_target, RG_INTEGER, {GL_UNSIGNED_SHORT}),
    ROW(RGB16UI, RGB16UI, es3_texture, RGB_INTEGER, {GL_UNSIGNED_SHORT}),
    ROW(RGBA16UI, RGBA16UI, es3_target, RGBA_INTEGER, {GL_UNSIGNED_SHORT}),
    ROW(R32UI, R32UI, es3_target, RED_INTEGER, {GL_UNSIGNED_INT}),
    ROW(RG32UI, RG32UI, es3_target, RG_INTEGER, {GL_UNSIGNED_INT}),
    ROW(RGB32UI, RGB32UI, es3_texture, RGB_INTEGER, {GL_UNSIGNED_INT}),
    ROW(RGBA32UI, RGBA32UI, es3_target, RGBA_INTEGER, {GL_UNSIGNED_INT}),
    ROW(RGB10_A2UI, RGB10_A2UI, es3_target, RGBA_INTEGER, {GL_UNSIGNED_INT_2_10_10_10_REV}),

    ROW(R8I, R8I, es3_target, RED_INTEGER, {GL_BYTE}),
    ROW(RG8I, RG8I, es3_target, RG_INTEGER, {GL_BYTE}),
    ROW(RGB8I, RGB8I, es3_texture, RGB_INTEGER, {GL_BYTE}),
    ROW(RGBA8I, RGBA8I, es3_target, RGBA_INTEGER, {GL_BYTE}),
    ROW(R16I, R16I, es3_target, RED_INTEGER, {GL_SHORT}),
    ROW(RG16I, RG16I, es3_target, RG_INTEGER, {GL_SHORT}),
    ROW(RGB16I, RGB16I, es3_texture, RGB_INTEGER, {GL_SHORT}),
    ROW(RGBA16I, RGBA16I, es3_target, RGBA_INTEGER, {GL_SHORT}),
    ROW(R32I, R32I, es3_target, RED_INTEGER, {GL_INT}),
    ROW(RG32I, RG32I, es3_target, RG_INTEGER, {GL_INT}),
    ROW(RGB32I, RGB32I, es3_texture, RGB_INTEGER, {GL_INT}),
    ROW(RGBA32I, RGBA32I, es3_target, RGBA_INTEGER, {GL_INT}),

    ROW(DEPTH_COMPONENT16, D16, depth16, DEPTH_COMPONENT, {GL_UNSIGNED_SHORT, GL_UNSIGNED_INT}),
    ROW(DEPTH_COMPONENT24, D24, depth24, DEPTH_COMPONENT, {GL_UNSIGNED_INT}, RASTER_FORMAT_D32),
    ROW(DEPTH_COMPONENT32F, D32F, es3_target, DEPTH_COMPONENT, {GL_FLOAT}),
    ROW(DEPTH24_STENCIL8, D24_S8, depth_stencil, DEPTH_STENCIL, {GL_UNSIGNED_INT_24_8}),
    ROW(DEPTH32F_STENCIL8, D32F_S8, es3_target, DEPTH_STENCIL, {GL_FLOAT_32_UNSIGNED_INT_24_8_REV}),
    {GL_STENCIL_INDEX8, RASTER_FORMAT_S8, &stencil},

    COMPRESSED(COMPRESSED_R11_EAC, R16, es3_texture, EAC_R),
    COMPRESSED(COMPRESSED_SIGNED_R11_EAC, R16_SNORM, es3_texture, EAC_R_SIGNED),
    COMPRESSED(COMPRESSED_RG11_EAC, RG16, es3_texture, EAC_RG),
    COMPRESSED(COMPRESSED_SIGNED_RG11_EAC, RG16_SNORM, es3_texture, EAC_RG_SIGNED),
    COMPRESSED(COMPRESSED_RGB8_ETC2, RGBX8, es3_texture, ETC2_RGB),
    COMPRESSED(COMPRESSED_SRGB8_ETC2, SRGB8, es3_texture, ETC2_RGB),
    COMPRESSED(COMPRESSED_RGB8_PUNCHTHROUGH_ALPHA1_ETC2, RGBA8, es3_texture, ETC2_RGB_A1),
    COMPRESSED(COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, SRGB8_A8, es3_texture, ETC2_RGB_A1),
    COMPRESSED(COMPRESSED_RGBA8_ETC2_EAC, RGBA8, es3_texture, ETC2_RGBA),
    COMPRESSED(COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, SRGB8_A8, es3_texture, ETC2_RGBA),
    COMPRESSED(ETC1_RGB8_OES, RGBX8, etc1, ETC2_RGB),
};

#define FOR_EACH_ROW                                                                               \
    for (const fakegl_format *row = formats; row < formats + ASSAY_COUNT(formats); row++)

static bool is_known(const fakegl_context *context, const fakegl_format *format) {
    return !context || fakegl_gate_has_any(&context->gate, format->family->sized);
}

static bool has_unsized_form(const fakegl_context *context, const fakegl_format *format) {
    return fakegl_gate_has_any(&context->gate, format->family->unsized) &&
           fakegl_knows(context, format->format);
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

const fakegl_format *fakegl_format_find_unsized(const fakegl_context *context, GLenum format,
                                                GLenum type) {
    const fakegl_format *row = find_by_pixels(format, type);
    return row && has_unsized_form(context, row) ? row : NULL;
}

bool fakegl_format_is_unsized(const fakegl_context *context, GLenum name) {
    FOR_EACH_ROW {
        if (row->format == name && has_unsized_form(context, row))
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

bool fakegl_format_names_images(const fakegl_context *context, const fakegl_format *format) {
    return format && format->format != GL_NONE &&
           !fakegl_follows(context, FAKEGL_RULE_UNSIZED_IMAGES) &&
           (format->family->image_names != FAKEGL_NAMED_NEVER ||
            fakegl_follows(context, FAKEGL_RULE_LAX_FORMATS));
}

bool fakegl_format_is_renderable(const fakegl_context *context, const fakegl_format *format) {
    return fakegl_gate_has_any(&context->gate, format->family->render);
}

bool fakegl_format_is_filterable(const fakegl_context *context, const fakegl_format *format) {
    const bool is_full_float = format->types[0] == GL_FLOAT && fakegl_format_is_color(format);
    return !is_full_float || fakegl_has(context, FAKEGL_OES_texture_float_linear);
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
    const bool is_offered =
        fakegl_knows(context, type) || fakegl_follows(context, FAKEGL_RULE_LAX_FORMATS);
    FOR_EACH_ROW {
        if ((is_known(context, row) || has_unsized_form(context, row)) && row->format != GL_NONE) {
            knows_format |= row->format == format;
            knows_type |= is_offered && row->types[0] == core_type(type);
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

// GL's internal formats: how each is stored, what it may be used for, and which pixels fill it.
#pragma once

#include "gl/context.h"

/// What a format may be used for.
typedef enum fakegl_format_use {
    FAKEGL_USE_TEXTURE = 1 << 0,
    FAKEGL_USE_RENDER = 1 << 1,     ///< As a renderbuffer or an attachment, in ES 3.
    FAKEGL_USE_RENDER_ES2 = 1 << 2, ///< The same in ES 2.
    FAKEGL_USE_ES2 = 1 << 3,        ///< ES 2, with our extensions, knows the format.
    FAKEGL_USE_UNSIZED = 1 << 4,    ///< `format` as an internal format, with `types[0]`, means it.
    FAKEGL_USE_SIZED_ES2 = 1 << 5,  ///< ES 2's glTexImage2D takes its sized name too.
} fakegl_format_use;

/// One sized or compressed internal format.
typedef struct fakegl_format {
    GLenum name;
    raster_format storage;
    unsigned uses;        ///< Of fakegl_format_use.
    GLenum format;        ///< Of the pixels that fill it.
    GLenum types[3];      ///< Likewise. The first loses nothing.
    raster_format layout; ///< Of pixels of the first type, where it is not `storage`.
    raster_compression compression;
} fakegl_format;

/// The sized or compressed format of this name, or NULL if the context has none. Without a
/// context, any format is found.
const fakegl_format *fakegl_format_find(const fakegl_context *context, GLenum name);

/// The format that the unsized internal format `format` stands for with `type`, or NULL.
const fakegl_format *fakegl_format_find_unsized(GLenum format, GLenum type);

/// Whether `name` is an unsized internal format, such as GL_RGBA.
bool fakegl_format_is_unsized(GLenum name);

/// The row of the rasterizer's table for the format's storage.
static inline const raster_format_info *fakegl_format_info(const fakegl_format *format) {
    return raster_format_describe(format->storage);
}

/// Whether the format holds colour rather than depth or stencil.
static inline bool fakegl_format_is_color(const fakegl_format *format) {
    return !fakegl_format_info(format)->depth && !fakegl_format_info(format)->stencil;
}

/// GL_UNSIGNED_NORMALIZED, GL_SIGNED_NORMALIZED, GL_FLOAT, GL_INT or GL_UNSIGNED_INT.
GLenum fakegl_format_component_type(const fakegl_format *format);

/// The channels of a size query, in the order in which GL numbers them.
typedef enum fakegl_component {
    FAKEGL_COMPONENT_RED,
    FAKEGL_COMPONENT_GREEN,
    FAKEGL_COMPONENT_BLUE,
    FAKEGL_COMPONENT_ALPHA,
    FAKEGL_COMPONENT_DEPTH,
    FAKEGL_COMPONENT_STENCIL,
} fakegl_component;

/// The bits of one component; 0 if `format` lacks it or is NULL.
GLint fakegl_format_bits(const fakegl_format *format, fakegl_component component);

/// Whether the context can draw to the format.
bool fakegl_format_is_renderable(const fakegl_context *context, const fakegl_format *format);

/// Whether pixels of this format and type may fill it.
bool fakegl_format_accepts(const fakegl_format *internal, GLenum format, GLenum type);

/// Whether the context knows a pixel format and a pixel type. If not, raises GL_INVALID_ENUM.
bool fakegl_check_pixel_enums(fakegl_context *context, GLenum format, GLenum type);

/// The layout of pixels of this format and type, or RASTER_FORMAT_NONE if they do not go together.
raster_format fakegl_pixel_layout(GLenum format, GLenum type);

/// Writes the names of the context's compressed formats, and returns how many there are.
int fakegl_compressed_formats(const fakegl_context *context, GLint64 *names);

/// The name of an enumerant, for a message.
const char *fakegl_enum_text(GLenum value);

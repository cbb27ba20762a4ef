// GL's internal formats: how each is stored, what it may be used for, and which pixels fill it.
#pragma once

#include "gl/context.h"

/// Whether glTexImage* and glCopyTexImage2D take a format's sized name, as glTexStorage* does.
typedef enum fakegl_image_names {
    FAKEGL_NAMED_AS_A_RULE, ///< Unless the context follows FAKEGL_RULE_UNSIZED_IMAGES.
    FAKEGL_NAMED_ALWAYS,    ///< That is, glTexImage* does.
    FAKEGL_NAMED_NEVER,
} fakegl_image_names;

/// What a context needs for each use of some formats: any one feature of the list.
typedef struct fakegl_format_family {
    fakegl_feature sized[FAKEGL_SHORT_LIST];   ///< To know them by their sized names.
    fakegl_feature unsized[FAKEGL_SHORT_LIST]; ///< To get them from `format` and `types[0]` alone.
    fakegl_feature render[FAKEGL_SHORT_LIST];  ///< To draw to them.
    fakegl_image_names image_names;
} fakegl_format_family;

/// One sized or compressed internal format.
typedef struct fakegl_format {
    GLenum name;
    raster_format storage;
    const fakegl_format_family *family;
    GLenum format;        ///< Of the pixels that fill it.
    GLenum types[3];      ///< Likewise. The first loses nothing.
    raster_format layout; ///< Of pixels of the first type, where it is not `storage`.
    raster_compression compression;
} fakegl_format;

/// The sized or compressed format of this name, or NULL if the context has none. Without a
/// context, any format is found.
const fakegl_format *fakegl_format_find(const fakegl_context *context, GLenum name);

/// The format that the unsized internal format `format` stands for with `type`, or NULL.
const fakegl_format *fakegl_format_find_unsized(const fakegl_context *context, GLenum format,
                                                GLenum type);

/// Whether `name` is an unsized internal format, such as GL_RGBA.
bool fakegl_format_is_unsized(const fakegl_context *context, GLenum name);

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

/// Whether glCopyTexImage2D and glTexImage* take this format, which may be NULL, by its sized name.
bool fakegl_format_names_images(const fakegl_context *context, const fakegl_format *format);

/// Whether the context can draw to the format.
bool fakegl_format_is_renderable(const fakegl_context *context, const fakegl_format *format);

/// Whether the context can filter a colour format that is not of integers.
bool fakegl_format_is_filterable(const fakegl_context *context, const fakegl_format *format);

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

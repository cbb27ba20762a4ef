// Fills a texture's images from the program: glTex[Sub]Image* and glCompressedTex[Sub]Image*.
#include "gl/texture/pixels.h"
#include "gl/texture/specify.h"
#include "gl_functions.h"

/// The pixels that a call passes.
typedef struct source {
    GLenum format, type;
    const void *pointer;
} source;

/// The blocks that a call passes.
typedef struct compressed_source {
    GLenum format;
    GLsizei size;
    const void *pointer;
} compressed_source;

static bool refuse_pixels(fakegl_context *context, source given, GLenum internal_format) {
    return fakegl_error(context, GL_INVALID_OPERATION,
                        "pixels of format %s and type %s cannot fill the internal format %s",
                        fakegl_enum_text(given.format), fakegl_enum_text(given.type),
                        fakegl_enum_text(internal_format));
}

static bool map_source(fakegl_context *context, const fakegl_image_call *call, source given,
                       raster_image *pixels) {
    const fakegl_pixel_request request = {.format = given.format,
                                          .type = given.type,
                                          .width = call->box.width,
                                          .height = call->box.height,
                                          .depth = call->box.layers,
                                          .is_3d = call->is_3d};
    return fakegl_map_pixels(context, &request, given.pointer, pixels);
}

/// Bytes that come from a pixel buffer were counted on their way into it.
static void count_upload(fakegl_context *context, uint64_t bytes) {
    if (!context->buffers[FAKEGL_BUFFER_PIXEL_UNPACK])
        fakegl_count_upload(context, FAKEGL_OBJECT_TEXTURE, bytes);
}

static void store_pixels(fakegl_context *context, fakegl_storage *storage, raster_box box,
                         raster_image pixels) {
    if (!pixels.texels)
        return;
    const raster_image to = raster_image_crop(fakegl_storage_write(context->gpu, storage), box);
    if (fakegl_format_info(storage->format)->kind == RASTER_KIND_SRGB)
        pixels.format = to.format; // The program's bytes are already on the curve.
    raster_copy(context->raster, &to, &pixels);
    count_upload(context, fakegl_pixel_bytes(&pixels));
}

/// Half floats have two numbers: ES 3.0's makes sized images, and OES_texture_half_float's unsized
/// ones. Drivers let EXT_texture_rg's formats have the latter either way.
static bool is_wrong_half(const fakegl_context *context, bool is_unsized, source given) {
    const bool takes_both = !is_unsized && (given.format == GL_RED || given.format == GL_RG);
    return given.type == (is_unsized ? GL_HALF_FLOAT : GL_HALF_FLOAT_OES) && !takes_both &&
           !fakegl_follows(context, FAKEGL_RULE_LAX_FORMATS);
}

static bool takes_sized_name(const fakegl_context *context, const fakegl_format *format) {
    if (fakegl_format_names_images(context, format))
        return true;
    return format && format->family->image_names == FAKEGL_NAMED_ALWAYS &&
           !(format->types[0] == GL_FLOAT && fakegl_follows(context, FAKEGL_RULE_UNSIZED_FLOATS));
}

/// The format that glTexImage* gives an image. NULL after an error.
static const fakegl_format *choose_format(fakegl_context *context, GLenum name, source given) {
    // ES 3.0 has these two names, and without extensions no type that goes with them.
    const bool is_unsized = fakegl_format_is_unsized(context, name) || name == GL_DEPTH_COMPONENT ||
                            name == GL_DEPTH_STENCIL;
    const fakegl_format *format = is_unsized ? fakegl_format_find_unsized(context, name, given.type)
                                             : fakegl_format_find(context, name);
    if (!is_unsized && !takes_sized_name(context, format)) {
        fakegl_error(context, GL_INVALID_VALUE,
                     "%s is not an uncompressed internal format of this context",
                     fakegl_enum_text(name));
        return NULL;
    }
    if (!format || !fakegl_format_accepts(format, given.format, given.type) ||
        is_wrong_half(context, is_unsized, given)) {
        refuse_pixels(context, given, name);
        return NULL;
    }
    return format;
}

static void tex_image(fakegl_context *context, const fakegl_image_call *call,
                      GLenum internal_format, source given) {
    fakegl_texture_image image;
    if (!fakegl_find_image(context, call, &image) ||
        !fakegl_check_pixel_enums(context, given.format, given.type))
        return;
    const fakegl_format *format = choose_format(context, internal_format, given);
    raster_image pixels;
    fakegl_storage storage;
    if (!format || !fakegl_check_new_image(context, call, image, format) ||
        !map_source(context, call, given, &pixels) ||
        !fakegl_allocate_storage(context, format, call->box, 1, &storage))
        return;
    storage.is_unsized = internal_format != format->name;
    store_pixels(context, &storage, call->box, pixels);
    fakegl_texture_replace(image, &storage);
}

static void tex_sub_image(fakegl_context *context, const fakegl_image_call *call, source given) {
    fakegl_texture_image image;
    if (!fakegl_find_image(context, call, &image) ||
        !fakegl_check_pixel_enums(context, given.format, given.type))
        return;
    if (fakegl_pixel_layout(given.format, given.type) == RASTER_FORMAT_NONE) {
        fakegl_error(context, GL_INVALID_OPERATION, "format %s and type %s do not go together",
                     fakegl_enum_text(given.format), fakegl_enum_text(given.type));
        return;
    }
    fakegl_storage *storage = fakegl_find_region(context, image, call->box);
    if (!storage)
        return;
    // An unsized image takes any type that could have made one of its kind.
    const bool converts = storage->is_unsized && storage->format->format == given.format &&
                          fakegl_format_find_unsized(context, given.format, given.type);
    raster_image pixels;
    if (!converts && !fakegl_format_accepts(storage->format, given.format, given.type))
        refuse_pixels(context, given, storage->format->name);
    else if (map_source(context, call, given, &pixels))
        store_pixels(context, storage, call->box, pixels);
}

static const fakegl_format *find_compressed(fakegl_context *context, GLenum name) {
    const fakegl_format *format = fakegl_format_find(context, name);
    if (format && format->compression)
        return format;
    fakegl_invalid_enum(context, name, "compressed format");
    return NULL;
}

static bool map_blocks(fakegl_context *context, const fakegl_format *format, raster_box box,
                       compressed_source given, const uint8_t **blocks) {
    const uint64_t size = fakegl_format_bytes(format, box, 1);
    if (given.size < 0 || (uint64_t)given.size != size) {
        fakegl_error(context, GL_INVALID_VALUE, "%dx%dx%d texels take %zu bytes, not %d", box.width,
                     box.height, box.layers, (size_t)size, given.size);
        return false;
    }
    return fakegl_map_blocks(context, given.pointer, size, blocks);
}

static void store_blocks(fakegl_context *context, fakegl_storage *storage, raster_box box,
                         const uint8_t *blocks) {
    const uint64_t size = fakegl_format_bytes(storage->format, box, 1);
    if (!blocks || size == 0)
        return;
    const raster_image to = raster_image_crop(fakegl_storage_write(context->gpu, storage), box);
    raster_image_decompress(&to, storage->format->compression, blocks);
    count_upload(context, size);
}

static void compressed_tex_image(fakegl_context *context, const fakegl_image_call *call,
                                 compressed_source given) {
    fakegl_texture_image image;
    if (!fakegl_find_image(context, call, &image))
        return;
    const fakegl_format *format = find_compressed(context, given.format);
    const uint8_t *blocks;
    fakegl_storage storage;
    if (!format || !fakegl_check_new_image(context, call, image, format) ||
        !map_blocks(context, format, call->box, given, &blocks) ||
        !fakegl_allocate_storage(context, format, call->box, 1, &storage))
        return;
    store_blocks(context, &storage, call->box, blocks);
    fakegl_texture_replace(image, &storage);
}

/// Whether a span starts at a block, and ends at a block or at the image's edge.
static bool is_whole_blocks(int32_t offset, int32_t length, int32_t size) {
    return offset % RASTER_BLOCK_SIDE == 0 &&
           (length % RASTER_BLOCK_SIDE == 0 || length == size - offset);
}

static bool check_block_region(fakegl_context *context, const fakegl_storage *storage,
                               const fakegl_format *format, raster_box box) {
    if (storage->format != format)
        return fakegl_error(context, GL_INVALID_OPERATION, "the level's format is not %s",
                            fakegl_enum_text(format->name));
    if (format->name == GL_ETC1_RGB8_OES)
        return fakegl_error(context, GL_INVALID_OPERATION, "ETC1 images are replaced only whole");
    return (is_whole_blocks(box.x, box.width, storage->image.width) &&
            is_whole_blocks(box.y, box.height, storage->image.height)) ||
           fakegl_error(context, GL_INVALID_OPERATION,
                        "%dx%d texels at (%d, %d) are not whole blocks of 4x4", box.width,
                        box.height, box.x, box.y);
}

static void compressed_tex_sub_image(fakegl_context *context, const fakegl_image_call *call,
                                     compressed_source given) {
    fakegl_texture_image image;
    if (!fakegl_find_image(context, call, &image))
        return;
    const fakegl_format *format = find_compressed(context, given.format);
    if (format && image.texture->shape == RASTER_TEXTURE_3D) {
        fakegl_error(context, GL_INVALID_OPERATION, "a 3D texture cannot be compressed");
        return;
    }
    fakegl_storage *storage = format ? fakegl_find_region(context, image, call->box) : NULL;
    const uint8_t *blocks;
    if (storage && check_block_region(context, storage, format, call->box) &&
        map_blocks(context, format, call->box, given, &blocks))
        store_blocks(context, storage, call->box, blocks);
}

void fakegl_gl_tex_image2d(fakegl_context *context, GLenum target, GLint level,
                           GLint internalformat, GLsizei width, GLsizei height, GLint border,
                           GLenum format, GLenum type, const void *pixels) {
    const fakegl_image_call call = {false, target, level, {0, 0, 0, width, height, 1}, border};
    tex_image(context, &call, (GLenum)internalformat, (source){format, type, pixels});
}

void fakegl_gl_tex_image3d(fakegl_context *context, GLenum target, GLint level,
                           GLint internalformat, GLsizei width, GLsizei height, GLsizei depth,
                           GLint border, GLenum format, GLenum type, const void *pixels) {
    const fakegl_image_call call = {true, target, level, {0, 0, 0, width, height, depth}, border};
    tex_image(context, &call, (GLenum)internalformat, (source){format, type, pixels});
}

void fakegl_gl_tex_sub_image2d(fakegl_context *context, GLenum target, GLint level, GLint xoffset,
                               GLint yoffset, GLsizei width, GLsizei height, GLenum format,
                               GLenum type, const void *pixels) {
    const fakegl_image_call call = {false, target, level, {xoffset, yoffset, 0, width, height, 1}};
    tex_sub_image(context, &call, (source){format, type, pixels});
}

void fakegl_gl_tex_sub_image3d(fakegl_context *context, GLenum target, GLint level, GLint xoffset,
                               GLint yoffset, GLint zoffset, GLsizei width, GLsizei height,
                               GLsizei depth, GLenum format, GLenum type, const void *pixels) {
    const raster_box box = {xoffset, yoffset, zoffset, width, height, depth};
    tex_sub_image(context, &(fakegl_image_call){true, target, level, box},
                  (source){format, type, pixels});
}

void fakegl_gl_compressed_tex_image2d(fakegl_context *context, GLenum target, GLint level,
                                      GLenum internalformat, GLsizei width, GLsizei height,
                                      GLint border, GLsizei imageSize, const void *data) {
    const fakegl_image_call call = {false, target, level, {0, 0, 0, width, height, 1}, border};
    compressed_tex_image(context, &call, (compressed_source){internalformat, imageSize, data});
}

void fakegl_gl_compressed_tex_image3d(fakegl_context *context, GLenum target, GLint level,
                                      GLenum internalformat, GLsizei width, GLsizei height,
                                      GLsizei depth, GLint border, GLsizei imageSize,
                                      const void *data) {
    const fakegl_image_call call = {true, target, level, {0, 0, 0, width, height, depth}, border};
    compressed_tex_image(context, &call, (compressed_source){internalformat, imageSize, data});
}

void fakegl_gl_compressed_tex_sub_image2d(fakegl_context *context, GLenum target, GLint level,
                                          GLint xoffset, GLint yoffset, GLsizei width,
                                          GLsizei height, GLenum format, GLsizei imageSize,
                                          const void *data) {
    const fakegl_image_call call = {false, target, level, {xoffset, yoffset, 0, width, height, 1}};
    compressed_tex_sub_image(context, &call, (compressed_source){format, imageSize, data});
}

void fakegl_gl_compressed_tex_sub_image3d(fakegl_context *context, GLenum target, GLint level,
                                          GLint xoffset, GLint yoffset, GLint zoffset,
                                          GLsizei width, GLsizei height, GLsizei depth,
                                          GLenum format, GLsizei imageSize, const void *data) {
    const raster_box box = {xoffset, yoffset, zoffset, width, height, depth};
    compressed_tex_sub_image(context, &(fakegl_image_call){true, target, level, box},
                             (compressed_source){format, imageSize, data});
}

// Reads the read buffer: into the program's pixels with glReadPixels, or a texture with glCopyTex*.
#include "base/common.h"
#include "gl/texture/specify.h"
#include "gl/texture/state.h"
#include "gl_functions.h"

bool fakegl_find_read_source(fakegl_context *context, fakegl_read_source *source) {
    const fakegl_framebuffer_binding *binding = &context->textures->read;
    fakegl_completeness found;
    if (!fakegl_require_complete(context, binding, &found))
        return false;
    *source = (fakegl_read_source){fakegl_read_plane(binding), found.width, found.height};
    if (found.samples != 0 && !fakegl_is_default(binding))
        return fakegl_error(context, GL_INVALID_OPERATION,
                            "the read framebuffer is multisampled; resolve it with a blit first");
    return source->plane.storage ||
           fakegl_error(context, GL_INVALID_OPERATION, "the read buffer selects no image");
}

void fakegl_copy_from_source(fakegl_context *context, const fakegl_read_source *source, GLint x,
                             GLint y, const raster_image *to) {
    const int32_t left = ASSAY_MAX(x, 0);
    const int32_t bottom = ASSAY_MAX(y, 0);
    const int64_t width = ASSAY_MIN((int64_t)x + to->width, source->width) - left;
    const int64_t height = ASSAY_MIN((int64_t)y + to->height, source->height) - bottom;
    if (width <= 0 || height <= 0)
        return;
    raster_box box = {left, bottom, source->plane.layer, (int32_t)width, (int32_t)height, 1};
    raster_image from =
        raster_image_crop(fakegl_storage_read(context->gpu, source->plane.storage), box);
    box = (raster_box){left - x, bottom - y, 0, box.width, box.height, 1};
    const raster_image part = raster_image_crop(to, box);
    // Reads and copies move sRGB bytes as they are.
    if (raster_format_describe(from.format)->kind == RASTER_KIND_SRGB &&
        raster_format_describe(to->format)->kind != RASTER_KIND_SRGB)
        from.format = from.format == RASTER_FORMAT_SRGB8 ? RASTER_FORMAT_RGB8 : RASTER_FORMAT_RGBA8;
    raster_copy(context->raster, &part, &from);
}

// glReadPixels

static bool can_read_as(const fakegl_context *context, const fakegl_format *stored, GLenum format,
                        GLenum type) {
    // The first is the pair that GL_IMPLEMENTATION_COLOR_READ_* give.
    if (fakegl_pixel_layout(format, type) == fakegl_pixel_layout(stored->format, stored->types[0]))
        return true;
    const GLenum component = fakegl_format_component_type(stored);
    if (component == GL_INT || component == GL_UNSIGNED_INT)
        return format == GL_RGBA_INTEGER && type == component;
    if (component == GL_FLOAT && format == GL_RGBA && type == GL_FLOAT)
        return true;
    return (format == GL_RGBA || format == GL_BGRA_EXT) && type == GL_UNSIGNED_BYTE &&
           (component != GL_FLOAT || fakegl_follows(context, FAKEGL_RULE_FLOATS_READ_AS_BYTES));
}

static bool check_read(fakegl_context *context, const fakegl_pixel_request *request, uint64_t room,
                       fakegl_read_source *source) {
    if (request->width < 0 || request->height < 0) {
        fakegl_error(context, GL_INVALID_VALUE, "the size %dx%d is negative", request->width,
                     request->height);
        return false;
    }
    if (!fakegl_check_pixel_enums(context, request->format, request->type) ||
        !fakegl_find_read_source(context, source))
        return false;
    const fakegl_format *stored = source->plane.storage->format;
    if (!can_read_as(context, stored, request->format, request->type))
        return fakegl_error(context, GL_INVALID_OPERATION, "%s cannot be read as %s and %s",
                            fakegl_enum_text(stored->name), fakegl_enum_text(request->format),
                            fakegl_enum_text(request->type));
    const uint64_t extent = fakegl_place_pixels(context, request).end;
    return extent <= room || fakegl_error(context, GL_INVALID_OPERATION,
                                          "the pixels take %zu bytes, and there is room for %zu",
                                          (size_t)extent, (size_t)room);
}

static void read_pixels(fakegl_context *context, raster_rect rect, GLenum format, GLenum type,
                        uint64_t room, void *pointer) {
    const fakegl_pixel_request request = {format,      type, rect.width,
                                          rect.height, 1,    .is_pack = true};
    fakegl_read_source source;
    raster_image pixels;
    if (!check_read(context, &request, room, &source) ||
        !fakegl_map_pixels(context, &request, pointer, &pixels) || !pixels.texels)
        return;
    const fakegl_framebuffer_binding *binding = &context->textures->read;
    if (!source.plane.storage->is_written && !fakegl_is_default(binding))
        fakegl_record_finding(context, FAKEGL_FINDING_UNINITIALIZED_READ, NULL,
                              &binding->framebuffer->object.record,
                              "is read, and nothing has been stored in its read buffer");
    if (!context->buffers[FAKEGL_BUFFER_PIXEL_PACK])
        fakegl_timeline_stall(context, fakegl_current_site(context).call);
    fakegl_counters_of(context)->readback_bytes += fakegl_pixel_bytes(&pixels);
    fakegl_copy_from_source(context, &source, rect.x, rect.y, &pixels);
}

void fakegl_gl_read_pixels(fakegl_context *context, GLint x, GLint y, GLsizei width, GLsizei height,
                           GLenum format, GLenum type, void *pixels) {
    read_pixels(context, (raster_rect){x, y, width, height}, format, type, UINT64_MAX, pixels);
}

void fakegl_gl_readn_pixels(fakegl_context *context, GLint x, GLint y, GLsizei width,
                            GLsizei height, GLenum format, GLenum type, GLsizei bufSize,
                            void *data) {
    const uint64_t room =
        context->buffers[FAKEGL_BUFFER_PIXEL_PACK] ? UINT64_MAX : (uint64_t)ASSAY_MAX(bufSize, 0);
    read_pixels(context, (raster_rect){x, y, width, height}, format, type, room, data);
}

// glCopyTex*

/// OpenGL ES 3.0, section 3.8.5: a copy may drop channels, but not add one or change their kind.
static bool check_copy(fakegl_context *context, const fakegl_format *to, const fakegl_format *from,
                       bool keeps_sizes) {
    bool fits = fakegl_format_is_color(to) && !to->compression &&
                fakegl_format_info(to)->kind == fakegl_format_info(from)->kind;
    for (fakegl_component c = FAKEGL_COMPONENT_RED; c <= FAKEGL_COMPONENT_ALPHA; c++) {
        const GLint wanted = fakegl_format_bits(to, c);
        const GLint given = fakegl_format_bits(from, c);
        fits = fits && (wanted == 0 || (keeps_sizes ? given == wanted : given != 0));
    }
    return fits || fakegl_error(context, GL_INVALID_OPERATION, "%s cannot be copied to %s",
                                fakegl_enum_text(from->name), fakegl_enum_text(to->name));
}

/// What an unsized internal format means for a copy: as near to the source's format as there is.
/// Where a sized format can be named, an unsized one means linear fixed point (table 3.17).
static const fakegl_format *unsized_like(const fakegl_context *context, const fakegl_format *from,
                                         GLenum name) {
    if (fakegl_format_info(from)->kind != RASTER_KIND_UNORM &&
        !fakegl_follows(context, FAKEGL_RULE_UNSIZED_IMAGES | FAKEGL_RULE_LAX_FORMATS))
        return NULL;
    if (from->format == name && fakegl_format_info(from)->kind == RASTER_KIND_SRGB)
        return from;
    const fakegl_format *format = fakegl_format_find_unsized(context, name, from->types[0]);
    if (format || from->name == GL_RGB10_A2)
        return format;
    return fakegl_format_find_unsized(context, name, GL_UNSIGNED_BYTE);
}

void fakegl_gl_copy_tex_image2d(fakegl_context *context, GLenum target, GLint level,
                                GLenum internalformat, GLint x, GLint y, GLsizei width,
                                GLsizei height, GLint border) {
    const fakegl_image_call call = {false, target, level, {0, 0, 0, width, height, 1}, border};
    const bool is_unsized = fakegl_format_is_unsized(context, internalformat);
    const fakegl_format *format = fakegl_format_find(context, internalformat);
    fakegl_texture_image image;
    fakegl_read_source source;
    if (!fakegl_find_image(context, &call, &image))
        return;
    if (!is_unsized && !fakegl_format_names_images(context, format)) {
        fakegl_invalid_enum(context, internalformat, "format that can be copied to");
        return;
    }
    if (!fakegl_find_read_source(context, &source))
        return;
    const fakegl_format *from = source.plane.storage->format;
    format = is_unsized ? unsized_like(context, from, internalformat) : format;
    if (!format) {
        fakegl_error(context, GL_INVALID_OPERATION, "%s cannot be copied to the unsized %s",
                     fakegl_enum_text(from->name), fakegl_enum_text(internalformat));
        return;
    }
    fakegl_storage storage;
    if (!fakegl_check_new_image(context, &call, image, format) ||
        !check_copy(context, format, from, !is_unsized) ||
        !fakegl_allocate_storage(context, format, call.box, 1, &storage))
        return;
    storage.is_unsized = is_unsized;
    fakegl_copy_from_source(context, &source, x, y, fakegl_storage_write(context->gpu, &storage));
    fakegl_texture_replace(image, &storage);
}

static void copy_sub_image(fakegl_context *context, const fakegl_image_call *call, GLint x,
                           GLint y) {
    fakegl_texture_image image;
    fakegl_read_source source;
    if (!fakegl_find_image(context, call, &image) || !fakegl_find_read_source(context, &source))
        return;
    fakegl_storage *storage = fakegl_find_region(context, image, call->box);
    if (!storage || !check_copy(context, storage->format, source.plane.storage->format, false))
        return;
    const raster_image to =
        raster_image_crop(fakegl_storage_write(context->gpu, storage), call->box);
    fakegl_copy_from_source(context, &source, x, y, &to);
}

void fakegl_gl_copy_tex_sub_image2d(fakegl_context *context, GLenum target, GLint level,
                                    GLint xoffset, GLint yoffset, GLint x, GLint y, GLsizei width,
                                    GLsizei height) {
    const raster_box box = {xoffset, yoffset, 0, width, height, 1};
    copy_sub_image(context, &(fakegl_image_call){false, target, level, box}, x, y);
}

void fakegl_gl_copy_tex_sub_image3d(fakegl_context *context, GLenum target, GLint level,
                                    GLint xoffset, GLint yoffset, GLint zoffset, GLint x, GLint y,
                                    GLsizei width, GLsizei height) {
    const raster_box box = {xoffset, yoffset, zoffset, width, height, 1};
    copy_sub_image(context, &(fakegl_image_call){true, target, level, box}, x, y);
}

// Pictures of a colour buffer, for the recorder's frames and for EGL.
#include "base/common.h"
#include "gl/texture/state.h"

/// Nothing converts signed integers to unsigned ones, so these go a texel at a time.
static void copy_signed(const raster_image *to, const raster_image *from) {
    for (int32_t y = 0; y < to->height; y++) {
        for (int32_t x = 0; x < to->width; x++) {
            raster_scalar value[4];
            raster_format_decode_texel(from->format, raster_image_texel(from, x, y, 0), value);
            for (int c = 0; c < 4; c++)
                raster_image_texel(to, x, y, 0)[c] = (uint8_t)ASSAY_CLAMP(value[c].i, 0, UINT8_MAX);
        }
    }
}

void fakegl_image_to_bytes(const raster_image *from, void *pixels) {
    const raster_format_kind kind = raster_format_describe(from->format)->kind;
    raster_image to = *from;
    to.texels = pixels;
    to.row_pitch = (size_t)to.width * sizeof(uint32_t);
    to.format = RASTER_FORMAT_RGBA8;
    if (kind == RASTER_KIND_SRGB)
        to.format = RASTER_FORMAT_SRGB8_A8;
    else if (kind == RASTER_KIND_UINT)
        to.format = RASTER_FORMAT_RGBA8UI;
    (kind == RASTER_KIND_SINT ? copy_signed : raster_image_copy)(&to, from);
}

void fakegl_surface_buffers_read(fakegl_gpu *gpu, const fakegl_surface_buffers *buffers,
                                 void *pixels) {
    fakegl_image_to_bytes(fakegl_storage_read(gpu, &buffers->color), pixels);
}

/// The storage that a target shows, and the box of it that the framebuffer covers; or NULL.
static const fakegl_storage *find_shown(const fakegl_context *context, GLenum target,
                                        raster_box *box) {
    const bool is_read = target == GL_READ_FRAMEBUFFER;
    const fakegl_framebuffer_binding *binding =
        is_read ? &context->textures->read : &context->textures->draw;
    const fakegl_completeness found = fakegl_framebuffer_check(context, binding);
    const fakegl_plane plane = is_read ? fakegl_read_plane(binding) : fakegl_draw_plane(binding, 0);
    *box = (raster_box){0, 0, plane.layer, found.width, found.height, 1};
    return found.reason ? NULL : plane.storage;
}

bool fakegl_framebuffer_size(const fakegl_context *context, GLenum target, uint32_t *width,
                             uint32_t *height) {
    raster_box box;
    const fakegl_storage *storage = find_shown(context, target, &box);
    *width = (uint32_t)box.width;
    *height = (uint32_t)box.height;
    return storage;
}

bool fakegl_framebuffer_snapshot(const fakegl_context *context, GLenum target, void *pixels) {
    raster_box box;
    const fakegl_storage *storage = find_shown(context, target, &box);
    if (!storage)
        return false;
    const raster_image shown = raster_image_crop(fakegl_storage_read(context->gpu, storage), box);
    fakegl_image_to_bytes(&shown, pixels);
    return true;
}

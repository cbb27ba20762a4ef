// The pixel storage modes, and the layout of a transfer under them (OpenGL ES 3.0, section 3.7.2).
#include "gl/texture/pixels.h"

#include "base/common.h"
#include "gl/texture/state.h"
#include "gl_functions.h"

/// Wide enough for any product of the modes and a size.
typedef unsigned __int128 wide;

GLint *fakegl_pixel_store_mode(fakegl_context *context, GLenum name) {
    fakegl_pixel_store *pack = &context->textures->pack;
    fakegl_pixel_store *unpack = &context->textures->unpack;
    switch (fakegl_known(context, name)) {
    case GL_PACK_ALIGNMENT: return &pack->alignment;
    case GL_PACK_ROW_LENGTH: return &pack->row_length;
    case GL_PACK_SKIP_PIXELS: return &pack->skip_pixels;
    case GL_PACK_SKIP_ROWS: return &pack->skip_rows;
    case GL_UNPACK_ALIGNMENT: return &unpack->alignment;
    case GL_UNPACK_ROW_LENGTH: return &unpack->row_length;
    case GL_UNPACK_SKIP_PIXELS: return &unpack->skip_pixels;
    case GL_UNPACK_SKIP_ROWS: return &unpack->skip_rows;
    case GL_UNPACK_IMAGE_HEIGHT: return &unpack->image_height;
    case GL_UNPACK_SKIP_IMAGES: return &unpack->skip_images;
    default: return NULL;
    }
}

void fakegl_gl_pixel_storei(fakegl_context *context, GLenum pname, GLint param) {
    GLint *mode = fakegl_pixel_store_mode(context, pname);
    const bool is_alignment = pname == GL_PACK_ALIGNMENT || pname == GL_UNPACK_ALIGNMENT;
    if (!mode)
        fakegl_invalid_enum(context, pname, "pixel storage mode");
    else if (is_alignment && param != 1 && param != 2 && param != 4 && param != 8)
        fakegl_error(context, GL_INVALID_VALUE, "alignment %d is not 1, 2, 4 or 8", param);
    else if (param < 0)
        fakegl_error(context, GL_INVALID_VALUE, "the value %d is negative", param);
    else
        fakegl_set_state(context, mode, &param, sizeof param);
}

fakegl_pixel_placement fakegl_place_pixels(const fakegl_context *context,
                                           const fakegl_pixel_request *request) {
    const fakegl_pixel_store *modes =
        request->is_pack ? &context->textures->pack : &context->textures->unpack;
    fakegl_pixel_placement placed = {
        .image = {.format = fakegl_pixel_layout(request->format, request->type),
                  .width = request->width,
                  .height = request->height,
                  .layers = request->is_3d ? request->depth : 1,
                  .samples = 1}};
    raster_image *image = &placed.image;
    if (!image->format || image->width <= 0 || image->height <= 0 || image->layers <= 0)
        return placed;

    const size_t size = raster_format_describe(image->format)->size;
    const size_t row_length = (size_t)(modes->row_length ? modes->row_length : image->width);
    const size_t rows = (size_t)(modes->image_height ? modes->image_height : image->height);
    image->row_pitch = assay_align_up(row_length * size, (size_t)modes->alignment);
    const wide layer_pitch = request->is_3d ? (wide)image->row_pitch * rows : 0;
    const wide first = layer_pitch * (size_t)modes->skip_images +
                       (wide)image->row_pitch * (size_t)modes->skip_rows +
                       (wide)size * (size_t)modes->skip_pixels;
    const wide end = first + layer_pitch * (size_t)(image->layers - 1) +
                     (wide)image->row_pitch * (size_t)(image->height - 1) +
                     (wide)size * (size_t)image->width;
    image->layer_pitch = (size_t)layer_pitch;
    placed.first = (uint64_t)first;
    placed.end = (uint64_t)ASSAY_MIN(end, UINT64_MAX);
    return placed;
}

/// The size of one datum of a pixel type.
static size_t datum_size(GLenum type) {
    switch (type) {
    case GL_BYTE:
    case GL_UNSIGNED_BYTE: return 1;
    case GL_SHORT:
    case GL_UNSIGNED_SHORT:
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
    case GL_UNSIGNED_SHORT_5_6_5:
    case GL_UNSIGNED_SHORT_4_4_4_4:
    case GL_UNSIGNED_SHORT_5_5_5_1: return 2;
    default: return 4;
    }
}

/// The program's pointer; or NULL, with a finding, if it can only have been meant as an offset.
static const void *client_memory(fakegl_context *context, const void *pointer) {
    if (!pointer || fakegl_is_client_address(pointer))
        return pointer;
    fakegl_record_finding(context, FAKEGL_FINDING_OUT_OF_RANGE_FETCH, NULL, NULL,
                          "the pixels are at an offset, but no pixel buffer is bound");
    return NULL;
}

bool fakegl_map_pixels(fakegl_context *context, const fakegl_pixel_request *request,
                       const void *pointer, raster_image *pixels) {
    const fakegl_pixel_placement placed = fakegl_place_pixels(context, request);
    fakegl_buffer *buffer =
        context->buffers[request->is_pack ? FAKEGL_BUFFER_PIXEL_PACK : FAKEGL_BUFFER_PIXEL_UNPACK];
    *pixels = placed.image;
    if (placed.end > PTRDIFF_MAX)
        return fakegl_error(context, GL_INVALID_OPERATION,
                            "the pixel storage modes spread the pixels over more than all memory");
    if (buffer) {
        const uintptr_t offset = (uintptr_t)pointer;
        if (offset % datum_size(request->type) != 0)
            return fakegl_error(
                context, GL_INVALID_OPERATION,
                "offset %zu in the pixel buffer is not a multiple of the type's size",
                (size_t)offset);
        pointer = request->is_pack ? fakegl_buffer_write(context, buffer, offset, placed.end)
                                   : fakegl_buffer_read(context, buffer, offset, placed.end);
        if (!pointer)
            return false;
    } else {
        pointer = client_memory(context, pointer);
    }
    if (pointer && placed.end != 0)
        pixels->texels = (uint8_t *)pointer + placed.first;
    return true;
}

bool fakegl_map_blocks(fakegl_context *context, const void *pointer, uint64_t size,
                       const uint8_t **blocks) {
    fakegl_buffer *buffer = context->buffers[FAKEGL_BUFFER_PIXEL_UNPACK];
    *blocks = buffer ? fakegl_buffer_read(context, buffer, (uintptr_t)pointer, size)
                     : client_memory(context, pointer);
    return *blocks || !buffer;
}

uint64_t fakegl_pixel_bytes(const raster_image *pixels) {
    return (uint64_t)pixels->width * (uint64_t)pixels->height * (uint64_t)pixels->layers *
           raster_format_describe(pixels->format)->size;
}

// glBlitFramebuffer (OpenGL ES 3.0, section 4.3.3).
#include "base/common.h"
#include "gl/texture/state.h"
#include "gl_functions.h"

/// One of the copies that a blit is made of.
typedef struct transfer {
    fakegl_plane to, from;
    unsigned channel_set;
} transfer;

/// All of them. A buffer that either framebuffer lacks is left out.
typedef struct transfers {
    transfer items[FAKEGL_SLOT_COUNT];
    size_t count;
} transfers;

static void add_transfer(transfers *list, fakegl_plane to, fakegl_plane from,
                         unsigned channel_set) {
    if (to.storage && from.storage)
        list->items[list->count++] = (transfer){to, from, channel_set};
}

static transfers list_transfers(const fakegl_texture_state *state, GLbitfield mask) {
    transfers list = {.count = 0};
    for (size_t i = 0; i < FAKEGL_MAX_DRAW_BUFFERS && mask & GL_COLOR_BUFFER_BIT; i++)
        add_transfer(&list, fakegl_draw_plane(&state->draw, i), fakegl_read_plane(&state->read),
                     RASTER_CHANNEL_ALL);
    if (mask & GL_DEPTH_BUFFER_BIT)
        add_transfer(&list, fakegl_plane_at(&state->draw, FAKEGL_SLOT_DEPTH),
                     fakegl_plane_at(&state->read, FAKEGL_SLOT_DEPTH), 1U << RASTER_CHANNEL_DEPTH);
    if (mask & GL_STENCIL_BUFFER_BIT)
        add_transfer(&list, fakegl_plane_at(&state->draw, FAKEGL_SLOT_STENCIL),
                     fakegl_plane_at(&state->read, FAKEGL_SLOT_STENCIL),
                     1U << RASTER_CHANNEL_STENCIL);
    return list;
}

/// Why a transfer is not allowed, or NULL.
static const char *transfer_fault(const transfer *item, const raster_blit *blit) {
    const fakegl_storage *from = item->from.storage;
    const raster_format_info *from_info = fakegl_format_info(from->format);
    const raster_format_info *to_info = fakegl_format_info(item->to.storage->format);
    if (from == item->to.storage && item->from.layer == item->to.layer)
        return "an image cannot be blitted to itself";
    if (!fakegl_format_is_color(from->format) && from_info != to_info)
        return "the formats of depth and stencil differ";
    if ((raster_format_is_integer(from_info) || raster_format_is_integer(to_info)) &&
        from_info->kind != to_info->kind)
        return "integers can be blitted only to and from integers of the same signedness";
    if (raster_format_is_integer(from_info) && blit->linear)
        return "integers cannot be filtered";
    if (from->image.samples > 1 && from_info != to_info)
        return "a resolve needs the same format on both sides";
    return NULL;
}

/// Why a blit between complete framebuffers is not allowed, or NULL.
static const char *blit_fault(const transfers *list, const raster_blit *blit, GLint read_samples,
                              GLint draw_samples) {
    if (draw_samples != 0)
        return "the draw framebuffer is multisampled";
    if (read_samples != 0 &&
        memcmp(&blit->to_corners, &blit->from_corners, sizeof blit->to_corners) != 0)
        return "a resolve needs the same rectangle on both sides";
    const char *fault = NULL;
    for (size_t i = 0; i < list->count && !fault; i++)
        fault = transfer_fault(&list->items[i], blit);
    return fault;
}

static bool check_arguments(fakegl_context *context, GLbitfield mask, GLenum filter) {
    const GLbitfield unfiltered = GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    if (mask & ~(GL_COLOR_BUFFER_BIT | unfiltered))
        return fakegl_error(context, GL_INVALID_VALUE, "the mask %#x has unknown bits", mask);
    if (filter != GL_NEAREST && filter != GL_LINEAR)
        return fakegl_invalid_enum(context, filter, "blit filter");
    return filter == GL_NEAREST || !(mask & unfiltered) ||
           fakegl_error(context, GL_INVALID_OPERATION, "depth and stencil cannot be filtered");
}

static raster_corners clip_of(const fakegl_context *context) {
    const raster_rect box = context->state.scissor;
    if (!context->state.scissor_test)
        return (raster_corners){0, 0, INT32_MAX, INT32_MAX};
    return (raster_corners){box.x, box.y, (int32_t)ASSAY_MIN((int64_t)box.x + box.width, INT32_MAX),
                            (int32_t)ASSAY_MIN((int64_t)box.y + box.height, INT32_MAX)};
}

/// The part of a plane that lies within its framebuffer.
static raster_image view_of(const raster_image *image, fakegl_plane plane,
                            const fakegl_completeness *size) {
    return raster_image_crop(image, (raster_box){0, 0, plane.layer, size->width, size->height, 1});
}

/// How much of the span between `a` and `b` lies from `low` to `high`, and within `size`.
static uint64_t overlap(int64_t a, int64_t b, int64_t low, int64_t high, int64_t size) {
    low = ASSAY_MAX(low, 0);
    high = ASSAY_MIN(high, size);
    const int64_t first = ASSAY_MIN(a, b), end = ASSAY_MAX(a, b);
    const int64_t length = ASSAY_MIN(end, high) - ASSAY_MAX(first, low);
    return (uint64_t)ASSAY_MAX(length, 0);
}

static uint64_t pixels_written(const raster_blit *blit) {
    const raster_corners to = blit->to_corners, clip = blit->clip;
    return overlap(to.x0, to.x1, clip.x0, clip.x1, blit->to->width) *
           overlap(to.y0, to.y1, clip.y0, clip.y1, blit->to->height);
}

void fakegl_gl_blit_framebuffer(fakegl_context *context, GLint srcX0, GLint srcY0, GLint srcX1,
                                GLint srcY1, GLint dstX0, GLint dstY0, GLint dstX1, GLint dstY1,
                                GLbitfield mask, GLenum filter) {
    fakegl_completeness read;
    fakegl_completeness draw;
    if (!check_arguments(context, mask, filter) ||
        !fakegl_require_complete(context, &context->textures->read, &read) ||
        !fakegl_require_complete(context, &context->textures->draw, &draw))
        return;
    raster_image to;
    raster_image from;
    raster_blit blit = {.to = &to,
                        .from = &from,
                        .to_corners = {dstX0, dstY0, dstX1, dstY1},
                        .from_corners = {srcX0, srcY0, srcX1, srcY1},
                        .clip = clip_of(context),
                        .linear = filter == GL_LINEAR};
    const transfers list = list_transfers(context->textures, mask);
    const char *fault = blit_fault(&list, &blit, read.samples, draw.samples);
    if (fault) {
        fakegl_error(context, GL_INVALID_OPERATION, "%s", fault);
        return;
    }
    for (const transfer *item = list.items; item < list.items + list.count; item++) {
        from = view_of(fakegl_storage_read(context->gpu, item->from.storage), item->from, &read);
        to = view_of(fakegl_storage_write(context->gpu, item->to.storage), item->to, &draw);
        blit.channel_set = item->channel_set;
        raster_copy_scaled(context->raster, &blit);
        fakegl_count_resampling(context, pixels_written(&blit),
                                blit.linear ? 4 : (uint32_t)ASSAY_MAX(read.samples, 1));
    }
}

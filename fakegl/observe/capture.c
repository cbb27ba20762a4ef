// Copies the attachments of a frame, from the top row down.
#include "observe/capture.h"

#include "base/float_state.h"
#include "gl/texture/state.h"
#include "observe/frames.h"
#include "record/state.h"

#include <stdio.h>

enum {
    CHANNELS = 4
};

/// A plane, and which of its parts: colour, depth or stencil.
typedef struct plane_key {
    const fakegl_storage *storage;
    int32_t layer, part;
} plane_key;

typedef struct capturer {
    const fakegl_context *context;
    assay_spool *spool;
    assay_error *error;
    assay_map *captured; ///< Of `plane_key`.
} capturer;

static plane_key key_of(fakegl_plane plane, fakegl_slot slot) {
    return (plane_key){plane.storage, plane.layer,
                       slot < FAKEGL_SLOT_DEPTH ? FAKEGL_SLOT_COLOR : slot};
}

static bool has_target(const fakegl_targets *targets, GLuint name) {
    for (size_t at = targets->framebuffers.count; at-- > 0;)
        if (targets->framebuffers.items[at] == name)
            return true;
    return false;
}

static bool add_image(fakegl_targets *targets, const fakegl_attachment *attached,
                      fakegl_slot slot) {
    const fakegl_object_record *record = &attached->object->record;
    const fakegl_drawn_image image = {record->type,   record->name,    attached->level,
                                      attached->face, attached->layer, slot};
    return assay_map_find(&targets->known_images, &image, sizeof image) ||
           (assay_map_put(&targets->known_images, &image, sizeof image, 0) &&
            ASSAY_PUSH(&targets->images, image));
}

bool fakegl_targets_add(fakegl_targets *targets, const fakegl_context *context) {
    const fakegl_framebuffer *framebuffer = context->textures->draw.framebuffer;
    const GLuint name = fakegl_object_name(framebuffer);
    for (fakegl_slot slot = 0; name && slot < FAKEGL_SLOT_COUNT; slot++)
        if (framebuffer->attachments[slot].object &&
            !add_image(targets, &framebuffer->attachments[slot], slot))
            return false;
    return has_target(targets, name) || ASSAY_PUSH(&targets->framebuffers, name);
}

void fakegl_targets_free(fakegl_targets *targets) {
    ASSAY_ARRAY_FREE(&targets->framebuffers);
    ASSAY_ARRAY_FREE(&targets->images);
    assay_map_free(&targets->known_images);
}

/// The type that holds the values of an attachment exactly, or none if its picture does.
static assay_texel_type exact_type(const raster_format_info *info, fakegl_slot slot) {
    if (slot == FAKEGL_SLOT_STENCIL)
        return ASSAY_TEXELS_NONE;
    const bool fits_a_byte = info->channels[0].bits <= 8;
    switch (info->kind) {
    case RASTER_KIND_UNORM:
    case RASTER_KIND_SRGB: return fits_a_byte ? ASSAY_TEXELS_NONE : ASSAY_TEXELS_FLOAT;
    case RASTER_KIND_UINT: return fits_a_byte ? ASSAY_TEXELS_NONE : ASSAY_TEXELS_UINT;
    case RASTER_KIND_SINT: return ASSAY_TEXELS_INT;
    default: return ASSAY_TEXELS_FLOAT;
    }
}

static void copy_color(const raster_image *from, const assay_spooled_image *into) {
    static const raster_format formats[] = {[ASSAY_TEXELS_FLOAT] = RASTER_FORMAT_RGBA32F,
                                            [ASSAY_TEXELS_INT] = RASTER_FORMAT_RGBA32I,
                                            [ASSAY_TEXELS_UINT] = RASTER_FORMAT_RGBA32UI};
    const size_t width = (size_t)from->width;
    for (int32_t y = 0; y < from->height; y++) {
        const raster_image row =
            raster_image_crop(from, (raster_box){0, from->height - 1 - y, 0, from->width, 1, 1});
        const size_t first = (size_t)y * width * CHANNELS;
        fakegl_image_to_bytes(&row, into->picture.pixels + first);
        if (into->texels.type == ASSAY_TEXELS_NONE)
            continue;
        const raster_image exact = {(uint8_t *)((raster_scalar *)into->texels.values + first),
                                    formats[into->texels.type],
                                    from->width,
                                    1,
                                    1,
                                    1};
        raster_image_copy(&exact, &row);
    }
}

/// Both are shown as grey. Of several samples the first is taken, as in a blit.
static void copy_depth_or_stencil(const raster_image *from, fakegl_slot slot,
                                  const assay_spooled_image *into) {
    uint8_t *pixel = into->picture.pixels;
    float *exact = (float *)into->texels.values;
    for (int32_t y = from->height - 1; y >= 0; y--) {
        for (int32_t x = 0; x < from->width; x++, pixel += CHANNELS) {
            raster_scalar value[CHANNELS];
            raster_format_decode_texel(from->format, raster_image_texel(from, x, y, 0), value);
            pixel[CHANNELS - 1] = UINT8_MAX;
            if (slot == FAKEGL_SLOT_STENCIL) {
                memset(pixel, (uint8_t)value[RASTER_CHANNEL_STENCIL].u, CHANNELS - 1);
                continue;
            }
            const float depth = value[RASTER_CHANNEL_DEPTH].f;
            memset(pixel, (uint8_t)(ASSAY_CLAMP(depth, 0, 1) * UINT8_MAX), CHANNELS - 1);
            memcpy(exact, (const float[CHANNELS]){depth, depth, depth, 1}, sizeof value);
            exact += CHANNELS;
        }
    }
}

/// Adds an image of the part of a plane that its framebuffer covers.
static assay_status capture_plane(const capturer *self, const char *name, fakegl_plane plane,
                                  fakegl_slot slot, const fakegl_completeness *size) {
    const raster_image from =
        raster_image_crop(fakegl_storage_read(self->context->gpu, plane.storage),
                          (raster_box){0, 0, plane.layer, size->width, size->height, 1});
    const plane_key key = key_of(plane, slot);
    if (!assay_map_put(self->captured, &key, sizeof key, 0))
        return assay_fail_memory(self->error);
    assay_spooled_image image;
    ASSAY_TRY(assay_spool_add(self->spool, name, (uint32_t)size->width, (uint32_t)size->height,
                              exact_type(raster_format_describe(from.format), slot), &image,
                              self->error));
    if (slot < FAKEGL_SLOT_DEPTH)
        copy_color(&from, &image);
    else
        copy_depth_or_stencil(&from, slot, &image);
    return ASSAY_OK;
}

/// `target` is 1 for the framebuffer that the frame shows.
static void name_plane(char name[ASSAY_SPOOL_NAME_SIZE], uint32_t target, fakegl_slot slot) {
    const int length = target > 1 ? snprintf(name, ASSAY_SPOOL_NAME_SIZE, "target%u-", target) : 0;
    const size_t room = ASSAY_SPOOL_NAME_SIZE - (size_t)length;
    if (slot < FAKEGL_SLOT_DEPTH)
        snprintf(name + length, room, "color%u", slot - FAKEGL_SLOT_COLOR);
    else
        snprintf(name + length, room, "%s", slot == FAKEGL_SLOT_DEPTH ? "depth" : "stencil");
}

/// `shown` becomes the frame's own picture. The depth and stencil of a surface are never seen.
static assay_status capture_framebuffer(const capturer *self,
                                        const fakegl_framebuffer_binding *binding,
                                        fakegl_plane shown, uint32_t target) {
    const fakegl_completeness size = fakegl_framebuffer_check(self->context, binding);
    if (size.reason || size.width == 0 || size.height == 0)
        return ASSAY_OK;
    if (shown.storage)
        ASSAY_TRY(capture_plane(self, "", shown, FAKEGL_SLOT_COLOR, &size));
    const fakegl_slot end = fakegl_is_default(binding) ? FAKEGL_SLOT_COLOR + 1 : FAKEGL_SLOT_COUNT;
    for (fakegl_slot slot = 0; slot < end; slot++) {
        const fakegl_plane plane = fakegl_plane_at(binding, slot);
        if (!plane.storage || !plane.storage->is_written ||
            (plane.storage == shown.storage && plane.layer == shown.layer))
            continue;
        char name[ASSAY_SPOOL_NAME_SIZE];
        name_plane(name, target, slot);
        ASSAY_TRY(capture_plane(self, name, plane, slot, &size));
    }
    return ASSAY_OK;
}

/// An image that has since been detached, or has outlived its framebuffer, is a target by itself.
static assay_status capture_if_missed(const capturer *self, const fakegl_drawn_image *image,
                                      uint32_t *target) {
    fakegl_framebuffer alone = {.object.record.name = UINT32_MAX};
    alone.attachments[image->slot] = (fakegl_attachment){
        (fakegl_object *)fakegl_ledger_find(self->context, image->type, image->name), image->level,
        image->face, image->layer};
    const fakegl_framebuffer_binding binding = {&alone};
    if (!alone.attachments[image->slot].object ||
        fakegl_framebuffer_check(self->context, &binding).reason)
        return ASSAY_OK;
    const plane_key key = key_of(fakegl_plane_at(&binding, image->slot), image->slot);
    return assay_map_find(self->captured, &key, sizeof key) || !key.storage->is_written
               ? ASSAY_OK
               : capture_framebuffer(self, &binding, (fakegl_plane){0}, ++*target);
}

/// Images that have been deleted since were steps on the way.
static assay_status capture_others(const capturer *self, const fakegl_targets *drawn,
                                   GLuint shown) {
    uint32_t target = 1;
    for (size_t at = 0; at < drawn->framebuffers.count; at++) {
        const GLuint name = drawn->framebuffers.items[at];
        const fakegl_framebuffer_binding binding = {fakegl_framebuffer_find(self->context, name),
                                                    self->context->textures->draw.surface};
        if (binding.framebuffer && name != shown)
            ASSAY_TRY(capture_framebuffer(self, &binding, (fakegl_plane){0}, ++target));
    }
    for (size_t at = 0; at < drawn->images.count; at++)
        ASSAY_TRY(capture_if_missed(self, &drawn->images.items[at], &target));
    return ASSAY_OK;
}

static assay_status capture(const capturer *self, fakegl_frame_end how,
                            const fakegl_targets *drawn) {
    const fakegl_context *context = self->context;
    const fakegl_framebuffer_binding surface = {fakegl_framebuffer_find(context, 0),
                                                context->textures->draw.surface};
    const fakegl_framebuffer_binding *binding = &surface;
    fakegl_plane shown = fakegl_plane_at(&surface, FAKEGL_SLOT_COLOR);
    if (how == FAKEGL_FRAME_END_FINISH) {
        binding = &context->textures->draw;
        shown = fakegl_draw_plane(binding, 0);
    } else if (how == FAKEGL_FRAME_END_READBACK) {
        binding = &context->textures->read;
        shown = fakegl_read_plane(binding);
    }
    ASSAY_TRY(capture_framebuffer(self, binding, shown, 1));
    const GLuint name = fakegl_object_name(binding->framebuffer);
    return how == FAKEGL_FRAME_END_FINISH || !has_target(drawn, name)
               ? capture_others(self, drawn, name)
               : ASSAY_OK;
}

assay_status fakegl_capture_frame(const fakegl_context *context, fakegl_frame_end how,
                                  const fakegl_targets *drawn, assay_spool *spool,
                                  assay_error *error) {
    if (!context || context->record.lost)
        return ASSAY_OK;
    const assay_float_state float_state = assay_float_state_enter();
    assay_map captured = {0};
    const assay_status status = capture(&(capturer){context, spool, error, &captured}, how, drawn);
    assay_map_free(&captured);
    assay_float_state_leave(float_state);
    return status;
}

// The end of a frame, and its image.
#include "observe/frames.h"

#include "gl/debug/debug.h"
#include "gl/texture/state.h"
#include "gl/texture/textures.h"
#include "record/state.h"

void fakegl_end_frame(fakegl_recorder *recorder, fakegl_context *context, fakegl_frame_end how) {
    fakegl_recorder_settle(recorder);
    fakegl_growth_end_frame(recorder);
    recorder->counters.frames++;
    FAKEGL_TELL(recorder, frame_ended, context, how);
    fakegl_timeline_end_frame(recorder);
    fakegl_faults_at_frame(recorder);
}

void fakegl_record_swap(fakegl_context *context) {
    fakegl_recorder *recorder = fakegl_recorder_of(context);
    if (recorder->options.frame_end == FAKEGL_FRAME_END_SWAP)
        fakegl_end_frame(recorder, context, FAKEGL_FRAME_END_SWAP);
    fakegl_debug_deliver(context);
}

void fakegl_flip_rows(assay_image *image) {
    uint32_t *top = (uint32_t *)image->pixels;
    uint32_t *bottom = top + (size_t)(image->height - 1) * image->width;
    for (; top < bottom; top += image->width, bottom -= image->width) {
        for (uint32_t x = 0; x < image->width; x++) {
            const uint32_t pixel = top[x];
            top[x] = bottom[x];
            bottom[x] = pixel;
        }
    }
}

/// Makes an image of a size that may be zero.
static assay_status create_image(uint32_t width, uint32_t height, assay_image *image,
                                 assay_error *error) {
    *image = (assay_image){0};
    return width && height ? assay_image_create(width, height, image, error) : ASSAY_OK;
}

assay_status fakegl_snapshot(const fakegl_context *context, GLenum target, assay_image *image,
                             assay_error *error) {
    uint32_t width, height;
    const bool exists = fakegl_framebuffer_size(context, target, &width, &height);
    ASSAY_TRY(create_image(exists ? width : 0, height, image, error));
    if (image->pixels && fakegl_framebuffer_snapshot(context, target, image->pixels))
        fakegl_flip_rows(image);
    return ASSAY_OK;
}

assay_status fakegl_frame_image(const fakegl_context *context, fakegl_frame_end how,
                                assay_image *image, assay_error *error) {
    *image = (assay_image){0};
    if (!context || context->record.lost)
        return ASSAY_OK;
    if (how != FAKEGL_FRAME_END_SWAP)
        return fakegl_snapshot(
            context, how == FAKEGL_FRAME_END_FINISH ? GL_DRAW_FRAMEBUFFER : GL_READ_FRAMEBUFFER,
            image, error);
    const fakegl_surface_buffers *surface = context->textures->draw.surface;
    if (!surface)
        return ASSAY_OK;
    ASSAY_TRY(create_image(surface->color.image.width, surface->color.image.height, image, error));
    if (image->pixels) {
        fakegl_surface_buffers_read(context->gpu, surface, image->pixels);
        fakegl_flip_rows(image);
    }
    return ASSAY_OK;
}

// Reading pixels back, as images have them: top row first, with straight alpha if asked.
#include "private.h"

enum {
    PIXEL_SIZE = 4
};

static void flip_rows(uint8_t *pixels, size_t row_size, uint32_t height) {
    uint8_t spare[1024];
    for (uint32_t y = 0; y < height / 2; y++) {
        uint8_t *top = pixels + y * row_size, *bottom = pixels + (height - 1 - y) * row_size;
        for (size_t done = 0; done < row_size; done += sizeof spare) {
            const size_t size = ASSAY_MIN(sizeof spare, row_size - done);
            memcpy(spare, top + done, size);
            memcpy(top + done, bottom + done, size);
            memcpy(bottom + done, spare, size);
        }
    }
}

static void unpremultiply(uint8_t *pixels, size_t size) {
    for (uint8_t *pixel = pixels; pixel < pixels + size; pixel += PIXEL_SIZE) {
        const unsigned alpha = pixel[3];
        if (alpha == 255)
            continue;
        for (int channel = 0; channel < 3; channel++) {
            const unsigned value = alpha ? (pixel[channel] * 255u + alpha / 2) / alpha : 0;
            pixel[channel] = (uint8_t)ASSAY_MIN(value, 255);
        }
    }
}

assay_status assay_device_read(assay_device *device, assay_framebuffer source, assay_alpha alpha,
                               uint8_t *pixels, size_t size) {
    const size_t row_size = (size_t)source.width * PIXEL_SIZE, needed = row_size * source.height;
    if (size < needed)
        return assay_fail(device->error, ASSAY_ERROR_ARGUMENT,
                          "%ux%u pixels need %zu bytes, and there is room for %zu", source.width,
                          source.height, needed, size);
    const assay_gl *gl = &device->gl;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, source.name);
    gl->ReadPixels(0, 0, (GLsizei)source.width, (GLsizei)source.height, GL_RGBA, GL_UNSIGNED_BYTE,
                   pixels);
    ASSAY_TRY(assay_device_check(device, "reading pixels"));
    flip_rows(pixels, row_size, source.height);
    if (alpha == ASSAY_ALPHA_STRAIGHT)
        unpremultiply(pixels, needed);
    return ASSAY_OK;
}

assay_status assay_device_read_pixels(assay_device *device, assay_alpha alpha, uint8_t *pixels,
                                      size_t size) {
    if (device->width != device->surface_width || device->height != device->surface_height)
        return assay_fail(device->error, ASSAY_ERROR_STATE, "no frame of %ux%u has been drawn",
                          device->width, device->height);
    if (device->lost)
        return assay_fail_lost(device);
    ASSAY_TRY(assay_device_enter(device));
    assay_device_clear_surface(device);
    return assay_device_read(device, assay_device_backbuffer(device), alpha, pixels, size);
}

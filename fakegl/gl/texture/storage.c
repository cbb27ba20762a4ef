// Makes and frees storage, and keeps it in step with the draws that are still pending.
#include "gl/texture/storage.h"

#include "record/state.h"

bool fakegl_storage_create(fakegl_storage *storage, const fakegl_format *format, raster_box box,
                           int32_t samples) {
    *storage = (fakegl_storage){0};
    if (!raster_image_create(&storage->image, format->storage, box.width, box.height, box.layers,
                             samples))
        return false;
    storage->format = format;
    return true;
}

void fakegl_storage_destroy(fakegl_gpu *gpu, fakegl_storage *storage) {
    fakegl_storage_write(gpu, storage);
    if (storage->note)
        FAKEGL_TELL(gpu->recorder, image_freed, storage->note);
    raster_image_destroy(&storage->image);
    *storage = (fakegl_storage){0};
}

uint64_t fakegl_format_bytes(const fakegl_format *format, raster_box box, int32_t samples) {
    if (format->compression)
        return raster_compressed_size(format->compression, box.width, box.height, box.layers);
    return (uint64_t)box.width * (uint64_t)box.height * (uint64_t)box.layers * (uint64_t)samples *
           fakegl_format_info(format)->size;
}

uint64_t fakegl_storage_bytes(const fakegl_storage *storage) {
    if (!storage->format)
        return 0;
    return fakegl_format_bytes(storage->format, fakegl_storage_box(storage),
                               storage->image.samples);
}

raster_box fakegl_storage_box(const fakegl_storage *storage) {
    const raster_image *image = &storage->image;
    return (raster_box){.width = image->width, .height = image->height, .layers = image->layers};
}

const raster_image *fakegl_storage_read(fakegl_gpu *gpu, const fakegl_storage *storage) {
    if (storage->image.texels)
        raster_prepare_read(gpu->raster, storage->image.texels, raster_image_size(&storage->image));
    return &storage->image;
}

const raster_image *fakegl_storage_write(fakegl_gpu *gpu, fakegl_storage *storage) {
    if (storage->image.texels)
        raster_prepare_write(gpu->raster, storage->image.texels,
                             raster_image_size(&storage->image));
    storage->is_written = true;
    storage->revision++;
    return &storage->image;
}

bool fakegl_storage_is_renderable(const fakegl_context *context, const fakegl_storage *storage) {
    const fakegl_format *format = storage->format;
    if (!format || !fakegl_format_is_renderable(context, format))
        return false;
    return !storage->is_unsized ||
           (format->name != GL_RGBA32F &&
            (format->name != GL_RGB16F || !fakegl_follows(context, FAKEGL_RULE_NO_UNSIZED_RGB16F)));
}

GLint fakegl_storage_samples(const fakegl_storage *storage) {
    return storage->image.samples > 1 ? storage->image.samples : 0;
}

// An image with a GL format: one level of a texture, a renderbuffer, or a buffer of a surface.
#pragma once

#include "gl/texture/formats.h"

/// Zero is no storage at all.
typedef struct fakegl_storage {
    raster_image image;
    const fakegl_format *format; ///< NULL until it has been specified.
    bool is_unsized;             ///< It was asked for by an unsized name, such as GL_RGBA.
    bool is_written;   ///< Something has been stored in it since it was made or discarded.
    uint64_t revision; ///< Counts its changes, other than by draws and clears.
    void *note;        ///< A listener's, which is told when the storage goes.
} fakegl_storage;

/// Makes zeroed storage with the size of `box`. False if it is too large or memory ran out.
bool fakegl_storage_create(fakegl_storage *storage, const fakegl_format *format, raster_box box,
                           int32_t samples);

/// Completes the draws that use the storage, and frees it.
void fakegl_storage_destroy(fakegl_gpu *gpu, fakegl_storage *storage);

/// What the ledger counts for storage of this size: texels or blocks, as the program gave them.
uint64_t fakegl_format_bytes(const fakegl_format *format, raster_box box, int32_t samples);

/// The same for storage that exists; 0 if it has no format.
uint64_t fakegl_storage_bytes(const fakegl_storage *storage);

/// The whole of the storage.
raster_box fakegl_storage_box(const fakegl_storage *storage);

/// Completes the draws that write the storage, and returns its image.
const raster_image *fakegl_storage_read(fakegl_gpu *gpu, const fakegl_storage *storage);

/// Completes the draws that use the storage, marks it as written, and returns its image.
const raster_image *fakegl_storage_write(fakegl_gpu *gpu, fakegl_storage *storage);

/// Whether the context can draw to it. No extension lets it draw to unsized RGBA floats, nor in ES
/// 2 to unsized RGB halves.
bool fakegl_storage_is_renderable(const fakegl_context *context, const fakegl_storage *storage);

/// What GL_SAMPLES says of it: 0 unless it is multisampled.
GLint fakegl_storage_samples(const fakegl_storage *storage);

// Hashes of uploaded images. Each is a sum over rows, so that a small upload costs only its rows.
#include "observe/draws/state.h"

#include <xxhash.h>

uint64_t fakegl_hash_of_rows(const raster_image *image, raster_box box) {
    const size_t size = (size_t)box.width * raster_format_describe(image->format)->size;
    const int64_t end = ASSAY_MIN((int64_t)box.y + box.height, image->height);
    uint64_t sum = 0;
    for (int32_t layer = 0; layer < box.layers && image->texels; layer++)
        for (int32_t y = ASSAY_MAX(box.y, 0); y < end; y++)
            sum += XXH3_64bits_withSeed(raster_image_texel(image, box.x, y, layer), size,
                                        (uint64_t)layer << 32 | (uint32_t)y);
    return sum;
}

uint64_t fakegl_hash_of_image(fakegl_draw_log *log, fakegl_storage *storage) {
    fakegl_image_note *note = fakegl_note_of(log, storage);
    if (note && note->hash_revision != storage->revision + 1) {
        note->hash = fakegl_hash_of_rows(&storage->image, fakegl_storage_box(storage));
        note->hash_revision = storage->revision + 1;
    }
    return note ? note->hash : 0;
}

static uint64_t hash_patched_rows(const fakegl_storage *storage, const fakegl_entry *entry) {
    raster_box rows = fakegl_storage_box(storage);
    rows.y = (int32_t)entry->arguments[3].integer;
    rows.height = (int32_t)entry->arguments[5].integer;
    return fakegl_hash_of_rows(&storage->image, rows);
}

/// The call has not been checked yet.
void fakegl_begin_patch(fakegl_draw_log *log, const fakegl_entry *entry) {
    const int64_t level = entry->arguments[1].integer;
    if (level < 0 || level >= RASTER_MAX_LEVELS)
        return;
    const fakegl_storage *storage = fakegl_texture_storage(
        fakegl_image_named(entry->context, (GLenum)entry->arguments[0].integer, (GLint)level));
    fakegl_image_note *note = storage->note;
    if (!note || note->is_drawn || note->hash_revision != storage->revision + 1)
        return;
    note->hash -= hash_patched_rows(storage, entry);
    log->patched = storage;
}

void fakegl_end_patch(fakegl_draw_log *log, const fakegl_entry *entry) {
    fakegl_image_note *note = log->patched->note;
    note->hash += hash_patched_rows(log->patched, entry);
    note->hash_revision = log->patched->revision + 1;
    log->patched = NULL;
}

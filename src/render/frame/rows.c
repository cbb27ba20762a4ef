// Row stores. Rows run along the lines of a texture, and a bitmap of two levels finds the dirty
// ones in order, in time that follows their number.
#include "assay/rows.h"

#include "frame/storage.h"

enum {
    /// Dirty rows with fewer clean ones than this between them are uploaded together.
    MERGED_GAP = 8,
    WORD_BITS = 64,
};

struct assay_row_store {
    assay_backend *backend;
    assay_row_store_desc desc;
    uint32_t row_size; ///< in bytes
    uint32_t count;
    assay_bytes rows;

    assay_gl_name texture;
    uint32_t texel_capacity;
    uint32_t uploaded;                 ///< rows from here on have yet to be sent
    ASSAY_ARRAY(uint64_t) dirty_rows;  ///< a bit for each row below `uploaded`
    ASSAY_ARRAY(uint64_t) dirty_words; ///< a bit for each word of those that is not zero
    bool any_dirty;
};

assay_status assay_row_store_create(assay_backend *backend, const assay_row_store_desc *desc,
                                    assay_row_store **store) {
    *store = NULL;
    const char *label = desc->label ? desc->label : "rows";
    if ((desc->format != ASSAY_FORMAT_RGBA8 && desc->format != ASSAY_FORMAT_RGBA32F) ||
        desc->texels_per_row == 0 || desc->texels_per_row > ASSAY_MAX_ROW_TEXELS)
        return assay_fail(backend->error, ASSAY_ERROR_ARGUMENT,
                          "row store \"%s\": a row has 1 to %d texels of RGBA8 or RGBA32F", label,
                          ASSAY_MAX_ROW_TEXELS);
    *store = ASSAY_NEW(assay_row_store);
    if (!*store)
        return assay_fail_memory(backend->error);
    **store = (assay_row_store){backend, *desc,
                                desc->texels_per_row * assay_format_info_of(desc->format)->size};
    (*store)->desc.label = label;
    return ASSAY_OK;
}

void assay_row_store_destroy(assay_row_store *store) {
    if (!store)
        return;
    assay_row_store_release(store);
    ASSAY_ARRAY_FREE(&store->rows);
    ASSAY_ARRAY_FREE(&store->dirty_rows);
    ASSAY_ARRAY_FREE(&store->dirty_words);
    assay_free(store);
}

/// Has every row sent again.
static void forget_upload(assay_row_store *store) {
    store->uploaded = 0;
    store->dirty_rows.count = store->dirty_words.count = 0;
    store->any_dirty = false;
}

void assay_row_store_clear(assay_row_store *store) {
    if (!store)
        return;
    store->count = 0;
    store->rows.count = 0;
    forget_upload(store);
}

void assay_row_store_release(assay_row_store *store) {
    if (!store)
        return;
    assay_gl_name_delete(store->backend->device, ASSAY_GL_TEXTURE, &store->texture);
    forget_upload(store);
}

uint32_t assay_row_store_count(const assay_row_store *store) {
    return store->count;
}

void *assay_row_store_append(assay_row_store *store, uint32_t count) {
    if (count == 0 || count > ASSAY_MAX_ROWS - store->count) {
        assay_fail(store->backend->error, ASSAY_ERROR_LIMIT,
                   "row store \"%s\": cannot add %u rows to %u", store->desc.label, count,
                   store->count);
        return NULL;
    }
    void *first = ASSAY_EXTEND(&store->rows, (size_t)count * store->row_size);
    if (first)
        store->count += count;
    else
        assay_fail_memory(store->backend->error);
    return first;
}

/// Extends both bitmaps over the uploaded rows.
__attribute__((cold, noinline)) static bool cover_uploaded(assay_row_store *store) {
    const size_t words = store->uploaded / WORD_BITS + 1, summaries = words / WORD_BITS + 1;
    if (!ASSAY_RESERVE(&store->dirty_rows, words) || !ASSAY_RESERVE(&store->dirty_words, summaries))
        return false;
    while (store->dirty_rows.count < words)
        store->dirty_rows.items[store->dirty_rows.count++] = 0;
    while (store->dirty_words.count < summaries)
        store->dirty_words.items[store->dirty_words.count++] = 0;
    return true;
}

ASSAY_INLINE void patch(assay_row_store *store, uint32_t row, size_t offset, const void *bytes,
                        size_t size) {
    if (row >= store->count || offset > store->row_size || size > store->row_size - offset)
        return;
    uint8_t *target = store->rows.items + (size_t)row * store->row_size + offset;
    if (memcmp(target, bytes, size) == 0)
        return;
    memcpy(target, bytes, size);
    if (row >= store->uploaded)
        return;
    const uint32_t word = row / WORD_BITS;
    if (word >= store->dirty_rows.count && !cover_uploaded(store)) {
        forget_upload(store);
        return;
    }
    store->dirty_rows.items[word] |= (uint64_t)1 << row % WORD_BITS;
    store->dirty_words.items[word / WORD_BITS] |= (uint64_t)1 << word % WORD_BITS;
    store->any_dirty = true;
}

void assay_row_store_patch(assay_row_store *store, uint32_t row, size_t offset, const void *bytes,
                           size_t size) {
    patch(store, row, offset, bytes, size);
}

void assay_row_stores_patch_shared(assay_row_store *transforms, assay_row_store *tints,
                                   uint32_t row, const assay_transform_row *transform,
                                   assay_color tint) {
    patch(transforms, row, 0, transform, sizeof *transform);
    patch(tints, row, 0, &tint, sizeof tint);
}

/// What every region of one upload needs.
typedef struct sender {
    const assay_gl *gl;
    const uint8_t *texels;
    assay_format_info format;
    uint32_t texels_per_row, shift;
    uint32_t uploads, rows; ///< sent so far
} sender;

/// Sends rows as at most three rectangles: the end of a line, whole lines, the start of one.
ASSAY_INLINE void send(sender *to, uint32_t first_row, uint32_t end_row) {
    const uint32_t line = 1u << to->shift, end = end_row * to->texels_per_row;
    for (uint32_t texel = first_row * to->texels_per_row; texel < end; to->uploads++) {
        const uint32_t x = texel & (line - 1), width = ASSAY_MIN(end - texel, line - x);
        const uint32_t height = ASSAY_UNLIKELY(width == line) ? (end - texel) >> to->shift : 1;
        to->gl->TexSubImage2D(GL_TEXTURE_2D, 0, (GLint)x, (GLint)(texel >> to->shift),
                              (GLsizei)width, (GLsizei)height, to->format.format, to->format.type,
                              to->texels + (size_t)texel * to->format.size);
        texel += width * height;
    }
    to->rows += end_row - first_row;
}

/// Returns a word of a bitmap, and clears it.
static uint64_t take_word(uint64_t *word) {
    const uint64_t bits = *word;
    *word = 0;
    return bits;
}

ASSAY_INLINE void send_dirty(assay_row_store *store, sender *to) {
    uint64_t *const dirty_rows = store->dirty_rows.items, *const dirty_words =
                                                              store->dirty_words.items;
    uint32_t first = 0, end = 0;
    for (uint32_t summary = 0; summary < store->dirty_words.count; summary++) {
        for (uint64_t words = take_word(&dirty_words[summary]); words; words &= words - 1) {
            const uint32_t word = summary * WORD_BITS + (uint32_t)__builtin_ctzll(words);
            for (uint64_t rows = take_word(&dirty_rows[word]); rows; rows &= rows - 1) {
                const uint32_t row = word * WORD_BITS + (uint32_t)__builtin_ctzll(rows);
                if (row - end >= MERGED_GAP || end == 0) {
                    send(to, first, end);
                    first = row;
                }
                end = row + 1;
            }
        }
    }
    send(to, first, end);
    store->any_dirty = false;
}

/// Makes a texture with room to spare. One of a single line is only as wide as it needs to be.
static assay_status grow(assay_row_store *store) {
    assay_device *device = store->backend->device;
    const assay_gl *gl = assay_device_gl(device);
    const uint32_t line = 1u << assay_row_line_shift(store->backend);
    const uint32_t needed = store->count * store->desc.texels_per_row, wanted = needed + needed / 4;
    const uint32_t width = ASSAY_MIN(wanted, line);
    const uint32_t height =
        ASSAY_MIN((wanted + line - 1) / line, assay_device_max_texture_size(device));
    if (width * height < needed)
        return assay_fail(store->backend->error, ASSAY_ERROR_LIMIT,
                          "row store \"%s\": %u rows are more than this driver's textures hold",
                          store->desc.label, store->count);
    assay_row_store_release(store);
    store->texture = assay_gl_name_create(device, ASSAY_GL_TEXTURE, store->desc.label);
    store->texel_capacity = width * height;
    gl->TexStorage2D(GL_TEXTURE_2D, 1, assay_format_info_of(store->desc.format)->internal_format,
                     (GLsizei)width, (GLsizei)height);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    const assay_status status = assay_device_check(device, store->desc.label);
    if (status != ASSAY_OK)
        assay_row_store_release(store);
    return status;
}

assay_status assay_row_store_upload(assay_row_store *store, bool *grew) {
    assay_device *device = store->backend->device;
    const bool grows =
        store->count > 0 && (!assay_gl_name_get(device, store->texture) ||
                             store->count * store->desc.texels_per_row > store->texel_capacity);
    if (grew)
        *grew = grows;
    if (grows)
        ASSAY_TRY(grow(store));
    if (!store->any_dirty && store->uploaded == store->count)
        return ASSAY_OK;
    assay_device_edit_texture(device, store->texture.name);
    sender to = {assay_device_gl(device), store->rows.items,
                 *assay_format_info_of(store->desc.format), store->desc.texels_per_row,
                 assay_row_line_shift(store->backend)};
    if (store->any_dirty)
        send_dirty(store, &to);
    send(&to, store->uploaded, store->count);
    store->uploaded = store->count;
    store->backend->counting.row_uploads += to.uploads;
    store->backend->counting.row_upload_bytes += (uint64_t)to.rows * store->row_size;
    return ASSAY_OK;
}

void assay_row_store_bind(const assay_row_store *store, uint32_t unit) {
    assay_device *device = store->backend->device;
    assay_device_bind_texture(device, unit, assay_gl_name_get(device, store->texture));
}

/// Row stores: per-node data in a texture, uploaded by dirty regions.
///
/// The engine keeps transforms and tints in two of them. A renderer with per-node data of its own
/// keeps one in its bundle, and reads it with assay_fetch_row from <assay/rows.glsl>.
#pragma once

#include "assay/backend.h"
#include "assay/gl.h"

/// Rows on the CPU, and their texture.
typedef struct assay_row_store assay_row_store;

/// The most texels of one row.
enum {
    ASSAY_MAX_ROW_TEXELS = 16
};

/// Describes a row store.
typedef struct assay_row_store_desc {
    /// Must outlive the store.
    const char *label;
    /// ASSAY_FORMAT_RGBA8 or ASSAY_FORMAT_RGBA32F.
    assay_texel_format format;
    /// From 1 to ASSAY_MAX_ROW_TEXELS.
    uint32_t texels_per_row;
} assay_row_store_desc;

/// Creates an empty store. It touches no GL.
ASSAY_API assay_status assay_row_store_create(assay_backend *backend,
                                              const assay_row_store_desc *desc,
                                              assay_row_store **store);

/// Releases a store and frees it. Accepts NULL.
ASSAY_API void assay_row_store_destroy(assay_row_store *store);

/// Drops all rows, and keeps the memory. Accepts NULL.
ASSAY_API void assay_row_store_clear(assay_row_store *store);

/// How many rows there are.
ASSAY_API uint32_t assay_row_store_count(const assay_row_store *store);

/// Adds rows for the caller to fill, and returns the first; or NULL, with the error reported.
ASSAY_API void *assay_row_store_append(assay_row_store *store, uint32_t count);

/// Overwrites `size` bytes at `offset` in an existing row, and marks it dirty if they differ.
ASSAY_API void assay_row_store_patch(assay_row_store *store, uint32_t row, size_t offset,
                                     const void *bytes, size_t size);

/// Uploads what was added or patched, with gaps of under 8 rows merged. `*grew`, if not NULL,
/// says whether the texture had to be made anew.
ASSAY_API assay_status assay_row_store_upload(assay_row_store *store, bool *grew);

/// Binds the texture to a unit.
ASSAY_API void assay_row_store_bind(const assay_row_store *store, uint32_t unit);

/// Deletes the texture. The next upload makes it anew. Accepts NULL.
ASSAY_API void assay_row_store_release(assay_row_store *store);

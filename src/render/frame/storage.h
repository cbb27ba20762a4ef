/// Storage: the rows and instances behind draw lists. The views of a frame share one, which is
/// streamed; each bundle has its own, which stays.
#pragma once

#include "assay/ring.h"
#include "assay/rows.h"
#include "backend/backend.h"

/// One renderer's share of a storage.
typedef struct assay_lane {
    assay_bytes instances;
    assay_bytes sorted; ///< where instances are gathered, if draws were reordered
    uint32_t count;
    assay_ring *ring;     ///< for a frame
    assay_gl_name buffer; ///< for a bundle
    assay_renderer_bundle *own;
    uint32_t own_generation; ///< as its upload left it
    bool own_patched;
} assay_lane;

/// Rows are numbered as nodes are drawn.
typedef struct assay_storage {
    assay_backend *backend;
    const char *label;
    bool retained;
    bool uploaded;     ///< since it was last cleared or released
    bool patched;      ///< since it was last uploaded
    bool has_own;      ///< whether any lane has a bundle of its renderer's
    assay_lane *lanes; ///< one for each renderer
    uint32_t node_count;
    /// They end at the last row of a renderer that reads them.
    assay_row_store *transforms, *tints;
    ASSAY_ARRAY(uint32_t) user_data;
    assay_bytes row_renderers; ///< if it is retained
} assay_storage;

/// Sets up a zeroed storage. After a failure too, it is to be freed.
assay_status assay_storage_init(assay_storage *storage, assay_backend *backend, const char *label,
                                bool retained);

/// Releases and frees all that it holds.
void assay_storage_free(assay_storage *storage);

/// Empties it, and keeps its memory and its GL objects.
void assay_storage_clear(assay_storage *storage);

/// Deletes its GL objects.
void assay_storage_release(assay_storage *storage);

/// Adds a row for each of `nodes`, and sets their `first_row`.
assay_status assay_storage_add_rows(assay_storage *storage, const assay_renderer *renderer,
                                    assay_nodes *nodes);

/// Overwrites a row of a retained storage, if its renderer allows.
bool assay_storage_patch(assay_storage *storage, uint32_t row, const assay_placement *placement);

/// Sends what the GPU lacks: everything the first time, then only patches.
assay_status assay_storage_upload(assay_storage *storage);

/// Whether every renderer's own bundle still has the generation that its upload left.
bool assay_storage_is_current(const assay_storage *storage);

/// The buffer of a lane's instances, for a draw.
GLuint assay_lane_consume(assay_lane *lane);

/// Two RGBA32F texels. Only storage.c and <assay/transform.glsl> know their order.
typedef struct assay_transform_row {
    float values[8];
} assay_transform_row;

/// assay_row_store_patch on both shared stores, where the sizes are constants.
void assay_row_stores_patch_shared(assay_row_store *transforms, assay_row_store *tints,
                                   uint32_t row, const assay_transform_row *transform,
                                   assay_color tint);

// The stamps' own bundle. The engine makes one for each recording, and one for live draws.
#include "bundle.h"

#include <assay/rows.h>
#include <stdlib.h>

/// Three texels, which the vertex stage reads with assay_fetch_row.
typedef struct stamp_row {
    assay_affine transform;
    float snap, unused;
    float tint[4]; ///< premultiplied
} stamp_row;

typedef struct stamp_bundle {
    assay_renderer_bundle base;
    assay_row_store *rows;
    /// For each of those, the engine's row. They rise, with gaps where other renderers' nodes are.
    uint32_t *nodes;
    uint32_t capacity;
} stamp_bundle;

static stamp_row row_for(const assay_placement *placement) {
    const assay_color tint = placement->tint;
    const float alpha = tint.a / 255.0F, scale = alpha / 255;
    return (stamp_row){.transform = placement->transform,
                       .snap = (float)placement->snap,
                       .tint = {tint.r * scale, tint.g * scale, tint.b * scale, alpha}};
}

static bool make_room(stamp_bundle *own, uint32_t count) {
    if (count <= own->capacity)
        return true;
    uint32_t *nodes = realloc(own->nodes, 2 * (size_t)count * sizeof *nodes);
    if (!nodes)
        return false;
    own->nodes = nodes;
    own->capacity = 2 * count;
    return true;
}

assay_status stamp_bundle_add(assay_renderer *renderer, assay_renderer_bundle *bundle, uint32_t row,
                              const assay_placement *placement, uint32_t *own_row) {
    static const assay_row_store_desc desc = {"stamp rows", ASSAY_FORMAT_RGBA32F, 3};
    assay_backend *backend = assay_renderer_backend(renderer);
    stamp_bundle *own = (stamp_bundle *)bundle;
    if (!own->rows)
        ASSAY_TRY(assay_row_store_create(backend, &desc, &own->rows));
    *own_row = assay_row_store_count(own->rows);
    stamp_row *added = make_room(own, *own_row + 1) ? assay_row_store_append(own->rows, 1) : NULL;
    if (!added)
        return assay_fail_memory(assay_device_error(assay_backend_device(backend)));
    *added = row_for(placement);
    own->nodes[*own_row] = row;
    return ASSAY_OK;
}

void stamp_bundle_bind(const assay_renderer_bundle *bundle, uint32_t unit) {
    assay_row_store_bind(((const stamp_bundle *)bundle)->rows, unit);
}

static void reset(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    (void)renderer;
    assay_row_store_clear(((stamp_bundle *)bundle)->rows);
}

/// It sends only what was added or patched, and so serves for the patches too.
static assay_status upload(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    (void)renderer;
    bool grew = false;
    const assay_status status = assay_row_store_upload(((stamp_bundle *)bundle)->rows, &grew);
    bundle->generation += grew;
    return status;
}

static void release(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    (void)renderer;
    assay_row_store_release(((stamp_bundle *)bundle)->rows);
    bundle->generation++;
}

static void destroy(assay_renderer *renderer, assay_renderer_bundle *bundle) {
    (void)renderer;
    assay_row_store_destroy(((stamp_bundle *)bundle)->rows);
    free(((stamp_bundle *)bundle)->nodes);
}

static int compare_rows(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/// Overwrites the bytes from `start` to `end` of a node's row.
static void patch(assay_renderer_bundle *bundle, uint32_t row, stamp_row fresh, size_t start,
                  size_t end) {
    const stamp_bundle *own = (const stamp_bundle *)bundle;
    const uint32_t *found =
        bsearch(&row, own->nodes, assay_row_store_count(own->rows), sizeof row, compare_rows);
    assay_row_store_patch(own->rows, (uint32_t)(found - own->nodes), start,
                          (const char *)&fresh + start, end - start);
}

static void patch_transform(assay_renderer *renderer, assay_renderer_bundle *bundle, uint32_t row,
                            const assay_placement *placement) {
    (void)renderer;
    patch(bundle, row, row_for(placement), 0, offsetof(stamp_row, tint));
}

static void patch_tint(assay_renderer *renderer, assay_renderer_bundle *bundle, uint32_t row,
                       assay_color tint) {
    (void)renderer;
    patch(bundle, row, row_for(&(assay_placement){.tint = tint}), offsetof(stamp_row, tint),
          sizeof(stamp_row));
}

const assay_bundle_methods stamp_bundle_methods = {
    .size = sizeof(stamp_bundle),
    .reset = reset,
    .upload = upload,
    .release = release,
    .destroy = destroy,
    .patch_transform_row = patch_transform,
    .patch_tint_row = patch_tint,
    .flush_row_patches = upload,
};

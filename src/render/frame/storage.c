// Storage: packing rows, and getting them, the instances and renderers' bundles to the GPU.
#include "frame/storage.h"

ASSAY_INLINE void pack_transform(assay_transform_row *row, const assay_placement *placement,
                                 bool alternate) {
    const assay_affine *t = &placement->transform;
    const float snap = (float)(int)placement->snap;
    if (alternate) {
        *row = (assay_transform_row){{0, snap, t->ty, t->tx, t->d, t->c, t->b, t->a}};
        return;
    }
    memcpy(row->values, t, sizeof *t);
    row->values[6] = snap;
    row->values[7] = 0;
}

/// An opaque tint, as most are, is copied as one word.
ASSAY_INLINE void pack_tint(assay_color *row, const assay_placement *placement, bool alternate) {
    if (ASSAY_LIKELY(placement->tint.a == UINT8_MAX))
        memcpy(row, &placement->tint, sizeof *row);
    else
        *row = assay_color_premultiply(placement->tint);
    if (alternate)
        *row = (assay_color){row->a, row->b, row->g, row->r};
}

assay_status assay_storage_init(assay_storage *storage, assay_backend *backend, const char *label,
                                bool retained) {
    *storage = (assay_storage){backend, label, retained};
    storage->lanes = assay_allocate(backend->renderers.count, sizeof *storage->lanes);
    if (!storage->lanes)
        return assay_fail_memory(backend->error);
    const assay_row_store_desc transforms = {"transform rows", ASSAY_FORMAT_RGBA32F, 2};
    const assay_row_store_desc tints = {"tint rows", ASSAY_FORMAT_RGBA8, 1};
    ASSAY_TRY(assay_row_store_create(backend, &transforms, &storage->transforms));
    return assay_row_store_create(backend, &tints, &storage->tints);
}

static size_t lane_count(const assay_storage *storage) {
    return storage->lanes ? storage->backend->renderers.count : 0;
}

static assay_renderer *renderer_of(const assay_storage *storage, size_t lane) {
    return storage->backend->renderers.items[lane];
}

void assay_storage_release(assay_storage *storage) {
    for (size_t i = 0; i < lane_count(storage); i++) {
        assay_lane *lane = &storage->lanes[i];
        assay_renderer *renderer = renderer_of(storage, i);
        assay_ring_destroy(lane->ring);
        lane->ring = NULL;
        assay_gl_name_delete(storage->backend->device, ASSAY_GL_BUFFER, &lane->buffer);
        if (!lane->own || !renderer->type->bundle->release)
            continue;
        const bool current = assay_device_enter(storage->backend->device) == ASSAY_OK;
        renderer->type->bundle->release(renderer, lane->own);
        if (current && !renderer->type->keeps_state_cache)
            assay_device_restore_state(storage->backend->device);
    }
    assay_row_store_release(storage->transforms);
    assay_row_store_release(storage->tints);
    storage->uploaded = false;
}

void assay_storage_free(assay_storage *storage) {
    assay_storage_release(storage);
    for (size_t i = 0; i < lane_count(storage); i++) {
        assay_lane *lane = &storage->lanes[i];
        assay_renderer *renderer = renderer_of(storage, i);
        if (lane->own && renderer->type->bundle->destroy)
            renderer->type->bundle->destroy(renderer, lane->own);
        assay_free(lane->own);
        ASSAY_ARRAY_FREE(&lane->instances);
        ASSAY_ARRAY_FREE(&lane->sorted);
    }
    assay_free(storage->lanes);
    assay_row_store_destroy(storage->transforms);
    assay_row_store_destroy(storage->tints);
    ASSAY_ARRAY_FREE(&storage->user_data);
    ASSAY_ARRAY_FREE(&storage->row_renderers);
}

void assay_storage_clear(assay_storage *storage) {
    for (size_t i = 0; i < lane_count(storage); i++) {
        assay_lane *lane = &storage->lanes[i];
        assay_renderer *renderer = renderer_of(storage, i);
        lane->instances.count = lane->count = 0;
        lane->own_patched = false;
        if (lane->own && renderer->type->bundle->reset)
            renderer->type->bundle->reset(renderer, lane->own);
    }
    assay_row_store_clear(storage->transforms);
    assay_row_store_clear(storage->tints);
    storage->user_data.count = storage->row_renderers.count = storage->node_count = 0;
    storage->uploaded = false;
}

ASSAY_INLINE void pack_rows(const assay_placement *restrict placements, uint32_t count,
                            assay_transform_row *restrict transforms, assay_color *restrict tints,
                            bool alternate) {
    for (uint32_t i = 0; i < count; i++) {
        pack_transform(&transforms[i], &placements[i], alternate);
        pack_tint(&tints[i], &placements[i], alternate);
    }
}

/// Rows that were skipped on the way here are filled with zeros.
static assay_status add_shared_rows(assay_storage *storage, const assay_nodes *nodes) {
    const uint32_t gap = nodes->first_row - assay_row_store_count(storage->tints);
    assay_transform_row *transforms =
        assay_row_store_append(storage->transforms, gap + nodes->count);
    assay_color *tints =
        transforms ? assay_row_store_append(storage->tints, gap + nodes->count) : NULL;
    if (!tints)
        return ASSAY_ERROR_MEMORY;
    memset(transforms, 0, gap * sizeof *transforms);
    memset(tints, 0, gap * sizeof *tints);
    if (storage->backend->options.alternate_row_packing)
        pack_rows(nodes->placements, nodes->count, transforms + gap, tints + gap, true);
    else
        pack_rows(nodes->placements, nodes->count, transforms + gap, tints + gap, false);
    return ASSAY_OK;
}

assay_status assay_storage_add_rows(assay_storage *storage, const assay_renderer *renderer,
                                    assay_nodes *nodes) {
    assay_error *error = storage->backend->error;
    const assay_renderer_type *type = renderer->type;
    const assay_placement *placements = nodes->placements;
    const uint32_t count = nodes->count;
    nodes->first_row = (uint32_t)storage->user_data.count;
    if (count > ASSAY_MAX_ROWS - nodes->first_row)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "%s has more than %d nodes", storage->label,
                          ASSAY_MAX_ROWS);

    assay_lane *lane = &storage->lanes[renderer->index];
    if (type->bundle && !lane->own) {
        lane->own = assay_allocate(1, type->bundle->size);
        storage->has_own = true;
    }
    uint32_t *user_data = ASSAY_EXTEND(&storage->user_data, count);
    uint8_t *renderers = storage->retained ? ASSAY_EXTEND(&storage->row_renderers, count) : NULL;
    if (!user_data || (storage->retained && !renderers) || (type->bundle && !lane->own))
        return assay_fail_memory(error);
    if (renderers)
        memset(renderers, (int)renderer->index, count);
    for (uint32_t i = 0; i < count; i++)
        user_data[i] = placements[i].user_data;
    return type->skips_shared_transform ? ASSAY_OK : add_shared_rows(storage, nodes);
}

/// Apart, so that a patch of the shared rows alone has few registers to save.
__attribute__((noinline)) static bool patch_own(assay_storage *storage, assay_renderer *renderer,
                                                uint32_t row, const assay_placement *placement) {
    const assay_bundle_methods *methods = renderer->type->bundle;
    if (!methods || !methods->patch_transform_row || !methods->patch_tint_row)
        return false;
    assay_lane *lane = &storage->lanes[renderer->index];
    methods->patch_transform_row(renderer, lane->own, row, placement);
    methods->patch_tint_row(renderer, lane->own, row, placement->tint);
    lane->own_patched = true;
    return true;
}

ASSAY_INLINE void patch_shared(assay_storage *storage, uint32_t row,
                               const assay_placement *placement, bool alternate) {
    assay_transform_row transform;
    pack_transform(&transform, placement, alternate);
    assay_color tint;
    pack_tint(&tint, placement, alternate);
    assay_row_stores_patch_shared(storage->transforms, storage->tints, row, &transform, tint);
}

bool assay_storage_patch(assay_storage *storage, uint32_t row, const assay_placement *placement) {
    if (row >= storage->row_renderers.count)
        return false;
    assay_renderer *renderer = renderer_of(storage, storage->row_renderers.items[row]);
    const bool shared = !renderer->type->skips_shared_transform;
    if ((renderer->type->bundle || !shared) && !patch_own(storage, renderer, row, placement))
        return false;
    storage->patched = true;
    storage->user_data.items[row] = placement->user_data;
    if (shared && storage->backend->options.alternate_row_packing)
        patch_shared(storage, row, placement, true);
    else if (shared)
        patch_shared(storage, row, placement, false);
    return true;
}

static assay_status upload_instances(assay_storage *storage, assay_lane *lane,
                                     const assay_renderer_type *type) {
    assay_device *device = storage->backend->device;
    if (storage->retained)
        return assay_fill_buffer(device, &lane->buffer, storage->label, lane->instances.items,
                                 lane->instances.count);
    if (!lane->ring)
        ASSAY_TRY(assay_ring_create(device, &(assay_ring_desc){type->name, type->instance_size},
                                    &lane->ring));
    return assay_ring_upload(lane->ring, &(assay_snapshot){lane->instances.items, lane->count});
}

typedef assay_status (*bundle_upload)(assay_renderer *renderer, assay_renderer_bundle *bundle);

static assay_status upload_own(assay_renderer *renderer, assay_lane *lane, bundle_upload method) {
    if (!method)
        return ASSAY_OK;
    const assay_status status = method(renderer, lane->own);
    if (!renderer->type->keeps_state_cache)
        assay_device_restore_state(renderer->backend->device);
    return assay_fail_within(renderer->backend->error, status, "renderer \"%s\"",
                             renderer->type->name);
}

static assay_status upload_lane(assay_storage *storage, assay_renderer *renderer) {
    assay_lane *lane = &storage->lanes[renderer->index];
    const assay_bundle_methods *methods = renderer->type->bundle;
    if (lane->count == 0)
        return ASSAY_OK;
    if (!storage->uploaded)
        ASSAY_TRY(upload_instances(storage, lane, renderer->type));
    if (!storage->uploaded && methods) {
        ASSAY_TRY(upload_own(renderer, lane, methods->upload));
        lane->own_generation = lane->own->generation;
    }
    if (lane->own_patched && methods)
        ASSAY_TRY(upload_own(renderer, lane, methods->flush_row_patches));
    lane->own_patched = false;
    return ASSAY_OK;
}

assay_status assay_storage_upload(assay_storage *storage) {
    if (storage->uploaded && !storage->patched)
        return ASSAY_OK;
    ASSAY_TRY(assay_row_store_upload(storage->transforms, NULL));
    ASSAY_TRY(assay_row_store_upload(storage->tints, NULL));
    for (size_t i = 0; i < lane_count(storage); i++)
        ASSAY_TRY(upload_lane(storage, renderer_of(storage, i)));
    storage->uploaded = true;
    storage->patched = false;
    return ASSAY_OK;
}

bool assay_storage_is_current(const assay_storage *storage) {
    for (size_t i = 0; storage->uploaded && storage->has_own && i < lane_count(storage); i++) {
        const assay_lane *lane = &storage->lanes[i];
        if (lane->own && lane->count && lane->own->generation != lane->own_generation)
            return false;
    }
    return true;
}

GLuint assay_lane_consume(assay_lane *lane) {
    return lane->ring ? assay_ring_consume(lane->ring) : lane->buffer.name;
}

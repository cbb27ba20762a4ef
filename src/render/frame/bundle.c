// Bundles: recording, patching, and the generation that says whether a replay is still safe.
#include "frame/bundle.h"

#include "base/text.h"

static assay_bundle_entry *lookup(const assay_backend *backend, assay_bundle bundle) {
    assay_bundle_entry **entry = assay_handle_get(&backend->bundles, bundle.id);
    return entry ? *entry : NULL;
}

static void free_entry(assay_bundle_entry *entry) {
    assay_storage_free(&entry->storage);
    assay_list_free(&entry->list);
    assay_free(entry->label);
    assay_free(entry);
}

/// Rejects every replay of what the bundle held.
static void bump(assay_bundle_entry *entry) {
    entry->storage.backend->counting.generation_bumps++;
    entry->generation += entry->generation == UINT32_MAX ? 2 : 1;
    entry->replayable = false;
}

assay_status assay_bundle_create(assay_backend *backend, const char *label, assay_bundle *bundle) {
    *bundle = (assay_bundle){0};
    assay_bundle_entry *entry = ASSAY_NEW(assay_bundle_entry);
    if (!entry)
        return assay_fail_memory(backend->error);
    entry->label = assay_format("bundle \"%s\"", label ? label : "");
    assay_status status = entry->label
                              ? assay_storage_init(&entry->storage, backend, entry->label, true)
                              : assay_fail_memory(backend->error);
    if (status == ASSAY_OK)
        status = assay_handle_add(&backend->bundles, &entry, &bundle->id, backend->error);
    if (status != ASSAY_OK)
        free_entry(entry);
    return status;
}

void assay_bundle_destroy(assay_backend *backend, assay_bundle bundle) {
    assay_bundle_entry *entry = lookup(backend, bundle);
    if (!entry)
        return;
    if (entry->replayable)
        bump(entry);
    assay_handle_remove(&backend->bundles, bundle.id);
    entry->next_dead = backend->dead_bundles;
    backend->dead_bundles = entry;
}

void assay_bundles_collect(assay_backend *backend) {
    while (backend->dead_bundles) {
        assay_bundle_entry *entry = backend->dead_bundles;
        backend->dead_bundles = entry->next_dead;
        free_entry(entry);
    }
}

void assay_bundles_release(assay_backend *backend) {
    assay_bundles_collect(backend);
    for (uint32_t i = 0; i < backend->bundles.generations.count; i++) {
        assay_bundle_entry **entry = assay_handle_at(&backend->bundles, i);
        if (!entry)
            continue;
        assay_storage_release(&(*entry)->storage);
        if ((*entry)->replayable)
            bump(*entry);
    }
}

void assay_bundles_destroy(assay_backend *backend) {
    assay_bundles_collect(backend);
    for (uint32_t i = (uint32_t)backend->bundles.generations.count; i-- > 0;) {
        assay_bundle_entry **entry = assay_handle_at(&backend->bundles, i);
        if (entry)
            free_entry(*entry);
    }
    assay_pool_free(&backend->bundles);
}

bool assay_frame_names_bundle(const assay_frame *frame, assay_bundle bundle) {
    const assay_bundle_entry *entry = lookup(frame->backend, bundle);
    return entry && entry->named_in == frame->serial;
}

static assay_status begin(assay_draw_list *view, assay_bundle bundle, assay_draw_list **recording) {
    assay_backend *backend = view->frame->backend;
    assay_bundle_entry *entry = lookup(backend, bundle);
    if (!entry)
        return assay_fail_handle(&backend->bundles, "bundle", bundle.id, backend->error);
    if (entry->named_in == view->frame->serial || view == &entry->list)
        return assay_fail(backend->error, ASSAY_ERROR_STATE,
                          "%s cannot be recorded: this frame already uses it", entry->label);
    bump(entry);
    entry->layout = backend->resources->revision.layout;
    assay_storage_clear(&entry->storage);
    assay_list_open(&entry->list, view->frame, &entry->storage);
    entry->list.view = view->view;
    entry->list.recording = entry;
    *recording = &entry->list;
    return ASSAY_OK;
}

assay_status assay_bundle_begin(assay_draw_list *view, assay_bundle bundle,
                                assay_draw_list **recording) {
    *recording = NULL;
    ASSAY_TRY(assay_list_check_open(view));
    return assay_frame_note(view->frame, begin(view, bundle, recording));
}

assay_status assay_bundle_end(assay_draw_list *recording, const char **poison) {
    assay_frame *frame = recording->frame;
    assay_bundle_entry *entry = recording->recording;
    *poison = "the frame has failed";
    if (!entry)
        return assay_frame_note(frame, assay_fail(frame->backend->error, ASSAY_ERROR_STATE,
                                                  "the list is no open recording"));
    recording->recording = NULL;
    ASSAY_TRY(assay_list_status(recording));
    if (!recording->poison)
        ASSAY_TRY(assay_frame_note(frame, assay_lists_compile(&recording, 1)));
    *poison = recording->poison;
    entry->replayable = !recording->poison;
    frame->backend->counting.bundles_recorded += entry->replayable;
    return ASSAY_OK;
}

static uint64_t newest_layout(const assay_resources *resources, const assay_merged_draw *batch) {
    const assay_item *item = &batch->draw.item;
    const assay_mesh_info *mesh = assay_mesh_query(resources, item->mesh);
    if (item->mesh.id && !mesh)
        return UINT64_MAX;
    assay_revision newest = assay_material_revision(resources, item->material);
    if (mesh)
        newest = assay_revision_newest(newest, mesh->revision);
    for (uint32_t slot = 0; slot < batch->texture_count; slot++)
        newest =
            assay_revision_newest(newest, assay_texture_revision(resources, batch->textures[slot]));
    return newest.layout;
}

static bool has_stale_resources(const assay_resources *resources, assay_bundle_entry *entry) {
    if (entry->layout == resources->revision.layout)
        return false;
    for (size_t i = 0; i < entry->list.batches.count; i++)
        if (newest_layout(resources, &entry->list.batches.items[i]) > entry->layout)
            return true;
    entry->layout = resources->revision.layout;
    return false;
}

uint32_t assay_bundle_generation(assay_backend *backend, assay_bundle bundle) {
    assay_bundle_entry *entry = lookup(backend, bundle);
    if (!entry || !entry->replayable || !assay_storage_is_current(&entry->storage))
        return 0;
    return has_stale_resources(backend->resources, entry) ? 0 : entry->generation;
}

bool assay_bundle_patch(assay_backend *backend, assay_bundle bundle, uint32_t row,
                        const assay_placement *placement) {
    assay_bundle_entry *entry = lookup(backend, bundle);
    if (!entry || !entry->replayable || backend->options.no_row_patches ||
        !assay_storage_patch(&entry->storage, row, placement))
        return false;
    backend->counting.rows_patched++;
    assay_backend_book(backend, ASSAY_WORK_EMIT, ASSAY_WEIGHT_PATCHED_ROW);
    return true;
}

assay_status assay_list_replay(assay_draw_list *list, assay_bundle bundle, uint32_t generation,
                               const assay_affine *matrix) {
    ASSAY_TRY(assay_list_check_open(list));
    assay_frame *frame = list->frame;
    assay_backend *backend = frame->backend;
    assay_bundle_entry *entry = lookup(backend, bundle);
    if (!entry)
        return assay_frame_note(
            frame, assay_fail_handle(&backend->bundles, "bundle", bundle.id, backend->error));
    assay_list_poison(list, "another bundle was replayed");
    const assay_affine *group =
        matrix ? assay_arena_copy(&frame->arena, matrix, sizeof *matrix) : NULL;
    if (matrix && !group)
        return assay_frame_note(frame, assay_fail_memory(backend->error));
    if (!list->recording)
        entry->named_in = frame->serial;
    // It has no material bits to be sorted by, so in an unordered run nothing crosses it.
    list->span += list->unordered_depth > 0;
    const assay_status status =
        assay_list_append(list, (assay_command){ASSAY_COMMAND_REPLAY, .group = group,
                                                .replay = {bundle, generation}});
    list->span += list->unordered_depth > 0;
    return status;
}

assay_bundle_entry *assay_bundle_to_replay(assay_backend *backend, const assay_command *replay) {
    assay_bundle_entry *entry = lookup(backend, replay->replay.bundle);
    const bool current = entry && entry->replayable &&
                         entry->generation == replay->replay.generation &&
                         assay_storage_is_current(&entry->storage);
    return current ? entry : NULL;
}

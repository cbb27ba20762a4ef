// The registry itself: its lifetime, and its clock.
#include "resources/registry.h"

assay_status assay_resources_create(assay_device *device, assay_resources **resources) {
    assay_error *error = assay_device_error(device);
    *resources = ASSAY_NEW(assay_resources);
    if (!*resources)
        return assay_fail_memory(error);
    **resources = (assay_resources){
        .device = device,
        .error = error,
        .textures.item_size = sizeof(assay_texture_entry),
        .meshes.item_size = sizeof(assay_mesh_entry),
        .materials.item_size = sizeof(assay_material_entry),
        .work = ASSAY_NEW(assay_work),
    };
    const assay_texture_desc white = {.label = "white",
                                      .width = 1,
                                      .height = 1,
                                      .pixels = &(assay_color){255, 255, 255, 255},
                                      .filter = ASSAY_FILTER_NEAREST};
    const assay_status status = (*resources)->work
                                    ? assay_texture_create(*resources, &white, &(*resources)->white)
                                    : assay_fail_memory(error);
    if (status != ASSAY_OK) {
        assay_resources_destroy(*resources);
        *resources = NULL;
    }
    return status;
}

static uint64_t handle_at(const assay_pool *pool, uint32_t index) {
    return assay_handle_of(pool, assay_pool_slot(pool, index));
}

void assay_resources_destroy(assay_resources *resources) {
    if (!resources)
        return;
    for (uint32_t i = 0; i < resources->materials.generations.count; i++)
        assay_material_destroy(resources, (assay_material){handle_at(&resources->materials, i)});
    for (uint32_t i = 0; i < resources->meshes.generations.count; i++)
        assay_mesh_destroy(resources, (assay_mesh){handle_at(&resources->meshes, i)});
    for (uint32_t i = 0; i < resources->textures.generations.count; i++)
        if (assay_handle_at(&resources->textures, i))
            assay_texture_remove(resources, handle_at(&resources->textures, i));
    assay_device_collect(resources->device);
    assay_pool_free(&resources->materials);
    assay_pool_free(&resources->meshes);
    assay_pool_free(&resources->textures);
    assay_free(resources->work);
    assay_free(resources);
}

assay_device *assay_resources_device(const assay_resources *resources) {
    return resources->device;
}

assay_work *assay_resources_work(const assay_resources *resources) {
    return resources->work;
}

assay_revision assay_resources_revision(const assay_resources *resources) {
    return resources->revision;
}

void assay_resources_tick(assay_resources *resources, assay_revision *revision, bool layout) {
    const uint64_t now = ++resources->revision.content;
    revision->content = ASSAY_MAX(revision->content, now);
    if (layout)
        revision->layout = resources->revision.layout = now;
}

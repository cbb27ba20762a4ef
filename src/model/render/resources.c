// The model renderer's resource factory, and the upload of what it made.
#include "resources.h"

#include "model/space.h"

typedef struct mesh_receiver {
    assay_shared_model *shared;
    assay_model_mesh *mesh;
    assay_error *error;
} mesh_receiver;

static assay_status weigh(const mesh_receiver *into, const assay_skinned_vertex *vertices,
                          uint32_t count) {
    assay_joint_moment moments[ASSAY_MODEL_MAX_PART_JOINTS] = {0};
    uint32_t used = 0;
    for (const assay_skinned_vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        for (int slot = 0; slot < 4; slot++) {
            assay_joint_moment *moment = &moments[vertex->joints[slot]];
            const float share = vertex->weights[slot] / (float)count;
            moment->sum = assay_vec3_add(moment->sum, assay_vec3_scale(vertex->position, share));
            moment->weight += share;
            used = ASSAY_MAX(used, vertex->joints[slot] + 1u);
        }
    }
    into->mesh->moment_count = used;
    into->mesh->moments = assay_arena_copy(&into->shared->memory, moments, used * sizeof *moments);
    return into->mesh->moments ? ASSAY_OK : assay_fail_memory(into->error);
}

static assay_status receive_mesh(void *receiver, const assay_skinned_vertex *vertices,
                                 uint32_t vertex_count, const uint32_t *indices,
                                 uint32_t index_count) {
    const mesh_receiver *into = receiver;
    assay_resources *resources = into->shared->services->resources;
    const assay_mesh_desc desc = {
        .label = assay_model_query(into->shared->key.model)->label,
        .vertices = vertices,
        .vertex_count = vertex_count,
        .vertex_size = sizeof *vertices,
        .attributes = {{1, ASSAY_COMPONENT_FLOAT, 3, offsetof(assay_skinned_vertex, position)},
                       {2, ASSAY_COMPONENT_FLOAT, 3, offsetof(assay_skinned_vertex, normal)},
                       {3, ASSAY_COMPONENT_FLOAT, 2,
                        offsetof(assay_skinned_vertex, texture_coordinate)},
                       {4, ASSAY_COMPONENT_UNORM8, 4, offsetof(assay_skinned_vertex, color)},
                       {5, ASSAY_COMPONENT_UINT8, 4, offsetof(assay_skinned_vertex, joints)},
                       {6, ASSAY_COMPONENT_FLOAT, 4, offsetof(assay_skinned_vertex, weights)}},
        .indices = indices,
        .index_count = index_count,
    };
    assay_mesh_destroy(resources, into->mesh->mesh);
    ASSAY_TRY(assay_mesh_create(resources, &desc, &into->mesh->mesh));
    return weigh(into, vertices, vertex_count);
}

static assay_status create_texture(assay_resources *resources, const char *label,
                                   const assay_model_texture *source, assay_texture *texture) {
    static const assay_wrap wraps[] = {[ASSAY_MODEL_WRAP_REPEAT] = ASSAY_WRAP_REPEAT,
                                       [ASSAY_MODEL_WRAP_CLAMP] = ASSAY_WRAP_CLAMP,
                                       [ASSAY_MODEL_WRAP_MIRROR] = ASSAY_WRAP_MIRROR};
    const assay_texture_desc desc = {
        .label = label,
        .width = source->width,
        .height = source->height,
        .pixels = source->pixels,
        .alpha = ASSAY_ALPHA_PREMULTIPLIED, // left straight: an opaque surface shows colour under
                                            // any alpha
        .filter = source->nearest ? ASSAY_FILTER_NEAREST : ASSAY_FILTER_LINEAR,
        .wrap_x = wraps[source->wrap_x],
        .wrap_y = wraps[source->wrap_y],
        .mipmaps = !source->no_mipmaps,
    };
    return assay_texture_create(resources, &desc, texture);
}

static assay_status fill_shared(assay_shared_model *shared, assay_error *error) {
    const assay_model_desc *model = assay_model_query(shared->key.model);
    const assay_geometry_adapter *adapter = shared->key.adapter;
    shared->meshes = ASSAY_ARENA_NEW(&shared->memory, assay_model_mesh, model->geometry_count);
    shared->textures = ASSAY_ARENA_NEW(&shared->memory, assay_texture, model->texture_count);
    if (!shared->meshes || !shared->textures)
        return assay_fail_memory(error);
    for (uint32_t at = 0; at < model->geometry_count; at++) {
        mesh_receiver into = {shared, &shared->meshes[at], error};
        ASSAY_TRY(
            adapter->convert(adapter->user, &model->geometries[at], receive_mesh, &into, error));
        if (!into.mesh->moments)
            return assay_fail(error, ASSAY_ERROR_STATE, "the adapter made nothing of geometry %u",
                              at);
    }
    for (uint32_t at = 0; at < model->texture_count; at++)
        ASSAY_TRY(create_texture(shared->services->resources, model->label, &model->textures[at],
                                 &shared->textures[at]));
    const bool listed = assay_map_put(&shared->services->shared, &shared->key, sizeof shared->key,
                                      (uintptr_t)shared);
    return listed ? ASSAY_OK : assay_fail_memory(error);
}

static assay_status release_shared(void *resource, assay_error *error) {
    (void)error;
    assay_shared_model *shared = resource;
    if (--shared->holders > 0)
        return ASSAY_OK;
    const assay_model_desc *model = assay_model_query(shared->key.model);
    for (uint32_t at = 0; shared->meshes && at < model->geometry_count; at++)
        assay_mesh_destroy(shared->services->resources, shared->meshes[at].mesh);
    for (uint32_t at = 0; shared->textures && at < model->texture_count; at++)
        assay_texture_destroy(shared->services->resources, shared->textures[at]);
    assay_map_remove(&shared->services->shared, &shared->key, sizeof shared->key);
    assay_model_release(shared->key.model);
    assay_arena_free(&shared->memory);
    assay_free(shared);
    return ASSAY_OK;
}

/// Finds or makes the model's meshes and textures, and has the context hold them.
static assay_status hold_shared(const assay_factory_request *request,
                                const assay_shared_model **held) {
    const assay_shared_model fresh = {{request->model, request->adapter}, request->services};
    const uint64_t *known = assay_map_find(&fresh.services->shared, &fresh.key, sizeof fresh.key);
    assay_shared_model *shared =
        known ? (assay_shared_model *)(uintptr_t)*known : assay_copy_bytes(&fresh, sizeof fresh);
    if (!shared)
        return assay_fail_memory(request->error);
    if (shared->holders++ == 0)
        assay_model_retain(request->model);
    *held = shared;
    ASSAY_TRY(assay_mount_context_adopt(request->context, shared, release_shared));
    return known ? ASSAY_OK : fill_shared(shared, request->error);
}

static assay_status release_instance(void *resource, assay_error *error) {
    (void)error;
    assay_instance_resources *instance = resource;
    *instance->link = instance->next;
    if (instance->next)
        instance->next->link = instance->link;
    assay_drop_joint_ring(instance);
    assay_cpu_buffer_destroy(instance->joints);
    ASSAY_ARRAY_FREE(&instance->dirty);
    return ASSAY_OK;
}

assay_status assay_model_resources_create(void *unused, const assay_factory_request *request,
                                          void **resources) {
    (void)unused;
    assay_model_services *services = request->services;
    ASSAY_TRY(assay_mount_context_allocate(request->context, sizeof(assay_instance_resources),
                                           resources));
    assay_instance_resources *instance = *resources;
    ASSAY_TRY(hold_shared(request, &instance->shared));

    instance->next = services->instances;
    instance->link = &services->instances;
    if (instance->next)
        instance->next->link = &instance->next;
    services->instances = instance;
    ASSAY_TRY(assay_mount_context_adopt(request->context, instance, release_instance));

    // A bound range must fill the shader's block, so a whole window follows the last part's start.
    const assay_model_desc *model = assay_model_query(request->model);
    const size_t stride = sizeof(assay_joint_matrix);
    const size_t count =
        model->joint_count / ASSAY_JOINT_ALIGNMENT * ASSAY_JOINT_ALIGNMENT + ASSAY_JOINT_WINDOW;
    const assay_cpu_buffer_desc desc = {
        model->label,
        {stride},
        {stride * count},
        assay_device_error(assay_resources_device(services->resources))};
    return assay_cpu_buffer_create(&desc, &instance->joints);
}

assay_status assay_upload_joints(assay_instance_resources *instance) {
    assay_device *device = assay_resources_device(instance->shared->services->resources);
    const assay_element_span all = assay_cpu_buffer_extent(instance->joints);
    if (!ASSAY_RESERVE(&instance->dirty, all.count / 2 + 1))
        return assay_fail_memory(assay_device_error(device));
    if (!instance->ring) {
        const assay_ring_desc desc = {assay_model_query(instance->shared->key.model)->label,
                                      sizeof(assay_joint_matrix)};
        ASSAY_TRY(assay_ring_create(device, &desc, &instance->ring));
    }
    assay_snapshot snapshot = {
        .element_count = all.count, .partial = true, .dirty = instance->dirty.items};
    for (assay_element_span run = {0};
         assay_cpu_buffer_take_dirty(instance->joints, run.first + run.count, &run);)
        instance->dirty.items[snapshot.dirty_count++] = (assay_element_range){run.first, run.count};
    ASSAY_TRY(assay_cpu_slice_read((assay_cpu_slice){instance->joints, all}, &snapshot.elements));
    return assay_ring_upload(instance->ring, &snapshot);
}

void assay_drop_joint_ring(assay_instance_resources *instance) {
    assay_ring_destroy(instance->ring);
    instance->ring = NULL;
}

// The model renderer's resource factory, and the upload of what it made.
#include "resources.h"

#include "model/geometry.h"
#include "model/space.h"

typedef struct mesh_receiver {
    assay_shared_model *shared;
    const assay_geometry_data *geometry;
    assay_model_mesh *mesh;
    assay_error *error;
} mesh_receiver;

/// What a mesh's attributes hold: a vertex up to its `source`.
typedef struct packed_vertex {
    uint8_t bytes[offsetof(assay_skinned_vertex, source)];
} packed_vertex;

typedef struct scales {
    assay_joint_moment moments[ASSAY_MODEL_MAX_PART_JOINTS];
    uint32_t used;
} scales;

static void add_weight(scales *sum, uint32_t joint, assay_vec3 position, float share) {
    assay_joint_moment *moment = &sum->moments[joint];
    moment->sum = assay_vec3_add(moment->sum, assay_vec3_scale(position, share));
    moment->weight += share;
    sum->used = ASSAY_MAX(sum->used, joint + 1);
}

static void weigh_more_joints(scales *sum, const assay_geometry_data *geometry,
                              const assay_skinned_vertex *vertex, uint32_t count) {
    const size_t influences = assay_influence_count(geometry),
                 first = (vertex->source - 1) * influences;
    const double all = assay_weight_sum(geometry, vertex->source - 1) * count;
    for (size_t slot = first + ASSAY_INFLUENCES_PER_SET; slot < first + influences; slot++)
        if (geometry->weights[slot] > 0 && geometry->joints[slot] < ASSAY_COUNT(sum->moments))
            add_weight(sum, geometry->joints[slot], vertex->position,
                       (float)(geometry->weights[slot] / all));
}

static assay_vec3 mean_of(const assay_vec3 *vectors, uint32_t count) {
    assay_vec3 mean = {0};
    for (uint32_t at = 0; vectors && at < count; at++)
        mean = assay_vec3_add(mean, assay_vec3_scale(vectors[at], 1 / (float)count));
    return mean;
}

static assay_status weigh(const mesh_receiver *into, const assay_skinned_vertex *vertices,
                          uint32_t count) {
    const assay_geometry_data *geometry = into->geometry;
    assay_model_mesh *mesh = into->mesh;
    scales sum = {0};
    for (const assay_skinned_vertex *vertex = vertices; vertex < vertices + count; vertex++) {
        for (int slot = 0; slot < ASSAY_INFLUENCES_PER_SET; slot++)
            add_weight(&sum, vertex->joints[slot], vertex->position,
                       vertex->weights[slot] / (float)count);
        if (mesh->details.layout.more_joint_sets > 0)
            weigh_more_joints(&sum, geometry, vertex, count);
    }
    mesh->moment_count = sum.used;
    mesh->moments =
        assay_arena_copy(&into->shared->memory, sum.moments, sum.used * sizeof *sum.moments);
    mesh->mean_moves = ASSAY_ARENA_NEW(&into->shared->memory, assay_vec3, geometry->target_count);
    if (!mesh->moments || !mesh->mean_moves)
        return assay_fail_memory(into->error);
    for (uint32_t at = 0; at < geometry->target_count; at++)
        mesh->mean_moves[at] = mean_of(geometry->targets[at].positions, geometry->vertex_count);
    return ASSAY_OK;
}

static void destroy_mesh(assay_resources *resources, const assay_model_mesh *mesh) {
    assay_mesh_destroy(resources, mesh->mesh);
    assay_texture_destroy(resources, mesh->details.texture);
}

static assay_status receive_mesh(void *receiver, const assay_skinned_vertex *vertices,
                                 uint32_t vertex_count, const uint32_t *indices,
                                 uint32_t index_count) {
    static const assay_topology topologies[] = {[ASSAY_PRIMITIVE_TRIANGLES] =
                                                    ASSAY_TOPOLOGY_TRIANGLES,
                                                [ASSAY_PRIMITIVE_LINES] = ASSAY_TOPOLOGY_LINES,
                                                [ASSAY_PRIMITIVE_POINTS] = ASSAY_TOPOLOGY_POINTS};
    const mesh_receiver *into = receiver;
    assay_resources *resources = into->shared->services->resources;
    packed_vertex *packed = assay_allocate(vertex_count, sizeof *packed);
    if (!packed)
        return assay_fail_memory(into->error);
    for (uint32_t at = 0; at < vertex_count; at++)
        memcpy(&packed[at], &vertices[at], sizeof *packed);
    const assay_mesh_desc desc = {
        .label = assay_model_query(into->shared->key.model)->label,
        .vertices = packed,
        .vertex_count = vertex_count,
        .vertex_size = sizeof *packed,
        .attributes = {{1, ASSAY_COMPONENT_FLOAT, 3, offsetof(assay_skinned_vertex, position)},
                       {2, ASSAY_COMPONENT_FLOAT, 3, offsetof(assay_skinned_vertex, normal)},
                       {3, ASSAY_COMPONENT_FLOAT, 2,
                        offsetof(assay_skinned_vertex, texture_coordinate)},
                       {4, ASSAY_COMPONENT_UNORM8, 4, offsetof(assay_skinned_vertex, color)},
                       {5, ASSAY_COMPONENT_UINT8, 4, offsetof(assay_skinned_vertex, joints)},
                       {6, ASSAY_COMPONENT_FLOAT, 4, offsetof(assay_skinned_vertex, weights)}},
        .indices = indices,
        .index_count = index_count,
        .topology = topologies[into->geometry->kind],
    };
    destroy_mesh(resources, into->mesh);
    const assay_status status = assay_mesh_create(resources, &desc, &into->mesh->mesh);
    assay_free(packed);
    ASSAY_TRY(status);
    ASSAY_TRY(assay_mesh_details_create(resources, desc.label, into->geometry, vertices,
                                        vertex_count, &into->mesh->details));
    return weigh(into, vertices, vertex_count);
}

/// Simple lighting works on the sRGB values of the base colour.
static bool is_decoded(const assay_shared_model *shared, assay_texture_role role) {
    if (role == ASSAY_ROLE_BASE_COLOR)
        return assay_model_query(shared->key.model)->lighting == ASSAY_LIGHTING_PHYSICAL;
    return role == ASSAY_ROLE_EMISSIVE || role == ASSAY_ROLE_SPECULAR_COLOR ||
           role == ASSAY_ROLE_SHEEN_COLOR || role == ASSAY_ROLE_DIFFUSE_TRANSMISSION_COLOR;
}

assay_texture assay_shared_texture(const assay_shared_model *shared, int32_t texture,
                                   assay_texture_role role) {
    return texture == ASSAY_MODEL_NONE ? (assay_texture){0}
                                       : shared->textures[2 * texture + is_decoded(shared, role)];
}

/// Makes the form of a texture that a role takes, unless that exists.
static assay_status provide_texture(assay_shared_model *shared, int32_t index,
                                    assay_texture_role role) {
    static const assay_wrap wraps[] = {[ASSAY_MODEL_WRAP_REPEAT] = ASSAY_WRAP_REPEAT,
                                       [ASSAY_MODEL_WRAP_CLAMP] = ASSAY_WRAP_CLAMP,
                                       [ASSAY_MODEL_WRAP_MIRROR] = ASSAY_WRAP_MIRROR};
    static const assay_minify filters[] = {[ASSAY_MODEL_MINIFY_AS_MAGNIFIED] =
                                               ASSAY_MINIFY_AS_FILTER,
                                           [ASSAY_MODEL_MINIFY_LINEAR] = ASSAY_MINIFY_LINEAR,
                                           [ASSAY_MODEL_MINIFY_NEAREST] = ASSAY_MINIFY_NEAREST};
    if (index == ASSAY_MODEL_NONE || assay_shared_texture(shared, index, role).id)
        return ASSAY_OK;
    const assay_model_desc *model = assay_model_query(shared->key.model);
    const assay_model_texture *source = &model->textures[index];
    const bool decodes = is_decoded(shared, role);
    const assay_texture_desc desc = {
        .label = model->label,
        .width = source->width,
        .height = source->height,
        .format = decodes ? ASSAY_FORMAT_SRGBA8 : ASSAY_FORMAT_RGBA8,
        .pixels = source->pixels,
        .alpha = ASSAY_ALPHA_PREMULTIPLIED, // left straight: an opaque surface shows colour under
                                            // any alpha
        .filter = source->nearest ? ASSAY_FILTER_NEAREST : ASSAY_FILTER_LINEAR,
        .wrap_x = wraps[source->wrap_x],
        .wrap_y = wraps[source->wrap_y],
        .mipmaps = !source->no_mipmaps,
        .min_filter = filters[source->min_filter],
        .mipmap_filter = filters[source->mipmap_filter],
    };
    return assay_texture_create(shared->services->resources, &desc,
                                &shared->textures[2 * index + decodes]);
}

static assay_status provide_textures(assay_shared_model *shared) {
    const assay_model_desc *model = assay_model_query(shared->key.model);
    for (uint32_t at = 0; at < model->part_count; at++)
        ASSAY_TRY(provide_texture(shared, model->parts[at].surface.texture, ASSAY_ROLE_BASE_COLOR));
    for (uint32_t at = 0; at < model->material_count; at++)
        for (assay_texture_role role = 0; role < ASSAY_ROLE_COUNT; role++)
            ASSAY_TRY(provide_texture(shared, model->materials[at].textures[role].texture, role));
    return ASSAY_OK;
}

static assay_status fill_shared(assay_shared_model *shared, assay_error *error) {
    const assay_model_desc *model = assay_model_query(shared->key.model);
    const assay_geometry_adapter *adapter = shared->key.adapter;
    shared->meshes = ASSAY_ARENA_NEW(&shared->memory, assay_model_mesh, model->geometry_count);
    shared->textures = ASSAY_ARENA_NEW(&shared->memory, assay_texture, 2 * model->texture_count);
    if (!shared->meshes || !shared->textures)
        return assay_fail_memory(error);
    for (uint32_t at = 0; at < model->geometry_count; at++) {
        mesh_receiver into = {shared, &model->geometries[at], &shared->meshes[at], error};
        ASSAY_TRY(adapter->convert(adapter->user, into.geometry, receive_mesh, &into, error));
        if (!into.mesh->moments)
            return assay_fail(error, ASSAY_ERROR_STATE, "the adapter made nothing of geometry %u",
                              at);
    }
    ASSAY_TRY(provide_textures(shared));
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
        destroy_mesh(shared->services->resources, &shared->meshes[at]);
    for (uint32_t at = 0; shared->textures && at < 2 * model->texture_count; at++)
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

// Meshes: vertices and indices on the CPU, and static buffers that are made from them.
#include "resources/registry.h"

enum {
    /// The longest stride that WebGL and every ES driver take.
    MAX_VERTEX_SIZE = 255
};

assay_mesh_entry *assay_mesh_find(const assay_resources *resources, assay_mesh mesh) {
    assay_mesh_entry *entry = assay_handle_get(&resources->meshes, mesh.id);
    if (!entry)
        assay_fail_handle(&resources->meshes, "mesh", mesh.id, resources->error);
    return entry;
}

const assay_mesh_info *assay_mesh_query(const assay_resources *resources, assay_mesh mesh) {
    const assay_mesh_entry *entry = assay_handle_get(&resources->meshes, mesh.id);
    return entry ? &entry->info : NULL;
}

static assay_status check(const assay_mesh_desc *desc, assay_error *error) {
    if (desc->vertex_size == 0 || desc->vertex_size > MAX_VERTEX_SIZE)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "a vertex has 1 to %d bytes, not %u",
                          MAX_VERTEX_SIZE, desc->vertex_size);
    if ((size_t)desc->topology > ASSAY_TOPOLOGY_POINTS)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "unknown topology");
    if ((desc->vertex_count && !desc->vertices) || (desc->index_count && !desc->indices))
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "it has a count without its data");
    for (uint32_t i = 0; i < desc->index_count; i++)
        if (desc->indices[i] >= desc->vertex_count)
            return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                              "index %u is %u, and there are %u vertices", i, desc->indices[i],
                              desc->vertex_count);
    return assay_check_attributes(desc->attributes, desc->vertex_size, error);
}

static size_t vertex_bytes(const assay_mesh_desc *desc) {
    return (size_t)desc->vertex_count * desc->vertex_size;
}

static size_t index_bytes(const assay_mesh_desc *desc) {
    return desc->index_count * sizeof *desc->indices;
}

/// One block holds the indices, the vertices and the label, in that order for alignment's sake.
static assay_status build_entry(const assay_resources *resources, const assay_mesh_desc *desc,
                                assay_mesh_entry *entry) {
    const char *label = desc->label ? desc->label : "";
    ASSAY_TRY(
        assay_fail_within(resources->error, check(desc, resources->error), "mesh \"%s\"", label));
    const size_t index_room = assay_align_up(index_bytes(desc), sizeof(max_align_t));
    uint8_t *block = assay_allocate(index_room + vertex_bytes(desc) + strlen(label) + 1, 1);
    if (!block)
        return assay_fail_memory(resources->error);
    *entry = (assay_mesh_entry){.info.desc = *desc, .block = block};
    assay_work_add(resources->work, ASSAY_WORK_COPY,
                   (index_room + vertex_bytes(desc)) / ASSAY_BYTES_PER_WORK);
    assay_mesh_desc *copy = &entry->info.desc;
    if (desc->indices)
        copy->indices = memcpy(block, desc->indices, index_bytes(desc));
    if (desc->vertices)
        copy->vertices = memcpy(block + index_room, desc->vertices, vertex_bytes(desc));
    copy->label = memcpy(block + index_room + vertex_bytes(desc), label, strlen(label) + 1);
    return ASSAY_OK;
}

assay_status assay_mesh_create(assay_resources *resources, const assay_mesh_desc *desc,
                               assay_mesh *mesh) {
    *mesh = (assay_mesh){0};
    assay_mesh_entry entry;
    ASSAY_TRY(build_entry(resources, desc, &entry));
    const assay_status status =
        assay_handle_add(&resources->meshes, &entry, &mesh->id, resources->error);
    if (status != ASSAY_OK)
        assay_free(entry.block);
    return status;
}

static void discard_buffers(assay_resources *resources, assay_mesh_entry *entry) {
    assay_gl_name_discard(resources->device, ASSAY_GL_BUFFER, &entry->vertices);
    assay_gl_name_discard(resources->device, ASSAY_GL_BUFFER, &entry->indices);
}

assay_status assay_mesh_replace(assay_resources *resources, assay_mesh mesh,
                                const assay_mesh_desc *desc) {
    assay_mesh_entry *entry = assay_mesh_find(resources, mesh), fresh;
    if (!entry)
        return ASSAY_ERROR_HANDLE;
    ASSAY_TRY(build_entry(resources, desc, &fresh));
    assay_free(entry->block);
    entry->block = fresh.block;
    entry->info.desc = fresh.info.desc;
    entry->uploaded = false;
    assay_resources_tick(resources, &entry->info.revision, true);
    return ASSAY_OK;
}

void assay_mesh_destroy(assay_resources *resources, assay_mesh mesh) {
    assay_mesh_entry *entry = assay_handle_get(&resources->meshes, mesh.id);
    if (!entry)
        return;
    assay_resources_tick(resources, &entry->info.revision, true);
    discard_buffers(resources, entry);
    assay_free(entry->block);
    assay_handle_remove(&resources->meshes, mesh.id);
}

assay_status assay_fill_buffer(assay_device *device, assay_gl_name *buffer, const char *label,
                               const void *bytes, size_t size) {
    if (!assay_gl_name_get(device, *buffer))
        *buffer = assay_gl_name_create(device, ASSAY_GL_BUFFER, label);
    assay_device_bind_array_buffer(device, buffer->name);
    assay_device_gl(device)->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return assay_device_check(device, label);
}

assay_status assay_mesh_upload(assay_resources *resources, assay_mesh_entry *entry) {
    assay_device *device = resources->device;
    const assay_mesh_desc *desc = &entry->info.desc;
    if (entry->uploaded && assay_gl_name_get(device, entry->vertices))
        return ASSAY_OK;
    entry->uploaded = false;
    ASSAY_TRY(assay_fill_buffer(device, &entry->vertices, desc->label, desc->vertices,
                                vertex_bytes(desc)));
    if (desc->indices)
        ASSAY_TRY(assay_fill_buffer(device, &entry->indices, desc->label, desc->indices,
                                    index_bytes(desc)));
    entry->uploaded = true;
    return ASSAY_OK;
}

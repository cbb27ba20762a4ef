// Materials: a user's GLSL with its values. Shaders compile it, each against its own stages.
#include "resources/registry.h"

assay_material_entry *assay_material_find(const assay_resources *resources,
                                          assay_material material) {
    assay_material_entry *entry = assay_handle_get(&resources->materials, material.id);
    if (!entry)
        assay_fail_handle(&resources->materials, "material", material.id, resources->error);
    return entry;
}

const assay_material_info *assay_material_query(const assay_resources *resources,
                                                assay_material material) {
    const assay_material_entry *entry = assay_handle_get(&resources->materials, material.id);
    return entry ? &entry->info : NULL;
}

assay_revision assay_material_revision(const assay_resources *resources, assay_material material) {
    const assay_material_info *info = assay_material_query(resources, material);
    const uint64_t missing = material.id ? UINT64_MAX : 0;
    if (!info)
        return (assay_revision){missing, missing};
    assay_revision newest = info->revision;
    for (int i = 0; i < ASSAY_MAX_MATERIAL_TEXTURES && info->desc.textures[i].name; i++) {
        const assay_revision texture =
            assay_texture_revision(resources, info->desc.textures[i].texture);
        newest.content = ASSAY_MAX(newest.content, texture.content);
    }
    return newest;
}

/// Copies every string of the descriptor into one block, and points it there.
static char *copy_strings(assay_material_desc *desc) {
    const char **strings[3 + ASSAY_MAX_MATERIAL_UNIFORMS + ASSAY_MAX_MATERIAL_TEXTURES] = {
        &desc->label, &desc->vertex_source, &desc->fragment_source};
    size_t count = 3, size = 0;
    for (int i = 0; i < ASSAY_MAX_MATERIAL_UNIFORMS && desc->uniforms[i].name; i++)
        strings[count++] = &desc->uniforms[i].name;
    for (int i = 0; i < ASSAY_MAX_MATERIAL_TEXTURES && desc->textures[i].name; i++)
        strings[count++] = &desc->textures[i].name;
    for (size_t i = 0; i < count; i++)
        size += *strings[i] ? strlen(*strings[i]) + 1 : 0;

    char *block = assay_allocate(size, 1), *next = block;
    for (size_t i = 0; block && i < count; i++) {
        if (!*strings[i])
            continue;
        const size_t length = strlen(*strings[i]) + 1;
        *strings[i] = memcpy(next, *strings[i], length);
        next += length;
    }
    return block;
}

assay_status assay_material_create(assay_resources *resources, const assay_material_desc *desc,
                                   assay_material *material) {
    *material = (assay_material){0};
    assay_material_entry entry = {.info.desc = *desc};
    if (!desc->label)
        entry.info.desc.label = "";
    if (!(desc->padding >= 0) || __builtin_isinf(desc->padding))
        return assay_fail(resources->error, ASSAY_ERROR_ARGUMENT,
                          "material \"%s\": its padding must be a number from 0 up",
                          entry.info.desc.label);
    entry.strings = copy_strings(&entry.info.desc);
    if (!entry.strings)
        return assay_fail_memory(resources->error);
    const assay_status status =
        assay_handle_add(&resources->materials, &entry, &material->id, resources->error);
    if (status != ASSAY_OK)
        assay_free(entry.strings);
    return status;
}

assay_status assay_material_set_uniform(assay_resources *resources, assay_material material,
                                        const char *name, const float *values, uint32_t count) {
    assay_material_entry *entry = assay_material_find(resources, material);
    if (!entry)
        return ASSAY_ERROR_HANDLE;
    assay_material_desc *desc = &entry->info.desc;
    for (int i = 0; i < ASSAY_MAX_MATERIAL_UNIFORMS && desc->uniforms[i].name; i++) {
        assay_uniform *uniform = &desc->uniforms[i];
        if (strcmp(uniform->name, name) != 0)
            continue;
        const size_t size = ASSAY_MIN(count * sizeof *values, sizeof uniform->values);
        if (memcmp(uniform->values, values, size) != 0)
            assay_resources_tick(resources, &entry->info.revision, false);
        memmove(uniform->values, values, size);
        return ASSAY_OK;
    }
    return assay_fail(resources->error, ASSAY_ERROR_NOT_FOUND,
                      "material \"%s\" declares no uniform \"%s\"", desc->label, name);
}

assay_status assay_material_set_texture(assay_resources *resources, assay_material material,
                                        const char *name, assay_texture texture) {
    assay_material_entry *entry = assay_material_find(resources, material);
    if (!entry || !assay_texture_find(resources, texture))
        return ASSAY_ERROR_HANDLE;
    assay_material_desc *desc = &entry->info.desc;
    for (int i = 0; i < ASSAY_MAX_MATERIAL_TEXTURES && desc->textures[i].name; i++) {
        if (strcmp(desc->textures[i].name, name) != 0)
            continue;
        if (desc->textures[i].texture.id != texture.id)
            assay_resources_tick(resources, &entry->info.revision, false);
        desc->textures[i].texture = texture;
        return ASSAY_OK;
    }
    return assay_fail(resources->error, ASSAY_ERROR_NOT_FOUND,
                      "material \"%s\" declares no texture \"%s\"", desc->label, name);
}

void assay_material_destroy(assay_resources *resources, assay_material material) {
    assay_material_entry *entry = assay_handle_get(&resources->materials, material.id);
    if (!entry)
        return;
    assay_resources_tick(resources, &entry->info.revision, true);
    assay_free(entry->strings);
    assay_handle_remove(&resources->materials, material.id);
}

// Finding what a pass of the engine's reads: the targets among the textures that it samples.
#include "graph/graph.h"

assay_status assay_read_set_add(assay_graph *graph, assay_read_set *set, assay_graph_image image) {
    assay_graph_resource *resource = assay_graph_lookup(graph, image.id, false);
    const uint32_t mark = (uint32_t)graph->passes.count + 1;
    if (!resource || resource->in_read_set == mark)
        return ASSAY_OK;
    resource->in_read_set = mark;
    if (set->count == set->capacity) {
        const uint32_t capacity = 2 * set->capacity + 4;
        assay_graph_image *images = ASSAY_ARENA_NEW(&graph->arena, assay_graph_image, capacity);
        if (!images)
            return assay_fail_memory(graph->backend->error);
        if (set->count)
            memcpy(images, set->images, set->count * sizeof *images);
        *set = (assay_read_set){images, set->count, capacity};
    }
    set->images[set->count++] = image;
    return ASSAY_OK;
}

assay_status assay_read_set_add_texture(assay_graph *graph, assay_read_set *set,
                                        assay_texture texture) {
    const assay_texture_entry *entry = assay_texture_find(graph->backend->resources, texture);
    if (!entry)
        return ASSAY_ERROR_HANDLE;
    if (!entry->info.target.id)
        return ASSAY_OK;
    return assay_read_set_add(graph, set, assay_graph_import_target(graph, entry->info.target));
}

assay_status assay_read_set_add_material(assay_graph *graph, assay_read_set *set,
                                         assay_material material) {
    if (!material.id)
        return ASSAY_OK;
    const assay_material_entry *entry = assay_material_find(graph->backend->resources, material);
    if (!entry)
        return ASSAY_ERROR_HANDLE;
    const assay_material_desc *desc = &entry->info.desc;
    for (int i = 0; i < ASSAY_MAX_MATERIAL_TEXTURES && desc->textures[i].name; i++)
        ASSAY_TRY(
            assay_fail_within(graph->backend->error,
                              assay_read_set_add_texture(graph, set, desc->textures[i].texture),
                              "material \"%s\"", desc->label));
    return ASSAY_OK;
}

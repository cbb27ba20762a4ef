// The graph's pool. Transients whose uses do not overlap share a target or a buffer.
#include "graph/graph.h"

static bool suits(const assay_pooled *pooled, const assay_graph_resource *resource) {
    const assay_target_desc *has = &pooled->desc, *wants = &resource->desc;
    if (pooled->busy || resource->is_buffer != !pooled->target.id)
        return false;
    if (resource->is_buffer)
        return pooled->size >= resource->size && pooled->size / 2 <= resource->size;
    return has->width == wants->width && has->height == wants->height &&
           has->format == wants->format && has->filter == wants->filter &&
           has->wrap_x == wants->wrap_x && has->wrap_y == wants->wrap_y;
}

static assay_status add_pooled(assay_graph *graph, const assay_graph_resource *resource) {
    assay_resources *resources = graph->backend->resources;
    assay_pooled pooled = {resource->desc, .size = resource->size};
    pooled.desc.label = "transient";
    if (!ASSAY_RESERVE(&graph->pool, graph->pool.count + 1))
        return assay_fail_memory(resources->error);
    if (!resource->is_buffer) {
        ASSAY_TRY(assay_target_create(resources, &pooled.desc, &pooled.target));
        assay_target_find(resources, pooled.target)->transient = true;
    }
    graph->pool.items[graph->pool.count++] = pooled;
    return ASSAY_OK;
}

static assay_status ensure_buffer(assay_device *device, assay_pooled *pooled) {
    if (assay_gl_name_get(device, pooled->buffer))
        return ASSAY_OK;
    const assay_status status =
        assay_fill_buffer(device, &pooled->buffer, pooled->desc.label, NULL, pooled->size);
    if (status != ASSAY_OK)
        assay_gl_name_delete(device, ASSAY_GL_BUFFER, &pooled->buffer);
    return status;
}

assay_status assay_graph_borrow(assay_graph *graph, assay_graph_resource *resource) {
    uint32_t index = 0;
    while (index < graph->pool.count && !suits(&graph->pool.items[index], resource))
        index++;
    if (index == graph->pool.count)
        ASSAY_TRY(add_pooled(graph, resource));
    assay_pooled *pooled = &graph->pool.items[index];
    pooled->last_frame = graph->backend->frame_index;
    if (resource->is_buffer)
        ASSAY_TRY(ensure_buffer(graph->backend->device, pooled));
    pooled->busy = true;
    resource->pooled = index;
    resource->target = pooled->target;
    resource->buffer = pooled->buffer.name;
    return ASSAY_OK;
}

uint32_t assay_graph_trim(assay_graph *graph, uint64_t idle_frames) {
    assay_resources *resources = graph->backend->resources;
    uint32_t kept = 0, targets = 0;
    for (size_t i = 0; i < graph->pool.count; i++) {
        assay_pooled *pooled = &graph->pool.items[i];
        if (graph->backend->frame_index - pooled->last_frame < idle_frames) {
            targets += pooled->target.id != 0;
            graph->pool.items[kept++] = *pooled;
            continue;
        }
        assay_target_destroy(resources, pooled->target);
        assay_gl_name_discard(resources->device, ASSAY_GL_BUFFER, &pooled->buffer);
    }
    graph->pool.count = kept;
    return targets;
}

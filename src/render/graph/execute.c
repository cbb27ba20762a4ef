// Running the scheduled passes, and what a pass can ask for while it runs.
#include "graph/graph.h"

static assay_status call_execute(void *user) {
    assay_graph *graph = user;
    const assay_graph_pass *pass = &graph->running->desc;
    if (!pass->execute)
        return ASSAY_OK;
    const assay_status status = pass->execute(graph, (void *)pass->data);
    if (!pass->keeps_state_cache)
        assay_device_restore_state(graph->backend->device);
    return assay_fail_within(graph->backend->error, status, "pass \"%s\"", pass->setup.label);
}

/// A transient still has the pixels of the last one to use its target.
static assay_status clear_transient(assay_coordinator *coordinator, assay_pass *setup) {
    if (assay_is_zero(&setup->viewport, sizeof setup->viewport)) {
        setup->clear_color = setup->clear ? setup->clear_color : (assay_color){0};
        setup->clear = true;
        return ASSAY_OK;
    }
    ASSAY_TRY(assay_coordinator_begin_pass(
        coordinator, &(assay_pass){setup->label, setup->target, .clear = true}));
    return assay_coordinator_end_pass(coordinator);
}

static assay_status run(assay_graph *graph, const assay_graph_node *node) {
    assay_backend *backend = graph->backend;
    assay_graph_resource *written = &graph->resources.items[node->written];
    const bool first_write = !written->imported && written->pooled == ASSAY_GRAPH_NONE;
    if (first_write)
        ASSAY_TRY(assay_fail_within(backend->error, assay_graph_borrow(graph, written),
                                    "\"%s\" of pass \"%s\"", written->desc.label,
                                    node->desc.setup.label));
    assay_pass setup = node->desc.setup;
    ASSAY_TRY(assay_target_framebuffer(backend->resources, written->target,
                                       node->desc.needs_depth_stencil, &setup.target));
    if (written->target.id)
        assay_target_find(backend->resources, written->target)->stamp = 0;
    if (written->is_buffer)
        setup.clear = setup.clear_depth = false;
    else if (first_write)
        ASSAY_TRY(clear_transient(backend->coordinator, &setup));

    graph->running = node;
    const assay_status status =
        assay_coordinator_with_child_pass(backend->coordinator, &setup, call_execute, graph);
    graph->running = NULL;
    return status;
}

static void return_if_done(assay_graph *graph, uint32_t index, uint32_t position) {
    const assay_graph_resource *resource = &graph->resources.items[index];
    if (!resource->imported && resource->last_use == position)
        graph->pool.items[resource->pooled].busy = false;
}

assay_status assay_graph_execute(assay_graph *graph) {
    assay_backend *backend = graph->backend;
    ASSAY_TRY(assay_graph_status(graph));
    ASSAY_TRY(assay_graph_schedule(graph));
    if (!assay_backend_own_coordinator(backend))
        return ASSAY_ERROR_MEMORY;
    backend->counting.dropped_passes += graph->passes.count - graph->order.count;
    for (uint32_t position = 0; position < graph->order.count; position++) {
        const assay_graph_node *node = &graph->passes.items[graph->order.items[position]];
        ASSAY_TRY(run(graph, node));
        backend->counting.passes++;
        return_if_done(graph, node->written, position);
        for (uint32_t read = node->first_read; read < node->end_read; read++)
            return_if_done(graph, graph->reads.items[read].resource, position);
    }
    return assay_graph_status(graph);
}

/// The resource of a handle, if the running pass has declared that it reads it.
static const assay_graph_resource *find_read(assay_graph *graph, uint32_t id, bool is_buffer) {
    const assay_graph_resource *resource = assay_graph_lookup(graph, id, is_buffer);
    const assay_graph_node *node = graph->running;
    for (uint32_t read = node ? node->first_read : 0; node && read < node->end_read; read++)
        if (&graph->resources.items[graph->reads.items[read].resource] == resource)
            return resource;
    assay_fail(graph->backend->error, ASSAY_ERROR_STATE, "\"%s\" is not among its declared reads",
               resource ? resource->desc.label : "an unknown handle");
    return NULL;
}

assay_status assay_graph_texture(assay_graph *graph, assay_graph_image image,
                                 assay_texture *texture) {
    const assay_graph_resource *resource = find_read(graph, image.id, false);
    *texture = (assay_texture){resource ? resource->target.id : 0};
    if (!resource)
        return ASSAY_ERROR_STATE;
    if (!resource->target.id)
        return assay_fail(graph->backend->error, ASSAY_ERROR_UNSUPPORTED,
                          "the backbuffer cannot be sampled; read a copy of it");
    return ASSAY_OK;
}

assay_status assay_graph_buffer_name(assay_graph *graph, assay_graph_buffer buffer, GLuint *name) {
    const assay_graph_resource *resource = find_read(graph, buffer.id, true);
    *name = resource ? resource->buffer : 0;
    return resource ? ASSAY_OK : ASSAY_ERROR_STATE;
}

assay_status assay_graph_dispatch(assay_graph *graph, uint32_t count) {
    assay_device *device = graph->backend->device;
    const assay_graph_resource *written =
        graph->running ? &graph->resources.items[graph->running->written] : NULL;
    if (!written || !written->is_buffer)
        return assay_fail(graph->backend->error, ASSAY_ERROR_STATE,
                          "only a pass that writes a buffer can dispatch");
    const assay_gl *gl = assay_device_gl(device);
    assay_device_bind_array_buffer(device, 0); // a buffer must not be bound for two uses
    gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, written->buffer);
    gl->Enable(GL_RASTERIZER_DISCARD);
    gl->BeginTransformFeedback(GL_POINTS);
    gl->DrawArrays(GL_POINTS, 0, (GLsizei)count);
    gl->EndTransformFeedback();
    gl->Disable(GL_RASTERIZER_DISCARD);
    gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    return assay_device_check(device, written->desc.label);
}

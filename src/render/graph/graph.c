// Declaring a frame's graph: its images, buffers and passes.
#include "graph/graph.h"

enum {
    INDEX_BITS = 24,
    INDEX_MASK = (1 << INDEX_BITS) - 1,
};

assay_status assay_graph_create(assay_backend *backend, assay_graph **graph) {
    *graph = ASSAY_NEW(assay_graph);
    if (!*graph)
        return assay_fail_memory(backend->error);
    (*graph)->backend = backend;
    return ASSAY_OK;
}

void assay_graph_destroy(assay_graph *graph) {
    if (!graph)
        return;
    assay_graph_trim(graph, 0);
    assay_arena_free(&graph->arena);
    ASSAY_ARRAY_FREE(&graph->resources);
    ASSAY_ARRAY_FREE(&graph->passes);
    ASSAY_ARRAY_FREE(&graph->reads);
    ASSAY_ARRAY_FREE(&graph->edges);
    ASSAY_ARRAY_FREE(&graph->order);
    ASSAY_ARRAY_FREE(&graph->stack);
    ASSAY_ARRAY_FREE(&graph->pool);
    assay_text_free(&graph->dot);
    assay_free(graph);
}

assay_backend *assay_graph_backend(const assay_graph *graph) {
    return graph->backend;
}

assay_status assay_graph_status(const assay_graph *graph) {
    if (graph->failure.status == ASSAY_OK)
        return ASSAY_OK;
    return assay_fail(graph->backend->error, graph->failure.status, "%s", graph->failure.message);
}

static assay_status note(assay_graph *graph, assay_status status) {
    if (status == ASSAY_OK || graph->failure.status != ASSAY_OK)
        return status;
    if (graph->backend->error)
        graph->failure = *graph->backend->error;
    graph->failure.status = status;
    return status;
}

static uint32_t handle_of(const assay_graph *graph, size_t index) {
    return graph->serial << INDEX_BITS | (uint32_t)(index + 1);
}

assay_graph_resource *assay_graph_lookup(const assay_graph *graph, uint32_t id, bool is_buffer) {
    const uint32_t index = (id & INDEX_MASK) - 1;
    const bool valid = index < graph->resources.count && handle_of(graph, index) == id &&
                       graph->resources.items[index].is_buffer == is_buffer;
    return valid ? &graph->resources.items[index] : NULL;
}

static assay_status check_declaring(const assay_graph *graph) {
    if (!graph->running)
        return ASSAY_OK;
    return assay_fail(graph->backend->error, ASSAY_ERROR_STATE,
                      "the graph cannot be added to while it runs");
}

static uint32_t add_resource(assay_graph *graph, assay_graph_resource resource) {
    if (note(graph, check_declaring(graph)) != ASSAY_OK)
        return 0;
    resource.desc.label = assay_arena_string(&graph->arena, resource.desc.label);
    resource.final_writer = resource.writer = resource.reads = resource.pooled = ASSAY_GRAPH_NONE;
    if (resource.desc.label && graph->resources.count < INDEX_MASK &&
        ASSAY_PUSH(&graph->resources, resource))
        return handle_of(graph, graph->resources.count - 1);
    note(graph, assay_fail_memory(graph->backend->error));
    return 0;
}

void assay_graph_reset(assay_graph *graph) {
    graph->serial++;
    assay_arena_reset(&graph->arena);
    graph->resources.count = graph->passes.count = graph->reads.count = graph->edges.count = 0;
    graph->order.count = graph->stack.count = graph->imported_targets = 0;
    for (size_t i = 0; i < graph->pool.count; i++)
        graph->pool.items[i].busy = false;
    graph->failure.status = ASSAY_OK;
    const assay_framebuffer surface = assay_device_backbuffer(graph->backend->device);
    add_resource(graph, (assay_graph_resource){{"backbuffer", surface.width, surface.height},
                                               .imported = true});
}

assay_graph_image assay_graph_backbuffer(assay_graph *graph) {
    return (assay_graph_image){handle_of(graph, 0)};
}

assay_graph_image assay_graph_import_target(assay_graph *graph, assay_target target) {
    if (!target.id)
        return assay_graph_backbuffer(graph);
    assay_texture_entry *entry = assay_target_find(graph->backend->resources, target);
    if (!entry) {
        note(graph, ASSAY_ERROR_HANDLE);
        return (assay_graph_image){0};
    }
    const assay_graph_resource *known = assay_graph_lookup(graph, entry->graph_image, false);
    if (!known || known->target.id != target.id) {
        const assay_texture_desc *texture = &entry->info.desc;
        const assay_target_desc desc = {texture->label,  texture->width,  texture->height,
                                        texture->format, texture->filter, texture->wrap_x,
                                        texture->wrap_y};
        entry->graph_image =
            add_resource(graph, (assay_graph_resource){desc, .imported = true, .target = target});
        graph->imported_targets++;
    }
    return (assay_graph_image){entry->graph_image};
}

assay_graph_image assay_graph_create_image(assay_graph *graph, const assay_target_desc *desc) {
    return (assay_graph_image){add_resource(graph, (assay_graph_resource){*desc})};
}

assay_target_desc assay_graph_image_desc(const assay_graph *graph, assay_graph_image image) {
    const assay_graph_resource *resource = assay_graph_lookup(graph, image.id, false);
    return resource ? resource->desc : (assay_target_desc){0};
}

assay_graph_buffer assay_graph_import_buffer(assay_graph *graph, const char *label, GLuint name) {
    for (size_t i = 0; i < graph->resources.count; i++) {
        const assay_graph_resource *known = &graph->resources.items[i];
        if (known->is_buffer && known->imported && known->buffer == name)
            return (assay_graph_buffer){handle_of(graph, i)};
    }
    return (assay_graph_buffer){add_resource(
        graph,
        (assay_graph_resource){{label}, .is_buffer = true, .imported = true, .buffer = name})};
}

assay_graph_buffer assay_graph_create_buffer(assay_graph *graph, const char *label, size_t size) {
    return (assay_graph_buffer){
        add_resource(graph, (assay_graph_resource){{label}, .is_buffer = true, .size = size})};
}

static assay_status resolve(const assay_graph *graph, uint32_t id, bool is_buffer,
                            uint32_t *index) {
    const assay_graph_resource *resource = assay_graph_lookup(graph, id, is_buffer);
    if (!resource)
        return assay_fail(graph->backend->error, ASSAY_ERROR_HANDLE,
                          "it names %s that is zero, or of another frame",
                          is_buffer ? "a buffer" : "an image");
    *index = (uint32_t)(resource - graph->resources.items);
    return ASSAY_OK;
}

static assay_status add_read(assay_graph *graph, const assay_graph_node *node, uint32_t id,
                             bool is_buffer) {
    uint32_t resource = 0;
    ASSAY_TRY(resolve(graph, id, is_buffer, &resource));
    if (resource == node->written)
        return assay_fail(graph->backend->error, ASSAY_ERROR_CONFLICT,
                          "it reads \"%s\" while it writes it",
                          graph->resources.items[resource].desc.label);
    const assay_graph_read read = {(uint32_t)graph->passes.count, resource, ASSAY_GRAPH_NONE};
    return ASSAY_PUSH(&graph->reads, read) ? ASSAY_OK : assay_fail_memory(graph->backend->error);
}

static assay_status add_pass(assay_graph *graph, const assay_graph_pass *pass, const char *label) {
    assay_error *error = graph->backend->error;
    ASSAY_TRY(check_declaring(graph));
    if (!pass->image.id == !pass->buffer.id)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "it must write one image or one buffer");
    assay_graph_node node = {*pass, .first_read = (uint32_t)graph->reads.count};
    ASSAY_TRY(resolve(graph, pass->image.id | pass->buffer.id, pass->buffer.id, &node.written));
    for (uint32_t i = 0; i < pass->read_image_count; i++)
        ASSAY_TRY(add_read(graph, &node, pass->read_images[i].id, false));
    for (uint32_t i = 0; i < pass->read_buffer_count; i++)
        ASSAY_TRY(add_read(graph, &node, pass->read_buffers[i].id, true));
    node.end_read = (uint32_t)graph->reads.count;

    node.desc.setup.label = assay_arena_string(&graph->arena, label);
    node.desc.data =
        pass->data_size ? assay_arena_copy(&graph->arena, pass->data, pass->data_size) : NULL;
    if (!node.desc.setup.label || (pass->data_size && !node.desc.data) ||
        !ASSAY_PUSH(&graph->passes, node))
        return assay_fail_memory(error);
    graph->resources.items[node.written].final_writer = (uint32_t)graph->passes.count - 1;
    return ASSAY_OK;
}

assay_status assay_graph_add_pass(assay_graph *graph, const assay_graph_pass *pass) {
    ASSAY_TRY(assay_graph_status(graph));
    const char *label = pass->setup.label ? pass->setup.label : "pass";
    return note(graph, assay_fail_within(graph->backend->error, add_pass(graph, pass, label),
                                         "pass \"%s\"", label));
}

typedef struct copy {
    assay_graph_image source;
    assay_pixel_rect region;
} copy;

/// What lies outside the source stays transparent.
static assay_status run_copy(assay_graph *graph, void *data) {
    const copy *job = data;
    const assay_gl *gl = assay_device_gl(graph->backend->device);
    assay_framebuffer source;
    ASSAY_TRY(assay_target_framebuffer(graph->backend->resources,
                                       assay_graph_lookup(graph, job->source.id, false)->target,
                                       false, &source));
    const assay_pixel_rect inside = assay_pixel_rect_intersection(
        job->region, (assay_pixel_rect){0, 0, (int32_t)source.width, (int32_t)source.height});
    if (assay_pixel_rect_is_empty(inside))
        return ASSAY_OK;
    const GLint from_y = (GLint)source.height - inside.y - inside.height;
    const GLint to_x = inside.x - job->region.x;
    const GLint to_y = job->region.y + job->region.height - inside.y - inside.height;
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, source.name);
    gl->BlitFramebuffer(inside.x, from_y, inside.x + inside.width, from_y + inside.height, to_x,
                        to_y, to_x + inside.width, to_y + inside.height, GL_COLOR_BUFFER_BIT,
                        GL_NEAREST);
    return ASSAY_OK;
}

assay_graph_image assay_graph_copy_image(assay_graph *graph, const char *label,
                                         assay_graph_image source, assay_pixel_rect region) {
    const assay_target_desc from = assay_graph_image_desc(graph, source);
    if (assay_is_zero(&region, sizeof region))
        region = (assay_pixel_rect){0, 0, (int32_t)from.width, (int32_t)from.height};
    const assay_graph_image image =
        assay_graph_create_image(graph, &(assay_target_desc){label, (uint32_t)region.width,
                                                             (uint32_t)region.height, from.format});
    assay_graph_add_pass(graph, &(assay_graph_pass){
                                    .setup.label = label,
                                    .image = image,
                                    .read_images = &source,
                                    .read_image_count = 1,
                                    .execute = run_copy,
                                    .data = &(copy){source, region},
                                    .data_size = sizeof(copy),
                                    .keeps_state_cache = true,
                                });
    return image;
}

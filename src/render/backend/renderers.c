// The renderer registry: one renderer for each class, and the calls that drive them.
#include "backend/backend.h"

enum {
    MAX_INSTANCE_SIZE = 252
};

static assay_status check_type(const assay_renderer_type *type, assay_error *error) {
    if (type->instance_size < sizeof(uint32_t) || type->instance_size > MAX_INSTANCE_SIZE ||
        type->instance_size % sizeof(uint32_t))
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "its instance_size is %u, not a multiple of 4 from 4 to %d",
                          type->instance_size, MAX_INSTANCE_SIZE);
    if (type->texture_slots > ASSAY_MAX_TEXTURE_SLOTS)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "it has more than %d texture slots",
                          ASSAY_MAX_TEXTURE_SLOTS);
    if (!type->render && !type->render_many)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT, "it has neither render nor render_many");
    if (type->bundle && type->bundle->size < sizeof(assay_renderer_bundle))
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "its bundle is too small to start with an assay_renderer_bundle");
    if (type->batched)
        return assay_check_attributes(type->batched->attributes, type->instance_size, error);
    return type->flush ? ASSAY_OK
                       : assay_fail(error, ASSAY_ERROR_ARGUMENT, "it has neither flush nor a base");
}

static assay_renderer *route_of(const assay_backend *backend, const assay_drawable_class *type) {
    for (size_t i = 0; i < backend->routes.count; i++)
        if (backend->routes.items[i].type == type)
            return backend->routes.items[i].renderer;
    return NULL;
}

static assay_status add_routes(assay_renderer *renderer, const assay_renderer_binding *binding) {
    assay_backend *backend = renderer->backend;
    for (uint32_t i = 0; i < binding->class_count; i++) {
        const assay_drawable_class *type = binding->classes[i];
        const assay_renderer *other = route_of(backend, type);
        if (other)
            return assay_fail(backend->error, ASSAY_ERROR_CONFLICT,
                              "class \"%s\" already has the renderer \"%s\"", type->name,
                              other->type->name);
        if (!ASSAY_PUSH(&backend->routes, (assay_class_route){type, renderer}))
            return assay_fail_memory(backend->error);
    }
    return ASSAY_OK;
}

static void destroy_last(assay_backend *backend) {
    assay_renderer *renderer = backend->renderers.items[--backend->renderers.count];
    if (renderer->type->destroy)
        renderer->type->destroy(renderer);
    assay_shader_destroy(renderer->shader);
    assay_free(renderer);
}

static assay_status add(assay_backend *backend, const assay_renderer_binding *binding) {
    const assay_renderer_type *type = binding->type;
    ASSAY_TRY(check_type(type, backend->error));
    if (backend->renderers.count == ASSAY_MAX_RENDERERS)
        return assay_fail(backend->error, ASSAY_ERROR_LIMIT, "a backend has at most %d renderers",
                          ASSAY_MAX_RENDERERS);
    const size_t header = assay_align_up(sizeof(assay_renderer), _Alignof(max_align_t));
    assay_renderer *renderer = assay_allocate(1, header + type->state_size);
    if (!renderer || !ASSAY_PUSH(&backend->renderers, renderer)) {
        assay_free(renderer);
        return assay_fail_memory(backend->error);
    }
    *renderer = (assay_renderer){backend, type, binding->options, (char *)renderer + header,
                                 (uint32_t)backend->renderers.count - 1};
    const assay_status status = type->create ? type->create(renderer) : ASSAY_OK;
    if (status == ASSAY_OK)
        return add_routes(renderer, binding);
    destroy_last(backend);
    return status == ASSAY_ERROR_UNSUPPORTED ? ASSAY_OK : status;
}

assay_status assay_renderers_add(assay_backend *backend, const assay_renderer_binding *binding) {
    if (!binding->type || !binding->type->name)
        return assay_fail(backend->error, ASSAY_ERROR_ARGUMENT,
                          "a binding needs a renderer type with a name");
    return assay_fail_within(backend->error, add(backend, binding), "renderer \"%s\"",
                             binding->type->name);
}

void assay_renderers_destroy(assay_backend *backend) {
    while (backend->renderers.count)
        destroy_last(backend);
    ASSAY_ARRAY_FREE(&backend->renderers);
    ASSAY_ARRAY_FREE(&backend->routes);
}

assay_renderer *assay_backend_find_renderer(assay_backend *backend,
                                            const assay_drawable_class *type) {
    for (const assay_drawable_class *ancestor = type; ancestor; ancestor = ancestor->parent) {
        assay_renderer *renderer = route_of(backend, ancestor);
        if (!renderer)
            continue;
        // Without room to remember it, the walk is only repeated. Nor is it remembered while
        // renderers are still being created, since the class may yet get one of its own.
        if (ancestor != type && backend->connected_epoch)
            (void)ASSAY_PUSH(&backend->routes, (assay_class_route){type, renderer});
        return renderer;
    }
    return NULL;
}

assay_status assay_renderer_connect(assay_renderer *renderer) {
    const assay_renderer_type *type = renderer->type;
    assay_backend *backend = renderer->backend;
    ASSAY_TRY(assay_device_enter(backend->device));
    assay_status status = ASSAY_OK;
    if (type->connect) {
        status = type->connect(renderer);
        assay_device_restore_state(backend->device);
        const assay_status checked = assay_device_check(backend->device, "connect");
        status = checked == ASSAY_OK ? status : checked;
    } else if (type->batched) {
        status = assay_batched_connect(renderer);
    }
    return assay_fail_within(backend->error, status, "renderer \"%s\"", type->name);
}

void assay_renderer_disconnect(assay_renderer *renderer) {
    assay_device *device = renderer->backend->device;
    const bool current = assay_device_enter(device) == ASSAY_OK;
    if (!renderer->type->disconnect) {
        assay_batched_disconnect(renderer);
        return;
    }
    renderer->type->disconnect(renderer);
    if (current)
        assay_device_restore_state(device);
}

assay_status assay_renderers_connect(assay_backend *backend) {
    for (size_t i = 0; i < backend->renderers.count; i++) {
        const assay_status status = assay_renderer_connect(backend->renderers.items[i]);
        if (status == ASSAY_OK)
            continue;
        for (size_t undone = i + 1; undone-- > 0;)
            assay_renderer_disconnect(backend->renderers.items[undone]);
        return status;
    }
    backend->connected_epoch = assay_device_epoch(backend->device);
    return ASSAY_OK;
}

void assay_renderers_disconnect(assay_backend *backend) {
    for (size_t i = backend->renderers.count; backend->connected_epoch && i-- > 0;)
        assay_renderer_disconnect(backend->renderers.items[i]);
    backend->connected_epoch = 0;
}

typedef struct flush_call {
    assay_renderer *renderer;
    const assay_batch *batch;
} flush_call;

static assay_status call_flush(void *user) {
    const flush_call *call = user;
    assay_renderer *renderer = call->renderer;
    const assay_renderer_type *type = renderer->type;
    return assay_fail_within(
        renderer->backend->error,
        (type->flush ? type->flush : assay_batched_flush)(renderer, call->batch), "renderer \"%s\"",
        type->name);
}

assay_status assay_renderer_submit(assay_renderer *renderer, const assay_batch *batch) {
    assay_backend *backend = renderer->backend;
    const assay_renderer_type *type = renderer->type;
    backend->counting.batches++;
    backend->counting.replayed_batches += batch->replayed;
    backend->counting.instances += batch->instance_count;
    const assay_status status = assay_coordinator_guard(
        backend->coordinator, "renderer", type->name, call_flush, &(flush_call){renderer, batch});
    if (type->flush && !type->keeps_state_cache)
        assay_device_restore_state(backend->device);
    return status;
}

bool assay_renderer_can_record(assay_renderer *renderer, const assay_drawable *drawable) {
    const assay_renderer_type *type = renderer->type;
    if (!type->supports_retained_batches || assay_blend_reads_backdrop(drawable->blend))
        return false;
    if (type->admits_retained_recording && !type->admits_retained_recording(renderer, drawable))
        return false;
    return !drawable->material.id || (type->can_record_retained_drawable &&
                                      type->can_record_retained_drawable(renderer, drawable));
}

bool assay_backend_can_record(assay_backend *backend, const assay_drawable *drawable) {
    assay_renderer *renderer = assay_backend_find_renderer(backend, drawable->type);
    return renderer && assay_renderer_can_record(renderer, drawable);
}

const char *assay_backend_opted_out(assay_backend *backend, const assay_drawable_class *type) {
    const assay_renderer *renderer = assay_backend_find_renderer(backend, type);
    return renderer && !renderer->type->supports_retained_batches ? renderer->type->name : NULL;
}

bool assay_record_any_material(assay_renderer *renderer, const assay_drawable *drawable) {
    (void)renderer;
    (void)drawable;
    return true;
}

uint32_t assay_renderer_instances_per_primitive(const assay_renderer *renderer) {
    const assay_batched_desc *base = renderer->type->batched;
    return base && base->geometry == ASSAY_GEOMETRY_VERTEX ? 3 : 1;
}

void *assay_renderer_state(const assay_renderer *renderer) {
    return renderer->state;
}

const void *assay_renderer_options(const assay_renderer *renderer) {
    return renderer->options;
}

assay_backend *assay_renderer_backend(const assay_renderer *renderer) {
    return renderer->backend;
}

// The registry of mounts, and the contexts that hold their resources.
#include "assay/mounts.h"

#include "base/pool.h"

typedef struct adopted {
    void *resource;
    assay_resource_closer close;
} adopted;

/// An open context. Closing one takes it out of the pool, which makes its handle stale.
typedef ASSAY_ARRAY(adopted) holdings;

struct assay_mounts {
    assay_mounts_desc desc;
    assay_pool published; ///< of assay_mount_info
    assay_pool contexts;  ///< of holdings
    bool is_closed;
};

assay_status assay_mounts_create(const assay_mounts_desc *desc, assay_mounts **mounts) {
    *mounts = ASSAY_NEW(assay_mounts);
    if (!*mounts)
        return assay_fail_memory(desc->error);
    **mounts = (assay_mounts){*desc, {sizeof(assay_mount_info)}, {sizeof(holdings)}};
    return ASSAY_OK;
}

/// Adds a failure to those so far. The first one's status stands for all.
static void gather(assay_error *failures, assay_status status, const assay_error *cause) {
    const char *message = cause->status == status ? cause->message : assay_status_name(status);
    if (status != ASSAY_OK && failures->status != ASSAY_OK)
        assay_fail(failures, failures->status, "%s; %s", failures->message, message);
    else if (status != ASSAY_OK)
        assay_fail(failures, status, "%s", message);
}

static assay_status report(const assay_mounts *mounts, const assay_error *failures) {
    if (failures->status != ASSAY_OK)
        assay_fail(mounts->desc.error, failures->status, "%s", failures->message);
    return failures->status;
}

static void release(adopted held, assay_error *failures) {
    assay_error cause = {0};
    gather(failures, held.close(held.resource, &cause), &cause);
}

static void close_context(assay_mount_context context, assay_error *failures) {
    const assay_slot slot = assay_slot_from_id(context.id);
    const holdings *open = assay_pool_get(&context.mounts->contexts, slot);
    if (!open)
        return;
    holdings closed = *open;
    assay_pool_remove(&context.mounts->contexts, slot);
    while (closed.count > 0)
        release(closed.items[--closed.count], failures);
    ASSAY_ARRAY_FREE(&closed);
}

assay_status assay_mount_context_adopt(assay_mount_context context, void *resource,
                                       assay_resource_closer close) {
    holdings *open = assay_pool_get(&context.mounts->contexts, assay_slot_from_id(context.id));
    if (open && ASSAY_PUSH(open, (adopted){resource, close}))
        return ASSAY_OK;
    assay_error failures;
    if (open)
        assay_fail_memory(&failures);
    else
        assay_fail(&failures, ASSAY_ERROR_STATE, "a closed mount context cannot allocate");
    release((adopted){resource, close}, &failures);
    return report(context.mounts, &failures);
}

static assay_status free_memory(void *memory, assay_error *error) {
    (void)error;
    assay_free(memory);
    return ASSAY_OK;
}

assay_status assay_mount_context_allocate(assay_mount_context context, size_t size, void **memory) {
    *memory = NULL;
    void *block = assay_allocate(1, size);
    if (!block)
        return assay_fail_memory(context.mounts->desc.error);
    ASSAY_TRY(assay_mount_context_adopt(context, block, free_memory));
    *memory = block;
    return ASSAY_OK;
}

/// Runs the factory in a new context, which is closed again if that fails.
static assay_status prepare(assay_mounts *mounts, const assay_mount_desc *desc,
                            assay_mount_info *prepared) {
    assay_error own = {0}, *error = mounts->desc.error ? mounts->desc.error : &own;
    const assay_instance_desc *instance =
        assay_instance_query(mounts->desc.scheduler, desc->instance);
    const assay_resource_factory factory =
        desc->factory.create ? desc->factory : mounts->desc.factory;
    if (mounts->is_closed)
        return assay_fail(error, ASSAY_ERROR_STATE,
                          "nothing can be mounted after the registry has closed");
    if (!instance || !factory.create)
        return assay_fail(error, ASSAY_ERROR_ARGUMENT,
                          "a mount needs a live instance and a factory");
    assay_slot slot;
    if (!assay_pool_add(&mounts->contexts, &slot))
        return assay_fail_memory(error);

    *prepared = (assay_mount_info){desc->instance, {mounts, assay_slot_id(slot)}};
    const assay_factory_request request = {prepared->context,
                                           mounts->desc.services,
                                           desc->instance,
                                           instance->model,
                                           desc->adapter ? desc->adapter
                                                         : &assay_default_geometry_adapter,
                                           error};
    assay_error failures = {0};
    gather(&failures, factory.create(factory.user, &request, &prepared->resources), error);
    if (failures.status != ASSAY_OK)
        close_context(prepared->context, &failures);
    return assay_fail_within(error, report(mounts, &failures), "mounting %s",
                             assay_model_query(request.model)->label);
}

assay_status assay_mount_create(assay_mounts *mounts, const assay_mount_desc *desc,
                                assay_mount *mount) {
    *mount = (assay_mount){0};
    assay_mount_info prepared;
    ASSAY_TRY(prepare(mounts, desc, &prepared));
    assay_slot slot;
    assay_mount_info *published = assay_pool_add(&mounts->published, &slot);
    if (!published) {
        assay_error failures;
        assay_fail_memory(&failures);
        close_context(prepared.context, &failures);
        return report(mounts, &failures);
    }
    *published = prepared;
    mount->id = assay_slot_id(slot);
    return ASSAY_OK;
}

const assay_mount_info *assay_mount_query(const assay_mounts *mounts, assay_mount mount) {
    return assay_pool_get(&mounts->published, assay_slot_from_id(mount.id));
}

assay_status assay_mount_replace(assay_mounts *mounts, assay_mount mount,
                                 const assay_mount_desc *desc) {
    assay_mount_info prepared;
    ASSAY_TRY(prepare(mounts, desc, &prepared));
    assay_mount_info *published = assay_pool_get(&mounts->published, assay_slot_from_id(mount.id));
    const assay_mount_context unused = published ? published->context : prepared.context;
    assay_error failures = {0};
    if (published)
        *published = prepared;
    else
        assay_fail(&failures, ASSAY_ERROR_HANDLE, "the mount to replace is zero or removed");
    close_context(unused, &failures);
    return report(mounts, &failures);
}

static void unregister_and_close(assay_mounts *mounts, assay_slot slot, assay_error *failures) {
    const assay_mount_info *published = assay_pool_get(&mounts->published, slot);
    if (!published)
        return;
    const assay_mount_context context = published->context;
    assay_pool_remove(&mounts->published, slot);
    close_context(context, failures);
}

assay_status assay_mount_remove(assay_mounts *mounts, assay_mount mount) {
    assay_error failures = {0};
    unregister_and_close(mounts, assay_slot_from_id(mount.id), &failures);
    return report(mounts, &failures);
}

assay_status assay_mounts_close(assay_mounts *mounts) {
    assay_error failures = {0};
    mounts->is_closed = true;
    for (uint32_t index = 0; index < mounts->published.generations.count; index++)
        unregister_and_close(mounts, assay_pool_slot(&mounts->published, index), &failures);
    return report(mounts, &failures);
}

void assay_mounts_destroy(assay_mounts *mounts) {
    if (!mounts)
        return;
    assay_mounts_close(mounts);
    assay_pool_free(&mounts->published);
    assay_pool_free(&mounts->contexts);
    assay_free(mounts);
}

// Builds an application and takes it down again, and runs its frames.
#include "application.h"

#include "base/float_state.h"

#include <math.h>

static assay_status install_extensions(assay_application *application) {
    while (application->installed_count < application->set.extensions.count) {
        assay_active_extension *next =
            &application->set.extensions.items[application->installed_count];
        if (next->install)
            ASSAY_TRY(assay_fail_within(application->error,
                                        next->install(application, &next->state),
                                        "installing the extension '%s'", next->id));
        application->installed_count++;
    }
    return ASSAY_OK;
}

static void dispose_extensions(assay_application *application) {
    while (application->installed_count) {
        assay_active_extension *last =
            &application->set.extensions.items[--application->installed_count];
        application->error->status = ASSAY_OK;
        const assay_status status =
            last->dispose ? last->dispose(application, last->state) : ASSAY_OK;
        last->state = NULL;
        if (assay_fail_within(application->error, status, "disposing of the extension '%s'",
                              last->id) != ASSAY_OK)
            assay_application_log(application, "%s", application->error->message);
    }
}

static assay_status construct(assay_application *application, const assay_application_desc *desc) {
    ASSAY_TRY(assay_extension_set_build(&application->set, desc->extensions, application->error));
    assay_device_desc device = desc->device;
    device.error = application->error;
    ASSAY_TRY(assay_device_create(&device, &application->device));
    ASSAY_TRY(assay_resources_create(application->device, &application->resources));
    const assay_backend_desc backend = {
        .resources = application->resources,
        .bindings = application->set.renderers.items,
        .binding_count = (uint32_t)application->set.renderers.count,
        .options = desc->backend,
    };
    ASSAY_TRY(assay_backend_create(&backend, &application->backend));
    ASSAY_TRY(assay_frame_create(application->backend, &application->frame));
    return install_extensions(application);
}

assay_status assay_application_create(const assay_application_desc *desc,
                                      assay_application **application) {
    *application = NULL;
    assay_application *made = ASSAY_NEW(assay_application);
    if (!made)
        return assay_fail_memory(desc->device.error);
    made->error = desc->device.error ? desc->device.error : &made->own_error;
    made->log = desc->log;
    const assay_status status = construct(made, desc);
    if (status == ASSAY_OK)
        *application = made;
    else
        assay_application_destroy(made);
    return status;
}

void assay_application_destroy(assay_application *application) {
    if (!application)
        return;
    // Teardown fails no call, so it must not hide the failure that may have led to it.
    const assay_error last_failure = *application->error;
    dispose_extensions(application);
    assay_loader_free(&application->loader);
    assay_frame_destroy(application->frame);
    assay_backend_destroy(application->backend);
    assay_resources_destroy(application->resources);
    assay_device_destroy(application->device);
    *application->error = last_failure;
    assay_extension_set_free(&application->set);
    ASSAY_ARRAY_FREE(&application->subscribers);
    assay_free(application);
}

assay_resources *assay_application_resources(const assay_application *application) {
    return application->resources;
}

assay_backend *assay_application_backend(const assay_application *application) {
    return application->backend;
}

assay_error *assay_application_error(assay_application *application) {
    return application->error;
}

void assay_application_log(const assay_application *application, const char *format, ...) {
    if (!application->log.write)
        return;
    assay_error line;
    va_list arguments;
    va_start(arguments, format);
    assay_fail_list(&line, ASSAY_OK, format, arguments);
    va_end(arguments);
    application->log.write(application->log.user, line.message);
}

const char *assay_application_extension_id(const assay_application *application, uint32_t index) {
    const assay_extension_set *set = &application->set;
    return index < set->extensions.count ? set->extensions.items[index].id : NULL;
}

void *assay_application_extension_state(const assay_application *application, const char *id) {
    for (size_t i = 0; i < application->installed_count; i++) {
        if (!strcmp(application->set.extensions.items[i].id, id))
            return application->set.extensions.items[i].state;
    }
    return NULL;
}

static assay_status subscribe(assay_application *application, assay_subscriber subscriber,
                              assay_subscription *subscription) {
    subscriber.id = ++application->last_subscription;
    if (!ASSAY_PUSH(&application->subscribers, subscriber))
        return assay_fail_memory(application->error);
    if (subscription)
        subscription->id = subscriber.id;
    return ASSAY_OK;
}

assay_status assay_application_add_system(assay_application *application,
                                          const assay_system *system,
                                          assay_subscription *subscription) {
    return subscribe(application, (assay_subscriber){.system = *system}, subscription);
}

assay_status assay_application_on_frame(assay_application *application,
                                        assay_frame_listener listener, void *user,
                                        assay_subscription *subscription) {
    return subscribe(application, (assay_subscriber){.system.user = user, .listener = listener},
                     subscription);
}

void assay_application_unsubscribe(assay_application *application,
                                   assay_subscription subscription) {
    for (size_t i = 0; i < application->subscribers.count; i++) {
        if (application->subscribers.items[i].id == subscription.id)
            application->subscribers.items[i] = (assay_subscriber){0};
    }
}

/// Drops the removed subscribers and sorts the rest, stably. Returns their number.
static size_t settle_subscribers(assay_application *application) {
    assay_subscriber *all = application->subscribers.items;
    size_t kept = 0;
    for (size_t i = 0; i < application->subscribers.count; i++) {
        const assay_subscriber next = all[i];
        if (!next.id)
            continue;
        size_t at = kept++;
        for (; at > 0 && all[at - 1].system.order > next.system.order; at--)
            all[at] = all[at - 1];
        all[at] = next;
    }
    application->subscribers.count = kept;
    return kept;
}

static assay_status blame(assay_application *application, const assay_system *system,
                          assay_status status) {
    if (!system->name)
        return status;
    return assay_fail_within(application->error, status, "system '%s'", system->name);
}

static assay_status run_frame(assay_application *application, const assay_clock *clock) {
    const size_t count = settle_subscribers(application);
    ASSAY_TRY(assay_backend_recover(application->backend));
    // A callback may subscribe, which moves the array: each subscriber is copied before it runs.
    for (size_t i = 0; i < count; i++) {
        const assay_system system = application->subscribers.items[i].system;
        if (system.update)
            ASSAY_TRY(blame(application, &system, system.update(system.user, clock)));
    }
    assay_frame_reset(application->frame);
    for (size_t i = 0; i < count; i++) {
        const assay_system system = application->subscribers.items[i].system;
        if (system.extract)
            ASSAY_TRY(blame(application, &system, system.extract(system.user, application->frame)));
    }
    ASSAY_TRY(assay_backend_render(application->backend, application->frame));
    for (size_t i = 0; i < count; i++) {
        const assay_subscriber subscriber = application->subscribers.items[i];
        if (subscriber.listener)
            subscriber.listener(subscriber.system.user, clock);
    }
    return ASSAY_OK;
}

assay_status assay_application_run_frame(assay_application *application, double time) {
    if (application->in_frame)
        return assay_fail(application->error, ASSAY_ERROR_STATE,
                          "a frame cannot be run from inside a frame");
    if (!isfinite(time))
        return assay_fail(application->error, ASSAY_ERROR_ARGUMENT, "a frame's time is %g", time);
    const assay_float_state caller = assay_float_state_enter();
    const assay_clock clock = {application->clock.frame, time, time - application->clock.time};
    application->clock = (assay_clock){clock.frame + 1, time, 0};
    application->in_frame = true;
    const assay_status status = run_frame(application, &clock);
    application->in_frame = false;
    assay_float_state_leave(caller);
    return status;
}

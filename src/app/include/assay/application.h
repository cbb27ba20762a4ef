/// The application: a device, its resources and a backend, equipped with a set of extensions.
///
/// Applications share nothing, so a process may hold several, each used by one thread at a time.
#pragma once

#include "assay/backend.h"

/// An application.
typedef struct assay_application assay_application;

/// What equips one. See assay/extension.h.
typedef struct assay_extension assay_extension;

/// Hears of what fails no call: a warning, or a disposer's error.
typedef struct assay_log_sink {
    void (*write)(void *user, const char *message);
    void *user;
} assay_log_sink;

/// Describes an application.
typedef struct assay_application_desc {
    /// The driver, the size of the surface, and where failures are reported.
    assay_device_desc device;
    assay_backend_options backend;
    /// Ends with NULL. NULL gives the core alone. The list is read once, during construction.
    const assay_extension *const *extensions;
    assay_log_sink log;
} assay_application_desc;

/// Creates an application, and last installs its extensions. A failure undoes all that was done.
ASSAY_API assay_status assay_application_create(const assay_application_desc *desc,
                                                assay_application **application);

/// Runs the disposers in reverse, then frees the rest. Scenes and scene files go first.
/// Accepts NULL.
ASSAY_API void assay_application_destroy(assay_application *application);

/// The application's registry, which names its device.
ASSAY_API assay_resources *assay_application_resources(const assay_application *application);

/// The application's backend.
ASSAY_API assay_backend *assay_application_backend(const assay_application *application);

/// Where failures are reported. Never NULL.
ASSAY_API assay_error *assay_application_error(assay_application *application);

/// Writes a line to the log.
ASSAY_API void assay_application_log(const assay_application *application, const char *format, ...)
    ASSAY_PRINTF(2, 3);

/// The id of an active extension, in the order of installation; NULL past the last.
ASSAY_API const char *assay_application_extension_id(const assay_application *application,
                                                     uint32_t index);

/// What the `install` of the extension with this id left as its state, or NULL.
ASSAY_API void *assay_application_extension_state(const assay_application *application,
                                                  const char *id);

/// The virtual clock of a frame. Nothing in the engine reads a real one to draw.
typedef struct assay_clock {
    uint64_t frame; ///< counts from 0
    double time;    ///< in seconds
    double delta;   ///< since the previous frame, or since 0 for the first
} assay_clock;

/// A part in every frame. Both methods are optional, and neither may call GL.
typedef struct assay_system {
    const char *name;
    /// Lower ones run first, and equal ones as they were added. A scene's player is below zero.
    int32_t order;
    assay_status (*update)(void *user, const assay_clock *clock);
    /// Fills the frame, once every system has been updated.
    assay_status (*extract)(void *user, assay_frame *frame);
    void *user;
} assay_system;

/// Is called after each frame, drawn or skipped; assay_backend_last_frame says which.
typedef void (*assay_frame_listener)(void *user, const assay_clock *clock);

/// Stands for a system or a listener that was added. Zero is none.
typedef struct assay_subscription {
    uint64_t id;
} assay_subscription;

/// Adds a copy of a system. One added during a frame takes part from the next. `subscription`
/// may be NULL, for a system that lasts as long as the application.
ASSAY_API assay_status assay_application_add_system(assay_application *application,
                                                    const assay_system *system,
                                                    assay_subscription *subscription);

/// Subscribes to the frame signal, likewise.
ASSAY_API assay_status assay_application_on_frame(assay_application *application,
                                                  assay_frame_listener listener, void *user,
                                                  assay_subscription *subscription);

/// Removes a system or a listener at once, also during a frame. Ignores one that is gone.
ASSAY_API void assay_application_unsubscribe(assay_application *application,
                                             assay_subscription subscription);

/// Runs the frame for `time`: restores a lost context, updates, extracts, renders and signals.
ASSAY_API assay_status assay_application_run_frame(assay_application *application, double time);

// EGL displays, the objects that belong to one, and the state of the calling thread.
#pragma once

#include "gl/context.h"
#include "window/egl/config.h"
#include "window/egl/native.h"

/// An EGL display. Its address is its EGLDisplay.
typedef struct fakegl_display fakegl_display;
typedef struct fakegl_egl_object fakegl_egl_object;

/// What contexts, surfaces and syncs start with. An object's address is its handle.
struct fakegl_egl_object {
    fakegl_egl_object *next; ///< In the display's list.
    /// Frees what the object holds. It also tells the kinds of object apart.
    void (*finalize)(fakegl_display *display, fakegl_egl_object *object);
    const void *owner; ///< Stands for the thread on which it is current, while `uses` is not 0.
    uint32_t uses;
    bool is_destroyed; ///< Its handle is no longer valid, and it goes when it is no longer current.
};

/// The type of `fakegl_egl_object.finalize`.
typedef void fakegl_egl_finalizer(fakegl_display *display, fakegl_egl_object *object);

struct fakegl_display {
    fakegl_display *next; ///< In the list of all displays.
    fakegl_recorder *recorder;
    const fakegl_profile *profile; ///< The recorder's.
    bool is_standard; ///< Found by its platform and native display, rather than through a driver.
    fakegl_native_display native;
    bool is_initialized;
    fakegl_gpu *gpu; ///< From eglInitialize until it is terminated and its last object has gone.
    fakegl_egl_object *objects;
};

/// A display apart from the standard ones, not yet initialized. NULL if memory ran out.
fakegl_display *fakegl_display_create(fakegl_recorder *recorder);

/// Destroys it, with its contexts and surfaces, releasing the calling thread's if it is one of
/// them.
void fakegl_display_destroy(fakegl_display *display);

/// The one display that stands for a native one, made on `recorder` when it is first asked for.
/// NULL after EGL_BAD_ALLOC.
fakegl_display *fakegl_standard_display(fakegl_recorder *recorder, fakegl_native_display native);

/// Whether eglGetPlatformDisplay may be given this.
bool fakegl_is_platform_display(fakegl_native_display native);

/// Sets the thread's EGL error. Returns EGL_TRUE only for EGL_SUCCESS.
EGLBoolean fakegl_egl_result(EGLint error);

/// Sets the thread's EGL error, and returns NULL, which is every EGL_NO_* handle.
void *fakegl_egl_fail(EGLint error);

/// Takes the lock of the initialized display behind a handle and clears the thread's error. NULL
/// after EGL_BAD_DISPLAY or EGL_NOT_INITIALIZED. Keep the result in a FAKEGL_HELD variable.
fakegl_display *fakegl_display_hold(EGLDisplay handle);

/// Releases the lock, if `*display` is not NULL.
void fakegl_display_let_go(fakegl_display *const *display);

/// Marks a display variable whose lock is released when it goes out of scope.
#define FAKEGL_HELD __attribute__((cleanup(fakegl_display_let_go)))

/// Enters a new object in the display's list, and returns its handle.
void *fakegl_display_adopt(fakegl_display *display, fakegl_egl_object *object,
                           fakegl_egl_finalizer *finalize);

/// The object of this kind behind a handle. NULL after setting `error`, or if `display` is NULL.
void *fakegl_display_find(const fakegl_display *display, void *handle,
                          fakegl_egl_finalizer *finalize, EGLint error);

/// Destroys an object, at once unless it is current. Returns whether `object` was not NULL.
EGLBoolean fakegl_display_discard(fakegl_display *display, void *object);

/// Frees the destroyed objects that are no longer current.
void fakegl_display_collect(fakegl_display *display);

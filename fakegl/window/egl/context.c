// EGL contexts, and which one is current on each thread.
#include "window/egl/context.h"

#include "dispatch/entry.h"
#include "window/egl/surface.h"

#include <stdio.h>

typedef struct egl_context {
    fakegl_egl_object object;
    const fakegl_config *config; ///< NULL for EGL_NO_CONFIG_KHR.
    fakegl_context *gl;
    bool has_surfaces;
} egl_context;

/// What is current on a thread. All NULL when nothing is.
typedef struct binding {
    fakegl_display *display;
    egl_context *context;
    fakegl_surface *draw, *read;
} binding;

static _Thread_local binding current;

static void set_current(binding wanted) {
    current = wanted;
    fakegl_set_current_context(wanted.context ? wanted.context->gl : NULL);
}

// Making contexts

static void finalize(fakegl_display *display, fakegl_egl_object *object) {
    fakegl_context *gl = ((egl_context *)object)->gl;
    fakegl_signal_syncs_of(display, gl);
    fakegl_context_destroy(gl);
}

static egl_context *find_context(const fakegl_display *display, EGLContext handle) {
    return fakegl_display_find(display, handle, finalize, EGL_BAD_CONTEXT);
}

static bool set_flag(bool *flag, EGLint value, EGLint off, EGLint on) {
    *flag = value == on;
    return value == on || value == off;
}

/// The version that a program asks for.
typedef struct asked_version {
    EGLint major, minor;
} asked_version;

static bool set_attribute(fakegl_context_desc *desc, asked_version *asked, EGLint name,
                          EGLint value) {
    switch (name) {
    case EGL_CONTEXT_MAJOR_VERSION: asked->major = value; return true;
    case EGL_CONTEXT_MINOR_VERSION: asked->minor = value; return true;
    case EGL_CONTEXT_OPENGL_DEBUG: return set_flag(&desc->is_debug, value, EGL_FALSE, EGL_TRUE);
    case EGL_CONTEXT_OPENGL_ROBUST_ACCESS:
    case EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT:
        return set_flag(&desc->has_robust_access, value, EGL_FALSE, EGL_TRUE);
    case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY:
    case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT:
        return set_flag(&desc->notifies_resets, value, EGL_NO_RESET_NOTIFICATION,
                        EGL_LOSE_CONTEXT_ON_RESET);
    case EGL_CONTEXT_FLAGS_KHR:
        desc->is_debug |= (value & EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR) != 0;
        desc->has_robust_access |= (value & EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR) != 0;
        return !(value &
                 ~(EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR | EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR));
    default: return false;
    }
}

static EGLint refuse_version(const fakegl_display *display, asked_version asked) {
    char what[FAKEGL_TEXT_SIZE];
    snprintf(what, sizeof what, "eglCreateContext for OpenGL ES %d.%d", asked.major, asked.minor);
    fakegl_record_refusal(display->recorder, what);
    return EGL_BAD_MATCH;
}

static EGLint refuse_attribute(const fakegl_display *display, EGLint name, EGLint value) {
    char what[FAKEGL_TEXT_SIZE];
    snprintf(what, sizeof what, "eglCreateContext with attribute %#x set to %#x%s", name, value,
             name == EGL_CONTEXT_OPENGL_PROFILE_MASK ? ", a profile of desktop GL" : "");
    fakegl_record_refusal(display->recorder, what);
    return EGL_BAD_ATTRIBUTE;
}

static EGLint describe(const fakegl_display *display, const EGLint *list,
                       fakegl_context_desc *desc) {
    asked_version asked = {.major = 1};
    for (; list && list[0] != EGL_NONE; list += 2)
        if (!set_attribute(desc, &asked, list[0], list[1]))
            return refuse_attribute(display, list[0], list[1]);
    desc->offer =
        fakegl_profile_choose(display->profile, EGL_OPENGL_ES_API, asked.major, asked.minor);
    if (!desc->offer)
        return refuse_version(display, asked);
    if (desc->share && desc->share->notifies_resets != desc->notifies_resets)
        return EGL_BAD_MATCH;
    if (fakegl_is_resetting(display->recorder) || (desc->share && desc->share->record.lost))
        return EGL_CONTEXT_LOST;
    return EGL_SUCCESS;
}

EGLContext fakegl_egl_create_context(EGLDisplay handle, EGLConfig config, EGLContext share_handle,
                                     const EGLint *list) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    if (!display || (config != EGL_NO_CONFIG_KHR && !fakegl_config_find(config)))
        return EGL_NO_CONTEXT;
    const egl_context *share = share_handle ? find_context(display, share_handle) : NULL;
    fakegl_context_desc desc = {.share = share ? share->gl : NULL};
    if ((share_handle && !share) || !fakegl_egl_result(describe(display, list, &desc)))
        return EGL_NO_CONTEXT;

    egl_context *context = ASSAY_NEW(egl_context);
    fakegl_context *gl = context ? fakegl_context_create(display->gpu, &desc) : NULL;
    if (!gl) {
        assay_free(context);
        return fakegl_egl_fail(EGL_BAD_ALLOC);
    }
    *context = (egl_context){.config = config, .gl = gl};
    return fakegl_display_adopt(display, &context->object, finalize);
}

EGLBoolean fakegl_egl_destroy_context(EGLDisplay handle, EGLContext context) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    return fakegl_display_discard(display, find_context(display, context));
}

EGLBoolean fakegl_egl_query_context(EGLDisplay handle, EGLContext context_handle, EGLint name,
                                    EGLint *value) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    const egl_context *context = find_context(display, context_handle);
    if (!context || !fakegl_egl_result(value ? EGL_SUCCESS : EGL_BAD_PARAMETER))
        return EGL_FALSE;
    switch (name) {
    case EGL_CONFIG_ID: *value = fakegl_config_id(context->config); break;
    case EGL_CONTEXT_CLIENT_TYPE: *value = EGL_OPENGL_ES_API; break;
    case EGL_CONTEXT_CLIENT_VERSION: *value = context->gl->offer->version->major; break;
    case EGL_RENDER_BUFFER: *value = context->has_surfaces ? EGL_BACK_BUFFER : EGL_NONE; break;
    default: return fakegl_egl_result(EGL_BAD_ATTRIBUTE);
    }
    return EGL_TRUE;
}

// Making them current

enum {
    BOUND_OBJECTS = 3
};

/// The context and the surfaces of a binding, by number; NULL for one that it lacks.
static fakegl_egl_object *bound_object(const binding *bound, int index) {
    void *const objects[BOUND_OBJECTS] = {bound->context, bound->draw, bound->read};
    return objects[index];
}

static void attach(egl_context *context, const fakegl_surface *draw, const fakegl_surface *read) {
    context->has_surfaces = draw != NULL;
    fakegl_set_surfaces(context->gl, draw ? draw->buffers : NULL, read ? read->buffers : NULL);
}

void fakegl_attach_current_surfaces(void) {
    const fakegl_surface *draw = current.draw, *read = current.read;
    attach(current.context, draw, read);
    if (draw)
        fakegl_context_fit_surface(current.context->gl, draw->facts.width, draw->facts.height);
    fakegl_record_make_current(current.context->gl, draw ? draw->id : 0, read ? read->id : 0);
}

static bool is_compatible(const egl_context *context, const fakegl_surface *surface) {
    return !surface || !context->config || context->config == surface->config;
}

static EGLint check_binding(const binding *wanted) {
    for (int i = 0; i < BOUND_OBJECTS; i++) {
        const fakegl_egl_object *object = bound_object(wanted, i);
        if (object && object->uses > 0 && object->owner != &current)
            return EGL_BAD_ACCESS;
    }
    if (!wanted->draw != !wanted->read || !is_compatible(wanted->context, wanted->draw) ||
        !is_compatible(wanted->context, wanted->read))
        return EGL_BAD_MATCH;
    if (wanted->context->gl->record.lost)
        return EGL_CONTEXT_LOST;
    return fakegl_allow_acquire(wanted->display->recorder) ? EGL_SUCCESS : EGL_BAD_ALLOC;
}

/// Makes a context current, and leaves it to the caller to release what was.
static bool acquire(EGLDisplay handle, EGLSurface draw, EGLSurface read, EGLContext context) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    const binding wanted = {display, context, draw, read};
    if (!find_context(display, context) || (draw && !fakegl_surface_find(display, draw)) ||
        (read && !fakegl_surface_find(display, read)) || !fakegl_egl_result(check_binding(&wanted)))
        return false;
    for (int i = 0; i < BOUND_OBJECTS; i++) {
        fakegl_egl_object *object = bound_object(&wanted, i);
        if (object) {
            object->uses++;
            object->owner = &current;
        }
    }
    set_current(wanted);
    fakegl_attach_current_surfaces();
    return true;
}

/// Call it with no lock held: the former binding may be of another driver.
static void release(const binding *former) {
    if (!former->context)
        return;
    fakegl_recorder_lock(former->display->recorder);
    if (former->context != current.context)
        attach(former->context, NULL, NULL);
    for (int i = 0; i < BOUND_OBJECTS; i++)
        if (bound_object(former, i))
            bound_object(former, i)->uses--;
    fakegl_display_collect(former->display);
    fakegl_recorder_unlock(former->display->recorder);
}

EGLBoolean fakegl_egl_release_thread(void) {
    const binding former = current;
    set_current((binding){0});
    release(&former);
    return fakegl_egl_result(EGL_SUCCESS);
}

/// A display that has been terminated may still release its context.
static bool is_display(EGLDisplay handle) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    return display || fakegl_egl_get_error() == EGL_NOT_INITIALIZED ||
           fakegl_egl_result(EGL_BAD_DISPLAY);
}

EGLBoolean fakegl_egl_make_current(EGLDisplay display, EGLSurface draw, EGLSurface read,
                                   EGLContext context) {
    if (context == EGL_NO_CONTEXT)
        return is_display(display) &&
               (draw || read ? fakegl_egl_result(EGL_BAD_MATCH) : fakegl_egl_release_thread());
    const binding former = current;
    if (!acquire(display, draw, read, context))
        return EGL_FALSE;
    release(&former);
    return EGL_TRUE;
}

EGLContext fakegl_egl_get_current_context(void) {
    fakegl_egl_result(EGL_SUCCESS);
    return current.context;
}

EGLDisplay fakegl_egl_get_current_display(void) {
    fakegl_egl_result(EGL_SUCCESS);
    return current.display;
}

EGLSurface fakegl_egl_get_current_surface(EGLint which) {
    if (!fakegl_egl_result(which == EGL_DRAW || which == EGL_READ ? EGL_SUCCESS
                                                                  : EGL_BAD_PARAMETER))
        return EGL_NO_SURFACE;
    return which == EGL_DRAW ? current.draw : current.read;
}

// Waiting

EGLBoolean fakegl_egl_wait_client(void) {
    fakegl_context *context = fakegl_current_context();
    if (context) {
        fakegl_recorder_lock(context->record.recorder);
        fakegl_timeline_wait(context, fakegl_current_site(context).call);
        fakegl_recorder_unlock(context->record.recorder);
    }
    return fakegl_egl_result(EGL_SUCCESS);
}

EGLBoolean fakegl_egl_wait_gl(void) {
    return fakegl_egl_wait_client();
}

EGLBoolean fakegl_egl_wait_native(EGLint engine) {
    return fakegl_egl_result(engine == EGL_CORE_NATIVE_ENGINE ? EGL_SUCCESS : EGL_BAD_PARAMETER);
}

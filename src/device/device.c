// The context and its surface: creating, acquiring and presenting them, and replacing a lost one.
#include "private.h"

assay_status assay_fail_lost(assay_device *device) {
    device->lost = true;
    return assay_fail(device->error, ASSAY_ERROR_CONTEXT_LOST, "the GL context is lost");
}

assay_status assay_fail_egl(assay_device *device, const char *call) {
    const EGLint code = device->egl.GetError();
    if (code == EGL_CONTEXT_LOST)
        return assay_fail_lost(device);
    return assay_fail(device->error,
                      code == EGL_BAD_ALLOC ? ASSAY_ERROR_MEMORY : ASSAY_ERROR_DEVICE,
                      "%s failed with EGL error 0x%04x", call, (unsigned)code);
}

static bool is_current(const assay_device *device) {
    return device->context != EGL_NO_CONTEXT && device->egl.GetCurrentContext() == device->context;
}

static bool make_current(const assay_device *device) {
    return device->egl.MakeCurrent(device->display, device->surface, device->surface,
                                   device->context);
}

static void release_current(const assay_device *device) {
    device->egl.MakeCurrent(device->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

/// A surface has at least one pixel, so that the context can always be made current.
static assay_status create_surface(assay_device *device) {
    const uint32_t width = ASSAY_MAX(device->width, 1), height = ASSAY_MAX(device->height, 1);
    const EGLint attributes[] = {EGL_WIDTH, (EGLint)width, EGL_HEIGHT, (EGLint)height, EGL_NONE};
    EGLSurface surface =
        device->egl.CreatePbufferSurface(device->display, device->config, attributes);
    if (surface == EGL_NO_SURFACE)
        return assay_fail_within(device->error, assay_fail_egl(device, "eglCreatePbufferSurface"),
                                 "a surface of %ux%u", width, height);
    if (device->surface != EGL_NO_SURFACE) {
        if (is_current(device))
            release_current(device);
        device->egl.DestroySurface(device->display, device->surface);
    }
    device->surface = surface;
    device->surface_width = width;
    device->surface_height = height;
    device->surface_cleared = false;
    return ASSAY_OK;
}

static void destroy_context(assay_device *device) {
    if (is_current(device))
        release_current(device);
    if (device->context != EGL_NO_CONTEXT)
        device->egl.DestroyContext(device->display, device->context);
    device->context = EGL_NO_CONTEXT;
}

static assay_status create_context(assay_device *device) {
    EGLint attributes[] = {EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE, EGL_NONE, EGL_NONE};
    if (assay_has_extension(device->egl.QueryString(device->display, EGL_EXTENSIONS),
                            "EGL_EXT_create_context_robustness")) {
        attributes[2] = EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT;
        attributes[3] = EGL_LOSE_CONTEXT_ON_RESET_EXT;
    }
    device->context =
        device->egl.CreateContext(device->display, device->config, EGL_NO_CONTEXT, attributes);
    if (device->context == EGL_NO_CONTEXT)
        return assay_fail_egl(device, "eglCreateContext");
    if (!make_current(device))
        return assay_fail_egl(device, "eglMakeCurrent");

    device->lost = false;
    device->epoch++;
    device->first_in_flight = device->frame;
    device->surface_cleared = false;
    assay_driver_inspect(device);
    assay_device_initialize_state(device);
    return ASSAY_OK;
}

static assay_status open_device(assay_device *device, const assay_device_desc *desc) {
    ASSAY_TRY(assay_driver_open(device, desc));
    ASSAY_TRY(create_surface(device));
    return create_context(device);
}

assay_status assay_device_create(const assay_device_desc *desc, assay_device **device) {
    *device = ASSAY_NEW(assay_device);
    if (!*device)
        return assay_fail_memory(desc->error);
    (*device)->error = desc->error;
    (*device)->upload_policy = desc->upload_policy;
    (*device)->frame = 1;
    (*device)->first_in_flight = 1;
    assay_device_resize(*device, desc->width, desc->height);
    const assay_status status = open_device(*device, desc);
    if (status != ASSAY_OK) {
        assay_device_destroy(*device);
        *device = NULL;
    }
    return status;
}

static GLsync *fence_of(assay_device *device, uint64_t frame) {
    return &device->fences[frame % ASSAY_FRAMES_IN_FLIGHT];
}

static void retire_frame(assay_device *device) {
    device->gl.DeleteSync(*fence_of(device, device->first_in_flight++));
}

void assay_device_destroy(assay_device *device) {
    if (!device)
        return;
    assay_device_collect(device);
    ASSAY_ARRAY_FREE(&device->garbage);
    assay_device_delete_object(device, ASSAY_GL_VERTEX_ARRAY, &device->input.vertex_array);
    if (device->first_in_flight < device->frame && assay_device_enter(device) == ASSAY_OK)
        while (device->first_in_flight < device->frame)
            retire_frame(device);
    destroy_context(device);
    if (device->surface != EGL_NO_SURFACE)
        device->egl.DestroySurface(device->display, device->surface);
    assay_free(device);
}

assay_status assay_device_enter(assay_device *device) {
    if (is_current(device))
        return device->lost ? ASSAY_ERROR_CONTEXT_LOST : ASSAY_OK;
    if (!device->lost && make_current(device))
        return ASSAY_OK;
    const assay_status status =
        device->lost ? ASSAY_ERROR_CONTEXT_LOST : assay_fail_egl(device, "eglMakeCurrent");
    // Renderers still delete their objects, and those calls must not reach another context.
    release_current(device);
    return status;
}

bool assay_device_is_lost(assay_device *device) {
    if (assay_device_enter(device) == ASSAY_OK && device->extensions.GetGraphicsResetStatus &&
        device->extensions.GetGraphicsResetStatus() != GL_NO_ERROR)
        device->lost = true;
    return device->lost;
}

bool assay_device_was_lost(const assay_device *device) {
    return device->lost;
}

assay_status assay_device_restore(assay_device *device) {
    destroy_context(device);
    return create_context(device);
}

void assay_device_suspend(assay_device *device) {
    device->lost = device->suspended = true;
    release_current(device);
}

void assay_device_resume(assay_device *device) {
    if (device->suspended)
        device->lost = device->suspended = false;
}

assay_status assay_device_acquire(assay_device *device, bool *acquired) {
    *acquired = false;
    if (device->width == 0 || device->height == 0)
        return ASSAY_OK;
    if (device->width != device->surface_width || device->height != device->surface_height)
        ASSAY_TRY(create_surface(device));
    // EGL may give a larger surface than a viewport can cover, and GL would squeeze the picture.
    if (ASSAY_MAX(device->width, device->height) > device->max_texture_size)
        return assay_fail(device->error, ASSAY_ERROR_LIMIT,
                          "a surface of %ux%u: the driver draws at most %u pixels a side",
                          device->width, device->height, device->max_texture_size);
    if (!make_current(device))
        return device->egl.GetError() == EGL_CONTEXT_LOST ? assay_fail_lost(device) : ASSAY_OK;
    *acquired = true;
    assay_device_clear_surface(device);
    return ASSAY_OK;
}

void assay_device_wait_for_frame(assay_device *device) {
    while (device->first_in_flight < device->frame) {
        const bool must = device->frame - device->first_in_flight == ASSAY_FRAMES_IN_FLIGHT;
        GLsync fence = *fence_of(device, device->first_in_flight);
        if (!fence) { // the driver could not make it
            device->gl.Finish();
            retire_frame(device);
            continue;
        }
        const GLenum result = device->gl.ClientWaitSync(
            fence, must ? GL_SYNC_FLUSH_COMMANDS_BIT : 0, must ? INT64_MAX : 0);
        if (result == GL_TIMEOUT_EXPIRED && !must)
            return;
        retire_frame(device);
    }
}

assay_status assay_device_end_frame(assay_device *device, bool present) {
    if (device->lost)
        return assay_fail_lost(device);
    GLsync fence = device->gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    *fence_of(device, device->frame++) = fence;
    if (!fence)
        ASSAY_TRY(assay_device_check(device, "the frame's fence"));
    if (present && !device->egl.SwapBuffers(device->display, device->surface))
        return assay_fail_egl(device, "eglSwapBuffers");
    return ASSAY_OK;
}

assay_status assay_device_check(assay_device *device, const char *what) {
    // A driver may have a flag for each kind of error. The bound is for one that never clears them.
    enum {
        MOST_FLAGS = 8
    };
    GLenum worst = GL_NO_ERROR;
    for (int i = 0; i < MOST_FLAGS && !device->lost; i++) {
        const GLenum code = device->gl.GetError();
        if (code == GL_NO_ERROR)
            break;
        device->lost = code == GL_CONTEXT_LOST_KHR;
        if (worst != GL_OUT_OF_MEMORY)
            worst = code;
    }
    if (device->lost)
        return assay_fail_lost(device);
    if (worst == GL_OUT_OF_MEMORY)
        return assay_fail(device->error, ASSAY_ERROR_MEMORY, "%s: out of GPU memory", what);
    if (worst != GL_NO_ERROR)
        return assay_fail(device->error, ASSAY_ERROR_DEVICE, "%s: GL error 0x%04x", what, worst);
    return ASSAY_OK;
}

void assay_device_drop_errors(assay_device *device) {
    assay_error *const error = device->error;
    device->error = NULL;
    assay_device_check(device, "");
    device->error = error;
}

void assay_device_resize(assay_device *device, uint32_t width, uint32_t height) {
    device->width = ASSAY_MIN(width, INT32_MAX);
    device->height = ASSAY_MIN(height, INT32_MAX);
}

void assay_device_size(const assay_device *device, uint32_t *width, uint32_t *height) {
    *width = device->width;
    *height = device->height;
}

assay_framebuffer assay_device_backbuffer(const assay_device *device) {
    return (assay_framebuffer){0, device->surface_width, device->surface_height, true};
}

const char *assay_device_name(const assay_device *device) {
    return device->name;
}

uint32_t assay_device_epoch(const assay_device *device) {
    return device->epoch;
}

assay_error *assay_device_error(const assay_device *device) {
    return device->error;
}

const assay_gl *assay_device_gl(const assay_device *device) {
    return &device->gl;
}

uint32_t assay_device_max_texture_size(const assay_device *device) {
    return device->max_texture_size;
}

uint64_t assay_device_target_changes(const assay_device *device) {
    return device->target_changes;
}

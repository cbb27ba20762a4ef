// Making, querying and swapping surfaces.
#include "window/egl/surface.h"

#include "dispatch/entry.h"
#include "observe/frames.h"
#include "window/egl/context.h"

/// For a window whose size cannot be asked.
enum {
    DEFAULT_WINDOW_WIDTH = 1280,
    DEFAULT_WINDOW_HEIGHT = 720
};

static void finalize(fakegl_display *display, fakegl_egl_object *object) {
    fakegl_surface *surface = (fakegl_surface *)object;
    fakegl_record_surface_destroyed(display->recorder, surface->id);
    fakegl_surface_buffers_destroy(display->gpu, surface->buffers);
}

fakegl_surface *fakegl_surface_find(const fakegl_display *display, EGLSurface handle) {
    return fakegl_display_find(display, handle, finalize, EGL_BAD_SURFACE);
}

static bool can_be_srgb(const fakegl_profile *profile, const fakegl_config *config) {
    return config->red == CHAR_BIT &&
           (config->alpha || !(profile->rules & FAKEGL_RULE_SRGB_NEEDS_ALPHA));
}

static EGLint set_attribute(const fakegl_display *display, fakegl_surface *surface, EGLAttrib name,
                            EGLAttrib value) {
    switch (name) {
    case EGL_WIDTH:
    case EGL_HEIGHT:
        if (surface->window)
            return EGL_BAD_ATTRIBUTE;
        *(name == EGL_WIDTH ? &surface->facts.width : &surface->facts.height) = (uint32_t)value;
        return value < 0 ? EGL_BAD_PARAMETER : EGL_SUCCESS;
    case EGL_LARGEST_PBUFFER:
        surface->is_largest = value;
        return surface->window ? EGL_BAD_ATTRIBUTE : EGL_SUCCESS;
    case EGL_GL_COLORSPACE:
        surface->facts.srgb = value == EGL_GL_COLORSPACE_SRGB;
        if (!surface->facts.srgb)
            return value == EGL_GL_COLORSPACE_LINEAR ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
        return can_be_srgb(display->profile, surface->config) ? EGL_SUCCESS : EGL_BAD_MATCH;
    case EGL_RENDER_BUFFER:
        return surface->window && (value == EGL_BACK_BUFFER || value == EGL_SINGLE_BUFFER)
                   ? EGL_SUCCESS
                   : EGL_BAD_ATTRIBUTE;
    case EGL_TEXTURE_FORMAT:
    case EGL_TEXTURE_TARGET: return value == EGL_NO_TEXTURE ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
    case EGL_MIPMAP_TEXTURE:
    case EGL_VG_ALPHA_FORMAT:
    case EGL_VG_COLORSPACE: return EGL_SUCCESS;
    default: return EGL_BAD_ATTRIBUTE;
    }
}

static void limit_size(const fakegl_display *display, fakegl_surface_facts *facts) {
    const uint32_t most = (uint32_t)display->profile->offers[0].limits->texture_size;
    facts->width = ASSAY_MIN(facts->width, most);
    facts->height = ASSAY_MIN(facts->height, most);
}

/// Gives a surface new buffers, as its facts describe them. It forgets any that it had.
static bool allocate(fakegl_display *display, fakegl_surface *surface) {
    surface->buffers = fakegl_surface_buffers_create(&surface->facts);
    if (surface->buffers)
        surface->id = fakegl_record_surface_created(display->recorder, &surface->facts);
    return surface->buffers;
}

/// Makes a window surface, or a pbuffer if `window` is 0. At most one of the lists is given.
static EGLSurface create(fakegl_display *display, EGLConfig handle, uintptr_t window,
                         const EGLint *list, const EGLAttrib *wide_list) {
    const fakegl_config *config = display ? fakegl_config_find(handle) : NULL;
    if (!config)
        return EGL_NO_SURFACE;
    fakegl_surface model = {
        .config = config,
        .facts = {window ? DEFAULT_WINDOW_WIDTH : 0, window ? DEFAULT_WINDOW_HEIGHT : 0,
                  config->red, config->green, config->blue, config->alpha, config->depth,
                  config->stencil, config->samples},
        .window = window,
        .swap_behavior = EGL_BUFFER_PRESERVED,
    };
    for (; list && list[0] != EGL_NONE; list += 2)
        if (!fakegl_egl_result(set_attribute(display, &model, list[0], list[1])))
            return EGL_NO_SURFACE;
    for (; wide_list && wide_list[0] != EGL_NONE; wide_list += 2)
        if (!fakegl_egl_result(set_attribute(display, &model, wide_list[0], wide_list[1])))
            return EGL_NO_SURFACE;
    if (window)
        fakegl_native_window_size(display->native, window, &model.facts.width, &model.facts.height);
    if (window || model.is_largest)
        limit_size(display, &model.facts);

    fakegl_surface *surface = assay_copy_bytes(&model, sizeof model);
    if (surface && ASSAY_MAX(model.facts.width, model.facts.height) <= RASTER_MAX_TARGET_SIZE &&
        allocate(display, surface))
        return fakegl_display_adopt(display, &surface->object, finalize);
    assay_free(surface);
    return fakegl_egl_fail(EGL_BAD_ALLOC);
}

EGLSurface fakegl_egl_create_pbuffer_surface(EGLDisplay handle, EGLConfig config,
                                             const EGLint *list) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    return create(display, config, 0, list, NULL);
}

static EGLSurface create_window(fakegl_display *display, EGLConfig config, uintptr_t window,
                                const EGLint *list, const EGLAttrib *wide_list) {
    return display && !window ? fakegl_egl_fail(EGL_BAD_NATIVE_WINDOW)
                              : create(display, config, window, list, wide_list);
}

/// The platform functions take a pointer to an X11 window, but any other window itself.
static uintptr_t platform_window(const fakegl_display *display, void *native) {
    return display && native && display->native.platform == EGL_PLATFORM_X11_KHR
               ? *(unsigned long *)native
               : (uintptr_t)native;
}

EGLSurface fakegl_egl_create_window_surface(EGLDisplay handle, EGLConfig config,
                                            EGLNativeWindowType window, const EGLint *list) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    return create_window(display, config, (uintptr_t)window, list, NULL);
}

EGLSurface fakegl_egl_create_platform_window_surface(EGLDisplay handle, EGLConfig config,
                                                     void *native, const EGLAttrib *list) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    return create_window(display, config, platform_window(display, native), NULL, list);
}

EGLSurface fakegl_egl_create_platform_window_surface_ext(EGLDisplay handle, EGLConfig config,
                                                         void *native, const EGLint *list) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    return create_window(display, config, platform_window(display, native), list, NULL);
}

EGLBoolean fakegl_egl_destroy_surface(EGLDisplay handle, EGLSurface surface) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    return fakegl_display_discard(display, fakegl_surface_find(display, surface));
}

EGLBoolean fakegl_egl_query_surface(EGLDisplay handle, EGLSurface surface_handle, EGLint name,
                                    EGLint *value) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    const fakegl_surface *surface = fakegl_surface_find(display, surface_handle);
    if (!surface || !fakegl_egl_result(value ? EGL_SUCCESS : EGL_BAD_PARAMETER))
        return EGL_FALSE;
    switch (name) {
    case EGL_CONFIG_ID: *value = fakegl_config_id(surface->config); break;
    case EGL_WIDTH: *value = surface->facts.width; break;
    case EGL_HEIGHT: *value = surface->facts.height; break;
    case EGL_GL_COLORSPACE:
        *value = surface->facts.srgb ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR;
        break;
    case EGL_RENDER_BUFFER: *value = EGL_BACK_BUFFER; break;
    case EGL_SWAP_BEHAVIOR: *value = surface->swap_behavior; break;
    case EGL_MULTISAMPLE_RESOLVE: *value = EGL_MULTISAMPLE_RESOLVE_DEFAULT; break;
    case EGL_HORIZONTAL_RESOLUTION:
    case EGL_VERTICAL_RESOLUTION:
    case EGL_PIXEL_ASPECT_RATIO: *value = EGL_UNKNOWN; break;
    case EGL_VG_ALPHA_FORMAT: *value = EGL_VG_ALPHA_FORMAT_NONPRE; break;
    case EGL_VG_COLORSPACE: *value = EGL_VG_COLORSPACE_sRGB; break;
    // Asking a window about these is no error, and leaves the value alone.
    case EGL_LARGEST_PBUFFER: *value = surface->window ? *value : surface->is_largest; break;
    case EGL_TEXTURE_FORMAT:
    case EGL_TEXTURE_TARGET: *value = surface->window ? *value : EGL_NO_TEXTURE; break;
    case EGL_MIPMAP_TEXTURE:
    case EGL_MIPMAP_LEVEL: *value = surface->window ? *value : 0; break;
    default: return fakegl_egl_result(EGL_BAD_ATTRIBUTE);
    }
    return EGL_TRUE;
}

EGLBoolean fakegl_egl_surface_attrib(EGLDisplay handle, EGLSurface surface_handle, EGLint name,
                                     EGLint value) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    fakegl_surface *surface = fakegl_surface_find(display, surface_handle);
    if (!surface)
        return EGL_FALSE;
    switch (name) {
    case EGL_SWAP_BEHAVIOR:
        if (value != EGL_BUFFER_PRESERVED && value != EGL_BUFFER_DESTROYED)
            return fakegl_egl_result(EGL_BAD_PARAMETER);
        surface->swap_behavior = value;
        return EGL_TRUE;
    case EGL_MULTISAMPLE_RESOLVE:
        return value == EGL_MULTISAMPLE_RESOLVE_DEFAULT ||
               fakegl_egl_result(value == EGL_MULTISAMPLE_RESOLVE_BOX ? EGL_BAD_MATCH
                                                                      : EGL_BAD_PARAMETER);
    case EGL_MIPMAP_LEVEL: return EGL_TRUE;
    default: return fakegl_egl_result(EGL_BAD_ATTRIBUTE);
    }
}

/// Resizes the current draw surface if its window has been. It keeps its size if memory runs out.
static void follow_window(fakegl_display *display, fakegl_surface *surface) {
    fakegl_surface before = *surface;
    fakegl_surface_facts *facts = &surface->facts;
    fakegl_native_window_size(display->native, surface->window, &facts->width, &facts->height);
    limit_size(display, facts);
    if (facts->width == before.facts.width && facts->height == before.facts.height)
        return;
    if (!allocate(display, surface)) {
        *surface = before;
        return;
    }
    fakegl_record_surface_resized(display->recorder, before.id, surface->id);
    fakegl_attach_current_surfaces();
    finalize(display, &before.object);
}

EGLBoolean fakegl_egl_swap_buffers(EGLDisplay handle, EGLSurface surface_handle) {
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    fakegl_surface *surface = fakegl_surface_find(display, surface_handle);
    if (!surface)
        return EGL_FALSE;
    if (surface != fakegl_egl_get_current_surface(EGL_DRAW))
        return fakegl_egl_result(EGL_BAD_SURFACE);

    // A loss that is due when this frame ends belongs to the next one.
    fakegl_context *context = fakegl_current_context();
    fakegl_context_flush(context);
    const bool was_lost = context->record.lost;
    fakegl_record_swap(context);
    if (surface->window)
        follow_window(display, surface);
    return fakegl_egl_result(was_lost ? EGL_CONTEXT_LOST : EGL_SUCCESS);
}

EGLBoolean fakegl_egl_swap_interval(EGLDisplay handle, EGLint interval) {
    (void)interval; // There is no screen to wait for.
    FAKEGL_HELD fakegl_display *display = fakegl_display_hold(handle);
    if (!display)
        return EGL_FALSE;
    if (fakegl_egl_get_current_display() != display)
        return fakegl_egl_result(EGL_BAD_CONTEXT);
    return fakegl_egl_result(fakegl_egl_get_current_surface(EGL_DRAW) ? EGL_SUCCESS
                                                                      : EGL_BAD_SURFACE);
}

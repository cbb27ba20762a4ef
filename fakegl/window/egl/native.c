// Asks X11 or Wayland about a window, through the program's own copy of the client library. The
// driver links neither, so that it runs where they are not installed.
#include "window/egl/native.h"

#include <dlfcn.h>
#include <string.h>

/// How Wayland's ABI lays out the start of a wl_egl_window.
typedef struct wayland_window {
    intptr_t version;
    int width, height;
} wayland_window;

/// A symbol of a library that is already loaded, or NULL.
static void *loaded_symbol(const char *library, const char *name) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (!handle)
        return NULL;
    void *symbol = dlsym(handle, name);
    dlclose(handle);
    return symbol;
}

static void *xlib_function(const char *name) {
    return loaded_symbol("libX11.so.6", name);
}

fakegl_native_display fakegl_native_identify(void *handle) {
    if (!handle)
        return (fakegl_native_display){0};
    // A wl_display starts with a pointer to its interface.
    const void *wayland = loaded_symbol("libwayland-client.so.0", "wl_display_interface");
    if (wayland && memcmp(handle, &wayland, sizeof wayland) == 0)
        return (fakegl_native_display){EGL_PLATFORM_WAYLAND_KHR, handle};
    return (fakegl_native_display){xlib_function("XOpenDisplay") ? EGL_PLATFORM_X11_KHR : 0,
                                   handle};
}

static bool is_x11(fakegl_native_display display) {
    return display.platform == EGL_PLATFORM_X11_KHR && display.handle;
}

EGLint fakegl_native_visual(fakegl_native_display display) {
    if (!is_x11(display))
        return 0;
    int (*default_screen)(void *) = xlib_function("XDefaultScreen");
    void *(*default_visual)(void *, int) = xlib_function("XDefaultVisual");
    unsigned long (*id_of)(void *) = xlib_function("XVisualIDFromVisual");
    if (!default_screen || !default_visual || !id_of)
        return 0;
    return (EGLint)id_of(default_visual(display.handle, default_screen(display.handle)));
}

bool fakegl_native_window_size(fakegl_native_display display, uintptr_t window, uint32_t *width,
                               uint32_t *height) {
    if (display.platform == EGL_PLATFORM_WAYLAND_KHR) {
        *width = ((const wayland_window *)window)->width;
        *height = ((const wayland_window *)window)->height;
        return true;
    }
    int (*get_geometry)(void *, unsigned long, unsigned long *, int *, int *, unsigned *,
                        unsigned *, unsigned *, unsigned *) =
        is_x11(display) ? xlib_function("XGetGeometry") : NULL;
    unsigned long root;
    int x, y;
    unsigned border, depth;
    return get_geometry &&
           get_geometry(display.handle, window, &root, &x, &y, width, height, &border, &depth);
}

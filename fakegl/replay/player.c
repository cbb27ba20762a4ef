// Making a trace's contexts and surfaces again, on any EGL. Every surface becomes a pbuffer.
#include "replay/player.h"

#include <EGL/eglext.h>

enum {
    MAX_CONFIGS = 256
};

static assay_status fail_egl(const fakegl_player *player, const char *what) {
    const EGLint code = player->egl.get_error();
    return assay_fail(player->error,
                      code == EGL_BAD_ALLOC ? ASSAY_ERROR_MEMORY : ASSAY_ERROR_DEVICE,
                      "the driver cannot %s (EGL error 0x%04X)", what, code);
}

static assay_status load(fakegl_player *player, fakegl_proc (*get_proc_address)(const char *)) {
    static const char *const names[] = {
        "eglBindAPI",
        "eglChooseConfig",
        "eglCreateContext",
        "eglCreatePbufferSurface",
        "eglDestroyContext",
        "eglDestroySurface",
        "eglGetConfigAttrib",
        "eglGetCurrentContext",
        "eglGetCurrentDisplay",
        "eglGetCurrentSurface",
        "eglGetDisplay",
        "eglGetError",
        "eglGetPlatformDisplay",
        "eglInitialize",
        "eglMakeCurrent",
    };
    fakegl_proc procs[ASSAY_COUNT(names)];
    _Static_assert(sizeof procs == sizeof player->egl, "a name for each member, in order");
    for (size_t i = 0; i < ASSAY_COUNT(names); i++) {
        procs[i] = get_proc_address(names[i]);
        if (!procs[i])
            return assay_fail(player->error, ASSAY_ERROR_DEVICE, "the driver lacks %s", names[i]);
    }
    memcpy(&player->egl, procs, sizeof procs);
    for (size_t i = 0; i < FAKEGL_CALL_COUNT; i++)
        player->gl[i] = get_proc_address(fakegl_functions[i].registry_name);
    return ASSAY_OK;
}

assay_status fakegl_player_open(fakegl_player *player,
                                fakegl_proc (*get_proc_address)(const char *), EGLDisplay display,
                                assay_error *error) {
    *player = (fakegl_player){.error = error};
    ASSAY_TRY(load(player, get_proc_address));
    const fakegl_egl_table *egl = &player->egl;
    player->before.display = egl->get_current_display();
    player->before.context = egl->get_current_context();
    player->before.draw = egl->get_current_surface(EGL_DRAW);
    player->before.read = egl->get_current_surface(EGL_READ);
    if (!display)
        display = egl->get_platform_display(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!display)
        display = egl->get_display(EGL_DEFAULT_DISPLAY);
    if (!egl->initialize(display, NULL, NULL) || !egl->bind_api(EGL_OPENGL_ES_API))
        return fail_egl(player, "start");
    player->display = display;
    return ASSAY_OK;
}

static void release_current(fakegl_player *player) {
    player->egl.make_current(player->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

void fakegl_player_close(fakegl_player *player) {
    if (!player->display)
        return;
    release_current(player);
    for (size_t i = 0; i < player->contexts.count; i++)
        player->egl.destroy_context(player->display, player->contexts.items[i].handle);
    for (size_t i = 0; i < player->surfaces.count; i++)
        player->egl.destroy_surface(player->display, player->surfaces.items[i].handle);
    ASSAY_ARRAY_FREE(&player->contexts);
    ASSAY_ARRAY_FREE(&player->surfaces);
    if (player->before.context)
        player->egl.make_current(player->before.display, player->before.draw, player->before.read,
                                 player->before.context);
}

/// NULL for id 0, and for one that is unknown.
static void *find(const fakegl_handles *handles, uint64_t id) {
    for (size_t i = 0; i < handles->count; i++)
        if (handles->items[i].id == id)
            return handles->items[i].handle;
    return NULL;
}

static void *take(fakegl_handles *handles, uint64_t id) {
    void *handle = find(handles, id);
    for (size_t i = 0; i < handles->count; i++)
        if (handles->items[i].handle == handle)
            handles->items[i] = handles->items[--handles->count];
    return handle;
}

static assay_status create_context(fakegl_player *player, const uint64_t *values) {
    const EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION,
        (EGLint)values[2],
        EGL_CONTEXT_OPENGL_DEBUG,
        values[3] != 0,
        // The list ends here for a context that is not robust, which any driver can make.
        values[4] ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT : EGL_NONE,
        EGL_LOSE_CONTEXT_ON_RESET,
        EGL_NONE,
    };
    if (!ASSAY_RESERVE(&player->contexts, player->contexts.count + 1))
        return assay_fail_memory(player->error);
    EGLContext context = player->egl.create_context(player->display, EGL_NO_CONFIG_KHR,
                                                    find(&player->contexts, values[1]), attributes);
    if (!context)
        return fail_egl(player, "make the trace's context");
    player->contexts.items[player->contexts.count++] = (fakegl_handle){values[0], context};
    return ASSAY_OK;
}

/// The config with just the surface's bits, or failing that the driver's first with at least them.
static EGLConfig choose_config(const fakegl_player *player, const uint64_t *values) {
    static const EGLint sizes[] = {EGL_RED_SIZE,   EGL_GREEN_SIZE,   EGL_BLUE_SIZE, EGL_ALPHA_SIZE,
                                   EGL_DEPTH_SIZE, EGL_STENCIL_SIZE, EGL_SAMPLES};
    EGLint attributes[2 * ASSAY_COUNT(sizes) + 5] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT,
                                                     EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT};
    EGLint *wanted = attributes + 4;
    for (size_t i = 0; i < ASSAY_COUNT(sizes); i++) {
        wanted[2 * i] = sizes[i];
        wanted[2 * i + 1] = (EGLint)values[FAKEGL_SURFACE_BITS + i];
    }
    wanted[2 * ASSAY_COUNT(sizes)] = EGL_NONE;

    EGLConfig configs[MAX_CONFIGS];
    EGLint count = 0;
    player->egl.choose_config(player->display, attributes, configs, MAX_CONFIGS, &count);
    for (EGLint each = 0; each < count; each++) {
        bool is_exact = true;
        for (size_t i = 0; i < ASSAY_COUNT(sizes); i++) {
            EGLint size = 0;
            player->egl.get_config_attribute(player->display, configs[each], sizes[i], &size);
            is_exact &= size == wanted[2 * i + 1];
        }
        if (is_exact)
            return configs[each];
    }
    return count ? configs[0] : NULL;
}

static assay_status create_surface(fakegl_player *player, const uint64_t *values) {
    const EGLint attributes[] = {
        EGL_WIDTH,
        (EGLint)values[FAKEGL_SURFACE_WIDTH],
        EGL_HEIGHT,
        (EGLint)values[FAKEGL_SURFACE_HEIGHT],
        values[FAKEGL_SURFACE_SRGB] ? EGL_GL_COLORSPACE : EGL_NONE,
        EGL_GL_COLORSPACE_SRGB,
        EGL_NONE,
    };
    if (!ASSAY_RESERVE(&player->surfaces, player->surfaces.count + 1))
        return assay_fail_memory(player->error);
    EGLSurface surface =
        player->egl.create_pbuffer(player->display, choose_config(player, values), attributes);
    if (!surface)
        return fail_egl(player, "make the trace's surface");
    player->surfaces.items[player->surfaces.count++] =
        (fakegl_handle){values[FAKEGL_SURFACE_ID], surface};
    return ASSAY_OK;
}

static assay_status make_current(fakegl_player *player, const uint64_t *values) {
    if (!player->egl.make_current(player->display, find(&player->surfaces, values[1]),
                                  find(&player->surfaces, values[2]),
                                  find(&player->contexts, values[0])))
        return fail_egl(player, "make the trace's context current");
    return ASSAY_OK;
}

assay_status fakegl_player_event(fakegl_player *player, fakegl_record_tag tag,
                                 const uint64_t *values) {
    switch (tag) {
    case FAKEGL_RECORD_CONTEXT: return create_context(player, values);
    case FAKEGL_RECORD_SURFACE: return create_surface(player, values);
    case FAKEGL_RECORD_CURRENT: return make_current(player, values);
    case FAKEGL_RECORD_CONTEXT_END:
        release_current(player);
        player->egl.destroy_context(player->display, take(&player->contexts, values[0]));
        break;
    case FAKEGL_RECORD_SURFACE_END:
        release_current(player);
        player->egl.destroy_surface(player->display, take(&player->surfaces, values[0]));
        break;
    default: break;
    }
    return ASSAY_OK;
}

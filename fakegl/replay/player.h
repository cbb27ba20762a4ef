// One driver as replay sees it: its functions, and its contexts and surfaces by their traced ids.
#pragma once

#include "base/map.h"
#include "observe/trace/format.h"

#include <EGL/egl.h>

/// The EGL functions that replay needs.
typedef struct fakegl_egl_table {
    PFNEGLBINDAPIPROC bind_api;
    PFNEGLCHOOSECONFIGPROC choose_config;
    PFNEGLCREATECONTEXTPROC create_context;
    PFNEGLCREATEPBUFFERSURFACEPROC create_pbuffer;
    PFNEGLDESTROYCONTEXTPROC destroy_context;
    PFNEGLDESTROYSURFACEPROC destroy_surface;
    PFNEGLGETCONFIGATTRIBPROC get_config_attribute;
    PFNEGLGETCURRENTCONTEXTPROC get_current_context;
    PFNEGLGETCURRENTDISPLAYPROC get_current_display;
    PFNEGLGETCURRENTSURFACEPROC get_current_surface;
    PFNEGLGETDISPLAYPROC get_display;
    PFNEGLGETERRORPROC get_error;
    PFNEGLGETPLATFORMDISPLAYPROC get_platform_display;
    PFNEGLINITIALIZEPROC initialize;
    PFNEGLMAKECURRENTPROC make_current;
} fakegl_egl_table;

/// A context or a surface.
typedef struct fakegl_handle {
    uint64_t id;
    void *handle;
} fakegl_handle;

/// Contexts or surfaces. There are few at a time.
typedef ASSAY_ARRAY(fakegl_handle) fakegl_handles;

/// Zero is a player that has not been opened.
typedef struct fakegl_player {
    assay_error *error;
    fakegl_egl_table egl;
    fakegl_proc gl[FAKEGL_CALL_COUNT]; ///< NULL where the driver lacks one.
    EGLDisplay display;
    fakegl_handles contexts, surfaces;
    /// What the calling thread had current, to give back.
    struct {
        EGLDisplay display;
        EGLContext context;
        EGLSurface draw, read;
    } before;
} fakegl_player;

/// Loads a driver's functions and initializes `display`, or if that is NULL one that needs no
/// window system. Close the player even if this fails.
assay_status fakegl_player_open(fakegl_player *player,
                                fakegl_proc (*get_proc_address)(const char *), EGLDisplay display,
                                assay_error *error);

/// Destroys the contexts and surfaces that are left.
void fakegl_player_close(fakegl_player *player);

/// Carries out an event about a context or a surface, and ignores any other.
assay_status fakegl_player_event(fakegl_player *player, fakegl_record_tag tag,
                                 const uint64_t *values);

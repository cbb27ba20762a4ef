// The fake GPU as a library: drivers, their options, and the faults that a test can ask for.
//
// A driver is one EGL display with a record of its own (see fakegl/record.h). Drivers share
// nothing. Every function here may be called from any thread.
#pragma once

#include "assay/error.h"
#include "assay/isa.h"
#include "fakegl/profile.h"

/// A fake GPU.
typedef struct fakegl_driver fakegl_driver;

/// A GL or EGL function, to be cast to its real type.
typedef void (*fakegl_proc)(void);

/// The call that ends a frame.
typedef enum fakegl_frame_end {
    FAKEGL_FRAME_END_SWAP,     ///< eglSwapBuffers, on a surface of any kind.
    FAKEGL_FRAME_END_FINISH,   ///< glFinish.
    FAKEGL_FRAME_END_READBACK, ///< glReadPixels.
} fakegl_frame_end;

enum {
    /// Work retires this many frames after the one that submitted it, unless told otherwise.
    FAKEGL_DEFAULT_FENCE_DELAY = 2,
    /// For `fence_delay`, where zero means the default: work retires as it is submitted.
    FAKEGL_NO_FENCE_DELAY = -1,
    /// Longer delays are cut to this.
    FAKEGL_MAX_FENCE_DELAY = 64,
};

/// How to make a driver. Zero is the default everywhere.
typedef struct fakegl_driver_desc {
    assay_error *error;         ///< Receives this driver's failures. May be NULL.
    assay_isa isa;              ///< One that the machine lacks is an error.
    uint32_t threads;           ///< Default: ASSAY_THREADS, or else one for each core.
    bool no_fast_paths;         ///< Always take the general path, as ASSAY_FAST_PATHS=0 does.
    bool count_only;            ///< Validate and count, but run no shader and touch no pixel.
    bool minimum_limits;        ///< The profile's minimum form, with the lowest limits.
    bool strict;                ///< Findings that would be notes are errors.
    bool keep_calls;            ///< Keep the latest calls for fakegl_driver_call().
    fakegl_frame_end frame_end; ///< Default: eglSwapBuffers.
    int32_t fence_delay;        ///< In frames. With 1, work retires when its own frame ends.
    const char *trace_path;     ///< Write a trace here, frame by frame.
    const char *profile;        ///< What it offers; see fakegl/profile.h. Default: the newest.
    bool keep_draws;    ///< Keep what each image was drawn from, for fakegl_driver_draw_record().
    bool trace_callers; ///< The trace says from where in the program each draw was called.
} fakegl_driver_desc;

/// The GL or EGL function of this name, or NULL. The functions serve all drivers: GL calls go to
/// the current context, and EGL calls to the display that they name. eglGetProcAddress
/// gives only those of the default driver's profile.
ASSAY_API fakegl_proc fakegl_get_proc_address(const char *name);

/// The version of the rules that decide every pixel. Goldens are valid for one version.
ASSAY_API uint32_t fakegl_pixel_contract_version(void);

/// Makes a driver. `desc` may be NULL.
ASSAY_API assay_status fakegl_driver_create(const fakegl_driver_desc *desc, fakegl_driver **driver);

/// Destroys a driver with all that it holds. No other thread may have one of its contexts current.
ASSAY_API void fakegl_driver_destroy(fakegl_driver *driver);

/// The driver behind eglGetDisplay() and the platform displays, or NULL if it could not be made.
/// It lives as long as the process, and takes its profile from the environment.
ASSAY_API fakegl_driver *fakegl_default_driver(void);

/// The driver's EGLDisplay, for eglInitialize(). It lasts as long as the driver.
ASSAY_API void *fakegl_driver_display(fakegl_driver *driver);

/// The name of the profile that the driver offers, which lasts as long as the process.
ASSAY_API const char *fakegl_driver_profile(const fakegl_driver *driver);

/// Ends the frame now, for a program that has no call that does.
ASSAY_API void fakegl_driver_end_frame(fakegl_driver *driver);

/// The draws behind an image, as a draw record for golden/suite.h: of the surface, or with another
/// `image` of the draw or the read framebuffer, in the context that drew last. It lasts until the
/// next call. NULL without `keep_draws`.
ASSAY_API const char *fakegl_driver_draw_record(fakegl_driver *driver, fakegl_frame_end image);

/// The same for what glReadPixels would read on this thread, whichever driver that is.
ASSAY_API const char *fakegl_current_draw_record(void);

/// Completes and closes the trace, and says whether all of it was written. Destroying the driver
/// does the same, silently.
ASSAY_API assay_status fakegl_driver_close_trace(fakegl_driver *driver);

/// Turns count-only mode on or off for the draws that follow.
ASSAY_API void fakegl_driver_set_count_only(fakegl_driver *driver, bool count_only);

/// Says that the frame in progress is set-up, as frame 0 is: the objects that it adds are no leak.
ASSAY_API void fakegl_driver_expect_growth(fakegl_driver *driver);

/// Changes the descriptor's `fence_delay`, whose values mean the same here.
ASSAY_API void fakegl_driver_set_fence_delay(fakegl_driver *driver, int32_t fence_delay);

/// Faults to come, each counted from the moment that they are set. Zero is never.
typedef struct fakegl_faults {
    uint64_t lose_at_call;     ///< Lose every context just before the Nth GL call; 1 is the next.
    uint64_t lose_at_frame;    ///< Lose them once N more frames have ended.
    uint64_t restore_at_call;  ///< The reset lasts until the Nth GL call after the loss...
    uint64_t restore_at_frame; ///< ...or N frames after it. With neither, it is over at once.
    bool restore_manually;     ///< The reset lasts until fakegl_driver_restore_context().
    uint64_t fail_allocation;  ///< The Nth allocation of storage gives GL_OUT_OF_MEMORY.
    uint32_t fail_acquires;    ///< The next N eglMakeCurrent() that bind a context: EGL_BAD_ALLOC.
} fakegl_faults;

/// Replaces the pending faults. NULL clears them.
ASSAY_API void fakegl_driver_set_faults(fakegl_driver *driver, const fakegl_faults *faults);

/// Loses every context now, as KHR_robustness describes: calls do nothing and raise
/// GL_CONTEXT_LOST, eglSwapBuffers() fails with EGL_CONTEXT_LOST, and the program must make a new
/// context. glGetGraphicsResetStatus() reports the reset at least once and for as long as it lasts;
/// until then eglCreateContext() fails with EGL_CONTEXT_LOST.
ASSAY_API void fakegl_driver_lose_context(fakegl_driver *driver);

/// Ends a reset that the faults have made last.
ASSAY_API void fakegl_driver_restore_context(fakegl_driver *driver);

/// The device's own data, shared by the files of this layer.
#pragma once

#include "device/device.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2ext.h>

/// Applies X(Name, NAME) to the EGL entry points that the device calls.
// clang-format off
#define ASSAY_EGL_FUNCTIONS(X) \
    X(BindAPI, BINDAPI) X(ChooseConfig, CHOOSECONFIG) X(CreateContext, CREATECONTEXT) \
    X(CreatePbufferSurface, CREATEPBUFFERSURFACE) X(DestroyContext, DESTROYCONTEXT) \
    X(DestroySurface, DESTROYSURFACE) X(GetConfigAttrib, GETCONFIGATTRIB) \
    X(GetCurrentContext, GETCURRENTCONTEXT) X(GetDisplay, GETDISPLAY) X(GetError, GETERROR) \
    X(Initialize, INITIALIZE) X(MakeCurrent, MAKECURRENT) X(QueryString, QUERYSTRING) \
    X(SwapBuffers, SWAPBUFFERS)
// clang-format on

/// Declares one member of assay_egl.
#define ASSAY_EGL_MEMBER(name, upper) PFNEGL##upper##PROC name;

/// A driver's EGL entry points.
typedef struct assay_egl {
    ASSAY_EGL_FUNCTIONS(ASSAY_EGL_MEMBER)
} assay_egl;

/// Entry points of extensions. Each is NULL if the context lacks it.
typedef struct assay_gl_extensions {
    PFNGLGETGRAPHICSRESETSTATUSKHRPROC GetGraphicsResetStatus;
    PFNGLOBJECTLABELKHRPROC ObjectLabel;
    PFNGLPUSHDEBUGGROUPKHRPROC PushDebugGroup;
    PFNGLPOPDEBUGGROUPKHRPROC PopDebugGroup;
} assay_gl_extensions;

/// In the cache, a value that GL may or may not have.
#define ASSAY_UNKNOWN UINT32_MAX

/// What GL's state is known to be. Setting every bit forgets it all.
typedef struct assay_state_cache {
    uint32_t program, vertex_array, array_buffer, framebuffer;
    uint32_t active_unit, textures[ASSAY_TEXTURE_UNITS];
    uint32_t default_unpack_state;
    uint32_t blending, blend, depth_test, depth_write, culling, cull;
    uint32_t scissor_test, stencil_level;
    assay_pixel_rect viewport, scissor; ///< as GL has them, y up
} assay_state_cache;

/// How a blend function combines colours.
typedef struct assay_blend_factors {
    GLenum equation, source, destination;
} assay_blend_factors;

/// By assay_blend_function.
extern const assay_blend_factors assay_blend_functions[];

/// Where one vertex attribute reads from.
typedef struct assay_attribute_source {
    size_t offset;
    GLuint buffer;
    uint32_t stride, component, count;
} assay_attribute_source;

enum {
    /// Every driver has this many.
    ASSAY_ATTRIBUTE_LOCATIONS = 16
};

/// The device's vertex array, and what it is known to hold.
typedef struct assay_vertex_input {
    GLuint vertex_array, index_buffer;
    uint32_t enabled, per_instance; ///< a bit for each location
    bool disturbed;                 ///< raw GL calls may have changed it
    assay_attribute_source sources[ASSAY_ATTRIBUTE_LOCATIONS];
} assay_vertex_input;

/// Forgets a deleted buffer, whose name a driver may use again.
void assay_vertex_input_forget(assay_vertex_input *input, GLuint buffer);

enum {
    /// The CPU waits rather than run further ahead of the GPU than this.
    ASSAY_FRAMES_IN_FLIGHT = 8,
    /// Labels are cut to the least length that KHR_debug promises, less the terminator.
    ASSAY_LABEL_LENGTH = 255,
};

/// A GL object that waits for a moment when GL may be called.
typedef struct assay_garbage {
    assay_gl_object kind;
    assay_gl_name object;
} assay_garbage;

struct assay_device {
    assay_error *error;
    assay_upload_policy upload_policy;
    assay_get_proc_address get_proc_address;
    assay_egl egl;
    assay_gl gl;
    assay_gl_extensions extensions;
    char name[128];
    uint32_t max_texture_size;

    EGLDisplay display;
    EGLConfig config;
    EGLContext context;
    uint32_t epoch;
    bool lost;
    bool suspended; ///< `lost` is only pretence

    EGLSurface surface;
    uint32_t width, height;                 ///< as asked for
    uint32_t surface_width, surface_height; ///< as it is
    bool surface_cleared;                   ///< its pixels are undefined until then

    /// The frame being submitted, and the first one that the GPU may still be working on.
    uint64_t frame, first_in_flight;
    GLsync fences[ASSAY_FRAMES_IN_FLIGHT]; ///< by frame, modulo their number

    ASSAY_ARRAY(assay_garbage) garbage;
    assay_state_cache cache;
    assay_vertex_input input;
    assay_pass_state pass;
    uint64_t target_changes;
};

/// Finds the driver, its entry points, its display and a config.
assay_status assay_driver_open(assay_device *device, const assay_device_desc *desc);

/// Asks the current context for its name, its limits and its extensions.
void assay_driver_inspect(assay_device *device);

/// Whether a list of names with spaces between them has this one. Accepts NULL.
bool assay_has_extension(const char *list, const char *name);

/// Reports the last EGL error as the failure of `call`, and notes a lost context.
assay_status assay_fail_egl(assay_device *device, const char *call);

/// Notes that the context is lost, and reports it.
assay_status assay_fail_lost(assay_device *device);

/// Sets the cache, and the state that the engine takes for granted, for a new context.
void assay_device_initialize_state(assay_device *device);

/// Turns a capability on or off, unless `*known` says that it is.
void assay_device_switch(assay_device *device, GLenum capability, uint32_t *known, bool enabled);

/// Sets the depth mask through the cache.
void assay_device_write_depth(assay_device *device, bool enabled);

/// Labels an object, where the driver takes labels.
void assay_device_label(assay_device *device, GLenum kind, GLuint name, const char *label);

/// Clears a new surface, whose pixels are undefined.
void assay_device_clear_surface(assay_device *device);

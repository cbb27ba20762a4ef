/// The device: a headless OpenGL ES 3.0 context and its surface, on any EGL driver.
#pragma once

#include "assay/error.h"

/// A context and its surface. One thread uses it at a time; a process may have many.
typedef struct assay_device assay_device;

/// The type under which a driver hands out its entry points.
typedef void (*assay_proc)(void);

/// Looks up an EGL or GL entry point, as eglGetProcAddress does.
typedef assay_proc (*assay_get_proc_address)(const char *name);

/// A rectangle of whole pixels. y points down.
typedef struct assay_pixel_rect {
    int32_t x, y, width, height;
} assay_pixel_rect;

/// The type of each component of a vertex attribute.
typedef enum assay_component {
    ASSAY_COMPONENT_FLOAT,
    ASSAY_COMPONENT_UNORM8,  ///< Read as a float from 0 to 1.
    ASSAY_COMPONENT_UNORM16, ///< Read as a float from 0 to 1.
    ASSAY_COMPONENT_UINT8,   ///< Read as a uint.
    ASSAY_COMPONENT_UINT16,  ///< Read as a uint.
    ASSAY_COMPONENT_UINT32,  ///< Read as a uint.
    ASSAY_COMPONENT_INT16,   ///< Read as an int.
} assay_component;

/// The most attributes of a vertex or an instance.
enum {
    ASSAY_MAX_ATTRIBUTES = 8
};

/// One input of a vertex shader. A `count` of 0 ends a list of them.
typedef struct assay_attribute {
    /// As in `layout(location = ...)`: 1 to 15. Location 0 is the engine's.
    uint32_t location;
    assay_component component;
    /// Components, 1 to 4.
    uint32_t count;
    /// In bytes, from the start of the vertex or instance.
    uint32_t offset;
} assay_attribute;

/// What an upload ring does with storage that the GPU may still read.
typedef enum assay_upload_policy {
    ASSAY_UPLOAD_FENCED, ///< Rotate through slots, and write to those whose fence has passed.
    ASSAY_UPLOAD_ORPHAN, ///< Replace the storage at every upload.
} assay_upload_policy;

/// Describes a device.
typedef struct assay_device_desc {
    /// The driver. NULL loads the system's libEGL.
    assay_get_proc_address get_proc_address;
    /// An EGLDisplay of that driver. NULL picks its surfaceless display.
    void *display;
    /// The size of the surface in pixels. Frames are skipped while either is 0.
    uint32_t width, height;
    assay_upload_policy upload_policy;
    /// Receives the failures of the device and of all that is made from it. May be NULL.
    assay_error *error;
} assay_device_desc;

/// Opens the driver and creates a context.
ASSAY_API assay_status assay_device_create(const assay_device_desc *desc, assay_device **device);

/// Destroys the context. Backends and resources go first. Accepts NULL.
ASSAY_API void assay_device_destroy(assay_device *device);

/// Gives the surface a new size, from the next frame on.
ASSAY_API void assay_device_resize(assay_device *device, uint32_t width, uint32_t height);

/// The size of the surface in pixels.
ASSAY_API void assay_device_size(const assay_device *device, uint32_t *width, uint32_t *height);

/// The driver's GL_RENDERER string.
ASSAY_API const char *assay_device_name(const assay_device *device);

/// Counts the contexts that the device has had, from 1. A GL name dies with its epoch.
ASSAY_API uint32_t assay_device_epoch(const assay_device *device);

/// Where failures are reported. May be NULL.
ASSAY_API assay_error *assay_device_error(const assay_device *device);

/// How the colour channels of RGBA pixels relate to their alpha.
typedef enum assay_alpha {
    ASSAY_ALPHA_STRAIGHT,      ///< Independent of it, as in a PNG.
    ASSAY_ALPHA_PREMULTIPLIED, ///< Multiplied by it, as the engine draws.
} assay_alpha;

/// Reads the last frame as RGBA8, top row first, into `size` >= width * height * 4 bytes.
ASSAY_API assay_status assay_device_read_pixels(assay_device *device, assay_alpha alpha,
                                                uint8_t *pixels, size_t size);

/// What the backend needs of a device beyond its public interface: frames, loss, and passes.
#pragma once

#include "assay/coordinator.h"
#include "base/memory.h"

/// Makes the context current, unless it is. Fails once the context is known to be lost.
assay_status assay_device_enter(assay_device *device);

/// Asks the driver whether the context is lost. The answer stays true until it is restored.
bool assay_device_is_lost(assay_device *device);

/// Whether the context is already known to be lost. No GL.
bool assay_device_was_lost(const assay_device *device);

/// Replaces a lost context, and starts a new epoch. It fails while the driver's reset lasts.
assay_status assay_device_restore(assay_device *device);

/// Acts as if the context were lost, with none current, so that GL calls reach no context.
void assay_device_suspend(assay_device *device);

/// Ends that, if it was begun.
void assay_device_resume(assay_device *device);

/// Takes the surface for a frame. False if it has no area, or the driver withholds it.
assay_status assay_device_acquire(assay_device *device, bool *acquired);

/// Notes which frames the GPU has finished, and waits if it lags by too many.
void assay_device_wait_for_frame(assay_device *device);

/// Clears GL's error flags after a failure, and reports nothing more. It still notes a loss.
void assay_device_drop_errors(assay_device *device);

/// Puts a fence behind what has been submitted, and shows the surface if told to.
assay_status assay_device_end_frame(assay_device *device, bool present);

/// The surface, as something to draw to.
assay_framebuffer assay_device_backbuffer(const assay_device *device);

/// The longest side of a texture on this driver.
uint32_t assay_device_max_texture_size(const assay_device *device);

/// How many times another framebuffer has been bound for drawing.
uint64_t assay_device_target_changes(const assay_device *device);

/// The texture on a unit, or 0 if that is not known.
GLuint assay_device_bound_texture(const assay_device *device, uint32_t unit);

/// Checks a list of attributes against the size of the vertex or instance that holds them.
assay_status assay_check_attributes(const assay_attribute *attributes, uint32_t stride,
                                    assay_error *error);

/// Takes a texture off every unit, before it is drawn to.
void assay_device_unbind_texture(assay_device *device, GLuint texture);

/// Reads a whole RGBA8 framebuffer, top row first.
assay_status assay_device_read(assay_device *device, assay_framebuffer source, assay_alpha alpha,
                               uint8_t *pixels, size_t size);

/// A GL name that knows when its context is gone.
typedef struct assay_gl_name {
    GLuint name;
    uint32_t epoch;
} assay_gl_name;

/// The name, or 0 if there is none in this context.
static inline GLuint assay_gl_name_get(const assay_device *device, assay_gl_name object) {
    return object.epoch == assay_device_epoch(device) ? object.name : 0;
}

/// assay_device_create_object, for such a name.
assay_gl_name assay_gl_name_create(assay_device *device, assay_gl_object kind, const char *label);

/// Deletes the object unless it died with its context, and zeroes the name.
void assay_gl_name_delete(assay_device *device, assay_gl_object kind, assay_gl_name *object);

/// The same with no GL now: the object waits for assay_device_collect.
void assay_gl_name_discard(assay_device *device, assay_gl_object kind, assay_gl_name *object);

/// Deletes what was discarded.
void assay_device_collect(assay_device *device);

/// The open pass with its clips: all that a child pass must put back.
typedef struct assay_pass_state {
    bool open;
    assay_pass pass;
    assay_pixel_rect scissor; ///< in the target's pixels, y down
    uint32_t stencil_level;   ///< how many stencil clips a pixel must be inside
} assay_pass_state;

/// The current state.
const assay_pass_state *assay_device_pass_state(const assay_device *device);

/// Makes a saved state the current one.
void assay_device_set_pass_state(assay_device *device, const assay_pass_state *state);

/// Replaces the current state with a new pass, and clears as that asks.
void assay_device_open_pass(assay_device *device, const assay_pass *pass);

/// Resets the open pass's depth to the far plane, within bounds in the view's pixels.
void assay_device_clear_depth(assay_device *device, assay_bounds pixels);

/// Fills in the members of a pass that are left zero.
void assay_pass_fill_defaults(assay_pass *pass);

/// Creates a coordinator for the current context. NULL if there is no memory.
assay_coordinator *assay_coordinator_create(assay_device *device);

/// Deletes its GL objects and makes it refuse every call. Accepts NULL.
void assay_coordinator_retire(assay_coordinator *coordinator);

/// Retires and frees it. Accepts NULL.
void assay_coordinator_destroy(assay_coordinator *coordinator);

/// Runs `body` so that it can end nothing that is open now, and closes what it leaves open.
/// Either is an error that names `kind` and `name`: "renderer", "confetti".
assay_status assay_coordinator_guard(assay_coordinator *coordinator, const char *kind,
                                     const char *name, assay_pass_body body, void *user);

/// What both rectangles cover. Its sides are never negative.
assay_pixel_rect assay_pixel_rect_intersection(assay_pixel_rect a, assay_pixel_rect b);

/// One of a program's uniforms. Zero is one that it does not use.
typedef struct assay_uniform_place {
    uint32_t id;
} assay_uniform_place;

/// Looks a uniform up once, for one that is set at every draw.
assay_uniform_place assay_program_find_uniform(const assay_program *program, const char *name);

/// assay_program_set for a uniform that has been looked up.
void assay_program_set_found(assay_program *program, assay_uniform_place place, const float *values,
                             uint32_t count);

/// The whole pixels that bounds touch, within a range that cannot overflow.
assay_pixel_rect assay_pixel_rect_around(assay_bounds bounds);

/// Whether a rectangle holds no pixel.
static inline bool assay_pixel_rect_is_empty(assay_pixel_rect rect) {
    return rect.width <= 0 || rect.height <= 0;
}

/// Whether two rectangles are the same.
static inline bool assay_pixel_rect_equal(assay_pixel_rect a, assay_pixel_rect b) {
    return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

/// Whether every byte is zero, which in a descriptor asks for the default.
bool assay_is_zero(const void *bytes, size_t size);

/// The colour with its channels multiplied by its alpha, rounded to nearest.
static inline assay_color assay_color_premultiply(assay_color color) {
    if (color.a == 255)
        return color;
    return (assay_color){(uint8_t)((color.r * color.a + 127) / 255),
                         (uint8_t)((color.g * color.a + 127) / 255),
                         (uint8_t)((color.b * color.a + 127) / 255), color.a};
}

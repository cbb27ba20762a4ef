/// The pass coordinator: the target, view and clear of each pass, and the scissor and stencil
/// stacks. Every begin needs its end, and every push its pop.
#pragma once

#include "assay/gl.h"
#include "assay/math.h"

/// The stacks. One that was kept across a context loss refuses every call.
typedef struct assay_coordinator assay_coordinator;

/// Something to draw to.
typedef struct assay_framebuffer {
    /// 0 is the surface.
    GLuint name;
    uint32_t width, height;
    bool has_depth_stencil;
} assay_framebuffer;

/// A target, and a view on it.
typedef struct assay_pass {
    /// Names the pass in errors, and in the driver's debug groups.
    const char *label;
    assay_framebuffer target;
    /// In the target's pixels, y down. All zero is the whole target.
    assay_pixel_rect viewport;
    /// From the world to the view's pixels. All zero is the identity.
    assay_affine world_to_pixels;
    /// The view's pixel at the viewport's top left. A layer shows a part of its view this way.
    int32_t origin_x, origin_y;
    /// From the world to the viewport's clip space. All zero follows the members above.
    assay_mat4 view_projection;
    bool clear, clear_depth;
    assay_color clear_color;
} assay_pass;

/// The open pass, with its defaults filled in, or NULL. Valid until a pass begins or ends.
ASSAY_API const assay_pass *assay_device_pass(const assay_device *device);

/// Opens a pass inside the current one, with no clip of its own yet.
ASSAY_API assay_status assay_coordinator_begin_pass(assay_coordinator *coordinator,
                                                    const assay_pass *pass);

/// Ends the innermost pass, and returns to the target, view and clips of the one around it.
ASSAY_API assay_status assay_coordinator_end_pass(assay_coordinator *coordinator);

/// Draws the content of a pass.
typedef assay_status (*assay_pass_body)(void *user);

/// Runs `body` in a pass of its own. Whatever it returns or leaves open, all is put back.
ASSAY_API assay_status assay_coordinator_with_child_pass(assay_coordinator *coordinator,
                                                         const assay_pass *pass,
                                                         assay_pass_body body, void *user);

/// Narrows drawing to a rectangle of the view's pixels.
ASSAY_API assay_status assay_coordinator_push_scissor(assay_coordinator *coordinator,
                                                      assay_pixel_rect rect);

/// Undoes the innermost push, which is a scissor's.
ASSAY_API assay_status assay_coordinator_pop_scissor(assay_coordinator *coordinator);

/// Narrows drawing to a polygon in the view's pixels, filled even-odd. It draws, so it changes
/// the program, the vertex array and the draw state. The target must have a stencil buffer.
ASSAY_API assay_status assay_coordinator_push_stencil(assay_coordinator *coordinator,
                                                      const assay_vec2 *points, uint32_t count);

/// Undoes the innermost push, which is a stencil's. It draws too.
ASSAY_API assay_status assay_coordinator_pop_stencil(assay_coordinator *coordinator);

/// How many passes and clips are open.
ASSAY_API uint32_t assay_coordinator_depth(const assay_coordinator *coordinator);

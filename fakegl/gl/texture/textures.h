// What the rest of the driver needs of textures, samplers, renderbuffers and framebuffers.
#pragma once

#include "gl/context.h"
#include "gl/state/value.h"

/// The colour, depth and stencil buffers of an EGL surface.
typedef struct fakegl_surface_buffers fakegl_surface_buffers;

/// Gives a new context its `textures`, in their initial state. False if memory ran out.
bool fakegl_textures_create(fakegl_context *context);

/// Releases the context's bindings and frees its `textures`, which may be NULL or half made.
void fakegl_textures_destroy(fakegl_context *context);

/// Answers a glGet* of a binding, a pixel storage mode or a property of the bound framebuffers.
/// False, with no error raised, if `name` is none of those.
bool fakegl_textures_get(fakegl_context *context, GLenum name, fakegl_value *value);

/// Zeroed buffers with at least the bits asked for. NULL if memory ran out.
fakegl_surface_buffers *fakegl_surface_buffers_create(const fakegl_surface_facts *facts);

/// Frees buffers that no context has as its surfaces. Takes NULL.
void fakegl_surface_buffers_destroy(fakegl_gpu *gpu, fakegl_surface_buffers *buffers);

/// Makes these the buffers of framebuffer 0. Both are NULL for a surfaceless context.
void fakegl_set_surfaces(fakegl_context *context, fakegl_surface_buffers *draw,
                         fakegl_surface_buffers *read);

/// Copies a colour image, resolved, to `pixels` as tight RGBA8 rows. Values are clamped.
void fakegl_image_to_bytes(const raster_image *from, void *pixels);

/// Copies the colour buffer to `pixels` as tight RGBA8 rows, bottom row first.
void fakegl_surface_buffers_read(fakegl_gpu *gpu, const fakegl_surface_buffers *buffers,
                                 void *pixels);

/// The size of the framebuffer bound to GL_DRAW_FRAMEBUFFER or GL_READ_FRAMEBUFFER. False if it is
/// incomplete, or its first draw buffer or its read buffer selects no image.
bool fakegl_framebuffer_size(const fakegl_context *context, GLenum target, uint32_t *width,
                             uint32_t *height);

/// Copies that image, resolved, to `pixels` as tight RGBA8 rows, bottom row first. Integers are
/// clamped to 0 to 255. The program cannot tell: there is no error, counter, stall or finding.
bool fakegl_framebuffer_snapshot(const fakegl_context *context, GLenum target, void *pixels);

/// Describes the draw framebuffer for a draw or a clear. False after
/// GL_INVALID_FRAMEBUFFER_OPERATION.
bool fakegl_draw_target(fakegl_context *context, raster_target *target);

/// Makes some of its images count as written. `draw_buffers` has a bit for each.
void fakegl_note_drawn(fakegl_context *context, unsigned draw_buffers, bool depth, bool stencil);

/// The texture that a sampler uniform of `type` sees on `unit`.
const fakegl_object *fakegl_sampled_texture(const fakegl_context *context, GLuint unit,
                                            GLenum type);

/// Prepares the texture that a sampler uniform of `type`, such as GL_SAMPLER_2D, sees on `unit`.
/// `watch` gets what to report if it is sampled: incomplete, never written, or also being drawn to.
void fakegl_resolve_sampler(fakegl_context *context, GLuint unit, GLenum type,
                            raster_sampler *sampler, fakegl_watch *watch);

/// The size and type of the pixels of one transfer.
typedef struct fakegl_pixel_request {
    GLenum format, type;
    GLsizei width, height, depth;
    bool is_3d;   ///< The image height and the skipped images apply.
    bool is_pack; ///< The pixels go to the program.
} fakegl_pixel_request;

/// Where the pixels of a transfer lie, relative to its pointer.
typedef struct fakegl_pixel_placement {
    raster_image image; ///< Their format, size and pitches, without an address.
    uint64_t first;     ///< The offset of the first pixel.
    uint64_t end; ///< The offset past the last. 0 if there is none, or the request is invalid.
} fakegl_pixel_placement;

/// Lays a transfer out under the context's pixel storage modes. Raises no error.
fakegl_pixel_placement fakegl_place_pixels(const fakegl_context *context,
                                           const fakegl_pixel_request *request);

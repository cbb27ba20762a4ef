// Framebuffers, renderbuffers and the buffers of surfaces.
#pragma once

#include "gl/texture/storage.h"
#include "gl/texture/textures.h"

/// The attachment points. The colour attachments come first, in order.
typedef enum fakegl_slot {
    FAKEGL_SLOT_COLOR,
    FAKEGL_SLOT_DEPTH = FAKEGL_MAX_DRAW_BUFFERS,
    FAKEGL_SLOT_STENCIL,
    FAKEGL_SLOT_COUNT,
} fakegl_slot;

/// The set of slots that GL_DEPTH_STENCIL_ATTACHMENT names.
enum {
    FAKEGL_DEPTH_AND_STENCIL = 1 << FAKEGL_SLOT_DEPTH | 1 << FAKEGL_SLOT_STENCIL
};

/// A renderbuffer.
typedef struct fakegl_renderbuffer {
    fakegl_object object;
    fakegl_storage storage;
} fakegl_renderbuffer;

/// What is attached at one slot.
typedef struct fakegl_attachment {
    fakegl_object *object; ///< A texture, a renderbuffer or NULL.
    int32_t level, face, layer;
} fakegl_attachment;

/// A framebuffer object. Framebuffer 0 has no attachments, and stands for the surfaces.
typedef struct fakegl_framebuffer {
    fakegl_object object;
    fakegl_attachment attachments[FAKEGL_SLOT_COUNT];
    GLenum draw_buffers[FAKEGL_MAX_DRAW_BUFFERS];
    GLenum read_buffer;
} fakegl_framebuffer;

struct fakegl_surface_buffers {
    fakegl_storage color;
    fakegl_storage depth_stencil;
};

/// The draw or the read binding.
typedef struct fakegl_framebuffer_binding {
    fakegl_framebuffer *framebuffer;
    fakegl_surface_buffers *surface; ///< What framebuffer 0 means here. May be NULL.
} fakegl_framebuffer_binding;

/// The 2D image at a slot.
typedef struct fakegl_plane {
    fakegl_storage *storage; ///< NULL if there is none.
    int32_t layer;
} fakegl_plane;

/// How renderbuffers are made and unmade.
extern const fakegl_object_class fakegl_renderbuffer_class;

/// Framebuffer 0. NULL if memory ran out.
fakegl_framebuffer *fakegl_framebuffer_create_default(fakegl_context *context);

/// The context's framebuffer of this name, which may be 0; or NULL.
fakegl_framebuffer *fakegl_framebuffer_find(const fakegl_context *context, GLuint name);

/// Whether framebuffer 0 is bound.
static inline bool fakegl_is_default(const fakegl_framebuffer_binding *binding) {
    return fakegl_object_name(binding->framebuffer) == 0;
}

/// The binding that a target names. NULL after GL_INVALID_ENUM.
fakegl_framebuffer_binding *fakegl_framebuffer_target(fakegl_context *context, GLenum target);

/// The slots, as bits, that an attachment point of a framebuffer object names. 0 after an error.
unsigned fakegl_parse_attachment(fakegl_context *context, GLenum attachment);

/// Detaches a texture or a renderbuffer from the context's bound framebuffers.
void fakegl_detach_from_bound(fakegl_context *context, const fakegl_object *object);

/// The image at a slot.
fakegl_plane fakegl_plane_at(const fakegl_framebuffer_binding *binding, fakegl_slot slot);

/// The image that draw buffer `index` selects.
fakegl_plane fakegl_draw_plane(const fakegl_framebuffer_binding *binding, size_t index);

/// The image that the read buffer selects.
fakegl_plane fakegl_read_plane(const fakegl_framebuffer_binding *binding);

/// The format of a plane, or NULL if it has none.
static inline const fakegl_format *fakegl_plane_format(fakegl_plane plane) {
    return plane.storage ? plane.storage->format : NULL;
}

/// What the images of a framebuffer amount to. The sizes hold only if it is complete.
typedef struct fakegl_completeness {
    GLenum status;
    const char *reason; ///< Why it is not complete, as a phrase that follows its name.
    int32_t width, height;
    GLint samples;
} fakegl_completeness;

/// Judges a bound framebuffer.
fakegl_completeness fakegl_framebuffer_check(const fakegl_context *context,
                                             const fakegl_framebuffer_binding *binding);

/// The same, for a call that needs it complete. False after GL_INVALID_FRAMEBUFFER_OPERATION.
bool fakegl_require_complete(fakegl_context *context, const fakegl_framebuffer_binding *binding,
                             fakegl_completeness *found);

/// The colour image that glReadPixels and glCopyTex* read, and the part of it that lies within the
/// framebuffer.
typedef struct fakegl_read_source {
    fakegl_plane plane;
    int32_t width, height;
} fakegl_read_source;

/// Finds it. False after an error.
bool fakegl_find_read_source(fakegl_context *context, fakegl_read_source *source);

/// Fills `to` from the source's rectangle at (x, y). What lies outside the source keeps its value.
void fakegl_copy_from_source(fakegl_context *context, const fakegl_read_source *source, GLint x,
                             GLint y, const raster_image *to);

/// Answers a glGet* of a property of the bound framebuffers. False if `name` is not one.
bool fakegl_framebuffer_get(fakegl_context *context, GLenum name, fakegl_value *value);

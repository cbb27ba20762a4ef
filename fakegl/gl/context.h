// A GL context: its state, its bindings, and how it reports errors.
//
// The call table holds the driver's lock around every call, so nothing here locks.
#pragma once

#include "gl/gpu.h"
#include "gl/objects/buffer.h"
#include "gl/objects/object.h"
#include "gl/state/state.h"
#include "profile/gate.h"
#include "record/recorder.h"

typedef struct fakegl_debug fakegl_debug;
typedef struct fakegl_feedback fakegl_feedback;
typedef struct fakegl_program fakegl_program;
typedef struct fakegl_query fakegl_query;
typedef struct fakegl_texture_state fakegl_texture_state;
typedef struct fakegl_vertex_array fakegl_vertex_array;

/// What eglCreateContext asks for.
typedef struct fakegl_context_desc {
    const fakegl_offer *offer; ///< One of the GPU's profile.
    fakegl_context *share;
    bool is_debug;
    bool has_robust_access;
    bool notifies_resets;
} fakegl_context_desc;

/// The value of a vertex attribute whose array is disabled.
typedef struct fakegl_current_attribute {
    GLenum type; ///< GL_FLOAT, GL_INT or GL_UNSIGNED_INT.
    union {
        GLfloat floats[4];
        GLint integers[4];
        GLuint bits[4];
    };
} fakegl_current_attribute;

struct fakegl_context {
    fakegl_context_record record; ///< First, where the entry points expect it.
    fakegl_gpu *gpu;
    raster_context *raster; ///< The GPU's.
    const fakegl_offer *offer;
    fakegl_limits limits; ///< The offer's.
    bool has_robust_access;
    bool notifies_resets;
    bool was_current; ///< With a surface, whose size the viewport and the scissor box then took.

    fakegl_debug *debug;
    bool had_debug_callback; ///< Until then, no message waits to be delivered.

    fakegl_names *shared_names; ///< Of the share group.
    fakegl_names *own_names;    ///< Framebuffers, vertex arrays, queries, transform feedbacks.

    fakegl_state state;
    raster_state translated; ///< `state` in the rasterizer's terms, unless `state_changed`.
    bool state_changed;

    fakegl_texture_state *textures; ///< Texture units, framebuffers and pixel storage modes.
    fakegl_buffer *buffers[FAKEGL_BUFFER_TARGET_COUNT];
    fakegl_buffer_range uniform_buffers[FAKEGL_MAX_UNIFORM_BUFFER_BINDINGS];
    fakegl_current_attribute attributes[FAKEGL_MAX_VERTEX_ATTRIBUTES];
    fakegl_vertex_array *vertex_array, *default_vertex_array;
    fakegl_feedback *feedback, *default_feedback;
    fakegl_program *program;
    fakegl_query *occlusion_query, *feedback_query;

    fakegl_gate gate;
};

/// Whether the context includes this version, or has this extension.
static inline bool fakegl_has(const fakegl_context *context, fakegl_feature feature) {
    return context->gate.features[feature];
}

/// Whether one of those has an enumerant of this value. A call that one of them lacks never gets
/// as far as this layer.
static inline bool fakegl_knows(const fakegl_context *context, GLenum value) {
    return fakegl_gate_knows(&context->gate, value);
}

/// The value if the context knows it, or else one that no call takes: `switch (fakegl_known(...))`.
static inline GLenum fakegl_known(const fakegl_context *context, GLenum value) {
    return fakegl_knows(context, value) ? value : GL_INVALID_INDEX;
}

/// Whether the context departs from OpenGL ES 3.0 in this way, or in one of these.
static inline bool fakegl_follows(const fakegl_context *context, unsigned rules) {
    return context->gate.rules & rules;
}

/// A context in its initial state, or NULL if memory ran out.
fakegl_context *fakegl_context_create(fakegl_gpu *gpu, const fakegl_context_desc *desc);

/// Destroys a context, and the objects of its share group if it is the last member.
void fakegl_context_destroy(fakegl_context *context);

/// Runs the context's deferred work, so that its counters and findings are whole. The timeline does
/// not move. Any thread that holds the recorder's lock may call it.
void fakegl_context_flush(fakegl_context *context);

/// Binds the context's viewport and scissor box to its first surface, as EGL asks.
void fakegl_context_fit_surface(fakegl_context *context, GLsizei width, GLsizei height);

/// Raises the GL error `code`. `rule` is a printf format that says, in words, what the call broke:
/// "level 14 is above the largest, 13". Returns false, so that a check can end with it.
__attribute__((cold, format(printf, 3, 4))) bool fakegl_error(fakegl_context *context, GLenum code,
                                                              const char *rule, ...);

/// Raises GL_INVALID_ENUM: `value` "is not a" `what`, such as "texture target". Returns false.
__attribute__((cold)) bool fakegl_invalid_enum(fakegl_context *context, GLenum value,
                                               const char *what);

/// Raises GL_OUT_OF_MEMORY. Returns false.
__attribute__((cold)) bool fakegl_out_of_memory(fakegl_context *context);

/// Copies `size` bytes over a piece of state, or counts the call as redundant. Returns whether
/// anything changed.
bool fakegl_set_state(fakegl_context *context, void *state, const void *value, size_t size);

/// Binds `object`, which may be NULL, in place of `previous`, or counts the call as redundant.
/// Returns `object`: `slot = fakegl_bind(context, slot, object)`.
void *fakegl_bind(fakegl_context *context, void *previous, void *object);

/// Whether a count or a size is valid. If not, raises GL_INVALID_VALUE: `what` "is negative".
bool fakegl_check_not_negative(fakegl_context *context, GLint64 value, const char *what);

/// Whether `index` is less than `count`. If not, raises GL_INVALID_VALUE about this `what`.
bool fakegl_check_index(fakegl_context *context, GLuint index, GLuint count, const char *what);

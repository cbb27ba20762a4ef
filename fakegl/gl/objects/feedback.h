// Transform feedback objects.
#pragma once

#include "gl/context.h"

struct fakegl_feedback {
    fakegl_object object;
    fakegl_buffer_range ranges[FAKEGL_MAX_FEEDBACK_BUFFERS];
    fakegl_program *program; ///< The one that it began with; NULL unless it is active.
    bool is_paused;
    GLenum primitive;
    uint64_t vertices_written; ///< Since it began.
};

extern const fakegl_object_class fakegl_feedback_class;

/// Whether draws write to its buffers: it is active and not paused.
static inline bool fakegl_feedback_is_capturing(const fakegl_feedback *feedback) {
    return feedback->program && !feedback->is_paused;
}

/// Takes room for the whole primitives of a draw in the buffers of the context's transform
/// feedback, which is capturing, and describes that room. False after GL_INVALID_OPERATION.
bool fakegl_feedback_reserve(fakegl_context *context, GLenum primitive, uint32_t count,
                             uint32_t instance_count, raster_feedback *room);

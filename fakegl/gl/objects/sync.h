// Fences, as GL and EGL both offer them.
#pragma once

#include "gl/context.h"

/// A point on the timeline. It is signalled once the work of its call has retired.
typedef struct fakegl_fence {
    uint64_t call;
    fakegl_polls polls;
} fakegl_fence;

/// Waits for a fence, or only polls it if `timeout` is 0. Returns what glClientWaitSync does.
GLenum fakegl_fence_wait(fakegl_context *context, fakegl_fence *fence, uint64_t timeout);

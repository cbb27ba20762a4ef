// Query objects: occlusion, and primitives written by transform feedback.
#pragma once

#include "gl/context.h"

struct fakegl_query {
    fakegl_object object;
    GLenum target;        ///< 0 until it first begins.
    raster_query samples; ///< The rasterizer's until its draws are finished.
    bool has_draws;       ///< Some that count into `samples` may be pending.
    uint64_t primitives;
    uint64_t end_call; ///< The result is available once this call's work retires.
    fakegl_polls polls;
};

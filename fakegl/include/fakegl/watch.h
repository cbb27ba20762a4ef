// Which calls painted a region: the answer to "why did this pixel change?".
#pragma once

#include "fakegl/driver.h"

/// A rectangle of pixels, with y counted from the top row as in a saved image.
typedef struct fakegl_region {
    uint32_t x, y, width, height;
} fakegl_region;

/// What became of a fragment.
typedef enum fakegl_outcome {
    FAKEGL_OUTCOME_WRITTEN,
    FAKEGL_OUTCOME_CLEARED,
    FAKEGL_OUTCOME_COPIED, ///< By glBlitFramebuffer.
    FAKEGL_OUTCOME_CULLED,
    FAKEGL_OUTCOME_SCISSORED,
    FAKEGL_OUTCOME_DISCARDED,
    FAKEGL_OUTCOME_COVERAGE_FAILED,
    FAKEGL_OUTCOME_STENCIL_FAILED,
    FAKEGL_OUTCOME_DEPTH_FAILED,
} fakegl_outcome;

/// A few words for an outcome, such as "failed the depth test".
ASSAY_API const char *fakegl_outcome_name(fakegl_outcome outcome);

/// One primitive, clear or blit that touched the region.
typedef struct fakegl_touch {
    uint64_t call, frame;
    const char *function;
    const char *groups;   ///< The open debug groups, outermost first: "frame / sprites".
    const char *target;   ///< `the surface`, or `framebuffer 2 "bloom"`.
    const char *objects;  ///< Of a draw: `program 3 "sprite", texture 1 "atlas"`.
    uint32_t framebuffer; ///< The target's name; 0 is the surface.
    uint32_t instance;    ///< Within the draw.
    uint32_t primitive;   ///< Within the instance.
    uint32_t written;     ///< How many pixels of the region it wrote.
    uint32_t x, y;        ///< The pixel described: the first written, or else the first touched.
    fakegl_outcome outcome;
    float before[4], after[4]; ///< Its colour in the first draw buffer.
    uint32_t surface;          ///< The context's draw surface, as the trace numbers it; 0 is none.
} fakegl_touch;

/// Receives one touch, which is valid until it returns. It must not call GL or the driver.
typedef void (*fakegl_touch_visitor)(void *user, const fakegl_touch *touch);

/// Reports, in order, what later calls do within `region` of whichever target they draw to. Pixels
/// and counters stay the same, and drawing is slow. A NULL region ends it.
ASSAY_API void fakegl_driver_watch(fakegl_driver *driver, const fakegl_region *region,
                                   fakegl_touch_visitor visit, void *user);

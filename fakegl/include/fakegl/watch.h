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
    FAKEGL_OUTCOME_COPIED, ///< By glBlitFramebuffer, or with `keep_draws` also by glCopyTex*.
    FAKEGL_OUTCOME_CULLED,
    FAKEGL_OUTCOME_SCISSORED,
    FAKEGL_OUTCOME_DISCARDED,
    FAKEGL_OUTCOME_COVERAGE_FAILED,
    FAKEGL_OUTCOME_STENCIL_FAILED,
    FAKEGL_OUTCOME_DEPTH_FAILED,
} fakegl_outcome;

/// A few words for an outcome, such as "failed the depth test".
ASSAY_API const char *fakegl_outcome_name(fakegl_outcome outcome);

/// A texel that a fragment, a blit or a copy read.
typedef struct fakegl_texel_read {
    const char *sampler; ///< The uniform's name; "" for a blit or a copy.
    const char *source;  ///< `texture 2 "atlas"`, `renderbuffer 1` or `the surface`.
    uint64_t image;      ///< Tells its level and layer from all other images of the driver.
    uint32_t level, layer;
    uint32_t x, y;    ///< The nearest texel, as texelFetch counts.
    uint32_t height;  ///< Of the image.
    float value[4];   ///< What came of it, after filtering...
    uint8_t channels; ///< ...in the channels that were used, as bits.
    /// With `keep_draws`, the latest call that drew to the image, and its frame. 0 if none has.
    uint64_t drawn_by, drawn_in;
} fakegl_texel_read;

/// One primitive, clear, blit or copy that touched the region.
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
    const char *caller;     ///< In a replay with `keep_draws`: "draw_hud (hud.c:40)". Otherwise "".
    const uint64_t *images; ///< The target's. The first is that of `before` and `after`, or 0.
    uint32_t image_count;
    const fakegl_texel_read *reads; ///< For a region of one pixel.
    uint32_t read_count;
} fakegl_touch;

/// Receives one touch, which is valid until it returns. It must not call GL or the driver.
typedef void (*fakegl_touch_visitor)(void *user, const fakegl_touch *touch);

/// Reports, in order, what later calls do within `region` of whichever target they draw to. Pixels
/// and counters stay the same, and drawing is slow. A NULL region ends it.
ASSAY_API void fakegl_driver_watch(fakegl_driver *driver, const fakegl_region *region,
                                   fakegl_touch_visitor visit, void *user);

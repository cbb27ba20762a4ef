// Where `gpu_work` went: by program, and call by call.
//
// The counter is a weighted sum of what a GPU would have to do. Shader operations are counted on
// the source, along the path that each vertex or fragment takes, so it depends on the calls alone.
// In count-only mode no shader runs, and it stands still. docs/costs.md has the weights.
#pragma once

#include "fakegl/record.h"

/// Whether the counter at a position is one of the parts of `gpu_work`.
ASSAY_API bool fakegl_counter_is_work_part(size_t index);

/// Receives the work of one program. The name is valid until it returns. It must make no GL call.
typedef void (*fakegl_share_visitor)(void *user, const char *program, uint64_t gpu_work);

/// Visits the programs that have drawn since the last such call, in the order of their first draws,
/// and forgets them. A program is called by its label, or else "program 3"; those with one label
/// count as one. Clears, blits and mipmaps belong to none. `visit` may be NULL.
ASSAY_API void fakegl_driver_take_program_work(fakegl_driver *driver, fakegl_share_visitor visit,
                                               void *user);

/// One call that made work.
typedef struct fakegl_work_item {
    uint64_t call, frame;
    const char *function;
    const char *groups;       ///< The open debug groups, outermost first: "frame / sprites".
    const char *program;      ///< Named as above; "" if the call is no draw.
    fakegl_counters counters; ///< What the call added to each.
} fakegl_work_item;

/// Receives one item, which is valid until it returns. It must not call GL or the driver.
typedef void (*fakegl_work_visitor)(void *user, const fakegl_work_item *item);

/// Reports each later call that adds to `gpu_work`, as it ends. Pixels and counters stay the same,
/// and drawing is slower. A NULL `visit` ends it.
ASSAY_API void fakegl_driver_itemize(fakegl_driver *driver, fakegl_work_visitor visit, void *user);

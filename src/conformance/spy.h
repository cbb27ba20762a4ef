/// The spy: a renderer type that passes every call on to the one under test, and shows a check
/// what happened during it.
#pragma once

#include "assay/renderer.h"
#include "fakegl/record.h"

typedef struct assay_rig assay_rig;

/// The methods of a renderer and of its bundles.
typedef enum assay_method {
    ASSAY_METHOD_CREATE,
    ASSAY_METHOD_CONNECT,
    ASSAY_METHOD_DISCONNECT,
    ASSAY_METHOD_DESTROY,
    ASSAY_METHOD_RENDER,
    ASSAY_METHOD_FLUSH,
    ASSAY_METHOD_RESET,
    ASSAY_METHOD_UPLOAD,
    ASSAY_METHOD_RELEASE,
    ASSAY_METHOD_PATCH_TRANSFORM_ROW,
    ASSAY_METHOD_PATCH_TINT_ROW,
    ASSAY_METHOD_FLUSH_ROW_PATCHES,
} assay_method;

/// What the spy remembers of a bundle, in room that it adds to the bundle's end.
typedef struct assay_bundle_history {
    bool holds_objects;  ///< an upload has made some, and no release has come since
    bool was_released;   ///< since its last upload
    uint32_t generation; ///< as its last upload left it
} assay_bundle_history;

/// One call of a method.
typedef struct assay_call {
    assay_method method;
    const char *name;
    assay_renderer *renderer;
    const assay_batch *batch;      ///< for a flush
    assay_renderer_bundle *bundle; ///< for a bundle's method, as are the next two
    const assay_bundle_history *history;
    uint32_t old_generation;
    fakegl_counters before; ///< the driver's totals when it began
    fakegl_counters spent;  ///< once it has returned: what it added to them
    assay_status status;    ///< likewise
} assay_call;

/// A check's part in the calls. Both methods are optional, and give verdicts through the trial.
typedef struct assay_watcher {
    /// Returns whether the call is passed on.
    bool (*before)(assay_rig *rig, const assay_call *call);
    void (*after)(assay_rig *rig, const assay_call *call);
    void *state;
} assay_watcher;

/// The stand-in for a binding. It points into itself, and must be a member of a rig.
typedef struct assay_spy {
    assay_renderer_binding binding;
    assay_renderer_type type;
    assay_bundle_methods bundle;
    const assay_renderer_type *subject;
    assay_watcher watcher;
} assay_spy;

/// Makes a spy for a binding. It has just the methods that the subject has.
void assay_spy_init(assay_spy *spy, const assay_renderer_binding *binding, assay_watcher watcher);

/// Calls the subject's `flush`, or its base's, unseen.
assay_status assay_spy_flush(const assay_spy *spy, assay_renderer *renderer,
                             const assay_batch *batch);

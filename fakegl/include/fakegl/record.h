// What a driver has seen: counters, calls, live objects and findings.
//
// All of it depends on the GL calls alone, except `fakegl_execution` and source locations. Reading
// it makes no GL call and does not move the GPU timeline.
#pragma once

#include "fakegl/driver.h"

/// Costs. All but the `live_` and `peak_` ones only grow, so a reading is a mark to count from.
typedef struct fakegl_counters {
    uint64_t frames;
    uint64_t calls; ///< GL calls; EGL's are not counted.
    uint64_t draw_calls;
    uint64_t instances;
    uint64_t vertices;   ///< Vertices or indices drawn, times instances.
    uint64_t primitives; ///< Assembled, before clipping and culling.
    uint64_t fragments;  ///< Covered samples after the scissor, before the tests.
    uint64_t clears;
    uint64_t target_changes;          ///< Times that another framebuffer was bound for drawing.
    uint64_t state_changes;           ///< Calls that bind an object or set state or a uniform...
    uint64_t redundant_state_changes; ///< ...and those of them that changed nothing.
    uint64_t buffer_uploads;
    uint64_t texture_uploads;
    uint64_t upload_bytes;
    uint64_t readback_bytes;
    uint64_t allocations;     ///< Calls that gave a buffer, texture or renderbuffer storage.
    uint64_t blocking_waits;  ///< glFinish, waits with a timeout and spins, on work in flight.
    uint64_t implicit_stalls; ///< Other calls that had to wait for such work.
    uint64_t objects_created;
    uint64_t objects_deleted;
    uint64_t context_losses;
    uint64_t live_objects; ///< Not counting those of lost contexts.
    uint64_t live_bytes;   ///< Their storage.
    uint64_t peak_bytes;   ///< The most that `live_bytes` has been.
    /// The sum of the next five, in units of about one scalar operation. See fakegl/work.h.
    uint64_t gpu_work;
    uint64_t vertex_work;    ///< Vertices, and the operations of their shaders.
    uint64_t primitive_work; ///< Primitives, drawn or not.
    uint64_t fragment_work;  ///< Shaded pixels, and the operations of their shaders.
    uint64_t texel_work;     ///< Texels that shaders, blits and mipmaps filter.
    uint64_t sample_work;    ///< Samples that are tested, written, blended or cleared.
    uint64_t reserved[2];    ///< Room for later counters.
} fakegl_counters;

/// The totals so far.
ASSAY_API fakegl_counters fakegl_driver_counters(fakegl_driver *driver);

/// What was counted between two readings. Levels, such as `live_bytes`, are those of `to`.
ASSAY_API fakegl_counters fakegl_counters_between(const fakegl_counters *from,
                                                  const fakegl_counters *to);

/// The name of a counter's member, by position, or NULL past the last.
ASSAY_API const char *fakegl_counter_name(size_t index);

/// The value at that position.
ASSAY_API uint64_t fakegl_counter_value(const fakegl_counters *counters, size_t index);

/// Which code did the work. It varies between machines, and so is kept out of the counters.
typedef struct fakegl_execution {
    assay_isa isa;
    uint32_t threads;
    uint64_t fused_fragments;   ///< Shaded by a fast path.
    uint64_t general_fragments; ///< Shaded by the interpreter.
} fakegl_execution;

/// The totals so far.
ASSAY_API fakegl_execution fakegl_driver_execution(fakegl_driver *driver);

enum {
    /// A driver made with `keep_calls` keeps at least this many of the latest calls.
    FAKEGL_KEPT_CALLS = 1 << 16,
    /// No GL call has more arguments.
    FAKEGL_MAX_ARGUMENTS = 12,
    /// The size of the texts below, terminator included. Longer ones are cut.
    FAKEGL_TEXT_SIZE = 512,
};

/// One GL call.
typedef struct fakegl_call {
    uint64_t index; ///< Counts from 1: the value of `calls` just after it.
    uint64_t frame;
    const char *function; ///< The core name, whichever alias was called: "glBindTexture".
    uint32_t argument_count;
    double arguments[FAKEGL_MAX_ARGUMENTS]; ///< Numbers, enums, names and offsets; 0 for pointers.
    char text[FAKEGL_TEXT_SIZE];            ///< "glBindTexture(GL_TEXTURE_2D, 3)".
} fakegl_call;

/// Looks a call up by its index. False if it has not been made or is not kept.
ASSAY_API bool fakegl_driver_call(fakegl_driver *driver, uint64_t index, fakegl_call *call);

/// The types of GL object.
typedef enum fakegl_object_type {
    FAKEGL_OBJECT_NONE,
    FAKEGL_OBJECT_BUFFER,
    FAKEGL_OBJECT_TEXTURE,
    FAKEGL_OBJECT_SAMPLER,
    FAKEGL_OBJECT_VERTEX_ARRAY,
    FAKEGL_OBJECT_FRAMEBUFFER,
    FAKEGL_OBJECT_RENDERBUFFER,
    FAKEGL_OBJECT_SHADER,
    FAKEGL_OBJECT_PROGRAM,
    FAKEGL_OBJECT_QUERY,
    FAKEGL_OBJECT_SYNC,
    FAKEGL_OBJECT_TRANSFORM_FEEDBACK,
} fakegl_object_type;

/// "buffer", "vertex array", and so on.
ASSAY_API const char *fakegl_object_type_name(fakegl_object_type type);

/// An object that the program has made and not deleted.
typedef struct fakegl_live_object {
    fakegl_object_type type;
    uint32_t name;
    const char *label; ///< Empty if it has none.
    uint64_t bytes;
    uint32_t epoch;       ///< How many losses came before its context was made.
    uint64_t call;        ///< The call that created it...
    uint64_t frame;       ///< ...its frame...
    const char *function; ///< ...and its function.
} fakegl_live_object;

/// Receives one object, which is valid until it returns. It must make no GL call.
typedef void (*fakegl_object_visitor)(void *user, const fakegl_live_object *object);

/// Visits the live objects of contexts that are not lost, oldest first, and returns their number.
/// `visit` may be NULL.
ASSAY_API size_t fakegl_driver_live_objects(fakegl_driver *driver, fakegl_object_visitor visit,
                                            void *user);

/// What a program can do wrong. docs/findings.md describes each.
typedef enum fakegl_finding_kind {
    FAKEGL_FINDING_LEAK,
    FAKEGL_FINDING_USE_AFTER_DELETE,
    FAKEGL_FINDING_DOUBLE_DELETE,
    FAKEGL_FINDING_STALE_AFTER_LOSS,
    FAKEGL_FINDING_GL_ERROR,
    FAKEGL_FINDING_FEEDBACK_LOOP,
    FAKEGL_FINDING_OUT_OF_RANGE_FETCH,
    FAKEGL_FINDING_UNINITIALIZED_READ,
    FAKEGL_FINDING_INCOMPLETE_TEXTURE,
    FAKEGL_FINDING_WRITE_IN_FLIGHT,
    FAKEGL_FINDING_RUNAWAY_SHADER,
    FAKEGL_FINDING_SHADER_ERROR,
    FAKEGL_FINDING_NONPORTABLE_SHADER,
} fakegl_finding_kind;

/// The stable name, such as "use-after-delete", or NULL past the last kind.
ASSAY_API const char *fakegl_finding_name(fakegl_finding_kind kind);

/// One thing that the program did wrong. Repeats from the same place are counted, not listed.
typedef struct fakegl_finding {
    fakegl_finding_kind kind;
    bool is_error; ///< Otherwise a note: something that correct programs also do.
    uint64_t count;
    uint64_t call;  ///< The first call that did it; for a leak, the call that made the object.
    uint64_t frame; ///< That call's frame...
    const char *function; ///< ...and its function.
    fakegl_object_type object_type;
    uint32_t object_name;
    uint32_t gl_error; ///< For `gl-error`, the code.
    char message[FAKEGL_TEXT_SIZE];
    char location[FAKEGL_TEXT_SIZE]; ///< The caller: "draw (game.c:41)", or as much as is known.
} fakegl_finding;

/// How many findings there are, errors and notes. Leaks appear when their context is destroyed.
ASSAY_API size_t fakegl_driver_finding_count(fakegl_driver *driver);

/// Reads a finding; they are in the order found. False past the last.
ASSAY_API bool fakegl_driver_finding(fakegl_driver *driver, size_t index, fakegl_finding *finding);

/// Forgets the findings so far.
ASSAY_API void fakegl_driver_clear_findings(fakegl_driver *driver);

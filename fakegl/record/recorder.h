// What the GL and EGL implementations tell the recorder, and what they ask of it.
//
// A recorder belongs to one driver. Its lock is held through every GL call, so code below an entry
// point needs no other; EGL calls take it themselves. The entry points also, unasked: count calls,
// set the floating-point state, turn calls away from a lost context, check every object name for
// use-after-delete, double-delete and stale-after-loss, and tell the listeners.
#pragma once

#include "fakegl/driver.h"
#include "fakegl/record.h"
#include "registry/api.h"

#include <stdbool.h>
#include <stdint.h>

/// Counters, ledger, findings, timeline and faults of one driver.
typedef struct fakegl_recorder fakegl_recorder;
/// A GL context. Its first member is a `fakegl_context_record`.
typedef struct fakegl_context fakegl_context;
/// A finding on its way in.
typedef struct fakegl_report fakegl_report;

/// When and from where a call was made. Deferred work keeps one, to report against later.
typedef struct fakegl_site {
    uint64_t call;      ///< Calls count from 1, across all contexts of the driver.
    uint64_t frame;     ///< Frames count from 0.
    const void *caller; ///< The entry point's return address.
    uint16_t function;  ///< A `fakegl_call_id`.
} fakegl_site;

/// What the recorder asks of a context.
typedef struct fakegl_context_class {
    /// Runs its deferred work, so that counters and findings are whole. The timeline does not move.
    void (*flush)(fakegl_context *context);
    /// Passes a finding to its debug output.
    void (*report)(fakegl_context *context, const fakegl_report *report, const char *text);
} fakegl_context_class;

/// The recorder's part of a context. Others only read it.
typedef struct fakegl_context_record {
    fakegl_recorder *recorder;
    fakegl_context *next;
    const fakegl_context_class *class;
    uint32_t id;
    uint32_t share_group;
    uint32_t epoch;
    uint32_t draw_surface, read_surface;
    GLenum error; ///< What glGetError returns next.
    GLuint draw_framebuffer;
    GLenum reset_status; ///< What glGetGraphicsResetStatus returns next.
    bool lost;
} fakegl_context_record;

/// The ledger's part of a GL object, embedded in it. Others only read it.
typedef struct fakegl_object_record {
    struct fakegl_object_record *previous, *next;
    fakegl_recorder *recorder; ///< NULL for an object that is in no ledger, such as texture 0.
    char *label;               ///< From glObjectLabel, or NULL.
    uint64_t bytes;
    fakegl_site created;
    uint64_t failed_link; ///< The finding of a program's latest link, or 0 if that succeeded.
    fakegl_object_type type;
    GLuint name;
    uint32_t scope; ///< The share group, or for container objects the context, that knows the name.
    uint32_t epoch;
    bool named;            ///< The name still refers to this object.
    bool deleted;          ///< The program has asked for its deletion.
    bool revived;          ///< Binding a dead name made it; that was reported, and its leak is not.
    bool is_failure_known; ///< The program has asked how `failed_link` went.
} fakegl_object_record;

// The recorder itself

/// Takes the recorder's lock, which is recursive.
void fakegl_recorder_lock(fakegl_recorder *recorder);
/// Releases it.
void fakegl_recorder_unlock(fakegl_recorder *recorder);
/// The options in force. `count_only` may change between draws; the rest is fixed. `profile`
/// is the full name, which says all that `minimum_limits` does.
const fakegl_driver_desc *fakegl_recorder_options(const fakegl_recorder *recorder);
/// The call in progress.
fakegl_site fakegl_current_site(const fakegl_context *context);

// Counters

/// The running totals, to add to. Entry points keep `calls`, `state_changes`, `draw_calls`,
/// `instances`, `vertices`, `clears` and `target_changes`; the ledger keeps objects and their
/// bytes; the timeline keeps waits and stalls. Left to the implementation are `fragments` and
/// `primitives`, `readback_bytes`, the work, and the two functions below.
fakegl_counters *fakegl_counters_of(fakegl_context *context);
/// Counts one transfer of `bytes` from the program into a buffer or a texture.
void fakegl_count_upload(fakegl_context *context, fakegl_object_type destination, uint64_t bytes);
/// Counts the call in progress as one that set state to the value that it already had.
void fakegl_count_redundant(fakegl_context *context);
/// The share of work that belongs to no program.
#define FAKEGL_NO_SHARE UINT32_MAX
/// The share that a draw with `program` adds to, good until deferred work has run. `guess` may be
/// any number; the program's last share saves a search.
uint32_t fakegl_share_of(fakegl_context *context, const fakegl_object_record *program,
                         uint32_t guess);
/// Says whose work some of `gpu_work` is.
void fakegl_add_to_share(fakegl_context *context, uint32_t share, uint64_t work);
/// Which code ran, for the implementation to fill in as it flushes.
fakegl_execution *fakegl_execution_of(fakegl_context *context);

// Errors and findings

/// Raises a GL error, with the broken rule in words. The function's name is added.
__attribute__((format(printf, 3, 4), cold)) void
fakegl_record_error(fakegl_context *context, GLenum error, const char *format, ...);
/// Reports a finding about `object`, which may be NULL, against `site`, or the call in progress if
/// that is NULL. The object's type, name and label are put before the message.
__attribute__((format(printf, 5, 6), cold)) void
fakegl_record_finding(fakegl_context *context, fakegl_finding_kind kind, const fakegl_site *site,
                      const fakegl_object_record *object, const char *format, ...);
/// Raises an error that is not the program's doing, and so is no finding.
void fakegl_raise_fault(fakegl_context *context, GLenum error);
/// Returns the context's error and clears it, as glGetError does.
GLenum fakegl_take_error(fakegl_context *context);
/// Raises the error for the call in progress, which stands in for a function that the driver lacks.
__attribute__((cold)) void fakegl_record_unoffered_call(fakegl_context *context, const char *name);
/// Tells how the glCompileShader in progress has come out.
void fakegl_record_compile(fakegl_context *context, const fakegl_object_record *shader,
                           bool is_valid, const char *log);
/// The same for glLinkProgram.
void fakegl_record_link(fakegl_context *context, fakegl_object_record *program, bool is_valid,
                        const char *log);

// The ledger

/// A name of this type that the driver has never handed out and that the context does not know.
/// Shaders and programs draw from one sequence. A sync's GLsync is its name, cast.
GLuint fakegl_ledger_new_name(fakegl_context *context, fakegl_object_type type);
/// Enters a zeroed record as soon as its name is generated or first bound. False if memory ran out.
bool fakegl_ledger_add(fakegl_context *context, fakegl_object_record *record,
                       fakegl_object_type type, GLuint name);
/// The name has stopped referring to the object, which bindings may still keep alive.
void fakegl_ledger_drop_name(fakegl_object_record *record);
/// The object is about to be freed.
void fakegl_ledger_remove(fakegl_object_record *record);
/// The object's storage now takes `bytes`, by its format and size, without padding.
void fakegl_ledger_resize(fakegl_object_record *record, uint64_t bytes);

// The timeline: work is known by the index of the call that submitted it

/// Whether the work of `call` is done. Call 0 always is.
bool fakegl_timeline_is_retired(const fakegl_context *context, uint64_t call);
/// How often one sync or query has been polled; zero at first, and kept by its owner.
typedef struct fakegl_polls {
    uint64_t frame;
    uint32_t count;
} fakegl_polls;
/// Answers a poll that does not block. The 64th in one frame retires the work.
bool fakegl_timeline_poll(fakegl_context *context, uint64_t call, fakegl_polls *polls);
/// Retires work up to `call` because the program asked to wait: glFinish, a wait with a timeout.
void fakegl_timeline_wait(fakegl_context *context, uint64_t call);
/// Retires work up to `call` because a call cannot go on without it: a readback, a query's result,
/// a synchronized map of a buffer in use.
void fakegl_timeline_stall(fakegl_context *context, uint64_t call);

// Faults

/// Call once, after validation, in each call that gives a buffer, texture or renderbuffer storage.
/// If it returns false it has raised GL_OUT_OF_MEMORY, and the call must change nothing.
bool fakegl_allow_allocation(fakegl_context *context, uint64_t bytes);
/// Whether eglMakeCurrent may bind a context now. If not, it fails with EGL_BAD_ALLOC.
bool fakegl_allow_acquire(fakegl_recorder *recorder);
/// Whether a reset is under way, during which eglCreateContext fails with EGL_CONTEXT_LOST.
bool fakegl_is_resetting(const fakegl_recorder *recorder);
/// Resets the driver through this context's fault, as when a shader never ends.
void fakegl_reset_guilty(fakegl_context *context);
/// Returns the reset status, and clears it if the reset is over.
GLenum fakegl_take_reset_status(fakegl_context *context);

/// Notes that the program has asked for desktop GL or a later ES, so that `assay run` can say so.
/// `what` is a function's name, or a few words.
void fakegl_record_refusal(fakegl_recorder *recorder, const char *what);

// EGL, with the lock held

/// What a trace needs to make a context again.
typedef struct fakegl_context_facts {
    uint8_t major_version;
    bool debug;
    bool notify_reset; ///< Created with EGL_LOSE_CONTEXT_ON_RESET.
} fakegl_context_facts;

/// What a trace needs to make a surface again.
typedef struct fakegl_surface_facts {
    uint32_t width, height;
    uint8_t red_bits, green_bits, blue_bits, alpha_bits, depth_bits, stencil_bits, samples;
    bool srgb;
} fakegl_surface_facts;

/// Fills in the context's record, before anything else uses the context.
void fakegl_record_context_created(fakegl_recorder *recorder, fakegl_context *context,
                                   const fakegl_context_class *class, const fakegl_context *share,
                                   const fakegl_context_facts *facts);
/// Reports the context's leaks. Call it before releasing the context's objects.
void fakegl_record_context_destroyed(fakegl_context *context);
/// Returns the surface's id, which is never 0.
uint32_t fakegl_record_surface_created(fakegl_recorder *recorder,
                                       const fakegl_surface_facts *facts);
/// Says that a new id is that of a surface which had another, before that one is forgotten.
void fakegl_record_surface_resized(fakegl_recorder *recorder, uint32_t former, uint32_t surface);
/// Forgets a surface.
void fakegl_record_surface_destroyed(fakegl_recorder *recorder, uint32_t surface);
/// The context was made current with these surfaces; 0 is none.
void fakegl_record_make_current(fakegl_context *context, uint32_t draw, uint32_t read);

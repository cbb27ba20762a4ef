// The recorder's own state, and what its parts ask of each other. The lock is held throughout.
#pragma once

#include "assay/image.h"
#include "base/map.h"
#include "calls/entry.h"
#include "fakegl/watch.h"
#include "recorder/host.h"
#include "trace/writer.h"

#include <GLES2/gl2ext.h>
#include <pthread.h>

enum {
    FAKEGL_OBJECT_TYPES = FAKEGL_OBJECT_TRANSFORM_FEEDBACK + 1,
    FAKEGL_FINDING_KINDS = FAKEGL_FINDING_RUNAWAY_SHADER + 1,
    /// How many of the latest deletions a finding can describe in full.
    FAKEGL_TOMBSTONES = 256,
    FAKEGL_TOMBSTONE_LABEL_SIZE = 64,
    /// Past this many, a new finding is counted with an earlier one of its kind.
    FAKEGL_MAX_FINDINGS = 256,
    FAKEGL_MAX_LABEL_LENGTH = 1024,
};

/// What remains of a name that was deleted or lost.
typedef struct fakegl_tombstone {
    fakegl_object_type type;
    GLuint name;
    uint64_t call;
    char label[FAKEGL_TOMBSTONE_LABEL_SIZE];
} fakegl_tombstone;

/// The ledger's account of one type of object.
typedef struct fakegl_census {
    GLuint last_name;      ///< The latest that was generated.
    GLuint last_lost_name; ///< What that was at the latest loss.
    uint64_t live;
    uint64_t live_at_frame_end;
    uint32_t rising_frames, steady_frames; ///< How long `live` has risen, or not, without a break.
} fakegl_census;

/// Every object of a driver.
typedef struct fakegl_ledger {
    fakegl_object_record *oldest, *newest;
    assay_map by_name;
    fakegl_census census[FAKEGL_OBJECT_TYPES];
    fakegl_tombstone tombstones[FAKEGL_TOMBSTONES]; ///< A ring.
    uint64_t tombstone_count;
} fakegl_ledger;

/// A finding, with what decides whether it is an error.
typedef struct fakegl_finding_record {
    fakegl_finding finding; ///< `is_error` and `location` are filled in when it is read.
    uint64_t identity;      ///< The same for its repeats.
    const void *caller;
    bool is_note;
    bool is_growth;
    uint32_t awaiting_context; ///< The context whose next glGetError may read this error, or 0.
    bool went_unread;
} fakegl_finding_record;

/// The findings of a driver. The room is fixed, so that none is lost for want of memory.
typedef struct fakegl_findings {
    fakegl_finding_record items[FAKEGL_MAX_FINDINGS + 2 * FAKEGL_FINDING_KINDS];
    size_t count;
    uint64_t revision; ///< Changes when one is added or withdrawn, or may have changed its rank.
} fakegl_findings;

/// How far the GPU has got.
typedef struct fakegl_timeline {
    uint32_t delay;
    uint64_t retired_call;
    uint64_t last_calls[FAKEGL_MAX_FENCE_DELAY]; ///< Of the latest frames; a ring.
} fakegl_timeline;

/// The faults to come, at absolute calls and frames.
typedef struct fakegl_fault_plan {
    fakegl_faults asked;
    uint64_t lose_at_call, lose_at_frame;
    uint64_t restore_at_call, restore_at_frame;
    bool is_resetting;
} fakegl_fault_plan;

/// The region that is being watched, if `visit` is set.
typedef struct fakegl_watcher {
    fakegl_region region;
    fakegl_touch_visitor visit;
    void *user;
    uint32_t target_height; ///< Of the call in progress...
    assay_image before;     ///< ...and, if that is a blit, the target as it was.
} fakegl_watcher;

struct fakegl_recorder {
    pthread_mutex_t lock;
    fakegl_driver_desc options;
    fakegl_entry *entry; ///< The GL call in progress, or NULL.
    fakegl_site site;    ///< Of the latest call.
    GLenum latest_error; ///< What that call raised.
    fakegl_counters counters;
    fakegl_execution execution;
    fakegl_context *contexts;
    uint32_t contexts_made, surfaces_made;
    bool has_messages; ///< Some context has had a debug callback.
    fakegl_fault_plan faults;
    fakegl_timeline timeline;
    struct fakegl_kept_call *history; ///< A ring of FAKEGL_KEPT_CALLS, or NULL.
    fakegl_trace_writer *trace;       ///< Or NULL.
    struct fakegl_session *session;   ///< Under `assay run`, or NULL.
    fakegl_watcher watcher;
    struct Dwfl *symbols;
    fakegl_ledger ledger;
    fakegl_findings findings;
};

struct fakegl_driver {
    fakegl_recorder recorder;
    fakegl_display *display; ///< NULL for the default driver, which has the standard ones.
};

/// The recorder's part of a context.
static inline fakegl_context_record *fakegl_record_of(const fakegl_context *context) {
    return (fakegl_context_record *)context;
}

/// The recorder of a context.
static inline fakegl_recorder *fakegl_recorder_of(const fakegl_context *context) {
    return fakegl_record_of(context)->recorder;
}

/// The counter at a position that `fakegl_counter_name` knows.
uint64_t *fakegl_counter_at(fakegl_counters *counters, size_t index);

/// Runs the deferred work of every context.
void fakegl_recorder_settle(fakegl_recorder *recorder);

/// Ends the frame, by a call on `context`, which may be NULL. `how` says which image is the
/// frame's.
void fakegl_end_frame(fakegl_recorder *recorder, fakegl_context *context, fakegl_frame_end how);

/// The image of a frame that has just ended; one with no pixels if there is none.
assay_status fakegl_frame_image(const fakegl_context *context, fakegl_frame_end how,
                                assay_image *image, assay_error *error);
/// The colour buffer of the framebuffer that is bound to `target`, likewise.
assay_status fakegl_snapshot(const fakegl_context *context, GLenum target, assay_image *image,
                             assay_error *error);
/// Turns an image upside down.
void fakegl_flip_rows(assay_image *image);

/// Aims the watch at the target of a call that is about to draw, clear or blit.
void fakegl_watch_begin(const fakegl_entry *entry);
/// Ends that, once the call has been carried out.
void fakegl_watch_end(const fakegl_entry *entry);

/// The share group or the context that names of this type belong to.
uint32_t fakegl_ledger_scope(const fakegl_context *context, fakegl_object_type type);
/// The object that has this name in this context, or NULL.
fakegl_object_record *fakegl_ledger_find(const fakegl_context *context, fakegl_object_type type,
                                         GLuint name);
/// Reports the dead names among a call's arguments.
void fakegl_ledger_check_call(fakegl_entry *entry);
/// Reports a name that is dead, as the call in progress passes it.
void fakegl_ledger_check_name(fakegl_entry *entry, fakegl_object_type type, GLuint name);
/// Writes off every object, at a loss.
void fakegl_ledger_lose_all(fakegl_recorder *recorder);
/// Writes off the objects that go with a context, and reports them as leaks.
void fakegl_ledger_close_context(fakegl_context *context, bool is_last_of_group);
/// Looks for types of object that keep growing.
void fakegl_ledger_end_frame(fakegl_recorder *recorder);

/// A finding on its way in.
typedef struct fakegl_report {
    fakegl_finding_kind kind;
    fakegl_site site;
    fakegl_object_type type;
    GLuint name;
    const char *label; ///< May be NULL.
    GLenum error;
    bool is_growth;
} fakegl_report;

/// Adds a finding, or counts a repeat, and tells the debug output of `context`, which may be NULL.
ASSAY_PRINTF(4, 5)
fakegl_finding_record *fakegl_findings_add(fakegl_recorder *recorder, fakegl_context *context,
                                           const fakegl_report *report, const char *format, ...);
/// Writes `texture 3 "atlas"`, and returns its length. `label` may be NULL.
size_t fakegl_name_object(char text[FAKEGL_TEXT_SIZE], fakegl_object_type type, GLuint name,
                          const char *label);
/// Completes the finding at `index`, without running deferred work.
void fakegl_findings_read(fakegl_recorder *recorder, size_t index, fakegl_finding *finding);
/// Takes back the finding that objects of this type keep growing.
void fakegl_findings_withdraw_growth(fakegl_recorder *recorder, fakegl_object_type type);
/// Raises an error that is not the program's doing, and so is no finding.
void fakegl_raise_fault(fakegl_context *context, GLenum error);

/// Writes where a return address lies, as well as the program's symbols allow.
void fakegl_locate(fakegl_recorder *recorder, const void *caller, char location[FAKEGL_TEXT_SIZE]);
/// Frees the symbols that it has read.
void fakegl_forget_symbols(fakegl_recorder *recorder);

/// The frames that a public `fence_delay` stands for.
uint32_t fakegl_timeline_delay_for(int32_t fence_delay);

/// Retires the work that is now old enough.
void fakegl_timeline_end_frame(fakegl_recorder *recorder);

/// Applies the faults that are due at the call that was just counted.
void fakegl_faults_at_call(fakegl_recorder *recorder);
/// Applies those that are due at the frame that has just begun.
void fakegl_faults_at_frame(fakegl_recorder *recorder);

/// Makes room to keep calls. False if memory ran out.
bool fakegl_history_create(fakegl_recorder *recorder);
/// Keeps a call that has been carried out.
void fakegl_history_add(fakegl_recorder *recorder, const fakegl_entry *entry);

/// The type that glObjectLabel means by an identifier, or FAKEGL_OBJECT_NONE.
fakegl_object_type fakegl_type_of_identifier(GLenum identifier);

/// The debug state of a new context, or NULL.
fakegl_debug *fakegl_debug_create(bool is_debug_context);
/// Frees it.
void fakegl_debug_destroy(fakegl_debug *debug);
/// Makes `length` that of the text, if it is negative. False after GL_INVALID_VALUE.
bool fakegl_debug_measure(fakegl_context *context, const GLchar *text, GLsizei limit,
                          GLsizei *length);
/// Passes a finding to the context's debug output.
void fakegl_debug_report(fakegl_context *context, const fakegl_report *report, const char *text);
/// Calls the context's debug callback with the messages that wait for it.
void fakegl_debug_deliver(fakegl_context *context);
/// Writes the open debug groups, outermost first: "frame / sprites".
void fakegl_debug_group_path(const fakegl_context *context, char path[FAKEGL_TEXT_SIZE]);

// The recorder's own state, and what its parts ask of each other. The lock is held throughout.
#pragma once

#include "base/map.h"
#include "base/memory.h"
#include "fakegl/work.h"
#include "record/listener.h"

#include <limits.h>
#include <pthread.h>

enum {
    FAKEGL_OBJECT_TYPES = FAKEGL_OBJECT_TRANSFORM_FEEDBACK + 1,
    FAKEGL_FINDING_KINDS = FAKEGL_FINDING_NONPORTABLE_SHADER + 1,
    /// How many of the latest deletions a finding can describe in full.
    FAKEGL_TOMBSTONES = 256,
    FAKEGL_TOMBSTONE_LABEL_SIZE = 64,
    FAKEGL_SHARE_NAME_SIZE = 256,
    /// Past this many, a new finding is counted with an earlier one of its kind.
    FAKEGL_MAX_FINDINGS = 256,
};

/// What remains of a name that was deleted or lost.
typedef struct fakegl_tombstone {
    fakegl_object_type type;
    GLuint name;
    uint64_t call;
    char label[FAKEGL_TOMBSTONE_LABEL_SIZE];
} fakegl_tombstone;

/// A stretch of frames over which the number of live objects of one type has kept rising.
typedef struct fakegl_growth {
    uint64_t base, high;              ///< That number before the stretch, and at its highest.
    uint64_t rises;                   ///< How many frames have ended on a new high...
    uint64_t even_rises;              ///< ...how many of the latest came at an even pace...
    uint64_t first_frame, last_frame; ///< ...which were the first and the latest...
    uint64_t gaps[2];                 ///< ...and how far apart the latest three were, latest first.
    bool is_reported;
    bool is_beyond_recall; ///< The objects went with their context, undeleted.
} fakegl_growth;

/// The ledger's account of one type of object.
typedef struct fakegl_census {
    GLuint last_name;      ///< The latest that was generated.
    GLuint last_lost_name; ///< What that was at the latest loss.
    uint64_t live;
    fakegl_growth growth;
} fakegl_census;

/// Every object of a driver.
typedef struct fakegl_ledger {
    fakegl_object_record *oldest, *newest;
    assay_map by_name;
    fakegl_census census[FAKEGL_OBJECT_TYPES];
    fakegl_tombstone tombstones[FAKEGL_TOMBSTONES]; ///< A ring.
    uint64_t tombstone_count;
    uint64_t set_up_frame; ///< The latest in which objects are expected to grow.
} fakegl_ledger;

/// A finding, with what decides whether it is an error.
typedef struct fakegl_finding_record {
    fakegl_finding finding; ///< `is_error` and `location` are filled in when it is read.
    uint64_t identity;      ///< The same for its repeats.
    const void *caller;
    char library[NAME_MAX + 1]; ///< The file that the caller is in, found with `location`.
    char *log;                  ///< Of a failed compile or link, or NULL.
    char *unoffered_function;   ///< What `function` points to, if the driver lacks it; or NULL.
    bool is_from_many_places;   ///< Others have been counted with it, for want of room.
    bool is_note;
    bool is_growth;
    uint32_t awaiting_context; ///< The context whose next glGetError may read this error, or 0.
    uint64_t overlooked;       ///< The failed links whose outcome the program has not asked for.
    bool was_ignored;          ///< The program did not learn of it, or went on regardless.
} fakegl_finding_record;

/// The findings of a driver. The room is fixed, so that none is lost for want of memory.
typedef struct fakegl_findings {
    fakegl_finding_record
        items[FAKEGL_MAX_FINDINGS + 2 * FAKEGL_FINDING_KINDS + FAKEGL_OBJECT_TYPES];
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

/// The work of one program, or of all that have one label.
typedef struct fakegl_share {
    char name[FAKEGL_SHARE_NAME_SIZE];
    GLuint program; ///< 0 if it has a label.
    uint64_t work;
} fakegl_share;
typedef ASSAY_ARRAY(fakegl_share) fakegl_shares;

struct fakegl_recorder {
    pthread_mutex_t lock;
    uint32_t holds; ///< How many times over its owner holds the lock.
    fakegl_driver_desc options;
    fakegl_entry *entry; ///< The GL call in progress, or NULL.
    fakegl_site site;    ///< Of the latest call.
    GLenum latest_error; ///< What that call raised.
    fakegl_counters counters;
    fakegl_execution execution;
    fakegl_shares shares;
    fakegl_context *contexts;
    uint32_t contexts_made, surfaces_made;
    fakegl_fault_plan faults;
    fakegl_timeline timeline;
    fakegl_listener *listeners;
    struct Dwfl *symbols;
    fakegl_ledger ledger;
    fakegl_findings findings;
};

/// Readies a zeroed recorder.
void fakegl_recorder_start(fakegl_recorder *recorder, const fakegl_driver_desc *options);
/// Makes the lock a free one, in a forked child: the thread that held it has another id there.
void fakegl_recorder_renew_lock(fakegl_recorder *recorder);
/// Frees what it holds. Its contexts and listeners are gone.
void fakegl_recorder_stop(fakegl_recorder *recorder);
/// Turns count-only mode on or off for the draws that follow.
void fakegl_recorder_set_count_only(fakegl_recorder *recorder, bool count_only);

/// The recorder's part of a context.
static inline fakegl_context_record *fakegl_record_of(const fakegl_context *context) {
    return (fakegl_context_record *)context;
}

/// The recorder of a context.
static inline fakegl_recorder *fakegl_recorder_of(const fakegl_context *context) {
    return fakegl_record_of(context)->recorder;
}

/// Whether the counter at a position is a level, such as `live_bytes`, and not a total.
bool fakegl_counter_is_level(size_t index);
/// Adds the totals of `part` to `sum`, which takes its levels.
void fakegl_counters_add(fakegl_counters *sum, const fakegl_counters *part);
/// The counter at a position that `fakegl_counter_name` knows.
uint64_t *fakegl_counter_at(fakegl_counters *counters, size_t index);

/// Writes the name that a program's work goes by.
void fakegl_name_program(char name[FAKEGL_SHARE_NAME_SIZE], const fakegl_object_record *program);
/// fakegl_driver_take_program_work.
void fakegl_shares_take(fakegl_recorder *recorder, fakegl_share_visitor visit, void *user);

/// Runs the deferred work of every context.
void fakegl_recorder_settle(fakegl_recorder *recorder);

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
/// The youngest live object of a type that has one.
const fakegl_object_record *fakegl_ledger_newest(const fakegl_recorder *recorder,
                                                 fakegl_object_type type);
/// Visits the live objects, oldest first.
void fakegl_ledger_visit(const fakegl_recorder *recorder, fakegl_object_visitor visit, void *user);

/// Looks for types of object that keep growing.
void fakegl_growth_end_frame(fakegl_recorder *recorder);
/// Objects of this type have left the count with their context, and not by being deleted.
void fakegl_growth_write_off(fakegl_census *census);

/// The call in progress names a program whose latest link failed.
void fakegl_follow_failed_link(const fakegl_entry *entry, fakegl_object_record *program);

struct fakegl_report {
    fakegl_finding_kind kind;
    fakegl_site site;
    fakegl_object_type type;
    GLuint name;
    const char *label; ///< May be NULL.
    GLenum error;
    bool is_growth;
    const char *unoffered_function; ///< The one called, if `site` cannot name it; or NULL.
};

/// Adds a finding, or counts a repeat, and tells the debug output of `context`, which may be NULL.
ASSAY_PRINTF(4, 5)
fakegl_finding_record *fakegl_findings_add(fakegl_recorder *recorder, fakegl_context *context,
                                           const fakegl_report *report, const char *format, ...);
/// The finding that has this identity, or NULL.
fakegl_finding_record *fakegl_findings_find(fakegl_findings *findings, uint64_t identity);
/// Writes `texture 3 "atlas"`, and returns its length. `label` may be NULL.
size_t fakegl_name_object(char text[FAKEGL_TEXT_SIZE], fakegl_object_type type, GLuint name,
                          const char *label);
/// Completes the finding at `index`, without running deferred work.
void fakegl_findings_read(fakegl_recorder *recorder, size_t index, fakegl_finding *finding);
/// How many of the findings are errors.
size_t fakegl_findings_count_errors(const fakegl_recorder *recorder);
/// Takes back the finding that objects of this type keep growing.
void fakegl_findings_withdraw_growth(fakegl_recorder *recorder, fakegl_object_type type);
/// Forgets the findings so far.
void fakegl_findings_clear(fakegl_recorder *recorder);

/// Fills in where a finding's caller lies, as well as the program's symbols allow.
void fakegl_locate(fakegl_recorder *recorder, fakegl_finding_record *record);
/// Writes the same for any return address: "draw_hud (hud.c:40)", or "".
void fakegl_name_caller(fakegl_recorder *recorder, const void *caller,
                        char location[FAKEGL_TEXT_SIZE]);
/// Frees the symbols that it has read.
void fakegl_forget_symbols(fakegl_recorder *recorder);

/// Sets the delay from a public `fence_delay`.
void fakegl_timeline_set_delay(fakegl_recorder *recorder, int32_t fence_delay);
/// Retires the work that is now old enough.
void fakegl_timeline_end_frame(fakegl_recorder *recorder);

/// Replaces the pending faults. NULL clears them.
void fakegl_faults_set(fakegl_recorder *recorder, const fakegl_faults *faults);
/// Loses every context now.
void fakegl_faults_lose_contexts(fakegl_recorder *recorder);
/// Ends a reset that the faults have made last.
void fakegl_faults_restore(fakegl_recorder *recorder);
/// Applies the faults that are due at the call that was just counted.
void fakegl_faults_at_call(fakegl_recorder *recorder);
/// Applies those that are due at the frame that has just begun.
void fakegl_faults_at_frame(fakegl_recorder *recorder);

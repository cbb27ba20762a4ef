// The state of a session, and what its parts ask of each other. The recorder's lock is held.
#pragma once

#include "driver/driver.h"
#include "driver/session.h"
#include "formats/json_file.h"
#include "observe/capture.h"

#include <limits.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <sys/types.h>

enum {
    /// Room for the name of any file or folder of a run, after that of the run's own folder.
    FAKEGL_SESSION_PATH_SIZE = PATH_MAX + 128,
};

/// What the command line asks for.
typedef struct fakegl_session_options {
    json_t *all; ///< ASSAY_RUN, which the members below point into.
    const char *out;
    const char **twins; ///< How the paths of the golden images begin. The list ends with NULL.
    const json_t *kept_ranges;
    bool keeps_all, keeps_last;
    uint64_t frame_limit;       ///< Of each surface; 0 for none.
    uint64_t expected_surfaces; ///< By the goldens.
    bool is_update;
    /// For goldens of format 1: all frames are those of one surface, and all work is one thread's.
    bool is_one_sequence;
} fakegl_session_options;

/// Work that no frame has been charged with yet.
typedef struct fakegl_work {
    fakegl_counters counters;
    uint64_t polls; ///< The calls among them that only ask whether something has happened.
} fakegl_work;

/// What one thread has done in one context.
typedef struct fakegl_account {
    uint32_t context;
    uint32_t surface; ///< At the latest call.
    fakegl_work work;
    fakegl_targets targets;
    bool has_just_polled;
} fakegl_account;

/// A thread that has used the driver.
typedef struct fakegl_thread {
    struct fakegl_thread *next;
    struct fakegl_session *session;
    uint64_t birth;
    bool has_called, has_ended_frame;
    ASSAY_ARRAY(fakegl_account) accounts;
} fakegl_thread;

/// Who has done what.
typedef struct fakegl_accounts {
    pthread_key_t key; ///< Of the calling thread's `fakegl_thread`.
    fakegl_thread *threads;
    uint32_t callers; ///< How many threads have made a GL call.
    /// The account that is charged with all that has been counted since `mark`, or NULL.
    fakegl_account *open;
    const fakegl_thread *open_thread;
    fakegl_counters mark;
    bool has_deferred_work;
    fakegl_work of_ended_threads; ///< Those that ended no frame.
    bool has_thread_ended_since_frame;
} fakegl_accounts;

/// The frames of one surface; or of one context, while it has no surface.
typedef struct fakegl_sequence {
    uint32_t surface, context;   ///< Of its latest frame...
    const fakegl_thread *thread; ///< ...and that frame's thread, or NULL if that has ended.
    bool is_closed;              ///< Destroyed or lost, so a new one may take its place.
    uint64_t birth;              ///< That of the thread that made it...
    uint32_t number;             ///< ...and its id then.
    uint64_t frames;
    uint64_t frames_waited; ///< How many its thread has since ended past `--frames`.
    assay_spool spool;      ///< Its latest frame that is kept, or may yet be.
} fakegl_sequence;

/// The faults of the command line.
typedef enum fakegl_session_fault_kind {
    FAKEGL_LOSE_AT_CALL,
    FAKEGL_LOSE_AT_FRAME,
    FAKEGL_FAIL_ALLOCATION,
    FAKEGL_SESSION_FAULT_KINDS
} fakegl_session_fault_kind;

/// The faults to come, and those that the program has met.
typedef struct fakegl_session_faults {
    /// The position of the next of each kind, or UINT64_MAX.
    uint64_t next[FAKEGL_SESSION_FAULT_KINDS];
    json_t *fired;
    bool is_loss_unseen; ///< The loss at `unseen_frame` counts once the program goes on.
    uint64_t unseen_frame;
} fakegl_session_faults;

/// The thread that saves images. Between `given` and `done`, all but `is_busy` is that thread's.
typedef struct fakegl_saver {
    bool has_thread;
    atomic_bool is_busy;
    sem_t given, done;
    assay_spool job;
    assay_bytes scratch;
    assay_status status;
    assay_error error;
} fakegl_saver;

struct fakegl_session {
    fakegl_listener listener;
    fakegl_driver *driver;
    fakegl_recorder *recorder;
    assay_error error;
    fakegl_session_options options;

    pid_t process;
    uint64_t birth;
    uint64_t inherited_calls; ///< Those that were made before the fork that made this process.
    uint32_t folder_number;   ///< From 1; 0 in a forked child that has no folder yet.
    int presence;             ///< The first counters.jsonl, locked while the process lives.
    bool has_drawn, has_exited, is_closed;
    int exit_status;

    fakegl_accounts accounts;
    ASSAY_ARRAY(fakegl_sequence) sequences;
    assay_map makers; ///< The birth of the thread that made each surface and context.
    fakegl_saver saver;
    fakegl_session_faults faults;
    bool has_stopper;
    uint32_t idle_naps; ///< Since the latest frame that was recorded.

    bool has_news; ///< Other than findings.
    uint64_t saved_revision;
    size_t saved_errors; ///< A repeat may turn a note into an error, with no new revision.
    json_t *refusals;    ///< What the program has asked for in vain, each once.
};

/// A member of the options that is a number, or 0.
static inline uint64_t fakegl_number_in(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

// session.c

/// Ends the process, and fails the run, unless `status` is ASSAY_OK.
void fakegl_session_require(fakegl_session *session, assay_status status);
/// The same for an allocation.
void fakegl_session_require_memory(fakegl_session *session, bool has_succeeded);
/// Completes the files. Nothing more is recorded.
void fakegl_session_close(fakegl_session *session);

// process.c

/// Orders processes, and threads, as they were started. `stat_path` is in /proc.
uint64_t fakegl_birth_of(const char *stat_path, pid_t id);
/// Writes the path of a file among those of a sequence, which count from 0.
void fakegl_session_path(const fakegl_session *session, size_t sequence, const char *name,
                         char path[FAKEGL_SESSION_PATH_SIZE]);
/// Fails with the path and `errno`.
assay_status fakegl_session_fail_to_write(fakegl_session *session, const char *path);
/// Gives this process a folder of the run's.
assay_status fakegl_session_take_folder(fakegl_session *session);
/// Has the session follow the process through fork and exit.
void fakegl_session_follow_process(fakegl_session *session);
/// Gives a forked child a folder and a trace of its own, unless it has them.
void fakegl_session_join(fakegl_session *session);

// report.c

/// Writes findings.json.
assay_status fakegl_session_save_report(fakegl_session *session);
/// Writes it if it has changed, so that a crash loses nothing.
void fakegl_session_save_news(fakegl_session *session);
/// Adds to the refusals.
void fakegl_session_note_refusal(fakegl_session *session, const char *what);

// accounts.c

/// Readies the accounts.
void fakegl_accounts_start(fakegl_session *session);
/// Forgets all work and threads, in a forked child.
void fakegl_accounts_forget(fakegl_session *session);
/// The calling thread.
fakegl_thread *fakegl_this_thread(fakegl_session *session);
/// Charges what follows to the calling thread and `context`, which may be NULL.
fakegl_account *fakegl_accounts_open(fakegl_session *session, const fakegl_context *context);
/// Notes what the counters do not say about a call: whether it polled, and what it drew to.
void fakegl_accounts_note_call(fakegl_session *session, const fakegl_entry *entry);
/// Takes the work of the frame that the open account has ended. The caller frees its `targets`.
fakegl_account fakegl_accounts_take_frame(fakegl_session *session, const fakegl_sequence *ending);
/// The work of the threads that end no frame. It is settled if they all ended before a frame did.
fakegl_work fakegl_accounts_of_other_threads(const fakegl_session *session, bool *is_settled);

// sequences.c

/// Notes the thread that has made a surface, or a context if `surface` is 0.
void fakegl_sequences_note_made(fakegl_session *session, uint32_t surface, uint32_t context);
/// Notes that it has been destroyed.
void fakegl_sequences_note_destroyed(fakegl_session *session, uint32_t surface, uint32_t context);
/// The sequence of the frame that `context`, which may be NULL, has ended on this thread.
fakegl_sequence *fakegl_sequence_of(fakegl_session *session, const fakegl_context *context);

// frames.c

/// Saves the next frame of a sequence, as far as it is kept.
assay_status fakegl_session_record_frame(fakegl_session *session, fakegl_sequence *sequence,
                                         const fakegl_context *context, fakegl_frame_end how,
                                         const fakegl_account *work);
/// Saves the frames that are still on their way, or have turned out to be the last.
assay_status fakegl_session_save_last_frames(fakegl_session *session);

// saver.c

/// Starts to save a sealed spool. The one before must have been waited for.
void fakegl_saver_give(fakegl_session *session, const assay_spool *spool);
/// Waits until the latest is saved, and says how that went.
assay_status fakegl_saver_wait(fakegl_session *session);

// faults.c

/// Plans the faults, from the start of a process.
void fakegl_session_plan_faults(fakegl_session *session);
/// The program goes on, with the GL call that is about to be counted if `is_call`, or with a swap.
void fakegl_session_faults_before(fakegl_session *session, bool is_call);
/// A GL call has been carried out.
void fakegl_session_faults_after_call(fakegl_session *session);
/// This frame of some surface begins.
void fakegl_session_faults_at_frame(fakegl_session *session, uint64_t frame);

// stop.c

/// Ends the process if every surface has had its `--frames`. The calling thread's has. It may let
/// go of the lock for a while.
void fakegl_session_stop_when_done(fakegl_session *session);

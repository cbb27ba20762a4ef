// The process of a session: its folder, its forks, and the ways in which it leaves.
#include "driver/session/exit_hook.h"
#include "driver/session/state.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    MAX_STAT_SIZE = 4096,
    /// In a stat file of /proc, counted from the name.
    START_TIME_FIELD = 20,
    /// No id of a process or a thread has more.
    ID_BITS = 22,
    EXIT_STATUS_MASK = 0xff,
};

/// The handlers of fork and _exit are passed nothing.
static fakegl_session *followed;

/// Ids rise, but wrap around; start times do not, but are coarse.
uint64_t fakegl_birth_of(const char *stat_path, pid_t id) {
    assay_bytes text;
    const char *field = assay_file_read(stat_path, MAX_STAT_SIZE, &text, NULL) == ASSAY_OK
                            ? strrchr((const char *)text.items, ')')
                            : NULL;
    for (int i = 0; field && i < START_TIME_FIELD; i++)
        field = strchr(field + 1, ' ');
    const uint64_t start_time = field ? strtoull(field, NULL, 10) : 0;
    ASSAY_ARRAY_FREE(&text);
    return start_time << ID_BITS | (uint64_t)id;
}

static int append_part(char *path, int length, const char *kind, size_t number) {
    return number == 1 ? length
                       : length + snprintf(path + length, FAKEGL_SESSION_PATH_SIZE - (size_t)length,
                                           "/%s-%zu", kind, number);
}

void fakegl_session_path(const fakegl_session *session, size_t sequence, const char *name,
                         char path[FAKEGL_SESSION_PATH_SIZE]) {
    int length = snprintf(path, FAKEGL_SESSION_PATH_SIZE, "%s", session->options.out);
    length = append_part(path, length, "process", session->folder_number);
    length = append_part(path, length, "surface", sequence + 1);
    snprintf(path + length, FAKEGL_SESSION_PATH_SIZE - (size_t)length, "/%s", name);
}

assay_status fakegl_session_fail_to_write(fakegl_session *session, const char *path) {
    return assay_fail(&session->error, ASSAY_ERROR_IO, "%s: cannot write: %s", path,
                      strerror(errno));
}

/// Leaves `presence` at -1 if another process has the folder.
static assay_status try_folder(fakegl_session *session) {
    char path[FAKEGL_SESSION_PATH_SIZE];
    fakegl_session_path(session, 0, "", path);
    ASSAY_TRY(assay_folder_create(path, &session->error));
    fakegl_session_path(session, 0, "counters.jsonl", path);
    session->presence = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (session->presence < 0)
        return errno == EEXIST ? ASSAY_OK : fakegl_session_fail_to_write(session, path);
    while (flock(session->presence, LOCK_EX) != 0)
        if (errno != EINTR)
            return fakegl_session_fail_to_write(session, path);
    return ASSAY_OK;
}

/// The first process of a run to get here has the folder itself; later ones get one inside it.
assay_status fakegl_session_take_folder(fakegl_session *session) {
    session->process = getpid();
    session->birth = fakegl_birth_of("/proc/self/stat", session->process);
    for (session->presence = -1; session->presence < 0;) {
        session->folder_number++;
        ASSAY_TRY(try_folder(session));
    }
    return ASSAY_OK;
}

// Forks

/// From here on the child leaves its parent's files alone. Most children only go on to exec.
static void part_from_parent(fakegl_session *session) {
    session->process = getpid();
    if (session->folder_number)
        close(session->presence);
    session->folder_number = 0;
    session->inherited_calls = session->recorder->counters.calls;
    fakegl_trace_hold(session->driver->trace);
}

void fakegl_session_join(fakegl_session *session) {
    if (session->process != getpid()) // Made by _Fork or clone, which run no handlers.
        part_from_parent(session);
    if (session->folder_number)
        return;
    fakegl_session_require(session, fakegl_session_take_folder(session));
    char trace_path[FAKEGL_SESSION_PATH_SIZE];
    fakegl_session_path(session, 0, "run.trace", trace_path);
    fakegl_trace_branch(session->driver->trace, trace_path);

    for (size_t i = 0; i < session->sequences.count; i++)
        assay_spool_free(&session->sequences.items[i].spool);
    session->sequences.count = 0;
    session->saver = (fakegl_saver){0}; // Its thread stayed with the parent, perhaps in mid-job.
    session->has_drawn = session->has_stopper = false;
    fakegl_driver_clear_findings(session->driver);
    fakegl_accounts_forget(session);
    fakegl_session_plan_faults(session);
    fakegl_session_require(session, fakegl_session_save_report(session));
}

/// So that no other thread is halfway through a call in the child's copy of the driver.
static void before_fork(void) {
    pthread_mutex_lock(&followed->recorder->lock);
}

static void after_fork_in_parent(void) {
    pthread_mutex_unlock(&followed->recorder->lock);
}

static void after_fork_in_child(void) {
    fakegl_recorder_renew_lock(followed->recorder);
    part_from_parent(followed);
}

// Exits

/// The child of vfork() shares this memory, and has another id.
static bool has_own_files(const fakegl_session *session) {
    return session->folder_number && session->process == getpid();
}

void fakegl_session_exit(fakegl_session *session) {
    if (!has_own_files(session) || session->is_closed)
        return;
    fakegl_recorder *recorder = session->recorder;
    fakegl_recorder_lock(recorder);
    // A signal handler may leave from the middle of a call, whose work cannot be taken up again.
    if (recorder->holds == 1 && !session->is_closed) {
        fakegl_session_require(session,
                               fakegl_trace_finish(&session->driver->trace, &session->error));
        for (fakegl_context *each = recorder->contexts; each; each = fakegl_record_of(each)->next)
            fakegl_ledger_close_context(each, true);
    }
    session->has_exited = true;
    fakegl_session_close(session);
    fakegl_recorder_unlock(recorder);
}

/// The session ends later, in a destructor; or has, if it began before `main` did.
static void note_exit_status(int status, void *user) {
    fakegl_session *session = user;
    if (!has_own_files(session))
        return;
    fakegl_recorder_lock(session->recorder);
    session->exit_status = status & EXIT_STATUS_MASK;
    if (session->has_exited)
        fakegl_session_require(session, fakegl_session_save_report(session));
    fakegl_recorder_unlock(session->recorder);
}

static void exit_at_once(int status) {
    if (followed->is_closed)
        return;
    note_exit_status(status, followed);
    fakegl_session_exit(followed);
}

void fakegl_session_follow_process(fakegl_session *session) {
    followed = session;
    fakegl_session_require_memory(
        session, pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) == 0 &&
                     on_exit(note_exit_status, session) == 0);
    if (assay_exit_listen)
        assay_exit_listen(exit_at_once);
}

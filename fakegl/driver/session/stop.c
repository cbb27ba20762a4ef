// `--frames`: ends the process once each of its surfaces has had so many. One that is ahead goes on
// unrecorded, since the others may depend on it; one that has fallen silent is given up on.
#include "driver/session/state.h"

#include "base/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/// Time is counted in naps, which a loaded machine stretches as it does the program.
enum {
    NAP_NANOSECONDS = 10 * 1000 * 1000,
    /// For a surface that is known to exist, or that the goldens promise.
    NAPS_FOR_THE_KNOWN = 1000,
    /// For one that another thread may be about to make.
    NAPS_FOR_THE_POSSIBLE = 50,
};

/// What keeps the process from being stopped.
typedef struct awaited {
    bool on_this_thread, on_another; ///< A surface that is short of its frames.
    uint32_t naps_for_newcomer;      ///< How long to wait for one that has not appeared.
} awaited;

static awaited find_awaited(fakegl_session *session) {
    const fakegl_session_options *options = &session->options;
    const fakegl_thread *thread = fakegl_this_thread(session);
    awaited found = {0};
    bool may_come = options->is_update;
    for (size_t i = 0; i < session->sequences.count; i++) {
        const fakegl_sequence *sequence = &session->sequences.items[i];
        if (sequence->frames == options->frame_limit)
            continue;
        if (sequence->thread == thread)
            found.on_this_thread |=
                !sequence->is_closed && sequence->frames_waited <= options->frame_limit;
        else if (sequence->thread && !sequence->is_closed)
            found.on_another = true;
        else
            may_come = true;
    }
    if (options->is_one_sequence || !assay_program_has_other_threads())
        return found;
    if (session->sequences.count < options->expected_surfaces)
        found.naps_for_newcomer = NAPS_FOR_THE_KNOWN;
    else if (may_come)
        found.naps_for_newcomer = NAPS_FOR_THE_POSSIBLE;
    return found;
}

/// By a system call, which the virtual clock leaves alone.
static void nap(fakegl_session *session) {
    fakegl_recorder_unlock(session->recorder);
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    fakegl_recorder_lock(session->recorder);
}

/// Does nothing if the program is leaving by itself.
static void stop(fakegl_session *session) {
    if (session->is_closed)
        return;
    fakegl_session_require(session, fakegl_trace_finish(&session->driver->trace, &session->error));
    session->has_exited = true;
    fakegl_session_close(session);
    fcloseall(); // As exit() does. fflush(NULL) would wait for a thread that is reading its input.
    _exit(session->exit_status);
}

/// For a program in which no frame ever ends again.
static void *stop_when_silent(void *user) {
    fakegl_session *session = user;
    fakegl_recorder_lock(session->recorder);
    while (session->idle_naps++ < NAPS_FOR_THE_KNOWN && !session->is_closed)
        nap(session);
    stop(session);
    fakegl_recorder_unlock(session->recorder);
    return NULL;
}

static void start_stopper(fakegl_session *session) {
    pthread_t stopper;
    session->has_stopper = assay_thread_start(&stopper, 0, stop_when_silent, session);
    if (session->has_stopper)
        pthread_detach(stopper);
}

void fakegl_session_stop_when_done(fakegl_session *session) {
    for (size_t i = 0; i < session->sequences.count; i++)
        session->sequences.items[i].frames_waited +=
            session->sequences.items[i].thread == fakegl_this_thread(session);
    awaited found = find_awaited(session);
    for (uint32_t naps = 0; !found.on_this_thread && !found.on_another; naps++) {
        if (naps >= found.naps_for_newcomer || session->is_closed) {
            stop(session);
            return;
        }
        nap(session);
        found = find_awaited(session);
    }
    if (!session->has_stopper)
        start_stopper(session);
    if (!found.on_this_thread)
        nap(session);
}

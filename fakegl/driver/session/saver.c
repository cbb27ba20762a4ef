// Saves the images of a frame on a thread of its own, while the program draws the next.
#include "driver/session/state.h"

#include "base/thread.h"

static void wait_for(sem_t *event) {
    while (sem_wait(event) != 0) // Only a signal makes it fail.
        continue;
}

static void save(fakegl_session *session) {
    fakegl_saver *saver = &session->saver;
    saver->status =
        assay_spool_save(&saver->job, session->options.twins, &saver->scratch, &saver->error);
}

static void *save_each_job(void *user) {
    fakegl_session *session = user;
    for (;;) {
        wait_for(&session->saver.given);
        save(session);
        sem_post(&session->saver.done);
    }
    return NULL;
}

void fakegl_saver_give(fakegl_session *session, const assay_spool *spool) {
    fakegl_saver *saver = &session->saver;
    saver->job = *spool;
    pthread_t thread;
    if (!saver->has_thread && sem_init(&saver->given, false, 0) == 0 &&
        sem_init(&saver->done, false, 0) == 0)
        saver->has_thread =
            assay_thread_start(&thread, 0, save_each_job, session) && pthread_detach(thread) == 0;
    if (!saver->has_thread) {
        save(session);
        return;
    }
    sem_post(&saver->given);
    saver->is_busy = true;
}

/// A signal handler that exits may come here in the middle of either function. `is_busy` is never
/// true unless an answer is sure to come.
assay_status fakegl_saver_wait(fakegl_session *session) {
    fakegl_saver *saver = &session->saver;
    if (atomic_exchange(&saver->is_busy, false))
        wait_for(&saver->done);
    if (saver->status != ASSAY_OK)
        session->error = saver->error;
    return saver->status;
}

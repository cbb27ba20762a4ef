// Draws frames again, on a driver that keeps its draws.
#include "records.h"

#include "assay/fake_driver.h"
#include "base/thread.h"
#include "fakegl/trace.h"

#include <semaphore.h>

static assay_status catch_up(cli_scene_records *self) {
    if (!self->player) {
        self->desc.error = &self->error;
        ASSAY_TRY(assay_fake_driver_open(&(fakegl_driver_desc){.error = &self->error,
                                                               .profile = self->profile,
                                                               .keep_draws = true},
                                         &self->desc.driver));
        ASSAY_TRY(assay_player_open(&self->desc, &self->player));
    }
    for (; self->played <= self->frame; self->played++)
        ASSAY_TRY(assay_player_step(self->player, NULL));
    return ASSAY_OK;
}

const char *cli_record_scene(void *user) {
    cli_scene_records *self = user;
    const char *nodes = NULL;
    self->has_failed = self->has_failed || catch_up(self) != ASSAY_OK ||
                       assay_player_draw_record(self->player, &nodes) != ASSAY_OK;
    if (self->has_failed)
        return NULL;
    const char *draws =
        fakegl_driver_draw_record(assay_fake_driver_gpu(&self->desc.driver), FAKEGL_FRAME_END_SWAP);
    self->text.length = 0;
    assay_text_format(&self->text, "%s\n%s", nodes, draws ? draws : "");
    return self->text.failed ? NULL : self->text.data;
}

void cli_scene_records_close(cli_scene_records *records) {
    assay_player_close(records->player);
    assay_fake_driver_close(&records->desc.driver);
    assay_text_free(&records->text);
}

/// A replay on a thread of its own, where its contexts stay current. Only one of the two threads
/// runs at a time.
struct cli_replayer {
    const cli_trace_records *wanted;
    pthread_t thread;
    sem_t asked, answered;
    const char *answer;
    bool is_over; ///< it has ended, or is to end
};

static void wait_for(sem_t *event) {
    while (sem_wait(event) != 0) // Only a signal makes it fail.
        continue;
}

static assay_status answer(void *user, const fakegl_frame *frame) {
    struct cli_replayer *self = user;
    while (!self->is_over && self->wanted->frame == frame->index) {
        self->answer = fakegl_frame_draw_record(frame, self->wanted->of_all_targets);
        sem_post(&self->answered);
        wait_for(&self->asked);
    }
    return self->is_over ? ASSAY_ERROR_STATE : ASSAY_OK;
}

static void *replay(void *user) {
    struct cli_replayer *self = user;
    wait_for(&self->asked);
    fakegl_trace_replay(&(fakegl_replay_desc){.path = self->wanted->path,
                                              .first_frame = self->wanted->frame,
                                              .on_frame = answer,
                                              .keep_draws = true,
                                              .user = self});
    self->answer = NULL;
    self->is_over = true;
    sem_post(&self->answered);
    return NULL;
}

static struct cli_replayer *start_replayer(const cli_trace_records *wanted) {
    struct cli_replayer *made = ASSAY_NEW(struct cli_replayer);
    if (!made)
        return NULL;
    made->wanted = wanted;
    if (sem_init(&made->asked, false, 0) == 0 && sem_init(&made->answered, false, 0) == 0 &&
        assay_thread_start(&made->thread, 0, replay, made))
        return made;
    assay_free(made);
    return NULL;
}

const char *cli_record_trace(void *user) {
    cli_trace_records *records = user;
    if (!records->replayer)
        records->replayer = start_replayer(records);
    struct cli_replayer *self = records->replayer;
    if (!self || self->is_over)
        return NULL;
    sem_post(&self->asked);
    wait_for(&self->answered);
    return self->answer;
}

void cli_trace_records_close(cli_trace_records *records) {
    struct cli_replayer *self = records->replayer;
    if (!self)
        return;
    self->is_over = true;
    sem_post(&self->asked);
    pthread_join(self->thread, NULL);
    assay_free(self);
}

// The GPU timeline: when submitted work counts as done. It moves by frames and waits, never by the
// clock, and is apart from when the rasterizer really runs.
#include "record/state.h"

/// A program that spins on a fence gets its answer at this poll.
enum {
    POLLS_TO_RETIRE = 64
};

static void retire(fakegl_recorder *recorder, uint64_t call) {
    recorder->timeline.retired_call = ASSAY_MAX(recorder->timeline.retired_call, call);
}

bool fakegl_timeline_is_retired(const fakegl_context *context, uint64_t call) {
    const fakegl_timeline *timeline = &fakegl_recorder_of(context)->timeline;
    return call <= timeline->retired_call || timeline->delay == 0;
}

bool fakegl_timeline_poll(fakegl_context *context, uint64_t call, fakegl_polls *polls) {
    if (fakegl_timeline_is_retired(context, call))
        return true;
    const uint64_t frame = fakegl_counters_of(context)->frames;
    if (polls->frame != frame)
        *polls = (fakegl_polls){.frame = frame};
    if (++polls->count < POLLS_TO_RETIRE)
        return false;
    fakegl_timeline_wait(context, call);
    return true;
}

void fakegl_timeline_wait(fakegl_context *context, uint64_t call) {
    if (fakegl_timeline_is_retired(context, call))
        return;
    fakegl_recorder *recorder = fakegl_recorder_of(context);
    if (!recorder->entry) // A GL call that waits will do so again in a replay; EGL's will not.
        FAKEGL_TELL(recorder, waited, context, call);
    recorder->counters.blocking_waits++;
    retire(recorder, call);
}

void fakegl_timeline_stall(fakegl_context *context, uint64_t call) {
    if (fakegl_timeline_is_retired(context, call))
        return;
    fakegl_recorder *recorder = fakegl_recorder_of(context);
    recorder->counters.implicit_stalls++;
    retire(recorder, call);
}

void fakegl_timeline_end_frame(fakegl_recorder *recorder) {
    fakegl_timeline *timeline = &recorder->timeline;
    const uint64_t frames = recorder->counters.frames;
    timeline->last_calls[(frames - 1) % FAKEGL_MAX_FENCE_DELAY] = recorder->counters.calls;
    if (timeline->delay > 0 && frames >= timeline->delay)
        retire(recorder, timeline->last_calls[(frames - timeline->delay) % FAKEGL_MAX_FENCE_DELAY]);
}

void fakegl_timeline_set_delay(fakegl_recorder *recorder, int32_t fence_delay) {
    if (recorder->timeline.delay == 0)
        retire(recorder, recorder->counters.calls);
    recorder->timeline.delay = fence_delay == 0
                                   ? FAKEGL_DEFAULT_FENCE_DELAY
                                   : (uint32_t)ASSAY_CLAMP(fence_delay, 0, FAKEGL_MAX_FENCE_DELAY);
    FAKEGL_TELL(recorder, options_changed, recorder);
}

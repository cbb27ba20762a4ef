// Tells a leak from a cache that is filling, by how the number of live objects of a type moves.
#include "record/state.h"

#include <inttypes.h>

enum {
    /// So many frames that end on a new high are a leak.
    RISES = 8,
    /// They may be this many frames apart, or any number if they come evenly.
    NEAR_FRAMES = 8,
};

static void start_over(fakegl_census *census) {
    census->growth = (fakegl_growth){.base = census->live, .high = census->live};
}

static void report(fakegl_recorder *recorder, fakegl_object_type type) {
    const fakegl_object_record *newest = fakegl_ledger_newest(recorder, type);
    const fakegl_report leak = {FAKEGL_FINDING_LEAK, newest->created, type,
                                newest->name,        newest->label,   .is_growth = true};
    fakegl_findings_add(recorder, recorder->contexts, &leak,
                        "is one of %" PRIu64 " live objects of its type, whose number keeps "
                        "growing from frame to frame",
                        recorder->ledger.census[type].live);
}

/// A timer that is counted in frames is early or late by a few of them.
static bool keeps_pace(uint64_t gap, uint64_t former_gap) {
    return gap <= NEAR_FRAMES || (4 * gap >= 3 * former_gap && 4 * gap <= 5 * former_gap);
}

static void note_rise(fakegl_growth *growth, uint64_t frame) {
    const uint64_t gap = frame - growth->last_frame;
    if (growth->rises == 0) {
        growth->first_frame = frame;
    } else if (growth->rises < RISES && !keeps_pace(gap, growth->gap)) {
        growth->first_frame = growth->last_frame;
        growth->rises = 1;
    }
    growth->gap = gap;
    growth->last_frame = frame;
    growth->rises++;
}

/// The longer it grew, the longer it must rest: a few quiet frames excuse no hundreds.
static bool has_settled(const fakegl_growth *growth, uint64_t frame) {
    return frame - growth->last_frame >=
           ASSAY_MAX((growth->last_frame - growth->first_frame) / 2, NEAR_FRAMES);
}

static void follow(fakegl_recorder *recorder, fakegl_object_type type) {
    fakegl_census *census = &recorder->ledger.census[type];
    fakegl_growth *growth = &census->growth;
    const uint64_t frame = recorder->counters.frames;
    const bool is_reported = growth->rises >= RISES;
    const bool is_given_back = census->live <= growth->base && !growth->is_beyond_recall;
    if (census->live > growth->high && frame > 0) { // What frame 0 makes is set-up.
        growth->high = census->live;
        note_rise(growth, frame);
        if (growth->rises == RISES)
            report(recorder, type);
    } else if (frame == 0 || is_given_back || (is_reported && has_settled(growth, frame))) {
        if (is_reported)
            fakegl_findings_withdraw_growth(recorder, type);
        start_over(census);
    }
}

void fakegl_growth_end_frame(fakegl_recorder *recorder) {
    for (fakegl_object_type type = FAKEGL_OBJECT_BUFFER; (int)type < FAKEGL_OBJECT_TYPES; type++)
        follow(recorder, type);
}

void fakegl_growth_write_off(fakegl_census *census) {
    census->growth.high = ASSAY_MIN(census->growth.high, census->live);
    if (census->growth.rises >= RISES)
        census->growth.is_beyond_recall = true;
    else
        start_over(census);
}

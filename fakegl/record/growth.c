// Tells a leak from a cache that is filling, by how the number of live objects of a type moves.
#include "record/state.h"

#include <inttypes.h>

enum {
    /// So many frames that end on a new high are a leak, if they come at an even pace...
    EVEN_RISES = 8,
    /// ...and so many at any pace, if none is more than NEAR_FRAMES after the last.
    UNEVEN_RISES = 24,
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
static bool is_alike(uint64_t gap, uint64_t former_gap) {
    return 4 * gap >= 3 * former_gap && 4 * gap <= 5 * former_gap;
}

/// An even pace may have two steps, as when two frames in three leak.
static void note_rise(fakegl_growth *growth, uint64_t frame) {
    const uint64_t gap = growth->rises > 0 ? frame - growth->last_frame : 0;
    const bool is_even = growth->rises < 3 || is_alike(gap, growth->gaps[1]);
    if (growth->rises == 0) {
        growth->first_frame = frame;
    } else if (!growth->is_reported && gap > NEAR_FRAMES && !is_alike(gap, growth->gaps[0])) {
        growth->first_frame = growth->last_frame;
        growth->rises = growth->even_rises = 1;
    } else if (!is_even) {
        growth->even_rises = 2;
    }
    growth->gaps[1] = growth->gaps[0];
    growth->gaps[0] = gap;
    growth->last_frame = frame;
    growth->rises++;
    growth->even_rises++;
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
    const bool is_reported = growth->is_reported;
    const bool is_given_back = census->live <= growth->base && !growth->is_beyond_recall;
    const bool is_set_up = frame == recorder->ledger.set_up_frame && !is_reported;
    if (census->live > growth->high && !is_set_up) {
        growth->high = census->live;
        note_rise(growth, frame);
        growth->is_reported |= growth->even_rises >= EVEN_RISES || growth->rises >= UNEVEN_RISES;
        if (growth->is_reported && !is_reported)
            report(recorder, type);
    } else if (is_set_up || is_given_back || (is_reported && has_settled(growth, frame))) {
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
    if (census->growth.is_reported)
        census->growth.is_beyond_recall = true;
    else
        start_over(census);
}

// The draws behind each image of a driver, for draw records. The recorder's lock is held.
#pragma once

#include "record/recorder.h"

/// What a driver with `keep_draws` remembers.
typedef struct fakegl_draw_log fakegl_draw_log;

/// Starts to follow a recorder that has had no call.
assay_status fakegl_draw_log_create(fakegl_recorder *recorder, fakegl_draw_log **log);

/// Stops, and frees all. The recorder's objects are gone. Takes NULL.
void fakegl_draw_log_destroy(fakegl_draw_log *log);

/// Says where the draws that follow were first called from, for a replay.
void fakegl_draw_log_set_caller(fakegl_draw_log *log, const char *caller);

/// What was last said so, or "". Takes NULL.
const char *fakegl_draw_log_caller(const fakegl_draw_log *log);

/// The record of the image that `how` picks out in a context, or if that is NULL in the one that
/// drew last. With `of_all_targets` every target counts as the image. It lasts until the next, and
/// is NULL if there is no such image or memory has run out.
const char *fakegl_draw_log_record(fakegl_draw_log *log, const fakegl_context *context,
                                   fakegl_frame_end how, bool of_all_targets);

// The latest calls, kept in a ring for tests to read. The recorder's lock is held.
#pragma once

#include "record/recorder.h"

/// The latest FAKEGL_KEPT_CALLS calls of one recorder.
typedef struct fakegl_history fakegl_history;

/// Starts to keep the calls of a recorder that has had none.
assay_status fakegl_history_create(fakegl_recorder *recorder, fakegl_history **history);

/// Stops, and frees them. Takes NULL.
void fakegl_history_destroy(fakegl_history *history);

/// Looks a call up by its index. False if it has not been made or is no longer kept.
bool fakegl_history_find(const fakegl_history *history, uint64_t index, fakegl_call *call);

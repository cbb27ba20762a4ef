// The driver's work as jobs for support/exhaustion.h.
#pragma once

#include "support/exhaustion.h"

/// Makes a driver, plays the tour on it and traces that to the path `user`. The result stands for
/// the picture. Any GL, EGL or compile error counts as a report that memory ran out.
test_job job_tour;

/// Reads the trace at the path `user` as text, and replays it. The result stands for both.
test_job job_replay;

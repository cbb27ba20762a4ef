// The driver's side of `assay run`: it takes its options from the variable ASSAY_RUN, and leaves
// images, counters, findings and a trace in a folder. Without that variable there is no session.
//
// This alone of the library ends the process: after the last frame that was asked for, and when the
// results cannot be saved.
#pragma once

#include "recorder/recorder.h"

/// One process's part of a run.
typedef struct fakegl_session fakegl_session;

/// Claims a folder and fills in the default driver's options. NULL outside `assay run`.
fakegl_session *fakegl_session_open(fakegl_driver_desc *desc);

/// Joins the session to the driver made from those options, or to NULL if that failed.
void fakegl_session_attach(fakegl_session *session, fakegl_driver *driver);

/// Saves the findings if they have changed, so that a crash loses none.
void fakegl_session_save_findings(fakegl_recorder *recorder);

/// Saves the frame that has just ended.
void fakegl_session_end_frame(fakegl_recorder *recorder, const fakegl_context *context,
                              fakegl_frame_end how);

/// Reports what the program leaves behind as it exits, and completes the files.
void fakegl_session_exit(fakegl_recorder *recorder);

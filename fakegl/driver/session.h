// The driver's side of `assay run`: it takes its options from the variable ASSAY_RUN, and leaves
// images, counters, findings and a trace in a folder. Without that variable there is no session.
//
// This alone of the library ends the process: after the last frame that was asked for, and when the
// results cannot be saved.
#pragma once

#include "fakegl/driver.h"

/// One process's part of a run.
typedef struct fakegl_session fakegl_session;

/// Claims a folder and fills in the default driver's options. NULL outside `assay run`.
fakegl_session *fakegl_session_open(fakegl_driver_desc *desc);

/// Joins the session to the driver made from those options, or to NULL if that failed.
void fakegl_session_attach(fakegl_session *session, fakegl_driver *driver);

/// Reports what the program leaves behind as it exits, and completes the files.
void fakegl_session_exit(fakegl_session *session);

/// Checking one scene file against its goldens.
#pragma once

#include "golden/suite.h"
#include "playing.h"

/// What one thread checks cases with. Its GPUs last from case to case, and so do their compiled
/// shaders. Zero but for the first four members is a new one.
typedef struct cli_checker {
    golden_suite *suite;
    const assay_extension *const *extensions;
    uint32_t gpu_threads;
    const char *profile; ///< NULL gives each case that of its goldens.
    assay_driver gpu, collecting_gpu;
    assay_error error;
} cli_checker;

/// Plays the scene at `path`, and holds it against its expectations, a forced Collect and its
/// goldens.
golden_verdict cli_check_case(cli_checker *checker, const char *path);

/// Closes the checker's GPUs. It can be used again.
void cli_checker_close(cli_checker *checker);

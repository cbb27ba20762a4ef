/// Uses Assay as a project outside the checkout does.
#pragma once

#include "support/test.h"

/// Copies examples/project to the scratch folder `project`, configures it in `build` with some
/// options for CMake, which end in NULL, builds it, and asserts that all of its tests pass.
void consumer_passes(const char *const *options);

/// Asserts that the command in `prefix` runs an ordinary GLES program on its own drop-in libraries.
void prefix_runs_a_program(const char *prefix);

/// Small scenes in the scratch folder, for the commands that review goldens.
#pragma once

#include "support/test.h"

/// Runs the command in the scratch folder.
#define assay(...) test_run(TEST_ASSAY, __VA_ARGS__)

/// Writes a 32x16 scene whose white 4x4 sprite "dot" ends at (`x`, 4) after three frames. `keys`
/// are further members of the scene, each followed by a comma.
const char *write_scene(const char *name, uint32_t x, const char *keys);

/// Whether the scratch folder has a file of this name.
bool exists(const char *name);

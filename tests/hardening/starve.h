/// Plays a file while memory runs out.
#pragma once

#include "support/exhaustion.h"

/// Loads, plays and closes a scene, map or model, with every `stride`th allocation failing in turn.
/// No GL object may be left either, nor any GL rule broken on the way.
void starve_file(const char *path, uint64_t stride);

// Seeded draw states and draw calls whose results OpenGL ES defines.
#pragma once

#include "assay/random.h"

/// Sets all the state of rasterization and of the fragment operations that a draw here depends on.
void random_state(assay_random *random);

/// Draws random vertices, as grammar.h describes them, with the program in use.
void random_draw(assay_random *random);

// Shaders with a slip in them: the seeds, each with a word changed, dropped, doubled or moved.
#pragma once

#include "raster/ir.h"

/// A shader. Its text lasts until the program ends.
typedef struct mutant {
    raster_stage stage;
    const char *source;
} mutant;

/// The first mutants are the seeds themselves, which are valid.
enum {
    MUTANT_SEED_COUNT = 4
};

/// The mutant with this number.
mutant make_mutant(uint32_t number);

// A correct program, as data, that visits every kind of GL object and draws with it.
#pragma once

#include "registry/table.h"

/// One call. A number stands for each argument: for a name, the name, as a new driver counts them;
/// for an array of names, its one element; for text or a uniform, an index into `tour_texts`; for a
/// pointer that may be an offset, that offset or TOUR_MEMORY. Other pointers need none.
typedef struct tour_step {
    fakegl_call_id id;
    double arguments[FAKEGL_MAX_ARGUMENTS];
} tour_step;

enum {
    TOUR_MEMORY = -1, ///< The program's own memory, rather than an offset.
    TOUR_TEXT_COUNT = 8,
};

/// Shaders, and names in them.
extern const char *const tour_texts[TOUR_TEXT_COUNT];

/// The calls in order, and their number.
extern const tour_step tour_steps[];
extern const size_t tour_length;

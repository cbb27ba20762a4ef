/// The random bytes of a program under `--fixed-time`, which are the same in every run.
#pragma once

#include <stddef.h>

/// Takes bytes from the calling thread's stream.
void clock_fill_random(void *bytes, size_t size);

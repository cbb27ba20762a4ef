// Holds the images of random/main.c against each other and against llvmpipe's.
#pragma once

#include "support/test.h"

/// Asserts that these seeds give the same bits on every instruction set, on 1, 2 and 5 threads and
/// with fast paths off, and that each agrees with llvmpipe. Returns a hash of the images.
uint64_t check_random_draws(uint32_t first, uint32_t count);

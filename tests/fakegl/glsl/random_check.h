// The checks that the two tests of random shaders share.
#pragma once

#include "support/test.h"

/// Draws the seeds on every instruction set and path and on several thread counts, asserts that all
/// give the same bits, and returns their hash.
uint64_t hash_random_draws(uint32_t first, uint32_t count);

/// Asserts that each of two or more seeds agrees with llvmpipe, which takes about a second a seed.
void check_random_draws_against_llvmpipe(uint32_t first, uint32_t count);

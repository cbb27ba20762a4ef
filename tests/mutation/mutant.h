/// What an instrumented source file calls. Each holds all its mutants, of which one is chosen at
/// run time, so that a mutant costs no build.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// Whether this mutant is the chosen one. It also notes that its place was reached.
bool mutant_is_chosen(uint32_t id);

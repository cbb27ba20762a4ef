// Second opinions on which shaders are valid.
#pragma once

#include <stdint.h>

/// Fails if Mesa or glslangValidator judges one of the first `count` mutants otherwise than Assay,
/// for a reason that verdict_check.c does not list.
void check_verdicts(uint32_t count);

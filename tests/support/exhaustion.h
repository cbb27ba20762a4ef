/// Runs a job again and again, with one more of its allocations failing each time.
///
/// These are the C library's allocations, so those of the extensions, which have no access to
/// base/memory.h, fail too. Shared libraries are not reached. Link test_exhaustion.
#pragma once

#include "support/test.h"

/// Does some work and frees all that it took. `result` starts at 0, and gets a hash of the outcome.
typedef assay_status test_job(const void *user, uint64_t *result, assay_error *error);

/// Fails every `stride`th allocation of the job in turn. Each time it must leave no block behind,
/// and either report ASSAY_ERROR_MEMORY or have its usual result. Returns how many times it failed.
uint64_t test_exhaust(test_job *job, const void *user, uint64_t stride);

// Fails the C library's allocations: the linker routes this program's calls through here.
#include "support/exhaustion.h"

#include <errno.h>
#include <stdatomic.h>

static _Atomic uint64_t count, doomed;

#define WRAP(function, parameters, arguments)                                                      \
    void *__real_##function parameters;                                                            \
    void *__wrap_##function parameters;                                                            \
    void *__wrap_##function parameters {                                                           \
        if (++count != doomed)                                                                     \
            return __real_##function arguments;                                                    \
        errno = ENOMEM;                                                                            \
        return NULL;                                                                               \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t items, size_t size), (items, size))
WRAP(realloc, (void *block, size_t size), (block, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

uint64_t test_exhaust(test_job *job, const void *user, uint64_t stride) {
    assay_error error = {0};
    uint64_t usual = 0, failures = 0, faults = 0;
    assert_ok(job(user, &usual, &error), &error);
    for (uint64_t nth = 1;; nth += stride) {
        const int64_t blocks = test_live_allocations();
        uint64_t result = 0;
        error = (assay_error){0};
        doomed = count + nth;
        const assay_status status = job(user, &result, &error);
        const bool was_reached = count >= doomed;
        doomed = 0;

        const char *fault = NULL;
        if (test_live_allocations() != blocks)
            fault = "a block is left behind";
        else if (status == ASSAY_OK && result != usual)
            fault = "the result is another, with no error";
        else if (status != ASSAY_OK && (status != ASSAY_ERROR_MEMORY || error.status != status))
            fault = "the error is not that memory ran out";
        if (fault)
            print_error("allocation %lu: %s: %s: %s\n", nth, fault, assay_status_name(status),
                        error.message);
        faults += fault != NULL;
        failures += status != ASSAY_OK;
        if (!was_reached)
            break;
    }
    assert_int_equal(faults, 0);
    return failures;
}

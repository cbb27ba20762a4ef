// Counts and fails allocations: the linker routes base/memory.h's two heap calls through here.
#include "support/test.h"

#include <stdatomic.h>

void *__real_assay_heap_resize(void *block, size_t size, bool zeroed);
void *__wrap_assay_heap_resize(void *block, size_t size, bool zeroed);
void *__real_assay_heap_aligned(size_t alignment, size_t size);
void *__wrap_assay_heap_aligned(size_t alignment, size_t size);

static _Atomic uint64_t count, doomed;

static bool next_succeeds(void) {
    return ++count != doomed;
}

void *__wrap_assay_heap_resize(void *block, size_t size, bool zeroed) {
    return next_succeeds() ? __real_assay_heap_resize(block, size, zeroed) : NULL;
}

void *__wrap_assay_heap_aligned(size_t alignment, size_t size) {
    return next_succeeds() ? __real_assay_heap_aligned(alignment, size) : NULL;
}

uint64_t test_allocation_count(void) {
    return count;
}

void test_fail_allocation(uint64_t nth) {
    doomed = nth ? count + nth : 0;
}

bool test_allocation_failed(void) {
    return doomed != 0 && count >= doomed;
}

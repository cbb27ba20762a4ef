// Counts and fails allocations: the linker routes base/memory.h's heap calls through here.
#include "support/test.h"

#include <stdatomic.h>

void *__real_assay_heap_resize(void *block, size_t size, bool zeroed);
void *__wrap_assay_heap_resize(void *block, size_t size, bool zeroed);
void *__real_assay_heap_aligned(size_t alignment, size_t size);
void *__wrap_assay_heap_aligned(size_t alignment, size_t size);
void __real_assay_free(void *block);
void __wrap_assay_free(void *block);

static _Atomic uint64_t count, doomed;
static _Atomic int64_t live;

static bool next_succeeds(void) {
    return ++count != doomed;
}

void *__wrap_assay_heap_resize(void *block, size_t size, bool zeroed) {
    void *resized = next_succeeds() ? __real_assay_heap_resize(block, size, zeroed) : NULL;
    live += resized && !block;
    return resized;
}

void *__wrap_assay_heap_aligned(size_t alignment, size_t size) {
    void *block = next_succeeds() ? __real_assay_heap_aligned(alignment, size) : NULL;
    live += block != NULL;
    return block;
}

void __wrap_assay_free(void *block) {
    live -= block != NULL;
    __real_assay_free(block);
}

int64_t test_live_allocations(void) {
    return live;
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

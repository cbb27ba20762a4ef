// Overflow-checked allocation, and the growth of arrays.
#include "base/memory.h"

#include <sys/mman.h>

/// The size to ask the heap for: never zero, so that NULL always means failure.
static bool total_size(size_t count, size_t element_size, size_t *size) {
    if (__builtin_mul_overflow(count, element_size, size) || *size > PTRDIFF_MAX)
        return false;
    *size = ASSAY_MAX(*size, 1);
    return true;
}

void *assay_allocate(size_t count, size_t element_size) {
    size_t size;
    return total_size(count, element_size, &size) ? assay_heap_resize(NULL, size, true) : NULL;
}

void *assay_allocate_aligned(size_t count, size_t element_size) {
    size_t size;
    if (!total_size(count, element_size, &size))
        return NULL;
    size = assay_align_up(size, ASSAY_CACHE_LINE);
    void *block = assay_heap_aligned(ASSAY_CACHE_LINE, size);
    return block ? memset(block, 0, size) : NULL;
}

void *assay_reallocate(void *block, size_t count, size_t element_size) {
    size_t size;
    return total_size(count, element_size, &size) ? assay_heap_resize(block, size, false) : NULL;
}

void assay_expect_to_fill(void *block, size_t size) {
    const size_t large_page = 2 << 20;
    const size_t lead = assay_align_up((uintptr_t)block, large_page) - (uintptr_t)block;
    if (size >= lead + large_page)
        madvise((char *)block + lead, (size - lead) / large_page * large_page, MADV_HUGEPAGE);
}

void *assay_copy_bytes(const void *bytes, size_t size) {
    char *copy = size < SIZE_MAX ? assay_reallocate(NULL, size + 1, 1) : NULL;
    if (!copy)
        return NULL;
    if (size > 0)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

char *assay_copy_string(const char *string) {
    return assay_copy_bytes(string, string ? strlen(string) : 0);
}

bool assay_array_grow(void *items, size_t *capacity, size_t wanted, size_t element_size) {
    const size_t smallest = 8;
    const size_t grown = ASSAY_MAX(wanted, ASSAY_MAX(*capacity + *capacity / 2, smallest));
    void *block;
    memcpy(&block, items, sizeof block);
    block = assay_reallocate(block, grown, element_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return true;
}

bool assay_bytes_append(assay_bytes *bytes, const void *data, size_t size) {
    if (size == 0)
        return true;
    uint8_t *room = size <= PTRDIFF_MAX ? ASSAY_EXTEND(bytes, size) : NULL;
    if (room)
        memcpy(room, data, size);
    return room != NULL;
}

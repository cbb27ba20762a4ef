// The only calls to the C library's allocator; see base/memory.h for why they stand alone.
#include "base/memory.h"

#include <stdlib.h>

void *assay_heap_resize(void *block, size_t size, bool zeroed) {
    return zeroed ? calloc(1, size) : realloc(block, size);
}

void *assay_heap_aligned(size_t alignment, size_t size) {
    return aligned_alloc(alignment, size);
}

void assay_free(void *block) {
    free(block);
}

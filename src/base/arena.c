// Arenas: a chain of blocks that doubles in size, and is walked again after a reset.
#include "base/memory.h"

#include <stdalign.h>
#include <stdio.h>

enum {
    FIRST_BLOCK_SIZE = 4 << 10,
    LARGEST_DOUBLED_SIZE = 1 << 20
};

typedef struct assay_arena_block {
    struct assay_arena_block *next;
    size_t size;
    alignas(ASSAY_CACHE_LINE) uint8_t bytes[];
} assay_arena_block;

/// Moves to the next block if `size` fits there, and otherwise to a new one in its place.
static bool advance(assay_arena *arena, size_t size) {
    assay_arena_block **link = arena->current ? &arena->current->next : &arena->first;
    if (!*link || (*link)->size < size) {
        const size_t doubled = arena->current ? arena->current->size * 2 : FIRST_BLOCK_SIZE;
        const size_t usual = ASSAY_MIN(doubled, LARGEST_DOUBLED_SIZE);
        const size_t room = assay_align_up(ASSAY_MAX(size, usual), ASSAY_CACHE_LINE);
        assay_arena_block *block = assay_heap_aligned(ASSAY_CACHE_LINE, sizeof *block + room);
        if (!block)
            return false;
        // The outgrown block is dropped, or ever larger requests would keep them all.
        assay_arena_block *outgrown = *link;
        block->next = outgrown ? outgrown->next : NULL;
        block->size = room;
        assay_free(outgrown);
        *link = block;
    }
    arena->current = *link;
    return true;
}

void *assay_arena_take(assay_arena *arena, size_t size, size_t alignment) {
    if (size > PTRDIFF_MAX / 2)
        return NULL;
    size_t start = assay_align_up(arena->used, alignment);
    if (!arena->current || start + size > arena->current->size) {
        if (!advance(arena, size))
            return NULL;
        start = 0;
    }
    arena->used = start + size;
    return arena->current->bytes + start;
}

void *assay_arena_allocate(assay_arena *arena, size_t count, size_t element_size) {
    size_t size;
    if (__builtin_mul_overflow(count, element_size, &size))
        return NULL;
    void *room = assay_arena_take(arena, size, alignof(max_align_t));
    return room ? memset(room, 0, size) : NULL;
}

void *assay_arena_copy(assay_arena *arena, const void *bytes, size_t size) {
    char *copy = size < SIZE_MAX ? assay_arena_take(arena, size + 1, alignof(max_align_t)) : NULL;
    if (!copy)
        return NULL;
    if (size > 0)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

char *assay_arena_string(assay_arena *arena, const char *string) {
    return assay_arena_copy(arena, string, string ? strlen(string) : 0);
}

char *assay_arena_format(assay_arena *arena, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, arguments);
    char *string = length < 0 ? NULL : assay_arena_take(arena, (size_t)length + 1, 1);
    if (string)
        vsnprintf(string, (size_t)length + 1, format, again);
    va_end(again);
    va_end(arguments);
    return string;
}

void assay_arena_reset(assay_arena *arena) {
    arena->current = NULL;
    arena->used = 0;
}

void assay_arena_free(assay_arena *arena) {
    while (arena->first) {
        assay_arena_block *next = arena->first->next;
        assay_free(arena->first);
        arena->first = next;
    }
    *arena = (assay_arena){0};
}

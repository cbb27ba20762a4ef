/// The heap, arenas and growable arrays.
///
/// Every allocation of ours passes through `assay_heap_resize` or `assay_heap_aligned`, which the
/// tests wrap to count allocations and to fail each in turn.
#pragma once

#include "base/common.h"

/// realloc and aligned_alloc, in a file of their own so that the linker can wrap them.
void *assay_heap_resize(void *block, size_t size, bool zeroed);
void *assay_heap_aligned(size_t alignment, size_t size);

/// Zeroed room for `count` elements, or NULL if it cannot be had. A count of zero succeeds.
void *assay_allocate(size_t count, size_t element_size);

/// Like `assay_allocate`, aligned for the widest vector and to a cache line.
void *assay_allocate_aligned(size_t count, size_t element_size);

/// Resizes a block, or makes one from NULL; new room is not zeroed. On NULL the old block stays.
void *assay_reallocate(void *block, size_t count, size_t element_size);

/// Says that all of a new block is about to be written. A large one then gets large pages, which
/// spares most of its page faults.
void assay_expect_to_fill(void *block, size_t size);

/// Frees what any function here allocated. Accepts NULL.
void assay_free(void *block);

/// A copy of `size` bytes with a NUL after them, or NULL.
void *assay_copy_bytes(const void *bytes, size_t size);

/// A copy of a string, or NULL. A NULL string is copied as "".
char *assay_copy_string(const char *string);

/// One zeroed `type` on the heap, or NULL.
#define ASSAY_NEW(type) ((type *)assay_allocate(1, sizeof(type)))

enum {
    ASSAY_CACHE_LINE = 64
};

/// Allocations that are freed together. Zero is an empty arena.
typedef struct assay_arena {
    struct assay_arena_block *first, *current;
    size_t used; ///< bytes taken from `current`
} assay_arena;

/// Room that is not zeroed, at an `alignment` of up to `ASSAY_CACHE_LINE`; or NULL.
void *assay_arena_take(assay_arena *arena, size_t size, size_t alignment);

/// Zeroed room for `count` elements, aligned for any scalar; or NULL.
void *assay_arena_allocate(assay_arena *arena, size_t count, size_t element_size);

/// A copy of `size` bytes with a NUL after them, or NULL.
void *assay_arena_copy(assay_arena *arena, const void *bytes, size_t size);

/// A copy of a string, or NULL. A NULL string is copied as "".
char *assay_arena_string(assay_arena *arena, const char *string);

/// A formatted string, or NULL.
char *assay_arena_format(assay_arena *arena, const char *format, ...) ASSAY_PRINTF(2, 3);

/// Forgets every allocation and keeps the memory: the same requests again allocate nothing.
void assay_arena_reset(assay_arena *arena);

/// Frees the memory. The arena is empty again.
void assay_arena_free(assay_arena *arena);

/// `count` zeroed elements of `type` in an arena, or NULL.
#define ASSAY_ARENA_NEW(arena, type, count)                                                        \
    ((type *)assay_arena_allocate(arena, count, sizeof(type)))

/// A growable array of `type`. Zero is an empty array. Growth moves the items.
#define ASSAY_ARRAY(type)                                                                          \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

/// The slow path of `ASSAY_RESERVE`; `items` is the address of the array's pointer.
bool assay_array_grow(void *items, size_t *capacity, size_t wanted, size_t element_size);

/// Makes room for `wanted` items in all. False, with the array unchanged, if it cannot be had.
#define ASSAY_RESERVE(array, wanted)                                                               \
    ((size_t)(wanted) <= (array)->capacity ||                                                      \
     assay_array_grow(&(array)->items, &(array)->capacity, wanted, sizeof *(array)->items))

/// Appends one value. False, with the array unchanged, if there is no room.
#define ASSAY_PUSH(array, ...)                                                                     \
    (ASSAY_RESERVE(array, (array)->count + 1) &&                                                   \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

/// Appends `added` (at least one) unset items, and gives the first of them or NULL.
#define ASSAY_EXTEND(array, added)                                                                 \
    (ASSAY_RESERVE(array, (array)->count + (added))                                                \
         ? ((array)->count += (added), (array)->items + (array)->count - (added))                  \
         : NULL)

/// Frees the items. The array is empty again.
#define ASSAY_ARRAY_FREE(array)                                                                    \
    (assay_free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/// A growable run of bytes.
typedef ASSAY_ARRAY(uint8_t) assay_bytes;

/// Appends `size` bytes. False, with the array unchanged, if there is no room.
bool assay_bytes_append(assay_bytes *bytes, const void *data, size_t size);

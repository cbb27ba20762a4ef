// Which bytes of a buffer the program may have written through a mapping, and a trace still lacks.
#include "observe/trace/mapped.h"

enum {
    GRAINS_A_WORD = 64
};

static size_t grains_up_to(uint64_t offset) {
    return (offset + FAKEGL_GRAIN_SIZE - 1) / FAKEGL_GRAIN_SIZE;
}

/// The bits of the word that holds grain `first`, from that one and below grain `end`.
static uint64_t mask_of(size_t first, size_t end) {
    const size_t count = end - first / GRAINS_A_WORD * GRAINS_A_WORD;
    return UINT64_MAX << first % GRAINS_A_WORD &
           (count < GRAINS_A_WORD ? (UINT64_C(1) << count) - 1 : UINT64_MAX);
}

static size_t next_word(size_t grain) {
    return (grain / GRAINS_A_WORD + 1) * GRAINS_A_WORD;
}

bool fakegl_untraced_add(fakegl_buffer *buffer, fakegl_span span) {
    const size_t end = grains_up_to(span.end), words = next_word(end) / GRAINS_A_WORD;
    if (!ASSAY_RESERVE(&buffer->untraced, words))
        return false;
    while (buffer->untraced.count < words)
        buffer->untraced.items[buffer->untraced.count++] = 0;
    for (size_t grain = span.begin / FAKEGL_GRAIN_SIZE; grain < end; grain = next_word(grain))
        buffer->untraced.items[grain / GRAINS_A_WORD] |= mask_of(grain, end);
    return true;
}

bool fakegl_untraced_take(fakegl_buffer *buffer, fakegl_span *within, fakegl_span *taken) {
    const uint64_t size = (uint64_t)buffer->size;
    const size_t end = ASSAY_MIN(grains_up_to(ASSAY_MIN(within->end, size)),
                                 buffer->untraced.count * GRAINS_A_WORD);
    for (size_t grain = within->begin / FAKEGL_GRAIN_SIZE; grain < end; grain = next_word(grain)) {
        uint64_t *word = &buffer->untraced.items[grain / GRAINS_A_WORD];
        const uint64_t found = *word & mask_of(grain, end);
        if (!found)
            continue;
        const uint64_t run = found & ~(found + (found & -found)); // The lowest run of ones.
        *word &= ~run;
        const uint64_t first =
            grain / GRAINS_A_WORD * GRAINS_A_WORD + (uint64_t)__builtin_ctzll(run);
        *taken = (fakegl_span){
            first * FAKEGL_GRAIN_SIZE,
            ASSAY_MIN((first + (uint64_t)__builtin_popcountll(run)) * FAKEGL_GRAIN_SIZE, size)};
        within->begin = taken->end;
        return true;
    }
    return false;
}

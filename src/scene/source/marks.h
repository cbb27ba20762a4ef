/// A set of small numbers that gives them back in order, in time that follows their count.
///
/// It is a bitset with a summary above it, a bit for each word, and so on up to a single word.
#pragma once

#include "base/memory.h"

enum {
    MARKS_MAX_LEVELS = 5
};

/// Zero is a set with no room.
typedef struct scene_marks {
    ASSAY_ARRAY(uint64_t) words;
    /// The members first, then each summary.
    uint64_t *levels[MARKS_MAX_LEVELS];
    uint32_t level_count;
} scene_marks;

/// Empties the set and makes room for the numbers below `limit`. False if there is no memory.
bool assay_marks_reset(scene_marks *marks, uint32_t limit);

/// Whether a set that has room holds nothing.
static inline bool marks_are_empty(const scene_marks *marks) {
    return !*marks->levels[marks->level_count - 1];
}

/// Adds a number.
static inline void marks_add(scene_marks *marks, uint32_t number) {
    for (uint32_t level = 0; level < marks->level_count; level++, number /= 64) {
        uint64_t *word = &marks->levels[level][number / 64];
        const uint64_t before = *word;
        *word = before | (uint64_t)1 << number % 64;
        if (before)
            break;
    }
}

/// Removes the lowest word of members from a set that is not empty. Bit b of it is `*first + b`.
static inline uint64_t marks_take_word(scene_marks *marks, uint32_t *first) {
    uint32_t index = 0;
    for (uint32_t level = marks->level_count - 1; level > 0; level--)
        index = index * 64 + (uint32_t)__builtin_ctzll(marks->levels[level][index]);
    *first = index * 64;
    const uint64_t members = marks->levels[0][index];
    marks->levels[0][index] = 0;
    for (uint32_t level = 1; level < marks->level_count; level++) {
        index /= 64;
        uint64_t *summary = &marks->levels[level][index];
        *summary &= *summary - 1;
        if (*summary)
            break;
    }
    return members;
}

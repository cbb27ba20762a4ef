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
    uint32_t level = 0;
    uint64_t before;
    do {
        uint64_t *word = &marks->levels[level][number / 64];
        before = *word;
        *word = before | (uint64_t)1 << number % 64;
        number /= 64;
    } while (!before && ++level < marks->level_count);
}

/// Empties a set in order. Start with `(scene_marks_reader){marks}`, and add nothing meanwhile.
typedef struct scene_marks_reader {
    scene_marks *marks;
    /// For each level, the index of the word that is being read, and what is left of it.
    uint32_t indices[MARKS_MAX_LEVELS];
    uint64_t left[MARKS_MAX_LEVELS];
} scene_marks_reader;

/// What an empty set gives. It is above every member.
#define MARKS_END UINT32_MAX

/// Takes the lowest member out of what a level has left.
ASSAY_INLINE uint32_t marks_take_from(scene_marks_reader *reader, uint32_t level) {
    const uint64_t left = reader->left[level];
    reader->left[level] = left & (left - 1);
    return reader->indices[level] * 64 + (uint32_t)__builtin_ctzll(left);
}

/// Moves a word from the set to the reader.
ASSAY_INLINE void marks_load(scene_marks_reader *reader, uint32_t level, uint32_t index) {
    uint64_t *word = &reader->marks->levels[level][index];
    reader->indices[level] = index;
    reader->left[level] = *word;
    *word = 0;
}

/// Removes and returns the lowest member, or MARKS_END.
ASSAY_INLINE uint32_t marks_take(scene_marks_reader *reader) {
    if (!reader->left[0]) {
        const uint32_t top = reader->marks->level_count - 1;
        uint32_t level = 0;
        while (level < top && !reader->left[level])
            level++;
        if (!reader->left[level])
            marks_load(reader, top, 0);
        if (!reader->left[level])
            return MARKS_END;
        for (; level > 0; level--)
            marks_load(reader, level - 1, marks_take_from(reader, level));
    }
    return marks_take_from(reader, 0);
}

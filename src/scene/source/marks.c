// Room for an ordered set of numbers.
#include "source/marks.h"

bool assay_marks_reset(scene_marks *marks, uint32_t limit) {
    size_t starts[MARKS_MAX_LEVELS], total = 0, words = ASSAY_MAX(limit, 1);
    uint32_t level_count = 0;
    do {
        words = (words + 63) / 64;
        starts[level_count++] = total;
        total += words;
    } while (words > 1);

    if (!ASSAY_RESERVE(&marks->words, total))
        return false;
    memset(marks->words.items, 0, total * sizeof *marks->words.items);
    marks->level_count = level_count;
    for (uint32_t level = 0; level < level_count; level++)
        marks->levels[level] = marks->words.items + starts[level];
    return true;
}

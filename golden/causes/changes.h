/// What differs between two draw records, and which of that shows in the pixels that differ.
#pragma once

#include "causes/align.h"
#include "golden/suite.h"
#include "image.h"

typedef enum golden_verb {
    GOLDEN_CHANGED_VALUE,
    GOLDEN_ADDED,
    GOLDEN_REMOVED,
    GOLDEN_REORDERED,
    GOLDEN_REPARENTED,
    GOLDEN_BLURRED, ///< somewhere in a run of items that the old record had no room for
} golden_verb;

/// How well a change would explain a difference, the best first.
typedef enum golden_weight {
    GOLDEN_CERTAIN, ///< the picture's size
    GOLDEN_STRONG,
    GOLDEN_VAGUE,
    GOLDEN_INDIRECT, ///< it may follow from a change above, so it counts only if there is none
    GOLDEN_WEAK,     ///< likewise, and it is often harmless
} golden_weight;

/// One difference between the records, or several like ones.
typedef struct golden_change {
    golden_verb verb;
    golden_weight weight;
    const golden_item *old, *fresh; ///< one may be NULL
    const char *key, *was, *is;     ///< of a value; `was` or `is` is NULL where there is none
    const golden_item *other;       ///< a new node that shows the item, or a sibling that it passed
    uint32_t count;                 ///< how many items have changed so
    uint32_t old_count;             ///< for a blur: how many the run had
    bool has_more;                  ///< than `count`, within folds
    assay_record_box box;
    double score; ///< 0 if it touches no pixel that differs
    size_t order;
} golden_change;

/// Two records that are being compared.
typedef struct golden_comparison {
    const golden_draw_record *old, *fresh;
    const golden_change_map *map;
    ASSAY_ARRAY(golden_change) changes;
    assay_map families; ///< what like changes have in common -> their place in `changes`
    assay_arena strings;
    bool failed; ///< memory ran out
} golden_comparison;

/// Fills in `changes` with the causes, the likeliest first.
void golden_find_changes(golden_comparison *it);

/// The item that a change is about: the new one, if there is one.
static inline const golden_item *golden_changed_item(const golden_change *change) {
    return change->fresh ? change->fresh : change->old;
}

/// How well a change within this box would explain the pixels that differ; 0 if it has none.
double golden_score_box(const golden_change_map *map, assay_record_box box);

/// Gives a change the box and the score of its items.
void golden_place_change(const golden_comparison *it, golden_change *change);

/// Adds a change, or merges it with a like one.
void golden_add_change(golden_comparison *it, golden_change change);

/// Sorts the changes, and drops the unlikely ones. False if none is left.
bool golden_rank_changes(golden_comparison *it);

/// The id of a node's grid, as the scene file has it: "dot" for "dot.4.1".
size_t golden_grid_id_length(const char *id);

/// Puts a change into words. The strings last as long as the comparison.
golden_cause golden_word_change(golden_comparison *it, const golden_change *change);

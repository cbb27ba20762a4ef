/// Says which item of an old list each item of a new one is.
#pragma once

#include "causes/record.h"

/// What has become of an item, or where it comes from.
typedef struct golden_match {
    uint32_t partner; ///< in the other list, or `GOLDEN_NO_ITEM`
    /// For a new item that has changed its place among its siblings: one that it has passed.
    /// Otherwise `GOLDEN_NO_ITEM`.
    uint32_t passed;
    // What it is recognized by.
    uint64_t own;       ///< a hash of its properties
    uint64_t below;     ///< and one of all its descendants
    uint64_t traits[4]; ///< a bit for each property, with its value, and each child
} golden_match;

/// One of the two lists.
typedef struct golden_side {
    const golden_item *items;
    golden_match *matches;
    uint32_t count;
} golden_side;

typedef struct golden_alignment {
    golden_side old, fresh;
} golden_alignment;

/// Aligns two lists of views, nodes or draws. False if memory ran out; free the alignment even
/// then.
bool golden_align(const golden_items *old, const golden_items *fresh, golden_alignment *alignment);

void golden_alignment_free(golden_alignment *alignment);

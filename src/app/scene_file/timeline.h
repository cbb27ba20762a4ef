/// The timeline of a scene file: its entries, and the changes that they make.
#pragma once

#include "assay/player.h"
#include "document/document.h"

/// The changes of an entry. Those from `move` on are made again in each of its frames.
typedef struct assay_changes {
    assay_vec2 size;
    assay_value clear, textures, materials, add, reparent, set, remove, destroy, view, views, steps;
    assay_value move, scatter, pan;
    const char *comment;
} assay_changes;

/// What an entry says about its frames.
typedef struct assay_cue {
    uint32_t repeat;
    double time; ///< NaN continues the clock
    bool check, skip;
    assay_value lose_context, expect, expect_each;
} assay_cue;

/// An entry, once read.
typedef struct assay_entry {
    assay_changes changes;
    assay_cue cue;
    bool loses_context;
    uint32_t loses_at_call; ///< 0 is before the frame
} assay_entry;

/// The children of a node, in the order that scattering has shuffled them into.
typedef struct assay_scatter_group {
    assay_node parent;
    uint64_t structure_revision;
    ASSAY_ARRAY(assay_node) children;
} assay_scatter_group;

/// Zero is one frame with no changes.
typedef struct assay_timeline {
    assay_value entries;
    uint32_t default_checked; ///< the frame that is checked if no entry asks; else UINT32_MAX
    ASSAY_ARRAY(assay_scatter_group) scatter_groups;
} assay_timeline;

/// The keys of an entry, in its three parts, of one group's scattering, and of a place among
/// siblings.
extern const assay_schema assay_changes_schema, assay_steps_schema, assay_cue_schema,
    assay_scatter_schema, assay_sibling_schema;

/// Checks what can be known of a file's entries before they are played, and counts the frames.
assay_status assay_timeline_load(assay_scene_file *file, assay_value entries);

/// Reads an entry. One that is not given has no changes.
assay_status assay_timeline_read_entry(assay_value object, assay_entry *entry);

/// Makes the changes that happen once.
assay_status assay_file_change(assay_scene_file *file, const assay_changes *changes);

/// Makes the changes that happen in each frame.
assay_status assay_file_animate(assay_scene_file *file, const assay_changes *changes);

/// Frees what playing has kept.
void assay_timeline_free(assay_timeline *timeline);

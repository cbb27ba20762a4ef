/// All that a random scene can hold, and all that can happen to it, as patterns of grammar.h.
///
/// The script sets `$node`, `$other` and `$view`. `$source` is the project's folder.
#pragma once

#include "grammar.h"

#include <stdbool.h>

/// A kind of node. Its patterns are keys, without braces.
typedef struct node_kind {
    const char *name, *keys;
    /// What changes its content, or NULL if it is a container.
    const char *changes;
    /// Whether it has a "texture".
    bool textured;
    /// Whether every script has it.
    bool always;
    /// Whether its picture depends on more than its keys: on what it has simulated or streamed.
    bool has_history;
} node_kind;

/// What an edit asks of the graph, and does to it.
typedef enum edit_rule {
    EDIT_ANY,      ///< nothing
    EDIT_CONTENT,  ///< the kind of `$node` supplies the pattern
    EDIT_TEXTURE,  ///< `$node` is textured
    EDIT_SAMPLE,   ///< it is, and comes to show the target that the studio is drawn to
    EDIT_ADD,      ///< a new subtree goes under `$node`
    EDIT_REMOVE,   ///< `$node` leaves its parent
    EDIT_DESTROY,  ///< it goes, with its descendants
    EDIT_REPARENT, ///< it goes under `$other`
    EDIT_INSERT,   ///< it goes before `$other`
    EDIT_MASK,     ///< `$other` masks it
    EDIT_UNMASK,   ///< nothing does
    EDIT_OPEN,     ///< `$view` is a further view, which may be new
    EDIT_VIEW,     ///< `$view` is any view of the screen
    EDIT_CLOSE,    ///< `$view` is a further view, which goes
    EDIT_CUE,      ///< the pattern holds keys of the frame itself
    EDIT_TICK,     ///< time passes
} edit_rule;

/// A kind of edit.
typedef struct edit_kind {
    const char *name;
    /// How often it is chosen, in the scripts that have it.
    uint32_t weight;
    edit_rule rule;
    /// A step of a timeline's entry.
    const char *pattern;
} edit_kind;

enum {
    /// Room for either list below, each of which ends in a NULL name.
    MAX_KINDS = 64
};

extern const node_kind node_kinds[];
extern const edit_kind edit_kinds[];

/// The rules that the patterns share. `$file` is a scene file with no node and no frame, and
/// `$pose` holds the keys with which any node starts.
extern const grammar_rule vocabulary_rules[];

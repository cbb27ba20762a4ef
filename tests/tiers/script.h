/// Scripts: scene files with a nested scene and a timeline of edits, all from one seed.
#pragma once

#include "vocabulary.h"

/// How often each of `node_kinds` and `edit_kinds` has been used.
typedef struct script_tally {
    uint32_t nodes[MAX_KINDS], edits[MAX_KINDS];
} script_tally;

/// Writes the script of a seed, and adds to `tally`. Each entry of its timeline is one frame, with
/// its "time". The scene's nodes are called n0, n1 and so on. The caller releases the script.
json_t *script_write(uint32_t seed, uint32_t frames, script_tally *tally);

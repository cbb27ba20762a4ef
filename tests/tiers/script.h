/// Scripts: scene files with a nested scene and a timeline of edits, all from one seed.
#pragma once

#include "vocabulary.h"

/// How often each of `node_kinds` and `edit_kinds` has been used.
typedef struct script_tally {
    uint32_t nodes[MAX_KINDS], edits[MAX_KINDS];
} script_tally;

/// Writes the script of a seed, and adds to `tally`. The caller releases it. Its nodes are called
/// n0, n1 and so on. Each entry of its timeline is one frame, with its "time"; while that is 0, the
/// picture follows from the keys of the nodes alone.
json_t *script_write(uint32_t seed, uint32_t frames, script_tally *tally);

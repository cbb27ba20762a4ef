/// Judges many seeds, and reports a failure so that it can be played again.
#pragma once

#include "judge.h"
#include "script.h"

/// A run of seeds.
typedef struct campaign {
    uint32_t first_seed, seed_count, frames;
    script_tally tally;
    coverage reached;
} campaign;

/// Judges the script of each seed. Fails the test at the first that offends, with its report.
void campaign_run(campaign *run);

/// Asserts that the run had every kind of node and of edit, at least `least_edits` edits, and every
/// tier, and that its pictures kept changing.
void campaign_assert_thorough(const campaign *run, uint32_t least_edits);

/// Cuts an offending script down in at most `attempts` plays, saves it to `path`, and returns words
/// that give the seed, the offence and the path.
const char *campaign_report(json_t *script, uint32_t seed, verdict found, uint32_t attempts,
                            const char *path);

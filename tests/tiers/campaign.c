// The loop over seeds, and the shrinking of a script that fails.
#include "campaign.h"

#include "support/test.h"

enum {
    SHRINK_ATTEMPTS = 600
};

typedef struct shrinker {
    json_t *script;
    verdict found;
    uint32_t attempts_left;
} shrinker;

/// Judges the script as it now stands, and keeps the verdict if the offence is the same.
static bool still_offends(shrinker *s) {
    s->attempts_left--;
    const verdict found = judge_script(s->script, &(coverage){0});
    if (found.offence != s->found.offence || found.status != s->found.status)
        return false;
    s->found = found;
    return true;
}

/// Drops runs of items, of halving length, from the end backwards.
static void shrink_list(shrinker *s, json_t *list) {
    for (size_t run = (json_array_size(list) + 1) / 2; run > 0; run /= 2) {
        for (size_t end = json_array_size(list); end >= run && s->attempts_left; end -= run) {
            json_t *before = json_copy(list);
            for (size_t index = end; index-- > end - run;)
                json_array_remove(list, index);
            if (!still_offends(s)) {
                json_array_clear(list);
                json_array_extend(list, before);
            }
            json_decref(before);
        }
    }
}

/// Shrinks every list of objects that the value holds: frames, steps, nodes, views and filters.
static void shrink(shrinker *s, json_t *value) {
    if (json_is_object(json_array_get(value, 0)))
        shrink_list(s, value);
    for (size_t index = 0; index < json_array_size(value); index++)
        shrink(s, json_array_get(value, index));
    for (void *member = json_object_iter(value); member;
         member = json_object_iter_next(value, member))
        shrink(s, json_object_iter_value(member));
}

const char *campaign_report(json_t *script, uint32_t seed, verdict found, uint32_t attempts,
                            const char *path) {
    json_t *entries = json_object_get(script, "frames");
    while (json_array_size(entries) > found.frame + 1)
        json_array_remove(entries, found.frame + 1);
    shrinker s = {script, found, attempts};
    // Edits go first, since a node cannot go while one names it.
    shrink(&s, entries);
    shrink(&s, script);
    // `assay check` holds a scene against a forced Collect only if it has several frames.
    if (json_array_size(entries) < 2)
        json_array_append_new(entries, json_object());
    assay_error error;
    assert_ok(assay_json_save(path, script, &error), &error);
    return test_format("seed %u, frame %u: %s\nThis scene has the fault in frame %u: %s", seed,
                       found.frame, found.message, s.found.frame, path);
}

void campaign_run(campaign *run) {
    for (uint32_t seed = run->first_seed; seed - run->first_seed < run->seed_count; seed++) {
        json_t *script = script_write(seed, run->frames, &run->tally);
        const verdict found = judge_script(script, &run->reached);
        const char *report =
            found.offence ? campaign_report(script, seed, found, SHRINK_ATTEMPTS,
                                            test_format("%s/seed-%u.json", TEST_BUILD_DIR, seed))
                          : NULL;
        json_decref(script);
        if (report)
            fail_msg("%s", report);
    }
}

static void assert_reached(const char *what, uint64_t count) {
    if (count == 0)
        fail_msg("no script reached: %s", what);
}

void campaign_assert_thorough(const campaign *run, uint32_t least_edits) {
    const coverage *reached = &run->reached;
    uint32_t edits = 0;
    for (size_t index = 0; edit_kinds[index].name; index++) {
        assert_reached(edit_kinds[index].name, run->tally.edits[index]);
        edits += run->tally.edits[index];
    }
    for (size_t index = 0; node_kinds[index].name; index++)
        assert_reached(node_kinds[index].name, run->tally.nodes[index]);
    print_message("%u edits; %u frames compared, of which %u changed\n", edits, reached->compared,
                  reached->changed);
    for (assay_tier tier = ASSAY_TIER_REPLAY; tier <= ASSAY_TIER_COLLECT; tier++) {
        print_message("%s: %u\n", assay_tier_name(tier), reached->tiers[tier]);
        assert_reached(assay_tier_name(tier), reached->tiers[tier]);
    }
    assert_reached("batch replay", reached->batch_replays);
    assert_reached("entry replay", reached->entry_replays);
    assert_reached("a patched row", reached->rows_patched);
    assert_reached("a cached texture", reached->cache_redraws);
    assert_reached("a saved copy", reached->copies);
    assert_true(edits >= least_edits);
    assert_true(reached->changed >= reached->compared / 4);
}

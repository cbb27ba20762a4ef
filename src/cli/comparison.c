// Pairs the cases of two sets of costs, and finds the figures that differ.
#include "comparison.h"

#include <math.h>

static const char *keep(cli_costs *side, const char *text, const char *last, bool *has_room) {
    if (!text || (last && strcmp(text, last) == 0))
        return text ? last : NULL;
    const char *kept = assay_arena_string(&side->strings, text);
    *has_room &= kept != NULL;
    return kept;
}

static assay_status add_cost(void *costs, const golden_cost *cost) {
    cli_costs *side = costs;
    bool has_room = true;
    cli_costed_case *latest = side->cases.count ? &side->cases.items[side->cases.count - 1] : NULL;
    if (!latest || strcmp(latest->name, cost->name) != 0) {
        const cli_costed_case added = {keep(side, cost->name, NULL, &has_room),
                                       keep(side, cost->stem, NULL, &has_room), side->costs.count};
        if (!has_room || !ASSAY_PUSH(&side->cases, added))
            return assay_fail_memory(side->error);
        latest = &side->cases.items[side->cases.count - 1];
    }
    if (!cost->counter)
        return ASSAY_OK;
    const char *last_tier = latest->count ? side->costs.items[side->costs.count - 1].tier : NULL;
    const golden_cost kept = {latest->name,
                              latest->stem,
                              keep(side, cost->tier, last_tier, &has_room),
                              keep(side, cost->counter, NULL, &has_room),
                              cost->frames,
                              cost->value};
    latest->count++;
    return has_room && ASSAY_PUSH(&side->costs, kept) ? ASSAY_OK : assay_fail_memory(side->error);
}

assay_status cli_costs_read(cli_costs *side, const char *path, assay_error *error) {
    side->error = error;
    return golden_costs_read(path, add_cost, side, error);
}

/// The length of the folder that all cases lie in.
static size_t shared_folder_length(const cli_costs *side) {
    const char *first = side->cases.items[0].stem;
    size_t length = strlen(first);
    for (size_t at = 0; at < side->cases.count; at++)
        while (length > 0 && (first[length - 1] != '/' ||
                              strncmp(first, side->cases.items[at].stem, length) != 0))
            length--;
    return length;
}

static bool index_cases(const cli_costs *side, size_t skipped, assay_map *by_stem) {
    assay_map_free(by_stem);
    for (size_t at = 0; at < side->cases.count; at++)
        if (!assay_map_put_string(by_stem, side->cases.items[at].stem + skipped, at))
            return false;
    return true;
}

/// How much of the start of each side's stems is left out when cases are paired.
typedef struct alignment {
    size_t before, after, pairs;
} alignment;

static bool starts_folder(const cli_costs *side, size_t place) {
    return place == 0 || side->cases.items[0].stem[place - 1] == '/';
}

/// The sides may lie in different folders, and either may have more cases. So each folder that all
/// of a side's cases share is tried as its top, and the two that pair the most are taken.
static bool align(const cli_comparison *it, assay_map *by_stem, alignment *best) {
    const size_t most_before = shared_folder_length(&it->before);
    const size_t most_after = shared_folder_length(&it->after);
    *best = (alignment){0};
    for (size_t before = 0; before <= most_before; before++) {
        if (!starts_folder(&it->before, before))
            continue;
        if (!index_cases(&it->before, before, by_stem))
            return false;
        for (size_t after = 0; after <= most_after; after++) {
            alignment tried = {before, after};
            for (size_t at = 0; starts_folder(&it->after, after) && at < it->after.cases.count;
                 at++)
                tried.pairs +=
                    assay_map_find_string(by_stem, it->after.cases.items[at].stem + after) != NULL;
            if (tried.pairs > best->pairs)
                *best = tried;
        }
    }
    return index_cases(&it->before, best->before, by_stem);
}

/// The costs of one case.
typedef struct case_costs {
    const golden_cost *first, *end;
} case_costs;

static case_costs costs_of(const cli_costs *side, const cli_costed_case *one) {
    const golden_cost *first = one->count ? &side->costs.items[one->first] : NULL;
    return (case_costs){first, first ? first + one->count : NULL};
}

static const golden_cost *find(case_costs costs, const char *tier, const char *counter) {
    for (const golden_cost *each = costs.first; each != costs.end; each++)
        if (strcmp(each->counter, counter) == 0 && strcmp(each->tier, tier) == 0)
            return each;
    return NULL;
}

static bool is_whole_case(const golden_cost *cost) {
    return strcmp(cost->tier, GOLDEN_ALL_TIERS) == 0;
}

static bool counts_frames(const golden_cost *cost) {
    return strcmp(cost->counter, "frames") == 0;
}

/// Frames move between tiers, so those of one tier are compared by their mean.
static double figure_of(const golden_cost *cost) {
    if (!cost)
        return 0;
    const bool is_mean =
        !is_whole_case(cost) && !counts_frames(cost) && !golden_is_level(cost->counter);
    return (double)cost->value / (is_mean ? (double)cost->frames : 1);
}

static bool note_lone_counter(cli_comparison *it, const char *counter) {
    for (size_t at = 0; at < it->lone_counters.count; at++)
        if (strcmp(it->lone_counters.items[at], counter) == 0)
            return true;
    return ASSAY_PUSH(&it->lone_counters, counter);
}

/// Either cost may be NULL.
static bool compare_costs(cli_comparison *it, const char *name, const golden_cost *before,
                          const golden_cost *after, double percent) {
    const golden_cost *known = after ? after : before;
    if ((!before || !after) && !counts_frames(known))
        return !is_whole_case(known) || note_lone_counter(it, known->counter);
    cli_change change = {name, known->tier, known->counter, figure_of(before), figure_of(after)};
    change.trend = counts_frames(known)           ? CLI_SHIFT
                   : change.after > change.before ? CLI_REGRESSION
                                                  : CLI_GAIN;
    if (fabs(change.after - change.before) <= change.before * percent / 100)
        return true;
    it->counts[change.trend]++;
    return ASSAY_PUSH(&it->changes, change);
}

/// A tier's mean also moves when frames join or leave it. That counts only if the case's total
/// moves the same way.
static bool is_due_to_other_frames(const golden_cost *cost, case_costs before, case_costs after) {
    const golden_cost *was = find(before, cost->tier, cost->counter);
    const golden_cost *is = find(after, cost->tier, cost->counter);
    if (!was || !is || was->frames == is->frames || counts_frames(cost))
        return false;
    const double of_case = figure_of(find(after, GOLDEN_ALL_TIERS, cost->counter)) -
                           figure_of(find(before, GOLDEN_ALL_TIERS, cost->counter));
    return (figure_of(is) - figure_of(was)) * of_case <= 0;
}

static bool is_comparable(const golden_cost *cost, case_costs before, case_costs after) {
    if (is_due_to_other_frames(cost, before, after))
        return false;
    // Goldens of format 1 do not tell the two kinds of replay apart.
    return !strstr(cost->tier, "replay") || !find(before, GOLDEN_ALL_TIERS, "entry_replays") ==
                                                !find(after, GOLDEN_ALL_TIERS, "entry_replays");
}

static bool compare_cases(cli_comparison *it, const cli_costed_case *earlier,
                          const cli_costed_case *later, double percent) {
    const case_costs before = costs_of(&it->before, earlier), after = costs_of(&it->after, later);
    if (!before.first || !after.first)
        return (!before.first && !after.first) ||
               ASSAY_PUSH(&it->absent[CLI_UNCOMPARED], later->name);
    it->compared++;
    bool has_room = true;
    for (const golden_cost *cost = after.first; cost != after.end; cost++)
        if (is_comparable(cost, before, after))
            has_room &= compare_costs(it, later->name, find(before, cost->tier, cost->counter),
                                      cost, percent);
    for (const golden_cost *cost = before.first; cost != before.end; cost++)
        if (is_comparable(cost, before, after) && !find(after, cost->tier, cost->counter))
            has_room &= compare_costs(it, later->name, cost, NULL, percent);
    return has_room;
}

static bool compare_sides(cli_comparison *it, assay_map *by_stem, double percent) {
    alignment skipped;
    bool has_room = align(it, by_stem, &skipped);
    for (size_t at = 0; has_room && at < it->after.cases.count; at++) {
        const cli_costed_case *later = &it->after.cases.items[at];
        const uint64_t *earlier = assay_map_find_string(by_stem, later->stem + skipped.after);
        has_room = earlier ? compare_cases(it, &it->before.cases.items[*earlier], later, percent)
                           : ASSAY_PUSH(&it->absent[CLI_ADDED], later->name);
    }
    has_room = has_room && index_cases(&it->after, skipped.after, by_stem);
    for (size_t at = 0; has_room && at < it->before.cases.count; at++) {
        const cli_costed_case *earlier = &it->before.cases.items[at];
        if (!assay_map_find_string(by_stem, earlier->stem + skipped.before))
            has_room = ASSAY_PUSH(&it->absent[CLI_REMOVED], earlier->name);
    }
    return has_room;
}

assay_status cli_compare(cli_comparison *comparison, double percent, assay_error *error) {
    assay_map by_stem = {0};
    const bool has_room = compare_sides(comparison, &by_stem, percent);
    assay_map_free(&by_stem);
    return has_room ? ASSAY_OK : assay_fail_memory(error);
}

static void free_costs(cli_costs *side) {
    ASSAY_ARRAY_FREE(&side->cases);
    ASSAY_ARRAY_FREE(&side->costs);
    assay_arena_free(&side->strings);
}

void cli_comparison_free(cli_comparison *comparison) {
    free_costs(&comparison->before);
    free_costs(&comparison->after);
    ASSAY_ARRAY_FREE(&comparison->changes);
    ASSAY_ARRAY_FREE(&comparison->lone_counters);
    for (size_t at = 0; at < ASSAY_COUNT(comparison->absent); at++)
        ASSAY_ARRAY_FREE(&comparison->absent[at]);
}

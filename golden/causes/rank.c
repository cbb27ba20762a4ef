// Merges changes that are one mistake, and ranks them by the pixels that each can explain.
#include "causes/changes.h"

#include <stdlib.h>
#include <xxhash.h>

static uint32_t changed_within(const golden_change_map *map, assay_record_box box) {
    box = assay_record_box_intersection(box, (assay_record_box){0, 0, map->width, map->height});
    if (assay_record_box_is_empty(box))
        return 0;
    const size_t pitch = map->pitch;
    const uint32_t *top = map->sums + (size_t)(box.y0 / map->cell) * pitch,
                   *bottom = map->sums + (size_t)((box.y1 + map->cell - 1) / map->cell) * pitch;
    const int32_t left = box.x0 / map->cell, right = (box.x1 + map->cell - 1) / map->cell;
    return bottom[right] - bottom[left] - top[right] + top[left];
}

/// The pixels that a box explains, times their share of it: a tint over the whole screen covers
/// every difference, and is seldom the cause of a small one.
double golden_score_box(const golden_change_map *map, assay_record_box box) {
    const double changed = changed_within(map, box);
    return changed > 0 ? changed * changed / ((double)(box.x1 - box.x0) * (box.y1 - box.y0)) : 0;
}

void golden_place_change(const golden_comparison *it, golden_change *change) {
    assay_record_box spot = {0};
    const golden_item *const sides[] = {change->old, change->fresh};
    for (size_t at = 0; at < ASSAY_COUNT(sides); at++) {
        if (!sides[at])
            continue;
        change->box = assay_record_box_union(change->box, sides[at]->box);
        change->score = ASSAY_MAX(change->score, golden_score_box(it->map, sides[at]->box));
        spot = assay_record_box_union(spot, sides[at]->spot);
    }
    if (change->score > 0)
        change->score = ASSAY_MAX(change->score, golden_score_box(it->map, spot));
    if (golden_item_is_earlier(golden_changed_item(change)))
        change->score /= 2;
}

static int by_likelihood(const void *a, const void *b) {
    const golden_change *one = a, *other = b;
    if (one->weight != other->weight)
        return one->weight < other->weight ? -1 : 1;
    if (one->score != other->score)
        return one->score > other->score ? -1 : 1;
    return (one->order > other->order) - (one->order < other->order);
}

// Merging

size_t golden_grid_id_length(const char *id) {
    size_t length = strlen(id);
    for (size_t end = length; end-- > 1;) {
        if (id[end] == '.' && end + 1 < length)
            length = end;
        else if (id[end] < '0' || id[end] > '9')
            break;
    }
    return length;
}

static uint64_t mix(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text, text ? strlen(text) : 0, hash);
}

static bool is_hashed(const char *value) {
    return value && assay_has_suffix(value, ">");
}

/// The same for changes that are one mistake: to the cells of a grid, or to a uniform in many
/// draws.
static uint64_t family_of(const golden_comparison *it, const golden_change *change) {
    const golden_item *item = golden_changed_item(change);
    uint64_t hash =
        mix((uint64_t)change->verb << 16 | change->weight << 8 | item->kind, change->key);
    if (change->verb == GOLDEN_BLURRED)
        return hash;
    if (item->kind == GOLDEN_KIND_DRAW && change->verb == GOLDEN_CHANGED_VALUE)
        return is_hashed(change->is) && !strstr(change->key, "attribute ")
                   ? mix(mix(hash, change->was), change->is)
                   : hash;
    if (item->kind != GOLDEN_KIND_NODE)
        return mix(hash + (item->kind == GOLDEN_KIND_VIEW ? change->order : 0), item->name);
    const golden_item *nodes = (change->fresh ? it->fresh : it->old)->of[GOLDEN_KIND_NODE].items;
    for (; !*item->name && item->parent != GOLDEN_NO_ITEM; item = &nodes[item->parent])
        hash = mix(hash, item->type);
    return XXH3_64bits_withSeed(item->name, golden_grid_id_length(item->name), hash);
}

/// The first that shows speaks for all.
static void merge(golden_change *known, const golden_change *change) {
    golden_change sum =
        known->score == 0 && change->score > 0 && known->verb != GOLDEN_BLURRED ? *change : *known;
    const bool is_repeat = golden_item_is_earlier(golden_changed_item(change)) &&
                           !golden_item_is_earlier(golden_changed_item(known));
    sum.count = known->count + (is_repeat ? 0 : change->count);
    sum.old_count = known->old_count + change->old_count;
    // The draws of several passes cover the same pixels again and again.
    sum.score = golden_changed_item(change)->kind == GOLDEN_KIND_DRAW
                    ? ASSAY_MAX(known->score, change->score)
                    : known->score + change->score;
    sum.box = assay_record_box_union(known->box, change->box);
    *known = sum;
}

void golden_add_change(golden_comparison *it, golden_change change) {
    change.count = change.verb == GOLDEN_BLURRED ? change.count : 1;
    change.order = it->changes.count;
    const uint64_t family = family_of(it, &change);
    const uint64_t *known = assay_map_find(&it->families, &family, sizeof family);
    if (known)
        merge(&it->changes.items[*known], &change);
    else
        it->failed |= !ASSAY_PUSH(&it->changes, change) ||
                      !assay_map_put(&it->families, &family, sizeof family, change.order);
}

// Choosing

/// Whether a change is an instance of what a blur says.
static bool is_instance(const golden_change *change, const golden_change *blur) {
    if (change->weight != GOLDEN_STRONG)
        return false;
    if (!*blur->key)
        return blur->count < blur->old_count ? change->verb == GOLDEN_REMOVED
                                             : blur->count == blur->old_count && change->count > 1;
    const size_t length = strcspn(blur->key, "[.");
    return change->key && change->count > 1 && strcspn(change->key, "[.") == length &&
           strncmp(change->key, blur->key, length) == 0;
}

/// What the first items of several folds have in common, the rest of them are taken to have too.
static void absorb_blurs(golden_comparison *it) {
    golden_change *const first = it->changes.items, *const end = first + it->changes.count;
    for (golden_change *blur = first; blur < end; blur++) {
        for (golden_change *change = first; blur->weight == GOLDEN_VAGUE && change < end;
             change++) {
            if (!is_instance(change, blur))
                continue;
            change->has_more = change->count > 1;
            change->score += blur->score;
            change->box = assay_record_box_union(change->box, blur->box);
            blur->weight = GOLDEN_WEAK;
        }
    }
}

/// A timeline's `scatter` picks children by their places, so one child more moves other ones.
static void discount_scattering(golden_comparison *it) {
    bool has_other_structure = false;
    for (size_t at = 0; at < it->changes.count; at++)
        has_other_structure |= !it->changes.items[at].key;
    for (size_t at = 0; at < it->changes.count && has_other_structure; at++) {
        golden_change *change = &it->changes.items[at];
        const golden_item *node = change->fresh;
        if (change->key && strcmp(change->key, "position") == 0 && node->kind == GOLDEN_KIND_NODE &&
            node->parent != GOLDEN_NO_ITEM &&
            *golden_item_note(&it->fresh->of[node->kind].items[node->parent], "scatters"))
            change->weight = GOLDEN_INDIRECT;
    }
}

/// Keeps and sorts the changes down to a weight, with `must_show` only those that touch a pixel
/// that differs. False, with none dropped, if that would leave none.
static bool keep_likely(golden_comparison *it, bool must_show, golden_weight weakest) {
    size_t kept = 0;
    for (size_t at = 0; at < it->changes.count; at++) {
        const golden_change change = it->changes.items[at];
        if (change.weight <= weakest &&
            (change.score > 0 || change.weight == GOLDEN_CERTAIN || !must_show))
            it->changes.items[kept++] = change;
    }
    if (kept == 0)
        return false;
    it->changes.count = kept;
    qsort(it->changes.items, kept, sizeof *it->changes.items, by_likelihood);
    return true;
}

bool golden_rank_changes(golden_comparison *it) {
    assay_map_free(&it->families);
    if (it->changes.count == 0)
        return false;
    absorb_blurs(it);
    discount_scattering(it);
    // The box of a node is only what its drawable claims, so last come those that seem not to show.
    if (keep_likely(it, true, GOLDEN_VAGUE) || keep_likely(it, true, GOLDEN_INDIRECT) ||
        keep_likely(it, true, GOLDEN_WEAK) || keep_likely(it, false, GOLDEN_STRONG))
        return true;
    it->changes.count = 0;
    return false;
}

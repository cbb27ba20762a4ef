// Lists the differences between two aligned records.
#include "causes/changes.h"

#include <stdlib.h>

/// An item that has changed in every way is not worth more lines than this.
enum {
    MOST_VALUES_OF_AN_ITEM = 4,
    DEEPEST_USE = 40,
};

// Values

/// What an item that leaves a property out has for it, or NULL.
static const char *implied_value(const golden_comparison *it, const golden_item *item,
                                 const char *key) {
    const char *noted = golden_item_value(item, ASSAY_RECORD_NOTE, key);
    const char *type = item->kind == GOLDEN_KIND_NODE ? item->type : golden_kind_names[item->kind];
    return noted ? noted
                 : golden_item_value(golden_item_named(it->fresh, GOLDEN_KIND_DEFAULTS, type),
                                     ASSAY_RECORD_PROPERTY, key);
}

/// The values of one pair of items that are being compared.
typedef struct pair {
    golden_change model;
    const char *reported[MOST_VALUES_OF_AN_ITEM];
    size_t count;
} pair;

/// One line says that a list has changed, however many of its members have.
static bool is_reported(const pair *both, const char *key) {
    const bool is_draw = both->model.old->kind == GOLDEN_KIND_DRAW;
    const char *ends = is_draw || both->model.old->kind == GOLDEN_KIND_MATERIAL ? "[" : "[.";
    const size_t length = strcspn(key, ends);
    for (size_t at = 0; at < both->count; at++) {
        const char *known = both->reported[at];
        const bool follows_from_count = is_draw && strstr(known, " count") &&
                                        (strstr(key, "attribute ") || strstr(key, "indices"));
        if (follows_from_count || strcmp(known, "type") == 0 ||
            (strcspn(known, ends) == length && strncmp(known, key, length) == 0))
            return true;
    }
    return both->count == MOST_VALUES_OF_AN_ITEM;
}

static void compare_value(golden_comparison *it, pair *both, const golden_field *field,
                          const char *was, const char *is) {
    golden_change change = both->model;
    change.key = field->key;
    change.was = was ? was : implied_value(it, change.old, field->key);
    change.is = is ? is : implied_value(it, change.fresh, field->key);
    if ((change.was && change.is && strcmp(change.was, change.is) == 0) ||
        is_reported(both, field->key))
        return;
    // Which uniforms, samplers and attributes a draw has follows from its shaders.
    if (field->mark == ASSAY_RECORD_HINT ||
        (change.old->kind == GOLDEN_KIND_DRAW && !(change.was && change.is)))
        change.weight = GOLDEN_WEAK;
    else
        both->reported[both->count++] = field->key;
    if (change.old->kind == GOLDEN_KIND_SCENE && strcmp(field->key, "size") == 0)
        change.weight = GOLDEN_CERTAIN;
    golden_add_change(it, change);
}

/// The value of the same field in another item, where it most often has the same place.
static const char *counterpart(const golden_item *item, uint32_t at, const golden_item *other) {
    const golden_field *field = &item->fields[at];
    if (at < other->field_count && other->fields[at].mark == field->mark &&
        strcmp(other->fields[at].key, field->key) == 0)
        return other->fields[at].value;
    return golden_item_value(other, field->mark, field->key);
}

static bool is_compared(const golden_field *field) {
    return field->mark == ASSAY_RECORD_PROPERTY || field->mark == ASSAY_RECORD_HINT;
}

static void compare_values(golden_comparison *it, golden_change model) {
    pair both = {model};
    const golden_item *old = model.old, *fresh = model.fresh;
    for (uint32_t at = 0; at < fresh->field_count; at++)
        if (is_compared(&fresh->fields[at]))
            compare_value(it, &both, &fresh->fields[at], counterpart(fresh, at, old),
                          fresh->fields[at].value);
    for (uint32_t at = 0; at < old->field_count; at++)
        if (is_compared(&old->fields[at]) && !counterpart(old, at, fresh))
            compare_value(it, &both, &old->fields[at], old->fields[at].value, NULL);
}

// Nodes and draws

static golden_change between(const golden_comparison *it, golden_verb verb, const golden_item *old,
                             const golden_item *fresh) {
    golden_change change = {verb, GOLDEN_STRONG, old, fresh};
    golden_place_change(it, &change);
    // Which draws of earlier frames a record has follows from the draws of its own.
    if (verb != GOLDEN_CHANGED_VALUE && golden_item_is_earlier(golden_changed_item(&change)))
        change.weight = GOLDEN_INDIRECT;
    return change;
}

/// Whether an item has no partner, and is not just part of a larger one that has none.
static bool is_unmatched_root(const golden_side *side, uint32_t at) {
    const uint32_t parent = side->items[at].parent;
    return side->matches[at].partner == GOLDEN_NO_ITEM &&
           (parent == GOLDEN_NO_ITEM || side->matches[parent].partner != GOLDEN_NO_ITEM);
}

static void compare_item(golden_comparison *it, const golden_alignment *aligned, uint32_t at) {
    const golden_item *fresh = &aligned->fresh.items[at];
    const golden_match *match = &aligned->fresh.matches[at];
    if (is_unmatched_root(&aligned->fresh, at))
        golden_add_change(it, between(it, GOLDEN_ADDED, NULL, fresh));
    if (match->partner == GOLDEN_NO_ITEM)
        return;
    const golden_item *old = &aligned->old.items[match->partner];
    const bool has_same_parent =
        fresh->parent == GOLDEN_NO_ITEM
            ? old->parent == GOLDEN_NO_ITEM
            : old->parent != GOLDEN_NO_ITEM &&
                  aligned->fresh.matches[fresh->parent].partner == old->parent;
    if (!has_same_parent) {
        golden_add_change(it, between(it, GOLDEN_REPARENTED, old, fresh));
    } else if (match->passed != GOLDEN_NO_ITEM) {
        golden_change change = between(it, GOLDEN_REORDERED, old, fresh);
        change.other = &aligned->fresh.items[match->passed];
        golden_add_change(it, change);
    }
    compare_values(it, between(it, GOLDEN_CHANGED_VALUE, old, fresh));
}

static void compare_blurs(golden_comparison *it, const golden_items *fresh) {
    const golden_items *blurs = &it->old->of[GOLDEN_KIND_BLUR];
    for (size_t at = 0; at < blurs->count && fresh->count > 0; at++) {
        const golden_item *blur = &blurs->items[at];
        char *rest;
        const size_t first = strtoul(golden_item_note(blur, "run"), &rest, 10);
        golden_change change = {GOLDEN_BLURRED,
                                GOLDEN_VAGUE,
                                .fresh = &fresh->items[ASSAY_MIN(first, fresh->count - 1)],
                                .key = blur->name,
                                .box = blur->box,
                                .score = golden_score_box(it->map, blur->box)};
        change.count = (uint32_t)strtoul(rest, &rest, 10);
        change.old_count = (uint32_t)strtoul(rest, NULL, 10);
        golden_add_change(it, change);
    }
}

static void compare_lists(golden_comparison *it, golden_kind kind) {
    golden_alignment aligned;
    it->failed |= !golden_align(&it->old->of[kind], &it->fresh->of[kind], &aligned);
    for (uint32_t at = 0; at < aligned.old.count && !it->failed; at++)
        if (is_unmatched_root(&aligned.old, at))
            golden_add_change(it, between(it, GOLDEN_REMOVED, &aligned.old.items[at], NULL));
    for (int earlier = 0; earlier < 2; earlier++)
        for (uint32_t at = 0; at < aligned.fresh.count && !it->failed; at++)
            if (golden_item_is_earlier(&aligned.fresh.items[at]) == earlier)
                compare_item(it, &aligned, at);
    golden_alignment_free(&aligned);
    if (kind == golden_chief_kind(it->fresh))
        compare_blurs(it, &it->fresh->of[kind]);
}

// Views, files, textures and materials

/// Where a resource shows, and the node in which it shows best.
typedef struct showing {
    assay_record_box box;
    double score, best;
    const golden_item *node;
    const golden_item *latest_user;
} showing;

typedef struct showings {
    showing *of[GOLDEN_KIND_NODE];
} showings;

/// Tells all that an item uses, directly or not, that `user` shows it.
static void spread(const golden_comparison *it, const showings *shown, const golden_item *item,
                   const golden_item *user, int depth) {
    for (uint32_t at = 0; at < item->field_count && depth < DEEPEST_USE; at++) {
        const golden_field *use = &item->fields[at];
        for (golden_kind kind = GOLDEN_KIND_FILE; kind < GOLDEN_KIND_NODE; kind++) {
            const golden_item *used =
                use->mark == ASSAY_RECORD_USE && strcmp(use->key, golden_kind_names[kind]) == 0
                    ? golden_item_named(it->fresh, kind, use->value)
                    : NULL;
            showing *where = used ? &shown->of[kind][used - it->fresh->of[kind].items] : NULL;
            if (!where || where->latest_user == user)
                continue;
            const double score = golden_score_box(it->map, user->box);
            where->latest_user = user;
            where->score += score;
            if (score > 0)
                where->box = assay_record_box_union(where->box, user->box);
            if (user->kind == GOLDEN_KIND_NODE && (!where->node || score > where->best)) {
                where->node = user;
                where->best = score;
            }
            spread(it, shown, used, user, depth + 1);
        }
    }
}

static void compare_resources(golden_comparison *it) {
    showings shown = {0};
    for (golden_kind kind = GOLDEN_KIND_FILE; kind < GOLDEN_KIND_NODE; kind++) {
        shown.of[kind] = ASSAY_ARENA_NEW(&it->strings, showing, it->fresh->of[kind].count + 1);
        it->failed |= !shown.of[kind];
    }
    static const golden_kind users[] = {GOLDEN_KIND_VIEW, GOLDEN_KIND_NODE};
    for (size_t kind = 0; kind < ASSAY_COUNT(users) && !it->failed; kind++) {
        const golden_items *list = &it->fresh->of[users[kind]];
        for (size_t at = 0; at < list->count; at++)
            spread(it, &shown, &list->items[at], &list->items[at], 0);
    }
    for (golden_kind kind = GOLDEN_KIND_FILE; kind < GOLDEN_KIND_NODE && !it->failed; kind++) {
        for (size_t at = 0; at < it->fresh->of[kind].count; at++) {
            const golden_item *fresh = &it->fresh->of[kind].items[at];
            const golden_item *old = golden_item_named(it->old, kind, fresh->name);
            const showing *where = &shown.of[kind][at];
            if (old)
                compare_values(it, (golden_change){GOLDEN_CHANGED_VALUE, GOLDEN_STRONG, old, fresh,
                                                   .other = where->node, .box = where->box,
                                                   .score = where->score});
        }
    }
}

static void compare_scenes(golden_comparison *it) {
    compare_values(it, between(it, GOLDEN_CHANGED_VALUE, it->old->of[GOLDEN_KIND_SCENE].items,
                               it->fresh->of[GOLDEN_KIND_SCENE].items));
    compare_lists(it, GOLDEN_KIND_VIEW);
    compare_lists(it, GOLDEN_KIND_NODE);
    compare_resources(it);
}

/// A scene's record may have left them out; a frame of a program may have had none.
static bool has_draws(const golden_draw_record *record) {
    return golden_chief_kind(record) == GOLDEN_KIND_DRAW || record->of[GOLDEN_KIND_DRAW].count > 0;
}

void golden_find_changes(golden_comparison *it) {
    const bool is_scene = golden_chief_kind(it->old) == GOLDEN_KIND_NODE &&
                          golden_chief_kind(it->fresh) == GOLDEN_KIND_NODE;
    if (is_scene) {
        compare_scenes(it);
        if (golden_rank_changes(it))
            return;
    }
    // The draws of a scene explain what its nodes do not: a change to the engine or an extension.
    if (has_draws(it->old) && has_draws(it->fresh))
        compare_lists(it, GOLDEN_KIND_DRAW);
    golden_rank_changes(it);
}

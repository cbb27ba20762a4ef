// Aligns two trees. Nodes with ids are matched by those. Then, among the children of each pair:
// what is equal at both ends; what is equal and occurs once; between those, what is most alike in
// order; and last what is alike out of order. Views and draws are trees with one level.
#include "causes/align.h"

#include <xxhash.h>

enum {
    /// So many items of each list are weighed against each other at once.
    WINDOW = 96,
    /// Likeness, where all properties being equal gives `ALIKE`.
    ALIKE = 100,
    SAME_NAME = 60,
    SAME_CALLER = 30,
    LEAST_IN_ORDER = 20,
    LEAST_OUT_OF_ORDER = 130,
};

/// Siblings, by their places in their side's list.
typedef ASSAY_ARRAY(uint32_t) siblings;

/// Some of them.
typedef struct span {
    const uint32_t *items;
    size_t count;
} span;

typedef struct aligner {
    golden_side old, fresh;
    siblings olds, freshes;         ///< of the pair in hand
    siblings old_rest, fresh_rest;  ///< those in a gap that have no partner
    siblings ordered, tails, links; ///< see `find_order`
    uint16_t scores[WINDOW + 1][WINDOW + 1];
    bool failed;
} aligner;

static uint64_t mix(uint64_t hash, const char *text) {
    return XXH3_64bits_withSeed(text, strlen(text), hash);
}

static void add_trait(golden_match *match, uint64_t hash) {
    match->traits[hash >> 6 & 3] |= UINT64_C(1) << (hash & 63);
}

/// An item with its name and its descendants.
static uint64_t whole_hash(const golden_side *side, uint32_t at) {
    const golden_match *match = &side->matches[at];
    return mix(match->own ^ match->below * 3, side->items[at].name);
}

static bool prepare(const golden_items *items, golden_side *side) {
    *side = (golden_side){items->items, assay_allocate(items->count, sizeof *side->matches),
                          (uint32_t)items->count};
    for (uint32_t at = side->count; side->matches && at-- > 0;) {
        const golden_item *item = &side->items[at];
        golden_match *match = &side->matches[at];
        match->partner = match->passed = GOLDEN_NO_ITEM;
        for (const golden_field *it = item->fields; it < item->fields + item->field_count; it++) {
            if (it->mark != ASSAY_RECORD_PROPERTY)
                continue;
            const uint64_t hash = mix(mix(0, it->key), it->value);
            match->own += hash;
            add_trait(match, hash);
        }
        if (item->parent == GOLDEN_NO_ITEM)
            continue;
        golden_match *parent = &side->matches[item->parent];
        parent->below = parent->below * 31 + whole_hash(side, at);
        add_trait(parent, *item->name ? mix(0, item->name) : whole_hash(side, at));
    }
    return side->matches != NULL;
}

static bool is_single(const golden_side *side, uint32_t at) {
    return side->matches[at].partner == GOLDEN_NO_ITEM;
}

static void join(const aligner *self, uint32_t old, uint32_t fresh) {
    self->old.matches[old].partner = fresh;
    self->fresh.matches[fresh].partner = old;
}

static void push(aligner *self, siblings *list, uint32_t item) {
    self->failed |= !ASSAY_PUSH(list, item);
}

/// 0 for two items that cannot be the same one.
static uint32_t likeness(const aligner *self, uint32_t old, uint32_t fresh) {
    const golden_item *a = &self->old.items[old], *b = &self->fresh.items[fresh];
    const golden_match *x = &self->old.matches[old], *y = &self->fresh.matches[fresh];
    const bool has_same_name = strcmp(a->name, b->name) == 0;
    const bool is_renamed = a->kind == GOLDEN_KIND_NODE && *a->name && *b->name;
    if (strcmp(a->type, b->type) != 0 || (is_renamed && x->own != y->own))
        return 0;
    uint32_t both = 0, either = 0;
    for (size_t at = 0; at < ASSAY_COUNT(x->traits); at++) {
        both += (uint32_t)__builtin_popcountll(x->traits[at] & y->traits[at]);
        either += (uint32_t)__builtin_popcountll(x->traits[at] | y->traits[at]);
    }
    const bool has_same_caller = a->kind == GOLDEN_KIND_DRAW &&
                                 !strcmp(golden_item_note(a, "from"), golden_item_note(b, "from"));
    return ALIKE * both / ASSAY_MAX(either, 1) + (has_same_name ? SAME_NAME : 0) +
           (has_same_caller ? SAME_CALLER : 0);
}

static bool join_if_equal(const aligner *self, uint32_t old, uint32_t fresh) {
    if (is_single(&self->old, old) && is_single(&self->fresh, fresh) &&
        whole_hash(&self->old, old) == whole_hash(&self->fresh, fresh))
        join(self, old, fresh);
    return self->old.matches[old].partner == fresh;
}

static void join_equal_ends(const aligner *self, span old, span fresh) {
    const size_t shorter = ASSAY_MIN(old.count, fresh.count);
    size_t head = 0;
    while (head < shorter && join_if_equal(self, old.items[head], fresh.items[head]))
        head++;
    for (size_t tail = 1; head + tail <= shorter; tail++)
        if (!join_if_equal(self, old.items[old.count - tail], fresh.items[fresh.count - tail]))
            break;
}

/// Maps the hash of each single item to the item, or to `GOLDEN_NO_ITEM` if several have it.
static void index_singles(aligner *self, const golden_side *side, span list, assay_map *index) {
    for (size_t at = 0; at < list.count; at++) {
        if (!is_single(side, list.items[at]))
            continue;
        const uint64_t hash = whole_hash(side, list.items[at]);
        const bool is_repeated = assay_map_find(index, &hash, sizeof hash);
        self->failed |= !assay_map_put(index, &hash, sizeof hash,
                                       is_repeated ? GOLDEN_NO_ITEM : list.items[at]);
    }
}

static void join_unique(aligner *self, span old, span fresh) {
    assay_map olds = {0}, freshes = {0};
    index_singles(self, &self->old, old, &olds);
    index_singles(self, &self->fresh, fresh, &freshes);
    for (size_t at = 0; at < fresh.count && olds.count > 0; at++) {
        const uint64_t hash = whole_hash(&self->fresh, fresh.items[at]);
        const uint64_t *was = assay_map_find(&olds, &hash, sizeof hash),
                       *is = assay_map_find(&freshes, &hash, sizeof hash);
        if (was && is && *was != GOLDEN_NO_ITEM && *is == fresh.items[at])
            join(self, (uint32_t)*was, fresh.items[at]);
    }
    assay_map_free(&olds);
    assay_map_free(&freshes);
}

/// The partner of a new item, if that is among the old siblings.
static uint32_t partner_among(const aligner *self, uint32_t fresh, span old) {
    const uint32_t partner = self->fresh.matches[fresh].partner;
    return partner != GOLDEN_NO_ITEM && partner >= old.items[0] &&
                   partner <= old.items[old.count - 1] &&
                   self->old.items[partner].parent == self->old.items[old.items[0]].parent
               ? partner
               : GOLDEN_NO_ITEM;
}

/// Fills `ordered` with the most new siblings that have kept their order: a longest rising run.
static void find_order(aligner *self, span old, span fresh) {
    self->ordered.count = self->tails.count = 0;
    self->failed |= !ASSAY_RESERVE(&self->links, fresh.count) ||
                    !ASSAY_RESERVE(&self->tails, fresh.count) ||
                    !ASSAY_RESERVE(&self->ordered, fresh.count);
    if (self->failed)
        return;
    uint32_t *tails = self->tails.items, *links = self->links.items;
    size_t length = 0;
    for (uint32_t at = 0; at < fresh.count; at++) {
        const uint32_t partner = partner_among(self, fresh.items[at], old);
        if (partner == GOLDEN_NO_ITEM)
            continue;
        size_t low = 0;
        for (size_t high = length; low < high;) {
            const size_t middle = (low + high) / 2;
            if (self->fresh.matches[fresh.items[tails[middle]]].partner < partner)
                low = middle + 1;
            else
                high = middle;
        }
        links[at] = low > 0 ? tails[low - 1] : 0;
        tails[low] = at;
        length = ASSAY_MAX(length, low + 1);
    }
    self->ordered.count = length;
    for (uint32_t at = length > 0 ? tails[length - 1] : 0; length-- > 0; at = links[at])
        self->ordered.items[length] = fresh.items[at];
}

static span after(span list, size_t skipped) {
    return (span){list.items + skipped, list.count - skipped};
}

static uint32_t gain(const aligner *self, uint32_t old, uint32_t fresh) {
    const uint32_t score = likeness(self, old, fresh);
    return score >= LEAST_IN_ORDER ? score : 0;
}

/// Finds the likest pairs in order, a window at a time. Only the first half of a window is
/// believed, unless the lists end in it.
static void join_alike_in_order(aligner *self, span old, span fresh) {
    while (old.count > 0 && fresh.count > 0) {
        const size_t rows = ASSAY_MIN(old.count, WINDOW), columns = ASSAY_MIN(fresh.count, WINDOW);
        uint16_t(*best)[WINDOW + 1] = self->scores;
        for (size_t y = rows + 1; y-- > 0;) {
            for (size_t x = columns + 1; x-- > 0;) {
                best[y][x] = 0;
                if (y == rows || x == columns)
                    continue;
                const uint32_t joined =
                    best[y + 1][x + 1] + gain(self, old.items[y], fresh.items[x]);
                best[y][x] = (uint16_t)ASSAY_MAX(joined, ASSAY_MAX(best[y + 1][x], best[y][x + 1]));
            }
        }
        const size_t trusted = rows == old.count && columns == fresh.count ? WINDOW : WINDOW / 2;
        size_t y = 0, x = 0;
        while (y < ASSAY_MIN(rows, trusted) && x < ASSAY_MIN(columns, trusted)) {
            const uint32_t gained = gain(self, old.items[y], fresh.items[x]);
            if (gained > 0 && best[y][x] == best[y + 1][x + 1] + gained)
                join(self, old.items[y++], fresh.items[x++]);
            else if (best[y][x] == best[y + 1][x])
                y++;
            else
                x++;
        }
        old = after(old, y);
        fresh = after(fresh, x);
    }
}

/// Takes the items before `end` from a list, and gives the single ones.
static span take_singles(aligner *self, const golden_side *side, span *list, uint32_t end,
                         siblings *singles) {
    singles->count = 0;
    for (; list->count > 0 && list->items[0] < end; *list = after(*list, 1))
        if (is_single(side, list->items[0]))
            push(self, singles, list->items[0]);
    return (span){singles->items, singles->count};
}

static void join_gaps(aligner *self, span old, span fresh) {
    find_order(self, old, fresh);
    for (size_t at = 0; at <= self->ordered.count; at++) {
        const bool is_last = at == self->ordered.count;
        const uint32_t end = is_last ? GOLDEN_NO_ITEM : self->ordered.items[at];
        const uint32_t old_end = is_last ? GOLDEN_NO_ITEM : self->fresh.matches[end].partner;
        const span olds = take_singles(self, &self->old, &old, old_end, &self->old_rest);
        const span freshes = take_singles(self, &self->fresh, &fresh, end, &self->fresh_rest);
        if (olds.count == 1 && freshes.count == 1 && likeness(self, *olds.items, *freshes.items))
            join(self, *olds.items, *freshes.items);
        else
            join_alike_in_order(self, olds, freshes);
    }
}

static void join_alike_out_of_order(aligner *self, span old, span fresh) {
    const span olds = take_singles(self, &self->old, &old, GOLDEN_NO_ITEM, &self->old_rest);
    const span freshes =
        take_singles(self, &self->fresh, &fresh, GOLDEN_NO_ITEM, &self->fresh_rest);
    for (size_t x = 0; x < freshes.count && olds.count <= WINDOW; x++) {
        uint32_t likest = GOLDEN_NO_ITEM, best = LEAST_OUT_OF_ORDER;
        for (size_t y = 0; y < olds.count; y++) {
            const uint32_t score = likeness(self, olds.items[y], freshes.items[x]);
            if (score > best && is_single(&self->old, olds.items[y])) {
                likest = olds.items[y];
                best = score;
            }
        }
        if (likest != GOLDEN_NO_ITEM)
            join(self, likest, freshes.items[x]);
    }
}

static void mark_reordered(aligner *self, span old, span fresh) {
    find_order(self, old, fresh);
    const siblings *ordered = &self->ordered;
    for (size_t at = 0, next = 0; at < fresh.count && ordered->count > 0; at++) {
        const uint32_t item = fresh.items[at], partner = partner_among(self, item, old);
        if (next < ordered->count && ordered->items[next] == item) {
            next++;
        } else if (partner != GOLDEN_NO_ITEM) {
            const bool is_later =
                next == ordered->count ||
                (next > 0 && self->fresh.matches[ordered->items[next - 1]].partner > partner);
            self->fresh.matches[item].passed = ordered->items[next - is_later];
        }
    }
}

static span list_children(aligner *self, const golden_side *side, uint32_t parent, bool earlier,
                          siblings *children) {
    const uint32_t end = parent == GOLDEN_NO_ITEM ? side->count : side->items[parent].end;
    children->count = 0;
    for (uint32_t at = parent + 1; at < end; at = side->items[at].end)
        if (golden_item_is_earlier(&side->items[at]) == earlier)
            push(self, children, at);
    return (span){children->items, children->count};
}

static void align_children(aligner *self, uint32_t old_parent, uint32_t parent, bool earlier) {
    const span old = list_children(self, &self->old, old_parent, earlier, &self->olds);
    const span fresh = list_children(self, &self->fresh, parent, earlier, &self->freshes);
    if (old.count == 0 || fresh.count == 0)
        return;
    join_equal_ends(self, old, fresh);
    join_unique(self, old, fresh);
    join_gaps(self, old, fresh);
    join_alike_out_of_order(self, old, fresh);
    // Nodes that have no parent are in no order.
    if (parent != GOLDEN_NO_ITEM || self->fresh.items->kind != GOLDEN_KIND_NODE)
        mark_reordered(self, old, fresh);
}

static void join_by_id(aligner *self) {
    assay_map ids = {0};
    for (uint32_t at = self->old.count; at-- > 0;)
        if (self->old.items[at].kind != GOLDEN_KIND_DRAW && *self->old.items[at].name)
            self->failed |= !assay_map_put_string(&ids, self->old.items[at].name, at);
    for (uint32_t at = 0; at < self->fresh.count; at++) {
        const uint64_t *old = assay_map_find_string(&ids, self->fresh.items[at].name);
        if (old && is_single(&self->old, (uint32_t)*old))
            join(self, (uint32_t)*old, at);
    }
    assay_map_free(&ids);
}

static void align(aligner *self) {
    join_by_id(self);
    align_children(self, GOLDEN_NO_ITEM, GOLDEN_NO_ITEM, true);
    align_children(self, GOLDEN_NO_ITEM, GOLDEN_NO_ITEM, false);
    for (uint32_t at = 0; at < self->fresh.count && !self->failed; at++)
        if (!is_single(&self->fresh, at))
            align_children(self, self->fresh.matches[at].partner, at, false);
}

bool golden_align(const golden_items *old, const golden_items *fresh, golden_alignment *alignment) {
    *alignment = (golden_alignment){0};
    if (!prepare(old, &alignment->old) || !prepare(fresh, &alignment->fresh))
        return false;
    aligner self = {alignment->old, alignment->fresh};
    align(&self);
    siblings *const lists[] = {&self.olds,    &self.freshes, &self.old_rest, &self.fresh_rest,
                               &self.ordered, &self.tails,   &self.links};
    for (size_t at = 0; at < ASSAY_COUNT(lists); at++)
        ASSAY_ARRAY_FREE(lists[at]);
    return !self.failed;
}

void golden_alignment_free(golden_alignment *alignment) {
    assay_free(alignment->old.matches);
    assay_free(alignment->fresh.matches);
}

// Folds: how a record of a hundred thousand nodes or draws fits in 20 KB and still names the one
// that changed.
//
// A fold stands for a run of items. It has their number, a hash of their lines, and the exclusive
// or of those lines. On a difference the new items are all at hand. A run whose hash is found among
// them is copied from there. So is one that only has lines added in one place. If one line of a run
// was changed or removed, the exclusive or gives the old line back, as a parity disk does, and the
// hash says where it belongs. For any other run there is its first item, and a hash of each
// property: enough to say what differs, but not in which item.
#include "causes/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

/// The hash of a run is a polynomial in this, so that of any run follows from those of prefixes.
static const uint64_t base = 0x9e3779b97f4a7c15;

/// Lines that are searched for a run, beyond what the change in their number accounts for.
enum {
    SEARCH_MARGIN = 4096
};

/// The essences of a list of items.
typedef struct lines {
    const golden_item *items;
    size_t count;
    assay_text text;
    size_t *starts;     ///< in `text`; one more than there are lines
    uint64_t *prefixes; ///< likewise: the hash of the run before each line
} lines;

static bool spell(const golden_items *items, lines *all) {
    *all = (lines){items->items, items->count,
                   .starts = assay_allocate(items->count + 1, sizeof *all->starts),
                   .prefixes = assay_allocate(items->count + 1, sizeof *all->prefixes)};
    for (size_t at = 0; all->starts && all->prefixes && at < all->count; at++) {
        golden_item_write(&all->items[at], true, &all->text);
        if (all->text.failed)
            return false;
        all->starts[at + 1] = all->text.length;
        all->prefixes[at + 1] =
            all->prefixes[at] * base +
            XXH3_64bits(all->text.data + all->starts[at], all->text.length - all->starts[at]);
    }
    return all->starts && all->prefixes;
}

static void free_lines(lines *all) {
    assay_text_free(&all->text);
    assay_free(all->starts);
    assay_free(all->prefixes);
}

static uint64_t power(size_t exponent) {
    uint64_t result = 1;
    for (uint64_t square = base; exponent > 0; exponent /= 2, square *= square)
        result *= exponent % 2 ? square : 1;
    return result;
}

/// Lines from `first` up to `end`.
typedef struct run {
    size_t first, end;
} run;

static uint64_t hash_of(const lines *all, run it) {
    return all->prefixes[it.end] - all->prefixes[it.first] * power(it.end - it.first);
}

static bool widen(assay_bytes *parity, size_t size) {
    while (parity->count < size)
        if (!ASSAY_PUSH(parity, 0))
            return false;
    return true;
}

static bool toggle(assay_bytes *parity, const lines *all, run it) {
    for (size_t line = it.first; line < it.end; line++) {
        const size_t start = all->starts[line], length = all->starts[line + 1] - start;
        if (!widen(parity, length))
            return false;
        for (size_t at = 0; at < length; at++)
            parity->items[at] ^= (uint8_t)all->text.data[start + at];
    }
    return true;
}

/// A hash of one property's values, in any order.
typedef struct digest {
    const char *key;
    uint16_t sum;
} digest;

typedef ASSAY_ARRAY(digest) digests;

/// Leaves out the first item, which a fold has in full.
static bool digest_properties(const lines *all, run it, digests *found) {
    assay_map places = {0};
    bool has_room = true;
    for (const golden_item *item = all->items + it.first + 1; item < all->items + it.end; item++) {
        const uint64_t seed = XXH3_64bits(item->name, strlen(item->name));
        for (const golden_field *field = item->fields;
             has_room && field < item->fields + item->field_count; field++) {
            if (field->mark != ASSAY_RECORD_PROPERTY)
                continue;
            const uint64_t *known = assay_map_find_string(&places, field->key);
            const size_t place = known ? *known : found->count;
            has_room = known || (assay_map_put_string(&places, field->key, place) &&
                                 ASSAY_PUSH(found, (digest){field->key}));
            if (has_room)
                found->items[place].sum +=
                    (uint16_t)XXH3_64bits_withSeed(field->value, strlen(field->value), seed);
        }
    }
    assay_map_free(&places);
    return has_room;
}

static assay_record_box box_of(const lines *all, run it) {
    assay_record_box box = {0};
    for (size_t at = it.first; at < it.end; at++)
        box = assay_record_box_union(box, all->items[at].box);
    return box;
}

static void add_number(assay_text *text, const char *key, uint64_t number) {
    assay_record_key(text, ASSAY_RECORD_NOTE, key, NULL);
    assay_text_format(text, "%" PRIx64, number);
}

static uint64_t number_in(const golden_item *fold, const char *key) {
    return strtoull(golden_item_note(fold, key), NULL, 16);
}

static void write_fold(const lines *all, run it, assay_text *text) {
    assay_bytes parity = {0};
    digests properties = {0};
    text->failed |= !toggle(&parity, all, it) || !digest_properties(all, it, &properties);
    assay_record_item(text, golden_kind_names[GOLDEN_KIND_FOLD]);
    add_number(text, "count", it.end - it.first);
    add_number(text, "hash", hash_of(all, it));
    assay_record_key(text, ASSAY_RECORD_NOTE, "parity", NULL);
    for (size_t at = 0; at < parity.count; at++)
        assay_text_format(text, "%02x", parity.items[at]);
    for (size_t at = 0; at < properties.count; at++) {
        assay_record_key(text, ASSAY_RECORD_PROPERTY, properties.items[at].key, NULL);
        assay_text_format(text, "%x", properties.items[at].sum);
    }
    assay_record_box_field(text, ASSAY_RECORD_BOX, box_of(all, it));
    golden_item_write(&all->items[it.first], false, text);
    ASSAY_ARRAY_FREE(&parity);
    ASSAY_ARRAY_FREE(&properties);
}

void golden_fold(const golden_items *items, size_t count, assay_text *text) {
    lines all;
    text->failed |= !spell(items, &all);
    const size_t length = (all.count + count - 1) / count;
    for (run it = {0}; it.end < all.count && !text->failed; it.first = it.end) {
        // A large container starts a fold, so that it is known by name if it is removed.
        do
            it.end++;
        while (it.end < all.count && it.end - it.first < length &&
               all.items[it.end].end - it.end <= length);
        write_fold(&all, it, text);
    }
    free_lines(&all);
}

// Unfolding

typedef struct unfolder {
    const golden_draw_record *record; ///< the new one
    lines fresh;
    const golden_items *folds, *firsts;
    assay_text *text;
} unfolder;

static size_t count_of(const unfolder *self, size_t fold) {
    return ASSAY_MIN(number_in(&self->folds->items[fold], "count"), UINT32_MAX);
}

static void copy(const unfolder *self, run it) {
    for (size_t at = it.first; at < it.end; at++)
        golden_item_write(&self->fresh.items[at], false, self->text);
}

static bool read_parity(const golden_item *fold, assay_bytes *parity) {
    for (const char *at = golden_item_note(fold, "parity"); at[0] && at[1]; at += 2)
        if (!ASSAY_PUSH(parity, (uint8_t)strtoul((const char[]){at[0], at[1], 0}, NULL, 16)))
            return false;
    return true;
}

/// Tries whether the fold is the run with `taken` of its lines giving way to the one in `parity`,
/// if that holds any. If so, writes it.
static bool try_repair(const unfolder *self, const golden_item *fold, run it, run taken,
                       const assay_bytes *parity) {
    const char *line = (const char *)parity->items;
    const size_t length = strnlen(line, parity->count);
    const run before = {it.first, taken.first}, after = {taken.end, it.end};
    uint64_t hash = hash_of(&self->fresh, before);
    if (length > 0)
        hash = hash * base + XXH3_64bits(line, length);
    if (hash * power(after.end - after.first) + hash_of(&self->fresh, after) !=
        number_in(fold, "hash"))
        return false;
    copy(self, before);
    assay_text_append(self->text, line, length);
    if (length > 0)
        assay_record_box_field(self->text, ASSAY_RECORD_BOX, fold->box);
    if (length > 0 && taken.end > taken.first &&
        golden_item_is_earlier(&self->fresh.items[taken.first]))
        assay_record_field(self->text, ASSAY_RECORD_NOTE, "earlier", "yes");
    copy(self, after);
    return true;
}

static bool repair_insertion(const unfolder *self, const golden_item *fold, run it, size_t added) {
    const assay_bytes no_line = {(uint8_t[1]){0}, 1};
    for (size_t at = it.first; at + added <= it.end; at++)
        if (try_repair(self, fold, it, (run){at, at + added}, &no_line))
            return true;
    return false;
}

static bool repair(const unfolder *self, size_t index, run it) {
    const golden_item *fold = &self->folds->items[index];
    const size_t was = count_of(self, index), is = it.end - it.first;
    if (is > was)
        return repair_insertion(self, fold, it, is - was);
    if (was > is + 1)
        return false;
    assay_bytes parity = {0};
    const bool has_room =
        read_parity(fold, &parity) && widen(&parity, 1) && toggle(&parity, &self->fresh, it);
    self->text->failed |= !has_room;
    const size_t taken_count = was == is;
    bool is_repaired = false;
    for (size_t at = it.first; has_room && !is_repaired && at + taken_count <= it.end; at++) {
        const run taken = {at, at + taken_count};
        toggle(&parity, &self->fresh, taken);
        is_repaired = try_repair(self, fold, it, taken, &parity);
        toggle(&parity, &self->fresh, taken);
    }
    ASSAY_ARRAY_FREE(&parity);
    return is_repaired;
}

/// `property` is "" if the items are other ones, or in another order.
static void write_blur(const unfolder *self, size_t fold, run it, const char *property) {
    assay_text *text = self->text;
    assay_record_item(text, golden_kind_names[GOLDEN_KIND_BLUR]);
    assay_record_key(text, ASSAY_RECORD_NAME, "", NULL);
    assay_text_add(text, property);
    assay_record_key(text, ASSAY_RECORD_NOTE, "run", NULL);
    assay_text_format(text, "%zu %zu %zu", it.first, it.end - it.first, count_of(self, fold));
    assay_record_box_field(
        text, ASSAY_RECORD_BOX,
        assay_record_box_union(self->folds->items[fold].box, box_of(&self->fresh, it)));
}

/// Writes a blur for each property whose digest differs, and says whether one does.
static bool blur_properties(const unfolder *self, size_t index, run it) {
    const golden_item *fold = &self->folds->items[index];
    digests fresh = {0};
    self->text->failed |= !digest_properties(&self->fresh, it, &fresh);
    const size_t length = self->text->length;
    for (const digest *each = fresh.items; each && each < fresh.items + fresh.count; each++) {
        const char *stored = golden_item_value(fold, ASSAY_RECORD_PROPERTY, each->key);
        if (!stored || strtoul(stored, NULL, 16) != each->sum)
            write_blur(self, index, it, each->key);
    }
    for (const golden_field *field = fold->fields; field < fold->fields + fold->field_count;
         field++) {
        bool is_gone = field->mark == ASSAY_RECORD_PROPERTY;
        for (size_t at = 0; is_gone && at < fresh.count; at++)
            is_gone = strcmp(fresh.items[at].key, field->key) != 0;
        if (is_gone)
            write_blur(self, index, it, field->key);
    }
    ASSAY_ARRAY_FREE(&fresh);
    return self->text->length > length;
}

/// `is_aligned` says that the run is sure to start where the fold did.
static void restore(const unfolder *self, size_t index, run it, bool is_aligned) {
    if (repair(self, index, it))
        return;
    const golden_item *first = &self->firsts->items[index];
    const bool is_same_run = is_aligned && it.end - it.first == count_of(self, index) &&
                             it.end > it.first &&
                             strcmp(first->name, self->fresh.items[it.first].name) == 0 &&
                             first->depth == self->fresh.items[it.first].depth;
    if (!is_same_run || !blur_properties(self, index, it))
        write_blur(self, index, it, "");
    if (is_same_run)
        golden_item_write(first, false, self->text);
    copy(self, (run){it.first + is_same_run, it.end});
    const bool has_id = first->kind == GOLDEN_KIND_NODE && *first->name;
    const bool is_gone =
        has_id ? !golden_item_named(self->record, first->kind, first->name) : it.first == it.end;
    if (!is_same_run && is_gone)
        golden_item_write(first, false, self->text);
}

/// Shares the lines between two folds that were found among the folds that were not. If there are
/// none of those, the lines are left out, and so are seen to have been added.
static void restore_gap(const unfolder *self, run folds, run gap) {
    size_t total = 0;
    for (size_t fold = folds.first; fold < folds.end; fold++)
        total += count_of(self, fold);
    const bool is_aligned = total == gap.end - gap.first;
    for (size_t fold = folds.first; fold < folds.end; fold++) {
        const size_t end =
            fold + 1 == folds.end ? gap.end : ASSAY_MIN(gap.first + count_of(self, fold), gap.end);
        restore(self, fold, (run){gap.first, end}, is_aligned);
        gap.first = end;
    }
}

/// Finds a fold's lines from `least` on, as near to `expected` as they are.
static bool find(const unfolder *self, size_t fold, size_t least, size_t expected, size_t reach,
                 run *found) {
    const lines *all = &self->fresh;
    const size_t count = count_of(self, fold);
    const uint64_t hash = number_in(&self->folds->items[fold], "hash"), shift = power(count);
    for (size_t step = 0; step <= 2 * reach; step++) {
        const size_t first = step % 2 ? expected - (step + 1) / 2 : expected + step / 2;
        if (first < least || first > all->count || count > all->count - first)
            continue;
        *found = (run){first, first + count};
        if (all->prefixes[found->end] - all->prefixes[first] * shift == hash)
            return true;
    }
    return false;
}

static void unfold(const unfolder *self) {
    const size_t fold_count = ASSAY_MIN(self->folds->count, self->firsts->count);
    size_t total = 0;
    for (size_t fold = 0; fold < fold_count; fold++)
        total += count_of(self, fold);
    const size_t count = self->fresh.count;
    const size_t reach =
        ASSAY_MIN(SEARCH_MARGIN + ASSAY_MAX(total, count) - ASSAY_MIN(total, count), count);
    size_t pending = 0, done = 0, expected = 0;
    for (size_t fold = 0; fold < fold_count; fold++) {
        run found;
        if (!find(self, fold, done, expected, reach, &found)) {
            expected += count_of(self, fold);
            continue;
        }
        restore_gap(self, (run){pending, fold}, (run){done, found.first});
        copy(self, found);
        pending = fold + 1;
        done = expected = found.end;
    }
    restore_gap(self, (run){pending, fold_count}, (run){done, count});
}

void golden_unfold(const golden_draw_record *old, const golden_draw_record *fresh,
                   assay_text *text) {
    unfolder self = {fresh, .folds = &old->of[GOLDEN_KIND_FOLD],
                     .firsts = &old->of[golden_chief_kind(old)], .text = text};
    if (spell(&fresh->of[golden_chief_kind(old)], &self.fresh))
        unfold(&self);
    else
        text->failed = true;
    free_lines(&self.fresh);
}

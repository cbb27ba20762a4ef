// libFuzzer's mutations for JSON and XML. Most changes to single bytes end in the parser, which is
// not ours, so these change whole values, members and lines instead.
#include "assay/random.h"
#include "base/memory.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t room, unsigned seed);

/// A value in a JSON tree.
typedef struct place {
    json_t *parent, *value;
    const char *key; ///< NULL in a list
    size_t index;
    const char *context; ///< The nearest key above its own.
} place;

typedef ASSAY_ARRAY(place) places;

static size_t below(assay_random *random, size_t count) {
    return assay_random_below(random, (uint32_t)count);
}

/// Small, at the edge of a type, or far out: numbers between these only make an input slow.
static const char *odd_number(assay_random *random) {
    static const char *const numbers[] = {
        "0",          "1",          "2",           "3",          "4",          "5",
        "7",          "16",         "33",          "255",        "-1",         "-40",
        "0.5",        "-0.25",      "0.001",       "1e-30",      "1e-45",      "1e9",
        "1e20",       "3e38",       "-3e38",       "1e300",      "16777217",   "268435457",
        "2147483647", "2147483648", "-2147483648", "4294967295", "4294967296", "9007199254740993"};
    return numbers[below(random, ASSAY_COUNT(numbers))];
}

static void gather(json_t *parent, const char *own_key, places *found) {
    enum {
        MOST_NUMBERS = 6 // Of a long list, so that it does not draw all the changes.
    };
    const char *key;
    size_t index;
    json_t *value;
    json_object_foreach(parent, key, value) {
        if (ASSAY_PUSH(found, ((place){parent, value, key, 0, own_key})))
            gather(value, key, found);
    }
    json_array_foreach(parent, index, value) {
        if ((index < MOST_NUMBERS || !json_is_number(value)) &&
            ASSAY_PUSH(found, ((place){parent, value, NULL, index, own_key})))
            gather(value, own_key, found);
    }
}

static bool is_like(const place *a, const place *b) {
    return !a->key == !b->key && strcmp(a->context, b->context) == 0;
}

/// Any place in a tree; mostly, if there is one, a place that stands where `model` stands in its.
static place choose(json_t *root, const place *model, assay_random *random) {
    places all = {0};
    gather(root, "", &all);
    place chosen = {0};
    const size_t tries = model && below(random, 8) ? all.count * 2 : 1;
    for (size_t i = 0; all.count && i < tries && (i == 0 || !is_like(&chosen, model)); i++)
        chosen = all.items[below(random, all.count)];
    ASSAY_ARRAY_FREE(&all);
    return chosen;
}

static void replace(place at, json_t *value) {
    if (at.key)
        json_object_set_new(at.parent, at.key, value);
    else
        json_array_set_new(at.parent, at.index, value);
}

/// Puts a copy of any member or item of `donor` into `root`.
static void graft(json_t *root, json_t *donor, assay_random *random) {
    const place from = choose(donor, NULL, random);
    const place to = from.value ? choose(root, &from, random) : from;
    if (!to.value)
        return;
    json_t *copy = json_deep_copy(from.value);
    if (!to.key)
        json_array_insert_new(to.parent, to.index, copy);
    else
        json_object_set_new(to.parent, from.key && below(random, 8) ? from.key : to.key, copy);
}

/// Long strings are base64, and stay so.
static json_t *changed_string(const json_t *string, assay_random *random) {
    enum {
        LONG = 100,
        GROWTH = 16
    };
    size_t length = json_string_length(string);
    char *text = assay_allocate(length + GROWTH, 1);
    memcpy(text, json_string_value(string), length);
    if (length < LONG)
        length = LLVMFuzzerMutate((uint8_t *)text, length, length + GROWTH);
    else
        memset(text + below(random, length - 4), "A/f+g"[below(random, 5)], 1 + below(random, 4));
    json_t *changed = json_stringn(text, length);
    assay_free(text);
    return changed ? changed : json_string("");
}

static void change_tree(json_t *root, assay_random *random) {
    static const char *const strangers[] = {"null", "true", "false", "[]", "{}", "\"\"", "[[]]"};
    const place at = choose(root, NULL, random);
    const size_t kind = below(random, 10);
    if (!at.value || kind < 2)
        graft(root, root, random);
    else if (kind == 2)
        replace(at, json_loads(strangers[below(random, ASSAY_COUNT(strangers))], JSON_DECODE_ANY,
                               NULL));
    else if (kind > 3 && json_is_number(at.value))
        replace(at, json_loads(odd_number(random), JSON_DECODE_ANY, NULL));
    else if (kind > 3 && json_is_string(at.value))
        replace(at, changed_string(at.value, random));
    else if (at.key)
        json_object_del(at.parent, at.key);
    else
        json_array_remove(at.parent, at.index);
}

/// Writes the tree, and frees it. Returns 0, which libFuzzer passes over, if there is no room.
static size_t spell(json_t *root, uint8_t *out, size_t room) {
    const size_t size = json_dumpb(root, NULL, 0, JSON_COMPACT);
    const size_t written = size <= room ? json_dumpb(root, (char *)out, room, JSON_COMPACT) : 0;
    json_decref(root);
    return written;
}

/// Some bytes of a text.
typedef struct span {
    size_t start, end;
} span;

static bool is_in_number(uint8_t byte) {
    return isdigit(byte) || byte == '.' || byte == '-';
}

static bool is_in_line(uint8_t byte) {
    return byte != '\n';
}

/// The first run of bytes of a kind from a random place on.
static span any_run(const uint8_t *text, size_t size, bool (*is_in)(uint8_t),
                    assay_random *random) {
    span run = {size ? below(random, size) : 0};
    while (run.start < size && !is_in(text[run.start]))
        run.start++;
    for (run.end = run.start; run.end < size && is_in(text[run.end]);)
        run.end++;
    while (run.start > 0 && is_in(text[run.start - 1]))
        run.start--;
    return run;
}

static size_t splice(uint8_t *text, size_t size, size_t room, span gap, const void *added,
                     size_t length) {
    const size_t new_size = size - (gap.end - gap.start) + length;
    if (new_size > room)
        return 0;
    memmove(text + gap.start + length, text + gap.end, size - gap.end);
    memcpy(text + gap.start, added, length);
    return new_size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    assay_random random = {seed};
    if (below(&random, 8) == 0)
        return LLVMFuzzerMutate(bytes, size, room);
    json_t *root = json_loadb((const char *)bytes, size, 0, NULL);
    if (root) {
        change_tree(root, &random);
        return spell(root, bytes, room);
    }
    if (size == 0 || bytes[0] != '<')
        return LLVMFuzzerMutate(bytes, size, room);
    const bool drops_line = below(&random, 5) == 0;
    const span gap = any_run(bytes, size, drops_line ? is_in_line : is_in_number, &random);
    const char *added = drops_line ? "" : odd_number(&random);
    return splice(bytes, size, room, gap, added, strlen(added));
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t room, unsigned seed) {
    assay_random random = {seed};
    json_t *root = json_loadb((const char *)first, first_size, 0, NULL);
    if (root) {
        json_t *donor = json_loadb((const char *)second, second_size, 0, NULL);
        graft(root, donor, &random);
        json_decref(donor);
        return spell(root, out, room);
    }
    if (first_size > room)
        return 0;
    memcpy(out, first, first_size);
    const span line = any_run(second, second_size, is_in_line, &random);
    const size_t at = any_run(first, first_size, is_in_line, &random).start;
    return splice(out, first_size, room, (span){at, at}, second + line.start,
                  line.end - line.start);
}

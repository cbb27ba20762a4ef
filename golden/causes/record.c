// Reads draw records, and cuts them down to what a PNG may carry.
#include "causes/record.h"

#include "formats/image.h"

#include <stdlib.h>

enum {
    /// A record may add this many bytes to a PNG, or a quarter of its size if that is more.
    LEAST_ROOM = 20000,
    ROOM_DIVISOR = 4,
    /// Text that is this many times the room is not worth an attempt to compress it.
    BEST_COMPRESSION = 48,
    /// A fold takes about this much room.
    FOLD_SIZE = 80,
    FAR_AWAY = 1 << 20,
};

const char *const golden_kind_names[GOLDEN_KIND_COUNT] = {
    "scene", "view",  "file", "texture", "material", "node",
    "draw",  "lines", "fold", "source",  "defaults", "blur",
};

static assay_record_box read_box(const char *text) {
    int32_t numbers[4];
    for (size_t at = 0; at < ASSAY_COUNT(numbers); at++) {
        char *end;
        const long number = strtol(text, &end, 10);
        numbers[at] = (int32_t)ASSAY_CLAMP(number, 0, FAR_AWAY);
        text = end + (*end == ',');
    }
    return (assay_record_box){numbers[0], numbers[1], numbers[0] + numbers[2],
                              numbers[1] + numbers[3]};
}

static void take_field(golden_item *item, golden_field field, golden_field *fields) {
    switch (field.mark) {
    case ASSAY_RECORD_NAME: item->name = field.value; return;
    case ASSAY_RECORD_DEPTH: item->depth = (uint32_t)strtoul(field.value, NULL, 10); return;
    case ASSAY_RECORD_BOX: item->box = read_box(field.value); return;
    case ASSAY_RECORD_SPOT: item->spot = read_box(field.value); return;
    default: fields[item->field_count++] = field;
    }
    if (field.mark == ASSAY_RECORD_PROPERTY && strcmp(field.key, "type") == 0)
        item->type = field.value;
}

static bool read_item(golden_draw_record *record, char *line) {
    size_t tabs = 0;
    for (const char *at = line; (at = strchr(at, '\t')); at++)
        tabs++;
    const char *kind = strsep(&line, "\t");
    golden_item item = {.name = "", .type = ""};
    while (item.kind < GOLDEN_KIND_COUNT && strcmp(golden_kind_names[item.kind], kind) != 0)
        item.kind++;
    if (item.kind == GOLDEN_KIND_COUNT)
        return true;
    golden_field *fields = ASSAY_ARENA_NEW(&record->memory, golden_field, tabs + 1);
    if (!fields)
        return false;
    item.fields = fields;
    while (line) {
        char *value = strsep(&line, "\t");
        const char mark = *value;
        value += mark != '\0';
        const char *key = strsep(&value, "=");
        // Where the engine calls GL differs from build to build, and a scene's golden must not.
        const bool is_engine_caller = record->of[GOLDEN_KIND_SCENE].count > 0 &&
                                      mark == ASSAY_RECORD_NOTE && strcmp(key, "from") == 0;
        if (value && !is_engine_caller)
            take_field(&item, (golden_field){(assay_record_mark)mark, key, value}, fields);
    }
    golden_items *items = &record->of[item.kind];
    assay_map *names = &record->by_name[item.kind];
    return (item.kind == GOLDEN_KIND_DRAW || assay_map_find_string(names, item.name) ||
            assay_map_put_string(names, item.name, items->count)) &&
           ASSAY_PUSH(items, item);
}

/// Finds each item's place in the tree that the depths describe.
static void link_items(golden_items *list) {
    golden_item *items = list->items;
    for (uint32_t at = 0; at < list->count; at++) {
        uint32_t above = at - 1, sibling = GOLDEN_NO_ITEM;
        for (; above != GOLDEN_NO_ITEM && items[above].depth >= items[at].depth;
             above = items[above].parent)
            sibling = above;
        items[at].parent = above;
        items[at].place = sibling == GOLDEN_NO_ITEM ? 0 : items[sibling].place + 1;
        items[at].end = at + 1;
    }
    for (size_t at = list->count; at-- > 0;) {
        if (items[at].parent == GOLDEN_NO_ITEM)
            continue;
        golden_item *parent = &items[items[at].parent];
        parent->end = ASSAY_MAX(parent->end, items[at].end);
        parent->box = assay_record_box_union(parent->box, items[at].box);
    }
}

bool golden_draw_record_read(const char *text, golden_draw_record *record) {
    *record = (golden_draw_record){0};
    char *rest = assay_arena_string(&record->memory, text);
    if (!rest)
        return false;
    if (strcmp(strsep(&rest, "\n"), ASSAY_RECORD_HEADING) != 0)
        return true;
    while (rest)
        if (!read_item(record, strsep(&rest, "\n")))
            return false;
    link_items(&record->of[GOLDEN_KIND_VIEW]);
    link_items(&record->of[GOLDEN_KIND_NODE]);
    link_items(&record->of[GOLDEN_KIND_DRAW]);
    return true;
}

void golden_draw_record_free(golden_draw_record *record) {
    for (golden_kind kind = 0; kind < GOLDEN_KIND_COUNT; kind++) {
        ASSAY_ARRAY_FREE(&record->of[kind]);
        assay_map_free(&record->by_name[kind]);
    }
    assay_arena_free(&record->memory);
}

const golden_item *golden_item_named(const golden_draw_record *record, golden_kind kind,
                                     const char *name) {
    const uint64_t *place = assay_map_find_string(&record->by_name[kind], name);
    return place ? &record->of[kind].items[*place] : NULL;
}

const char *golden_item_value(const golden_item *item, assay_record_mark mark, const char *key) {
    for (uint32_t at = 0; item && at < item->field_count; at++)
        if (item->fields[at].mark == mark && strcmp(item->fields[at].key, key) == 0)
            return item->fields[at].value;
    return NULL;
}

const char *golden_item_note(const golden_item *item, const char *key) {
    const char *value = golden_item_value(item, ASSAY_RECORD_NOTE, key);
    return value ? value : "";
}

static void write_field(assay_text *text, golden_field field) {
    assay_record_key(text, field.mark, field.key, NULL);
    assay_text_add(text, field.value);
}

void golden_item_write(const golden_item *item, bool only_essence, assay_text *text) {
    assay_record_item(text, golden_kind_names[item->kind]);
    if (item->depth > 0) {
        assay_record_key(text, ASSAY_RECORD_DEPTH, "", NULL);
        assay_text_format(text, "%u", item->depth);
    }
    if (*item->name)
        write_field(text, (golden_field){ASSAY_RECORD_NAME, "", item->name});
    for (const golden_field *it = item->fields; it < item->fields + item->field_count; it++)
        if (!only_essence || it->mark == ASSAY_RECORD_PROPERTY || it->mark == ASSAY_RECORD_USE)
            write_field(text, *it);
    if (only_essence)
        return;
    assay_record_box_field(text, ASSAY_RECORD_BOX, item->box);
    assay_record_box_field(text, ASSAY_RECORD_SPOT, item->spot);
}

/// What is left of a record.
typedef struct detail {
    uint32_t kinds; ///< as bits: those that are written out
    size_t folds;   ///< for its nodes, or else its draws; or 0
} detail;

/// Gives up what explains least. False if nothing is left to give up.
static bool reduce(detail *left, golden_kind chief, size_t room) {
    const uint32_t in_turn[] = {1u << GOLDEN_KIND_LINES,
                                chief == GOLDEN_KIND_NODE ? 1u << GOLDEN_KIND_DRAW : 0,
                                1u << chief};
    for (size_t at = 0; at < ASSAY_COUNT(in_turn); at++) {
        if (left->kinds & in_turn[at]) {
            left->kinds &= ~in_turn[at];
            left->folds = left->kinds >> chief & 1 ? 0 : room / FOLD_SIZE;
            return true;
        }
    }
    left->folds /= 2;
    return left->folds > 0;
}

static bool store(const golden_draw_record *record, assay_bytes *png, assay_text *text) {
    const golden_kind chief = golden_chief_kind(record);
    const size_t room = ASSAY_MAX(LEAST_ROOM, png->count / ROOM_DIVISOR);
    detail left = {(1u << GOLDEN_KIND_FOLD) - 1};
    assay_status status = ASSAY_ERROR_LIMIT;
    do {
        text->length = 0;
        assay_text_add(text, ASSAY_RECORD_HEADING);
        for (golden_kind kind = 0; kind < GOLDEN_KIND_COUNT; kind++)
            for (size_t at = 0; left.kinds >> kind & 1 && at < record->of[kind].count &&
                                text->length / BEST_COMPRESSION < room;
                 at++)
                golden_item_write(&record->of[kind].items[at], false, text);
        if (left.folds)
            golden_fold(&record->of[chief], left.folds, text);
        if (text->failed)
            return false;
        if (text->length / BEST_COMPRESSION < room)
            status = assay_png_add_record(png, text->data, room);
    } while (status == ASSAY_ERROR_LIMIT && reduce(&left, chief, room));
    return status != ASSAY_ERROR_MEMORY;
}

bool golden_draw_record_store(const char *text, assay_bytes *png) {
    golden_draw_record record;
    assay_text cut = {0};
    const bool has_room = golden_draw_record_read(text, &record) && store(&record, png, &cut);
    assay_text_free(&cut);
    golden_draw_record_free(&record);
    return has_room;
}

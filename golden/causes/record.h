/// A draw record that has been read. It may be damaged, so nothing in it is trusted.
#pragma once

#include "base/map.h"
#include "formats/draw_record.h"

/// What a line of a record stands for.
typedef enum golden_kind {
    GOLDEN_KIND_SCENE,
    GOLDEN_KIND_VIEW,
    GOLDEN_KIND_FILE,
    GOLDEN_KIND_TEXTURE,
    GOLDEN_KIND_MATERIAL,
    GOLDEN_KIND_NODE,
    GOLDEN_KIND_DRAW,
    GOLDEN_KIND_LINES, ///< a hash of each line of a shader
    GOLDEN_KIND_FOLD,  ///< many nodes or draws, of which the first follows; see fold.c
    // These are not stored.
    GOLDEN_KIND_SOURCE,   ///< the lines themselves
    GOLDEN_KIND_DEFAULTS, ///< the values of the properties that items of one type leave out
    GOLDEN_KIND_BLUR,     ///< a difference within a fold, whose items are not known
    GOLDEN_KIND_COUNT,
} golden_kind;

/// The word for each kind in a record.
extern const char *const golden_kind_names[GOLDEN_KIND_COUNT];

/// No item.
#define GOLDEN_NO_ITEM UINT32_MAX

typedef struct golden_field {
    assay_record_mark mark;
    const char *key, *value;
} golden_field;

/// A line. Items refer to each other by their places in the list of their kind.
typedef struct golden_item {
    golden_kind kind;
    const char *name; ///< or ""
    const char *type; ///< its property "type", or ""
    const golden_field *fields;
    uint32_t field_count;
    uint32_t depth, parent;
    uint32_t end;   ///< past its descendants
    uint32_t place; ///< among its siblings
    assay_record_box box, spot;
} golden_item;

typedef ASSAY_ARRAY(golden_item) golden_items;

/// Zero is an empty one.
typedef struct golden_draw_record {
    golden_items of[GOLDEN_KIND_COUNT];
    assay_map by_name[GOLDEN_KIND_COUNT];
    assay_arena memory;
} golden_draw_record;

/// Reads a record. One that is not understood is empty. False if memory ran out; free it even then.
bool golden_draw_record_read(const char *text, golden_draw_record *record);

void golden_draw_record_free(golden_draw_record *record);

/// What a record is mostly about, and so folds: a scene's nodes, or else draws.
static inline golden_kind golden_chief_kind(const golden_draw_record *record) {
    return record->of[GOLDEN_KIND_SCENE].count ? GOLDEN_KIND_NODE : GOLDEN_KIND_DRAW;
}

/// The first item of a kind that has a name, or NULL.
const golden_item *golden_item_named(const golden_draw_record *record, golden_kind kind,
                                     const char *name);

/// The value of a field, or NULL. Accepts NULL.
const char *golden_item_value(const golden_item *item, assay_record_mark mark, const char *key);

/// The value of a note, or "".
const char *golden_item_note(const golden_item *item, const char *key);

/// Appends an item's line. Its essence is the part that only a change to the item itself alters:
/// no boxes, notes or hints.
void golden_item_write(const golden_item *item, bool only_essence, assay_text *text);

/// Whether a record has this item only for what a later frame reads of it.
static inline bool golden_item_is_earlier(const golden_item *item) {
    return *golden_item_note(item, "earlier");
}

/// Appends a list of nodes or draws as about `count` folds.
void golden_fold(const golden_items *items, size_t count, assay_text *text);

/// Appends the list that the folds of `old` stand for, as far as `fresh` helps to restore it.
void golden_unfold(const golden_draw_record *old, const golden_draw_record *fresh,
                   assay_text *text);

/// Adds to an encoded PNG as much of a record as its size allows. False if memory ran out.
bool golden_draw_record_store(const char *text, assay_bytes *png);

/// Writing draw records: what an image was drawn from. docs/causes.md has the format.
///
/// A record is text. Each line is an item: its kind, and then fields, each after a tab. A field is
/// a mark, a key, "=" and a value that is fit to be shown as it is.
#pragma once

#include "base/text.h"

/// The first line. A reader ignores a record that starts otherwise, and items that it does not
/// know.
#define ASSAY_RECORD_HEADING "assay draw record 1"

/// What a field is to its item.
typedef enum assay_record_mark {
    ASSAY_RECORD_NAME = '#',
    ASSAY_RECORD_DEPTH = '^',    ///< In a tree that is written parents first.
    ASSAY_RECORD_BOX = '@',      ///< All that it can affect in the picture. Absent: nothing.
    ASSAY_RECORD_SPOT = '&',     ///< The likeliest part of that.
    ASSAY_RECORD_USE = '>',      ///< The kind and the name of an item that it depends on.
    ASSAY_RECORD_PROPERTY = '=', ///< One that differs is a cause.
    ASSAY_RECORD_HINT = '~',     ///< Likewise, but only if no property explains the difference.
    ASSAY_RECORD_NOTE = '!',     ///< For the words of a cause. It is not compared.
} assay_record_mark;

/// Pixels from (x0, y0) up to (x1, y1). In a record they count from the picture's top left.
typedef struct assay_record_box {
    int32_t x0, y0, x1, y1;
} assay_record_box;

/// Whether a box has no pixel.
static inline bool assay_record_box_is_empty(assay_record_box box) {
    return box.x0 >= box.x1 || box.y0 >= box.y1;
}

/// The smallest box around the pixels of both.
assay_record_box assay_record_box_union(assay_record_box a, assay_record_box b);

/// The pixels that lie in both.
assay_record_box assay_record_box_intersection(assay_record_box a, assay_record_box b);

/// Starts an item.
void assay_record_item(assay_text *record, const char *kind);

/// Starts a field, whose value comes next. Its key is `key`, and then `subject` if that is set.
void assay_record_key(assay_text *record, assay_record_mark mark, const char *key,
                      const char *subject);

/// Adds users' text to a value. An absolute path loses its folders, and a long text becomes a hash.
void assay_record_text(assay_text *record, const char *text);

/// A whole field of such text.
void assay_record_field(assay_text *record, assay_record_mark mark, const char *key,
                        const char *text);

/// Adds "0.5", or for several "(1, 0.5)", with the digits that tell each from its neighbours.
void assay_record_floats(assay_text *record, const float *numbers, size_t count);

/// Adds "<0123abcd>", which stands for data that is too long to show.
void assay_record_hash(assay_text *record, uint64_t hash);

/// A whole field for a box, unless that is empty.
void assay_record_box_field(assay_text *record, assay_record_mark mark, assay_record_box box);

/// A hash of a text that its line ends do not change.
uint64_t assay_record_hash_text(const char *text, size_t length);

/// Adds the items that let a reader say at which line a shader's source has changed. A property
/// names it by its `assay_record_hash_text`.
void assay_record_source(assay_text *record, const char *source);

/// A source's item has this many characters for the hash of each line.
enum {
    ASSAY_RECORD_LINE_HASH_SIZE = 2
};

// The fields of draw records.
#include "formats/draw_record.h"

#include <inttypes.h>
#include <math.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    LONGEST_TEXT = 240,
    MOST_DECIMALS = 12,
};

assay_record_box assay_record_box_union(assay_record_box a, assay_record_box b) {
    if (assay_record_box_is_empty(a) || assay_record_box_is_empty(b))
        return assay_record_box_is_empty(a) ? b : a;
    return (assay_record_box){ASSAY_MIN(a.x0, b.x0), ASSAY_MIN(a.y0, b.y0), ASSAY_MAX(a.x1, b.x1),
                              ASSAY_MAX(a.y1, b.y1)};
}

assay_record_box assay_record_box_intersection(assay_record_box a, assay_record_box b) {
    return (assay_record_box){ASSAY_MAX(a.x0, b.x0), ASSAY_MAX(a.y0, b.y0), ASSAY_MIN(a.x1, b.x1),
                              ASSAY_MIN(a.y1, b.y1)};
}

void assay_record_item(assay_text *record, const char *kind) {
    assay_text_add(record, "\n");
    assay_text_add(record, kind);
}

static void add_escaped(assay_text *record, const char *text, size_t length, bool is_key) {
    const char *plain = text, *end = text + length;
    for (; text < end; text++) {
        if ((uint8_t)*text >= ' ' && !(is_key && *text == '='))
            continue;
        assay_text_append(record, plain, (size_t)(text - plain));
        plain = text + 1;
        if (*text == '\n' || *text == '\t')
            assay_text_add(record, *text == '\n' ? "\\n" : "\\t");
        else
            assay_text_format(record, "\\x%02x", (unsigned)*text);
    }
    assay_text_append(record, plain, (size_t)(end - plain));
}

void assay_record_key(assay_text *record, assay_record_mark mark, const char *key,
                      const char *subject) {
    assay_text_append(record, (const char[]){'\t', (char)mark}, 2);
    add_escaped(record, key, strlen(key), true);
    if (subject) {
        assay_text_add(record, " ");
        add_escaped(record, subject, strlen(subject), true);
    }
    assay_text_add(record, "=");
}

/// The length of the folders of an absolute path that starts here, or 0. They may have spaces.
static size_t folders_at(const char *at) {
    size_t length = 0;
    if (at[0] != '/' || !at[1] || at[1] == ' ')
        return 0;
    for (size_t next = 1; at[next] && !strchr("\"\n", at[next]); next++) {
        if (at[next] == '/' && at[next - 1] == ' ')
            break;
        if (at[next] == '/')
            length = next + 1;
    }
    return length;
}

void assay_record_text(assay_text *record, const char *text) {
    const size_t start = record->length;
    const char *plain = text;
    for (const char *at = text; (at = strchr(at, '/'));) {
        const size_t folders = at == text || strchr(" \"'(=:", at[-1]) ? folders_at(at) : 0;
        if (folders) {
            add_escaped(record, plain, (size_t)(at - plain), false);
            plain = at + folders;
        }
        at += ASSAY_MAX(folders, 1);
    }
    add_escaped(record, plain, strlen(plain), false);
    if (record->failed || record->length - start <= LONGEST_TEXT)
        return;
    const uint64_t hash = XXH3_64bits(record->data + start, record->length - start);
    record->length = start;
    assay_record_hash(record, hash);
}

void assay_record_field(assay_text *record, assay_record_mark mark, const char *key,
                        const char *text) {
    assay_record_key(record, mark, key, NULL);
    assay_record_text(record, text);
}

static void add_decimal(assay_text *record, bool is_negative, uint64_t digits, int decimals) {
    char spelled[32], *first = spelled + sizeof spelled;
    for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && decimals > 0)
            *--first = '.';
        *--first = (char)('0' + digits % 10);
    }
    if (is_negative)
        *--first = '-';
    assay_text_append(record, first, (size_t)(spelled + sizeof spelled - first));
}

/// A frame may have a million of these, and printf would take most of the time.
static void add_float(assay_text *record, float number) {
    const float size = fabsf(number);
    double scale = 1;
    for (int decimals = 0; decimals <= MOST_DECIMALS && size < 1e9f; decimals++) {
        const uint64_t digits = (uint64_t)(size * scale + 0.5);
        if ((float)((double)digits / scale) == size) {
            add_decimal(record, number < 0, digits, decimals);
            return;
        }
        scale *= 10;
    }
    assay_text_format(record, "%.9g", isnan(number) ? (double)NAN : (double)number);
}

void assay_record_floats(assay_text *record, const float *numbers, size_t count) {
    for (size_t at = 0; at < count; at++) {
        assay_text_add(record, at > 0 ? ", " : count > 1 ? "(" : "");
        add_float(record, numbers[at]);
    }
    assay_text_add(record, count > 1 ? ")" : "");
}

void assay_record_hash(assay_text *record, uint64_t hash) {
    assay_text_format(record, "<%08" PRIx32 ">", (uint32_t)hash);
}

void assay_record_box_field(assay_text *record, assay_record_mark mark, assay_record_box box) {
    if (assay_record_box_is_empty(box))
        return;
    assay_record_key(record, mark, "", NULL);
    assay_text_format(record, "%d,%d,%d,%d", box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0);
}

/// Takes the next line from before `end`, and gives its length without its line end.
static size_t take_line(const char **cursor, const char *end) {
    const char *line = *cursor, *newline = memchr(line, '\n', (size_t)(end - line));
    const size_t length = (size_t)((newline ? newline : end) - line);
    *cursor = newline ? newline + 1 : end;
    return length - (length > 0 && line[length - 1] == '\r');
}

uint64_t assay_record_hash_text(const char *text, size_t length) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *end = text + length;
    uint64_t hash = 0;
    if (length >= 3 && memcmp(text, byte_order_mark, 3) == 0)
        text += 3;
    for (const char *line; (line = text) < end;)
        hash = XXH3_64bits_withSeed(line, take_line(&text, end), hash);
    return hash;
}

void assay_record_source(assay_text *record, const char *source) {
    const char *end = source + strlen(source);
    const uint64_t hash = assay_record_hash_text(source, (size_t)(end - source));
    assay_record_item(record, "lines");
    assay_record_key(record, ASSAY_RECORD_NAME, "", NULL);
    assay_record_hash(record, hash);
    assay_record_key(record, ASSAY_RECORD_NOTE, "hashes", NULL);
    for (const char *rest = source, *line; (line = rest) < end;)
        assay_text_format(record, "%02x", (uint8_t)XXH3_64bits(line, take_line(&rest, end)));

    assay_record_item(record, "source");
    assay_record_key(record, ASSAY_RECORD_NAME, "", NULL);
    assay_record_hash(record, hash);
    for (const char *rest = source, *line; (line = rest) < end;) {
        const size_t length = take_line(&rest, end);
        const size_t indent = ASSAY_MIN(strspn(line, " \t"), length);
        assay_record_key(record, ASSAY_RECORD_NOTE, "", NULL);
        add_escaped(record, line + indent, ASSAY_MIN(length - indent, LONGEST_TEXT), false);
    }
}

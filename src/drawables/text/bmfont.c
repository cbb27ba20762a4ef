// Reads BMFont's text, XML, JSON and binary encodings.
#include "text/bmfont.h"

#include "formats/json_file.h"

#include <expat.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

enum {
    MAX_ATTRIBUTES = 32,
    BINARY_VERSION = 3,
    BLOCK_HEADER_SIZE = 5,
    /// What `smooth` is in the first byte of flags, and `packed` in the second.
    SMOOTH_BIT = 0x80,
    PACKED_BIT = 0x01,
};

typedef struct reader {
    assay_bmfont_sink sink;
    void *user;
    assay_error *error;
    XML_Parser xml;
    assay_status status; ///< of the XML handlers, which cannot return it
} reader;

/// A number of a record: its name in text and XML, and its place in a binary record.
typedef struct member {
    const char *name;
    size_t offset;
    uint8_t at, size;
    bool is_signed;
    uint8_t mask; ///< of a flag
    bool optional;
    bool keeps_fraction; ///< it is a double, and the others are int32_t
} member;

#define MEMBER(name) #name, offsetof(assay_bmfont_record, name)

static const struct layout {
    const char *name;
    uint8_t block, size; ///< in a binary file; 0 if it has no such record
    member members[10];
} layouts[] = {
    [ASSAY_BMFONT_INFO] = {"info",
                           1,
                           3,
                           {{MEMBER(size), 0, 2, true, .optional = true},
                            {MEMBER(smooth), 2, 1, .mask = SMOOTH_BIT, .optional = true}}},
    [ASSAY_BMFONT_COMMON] = {"common",
                             2,
                             11,
                             {{"lineHeight", offsetof(assay_bmfont_record, line_height), 0, 2},
                              {MEMBER(base), 2, 2},
                              {MEMBER(packed), 10, 1, .mask = PACKED_BIT, .optional = true}}},
    [ASSAY_BMFONT_PAGE] = {"page", 3, 0, {{MEMBER(id)}}},
    [ASSAY_BMFONT_CHARS] = {"chars", 0, 0, {{MEMBER(count), .optional = true}}},
    [ASSAY_BMFONT_CHAR] = {"char",
                           4,
                           20,
                           {{MEMBER(id), 0, 4, true},
                            {MEMBER(x), 4, 2},
                            {MEMBER(y), 6, 2},
                            {MEMBER(width), 8, 2},
                            {MEMBER(height), 10, 2},
                            {MEMBER(xoffset), 12, 2, true, .keeps_fraction = true},
                            {MEMBER(yoffset), 14, 2, true, .keeps_fraction = true},
                            {MEMBER(xadvance), 16, 2, true, .keeps_fraction = true},
                            {MEMBER(page), 18, 1, .optional = true}}},
    [ASSAY_BMFONT_KERNING] = {"kerning",
                              5,
                              10,
                              {{MEMBER(first), 0, 4, true},
                               {MEMBER(second), 4, 4, true},
                               {MEMBER(amount), 8, 2, true, .keeps_fraction = true}}},
    [ASSAY_BMFONT_DISTANCE_FIELD] = {"distanceField",
                                     0,
                                     0,
                                     {{"distanceRange",
                                       offsetof(assay_bmfont_record, distance_range),
                                       .keeps_fraction = true}}},
};

static void store(assay_bmfont_record *record, const member *which, double number) {
    void *place = (char *)record + which->offset;
    if (which->keeps_fraction)
        *(double *)place = number;
    else
        *(int32_t *)place = (int32_t)round(number);
}

static assay_status fail_absent(const reader *r, assay_bmfont_tag tag, const member *which) {
    return assay_fail(r->error, ASSAY_ERROR_FORMAT, "this %s has no %s", layouts[tag].name,
                      which->name);
}

// Text and XML, which both give a name and a list of keys and values

static const char *value_of(const char *const *attributes, const char *key) {
    for (; *attributes; attributes += 2) {
        if (!strcmp(attributes[0], key))
            return attributes[1];
    }
    return NULL;
}

/// Some tools write fractions of a pixel. strtod would read those by the locale.
static assay_status read_number(const reader *r, const char *key, const char *text,
                                double *number) {
    char *end;
    const long long whole = strtoll(text, &end, 10);
    const bool in_range = end != text && whole > -INT32_MAX && whole < INT32_MAX;
    double fraction = 0;
    if (in_range && *end == '.') {
        const size_t digits = strspn(end + 1, "0123456789");
        for (size_t i = digits; i > 0; i--)
            fraction = (fraction + (end[i] - '0')) / 10;
        end += 1 + digits;
    }
    if (!in_range || *end)
        return assay_fail(r->error, ASSAY_ERROR_FORMAT, "%s is \"%s\", which is no 32-bit number",
                          key, text);
    *number = (double)whole + (*text == '-' ? -fraction : fraction);
    return ASSAY_OK;
}

static assay_status read_record(const reader *r, const char *name, const char *const *attributes) {
    assay_bmfont_record record = {.smooth = 1,
                                  .file = value_of(attributes, "file"),
                                  .field_type = value_of(attributes, "fieldType")};
    while (record.tag < ASSAY_COUNT(layouts) && strcmp(layouts[record.tag].name, name) != 0)
        record.tag++;
    if (record.tag == ASSAY_COUNT(layouts))
        return ASSAY_OK;
    for (const member *each = layouts[record.tag].members; each->name; each++) {
        const char *value = value_of(attributes, each->name);
        if (!value && !each->optional)
            return fail_absent(r, record.tag, each);
        if (!value)
            continue;
        double number = 0;
        ASSAY_TRY(read_number(r, each->name, value, &number));
        store(&record, each, number);
    }
    return r->sink(r->user, &record);
}

/// Ends the word at `*at` at the first of `stops`, moves past that, and returns the word.
static char *cut_word(char **at, const char *stops) {
    char *word = *at, *end = word + strcspn(word, stops);
    *at = end + (*end != '\0');
    *end = '\0';
    return word;
}

/// `name key=value key="a value" ...`, which is cut up in place.
static assay_status read_line(const reader *r, char *at) {
    static const char blanks[] = " \t\r";
    const char *attributes[2 * MAX_ATTRIBUTES + 1];
    size_t count = 0;
    at += strspn(at, blanks);
    const char *name = cut_word(&at, blanks);
    for (at += strspn(at, blanks); *at && count < 2 * MAX_ATTRIBUTES; at += strspn(at, blanks)) {
        const bool has_value = at[strcspn(at, "= \t\r")] == '=';
        attributes[count++] = cut_word(&at, "= \t\r");
        const bool quoted = has_value && *at == '"';
        at += quoted;
        attributes[count++] = has_value ? cut_word(&at, quoted ? "\"" : blanks) : "";
    }
    attributes[count] = NULL;
    return read_record(r, name, attributes);
}

static assay_status read_text(const reader *r, const uint8_t *bytes, size_t size) {
    char *text = assay_copy_bytes(bytes, size);
    if (!text)
        return assay_fail_memory(r->error);
    const char *line_end = strchr(text, '\n') ? "\n" : "\r";
    assay_status status = ASSAY_OK;
    size_t line = 0;
    for (char *at = text; status == ASSAY_OK && *at; line++)
        status = read_line(r, cut_word(&at, line_end));
    assay_free(text);
    return assay_fail_within(r->error, status, "line %zu", line);
}

static void XMLCALL start_element(void *user, const char *name, const char **attributes) {
    reader *r = user;
    if (r->status != ASSAY_OK)
        return;
    r->status = assay_fail_within(r->error, read_record(r, name, attributes), "line %lu",
                                  (unsigned long)XML_GetCurrentLineNumber(r->xml));
    if (r->status != ASSAY_OK)
        XML_StopParser(r->xml, false);
}

static assay_status read_xml(reader *r, const uint8_t *bytes, size_t size) {
    r->xml = XML_ParserCreate(NULL);
    if (!r->xml)
        return assay_fail_memory(r->error);
    XML_SetUserData(r->xml, r);
    XML_SetStartElementHandler(r->xml, start_element);
    if (!XML_Parse(r->xml, (const char *)bytes, (int)size, true) && r->status == ASSAY_OK)
        r->status = assay_fail(r->error, ASSAY_ERROR_FORMAT, "line %lu: %s",
                               (unsigned long)XML_GetCurrentLineNumber(r->xml),
                               XML_ErrorString(XML_GetErrorCode(r->xml)));
    XML_ParserFree(r->xml);
    return r->status;
}

// JSON

static assay_status read_object(const reader *r, assay_bmfont_tag tag, const json_t *object) {
    assay_bmfont_record record = {
        tag, .smooth = 1, .field_type = json_string_value(json_object_get(object, "fieldType"))};
    for (const member *each = layouts[tag].members; each->name; each++) {
        const json_t *value = json_object_get(object, each->name);
        if (!value && !each->optional)
            return fail_absent(r, tag, each);
        if (!value)
            continue;
        const double number = json_is_true(value) ? 1 : json_number_value(value);
        if (!(json_is_number(value) || json_is_boolean(value)) || fabs(number) >= INT32_MAX)
            return assay_fail(r->error, ASSAY_ERROR_FORMAT, "%s is no 32-bit number", each->name);
        store(&record, each, number);
    }
    return r->sink(r->user, &record);
}

static assay_status read_list(const reader *r, assay_bmfont_tag tag, const json_t *root,
                              const char *key) {
    const json_t *list = json_object_get(root, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        const assay_bmfont_record page = {tag, .id = (int32_t)i, .file = json_string_value(item)};
        const assay_status status =
            tag == ASSAY_BMFONT_PAGE ? r->sink(r->user, &page) : read_object(r, tag, item);
        ASSAY_TRY(assay_fail_within(r->error, status, "%s[%zu]", key, i));
    }
    return ASSAY_OK;
}

static assay_status read_root(const reader *r, const json_t *root) {
    static const assay_bmfont_tag lone[] = {ASSAY_BMFONT_INFO, ASSAY_BMFONT_COMMON,
                                            ASSAY_BMFONT_DISTANCE_FIELD};
    for (size_t i = 0; i < ASSAY_COUNT(lone); i++) {
        const char *key = layouts[lone[i]].name;
        const json_t *object = json_object_get(root, key);
        if (json_is_object(object))
            ASSAY_TRY(assay_fail_within(r->error, read_object(r, lone[i], object), "%s", key));
    }
    ASSAY_TRY(read_list(r, ASSAY_BMFONT_PAGE, root, "pages"));
    ASSAY_TRY(read_list(r, ASSAY_BMFONT_CHAR, root, "chars"));
    return read_list(r, ASSAY_BMFONT_KERNING, root, "kernings");
}

static assay_status read_json(const reader *r, const uint8_t *bytes, size_t size) {
    json_t *root;
    ASSAY_TRY(assay_json_parse("JSON", bytes, size, &root, r->error));
    const assay_status status = read_root(r, root);
    json_decref(root);
    return status;
}

// Binary

static uint32_t little_endian(const uint8_t *bytes, size_t size) {
    uint32_t value = 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

static assay_status read_page_names(const reader *r, const char *names, size_t size) {
    if (size && names[size - 1])
        return assay_fail(r->error, ASSAY_ERROR_FORMAT, "the name of a page has no end");
    assay_bmfont_record record = {ASSAY_BMFONT_PAGE};
    for (record.file = names; record.file < names + size; record.file += strlen(record.file) + 1) {
        ASSAY_TRY(r->sink(r->user, &record));
        record.id++;
    }
    return ASSAY_OK;
}

static assay_status read_block(const reader *r, assay_bmfont_tag tag, const uint8_t *bytes,
                               size_t size) {
    if (tag == ASSAY_BMFONT_PAGE)
        return read_page_names(r, (const char *)bytes, size);
    const struct layout *layout = &layouts[tag];
    const bool is_list = tag == ASSAY_BMFONT_CHAR || tag == ASSAY_BMFONT_KERNING;
    if (is_list ? size % layout->size != 0 : size < layout->size)
        return assay_fail(r->error, ASSAY_ERROR_FORMAT, "a %s block cannot have %zu bytes",
                          layout->name, size);
    for (size_t i = 0; i < (is_list ? size / layout->size : 1); i++, bytes += layout->size) {
        assay_bmfont_record record = {tag};
        for (const member *each = layout->members; each->name; each++) {
            const uint32_t bits = little_endian(bytes + each->at, each->size);
            const int32_t number =
                each->is_signed && each->size == 2 ? (int16_t)bits : (int32_t)bits;
            store(&record, each, each->mask ? (bits & each->mask) != 0 : number);
        }
        ASSAY_TRY(r->sink(r->user, &record));
    }
    return ASSAY_OK;
}

static assay_status read_binary(const reader *r, const uint8_t *bytes, size_t size) {
    if (size < 4 || bytes[3] != BINARY_VERSION)
        return assay_fail(r->error, ASSAY_ERROR_UNSUPPORTED,
                          "of binary BMFonts, only version %d is read", BINARY_VERSION);
    for (size_t at = 4, length; at < size; at += BLOCK_HEADER_SIZE + length) {
        const size_t rest = size - at;
        length = rest >= BLOCK_HEADER_SIZE ? little_endian(bytes + at + 1, 4) : 0;
        if (BLOCK_HEADER_SIZE + length > rest)
            return assay_fail(r->error, ASSAY_ERROR_FORMAT, "byte %zu: the block is cut short", at);
        for (size_t tag = 0; tag < ASSAY_COUNT(layouts); tag++) {
            if (layouts[tag].block && layouts[tag].block == bytes[at])
                ASSAY_TRY(assay_fail_within(
                    r->error,
                    read_block(r, (assay_bmfont_tag)tag, bytes + at + BLOCK_HEADER_SIZE, length),
                    "byte %zu", at));
        }
    }
    return ASSAY_OK;
}

// Telling them apart

static bool starts_with(const uint8_t *bytes, size_t size, const char *start) {
    return size >= strlen(start) && !memcmp(bytes, start, strlen(start));
}

static size_t byte_order_mark_size(const uint8_t *bytes, size_t size) {
    return starts_with(bytes, size, "\xef\xbb\xbf") ? 3 : 0;
}

static bool first_word_is(const uint8_t *bytes, size_t size, const char *word) {
    size_t at = byte_order_mark_size(bytes, size);
    while (at < size && bytes[at] && strchr(" \t\r\n", bytes[at]))
        at++;
    return at < size && starts_with(bytes + at, size - at, word);
}

bool assay_bmfont_recognize(const uint8_t *bytes, size_t size) {
    return starts_with(bytes, size, "BMF") || first_word_is(bytes, size, "<") ||
           first_word_is(bytes, size, "{") || first_word_is(bytes, size, "info") ||
           first_word_is(bytes, size, "common");
}

assay_status assay_bmfont_read(const uint8_t *bytes, size_t size, assay_bmfont_sink sink,
                               void *user, assay_error *error) {
    reader r = {sink, user, error};
    if (size > INT_MAX)
        return assay_fail(error, ASSAY_ERROR_LIMIT, "the font is larger than 2 GiB");
    if (starts_with(bytes, size, "BMF"))
        return read_binary(&r, bytes, size);
    if (first_word_is(bytes, size, "<"))
        return read_xml(&r, bytes, size);
    if (first_word_is(bytes, size, "{"))
        return read_json(&r, bytes, size);
    const size_t mark = byte_order_mark_size(bytes, size);
    return read_text(&r, bytes + mark, size - mark);
}

// JSON values as the properties of a draw record.
#include "scene_file/record.h"

#include <stdio.h>

enum {
    /// Numbers up to a colour matrix are one value.
    LONGEST_VECTOR = 20,
    /// A key with more values below it than this, such as a mesh's vertices, is only hashed.
    MOST_VALUES = 128,
    KEY_SIZE = 160,
};

static bool is_vector(const json_t *value) {
    const size_t size = json_array_size(value);
    for (size_t at = 0; at < size; at++)
        if (!json_is_number(json_array_get(value, at)))
            return false;
    return size > 0 && size <= LONGEST_VECTOR;
}

static size_t count_values(json_t *value) {
    size_t count = 1;
    for (size_t at = 0; !is_vector(value) && at < json_array_size(value); at++)
        count += count_values(json_array_get(value, at));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        count += count_values(json_object_iter_value(at));
    return count;
}

static void add_number(assay_text *record, const json_t *number) {
    if (json_is_integer(number))
        assay_text_format(record, "%lld", json_integer_value(number));
    else
        assay_record_floats(record, &(float){(float)json_real_value(number)}, 1);
}

static void add_string(assay_text *record, const char *string) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyz0123456789#_-";
    const char *quote = *string && !string[strspn(string, plain)] ? "" : "\"";
    assay_text_add(record, quote);
    assay_record_text(record, string);
    assay_text_add(record, quote);
}

static void add_value(assay_text *record, const char *key, json_t *value) {
    char inner[KEY_SIZE];
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        snprintf(inner, sizeof inner, "%.100s.%.50s", key, json_object_iter_key(at));
        add_value(record, inner, json_object_iter_value(at));
    }
    if (json_is_object(value))
        return;
    assay_record_key(record, ASSAY_RECORD_PROPERTY, key, NULL);
    const size_t size = json_array_size(value);
    if (is_vector(value)) {
        for (size_t at = 0; at < size; at++) {
            assay_text_add(record, at > 0 ? ", " : size > 1 ? "(" : "");
            add_number(record, json_array_get(value, at));
        }
        assay_text_add(record, size > 1 ? ")" : "");
    } else if (json_is_array(value)) {
        assay_text_format(record, "a list of %zu", size);
        for (size_t at = 0; at < size; at++) {
            snprintf(inner, sizeof inner, "%.100s[%zu]", key, at);
            add_value(record, inner, json_array_get(value, at));
        }
    } else if (json_is_number(value)) {
        add_number(record, value);
    } else if (json_is_string(value)) {
        add_string(record, json_string_value(value));
    } else {
        assay_text_add(record, json_is_null(value)   ? "none"
                               : json_is_true(value) ? "true"
                                                     : "false");
    }
}

static int append(const char *piece, size_t size, void *text) {
    assay_text_append(text, piece, size);
    return 0;
}

static void add_hashed(assay_text *record, const char *key, const json_t *value) {
    assay_text dumped = {0};
    record->failed |=
        json_dump_callback(value, append, &dumped, JSON_COMPACT | JSON_SORT_KEYS) != 0 ||
        dumped.failed;
    assay_record_key(record, ASSAY_RECORD_PROPERTY, key, NULL);
    assay_record_hash(record, assay_record_hash_text(assay_text_string(&dumped), dumped.length));
    assay_text_free(&dumped);
}

void assay_record_members(assay_text *record, json_t *object) {
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        json_t *value = json_object_iter_value(at);
        if (count_values(value) <= MOST_VALUES)
            add_value(record, json_object_iter_key(at), value);
        else
            add_hashed(record, json_object_iter_key(at), value);
    }
}

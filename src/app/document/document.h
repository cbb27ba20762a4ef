/// The inside of a document, and the ways of reading and writing that only scene files need.
#pragma once

#include "assay/document.h"
#include "base/text.h"
#include "formats/json_file.h"

struct assay_document {
    assay_application *application;
    assay_error *error;
    const char *path;
    const char *text; ///< kept to find the line of an error, which the parser does not remember
    json_t *root;
    assay_arena arena;
    /// Where the names of textures and materials are looked up. NULL outside a scene.
    const struct assay_scene_file *scene;
};

/// Appends "<file>:<line>:<column>: <place>".
void assay_value_spell_place(assay_value value, assay_text *text);

/// Whether a value exists and is not `null`.
static inline bool assay_value_is_given(assay_value value) {
    return value.json && !json_is_null((json_t *)value.json);
}

/// Fails with "expected <wanted>, not <what is there>".
assay_status assay_value_fail_expected(assay_value value, const char *wanted);

/// Fails unless the value is an object, or is not given.
assay_status assay_value_allow_object(assay_value value);

/// The known words that an unknown one might have meant.
/// Start with `(assay_vocabulary){.suggestion.typed = word}`.
typedef struct assay_vocabulary {
    assay_suggestion suggestion;
    char listed[400]; ///< the words, as far as they fit
    bool overflowed;
} assay_vocabulary;

/// Adds a known word.
void assay_vocabulary_add(assay_vocabulary *vocabulary, const char *word);

/// Fails with "unknown <noun> ...", naming the nearest word or else the known ones.
assay_status assay_value_fail_unknown(assay_value value, const char *noun,
                                      const assay_vocabulary *vocabulary);

/// The "file" of an asset that is written with its options. Its struct is the path.
extern const assay_schema assay_asset_file_schema;

/// One of the structs that share the keys of an object.
typedef struct assay_part {
    const assay_schema *schema;
    void *target;
    bool touched; ///< whether any of its keys has been read
} assay_part;

/// Gives a struct its defaults.
void assay_schema_reset(const assay_schema *schema, void *target);

/// The field with this key, or NULL.
const assay_field *assay_schema_find(const assay_schema *schema, const char *key);

/// Whether a struct is of a kind that takes this field. See `only_for`.
static inline bool assay_field_applies(const assay_schema *schema, const assay_field *field,
                                       const void *source) {
    return !field->only_for ||
           field->only_for >> *(const uint32_t *)((const char *)source + schema->fields->offset) &
               1;
}

/// Whether the numbers of a field must be whole.
static inline bool assay_field_is_whole(const assay_field *field) {
    return field->whole || field->type == ASSAY_FIELD_INT || field->type == ASSAY_FIELD_UINT;
}

/// Whether one number may stand for a whole vector. In a list of points, lone numbers are a
/// flattened list, which must not pass for diagonals.
static inline bool assay_field_spreads(const assay_field *field) {
    return (field->type == ASSAY_FIELD_VEC2 || field->type == ASSAY_FIELD_VEC3) && !field->is_list;
}

/// Whether a field is an asset that may be written with options.
static inline bool assay_field_has_options(const assay_field *field) {
    return field->type == ASSAY_FIELD_ASSET && field->schema;
}

/// The size of one value of a field; for a list, of one item.
size_t assay_field_item_size(const assay_field *field);

/// Reads `value` as the key of `named`, into the part that has that key. `null` is the default.
assay_status assay_parts_read_one(assay_part *parts, size_t count, assay_value named,
                                  assay_value value);

/// Reads each member of an object over what the parts hold already.
assay_status assay_parts_update(assay_part *parts, size_t count, assay_value object);

/// Gives the parts their defaults, reads an object into them, and checks for required keys.
assay_status assay_parts_read(assay_part *parts, size_t count, assay_value object);

/// `assay_parts_update` for one struct.
assay_status assay_value_update_object(assay_value object, const assay_schema *schema,
                                       void *target);

struct assay_asset;

/// What writing needs to turn handles and resources back into names and paths.
typedef struct assay_writer {
    const struct assay_scene_file *scene;
    const char *folder; ///< the real path of the folder that is written to
    assay_error *error;
    /// If set, it spells each texture, material and asset instead. `name` and `asset` may be NULL.
    json_t *(*refer)(const struct assay_writer *writer, const assay_field *field, const char *name,
                     const struct assay_asset *asset);
} assay_writer;

/// Sets a member of an object, and takes over `value`. A NULL value is a failed allocation.
assay_status assay_write_member(const assay_writer *writer, json_t *object, const char *key,
                                json_t *value);

/// Adds to `object` each field of a struct that is required, or differs from its default.
assay_status assay_write_fields(const assay_writer *writer, const assay_schema *schema,
                                const void *source, json_t *object);

/// Adds to `object` the default of each field that is a plain value.
assay_status assay_write_defaults(const assay_writer *writer, const assay_schema *schema,
                                  json_t *object);

/// Makes the JSON of one value of a field, from the member itself.
assay_status assay_write_item(const assay_writer *writer, const assay_field *field,
                              const void *item, json_t **json);

/// A number, written as an integer if it is one; or NULL.
json_t *assay_json_number(double number);

/// A list of numbers, each as short as it can be and still give its float back; or NULL.
json_t *assay_json_floats(const float *numbers, size_t count);

/// Tables of fields as JSON Schema, draft 7.
///
/// A function here that takes a `json_t *` takes it over, and gives NULL if it was given NULL or
/// runs out of memory. So a whole expression needs one check, at its end.
#pragma once

#include "document/document.h"

/// A `json_schema` that refers to one of the definitions of the scene files' schema.
#define ASSAY_SHAPE(name) "{\"$ref\": \"#/definitions/" name "\"}"

/// A table that has a definition of its own, which fields refer to. A list of them ends in zeros.
typedef struct assay_definition {
    const char *name;
    const assay_schema *schemas[4]; ///< those that share the keys of the object, and then NULL
} assay_definition;

/// `object` with one more member.
json_t *assay_json_with(json_t *object, const char *key, json_t *value);

/// `list` with one more item.
json_t *assay_json_and(json_t *list, json_t *item);

/// A reference to a definition.
json_t *assay_json_schema_reference(const char *name);

/// `properties` with a schema for each key of a table.
json_t *assay_json_schema_add_keys(json_t *properties, const assay_schema *schema,
                                   const assay_definition *definitions);

/// `list` with the keys that a table requires of every kind.
json_t *assay_json_schema_add_required(json_t *list, const assay_schema *schema);

/// The schema of an object with just the keys of these tables. The list ends with NULL.
json_t *assay_json_schema_of_object(const assay_schema *const *schemas,
                                    const assay_definition *definitions);

/// Applies `then` to an object whose `key` is `word`.
json_t *assay_json_schema_where(const char *key, const char *word, json_t *then);

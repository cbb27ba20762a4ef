/// JSON files, through Jansson.
#pragma once

#include "assay/error.h"

#include <jansson.h>

/// No JSON file is larger.
#define ASSAY_JSON_MAX_FILE_SIZE ((size_t)256 << 20)

/// Parses UTF-8, with or without a byte order mark. A repeated key is an error.
/// A failure reads "<name>:<line>:<column>: <cause>". The caller releases `*value`.
assay_status assay_json_parse(const char *name, const void *bytes, size_t size, json_t **value,
                              assay_error *error);

/// Reads and parses a file.
assay_status assay_json_load(const char *path, json_t **value, assay_error *error);

/// Writes a value atomically, indented, with enough digits to give each float back.
assay_status assay_json_save(const char *path, const json_t *value, assay_error *error);

/// A JSON string of any bytes: what is not UTF-8 becomes U+FFFD. NULL if there is no room.
json_t *assay_json_text(const char *text);

/// JSON files, through Jansson.
#pragma once

#include "base/text.h"

#include <jansson.h>

/// No JSON file is larger.
#define ASSAY_JSON_MAX_FILE_SIZE ((size_t)256 << 20)

/// Parses UTF-8, with or without a byte order mark. An integer past 64 bits becomes a real. A key
/// may be repeated with the same value; with another it is an error.
/// A failure reads "<name>:<line>:<column>: <cause>". The caller releases `*value`.
assay_status assay_json_parse(const char *name, const void *bytes, size_t size, json_t **value,
                              assay_error *error);

/// Parses likewise, for a reader that does not need every key: one with two values is marked as
/// ambiguous. If the text had to be rewritten, `mended` gets the text that `*value` matches.
assay_status assay_json_parse_marking(const char *name, const void *bytes, size_t size,
                                      assay_text *mended, json_t **value, assay_error *error);

/// Whether a value is that mark.
bool assay_json_is_ambiguous(const json_t *value);

/// Reads and parses a file.
assay_status assay_json_load(const char *path, json_t **value, assay_error *error);

/// Writes a value atomically, indented, with enough digits to give each float back.
assay_status assay_json_save(const char *path, const json_t *value, assay_error *error);

/// A JSON string of any bytes: what is not UTF-8 becomes U+FFFD. NULL if there is no room.
json_t *assay_json_text(const char *text);

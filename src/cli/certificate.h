/// The JSON certificate of `assay certify`. docs/certifying.md describes the format.
#pragma once

#include "assay/certify.h"
#include "formats/json_file.h"

/// A certificate with the versions and no extension yet, or NULL. The caller releases it.
json_t *cli_certificate_create(void);

/// Adds an extension. `module_path` is the file that it came from, which is hashed, or NULL.
assay_status cli_certificate_add_extension(json_t *certificate, const char *id,
                                           const char *module_path, assay_error *error);

/// Adds a renderer to the last extension. It has no check yet, and is not certified.
assay_status cli_certificate_add_renderer(json_t *certificate, const char *name,
                                          assay_error *error);

/// Adds checks to the last renderer. It is certified if they are every check, and none failed.
assay_status cli_certificate_add_checks(json_t *certificate, const assay_certificate *results,
                                        bool is_every_check, assay_error *error);

/// Reads a certificate of this version or an earlier one. The caller releases it, even on failure.
assay_status cli_certificate_load(const char *path, json_t **certificate, assay_error *error);

/// The name of each renderer that the extension `id` has there; NULL past the last. Accepts NULL.
const char *cli_certificate_renderer(const json_t *certificate, const char *id, size_t index);

/// The checks of a renderer, or NULL if it is not there. Accepts NULL.
const json_t *cli_certificate_checks(const json_t *certificate, const char *renderer);

/// Whether a check is among `checks`, and passed. Accepts NULL.
bool cli_certificate_passed(const json_t *checks, const char *check);

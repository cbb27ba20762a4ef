/// The writers of a suite's reports, and the `assay accept` commands that they offer.
#pragma once

#include "state.h"

/// Writes results as JUnit XML.
assay_status golden_write_junit(const char *path, const json_t *results, assay_error *error);

/// Writes the page of a report folder, with the folder's images inside it.
assay_status golden_write_html(const char *path, const char *report_dir, json_t *results,
                               assay_error *error);

/// Writes results as Markdown. `report_dir` is where they can be accepted from, or NULL.
assay_status golden_write_summary(const char *path, const char *report_dir, const json_t *results,
                                  assay_error *error);

/// Whether a case failed only by goldens that `accept` can replace.
bool golden_result_is_acceptable(const json_t *result);

/// Where the command is to be run, in words.
const char *golden_accept_place(const json_t *cases);

/// Appends the command that accepts a whole report, for a POSIX shell.
void golden_add_accept_command(assay_text *command, const char *report_dir);

/// Appends a space, and the option of that command which chooses this case and no other.
void golden_add_case_option(assay_text *command, const json_t *result);

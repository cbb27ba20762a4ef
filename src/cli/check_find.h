/// Finding the cases of `assay check`.
#pragma once

#include "base/file.h"
#include "golden/suite.h"
#include "playing.h"

/// What a search goes by.
typedef struct cli_search {
    golden_suite *suite;
    const assay_extension *const *extensions;
    bool allows_orphans; ///< goldens whose scene is gone are left for a sweep, and make no case
} cli_search;

/// Lists the cases that `operands` name or hold, and that the suite takes. Whatever has goldens is
/// a case, so that none drops out in silence. Free the list even on failure.
assay_status cli_find_cases(const cli_search *search, cli_words operands, assay_paths *cases,
                            assay_error *error);

/// How much of a case's path is the stem of its goldens: all but the suffix.
size_t cli_stem_length(const char *path);

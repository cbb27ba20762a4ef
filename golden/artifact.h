/// The report folder of another run. It may have been downloaded, so no path in it is trusted.
#pragma once

#include "state.h"

/// Zero but for `folder` is one that is not open yet.
typedef struct golden_artifact {
    const char *folder;
    const char *path; ///< of its results.json
    json_t *results, *cases;
    assay_arena strings;
} golden_artifact;

/// Reads and validates the results. Close the artifact even on failure.
assay_status golden_artifact_open(golden_artifact *artifact, assay_error *error);

/// Frees what it holds.
void golden_artifact_close(golden_artifact *artifact);

/// Is given a file of the report: the member `key` of `holder` names it.
typedef assay_status golden_evidence_visitor(void *user, json_t *holder, const char *key,
                                             assay_error *error);

/// Visits the files of the report that a result names, until one fails.
assay_status golden_visit_evidence(const json_t *result, golden_evidence_visitor *visit, void *user,
                                   assay_error *error);

/// The path of a file of the report; "" if memory ran out, which then fails to open.
const char *golden_artifact_path(golden_artifact *artifact, const char *name);

/// Checks that a file of the report is whole, and copies it to `target` unless that is NULL.
assay_status golden_artifact_copy(golden_artifact *artifact, const char *name, const char *target,
                                  assay_error *error);

/// What kind of file the evidence of this name is.
golden_file_kind golden_evidence_kind(const char *name);

/// Whether a path is relative, and never climbs out of its folder.
bool golden_stays_inside(const char *path);

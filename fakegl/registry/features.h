// The versions and extensions that the driver has, and what Khronos' registry says each brings.
//
// generate.py writes the rows. A feature is named as in the registry, with FAKEGL for GL:
// FAKEGL_ES_VERSION_3_0, FAKEGL_OES_texture_float.
#pragma once

#include "call_ids.h"
#include "feature_ids.h"

#include <stddef.h>
#include <stdint.h>

/// Some calls and enumerants.
typedef struct fakegl_parts {
    const uint16_t *calls; ///< Each a `fakegl_call_id`.
    size_t call_count;
    const uint16_t *enums; ///< Their values. Wider masks are left out.
    size_t enum_count;
} fakegl_parts;

/// One version or extension.
typedef struct fakegl_feature_info {
    const char *name;   ///< "GL_OES_texture_float".
    fakegl_parts parts; ///< Of a version: what it adds to the one before.
} fakegl_feature_info;

/// The table, by `fakegl_feature`.
extern const fakegl_feature_info fakegl_features[FAKEGL_FEATURE_COUNT];

/// The first feature that brings a call. Versions come before extensions.
fakegl_feature fakegl_feature_with_call(fakegl_call_id id);

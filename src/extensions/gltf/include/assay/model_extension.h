/// Models in an application: the renderer, glTF 2 files, and the node type "model".
#pragma once

#include "assay/extension.h"
#include "assay/model_renderer.h"

/// The id of the asset type for .gltf and .glb files. Its resource is an assay_model.
#define ASSAY_MODEL_ASSET "gltf"

/// The `options` of a request for such an asset. They make a model of its own from the same file.
typedef struct assay_gltf_options {
    /// Only what this lighting shows is read.
    assay_lighting lighting;
    /// Leaves the file's punctual lights out, so that the drawable's light is used.
    bool ignores_lights;
    /// The name of one of the file's material variants, or "" for its default materials.
    char variant[251];
} assay_gltf_options;

/// The extension. It is the scheduler's host, and begins its frames before any other system runs.
ASSAY_API const assay_extension assay_model_extension;

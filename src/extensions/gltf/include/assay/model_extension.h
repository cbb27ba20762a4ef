/// Models in an application: the renderer, glTF 2 files, and the node type "model".
#pragma once

#include "assay/extension.h"
#include "assay/model_renderer.h"

/// The id of the asset type for .gltf and .glb files. Its resource is an assay_model.
#define ASSAY_MODEL_ASSET "gltf"

/// The extension. It is the scheduler's host, and begins its frames before any other system runs.
ASSAY_API const assay_extension assay_model_extension;

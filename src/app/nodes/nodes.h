/// The core's node types, each with the specimen of its renderer. core.c lists them.
#pragma once

#include "assay/extension.h"

/// "container" and "retained".
extern const assay_serializer assay_container_serializer, assay_retained_serializer;

/// "sprite".
extern const assay_serializer assay_sprite_serializer;
extern const assay_specimen assay_sprite_specimen;

/// The canvas's geometry, which is no node type.
extern const assay_specimen assay_triangles_specimen;

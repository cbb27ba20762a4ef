/// Measuring nodes in the world, for the layers above.
#pragma once

#include "assay/scene.h"

/// `assay_node_bounds` in world space, through every retained container.
assay_status assay_node_world_bounds(assay_scene *scene, assay_node node, assay_bounds *bounds);

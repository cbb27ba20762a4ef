/// Small things that several drawables need.
#pragma once

#include "assay/renderer.h"
#include "base/common.h"

#include <math.h>

/// Where a registry's failures go.
static inline assay_error *assay_resources_error(const assay_resources *resources) {
    return assay_device_error(assay_resources_device(resources));
}

/// The registry that a renderer draws from.
static inline assay_resources *assay_renderer_resources(const assay_renderer *renderer) {
    return assay_backend_resources(assay_renderer_backend(renderer));
}

/// The bounds of a drawable that cannot be built. It is never culled, so its renderer says why.
static inline assay_bounds assay_bounds_everything(void) {
    return (assay_bounds){-INFINITY, -INFINITY, INFINITY, INFINITY};
}

/// The least bounds that hold `bounds` and a point.
static inline assay_bounds assay_bounds_add(assay_bounds bounds, assay_vec2 point) {
    return assay_bounds_union(bounds, (assay_bounds){point.x, point.y, point.x, point.y});
}

/// A member whose zero stands for 1.
static inline double assay_or_one(float value) {
    return value == 0 ? 1 : value;
}

/// For a `retain`: copies bytes to `*room`, moves that on, and gives the copy; NULL for no bytes.
static inline const void *assay_keep(void **room, const void *bytes, size_t size) {
    void *copy = *room;
    *room = (char *)copy + size;
    return size ? memcpy(copy, bytes, size) : NULL;
}

/// Added to a time before it is divided into frames, so that one which is meant to fall on a
/// frame's start does, whichever way it was rounded. In seconds.
#define ASSAY_TIME_SLACK 1e-7

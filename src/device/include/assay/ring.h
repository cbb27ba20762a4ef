/// The upload ring: a buffer for data that changes from frame to frame, which is never written
/// while the GPU reads it, and never waits.
///
/// Each upload is a whole snapshot and says which elements changed. It lands in a slot that is not
/// in flight, which catches up on the changes that it missed and no more.
#pragma once

#include "assay/gl.h"

/// A ring. It survives a context loss: the next upload starts afresh.
typedef struct assay_ring assay_ring;

/// A run of elements. Ranges count elements; only sizes count bytes.
typedef struct assay_element_range {
    uint32_t first, count;
} assay_element_range;

/// Describes a ring.
typedef struct assay_ring_desc {
    const char *label;
    /// In bytes.
    uint32_t element_size;
} assay_ring_desc;

/// All of the data, and how it differs from the previous snapshot.
typedef struct assay_snapshot {
    const void *elements;
    uint32_t element_count;
    /// Whether only `dirty` changed, and any elements past the previous count. Otherwise all did.
    bool partial;
    const assay_element_range *dirty;
    uint32_t dirty_count;
} assay_snapshot;

/// Creates a ring. It touches no GL.
ASSAY_API assay_status assay_ring_create(assay_device *device, const assay_ring_desc *desc,
                                         assay_ring **ring);

/// Destroys a ring. It touches no GL: its buffers go with the next frame. Accepts NULL.
ASSAY_API void assay_ring_destroy(assay_ring *ring);

/// Makes a snapshot the current one. If nothing changed, it stays in its slot and costs no call.
ASSAY_API assay_status assay_ring_upload(assay_ring *ring, const assay_snapshot *snapshot);

/// The buffer that holds the current snapshot, or 0. Asking marks it as read by this frame, so
/// ask for every draw, also in a frame that uploads nothing, and do not keep the name.
ASSAY_API GLuint assay_ring_consume(assay_ring *ring);

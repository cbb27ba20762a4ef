/// Assay's own GPU as a player's driver, with its counters and faults.
#pragma once

#include "assay/player.h"
#include "fakegl/record.h"

/// Makes a fake GPU and describes it. `desc` may be NULL. Unless it sets a fence delay, work
/// retires when its frame ends, so that a frame costs the same whether or not the last was read.
ASSAY_API assay_status assay_fake_driver_open(const fakegl_driver_desc *desc, assay_driver *driver);

/// Destroys the GPU, after its players. Accepts a driver that is all zero, and leaves it so.
ASSAY_API void assay_fake_driver_close(assay_driver *driver);

/// The GPU behind a driver that was opened here: its findings, objects and calls.
static inline fakegl_driver *assay_fake_driver_gpu(const assay_driver *driver) {
    return (fakegl_driver *)driver->user;
}

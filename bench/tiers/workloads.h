/// The scenes whose frames are measured, and what changes in each frame.
#pragma once

#include "assay/random.h"
#include "assay/scene_view.h"

enum {
    SURFACE_WIDTH = 1280,
    SURFACE_HEIGHT = 720,
    MAX_VIEWS = 4,
    TEXTURE_COUNT = 8,
    SPINE_DEPTH = 16,
};

/// A workload's scene.
typedef struct world {
    assay_scene *scene;
    assay_texture textures[TEXTURE_COUNT];
    /// `holder` is the child of `root` that has all sprites below it.
    assay_node root, holder, *sprites;
    uint32_t sprite_count;
    /// The side of the square that the sprites fill.
    float side;
    assay_scene_view views[MAX_VIEWS];
    assay_camera cameras[MAX_VIEWS];
    uint32_t view_count;
    assay_random random;
} world;

/// How the sprites hang from the holder.
typedef enum shape {
    SHAPE_FLAT,  ///< as its children
    SHAPE_SPINE, ///< dealt out in turn to a chain of SPINE_DEPTH containers
    SHAPE_TREE,  ///< as the leaves of a binary tree, which has a container for each sprite
} shape;

/// One row of the results.
typedef struct workload {
    const char *name;
    bool retained;
    shape shape;
    uint32_t view_count, texture_count;
    /// Whether the camera shows the surface's size of the world, and not all of it.
    bool close_up;
    assay_status (*change)(world *world, uint32_t frame);
} workload;

/// The workload of this index, or NULL past the last.
const workload *workload_at(size_t index);

/// Fills a world that has its scene, its textures and room for its sprites.
assay_status workload_build(const workload *workload, world *world);

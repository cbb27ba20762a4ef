/// The tilemap extension: chunks of tiles, and Tiled maps that stream into a scene as chunks.
#pragma once

#include "assay/extension.h"
#include "assay/font.h"

/// The id of the asset type for .tmx and .tmj files. Its resource is an assay_tiled_map.
#define ASSAY_TILED_ASSET "tiled"

enum {
    /// The most cells of all a map's layers together, empty ones included.
    ASSAY_TILED_MAX_CELLS = 1 << 25,
    /// The most layers, groups included; and how deep groups may be nested.
    ASSAY_TILED_MAX_LAYERS = 4096,
    ASSAY_TILED_MAX_DEPTH = 64,
    /// The longest side of a tile or a cell, and the widest margin or spacing.
    ASSAY_TILED_MAX_TILE_SIDE = 16384,
    /// No cell or object lies farther from the origin, in pixels: a float holds each pixel to here.
    ASSAY_TILED_MAX_REACH = 1 << 24,
};

/// A rectangle of a texture, somewhere in its chunk.
typedef struct assay_tile {
    assay_texture texture;
    assay_rect frame;       ///< in texels
    assay_affine transform; ///< from the frame, with its top left at the origin, to the chunk
} assay_tile;

/// Tiles that are drawn in order, and count as one node. A node keeps its own copy of them.
typedef struct assay_tile_chunk {
    assay_drawable drawable;
    const assay_tile *tiles;
    uint32_t tile_count;
} assay_tile_chunk;

/// The class of assay_tile_chunk.
ASSAY_API const assay_drawable_class assay_tile_chunk_class;

/// Binds the class to its renderer.
ASSAY_API const assay_renderer_binding assay_tile_chunk_binding;

/// A map as Tiled saved it, with its tilesets. It lasts as long as its application.
typedef struct assay_tiled_map assay_tiled_map;

/// What the map's grid covers, in its pixels, with room for the offsets of its layers.
ASSAY_API assay_bounds assay_tiled_map_bounds(const assay_tiled_map *map);

/// A map in a scene. Only the chunks near the view exist as nodes, each in a retained container of
/// its own, so that loading one records nothing else again.
typedef struct assay_tilemap assay_tilemap;

/// The font for a map's text objects of one family and style.
typedef struct assay_tilemap_font {
    const char *family; ///< as the map names it, in any letter case
    assay_font *file;
    bool bold, italic;
} assay_tilemap_font;

/// Describes a tilemap.
typedef struct assay_tilemap_desc {
    const assay_tiled_map *map;
    assay_scene *scene;
    /// Gets a child for each layer that is shown. Its tint and its snapping apply to the tiles.
    assay_node parent;
    /// The names of the layers or groups to show. With none, all that are visible in Tiled.
    const char *const *layers;
    uint32_t layer_count;
    bool ignores_parallax;
    assay_material material;
    assay_blend blend; ///< zero leaves each layer its own
    assay_error *error;
    /// Outlines the rectangles, ellipses, polygons and points of object layers, as the editor does.
    bool shows_shapes;
    /// Text in any other family is set in DejaVu.
    const assay_tilemap_font *fonts;
    uint32_t font_count;
    assay_work *work; ///< where its work is booked, such as assay_resources_work; may be NULL
} assay_tilemap_desc;

/// Creates the layers, with no chunk yet. Fails if one that Tiled hides is named, and is damaged.
ASSAY_API assay_status assay_tilemap_create(const assay_tilemap_desc *desc,
                                            assay_tilemap **tilemap);

/// Destroys a tilemap, and those of its nodes that still exist. Accepts NULL.
ASSAY_API void assay_tilemap_destroy(assay_tilemap *tilemap);

/// Loads the chunks near `visible`, a part of the world; drops those that are far from it; and
/// shows animated tiles as they are at `time`, in seconds. Call it before each extraction.
ASSAY_API assay_status assay_tilemap_update(assay_tilemap *tilemap, assay_bounds visible,
                                            double time);

/// What the last update did, in chunks.
typedef struct assay_tilemap_counters {
    uint32_t resident, loaded, dropped, animated;
} assay_tilemap_counters;

/// The counters of the last update.
ASSAY_API const assay_tilemap_counters *assay_tilemap_last_update(const assay_tilemap *tilemap);

/// The renderer, the asset type, and the node type "tilemap".
ASSAY_API const assay_extension assay_tilemap_extension;

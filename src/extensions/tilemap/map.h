/// A loaded map, in the form in which it is streamed and drawn.
///
/// Every cell is kept by its place in pixels, so that nothing past the loader knows whether the
/// grid was orthogonal, isometric, staggered or hexagonal. An oblique one is kept unskewed.
#pragma once

#include "assay/text.h"
#include "assay/tilemap.h"

/// The top bits of a global tile id. On a hexagonal map, `DIAGONAL` turns by 60 degrees.
#define TILED_FLIP_X 0x80000000u
#define TILED_FLIP_Y 0x40000000u
#define TILED_DIAGONAL 0x20000000u
#define TILED_TURN_120 0x10000000u
#define TILED_ID_BITS 0x0fffffffu

/// Why a part of a file cannot be shown, or zero. It is reported only if that part is needed.
typedef struct tiled_fault {
    assay_status status;
    const char *message;
} tiled_fault;

/// A part of a texture.
typedef struct tiled_image {
    assay_texture texture;
    assay_rect frame;
} tiled_image;

/// One frame of an animation, which lasts until `end`, in milliseconds from the start.
typedef struct tiled_frame {
    uint32_t id;
    uint64_t end;
} tiled_frame;

/// A tile that has an image or an animation of its own.
typedef struct tiled_tile {
    uint32_t id, frame_count;
    tiled_image image;
    const tiled_frame *frames;
    tiled_fault fault;
    uint32_t order; ///< in the file
} tiled_tile;

/// A sheet of tiles, or a collection of images.
typedef struct tiled_tileset {
    assay_texture sheet; ///< zero for a collection
    uint32_t sheet_tiles, columns, tile_width, tile_height, margin, spacing;
    assay_vec2 offset;
    assay_vec2 largest; ///< the size of its largest tile
    bool fits_grid;     ///< its tiles are drawn at the size of a cell
    bool keeps_aspect;  ///< a tile that is drawn at another size is fitted, not stretched
    bool has_alignment;
    assay_vec2 alignment;    ///< the point of a tile object at its position, as shares of its size
    const tiled_tile *tiles; ///< in the order of their ids
    uint32_t tile_count;
    tiled_fault fault;
} tiled_tileset;

/// A tileset as one map numbers it.
typedef struct tiled_numbering {
    uint32_t first_id;
    const tiled_tileset *tileset;
} tiled_numbering;

/// A tile of the grid, by the bottom left corner of its cell.
typedef struct tiled_cell {
    int32_t x, y;
    uint32_t id;
} tiled_cell;

/// A run of cells in paint order. Chunks are in paint order too: by row, then by column.
typedef struct tiled_chunk {
    int32_t row, column;
    uint32_t first, count;
} tiled_chunk;

/// How a layer is cut into chunks.
typedef struct tiled_chunking {
    /// In pixels. Negative where tiles are painted from the right, or from the bottom.
    int32_t width, height;
    float overhang; ///< no tile reaches farther from its cell's corner
} tiled_chunking;

/// What a text object says, and how.
typedef struct tiled_text {
    const char *words, *family;
    uint32_t size;
    assay_color color;
    assay_text_align align;
    float drop; ///< the share of its box's spare height that lies above it
    bool wraps, is_bold, is_italic, is_underlined, is_struck_out, is_kerned;
} tiled_text;

/// What an object is, unless it is a tile.
typedef enum tiled_form {
    TILED_RECTANGLE,
    TILED_ELLIPSE,
    TILED_CAPSULE,
    TILED_POINT,
    TILED_POLYGON,
    TILED_POLYLINE,
    TILED_TEXT,
} tiled_form;

/// A tile, a shape or a text that is placed freely.
typedef struct tiled_object {
    const tiled_tileset *tileset; ///< NULL unless it is a tile
    uint32_t id;                  ///< within the tileset, with the flip bits
    tiled_form form;
    assay_vec2 position, size;
    float rotation, opacity;
    uint32_t order; ///< in the file, which breaks ties
    uint32_t point_count;
    const assay_vec2 *points; ///< from `position`
    const tiled_text *text;
} tiled_object;

typedef enum tiled_layer_kind {
    TILED_TILES,
    TILED_OBJECTS,
    TILED_IMAGE,
    TILED_GROUP
} tiled_layer_kind;

/// A layer, with all that its groups add to it.
typedef struct tiled_layer {
    tiled_layer_kind kind;
    const char *name;
    const struct tiled_layer *group; ///< or NULL
    bool is_visible;                 ///< its own flag
    assay_vec2 offset, parallax;
    float tint[4]; ///< with the opacity
    float opacity;
    assay_blend blend;
    tiled_fault fault;

    tiled_chunking chunking;
    const tiled_cell *cells;
    const tiled_chunk *chunks;
    uint32_t chunk_count;

    const tiled_object *objects;
    uint32_t object_count;
    assay_color outline; ///< of its shapes

    tiled_image image;
    bool repeats_x, repeats_y;
} tiled_layer;

struct assay_tiled_map {
    assay_application *application;
    const char *path;
    assay_bounds bounds;
    assay_vec2 cell_size, parallax_origin;
    /// On an oblique map, how far each row lies to the right of the last, and each column below.
    assay_vec2 skew;
    assay_affine projection; ///< from the units of objects to pixels
    bool is_hexagonal, is_isometric, is_oblique;

    const tiled_numbering *tilesets; ///< in the order of their first ids
    uint32_t tileset_count;
    const tiled_layer *layers; ///< in paint order, each group before its members
    uint32_t layer_count;
};

/// The tileset that a global id belongs to, or NULL if it lies before the first.
const tiled_numbering *assay_tiled_find_tileset(const assay_tiled_map *map, uint32_t global_id);

/// A tile's own image. False if the tileset has no such tile.
bool assay_tiled_find_image(const tiled_tileset *tileset, uint32_t id, tiled_image *image);

/// What keeps a tile from being shown. Zero if nothing does, or if there is no such tile.
tiled_fault assay_tiled_tile_fault(const tiled_tileset *tileset, uint32_t id);

/// Where a cell's bottom left corner is drawn.
assay_vec2 assay_tiled_cell_corner(const assay_tiled_map *map, tiled_cell cell);

/// A span of time in milliseconds, from `start` up to `end`.
typedef struct tiled_period {
    uint64_t start, end;
} tiled_period;

/// The tile of a cell at `now`, relative to `origin`. Narrows `lasts` to while it stays so.
assay_tile assay_tiled_cell_tile(const assay_tiled_map *map, tiled_cell cell, assay_vec2 origin,
                                 uint64_t now, tiled_period *lasts);

/// How far a tile is scaled along each axis when it is drawn at `size`.
assay_vec2 assay_tiled_scale(const tiled_tileset *tileset, assay_rect frame, assay_vec2 size);

/// The tile of an object, as assay_tiled_cell_tile gives that of a cell.
assay_tile assay_tiled_object_tile(const assay_tiled_map *map, const tiled_object *object,
                                   uint64_t now, tiled_period *lasts);

/// The row or column of the chunk that holds a coordinate, for a signed chunk size.
int32_t assay_tiled_chunk_index(double coordinate, int32_t chunk_size);

/// Adds the nodes that outline a shape.
assay_status assay_tiled_add_shape(const assay_tilemap_desc *desc, const tiled_layer *layer,
                                   const tiled_object *object, assay_node parent);

/// Makes `node` the box of a text object, with the text in white as its children. It warns of a
/// family that has no font, unless `warned` is set, and then sets that.
assay_status assay_tiled_set_text(const assay_tilemap_desc *desc, const tiled_object *object,
                                  assay_node node, bool *warned);

/// The asset types: the map's, and those of the files that maps refer to.
extern const assay_asset_type assay_tiled_map_asset, assay_tiled_tileset_asset,
    assay_tiled_template_asset, assay_tiled_image_asset;

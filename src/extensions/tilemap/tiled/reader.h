/// The parts of the Tiled loader.
#pragma once

#include "element.h"
#include "map.h"

typedef enum tiled_orientation {
    TILED_ORTHOGONAL,
    TILED_ISOMETRIC,
    TILED_STAGGERED,
    TILED_HEXAGONAL,
    TILED_OBLIQUE
} tiled_orientation;

/// How a map lays out its cells.
typedef struct tiled_grid {
    tiled_orientation orientation;
    uint32_t width, height, tile_width, tile_height, side_length;
    assay_vec2 skew;
    bool staggers_x, staggers_even, is_infinite, paints_leftward, paints_upward;
} tiled_grid;

/// Reads the map's own keys.
assay_status assay_tiled_read_grid(tiled_element map, tiled_grid *grid);

/// Where the rows of diamonds of an isometric layer lie. An odd tile size has no half, so Tiled
/// rounds, in a way that depends on where it starts to paint.
typedef struct tiled_diamonds {
    int64_t left[2];      ///< of the cells (0, 0) and (1, 0)
    int64_t twice_bottom; ///< of the first
} tiled_diamonds;

/// The diamonds of a layer that is painted from this pixel on.
tiled_diamonds assay_tiled_diamonds(const tiled_grid *grid, assay_vec2 start);

/// Takes a cell from its column and row to its bottom left corner, in pixels. False if that is past
/// ASSAY_TILED_MAX_REACH.
bool assay_tiled_place_cell(const tiled_grid *grid, const tiled_diamonds *diamonds,
                            tiled_cell *cell);

/// From the units of objects to pixels.
assay_affine assay_tiled_projection(const tiled_grid *grid);

/// Where an object's position lies, in pixels.
assay_vec2 assay_tiled_place_object(const tiled_grid *grid, assay_vec2 position);

/// The pixels that a rectangle of whole cells covers.
assay_bounds assay_tiled_area_bounds(const tiled_grid *grid, assay_bounds cells);

/// Cells along a side of a square chunk, and along a chunk that is one row high.
enum {
    TILED_SQUARE_CHUNK = 32,
    TILED_ROW_CHUNK = 64
};

/// The chunks of a layer. It `spills` if any of its tiles reaches into a neighbouring column.
tiled_chunking assay_tiled_chunking(const tiled_grid *grid, bool spills, float overhang);

/// A map while it is read.
typedef struct tiled_reader {
    assay_tiled_map *map;
    tiled_grid grid;
    tiled_layer *layers;
    uint64_t cells_declared;
    assay_bounds used; ///< the cells of the blocks that hold tiles
} tiled_reader;

/// Reads the image of a tileset, a tile or a layer, with its transparent colour. It is zero if the
/// element has none.
assay_status assay_tiled_read_image(tiled_element owner, bool repeats, tiled_image *image);

/// Finds the tileset and the image of a global id, or reports why that tile cannot be shown.
assay_status assay_tiled_resolve(const assay_tiled_map *map, uint32_t global_id,
                                 const tiled_numbering **numbering, tiled_image *image,
                                 assay_error *error);

/// Reads a map's or a template's reference to a tileset, embedded or external.
assay_status assay_tiled_read_numbering(tiled_element element, tiled_numbering *numbering);

/// Reads a tile layer's cells, and sorts them into chunks.
assay_status assay_tiled_read_cells(tiled_reader *reader, tiled_element element,
                                    tiled_layer *layer);

/// Reads an object layer's objects.
assay_status assay_tiled_read_objects(const tiled_reader *reader, tiled_element element,
                                      tiled_layer *layer);

/// Decodes `count` tile ids over zeros, from a layer or one of its chunks. `format` has the
/// encoding.
assay_status assay_tiled_decode(tiled_element format, tiled_element holder, uint32_t *ids,
                                size_t count);

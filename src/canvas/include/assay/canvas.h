/// The canvas: immediate-mode drawing, with no nodes.
///
/// It keeps what is drawn on it until it is cleared, and can be extracted into any number of
/// views. It needs assay_sprite_binding and assay_triangles_binding in their backend.
#pragma once

#include "assay/effect.h"
#include "assay/sprite.h"
#include "assay/triangles.h"

/// A canvas. It keeps its memory when it is cleared.
typedef struct assay_canvas assay_canvas;

/// Creates an empty canvas. It must be destroyed before `resources`.
ASSAY_API assay_status assay_canvas_create(assay_resources *resources, assay_canvas **canvas);

/// Destroys a canvas. Accepts NULL.
ASSAY_API void assay_canvas_destroy(assay_canvas *canvas);

/// Forgets what was drawn, and starts again from a plain state.
ASSAY_API void assay_canvas_clear(assay_canvas *canvas);

/// Appends what was drawn to a list. Clips and layers that are still open end with it.
ASSAY_API assay_status assay_canvas_extract(const assay_canvas *canvas, assay_draw_list *list);

/// What applies to everything that is drawn.
typedef struct assay_canvas_state {
    assay_placement placement;
    /// For what the canvas builds itself. A drawable that is passed in has its own.
    assay_blend blend;
    assay_material material;
} assay_canvas_state;

/// The current state, to read or change. The pointer lasts as long as the canvas.
ASSAY_API assay_canvas_state *assay_canvas_current(assay_canvas *canvas);

/// Applies `transform` before the current one.
ASSAY_API void assay_canvas_transform(assay_canvas *canvas, assay_affine transform);

/// Remembers the state.
ASSAY_API assay_status assay_canvas_save(assay_canvas *canvas);

/// Returns to the state last saved, and ends the clips and layers begun since.
ASSAY_API assay_status assay_canvas_restore(assay_canvas *canvas);

/// Clips what follows. The clip's transform applies before the current one.
ASSAY_API assay_status assay_canvas_clip(assay_canvas *canvas, const assay_clip *clip);

/// Draws what follows into a layer, whose bounds are under the current transform.
ASSAY_API assay_status assay_canvas_layer(assay_canvas *canvas, const assay_layer *layer);

/// Draws a copy of any drawable.
ASSAY_API assay_status assay_canvas_draw(assay_canvas *canvas, const assay_drawable *drawable);

/// Draws one drawable many times. Each transform applies before the current one; the rest of each
/// placement stands in for the current one's.
ASSAY_API assay_status assay_canvas_draw_instances(assay_canvas *canvas,
                                                   const assay_drawable *drawable,
                                                   const assay_placement *placements,
                                                   uint32_t count);

/// Draws `frame` of a texture, or all of it if that is zero, with its top left at `position`.
ASSAY_API assay_status assay_canvas_sprite(assay_canvas *canvas, assay_texture texture,
                                           assay_rect frame, assay_vec2 position);

/// Draws triangles. `indices` may be NULL.
ASSAY_API assay_status assay_canvas_triangles(assay_canvas *canvas, assay_texture texture,
                                              const assay_vertex *vertices, uint32_t vertex_count,
                                              const uint32_t *indices, uint32_t index_count);

/// How a shape is painted. What is transparent, or has no width, is left out.
typedef struct assay_canvas_paint {
    assay_color fill, stroke;
    /// The stroke is centred on the outline, with mitred corners and butt ends.
    float stroke_width;
} assay_canvas_paint;

/// Draws a rectangle, with corners rounded by `radius`.
ASSAY_API assay_status assay_canvas_rect(assay_canvas *canvas, assay_rect rect, float radius,
                                         const assay_canvas_paint *paint);

/// Draws an ellipse.
ASSAY_API assay_status assay_canvas_ellipse(assay_canvas *canvas, assay_vec2 center,
                                            assay_vec2 radii, const assay_canvas_paint *paint);

/// Draws a closed polygon, filled even-odd.
ASSAY_API assay_status assay_canvas_polygon(assay_canvas *canvas, const assay_vec2 *points,
                                            uint32_t count, const assay_canvas_paint *paint);

/// Strokes an open line through the points.
ASSAY_API assay_status assay_canvas_line(assay_canvas *canvas, const assay_vec2 *points,
                                         uint32_t count, const assay_canvas_paint *paint);

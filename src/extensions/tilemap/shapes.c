// The marks by which the editor shows objects that have no picture: an outline in the layer's
// colour, over a black shadow, around a faint fill.
#include "map.h"

#include "assay/shape.h"

#include <math.h>
#include <stdlib.h>

enum {
    LINE_WIDTH = 2,
    FILL_ALPHA = 50,
    /// Of the dot on a polygon's first point.
    DOT_RADIUS = 4,
    /// Of a point's pin, and of what stands for a shape that has no size.
    MARK_RADIUS = 10,
    /// The pin's head is an arc of so many degrees.
    PIN_SWEEP = 235,
    MOST_ARC_STEPS = 128,
    /// Four arcs make the longest outline that is not a polygon.
    MOST_CURVE_POINTS = 4 * (MOST_ARC_STEPS + 1),
};

/// One object while its nodes are made. Lengths are in pixels from its position.
typedef struct marker {
    const assay_tilemap_desc *desc;
    const tiled_layer *layer;
    const tiled_object *object;
    assay_node parent;
    assay_vec2 *points; ///< the outline that is being made
    uint32_t count;
    bool is_shadow;
} marker;

static void add_point(marker *mark, assay_vec2 point) {
    assay_affine linear = mark->desc->map->projection;
    linear.tx = linear.ty = 0;
    mark->points[mark->count++] =
        mark->object->form == TILED_POINT ? point : assay_affine_apply(linear, point);
}

/// Clockwise from the right, in steps that stray a twentieth of a pixel from the curve.
static void add_arc(marker *mark, assay_vec2 centre, assay_vec2 radii, float from, float sweep) {
    const uint32_t steps =
        (uint32_t)fminf(ceilf(sqrtf(fmaxf(radii.x, radii.y)) * sweep / 36), (float)MOST_ARC_STEPS);
    for (uint32_t step = 0; step <= steps; step++) {
        const float degrees = from + (steps ? sweep * (float)step / (float)steps : 0);
        const assay_affine turn =
            assay_affine_compose((assay_vec2){0}, degrees, (assay_vec2){1, 1});
        add_point(mark, (assay_vec2){centre.x + radii.x * turn.a, centre.y + radii.y * turn.b});
    }
}

static assay_status add_node(const marker *mark, assay_shape shape, uint8_t fill_alpha) {
    const assay_tiled_map *map = mark->desc->map;
    const assay_color color = mark->is_shadow ? (assay_color){0, 0, 0, 255} : mark->layer->outline;
    const bool drops = (map->is_isometric || map->is_oblique) && mark->object->form != TILED_POINT;
    const assay_vec2 shadow = drops ? (assay_vec2){0, LINE_WIDTH} : (assay_vec2){1, 1};
    const assay_affine placed =
        assay_affine_compose(mark->object->position, mark->object->rotation, (assay_vec2){1, 1});
    shape.drawable = (assay_drawable){&assay_shape_class, .blend = mark->desc->blend};
    shape.stroke.color = color;
    shape.fill.color = (assay_color){color.r, color.g, color.b, fill_alpha};
    shape.fill_rule = ASSAY_FILL_EVEN_ODD;
    shape.line = (assay_line_style){LINE_WIDTH, ASSAY_JOIN_ROUND, ASSAY_CAP_ROUND};
    const assay_node_desc desc = {
        mark->layer->name, mark->parent, &shape.drawable,
        assay_affine_apply(placed, mark->is_shadow ? shadow : (assay_vec2){0})};
    assay_node node;
    ASSAY_TRY(assay_node_create(mark->desc->scene, &desc, &node));
    return assay_node_set_rotation(mark->desc->scene, node, mark->object->rotation);
}

/// Draws the outline that was made, and starts the next.
static assay_status add_outline(marker *mark, bool is_filled) {
    const assay_shape shape = {.points = mark->points,
                               .point_count = mark->count,
                               .closed = mark->object->form != TILED_POLYLINE};
    mark->count = 0;
    return add_node(mark, shape, is_filled && !mark->is_shadow ? FILL_ALPHA : 0);
}

static assay_status add_dot(const marker *mark, assay_vec2 centre, float radius) {
    const assay_shape disc = {
        .rect = {centre.x - radius, centre.y - radius, 2 * radius, 2 * radius},
        .radius = {radius, radius}};
    return add_node(mark, disc, UINT8_MAX);
}

static assay_status add_box(marker *mark, assay_bounds box, assay_vec2 radii, bool is_filled) {
    const float left = box.min_x + radii.x, right = box.max_x - radii.x;
    const float top = box.min_y + radii.y, bottom = box.max_y - radii.y;
    const assay_vec2 centres[] = {{right, bottom}, {left, bottom}, {left, top}, {right, top}};
    for (int corner = 0; corner < 4; corner++)
        add_arc(mark, centres[corner], radii, 90 * (float)corner, 90);
    return add_outline(mark, is_filled);
}

/// On an isometric map a round shape comes with the box that it fills.
static assay_status add_rounded(marker *mark) {
    const bool is_isometric = mark->desc->map->is_isometric;
    const assay_vec2 size = mark->object->size;
    assay_bounds box = {fminf(size.x, 0), fminf(size.y, 0), fmaxf(size.x, 0), fmaxf(size.y, 0)};
    if (size.x == 0 && size.y == 0 && !is_isometric)
        box = (assay_bounds){-MARK_RADIUS, -MARK_RADIUS, MARK_RADIUS, MARK_RADIUS};
    assay_vec2 radii = {(box.max_x - box.min_x) / 2, (box.max_y - box.min_y) / 2};
    if (mark->object->form == TILED_RECTANGLE)
        radii = (assay_vec2){0};
    else if (is_isometric)
        ASSAY_TRY(add_box(mark, box, (assay_vec2){0}, false));
    if (mark->object->form == TILED_CAPSULE)
        radii.x = radii.y = fminf(radii.x, radii.y);
    return add_box(mark, box, radii, true);
}

static assay_status add_pin(marker *mark) {
    const assay_vec2 head = {0, -2 * MARK_RADIUS};
    add_arc(mark, head, (assay_vec2){MARK_RADIUS, MARK_RADIUS}, -90 - PIN_SWEEP / 2.0f, PIN_SWEEP);
    add_point(mark, (assay_vec2){0});
    ASSAY_TRY(add_outline(mark, true));
    return mark->is_shadow ? ASSAY_OK : add_dot(mark, head, MARK_RADIUS / 3.0f);
}

static assay_status add_polygon(marker *mark) {
    const tiled_object *object = mark->object;
    if (object->point_count == 0)
        return ASSAY_OK;
    for (uint32_t at = 0; at < object->point_count; at++)
        add_point(mark, object->points[at]);
    ASSAY_TRY(add_outline(mark, object->form == TILED_POLYGON));
    return add_dot(mark, mark->points[0], DOT_RADIUS - LINE_WIDTH / 2.0f);
}

static assay_status add_mark(marker *mark, bool is_shadow) {
    mark->is_shadow = is_shadow;
    switch (mark->object->form) {
    case TILED_POINT: return add_pin(mark);
    case TILED_POLYGON:
    case TILED_POLYLINE: return add_polygon(mark);
    default: return add_rounded(mark);
    }
}

assay_status assay_tiled_add_shape(const assay_tilemap_desc *desc, const tiled_layer *layer,
                                   const tiled_object *object, assay_node parent) {
    marker mark = {desc, layer, object, parent,
                   calloc((size_t)object->point_count + MOST_CURVE_POINTS, sizeof *mark.points)};
    assay_status status = mark.points ? add_mark(&mark, true) : assay_fail_memory(desc->error);
    if (status == ASSAY_OK)
        status = add_mark(&mark, false);
    free(mark.points);
    return status;
}

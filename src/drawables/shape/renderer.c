// The shape renderer. An instance is a vertex; the stops of gradients are rows in its own bundle,
// so shapes batch whatever their paints.
#include "shape/shape.h"

#include "common/own_rows.h"

#include "shape.frag.h"
#include "shape.vert.h"

/// Says where a gradient's stops are, and how they are read. See shape.frag.
typedef struct ramp {
    uint32_t first_stop;
    uint8_t stop_count, radial, spread, unused;
} ramp;

typedef struct instance {
    uint32_t row;
    assay_vec2 position;
    assay_vec2 uv; ///< the gradient's parameter is its x, or its length
    assay_color color;
    ramp ramp;
} instance;

/// The colour that a gradient comes to between `start` and `start + 1 / steepness`.
typedef struct stop_row {
    float color[4]; ///< premultiplied
    float start, steepness, unused[2];
} stop_row;

static const assay_row_store_desc stop_rows = {"gradient stops", ASSAY_FORMAT_RGBA32F, 2};

/// A sharp step rises within 1 / MAX_STEEPNESS.
static const float MAX_STEEPNESS = 1 << 20;

static assay_status add_stops(assay_renderer *renderer, assay_draw_list *list,
                              const assay_gradient *gradient, ramp *added) {
    *added =
        (ramp){0, (uint8_t)gradient->stop_count, gradient->radius.x > 0, (uint8_t)gradient->spread};
    void *room;
    ASSAY_TRY(assay_own_rows_append(renderer, (assay_own_rows *)assay_list_renderer_bundle(list),
                                    &stop_rows, gradient->stop_count, &added->first_stop, &room));
    stop_row *rows = room;
    for (uint32_t i = 0; i < gradient->stop_count; i++) {
        const assay_color color = gradient->stops[i].color;
        const float alpha = color.a / 255.0f, scale = alpha / 255;
        const float start = gradient->stops[i ? i - 1 : 0].at,
                    length = gradient->stops[i].at - start;
        rows[i] = (stop_row){{color.r * scale, color.g * scale, color.b * scale, alpha},
                             start,
                             length * MAX_STEEPNESS > 1 ? 1 / length : MAX_STEEPNESS};
    }
    return ASSAY_OK;
}

/// From the shape's units to `uv`. A plain colour passes them on, for a material to use.
static assay_affine gradient_space(const assay_gradient *gradient) {
    if (gradient->stop_count == 0)
        return assay_affine_identity();
    const assay_vec2 way = {gradient->to.x - gradient->from.x, gradient->to.y - gradient->from.y};
    const float squared = way.x * way.x + way.y * way.y;
    const assay_affine axes =
        gradient->radius.x > 0
            ? (assay_affine){1 / gradient->radius.x, 0, 0, 1 / gradient->radius.y}
            : (assay_affine){way.x / squared, -way.y / squared, way.y / squared, way.x / squared};
    return assay_affine_multiply(axes,
                                 (assay_affine){1, 0, 0, 1, -gradient->from.x, -gradient->from.y});
}

/// The corners that one paint covers.
typedef struct region {
    const assay_paint *paint;
    size_t first, end;
} region;

static assay_status emit_region(assay_renderer *renderer, assay_draw_list *list,
                                const assay_item *item, uint32_t row,
                                const assay_shape_geometry *geometry, region part) {
    if (part.first == part.end)
        return ASSAY_OK;
    const assay_paint *paint = part.paint;
    const assay_color white = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    const instance plain = {row, .color = paint->gradient.stop_count ? white : paint->color};
    instance vertex = plain;
    if (paint->gradient.stop_count)
        ASSAY_TRY(add_stops(renderer, list, &paint->gradient, &vertex.ramp));
    const assay_affine space = gradient_space(&paint->gradient);
    instance *next = assay_list_emit(list, item, (uint32_t)(part.end - part.first));
    for (size_t i = part.first; next && i < part.end; i++) {
        const assay_shape_corner corner = geometry->corners.items[i];
        vertex.position = corner.position;
        vertex.uv = assay_affine_apply(space, corner.position);
        vertex.color.a = (uint8_t)(plain.color.a * corner.coverage + 0.5f);
        *next++ = vertex;
    }
    return assay_list_status(list);
}

static assay_status render_shape(assay_renderer *renderer, assay_draw_list *list,
                                 const assay_drawable *drawable, const assay_placement *placement,
                                 uint32_t row) {
    (void)placement;
    const assay_shape *shape = (const assay_shape *)drawable;
    const assay_item item = assay_item_for(drawable, (assay_texture){0});
    assay_shape_geometry scratch = {0};
    const assay_shape_geometry *geometry;
    assay_status status =
        assay_shape_geometry_of(shape, assay_renderer_resources(renderer), &scratch, &geometry,
                                assay_resources_error(assay_renderer_resources(renderer)));
    const region regions[] = {{&shape->fill, 0, geometry->fill_count},
                              {&shape->stroke, geometry->fill_count, geometry->corners.count}};
    for (size_t i = 0; status == ASSAY_OK && i < ASSAY_COUNT(regions); i++)
        status = emit_region(renderer, list, &item, row, geometry, regions[i]);
    ASSAY_ARRAY_FREE(&scratch.corners);
    return status;
}

// Stops do not depend on a node's placement, so the shared rows take a whole patch.

static void ignore_transform(assay_renderer *renderer, assay_renderer_bundle *bundle, uint32_t row,
                             const assay_placement *placement) {
    (void)renderer, (void)bundle, (void)row, (void)placement;
}

static void ignore_tint(assay_renderer *renderer, assay_renderer_bundle *bundle, uint32_t row,
                        assay_color tint) {
    (void)renderer, (void)bundle, (void)row, (void)tint;
}

static const assay_bundle_methods bundle_methods = {
    .size = sizeof(assay_own_rows),
    .reset = assay_own_rows_reset,
    .upload = assay_own_rows_upload,
    .release = assay_own_rows_release,
    .destroy = assay_own_rows_destroy,
    .patch_transform_row = ignore_transform,
    .patch_tint_row = ignore_tint,
};

static const assay_batched_desc base = {
    .vertex_source = shape_vert,
    .fragment_source = shape_frag,
    .geometry = ASSAY_GEOMETRY_VERTEX,
    .attributes = {{1, ASSAY_COMPONENT_FLOAT, 2, offsetof(instance, position)},
                   {2, ASSAY_COMPONENT_FLOAT, 2, offsetof(instance, uv)},
                   {3, ASSAY_COMPONENT_UNORM8, 4, offsetof(instance, color)},
                   {4, ASSAY_COMPONENT_UINT32, 1, offsetof(instance, ramp.first_stop)},
                   {5, ASSAY_COMPONENT_UINT8, 4, offsetof(instance, ramp.stop_count)}},
    .prepare = assay_own_rows_prepare,
};

static const assay_renderer_type shape_renderer = {
    .name = "shape",
    .instance_size = sizeof(instance),
    .batched = &base,
    .render = render_shape,
    .keeps_state_cache = true,
    .supports_retained_batches = true,
    .can_record_retained_drawable = assay_record_any_material,
    .bundle = &bundle_methods,
};

static const assay_drawable_class *const classes[] = {&assay_shape_class};

const assay_renderer_binding assay_shape_binding = {classes, 1, &shape_renderer};

// A view's "canvas": the table of a step's keys, and playing steps on the file's canvas.
#include "scene_file/canvas.h"
#include "nodes/nodes.h"

#include "scene_file/node_keys.h"
#include "scene_file/scene_file.h"

typedef enum step_type {
    STEP_SPRITE,
    STEP_RECT,
    STEP_ELLIPSE,
    STEP_POLYGON,
    STEP_LINE,
    STEP_TRIANGLES,
    // Steps from here on draw nothing, and what they set lasts until a `restore`.
    STEP_TRANSFORM,
    STEP_CLIP,
    STEP_LAYER,
    STEP_SAVE,
    STEP_RESTORE,
} step_type;

/// Sets of steps, for the keys that only some take.
#define ONLY(step) (1 << STEP_##step)
enum {
    SHAPES = ONLY(RECT) | ONLY(ELLIPSE) | ONLY(POLYGON),
    DRAWING = ONLY(TRANSFORM) - 1,
    TINTED = DRAWING | ONLY(TRANSFORM),
    PLACED = TINTED | ONLY(CLIP),
};

typedef struct pose {
    assay_vec2 position, scale;
    float rotation;
    assay_color tint;
} pose;

struct assay_canvas_step {
    pose pose; ///< first, so that its fields serve steps and instances alike
    step_type type;
    assay_blend blend;
    assay_snap snap;
    assay_material material;
    assay_texture texture;
    assay_rect frame, rect;
    assay_vec2 anchor, radius;
    assay_color fill, stroke;
    float stroke_width, opacity;
    const assay_vec2 *points;
    const assay_vertex *vertices;
    const uint32_t *indices;
    const pose *instances;
    const assay_filter *filters;
    uint32_t point_count, vertex_count, index_count, instance_count, filter_count;
};

// clang-format off
#define WHITE {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}
#define POSE_FIELDS(placed, tinted) \
    {ASSAY_FIELD(pose, position, VEC2), .only_for = (placed)}, \
    {ASSAY_FIELD(pose, scale, VEC2), .only_for = (placed)}, \
    {ASSAY_FIELD(pose, rotation, FLOAT), .only_for = (placed), .help = "Clockwise, in degrees."}, \
    {ASSAY_FIELD(pose, tint, COLOR), .only_for = (tinted)}
// clang-format on

static const assay_field pose_fields[] = {POSE_FIELDS(0, 0), {0}};
static const pose pose_defaults = {.scale = {1, 1}, .tint = WHITE};
static const assay_schema pose_schema = {sizeof(pose), pose_fields, &pose_defaults};

static const assay_field fields[] = {
    {ASSAY_FIELD(assay_canvas_step, type, CHOICE), .required = true,
     .choices = (const char *const[]){"sprite", "rect", "ellipse", "polygon", "line", "triangles",
                                      "transform", "clip", "layer", "save", "restore", NULL}},
    POSE_FIELDS(PLACED, TINTED),
    {ASSAY_FIELD(assay_canvas_step, blend, CHOICE), .only_for = DRAWING | ONLY(LAYER),
     .choices = assay_blend_choices},
    {ASSAY_FIELD(assay_canvas_step, snap, CHOICE), .only_for = DRAWING,
     .choices = (const char *const[]){"none", "position", "geometry", NULL}},
    {ASSAY_FIELD(assay_canvas_step, material, MATERIAL), .only_for = DRAWING},
    {ASSAY_FIELD(assay_canvas_step, texture, TEXTURE), .only_for = ONLY(SPRITE) | ONLY(TRIANGLES)},
    {ASSAY_FIELD(assay_canvas_step, frame, RECT), .only_for = ONLY(SPRITE), .help = "In texels."},
    {ASSAY_FIELD(assay_canvas_step, anchor, VEC2), .only_for = ONLY(SPRITE)},
    {ASSAY_FIELD(assay_canvas_step, rect, RECT), .only_for = ONLY(RECT) | ONLY(CLIP)},
    {ASSAY_FIELD(assay_canvas_step, radius, VEC2), .only_for = ONLY(RECT) | ONLY(ELLIPSE),
     .help = "Of an ellipse, or a rect's corners."},
    {ASSAY_FIELD(assay_canvas_step, fill, COLOR), .only_for = SHAPES},
    {ASSAY_FIELD(assay_canvas_step, stroke, COLOR), .only_for = SHAPES | ONLY(LINE)},
    {ASSAY_FIELD(assay_canvas_step, stroke_width, FLOAT), .only_for = SHAPES | ONLY(LINE)},
    {ASSAY_FIELD(assay_canvas_step, opacity, FLOAT), .only_for = ONLY(LAYER), .maximum = 1},
    {ASSAY_LIST_FIELD(assay_canvas_step, points, point_count, VEC2),
     .only_for = ONLY(POLYGON) | ONLY(LINE) | ONLY(CLIP)},
    {ASSAY_LIST_FIELD(assay_canvas_step, vertices, vertex_count, OBJECT),
     .only_for = ONLY(TRIANGLES), .required = true, .schema = &assay_vertex_schema},
    {ASSAY_LIST_FIELD(assay_canvas_step, indices, index_count, UINT), .only_for = ONLY(TRIANGLES)},
    {ASSAY_LIST_FIELD(assay_canvas_step, instances, instance_count, OBJECT), .only_for = DRAWING,
     .schema = &pose_schema,
     .help = "Draws the step once for each of these, which apply before its own."},
    {ASSAY_LIST_FIELD(assay_canvas_step, filters, filter_count, OBJECT), .only_for = ONLY(LAYER),
     .schema = &assay_filter_schema},
    {0},
};

static const assay_canvas_step defaults = {
    .pose = {.scale = {1, 1}, .tint = WHITE}, .stroke_width = 1, .opacity = 1};

const assay_schema assay_canvas_step_schema = {sizeof(assay_canvas_step), fields, &defaults};

assay_status assay_file_check_canvas(assay_value place, const assay_canvas_step *steps,
                                     uint32_t count) {
    const bool is_list = assay_value_kind_of(place) == ASSAY_VALUE_LIST;
    for (uint32_t i = 0, saved = 0; assay_value_is_given(place) && i < count; i++) {
        const assay_value item = is_list ? assay_value_item(place, i) : place;
        ASSAY_TRY(assay_check_triangles(item, steps[i].vertex_count, steps[i].indices,
                                        steps[i].index_count));
        saved += steps[i].type == STEP_SAVE;
        if (steps[i].type == STEP_RESTORE && saved-- == 0)
            return assay_value_fail(item, ASSAY_ERROR_FORMAT, "nothing has been saved to restore");
    }
    return ASSAY_OK;
}

static uint8_t modulate(uint8_t a, uint8_t b) {
    return (uint8_t)((a * b + UINT8_MAX / 2) / UINT8_MAX);
}

static assay_affine transform_of(const pose *by) {
    return assay_affine_compose(by->position, by->rotation, by->scale);
}

static void apply_pose(assay_canvas *canvas, const pose *by) {
    assay_color *tint = &assay_canvas_current(canvas)->placement.tint;
    *tint = (assay_color){modulate(tint->r, by->tint.r), modulate(tint->g, by->tint.g),
                          modulate(tint->b, by->tint.b), modulate(tint->a, by->tint.a)};
    assay_canvas_transform(canvas, transform_of(by));
}

static assay_status draw(assay_canvas *canvas, const assay_canvas_step *step) {
    const assay_canvas_paint paint = {step->fill, step->stroke, step->stroke_width};
    const assay_sprite sprite = {{&assay_sprite_class, step->material, step->blend},
                                 step->texture,
                                 step->frame,
                                 step->anchor};
    switch (step->type) {
    case STEP_SPRITE: return assay_canvas_draw(canvas, &sprite.drawable);
    case STEP_RECT: return assay_canvas_rect(canvas, step->rect, step->radius.x, &paint);
    case STEP_ELLIPSE: return assay_canvas_ellipse(canvas, (assay_vec2){0}, step->radius, &paint);
    case STEP_POLYGON: return assay_canvas_polygon(canvas, step->points, step->point_count, &paint);
    case STEP_LINE: return assay_canvas_line(canvas, step->points, step->point_count, &paint);
    default:
        return assay_canvas_triangles(canvas, step->texture, step->vertices, step->vertex_count,
                                      step->index_count ? step->indices : NULL, step->index_count);
    }
}

static assay_status draw_instances(assay_canvas *canvas, const assay_canvas_step *step) {
    assay_canvas_state *state = assay_canvas_current(canvas);
    const assay_canvas_state before = *state;
    for (uint32_t i = 0; i < ASSAY_MAX(step->instance_count, 1); i++) {
        *state = (assay_canvas_state){before.placement, step->blend, step->material};
        state->placement.snap = step->snap;
        apply_pose(canvas, &step->pose);
        if (step->instance_count)
            apply_pose(canvas, &step->instances[i]);
        ASSAY_TRY(draw(canvas, step));
    }
    *state = before;
    return ASSAY_OK;
}

static assay_status play(assay_canvas *canvas, const assay_canvas_step *step) {
    switch (step->type) {
    case STEP_TRANSFORM: apply_pose(canvas, &step->pose); return ASSAY_OK;
    case STEP_CLIP:
        return assay_canvas_clip(canvas, &(assay_clip){transform_of(&step->pose), step->rect,
                                                       step->points, step->point_count});
    case STEP_LAYER:
        return assay_canvas_layer(canvas, &(assay_layer){.unbounded = true,
                                                         .filters = step->filters,
                                                         .filter_count = step->filter_count,
                                                         .transparency = 1 - step->opacity,
                                                         .blend = step->blend});
    case STEP_SAVE: return assay_canvas_save(canvas);
    case STEP_RESTORE: return assay_canvas_restore(canvas);
    default: return draw_instances(canvas, step);
    }
}

assay_status assay_file_draw_canvas(assay_scene_file *file, const assay_canvas_step *steps,
                                    uint32_t count, assay_draw_list *list) {
    if (count == 0)
        return ASSAY_OK;
    if (!file->canvas)
        ASSAY_TRY(assay_canvas_create(file->resources, &file->canvas));
    assay_canvas_clear(file->canvas);
    // It is no node's, so picking what the canvas drew must find none.
    assay_canvas_current(file->canvas)->placement.user_data = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++)
        ASSAY_TRY(play(file->canvas, &steps[i]));
    return assay_canvas_extract(file->canvas, list);
}

// From a view of a scene to a list of a frame.
#include "assay/backend.h"
#include "assay/scene_view.h"
#include "base/float_state.h"
#include "tiers/visit.h"

enum {
    /// How many masks a view may draw, beyond one for each effect in the scene.
    MAX_REPEATED_MASKS = 1 << 14
};

static float or_default(float value, float fallback) {
    return value != 0 ? value : fallback;
}

assay_affine assay_camera_world_to_pixels(const assay_camera *camera, assay_vec2 viewport_size) {
    if (!camera)
        return assay_affine_identity();
    const assay_float_state callers = assay_float_state_enter();
    const double width = viewport_size.x, height = viewport_size.y;
    const double zoom = or_default(camera->zoom, 1);
    const double across = camera->size.x != 0 ? zoom * width / camera->size.x : zoom;
    const double down = camera->size.y != 0 ? zoom * height / camera->size.y : zoom;
    const assay_sin_cos turn = assay_sin_cos_degrees(camera->rotation);
    const double a = across * turn.cos, c = across * turn.sin;
    const double b = 0 - down * turn.sin, d = down * turn.cos;
    const assay_affine transform = {
        (float)a,
        (float)b,
        (float)c,
        (float)d,
        (float)(width / 2 - (a * camera->center.x + c * camera->center.y)),
        (float)(height / 2 - (b * camera->center.x + d * camera->center.y)),
    };
    assay_float_state_leave(callers);
    return transform;
}

static const char *label_of(const assay_scene_view *view) {
    return view->label ? view->label : "scene";
}

static assay_status find_viewport(const assay_scene *scene, const assay_scene_view *view,
                                  assay_pixel_rect *viewport) {
    uint32_t width, height;
    if (view->target.id) {
        const assay_texture_info *texture = assay_texture_query(
            scene->resources, assay_target_texture(scene->resources, view->target));
        if (!texture)
            return assay_fail(scene->error, ASSAY_ERROR_HANDLE,
                              "view '%s': its target was destroyed, or is another registry's",
                              label_of(view));
        width = texture->desc.width;
        height = texture->desc.height;
    } else {
        assay_device_size(assay_backend_device(scene->backend), &width, &height);
    }
    const assay_pixel_rect *given = &view->viewport;
    *viewport = given->x || given->y || given->width || given->height
                    ? *given
                    : (assay_pixel_rect){0, 0, (int32_t)width, (int32_t)height};
    return ASSAY_OK;
}

static assay_status describe(const assay_scene *scene, const assay_scene_view *view,
                             assay_view_desc *desc) {
    *desc = (assay_view_desc){
        .label = label_of(view),
        .target = view->target,
        .view_projection = view->view_projection,
        .clear = view->clear,
        .clear_color = view->clear_color,
        .depth = view->depth,
    };
    ASSAY_TRY(find_viewport(scene, view, &desc->viewport));
    const assay_vec2 size = {(float)desc->viewport.width, (float)desc->viewport.height};
    const assay_affine to = desc->world_to_pixels =
        assay_camera_world_to_pixels(view->camera, size);
    if (!isfinite(to.a + to.b + to.c + to.d + to.tx + to.ty))
        return assay_fail(scene->error, ASSAY_ERROR_ARGUMENT,
                          "view '%s': its camera must be finite", label_of(view));
    return ASSAY_OK;
}

static void enter_frame(assay_scene *scene, const assay_frame *frame) {
    scene->reports_listed = false;
    const uint64_t serial = assay_frame_serial(frame);
    if (scene->frame_number && serial == scene->frame_serial)
        return;
    scene->frame_serial = serial;
    scene->frame_number++;
    scene->counters = (assay_scene_counters){0};
    assay_scene_void_opted_out(scene);
}

// A node that was an ordinary part of another root's fragment is cut out of that.
static assay_status make_root(assay_scene *scene, uint32_t slot) {
    const scene_node *node = &scene->nodes.records[slot];
    const bool had_fragment = node->flags & NODE_BOUNDARY;
    ASSAY_TRY(assay_fragment_add_role(scene, slot, NODE_ROOT));
    if (!had_fragment)
        assay_scene_changed_within(scene, node->parent, ASSAY_CAUSE_NEW_VIEW, slot);
    return ASSAY_OK;
}

static assay_status extract(assay_scene *scene, const assay_scene_view *view, assay_frame *frame,
                            assay_draw_list **list) {
    if (assay_frame_backend(frame) != scene->backend)
        return assay_fail(scene->error, ASSAY_ERROR_ARGUMENT,
                          "view '%s': the frame was made for another backend than the scene",
                          label_of(view));
    uint32_t root;
    assay_view_desc desc;
    ASSAY_TRY(scene_find(scene, view->root, "draw", &root));
    ASSAY_TRY(describe(scene, view, &desc));
    enter_frame(scene, frame);
    ASSAY_TRY(make_root(scene, root));
    ASSAY_TRY(assay_scene_prepare(scene));

    uint32_t masks_left = scene->effect_count + MAX_REPEATED_MASKS;
    const assay_affine identity = assay_affine_identity();
    scene_pass pass = {.scene = scene,
                       .frame = frame,
                       .forced = view->force_collect,
                       .view_id = view->id,
                       .from_world = identity,
                       .masks_left = &masks_left};
    scene_visit whole;
    ASSAY_TRY(assay_pass_begin(&pass, &desc, &whole));
    if (list)
        *list = pass.list;
    ASSAY_TRY(assay_visit_detached(&whole, scene->nodes.records[root].details->fragment));
    return assay_pass_set_group(&pass, &identity);
}

assay_status assay_scene_extract(assay_scene *scene, const assay_scene_view *view,
                                 assay_frame *frame, assay_draw_list **list) {
    const assay_float_state callers = assay_float_state_enter();
    const assay_status status = extract(scene, view, frame, list);
    assay_float_state_leave(callers);
    return status;
}

assay_node assay_scene_picked_node(const assay_scene *scene, uint32_t user_data) {
    const scene_nodes *nodes = &scene->nodes;
    const bool live = user_data < nodes->used && (nodes->records[user_data].flags & NODE_LIVE);
    return assay_nodes_handle(nodes, live ? user_data : 0);
}

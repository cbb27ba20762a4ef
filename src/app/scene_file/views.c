// Reads a file's views, and extracts the scene through them.
#include "scene_file/scene_file.h"

#include <float.h>
#include <math.h>

static const char default_id[] = "main";

#define CAMERA_FIELD(member, kind)                                                                 \
    .key = #member, .type = ASSAY_FIELD_##kind, .offset = offsetof(assay_file_view, camera.member)

static const assay_field fields[] = {
    {ASSAY_FIELD(assay_file_view, id, STRING), .help = "Names the view for the timeline."},
    {ASSAY_FIELD(assay_file_view, root, STRING),
     .help = "The id of the node to draw. The default is the file's root."},
    {ASSAY_FIELD(assay_file_view, target, TEXTURE),
     .help = "A texture that is a target. The default is the screen."},
    {ASSAY_FIELD(assay_file_view, viewport, RECT), .whole = true,
     .minimum = -ASSAY_MAX_TEXTURE_SIZE, .maximum = ASSAY_MAX_TEXTURE_SIZE,
     .help = "In the target's pixels. The default is all of it."},
    {CAMERA_FIELD(center, VEC2), .help = "The point of the world in the viewport's middle."},
    {CAMERA_FIELD(size, VEC2), .minimum = FLT_MIN,
     .help = "How much of the world is shown, before `zoom`. The default is the viewport's size."},
    {CAMERA_FIELD(zoom, FLOAT), .minimum = 1e-6, .maximum = 1e6},
    {CAMERA_FIELD(rotation, FLOAT), .help = "Turns the camera clockwise, in degrees."},
    {ASSAY_FIELD(assay_file_view, perspective, OBJECT), .schema = &assay_perspective_schema,
     .help = "The camera for 3D nodes. It brings a depth buffer."},
    {.key = "camera",
     .type = ASSAY_FIELD_OBJECT,
     .offset = offsetof(assay_file_view, node_camera),
     .schema = &assay_camera_choice_schema,
     .help = "In place of a perspective: one of a model's own cameras."},
    {ASSAY_FIELD(assay_file_view, depth, BOOL), .help = "Gives the view a depth buffer."},
    {ASSAY_FIELD(assay_file_view, clear, VALUE), .json_schema = ASSAY_SHAPE("color"),
     .help = "A colour to fill the viewport with."},
    {ASSAY_LIST_FIELD(assay_file_view, canvas, canvas_count, OBJECT),
     .schema = &assay_canvas_step_schema, .help = "Steps that draw over the nodes, with none."},
    {ASSAY_FIELD(assay_file_view, visible, BOOL), .help = "False leaves the view out."},
    {0},
};

static const assay_file_view defaults = {
    .camera = {.center = {NAN, NAN}, .zoom = 1},
    .visible = true,
};

const assay_schema assay_view_schema = {sizeof(assay_file_view), fields, &defaults};

static assay_file_view *find_view(assay_scene_file *file, const char *id) {
    for (uint32_t i = 0; i < file->views.count; i++) {
        if (file->views.items[i].id && !strcmp(file->views.items[i].id, id))
            return &file->views.items[i];
    }
    return NULL;
}

static assay_status fail_unknown_view(const assay_scene_file *file, assay_value entry) {
    assay_vocabulary known = {.suggestion.typed = entry.key};
    for (uint32_t i = 0; i < file->views.count; i++) {
        if (file->views.items[i].id)
            assay_vocabulary_add(&known, file->views.items[i].id);
    }
    return assay_value_fail_unknown(entry, "view", &known);
}

static assay_vec2 viewport_size(const assay_scene_file *file, const assay_file_view *view) {
    if (view->viewport.width != 0)
        return (assay_vec2){view->viewport.width, view->viewport.height};
    const assay_texture_info *target = assay_texture_query(file->resources, view->target);
    return target ? (assay_vec2){(float)target->desc.width, (float)target->desc.height}
                  : file->keys.size;
}

static bool is_3d(const assay_file_view *view) {
    return view->perspective.field_of_view != 0 || view->node_camera.node;
}

/// All zero for a view that is not 3D.
static assay_status find_view_projection(const assay_scene_file *file, const assay_file_view *view,
                                         assay_mat4 *matrix) {
    const assay_vec2 size = viewport_size(file, view);
    if (view->node_camera.node)
        return assay_node_camera_matrix(file, &view->node_camera, size, matrix);
    *matrix = is_3d(view) ? assay_perspective_matrix(&view->perspective, size) : (assay_mat4){{0}};
    return ASSAY_OK;
}

static assay_status check_node_camera(const assay_scene_file *file, const assay_file_view *view,
                                      assay_value object) {
    const assay_value camera = assay_value_member(object, "camera");
    if (view->node_camera.node && view->perspective.field_of_view != 0)
        return assay_value_fail(
            object, ASSAY_ERROR_FORMAT,
            "a view has either \"camera\" or \"perspective\": set the other to null");
    if (!assay_value_is_given(camera))
        return ASSAY_OK;
    assay_node node;
    assay_mat4 matrix;
    ASSAY_TRY(assay_file_read_node_id(file, assay_value_member(camera, "node"), &node));
    return assay_value_blame(camera, find_view_projection(file, view, &matrix));
}

static assay_status check_view(assay_scene_file *file, const assay_file_view *view,
                               assay_value object) {
    const assay_value root = assay_value_member(object, "root");
    const assay_value target = assay_value_member(object, "target");
    const assay_value viewport = assay_value_member(object, "viewport");
    assay_node node;
    if (assay_value_is_given(root))
        ASSAY_TRY(assay_file_read_node_id(file, root, &node));
    if (assay_value_is_given(target) &&
        !assay_texture_query(file->resources, view->target)->target.id)
        return assay_value_fail(target, ASSAY_ERROR_FORMAT,
                                "this texture cannot be drawn to: give it \"target\": true");
    if (assay_value_is_given(viewport) && (view->viewport.width == 0 || view->viewport.height == 0))
        return assay_value_fail(viewport, ASSAY_ERROR_FORMAT, "the viewport has no area");
    if (view->perspective.field_of_view != 0 && !assay_perspective_is_valid(&view->perspective))
        return assay_value_fail(assay_value_member(object, "perspective"), ASSAY_ERROR_FORMAT,
                                "the eye must not be at the target nor look along \"up\", and "
                                "\"near\" must be less than \"far\"");
    ASSAY_TRY(check_node_camera(file, view, object));
    return assay_file_check_canvas(assay_value_member(object, "canvas"), view->canvas,
                                   view->canvas_count);
}

static assay_status change_view(assay_scene_file *file, assay_file_view *view, assay_value object) {
    assay_file_view changed = *view;
    ASSAY_TRY(assay_value_update_object(object, &assay_view_schema, &changed));
    ASSAY_TRY(check_view(file, &changed, object));
    const assay_file_view *namesake = changed.id ? find_view(file, changed.id) : NULL;
    if (namesake && namesake != view)
        return assay_value_fail(assay_value_member(object, "id"), ASSAY_ERROR_CONFLICT,
                                "duplicate id \"%s\": another view has it", changed.id);
    if (assay_value_is_given(changed.clear))
        ASSAY_TRY(ASSAY_READ(changed.clear, COLOR, &changed.clear_color));
    *view = changed;
    file->info.has_perspective |= is_3d(view);
    return ASSAY_OK;
}

static assay_status add_view(assay_scene_file *file, const char *id, assay_value object) {
    assay_file_views *views = &file->views;
    if (views->count == ASSAY_SCENE_FILE_MAX_VIEWS)
        return assay_value_fail(object, ASSAY_ERROR_LIMIT, "a scene has at most %d views",
                                ASSAY_SCENE_FILE_MAX_VIEWS);
    assay_file_view *view = &views->items[views->count];
    *view = defaults;
    view->id = id;
    view->serial = ++views->last_serial;
    if (assay_value_is_given(object))
        ASSAY_TRY(change_view(file, view, object));
    views->count++;
    return ASSAY_OK;
}

assay_status assay_file_load_views(assay_scene_file *file, assay_value view, assay_value views) {
    if (!assay_value_is_given(views))
        return add_view(file, default_id, view);
    if (assay_value_is_given(view))
        return assay_value_fail(view, ASSAY_ERROR_FORMAT,
                                "a file has either \"view\" or \"views\", not both");
    ASSAY_TRY(assay_value_require(views, ASSAY_VALUE_LIST));
    ASSAY_FOR_EACH_VALUE(object, views) {
        ASSAY_TRY(assay_value_require(object, ASSAY_VALUE_OBJECT));
        ASSAY_TRY(add_view(file, NULL, object));
    }
    return ASSAY_OK;
}

static assay_status require_a_view(const assay_scene_file *file, assay_value place) {
    return file->views.count ? ASSAY_OK
                             : assay_value_fail(place, ASSAY_ERROR_STATE, "the scene has no view");
}

assay_status assay_file_change_first_view(assay_scene_file *file, assay_value view) {
    if (!assay_value_is_given(view))
        return ASSAY_OK;
    ASSAY_TRY(require_a_view(file, view));
    return change_view(file, file->views.items, view);
}

assay_status assay_file_change_views(assay_scene_file *file, assay_value views) {
    ASSAY_TRY(assay_value_allow_object(views));
    ASSAY_FOR_EACH_VALUE(entry, views) {
        assay_file_view *view = find_view(file, entry.key);
        if (assay_value_is_given(entry)) {
            ASSAY_TRY(view ? change_view(file, view, entry) : add_view(file, entry.key, entry));
        } else if (view) {
            const assay_file_view *end = file->views.items + file->views.count--;
            memmove(view, view + 1, (size_t)(end - view - 1) * sizeof *view);
        } else {
            return fail_unknown_view(file, entry);
        }
    }
    return ASSAY_OK;
}

assay_camera assay_file_view_camera(const assay_scene_file *file, const assay_file_view *view) {
    assay_camera camera = view->camera;
    if (isnan(camera.center.x)) {
        const assay_vec2 shown = camera.size.x != 0 ? camera.size : viewport_size(file, view);
        camera.center = (assay_vec2){shown.x / 2, shown.y / 2};
    }
    return camera;
}

bool assay_file_view_to_screen(const assay_scene_file *file, const assay_file_view *view,
                               assay_affine *transform) {
    const assay_camera camera = assay_file_view_camera(file, view);
    *transform =
        assay_affine_multiply((assay_affine){1, 0, 0, 1, view->viewport.x, view->viewport.y},
                              assay_camera_world_to_pixels(&camera, viewport_size(file, view)));
    return !view->target.id && !view->depth && !is_3d(view);
}

static assay_status pan_view(assay_scene_file *file, assay_file_view *view, assay_value value) {
    assay_vec2 by;
    ASSAY_TRY(ASSAY_READ(value, VEC2, &by));
    const assay_vec2 center = assay_file_view_camera(file, view).center;
    view->camera.center = (assay_vec2){center.x + by.x, center.y + by.y};
    return ASSAY_OK;
}

assay_status assay_file_pan(assay_scene_file *file, assay_value pan) {
    if (!assay_value_is_given(pan))
        return ASSAY_OK;
    if (assay_value_kind_of(pan) != ASSAY_VALUE_OBJECT) {
        ASSAY_TRY(require_a_view(file, pan));
        return pan_view(file, file->views.items, pan);
    }
    ASSAY_FOR_EACH_VALUE(entry, pan) {
        assay_file_view *view = find_view(file, entry.key);
        ASSAY_TRY(view ? pan_view(file, view, entry) : fail_unknown_view(file, entry));
    }
    return ASSAY_OK;
}

assay_bounds assay_file_visible_world(const assay_scene_file *file) {
    assay_bounds visible = assay_bounds_empty();
    for (uint32_t i = 0; i < file->views.count; i++) {
        const assay_file_view *view = &file->views.items[i];
        const assay_camera camera = assay_file_view_camera(file, view);
        const assay_vec2 size = viewport_size(file, view);
        assay_affine to_world;
        if (view->visible &&
            assay_affine_invert(assay_camera_world_to_pixels(&camera, size), &to_world))
            visible = assay_bounds_union(
                visible, assay_bounds_transform(to_world, (assay_bounds){0, 0, size.x, size.y}));
    }
    return visible;
}

/// A view whose root has been destroyed, or that has none, is still cleared.
static assay_status add_empty_view(const assay_scene_view *view, assay_vec2 size,
                                   assay_frame *frame, assay_draw_list **list) {
    const assay_view_desc desc = {
        .label = view->label,
        .target = view->target,
        .viewport = view->viewport,
        .world_to_pixels = assay_camera_world_to_pixels(view->camera, size),
        .view_projection = view->view_projection,
        .clear = view->clear,
        .clear_color = view->clear_color,
        .depth = view->depth,
    };
    return assay_frame_add_view(frame, &desc, list);
}

static bool is_first_on_its_target(const assay_scene_file *file, const assay_file_view *view) {
    for (const assay_file_view *before = file->views.items; before < view; before++) {
        if (before->visible && before->target.id == view->target.id)
            return false;
    }
    return true;
}

/// Every frame starts each target afresh: the screen in the file's colour, others transparent.
static assay_status start_target(const assay_scene_file *file, assay_scene_view *view,
                                 assay_frame *frame) {
    const assay_color ground = view->target.id ? (assay_color){0} : file->keys.clear;
    if (view->viewport.width == 0) {
        view->clear_color = view->clear ? view->clear_color : ground;
        view->clear = true;
        return ASSAY_OK;
    }
    const assay_view_desc desc = {"clear", view->target, .clear = true, .clear_color = ground};
    assay_draw_list *list;
    return assay_frame_add_view(frame, &desc, &list);
}

static assay_status extract_view(assay_scene_file *file, assay_file_view *view, assay_frame *frame,
                                 bool force_collect) {
    const assay_texture_info *target = assay_texture_query(file->resources, view->target);
    if (view->target.id && !target)
        return assay_fail(file->error, ASSAY_ERROR_HANDLE,
                          "the target of the view '%s' has been destroyed",
                          view->id ? view->id : "");
    const assay_camera camera = assay_file_view_camera(file, view);
    const assay_vec2 size = viewport_size(file, view);
    const assay_rect *port = &view->viewport;
    assay_scene_view described = {
        .label = view->id,
        .root = view->root ? assay_scene_file_node(file, view->root) : file->root,
        .camera = &camera,
        .target = target ? target->target : (assay_target){0},
        .viewport = {(int32_t)port->x, (int32_t)port->y, (int32_t)port->width,
                     (int32_t)port->height},
        .clear = assay_value_is_given(view->clear),
        .clear_color = view->clear_color,
        .depth = view->depth || is_3d(view),
        .id = view->serial,
        .force_collect = force_collect,
    };
    ASSAY_TRY(find_view_projection(file, view, &described.view_projection));
    if (is_first_on_its_target(file, view))
        ASSAY_TRY(start_target(file, &described, frame));
    if (!assay_node_exists(file->scene, described.root))
        return add_empty_view(&described, size, frame, &view->list);
    file->views.extracted = true;
    return assay_scene_extract(file->scene, &described, frame, &view->list);
}

assay_status assay_scene_file_extract(assay_scene_file *file, assay_frame *frame,
                                      bool force_collect) {
    bool screen_is_drawn = false;
    file->views.extracted = false;
    for (uint32_t i = 0; i < file->views.count; i++) {
        assay_file_view *view = &file->views.items[i];
        view->list = NULL;
        if (view->visible) {
            ASSAY_TRY(extract_view(file, view, frame, force_collect));
            ASSAY_TRY(assay_file_draw_canvas(file, view->canvas, view->canvas_count, view->list));
        }
        screen_is_drawn |= view->visible && !view->target.id;
    }
    if (screen_is_drawn)
        return ASSAY_OK;
    const assay_view_desc desc = {"clear", .clear = true, .clear_color = file->keys.clear};
    assay_draw_list *list;
    return assay_frame_add_view(frame, &desc, &list);
}

assay_status assay_file_pick(const assay_scene_file *file, int32_t x, int32_t y, assay_node *node) {
    assay_pick pick = {0};
    for (uint32_t i = file->views.count; i-- > 0 && !pick.hit;) {
        const assay_file_view *view = &file->views.items[i];
        if (view->list && !view->target.id)
            ASSAY_TRY(assay_backend_pick(assay_application_backend(file->application), view->list,
                                         x, y, &pick));
    }
    *node = pick.hit ? assay_scene_picked_node(file->scene, pick.user_data) : (assay_node){0};
    return ASSAY_OK;
}

/// A view whose root has been destroyed shows nothing, and so does one of an empty container.
static assay_status write_lost_root(const assay_writer *writer, const assay_file_view *view,
                                    json_t *top) {
    const assay_scene_file *file = writer->scene;
    if (!view->root || assay_scene_file_node(file, view->root).id)
        return ASSAY_OK;
    for (const assay_file_view *before = file->views.items; before < view; before++) {
        if (before->root && !strcmp(before->root, view->root))
            return ASSAY_OK;
    }
    if (!json_object_get(top, "detached"))
        ASSAY_TRY(assay_write_member(writer, top, "detached", json_array()));
    json_t *empty = json_pack("{ss ss}", "type", "container", "id", view->root);
    return json_array_append_new(json_object_get(top, "detached"), empty) == 0
               ? ASSAY_OK
               : assay_fail_memory(writer->error);
}

assay_status assay_file_write_views(const assay_writer *writer, json_t *object) {
    static const assay_field item = {.type = ASSAY_FIELD_OBJECT, .schema = &assay_view_schema};
    const assay_scene_file *file = writer->scene;
    json_t *list = json_array();
    ASSAY_TRY(assay_write_member(writer, object, "views", list));
    for (uint32_t i = 0; i < file->views.count; i++) {
        ASSAY_TRY(write_lost_root(writer, &file->views.items[i], object));
        assay_file_view view = file->views.items[i];
        assay_mat4 matrix; // a camera that is gone would make a file that does not load
        ASSAY_TRY(find_view_projection(file, &view, &matrix));
        // The root may have been put below another node, and then is not saved as "root".
        if (!view.root && !json_object_get(object, "root"))
            view.root = assay_node_name(file->scene, file->root);
        json_t *json;
        ASSAY_TRY(assay_write_item(writer, &item, &view, &json));
        if (json_array_append_new(list, json) != 0)
            return assay_fail_memory(writer->error);
    }
    return ASSAY_OK;
}

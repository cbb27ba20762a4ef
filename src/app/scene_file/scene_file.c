// Loads a scene file, section by section.
#include "scene_file/scene_file.h"

#include "base/file.h"
#include "base/float_state.h"

enum {
    MAX_FRAME_RATE = 1000
};

static const assay_field tolerance_fields[] = {
    {ASSAY_FIELD(assay_scene_tolerance, channel_delta, UINT), .maximum = UINT8_MAX,
     .help = "How far a channel may be off."},
    {ASSAY_FIELD(assay_scene_tolerance, pixel_budget, UINT),
     .help = "How many pixels may differ beyond the other allowances."},
    {ASSAY_FIELD(assay_scene_tolerance, antialiasing, BOOL),
     .help = "Lets an edge pixel take any mix of the colours around it."},
    {ASSAY_LIST_FIELD(assay_scene_tolerance, ignore, ignore_count, RECT), .whole = true,
     .maximum = ASSAY_SCENE_FILE_MAX_SIDE, .help = "Rectangles that are not compared."},
    {0},
};

static const assay_field option_fields[] = {
    {ASSAY_FIELD(assay_file_options, row_patches, BOOL),
     .help = "False plays the file on a backend that cannot patch rows."},
    {0},
};

static const assay_file_keys defaults = {.frame_rate = 60, .options.row_patches = true};

static const assay_field fields[] = {
    {.key = "$schema", .type = ASSAY_FIELD_STRING, .offset = offsetof(assay_file_keys, schema)},
    {ASSAY_FIELD(assay_file_keys, version, UINT), .required = true, .minimum = 1,
     .maximum = ASSAY_SCENE_FILE_VERSION, .help = "The version of the format."},
    {ASSAY_FIELD(assay_file_keys, comment, STRING), .help = "Any text."},
    {ASSAY_FIELD(assay_file_keys, size, VEC2), .required = true, .whole = true, .minimum = 1,
     .maximum = ASSAY_SCENE_FILE_MAX_SIDE, .help = "Of the screen, in pixels."},
    {ASSAY_FIELD(assay_file_keys, clear, COLOR), .help = "The default is transparent."},
    {ASSAY_FIELD(assay_file_keys, frame_rate, DOUBLE), .minimum = 0.01, .maximum = MAX_FRAME_RATE,
     .help = "Frames a second, for what is animated."},
    {ASSAY_FIELD(assay_file_keys, options, OBJECT),
     .schema = &(const assay_schema){sizeof(assay_file_options), option_fields, &defaults.options}},
    {ASSAY_FIELD(assay_file_keys, tolerance, OBJECT),
     .schema = &(const assay_schema){sizeof(assay_scene_tolerance), tolerance_fields},
     .help = "For goldens that another driver drew. The default is an exact comparison."},
    {0},
};

const assay_schema assay_file_schema = {sizeof(assay_file_keys), fields, &defaults};

typedef struct sections {
    assay_value textures, materials, root, detached, view, views, frames;
} sections;

static const assay_field section_fields[] = {
    {ASSAY_FIELD(sections, textures, VALUE), .json_schema = ASSAY_SHAPE("textures"),
     .help = "Textures, by name."},
    {ASSAY_FIELD(sections, materials, VALUE), .json_schema = ASSAY_SHAPE("materials"),
     .help = "Materials, by name."},
    {ASSAY_FIELD(sections, root, VALUE), .json_schema = ASSAY_SHAPE("node"),
     .help = "The node that views draw by default."},
    {ASSAY_FIELD(sections, detached, VALUE), .json_schema = ASSAY_SHAPE("nodes"),
     .help = "Nodes with no parent: masks, the roots of other views, and what is added later."},
    {ASSAY_FIELD(sections, view, VALUE), .json_schema = ASSAY_SHAPE("view"),
     .help = "The only view."},
    {ASSAY_FIELD(sections, views, VALUE), .json_schema = ASSAY_SHAPE("views"),
     .help = "Several views, in drawing order."},
    {ASSAY_FIELD(sections, frames, VALUE), .json_schema = ASSAY_SHAPE("entries"),
     .help = "The timeline."},
    {0},
};

const assay_schema assay_file_sections_schema = {sizeof(sections), section_fields};

void assay_file_resize(assay_scene_file *file, assay_vec2 size) {
    file->keys.size = size;
    file->info.width = (uint32_t)size.x;
    file->info.height = (uint32_t)size.y;
    assay_device_resize(assay_resources_device(file->resources), file->info.width,
                        file->info.height);
}

/// A later version may have keys that this one lacks, so it is looked at before any other.
static assay_status check_version(assay_value top) {
    const assay_value version = assay_value_member(top, "version");
    const double number = json_number_value(version.json);
    if (number > ASSAY_SCENE_FILE_VERSION)
        return assay_value_fail(version, ASSAY_ERROR_UNSUPPORTED,
                                "the file is of version %g, but Assay %s reads up to version %d",
                                number, assay_version(), ASSAY_SCENE_FILE_VERSION);
    return ASSAY_OK;
}

static assay_status load_nodes(assay_scene_file *file, const sections *parts, assay_value top) {
    if (assay_value_is_given(parts->root))
        ASSAY_TRY(assay_file_add_root(file, parts->root));
    else if (!assay_value_is_given(parts->view) && !assay_value_is_given(parts->views))
        return assay_value_fail(top, ASSAY_ERROR_FORMAT, "the key \"root\" is missing");
    if (assay_value_is_given(parts->detached))
        ASSAY_TRY(assay_value_require(parts->detached, ASSAY_VALUE_LIST));
    ASSAY_FOR_EACH_VALUE(object, parts->detached) {
        ASSAY_TRY(assay_file_add_node(file, object, (assay_node){0}));
    }
    return assay_file_resolve_masks(file);
}

static assay_status load_sections(assay_scene_file *file, assay_value top) {
    sections found;
    assay_part parts[] = {{&assay_file_schema, &file->keys}, {&assay_file_sections_schema, &found}};
    ASSAY_TRY(check_version(top));
    ASSAY_TRY(assay_parts_read(parts, ASSAY_COUNT(parts), top));
    file->info.frame_rate = file->keys.frame_rate;
    file->info.tolerance = file->keys.tolerance;
    ASSAY_TRY(assay_timeline_load(file, found.frames));
    assay_file_resize(file, file->keys.size);
    ASSAY_TRY(assay_file_change_textures(file, found.textures));
    ASSAY_TRY(assay_file_change_materials(file, found.materials));
    ASSAY_TRY(load_nodes(file, &found, top));
    return assay_file_load_views(file, found.view, found.views);
}

/// Parses a text whose strings the file may point to from now on.
static assay_status add_document(assay_scene_file *file, const char *path, const void *bytes,
                                 size_t size, assay_value *top) {
    assay_document *document;
    if (!ASSAY_RESERVE(&file->documents, file->documents.count + 1))
        return assay_fail_memory(file->error);
    ASSAY_TRY(assay_document_parse(file->application, path, bytes, size, &document));
    file->documents.items[file->documents.count++] = document;
    document->scene = file;
    *top = assay_document_root(document);
    return ASSAY_OK;
}

static void log_warning(void *application, const char *message) {
    assay_application_log(application, "%s", message);
}

static assay_status load(assay_scene_file *file, const char *path, const void *bytes, size_t size) {
    assay_value top;
    ASSAY_TRY(add_document(file, path, bytes, size, &top));
    const assay_scene_desc desc = {assay_application_backend(file->application), log_warning,
                                   file->application};
    ASSAY_TRY(assay_scene_create(&desc, &file->scene));
    return load_sections(file, top);
}

static assay_status parse_bytes(assay_application *application, const char *path, const void *bytes,
                                size_t size, assay_scene_file **file) {
    *file = NULL;
    assay_scene_file *made = ASSAY_NEW(assay_scene_file);
    if (!made)
        return assay_fail_memory(assay_application_error(application));
    made->application = application;
    made->resources = assay_application_resources(application);
    made->error = assay_application_error(application);
    const assay_float_state caller = assay_float_state_enter();
    const assay_status status = load(made, path, bytes, size);
    assay_float_state_leave(caller);
    if (status == ASSAY_OK)
        *file = made;
    else
        assay_scene_file_destroy(made);
    return status;
}

assay_status assay_scene_file_parse(assay_application *application, const char *path,
                                    const char *text, assay_scene_file **file) {
    return parse_bytes(application, path, text, strlen(text), file);
}

assay_status assay_scene_file_load(assay_application *application, const char *path,
                                   assay_scene_file **file) {
    assay_bytes bytes = {0};
    *file = NULL;
    // A type that claims plain .json must not take scenes away.
    const assay_asset_type *type = assay_asset_type_for(application, path);
    const bool is_asset = type && (type->preview || !assay_has_suffix(path, ".json"));
    assay_status status = is_asset ? assay_preview_text(application, path, &bytes)
                                   : assay_file_read(path, ASSAY_JSON_MAX_FILE_SIZE, &bytes,
                                                     assay_application_error(application));
    if (status == ASSAY_OK)
        status = parse_bytes(application, path, bytes.items, bytes.count, file);
    ASSAY_ARRAY_FREE(&bytes);
    return status;
}

static assay_status edit(assay_scene_file *file, const char *text) {
    assay_value top;
    assay_changes changes;
    ASSAY_TRY(add_document(file, file->documents.items[0]->path, text, strlen(text), &top));
    assay_part parts[] = {{&assay_changes_schema, &changes}, {&assay_steps_schema, &changes}};
    ASSAY_TRY(assay_parts_read(parts, ASSAY_COUNT(parts), top));
    ASSAY_TRY(assay_file_change(file, &changes));
    return assay_file_animate(file, &changes);
}

assay_status assay_scene_file_edit(assay_scene_file *file, const char *changes) {
    const assay_float_state caller = assay_float_state_enter();
    const assay_status status = edit(file, changes);
    assay_float_state_leave(caller);
    return status;
}

void assay_scene_file_destroy(assay_scene_file *file) {
    if (!file)
        return;
    assay_file_free_nodes(file);
    assay_scene_destroy(file->scene);
    assay_canvas_destroy(file->canvas);
    assay_file_destroy_materials(file);
    assay_file_destroy_textures(file);
    assay_timeline_free(&file->timeline);
    for (size_t i = 0; i < file->documents.count; i++)
        assay_document_destroy(file->documents.items[i]);
    ASSAY_ARRAY_FREE(&file->documents);
    assay_arena_free(&file->arena);
    assay_free(file);
}

const assay_scene_file_info *assay_scene_file_query(const assay_scene_file *file) {
    return &file->info;
}

assay_scene *assay_scene_file_scene(const assay_scene_file *file) {
    return file->scene;
}

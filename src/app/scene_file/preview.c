// Spells the scene that shows a single asset.
#include "scene_file/scene_file.h"

#include "base/file.h"
#include "loader.h"

static bool spell(const json_t *scene, assay_bytes *text) {
    const size_t size = json_dumpb(scene, NULL, 0, 0);
    char *room = size ? (char *)ASSAY_EXTEND(text, size) : NULL;
    return room && json_dumpb(scene, room, size, 0) == size;
}

static assay_status describe(const assay_asset *asset, assay_preview *preview) {
    const assay_asset_source *source = &asset->source;
    if (!asset->type->preview)
        return assay_fail(source->error, ASSAY_ERROR_UNSUPPORTED,
                          "%s: this is no scene, and an asset of the type '%s' cannot be shown by "
                          "itself",
                          source->path, asset->type->id);
    ASSAY_TRY(assay_fail_within(
        source->error, asset->type->preview(source, asset->resource, preview), "%s", source->path));
    if (!preview->width || !preview->height ||
        ASSAY_MAX(preview->width, preview->height) > ASSAY_SCENE_FILE_MAX_SIDE)
        return assay_fail(source->error, ASSAY_ERROR_LIMIT,
                          "%s: its picture would be %ux%u, but a side has 1 to %d pixels",
                          source->path, preview->width, preview->height, ASSAY_SCENE_FILE_MAX_SIDE);
    return ASSAY_OK;
}

assay_status assay_preview_text(assay_application *application, const char *path,
                                assay_bytes *text) {
    const assay_asset *asset;
    assay_preview preview = {0};
    ASSAY_TRY(assay_loader_load(application, &(assay_asset_request){.path = path}, &asset));
    ASSAY_TRY(describe(asset, &preview));

    const assay_writer writer = {.error = asset->source.error};
    json_t *perspective = NULL;
    if (preview.perspective.field_of_view != 0) {
        const assay_field field = {.type = ASSAY_FIELD_OBJECT, .schema = &assay_perspective_schema};
        ASSAY_TRY(assay_write_item(&writer, &field, &preview.perspective, &perspective));
    }
    json_t *scene = json_pack("{si s[ii] s{ss so s[ff]} s{so*}}",                                 //
                              "version", ASSAY_SCENE_FILE_VERSION,                                //
                              "size", (int)preview.width, (int)preview.height,                    //
                              "root", "type", preview.node_type,                                  //
                              "file", assay_json_text(assay_path_name(path)),                     //
                              "position", (double)preview.position.x, (double)preview.position.y, //
                              "view", "perspective", perspective);
    const bool spelled =
        scene &&
        (!preview.turned_off || json_object_set_new(json_object_get(scene, "root"),
                                                    preview.turned_off, json_false()) == 0) &&
        (!preview.turned_on || json_object_set_new(json_object_get(scene, "root"),
                                                   preview.turned_on, json_true()) == 0) &&
        spell(scene, text);
    json_decref(scene);
    return spelled ? ASSAY_OK : assay_fail_memory(writer.error);
}

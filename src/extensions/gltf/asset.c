// The asset type of .gltf and .glb files: the container, its options, and its preview.
#include "gltf.h"

#include "model/space.h"

static uint32_t word_at(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/// Finds the JSON, and the binary chunk if the file is a GLB. The contents decide, not the suffix.
static assay_status split(assay_gltf *file, assay_gltf_bytes *json) {
    enum {
        HEADER_SIZE = 12,
        CHUNK_HEADER_SIZE = 8
    };
    const assay_asset_source *source = file->source;
    *json = (assay_gltf_bytes){source->bytes, source->size};
    if (strncmp((const char *)source->bytes, "glTF", 4) != 0)
        return ASSAY_OK;
    if (source->size < HEADER_SIZE)
        return assay_fail(source->error, ASSAY_ERROR_FORMAT, "the file is cut short in its header");
    const uint32_t version = word_at(source->bytes + 4);
    const size_t size = word_at(source->bytes + 8);
    if (version != 2)
        return assay_fail(source->error, ASSAY_ERROR_UNSUPPORTED,
                          "GLB version %u is not supported, only 2", version);
    if (size > source->size)
        return assay_fail(source->error, ASSAY_ERROR_FORMAT,
                          "the file is cut short: it has %zu of its %zu bytes", source->size, size);
    *json = (assay_gltf_bytes){0};
    for (size_t at = HEADER_SIZE; at + CHUNK_HEADER_SIZE <= size;) {
        const uint8_t *header = source->bytes + at;
        const assay_gltf_bytes chunk = {header + CHUNK_HEADER_SIZE, word_at(header)};
        if (chunk.size > size - at - CHUNK_HEADER_SIZE)
            return assay_fail(source->error, ASSAY_ERROR_FORMAT,
                              "the chunk at byte %zu reaches past the end", at);
        if (!json->data && memcmp(header + 4, "JSON", 4) == 0)
            *json = chunk;
        else if (!file->binary_chunk.data && memcmp(header + 4, "BIN", 4) == 0)
            file->binary_chunk = chunk;
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    while (json->size > 0 && json->data[json->size - 1] == '\0') // some exporters pad it so
        json->size--;
    return json->data ? ASSAY_OK
                      : assay_fail(source->error, ASSAY_ERROR_FORMAT, "the GLB has no JSON chunk");
}

static assay_status choose_variant(assay_gltf *file) {
    const char *wanted = file->options.variant;
    file->variant = ASSAY_MODEL_NONE;
    if (!memchr(wanted, '\0', sizeof file->options.variant))
        return assay_fail(file->source->error, ASSAY_ERROR_ARGUMENT,
                          "the variant's name has no end");
    if (!*wanted)
        return ASSAY_OK;
    assay_suggestion suggestion = {.typed = wanted};
    ASSAY_FOR_EACH_VALUE(
        each, assay_value_member(assay_gltf_extension(file->root, "KHR_materials_variants"),
                                 "variants")) {
        const char *name;
        ASSAY_TRY(ASSAY_READ(assay_value_member(each, "name"), STRING, &name));
        if (strcmp(name, wanted) == 0) {
            file->variant = (int32_t)each.index;
            return ASSAY_OK;
        }
        assay_suggestion_offer(&suggestion, name);
    }
    return assay_gltf_fail_unknown(&suggestion, file->source->error);
}

static assay_status read_lists(assay_gltf *file) {
    ASSAY_TRY(assay_gltf_check_requirements(file));
    ASSAY_TRY(choose_variant(file));
    ASSAY_TRY(assay_gltf_allocate_for(file, "buffers", sizeof *file->buffers, &file->buffers));
    ASSAY_TRY(assay_gltf_allocate_for(file, "textures", sizeof *file->texture_numbers,
                                      &file->texture_numbers));
    ASSAY_TRY(assay_gltf_allocate_for(file, "materials", sizeof *file->known_materials,
                                      &file->known_materials));
    ASSAY_TRY(assay_gltf_mark_moving_textures(file));
    ASSAY_TRY(assay_gltf_nodes(file));
    ASSAY_TRY(assay_gltf_parts(file));
    ASSAY_TRY(assay_gltf_cameras(file));
    ASSAY_TRY(assay_gltf_lights(file));
    return assay_gltf_animations(file);
}

static assay_status read_model(assay_gltf *file, assay_model **model) {
    ASSAY_TRY(read_lists(file));
    const assay_model_desc desc = {
        .label = file->source->path,
        .bones = file->bones.items,
        .bone_count = (uint32_t)file->bones.count,
        .joints = file->joints.items,
        .joint_count = (uint32_t)file->joints.count,
        .geometries = file->geometries.items,
        .geometry_count = (uint32_t)file->geometries.count,
        .textures = file->textures.items,
        .texture_count = (uint32_t)file->textures.count,
        .parts = file->parts.items,
        .part_count = (uint32_t)file->parts.count,
        .clips = file->clips.items,
        .clip_count = (uint32_t)file->clips.count,
        .morph_weights = file->morph_weights.items,
        .morph_names = file->morph_names.items,
        .morph_count = (uint32_t)file->morph_weights.count,
        .materials = file->materials.items,
        .material_count = (uint32_t)file->materials.count,
        .lights = file->lights,
        .light_count = (uint32_t)file->placed_lights.count,
        .cameras = file->cameras,
        .camera_count = (uint32_t)file->placed_cameras.count,
        .lighting = file->options.lighting,
    };
    return assay_model_create(&desc, model, file->source->error);
}

static assay_status load(const assay_asset_source *source, void **resource) {
    assay_gltf file = {source};
    if (source->options)
        memcpy(&file.options, source->options, sizeof file.options);
    assay_gltf_bytes json;
    assay_document *document;
    ASSAY_TRY(split(&file, &json));
    ASSAY_TRY(
        assay_document_parse(source->application, source->path, json.data, json.size, &document));
    file.root = assay_document_root(document);
    assay_model *model = NULL;
    const assay_status status = read_model(&file, &model);
    *resource = model;
    ASSAY_ARRAY_FREE(&file.bones);
    ASSAY_ARRAY_FREE(&file.joints);
    ASSAY_ARRAY_FREE(&file.geometries);
    ASSAY_ARRAY_FREE(&file.textures);
    ASSAY_ARRAY_FREE(&file.parts);
    ASSAY_ARRAY_FREE(&file.clips);
    ASSAY_ARRAY_FREE(&file.morph_weights);
    ASSAY_ARRAY_FREE(&file.morph_names);
    ASSAY_ARRAY_FREE(&file.materials);
    ASSAY_ARRAY_FREE(&file.placed_cameras);
    ASSAY_ARRAY_FREE(&file.placed_lights);
    assay_arena_free(&file.memory);
    assay_document_destroy(document);
    return status;
}

static void unload(const assay_asset_source *source, void *resource) {
    (void)source;
    assay_model_release(resource);
}

/// The camera takes in the whole of the first clip, so that it holds still while that plays.
static assay_status preview(const assay_asset_source *source, const void *resource,
                            assay_preview *shown) {
    enum {
        SIDE = 512,
        FIELD_OF_VIEW = 30,
        MOMENTS = 16
    };
    const assay_model *model = resource;
    const assay_model_desc *desc = assay_model_query(model);
    assay_mat4 *bones = assay_allocate(desc->bone_count, sizeof *bones);
    if (!bones)
        return assay_fail_memory(source->error);
    const uint32_t layer_count = desc->clip_count > 0;
    const double duration = layer_count ? assay_model_clip_duration(model, 0) : 0;
    assay_box3 box = assay_box3_empty();
    for (int moment = 0; moment <= MOMENTS; moment++) {
        assay_box3 posed;
        assay_model_pose(model, &(assay_clip_layer){.weight = 1, .speed = 1}, layer_count,
                         duration * moment / MOMENTS, bones, NULL);
        assay_model_box(model, bones, &posed.least, &posed.most);
        assay_box3_include(&box, posed.least);
        assay_box3_include(&box, posed.most);
    }
    assay_free(bones);

    const assay_vec3 centre = assay_vec3_scale(assay_vec3_add(box.least, box.most), 0.5f);
    const float half_diagonal = assay_vec3_length(assay_vec3_subtract(box.most, centre));
    const float radius = half_diagonal > 0 ? half_diagonal : 1;
    const float distance = radius / (float)assay_sin_cos_degrees(FIELD_OF_VIEW / 2.0).sin;
    const assay_vec3 toward_eye = assay_vec3_normalize((assay_vec3){0.4f, 0.25f, 1});
    *shown = (assay_preview){
        SIDE, SIDE, assay_model_serializer.type,
        .perspective = {.eye = assay_vec3_add(centre, assay_vec3_scale(toward_eye, distance)),
                        .target = centre,
                        .up = {0, 1, 0},
                        .field_of_view = FIELD_OF_VIEW,
                        .near = distance - 2 * radius,
                        .far = distance + 2 * radius}};
    return ASSAY_OK;
}

const assay_asset_type assay_gltf_asset = {
    .id = ASSAY_MODEL_ASSET,
    .suffixes = (const char *const[]){".gltf", ".glb", NULL},
    .options_size = sizeof(assay_gltf_options),
    .load = load,
    .unload = unload,
    .preview = preview,
};

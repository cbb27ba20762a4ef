// A scene's named materials: GLSL, with its uniforms and textures.
#include "scene_file/scene_file.h"

#include <float.h>

typedef struct definition {
    const char *const *vertex, *const *fragment;
    uint32_t vertex_lines, fragment_lines;
    const assay_asset_source *vertex_file, *fragment_file;
    float padding;
    assay_value uniforms, textures;
} definition;

static const assay_field fields[] = {
    {ASSAY_LIST_FIELD(definition, vertex, vertex_lines, STRING),
     .help = "GLSL ES 3.00, as a string or a list of lines."},
    {ASSAY_LIST_FIELD(definition, fragment, fragment_lines, STRING), .help = "Likewise."},
    {ASSAY_FIELD(definition, vertex_file, ASSET), .asset_type = ASSAY_FILE_ASSET,
     .help = "The vertex stage, from a file."},
    {ASSAY_FIELD(definition, fragment_file, ASSET), .asset_type = ASSAY_FILE_ASSET,
     .help = "The fragment stage, from a file."},
    {ASSAY_FIELD(definition, padding, FLOAT), .maximum = FLT_MAX,
     .help = "How far the vertex stage may move a vertex, or a filter reach."},
    {ASSAY_FIELD(definition, uniforms, VALUE), .json_schema = ASSAY_SHAPE("uniforms"),
     .help = "For each uniform: a number, up to 16 of them, a colour, or true or false."},
    {ASSAY_FIELD(definition, textures, VALUE), .json_schema = ASSAY_SHAPE("samplers"),
     .help = "For each sampler, a texture."},
    {0},
};

const assay_schema assay_material_schema = {sizeof(definition), fields};

static assay_status read_uniform(assay_value value, assay_uniform *uniform) {
    *uniform = (assay_uniform){.name = value.key};
    const size_t count = assay_value_count(value);
    switch (assay_value_kind_of(value)) {
    case ASSAY_VALUE_NUMBER: return ASSAY_READ(value, FLOAT, uniform->values);
    case ASSAY_VALUE_BOOL: uniform->values[0] = json_is_true((json_t *)value.json); return ASSAY_OK;
    case ASSAY_VALUE_STRING: {
        uint8_t channels[sizeof(assay_color)];
        ASSAY_TRY(ASSAY_READ(value, COLOR, channels));
        for (size_t i = 0; i < sizeof channels; i++)
            uniform->values[i] = (float)channels[i] / UINT8_MAX;
        return ASSAY_OK;
    }
    default:
        if (!count || count > ASSAY_COUNT(uniform->values))
            return assay_value_fail_expected(value, "a number, up to 16 numbers, or a colour");
        const assay_field numbers = {.type = ASSAY_FIELD_FLOATS, .length = (uint32_t)count};
        return assay_value_read(value, &numbers, uniform->values);
    }
}

static assay_status check_count(assay_value object, size_t limit) {
    ASSAY_TRY(assay_value_allow_object(object));
    if (assay_value_count(object) > limit)
        return assay_value_fail(object, ASSAY_ERROR_LIMIT, "a material has at most %zu of these",
                                limit);
    return ASSAY_OK;
}

/// Reads the uniforms and textures of a definition, or of a change to one.
static assay_status read_values(const definition *keys, assay_material_desc *desc) {
    ASSAY_TRY(check_count(keys->uniforms, ASSAY_MAX_MATERIAL_UNIFORMS));
    ASSAY_TRY(check_count(keys->textures, ASSAY_MAX_MATERIAL_TEXTURES));
    assay_uniform *uniform = desc->uniforms;
    ASSAY_FOR_EACH_VALUE(value, keys->uniforms) {
        ASSAY_TRY(read_uniform(value, uniform++));
    }
    assay_material_texture *texture = desc->textures;
    ASSAY_FOR_EACH_VALUE(value, keys->textures) {
        texture->name = value.key;
        ASSAY_TRY(ASSAY_READ(value, TEXTURE, &texture++->texture));
    }
    return ASSAY_OK;
}

/// `text` stays empty for a stage that the material leaves to the renderer.
static assay_status spell_stage(const char *const *lines, uint32_t line_count,
                                const assay_asset_source *file, assay_value place,
                                assay_text *text) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (file && line_count)
        return assay_value_fail(place, ASSAY_ERROR_FORMAT,
                                "a stage is given both inline and as a file");
    if (file) {
        const char *bytes = (const char *)file->bytes;
        const size_t mark_size = sizeof byte_order_mark - 1;
        assay_text_add(text, bytes + (strncmp(bytes, byte_order_mark, mark_size) ? 0 : mark_size));
    }
    for (uint32_t i = 0; i < line_count; i++)
        assay_text_format(text, "%s\n", lines[i]);
    return text->failed ? assay_fail_memory(place.document->error) : ASSAY_OK;
}

static assay_status create(assay_scene_file *file, assay_named *named, const definition *keys,
                           assay_value object) {
    assay_material_desc desc = {.label = named->name, .padding = keys->padding};
    ASSAY_TRY(read_values(keys, &desc));
    named->definition = assay_arena_copy(&file->arena, keys, sizeof *keys);
    if (!named->definition)
        return assay_fail_memory(file->error);

    assay_text vertex = {0}, fragment = {0};
    assay_material material = {0};
    assay_status status =
        spell_stage(keys->vertex, keys->vertex_lines, keys->vertex_file, object, &vertex);
    if (status == ASSAY_OK)
        status = spell_stage(keys->fragment, keys->fragment_lines, keys->fragment_file, object,
                             &fragment);
    desc.vertex_source = vertex.data;
    desc.fragment_source = fragment.data;
    if (status == ASSAY_OK)
        status =
            assay_value_blame(object, assay_material_create(file->resources, &desc, &material));
    assay_text_free(&vertex);
    assay_text_free(&fragment);
    if (status == ASSAY_OK && !assay_names_bind(&file->material_names, named, material.id))
        return assay_fail_memory(file->error);
    return status;
}

static assay_status change(assay_scene_file *file, assay_material material, const definition *keys,
                           assay_value object) {
    if (assay_value_count(object) !=
        (size_t)assay_value_exists(keys->uniforms) + assay_value_exists(keys->textures))
        return assay_value_fail(object, ASSAY_ERROR_FORMAT,
                                "of a material, only \"uniforms\" and \"textures\" can change");
    assay_material_desc values = {0};
    ASSAY_TRY(read_values(keys, &values));
    const assay_uniform *uniform = values.uniforms;
    ASSAY_FOR_EACH_VALUE(value, keys->uniforms) {
        ASSAY_TRY(assay_value_blame(
            value, assay_material_set_uniform(file->resources, material, value.key,
                                              uniform++->values, ASSAY_COUNT(uniform->values))));
    }
    const assay_material_texture *texture = values.textures;
    ASSAY_FOR_EACH_VALUE(value, keys->textures) {
        ASSAY_TRY(
            assay_value_blame(value, assay_material_set_texture(file->resources, material,
                                                                value.key, texture++->texture)));
    }
    return ASSAY_OK;
}

static void destroy(assay_scene_file *file, assay_named *named) {
    assay_material_destroy(file->resources, (assay_material){named->handle});
    named->handle = 0;
}

assay_status assay_file_change_materials(assay_scene_file *file, assay_value materials) {
    ASSAY_TRY(assay_value_allow_object(materials));
    ASSAY_FOR_EACH_VALUE(entry, materials) {
        assay_named *named = assay_names_enter(&file->material_names, entry.key);
        if (!named)
            return assay_fail_memory(file->error);
        if (!assay_value_is_given(entry)) {
            if (!named->handle)
                return assay_names_fail_unknown(&file->material_names, "material", entry.key,
                                                entry);
            destroy(file, named);
            continue;
        }
        definition keys;
        ASSAY_TRY(assay_value_read_object(entry, &assay_material_schema, &keys));
        ASSAY_TRY(named->handle ? change(file, (assay_material){named->handle}, &keys, entry)
                                : create(file, named, &keys, entry));
    }
    return ASSAY_OK;
}

/// Adds a value to the object under `section`, which is made for the first.
static assay_status write_value(const assay_writer *writer, json_t *object, const char *section,
                                const char *name, json_t *value) {
    if (!json_object_get(object, section))
        json_object_set_new(object, section, json_object());
    return assay_write_member(writer, json_object_get(object, section), name, value);
}

assay_status assay_file_write_material(const assay_writer *writer, const assay_named *material,
                                       json_t *object) {
    definition keys = *(const definition *)material->definition;
    keys.uniforms.json = keys.textures.json = NULL;
    ASSAY_TRY(assay_write_fields(writer, &assay_material_schema, &keys, object));
    const assay_material_info *info =
        assay_material_query(writer->scene->resources, (assay_material){material->handle});
    for (size_t i = 0; info && i < ASSAY_MAX_MATERIAL_UNIFORMS && info->desc.uniforms[i].name;
         i++) {
        const assay_uniform *uniform = &info->desc.uniforms[i];
        size_t count = ASSAY_COUNT(uniform->values);
        while (count > 1 && uniform->values[count - 1] == 0)
            count--;
        ASSAY_TRY(write_value(writer, object, "uniforms", uniform->name,
                              assay_json_floats(uniform->values, count)));
    }
    for (size_t i = 0; info && i < ASSAY_MAX_MATERIAL_TEXTURES && info->desc.textures[i].name;
         i++) {
        const assay_material_texture *texture = &info->desc.textures[i];
        const assay_field field = {.key = texture->name, .type = ASSAY_FIELD_TEXTURE};
        json_t *name;
        ASSAY_TRY(assay_write_item(writer, &field, &texture->texture, &name));
        ASSAY_TRY(write_value(writer, object, "textures", texture->name, name));
    }
    return ASSAY_OK;
}

void assay_file_destroy_materials(assay_scene_file *file) {
    for (size_t i = 0; i < file->material_names.entries.count; i++)
        destroy(file, &file->material_names.entries.items[i]);
    assay_names_free(&file->material_names);
}

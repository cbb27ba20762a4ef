// Writes structs as JSON, by the tables that read them.
#include "document/document.h"

#include "application.h"
#include "scene_file/scene_file.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

json_t *assay_json_number(double number) {
    const double exact_integers = 0x1p53;
    const bool is_whole = number == floor(number) && fabs(number) < exact_integers;
    return is_whole ? json_integer((json_int_t)number) : json_real(number);
}

/// Widening 0.1f would write 0.100000001; this finds the 0.1 that reads back as the same float.
static json_t *json_float(float number) {
    double shortest = number;
    for (int digits = FLT_DIG; digits < FLT_DECIMAL_DIG; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, (double)number);
        if ((float)strtod(text, NULL) == number) {
            shortest = strtod(text, NULL);
            break;
        }
    }
    return assay_json_number(shortest);
}

json_t *assay_json_floats(const float *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; list && i < count; i++) {
        if (json_array_append_new(list, json_float(numbers[i])) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

static json_t *json_color(assay_color color) {
    return json_sprintf(color.a == UINT8_MAX ? "#%02x%02x%02x" : "#%02x%02x%02x%02x", color.r,
                        color.g, color.b, color.a);
}

/// The way from `folder` to `file`, both of them real paths.
static json_t *json_relative_path(const char *folder, const char *file) {
    assay_text path = {0};
    for (;;) {
        const size_t length = strcspn(folder + 1, "/") + 1;
        if (strncmp(folder, file, length) != 0 || file[length] != '/')
            break;
        folder += length;
        file += length;
        if (!*folder)
            break;
    }
    for (; *folder; folder++) {
        if (*folder == '/' && folder[1])
            assay_text_add(&path, "../");
    }
    assay_text_add(&path, file + 1);
    json_t *json = path.failed ? NULL : assay_json_text(path.data);
    assay_text_free(&path);
    return json;
}

/// Writes what the file knows by a name, or else by the path of an asset.
static assay_status write_reference(const assay_writer *writer, const assay_field *field,
                                    const char *name, const assay_asset *asset, json_t **json) {
    if (writer->refer) {
        *json = writer->refer(writer, field, name, asset);
        return *json ? ASSAY_OK : assay_fail_memory(writer->error);
    }
    if (!name && !asset)
        return assay_fail(writer->error, ASSAY_ERROR_UNSUPPORTED,
                          "\"%s\" has no name in the file, and was not loaded from a path",
                          field->key ? field->key : "a resource");
    *json = name ? json_string(name) : json_relative_path(writer->folder, asset->real_path);
    return *json ? ASSAY_OK : assay_fail_memory(writer->error);
}

/// Writes the path of an asset, inside an object of its options if it has any that are not the
/// defaults.
static assay_status write_asset(const assay_writer *writer, const assay_field *field,
                                const assay_asset *asset, json_t **json) {
    ASSAY_TRY(write_reference(writer, field, NULL, asset, json));
    if (!assay_field_has_options(field) || !asset || !asset->source.options)
        return ASSAY_OK;
    json_t *path = *json, *object = json_pack("{sO}", "file", path);
    const assay_status status =
        object ? assay_write_fields(writer, field->schema, asset->source.options, object)
               : assay_fail_memory(writer->error);
    *json = status != ASSAY_OK ? NULL : json_incref(json_object_size(object) > 1 ? object : path);
    json_decref(object);
    json_decref(path);
    return status;
}

static assay_status write_resource(const assay_writer *writer, const assay_field *field,
                                   const void *item, json_t **json) {
    const assay_scene_file *scene = writer->scene;
    const assay_loader *loader = &scene->application->loader;
    if (field->type == ASSAY_FIELD_ASSET)
        return write_asset(writer, field, assay_loader_find(loader, *(void *const *)item), json);
    if (field->type == ASSAY_FIELD_MATERIAL)
        return write_reference(
            writer, field,
            assay_names_name_of(&scene->material_names, ((const assay_material *)item)->id), NULL,
            json);
    const assay_texture texture = *(const assay_texture *)item;
    return write_reference(writer, field, assay_names_name_of(&scene->texture_names, texture.id),
                           assay_loader_find_texture(loader, texture), json);
}

static json_t *json_choice(const char *const *choices, uint32_t chosen) {
    for (uint32_t i = 0; choices[i]; i++) {
        if (i == chosen)
            return json_string(choices[i]);
    }
    return json_null();
}

static json_t *json_plain(const assay_field *field, const void *item) {
    switch (field->type) {
    case ASSAY_FIELD_BOOL: return json_boolean(*(const bool *)item);
    case ASSAY_FIELD_INT: return json_integer(*(const int32_t *)item);
    case ASSAY_FIELD_UINT: return json_integer(*(const uint32_t *)item);
    case ASSAY_FIELD_FLOAT: return json_float(*(const float *)item);
    case ASSAY_FIELD_DOUBLE: return assay_json_number(*(const double *)item);
    case ASSAY_FIELD_COLOR: return json_color(*(const assay_color *)item);
    case ASSAY_FIELD_CHOICE: return json_choice(field->choices, *(const uint32_t *)item);
    case ASSAY_FIELD_VALUE: return json_incref(((const assay_value *)item)->json);
    case ASSAY_FIELD_STRING: {
        const char *text = *(const char *const *)item;
        return text ? assay_json_text(text) : json_null();
    }
    default: return assay_json_floats(item, assay_field_item_size(field) / sizeof(float));
    }
}

assay_status assay_write_item(const assay_writer *writer, const assay_field *field,
                              const void *item, json_t **json) {
    *json = NULL;
    if (field->type == ASSAY_FIELD_TEXTURE || field->type == ASSAY_FIELD_MATERIAL ||
        field->type == ASSAY_FIELD_ASSET)
        return write_resource(writer, field, item, json);
    *json = field->type == ASSAY_FIELD_OBJECT ? json_object() : json_plain(field, item);
    if (!*json)
        return assay_fail_memory(writer->error);
    if (field->type != ASSAY_FIELD_OBJECT)
        return ASSAY_OK;
    const assay_status status = assay_write_fields(writer, field->schema, item, *json);
    if (status != ASSAY_OK) {
        json_decref(*json);
        *json = NULL;
    }
    return status;
}

assay_status assay_write_member(const assay_writer *writer, json_t *object, const char *key,
                                json_t *value) {
    return json_object_set_new(object, key, value) == 0 ? ASSAY_OK
                                                        : assay_fail_memory(writer->error);
}

static bool range_is_default(const assay_schema *schema, const char *source, size_t offset,
                             size_t size) {
    const char *defaults = schema->defaults;
    for (size_t i = offset; i < offset + size; i++) {
        if (source[i] != (defaults ? defaults[i] : 0))
            return false;
    }
    return true;
}

static bool is_default(const assay_schema *schema, const assay_field *field, const char *source) {
    if (field->is_list)
        return range_is_default(schema, source, field->count_offset, sizeof(uint32_t)) &&
               (!*(const uint32_t *)(source + field->count_offset) ||
                range_is_default(schema, source, field->offset, sizeof(void *)));
    if (field->type == ASSAY_FIELD_VALUE)
        return !assay_value_exists(*(const assay_value *)(source + field->offset));
    return range_is_default(schema, source, field->offset, assay_field_item_size(field));
}

static assay_status write_list(const assay_writer *writer, const assay_field *field,
                               const char *source, json_t *object) {
    json_t *list = json_array();
    ASSAY_TRY(assay_write_member(writer, object, field->key, list));
    const char *items = *(const char *const *)(source + field->offset);
    const uint32_t count = *(const uint32_t *)(source + field->count_offset);
    for (size_t i = 0; i < count; i++) {
        json_t *item;
        ASSAY_TRY(assay_write_item(writer, field, items + i * assay_field_item_size(field), &item));
        if (json_array_append_new(list, item) != 0)
            return assay_fail_memory(writer->error);
    }
    return ASSAY_OK;
}

assay_status assay_write_fields(const assay_writer *writer, const assay_schema *schema,
                                const void *source, json_t *object) {
    for (const assay_field *field = schema->fields; field && field->key; field++) {
        if (!assay_field_applies(schema, field, source) ||
            (!field->required && is_default(schema, field, source)))
            continue;
        if (field->is_list) {
            ASSAY_TRY(write_list(writer, field, source, object));
        } else {
            json_t *item;
            ASSAY_TRY(assay_write_item(writer, field, (const char *)source + field->offset, &item));
            ASSAY_TRY(assay_write_member(writer, object, field->key, item));
        }
    }
    return ASSAY_OK;
}

assay_status assay_write_defaults(const assay_writer *writer, const assay_schema *schema,
                                  json_t *object) {
    char *defaults = assay_allocate(1, schema->size);
    if (!defaults)
        return assay_fail_memory(writer->error);
    assay_schema_reset(schema, defaults);
    assay_status status = ASSAY_OK;
    for (const assay_field *field = schema->fields; field && field->key && status == ASSAY_OK;
         field++) {
        // JSON has no NaN, which is how some defaults say "none".
        json_t *value = field->is_list || field->type > ASSAY_FIELD_CHOICE
                            ? NULL
                            : json_plain(field, defaults + field->offset);
        if (value)
            status = assay_write_member(writer, object, field->key, value);
    }
    assay_free(defaults);
    return status;
}

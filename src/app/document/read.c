// Reads values into structs, by tables of fields.
#include "document/document.h"

#include "loader.h"
#include "scene_file/scene_file.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

size_t assay_field_item_size(const assay_field *field) {
    switch (field->type) {
    case ASSAY_FIELD_BOOL: return sizeof(bool);
    case ASSAY_FIELD_INT:
    case ASSAY_FIELD_UINT:
    case ASSAY_FIELD_CHOICE: return sizeof(uint32_t);
    case ASSAY_FIELD_FLOAT: return sizeof(float);
    case ASSAY_FIELD_DOUBLE: return sizeof(double);
    case ASSAY_FIELD_VEC2: return sizeof(assay_vec2);
    case ASSAY_FIELD_VEC3: return sizeof(assay_vec3);
    case ASSAY_FIELD_RECT: return sizeof(assay_rect);
    case ASSAY_FIELD_FLOATS: return field->length * sizeof(float);
    case ASSAY_FIELD_COLOR: return sizeof(assay_color);
    case ASSAY_FIELD_STRING:
    case ASSAY_FIELD_ASSET: return sizeof(void *);
    case ASSAY_FIELD_OBJECT: return field->schema->size;
    case ASSAY_FIELD_TEXTURE: return sizeof(assay_texture);
    case ASSAY_FIELD_MATERIAL: return sizeof(assay_material);
    case ASSAY_FIELD_VALUE: return sizeof(assay_value);
    }
    return 0;
}

/// `lowest` and `highest` are what the C type holds; the field may narrow them.
static assay_status read_number(assay_value value, const assay_field *field, double lowest,
                                double highest, double *number) {
    const bool whole = assay_field_is_whole(field);
    *number = json_number_value(value.json);
    if (assay_value_kind_of(value) != ASSAY_VALUE_NUMBER || (whole && *number != floor(*number)))
        return assay_value_fail_expected(value, whole ? "a whole number" : "a number");
    if (field->minimum != 0 || field->maximum != 0) {
        lowest = ASSAY_MAX(lowest, field->minimum);
        highest = field->maximum < field->minimum ? highest : ASSAY_MIN(highest, field->maximum);
    }
    if (*number < lowest)
        return assay_value_fail(value, ASSAY_ERROR_FORMAT, "%.15g is below the minimum of %.15g",
                                *number, lowest);
    if (*number > highest)
        return assay_value_fail(value, ASSAY_ERROR_LIMIT, "%.15g is above the limit of %.15g",
                                *number, highest);
    return ASSAY_OK;
}

static assay_status read_float(assay_value value, const assay_field *field, float *target) {
    double number;
    ASSAY_TRY(read_number(value, field, -FLT_MAX, FLT_MAX, &number));
    *target = (float)number;
    return ASSAY_OK;
}

static assay_status read_integer(assay_value value, const assay_field *field, uint32_t *target) {
    const bool is_signed = field->type == ASSAY_FIELD_INT;
    double number;
    ASSAY_TRY(read_number(value, field, is_signed ? INT32_MIN : 0,
                          is_signed ? INT32_MAX : (double)UINT32_MAX, &number));
    *target = (uint32_t)(int64_t)number;
    return ASSAY_OK;
}

static assay_status read_floats(assay_value value, const assay_field *field, float *target) {
    const size_t length = assay_field_item_size(field) / sizeof(float);
    const assay_value_kind kind = assay_value_kind_of(value);
    const bool spreads = assay_field_spreads(field) && kind == ASSAY_VALUE_NUMBER;
    if (!spreads && (kind != ASSAY_VALUE_LIST || assay_value_count(value) != length)) {
        char wanted[40];
        snprintf(wanted, sizeof wanted, "a list of %zu numbers", length);
        return assay_value_fail_expected(
            value, field->type == ASSAY_FIELD_RECT ? "[x, y, width, height]" : wanted);
    }
    for (size_t i = 0; i < length; i++)
        ASSAY_TRY(read_float(spreads ? value : assay_value_item(value, i), field, &target[i]));
    if (field->type == ASSAY_FIELD_RECT && (target[2] < 0 || target[3] < 0))
        return assay_value_fail(value, ASSAY_ERROR_FORMAT, "a width or height cannot be negative");
    return ASSAY_OK;
}

static uint8_t hex_digit(char digit) {
    return (uint8_t)(digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10);
}

static assay_status read_color(assay_value value, assay_color *color) {
    const char *text = json_string_value(value.json);
    const size_t digits = text && *text == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 3 && digits != 4 && digits != 6 && digits != 8) || text[1 + digits])
        return assay_value_fail_expected(value, "a colour, \"#rrggbb\" or \"#rrggbbaa\"");
    const size_t width = digits <= 4 ? 1 : 2;
    uint8_t channels[4] = {[3] = UINT8_MAX};
    for (size_t i = 0; i < digits / width; i++) {
        const char *pair = text + 1 + i * width;
        channels[i] = (uint8_t)(hex_digit(pair[0]) << 4 | hex_digit(pair[width - 1]));
    }
    *color = (assay_color){channels[0], channels[1], channels[2], channels[3]};
    return ASSAY_OK;
}

static assay_status read_choice(assay_value value, const assay_field *field, uint32_t *target) {
    const char *word = json_string_value(value.json);
    for (uint32_t i = 0; field->choices[i]; i++) {
        if (!strcmp(word, field->choices[i])) {
            *target = i;
            return ASSAY_OK;
        }
    }
    assay_vocabulary known = {.suggestion.typed = word};
    for (const char *const *choice = field->choices; *choice; choice++)
        assay_vocabulary_add(&known, *choice);
    return assay_value_fail_unknown(value, "value", &known);
}

static assay_status read_asset(assay_value value, const char *type, const void *options,
                               void **resource) {
    const assay_asset_request request = {
        .path = json_string_value(value.json),
        .beside = value.document->path,
        .type = type,
        .options = options,
    };
    return assay_value_blame(value,
                             assay_asset_load(value.document->application, &request, resource));
}

const assay_schema assay_asset_file_schema = {
    sizeof(const char *),
    (const assay_field[]){{"file", ASSAY_FIELD_STRING, .help = "Its path.", .required = true}, {0}},
};

static assay_status read_asset_with_options(assay_value object, const assay_field *field,
                                            void **resource) {
    const char *path;
    void *options = assay_arena_allocate(&object.document->arena, 1, field->schema->size);
    if (!options)
        return assay_fail_memory(object.document->error);
    assay_part parts[] = {{&assay_asset_file_schema, &path}, {field->schema, options}};
    ASSAY_TRY(assay_parts_read(parts, ASSAY_COUNT(parts), object));
    return read_asset(assay_value_member(object, "file"), field->asset_type, options, resource);
}

static assay_status read_texture(assay_value value, assay_texture *texture) {
    const assay_scene_file *scene = value.document->scene;
    const char *name = json_string_value(value.json);
    *texture = scene ? assay_scene_file_texture(scene, name) : (assay_texture){0};
    if (texture->id)
        return ASSAY_OK;
    if (scene && !assay_asset_type_for(value.document->application, name))
        return assay_names_fail_unknown(&scene->texture_names, "texture", name, value);
    void *loaded;
    ASSAY_TRY(read_asset(value, assay_texture_asset.id, NULL, &loaded));
    *texture = *(assay_texture *)loaded;
    return ASSAY_OK;
}

static assay_status read_material(assay_value value, assay_material *material) {
    const assay_scene_file *scene = value.document->scene;
    const char *name = json_string_value(value.json);
    if (!scene)
        return assay_value_fail(value, ASSAY_ERROR_FORMAT, "only a scene file has materials");
    material->id = assay_names_handle(&scene->material_names, name);
    return material->id ? ASSAY_OK
                        : assay_names_fail_unknown(&scene->material_names, "material", name, value);
}

/// Reads one of the types that are written as a string.
static assay_status read_word(assay_value value, const assay_field *field, void *item) {
    ASSAY_TRY(assay_value_require(value, ASSAY_VALUE_STRING));
    switch (field->type) {
    case ASSAY_FIELD_CHOICE: return read_choice(value, field, item);
    case ASSAY_FIELD_TEXTURE: return read_texture(value, item);
    case ASSAY_FIELD_MATERIAL: return read_material(value, item);
    case ASSAY_FIELD_ASSET: return read_asset(value, field->asset_type, NULL, item);
    default: *(const char **)item = json_string_value(value.json); return ASSAY_OK;
    }
}

static assay_status read_item(assay_value value, const assay_field *field, void *item) {
    if (assay_field_has_options(field) && assay_value_kind_of(value) == ASSAY_VALUE_OBJECT)
        return read_asset_with_options(value, field, item);
    switch (field->type) {
    case ASSAY_FIELD_BOOL:
        *(bool *)item = json_is_true((json_t *)value.json);
        return assay_value_require(value, ASSAY_VALUE_BOOL);
    case ASSAY_FIELD_INT:
    case ASSAY_FIELD_UINT: return read_integer(value, field, item);
    case ASSAY_FIELD_FLOAT: return read_float(value, field, item);
    case ASSAY_FIELD_DOUBLE: return read_number(value, field, -DBL_MAX, DBL_MAX, item);
    case ASSAY_FIELD_VEC2:
    case ASSAY_FIELD_VEC3:
    case ASSAY_FIELD_RECT:
    case ASSAY_FIELD_FLOATS: return read_floats(value, field, item);
    case ASSAY_FIELD_COLOR: return read_color(value, item);
    case ASSAY_FIELD_OBJECT: return assay_value_read_object(value, field->schema, item);
    case ASSAY_FIELD_VALUE:
        *(assay_value *)item = value;
        if (!assay_value_exists(value) || assay_value_kind_of(value) == ASSAY_VALUE_AMBIGUOUS)
            return assay_value_fail_expected(value, "a value");
        return ASSAY_OK;
    default: return read_word(value, field, item);
    }
}

static assay_status read_list(assay_value value, const assay_field *field, char *target) {
    const assay_value_kind kind = assay_value_kind_of(value);
    const bool lone = kind == ASSAY_VALUE_STRING || kind == ASSAY_VALUE_OBJECT;
    if (!lone)
        ASSAY_TRY(assay_value_require(value, ASSAY_VALUE_LIST));
    const size_t count = lone ? 1 : assay_value_count(value);
    const size_t size = assay_field_item_size(field);
    char *items = count ? assay_arena_allocate(&value.document->arena, count, size) : NULL;
    if (count && !items)
        return assay_fail_memory(value.document->error);
    for (size_t i = 0; i < count; i++)
        ASSAY_TRY(read_item(lone ? value : assay_value_item(value, i), field, items + i * size));
    *(void **)(target + field->offset) = items;
    *(uint32_t *)(target + field->count_offset) = (uint32_t)count;
    return ASSAY_OK;
}

assay_status assay_value_read(assay_value value, const assay_field *field, void *target) {
    if (!assay_value_is_given(value) && !field->required)
        return ASSAY_OK;
    if (field->is_list)
        return read_list(value, field, target);
    return read_item(value, field, (char *)target + field->offset);
}

static void reset_range(const assay_schema *schema, void *target, size_t offset, size_t size) {
    if (schema->defaults)
        memcpy((char *)target + offset, (const char *)schema->defaults + offset, size);
    else if (size)
        memset((char *)target + offset, 0, size);
}

void assay_schema_reset(const assay_schema *schema, void *target) {
    reset_range(schema, target, 0, schema->size);
}

/// Gives a field its default. A value remembers its place, so that its absence can be blamed.
static void reset_field(const assay_part *part, const assay_field *field, assay_value place) {
    if (field->is_list) {
        reset_range(part->schema, part->target, field->offset, sizeof(void *));
        reset_range(part->schema, part->target, field->count_offset, sizeof(uint32_t));
    } else if (field->type == ASSAY_FIELD_VALUE) {
        place.json = NULL;
        *(assay_value *)((char *)part->target + field->offset) = place;
    } else {
        reset_range(part->schema, part->target, field->offset, assay_field_item_size(field));
    }
}

const assay_field *assay_schema_find(const assay_schema *schema, const char *key) {
    for (const assay_field *field = schema->fields; field && field->key; field++) {
        if (*field->key == *key && !strcmp(field->key, key))
            return field;
    }
    return NULL;
}

assay_status assay_parts_read_one(assay_part *parts, size_t count, assay_value named,
                                  assay_value value) {
    for (assay_part *part = parts; part < parts + count; part++) {
        const assay_field *field = assay_schema_find(part->schema, named.key);
        if (field) {
            part->touched = true;
            reset_field(part, field, value);
            return assay_value_read(value, field, part->target);
        }
    }
    if (parts->schema->ignores_unknown_keys)
        return ASSAY_OK;
    assay_vocabulary known = {.suggestion.typed = named.key};
    for (const assay_part *part = parts; part < parts + count; part++) {
        for (const assay_field *field = part->schema->fields; field && field->key; field++)
            assay_vocabulary_add(&known, field->key);
    }
    return assay_value_fail_unknown(named, "key", &known);
}

assay_status assay_parts_update(assay_part *parts, size_t count, assay_value object) {
    ASSAY_TRY(assay_value_require(object, ASSAY_VALUE_OBJECT));
    ASSAY_FOR_EACH_VALUE(member, object) {
        ASSAY_TRY(assay_parts_read_one(parts, count, member, member));
    }
    return ASSAY_OK;
}

static assay_status fail_other_kind(const assay_part *part, assay_value object,
                                    assay_value member) {
    const char *kind_key = part->schema->fields->key;
    return assay_value_fail(member, ASSAY_ERROR_FORMAT, "the %s \"%s\" has no such key", kind_key,
                            json_string_value(assay_value_member(object, kind_key).json));
}

/// Checks what only the whole object can tell: which keys it lacks, and which its kind refuses.
static assay_status settle_keys(const assay_part *part, assay_value object) {
    for (const assay_field *field = part->schema->fields; field && field->key; field++) {
        if (!field->required && !field->only_for && field->type != ASSAY_FIELD_VALUE)
            continue;
        const bool applies = assay_field_applies(part->schema, field, part->target);
        const assay_value member = assay_value_member(object, field->key);
        if (assay_value_exists(member) && !applies)
            return fail_other_kind(part, object, member);
        if (assay_value_exists(member))
            continue;
        if (field->required && applies)
            return assay_value_fail(object, ASSAY_ERROR_FORMAT, "the key \"%s\" is missing",
                                    field->key);
        reset_field(part, field, member);
    }
    return ASSAY_OK;
}

assay_status assay_parts_read(assay_part *parts, size_t count, assay_value object) {
    for (size_t i = 0; i < count; i++)
        assay_schema_reset(parts[i].schema, parts[i].target);
    ASSAY_TRY(assay_parts_update(parts, count, object));
    for (size_t i = 0; i < count; i++)
        ASSAY_TRY(settle_keys(&parts[i], object));
    return ASSAY_OK;
}

assay_status assay_value_read_object(assay_value object, const assay_schema *schema, void *target) {
    return assay_parts_read(&(assay_part){schema, target}, 1, object);
}

assay_status assay_value_update_object(assay_value object, const assay_schema *schema,
                                       void *target) {
    return assay_parts_update(&(assay_part){schema, target}, 1, object);
}

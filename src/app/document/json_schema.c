// Says in JSON Schema what read.c accepts.
#include "document/json_schema.h"

json_t *assay_json_with(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *assay_json_and(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}

json_t *assay_json_schema_reference(const char *name) {
    return json_pack("{ss+}", "$ref", "#/definitions/", name);
}

json_t *assay_json_schema_where(const char *key, const char *word, json_t *then) {
    return json_pack("{s{s{s{ss}} s[s]} so}", "if", "properties", key, "const", word, //
                     "required", key, "then", then);
}

static json_t *of_type(const char *type) {
    return json_pack("{ss}", "type", type);
}

static json_t *of_number(const assay_field *field) {
    const bool is_unsigned = field->type == ASSAY_FIELD_UINT;
    const bool has_range = field->minimum != 0 || field->maximum != 0;
    json_t *number = of_type(assay_field_is_whole(field) ? "integer" : "number");
    if (has_range || is_unsigned)
        number = assay_json_with(number, "minimum", assay_json_number(field->minimum));
    if (has_range && field->maximum >= field->minimum)
        number = assay_json_with(number, "maximum", assay_json_number(field->maximum));
    return number;
}

static json_t *of_numbers(const assay_field *field) {
    const int length = (int)(assay_field_item_size(field) / sizeof(float));
    return json_pack("{ss so si si}", "type", "array", "items", of_number(field), //
                     "minItems", length, "maxItems", length);
}

static json_t *of_choice(const char *const *choices) {
    json_t *words = json_array();
    for (; *choices; choices++)
        words = assay_json_and(words, json_string(*choices));
    return json_pack("{so}", "enum", words);
}

static json_t *of_nested(const assay_schema *schema, const assay_definition *definitions) {
    for (const assay_definition *each = definitions; each->name; each++) {
        if (each->schemas[0] == schema && !each->schemas[1])
            return assay_json_schema_reference(each->name);
    }
    return assay_json_schema_of_object((const assay_schema *[]){schema, NULL}, definitions);
}

static json_t *of_asset_with_options(const assay_schema *options,
                                     const assay_definition *definitions) {
    const assay_schema *parts[] = {&assay_asset_file_schema, options, NULL};
    return json_pack("{s[oo]}", "anyOf", of_type("string"),
                     assay_json_schema_of_object(parts, definitions));
}

static json_t *of_item(const assay_field *field, const assay_definition *definitions) {
    if (assay_field_has_options(field))
        return of_asset_with_options(field->schema, definitions);
    switch (field->type) {
    case ASSAY_FIELD_BOOL: return of_type("boolean");
    case ASSAY_FIELD_INT:
    case ASSAY_FIELD_UINT:
    case ASSAY_FIELD_FLOAT:
    case ASSAY_FIELD_DOUBLE: return of_number(field);
    case ASSAY_FIELD_VEC2:
    case ASSAY_FIELD_VEC3:
    case ASSAY_FIELD_RECT:
    case ASSAY_FIELD_FLOATS: return of_numbers(field);
    case ASSAY_FIELD_COLOR: return assay_json_schema_reference("color");
    case ASSAY_FIELD_CHOICE: return of_choice(field->choices);
    case ASSAY_FIELD_OBJECT: return of_nested(field->schema, definitions);
    case ASSAY_FIELD_VALUE:
        return field->json_schema ? json_loads(field->json_schema, 0, NULL) : json_object();
    default: return of_type("string");
    }
}

/// Whether an item is a string or an object, which may stand for a list of one.
static bool stands_alone(const assay_field *field) {
    return field->type == ASSAY_FIELD_COLOR || field->type == ASSAY_FIELD_STRING ||
           field->type == ASSAY_FIELD_CHOICE || field->type == ASSAY_FIELD_OBJECT ||
           field->type == ASSAY_FIELD_TEXTURE || field->type == ASSAY_FIELD_MATERIAL ||
           field->type == ASSAY_FIELD_ASSET || field->type == ASSAY_FIELD_VALUE;
}

static json_t *of_field(const assay_field *field, const assay_definition *definitions) {
    json_t *forms = json_array();
    if (field->is_list)
        forms = assay_json_and(
            forms, json_pack("{ss so}", "type", "array", "items", of_item(field, definitions)));
    if (!field->is_list || stands_alone(field))
        forms = assay_json_and(forms, of_item(field, definitions));
    if (assay_field_spreads(field))
        forms = assay_json_and(forms, of_number(field));
    if (!field->required)
        forms = assay_json_and(forms, of_type("null"));
    return json_pack("{ss* so}", "description", field->help, "anyOf", forms);
}

json_t *assay_json_schema_add_keys(json_t *properties, const assay_schema *schema,
                                   const assay_definition *definitions) {
    for (const assay_field *field = schema ? schema->fields : NULL; field && field->key; field++)
        properties = assay_json_with(properties, field->key, of_field(field, definitions));
    return properties;
}

json_t *assay_json_schema_add_required(json_t *list, const assay_schema *schema) {
    for (const assay_field *field = schema ? schema->fields : NULL; field && field->key; field++) {
        if (field->required && !field->only_for)
            list = assay_json_and(list, json_string(field->key));
    }
    return list;
}

static json_t *of_kind(const assay_schema *schema, uint32_t kind) {
    json_t *taken = json_array(), *required = json_array();
    for (const assay_field *field = schema->fields; field->key; field++) {
        if (!field->only_for || field->only_for >> kind & 1) {
            taken = assay_json_and(taken, json_string(field->key));
            required =
                field->required ? assay_json_and(required, json_string(field->key)) : required;
        }
    }
    return json_pack("{s{so} so}", "propertyNames", "enum", taken, "required", required);
}

static bool has_kinds(const assay_schema *schema) {
    for (const assay_field *field = schema->fields; field && field->key; field++) {
        if (field->only_for)
            return true;
    }
    return false;
}

json_t *assay_json_schema_of_object(const assay_schema *const *schemas,
                                    const assay_definition *definitions) {
    const assay_schema *first = *schemas;
    json_t *properties = json_object(), *required = json_array();
    for (; *schemas; schemas++) {
        properties = assay_json_schema_add_keys(properties, *schemas, definitions);
        required = assay_json_schema_add_required(required, *schemas);
    }
    json_t *object =
        json_pack("{ss so so sb}", "type", "object", "properties", properties, //
                  "required", required, "additionalProperties", first->ignores_unknown_keys);
    if (!has_kinds(first))
        return object;
    const assay_field *choice = first->fields;
    json_t *kinds = json_array();
    for (uint32_t i = 0; choice->choices[i]; i++)
        kinds = assay_json_and(
            kinds, assay_json_schema_where(choice->key, choice->choices[i], of_kind(first, i)));
    return assay_json_with(object, "allOf", kinds);
}

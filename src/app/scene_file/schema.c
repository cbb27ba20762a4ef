// The JSON Schema of scene files: the loader's own tables, joined by the shapes of shapes.json.
#include "scene_file/scene_file.h"

#include "extension_set.h"
#include "player/counters.h"
#include "player/expect.h"

#include "shapes.json.h"

#include <stdio.h>

static const assay_definition definitions[] = {
    {"texture", {&assay_texture_schema}},
    {"material", {&assay_material_schema}},
    {"grid", {&assay_grid_schema}},
    {"filter", {&assay_filter_schema}},
    {"parallax", {&assay_parallax_schema}},
    {"view", {&assay_view_schema}},
    {"canvas-step", {&assay_canvas_step_schema}},
    {"entry", {&assay_changes_schema, &assay_steps_schema, &assay_cue_schema}},
    {"changes", {&assay_changes_schema}},
    {"sibling", {&assay_sibling_schema}},
    {"scattering", {&assay_scatter_schema}},
    {"range", {&assay_range_schema}},
    {"pixel", {&assay_pixel_schema}},
    {0},
};

/// A pattern that matches the keys of the groups from `first` up to `end`.
static json_t *pattern_of_keys(assay_node_part first, assay_node_part end) {
    assay_text pattern = {0};
    for (assay_node_part part = first; part < end; part++) {
        const assay_schema *schema = assay_node_schemas[part];
        for (const assay_field *field = schema ? schema->fields : NULL; field && field->key;
             field++)
            assay_text_format(&pattern, "%s%s", pattern.length ? "|" : "^(", field->key);
    }
    assay_text_add(&pattern, ")$");
    json_t *string = pattern.failed ? NULL : json_string(pattern.data);
    assay_text_free(&pattern);
    return string;
}

static json_t *of_shared_keys(void) {
    json_t *properties = json_object();
    for (size_t i = 0; i < ASSAY_PART_COUNT; i++)
        properties = assay_json_schema_add_keys(properties, assay_node_schemas[i], definitions);
    return json_pack("{ss so}", "type", "object", "properties", properties);
}

/// A type's own keys. It lets the shared ones pass, and requires none, as suits a `set` too.
static json_t *of_own_keys(const assay_serializer *serializer) {
    json_t *shared = pattern_of_keys(0, ASSAY_PART_COUNT);
    json_t *own =
        json_pack("{ss* so s{sb} sb}", "description", serializer->help, //
                  "properties",
                  assay_json_schema_add_keys(json_object(), &serializer->schema, definitions), //
                  "patternProperties", json_string_value(shared), true,                        //
                  "additionalProperties", false);
    json_decref(shared);
    return own;
}

static json_t *with_nodes(json_t *all, const assay_extension_set *set) {
    json_t *types = json_array(), *any_type = json_array();
    json_t *rules = assay_json_and(json_array(), assay_json_schema_reference("node-keys"));
    // A type's name is its extension's to choose, so a reference spells its position instead.
    for (size_t i = 0; i < set->serializers.count; i++) {
        const assay_serializer *serializer = &set->serializers.items[i];
        char name[sizeof "node-type-18446744073709551615"];
        snprintf(name, sizeof name, "node-type-%zu", i);
        all = assay_json_with(
            all, name,
            assay_json_with(of_own_keys(serializer), "title", json_string(serializer->type)));
        types = assay_json_and(types, json_string(serializer->type));
        any_type = assay_json_and(any_type, assay_json_schema_reference(name));
        json_t *rule =
            json_pack("{s[o] so}", "allOf", assay_json_schema_reference(name), "required",
                      assay_json_schema_add_required(json_array(), &serializer->schema));
        rules = assay_json_and(rules, assay_json_schema_where("type", serializer->type, rule));
    }
    all = assay_json_with(all, "node-keys", of_shared_keys());
    all = assay_json_with(all, "node",
                          json_pack("{s{s{so}} s[s] so}", "properties", "type", "enum", types, //
                                    "required", "type", "allOf", rules));
    return assay_json_with(all, "node-change",
                           json_pack("{s[o] so s{s{so}}}", "allOf",
                                     assay_json_schema_reference("node-keys"), //
                                     "anyOf", any_type,                        //
                                     "propertyNames", "not", "pattern",
                                     pattern_of_keys(ASSAY_PART_STRUCTURE, ASSAY_PART_COUNT)));
}

static json_t *of_words(const char *(*word_at)(uint32_t)) {
    json_t *words = json_array();
    for (uint32_t i = 0; word_at(i); i++)
        words = assay_json_and(words, json_string(word_at(i)));
    return json_pack("{so}", "enum", words);
}

static json_t *with_expectations(json_t *all) {
    json_t *properties = json_object();
    for (size_t i = 0; assay_expect_subject(i); i++)
        properties = assay_json_with(properties, assay_expect_subject(i),
                                     assay_json_schema_reference(assay_expect_subject(i)));
    for (size_t i = 0; assay_counter_name(i); i++)
        properties = assay_json_with(properties, assay_counter_name(i),
                                     assay_json_schema_reference("counter"));
    all = assay_json_with(all, "tier", of_words(assay_expect_tier));
    all = assay_json_with(all, "cause", of_words(assay_expect_cause));
    return assay_json_with(all, "expectation",
                           json_pack("{ss so sb}", "type", "object", "properties", properties, //
                                     "additionalProperties", false));
}

static json_t *of_file(const assay_extension_set *set) {
    static const assay_schema *const top[] = {&assay_file_schema, &assay_file_sections_schema,
                                              NULL};
    json_t *all = json_loads(shapes_json, 0, NULL);
    for (const assay_definition *each = definitions; each->name; each++)
        all = assay_json_with(all, each->name,
                              assay_json_schema_of_object(each->schemas, definitions));
    return json_pack("{ss ss s[o] so}", "$schema", "http://json-schema.org/draft-07/schema#", //
                     "title", "An Assay scene file",                                          //
                     "allOf", assay_json_schema_of_object(top, definitions),                  //
                     "definitions", with_expectations(with_nodes(all, set)));
}

assay_status assay_scene_file_save_schema(const assay_extension *const *extensions,
                                          const char *path, assay_error *error) {
    assay_extension_set set = {0};
    assay_status status = assay_extension_set_build(&set, extensions, error);
    json_t *schema = status == ASSAY_OK ? of_file(&set) : NULL;
    if (status == ASSAY_OK)
        status = schema ? assay_json_save(path, schema, error) : assay_fail_memory(error);
    json_decref(schema);
    assay_extension_set_free(&set);
    return status;
}

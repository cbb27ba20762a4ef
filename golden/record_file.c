// The file `*.expected.json`: reading it, and setting it out.
#include "state.h"

#include <stdlib.h>

static assay_status validate_frames(const json_t *frames, assay_error *error) {
    if (!json_is_array(frames))
        return assay_fail(error, ASSAY_ERROR_FORMAT, "frames: expected an array");
    json_int_t previous = -1;
    for (size_t at = 0; at < json_array_size(frames); at++) {
        const json_t *index = json_object_get(json_array_get(frames, at), "frame");
        if (!json_is_integer(index) || json_integer_value(index) <= previous)
            return assay_fail(error, ASSAY_ERROR_FORMAT,
                              "frames[%zu].frame: expected a whole number above %lld", at,
                              previous);
        previous = json_integer_value(index);
    }
    return ASSAY_OK;
}

static assay_status validate_facts(json_t *facts, assay_error *error) {
    if (facts && !json_is_object(facts))
        return assay_fail(error, ASSAY_ERROR_FORMAT, "facts: expected an object");
    for (void *at = json_object_iter(facts); at; at = json_object_iter_next(facts, at))
        if (!json_is_string(json_object_iter_value(at)))
            return assay_fail(error, ASSAY_ERROR_FORMAT, "facts.%s: expected a string",
                              json_object_iter_key(at));
    return ASSAY_OK;
}

static assay_status validate_keys(json_t *record, assay_error *error) {
    static const char *const known[] = {"version", "made_by", "pixel_contract", "facts", "frames"};
    for (void *at = json_object_iter(record); at; at = json_object_iter_next(record, at)) {
        size_t place = 0;
        while (place < ASSAY_COUNT(known) && strcmp(known[place], json_object_iter_key(at)) != 0)
            place++;
        if (place == ASSAY_COUNT(known))
            return assay_fail(error, ASSAY_ERROR_FORMAT, "unknown key \"%s\"",
                              json_object_iter_key(at));
    }
    return ASSAY_OK;
}

static assay_status validate(json_t *record, assay_error *error) {
    const json_int_t version = golden_number(record, "version");
    if (version > GOLDEN_FORMAT_VERSION)
        return assay_fail(error, ASSAY_ERROR_UNSUPPORTED,
                          "version %lld needs a newer Assay; this one reads up to %d", version,
                          GOLDEN_FORMAT_VERSION);
    ASSAY_TRY(validate_keys(record, error));
    const json_t *maker = json_object_get(record, "made_by");
    if (maker && !json_is_string(maker))
        return assay_fail(error, ASSAY_ERROR_FORMAT, "made_by: expected a string");
    if (version < 1 || !json_is_integer(json_object_get(record, "pixel_contract")))
        return assay_fail(error, ASSAY_ERROR_FORMAT, "%s: expected an integer, such as 1",
                          version < 1 ? "version" : "pixel_contract");
    ASSAY_TRY(validate_facts(json_object_get(record, "facts"), error));
    ASSAY_TRY(validate_frames(json_object_get(record, "frames"), error));
    return golden_frames_part(record, error);
}

assay_status golden_record_load(const char *stem, json_t **record, assay_error *error) {
    *record = NULL;
    char *path = assay_format("%s" GOLDEN_MARK "json", stem);
    assay_status status = path ? assay_json_load(path, record, error) : assay_fail_memory(error);
    if (status == ASSAY_OK)
        status = assay_fail_within(error, validate(*record, error), "%s", path);
    assay_free(path);
    if (status != ASSAY_OK) {
        json_decref(*record);
        *record = NULL;
    }
    return status;
}

assay_status golden_record_check_maker(const golden_suite *suite, const char *stem,
                                       const json_t *record, assay_error *error) {
    const char *maker = golden_member(record, "made_by");
    if (!*maker || strcmp(maker, suite->desc.name) == 0)
        return ASSAY_OK;
    return assay_fail(error, ASSAY_ERROR_CONFLICT,
                      "%s" GOLDEN_MARK "json is a golden of `%s`, not of `%s`", stem, maker,
                      suite->desc.name);
}

const json_t *golden_frames_find(const json_t *frames, json_int_t index) {
    size_t low = 0, high = json_array_size(frames);
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        const json_t *frame = json_array_get(frames, middle);
        if (golden_number(frame, "frame") == index)
            return frame;
        if (golden_number(frame, "frame") < index)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

assay_status golden_stored_fact(const char *stem, const char *name, golden_fact *fact,
                                assay_error *error) {
    *fact = (golden_fact){0};
    json_t *record;
    const assay_status status = golden_record_load(stem, &record, error);
    if (status != ASSAY_OK)
        return status == ASSAY_ERROR_NOT_FOUND ? ASSAY_OK : status;
    fact->format = (uint32_t)golden_number(record, "version");
    const int length = snprintf(fact->value, sizeof fact->value, "%s",
                                golden_member(json_object_get(record, "facts"), name));
    json_decref(record);
    return (size_t)length < sizeof fact->value
               ? ASSAY_OK
               : assay_fail(error, ASSAY_ERROR_LIMIT,
                            "%s" GOLDEN_MARK "json: facts.%s: longer than the limit of %zu bytes",
                            stem, name, sizeof fact->value - 1);
}

static void add_value(assay_text *text, const char *before, const json_t *value, size_t flags) {
    char *dumped = json_dumps(value, JSON_ENCODE_ANY | flags);
    text->failed |= !dumped;
    assay_text_format(text, "%s%s", before, dumped ? dumped : "");
    free(dumped);
}

assay_bytes golden_record_format(golden_case *test) {
    // A record that leaves images out can only be of the version that knew none.
    const int version = test->has_excused_image ? 1 : GOLDEN_FORMAT_VERSION;
    assay_text text = {0};
    assay_text_format(&text, "{\n  \"version\": %d", version);
    json_t *maker = assay_json_text(test->suite->desc.name);
    if (version > 1)
        add_value(&text, ",\n  \"made_by\": ", maker, 0);
    json_decref(maker);
    assay_text_format(&text, ",\n  \"pixel_contract\": %u", test->pixel_contract);
    if (version > 1 && json_object_size(test->facts) > 0)
        add_value(&text, ",\n  \"facts\": ", test->facts, JSON_SORT_KEYS);
    assay_text_add(&text, ",\n  \"frames\": [");
    json_t *lines = version > 1 ? golden_frames_join(test->frames) : json_incref(test->frames);
    text.failed |= !lines;
    for (size_t at = 0; at < json_array_size(lines); at++)
        add_value(&text, at ? ",\n    " : "\n    ", json_array_get(lines, at), 0);
    json_decref(lines);
    assay_text_add(&text, "\n  ]\n}\n");
    golden_case_require(test, text.failed ? NULL : text.data);
    return (assay_bytes){(uint8_t *)text.data, text.length, text.capacity};
}

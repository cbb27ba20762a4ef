// Finding and reading values in a glTF document.
#include "gltf.h"

#include <stdio.h>

const char *assay_gltf_after(const char *text, const char *prefix) {
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

assay_status assay_gltf_descend(assay_value object, const char *path, assay_value *found) {
    enum {
        LONGEST_KEY = 64
    };
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        char key[LONGEST_KEY];
        snprintf(key, sizeof key, "%.*s", (int)(slash - path), path);
        const assay_value inner = assay_value_member(object, key);
        if (!assay_gltf_given(inner)) {
            *found = (assay_value){object.document};
            return ASSAY_OK;
        }
        ASSAY_TRY(assay_value_require(inner, ASSAY_VALUE_OBJECT));
        object = inner;
    }
    *found = assay_value_member(object, path);
    return ASSAY_OK;
}

assay_status assay_gltf_read_member(assay_value object, const char *path, assay_gltf_member member,
                                    void *target) {
    const assay_field field = {.type = member.width == 1 ? ASSAY_FIELD_FLOAT : ASSAY_FIELD_FLOATS,
                               .offset = member.offset,
                               .length = member.width};
    assay_value value;
    ASSAY_TRY(assay_gltf_descend(object, path, &value));
    return assay_value_read(value, &field, target);
}

const assay_gltf_row *assay_gltf_find_row(const assay_gltf_row *rows, const char *path) {
    while (rows->path && strcmp(rows->path, path) != 0)
        rows++;
    return rows->path ? rows : NULL;
}

assay_status assay_gltf_floats(assay_value object, const char *key, uint32_t count, void *floats) {
    return assay_value_read(assay_value_member(object, key),
                            &(const assay_field){.type = ASSAY_FIELD_FLOATS, .length = count},
                            floats);
}

assay_status assay_gltf_choice(assay_value word, const char *const *choices, bool required,
                               int *choice) {
    return assay_value_read(
        word,
        &(const assay_field){.type = ASSAY_FIELD_CHOICE, .choices = choices, .required = required},
        choice);
}

assay_status assay_gltf_follow(assay_value index, assay_value list, assay_value *object) {
    uint32_t number;
    ASSAY_TRY(ASSAY_READ(index, UINT, &number));
    *object = assay_value_item(list, number);
    if (!assay_value_exists(*object))
        return assay_value_fail(
            index, ASSAY_ERROR_FORMAT, "index %u is out of range: \"%s\" has %zu", number, list.key,
            assay_value_kind_of(list) == ASSAY_VALUE_LIST ? assay_value_count(list) : 0);
    return assay_value_require(*object, ASSAY_VALUE_OBJECT);
}

assay_status assay_gltf_fail_unknown(const assay_suggestion *suggestion, assay_error *error) {
    if (suggestion->nearest)
        return assay_fail(error, ASSAY_ERROR_NOT_FOUND,
                          "the model has no \"%s\"; did you mean \"%s\"?", suggestion->typed,
                          suggestion->nearest);
    return assay_fail(error, ASSAY_ERROR_NOT_FOUND, "the model has no \"%s\"", suggestion->typed);
}

// Documents, and moving about in them.
#include "document/document.h"

static assay_status parse_text(assay_document *document, const char *path, const void *bytes,
                               size_t size) {
    assay_text mended = {0};
    assay_status status =
        assay_json_parse_marking(path, bytes, size, &mended, &document->root, document->error);
    if (status == ASSAY_OK) {
        document->path = assay_arena_string(&document->arena, path);
        document->text = mended.data ? assay_arena_string(&document->arena, mended.data)
                                     : assay_arena_copy(&document->arena, bytes, size);
        status = document->path && document->text ? ASSAY_OK : assay_fail_memory(document->error);
    }
    assay_text_free(&mended);
    return status;
}

assay_status assay_document_parse(assay_application *application, const char *path,
                                  const void *bytes, size_t size, assay_document **document) {
    assay_error *error = assay_application_error(application);
    *document = NULL;
    assay_document *made = ASSAY_NEW(assay_document);
    if (!made)
        return assay_fail_memory(error);
    *made = (assay_document){.application = application, .error = error};
    const assay_status status = parse_text(made, path, bytes, size);
    if (status == ASSAY_OK)
        *document = made;
    else
        assay_document_destroy(made);
    return status;
}

void assay_document_destroy(assay_document *document) {
    if (!document)
        return;
    json_decref(document->root);
    assay_arena_free(&document->arena);
    assay_free(document);
}

assay_value assay_document_root(assay_document *document) {
    return (assay_value){.document = document, .json = document->root};
}

assay_value_kind assay_value_kind_of(assay_value value) {
    if (!value.json)
        return ASSAY_VALUE_MISSING;
    switch (json_typeof((json_t *)value.json)) {
    case JSON_OBJECT: return ASSAY_VALUE_OBJECT;
    case JSON_ARRAY: return ASSAY_VALUE_LIST;
    case JSON_STRING:
        return assay_json_is_ambiguous(value.json) ? ASSAY_VALUE_AMBIGUOUS : ASSAY_VALUE_STRING;
    case JSON_INTEGER:
    case JSON_REAL: return ASSAY_VALUE_NUMBER;
    case JSON_TRUE:
    case JSON_FALSE: return ASSAY_VALUE_BOOL;
    case JSON_NULL: break;
    }
    return ASSAY_VALUE_NULL;
}

/// A missing value at the same place. A value that holds no others has no place inside it.
static assay_value nothing_at(assay_value value) {
    value.json = NULL;
    return value;
}

static assay_value member_at(assay_document *document, json_t *object, void *iterator) {
    return (assay_value){.document = document,
                         .key = json_object_iter_key(iterator),
                         .json = json_object_iter_value(iterator),
                         .parent = object};
}

assay_value assay_value_member(assay_value object, const char *key) {
    if (assay_value_kind_of(object) != ASSAY_VALUE_OBJECT)
        return nothing_at(object);
    void *iterator = json_object_iter_at(object.json, key);
    if (!iterator)
        return (assay_value){.document = object.document, .key = key, .parent = object.json};
    return member_at(object.document, object.json, iterator);
}

assay_value assay_value_item(assay_value list, size_t index) {
    if (assay_value_kind_of(list) != ASSAY_VALUE_LIST)
        return nothing_at(list);
    return (assay_value){.document = list.document,
                         .index = index,
                         .json = json_array_get(list.json, index),
                         .parent = list.json};
}

size_t assay_value_count(assay_value value) {
    return json_array_size(value.json) + json_object_size(value.json);
}

assay_value assay_value_first(assay_value value) {
    if (assay_value_kind_of(value) == ASSAY_VALUE_OBJECT)
        return member_at(value.document, value.json, json_object_iter(value.json));
    return assay_value_item(value, 0);
}

assay_value assay_value_next(assay_value value) {
    if (!value.json || !value.parent)
        return nothing_at(value);
    if (value.key)
        return member_at(value.document, value.parent,
                         json_object_iter_next(value.parent, json_object_key_to_iter(value.key)));
    value.json = json_array_get(value.parent, ++value.index);
    return value;
}

// Reading and writing JSON files.
#include "formats/json_file.h"

#include "base/file.h"
#include "json_mend.h"

/// Jansson names the token that it stumbled on. This names the usual slip behind it, or is "".
static const char *advice_for(const json_error_t *cause) {
    switch (json_error_code(cause)) {
    case json_error_invalid_utf8: return " (save the file as UTF-8)";
    case json_error_null_character: return " (a string cannot hold a NUL)";
    case json_error_premature_end_of_input: return " (the file is cut short)";
    case json_error_duplicate_key: return " (its values differ)";
    default: break;
    }
    if (assay_has_suffix(cause->text, "near '/'"))
        return " (JSON has no comments)";
    if (assay_has_suffix(cause->text, "near '''"))
        return " (JSON takes double quotes)";
    if (!strcmp(cause->text, "string or '}' expected near '}'") ||
        !strcmp(cause->text, "unexpected token near ']'"))
        return " (JSON takes no comma after the last item)";
    return "";
}

static bool can_be_mended(const json_error_t *cause) {
    return json_error_code(cause) == json_error_duplicate_key ||
           json_error_code(cause) == json_error_numeric_overflow;
}

static assay_status parse(const char *name, const char *text, size_t size, bool marks_ambiguous,
                          assay_text *mended, json_t **value, assay_error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const size_t mark_size = sizeof byte_order_mark - 1;
    if (size >= mark_size && !memcmp(text, byte_order_mark, mark_size)) {
        text += mark_size;
        size -= mark_size;
    }
    json_error_t cause;
    *value = json_loadb(text, size, JSON_REJECT_DUPLICATES, &cause);
    json_t *otherwise_valid = !*value && can_be_mended(&cause)
                                  ? json_loadb(text, size, JSON_DECODE_INT_AS_REAL, &cause)
                                  : NULL;
    if (otherwise_valid) {
        json_decref(otherwise_valid);
        assay_json_mend(text, size, marks_ambiguous, mended);
        if (mended->failed)
            return assay_fail_memory(error);
        *value = json_loads(mended->data, JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &cause);
    }
    if (*value)
        return ASSAY_OK;
    if (size == 0)
        return assay_fail(error, ASSAY_ERROR_FORMAT, "%s:1:1: the file is empty", name);
    return assay_fail(error, ASSAY_ERROR_FORMAT, "%s:%d:%d: %s%s", name, cause.line, cause.column,
                      cause.text, advice_for(&cause));
}

assay_status assay_json_parse(const char *name, const void *bytes, size_t size, json_t **value,
                              assay_error *error) {
    assay_text mended = {0};
    const assay_status status = parse(name, bytes, size, false, &mended, value, error);
    assay_text_free(&mended);
    return status;
}

assay_status assay_json_parse_marking(const char *name, const void *bytes, size_t size,
                                      assay_text *mended, json_t **value, assay_error *error) {
    return parse(name, bytes, size, true, mended, value, error);
}

bool assay_json_is_ambiguous(const json_t *value) {
    return json_string_length(value) == 1 && !*json_string_value(value);
}

assay_status assay_json_load(const char *path, json_t **value, assay_error *error) {
    *value = NULL;
    assay_bytes bytes;
    ASSAY_TRY(assay_file_read(path, ASSAY_JSON_MAX_FILE_SIZE, &bytes, error));
    const assay_status status = assay_json_parse(path, bytes.items, bytes.count, value, error);
    ASSAY_ARRAY_FREE(&bytes);
    return status;
}

static int append_piece(const char *piece, size_t size, void *text) {
    assay_text_append(text, piece, size);
    return 0;
}

assay_status assay_json_save(const char *path, const json_t *value, assay_error *error) {
    enum {
        FLOAT_DIGITS = 9
    };
    assay_text text = {0};
    const size_t flags = JSON_INDENT(2) | JSON_REAL_PRECISION(FLOAT_DIGITS);
    const bool dumped = json_dump_callback(value, append_piece, &text, flags) == 0;
    assay_text_add(&text, "\n");
    const assay_status status = dumped && !text.failed
                                    ? assay_file_write(path, text.data, text.length, error)
                                    : assay_fail_memory(error);
    assay_text_free(&text);
    return status;
}

json_t *assay_json_text(const char *text) {
    assay_text valid = {0};
    while (*text) {
        const char *start = text;
        if (assay_utf8_next(&text) == ASSAY_REPLACEMENT_CHARACTER)
            assay_text_add(&valid, "\xef\xbf\xbd");
        else
            assay_text_append(&valid, start, (size_t)(text - start));
    }
    json_t *string = valid.failed ? NULL : json_string(assay_text_string(&valid));
    assay_text_free(&valid);
    return string;
}

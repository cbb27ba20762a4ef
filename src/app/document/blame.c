// Says where in its file a value stands, and what is wrong with it.
//
// Values carry no position. When one is blamed, the tree is searched for it, which gives its path
// and its rank among all values; the text is then scanned for the value of that rank.
#include "document/document.h"

#include <limits.h>
#include <stdio.h>

typedef struct search {
    assay_value wanted;
    size_t rank; ///< of the value being visited, in the order written
    assay_text *path;
} search;

static void spell_step(assay_value step, assay_text *path) {
    if (step.key)
        assay_text_format(path, "%s%s", path->length ? "." : "", step.key);
    else
        assay_text_format(path, "[%zu]", step.index);
}

static bool same_place(assay_value a, assay_value b) {
    return a.parent == b.parent && (a.key && b.key ? !strcmp(a.key, b.key) : a.index == b.index);
}

/// A missing value takes the rank of the object or list that lacks it.
static bool find(search *state, assay_value here) {
    const assay_value wanted = state->wanted;
    if (same_place(here, wanted))
        return true;
    const size_t own_rank = state->rank;
    const size_t own_length = state->path->length;
    ASSAY_FOR_EACH_VALUE(child, here) {
        state->rank++;
        spell_step(child, state->path);
        if (find(state, child))
            return true;
        state->path->length = own_length;
    }
    if (here.json != wanted.parent)
        return false;
    state->rank = own_rank;
    spell_step(wanted, state->path);
    return true;
}

static const char *skip_token(const char *at) {
    if (*at != '"')
        return at + (*at == '{' || *at == '[' ? 1 : strcspn(at, ",]} \t\r\n"));
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

/// Where the value of a rank starts in valid JSON, or its key if it has one.
static const char *locate(const char *at, size_t rank) {
    const char *key = NULL;
    for (;;) {
        at += strspn(at, ",:]} \t\r\n");
        const char *end = skip_token(at);
        if (end[strspn(end, " \t\r\n")] == ':')
            key = at;
        else if (rank-- == 0)
            return key ? key : at;
        else
            key = NULL;
        at = end;
    }
}

void assay_value_spell_place(assay_value value, assay_text *text) {
    assay_text path = {0};
    search state = {value, 0, &path};
    if (!find(&state, assay_document_root(value.document)))
        state.rank = 0;

    const char *start = value.document->text;
    const char *first_token = strpbrk(start, "{[");
    start += strspn(start, "\xef\xbb\xbf");
    size_t line = 1, column = 1;
    for (const char *end = locate(first_token, state.rank); start < end;) {
        const bool line_ends = assay_utf8_next(&start) == '\n';
        line += line_ends;
        column = line_ends ? 1 : column + 1;
    }
    assay_text_format(text, "%s:%zu:%zu%s%.*s", value.document->path, line, column,
                      path.length ? ": " : "", (int)path.length, assay_text_string(&path));
    assay_text_free(&path);
}

assay_status assay_value_blame(assay_value value, assay_status status) {
    if (status == ASSAY_OK || !value.document)
        return status;
    enum {
        LONGEST_PLACE = ASSAY_ERROR_CAPACITY / 2
    };
    assay_text place = {0};
    assay_value_spell_place(value, &place);
    // A very deep place must leave room for the cause.
    assay_fail_within(value.document->error, status, "%.*s%s", LONGEST_PLACE,
                      assay_text_string(&place), place.length > LONGEST_PLACE ? "..." : "");
    assay_text_free(&place);
    return status;
}

assay_status assay_value_fail(assay_value value, assay_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    assay_fail_list(value.document ? value.document->error : NULL, status, format, arguments);
    va_end(arguments);
    return assay_value_blame(value, status);
}

static const char *const kind_names[] = {
    [ASSAY_VALUE_MISSING] = "nothing",    [ASSAY_VALUE_NULL] = "null",
    [ASSAY_VALUE_BOOL] = "true or false", [ASSAY_VALUE_NUMBER] = "a number",
    [ASSAY_VALUE_STRING] = "a string",    [ASSAY_VALUE_LIST] = "a list",
    [ASSAY_VALUE_OBJECT] = "an object",
};

assay_status assay_value_fail_expected(assay_value value, const char *wanted) {
    const assay_value_kind kind = assay_value_kind_of(value);
    if (kind == ASSAY_VALUE_MISSING)
        return assay_value_fail(value, ASSAY_ERROR_FORMAT, "missing; expected %s", wanted);
    if (kind == ASSAY_VALUE_AMBIGUOUS)
        return assay_value_fail(value, ASSAY_ERROR_FORMAT,
                                "duplicate object key (its values differ)");
    char shown[60] = "";
    const size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(9);
    const size_t size = json_dumpb(value.json, shown, sizeof shown - 1, flags);
    return assay_value_fail(value, ASSAY_ERROR_FORMAT, "expected %s, not %s", wanted,
                            size && size < sizeof shown ? shown : kind_names[kind]);
}

assay_status assay_value_require(assay_value value, assay_value_kind kind) {
    return assay_value_kind_of(value) == kind ? ASSAY_OK
                                              : assay_value_fail_expected(value, kind_names[kind]);
}

assay_status assay_value_allow_object(assay_value value) {
    return assay_value_is_given(value) ? assay_value_require(value, ASSAY_VALUE_OBJECT) : ASSAY_OK;
}

void assay_vocabulary_add(assay_vocabulary *vocabulary, const char *word) {
    assay_suggestion_offer(&vocabulary->suggestion, word);
    const size_t length = strlen(vocabulary->listed);
    const size_t room = sizeof vocabulary->listed - length;
    vocabulary->overflowed |= strlen(word) + sizeof ", " > room;
    if (!vocabulary->overflowed)
        snprintf(vocabulary->listed + length, room, "%s%s", length ? ", " : "", word);
}

/// Two names that differ in their Unicode form alone look the same in the message.
static const char *encoding_advice(const char *word) {
    for (; *word; word++) {
        if ((unsigned char)*word > SCHAR_MAX)
            return " (names must match byte for byte, and an accent can be encoded in two ways)";
    }
    return "";
}

assay_status assay_value_fail_unknown(assay_value value, const char *noun,
                                      const assay_vocabulary *vocabulary) {
    const char *typed = vocabulary->suggestion.typed, *nearest = vocabulary->suggestion.nearest;
    if (nearest)
        return assay_value_fail(value, ASSAY_ERROR_FORMAT,
                                "unknown %s \"%.200s\"%s; did you mean \"%s\"?", noun, typed,
                                encoding_advice(typed), nearest);
    return assay_value_fail(value, ASSAY_ERROR_FORMAT, "unknown %s \"%.200s\"%s; known: %s%s", noun,
                            typed, encoding_advice(typed),
                            *vocabulary->listed ? vocabulary->listed : "none",
                            vocabulary->overflowed ? ", ..." : "");
}

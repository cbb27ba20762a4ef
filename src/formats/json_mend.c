// Rewrites valid JSON that Jansson refuses. The text has been parsed once, so no scan here checks
// it.
#include "json_mend.h"

#include "base/map.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>

static const char white_space[] = " \t\r\n";

/// Holds the place of an ambiguous value until the end. Valid JSON has no control characters.
static const char placeholder[] = "\x01";

typedef struct mender {
    bool marks_ambiguous;
    bool failed;
} mender;

static char *skip_space(char *at) {
    return at + strspn(at, white_space);
}

static char *token_end(char *at) {
    if (*at != '"')
        return at + (strchr("{}[],:", *at) ? 1 : strcspn(at, ",]} \t\r\n"));
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

static int nesting_step(char token) {
    return (token == '{' || token == '[') - (token == '}' || token == ']');
}

static char *value_end(char *at) {
    for (int depth = 0;; at = skip_space(token_end(at)))
        if ((depth += nesting_step(*at)) == 0)
            return token_end(at);
}

/// NULL for punctuation.
static json_t *read_token(char *at) {
    return json_loadb(at, (size_t)(token_end(at) - at), JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL,
                      NULL);
}

static bool same_token(char *a, char *b) {
    const ptrdiff_t length = token_end(a) - a;
    if (length == token_end(b) - b && !memcmp(a, b, (size_t)length))
        return true;
    json_t *first = read_token(a), *second = read_token(b);
    const bool same = json_equal(first, second);
    json_decref(first);
    json_decref(second);
    return same;
}

static bool same_value(char *a, char *b) {
    for (int depth = 0; same_token(a, b); a = skip_space(token_end(a))) {
        if ((depth += nesting_step(*a)) == 0)
            return true;
        b = skip_space(token_end(b));
    }
    return false;
}

static void blank(char *at, const char *end) {
    for (; at < end; at++)
        *at = *at == '\n' ? '\n' : ' ';
}

/// An exponent takes the place of the last three digits, which a double could not hold anyway.
static void mend_scalar(char *at, char *end) {
    static const char thousands[3] = {'e', '0', '3'};
    char *digits_end;
    errno = 0;
    (void)strtoll(at, &digits_end, 10);
    if (errno == ERANGE && digits_end == end)
        memcpy(end - sizeof thousands, thousands, sizeof thousands);
}

/// The value that came first under the key at `key`: `value` itself, unless the key is repeated.
static char *first_value(mender *self, assay_map *seen, char *object, char *key, char *value) {
    json_t *decoded = read_token(key);
    const char *name = json_string_value(decoded);
    const uint64_t *offset = name ? assay_map_find_string(seen, name) : NULL;
    if (!offset)
        self->failed |= !name || !assay_map_put_string(seen, name, (uint64_t)(value - object));
    json_decref(decoded);
    return offset ? object + *offset : value;
}

static char *mend_value(mender *self, char *at);

static char *mend_object(mender *self, char *object) {
    assay_map seen = {0};
    char *separator = object;
    while (*separator != '}') {
        char *key = skip_space(separator + 1);
        if (*key == '}')
            return key + 1;
        char *value = skip_space(skip_space(token_end(key)) + 1);
        char *end = mend_value(self, value);
        char *first = first_value(self, &seen, object, key, value);
        const bool contradicts = first != value && !same_value(first, value);
        if (contradicts && self->marks_ambiguous) {
            blank(first, value_end(first));
            *first = *placeholder;
        }
        if (first != value && (!contradicts || self->marks_ambiguous))
            blank(separator, end);
        separator = skip_space(end);
    }
    assay_map_free(&seen);
    return separator + 1;
}

static char *mend_list(mender *self, char *list) {
    char *at = skip_space(list + 1);
    while (*at != ']')
        at = skip_space(*at == ',' ? at + 1 : mend_value(self, at));
    return at + 1;
}

/// Returns where the value ends.
static char *mend_value(mender *self, char *at) {
    if (*at == '{')
        return mend_object(self, at);
    if (*at == '[')
        return mend_list(self, at);
    char *end = token_end(at);
    mend_scalar(at, end);
    return end;
}

void assay_json_mend(const char *text, size_t size, bool marks_ambiguous, assay_text *mended) {
    static const char marker[] = "\"\\u0000\"";
    char *copy = assay_copy_bytes(text, size);
    mender self = {marks_ambiguous, !copy};
    if (copy)
        mend_value(&self, skip_space(copy));
    for (const char *at = copy; at && *at;) {
        const size_t run = strcspn(at, placeholder);
        assay_text_append(mended, at, run);
        at += run;
        if (*at++ != *placeholder)
            break;
        assay_text_add(mended, marker);
        for (size_t taken = 1; taken < strlen(marker) && *at == ' '; taken++)
            at++;
    }
    mended->failed |= self.failed;
    assay_free(copy);
}

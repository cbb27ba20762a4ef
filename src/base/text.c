// The string builder, UTF-8, and suggestions for mistyped words.
#include "base/text.h"

#include <stdio.h>

/// Makes room for `added` more bytes and the NUL.
static bool reserve(assay_text *text, size_t added) {
    const size_t wanted = text->length + added + 1;
    if (!text->failed && wanted > text->capacity)
        text->failed = !assay_array_grow(&text->data, &text->capacity, wanted, 1);
    return !text->failed;
}

void assay_text_append(assay_text *text, const char *bytes, size_t length) {
    if (!reserve(text, length))
        return;
    memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void assay_text_add(assay_text *text, const char *string) {
    assay_text_append(text, string, strlen(string));
}

void assay_text_format_list(assay_text *text, const char *format, va_list arguments) {
    va_list measuring;
    va_copy(measuring, arguments);
    const int length = vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    text->failed |= length < 0;
    if (!reserve(text, (size_t)length))
        return;
    vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
}

void assay_text_format(assay_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    assay_text_format_list(text, format, arguments);
    va_end(arguments);
}

void assay_text_free(assay_text *text) {
    assay_free(text->data);
    *text = (assay_text){0};
}

char *assay_format(const char *format, ...) {
    assay_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    assay_text_format_list(&text, format, arguments);
    va_end(arguments);
    return text.data;
}

uint32_t assay_utf8_next(const char **cursor) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)(*cursor)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    const int length = __builtin_clz(~((uint32_t)bytes[0] << 24));
    if (length < 2 || length > 4)
        return ASSAY_REPLACEMENT_CHARACTER;
    uint32_t code = bytes[0] & (0x7fu >> length);
    for (int at = 1; at < length; at++) {
        if ((bytes[at] & 0xc0) != 0x80)
            return ASSAY_REPLACEMENT_CHARACTER;
        code = code << 6 | (bytes[at] & 0x3fu);
    }
    if (code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return ASSAY_REPLACEMENT_CHARACTER;
    *cursor += length - 1;
    return code;
}

static bool is_xml_character(uint32_t code) {
    return code == '\t' || code == '\n' || code == '\r' ||
           (code >= ' ' && (code < ASSAY_REPLACEMENT_CHARACTER || code > 0xffff));
}

void assay_text_add_markup(assay_text *text, const char *string) {
    while (*string) {
        const char *start = string;
        const uint32_t code = assay_utf8_next(&string);
        if (!is_xml_character(code))
            assay_text_add(text, "\xef\xbf\xbd");
        else if (code < 0x80 && strchr("<>&\"'", (int)code))
            assay_text_format(text, "&#%u;", code);
        else
            assay_text_append(text, start, (size_t)(string - start));
    }
}

/// ASCII only, so that the caller's locale changes nothing.
static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool assay_has_suffix(const char *string, const char *suffix) {
    const size_t length = strlen(string), suffix_length = strlen(suffix);
    if (length < suffix_length)
        return false;
    for (size_t at = 0; at < suffix_length; at++)
        if (lower(string[length - suffix_length + at]) != lower(suffix[at]))
            return false;
    return true;
}

enum {
    LONGEST_WORD = 63
};

/// Insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint8_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int best = (int)(i + j);
            if (i > 0 && j > 0) {
                best = cost[i - 1][j - 1] + (lower(a[i - 1]) != lower(b[j - 1]));
                best = ASSAY_MIN(best, ASSAY_MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = ASSAY_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[a_length][b_length];
}

void assay_suggestion_offer(assay_suggestion *suggestion, const char *known) {
    const size_t typed_length = strlen(suggestion->typed), known_length = strlen(known);
    if (typed_length > LONGEST_WORD || known_length > LONGEST_WORD)
        return;
    const size_t distance = edit_distance(suggestion->typed, typed_length, known, known_length);
    const bool abbreviated =
        typed_length >= 3 && strncmp(suggestion->typed, known, typed_length) == 0;
    const bool is_slip = abbreviated || distance * 2 <= ASSAY_MAX(typed_length, known_length);
    if (is_slip && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = known;
        suggestion->distance = distance;
    }
}

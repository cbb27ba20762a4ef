/// Building strings, and matching words that people typed.
#pragma once

#include "base/memory.h"

/// A growing string. Zero is empty. A failed append sets `failed`, so one check at the end does.
typedef struct assay_text {
    char *data; ///< ends in NUL; NULL while nothing was appended
    size_t length, capacity;
    bool failed;
} assay_text;

/// Appends `length` bytes.
void assay_text_append(assay_text *text, const char *bytes, size_t length);

/// Appends a string.
void assay_text_add(assay_text *text, const char *string);

/// Appends formatted text.
void assay_text_format(assay_text *text, const char *format, ...) ASSAY_PRINTF(2, 3);

/// `assay_text_format` with a `va_list`.
void assay_text_format_list(assay_text *text, const char *format, va_list arguments)
    ASSAY_PRINTF(2, 0);

/// Appends a string so that it stays text in XML and HTML, in content and in attributes. Control
/// characters and bytes that are not UTF-8 become U+FFFD.
void assay_text_add_markup(assay_text *text, const char *string);

/// Appends bytes as base64.
void assay_text_add_base64(assay_text *text, const uint8_t *bytes, size_t size);

/// The text so far, never NULL.
static inline const char *assay_text_string(const assay_text *text) {
    return text->data ? text->data : "";
}

/// Frees the text. It is empty again.
void assay_text_free(assay_text *text);

/// A formatted string on the heap, or NULL.
char *assay_format(const char *format, ...) ASSAY_PRINTF(1, 2);

/// Decodes one UTF-8 character of a NUL-ended string and moves past it. A byte that does not start
/// a valid sequence is skipped, and gives `ASSAY_REPLACEMENT_CHARACTER`.
uint32_t assay_utf8_next(const char **cursor);
enum {
    ASSAY_REPLACEMENT_CHARACTER = 0xfffd
};

/// Whether `string` ends in `suffix`, in any ASCII letter case.
bool assay_has_suffix(const char *string, const char *suffix);

/// The search for the known word that an unknown one was meant to be.
/// Start with `(assay_suggestion){.typed = word}`, and offer each known word.
typedef struct assay_suggestion {
    const char *typed;
    const char *nearest; ///< NULL while no offer is close enough to be a slip
    size_t distance;
} assay_suggestion;

/// Keeps `known` if it is the nearest so far, by edit distance and ignoring case.
void assay_suggestion_offer(assay_suggestion *suggestion, const char *known);

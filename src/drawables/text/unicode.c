// Unicode's algorithms, from libraries: direction from FriBidi, the ends of graphemes and lines
// from ICU, and scripts from HarfBuzz, which shapes by them.
#include "text/unicode.h"

#include "base/text.h"

#include <fribidi.h>
#include <hb.h>
#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

enum {
    TAB_SPACES = 4,
    LINE_SEPARATOR = 0x2028,
    TEXT_SELECTOR = 0xfe0e,
    EMOJI_SELECTOR = 0xfe0f,
};

// Directions

static FriBidiParType as_fribidi(assay_text_direction direction) {
    return direction == ASSAY_DIRECTION_AUTO            ? FRIBIDI_PAR_ON
           : direction == ASSAY_DIRECTION_RIGHT_TO_LEFT ? FRIBIDI_PAR_RTL
                                                        : FRIBIDI_PAR_LTR;
}

/// Whether anything in the paragraph could be out of the order in which it was written.
static bool may_reorder(const assay_paragraph *paragraph) {
    for (size_t i = 0; i < paragraph->characters.count; i++) {
        const FriBidiCharType type = paragraph->bidi_types.items[i];
        if (FRIBIDI_IS_RTL(type) || FRIBIDI_IS_ARABIC(type))
            return true;
    }
    return false;
}

/// FriBidi may search the whole paragraph for each of these.
static size_t count_openings(const assay_paragraph *paragraph) {
    size_t count = 0;
    for (size_t i = 0; i < paragraph->characters.count; i++) {
        const FriBidiCharType type = paragraph->bidi_types.items[i];
        count += FRIBIDI_IS_BRACKET_OPEN(paragraph->brackets.items[i]) ||
                 (FRIBIDI_IS_ISOLATE(type) && type != FRIBIDI_TYPE_PDI);
    }
    return count;
}

static assay_status find_levels(assay_paragraph *paragraph, assay_text_direction asked,
                                assay_error *error) {
    const FriBidiStrIndex count = (FriBidiStrIndex)paragraph->characters.count;
    FriBidiCharType *types = paragraph->bidi_types.items;
    FriBidiParType direction = as_fribidi(asked);
    fribidi_get_bidi_types(paragraph->characters.items, count, types);
    if (direction != FRIBIDI_PAR_RTL && !may_reorder(paragraph)) {
        memset(paragraph->levels.items, 0, count);
        return ASSAY_OK;
    }
    fribidi_get_bracket_types(paragraph->characters.items, count, types, paragraph->brackets.items);
    if (count_openings(paragraph) > ASSAY_MAX_BIDI_PAIRS)
        return assay_fail(error, ASSAY_ERROR_LIMIT,
                          "a paragraph with right-to-left text opens more than %d brackets and "
                          "isolates",
                          ASSAY_MAX_BIDI_PAIRS);
    if (!fribidi_get_par_embedding_levels_ex(types, paragraph->brackets.items, count, &direction,
                                             paragraph->levels.items))
        return assay_fail_memory(error);
    paragraph->right_to_left = FRIBIDI_IS_RTL(direction);
    return ASSAY_OK;
}

bool assay_paragraph_order(assay_paragraph *paragraph, uint32_t first, uint32_t end, int *order) {
    const int count = (int)(end - first);
    for (int i = 0; i < count; i++)
        order[i] = i;
    return fribidi_reorder_line(0, paragraph->bidi_types.items + first, count, 0,
                                paragraph->right_to_left ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR,
                                paragraph->levels.items + first, NULL, order) != 0;
}

// Scripts

static bool is_own_script(hb_script_t script) {
    return script != HB_SCRIPT_COMMON && script != HB_SCRIPT_INHERITED &&
           script != HB_SCRIPT_UNKNOWN;
}

static void find_scripts(assay_paragraph *paragraph) {
    assay_character_role *roles = paragraph->roles.items;
    hb_script_t current = HB_SCRIPT_COMMON;
    for (size_t i = 0; i < paragraph->characters.count; i++) {
        const hb_script_t script =
            hb_unicode_script(hb_unicode_funcs_get_default(), paragraph->characters.items[i]);
        for (size_t j = 0; j < i && current == HB_SCRIPT_COMMON && is_own_script(script); j++)
            roles[j].script = script;
        current = is_own_script(script) ? script : current;
        roles[i] = (assay_character_role){current};
    }
}

// Boundaries

/// ICU goes by the locale that it is given, and here never by the process's.
static UBreakIterator *open_iterator(UBreakIteratorType type, const char *language,
                                     UErrorCode *status) {
    char locale[ULOC_FULLNAME_CAPACITY] = "";
    UErrorCode parsed = U_ZERO_ERROR;
    if (language)
        uloc_forLanguageTag(language, locale, sizeof locale - 1, NULL, &parsed);
    return ubrk_open(type, U_SUCCESS(parsed) && *locale ? locale : "root", NULL, 0, status);
}

static void mark_boundaries(assay_paragraph *paragraph, UBreakIterator *iterator,
                            UErrorCode *status) {
    ubrk_setText(iterator, paragraph->utf16.items, (int32_t)paragraph->utf16.count, status);
    int32_t at = 0, boundary = 0;
    for (size_t i = 0; U_SUCCESS(*status) && i < paragraph->characters.count; i++) {
        assay_character_role *role = &paragraph->roles.items[i];
        while (boundary != UBRK_DONE && boundary < at)
            boundary = ubrk_next(iterator);
        *(iterator == paragraph->lines ? &role->may_start_line : &role->starts_grapheme) =
            at == boundary;
        at += U16_LENGTH(paragraph->characters.items[i]);
    }
}

static assay_status find_boundaries(assay_paragraph *paragraph, const assay_text_block *block,
                                    assay_error *error) {
    paragraph->utf16.count = 0;
    for (size_t i = 0; i < paragraph->characters.count; i++)
        U16_APPEND_UNSAFE(paragraph->utf16.items, paragraph->utf16.count,
                          paragraph->characters.items[i]);
    UErrorCode status = U_ZERO_ERROR;
    if (!paragraph->graphemes) {
        paragraph->graphemes = open_iterator(UBRK_CHARACTER, NULL, &status);
        if (block->width > 0)
            paragraph->lines = open_iterator(UBRK_LINE, block->language, &status);
    }
    if (U_SUCCESS(status))
        mark_boundaries(paragraph, paragraph->graphemes, &status);
    if (U_SUCCESS(status) && paragraph->lines)
        mark_boundaries(paragraph, paragraph->lines, &status);
    if (U_SUCCESS(status))
        return ASSAY_OK;
    return status == U_MEMORY_ALLOCATION_ERROR
               ? assay_fail_memory(error)
               : assay_fail(error, ASSAY_ERROR_UNSUPPORTED, "ICU cannot break the text: %s",
                            u_errorName(status));
}

// Paragraphs

static bool decode(assay_paragraph *paragraph, const char **text) {
    paragraph->characters.count = 0;
    while (**text) {
        const uint32_t character = assay_utf8_next(text);
        *text += character == '\r' && **text == '\n';
        if (fribidi_get_bidi_type(character) == FRIBIDI_TYPE_BS)
            return true;
        for (int i = 0; i < (character == '\t' ? TAB_SPACES : 1); i++) {
            if (!ASSAY_PUSH(&paragraph->characters, character))
                return false;
        }
    }
    *text = NULL;
    return true;
}

/// HarfBuzz may search back over all of a letter's marks for each of them.
static assay_status check_marks(const assay_paragraph *paragraph, assay_error *error) {
    for (size_t i = 0, marks = 0; i < paragraph->characters.count; i++) {
        const uint32_t character = paragraph->characters.items[i];
        if (U_GET_GC_MASK((UChar32)character) & U_GC_M_MASK)
            marks++;
        else if (marks && !assay_is_invisible(character))
            marks = 0;
        if (marks > ASSAY_MAX_MARKS)
            return assay_fail(error, ASSAY_ERROR_LIMIT, "a letter has more than %d marks",
                              ASSAY_MAX_MARKS);
    }
    return ASSAY_OK;
}

static bool reserve(assay_paragraph *paragraph, size_t count) {
    return ASSAY_RESERVE(&paragraph->roles, count) && ASSAY_RESERVE(&paragraph->levels, count) &&
           ASSAY_RESERVE(&paragraph->bidi_types, count) &&
           ASSAY_RESERVE(&paragraph->brackets, count) &&
           ASSAY_RESERVE(&paragraph->utf16, count * U16_MAX_LENGTH);
}

assay_status assay_paragraph_read(assay_paragraph *paragraph, const assay_text_block *block,
                                  const char **text, assay_error *error) {
    if (!decode(paragraph, text) || !reserve(paragraph, paragraph->characters.count))
        return assay_fail_memory(error);
    paragraph->right_to_left = false;
    if (paragraph->characters.count == 0)
        return ASSAY_OK;
    ASSAY_TRY(check_marks(paragraph, error));
    find_scripts(paragraph);
    ASSAY_TRY(find_levels(paragraph, block->direction, error));
    ASSAY_TRY(find_boundaries(paragraph, block, error));
    for (size_t i = 0; i < paragraph->characters.count; i++) {
        if (paragraph->characters.items[i] == '\t')
            paragraph->characters.items[i] = ' ';
    }
    return ASSAY_OK;
}

void assay_paragraph_free(assay_paragraph *paragraph) {
    ASSAY_ARRAY_FREE(&paragraph->characters);
    ASSAY_ARRAY_FREE(&paragraph->roles);
    ASSAY_ARRAY_FREE(&paragraph->levels);
    ASSAY_ARRAY_FREE(&paragraph->bidi_types);
    ASSAY_ARRAY_FREE(&paragraph->brackets);
    ASSAY_ARRAY_FREE(&paragraph->utf16);
    ubrk_close(paragraph->graphemes);
    ubrk_close(paragraph->lines);
}

// Characters

bool assay_forces_break(uint32_t character) {
    return character == LINE_SEPARATOR || character == '\v' || character == '\f';
}

bool assay_is_space(uint32_t character) {
    return u_charType((UChar32)character) == U_SPACE_SEPARATOR &&
           u_getIntPropertyValue((UChar32)character, UCHAR_LINE_BREAK) != U_LB_GLUE;
}

bool assay_is_invisible(uint32_t character) {
    return u_hasBinaryProperty((UChar32)character, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) &&
           u_charType((UChar32)character) != U_OTHER_LETTER; // Hangul's fillers take room
}

bool assay_is_letter(uint32_t character) {
    return (U_GET_GC_MASK((UChar32)character) & (U_GC_L_MASK | U_GC_M_MASK)) != 0;
}

bool assay_script_joins(uint32_t script) {
    static const hb_script_t joining[] = {
        HB_SCRIPT_ADLAM,
        HB_SCRIPT_ARABIC,
        HB_SCRIPT_BENGALI,
        HB_SCRIPT_CHORASMIAN,
        HB_SCRIPT_DEVANAGARI,
        HB_SCRIPT_DOGRA,
        HB_SCRIPT_GURMUKHI,
        HB_SCRIPT_HANIFI_ROHINGYA,
        HB_SCRIPT_MANDAIC,
        HB_SCRIPT_MANICHAEAN,
        HB_SCRIPT_MODI,
        HB_SCRIPT_MONGOLIAN,
        HB_SCRIPT_NKO,
        HB_SCRIPT_OGHAM,
        HB_SCRIPT_OLD_UYGHUR,
        HB_SCRIPT_PHAGS_PA,
        HB_SCRIPT_PSALTER_PAHLAVI,
        HB_SCRIPT_SHARADA,
        HB_SCRIPT_SOGDIAN,
        HB_SCRIPT_SYLOTI_NAGRI,
        HB_SCRIPT_SYRIAC,
        HB_SCRIPT_TIRHUTA,
    };
    for (size_t i = 0; i < ASSAY_COUNT(joining); i++) {
        if (script == joining[i])
            return true;
    }
    return false;
}

uint32_t assay_mirror(uint32_t character) {
    return (uint32_t)u_charMirror((UChar32)character);
}

assay_presentation assay_presentation_of(const uint32_t *characters, uint32_t count) {
    bool is_emoji = false;
    for (uint32_t i = 0; i < count; i++) {
        if (characters[i] == TEXT_SELECTOR)
            return ASSAY_AS_TEXT;
        is_emoji |= characters[i] == EMOJI_SELECTOR ||
                    u_hasBinaryProperty((UChar32)characters[i], UCHAR_EMOJI_PRESENTATION);
    }
    return is_emoji ? ASSAY_AS_EMOJI : ASSAY_AS_EITHER;
}

// Directions, scripts and line breaks, from HarfBuzz's character tables.
#include "text/unicode.h"

#include <hb.h>

enum {
    ZERO_WIDTH_SPACE = 0x200b,
    LEFT_TO_RIGHT_MARK = 0x200e,
    RIGHT_TO_LEFT_MARK = 0x200f,
};

/// A character's direction. It is kept in `level` until the levels are known.
typedef enum direction {
    NEUTRAL,
    LEFT,
    RIGHT,
    NUMBER, ///< after letters that read from the right
} direction;

static bool is_own_script(hb_script_t script) {
    return script != HB_SCRIPT_COMMON && script != HB_SCRIPT_INHERITED &&
           script != HB_SCRIPT_UNKNOWN;
}

static direction direction_of(uint32_t character, hb_script_t script, direction previous) {
    if (hb_unicode_general_category(hb_unicode_funcs_get_default(), character) ==
        HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER)
        return NUMBER;
    if (character == LEFT_TO_RIGHT_MARK || character == RIGHT_TO_LEFT_MARK)
        return character == LEFT_TO_RIGHT_MARK ? LEFT : RIGHT;
    if (!is_own_script(script))
        return script == HB_SCRIPT_INHERITED ? previous : NEUTRAL;
    return hb_script_get_horizontal_direction(script) == HB_DIRECTION_RTL ? RIGHT : LEFT;
}

/// Gives each character its script and direction, and returns the first letter's direction.
static direction classify(const uint32_t *characters, uint32_t count, assay_character_role *roles) {
    direction first = NEUTRAL, previous = NEUTRAL;
    hb_script_t current = HB_SCRIPT_COMMON;
    for (uint32_t i = 0; i < count; i++) {
        const hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), characters[i]);
        for (uint32_t j = 0; j < i && current == HB_SCRIPT_COMMON && is_own_script(script); j++)
            roles[j].script = script;
        current = is_own_script(script) ? script : current;
        previous = direction_of(characters[i], script, previous);
        first = first == NEUTRAL && previous != NUMBER ? previous : first;
        roles[i] = (assay_character_role){current, (uint8_t)previous};
    }
    return first == RIGHT ? RIGHT : LEFT;
}

static bool is_one_of(uint32_t character, const char *ascii) {
    return character > 0 && character < 0x80 && strchr(ascii, (int)character);
}

/// "1,024.5%" is one number, and among letters that read from the left it is one of them.
static void resolve_numbers(const uint32_t *characters, uint32_t count, assay_character_role *roles,
                            direction letters) {
    for (uint32_t i = 0; i < count; i++) {
        const bool follows = i > 0 && roles[i - 1].level == NUMBER;
        const bool precedes = i + 1 < count && roles[i + 1].level == NUMBER;
        if ((follows && precedes && is_one_of(characters[i], ".,:/+-")) ||
            ((follows || precedes) && is_one_of(characters[i], "%$#")))
            roles[i].level = NUMBER;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (roles[i].level == LEFT || roles[i].level == RIGHT)
            letters = roles[i].level;
        else if (roles[i].level == NUMBER && letters == LEFT)
            roles[i].level = LEFT;
    }
}

/// Neutrals between equal directions take that one, and others the paragraph's.
static void resolve_neutrals(uint32_t count, assay_character_role *roles, direction paragraph) {
    direction before = paragraph;
    for (uint32_t i = 0, first = 0; i <= count; i++) {
        if (i < count && roles[i].level == NEUTRAL)
            continue;
        const direction after = i == count ? paragraph : roles[i].level == LEFT ? LEFT : RIGHT;
        for (; first < i; first++)
            roles[first].level = (uint8_t)(before == after ? before : paragraph);
        before = after;
        first = i + 1;
    }
}

bool assay_paragraph_analyze(const uint32_t *characters, uint32_t count,
                             assay_character_role *roles) {
    const direction paragraph = classify(characters, count, roles);
    resolve_numbers(characters, count, roles, paragraph);
    resolve_neutrals(count, roles, paragraph);
    for (uint32_t i = 0; i < count; i++) {
        const direction own = roles[i].level;
        roles[i].level = own == RIGHT ? 1 : own == LEFT && paragraph == LEFT ? 0 : 2;
    }
    return paragraph == RIGHT;
}

bool assay_is_space(uint32_t character) {
    const uint32_t figure_space = 0x2007, ideographic_space = 0x3000;
    return character == ' ' || character == ideographic_space ||
           (character >= 0x2000 && character <= 0x200a && character != figure_space);
}

static bool is_ideographic(uint32_t character) {
    const hb_script_t script = hb_unicode_script(hb_unicode_funcs_get_default(), character);
    const bool is_wide_punctuation = (character >= 0x3000 && character <= 0x303f) ||
                                     (character >= 0xff01 && character <= 0xff60);
    return script == HB_SCRIPT_HAN || script == HB_SCRIPT_HIRAGANA ||
           script == HB_SCRIPT_KATAKANA || is_wide_punctuation;
}

bool assay_may_break(uint32_t before, uint32_t after) {
    if (assay_is_space(after))
        return false;
    if (assay_is_space(before) || before == ZERO_WIDTH_SPACE)
        return true;
    hb_unicode_funcs_t *tables = hb_unicode_funcs_get_default();
    const hb_unicode_general_category_t left = hb_unicode_general_category(tables, before);
    const hb_unicode_general_category_t right = hb_unicode_general_category(tables, after);
    const uint32_t unbreakable_hyphen = 0x2011;
    if (left == HB_UNICODE_GENERAL_CATEGORY_OPEN_PUNCTUATION ||
        right == HB_UNICODE_GENERAL_CATEGORY_CLOSE_PUNCTUATION ||
        right == HB_UNICODE_GENERAL_CATEGORY_OTHER_PUNCTUATION ||
        right == HB_UNICODE_GENERAL_CATEGORY_DASH_PUNCTUATION ||
        right == HB_UNICODE_GENERAL_CATEGORY_MODIFIER_LETTER)
        return false;
    if (left == HB_UNICODE_GENERAL_CATEGORY_DASH_PUNCTUATION && before != unbreakable_hyphen)
        return right != HB_UNICODE_GENERAL_CATEGORY_DECIMAL_NUMBER; // which it would be the sign of
    return is_ideographic(before) || is_ideographic(after);
}

/// What layout needs to know of characters: their direction and script, and where lines may end.
#pragma once

#include "assay/text.h"
#include "base/memory.h"

enum {
    ASSAY_SOFT_HYPHEN = 0xad
};

/// How a character is set.
typedef struct assay_character_role {
    uint32_t script; ///< an ISO 15924 tag; punctuation has its neighbours'
    bool starts_grapheme, may_start_line;
    uint16_t font; ///< 0 is the block's own, and its fallbacks follow. Shaping chooses it.
} assay_character_role;

/// One paragraph of a block at a time. Zero is ready for use.
typedef struct assay_paragraph {
    /// These have an item for each character. A tab has become four spaces.
    ASSAY_ARRAY(uint32_t) characters;
    ASSAY_ARRAY(assay_character_role) roles;
    ASSAY_ARRAY(int8_t) levels; ///< of embedding: odd ones read from the right
    bool right_to_left;

    ASSAY_ARRAY(uint32_t) bidi_types, brackets;
    ASSAY_ARRAY(uint16_t) utf16;
    struct UBreakIterator *graphemes, *lines;
} assay_paragraph;

/// Reads the paragraph at `*text`, and moves past it; to NULL after the last. `may_start_line` is
/// found only if the block has a width.
assay_status assay_paragraph_read(assay_paragraph *paragraph, const assay_text_block *block,
                                  const char **text, assay_error *error);

/// Lists the characters of a line from the left, each by its distance from `first`.
bool assay_paragraph_order(assay_paragraph *paragraph, uint32_t first, uint32_t end, int *order);

/// Frees what it holds.
void assay_paragraph_free(assay_paragraph *paragraph);

/// Whether a character ends its line, but not its paragraph.
bool assay_forces_break(uint32_t character);

/// Whether a character is a space that hangs past the end of a wrapped line.
bool assay_is_space(uint32_t character);

/// Whether a character shows nothing itself, as a joiner or a direction mark does.
bool assay_is_invisible(uint32_t character);

/// Whether a character is a letter, or a mark on one.
bool assay_is_letter(uint32_t character);

/// Whether the letters of a script's words touch: it is cursive, or hangs from a line.
bool assay_script_joins(uint32_t script);

/// What a character becomes when it is read from the right, as ")" is for "(".
uint32_t assay_mirror(uint32_t character);

/// The ways in which a grapheme may be shown. They are bits.
typedef enum assay_presentation {
    ASSAY_AS_TEXT = 1,
    ASSAY_AS_EMOJI = 2,
    ASSAY_AS_EITHER = ASSAY_AS_TEXT | ASSAY_AS_EMOJI,
} assay_presentation;

/// The way that a grapheme asks for.
assay_presentation assay_presentation_of(const uint32_t *characters, uint32_t count);

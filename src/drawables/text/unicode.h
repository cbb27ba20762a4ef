/// What layout needs to know of characters: their direction and script, and where lines may end.
#pragma once

#include "base/common.h"

/// How a character is set.
typedef struct assay_character_role {
    uint32_t script; ///< an ISO 15924 tag; punctuation has its neighbours'
    uint8_t level;   ///< of embedding: odd ones read from the right
} assay_character_role;

/// Finds each character's role, and returns whether the paragraph reads from the right. Levels
/// follow the implicit rules of the Unicode Bidirectional Algorithm, with no embeddings, isolates
/// or pairing of brackets.
bool assay_paragraph_analyze(const uint32_t *characters, uint32_t count,
                             assay_character_role *roles);

/// Whether a character is a space that hangs past the end of a wrapped line.
bool assay_is_space(uint32_t character);

/// Whether a line may end between two characters: after spaces and dashes, and around ideographs.
bool assay_may_break(uint32_t before, uint32_t after);

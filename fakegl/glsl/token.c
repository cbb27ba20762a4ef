// The spellings of tokens, and the precedence of operators.
#include "glsl/unit.h"

#define AS_PUNCTUATOR_TEXT(name, text) [GLSL_TOKEN_##name] = (text),
#define AS_KEYWORD_TEXT(name, text, gate) [GLSL_TOKEN_##name] = (text),

const char *glsl_kind_text(glsl_token_kind kind) {
    static const char *const texts[GLSL_TOKEN_KIND_COUNT] = {
        [GLSL_TOKEN_END] = "the end of the shader",
        [GLSL_TOKEN_NEWLINE] = "the end of the line",
        [GLSL_TOKEN_STRANGE] = "?",
        GLSL_PUNCTUATORS(AS_PUNCTUATOR_TEXT) GLSL_KEYWORDS(AS_KEYWORD_TEXT)};
    return texts[kind];
}

glsl_word *glsl_find_word(const glsl_unit *unit, const char *text, size_t length) {
    const uint64_t *known = assay_map_find(&unit->words, text, length);
    return known ? (glsl_word *)(uintptr_t)*known : NULL;
}

glsl_word *glsl_intern(glsl_compilation *compilation, const char *text, size_t length) {
    glsl_job *job = &compilation->job;
    glsl_word *word = glsl_find_word(compilation->unit, text, length);
    if (word)
        return word;

    word = GLSL_KEEP(job, glsl_word, 1);
    word->text = glsl_allocated(job, assay_arena_copy(job->kept, text, length));
    word->keyword = GLSL_TOKEN_NAME;
    if (!assay_map_put(&compilation->unit->words, text, length, (uintptr_t)word))
        glsl_stop(job, GLSL_OUT_OF_MEMORY);
    return word;
}

glsl_precedence glsl_precedence_of(glsl_token_kind kind) {
    switch (kind) {
    case GLSL_TOKEN_OR: return GLSL_PRECEDENCE_OR;
    case GLSL_TOKEN_XOR: return GLSL_PRECEDENCE_XOR;
    case GLSL_TOKEN_AND: return GLSL_PRECEDENCE_AND;
    case GLSL_TOKEN_BIT_OR: return GLSL_PRECEDENCE_BIT_OR;
    case GLSL_TOKEN_BIT_XOR: return GLSL_PRECEDENCE_BIT_XOR;
    case GLSL_TOKEN_BIT_AND: return GLSL_PRECEDENCE_BIT_AND;
    case GLSL_TOKEN_EQUAL:
    case GLSL_TOKEN_NOT_EQUAL: return GLSL_PRECEDENCE_EQUALITY;
    case GLSL_TOKEN_LESS:
    case GLSL_TOKEN_GREATER:
    case GLSL_TOKEN_LESS_EQUAL:
    case GLSL_TOKEN_GREATER_EQUAL: return GLSL_PRECEDENCE_ORDER;
    case GLSL_TOKEN_SHIFT_LEFT:
    case GLSL_TOKEN_SHIFT_RIGHT: return GLSL_PRECEDENCE_SHIFT;
    case GLSL_TOKEN_PLUS:
    case GLSL_TOKEN_MINUS: return GLSL_PRECEDENCE_SUM;
    case GLSL_TOKEN_STAR:
    case GLSL_TOKEN_SLASH:
    case GLSL_TOKEN_PERCENT: return GLSL_PRECEDENCE_PRODUCT;
    default: return GLSL_NO_OPERATOR;
    }
}

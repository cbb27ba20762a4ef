// Cuts the source into tokens.
#include "glsl/preprocess/preprocessor.h"

/// The length of the line break at `at`, or 0. Files end their lines in LF, CR LF or CR.
static size_t break_length(const char *at) {
    return at[0] == '\r' ? 1 + (at[1] == '\n') : at[0] == '\n';
}

static bool is_splice(const char *at) {
    return at[0] == '\\' && break_length(at + 1) > 0;
}

static glsl_place place_of(const glsl_lexer *lexer) {
    return (glsl_place)(lexer->at - lexer->compilation->source);
}

static void pass_splice(glsl_lexer *lexer) {
    lexer->at += 1 + break_length(lexer->at + 1);
    lexer->line++;
}

/// The present character, once lines are joined.
static char peek(glsl_lexer *lexer) {
    while (is_splice(lexer->at)) {
        glsl_require(lexer->compilation, place_of(lexer), GLSL_RULE_LINE_CONTINUATION);
        pass_splice(lexer);
    }
    return *lexer->at;
}

/// Takes these characters, if they come next.
static bool take(glsl_lexer *lexer, const char *text) {
    if (*lexer->at != *text)
        return false;
    glsl_lexer ahead = *lexer;
    for (ahead.at++, text++; *text; ahead.at++, text++)
        if (peek(&ahead) != *text)
            return false;
    *lexer = ahead;
    return true;
}

static void pass_character(glsl_lexer *lexer) {
    const size_t length = break_length(lexer->at);
    lexer->at += ASSAY_MAX(length, 1);
    lexer->line += length > 0;
}

static void pass_line_comment(glsl_lexer *lexer) {
    const bool may_continue =
        glsl_allows(&lexer->compilation->unit->language, GLSL_RULE_CONTINUED_COMMENT);
    while (*lexer->at && break_length(lexer->at) == 0) {
        if (may_continue && is_splice(lexer->at))
            pass_splice(lexer);
        else
            lexer->at++;
    }
}

static void pass_block_comment(glsl_lexer *lexer, glsl_place start) {
    while (!take(lexer, "*/")) {
        if (!*lexer->at)
            glsl_fail(lexer->compilation, start, "this comment never ends");
        pass_character(lexer);
    }
}

/// Returns whether there was any.
static bool pass_space(glsl_lexer *lexer) {
    for (bool has_space = false;; has_space = true) {
        const char next = peek(lexer);
        const glsl_place start = place_of(lexer);
        if (next == ' ' || next == '\t' || next == '\v' || next == '\f')
            lexer->at++;
        else if (take(lexer, "//"))
            pass_line_comment(lexer);
        else if (take(lexer, "/*"))
            pass_block_comment(lexer, start);
        else
            return has_space;
    }
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_letter(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           character == '_';
}

/// A number takes in all that could be part of one; whether it is one is decided when it is used.
static bool continues_number(const char *text, size_t length, char next) {
    const bool is_hexadecimal = length > 1 && (text[1] == 'x' || text[1] == 'X');
    if (next == '.')
        return !memchr(text, '.', length);
    return (next == '+' || next == '-') && !is_hexadecimal &&
           (text[length - 1] == 'e' || text[length - 1] == 'E');
}

static glsl_word *take_word(glsl_lexer *lexer, bool is_number) {
    const glsl_place start = place_of(lexer);
    char text[GLSL_MAX_NAME_LENGTH];
    size_t length = 0;
    for (char next = peek(lexer);
         is_letter(next) || is_digit(next) || (is_number && continues_number(text, length, next));
         next = peek(lexer)) {
        if (length == GLSL_MAX_NAME_LENGTH)
            glsl_fail(lexer->compilation, start, "a name or a number is longer than %d characters",
                      GLSL_MAX_NAME_LENGTH);
        text[length++] = *lexer->at++;
    }
    return glsl_intern(lexer->compilation, text, length);
}

static bool starts_number(const glsl_lexer *lexer) {
    glsl_lexer ahead = *lexer;
    take(&ahead, ".");
    return is_digit(peek(&ahead));
}

#define AS_PUNCTUATOR(name, text) {text, GLSL_TOKEN_##name},

static glsl_token_kind take_punctuator(glsl_lexer *lexer) {
    static const struct {
        char text[4];
        glsl_token_kind kind;
    } punctuators[] = {GLSL_PUNCTUATORS(AS_PUNCTUATOR)};
    for (size_t i = 0; i < ASSAY_COUNT(punctuators); i++)
        if (take(lexer, punctuators[i].text))
            return punctuators[i].kind;
    lexer->at++;
    return GLSL_TOKEN_STRANGE;
}

glsl_token glsl_lex(glsl_lexer *lexer) {
    glsl_token token = {.follows_space = pass_space(lexer)};
    token.place = place_of(lexer);
    lexer->token_line = lexer->line;
    if (!*lexer->at) {
        token.kind = GLSL_TOKEN_END;
    } else if (break_length(lexer->at) > 0) {
        token.kind = GLSL_TOKEN_NEWLINE;
        pass_character(lexer);
    } else if (is_letter(*lexer->at) || starts_number(lexer)) {
        token.kind = is_letter(*lexer->at) ? GLSL_TOKEN_NAME : GLSL_TOKEN_NUMBER;
        token.word = take_word(lexer, token.kind == GLSL_TOKEN_NUMBER);
    } else {
        token.kind = take_punctuator(lexer);
    }
    return token;
}

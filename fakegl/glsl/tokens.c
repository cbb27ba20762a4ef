// Splits the text of a shader into tokens.
#include "glsl/tokens.h"

static bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static const char *skip_blanks(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n\v\f");
        if (text[0] == '/' && text[1] == '/') {
            text += strcspn(text, "\r\n");
        } else if (text[0] == '/' && text[1] == '*') {
            const char *close = strstr(text + 2, "*/");
            text = close ? close + 2 : text + strlen(text);
        } else {
            return text;
        }
    }
}

fakegl_glsl_token fakegl_glsl_next_token(const char *text) {
    const char *start = skip_blanks(text), *end = start;
    while (is_word_character(*end))
        end++;
    return (fakegl_glsl_token){start, end == start && *end ? end + 1 : end};
}

fakegl_glsl_token fakegl_glsl_next_code_token(const char *text) {
    fakegl_glsl_token token = fakegl_glsl_next_token(text);
    while (*token.start == '#')
        token = fakegl_glsl_next_token(token.end + strcspn(token.end, "\n"));
    return token;
}

bool fakegl_glsl_token_is_one_of(fakegl_glsl_token token, const char *words) {
    const size_t length = (size_t)(token.end - token.start);
    while (*words) {
        const size_t word_length = strcspn(words, " ");
        if (word_length == length && memcmp(words, token.start, length) == 0)
            return true;
        words += word_length + (words[word_length] == ' ');
    }
    return false;
}

const char *fakegl_glsl_line_end(const char *text) {
    for (text += strcspn(text, "\n"); *text; text += 1 + strcspn(text + 1, "\n"))
        if (text[text[-1] == '\r' ? -2 : -1] != '\\')
            break;
    return text;
}

bool fakegl_glsl_token_is_name(fakegl_glsl_token token) {
    return is_word_character(*token.start) && (*token.start < '0' || *token.start > '9');
}

// Words and tokens: what the preprocessor makes of a source, and the parser reads.
#pragma once

#include "glsl/types.h"

/// A place in the source: the offset of a byte. A message works out the line and the column.
typedef uint32_t glsl_place;

// clang-format off
/// Longer ones stand before those that they start with.
#define GLSL_PUNCTUATORS(X) \
    X(SHIFT_LEFT_ASSIGN, "<<=") X(SHIFT_RIGHT_ASSIGN, ">>=") \
    X(ADD_ASSIGN, "+=") X(SUBTRACT_ASSIGN, "-=") X(MULTIPLY_ASSIGN, "*=") X(DIVIDE_ASSIGN, "/=") \
    X(REMAINDER_ASSIGN, "%=") X(BIT_AND_ASSIGN, "&=") X(BIT_OR_ASSIGN, "|=") \
    X(BIT_XOR_ASSIGN, "^=") X(INCREMENT, "++") X(DECREMENT, "--") X(SHIFT_LEFT, "<<") \
    X(SHIFT_RIGHT, ">>") X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(EQUAL, "==") \
    X(NOT_EQUAL, "!=") X(AND, "&&") X(OR, "||") X(XOR, "^^") \
    X(OPEN, "(") X(CLOSE, ")") X(COMMA, ",") X(SEMICOLON, ";") X(DOT, ".") X(ASSIGN, "=") \
    X(STAR, "*") X(PLUS, "+") X(MINUS, "-") X(SLASH, "/") X(OPEN_BRACKET, "[") \
    X(CLOSE_BRACKET, "]") X(OPEN_BRACE, "{") X(CLOSE_BRACE, "}") X(LESS, "<") X(GREATER, ">") \
    X(NOT, "!") X(QUESTION, "?") X(COLON, ":") X(PERCENT, "%") X(BIT_AND, "&") X(BIT_OR, "|") \
    X(BIT_XOR, "^") X(BIT_NOT, "~") X(HASH, "#")

/// The names of types are keywords too; types.c has them.
#define GLSL_KEYWORDS(X) \
    X(ATTRIBUTE, "attribute", GLSL_ES_100) X(VARYING, "varying", GLSL_ES_100) \
    X(CONST, "const", GLSL_ALWAYS) X(UNIFORM, "uniform", GLSL_ALWAYS) \
    X(IN, "in", GLSL_ALWAYS) X(OUT, "out", GLSL_ALWAYS) X(INOUT, "inout", GLSL_ALWAYS) \
    X(INVARIANT, "invariant", GLSL_ALWAYS) X(LAYOUT, "layout", GLSL_SINCE_300) \
    X(CENTROID, "centroid", GLSL_SINCE_300) X(FLAT, "flat", GLSL_SINCE_300) \
    X(SMOOTH, "smooth", GLSL_SINCE_300) X(PRECISION, "precision", GLSL_ALWAYS) \
    X(LOWP, "lowp", GLSL_ALWAYS) X(MEDIUMP, "mediump", GLSL_ALWAYS) X(HIGHP, "highp", GLSL_ALWAYS) \
    X(STRUCT, "struct", GLSL_ALWAYS) X(TRUE, "true", GLSL_ALWAYS) X(FALSE, "false", GLSL_ALWAYS) \
    X(IF, "if", GLSL_ALWAYS) X(ELSE, "else", GLSL_ALWAYS) X(SWITCH, "switch", GLSL_SINCE_300) \
    X(CASE, "case", GLSL_SINCE_300) X(DEFAULT, "default", GLSL_SINCE_300) \
    X(FOR, "for", GLSL_ALWAYS) X(WHILE, "while", GLSL_ALWAYS) X(DO, "do", GLSL_ALWAYS) \
    X(BREAK, "break", GLSL_ALWAYS) X(CONTINUE, "continue", GLSL_ALWAYS) \
    X(RETURN, "return", GLSL_ALWAYS) X(DISCARD, "discard", GLSL_ALWAYS)
// clang-format on

#define GLSL_AS_TOKEN_KIND(name, ...) GLSL_TOKEN_##name,

/// What a token is. To the preprocessor every word is a NAME; the parser tells keywords apart.
typedef enum glsl_token_kind {
    GLSL_TOKEN_END,
    GLSL_TOKEN_NEWLINE,
    GLSL_TOKEN_STRANGE, ///< A character that the language does not have.
    GLSL_TOKEN_NUMBER,
    GLSL_TOKEN_NAME,
    GLSL_TOKEN_TYPE,
    GLSL_TOKEN_RESERVED,
    GLSL_PUNCTUATORS(GLSL_AS_TOKEN_KIND) GLSL_KEYWORDS(GLSL_AS_TOKEN_KIND) GLSL_TOKEN_KIND_COUNT
} glsl_token_kind;

/// A name or a number. A shader has one for each spelling, so each pass keeps here what the
/// spelling means to it at present, and looks nothing up.
typedef struct glsl_word {
    const char *text;
    struct glsl_macro *macro;
    glsl_token_kind keyword;           ///< GLSL_TOKEN_NAME if it is none.
    const glsl_type *type;             ///< The built-in type that it names.
    struct glsl_symbol *symbol;        ///< Its innermost declaration.
    const struct glsl_variable *block; ///< The uniform block that it names.
    uint32_t mark;                     ///< Free for finding a name that occurs twice in a list.
} glsl_word;

/// A token.
typedef struct glsl_token {
    glsl_word *word; ///< Of a name or a number.
    glsl_place place;
    glsl_token_kind kind : 8;
    bool follows_space : 1;
    bool is_from_macro : 1;
    bool is_spent : 1; ///< It named a macro inside that macro, so it never expands.
} glsl_token;

/// A run of tokens.
typedef ASSAY_ARRAY(glsl_token) glsl_tokens;

/// How a punctuator or a keyword is written; for other kinds, what they are called.
const char *glsl_kind_text(glsl_token_kind kind);

/// How a token is written.
static inline const char *glsl_token_text(glsl_token token) {
    return token.word ? token.word->text : glsl_kind_text(token.kind);
}

/// Whether a token is a name or a number with this spelling.
static inline bool glsl_token_is(glsl_token token, const char *text) {
    return token.word && strcmp(token.word->text, text) == 0;
}

/// How tightly a binary operator binds.
typedef enum glsl_precedence {
    GLSL_NO_OPERATOR,
    GLSL_PRECEDENCE_OR,
    GLSL_PRECEDENCE_XOR,
    GLSL_PRECEDENCE_AND,
    GLSL_PRECEDENCE_BIT_OR,
    GLSL_PRECEDENCE_BIT_XOR,
    GLSL_PRECEDENCE_BIT_AND,
    GLSL_PRECEDENCE_EQUALITY,
    GLSL_PRECEDENCE_ORDER,
    GLSL_PRECEDENCE_SHIFT,
    GLSL_PRECEDENCE_SUM,
    GLSL_PRECEDENCE_PRODUCT,
} glsl_precedence;

/// That of a kind of token, in code and in directives alike.
glsl_precedence glsl_precedence_of(glsl_token_kind kind);

// The preprocessor: a lexer, the directives above it, and the expansion of macros above those.
#pragma once

#include "glsl/unit.h"

/// Where the lexer stands.
typedef struct glsl_lexer {
    glsl_compilation *compilation;
    const char *at;
    uint32_t line;       ///< Of `at`, from 1, whatever #line has said.
    uint32_t token_line; ///< Of the latest token, likewise.
} glsl_lexer;

/// The next token. Comments count as space, and a backslash at a line's end joins it to the next.
glsl_token glsl_lex(glsl_lexer *lexer);

/// What a macro expands to.
typedef enum glsl_macro_kind {
    GLSL_MACRO_OBJECT,
    GLSL_MACRO_FUNCTION,
    GLSL_MACRO_LINE,
    GLSL_MACRO_FILE,
} glsl_macro_kind;

/// A macro.
typedef struct glsl_macro {
    glsl_macro_kind kind;
    bool is_predefined;
    bool is_expanding;
    glsl_tokens parameters;
    glsl_tokens body;
} glsl_macro;

/// One #if, with its #elif and #else groups.
typedef struct glsl_conditional {
    glsl_place place;
    bool is_in_skipped_text;
    bool has_taken_group;
    bool has_had_else;
} glsl_conditional;

/// The state of the whole pass.
typedef struct glsl_preprocessor {
    glsl_compilation *compilation;
    glsl_lexer lexer;
    bool is_at_line_start;
    bool is_skipping;
    bool has_seen_code;
    ASSAY_ARRAY(glsl_conditional) conditionals;
    glsl_tokens line; ///< The directive being obeyed, from its name on.
    glsl_word *defined;
    uint32_t expansion_depth;
    size_t expanded_count; ///< Tokens that macros have copied so far.
} glsl_preprocessor;

/// The next token of code. The directives before it are obeyed, and skipped text is passed over.
glsl_token glsl_next_code_token(glsl_preprocessor *preprocessor);

/// Expands all the code of the source.
glsl_tokens glsl_expand_source(glsl_preprocessor *preprocessor);

/// Expands the rest of the present directive. In a condition, `defined` is an operator. The result
/// ends in a GLSL_TOKEN_NEWLINE.
glsl_tokens glsl_expand_line(glsl_preprocessor *preprocessor, bool is_condition);

/// Computes the integer expression that starts at `*cursor`, and moves past it.
int32_t glsl_evaluate(glsl_compilation *compilation, const glsl_token **cursor);

/// Token `index` of the present directive, or the line's end.
static inline glsl_token glsl_line_token(const glsl_preprocessor *preprocessor, size_t index) {
    return preprocessor->line.items[ASSAY_MIN(index, preprocessor->line.count - 1)];
}

/// Fails unless `token` is the end of a directive's line.
void glsl_expect_line_end(glsl_preprocessor *preprocessor, glsl_token token);

/// The token after the directive's name, which has to be a name too.
glsl_token glsl_directive_subject(glsl_preprocessor *preprocessor);

/// #define and #undef.
void glsl_define(glsl_preprocessor *preprocessor);
void glsl_undefine(glsl_preprocessor *preprocessor);

/// Defines one of the language's own macros. An object-like one stands for `number`.
void glsl_predefine(glsl_preprocessor *preprocessor, const char *name, glsl_macro_kind kind,
                    uint32_t number);

/// A token for a number.
glsl_token glsl_number_token(glsl_preprocessor *preprocessor, uint32_t number, glsl_place place);

/// Sets the language by the present #version directive, or without one, and defines its macros.
void glsl_choose_version(glsl_preprocessor *preprocessor, bool has_directive);

/// #extension.
void glsl_switch_extension(glsl_preprocessor *preprocessor);

// The parser: recursive descent, with each function below its rule of the grammar. It knows no
// declaration, so `a(b)` is a call whether `a` is a function or a type.
#pragma once

#include "glsl/unit.h"

/// Where the parser stands.
typedef struct glsl_parser {
    glsl_compilation *compilation;
    const glsl_token *at;
    uint32_t expression_depth, statement_depth;
    ASSAY_ARRAY(glsl_expression *) operands; ///< A stack, for the lists that are being read.
} glsl_parser;

/// A new node of the tree.
#define GLSL_NODE(parser, type) GLSL_KEEP(&(parser)->compilation->job, type, 1)

/// Whether the next token is of this kind.
static inline bool glsl_sees(const glsl_parser *parser, glsl_token_kind kind) {
    return parser->at->kind == kind;
}

/// Takes the next token if it is of this kind.
static inline bool glsl_accept(glsl_parser *parser, glsl_token_kind kind) {
    const bool is_there = glsl_sees(parser, kind);
    parser->at += is_there;
    return is_there;
}

/// Takes the next token, which has to be of this kind.
glsl_token glsl_expect(glsl_parser *parser, glsl_token_kind kind);

/// Fails at the next token, because it is not `wanted`.
_Noreturn void glsl_unexpected(glsl_parser *parser, const char *wanted);

/// The token after any `[...]` that start at `token`.
const glsl_token *glsl_past_brackets(const glsl_token *token);

glsl_expression *glsl_parse_expression(glsl_parser *parser);
glsl_expression *glsl_parse_assignment(glsl_parser *parser);
glsl_brackets glsl_parse_brackets(glsl_parser *parser);
glsl_statement *glsl_parse_compound(glsl_parser *parser);

/// Whether a declaration comes next, and not an expression.
bool glsl_sees_declaration(const glsl_parser *parser);

/// All that starts like a declaration, up to its ';' or the end of a function's body.
glsl_statement *glsl_parse_declaration(glsl_parser *parser);

/// The `type name = value` that can stand for the condition of a loop.
glsl_declaration *glsl_parse_condition_variable(glsl_parser *parser);

/// A new statement, at the next token.
glsl_statement *glsl_new_statement(glsl_parser *parser, glsl_statement_kind kind);

// The grammar of statements.
#include "glsl/parse/parser.h"

static glsl_statement *parse_statement(glsl_parser *parser);

/// A new statement for the keyword that comes next, which it takes.
static glsl_statement *start_statement(glsl_parser *parser, glsl_statement_kind kind) {
    glsl_statement *statement = glsl_new_statement(parser, kind);
    parser->at++;
    return statement;
}

/// `[ expression ] end`
static glsl_expression *parse_up_to(glsl_parser *parser, glsl_token_kind end) {
    glsl_expression *expression = glsl_sees(parser, end) ? NULL : glsl_parse_expression(parser);
    glsl_expect(parser, end);
    return expression;
}

// test = "(" expression ")"
static glsl_expression *parse_test(glsl_parser *parser) {
    glsl_expect(parser, GLSL_TOKEN_OPEN);
    glsl_expression *expression = glsl_parse_expression(parser);
    glsl_expect(parser, GLSL_TOKEN_CLOSE);
    return expression;
}

// compound = "{" { statement } "}"
glsl_statement *glsl_parse_compound(glsl_parser *parser) {
    glsl_statement *compound = glsl_new_statement(parser, GLSL_COMPOUND);
    glsl_expect(parser, GLSL_TOKEN_OPEN_BRACE);
    for (glsl_statement **link = &compound->body; !glsl_accept(parser, GLSL_TOKEN_CLOSE_BRACE);
         link = &(*link)->next) {
        if (glsl_sees(parser, GLSL_TOKEN_END))
            glsl_fail(parser->compilation, compound->place, "this '{' has no '}'");
        *link = parse_statement(parser);
    }
    return compound;
}

// simple = declaration | [ expression ] ";"
static glsl_statement *parse_simple(glsl_parser *parser) {
    if (glsl_sees_declaration(parser))
        return glsl_parse_declaration(parser);
    glsl_statement *statement = glsl_new_statement(parser, GLSL_EVALUATION);
    statement->expression = parse_up_to(parser, GLSL_TOKEN_SEMICOLON);
    return statement;
}

// if = "if" test statement [ "else" statement ]
static glsl_statement *parse_if(glsl_parser *parser) {
    glsl_statement *statement = start_statement(parser, GLSL_IF);
    statement->expression = parse_test(parser);
    statement->body = parse_statement(parser);
    if (glsl_accept(parser, GLSL_TOKEN_ELSE))
        statement->otherwise = parse_statement(parser);
    return statement;
}

// switch = "switch" test compound
static glsl_statement *parse_switch(glsl_parser *parser) {
    glsl_statement *statement = start_statement(parser, GLSL_SWITCH);
    statement->expression = parse_test(parser);
    statement->body = glsl_parse_compound(parser)->body;
    return statement;
}

// label = ("case" expression | "default") ":"
static glsl_statement *parse_label(glsl_parser *parser) {
    const bool has_value = glsl_sees(parser, GLSL_TOKEN_CASE);
    glsl_statement *label = start_statement(parser, GLSL_LABEL);
    if (has_value)
        label->expression = glsl_parse_expression(parser);
    glsl_expect(parser, GLSL_TOKEN_COLON);
    return label;
}

// condition = condition-variable | expression
static void parse_condition(glsl_parser *parser, glsl_statement *loop) {
    if (glsl_sees_declaration(parser))
        loop->declaration = glsl_parse_condition_variable(parser);
    else
        loop->expression = glsl_parse_expression(parser);
}

// while = "while" "(" condition ")" statement
static glsl_statement *parse_while(glsl_parser *parser) {
    glsl_statement *loop = start_statement(parser, GLSL_LOOP);
    glsl_expect(parser, GLSL_TOKEN_OPEN);
    parse_condition(parser, loop);
    glsl_expect(parser, GLSL_TOKEN_CLOSE);
    loop->body = parse_statement(parser);
    return loop;
}

// do = "do" statement "while" test ";"
static glsl_statement *parse_do(glsl_parser *parser) {
    glsl_statement *loop = start_statement(parser, GLSL_LOOP);
    loop->tests_last = true;
    loop->body = parse_statement(parser);
    glsl_expect(parser, GLSL_TOKEN_WHILE);
    loop->expression = parse_test(parser);
    glsl_expect(parser, GLSL_TOKEN_SEMICOLON);
    return loop;
}

// for = "for" "(" simple [ condition ] ";" [ expression ] ")" statement
static glsl_statement *parse_for(glsl_parser *parser) {
    glsl_statement *loop = start_statement(parser, GLSL_LOOP);
    glsl_expect(parser, GLSL_TOKEN_OPEN);
    loop->start = parse_simple(parser);
    if (!glsl_sees(parser, GLSL_TOKEN_SEMICOLON))
        parse_condition(parser, loop);
    glsl_expect(parser, GLSL_TOKEN_SEMICOLON);
    loop->step = parse_up_to(parser, GLSL_TOKEN_CLOSE);
    loop->body = parse_statement(parser);
    return loop;
}

// jump = ("break" | "continue" | "discard" | "return" [ expression ]) ";"
static glsl_statement *parse_jump(glsl_parser *parser, glsl_statement_kind kind) {
    glsl_statement *jump = start_statement(parser, kind);
    if (kind == GLSL_RETURN)
        jump->expression = parse_up_to(parser, GLSL_TOKEN_SEMICOLON);
    else
        glsl_expect(parser, GLSL_TOKEN_SEMICOLON);
    return jump;
}

static glsl_statement *parse_by_first_token(glsl_parser *parser) {
    switch (parser->at->kind) {
    case GLSL_TOKEN_OPEN_BRACE: return glsl_parse_compound(parser);
    case GLSL_TOKEN_IF: return parse_if(parser);
    case GLSL_TOKEN_SWITCH: return parse_switch(parser);
    case GLSL_TOKEN_CASE:
    case GLSL_TOKEN_DEFAULT: return parse_label(parser);
    case GLSL_TOKEN_WHILE: return parse_while(parser);
    case GLSL_TOKEN_DO: return parse_do(parser);
    case GLSL_TOKEN_FOR: return parse_for(parser);
    case GLSL_TOKEN_BREAK: return parse_jump(parser, GLSL_BREAK);
    case GLSL_TOKEN_CONTINUE: return parse_jump(parser, GLSL_CONTINUE);
    case GLSL_TOKEN_DISCARD: return parse_jump(parser, GLSL_DISCARD);
    case GLSL_TOKEN_RETURN: return parse_jump(parser, GLSL_RETURN);
    default: return parse_simple(parser);
    }
}

// statement = compound | if | switch | label | while | do | for | jump | simple
static glsl_statement *parse_statement(glsl_parser *parser) {
    glsl_descend(parser->compilation, parser->at->place, &parser->statement_depth);
    glsl_statement *statement = parse_by_first_token(parser);
    parser->statement_depth--;
    return statement;
}
